//! A question as one learner meets it, and what every kind of question must provide.

mod filler;
mod form;
mod key;
mod kind;
mod posed;
mod recorded;
mod shown;
mod side_by_side;
mod variant;

pub use filler::Filler;
pub use form::{AnswerField, Terms, filled_blanks, gap, letter, letters, line_named, picks};
pub use key::Key;
pub use kind::{Comparison, QuestionKind, ValidAnswer, Validation};
pub use posed::{MAX_ANSWER_BYTES, Posed, ensure_built, for_author, unbuilt};
pub use side_by_side::listed_functions;
pub use variant::{Borrowed, Variant};

use crate::fact::{Fact, Metric};
use base::{Flags, Source};
use std::ops::Range;
use std::sync::Arc;
use toml::Spanned;

#[derive(Clone, Debug)]
pub struct Question {
    pub id: String,
    pub ask: String,
    /// What its kind adds, in Markdown. It is empty until the variant is [shown](Variant::shown).
    pub supplement: String,
    pub kind: Arc<dyn QuestionKind>,
    pub flags: Flags,
    /// The flags as the author spelled them.
    pub flags_text: String,
    pub points: f64,
    pub hints: Vec<String>,
    pub explanation: Option<String>,
    /// An answer that the author believes to be correct. It never grades a learner.
    pub expect: Option<Spanned<String>>,
    /// The part of `exercise.toml` to blame when the answer cannot be measured.
    pub span: Range<usize>,
}

impl Question {
    /// The facts that the answer rests on.
    pub fn facts(&self) -> Vec<&Fact> {
        self.kind.facts()
    }

    pub fn is_task(&self) -> bool {
        self.kind.is_task()
    }

    /// The file that the learner edits, if the answer is one.
    pub fn starter(&self) -> Option<&Source> {
        if let AnswerField::File(starter) = self.kind.field() { Some(starter) } else { None }
    }

    pub fn has_blanks(&self) -> bool {
        matches!(self.kind.field(), AnswerField::Blanks(_))
    }

    /// An answer as a page's form holds it, however it was typed in a terminal.
    pub fn as_in_the_form(&self, answer: &str) -> String {
        match self.kind.field() {
            AnswerField::Options { texts, .. } => letters(picks(texts, answer).unwrap_or_default()),
            AnswerField::Blanks(count) => {
                filled_blanks(count, answer).map_or(answer.into(), |it| it.join("; "))
            }
            AnswerField::SourceLine(source) => {
                line_named(source, answer).map_or(answer.into(), |it| it.to_string())
            }
            _ => answer.into(),
        }
    }

    /// The texts to choose from, if the answer is a choice.
    pub fn options(&self) -> &[String] {
        match self.kind.field() {
            AnswerField::Options { texts, .. } => texts,
            _ => &[],
        }
    }

    /// The function whose instructions are the answer.
    pub fn asks_for_code(&self) -> Option<&str> {
        self.facts().into_iter().filter(|_| !self.is_task()).find_map(|fact| match fact {
            Fact::Function(name, Metric::Asm) => Some(name.as_str()),
            _ => None,
        })
    }
}
