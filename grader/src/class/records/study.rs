//! What students have done in the book. No attempt is ever deleted.

use super::{Records, text};
use anyhow::Result;
use course::progress::drafts::{DraftChange, DraftHistory};
use jiff::Timestamp;
use rusqlite::{Row, params};
use serde_json::{from_str, to_string};
use std::collections::BTreeMap;

/// All of an attempt that a score depends on.
#[derive(Clone, Copy)]
pub struct Try {
    /// 0, or the ruling that granted a fresh attempt.
    pub round: i64,
    /// When it arrived.
    pub time: Timestamp,
    pub is_correct: bool,
    /// Made after the answer was shown, or when no attempt was left.
    pub is_practice: bool,
}

#[derive(Clone)]
pub struct BookAttempt {
    pub id: i64,
    pub outcome: Try,
    pub seed: u64,
    pub answer: String,
    pub diagnosis: Option<String>,
}

#[derive(Default)]
pub struct Help {
    pub hints: u32,
    pub is_revealed: bool,
}

impl Records {
    /// A student's attempts at each `EXERCISE/QUESTION`, oldest first.
    pub fn tries(&self, student: i64) -> Result<BTreeMap<String, Vec<Try>>> {
        let query = "SELECT round, time, correct, practice, question FROM attempts
                     WHERE student = ? ORDER BY question, id";
        let mut all: BTreeMap<String, Vec<Try>> = BTreeMap::new();
        for (question, outcome) in
            self.read(query, [student], |row| Ok((row.get(4)?, outcome(row)?)))?
        {
            all.entry(question).or_default().push(outcome);
        }
        Ok(all)
    }

    /// Oldest first.
    pub fn attempts(&self, student: i64, question: &str) -> Result<Vec<BookAttempt>> {
        let query =
            "SELECT round, time, correct, practice, id, seed, answer, diagnosis FROM attempts
                     WHERE student = ? AND question = ? ORDER BY id";
        self.read(query, params![student, question], |row| {
            Ok(BookAttempt {
                outcome: outcome(row)?,
                id: row.get(4)?,
                seed: row.get::<_, i64>(5)?.cast_unsigned(),
                answer: row.get(6)?,
                diagnosis: row.get(7)?,
            })
        })
    }

    pub fn add_attempt(
        &self,
        student: i64,
        question: &str,
        outcome: Try,
        seed: u64,
        answer: &str,
    ) -> Result<()> {
        let insert =
            "INSERT INTO attempts (student, question, round, time, correct, practice, seed, answer)
                      VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        let Try { round, time, is_correct, is_practice } = outcome;
        let (time, seed) = (time.as_millisecond(), seed.cast_signed());
        self.write(
            insert,
            params![student, question, round, time, is_correct, is_practice, seed, answer],
        )
    }

    pub fn diagnose(
        &self,
        attempt: i64,
        misconception: Option<&str>,
        sentence: Option<&str>,
    ) -> Result<()> {
        let update = "UPDATE attempts SET misconception = ?, diagnosis = ? WHERE id = ?";
        self.write(update, params![misconception, sentence, attempt])
    }

    /// Each question on which a student has shown a misconception, with that and one sentence about it.
    pub fn misconceptions(&self, student: i64) -> Result<Vec<(String, String, Option<String>)>> {
        let query = "SELECT question, misconception, diagnosis FROM attempts
                     WHERE student = ? AND misconception NOTNULL GROUP BY question, misconception";
        self.read(query, [student], |row| Ok(row.try_into()?))
    }

    pub fn help(&self, student: i64, question: &str, round: i64) -> Result<Help> {
        let query = "SELECT hints, revealed FROM help WHERE (student, question, round) = (?, ?, ?)";
        let help = |row: &Row| Ok(Help { hints: row.get(0)?, is_revealed: row.get(1)? });
        Ok(self.read(query, params![student, question, round], help)?.pop().unwrap_or_default())
    }

    /// Help that has been given is never taken back.
    pub fn add_help(&self, student: i64, question: &str, round: i64, help: Help) -> Result<()> {
        let upsert = "INSERT INTO help VALUES (?1, ?2, ?3, ?4, ?5)
                      ON CONFLICT DO UPDATE SET hints = max(hints, ?4), revealed = revealed OR ?5";
        self.write(upsert, params![student, question, round, help.hints, help.is_revealed])
    }

    pub fn helped_questions(&self, student: i64) -> Result<Vec<String>> {
        self.read("SELECT DISTINCT question FROM help WHERE student = ?", [student], |row| {
            Ok(row.get(0)?)
        })
    }

    pub fn draft_names(&self, student: i64) -> Result<Vec<String>> {
        self.read("SELECT name FROM drafts WHERE student = ?", [student], |row| Ok(row.get(0)?))
    }

    pub fn draft(&self, student: i64, name: &str) -> Result<DraftHistory> {
        let query = "SELECT history FROM drafts WHERE student = ? AND name = ?";
        let found = self.read(query, params![student, name], |row| Ok(from_str(text(row, 0)?)?));
        Ok(found?.pop().unwrap_or_default())
    }

    /// The caller keeps a student's changes from overlapping.
    pub fn change_draft(
        &self,
        student: i64,
        name: &str,
        change: DraftChange,
        now: Timestamp,
    ) -> Result<()> {
        let mut history = self.draft(student, name)?;
        history.apply(change, now.as_second());
        self.write(
            "REPLACE INTO drafts VALUES (?, ?, ?)",
            params![student, name, to_string(&history)?],
        )
    }

    pub fn bytes_of_drafts(&self, student: i64) -> Result<f64> {
        self.total("SELECT total(octet_length(name) + octet_length(history)) FROM drafts WHERE student = ?", student)
    }

    pub fn bytes_of_answers(&self, student: i64) -> Result<f64> {
        self.total(
            "SELECT total(octet_length(answer) + 200) FROM attempts WHERE student = ?",
            student,
        )
    }

    fn total(&self, query: &str, student: i64) -> Result<f64> {
        Ok(self.read(query, [student], |row| Ok(row.get(0)?))?.pop().unwrap_or_default())
    }
}

fn outcome(row: &Row) -> Result<Try> {
    Ok(Try {
        round: row.get(0)?,
        time: Timestamp::from_millisecond(row.get(1)?)?,
        is_correct: row.get(2)?,
        is_practice: row.get(3)?,
    })
}
