//! Compiling and running in a fresh process, for callers that have threads or secrets.
//!
//! The worker is the calling program, started again with an empty environment. It reads one request
//! on stdin and answers on stdout, so it holds nothing but the job. Even the compiler runs there
//! under limits, since the source may be anyone's.

use crate::anatomy::{self, Anatomy};
use crate::checking::Checked;
use crate::measurement::{Measurement, Status, Stop, StopCause};
use crate::{Error, Job, Shown, View, run};
use nix::sys::resource::Resource;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

const ARGUMENT: &str = "--be-asif-worker";
const COMPILER_BYTES: u64 = 4 << 30;

#[derive(Serialize, Deserialize)]
enum Request {
    Measure(Job),
    Check(Job),
    Show(Job, View, Option<String>),
    Dissect(Job, Option<String>),
}

/// Must be the first thing that `main` does in a program that uses this module. In a worker it
/// does not return.
pub fn serve_if_asked() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == ARGUMENT) {
        serve().expect("a worker can talk to its parent");
        std::process::exit(0);
    }
}

/// [`measure`](crate::measure) in a worker. The program's stdin is empty.
pub fn measure(job: &Job) -> Result<Measurement, Error> {
    let exhausted = || Measurement {
        status: Status::Limit,
        stop: Some(Stop { cause: StopCause::CompilerLimit, message: exhaustion(job), place: None }),
        ..Measurement::default()
    };
    Ok(ask(&Request::Measure(job.clone()))?.unwrap_or_else(exhausted))
}

/// [`show`](crate::show) in a worker.
pub fn show(job: &Job, view: View, function: Option<&str>) -> Result<Shown, Error> {
    let request = Request::Show(job.clone(), view, function.map(str::to_owned));
    ask(&request)?.ok_or_else(|| Error::System(exhaustion(job)))
}

/// [`dissect`](anatomy::dissect) in a worker.
pub fn dissect(job: &Job, key: Option<&str>) -> Result<Anatomy, Error> {
    let request = Request::Dissect(job.clone(), key.map(str::to_owned));
    ask(&request)?.ok_or_else(|| Error::System(exhaustion(job)))
}

/// [`check`](crate::check) in a worker. The program's stdin is empty.
pub fn check(job: &Job) -> Result<Checked, Error> {
    ask(&Request::Check(job.clone()))?.ok_or_else(|| Error::System(exhaustion(job)))
}

fn exhaustion(job: &Job) -> String {
    let seconds = job.limits.compiler_seconds;
    format!("compiling took more than {seconds} s or {} GiB", COMPILER_BYTES >> 30)
}

/// The worker's answer, or `None` if it ran into its limits.
fn ask<T: DeserializeOwned>(request: &Request) -> Result<Option<T>, Error> {
    let mut worker = Command::new("/proc/self/exe")
        .arg(ARGUMENT)
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let request = serde_json::to_vec(request).map_err(io::Error::from)?;
    let sent = worker.stdin.take().expect("stdin is a pipe").write_all(&request);
    let output = worker.wait_with_output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    if output.status.signal() == Some(libc::SIGXCPU) || complaint.contains("memory allocation of") {
        return Ok(None);
    }
    if !output.status.success() {
        return Err(Error::System(format!(
            "asif has a bug: its worker failed ({})\n{complaint}",
            output.status
        )));
    }
    sent?;
    serde_json::from_slice::<Result<T, Error>>(&output.stdout).map_err(io::Error::from)?.map(Some)
}

fn serve() -> io::Result<()> {
    run::limit(Resource::RLIMIT_CORE, 0)?;
    run::limit(Resource::RLIMIT_DATA, COMPILER_BYTES)?;
    let request = serde_json::from_str(&io::read_to_string(io::stdin())?)?;
    let (Request::Measure(job)
    | Request::Check(job)
    | Request::Show(job, ..)
    | Request::Dissect(job, _)) = &request;
    run::limit(Resource::RLIMIT_CPU, job.limits.compiler_seconds)?;
    let answer = match request {
        Request::Measure(job) => serde_json::to_vec(&crate::measure(&job))?,
        Request::Check(job) => serde_json::to_vec(&crate::check(&job))?,
        Request::Dissect(job, key) => serde_json::to_vec(&anatomy::dissect(&job, key.as_deref()))?,
        Request::Show(job, view, function) => {
            serde_json::to_vec(&crate::show(&job, view, function.as_deref()))?
        }
    };
    let mut stdout = io::stdout();
    stdout.write_all(&answer).and_then(|()| stdout.flush())
}
