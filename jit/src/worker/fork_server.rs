//! Where workers come from when programs run natively.
//!
//! Starting the binary and building the disassembler's tables takes as long as a small job does. So
//! a fork server, the calling program started again with an empty environment, does that once and forks
//! a worker for each request. It never reads a request itself, so no worker inherits another's.
//!
//! A request is a line on stdin, and the answer is what is printed up to a zero byte. When a worker
//! fails, its fork server ends too, and whatever they printed is their last words. When the caller ends,
//! however it does, stdin is closed, and the worker and its program are killed.

use super::{ARGUMENT, Addresses, CANNOT_WORK, COMPILER_BYTES, WorkerReply};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::resource::Resource;
use rustix::process::getpriority_process;
use std::io::{self, BufRead, BufReader, PipeReader, Write};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

/// As in a shell, an exit status above this tells of a signal.
const SIGNALLED: i32 = 128;
const MOST_IDLE: usize = 64;

static IDLE: Mutex<Vec<ForkServer>> = Mutex::new(Vec::new());

struct ForkServer {
    process: Child,
    answers: BufReader<PipeReader>,
    /// Where it resolves a job's relative paths.
    folder: Option<PathBuf>,
    /// That of the thread which started it. Its workers inherit it.
    niceness: i32,
    is_kept: bool,
}

/// `request` must be one line.
pub fn ask(addresses: Addresses, request: &str) -> io::Result<WorkerReply> {
    match addresses {
        Addresses::Any => ForkServer::any()?.ask(request),
        Addresses::Fresh => ForkServer::new()?.ask(request),
    }
}

impl ForkServer {
    /// One that serves a single request.
    fn new() -> io::Result<ForkServer> {
        let (answers, output) = io::pipe()?;
        let process = Command::new("/proc/self/exe")
            .arg(ARGUMENT)
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(output.try_clone()?)
            .stderr(output)
            .spawn()?;
        let (answers, folder) = (BufReader::new(answers), std::env::current_dir().ok());
        Ok(ForkServer {
            process,
            answers,
            folder,
            niceness: getpriority_process(None)?,
            is_kept: false,
        })
    }

    /// One that is idle and has the caller's priority, or else a new one that will be kept.
    fn any() -> io::Result<ForkServer> {
        let (folder, niceness) = (std::env::current_dir().ok(), getpriority_process(None)?);
        let take = || {
            let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
            idle.iter().rposition(|it| it.niceness == niceness).map(|place| idle.remove(place))
        };
        while let Some(mut idle) = take() {
            if idle.folder == folder && idle.process.try_wait()?.is_none() {
                return Ok(idle);
            }
        }
        let mut fork_server = ForkServer::new()?;
        fork_server.is_kept = true;
        Ok(fork_server)
    }

    fn ask(mut self, request: &str) -> io::Result<WorkerReply> {
        let input = self.process.stdin.as_mut().expect("stdin is a pipe");
        let (sent, mut printed) = (writeln!(input, "{request}"), Vec::new());
        self.answers.read_until(0, &mut printed)?;
        if sent.is_err() || printed.pop_if(|last| *last == 0).is_none() {
            let status = self.process.wait()?;
            let passed_on = status.code().map(|code| code - SIGNALLED).filter(|&it| it > 0);
            let last_words = String::from_utf8_lossy(&printed).into();
            return Ok(match status.signal().or(passed_on) {
                Some(libc::SIGXCPU) => WorkerReply::Exhausted,
                Some(libc::SIGKILL | libc::SIGTERM | libc::SIGINT) => {
                    WorkerReply::KilledFromOutside
                }
                Some(signal) => {
                    WorkerReply::Crashed { how: format!("signal {signal}"), last_words }
                }
                None if status.code() == Some(CANNOT_WORK) => WorkerReply::Unable(last_words),
                None => WorkerReply::Crashed { how: status.to_string(), last_words },
            });
        }
        let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
        if self.is_kept && idle.len() < MOST_IDLE {
            idle.push(self);
        }
        Ok(WorkerReply::Answer(printed))
    }
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Has this worker stopped once it has computed for so long.
pub fn confine(seconds: u64) -> io::Result<()> {
    Ok(native::limit(Resource::RLIMIT_CPU, seconds)?)
}

/// Serves until stdin is closed or a worker fails, and gives the exit status.
pub fn serve(answer: fn(&str) -> io::Result<Vec<u8>>) -> io::Result<i32> {
    native::limit(Resource::RLIMIT_CORE, 0)?;
    native::limit(Resource::RLIMIT_DATA, COMPILER_BYTES)?;
    x64::Disassembler::warm_up();
    let (stdin, mut stdout) = (io::stdin(), io::stdout());
    loop {
        let mut watched = [PollFd::new(stdin.as_fd(), PollFlags::POLLIN)];
        poll(&mut watched, PollTimeout::NONE)?;
        if watched[0].revents() != Some(PollFlags::POLLIN) {
            return Ok(0);
        }
        let serve_one = || work(answer).expect("a worker can talk to its parent");
        let status = native::in_a_fork(stdin.as_fd(), serve_one)?;
        if !status.success() {
            return Ok(status.signal().map_or(1, |signal| SIGNALLED + signal));
        }
        stdout.write_all(&[0]).and_then(|()| stdout.flush())?;
    }
}

fn work(answer: fn(&str) -> io::Result<Vec<u8>>) -> io::Result<()> {
    let (mut request, mut stdout) = (String::new(), io::stdout());
    io::stdin().read_line(&mut request)?;
    // The program must find its stdin empty, and not wait for somebody else's request.
    let (empty, _) = io::pipe()?;
    nix::unistd::dup2_stdin(empty)?;
    stdout.write_all(&answer(&request)?).and_then(|()| stdout.flush())
}
