//! What a host keeps of one learner.

pub mod drafts;

use anyhow::Result;
use drafts::{Draft, DraftChange};
use serde::Serialize;

/// Each change is kept whole or not at all, and no attempt is ever deleted.
pub trait Progress: Sync {
    fn of(&self, id: QuestionId) -> Result<QuestionProgress>;

    fn record_attempt(&self, id: QuestionId, seed: u64, answer: &str, correct: bool) -> Result<()>;

    /// Counts one more hint as taken, unless all that are `available` have been.
    fn take_hint(&self, id: QuestionId, available: u32) -> Result<()>;

    /// Notes that the answer was shown, unless the learner had already found it.
    fn record_reveal(&self, id: QuestionId) -> Result<()>;

    /// The ID of the exercise that was last attempted.
    fn latest_exercise(&self) -> Result<Option<String>>;

    /// Makes questions new again.
    fn reset(&self, ids: &[QuestionId]) -> Result<()>;

    /// The number of the latest reset that still stands, and how many questions it made new.
    fn latest_reset(&self) -> Result<Option<(i64, u32)>>;

    /// Brings back what a reset forgot, beside what has been done since. A question that was solved
    /// on either side of it is solved.
    fn undo_reset(&self, number: i64) -> Result<()>;

    /// The draft of this name, after any change.
    fn draft(&self, name: &str, change: Option<DraftChange>) -> Result<Draft>;
}

/// The IDs of an exercise and of one of its questions.
#[derive(Clone, Copy)]
pub struct QuestionId<'a>(pub &'a str, pub &'a str);

/// What a learner has done with one question.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct QuestionProgress {
    pub attempts: u32,
    pub hints: u32,
    pub state: State,
    /// The latest answer, preferring a correct one.
    pub answer: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum State {
    #[default]
    New,
    Missed,
    /// The learner asked for the answer before finding it.
    Revealed,
    Solved,
}

impl State {
    pub fn is_settled(self) -> bool {
        matches!(self, State::Revealed | State::Solved)
    }
}
