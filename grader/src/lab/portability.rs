//! Whether a question has the same answer under both executors, and so for every learner.

use anyhow::{Result, bail};
use asif_jit::anatomy::Anatomy;
use asif_jit::checking::Checked;
use asif_jit::replay::Recording;
use asif_jit::{Error, ExecutorKind, Job, Limits, Shown, View, executor};
use course::bench::{Bench, Run};
use course::fact::Fact;
use course::question::{Posed, for_author};
use std::sync::Arc;

/// A bench whose programs are all run by one executor.
struct BenchWith<'a> {
    executor: ExecutorKind,
    bench: &'a dyn Bench,
}

impl BenchWith<'_> {
    fn assigned(&self, mut job: Job) -> Job {
        job.limits.executor = Some(self.executor);
        job
    }
}

impl Bench for BenchWith<'_> {
    fn run(&self, job: Job) -> Result<Arc<Run>> {
        self.bench.run(self.assigned(job))
    }

    fn run_afresh(&self, job: Job) -> Result<Run> {
        self.bench.run_afresh(self.assigned(job))
    }

    fn compile(&self, job: Job) -> Result<Arc<Run>> {
        self.bench.compile(job)
    }

    fn check(&self, job: Job) -> Result<Arc<Checked>> {
        self.bench.check(job)
    }

    fn dissect(&self, job: &Job, key: Option<&str>) -> Result<Anatomy, Error> {
        self.bench.dissect(job, key)
    }

    fn show(&self, job: &Job, view: View, function: Option<&str>) -> Result<Shown, Error> {
        self.bench.show(job, view, function)
    }

    fn record(&self, job: Job) -> Result<Arc<Recording>> {
        self.bench.record(job)
    }

    fn for_answers(&self) -> &dyn Bench {
        self
    }
}

pub enum Portability {
    Agrees,
    /// The emulator refuses the program, for this reason.
    NativeOnly(String),
}

/// Fails if the other executor gives another answer than `usual`, which is that of [`summary`].
pub fn compare(posed: Posed, usual: &str) -> Result<Portability> {
    let (question, limits) = (posed.question, Limits::default());
    let is_run = question.is_task() || question.facts().into_iter().any(Fact::depends_on_run);
    if !is_run || !executor::can_run_natively(&limits) {
        return Ok(Portability::Agrees);
    }
    let own = executor::chosen_for(&limits);
    let other = match own {
        ExecutorKind::Native => ExecutorKind::Emulated,
        ExecutorKind::Emulated => ExecutorKind::Native,
    };
    let answer =
        match summary(Posed { bench: &BenchWith { executor: other, bench: posed.bench }, ..posed })
        {
            Ok(answer) if answer == usual => return Ok(Portability::Agrees),
            Ok(answer) => answer,
            Err(error) => match error.downcast_ref() {
                Some(Error::Unsupported(why)) => return Ok(Portability::NativeOnly(why.clone())),
                Some(Error::System(_)) => return Err(error),
                _ => for_author(&error),
            },
        };
    bail!("the answer depends on the executor\n{own}: {usual}\n{other}: {answer}")
}

/// A question's key on one line, or for a task what its trial established.
pub fn summary(posed: Posed) -> Result<String> {
    if posed.question.is_task() {
        return posed.vet();
    }
    Ok(posed.solution()?.replace(":\n", ": ").replace('\n', "; "))
}
