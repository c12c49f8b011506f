//! Every grading of one quiz's submissions, oldest first. Gradings are only ever added.

use super::Grade;
use crate::disk;
use crate::roster::Roster;
use anyhow::{Context, Result};
use course::text;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::path::Path;

const FORMAT: text::JsonFormat = text::JsonFormat { name: "asif-grades", version: 1 };

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    pub quiz: String,
    pub title: String,
    pub gradings: Vec<Grading>,
}

#[derive(Serialize, Deserialize)]
pub struct Grading {
    pub at: Timestamp,
    /// Whether its students are those of a roster, and not just whoever submitted.
    pub has_roster: bool,
    pub grades: Vec<Grade>,
    /// The files that could not be put down to any student.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<String>,
}

impl Ledger {
    /// The file grows with each grading, so it is not held to the size of a user's input.
    pub fn read(path: &Path) -> Result<Ledger> {
        let parse = || FORMAT.parse(&text::decode(&std::fs::read(path)?));
        parse().with_context(|| format!("cannot use the grades in {}", path.display()))
    }

    pub fn latest(&self) -> &[Grade] {
        self.gradings.last().map_or(&[], |grading| &grading.grades)
    }

    /// The roster of the last grading, if it had one.
    pub fn roster(&self) -> Option<Roster> {
        let last = self.gradings.last().filter(|grading| grading.has_roster)?;
        Some(Roster { students: last.grades.iter().map(|grade| grade.student.clone()).collect() })
    }

    /// Adds a grading unless it would repeat the last one, and writes the file.
    pub fn record(
        &mut self,
        grades: Vec<Grade>,
        unread: Vec<String>,
        has_roster: bool,
        path: &Path,
    ) -> Result<()> {
        match self.gradings.last_mut().filter(|last| last.grades == grades) {
            Some(last) => last.unread = unread,
            None => self.gradings.push(Grading { at: super::now(), has_roster, grades, unread }),
        }
        disk::write(path, FORMAT.print(self)?.as_bytes())
    }
}
