//! Runs one Csmith program under asif, and compares what it prints with `gcc -O0`.

use asif_jit::checking::Obstacle;
use asif_jit::measurement::Status;
use asif_jit::{ExecutorKind, Includes, Job, Source, worker};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

/// Where Debian's `libcsmith-dev` puts `csmith.h`.
pub const RUNTIME: &str = "-I/usr/include/csmith";

/// A program, and what it should print.
pub struct Case {
    pub program: PathBuf,
    pub expected: String,
}

/// How asif fell short. A reduction keeps the kind, so that it does not drift to another bug.
#[derive(Debug, strum::IntoStaticStr, thiserror::Error)]
pub enum Failure {
    #[error("asif itself failed: {0}")]
    Crashed(String),
    #[error("refused: {0}")]
    Refused(String),
    #[error("stopped: {0}")]
    Stopped(String),
    #[error("printed {0:?}")]
    Differed(String),
    #[error("the emulator gave another {0}")]
    Misemulated(&'static str),
    #[error("the abstract machine raised an alarm: {0}")]
    Alarmed(String),
}

impl Case {
    /// The program of `seed`, or `None` if gcc's build of it runs too long to be a reference.
    ///
    /// `cache` keeps `SEED.c`, with `SEED.out` or `SEED.slow` beside it.
    pub fn generate(seed: u64, cache: &Path) -> io::Result<Option<Case>> {
        let [program, output, slow] =
            ["c", "out", "slow"].map(|end| cache.join(format!("{seed}.{end}")));
        if !output.exists() && !slow.exists() {
            // Csmith writes a file in its working folder, and trips over another run's.
            let scratch = tempfile::tempdir()?;
            let mut csmith = Command::new("csmith");
            csmith.args(["--seed", &seed.to_string()]).current_dir(&scratch);
            fs::write(&program, output_of(&mut csmith)?)?;
            match reference(&program, &["-O0", "-w"])? {
                Some(expected) => fs::write(&output, expected)?,
                None => fs::write(&slow, "")?,
            }
        }
        if slow.exists() {
            return Ok(None);
        }
        Ok(Some(Case { program, expected: fs::read_to_string(output)? }))
    }

    /// Compiles with `flags` and the verifier, and runs, on the processor and then on the emulator.
    pub fn check(&self, flags: &str) -> Result<(), Failure> {
        let mut job = self.job(flags)?;
        let measurement = worker::measure(&job).map_err(crashed)?;
        if measurement.status == Status::CompileError {
            let messages = measurement.diagnostics.into_iter().map(|message| message.rendered);
            Err(Failure::Refused(messages.collect()))
        } else if let Some(stop) = measurement.stop {
            Err(Failure::Stopped(stop.message))
        } else if measurement.stdout != self.expected {
            Err(Failure::Differed(measurement.stdout))
        } else {
            job.limits.executor = Some(ExecutorKind::Emulated);
            job.limits.time = Some(Duration::from_secs(600));
            match worker::measure(&job).map_err(crashed)? {
                emulated if emulated == measurement => Ok(()),
                emulated if emulated.stdout == self.expected => Err(Failure::Misemulated("count")),
                _ => Err(Failure::Misemulated("output")),
            }
        }
    }

    /// Runs on the abstract machine. Gives `false` if that ran out of steps.
    pub fn check_abstractly(&self) -> Result<bool, Failure> {
        let checked = worker::check(&self.job("")?).map_err(crashed)?;
        match (&checked.undefined, &checked.incomplete) {
            (Some(undefined), _) => Err(Failure::Alarmed(undefined.rendered.clone())),
            (_, Some(incomplete)) if incomplete.obstacle == Obstacle::Steps => Ok(false),
            (_, Some(incomplete)) => Err(Failure::Stopped(incomplete.rendered.clone())),
            _ if checked.stdout != self.expected => Err(Failure::Differed(checked.stdout)),
            _ => Ok(true),
        }
    }

    fn job(&self, flags: &str) -> Result<Job, Failure> {
        let text = fs::read_to_string(&self.program).map_err(crashed)?;
        let flags = format!("{flags} {RUNTIME} -w --verify").parse().map_err(crashed)?;
        let mut job = Job::new(vec![Source::new(self.program.to_string_lossy(), text)], flags);
        job.includes = Includes::FileSystem;
        job.limits.time = Some(Duration::from_secs(60));
        job.limits.steps = 30_000_000;
        Ok(job)
    }
}

fn crashed(error: impl std::error::Error) -> Failure {
    Failure::Crashed(error.to_string())
}

/// What gcc's build of `program` prints, unless it fails or runs for over a second.
pub fn reference(program: &Path, flags: &[&str]) -> io::Result<Option<String>> {
    let scratch = tempfile::tempdir()?;
    let binary = scratch.path().join("reference");
    output_of(Command::new("gcc").args(flags).arg(RUNTIME).arg(program).arg("-o").arg(&binary))?;
    Ok(output_of(Command::new("timeout").arg("1").arg(binary)).ok())
}

fn output_of(command: &mut Command) -> io::Result<String> {
    let failed = |command: &Command, why: String| io::Error::other(format!("{command:?}: {why}"));
    let output = command.output().map_err(|error| failed(command, error.to_string()))?;
    if !output.status.success() {
        return Err(failed(command, String::from_utf8_lossy(&output.stderr).into_owned()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
