//! Differential testing: random programs from Csmith must print what they print under gcc.

mod tester;

use clap::Parser;
use std::error::Error;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::Mutex;
use tester::{Case, reference};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// With these, gcc rejects most of the undefined programs that a reduction wanders into.
const WATCHFUL: [&str; 11] = [
    "-O1",
    "-fsanitize=address,undefined",
    "-fno-sanitize=alignment",
    "-fno-sanitize-recover=all",
    "-Werror=uninitialized",
    "-Werror=maybe-uninitialized",
    "-Werror=return-type",
    "-Werror=implicit",
    "-Werror=int-conversion",
    "-Werror=incompatible-pointer-types",
    "-Werror=format",
];

#[derive(Parser)]
enum Task {
    /// Compare asif with gcc on a range of seeds.
    Run(Run),
    /// Shrink a failing program in place, with cvise.
    Reduce {
        program: PathBuf,
        #[arg(allow_hyphen_values = true)]
        flags: String,
    },
    /// Succeed if gcc finds the program sound and asif fails on it in the given way.
    #[command(hide = true)]
    Fails {
        kind: String,
        program: PathBuf,
        #[arg(allow_hyphen_values = true)]
        flags: String,
    },
}

#[derive(clap::Args)]
struct Run {
    first: u64,
    last: u64,
    #[arg(long, default_value = "O0,O2", value_delimiter = ',')]
    levels: Vec<String>,
    /// Disable each pass with this chance, so that the others meet code they seldom see.
    #[arg(long, default_value_t = 0.0)]
    disable_passes: f64,
    /// Run on the abstract machine in place of compiling. It must raise no alarm.
    #[arg(long)]
    abstractly: bool,
    /// Where programs and gcc's answers are kept between runs.
    #[arg(long, default_value = "target/csmith")]
    cache: PathBuf,
    #[arg(long, default_value_t = 1)]
    jobs: usize,
}

#[derive(Default)]
struct Tally {
    agreed: u32,
    skipped: u32,
    failed: u32,
}

fn main() -> Result<ExitCode> {
    asif_jit::worker::serve_if_asked();
    let succeeded = match Task::parse() {
        Task::Run(run) => run.all()?,
        Task::Reduce { program, flags } => reduce(&program, &flags)?,
        Task::Fails { kind, program, flags } => failure(&program, &flags)? == Some(&kind),
    };
    Ok(if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Run {
    fn all(&self) -> Result<bool> {
        fs::create_dir_all(&self.cache)?;
        let tally = Mutex::new(Tally::default());
        std::thread::scope(|scope| {
            let share = |job: usize| {
                let (mut seeds, tally) =
                    ((self.first..=self.last).skip(job).step_by(self.jobs), &tally);
                scope.spawn(move || seeds.try_for_each(|seed| self.one(seed, tally)))
            };
            let threads: Vec<_> = (0..self.jobs).map(share).collect();
            threads.into_iter().try_for_each(|thread| thread.join().expect("a tester panicked"))
        })?;
        let Tally { agreed, skipped, failed } = tally.into_inner()?;
        let how = if self.abstractly {
            "on the abstract machine".into()
        } else {
            format!("at {}", self.levels.join(", "))
        };
        println!("{agreed} agreed {how}; {skipped} skipped as too slow; {failed} failed");
        Ok(failed == 0)
    }

    fn one(&self, seed: u64, tally: &Mutex<Tally>) -> Result<()> {
        let tally = || tally.lock().expect("a tester panicked");
        let Some(case) = Case::generate(seed, &self.cache)? else {
            tally().skipped += 1;
            return Ok(());
        };
        if self.abstractly {
            match case.check_abstractly() {
                Ok(true) => tally().agreed += 1,
                Ok(false) => tally().skipped += 1,
                Err(failure) => {
                    println!("{}: {failure}", case.program.display());
                    tally().failed += 1;
                }
            }
            return Ok(());
        }
        let mut random = fastrand::Rng::with_seed(seed);
        let disabled = asif_jit::pass_names().filter(|_| random.f64() < self.disable_passes);
        let disabled: String = disabled.map(|name| format!(" --disable-pass={name}")).collect();
        for flags in self.levels.iter().map(|level| format!("-{level}{disabled}")) {
            if let Err(failure) = case.check(&flags) {
                println!("{} '{flags}': {failure}", case.program.display());
                tally().failed += 1;
                return Ok(());
            }
        }
        tally().agreed += 1;
        Ok(())
    }
}

/// The way in which asif fails on `program`, provided that gcc finds nothing wrong with it.
fn failure(program: &Path, flags: &str) -> Result<Option<&'static str>> {
    let Some(expected) = reference(program, &WATCHFUL)? else { return Ok(None) };
    Ok(Case { program: program.into(), expected }.check(flags).err().map(<&str>::from))
}

fn reduce(program: &Path, flags: &str) -> Result<bool> {
    let kind = failure(program, flags)?.ok_or("asif is not at fault on this program")?;
    let program = program.canonicalize()?;
    let (folder, name) = program.parent().zip(program.file_name()).ok_or("this is not a file")?;
    let scratch = tempfile::tempdir()?;
    let script = scratch.path().join("still-fails");
    fs::write(&script, "#!/bin/sh\nexec \"$TESTER\" fails \"$KIND\" \"./$NAME\" \"$FLAGS\"\n")?;
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755))?;
    let mut cvise = Command::new("cvise");
    cvise.arg("--tidy").arg(script).arg(name).current_dir(folder);
    cvise.env("TESTER", std::env::current_exe()?).env("NAME", name);
    Ok(cvise.envs([("KIND", kind), ("FLAGS", flags)]).status()?.success())
}
