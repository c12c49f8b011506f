//! Compiling and running in a fresh process, for callers that have threads or secrets.
//!
//! A worker holds nothing but its job. Even the compiler runs there under limits, since the source
//! may be anyone's.

mod nursery;

use crate::in_process;
use base::checking::Checked;
use base::measurement::{Measurement, Status, Stop, StopCause};
use base::{Error, Job};
use compiler::anatomy::Anatomy;
use compiler::{Shown, View};
use nix::sys::resource::Resource;
use nursery::{Nursery, Reply};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io;

const COMPILER_BYTES: u64 = 4 << 30;

#[derive(Serialize, Deserialize)]
enum Request {
    Measure(Job),
    Compile(Job),
    Check(Job),
    Show(Job, View, Option<String>),
    Dissect(Job, Option<String>),
}

/// Must be the first thing that `main` does in a program that uses this module. In a worker it
/// does not return.
pub fn serve_if_asked() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == nursery::ARGUMENT) {
        std::process::exit(serve().unwrap_or_else(|error| {
            eprint!("{error}");
            nursery::CANNOT_WORK
        }));
    }
}

/// [`measure`](crate::measure) in a worker. The program's stdin is empty.
pub fn measure(job: &Job) -> Result<Measurement, Error> {
    measure_in(Nursery::any()?, Request::Measure, job)
}

/// [`compile`](crate::compile()) in a worker.
pub fn compile(job: &Job) -> Result<Measurement, Error> {
    measure_in(Nursery::any()?, Request::Compile, job)
}

/// The same, at addresses that no earlier run had. [`measure`] may reuse them, which would make a
/// program that depends on an address look steady.
pub fn measure_afresh(job: &Job) -> Result<Measurement, Error> {
    measure_in(Nursery::new()?, Request::Measure, job)
}

fn measure_in(
    nursery: Nursery,
    request: fn(Job) -> Request,
    job: &Job,
) -> Result<Measurement, Error> {
    let exhausted = || Measurement {
        status: Status::Limit,
        stop: Some(Stop { cause: StopCause::CompilerLimit, message: exhaustion(job), place: None }),
        ..Measurement::default()
    };
    Ok(ask(nursery, &request(job.clone()))?.unwrap_or_else(exhausted))
}

/// [`show`](crate::show) in a worker.
pub fn show(job: &Job, view: View, function: Option<&str>) -> Result<Shown, Error> {
    let request = Request::Show(job.clone(), view, function.map(str::to_owned));
    ask(Nursery::any()?, &request)?.ok_or_else(|| Error::Exhausted(exhaustion(job)))
}

/// [`dissect`](crate::anatomy::dissect) in a worker.
pub fn dissect(job: &Job, key: Option<&str>) -> Result<Anatomy, Error> {
    let request = Request::Dissect(job.clone(), key.map(str::to_owned));
    ask(Nursery::any()?, &request)?.ok_or_else(|| Error::Exhausted(exhaustion(job)))
}

/// [`check`](crate::check) in a worker. The program's stdin is empty.
pub fn check(job: &Job) -> Result<Checked, Error> {
    ask(Nursery::any()?, &Request::Check(job.clone()))?
        .ok_or_else(|| Error::Exhausted(exhaustion(job)))
}

fn exhaustion(job: &Job) -> String {
    let seconds = job.limits.compiler_seconds;
    format!("compiling took more than {seconds} s or {} GiB", COMPILER_BYTES >> 30)
}

/// The worker's answer, or `None` if it ran into its limits.
fn ask<T: DeserializeOwned>(nursery: Nursery, request: &Request) -> Result<Option<T>, Error> {
    match nursery.ask(&serde_json::to_string(request).map_err(io::Error::from)?)? {
        Reply::Answer(json) => {
            serde_json::from_slice::<Result<T, Error>>(&json).map_err(io::Error::from)?.map(Some)
        }
        Reply::Unable(why) => Err(Error::System(format!("cannot start a worker: {why}"))),
        Reply::Death { signal: Some(libc::SIGXCPU), .. } => Ok(None),
        Reply::Death { last_words, .. } if last_words.contains("memory allocation of") => Ok(None),
        Reply::Death { signal: Some(libc::SIGKILL | libc::SIGTERM | libc::SIGINT), .. } => {
            let message = "a worker was killed from outside, as when the machine is out of memory";
            Err(Error::System(message.into()))
        }
        Reply::Death { signal, last_words } => {
            let signal = signal.map(|signal| format!(" (signal {signal})")).unwrap_or_default();
            Err(Error::System(format!("asif has a bug: its worker failed{signal}\n{last_words}")))
        }
    }
}

fn answer(request: &str) -> io::Result<Vec<u8>> {
    let request = serde_json::from_str(request)?;
    let (Request::Measure(job)
    | Request::Compile(job)
    | Request::Check(job)
    | Request::Show(job, ..)
    | Request::Dissect(job, _)) = &request;
    native::limit(Resource::RLIMIT_CPU, job.limits.compiler_seconds)?;
    Ok(match request {
        Request::Measure(job) => serde_json::to_vec(&in_process::measure(&job))?,
        Request::Compile(job) => serde_json::to_vec(&in_process::compile(&job))?,
        Request::Check(job) => serde_json::to_vec(&in_process::check(&job))?,
        Request::Dissect(job, key) => {
            serde_json::to_vec(&in_process::dissect(&job, key.as_deref()))?
        }
        Request::Show(job, view, function) => {
            serde_json::to_vec(&in_process::show(&job, view, function.as_deref()))?
        }
    })
}

fn serve() -> io::Result<i32> {
    native::limit(Resource::RLIMIT_CORE, 0)?;
    native::limit(Resource::RLIMIT_DATA, COMPILER_BYTES)?;
    x64::Disassembler::warm_up();
    nursery::serve(answer)
}
