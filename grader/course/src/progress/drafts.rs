//! What a learner has typed in the book. No text that a page did not know of is ever overwritten: it
//! is set aside as an earlier version.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// How many of a draft's earlier versions a page is offered.
const MOST_OFFERED: usize = 30;

/// What a page is told of a draft.
#[derive(Serialize)]
pub struct Draft {
    pub text: Option<String>,
    pub version: i64,
    /// Newest first.
    pub earlier: Vec<Earlier>,
}

/// What a host keeps of a draft.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DraftHistory {
    pub text: Option<String>,
    /// When the text was last changed, in seconds.
    pub time: i64,
    /// How often that has happened, and a name for the page that did it.
    pub version: i64,
    pub writer: String,
    /// Oldest first.
    pub earlier: Vec<Earlier>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Earlier {
    pub text: String,
    /// When it was set aside, in seconds.
    pub time: i64,
}

#[derive(Clone, Deserialize)]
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
enum Fate {
    /// The draft has it already.
    Nowhere,
    Aside,
    Current,
    /// The same, and what was current is set aside.
    CurrentOverUnseen,
}

impl DraftChange {
    fn fate(&self, DraftHistory { text, version, writer, .. }: &DraftHistory) -> Fate {
        let is_own = self.writer == *writer && !writer.is_empty();
        match self.claim {
            Claim::Discarded => Fate::Aside,
            _ if self.text == *text => Fate::Nowhere,
            _ if self.base == *version || text.is_none() => Fate::Current,
            Claim::Fresh if is_own => Fate::Current,
            Claim::Leftover if !is_own => Fate::Aside,
            Claim::Fresh | Claim::Leftover => Fate::CurrentOverUnseen,
        }
    }
}

impl DraftHistory {
    pub fn draft(&self) -> Draft {
        let earlier = self.earlier.iter().rev().take(MOST_OFFERED).cloned().collect();
        Draft { text: self.text.clone(), version: self.version, earlier }
    }

    pub fn apply(&mut self, change: DraftChange, now: i64) {
        match change.fate(self) {
            Fate::Nowhere => return,
            Fate::Aside => return self.set_aside(change.text, now),
            Fate::Current => {}
            Fate::CurrentOverUnseen => self.set_aside(self.text.clone(), now),
        }
        (self.text, self.writer, self.time) = (change.text, change.writer, now);
        self.version += 1;
    }

    fn set_aside(&mut self, text: Option<String>, time: i64) {
        let Some(text) = text else { return };
        self.earlier.retain(|earlier| earlier.text != text);
        self.earlier.push(Earlier { text, time });
    }

    /// The text that was typed last is current, and every other is an earlier version.
    pub fn merge(&mut self, other: &DraftHistory) {
        let mut displaced = other.text.clone();
        // Within one second any order will do, if both sides take the same.
        let is_later =
            (other.time, other.version, &other.text) > (self.time, self.version, &self.text);
        if is_later || self.version == 0 {
            if self.text != other.text {
                std::mem::swap(&mut self.text, &mut displaced);
                (self.version, self.writer) = (self.version + 1, String::new());
            }
            self.time = other.time;
        }
        let displaced = displaced.filter(|text| Some(text) != self.text.as_ref());
        let displaced = displaced.map(|text| Earlier { text, time: self.time });
        let mut known: BTreeSet<_> = self.earlier.iter().map(|it| it.text.clone()).collect();
        for earlier in other.earlier.iter().cloned().chain(displaced) {
            if known.insert(earlier.text.clone()) {
                self.earlier.push(earlier);
            }
        }
        self.earlier.sort_by_key(|earlier| earlier.time);
    }
}
