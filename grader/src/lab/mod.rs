//! The bench where snippets are run, always in a worker process, and where a course is checked.

mod check;
mod portability;
mod records;
mod scaffold;

pub use check::ExerciseReport;
pub use scaffold::{Scaffold, Schema, scaffold};

use anyhow::Result;
use asif_jit::anatomy::Anatomy;
use asif_jit::checking::Checked;
use asif_jit::replay::Recording;
use asif_jit::{Error, Job, Limits, Shown, View, worker};
use course::bench::{Bench, Run};
use course::memo::Memo;
use course::question::{Posed, Question, Variant};
use std::sync::Arc;

const MOST_REMEMBERED: usize = 1024;
/// Grading one answer asks for a few jobs more than once. No other answer will want them.
const MOST_ANSWERS: usize = 64;
/// One may take a hundred megabytes.
const MOST_RECORDINGS: usize = 4;

/// Runs each distinct job once.
pub struct Lab {
    /// Where answers are run, if they must not crowd out the author's programs.
    for_answers: Option<Box<Lab>>,
    runs: Memo<Run>,
    compilations: Memo<Run>,
    checks: Memo<Checked>,
    recordings: Memo<Recording>,
    repeats: Memo<Vec<Run>>,
}

impl Default for Lab {
    fn default() -> Lab {
        Lab::remembering(MOST_REMEMBERED)
    }
}

impl Lab {
    pub fn remembering(capacity: usize) -> Lab {
        Lab {
            for_answers: None,
            runs: Memo::new(capacity),
            compilations: Memo::new(capacity),
            checks: Memo::new(capacity),
            recordings: Memo::new(MOST_RECORDINGS),
            repeats: Memo::new(capacity),
        }
    }

    /// One in which answers cannot crowd out so many of the author's programs.
    pub fn for_a_class(capacity: usize) -> Lab {
        Lab {
            for_answers: Some(Box::new(Lab::remembering(MOST_ANSWERS))),
            ..Lab::remembering(capacity)
        }
    }

    pub fn pose<'a>(&'a self, variant: &'a Variant, question: &'a Question) -> Posed<'a> {
        Posed { variant, question, bench: self }
    }
}

impl Bench for Lab {
    fn run(&self, job: Job) -> Result<Arc<Run>> {
        self.runs.recall_or(job, |job| Ok(Run { measurement: worker::measure(&job)?, job }))
    }

    fn run_afresh(&self, job: Job) -> Result<Run> {
        Ok(Run { measurement: worker::measure_afresh(&job)?, job })
    }

    fn compile(&self, job: Job) -> Result<Arc<Run>> {
        self.compilations.recall_or(job, |job| Ok(Run { measurement: worker::compile(&job)?, job }))
    }

    fn dissect(&self, job: &Job, key: Option<&str>) -> Result<Anatomy, Error> {
        worker::dissect(job, key)
    }

    fn show(&self, job: &Job, view: View, function: Option<&str>) -> Result<Shown, Error> {
        worker::show(job, view, function)
    }

    fn record(&self, job: Job) -> Result<Arc<Recording>> {
        self.recordings.recall_or(job, |job| Ok(worker::record(&job)?))
    }

    fn for_answers(&self) -> &dyn Bench {
        self.for_answers.as_deref().unwrap_or(self)
    }

    fn check(&self, mut job: Job) -> Result<Arc<Checked>> {
        // The machine's steps bound it, and they take far longer than compiling does.
        job.limits.compiler_seconds = Limits::default().compiler_seconds;
        self.checks.recall_or(Job { probes: Vec::new(), ..job }, |job| match worker::check(&job) {
            // That is the program's doing, and must not leave its author without a grade.
            Err(Error::Exhausted(_)) => Ok(Checked::too_large("it needs too much time or memory")),
            checked => Ok(checked?),
        })
    }
}
