//! What students have done: their sheets, the answers that came too late for them, and their grades.

use super::{EnrolledStudent, Records, enrolled, text};
use crate::quiz::{Answer, Grade, Sheet};
use anyhow::{Context, Result};
use jiff::Timestamp;
use rusqlite::{Connection, Row, params};
use serde_json::{from_str, to_string};

/// A sheet, as the class keeps it.
#[derive(Clone, PartialEq)]
pub struct Work {
    pub sheet: Sheet,
    /// How often the sheet has changed.
    pub revision: i64,
    /// When the student was shown the answers, and whether the instructor has let them go on since.
    pub shown: Option<Timestamp>,
    pub is_reopened: bool,
}

/// An answer that arrived when the quiz had ended for its student.
pub struct Late {
    pub id: i64,
    pub question: String,
    pub answer: Answer,
    /// The millisecond at which the student's browser says that it was typed.
    pub typed: i64,
    /// Whether the student had been shown the answers by the time that it arrived.
    pub is_after_key: bool,
    pub is_accepted: bool,
}

/// A grade, with its student's key and the revision of the sheet that earned it.
pub type Marked = (i64, i64, Grade);

const WORK: &str =
    "SELECT sheet, revision, shown, reopened FROM sheets WHERE student = ? AND quiz = ?";

impl Records {
    pub fn work(&self, student: i64, quiz: &str) -> Result<Option<Work>> {
        Ok(self.read(WORK, params![student, quiz], work)?.pop())
    }

    /// Keeps the first sheet, if a student starts twice, and none that was dealt from an edition that
    /// has just been replaced.
    pub fn start(&self, student: i64, sheet: &Sheet, edition: i64) -> Result<()> {
        let insert = "INSERT OR IGNORE INTO sheets (student, quiz, revision, sheet)
                      SELECT ?, quiz, 1, ? FROM assignments WHERE quiz = ? AND edition = ?";
        self.write(insert, params![student, sheet.to_json()?, sheet.quiz, edition])
    }

    /// Changes some work with nothing coming between reading and writing it, unless `change` refuses.
    pub fn amend<E>(
        &self,
        student: i64,
        quiz: &str,
        change: impl FnOnce(&mut Work) -> Result<(), E>,
    ) -> Result<Result<(), E>> {
        self.transaction(|db| amend(db, student, quiz, change))
    }

    /// Of the late answers to one question, the newest from before the student saw the key is kept,
    /// and the newest from after.
    pub fn keep_late(&self, student: i64, quiz: &str, late: &Late) -> Result<()> {
        let Late { question, answer, typed, is_after_key, .. } = late;
        let own = "FROM late_answers WHERE student = ?1 AND quiz = ?2 AND question = ?3";
        self.transaction(|db| {
            let newer = format!("SELECT EXISTS (SELECT * {own} AND typed >= ?4)");
            if db.query_row(&newer, params![student, quiz, question, typed], |row| row.get(0))? {
                return Ok(());
            }
            let older = format!("DELETE {own} AND after_key = ?4 AND NOT accepted");
            db.execute(&older, params![student, quiz, question, is_after_key])?;
            let insert =
                "INSERT INTO late_answers (student, quiz, question, answer, typed, after_key)
                          VALUES (?, ?, ?, ?, ?, ?)";
            db.execute(
                insert,
                params![student, quiz, question, to_string(answer)?, typed, is_after_key],
            )?;
            Ok(())
        })
    }

    /// For a student who has gone back, at the millisecond `typed`, to the answer on their sheet.
    pub fn withdraw_late(
        &self,
        student: i64,
        quiz: &str,
        question: &str,
        typed: i64,
    ) -> Result<()> {
        let delete = "DELETE FROM late_answers
                      WHERE student = ? AND quiz = ? AND question = ? AND typed < ? AND NOT accepted";
        self.write(delete, params![student, quiz, question, typed])
    }

    /// In the order in which they arrived.
    pub fn late_answers(&self, student: i64, quiz: &str) -> Result<Vec<Late>> {
        let query = "SELECT id, question, answer, typed, after_key, accepted FROM late_answers
                     WHERE student = ? AND quiz = ? ORDER BY id";
        self.read(query, params![student, quiz], |row| {
            let (id, question, answer, typed, is_after_key, is_accepted): (_, _, String, _, _, _) =
                row.try_into()?;
            Ok(Late { id, question, answer: from_str(&answer)?, typed, is_after_key, is_accepted })
        })
    }

    /// Notes that a late answer is accepted, along with the change that puts it on the sheet.
    pub fn accept(
        &self,
        student: i64,
        quiz: &str,
        late: &Late,
        change: impl FnOnce(&mut Work) -> Result<()>,
    ) -> Result<()> {
        self.transaction(|db| {
            amend(db, student, quiz, change)??;
            db.execute("UPDATE late_answers SET accepted = TRUE WHERE id = ?", [late.id])?;
            Ok(())
        })
    }

    /// The students whose sheets, as they now stand, have no score in the current grading.
    pub fn unmarked(&self, quiz: &str) -> Result<Vec<EnrolledStudent>> {
        let query = "SELECT key, details, token
                     FROM students JOIN sheets ON student = key JOIN assignments USING (quiz)
                     WHERE quiz = ?1 AND position NOTNULL AND NOT EXISTS (SELECT * FROM grades
                         WHERE has_score AND (student, quiz, grading, revision)
                             = (key, ?1, assignments.grading, sheets.revision))";
        self.read(query, [quiz], enrolled)
    }

    /// The last grade in one grading, with the revision of the sheet that earned it.
    pub fn grade(&self, student: i64, quiz: &str, grading: usize) -> Result<Option<(i64, Grade)>> {
        let query =
            "SELECT revision, grade FROM grades WHERE student = ? AND quiz = ? AND grading = ?
                     ORDER BY revision DESC LIMIT 1";
        let grade = |row: &Row| Ok((row.get(0)?, from_str::<Grade>(text(row, 1)?)?.settled()));
        Ok(self.read(query, params![student, quiz, grading as i64], grade)?.pop())
    }

    /// Adds to the current grading, unless another edition than `edition` has come into force.
    pub fn add_grade(&self, quiz: &str, edition: i64, marked: &Marked) -> Result<()> {
        self.transaction(|db| {
            let query = "SELECT edition FROM assignments WHERE quiz = ?";
            let current: i64 = db.query_row(query, [quiz], |row| row.get(0))?;
            if current == edition { insert_grade(db, quiz, marked) } else { Ok(()) }
        })
    }
}

fn amend<E>(
    db: &Connection,
    student: i64,
    quiz: &str,
    change: impl FnOnce(&mut Work) -> Result<(), E>,
) -> Result<Result<(), E>> {
    let found = db.prepare_cached(WORK)?.query_and_then(params![student, quiz], work)?.next();
    let before = found.context("the quiz has not been started")??;
    let mut after = before.clone();
    let outcome = change(&mut after);
    if outcome.is_ok() && after != before {
        let update = "UPDATE sheets SET sheet = ?, revision = ?, shown = ?, reopened = ? WHERE student = ? AND quiz = ?";
        let revision = before.revision + i64::from(after.sheet != before.sheet);
        let shown = after.shown.map(|at| at.to_string());
        db.execute(
            update,
            params![after.sheet.to_json()?, revision, shown, after.is_reopened, student, quiz],
        )?;
    }
    Ok(outcome)
}

/// A grade without a score is only a report of trouble, so a later try replaces it.
pub(super) fn insert_grade(
    db: &Connection,
    quiz: &str,
    (student, revision, grade): &Marked,
) -> Result<()> {
    let insert = "INSERT INTO grades (student, quiz, grading, revision, grade, has_score)
                  SELECT ?1, quiz, grading, ?2, ?3, ?4 FROM assignments WHERE quiz = ?5
                  ON CONFLICT DO UPDATE SET grade = ?3, has_score = ?4 WHERE NOT has_score";
    db.execute(insert, params![student, revision, to_string(grade)?, grade.score.is_some(), quiz])?;
    Ok(())
}

fn work(row: &Row) -> Result<Work> {
    let shown = row.get::<_, Option<String>>(2)?.map(|at| at.parse()).transpose()?;
    Ok(Work {
        sheet: Sheet::parse(text(row, 0)?)?,
        revision: row.get(1)?,
        shown,
        is_reopened: row.get(3)?,
    })
}
