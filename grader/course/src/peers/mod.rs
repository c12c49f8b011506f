//! What gcc and clang give for the facts of a question, as its exercise's [`record`] has them.
//!
//! A learner who checks an answer on a real compiler must not be told that it is simply wrong.

pub mod record;
mod side_by_side;

use crate::bench::Run;
use crate::fact::{Condition, Fact};
use crate::grade::{Judgement, Value};
use crate::question::{Comparison, Posed};
use anyhow::Result;
use record::{Readings, Record};
pub use side_by_side::listed_functions;

/// A fact as one compiler has it, beside asif's value.
#[derive(serde::Serialize)]
pub struct Reading {
    pub value: String,
    pub agrees: bool,
}

impl Reading {
    /// Under a `condition`, it is enough that the condition comes out the same.
    pub fn new(ours: &Value, value: String, condition: Option<&Condition>) -> Reading {
        let agrees = match (condition, ours.like(&value)) {
            (Some(condition), Ok(theirs)) => theirs.meets(condition) == ours.meets(condition),
            _ => ours.judge(&value) == Judgement::Correct,
        };
        Reading { value, agrees }
    }
}

/// One compiler's version of a run of asif's.
#[derive(Clone, Copy)]
pub struct PeerRun<'a> {
    ours: &'a Run,
    theirs: &'a Readings,
}

impl PeerRun<'_> {
    /// A fact that the compiler cannot tell is taken to be as asif has it.
    pub fn value(self, fact: &Fact) -> Result<Value, String> {
        let ours = Value::of(fact, self.ours)?;
        match self.theirs.facts.get(&fact.to_string()) {
            Some(Some(text)) => ours.like(text),
            _ => Ok(ours),
        }
    }
}

impl<'a> Posed<'a> {
    /// The exercise's record, and what each compiler made of the program, if it was recorded.
    pub fn recorded(self, comparison: &Comparison) -> Option<(&'a Record, &'a [Readings])> {
        let record = self.variant.record.as_ref()?.read().ok()?;
        Some((record, record.builds.get(&self.fingerprint(comparison))?))
    }

    pub fn fingerprint(self, comparison: &Comparison) -> String {
        record::fingerprint(
            &comparison.job,
            comparison.build.as_ref().unwrap_or(&self.question.flags_text),
        )
    }

    /// The compilers that `answer` is true of, as a phrase, if there are any.
    pub fn true_of(self, answer: &str) -> Result<Option<String>> {
        let names = self.peers_where(|peer| self.question.kind.holds_for(peer, answer))?;
        Ok((!names.is_empty()).then(|| names.join(" and ")))
    }

    /// The compilers for which the question has another answer than asif's.
    pub fn dissenters(self) -> Result<Vec<&'a str>> {
        if self.question.is_task() {
            return Ok(Vec::new());
        }
        let key = self.solution()?;
        self.peers_where(|peer| !self.question.kind.holds_for(peer, &key))
    }

    fn peers_where(self, suits: impl Fn(PeerRun) -> bool) -> Result<Vec<&'a str>> {
        let comparisons =
            if self.question.is_task() { Vec::new() } else { self.question.kind.comparisons(self) };
        let Some((record, all)) = comparisons.first().and_then(|it| self.recorded(it)) else {
            return Ok(Vec::new());
        };
        let ours = &*self.measured()?;
        let suited =
            record.compilers.iter().zip(all).filter(|it| suits(PeerRun { ours, theirs: it.1 }));
        Ok(suited.map(|it| it.0.as_str()).collect())
    }
}
