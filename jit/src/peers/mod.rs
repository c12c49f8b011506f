//! The same facts from production compilers, so that a learner can see which of asif's are true of
//! them.
//!
//! A peer compiles the job in a scratch folder, with vectorizing and partial unrolling off.
//! Instructions come from its assembly, variables and lines from its debug information, and counts
//! from a run under valgrind. The program is an ordinary process: it is **not** sandboxed.

mod arguments;
mod attribution;
mod auto_init;
pub(crate) mod build;
mod counts;
mod debug_info;
mod listing;
mod names;
mod sanitizers;
mod statics;

pub use attribution::Direction;
pub use debug_info::Variable;
pub use sanitizers::Sanitized;

use base::Job;
use base::measurement::{Place, StaticFacts, Status};
use build::{PeerBuild, ToolResult, gist, read};
use counts::PeerExecutable;
pub(crate) use names::source_name;
use serde::Serialize;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{fs, io};

/// How many times longer a program may take under valgrind, and how long valgrind may take to start.
const VALGRIND_SLOWDOWN: u32 = 50;
const VALGRIND_START: Duration = Duration::from_secs(20);
/// With these, part of a program links too, so that its debug information can be read.
const WITHOUT_MAIN: [&str; 2] = ["-nostartfiles", "-Wl,--unresolved-symbols=ignore-all,-e,0"];

/// An installed C compiler.
#[derive(Clone, Debug, Serialize)]
pub struct Peer {
    /// The name that it was asked for by.
    pub name: String,
    pub version: String,
    #[serde(skip)]
    pub(crate) command: PathBuf,
    #[serde(skip)]
    pub is_clang: bool,
}

/// What to find out besides the code. Each takes a run of its own, and counting a slow one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Wanted {
    pub behaviour: bool,
    pub counts: bool,
    pub auto_init_bytes: bool,
    pub undefined: bool,
    pub phis: bool,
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
    /// By function. Only clang tells, and not always.
    pub auto_init_bytes: Option<BTreeMap<String, Option<u64>>>,
    /// `None` unless its sanitizers were run.
    pub sanitized: Option<Sanitized>,
    /// Why some facts are missing.
    pub notes: Vec<String>,
}

/// One function, with any clones and cold parts that the peer made of it.
#[derive(Clone, Debug, Default)]
pub struct Observed {
    /// Each with the label that jumps use to reach it.
    pub instructions: Vec<(Option<String>, String)>,
    /// For clang, the objects that its IR leaves in the frame. For gcc, the variables that its debug
    /// information puts there.
    pub slots: Option<u64>,
    pub variables: Option<Vec<Variable>>,
    /// How many phis it has once it is in SSA form, if that was asked.
    pub phis: Option<u64>,
    pub calls: u64,
    pub loads: u64,
    pub stores: u64,
    pub callees: BTreeMap<String, u64>,
    /// In order of address.
    executed: Vec<Executed>,
}

/// An instruction that ran.
#[derive(Clone, Debug)]
struct Executed {
    address: u64,
    executions: u64,
    reads: bool,
    writes: bool,
    addressing: Addressing,
    jumps_back_to: Option<u64>,
    place: Option<Place>,
}

/// How an instruction finds its operand in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Addressing {
    Frame,
    Static(String),
    /// It is one that the compiler made.
    Constant,
    /// Through the register that has this number in DWARF.
    Pointer(u16),
}

pub fn can_count() -> bool {
    which::which("valgrind").is_ok()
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

    pub fn observe(&self, job: &Job, wanted: Wanted) -> io::Result<Observation> {
        let build = PeerBuild::new(self, job)?;
        let mut seen = Observation { status: Status::NotRun, ..Observation::default() };
        let program = match build.inspect(wanted, &mut seen)? {
            Ok(program) => program,
            Err(complaint) => {
                let notes = vec![format!("the program does not build: {}", gist(&complaint))];
                return Ok(Observation { status: Status::CompileError, notes, ..seen });
            }
        };
        let elf = fs::read(&program)?;
        seen.statics = statics::read(&elf).map_err(io::Error::other)?;
        let executable = PeerExecutable::read(&elf)?;
        executable.add_variables(&mut seen.functions);
        if wanted.behaviour {
            let run = build.run(job.limits.time, &[program.clone().into()])?;
            (seen.status, seen.stdout) = (run.status, run.stdout);
            seen.exit_code = run.ending.code().filter(|_| run.status == Status::Exited);
            if wanted.counts && matches!(run.status, Status::Exited | Status::Signal) {
                match build.profile(&program, run.ending)? {
                    Ok(profile) => {
                        executable.add_counts(&profile, &mut seen.functions);
                        seen.is_counted = true;
                    }
                    Err(why) => {
                        seen.notes.push(format!("loads, stores and calls are not counted: {why}"))
                    }
                }
            }
        }
        if wanted.auto_init_bytes && self.is_clang {
            seen.auto_init_bytes = build.count_initialized_bytes()?;
        }
        if wanted.phis && !self.is_clang {
            build.count_phis(&mut seen.functions)?;
        }
        if wanted.undefined {
            seen.sanitized = build.sanitize()?;
        }
        Ok(seen)
    }
}

impl PeerBuild<'_> {
    /// Builds the program, and reads what the peer prints on the way.
    fn inspect(&self, wanted: Wanted, seen: &mut Observation) -> ToolResult<PathBuf> {
        let plain = arguments::plain(self.peer.is_clang);
        let assemblies = match self.compile_all(&[&plain[..], &["-gdwarf-4"]].concat(), "s")? {
            Ok(assemblies) => assemblies,
            Err(complaint) => return Ok(Err(complaint)),
        };
        for assembly in &assemblies {
            listing::read_assembly(&read(assembly)?, &mut seen.functions);
        }
        if self.peer.is_clang {
            for ir in
                self.compile_all(&[&plain[..], &["-emit-llvm"]].concat(), "ll")?.unwrap_or_default()
            {
                listing::read_slots(&read(&ir)?, &mut seen.functions);
            }
        }
        self.link(
            &assemblies,
            if wanted.behaviour || seen.functions.contains_key("main") {
                &[]
            } else {
                &WITHOUT_MAIN
            },
        )
    }

    /// What callgrind writes of a run.
    fn profile(&self, program: &Path, ending: ExitStatus) -> ToolResult<String> {
        let Ok(valgrind) = which::which("valgrind") else {
            return Ok(Err("valgrind is not installed".into()));
        };
        let profile = self.file("profile");
        let options = counts::OPTIONS.map(OsString::from);
        let output = format!("--callgrind-out-file={}", profile.display()).into();
        let command = [&[valgrind.into()], &options[..], &[output, program.into()]].concat();
        let time = self.job.limits.time.map(|time| time * VALGRIND_SLOWDOWN + VALGRIND_START);
        if self.run(time, &command)?.ending != ending || !profile.exists() {
            return Ok(Err("the program ends differently under valgrind".into()));
        }
        read(&profile).map(Ok)
    }

    /// It needs the IR that [`PeerBuild::inspect`] left.
    fn count_initialized_bytes(&self) -> io::Result<Option<BTreeMap<String, Option<u64>>>> {
        let (mut inputs, report) = (vec![self.file("reporter.c")], self.file("report"));
        fs::write(&inputs[0], auto_init::REPORTER)?;
        let without = ["-emit-llvm", "-ftrivial-auto-var-init=uninitialized"];
        let without =
            self.compile_all(&[&arguments::plain(true)[..], &without].concat(), "plain")?;
        let (Ok(without), mut unknown) = (without, Vec::new()) else { return Ok(None) };
        for (unit, without) in without.iter().enumerate() {
            let path = self.file(&format!("{unit}.ll"));
            unknown.extend(auto_init::with_lost_marks(&read(&path)?, &read(without)?));
            let Some(counted) = auto_init::with_counters(&read(&path)?) else { return Ok(None) };
            fs::write(&path, counted)?;
            inputs.push(path);
        }
        if let Ok(program) =
            self.link(&inputs, &["-w", &format!("-DREPORT=\"{}\"", report.display())])?
        {
            self.run(self.job.limits.time, &[program.into()])?;
        }
        let unknown = unknown.into_iter().map(|name| (name, None));
        Ok(read(&report).ok().map(|it| auto_init::read(&it).into_iter().chain(unknown).collect()))
    }

    /// gcc prints each function as it is straight after its variables have left memory.
    fn count_phis(&self, functions: &mut BTreeMap<String, Observed>) -> io::Result<()> {
        for unit in 0..self.job.sources.len() {
            if let Ok(dump) =
                self.compile(unit, &["-fdump-tree-ssa=stderr"], &self.file("ssa.s"))?
            {
                listing::read_phis(&dump, functions);
            }
        }
        Ok(())
    }

    fn sanitize(&self) -> io::Result<Option<Sanitized>> {
        let Ok(assemblies) = self.compile_all(&sanitizers::FLAGS, "s")? else { return Ok(None) };
        let Ok(program) = self.link(&assemblies, &sanitizers::FLAGS)? else { return Ok(None) };
        let command =
            ["env".into(), "ASAN_OPTIONS=detect_stack_use_after_return=1".into(), program.into()];
        let run = self.run(self.job.limits.time, &command)?;
        Ok(sanitizers::finding(&run.stderr, run.status))
    }
}
