//! The compiler, with this process's files and streams.

use crate::executor::chosen_for;
use base::checking::Checked;
use base::{Error, ExecutorKind, Job, Measurement};
use compiler::anatomy::Anatomy;
use compiler::{Ending, Executor, Shown, View};
use emulator::Emulator;
use native::{Linux, Native, Streams};
use std::io::{self, Write};

/// Compiles `job` and runs it on this process's own streams. Before the program starts, `report`
/// receives whatever the compiler has to say.
///
/// This forks, so the process must have one thread and no secrets.
pub fn run(job: &Job, report: impl FnMut(&str)) -> Result<Ending, Error> {
    with_executor(job, Streams::Inherited, |executor| compiler::run(job, &Linux, executor, report))
}

/// Compiles `job` and runs it with counters, capturing its output. A program that does not compile
/// is a measurement too, with that status.
///
/// This forks, so the process must have one thread and no secrets. Any other process calls
/// [`worker::measure`](crate::worker::measure).
pub fn measure(job: &Job) -> Result<Measurement, Error> {
    with_executor(job, Streams::Captured, |executor| compiler::measure(job, &Linux, executor))
}

fn with_executor<T>(job: &Job, streams: Streams, work: impl FnOnce(&dyn Executor) -> T) -> T {
    if chosen_for(&job.limits) == ExecutorKind::Native {
        return work(&Native(streams));
    }
    let (mut stdin, mut stdout, mut stderr) = (io::stdin(), io::stdout(), io::stderr());
    let inherited: [&mut dyn Write; 2] = [&mut stdout, &mut stderr];
    let outputs = (streams == Streams::Inherited).then_some(inherited);
    work(&Emulator::new(emulator::Streams { stdin: &mut stdin, outputs }))
}

/// The facts about the code of `job`, which is linked but not run.
pub fn compile(job: &Job) -> Result<Measurement, Error> {
    compiler::compile(job, &Linux)
}

/// Runs `job` on the abstract machine. The program reads this process's stdin.
pub fn check(job: &Job) -> Result<Checked, Error> {
    compiler::check(job, &Linux, &mut io::stdin())
}

/// Compiles `job` and shows one stage, for every function or for one.
pub fn show(job: &Job, view: View, function: Option<&str>) -> Result<Shown, Error> {
    compiler::show(job, &Linux, view, function)
}

/// Dissects the function with this key or, if there is none, the first that the optimizer kept.
pub fn dissect(job: &Job, key: Option<&str>) -> Result<Anatomy, Error> {
    compiler::dissect(job, &Linux, key)
}
