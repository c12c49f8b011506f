//! The same facts from production compilers, so that a learner can see which of asif's are true of
//! them.
//!
//! A peer compiles the job in a scratch folder, with unrolling and vectorizing off. Instructions
//! come from its assembly, slots from clang's IR, and counts from a run under valgrind. The program
//! is an ordinary process: it is **not** sandboxed.

mod arguments;
mod counts;
mod listing;
mod names;
mod statics;

use base::job::Language;
use base::measurement::{StaticFacts, Status};
use base::{Includes, Job, Source};
use names::source_name;
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

/// How many times longer a program may take under valgrind, and how long valgrind may take to start.
const VALGRIND_SLOWDOWN: u32 = 50;
const VALGRIND_START: Duration = Duration::from_secs(20);
/// The exit status of `timeout(1)`, when it has had to ask and when it has had to kill.
const TIMED_OUT: [Option<i32>; 3] = [Some(124), Some(137), None];

/// An installed C compiler.
#[derive(Clone, Debug, Serialize)]
pub struct Peer {
    /// The name that it was asked for by.
    pub name: String,
    pub version: String,
    #[serde(skip)]
    command: PathBuf,
    #[serde(skip)]
    is_clang: bool,
}

/// What a peer made of a job.
#[derive(Clone, Debug, Default)]
pub struct Observation {
    pub status: Status,
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub functions: BTreeMap<String, Observed>,
    /// The static objects of the linked program, among them the C library's.
    pub statics: BTreeMap<String, StaticFacts>,
    /// Whether the run was counted. If so, a function that is missing was deleted.
    pub is_counted: bool,
    /// Why some facts are missing.
    pub notes: Vec<String>,
}

/// One function, with any clones and cold parts that the peer made of it.
#[derive(Clone, Debug, Default)]
pub struct Observed {
    /// Each with the label that jumps use to reach it.
    pub instructions: Vec<(Option<String>, String)>,
    /// Only clang tells. Spills are not included.
    pub slots: Option<u64>,
    pub calls: u64,
    pub loads: u64,
    pub stores: u64,
    pub callees: BTreeMap<String, u64>,
}

impl Peer {
    /// The compiler called `name`, or else the newest `name-N` on the `PATH`, as Debian installs them.
    pub fn find(name: &str) -> Option<Peer> {
        let command = which::which(name).ok().or_else(|| {
            (10..40).rev().find_map(|version| which::which(format!("{name}-{version}")).ok())
        })?;
        let ask = |question| {
            let output = Command::new(&command).arg(question).stdin(Stdio::null()).output().ok()?;
            Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
        };
        let is_clang = ask("--version")?.contains("clang");
        let version = ask(if is_clang { "-dumpversion" } else { "-dumpfullversion" })?;
        Some(Peer { name: name.into(), version, command, is_clang })
    }

    /// Compiles and runs `job`, and if `counting` runs it again under valgrind. Its stdin is empty.
    pub fn observe(&self, job: &Job, counting: bool) -> io::Result<Observation> {
        if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
            return Err(io::Error::other("comparing with gcc and clang needs Linux on x86-64"));
        }
        let scratch = tempfile::tempdir()?;
        let mut seen = Observation::default();
        let build = PeerBuild { peer: self, job, folder: scratch.path() };
        let assemblies = match build.assemblies(&mut seen.functions)? {
            Ok(assemblies) => assemblies,
            Err(complaint) => return Ok(refused(seen, complaint)),
        };
        let program = scratch.path().join("program");
        let mut linker = Command::new(&self.command);
        linker.args(assemblies).args(job.sources.iter().any(is_cxx).then_some("-lstdc++"));
        linker.args(["-no-pie", "-pthread", "-Wl,-z,now", "-lm", "-o"]);
        if let Err(complaint) = complaint_of(linker.arg(&program))? {
            return Ok(refused(seen, complaint));
        }
        seen.statics = statics::read(&fs::read(&program)?).map_err(io::Error::other)?;
        let (status, ending, stdout) = run(job, job.limits.time, std::slice::from_ref(&program))?;
        (seen.status, seen.stdout) = (status, stdout);
        seen.exit_code = ending.code().filter(|_| status == Status::Exited);
        if counting && matches!(status, Status::Exited | Status::Signal) {
            match build.count(&program, ending, &mut seen.functions)? {
                Ok(()) => seen.is_counted = true,
                Err(why) => {
                    seen.notes.push(format!("loads, stores and calls are not counted: {why}"))
                }
            }
        }
        Ok(seen)
    }
}

/// The outer error is the system's. The inner one is what a tool said or lacked.
type ToolResult<T> = io::Result<Result<T, String>>;

struct PeerBuild<'a> {
    peer: &'a Peer,
    job: &'a Job,
    folder: &'a Path,
}

impl PeerBuild<'_> {
    /// Compiles each unit to an assembly file, and reads what can be told without a run.
    fn assemblies(&self, functions: &mut BTreeMap<String, Observed>) -> ToolResult<Vec<PathBuf>> {
        let (working_folder, mut assemblies) = (self.working_folder()?, Vec::new());
        for (unit, source) in self.job.sources.iter().enumerate() {
            let compile = |extra: &[&str], output: &Path| {
                let mut compiler = Command::new(&self.peer.command);
                compiler
                    .args(arguments::of(&self.job.flags, self.peer.is_clang, is_cxx(source)))
                    .args(extra);
                compiler.args(["-S", "-o"]).arg(output).arg(Path::new(".").join(&source.name));
                complaint_of(compiler.current_dir(&working_folder))
            };
            let assembly = self.folder.join(format!("{unit}.s"));
            if let Err(complaint) = compile(&[], &assembly)? {
                return Ok(Err(complaint));
            }
            listing::read_assembly(&read(&assembly)?, functions);
            let ir = assembly.with_extension("ll");
            if self.peer.is_clang && compile(&["-emit-llvm"], &ir)?.is_ok() {
                listing::read_slots(&read(&ir)?, functions);
            }
            assemblies.push(assembly);
        }
        Ok(Ok(assemblies))
    }

    /// A folder in which the job's files can be found by their names.
    fn working_folder(&self) -> io::Result<PathBuf> {
        let Includes::Only(headers) = &self.job.includes else { return env::current_dir() };
        let folder = self.folder.join("sources");
        for source in self.job.sources.iter().chain(headers) {
            if !Path::new(&source.name).components().all(|it| matches!(it, Component::Normal(_))) {
                return Err(io::Error::other(format!("`{}` is not a plain name", source.name)));
            }
            let path = folder.join(&source.name);
            fs::create_dir_all(path.parent().unwrap_or(&folder))?;
            fs::write(path, &source.text)?;
        }
        Ok(folder)
    }

    fn count(
        &self,
        program: &Path,
        ending: ExitStatus,
        functions: &mut BTreeMap<String, Observed>,
    ) -> ToolResult<()> {
        let Ok(valgrind) = which::which("valgrind") else {
            return Ok(Err("valgrind is not installed".into()));
        };
        let profile = self.folder.join("profile");
        let options = counts::OPTIONS.map(PathBuf::from);
        let output = format!("--callgrind-out-file={}", profile.display()).into();
        let command = [&[valgrind], &options[..], &[output, program.into()]].concat();
        let time = self.job.limits.time.map(|time| time * VALGRIND_SLOWDOWN + VALGRIND_START);
        if run(self.job, time, &command)?.1 != ending || !profile.exists() {
            return Ok(Err("the program ends differently under valgrind".into()));
        }
        counts::add(&read(&profile)?, &fs::read(program)?, functions).map_err(io::Error::other)?;
        Ok(Ok(()))
    }
}

fn refused(seen: Observation, complaint: String) -> Observation {
    let reason =
        complaint.lines().find(|line| line.contains("error") || line.contains("undefined"));
    let notes = vec![format!("the program does not build: {}", reason.unwrap_or(&complaint))];
    Observation { status: Status::CompileError, notes, ..seen }
}

fn complaint_of(tool: &mut Command) -> ToolResult<()> {
    let output = tool.stdin(Stdio::null()).output()?;
    let complaint = || String::from_utf8_lossy(&output.stderr).into_owned();
    Ok(output.status.success().then_some(()).ok_or_else(complaint))
}

fn read(path: &Path) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(path)?).into_owned())
}

/// Runs `command` with the job's arguments and its limit on output.
fn run(
    job: &Job,
    time: Option<Duration>,
    command: &[PathBuf],
) -> io::Result<(Status, ExitStatus, String)> {
    let (time, start) = (time.unwrap_or_default(), Instant::now());
    let mut child = Command::new("/usr/bin/timeout")
        .args(["--kill-after=1", &time.as_secs_f64().to_string()])
        .args(command)
        .args(&job.arguments)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let (mut printed, limit) = (Vec::new(), job.limits.output_bytes);
    child.stdout.take().expect("it is a pipe").take(limit as u64 + 1).read_to_end(&mut printed)?;
    let ending = child.wait()?;
    let is_late = !time.is_zero() && start.elapsed() >= time;
    let status = match ending.code() {
        _ if printed.len() > limit => Status::Limit,
        code if is_late && TIMED_OUT.contains(&code) => Status::Timeout,
        Some(_) => Status::Exited,
        None => Status::Signal,
    };
    Ok((status, ending, String::from_utf8_lossy(&printed).into_owned()))
}

fn is_cxx(source: &Source) -> bool {
    source.language() == Language::Cxx
}
