//! Grading by meaning: a question and an answer in, a judgement with evidence out.
//!
//! Nothing here does I/O. Whatever has to be compiled and run is asked of a [`Bench`].
//!
//! For a prediction or a choice, a [`Key`] is worked out first, and fails if the question cannot be
//! answered from the measurement. That is the author's fault and never the learner's, so no answer
//! is judged against a guess. A `rewrite` or a `witness` has no key: the answer itself is run.

mod assembly;
mod choice;
mod diagnosis;
mod evidence;
mod form;
mod number;
mod rewrite;
pub mod statics;
mod stdout;
mod term;
#[cfg(test)]
mod tests;
mod value;
mod witness;

pub use choice::picks;
pub use evidence::{Column, Detail, Exhibit, Row, access_verb, evidence, listing_and_frame};
pub use form::for_author;
pub use number::plain_number;
pub use value::Value;
pub use witness::{builds as witness_builds, call as witness_call};

use crate::course::{Fact, Kind, Question, Rewrite, Variant};
use anyhow::{Error, Result, bail, ensure};
use asif_jit::Job;
use asif_jit::checking::Checked;
use asif_jit::measurement::{Finding, Measurement, Status};
use choice::ChoiceKey;
use std::sync::Arc;

/// How far the abstract machine follows a program that did not end, in search of the reason.
const STEPS_OF_A_HANG: u64 = 3_000_000;
pub const MAX_ANSWER_BYTES: usize = 64 << 10;

/// Where programs are run.
pub trait Bench {
    /// The result may be one that was remembered.
    fn run(&self, job: Job) -> Result<Arc<Run>>;
    fn run_afresh(&self, job: Job) -> Result<Run>;
    /// The facts about the code, without running it.
    fn compile(&self, job: Job) -> Result<Arc<Run>>;
    /// On the abstract machine. The job must compile.
    fn check(&self, job: Job) -> Result<Arc<Checked>>;
    /// Where programs that hold somebody's answer are run, on the same terms.
    fn for_answers(&self) -> &dyn Bench;
}

/// One question of one learner's variant, ready to be answered.
#[derive(Clone, Copy)]
pub struct Posed<'a> {
    pub variant: &'a Variant,
    pub question: &'a Question,
    pub bench: &'a dyn Bench,
}

/// A judgement, with as much evidence as it has earned.
pub struct Graded {
    pub judgement: Judgement,
    /// The changed assumption under which a wrong prediction would have been right, or its slip.
    pub misconception: Option<String>,
    pub evidence: Vec<Exhibit>,
    /// Whether the answer is wrong because its program had to be stopped.
    pub ran_away: bool,
}

impl Graded {
    fn new(judgement: Judgement, evidence: Vec<Exhibit>) -> Graded {
        Graded { judgement, misconception: None, evidence, ran_away: false }
    }

    pub fn invalid(why: impl Into<String>) -> Graded {
        Graded::new(Judgement::Invalid(why.into()), Vec::new())
    }
}

impl Posed<'_> {
    /// An answer to a task is judged only if the author's own passes, here and now.
    pub fn grade(self, answer: &str) -> Result<Graded> {
        if let Some(refusal) = form::too_long(answer) {
            return Ok(refusal);
        }
        self.try_authors_answer()?;
        self.judge(answer)
    }

    /// Fails unless answers can be marked: there is a key, or the author's answer passes and the
    /// starter does not.
    pub fn vet(self) -> Result<()> {
        self.try_authors_answer()?;
        match &self.question.kind {
            Kind::Rewrite(_) => {
                self.answer()?;
                let starter = self.judge(&self.variant.subject.text)?.judgement;
                ensure!(starter != Judgement::Correct, "the starter already passes");
            }
            Kind::Witness(_) => {}
            Kind::Prediction(_) | Kind::Choice { .. } => drop(self.key()?),
        }
        Ok(())
    }

    fn try_authors_answer(self) -> Result<()> {
        let (key, answer) = match &self.question.kind {
            Kind::Rewrite(Rewrite { solution: Some(solution), .. }) => ("solution", &solution.text),
            Kind::Witness(task) => ("call", &task.call),
            _ => return Ok(()),
        };
        let Graded { judgement, evidence, .. } = self.judge(answer)?;
        let mut detail = match judgement {
            Judgement::Correct => return Ok(()),
            Judgement::Incorrect(why) => why.unwrap_or_default(),
            Judgement::Invalid(why) => why,
        };
        for report in evidence.iter().filter(|exhibit| exhibit.columns.len() == 1) {
            detail.extend(report.rows.iter().map(|row| format!("\n{}", row.cells[0])));
        }
        bail!(form::AuthorsFault { summary: format!("the `{key}` fails"), detail })
    }

    fn judge(self, answer: &str) -> Result<Graded> {
        match &self.question.kind {
            Kind::Rewrite(task) => rewrite::grade(self, task, answer),
            Kind::Witness(task) => witness::grade(self, task, answer),
            Kind::Prediction(_) | Kind::Choice { .. } => self.grade_by_key(answer),
        }
    }

    /// A right answer: the measured one, or for a task the author's own.
    pub fn answer(self) -> Result<String> {
        Ok(match &self.question.kind {
            Kind::Rewrite(task) => {
                let solution = task.solution.as_ref().map(|it| it.text.clone());
                solution.ok_or_else(|| Error::msg("a rewrite question needs a `solution`"))?
            }
            Kind::Witness(task) => task.call.clone(),
            Kind::Prediction(_) | Kind::Choice { .. } => self.key()?.0.text(),
        })
    }

    /// All the evidence for [`Posed::answer`].
    pub fn proof(self) -> Result<Vec<Exhibit>> {
        if self.question.is_task() {
            return Ok(self.grade(&self.answer()?)?.evidence);
        }
        Ok(evidence(&self.question.facts(), &self.key()?.1, Detail::Full))
    }

    /// The key to a prediction or a choice, and the run that it came from.
    pub fn key(self) -> Result<(Key, Arc<Run>)> {
        let job = self.variant.job(self.question);
        let run = match self.question.facts()[..] {
            [] => Arc::new(Run { job, measurement: Measurement::default() }),
            _ => self.bench.run(job)?,
        };
        Ok((Key::new(self.question, &run).map_err(Error::msg)?, run))
    }

    fn grade_by_key(self, answer: &str) -> Result<Graded> {
        let (key, run) = self.key()?;
        let shown = |detail| evidence(&self.question.facts(), &run, detail);
        let remark = match key.judge(answer) {
            Judgement::Invalid(why) => return Ok(Graded::invalid(why)),
            Judgement::Correct => return Ok(Graded::new(Judgement::Correct, shown(Detail::Full))),
            Judgement::Incorrect(remark) => remark,
        };
        let diagnosis = diagnosis::diagnose(self, &run, answer)?;
        let (misconception, sentence) = diagnosis.map(|it| (it.misconception, it.sentence)).unzip();
        let message = remark.into_iter().chain(sentence).reduce(|one, other| one + " " + &other);
        Ok(Graded {
            misconception,
            ..Graded::new(Judgement::Incorrect(message), shown(Detail::Clue))
        })
    }
}

/// A program, and what became of it.
pub struct Run {
    pub job: Job,
    pub measurement: Measurement,
}

impl Run {
    /// Whether it ran into a limit.
    fn was_stopped(&self) -> bool {
        matches!(self.measurement.status, Status::Timeout | Status::Limit)
    }

    /// The optimizer's answer, for a fact that the job had a probe for.
    fn finding(&self, fact: &Fact) -> Option<&Finding> {
        let probe = fact.probe()?;
        self.measurement.findings.get(self.job.probes.iter().position(|asked| *asked == probe)?)
    }
}

/// What an answer was found to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    Correct,
    /// With anything that helps and does not give the answer away.
    Incorrect(Option<String>),
    /// The answer could not be read, for this reason.
    Invalid(String),
}

impl Judgement {
    fn of(correct: bool) -> Judgement {
        if correct { Judgement::Correct } else { Judgement::Incorrect(None) }
    }
}

/// The right answer to one question.
pub enum Key {
    Prediction(Value),
    Choice(ChoiceKey),
}

impl Key {
    pub fn new(question: &Question, run: &Run) -> Result<Key, String> {
        match &question.kind {
            Kind::Prediction(fact) => Value::of(fact, run).map(Key::Prediction),
            Kind::Choice { options, several } => {
                ChoiceKey::new(options, *several, run).map(Key::Choice)
            }
            Kind::Rewrite(_) | Kind::Witness(_) => Err("a task has many right answers".into()),
        }
    }

    pub fn judge(&self, answer: &str) -> Judgement {
        match self {
            Key::Prediction(value) => value.judge(answer),
            Key::Choice(key) => key.judge(answer),
        }
    }

    /// Judges an author's `expect`, in which even a formula with decimals is not ambiguous.
    pub fn judge_expectation(&self, expectation: &str) -> Judgement {
        match self {
            Key::Prediction(value) => value.judge_formula(expectation),
            Key::Choice(_) => self.judge(expectation),
        }
    }

    /// The answer as it is shown, which is also one way to write it.
    pub fn text(&self) -> String {
        match self {
            Key::Prediction(value) => value.to_string(),
            Key::Choice(key) => key.text(),
        }
    }
}

/// A short answer without what people put around one: space, quotes, backticks and a full stop.
fn bare(answer: &str) -> &str {
    let answer = answer.trim();
    let answer = answer.strip_suffix('.').unwrap_or(answer);
    answer.trim_matches(|c: char| c.is_whitespace() || "`\"'“”‘’".contains(c))
}
