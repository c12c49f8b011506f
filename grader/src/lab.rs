//! The bench where snippets are measured, and where a course is checked against what they really do.

use crate::course::{Condition, Exercise, Fact, Fault, Kind, Question, Variant};
use crate::grade::{Detail, Exhibit, Judgement, Key, Run, Value, evidence};
use anyhow::{Error, Result};
use asif_jit::measurement::Status;
use asif_jit::{Job, Measurement};
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};
use toml::Spanned;

/// How many variants of one exercise a check tries.
const MAX_VARIANTS: usize = 32;

/// Runs each distinct job once, always in a worker process.
#[derive(Default)]
pub struct Lab {
    runs: Mutex<HashMap<String, Arc<Run>>>,
}

/// A question's answer, and the run that it came from.
pub struct Solution<'a> {
    pub key: Key,
    question: &'a Question,
    run: Arc<Run>,
}

/// What checking an exercise found.
#[derive(Default)]
pub struct Checked {
    pub variants: usize,
    /// Each question's ID, with its distinct answers across the variants.
    pub answers: Vec<(String, Vec<String>)>,
    pub faults: Vec<Fault>,
}

impl Lab {
    pub fn run(&self, job: Job) -> Result<Arc<Run>> {
        let name = serde_json::to_string(&job)?;
        let runs = || self.runs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = runs().get(&name) {
            return Ok(known.clone());
        }
        let run = Arc::new(Run { measurement: asif_jit::worker::measure(&job)?, job });
        runs().insert(name, run.clone());
        Ok(run)
    }

    pub fn solve<'a>(&self, variant: &Variant, question: &'a Question) -> Result<Solution<'a>> {
        let job = variant.job(question);
        let run = match question.facts()[..] {
            [] => Arc::new(Run { job, measurement: Measurement::default() }),
            _ => self.run(job)?,
        };
        let key = Key::new(question, &run).map_err(Error::msg)?;
        Ok(Solution { key, question, run })
    }

    /// Reports each question's first fault only, since the other variants tend to repeat it, and a
    /// fault that several questions share, such as a compile error, once.
    pub fn check(&self, exercise: &Exercise) -> Checked {
        let draws = exercise.parameters.sample(exercise.id(), MAX_VARIANTS);
        let variants = draws.into_iter().map(|draw| exercise.instantiate(draw));
        let variants = match variants.collect::<Result<Vec<_>, _>>() {
            Ok(variants) => variants,
            Err(fault) => return Checked { faults: vec![fault], ..Checked::default() },
        };
        let mut checked = Checked { variants: variants.len(), ..Checked::default() };
        let mut reported = HashSet::new();
        for (index, question) in variants[0].questions.iter().enumerate() {
            let mut answers = Vec::new();
            for variant in &variants {
                match self.check_question(variant, &variant.questions[index]) {
                    Ok(answer) if answers.contains(&answer) => {}
                    Ok(answer) => answers.push(answer),
                    Err(slip) => {
                        let is_new = reported.insert(slip.get_ref().clone());
                        checked
                            .faults
                            .extend(is_new.then(|| fault(exercise, variant, question, &slip)));
                        break;
                    }
                }
            }
            checked.answers.push((question.id.clone(), answers));
        }
        checked
    }

    /// The answer on one line, or what is wrong and where in `exercise.toml`.
    fn check_question(
        &self,
        variant: &Variant,
        question: &Question,
    ) -> Result<String, Spanned<String>> {
        let unmeasurable = |error: Error| Spanned::new(question.span.clone(), format!("{error:#}"));
        if let Kind::Rewrite(conditions) = &question.kind {
            self.check_conditions(variant.job(question), conditions).map_err(unmeasurable)?;
            return Ok("(a rewrite, which this version does not grade)".into());
        }
        let solution = self.solve(variant, question).map_err(unmeasurable)?;
        let answer = solution.key.text().replace(":\n", ": ").replace('\n', "; ");
        let Some(expect) = &question.expect else {
            return solution
                .surprise()
                .map_or(Ok(answer), |why| Err(unmeasurable(Error::msg(why))));
        };
        let problem = match solution.key.judge_expectation(expect.get_ref()) {
            Judgement::Correct => return Ok(answer),
            Judgement::Incorrect(_) => {
                format!("`expect` says {expect}, but the measured answer is {answer}")
            }
            Judgement::Invalid(why) => format!("`expect` cannot be read. {why}"),
        };
        Err(Spanned::new(expect.span(), problem))
    }

    /// A rewrite's conditions must make sense of the starter, unless the task is to make it finish.
    fn check_conditions(&self, job: Job, conditions: &[Condition]) -> Result<()> {
        let run = self.run(job)?;
        let is_unfinished =
            matches!(run.measurement.status, Status::Signal | Status::Timeout | Status::Limit);
        for condition in conditions.iter().filter(|it| !(is_unfinished && it.fact.depends_on_run()))
        {
            let value = Value::of(&condition.fact, &run).map_err(Error::msg)?;
            value.meets(condition).map_err(Error::msg)?;
        }
        Ok(())
    }
}

fn fault(
    exercise: &Exercise,
    variant: &Variant,
    question: &Question,
    slip: &Spanned<String>,
) -> Fault {
    let when = variant.draw.describe().map(|draw| format!(" with {draw}")).unwrap_or_default();
    let message = format!("question `{}` of `{}`{when}: {slip}", question.id, variant.id);
    exercise.document.fault(slip.span(), &message)
}

impl Solution<'_> {
    pub fn evidence(&self, detail: Detail) -> Vec<Exhibit> {
        evidence(&self.question.facts(), &self.run, detail)
    }

    /// An ending that can be graded but is more often a slip, so that `expect` must vouch for it.
    fn surprise(&self) -> Option<String> {
        let is_cut_short = |fact: &&Fact| fact.depends_on_run() && **fact != Fact::Status;
        let detail = match self.run.measurement.status {
            Status::CompileError => self.run.measurement.diagnostics.last().map(|it| &it.rendered),
            Status::Signal if self.question.facts().iter().any(is_cut_short) => {
                self.run.measurement.stop.as_ref().map(|stop| &stop.message)
            }
            _ => None,
        }?;
        let status = self.run.measurement.status;
        Some(format!(
            "the program ends in `{status}`; add `expect` if that is the lesson\n{detail}"
        ))
    }
}
