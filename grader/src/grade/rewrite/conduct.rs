//! Whether a rewritten subject is sound under one driver, whatever its counts.
//!
//! The model that it must behave like is the original at `-O0`, which is what the source says. If the
//! original is itself at fault, or the task is to change how the run goes, the model is the author's
//! solution. Undefined behaviour that the model also has is excused: a driver that looks into a
//! freed block has it whatever the answer.

use super::charge::Builds;
use crate::course::{Fact, Rewrite};
use crate::grade::{Exhibit, Graded, Judgement, Posed, Run, STEPS_OF_A_HANG};
use anyhow::{Result, ensure};
use asif_jit::checking::{Checked, Obstacle, Undefined};
use asif_jit::measurement::Status;
use asif_jit::why::Behaviour;
use asif_jit::{Job, Source};
use std::{sync::Arc, time::Duration};

/// An exercise's own limit may be short, because its original is meant to hang.
const LEAST_TIME: Duration = Duration::from_secs(2);
/// A program with threads is tried under this many other orders of their steps.
const SHUFFLES: u64 = 12;

/// The three subjects, each run under one driver.
pub struct Hearing<'a> {
    posed: Posed<'a>,
    pub answer: Arc<Run>,
    starter: Arc<Run>,
    solution: Option<Arc<Run>>,
}

pub enum Objection {
    Undefined(Arc<Checked>),
    Differs {
        run: Arc<Run>,
        model: Behaviour,
    },
    /// It is right only if the threads happen to take their turns kindly.
    DependsOnTiming,
    Leaks,
    /// It defines this function, which the driver means to take from the library.
    Intercepts(String),
    Unlinkable,
    Uncheckable(String),
}

impl<'a> Hearing<'a> {
    pub fn new(posed: Posed<'a>, task: &Rewrite, answer: &Source, driver: &Source) -> Result<Self> {
        let job = |subject| posed.variant.job_of(posed.question, subject, driver);
        let run = |subject| posed.bench.run(patient(job(subject)));
        let starter = posed.bench.run(job(&posed.variant.subject))?;
        let (answer, solution) = (run(answer)?, task.solution.as_ref().map(run).transpose()?);
        Ok(Hearing { posed, answer, starter, solution })
    }

    pub fn builds(&self) -> Builds<'_> {
        Builds { answer: &self.answer, starter: &self.starter, solution: self.solution.as_deref() }
    }

    pub fn objection(&self) -> Result<Option<Objection>> {
        let (model, model_checked) = self.model()?;
        let mut job = self.answer.job.clone();
        match self.answer.measurement.status {
            Status::CompileError => return Ok(Some(Objection::Unlinkable)),
            Status::Timeout | Status::Limit => job.limits.steps = STEPS_OF_A_HANG,
            Status::Exited | Status::Signal | Status::NotRun => {}
        }
        let checked = self.posed.bench.check(job)?;
        let obstacle = |checked: &Checked| checked.incomplete.as_ref().map(|it| it.obstacle);
        let unfinished = checked.incomplete.as_ref().filter(|it| {
            let is_stuck_too = obstacle(&model_checked) == Some(it.obstacle);
            !is_stuck_too && (model_checked.undefined.is_none() || it.obstacle != Obstacle::Steps)
        });
        Ok(Some(if self.is_unexcused(&checked, &model_checked) {
            Objection::Undefined(checked)
        } else if let Some(objection) = self.under_other_timing(&checked)? {
            objection
        } else if Behaviour::from(&self.answer.measurement) != model {
            Objection::Differs { run: self.answer.clone(), model }
        } else if let Some(name) = self.intercepted() {
            Objection::Intercepts(name.clone())
        } else if let Some(unfinished) = unfinished {
            Objection::Uncheckable(unfinished.message.clone())
        } else if checked.incomplete.is_none() && checked.leaked > model_checked.leaked {
            Objection::Leaks
        } else {
            return Ok(None);
        }))
    }

    /// One real run of a faulty protocol may well go right, and a grade must not be luck. If the
    /// author's solution depends on timing too, that is held against nobody.
    fn under_other_timing(&self, usual: &Arc<Checked>) -> Result<Option<Objection>> {
        let mut callees =
            self.answer.measurement.functions.values().flat_map(|it| it.callees.keys());
        if usual.exit_code.is_none()
            || !callees.any(|it| it == "pthread_create" || it == "thrd_create")
        {
            return Ok(None);
        }
        let (bench, model) = (self.posed.bench, self.solution.as_ref().unwrap_or(&self.starter));
        let upset = |run: &Run, usual: &Checked, seed| -> Result<_> {
            let mut job = run.job.clone();
            job.limits.shuffle = Some(seed);
            job.limits.steps = job.limits.steps.min(STEPS_OF_A_HANG + 20 * usual.steps);
            let other = bench.check(job)?;
            Ok(((other.exit_code, &other.stdout) != (usual.exit_code, &usual.stdout))
                .then_some(other))
        };
        for seed in 0..SHUFFLES {
            let Some(other) = upset(&self.answer, usual, seed)? else { continue };
            let expected = bench.check(model.job.clone())?;
            for seed in 0..SHUFFLES {
                if upset(model, &expected, seed)?.is_some() {
                    return Ok(None);
                }
            }
            return Ok(Some(match other.undefined {
                Some(_) => Objection::Undefined(other),
                None => Objection::DependsOnTiming,
            }));
        }
        Ok(None)
    }

    fn model(&self) -> Result<(Behaviour, Arc<Checked>)> {
        let Posed { bench, question, .. } = self.posed;
        let is_of_outcome =
            |fact: &Fact| matches!(fact, Fact::Stdout | Fact::ExitCode | Fact::Status);
        let changes_outcome = question.facts().into_iter().any(is_of_outcome);
        let examine = |run: &Arc<Run>| {
            let is_built = run.measurement.status != Status::CompileError;
            let last_message = run.measurement.diagnostics.last().map(|it| it.rendered.as_str());
            ensure!(
                is_built,
                "the exercise does not compile\n{}",
                last_message.unwrap_or_default()
            );
            let flags = run.job.flags.with("-O0")?;
            let literal = bench.run(patient(Job { flags, ..run.job.clone() }))?;
            let exits = literal.measurement.status == Status::Exited;
            let shown = if exits && !changes_outcome { &literal } else { run };
            Ok((Behaviour::from(&shown.measurement), bench.check(run.job.clone())?))
        };
        let Some(solution) = &self.solution else { return examine(&self.starter) };
        let is_sound = !changes_outcome
            && self.starter.measurement.status == Status::Exited
            && bench.check(self.starter.job.clone())?.undefined.is_none();
        examine(if is_sound { &self.starter } else { solution })
    }

    fn is_unexcused(&self, checked: &Checked, model: &Checked) -> bool {
        let subject = &self.posed.variant.subject.name;
        let excuses = |theirs: &Undefined, ours: &Undefined| {
            let is_same_place = if ours.file == *subject {
                self.solution.is_some()
            } else {
                ours.line == theirs.line
            };
            ours.kind == theirs.kind && ours.file == theirs.file && is_same_place
        };
        let is_excused =
            |ours| model.undefined.as_ref().is_some_and(|theirs| excuses(theirs, ours));
        checked.undefined.as_ref().is_some_and(|ours| !is_excused(ours))
    }

    fn intercepted(&self) -> Option<&String> {
        let (functions, driver) = (&self.answer.measurement.functions, &self.answer.job.sources[1]);
        let callers = functions.values().filter(|function| function.file == driver.name);
        let starter = &self.starter.measurement.functions;
        let is_taken_from_library = |name: &&String| {
            !starter.contains_key(*name)
                && starter.values().any(|it| it.callees.contains_key(*name))
        };
        let mut callees = callers.flat_map(|caller| caller.callees.keys());
        callees.find(|name| functions.contains_key(*name) && is_taken_from_library(name))
    }
}

fn patient(mut job: Job) -> Job {
    job.limits.time = job.limits.time.max(Some(LEAST_TIME));
    job
}

impl Objection {
    /// With all the evidence, for the driver that the learner can read.
    pub fn in_public(self) -> Graded {
        let (why, evidence) = match self {
            Objection::Undefined(checked) => {
                let kind = checked.undefined.as_ref().map(|it| it.kind.to_string());
                let why = format!("It has undefined behaviour ({}).", kind.unwrap_or_default());
                (why, vec![Exhibit::checked(&checked)])
            }
            Objection::Differs { run, model } => {
                let actual = Behaviour::from(&run.measurement);
                let [actual, wanted] = [actual.beside(&model), model.beside(&actual)];
                let why = "It does not behave as it should.".to_owned();
                let contrast = format!("With yours the program {actual}.\nA right one {wanted}.");
                let contrast = Exhibit::lines("The two runs", "behaviour", &contrast);
                (why, vec![contrast, Exhibit::ending(&run.measurement)])
            }
            Objection::DependsOnTiming => {
                let why = "It goes wrong if a thread is interrupted at an awkward moment.";
                (why.into(), Vec::new())
            }
            Objection::Leaks => ("It leaks memory that should be freed.".into(), Vec::new()),
            Objection::Intercepts(name) => (
                format!("It defines `{name}`, which the driver takes from the library."),
                Vec::new(),
            ),
            Objection::Unlinkable => {
                return Graded::invalid(
                    "Keep every function that the original defines, by its name.",
                );
            }
            Objection::Uncheckable(why) => {
                return Graded::invalid(format!(
                    "It cannot be checked for undefined behaviour: {why}."
                ));
            }
        };
        Graded::new(Judgement::Incorrect(Some(why)), evidence)
    }

    /// For the hidden driver. No value, output or line of it is told.
    pub fn in_private(self, answer: &Source) -> Graded {
        let deed = match self {
            Objection::Undefined(checked) => {
                let undefined = checked.undefined.as_ref().expect("that is the objection");
                let place = Some(undefined.line).filter(|_| undefined.file == answer.name);
                let place = place.map(|line| format!(" on line {line}")).unwrap_or_default();
                format!("has undefined behaviour ({}){place}", undefined.kind)
            }
            Objection::Differs { run, .. } => match run.measurement.status {
                Status::Signal => "crashes".into(),
                Status::Timeout | Status::Limit => "does not finish".into(),
                _ => "gives different results".into(),
            },
            Objection::DependsOnTiming => "depends on when its threads are interrupted".into(),
            Objection::Leaks => "leaks memory".into(),
            Objection::Intercepts(_) => "replaces a function of the library".into(),
            Objection::Unlinkable => return self.in_public(),
            Objection::Uncheckable(_) => {
                return Graded::invalid("It cannot be checked for undefined behaviour to its end.");
            }
        };
        let why =
            format!("It works for the driver that you can see, but with other inputs it {deed}.");
        Graded::new(Judgement::Incorrect(Some(why)), Vec::new())
    }
}
