//! What a learner has typed in the book. No text that a page did not know of is ever overwritten: it
//! is set aside as an earlier version.

use serde::{Deserialize, Serialize};

#[derive(Serialize)]
pub struct Draft {
    pub text: Option<String>,
    pub version: i64,
    /// Newest first.
    pub earlier: Vec<Earlier>,
}

#[derive(Serialize)]
pub struct Earlier {
    pub text: String,
    /// When it was set aside, in seconds.
    pub time: i64,
}

#[derive(Deserialize)]
pub struct DraftChange {
    /// Null when there is nothing to keep.
    pub text: Option<String>,
    /// The version that the page had, and a name for the page.
    pub base: i64,
    pub writer: String,
    pub claim: Claim,
}

/// What a text is to the draft.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Claim {
    /// It has just been typed, and takes the place of any other.
    Fresh,
    /// An earlier visit could not send it. It gives way to whatever was saved since.
    Leftover,
    /// The learner has thrown it away.
    Discarded,
}

/// Where a change's text goes.
pub enum Fate {
    /// The draft has it already.
    Nowhere,
    Aside,
    Current,
    /// The same, and what was current is set aside.
    CurrentOverUnseen,
}

impl DraftChange {
    /// Given the draft's current text, its version and the page that wrote it.
    pub fn fate(&self, text: Option<&str>, version: i64, writer: &str) -> Fate {
        let is_own = self.writer == writer && !writer.is_empty();
        match self.claim {
            Claim::Discarded => Fate::Aside,
            _ if self.text.as_deref() == text => Fate::Nowhere,
            _ if self.base == version || text.is_none() => Fate::Current,
            Claim::Fresh if is_own => Fate::Current,
            Claim::Leftover if !is_own => Fate::Aside,
            Claim::Fresh | Claim::Leftover => Fate::CurrentOverUnseen,
        }
    }
}
