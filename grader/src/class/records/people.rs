//! Who is in the class: its students, its staff, and their links.

use super::{Records, text, token};
use crate::class::staff::Staff;
use crate::roster::{Roster, Student};
use anyhow::Result;
use jiff::Timestamp;
use rusqlite::{Connection, Row, params};
use serde_json::{from_str, to_string};

const STUDENTS: &str = "SELECT key, details, token, seed, moves FROM students";
/// The tables that hold a student's work.
const WORK: [&str; 6] = ["sheets", "grades", "late_answers", "attempts", "help", "drafts"];

/// A student of this class.
#[derive(Clone)]
pub struct EnrolledStudent {
    pub key: i64,
    pub student: Student,
    pub token: String,
    /// From which their variants in the book are drawn.
    pub seed: u64,
    /// The sections that they have left, each with when, oldest first.
    pub moves: Vec<(String, Timestamp)>,
}

impl Records {
    /// Makes the class that of `roster`. Whoever is not on it loses their link but not their work. An
    /// email address stays unless the roster has another.
    pub fn enrol(&self, roster: &Roster) -> Result<()> {
        let known = self.everybody_ever()?;
        let matched =
            roster.matched_with(&known.iter().map(|it| &it.student).collect::<Vec<_>>())?;
        self.transaction(|db| {
            db.execute("UPDATE students SET position = NULL", [])?;
            let mut update = db.prepare(
                "UPDATE students SET details = ?, position = ?, moves = ? WHERE key = ?",
            )?;
            for ((mut student, earlier), position) in matched.into_iter().zip(0i64..) {
                let Some(earlier) = earlier.map(|at| &known[at]) else {
                    add_student(db, &student, Some(position))?;
                    continue;
                };
                if student.email.is_empty() {
                    student.email.clone_from(&earlier.student.email);
                }
                let (mut moves, was) = (earlier.moves.clone(), &earlier.student.section);
                if *was != student.section && !was.is_empty() {
                    moves.push((was.clone(), crate::quiz::now()));
                }
                update.execute(params![
                    to_string(&student)?,
                    position,
                    to_string(&moves)?,
                    earlier.key
                ])?;
            }
            Ok(())
        })
    }

    /// With those who have left.
    pub fn everybody_ever(&self) -> Result<Vec<EnrolledStudent>> {
        self.read(&format!("{STUDENTS} WHERE NOT is_preview"), [], enrolled)
    }

    pub fn enrolled_students(&self) -> Result<Vec<EnrolledStudent>> {
        self.read(&format!("{STUDENTS} WHERE position NOTNULL ORDER BY position"), [], enrolled)
    }

    pub fn enrolled(&self, key: i64) -> Result<Option<EnrolledStudent>> {
        let query = format!("{STUDENTS} WHERE key = ? AND position NOTNULL");
        Ok(self.read(&query, [key], enrolled)?.pop())
    }

    /// The preview's stand-in is found too.
    pub fn student_with(&self, token: &str) -> Result<Option<EnrolledStudent>> {
        let query = format!("{STUDENTS} WHERE token = ? AND (position NOTNULL OR is_preview)");
        Ok(self.read(&query, [token], enrolled)?.pop())
    }

    /// As the roster spells them. A student in none has an empty one.
    pub fn sections(&self) -> Result<Vec<String>> {
        let query = "SELECT DISTINCT details ->> 'section' FROM students WHERE position NOTNULL";
        self.read(query, [], |row| Ok(row.get(0)?))
    }

    /// Makes a stand-in who has done nothing, in place of any earlier one, and gives their token.
    pub fn new_preview(&self, student: &Student) -> Result<String> {
        self.transaction(|db| {
            forget_preview_work(db, &WORK, "")?;
            db.execute("DELETE FROM students WHERE is_preview", [])?;
            add_student(db, student, None)
        })
    }

    /// Replaces a student's token, or the instructor's, and returns the new one.
    pub fn reissue(&self, student: Option<i64>) -> Result<String> {
        let token = token()?;
        match student {
            Some(key) => {
                self.write("UPDATE students SET token = ? WHERE key = ?", params![token, key])
            }
            None => self.write("UPDATE class SET secret = ?", [&token]),
        }?;
        Ok(token)
    }

    /// Each with their token.
    pub fn staff(&self) -> Result<Vec<(Staff, String)>> {
        let member = |row: &Row| Ok((from_str(text(row, 0)?)?, row.get(1)?));
        self.read("SELECT details, token FROM staff ORDER BY rowid", [], member)
    }

    /// Somebody who has a token already keeps it.
    pub fn appoint(&self, staff: &Staff, known: Option<String>) -> Result<String> {
        let token = known.map_or_else(token, Ok)?;
        let upsert = "INSERT INTO staff VALUES (?1, ?2) ON CONFLICT DO UPDATE SET details = ?1";
        self.write(upsert, [&to_string(staff)?, &token]).map(|()| token)
    }

    pub fn revoke(&self, token: &str) -> Result<()> {
        self.write("DELETE FROM staff WHERE token = ?", [token])
    }
}

/// Without a `position` on the roster it is the preview's stand-in. Gives the new token.
fn add_student(db: &Connection, student: &Student, position: Option<i64>) -> Result<String> {
    let insert = "INSERT INTO students (details, position, token, seed, is_preview)
                  VALUES (?1, ?2, ?3, random() & 0x7fffffff, ?2 ISNULL)";
    let token = token()?;
    db.prepare_cached(insert)?.execute(params![to_string(student)?, position, token])?;
    Ok(token)
}

/// The stand-in's attempt at a quiz must not keep the instructor from editing it.
pub(super) fn forget_preview_of(db: &Connection, quiz: &str) -> Result<()> {
    forget_preview_work(db, &WORK[..3], quiz)
}

/// An empty `quiz` stands for everything.
fn forget_preview_work(db: &Connection, tables: &[&str], quiz: &str) -> Result<()> {
    for table in tables {
        let delete = format!(
            "DELETE FROM {table} WHERE student IN (SELECT key FROM students WHERE is_preview)"
        );
        match quiz {
            "" => db.execute(&delete, []),
            _ => db.execute(&format!("{delete} AND quiz = ?"), [quiz]),
        }?;
    }
    Ok(())
}

pub(super) fn enrolled(row: &Row) -> Result<EnrolledStudent> {
    Ok(EnrolledStudent {
        key: row.get(0)?,
        student: from_str(text(row, 1)?)?,
        token: row.get(2)?,
        seed: row.get::<_, i64>(3)?.cast_unsigned(),
        moves: from_str(text(row, 4)?)?,
    })
}
