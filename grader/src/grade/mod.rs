//! Grading by meaning: a question, a measurement and an answer in, a judgement out. No I/O.
//!
//! A [`Key`] is worked out first, and fails if the question cannot be answered from the measurement.
//! That is the author's fault and never the learner's, so no answer is judged against a guess.

mod assembly;
mod choice;
mod evidence;
mod number;
mod stdout;
mod term;
#[cfg(test)]
mod tests;
mod value;

pub use evidence::{Detail, Exhibit, evidence, listing_and_frame};
pub use value::Value;

use crate::course::{Fact, Kind, Question};
use asif_jit::Job;
use asif_jit::measurement::{Finding, Measurement};
use choice::ChoiceKey;

pub const MAX_ANSWER_BYTES: usize = 64 << 10;

/// A program, and what became of it.
pub struct Run {
    pub job: Job,
    pub measurement: Measurement,
}

impl Run {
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
            Kind::Rewrite(_) => Err(question.answer_form().to_owned()),
        }
    }

    pub fn judge(&self, answer: &str) -> Judgement {
        if answer.len() > MAX_ANSWER_BYTES {
            let limit = MAX_ANSWER_BYTES >> 10;
            return Judgement::Invalid(format!("An answer may be up to {limit} KiB long."));
        }
        match self {
            Key::Prediction(value) => value.judge(answer),
            Key::Choice(key) => key.judge(answer),
        }
    }

    /// Judges an author's `expect`, which unlike a learner's answer may be a formula.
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
