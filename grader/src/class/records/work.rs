//! What students have done: their sheets, the answers that came too late for them, and their grades.

use super::people::enrolled;
use super::{EnrolledStudent, Records, text};
use crate::quiz::{Answer, Grade, Sheet, Sitting};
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

/// What tells a sheet's phase and score without its being read.
#[derive(Clone, Copy)]
pub struct SheetState {
    pub sitting: Sitting,
    pub revision: i64,
    /// As for [`Work`], but absent if the instructor has let the student go on since.
    pub shown: Option<Timestamp>,
    /// Of the sheet as it now stands, in the current grading.
    pub score: Option<f64>,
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

/// The columns of a [`SheetState`], from `sheets JOIN assignments`.
const STATE: &str = "started, handed_in, revision, iif(reopened, NULL, shown),
    (SELECT score FROM grades WHERE (quiz, grading, student, revision)
        = (sheets.quiz, assignments.grading, sheets.student, sheets.revision)) AS score";
/// The late answers that were meant for the sheet which is now in force.
const LATE: &str = "FROM late_answers WHERE student = ?1 AND quiz = ?2
    AND started = (SELECT started FROM sheets WHERE student = ?1 AND quiz = ?2)";

impl Records {
    pub fn sheet_state(&self, student: i64, quiz: &str) -> Result<Option<SheetState>> {
        let query = format!(
            "SELECT {STATE} FROM sheets JOIN assignments USING (quiz) WHERE student = ? AND quiz = ?"
        );
        Ok(self.read(&query, params![student, quiz], |row| state(row, 0))?.pop())
    }

    pub fn work(&self, student: i64, quiz: &str) -> Result<Option<Work>> {
        Ok(self.read(WORK, params![student, quiz], work)?.pop())
    }

    /// The quizzes that a student has started, and not handed in.
    pub fn open_sheets(&self, student: i64) -> Result<Vec<String>> {
        self.read("SELECT quiz FROM sheets WHERE student = ? AND NOT handed_in", [student], |row| {
            Ok(row.get(0)?)
        })
    }

    /// Keeps the first sheet, if a student starts twice, and none that was dealt from an edition that
    /// has just been replaced.
    pub fn start(&self, student: i64, sheet: &Sheet, edition: i64) -> Result<()> {
        let insert = "INSERT OR IGNORE INTO sheets (student, quiz, revision, sheet, started)
                      SELECT ?, quiz, 1, ?, ? FROM assignments WHERE quiz = ? AND edition = ?";
        let started = sheet.started.to_string();
        self.write(insert, params![student, sheet.to_compact_json()?, started, sheet.quiz, edition])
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
        let own = format!("{LATE} AND question = ?3");
        self.transaction(|db| {
            let newer = format!("SELECT EXISTS (SELECT * {own} AND typed >= ?4)");
            if db.query_row(&newer, params![student, quiz, question, typed], |row| row.get(0))? {
                return Ok(());
            }
            let older = format!("DELETE {own} AND after_key = ?4 AND NOT accepted");
            db.execute(&older, params![student, quiz, question, is_after_key])?;
            let insert =
                "INSERT INTO late_answers (student, quiz, question, answer, typed, after_key, started)
                 SELECT ?1, ?2, ?3, ?4, ?5, ?6, started FROM sheets WHERE student = ?1 AND quiz = ?2";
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
        let delete = format!("DELETE {LATE} AND question = ?3 AND typed < ?4 AND NOT accepted");
        self.write(&delete, params![student, quiz, question, typed])
    }

    /// In the order in which they arrived.
    pub fn late_answers(&self, student: i64, quiz: &str) -> Result<Vec<Late>> {
        let query =
            format!("SELECT id, question, answer, typed, after_key, accepted {LATE} ORDER BY id");
        self.read(&query, params![student, quiz], |row| {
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
    pub fn unmarked(&self, quiz: &str) -> Result<Vec<(EnrolledStudent, SheetState)>> {
        let query = format!(
            "SELECT key, details, token, seed, moves, {STATE}
             FROM students JOIN sheets ON student = key JOIN assignments USING (quiz)
             WHERE quiz = ? AND (position NOTNULL OR is_preview) AND score ISNULL"
        );
        self.read(&query, [quiz], |row| Ok((enrolled(row)?, state(row, 5)?)))
    }

    /// The keys of the students who have ever sent an answer too late.
    pub fn latecomers(&self, quiz: &str) -> Result<Vec<i64>> {
        let query = "SELECT DISTINCT student FROM late_answers WHERE quiz = ? AND NOT accepted";
        self.read(query, [quiz], |row| Ok(row.get(0)?))
    }

    /// The last grade in one grading, with the revision of the sheet that earned it.
    pub fn grade(&self, student: i64, quiz: &str, grading: usize) -> Result<Option<(i64, Grade)>> {
        let query =
            "SELECT revision, grade FROM grades WHERE student = ? AND quiz = ? AND grading = ?
                     ORDER BY revision DESC LIMIT 1";
        let grade = |row: &Row| {
            let mut grade: Grade = from_str(text(row, 1)?)?;
            // A whole class's grades may be held at once.
            grade.marks.shrink_to_fit();
            Ok((row.get(0)?, grade.settled()))
        };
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

pub(super) fn amend<E>(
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
        let Work { sheet, shown, is_reopened, .. } = &after;
        let update = "UPDATE sheets SET (sheet, started, handed_in, revision, shown, reopened)
                      = (?, ?, ?, ?, ?, ?) WHERE student = ? AND quiz = ?";
        db.prepare_cached(update)?.execute(params![
            sheet.to_compact_json()?,
            sheet.started.to_string(),
            sheet.handed_in.is_some(),
            before.revision + i64::from(*sheet != before.sheet),
            shown.map(|at| at.to_string()),
            is_reopened,
            student,
            quiz
        ])?;
    }
    Ok(outcome)
}

/// A grade without a score is only a report of trouble, so a later try replaces it.
pub(super) fn insert_grade(
    db: &Connection,
    quiz: &str,
    (student, revision, grade): &Marked,
) -> Result<()> {
    let insert = "INSERT INTO grades (student, quiz, grading, revision, grade, score)
                  SELECT ?1, quiz, grading, ?2, ?3, ?4 FROM assignments WHERE quiz = ?5
                  ON CONFLICT DO UPDATE SET grade = ?3, score = ?4 WHERE score ISNULL";
    db.prepare_cached(insert)?.execute(params![
        student,
        revision,
        to_string(grade)?,
        grade.score,
        quiz
    ])?;
    Ok(())
}

pub(super) fn work(row: &Row) -> Result<Work> {
    Ok(Work {
        sheet: from_str(text(row, 0)?)?,
        revision: row.get(1)?,
        shown: moment(row, 2)?,
        is_reopened: row.get(3)?,
    })
}

/// From the columns that begin at `first`.
fn state(row: &Row, first: usize) -> Result<SheetState> {
    Ok(SheetState {
        sitting: Sitting { started: text(row, first)?.parse()?, is_handed_in: row.get(first + 1)? },
        revision: row.get(first + 2)?,
        shown: moment(row, first + 3)?,
        score: row.get(first + 4)?,
    })
}

fn moment(row: &Row, column: usize) -> Result<Option<Timestamp>> {
    Ok(row.get::<_, Option<String>>(column)?.map(|at| at.parse()).transpose()?)
}
