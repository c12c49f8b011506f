//! The quizzes that are assigned: their times, the edition of each that is in force, and who has longer.

use super::people::forget_preview_of;
use super::work::{Marked, insert_grade};
use super::{Records, text};
use crate::class::audience::Audience;
use anyhow::Result;
use course::content::Schedule;
use course::files::Files;
use jiff::Timestamp;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use serde_json::{from_str, to_string};

#[derive(Clone, Default)]
pub struct AssignmentTerms {
    /// The times that replace the quiz's own.
    pub schedule: Schedule,
    pub is_released: bool,
    pub edition: i64,
    pub grading: usize,
    pub policy: QuizPolicy,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct QuizPolicy {
    pub audience: Audience,
    pub category: Option<String>,
    /// Whether a student may use the book while their clock runs.
    pub is_open_book: bool,
    pub are_scores_released: bool,
}

/// Extra time: some minutes, and a share of the time limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extension {
    pub minutes: u32,
    pub percent: u32,
}

impl Extension {
    pub fn minutes(self, limit: Option<u32>) -> u32 {
        self.minutes + (limit.unwrap_or(0) * self.percent).div_ceil(100)
    }
}

impl Records {
    pub fn assigned(&self) -> Result<Vec<String>> {
        self.read("SELECT quiz FROM assignments ORDER BY rowid", [], |row| Ok(row.get(0)?))
    }

    pub fn terms(&self, quiz: &str) -> Result<Option<AssignmentTerms>> {
        let query =
            "SELECT schedule, released, edition, grading, policy FROM assignments WHERE quiz = ?";
        let found = self.read(query, [quiz], |row| {
            let (schedule, grading) = (from_str(text(row, 0)?)?, row.get::<_, u32>(3)? as usize);
            Ok(AssignmentTerms {
                schedule,
                is_released: row.get(1)?,
                edition: row.get(2)?,
                grading,
                policy: from_str(text(row, 4)?)?,
            })
        });
        Ok(found?.pop())
    }

    pub fn is_started(&self, quiz: &str) -> Result<bool> {
        Ok(self.read(IS_STARTED, [quiz], |row| Ok(row.get(0)?))?.pop().unwrap_or(false))
    }

    /// Sets the terms. `files` become the edition in force, unless a student has been shown another.
    pub fn assign(
        &self,
        quiz: &str,
        AssignmentTerms { schedule, policy, .. }: &AssignmentTerms,
        files: Option<&Files>,
    ) -> Result<()> {
        self.transaction(|db| {
            let upsert = "INSERT INTO assignments (quiz, schedule, policy) VALUES (?1, ?2, ?3)
                          ON CONFLICT DO UPDATE SET schedule = ?2, policy = ?3";
            db.execute(upsert, [quiz, &to_string(schedule)?, &to_string(policy)?])?;
            match files {
                Some(files) if !db.query_row(IS_STARTED, [quiz], |row| row.get(0))? => {
                    forget_preview_of(db, quiz)?;
                    add_edition(db, quiz, files)
                }
                _ => Ok(()),
            }
        })
    }

    /// Does nothing to a quiz that a student has started.
    pub fn forget_quiz(&self, quiz: &str) -> Result<()> {
        self.transaction(|db| {
            if !db.query_row(IS_STARTED, [quiz], |row| row.get(0))? {
                forget_preview_of(db, quiz)?;
                db.execute("DELETE FROM assignments WHERE quiz = ?", [quiz])?;
            }
            Ok(())
        })
    }

    /// Gives its first edition to an assignment from a class of version 1, which kept none, nor a note
    /// of who had been shown the answers.
    pub fn migrate(&self, quiz: &str, files: &Files, shown: &[i64], now: Timestamp) -> Result<()> {
        self.transaction(|db| {
            for student in shown {
                let update = "UPDATE sheets SET shown = ? WHERE student = ? AND quiz = ?";
                db.execute(update, params![now.to_string(), student, quiz])?;
            }
            add_edition(db, quiz, files)
        })
    }

    /// Begins the next grading, with this edition and these grades.
    pub fn add_grading(&self, quiz: &str, files: &Files, grades: &[Marked]) -> Result<()> {
        self.transaction(|db| {
            db.execute("UPDATE assignments SET grading = grading + 1 WHERE quiz = ?", [quiz])?;
            add_edition(db, quiz, files)?;
            grades.iter().try_for_each(|marked| insert_grade(db, quiz, marked))
        })
    }

    pub fn release(&self, quiz: &str) -> Result<()> {
        self.write("UPDATE assignments SET released = TRUE WHERE quiz = ?", [quiz])
    }

    pub fn extend(&self, student: i64, quiz: Option<&str>, by: Extension) -> Result<()> {
        let values = params![student, quiz.unwrap_or_default(), by.minutes, by.percent];
        self.write("REPLACE INTO extensions VALUES (?, ?, ?, ?)", values)
    }

    /// Those for this quiz alone come after those for every quiz.
    pub fn extensions(&self, quiz: &str) -> Result<Vec<(i64, Extension)>> {
        let query = "SELECT student, minutes, percent FROM extensions
                     WHERE quiz IN (?, '') ORDER BY quiz";
        self.read(query, [quiz], |row| {
            let (student, minutes, percent) = row.try_into()?;
            Ok((student, Extension { minutes, percent }))
        })
    }

    pub fn is_extended_alone(&self, student: i64, quiz: &str) -> Result<bool> {
        let query = "SELECT 1 FROM extensions WHERE student = ? AND quiz = ?";
        Ok(!self.read(query, params![student, quiz], |_| Ok(()))?.is_empty())
    }

    pub fn close_later(&self, student: i64, quiz: &str, closes: Timestamp) -> Result<()> {
        self.write(
            "REPLACE INTO closings VALUES (?, ?, ?)",
            params![student, quiz, closes.to_string()],
        )
    }

    /// The closing times that students have of their own.
    pub fn closings(&self, quiz: &str) -> Result<Vec<(i64, Timestamp)>> {
        let query = "SELECT student, closes FROM closings WHERE quiz = ?";
        self.read(query, [quiz], |row| Ok((row.get(0)?, text(row, 1)?.parse()?)))
    }
}

const IS_STARTED: &str = "SELECT EXISTS
    (SELECT * FROM sheets JOIN students ON student = key WHERE quiz = ? AND NOT is_preview)";

fn add_edition(db: &Connection, quiz: &str, files: &Files) -> Result<()> {
    let edition = super::add_edition(db, files)?;
    db.execute("UPDATE assignments SET edition = ? WHERE quiz = ?", params![edition, quiz])?;
    Ok(())
}
