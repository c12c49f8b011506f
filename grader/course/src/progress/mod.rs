//! What a host keeps of one learner.

pub mod drafts;
pub mod history;
pub mod record;
mod seeds;

pub use history::History;
pub use record::{Merged, Record};
pub use seeds::Seeds;

use anyhow::Result;
use drafts::{Draft, DraftChange};
use serde::{Deserialize, Serialize};

/// Each change is kept whole or not at all, and no attempt is ever deleted.
pub trait Progress: Sync {
    fn seeds(&self) -> Result<Seeds>;

    /// In seconds since 1970.
    fn now(&self) -> i64;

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

    /// Everything, as of one moment.
    fn record(&self) -> Result<Record>;

    /// Becomes the [merge](Record::merge) of its own record and `other`.
    fn merge(&self, other: &Record) -> Result<Merged>;
}

/// The IDs of an exercise and of one of its questions.
#[derive(Clone, Copy)]
pub struct QuestionId<'a>(pub &'a str, pub &'a str);

impl<'a> QuestionId<'a> {
    /// `EXERCISE/QUESTION`.
    pub fn name(self) -> String {
        format!("{}/{}", self.0, self.1)
    }

    pub fn from_name(name: &'a str) -> Option<QuestionId<'a>> {
        name.split_once('/').map(|(exercise, question)| QuestionId(exercise, question))
    }
}

/// What a learner has done with one question.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct QuestionProgress {
    pub attempts: u32,
    pub hints: u32,
    pub state: State,
    /// The latest answer, preferring a correct one.
    pub answer: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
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
