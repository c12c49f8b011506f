//! The bench where snippets are run, always in a worker process, and where a course is checked.

mod check;
mod portability;
mod scaffold;

pub use check::ExerciseReport;
pub use scaffold::{Scaffold, Schema, scaffold};

use anyhow::Result;
use asif_jit::anatomy::Anatomy;
use asif_jit::checking::Checked;
use asif_jit::{Error, Job, Limits, Shown, View, worker};
use course::bench::{Bench, Run};
use course::question::{Posed, Question, Variant};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// Past this many results of one kind, all are forgotten, since learners never run out of answers.
const MOST_REMEMBERED: usize = 1024;

/// Runs each distinct job once.
pub struct Lab {
    capacity: usize,
    /// Where answers are run, if they must not crowd out the author's programs.
    for_answers: Option<Box<Lab>>,
    runs: Results<Run>,
    compilations: Results<Run>,
    checks: Results<Checked>,
    repeats: Results<Vec<Run>>,
}

/// By the job's JSON. A place is locked while its job runs, so that others who want it wait.
type Results<T> = Mutex<HashMap<String, Arc<Mutex<Option<Arc<T>>>>>>;

impl Default for Lab {
    fn default() -> Lab {
        Lab::remembering(MOST_REMEMBERED)
    }
}

impl Lab {
    fn remembering(capacity: usize) -> Lab {
        let (runs, compilations, checks, repeats) = Default::default();
        Lab { capacity, for_answers: None, runs, compilations, checks, repeats }
    }

    /// One that never forgets the author's programs, of which there are only so many.
    pub fn for_a_class() -> Lab {
        Lab { for_answers: Some(Box::new(Lab::remembering(256))), ..Lab::remembering(usize::MAX) }
    }

    pub fn pose<'a>(&'a self, variant: &'a Variant, question: &'a Question) -> Posed<'a> {
        Posed { variant, question, bench: self }
    }
}

impl Bench for Lab {
    fn run(&self, job: Job) -> Result<Arc<Run>> {
        remembered(&self.runs, self.capacity, job, |job| {
            Ok(Run { measurement: worker::measure(&job)?, job })
        })
    }

    fn run_afresh(&self, job: Job) -> Result<Run> {
        Ok(Run { measurement: worker::measure_afresh(&job)?, job })
    }

    fn compile(&self, job: Job) -> Result<Arc<Run>> {
        remembered(&self.compilations, self.capacity, job, |job| {
            Ok(Run { measurement: worker::compile(&job)?, job })
        })
    }

    fn show(&self, job: &Job, view: View, function: Option<&str>) -> Result<Shown, Error> {
        worker::show(job, view, function)
    }

    fn dissect(&self, job: &Job, key: Option<&str>) -> Result<Anatomy, Error> {
        worker::dissect(job, key)
    }

    fn for_answers(&self) -> &dyn Bench {
        self.for_answers.as_deref().unwrap_or(self)
    }

    fn check(&self, mut job: Job) -> Result<Arc<Checked>> {
        // The machine's steps bound it, and they take far longer than compiling does.
        job.limits.compiler_seconds = Limits::default().compiler_seconds;
        remembered(&self.checks, self.capacity, Job { probes: Vec::new(), ..job }, |job| {
            Ok(worker::check(&job)?)
        })
    }
}

fn remembered<T>(
    results: &Results<T>,
    capacity: usize,
    job: Job,
    work: impl FnOnce(Job) -> Result<T>,
) -> Result<Arc<T>> {
    let name = serde_json::to_string(&job)?;
    let place = {
        let mut results = results.lock().unwrap_or_else(PoisonError::into_inner);
        if results.len() >= capacity && !results.contains_key(&name) {
            results.clear();
        }
        results.entry(name).or_default().clone()
    };
    let mut place = place.lock().unwrap_or_else(PoisonError::into_inner);
    match &*place {
        Some(known) => Ok(known.clone()),
        None => Ok(place.insert(Arc::new(work(job)?)).clone()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::{thread, time::Duration};

    #[test]
    fn a_job_that_many_want_at_once_runs_once() {
        let (results, runs) = (Results::default(), AtomicUsize::new(0));
        let job = Job::new(Vec::new(), Default::default());
        let work = |_| {
            thread::sleep(Duration::from_millis(20));
            Ok(runs.fetch_add(1, SeqCst))
        };
        let ask = || assert_eq!(*remembered(&results, 1, job.clone(), work).unwrap(), 0);
        thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(ask))));
        assert_eq!(runs.load(SeqCst), 1);
    }
}
