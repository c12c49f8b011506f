//! Grading by meaning: a fact's measured value, the ways of writing it, and the evidence for it.

pub(crate) mod assembly;
mod costs;
pub(crate) mod evidence;
mod layout;
mod number;
pub mod statics;
mod stdout;
pub(crate) mod term;
mod value;

pub use evidence::{
    Column, ColumnKind, Detail, Exhibit, Row, access_verb, evidence, listing_and_frame,
};
pub(crate) use number::evaluate;
pub use number::plain_number;
pub use value::Value;

/// A judgement, with as much evidence as it has earned.
pub struct Graded {
    pub judgement: Judgement,
    /// The changed assumption under which a wrong prediction would have been right, or its slip.
    pub misconception: Option<String>,
    pub evidence: Vec<Exhibit>,
    /// Whether the answer is wrong because its program had to be stopped.
    pub ran_away: bool,
    /// Whether it is wrong for what it did on inputs that the learner is not shown.
    pub failed_in_private: bool,
    /// For a wrong answer, the share of it that is right. A quiz may give credit for that.
    pub partial_credit: f64,
}

impl Graded {
    pub fn new(judgement: Judgement, evidence: Vec<Exhibit>) -> Graded {
        Graded {
            judgement,
            misconception: None,
            evidence,
            ran_away: false,
            failed_in_private: false,
            partial_credit: 0.0,
        }
    }

    pub fn incorrect(why: impl Into<String>, evidence: Vec<Exhibit>) -> Graded {
        Graded::new(Judgement::Incorrect(Some(why.into())), evidence)
    }

    pub fn invalid(why: impl Into<String>) -> Graded {
        Graded::new(Judgement::Invalid(why.into()), Vec::new())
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
    pub fn of(correct: bool) -> Judgement {
        if correct { Judgement::Correct } else { Judgement::Incorrect(None) }
    }
}

/// A short answer without what people put around one: space, quotes, backticks and a full stop.
pub(crate) fn bare(answer: &str) -> &str {
    let answer = answer.trim();
    let answer = answer.strip_suffix('.').unwrap_or(answer);
    answer.trim_matches(|c: char| c.is_whitespace() || "`\"'“”‘’".contains(c))
}
