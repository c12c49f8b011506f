//! Forks the child, collects what it prints, and stops it when it passes a limit.

use super::child::{self, Entry};
use super::crash;
use super::process::reap;
use super::sandbox::Sandbox;
use crate::job::Limits;
use crate::measurement::StopCause;
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::{SigSet, Signal, kill};
use nix::sys::signalfd::SignalFd;
use nix::time::ClockId;
use nix::unistd::{ForkResult, Pid, fork};
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

/// Past its time limit, a program is looked at this often to see whether it is still computing.
const GRACE: Duration = Duration::from_millis(100);
/// A program that sleeps between short bursts of work gets no more than this many times its limit.
const MOST_STRETCH: u32 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Streams {
    Inherited,
    Captured,
}

pub struct Outcome {
    pub end: End,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

pub enum End {
    Exited(i32),
    Stopped {
        cause: StopCause,
        message: String,
        signal: i32,
        /// The address of the instruction that faulted.
        instruction: Option<u64>,
    },
}

/// Runs a loaded program to its end, and calls `meanwhile` as it starts. The calling process must
/// have no other threads.
pub fn execute(
    entry: &Entry,
    limits: &Limits,
    streams: Streams,
    meanwhile: fn(),
) -> io::Result<Outcome> {
    let mut sandbox = limits.sandbox.then(Sandbox::new).transpose().map_err(io::Error::other)?;
    let record = crash::blank_record()?;
    let (mut setup_failure, mut setup_reporter) = io::pipe()?;
    let (readers, writers) = match streams {
        Streams::Inherited => (Vec::new(), None),
        Streams::Captured => {
            let (output, errors) = (io::pipe()?, io::pipe()?);
            (vec![output.0, errors.0], Some([output.1.into(), errors.1.into()]))
        }
    };
    let child_ended = SigSet::from(Signal::SIGCHLD);
    child_ended.thread_block()?;

    // SAFETY: there are no other threads, so the child inherits no held lock.
    let ForkResult::Parent { child } = (unsafe { fork()? }) else {
        drop((readers, setup_failure));
        if let Err(failure) = child::prepare(limits, sandbox.as_mut(), writers) {
            _ = write!(setup_reporter, "{failure}");
            // SAFETY: the child ends here, without running the parent's exit handlers.
            unsafe { libc::_exit(1) }
        }
        drop(setup_reporter);
        child::start(entry)
    };
    drop((writers, setup_reporter));

    let captures =
        readers.into_iter().map(|pipe| Capture { pipe: Some(pipe), bytes: Vec::new() }).collect();
    let mut watch =
        Watch { child, limits, captures, started: Instant::now(), computed: Duration::ZERO };
    meanwhile();
    let (status, breach) = watch.until_the_end(&SignalFd::new(&child_ended)?)?;
    let failure = io::read_to_string(&mut setup_failure)?;
    if !failure.is_empty() {
        return Err(io::Error::other(failure));
    }
    let signal = status.signal().unwrap_or(libc::SIGKILL);
    let end = match (breach, status.code()) {
        (None, Some(code)) => End::Exited(code),
        (Some((cause, message)), _) => End::Stopped { cause, message, signal, instruction: None },
        (None, None) => {
            let (cause, message) = record.explain(signal);
            End::Stopped { cause, message, signal, instruction: record.instruction() }
        }
    };
    let mut printed = watch.captures.into_iter().map(|mut capture| {
        capture.bytes.truncate(limits.output_bytes);
        capture.bytes
    });
    Ok(Outcome {
        end,
        stdout: printed.next().unwrap_or_default(),
        stderr: printed.next().unwrap_or_default(),
    })
}

struct Capture {
    /// `None` once the child has closed its end.
    pipe: Option<PipeReader>,
    bytes: Vec<u8>,
}

struct Watch<'a> {
    child: Pid,
    limits: &'a Limits,
    captures: Vec<Capture>,
    started: Instant,
    /// The child's processor time when it was last looked at.
    computed: Duration,
}

type Breach = (StopCause, String);

impl Watch<'_> {
    fn until_the_end(
        &mut self,
        child_ended: &SignalFd,
    ) -> io::Result<(ExitStatus, Option<Breach>)> {
        let mut deadline = self.limits.time.and_then(|time| self.started.checked_add(time));
        let breach = loop {
            let patience =
                deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            self.collect(Some(child_ended), patience)?;
            if let Some(status) = reap(self.child, libc::WNOHANG)? {
                while self.flood().is_none() && self.collect(None, Some(Duration::ZERO))? {}
                return Ok((status, self.flood()));
            }
            if let Some(breach) = self.flood() {
                break breach;
            }
            if let Some(time) =
                self.limits.time.filter(|_| deadline.is_some_and(|at| at <= Instant::now()))
            {
                if !self.was_kept_waiting(time)? {
                    let seconds = time.as_secs_f64();
                    break (
                        StopCause::Timeout,
                        format!("the program was still running after {seconds} s"),
                    );
                }
                deadline = Some(Instant::now() + GRACE);
            }
        };
        kill(self.child, Signal::SIGKILL)?;
        let status = reap(self.child, 0)?.expect("a blocking wait has a result");
        Ok((status, Some(breach)))
    }

    /// Whether the child is computing but has not had `time` of processor yet. A busy machine must
    /// not turn a program that ends into one that times out.
    fn was_kept_waiting(&mut self, time: Duration) -> nix::Result<bool> {
        let computed = Duration::from(ClockId::pid_cpu_clock_id(self.child)?.now()?);
        let is_computing = computed - std::mem::replace(&mut self.computed, computed) > GRACE / 200;
        let is_patient = is_computing && self.started.elapsed() < time * MOST_STRETCH;
        Ok(computed < time && (is_patient || self.is_held_back()))
    }

    /// Whether a thread of the child waits for a processor or for the disk, and not by its own wish.
    fn is_held_back(&self) -> bool {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.child)).into_iter().flatten();
        threads.flatten().any(|thread| {
            let status = std::fs::read_to_string(thread.path().join("stat")).unwrap_or_default();
            status.rsplit_once(") ").is_some_and(|(_, state)| state.starts_with(['R', 'D']))
        })
    }

    /// Waits for output or for the child to end, and returns whether there was output.
    fn collect(
        &mut self,
        child_ended: Option<&SignalFd>,
        patience: Option<Duration>,
    ) -> io::Result<bool> {
        let pipes =
            self.captures.iter().filter_map(|capture| capture.pipe.as_ref().map(AsFd::as_fd));
        let watched = pipes.chain(child_ended.map(AsFd::as_fd));
        let mut watched: Vec<_> =
            watched.map(|source| PollFd::new(source, PollFlags::POLLIN)).collect();
        let timeout =
            patience.map_or(PollTimeout::NONE, |time| time.try_into().unwrap_or(PollTimeout::MAX));
        match poll(&mut watched, timeout) {
            Err(Errno::EINTR) => return Ok(true),
            other => other?,
        };
        let mut ready =
            watched.iter().map(|source| source.any() == Some(true)).collect::<Vec<_>>().into_iter();

        let mut any_output = false;
        for capture in &mut self.captures {
            let Some(pipe) = capture.pipe.as_mut().filter(|_| ready.next() == Some(true)) else {
                continue;
            };
            let mut buffer = [0; 1 << 14];
            match pipe.read(&mut buffer)? {
                0 => capture.pipe = None,
                count => capture.bytes.extend(&buffer[..count]),
            }
            any_output = true;
        }
        if let Some(signals) = child_ended.filter(|_| ready.next() == Some(true)) {
            signals.read_signal()?;
        }
        Ok(any_output)
    }

    fn flood(&self) -> Option<Breach> {
        let limit = self.limits.output_bytes;
        if self.captures.iter().map(|capture| capture.bytes.len()).sum::<usize>() <= limit {
            return None;
        }
        Some((StopCause::OutputLimit, format!("the program printed more than {limit} bytes")))
    }
}
