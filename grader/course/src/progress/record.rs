//! A learner's whole progress, and the file that carries it between browsers and the command line.

use super::drafts::DraftHistory;
use super::{History, QuestionId, Seeds};
use crate::text::{self, JsonFormat, counted};
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const FORMAT: JsonFormat = JsonFormat { name: "asif-progress", version: 1 };
pub const MAX_FILE_MEBIBYTES: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub seeds: Seeds,
    /// By `EXERCISE/QUESTION`.
    pub questions: BTreeMap<String, History>,
    /// By the same for an answer, and by a name that begins with `playground` for a program.
    pub drafts: BTreeMap<String, DraftHistory>,
}

/// How many questions and drafts a merge changed.
#[derive(Debug, PartialEq, Eq)]
pub struct Merged {
    pub questions: usize,
    pub drafts: usize,
}

impl Record {
    pub fn parse(file: &[u8]) -> Result<Record> {
        ensure!(file.len() <= MAX_FILE_MEBIBYTES << 20, "it is over {MAX_FILE_MEBIBYTES} MiB");
        let record: Record = FORMAT.parse(&text::decode(file))?;
        for name in record.questions.keys() {
            let is_named = QuestionId::from_name(name).is_some();
            ensure!(is_named, "it is damaged: `{}` is not EXERCISE/QUESTION", text::excerpt(name));
        }
        Ok(record)
    }

    pub fn to_json(&self) -> Result<String> {
        FORMAT.print(self)
    }

    /// Adds what `other` has, and loses nothing of either. To do it again changes nothing.
    pub fn merge(&mut self, other: &Record) -> Merged {
        self.merge_seeds(other);
        let mut merged = Merged { questions: 0, drafts: 0 };
        for (name, theirs) in &other.questions {
            let own = self.questions.entry(name.clone()).or_default();
            let before = own.clone();
            own.merge(theirs);
            merged.questions += usize::from(*own != before);
        }
        for (name, theirs) in &other.drafts {
            let own = self.drafts.entry(name.clone()).or_default();
            let before = own.clone();
            own.merge(theirs);
            merged.drafts +=
                usize::from((&own.text, &own.earlier) != (&before.text, &before.earlier));
        }
        merged
    }

    /// An exercise keeps the numbers with which it was begun, or this record's if it was begun twice.
    fn merge_seeds(&mut self, other: &Record) {
        let begun = self.begun();
        let mut seeds = if begun.is_empty() { &other.seeds } else { &self.seeds }.clone();
        for exercise in other.begun().difference(&begun) {
            if seeds.of(exercise) != other.seeds.of(exercise) {
                seeds.exercises.insert(exercise.to_string(), other.seeds.of(exercise));
            }
        }
        self.seeds = seeds;
    }

    /// The exercises that have an attempt or a draft.
    fn begun(&self) -> BTreeSet<&str> {
        let tried = self.questions.iter().filter(|(_, it)| it.standing().next().is_some());
        let typed = self.drafts.iter().filter(|(_, draft)| draft.text.is_some());
        let names = tried.map(|(name, _)| name).chain(typed.map(|(name, _)| name));
        names.filter_map(|name| Some(QuestionId::from_name(name)?.0)).collect()
    }
}

impl Merged {
    pub fn sentence(&self) -> String {
        let (questions, drafts) =
            (counted(self.questions, "question"), counted(self.drafts, "draft"));
        match (self.questions, self.drafts) {
            (0, 0) => "That file has nothing that was not here already.".into(),
            (_, 0) => format!("Brought in work on {questions}."),
            (0, _) => format!("Brought in {drafts}."),
            _ => format!("Brought in work on {questions}, and {drafts}."),
        }
    }
}
