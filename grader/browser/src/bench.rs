//! The bench of a host that has only the emulator, and no process but its own.

use anyhow::Result;
use base::checking::Checked;
use base::host::Bare;
use base::{Error, Job};
use compiler::anatomy::Anatomy;
use compiler::replay::Recording;
use compiler::{Shown, View};
use course::bench::{Bench, Run};
use course::memo::Memo;
use emulator::{Emulator, Streams};
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const MOST_REMEMBERED: usize = 256;
/// One may take a hundred megabytes, and a stepper shows two at most.
const MOST_RECORDINGS: usize = 2;
const UNLIMITED: u64 = u64::MAX;

pub struct EmulatedBench {
    runs: Memo<Run>,
    compilations: Memo<Run>,
    checks: Memo<Checked>,
    recordings: Memo<Recording>,
    /// How many more jobs it will do. One that it remembers takes no turn.
    turns: AtomicU64,
}

#[derive(Debug, thiserror::Error)]
#[error("the bench has had its turn")]
pub struct OutOfTurns;

impl Default for EmulatedBench {
    fn default() -> EmulatedBench {
        EmulatedBench {
            runs: Memo::new(MOST_REMEMBERED),
            compilations: Memo::new(MOST_REMEMBERED),
            checks: Memo::new(MOST_REMEMBERED),
            recordings: Memo::new(MOST_RECORDINGS),
            turns: AtomicU64::new(UNLIMITED),
        }
    }
}

impl EmulatedBench {
    /// During `work`, every new job after the first fails with [`OutOfTurns`].
    pub fn with_one_turn<T>(&self, work: impl FnOnce() -> T) -> T {
        self.turns.store(1, Relaxed);
        let outcome = work();
        self.turns.store(UNLIMITED, Relaxed);
        outcome
    }

    fn take_turn(&self) -> Result<(), OutOfTurns> {
        let left = self.turns.load(Relaxed).checked_sub(1).ok_or(OutOfTurns)?;
        self.turns.store(left, Relaxed);
        Ok(())
    }
}

impl Bench for EmulatedBench {
    fn run(&self, job: Job) -> Result<Arc<Run>> {
        self.runs.recall_or(job, |job| {
            self.take_turn()?;
            let mut stdin = io::empty();
            let emulator = Emulator::new(Streams { stdin: &mut stdin, outputs: None });
            Ok(Run { measurement: compiler::measure(&job, &Bare, &emulator)?, job })
        })
    }

    /// On the emulator, every run of a job is the same.
    fn run_afresh(&self, job: Job) -> Result<Run> {
        Ok(Run { measurement: self.run(job.clone())?.measurement.clone(), job })
    }

    fn compile(&self, job: Job) -> Result<Arc<Run>> {
        self.compilations.recall_or(job, |job| {
            self.take_turn()?;
            Ok(Run { measurement: compiler::compile(&job, &Bare)?, job })
        })
    }

    fn check(&self, job: Job) -> Result<Arc<Checked>> {
        self.checks.recall_or(Job { probes: Vec::new(), ..job }, |job| {
            self.take_turn()?;
            Ok(compiler::check(&job, &Bare, &mut io::empty())?)
        })
    }

    fn dissect(&self, job: &Job, key: Option<&str>) -> Result<Anatomy, Error> {
        compiler::dissect(job, &Bare, key)
    }

    fn show(&self, job: &Job, view: View, function: Option<&str>) -> Result<Shown, Error> {
        compiler::show(job, &Bare, view, function)
    }

    fn record(&self, job: Job) -> Result<Arc<Recording>> {
        self.recordings.recall_or(job, |job| Ok(compiler::record(&job, &Bare)?))
    }

    fn for_answers(&self) -> &dyn Bench {
        self
    }
}
