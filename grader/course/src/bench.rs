//! Where programs are compiled and run. Each host has its own.

use crate::fact::Fact;
use anyhow::Result;
use base::checking::Checked;
use base::measurement::{Finding, Measurement, Status};
use base::{Error, Job};
use compiler::anatomy::Anatomy;
use compiler::replay::Recording;
use compiler::{Shown, View};
use std::sync::Arc;

/// How far the abstract machine follows a program that did not end, in search of the reason.
pub const STEPS_OF_A_HANG: u64 = 3_000_000;

pub trait Bench: Sync {
    /// The result may be one that was remembered.
    fn run(&self, job: Job) -> Result<Arc<Run>>;
    fn run_afresh(&self, job: Job) -> Result<Run>;
    /// The facts about the code, without running it.
    fn compile(&self, job: Job) -> Result<Arc<Run>>;
    /// On the abstract machine. The job must compile.
    fn check(&self, job: Job) -> Result<Arc<Checked>>;
    fn dissect(&self, job: &Job, key: Option<&str>) -> Result<Anatomy, Error>;
    fn show(&self, job: &Job, view: View, function: Option<&str>) -> Result<Shown, Error>;
    /// Every moment of a run on the emulator. The result may be one that was remembered.
    fn record(&self, job: Job) -> Result<Arc<Recording>>;
    /// Where programs that hold somebody's answer are run, on the same terms.
    fn for_answers(&self) -> &dyn Bench;
}

/// A program, and what became of it.
pub struct Run {
    pub job: Job,
    pub measurement: Measurement,
}

impl Run {
    /// Whether it ran into a limit.
    pub fn was_stopped(&self) -> bool {
        matches!(self.measurement.status, Status::Timeout | Status::Limit)
    }

    /// The optimizer's answer, for a fact that the job had a probe for.
    pub fn finding(&self, fact: &Fact) -> Option<&Finding> {
        let probe = fact.probe()?;
        self.measurement.findings.get(self.job.probes.iter().position(|asked| *asked == probe)?)
    }
}
