//! Running a job: once for its own sake, or with counters for a [`Measurement`].

use crate::compile::{Compilation, LinkedProgram};
use crate::executable::Executable;
use crate::facts::{self, Counts};
use crate::{probes, trace};
use base::diagnostic::{self, Diagnostic};
use base::measurement::{Finding, Measurement, Status, Stop, StopCause};
use base::{Error, Host, Job, library};
use x64::{Counting, End, Executor, Image};

/// The exit status of `timeout(1)`, which scripts already know.
const TIMED_OUT: i32 = 124;

/// How a program given to [`run`] ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// As a shell would give it: 128 plus the signal after a crash, and 124 after a timeout.
    pub exit_code: i32,
    pub stop: Option<Stop>,
}

/// Compiles `job` and runs it without counters. Before the program starts, `report` receives whatever
/// the compiler has to say.
pub fn run(
    job: &Job,
    host: &dyn Host,
    executor: &dyn Executor,
    mut report: impl FnMut(&str),
) -> Result<Ending, Error> {
    let mut compilation = Compilation::new(job, host);
    let program = compilation.program().map_err(|error| compilation.failure(&error))?;
    let executable =
        Executable::new(&program, Counting::Off).map_err(|error| compilation.failure(&error))?;
    report(&compilation.report());
    let execution = executable.run(&compilation, executor)?;
    let exit_code = match execution.end {
        End::Exited(code) => code,
        End::Stopped { cause: StopCause::Timeout, .. } => TIMED_OUT,
        End::Stopped { signal, .. } => 128 + signal,
    };
    let counts = Counts::new(&executable.image, &execution);
    Ok(Ending {
        exit_code,
        stop: facts::stop(&execution.end, &program, &counts, &compilation.sources),
    })
}

/// Compiles `job` and runs it with counters. A program that does not compile is a measurement too,
/// with that status.
pub fn measure(job: &Job, host: &dyn Host, executor: &dyn Executor) -> Result<Measurement, Error> {
    with_compile_errors(measure_if_it_compiles(job, host, Some(executor)))
}

/// The facts about the code of `job`, which is not run. If it has a `main`, it must link. The status is
/// [`Status::NotRun`] or [`Status::CompileError`].
pub fn compile(job: &Job, host: &dyn Host) -> Result<Measurement, Error> {
    with_compile_errors(measure_if_it_compiles(job, host, None))
}

fn with_compile_errors(measured: Result<Measurement, Error>) -> Result<Measurement, Error> {
    match measured {
        Err(Error::Compile(diagnostics)) => {
            Ok(Measurement { status: Status::CompileError, diagnostics, ..Measurement::default() })
        }
        other => other,
    }
}

fn measure_if_it_compiles(
    job: &Job,
    host: &dyn Host,
    executor: Option<&dyn Executor>,
) -> Result<Measurement, Error> {
    let mut compilation = Compilation::new(job, host);
    let (program, findings) =
        probed(&mut compilation).map_err(|error| compilation.failure(&error))?;
    let failure = |error: Box<Diagnostic>| compilation.failure(&error);
    let plain =
        Image::assemble(&program.functions, &program.linker, Counting::Off).map_err(failure)?;
    let executable = || Executable::new(&program, counting_for(&program)).map_err(failure);
    let sources = &compilation.sources;
    let measurement = if let Some(executor) = executor {
        let executable = executable()?;
        let execution = executable.run(&compilation, executor)?;
        let counts = Counts::new(&executable.image, &execution);
        let stop = facts::stop(&execution.end, &program, &counts, sources);
        let mut measurement = facts::with_ending(
            facts::measurement(&program, &plain, &counts, sources),
            &execution,
            stop,
        );
        if job.flags.trace_facts && matches!(measurement.status, Status::Exited | Status::Signal) {
            let uncounted = Executable::new(&program, Counting::Off).map_err(failure)?;
            trace::costs::add(&compilation, &uncounted, &mut measurement)?;
        }
        if !program.functions.iter().all(x64::MachineFunction::is_compiled) {
            let uncounted = Executable::new(&program, Counting::Off).map_err(failure)?;
            // Whatever makes a run endless happens early in it.
            let share = if measurement.status == Status::Timeout { 20 } else { 1 };
            measurement.breach = trace::convention::first_breach(
                &compilation,
                &uncounted,
                Measurement::MOST_TRACED / share,
            )?;
        }
        measurement
    } else {
        let counted = match program.linker.main() {
            Ok(_) => executable()?.image,
            Err(_) => Image::assemble(&program.functions, &program.linker, Counting::Plain)
                .map_err(failure)?,
        };
        facts::measurement(&program, &plain, &Counts::zeros(&counted), sources)
    };
    let (mut diagnostics, remarks) = (compilation.messages(), compilation.remarks());
    diagnostics.extend(measurement.breach.clone());
    Ok(Measurement { diagnostics, remarks, findings, ..measurement })
}

/// The program, and the answers to its job's probes.
fn probed(compilation: &mut Compilation) -> diagnostic::Result<(LinkedProgram, Vec<Finding>)> {
    let modules = compilation.translate()?;
    let mut findings = Vec::new();
    for probe in &compilation.job.probes {
        findings.push(probes::answer(probe, &modules, compilation)?);
    }
    Ok((compilation.program_of(modules)?, findings))
}

fn counting_for(program: &LinkedProgram) -> Counting {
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
