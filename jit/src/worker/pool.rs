//! The helper processes of a system that runs programs natively, kept from one request to the next.
//!
//! Each is the calling program started again, without its environment. A request is a line on stdin,
//! and the answer is what is printed up to a zero byte. Whatever a helper has printed when it ends is
//! its last words. When the caller ends, however it does, stdin is closed, and the helper ends too.

use super::{ARGUMENT, CANNOT_WORK, WorkerReply};
use rustix::process::getpriority_process;
use std::io::{self, BufRead, BufReader, PipeReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

/// As in a shell, an exit status above this tells of a signal.
pub const SIGNALLED: i32 = 128;
const MOST_IDLE: usize = 64;

/// A process has helpers in one role only.
static IDLE: Mutex<Vec<Helper>> = Mutex::new(Vec::new());

#[derive(Clone, Copy)]
pub struct Role {
    /// Follows the usual argument.
    pub name: &'static str,
    /// All that the helper has.
    pub environment: &'static [(&'static str, &'static str)],
}

pub struct Helper {
    process: Child,
    answers: BufReader<PipeReader>,
    /// Where it resolves a job's relative paths.
    folder: Option<PathBuf>,
    /// That of the thread which started it. Its own helpers inherit it.
    niceness: i32,
    /// The thread that used it last.
    user: ThreadId,
    worked: Duration,
}

fn idle() -> MutexGuard<'static, Vec<Helper>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the idle helpers and waits for them, since an orphan may never be reaped.
pub fn dismiss() {
    idle().clear();
}

impl Helper {
    pub fn new(role: Role) -> io::Result<Helper> {
        let (answers, output) = io::pipe()?;
        let process = Command::new("/proc/self/exe")
            .args([ARGUMENT, role.name])
            .env_clear()
            .envs(role.environment.iter().copied())
            .stdin(Stdio::piped())
            .stdout(output.try_clone()?)
            .stderr(output)
            .spawn()?;
        let (answers, folder) = (BufReader::new(answers), std::env::current_dir().ok());
        let niceness = getpriority_process(None)?;
        Ok(Helper {
            process,
            answers,
            folder,
            niceness,
            user: thread::current().id(),
            worked: Duration::ZERO,
        })
    }

    /// One that is idle and has the caller's priority, or else a new one. The one that this thread used
    /// last is best, since it remembers the units of the last job.
    pub fn any(role: Role) -> io::Result<Helper> {
        let (folder, niceness) = (std::env::current_dir().ok(), getpriority_process(None)?);
        let take = || {
            let mut idle = idle();
            let fit = idle.iter().enumerate().filter(|(_, it)| it.niceness == niceness);
            let (place, _) = fit.max_by_key(|(_, it)| it.user == thread::current().id())?;
            Some(idle.remove(place))
        };
        while let Some(mut idle) = take() {
            if idle.folder == folder && idle.process.try_wait()?.is_none() {
                return Ok(idle);
            }
        }
        Helper::new(role)
    }

    /// `request` must be one line. The helper is kept until it has worked for `working_life` in all.
    pub fn ask(mut self, request: &str, working_life: Duration) -> io::Result<WorkerReply> {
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
        (self.user, self.worked) = (thread::current().id(), self.worked + began.elapsed());
        if self.worked < working_life && idle().len() < MOST_IDLE {
            idle().push(self);
        }
        Ok(WorkerReply::Answer(printed))
    }
}

impl Drop for Helper {
    /// Waiting closes its stdin.
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}
