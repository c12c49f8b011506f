//! Compiling and running in another process, for callers that have threads or secrets.
//!
//! The compiler runs there under limits, since the source may be anyone's. A program that is to run on
//! the processor is sent on to a process that holds nothing else.

#[cfg(has_native)]
mod fork_server;
#[cfg(has_native)]
mod pool;
#[cfg(has_native)]
mod resident;
#[cfg(not(has_native))]
mod single_use;

use crate::host::Computer;
use crate::{executor, in_process};
use base::checking::Checked;
use base::measurement::{Measurement, Status, Stop, StopCause};
use base::{Error, ExecutorKind, Job, Limits};
use compiler::anatomy::Anatomy;
use compiler::replay::Recording;
use compiler::{Shown, View};
#[cfg(has_native)]
use resident as launcher;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
#[cfg(not(has_native))]
use single_use as launcher;
use std::io;

const ARGUMENT: &str = "--be-asif-worker";
/// The exit status of a worker to which the machine refuses a process, a thread or a descriptor.
const CANNOT_WORK: i32 = 75;
const COMPILER_BYTES: u64 = 4 << 30;

/// Which worker may take a job.
#[derive(Clone, Copy)]
enum Worker {
    /// It may have done others, and may run the program at addresses that one of those had.
    Any,
    Fresh,
}

enum WorkerReply {
    Answer(Vec<u8>),
    /// It ran into its limit on processor time or memory.
    Exhausted,
    Unable(String),
    KilledFromOutside,
    Crashed {
        how: String,
        last_words: String,
    },
}

#[derive(Serialize, Deserialize)]
enum WorkerRequest {
    Measure(Job),
    Compile(Job),
    Check(Job),
    Show(Job, View, Option<String>),
    Dissect(Job, Option<String>),
    Record(Job),
}

/// Must be the first thing that `main` does in a program that uses this module. In a worker it
/// does not return.
pub fn serve_if_asked() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == ARGUMENT) {
        std::process::exit(launcher::serve(answer).unwrap_or_else(|error| {
            eprint!("{error}");
            CANNOT_WORK
        }));
    }
}

/// [`measure`](crate::measure) in a worker. The program's stdin is empty.
pub fn measure(job: &Job) -> Result<Measurement, Error> {
    measure_by(Worker::Any, &run_request(job), job)
}

/// [`compile`](crate::compile()) in a worker.
pub fn compile(job: &Job) -> Result<Measurement, Error> {
    measure_by(Worker::Any, &WorkerRequest::Compile(job.clone()), job)
}

/// The same, at addresses that no earlier run had. [`measure`] may reuse them, which would make a
/// program that depends on an address look steady.
pub fn measure_afresh(job: &Job) -> Result<Measurement, Error> {
    measure_by(Worker::Fresh, &run_request(job), job)
}

/// A worker knows nothing of what this process prefers, so the job must say.
fn run_request(job: &Job) -> WorkerRequest {
    let mut job = job.clone();
    job.limits.executor = Some(executor::chosen_for(&job.limits));
    WorkerRequest::Measure(job)
}

fn measure_by(worker: Worker, request: &WorkerRequest, job: &Job) -> Result<Measurement, Error> {
    let exhausted = || Measurement {
        status: Status::Limit,
        stop: Some(Stop { cause: StopCause::CompilerLimit, message: exhaustion(job), place: None }),
        ..Measurement::default()
    };
    match ask(worker, request) {
        Ok(None) | Err(Error::Exhausted(_)) => Ok(exhausted()),
        Ok(Some(measurement)) => Ok(measurement),
        Err(error) => Err(error),
    }
}

/// [`show`](crate::show) in a worker.
pub fn show(job: &Job, view: View, function: Option<&str>) -> Result<Shown, Error> {
    let request = WorkerRequest::Show(job.clone(), view, function.map(str::to_owned));
    ask(Worker::Any, &request)?.ok_or_else(|| Error::Exhausted(exhaustion(job)))
}

/// [`dissect`](crate::anatomy::dissect) in a worker.
pub fn dissect(job: &Job, key: Option<&str>) -> Result<Anatomy, Error> {
    let request = WorkerRequest::Dissect(job.clone(), key.map(str::to_owned));
    ask(Worker::Any, &request)?.ok_or_else(|| Error::Exhausted(exhaustion(job)))
}

/// [`check`](crate::check) in a worker. The program's stdin is empty.
pub fn check(job: &Job) -> Result<Checked, Error> {
    ask(Worker::Any, &WorkerRequest::Check(job.clone()))?
        .ok_or_else(|| Error::Exhausted(exhaustion(job)))
}

/// Runs `job` on the emulator in a worker, and keeps every moment. The program's stdin is empty.
pub fn record(job: &Job) -> Result<Recording, Error> {
    let mut job = job.clone();
    job.limits.executor = Some(ExecutorKind::Emulated);
    let reply = exchange(Worker::Any, &WorkerRequest::Record(job.clone()))?;
    let mut reply = reply.ok_or_else(|| Error::Exhausted(exhaustion(&job)))?;
    let mut parts = serde_json::Deserializer::from_slice(&reply).into_iter::<Result<(), Error>>();
    parts.next().transpose().map_err(io::Error::from)?.transpose()?;
    let start = parts.byte_offset();
    Recording::from_bytes(&mut reply[start..])
        .ok_or_else(|| Error::System("a worker's recording cannot be read".into()))
}

fn exhaustion(job: &Job) -> String {
    let seconds = job.limits.compiler_seconds;
    format!("compiling took more than {seconds} s or {} GiB", COMPILER_BYTES >> 30)
}

/// The worker's answer, or `None` if it ran into its limits.
fn ask<T: DeserializeOwned>(worker: Worker, request: &WorkerRequest) -> Result<Option<T>, Error> {
    exchange(worker, request)?.as_deref().map(decoded).transpose()
}

fn decoded<T: DeserializeOwned>(answer: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(answer).map_err(io::Error::from)?
}

fn exchange(worker: Worker, request: &WorkerRequest) -> Result<Option<Vec<u8>>, Error> {
    answer_in(launcher::ask(worker, &serde_json::to_string(request).map_err(io::Error::from)?)?)
}

fn answer_in(reply: WorkerReply) -> Result<Option<Vec<u8>>, Error> {
    match reply {
        WorkerReply::Answer(reply) => Ok(Some(reply)),
        WorkerReply::Unable(why) => Err(Error::System(format!("cannot start a worker: {why}"))),
        WorkerReply::Exhausted => Ok(None),
        WorkerReply::Crashed { last_words, .. } if last_words.contains("memory allocation of") => {
            Ok(None)
        }
        WorkerReply::KilledFromOutside => {
            let message = "a worker was killed from outside, as when the machine is out of memory";
            Err(Error::System(message.into()))
        }
        WorkerReply::Crashed { how, last_words } => {
            Err(Error::System(format!("asif has a bug: its worker failed ({how})\n{last_words}")))
        }
    }
}

fn answer(request: &str) -> io::Result<Vec<u8>> {
    let request = serde_json::from_str(request)?;
    let (WorkerRequest::Measure(job)
    | WorkerRequest::Compile(job)
    | WorkerRequest::Check(job)
    | WorkerRequest::Record(job)
    | WorkerRequest::Show(job, ..)
    | WorkerRequest::Dissect(job, _)) = &request;
    launcher::confine(processor_seconds(&job.limits))?;
    let stdin = &mut io::empty();
    Ok(match request {
        #[cfg(has_native)]
        WorkerRequest::Measure(job) if job.limits.executor == Some(ExecutorKind::Native) => {
            serde_json::to_vec(&compiler::measure(&job, &Computer, &fork_server::Remote))?
        }
        WorkerRequest::Measure(job) => {
            serde_json::to_vec(&in_process::measure_reading(&job, stdin))?
        }
        WorkerRequest::Compile(job) => serde_json::to_vec(&in_process::compile(&job))?,
        WorkerRequest::Check(job) => serde_json::to_vec(&compiler::check(&job, &Computer, stdin))?,
        // A recording is too large for JSON, so it follows the JSON that says whether there is one.
        WorkerRequest::Record(job) => {
            let recorded = compiler::record(&job, &Computer);
            let mut reply = serde_json::to_vec(&recorded.as_ref().map(drop))?;
            reply.extend(recorded.map(|it| it.to_bytes()).unwrap_or_default());
            reply
        }
        WorkerRequest::Dissect(job, key) => {
            serde_json::to_vec(&in_process::dissect(&job, key.as_deref()))?
        }
        WorkerRequest::Show(job, view, function) => {
            serde_json::to_vec(&in_process::show(&job, view, function.as_deref()))?
        }
    })
}

/// The emulator works in the worker itself. Its budget of steps stops it, however slow the machine is.
fn processor_seconds(limits: &Limits) -> u64 {
    const SLOWEST_MACHINE: u32 = 100;
    if limits.executor != Some(ExecutorKind::Emulated) {
        return limits.compiler_seconds;
    }
    let running = limits.time.map_or(u64::MAX, |it| it.saturating_mul(SLOWEST_MACHINE).as_secs());
    limits.compiler_seconds.saturating_add(running)
}
