//! What marking finds. It is stored, and is the JSON that instructors script against.

use super::Deal;
use crate::roster::Student;
use serde::{Deserialize, Serialize};

/// One student's result on one quiz.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    pub student: Student,
    /// Null if they have no submission, or if a question of it could not be graded.
    pub score: Option<f64>,
    pub possible: f64,
    pub marks: Vec<Mark>,
    pub dealt: Deal,
    /// Why there is no score, unless the student has simply done nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pending: Option<Pending>,
    /// Whether staff set the score, so that it need not be the sum of the marks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overridden: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Pending {
    #[strum(to_string = "still working")]
    Working,
    #[strum(to_string = "not marked")]
    Unmarked,
    /// They finished after the grading in question.
    #[strum(to_string = "not in this grading")]
    Later,
    #[strum(to_string = "excused")]
    Excused,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// `EXERCISE/QUESTION`.
    pub question: String,
    pub outcome: Outcome,
    pub points: f64,
    pub possible: f64,
    pub attempts: u32,
    /// The answer that counted. A choice is spelled as the options' texts, one to a line.
    pub answer: Option<String>,
    /// The measured answer, spelled likewise. A task has none.
    pub key: Option<String>,
    /// What was wrong, in Markdown.
    pub message: Option<String>,
    /// The changed assumption, spelled as flags, under which the answer would be right.
    pub misconception: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Outcome {
    Correct,
    Partial,
    Incorrect,
    /// Incorrect, with a program that had to be stopped.
    Runaway,
    Unreadable,
    #[default]
    Unanswered,
    Dropped,
    /// The question, or asif, is at fault.
    Ungraded,
}

impl Grade {
    /// For a student with nothing to mark.
    pub fn absent(student: Student, possible: f64) -> Grade {
        let (marks, dealt) = Default::default();
        Grade { student, score: None, possible, marks, dealt, pending: None, overridden: false }
    }

    /// For a student whose work has no marks yet.
    pub fn awaited(student: Student, possible: f64, why: Pending) -> Grade {
        Grade { pending: Some(why), ..Grade::absent(student, possible) }
    }

    /// Whether the work is finished, and marking it has yet to be tried.
    pub fn is_untried(&self) -> bool {
        self.pending == Some(Pending::Unmarked) && self.marks.is_empty()
    }

    /// With marks that add up to no score counted as not marked.
    pub fn settled(self) -> Grade {
        let is_unmarked = self.score.is_none() && !self.marks.is_empty();
        Grade { pending: is_unmarked.then_some(Pending::Unmarked).or(self.pending), ..self }
    }

    /// `7.5/10`.
    pub fn fraction(&self) -> String {
        let none = if self.pending == Some(Pending::Excused) { "excused" } else { "no grade" };
        self.score.map_or(none.into(), |score| format!("{score}/{}", self.possible))
    }

    /// What the instructor should hear of.
    pub fn problems(&self) -> impl Iterator<Item = String> {
        self.marks.iter().filter_map(|Mark { question, outcome, message, .. }| match outcome {
            Outcome::Runaway => Some(format!(
                "the answer to {question} ran away and was stopped; it is marked wrong"
            )),
            Outcome::Ungraded => Some(format!(
                "{question} cannot be graded, so there is no score: {}",
                message.as_deref().unwrap_or_default()
            )),
            _ => None,
        })
    }
}
