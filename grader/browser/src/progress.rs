//! Progress as named entries of JSON, which the page keeps in IndexedDB.
//!
//! There is one entry for each question and each draft, so that two tabs collide only when they change
//! the same one. The page then has the request made again.

use anyhow::{Context, Result};
use course::progress::drafts::{Draft, DraftChange, DraftHistory};
use course::progress::history::{Attempt, RETIRED_FOR_GOOD, STANDING};
use course::progress::{
    History, Merged, Progress, QuestionId, QuestionProgress, Record, Seeds, State,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub type Entries = BTreeMap<String, String>;

// The names of entries, and how they begin. Browsers hold these, so they and their JSON must stay.
const SEEDS: &str = "seeds";
const RESETS: &str = "resets";
const QUESTION: &str = "question/";
const DRAFT: &str = "draft/";

/// For each reset's number, the hints and the state of each question that it made new.
type Resets = BTreeMap<i64, BTreeMap<String, Forgotten>>;

#[derive(Serialize, Deserialize)]
struct Forgotten {
    hints: u32,
    state: State,
}

/// The progress as one request sees it: what was stored, under what the request has written.
pub struct StoredProgress<'a> {
    stored: &'a Entries,
    written: Mutex<Entries>,
    now: i64,
    first_seed: u64,
}

impl<'a> StoredProgress<'a> {
    pub fn new(stored: &'a Entries, now: i64, first_seed: u64) -> StoredProgress<'a> {
        StoredProgress { stored, written: Mutex::default(), now, first_seed }
    }

    pub fn writes(&self) -> Entries {
        self.written().clone()
    }

    fn written(&self) -> MutexGuard<'_, Entries> {
        self.written.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let written = self.written();
        let Some(json) = written.get(name).or(self.stored.get(name)) else { return Ok(None) };
        serde_json::from_str(json)
            .with_context(|| format!("this browser's entry `{name}` is damaged"))
    }

    /// Every entry whose name begins with `prefix`, by the rest of its name.
    fn read_all<T: DeserializeOwned>(&self, prefix: &str) -> Result<BTreeMap<String, T>> {
        let names: BTreeSet<_> = self.stored.keys().chain(self.written().keys()).cloned().collect();
        let mut all = BTreeMap::new();
        for name in &names {
            if let Some(rest) = name.strip_prefix(prefix) {
                all.extend(self.read(name)?.map(|entry| (rest.to_owned(), entry)));
            }
        }
        Ok(all)
    }

    /// Writes the entry back only if `work` has changed it.
    fn change<T, R>(&self, name: &str, work: impl FnOnce(&mut T) -> R) -> Result<R>
    where
        T: Default + Serialize + DeserializeOwned,
    {
        let mut entry: T = self.read(name)?.unwrap_or_default();
        let before = serde_json::to_string(&entry)?;
        let outcome = work(&mut entry);
        let after = serde_json::to_string(&entry)?;
        if after != before {
            self.written().insert(name.into(), after);
        }
        Ok(outcome)
    }

    fn change_history<R>(&self, name: &str, work: impl FnOnce(&mut History) -> R) -> Result<R> {
        self.change(&format!("{QUESTION}{name}"), work)
    }
}

impl Progress for StoredProgress<'_> {
    fn seeds(&self) -> Result<Seeds> {
        if let Some(seeds) = self.read(SEEDS)? {
            return Ok(seeds);
        }
        let seeds = Seeds::only(self.first_seed);
        self.written().insert(SEEDS.into(), serde_json::to_string(&seeds)?);
        Ok(seeds)
    }

    fn now(&self) -> i64 {
        self.now
    }

    fn of(&self, id: QuestionId) -> Result<QuestionProgress> {
        let history: Option<History> = self.read(&format!("{QUESTION}{}", id.name()))?;
        Ok(history.unwrap_or_default().progress())
    }

    fn record_attempt(&self, id: QuestionId, seed: u64, answer: &str, correct: bool) -> Result<()> {
        let attempt =
            Attempt { seed, answer: answer.into(), correct, time: self.now, retired: STANDING };
        self.change_history(&id.name(), |history| history.attempts.push(attempt))
    }

    fn take_hint(&self, id: QuestionId, available: u32) -> Result<()> {
        self.change_history(&id.name(), |it| it.hints += u32::from(it.hints < available))
    }

    fn record_reveal(&self, id: QuestionId) -> Result<()> {
        self.change_history(&id.name(), |it| it.revealed = it.progress().state != State::Solved)
    }

    fn latest_exercise(&self) -> Result<Option<String>> {
        let histories = self.read_all::<History>(QUESTION)?;
        let times =
            histories.iter().filter_map(|(name, it)| Some((it.standing().last()?.time, name)));
        Ok(times.max().and_then(|(_, name)| QuestionId::from_name(name)).map(|id| id.0.to_owned()))
    }

    fn reset(&self, ids: &[QuestionId]) -> Result<()> {
        let number = self.latest_reset()?.map_or(RETIRED_FOR_GOOD, |(number, _)| number) + 1;
        for &id in ids {
            let before = self.of(id)?;
            if before == QuestionProgress::default() {
                continue;
            }
            let forgotten = Forgotten { hints: before.hints, state: before.state };
            self.change(RESETS, |resets: &mut Resets| {
                resets.entry(number).or_default().insert(id.name(), forgotten)
            })?;
            self.change_history(&id.name(), |history| {
                (history.hints, history.revealed) = (0, false);
                renumber(history, STANDING, number);
            })?;
        }
        Ok(())
    }

    fn latest_reset(&self) -> Result<Option<(i64, u32)>> {
        let resets: Resets = self.read(RESETS)?.unwrap_or_default();
        Ok(resets.last_key_value().map(|(&number, questions)| (number, questions.len() as u32)))
    }

    fn undo_reset(&self, number: i64) -> Result<()> {
        let questions = self.change(RESETS, |resets: &mut Resets| resets.remove(&number))?;
        for (name, Forgotten { hints, state }) in questions.unwrap_or_default() {
            self.change_history(&name, |history| {
                history.merge_help(hints, state);
                renumber(history, number, STANDING);
            })?;
        }
        Ok(())
    }

    fn draft(&self, name: &str, change: Option<DraftChange>) -> Result<Draft> {
        self.change(&format!("{DRAFT}{name}"), |history: &mut DraftHistory| {
            if let Some(change) = change {
                history.apply(change, self.now);
            }
            history.draft()
        })
    }

    fn record(&self) -> Result<Record> {
        let (questions, drafts) = (self.read_all(QUESTION)?, self.read_all(DRAFT)?);
        Ok(Record { seeds: self.seeds()?, questions, drafts })
    }

    fn merge(&self, other: &Record) -> Result<Merged> {
        let mut record = self.record()?;
        let merged = record.merge(other);
        self.change(SEEDS, |seeds| *seeds = record.seeds)?;
        for (name, history) in record.questions {
            self.change_history(&name, |kept| *kept = history)?;
        }
        for (name, draft) in record.drafts {
            self.change(&format!("{DRAFT}{name}"), |kept| *kept = draft)?;
        }
        Ok(merged)
    }
}

fn renumber(history: &mut History, from: i64, to: i64) {
    for attempt in &mut history.attempts {
        if attempt.retired == from {
            attempt.retired = to;
        }
    }
}
