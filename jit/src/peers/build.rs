//! One job in a scratch folder, where a peer compiles and links it and the program is run.

use super::{Peer, arguments};
use base::job::Language;
use base::measurement::Status;
use base::{Includes, Job, Source};
use std::ffi::OsString;
use std::io::{self, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};
use tempfile::TempDir;

/// The exit status of `timeout(1)`, when it has had to ask and when it has had to kill.
const TIMED_OUT: [Option<i32>; 3] = [Some(124), Some(137), None];

/// The outer error is the system's. The inner one is what a tool said or lacked.
pub type ToolResult<T> = io::Result<Result<T, String>>;

pub struct PeerBuild<'a> {
    pub peer: &'a Peer,
    pub job: &'a Job,
    scratch: TempDir,
    /// A folder in which the job's files can be found by their names.
    sources: PathBuf,
}

/// How a program ended, and what it wrote.
pub struct PeerRun {
    pub status: Status,
    pub ending: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl<'a> PeerBuild<'a> {
    pub fn new(peer: &'a Peer, job: &'a Job) -> io::Result<PeerBuild<'a>> {
        if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
            return Err(io::Error::other("comparing with gcc and clang needs Linux on x86-64"));
        }
        let scratch = tempfile::tempdir()?;
        let Includes::Only(headers) = &job.includes else {
            return Ok(PeerBuild { peer, job, scratch, sources: env::current_dir()? });
        };
        let sources = scratch.path().join("sources");
        for source in job.sources.iter().chain(headers) {
            if !Path::new(&source.name).components().all(|it| matches!(it, Component::Normal(_))) {
                return Err(io::Error::other(format!("`{}` is not a plain name", source.name)));
            }
            let path = sources.join(&source.name);
            fs::create_dir_all(path.parent().unwrap_or(&sources))?;
            fs::write(path, &source.text)?;
        }
        Ok(PeerBuild { peer, job, scratch, sources })
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Compiles one unit to text in `output`, and returns what the peer said meanwhile.
    pub fn compile(&self, unit: usize, extra: &[&str], output: &Path) -> ToolResult<String> {
        let source = &self.job.sources[unit];
        let mut compiler = Command::new(&self.peer.command);
        compiler
            .args(arguments::of(&self.job.flags, self.peer.is_clang, is_cxx(source)))
            .args(extra);
        compiler.args(["-S", "-o"]).arg(output).arg(Path::new(".").join(&source.name));
        said_by(compiler.current_dir(&self.sources))
    }

    /// Compiles each unit to a file with this `extension`.
    pub fn compile_all(&self, extra: &[&str], extension: &str) -> ToolResult<Vec<PathBuf>> {
        let mut outputs = Vec::new();
        for unit in 0..self.job.sources.len() {
            outputs.push(self.file(&format!("{unit}.{extension}")));
            if let Err(complaint) = self.compile(unit, extra, &outputs[unit])? {
                return Ok(Err(complaint));
            }
        }
        Ok(Ok(outputs))
    }

    pub fn link(&self, inputs: &[PathBuf], extra: &[&str]) -> ToolResult<PathBuf> {
        let (mut linker, program) = (Command::new(&self.peer.command), self.file("program"));
        linker
            .args(extra)
            .args(inputs)
            .args(self.job.sources.iter().any(is_cxx).then_some("-lstdc++"));
        linker.args(["-no-pie", "-pthread", "-Wl,-z,now", "-lm", "-o"]).arg(&program);
        Ok(said_by(&mut linker)?.map(|_| program))
    }

    /// Runs `command` with the job's arguments and its limit on output. Its stdin is empty.
    pub fn run(&self, time: Option<Duration>, command: &[OsString]) -> io::Result<PeerRun> {
        let (time, start, mut errors) =
            (time.unwrap_or_default(), Instant::now(), tempfile::tempfile()?);
        let mut child = Command::new("/usr/bin/timeout")
            .args(["--kill-after=1", &time.as_secs_f64().to_string()])
            .args(command)
            .args(&self.job.arguments)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(errors.try_clone()?)
            .spawn()?;
        let (mut printed, mut complained, limit) =
            (Vec::new(), Vec::new(), self.job.limits.output_bytes);
        child
            .stdout
            .take()
            .expect("it is a pipe")
            .take(limit as u64 + 1)
            .read_to_end(&mut printed)?;
        let ending = child.wait()?;
        errors.rewind()?;
        errors.take(limit as u64).read_to_end(&mut complained)?;
        let is_late = !time.is_zero() && start.elapsed() >= time;
        let status = match ending.code() {
            _ if printed.len() > limit => Status::Limit,
            code if is_late && TIMED_OUT.contains(&code) => Status::Timeout,
            Some(_) => Status::Exited,
            None => Status::Signal,
        };
        let [stdout, stderr] =
            [printed, complained].map(|it| String::from_utf8_lossy(&it).into_owned());
        Ok(PeerRun { status, ending, stdout, stderr })
    }
}

/// What a tool wrote to stderr, as an error if it failed.
fn said_by(tool: &mut Command) -> ToolResult<String> {
    let output = tool.stdin(Stdio::null()).output()?;
    let said = String::from_utf8_lossy(&output.stderr).into_owned();
    Ok(if output.status.success() { Ok(said) } else { Err(said) })
}

/// The line of a tool's complaint that says most.
pub fn gist(complaint: &str) -> &str {
    complaint
        .lines()
        .find(|line| line.contains("error") || line.contains("undefined"))
        .unwrap_or(complaint)
}

pub fn read(path: &Path) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(path)?).into_owned())
}

fn is_cxx(source: &Source) -> bool {
    source.language() == Language::Cxx
}
