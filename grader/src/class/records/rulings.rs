//! The log of what staff have done, and the sheets that their rulings displaced.

use super::work::{Work, amend, work};
use super::{Records, text};
use crate::class::rulings::{Act, Ruling};
use crate::quiz::Sheet;
use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, Row, params};
use serde_json::{from_str, to_string};

const RULINGS: &str = "SELECT id, time, who, reason, assignment, student, act, undone,
    id IN (SELECT ruling FROM shelved_sheets), by_assistant FROM rulings";

impl Records {
    /// Oldest first.
    pub fn log(&self) -> Result<Vec<Ruling>> {
        self.read(&format!("{RULINGS} ORDER BY id"), [], ruling)
    }

    /// Those that stand, on this assignment or on every one, oldest first.
    pub fn rulings(&self, assignment: &str) -> Result<Vec<Ruling>> {
        let query = format!(
            "{RULINGS} WHERE assignment IN (?, '') AND student NOTNULL AND NOT undone ORDER BY id"
        );
        self.read(&query, [assignment], ruling)
    }

    /// Gives the ruling's number. A sheet that it reopens is shelved as it was.
    pub fn rule(&self, ruling: &Ruling) -> Result<i64> {
        self.transaction(|db| {
            let id = insert(db, ruling)?;
            if let (Act::Reopen { .. }, Some(student)) = (&ruling.act, ruling.student) {
                displace(db, id, student, &ruling.assignment, |work| {
                    (work.is_reopened, work.sheet.handed_in) = (true, None);
                })?;
            }
            Ok(id)
        })
    }

    /// Starts the fresh attempt that the ruling `offer` granted, unless it has been started or undone.
    pub fn start_afresh(&self, offer: i64, student: i64, sheet: Sheet) -> Result<()> {
        self.transaction(|db| {
            let standing = find(db, offer)?;
            if standing.is_undone || standing.has_displaced_a_sheet {
                return Ok(());
            }
            displace(db, offer, student, &standing.assignment, |work| {
                (work.sheet, work.shown, work.is_reopened) = (sheet, None, false);
            })
        })
    }

    /// `undoing` says which ruling. The sheet that it displaced comes back.
    pub fn undo(&self, undoing: &Ruling) -> Result<()> {
        let Act::Undo { of } = undoing.act else { unreachable!("only an undoing is given") };
        self.transaction(|db| {
            let undone = find(db, of)?;
            ensure!(!undone.is_undone, "number {of} has been undone already");
            db.execute("UPDATE rulings SET undone = TRUE WHERE id = ?", [of])?;
            let id = insert(db, undoing)?;
            let query = "SELECT sheet, 0, shown, reopened FROM shelved_sheets WHERE ruling = ?";
            let shelved = db.prepare(query)?.query_and_then([of], work)?.next().transpose()?;
            let Some((shelved, student)) = shelved.zip(undone.student) else { return Ok(()) };
            displace(db, id, student, &undone.assignment, |work| {
                // What a student has been shown, they have seen.
                *work = Work { shown: shelved.shown.or(work.shown), ..shelved };
            })
        })
    }
}

fn insert(db: &Connection, ruling: &Ruling) -> Result<i64> {
    let Ruling { time, who, reason, assignment, student, act, is_by_assistant, .. } = ruling;
    let insert = "INSERT INTO rulings (time, who, reason, assignment, student, act, by_assistant)
                  VALUES (?, ?, ?, ?, ?, ?, ?)";
    db.execute(
        insert,
        params![
            time.to_string(),
            who,
            reason,
            assignment,
            student,
            to_string(act)?,
            is_by_assistant
        ],
    )?;
    Ok(db.last_insert_rowid())
}

fn find(db: &Connection, id: i64) -> Result<Ruling> {
    let mut query = db.prepare(&format!("{RULINGS} WHERE id = ?"))?;
    query.query_and_then([id], ruling)?.next().context("the log has no such entry")?
}

/// Shelves a student's sheet under a ruling's number, and changes it.
fn displace(
    db: &Connection,
    ruling: i64,
    student: i64,
    quiz: &str,
    change: impl FnOnce(&mut Work),
) -> Result<()> {
    let shelve = "INSERT INTO shelved_sheets
                  SELECT ?, sheet, shown, reopened FROM sheets WHERE student = ? AND quiz = ?";
    db.execute(shelve, params![ruling, student, quiz])?;
    amend(db, student, quiz, |work| {
        change(work);
        Ok(())
    })?
}

fn ruling(row: &Row) -> Result<Ruling> {
    Ok(Ruling {
        id: row.get(0)?,
        time: text(row, 1)?.parse()?,
        who: row.get(2)?,
        reason: row.get(3)?,
        assignment: row.get(4)?,
        student: row.get(5)?,
        act: from_str(text(row, 6)?)?,
        is_undone: row.get(7)?,
        has_displaced_a_sheet: row.get(8)?,
        is_by_assistant: row.get(9)?,
    })
}
