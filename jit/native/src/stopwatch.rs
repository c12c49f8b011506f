//! The time that counts toward a program's limit: what it spends computing or asleep.
//!
//! Waiting for a processor is left out, so a busy machine never turns a program that ends into one
//! that times out. The kernel says how long each thread has waited, but only once the wait is over,
//! and not when a container's quota holds it back. So the threads are also looked at now and then.

use nix::time::ClockId;
use nix::unistd::Pid;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub struct Stopwatch {
    process: Pid,
    started: Instant,
    last_look: Instant,
    computed: Duration,
    /// By their folder under `/proc`. Those that have ended stay.
    threads: HashMap<PathBuf, ThreadTimes>,
    /// The waiting in those intervals throughout which some thread wanted a processor.
    stalled: Duration,
}

#[derive(Clone, Copy)]
struct ThreadTimes {
    /// It wants a processor or the disk, and is not asleep by its own wish.
    is_ready: bool,
    /// How often it has gone to sleep.
    sleeps: u64,
    waited: Duration,
    /// The earliest moment at which it may have become ready.
    ready_since: Instant,
}

impl Stopwatch {
    pub fn start(process: Pid) -> Stopwatch {
        let (now, threads) = (Instant::now(), HashMap::new());
        let (computed, stalled) = (Duration::ZERO, Duration::ZERO);
        Stopwatch { process, started: now, last_look: now, computed, threads, stalled }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Looks at the threads, and gives the least time that the program can have had.
    pub fn read(&mut self) -> nix::Result<Duration> {
        let now = Instant::now();
        let computed = Duration::from(ClockId::pid_cpu_clock_id(self.process)?.now()?);
        let (mut was_ready_throughout, mut unreported) = (false, Duration::ZERO);
        let folders = fs::read_dir(format!("/proc/{}/task", self.process));
        for folder in folders.into_iter().flatten().flatten().map(|entry| entry.path()) {
            let Some(mut thread) = ThreadTimes::read(&folder, self.last_look) else { continue };
            if let Some(before) = self.threads.get(&folder)
                && (before.is_ready && thread.is_ready && before.sleeps == thread.sleeps)
            {
                was_ready_throughout = true;
                thread.ready_since = before.ready_since;
            }
            if thread.is_ready {
                unreported = unreported.max(now - thread.ready_since);
            }
            self.threads.insert(folder, thread);
        }
        if was_ready_throughout {
            self.stalled += (now - self.last_look).saturating_sub(computed - self.computed);
        }
        (self.last_look, self.computed) = (now, computed);
        let reported: Duration = self.threads.values().map(|thread| thread.waited).sum();
        let waited = reported.max(self.stalled) + unreported;
        Ok((now - self.started).saturating_sub(waited).max(computed))
    }
}

impl ThreadTimes {
    /// `None` if it has just ended.
    fn read(folder: &Path, last_look: Instant) -> Option<ThreadTimes> {
        let status = fs::read_to_string(folder.join("status")).ok()?;
        let field = |name| status.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
        let schedule = fs::read_to_string(folder.join("schedstat")).unwrap_or_default();
        let number = |text: Option<&str>| text.and_then(|it| it.parse().ok()).unwrap_or(0);
        Some(ThreadTimes {
            is_ready: field("State:")?.starts_with(['R', 'D']),
            sleeps: number(field("voluntary_ctxt_switches:")),
            waited: Duration::from_nanos(number(schedule.split(' ').nth(1))),
            ready_since: last_look,
        })
    }
}
