//! What gcc and clang give for the facts of a question, as its exercise's [`record`] has them.

pub mod record;

use crate::bench::Run;
use crate::fact::{Condition, Fact};
use crate::grade::{Judgement, Value};
use record::Readings;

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
    pub ours: &'a Run,
    pub theirs: &'a Readings,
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
