//! The compiler, with this process's files and streams.

use crate::executor::chosen_for;
use crate::host::Computer;
use base::checking::Checked;
use base::{Error, ExecutorKind, Job, Measurement};
use compiler::anatomy::Anatomy;
use compiler::{Ending, Executor, Shown, Step, TracedEnd, View};
use emulator::{Emulator, Streams};
use std::io::{self, Read};
use std::ops::ControlFlow;

/// Compiles `job` and runs it on this process's own streams. Before the program starts, `report`
/// receives whatever the compiler has to say.
///
/// A native run forks, so the process must have one thread and no secrets.
pub fn run(job: &Job, report: impl FnMut(&str)) -> Result<Ending, Error> {
    let (mut stdin, mut stdout, mut stderr) = (io::stdin(), io::stdout(), io::stderr());
    let streams = Streams { stdin: &mut stdin, outputs: Some([&mut stdout, &mut stderr]) };
    compiler::run(job, &Computer, &*executor_for(job, streams)?, report)
}

/// Compiles `job` and runs it with counters, capturing its output. A program that does not compile
/// is a measurement too, with that status.
///
/// A native run forks, so the process must have one thread and no secrets. Any other process calls
/// [`worker::measure`](crate::worker::measure).
pub fn measure(job: &Job) -> Result<Measurement, Error> {
    measure_reading(job, &mut io::stdin())
}

pub fn measure_reading(job: &Job, stdin: &mut dyn Read) -> Result<Measurement, Error> {
    let streams = Streams { stdin, outputs: None };
    compiler::measure(job, &Computer, &*executor_for(job, streams)?)
}

/// A native run inherits the process's own streams, whichever are given.
fn executor_for<'a>(job: &Job, streams: Streams<'a>) -> Result<Box<dyn Executor + 'a>, Error> {
    match chosen_for(&job.limits) {
        ExecutorKind::Emulated => Ok(Box::new(Emulator::new(streams))),
        #[cfg(has_native)]
        ExecutorKind::Native => Ok(Box::new(match streams.outputs {
            Some(_) => native::Native { streams: native::Streams::Inherited, meanwhile: || () },
            // Whoever captures the output goes on to list the code.
            None => native::Native {
                streams: native::Streams::Captured,
                meanwhile: x64::Disassembler::warm_up,
            },
        })),
        #[cfg(not(has_native))]
        ExecutorKind::Native => {
            let message =
                "this asif has only the emulator; the native executor needs Linux on x86-64";
            Err(Error::System(message.into()))
        }
    }
}

/// The facts about the code of `job`, which is linked but not run.
pub fn compile(job: &Job) -> Result<Measurement, Error> {
    compiler::compile(job, &Computer)
}

/// Runs `job` on the abstract machine. The program reads this process's stdin.
pub fn check(job: &Job) -> Result<Checked, Error> {
    compiler::check(job, &Computer, &mut io::stdin())
}

/// Compiles `job` and shows one stage, for every function or for one.
pub fn show(job: &Job, view: View, function: Option<&str>) -> Result<Shown, Error> {
    compiler::show(job, &Computer, view, function)
}

/// Dissects the function with this key or, if there is none, the first that the optimizer kept.
pub fn dissect(job: &Job, key: Option<&str>) -> Result<Anatomy, Error> {
    compiler::dissect(job, &Computer, key)
}

/// Runs `job` on the emulator, and gives `show` each instruction, or each one of the function `only`.
pub fn trace(
    job: &Job,
    only: Option<&str>,
    show: &mut dyn FnMut(Step) -> ControlFlow<()>,
) -> Result<TracedEnd, Error> {
    compiler::trace(job, &Computer, only, show)
}
