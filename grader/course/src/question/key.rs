//! The right answer to a question that has only one.

use super::Posed;
use crate::bench::Run;
use crate::grade::{Detail, Graded, Judgement, Value, evidence};
use anyhow::Result;
use base::Measurement;
use std::sync::Arc;

pub trait Key {
    fn judge(&self, answer: &str) -> Judgement;

    /// Judges an author's `expect`.
    fn judge_expectation(&self, expectation: &str) -> Judgement {
        self.judge(expectation)
    }

    /// The answer as it is shown, which is also one way to write it.
    fn text(&self) -> String;
}

impl Key for Value {
    fn judge(&self, answer: &str) -> Judgement {
        Value::judge(self, answer)
    }

    /// Here even a formula with decimals is not ambiguous.
    fn judge_expectation(&self, expectation: &str) -> Judgement {
        self.judge_formula(expectation)
    }

    fn text(&self) -> String {
        self.to_string()
    }
}

impl Posed<'_> {
    /// The key, and the run that it came from.
    pub fn key(self) -> Result<(Box<dyn Key>, Arc<Run>)> {
        let run = self.measured()?;
        Ok((self.question.kind.key(self, &run)?, run))
    }

    /// The run of the question's own program. One that asks for no fact needs none.
    pub fn measured(self) -> Result<Arc<Run>> {
        if self.question.facts().is_empty() {
            return Ok(Arc::new(Run { job: self.job(), measurement: Measurement::default() }));
        }
        self.bench.run(self.job())
    }

    /// A key's judgement with its evidence: all of it for a right answer, and a clue for a wrong one.
    pub fn evidenced(self, judgement: Judgement, run: &Run) -> Graded {
        let detail = match judgement {
            Judgement::Correct => Detail::Full,
            Judgement::Incorrect(_) => Detail::Clue,
            Judgement::Invalid(why) => return Graded::invalid(why),
        };
        Graded::new(judgement, evidence(&self.question.facts(), run, detail))
    }
}
