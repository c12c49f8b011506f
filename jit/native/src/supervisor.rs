//! Forks the child, collects what it prints, and stops it when it passes a limit.

use super::child::{self, EntryPoints};
use super::crash;
use super::loader::Loaded;
use super::process::reap;
use super::sandbox::Sandbox;
use super::stopwatch::Stopwatch;
use base::job::Limits;
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::{SigSet, Signal, kill};
use nix::sys::signalfd::SignalFd;
use nix::unistd::{ForkResult, Pid, fork};
use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};
use x64::End;

/// How often a program that has a time limit is looked at.
const LOOK: Duration = Duration::from_millis(25);
/// A machine that has not given a program its time after this many times its limit, and a minute
/// more, is too busy to measure on.
const MOST_STRETCH: u32 = 20;
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Streams {
    Inherited,
    Captured,
}

/// Runs a loaded program to its end, and calls `meanwhile` as it starts. With the ending come
/// stdout and stderr. The calling process must have no other threads.
pub fn execute(
    loaded: &Loaded,
    entry: &EntryPoints,
    limits: &Limits,
    streams: Streams,
    meanwhile: fn(),
) -> io::Result<(End, [Vec<u8>; 2])> {
    let mut sandbox = limits.sandbox.then(Sandbox::new).transpose().map_err(io::Error::other)?;
    let record = crash::blank_record()?;
    let (mut setup_failure, setup_reporter) = io::pipe()?;
    let (readers, writers) = match streams {
        Streams::Inherited => (Vec::new(), None),
        Streams::Captured => {
            let (output, errors) = (io::pipe()?, io::pipe()?);
            (vec![output.0, errors.0], Some([output.1.into(), errors.1.into()]))
        }
    };
    let child_ended = SigSet::from(Signal::SIGCHLD);
    child_ended.thread_block()?;
    let (ends, parent) = (SignalFd::new(&child_ended)?, Pid::this());

    // SAFETY: there are no other threads, so the child inherits no held lock.
    let ForkResult::Parent { child } = (unsafe { fork()? }) else {
        drop((readers, setup_failure, ends));
        match child::prepare(parent, limits, sandbox.as_mut(), writers) {
            Ok(()) => child::start(entry, setup_reporter),
            Err(failure) => child::give_up(&setup_reporter, &failure),
        }
    };
    drop((writers, setup_reporter));

    let captures =
        readers.into_iter().map(|pipe| Capture { pipe: Some(pipe), bytes: Vec::new() }).collect();
    let mut watch = Watch { child, limits, captures, stopwatch: Stopwatch::start(child) };
    meanwhile();
    let (status, breach) = watch.until_the_end(&ends)?;
    let failure = io::read_to_string(&mut setup_failure)?;
    if !failure.is_empty() {
        return Err(io::Error::other(failure));
    }
    if let Some(trouble) = record.trouble() {
        return Err(io::Error::other(trouble.to_string()));
    }
    // The sandbox does not let a program send itself this signal.
    if breach.is_none() && limits.sandbox && status.signal() == Some(libc::SIGKILL) {
        let message = "the program was killed from outside, as when the machine is out of memory";
        return Err(io::Error::other(message));
    }
    let end = breach.or(status.code().map(End::Exited)).unwrap_or_else(|| {
        let instruction = record.instruction().and_then(|address| loaded.offset(address));
        record.explain(status.signal().unwrap_or(libc::SIGKILL), instruction)
    });
    let mut printed = watch.captures.into_iter().map(|mut capture| {
        capture.bytes.truncate(limits.output_bytes);
        capture.bytes
    });
    Ok((end, std::array::from_fn(|_| printed.next().unwrap_or_default())))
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
    stopwatch: Stopwatch,
}

impl Watch<'_> {
    fn until_the_end(&mut self, child_ended: &SignalFd) -> io::Result<(ExitStatus, Option<End>)> {
        let mut next_look = self.limits.time.map(|time| Instant::now() + time.min(LOOK));
        let breach = loop {
            let patience = next_look.map(|look| look.saturating_duration_since(Instant::now()));
            self.collect(Some(child_ended), patience)?;
            if let Some(status) = reap(self.child, libc::WNOHANG)? {
                while self.output_breach().is_none() && self.collect(None, Some(Duration::ZERO))? {}
                return Ok((status, self.output_breach()));
            }
            if let Some(breach) = self.output_breach() {
                break Ok(breach);
            }
            if let Some(look) = next_look.as_mut().filter(|look| **look <= Instant::now()) {
                *look = Instant::now() + LOOK;
                if let Some(time_breach) = self.time_breach().transpose() {
                    break time_breach;
                }
            }
        };
        kill(self.child, Signal::SIGKILL)?;
        let status = reap(self.child, 0)?.expect("a blocking wait has a result");
        Ok((status, Some(breach?)))
    }

    fn time_breach(&mut self) -> io::Result<Option<End>> {
        let Some(limit) = self.limits.time else { return Ok(None) };
        let (seconds, elapsed) = (limit.as_secs_f64(), self.stopwatch.elapsed());
        if self.stopwatch.read()? >= limit {
            return Ok(Some(End::by_time(limit)));
        }
        if elapsed.saturating_sub(PATIENCE) / MOST_STRETCH > limit {
            let message = format!("the machine is too busy to give the program its {seconds} s");
            return Err(io::Error::other(message));
        }
        Ok(None)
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
        let timeout = patience
            .map_or(PollTimeout::NONE, |time| (time.as_micros().div_ceil(1000) as u16).into());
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

    fn output_breach(&self) -> Option<End> {
        let limit = self.limits.output_bytes;
        if self.captures.iter().map(|capture| capture.bytes.len()).sum::<usize>() <= limit {
            return None;
        }
        Some(End::by_printing(limit))
    }
}
