//! Running a job: once for its own sake, or with counters for a [`Measurement`].

use crate::Error;
use crate::compile::{Compilation, Program};
use crate::diagnostic::{self, Diagnostic};
use crate::facts::{self, Counts};
use crate::ir::Attributes;
use crate::job::{Includes, Job};
use crate::measurement::{Measurement, Status, Stop, StopCause};
use crate::run::{self, End, Entry, Loaded, Outcome, Streams, library};
use crate::x64::{self, Counting, Disassembler, Entity, Image, Kind, Linker, Opcode};
use std::ffi::CString;

/// The exit status of `timeout(1)`, which scripts already know.
const TIMED_OUT: i32 = 124;

/// How a program given to [`run`] ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// As a shell would give it: 128 plus the signal after a crash, and 124 after a timeout.
    pub exit_code: i32,
    pub stop: Option<Stop>,
}

/// Compiles `job` and runs it on this process's own streams. Before the program starts, `report`
/// receives whatever the compiler has to say.
///
/// This forks, so the process must have one thread and no secrets.
pub fn run(job: &Job, mut report: impl FnMut(&str)) -> Result<Ending, Error> {
    let mut compilation = Compilation::new(job);
    let program = compilation.program().map_err(|error| compilation.failure(&error))?;
    let executable =
        Executable::new(&program, Counting::Off).map_err(|error| compilation.failure(&error))?;
    report(&compilation.report());
    let (loaded, outcome) = executable.run(&compilation, Streams::Inherited)?;
    let exit_code = match outcome.end {
        End::Exited(code) => code,
        End::Stopped { cause: StopCause::Timeout, .. } => TIMED_OUT,
        End::Stopped { signal, .. } => 128 + signal,
    };
    let counts = Counts::new(&executable.image, &loaded, &outcome.end);
    Ok(Ending {
        exit_code,
        stop: facts::stop(&outcome.end, &program, &counts, &compilation.sources),
    })
}

/// Compiles `job` and runs it with counters, capturing its output. A program that does not compile
/// is a measurement too, with that status.
///
/// This forks, so the process must have one thread and no secrets. Any other process calls
/// [`worker::measure`](crate::worker::measure).
pub fn measure(job: &Job) -> Result<Measurement, Error> {
    with_compile_errors(measure_if_it_compiles(job, Extent::Running))
}

/// The facts about the code of `job`, which is linked but not run. The status is
/// [`Status::NotRun`] or [`Status::CompileError`].
pub fn compile(job: &Job) -> Result<Measurement, Error> {
    with_compile_errors(measure_if_it_compiles(job, Extent::Compiling))
}

#[derive(PartialEq)]
enum Extent {
    Compiling,
    Running,
}

fn with_compile_errors(measured: Result<Measurement, Error>) -> Result<Measurement, Error> {
    match measured {
        Err(Error::Compile(diagnostics)) => {
            Ok(Measurement { status: Status::CompileError, diagnostics, ..Measurement::default() })
        }
        other => other,
    }
}

fn measure_if_it_compiles(job: &Job, extent: Extent) -> Result<Measurement, Error> {
    let mut compilation = Compilation::new(job);
    let program = compilation.program().map_err(|error| compilation.failure(&error))?;
    let failure = |error: Box<Diagnostic>| compilation.failure(&error);
    let plain =
        Image::assemble(&program.functions, &program.linker, Counting::Off).map_err(failure)?;
    let executable = Executable::new(&program, counting_for(&program)).map_err(failure)?;
    let sources = &compilation.sources;
    let measurement = if extent == Extent::Running {
        let (loaded, outcome) = executable.run(&compilation, Streams::Captured)?;
        let counts = Counts::new(&executable.image, &loaded, &outcome.end);
        let stop = facts::stop(&outcome.end, &program, &counts, sources);
        facts::with_outcome(facts::measurement(&program, &plain, &counts, sources), &outcome, stop)
    } else {
        facts::measurement(&program, &plain, &Counts::zeros(&executable.image), sources)
    };
    let (diagnostics, remarks) = (compilation.messages(), compilation.remarks());
    Ok(Measurement { diagnostics, remarks, findings: compilation.findings, ..measurement })
}

fn counting_for(program: &Program) -> Counting {
    let uses = |names: &[&str]| {
        program.linker.entities.values().any(|it| names.contains(&it.name.as_str()))
    };
    if uses(&library::SETS_HANDLERS) {
        Counting::Interruptible
    } else if uses(&library::STARTS_THREADS) {
        Counting::Atomic
    } else {
        Counting::Plain
    }
}

pub(crate) fn main_function(linker: &Linker) -> diagnostic::Result<Entity> {
    let main = linker.exported("main").filter(|&main| matches!(linker[main].kind, Kind::Function));
    main.ok_or_else(|| Diagnostic::error(None, "there is no `main` function to run"))
}

/// A program that has everything it needs to run.
struct Executable<'a> {
    program: &'a Program,
    image: Image,
    main: Entity,
}

impl<'a> Executable<'a> {
    fn new(program: &'a Program, counting: Counting) -> diagnostic::Result<Executable<'a>> {
        let Program { functions, linker, .. } = program;
        let mut referenced = x64::referenced(functions, linker).map(|entity| &linker[entity]);
        if let Some(missing) =
            referenced.find(|definition| matches!(definition.kind, Kind::Undefined))
        {
            let message = format!("`{}` is used, but none of the files defines it", missing.name);
            return Err(Diagnostic::error(missing.span, message)
                .help("define it, or add the file that does"));
        }
        let main = main_function(linker)?;
        Ok(Executable { program, image: Image::assemble(functions, linker, counting)?, main })
    }

    fn run(&self, compilation: &Compilation, streams: Streams) -> Result<(Loaded, Outcome), Error> {
        let Compilation { job, training, .. } = compilation;
        self.check_processor()?;
        let loaded = Loaded::new(&self.image, training.is_some())?;
        // Whoever captures the output goes on to list the code.
        let meanwhile = if streams == Streams::Captured { Disassembler::warm_up } else { || () };
        let outcome = run::execute(&self.entry(job, &loaded)?, &job.limits, streams, meanwhile)?;
        // A job that may read no files writes none either.
        if let (Some(training), Some(path), Includes::FileSystem) =
            (training, &job.flags.profile_generate, &job.includes)
        {
            training.save(path, |counters, offset| {
                let counters =
                    self.program.linker.exported(counters).expect("counters are exported");
                loaded.word(self.image.offsets[counters] + offset)
            })?;
        }
        Ok((loaded, outcome))
    }

    /// `popcnt` is the one instruction that asif emits and the first x86-64 processors lack.
    fn check_processor(&self) -> Result<(), Error> {
        let mut insts = self.program.functions.iter().flat_map(|function| &function.insts);
        if !is_x86_feature_detected!("popcnt") && insts.any(|inst| inst.opcode == Opcode::Popcnt) {
            let message = "this processor lacks `popcnt`, which the program needs. A virtual \
                           machine gets it with a newer processor model";
            return Err(Error::System(message.into()));
        }
        Ok(())
    }

    fn entry(&self, job: &Job, loaded: &Loaded) -> std::io::Result<Entry> {
        let address = |entity: Entity| loaded.address(self.image.offsets[entity]);
        let name = job.sources.first().map(|source| &source.name);
        let arguments =
            name.into_iter().chain(&job.arguments).map(|word| CString::new(word.as_str()));
        Ok(Entry {
            main: address(self.main),
            constructors: self.by_priority(|known| known.constructor).map(address).collect(),
            destructors: self.by_priority(|known| known.destructor).map(address).collect(),
            thread_block: self
                .image
                .thread_block
                .map(|(offset, layout)| (loaded.address(offset), layout)),
            arguments: arguments.collect::<Result<_, _>>()?,
        })
    }

    fn by_priority(
        &self,
        priority: fn(&Attributes) -> Option<u16>,
    ) -> impl Iterator<Item = Entity> {
        let ranked = self.program.functions.iter().filter_map(|function| {
            let known =
                self.program.modules[function.unit].symbols[function.ir.symbol].attributes()?;
            Some((priority(known)?, function.entity))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|entry| entry.0);
        ranked.into_iter().map(|entry| entry.1)
    }
}
