//! Where workers come from when programs run natively.
//!
//! Starting the binary and building the disassembler's tables takes as long as a small job does. So
//! a fork server, the calling program started again with an empty environment, does that once and forks
//! a worker for each request. It never reads a request itself, so no worker inherits another's.
//!
//! Only a program that runs on the processor can look about in its worker's memory. Any other job goes to
//! a resident, which is started in the same way but answers request after request itself. That spares
//! it the fork, and touching the compiler's pages anew.
//!
//! A request is a line on stdin, and the answer is what is printed up to a zero byte. When a worker
//! fails, its fork server ends too, and whatever they printed is their last words. When the caller ends,
//! however it does, stdin is closed, and the worker and its program are killed.

use super::{ARGUMENT, CANNOT_WORK, COMPILER_BYTES, Isolation, WorkerReply};
use cpu_time::ProcessTime;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::resource::Resource;
use rustix::process::getpriority_process;
use std::io::{self, BufRead, BufReader, PipeReader, Write};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// As in a shell, an exit status above this tells of a signal.
const SIGNALLED: i32 = 128;
const MOST_IDLE: usize = 64;
/// Follows the usual argument.
const RESIDENT: &str = "resident";
/// A resident retires once it has worked for so long, and gives back whatever memory it has come to hold.
const WORKING_LIFE: Duration = Duration::from_secs(2);

static IDLE: Mutex<Vec<ForkServer>> = Mutex::new(Vec::new());

struct ForkServer {
    process: Child,
    answers: BufReader<PipeReader>,
    /// Where it resolves a job's relative paths.
    folder: Option<PathBuf>,
    /// That of the thread which started it. Its workers inherit it.
    niceness: i32,
    isolation: Isolation,
    worked: Duration,
}

/// `request` must be one line.
pub fn ask(isolation: Isolation, request: &str) -> io::Result<WorkerReply> {
    ForkServer::any(isolation)?.ask(request)
}

impl ForkServer {
    fn new(isolation: Isolation) -> io::Result<ForkServer> {
        let (answers, output) = io::pipe()?;
        let process = Command::new("/proc/self/exe")
            .arg(ARGUMENT)
            .args((isolation == Isolation::Shared).then_some(RESIDENT))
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
            isolation,
            worked: Duration::ZERO,
        })
    }

    /// One that is idle and has the caller's priority, or else a new one.
    fn any(isolation: Isolation) -> io::Result<ForkServer> {
        let (folder, niceness) = (std::env::current_dir().ok(), getpriority_process(None)?);
        let take = || {
            let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
            idle.iter()
                .rposition(|it| (it.niceness, it.isolation) == (niceness, isolation))
                .map(|place| idle.remove(place))
        };
        while let Some(mut idle) = take() {
            if idle.folder == folder && idle.process.try_wait()?.is_none() {
                return Ok(idle);
            }
        }
        ForkServer::new(isolation)
    }

    fn ask(mut self, request: &str) -> io::Result<WorkerReply> {
        let began = Instant::now();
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
        self.worked += began.elapsed();
        let is_kept = match self.isolation {
            Isolation::Shared => self.worked < WORKING_LIFE,
            Isolation::Forked => true,
            Isolation::Fresh => false,
        };
        if is_kept && idle.len() < MOST_IDLE {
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

/// Has this worker stopped once it has computed for so much longer.
pub fn confine(seconds: u64) -> io::Result<()> {
    let used = ProcessTime::try_now()?.as_duration().as_secs_f64().round() as u64;
    Ok(native::limit(Resource::RLIMIT_CPU, seconds.saturating_add(used))?)
}

/// Serves until stdin is closed or a worker fails, and gives the exit status.
pub fn serve(answer: fn(&str) -> io::Result<Vec<u8>>) -> io::Result<i32> {
    native::limit(Resource::RLIMIT_CORE, 0)?;
    native::limit(Resource::RLIMIT_DATA, COMPILER_BYTES)?;
    if std::env::args_os().nth(2).is_some_and(|argument| argument == RESIDENT) {
        return reside(answer);
    }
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

fn reside(answer: fn(&str) -> io::Result<Vec<u8>>) -> io::Result<i32> {
    // A hang-up is reported without being asked for.
    std::thread::Builder::new().spawn(|| {
        let stdin = io::stdin();
        while poll(&mut [PollFd::new(stdin.as_fd(), PollFlags::empty())], PollTimeout::NONE)
            .is_err()
        {}
        std::process::exit(0)
    })?;
    let mut stdout = io::stdout();
    for request in io::stdin().lines() {
        let mut reply = answer(&request?)?;
        reply.push(0);
        stdout.write_all(&reply).and_then(|()| stdout.flush())?;
    }
    Ok(0)
}

fn work(answer: fn(&str) -> io::Result<Vec<u8>>) -> io::Result<()> {
    let (mut request, mut stdout) = (String::new(), io::stdout());
    io::stdin().read_line(&mut request)?;
    // The program must find its stdin empty, and not wait for somebody else's request.
    let (empty, _) = io::pipe()?;
    nix::unistd::dup2_stdin(empty)?;
    stdout.write_all(&answer(&request)?).and_then(|()| stdout.flush())
}
