//! What a class adds to the rules of self-study.

use crate::content::Exercise;
use crate::grade::Graded;
use crate::progress::QuestionId;
use anyhow::Result;
use maud::Markup;

pub trait Supervisor: Sync {
    /// Whether the learner can reach the exercise in its chapter.
    fn offers(&self, exercise: &Exercise) -> bool;

    fn conditions(&self, id: QuestionId) -> Result<Conditions>;

    /// What the question counts for and has earned, in sentences.
    fn account(&self, id: QuestionId) -> Result<Markup>;

    /// Hears what was wrong with the attempt that has just been recorded.
    fn note_diagnosis(&self, id: QuestionId, graded: &Graded) -> Result<()>;
}

/// The default is self-study.
#[derive(Default)]
pub struct Conditions {
    /// Whether the key and the author's answer must stay hidden, since somebody could still earn
    /// points with them.
    pub is_key_withheld: bool,
    pub is_out_of_attempts: bool,
}
