//! The instructor's desk: all that staff can change, for the commands and the pages alike.
//!
//! Each change is checked against the authority of whoever makes it, is logged, and is told back in words.

mod assigning;
mod exporting;
mod granting;
mod managing;
pub mod typed;

pub use assigning::{Order, Subject};

use super::audience::{is_within, parts};
use super::rulings::{Act, Ruling};
use super::staff::Staff;
use super::{Class, EnrolledStudent};
use crate::quiz::now;
use crate::roster::{Register, Student};
use anyhow::{Context, Result, ensure};
use course::text::{excerpt, suggest};
use std::collections::BTreeSet;

const LONGEST_TEXT: usize = 500;

pub struct Desk<'a> {
    pub class: &'a Class,
    pub staff: Staff,
}

/// What came of a change.
#[derive(Default)]
pub struct Receipt {
    pub lines: Vec<String>,
    /// What is worth knowing besides.
    pub notes: Vec<String>,
}

impl From<String> for Receipt {
    fn from(line: String) -> Receipt {
        Receipt { lines: vec![line], notes: Vec::new() }
    }
}

impl Desk<'_> {
    /// One's own, in the roster's order.
    pub fn students(&self) -> Result<Vec<EnrolledStudent>> {
        let mut students = self.class.records.enrolled_students()?;
        students.retain(|it| self.staff.oversees(it));
        Ok(students)
    }

    /// By an ID, a login or an email address.
    pub fn student(&self, identifier: &str) -> Result<EnrolledStudent> {
        let mut students = self.students()?;
        let place = Register::new(students.iter().map(|it| &it.student)).find(identifier)?;
        Ok(students.swap_remove(place))
    }

    /// Newest first, each with its student if it is about one. An assistant reads only of their own.
    pub fn log(&self) -> Result<Vec<(Ruling, Option<EnrolledStudent>)>> {
        let everybody = self.class.records.everybody_ever()?.into_iter().map(|it| (it.key, it));
        let (everybody, mut log): (std::collections::HashMap<_, _>, _) =
            (everybody.collect(), Vec::new());
        for ruling in self.class.records.log()?.into_iter().rev() {
            let student = ruling.student.and_then(|key| everybody.get(&key));
            if student.map_or(self.staff.is_instructor(), |it| self.staff.oversees(it)) {
                log.push((ruling, student.cloned()));
            }
        }
        Ok(log)
    }

    /// Those of the roster, with each of a student's several on its own.
    pub fn sections(&self) -> Result<BTreeSet<String>> {
        let listed = self.class.records.sections()?;
        Ok(listed.iter().flat_map(|it| parts(it)).map(String::from).collect())
    }

    /// Tells whether a student is in one of these sections. With none, all are.
    pub fn within(&self, sections: &[String]) -> Result<impl Fn(&Student) -> bool> {
        let sections = self.known_sections(sections)?;
        Ok(move |student: &Student| {
            sections.is_empty() || sections.iter().any(|it| is_within(&student.section, it))
        })
    }

    /// As the roster spells them.
    fn known_sections(&self, names: &[String]) -> Result<Vec<String>> {
        let (listed, parts) = (self.class.records.sections()?, self.sections()?);
        let spelled = |name: &String| {
            let name = name.trim();
            let mut spellings = parts.iter().chain(&listed).filter(|it| !it.is_empty());
            let found = spellings.find(|it| it.len() == name.len() && is_within(it, name));
            found.cloned().with_context(|| {
                format!("the roster has no section `{}`{}", excerpt(name), suggest(name, &parts))
            })
        };
        names.iter().map(spelled).collect()
    }

    fn as_instructor(&self) -> Result<()> {
        ensure!(self.staff.is_instructor(), "only an instructor can do that");
        Ok(())
    }

    /// A ruling that has yet to be recorded.
    fn ruling(
        &self,
        assignment: &str,
        student: Option<i64>,
        act: Act,
        reason: &str,
    ) -> Result<Ruling> {
        Ok(Ruling {
            id: 0,
            time: now(),
            who: self.staff.name.clone(),
            is_by_assistant: !self.staff.is_instructor(),
            reason: one_line("a reason", reason)?,
            assignment: assignment.into(),
            student,
            act,
            is_undone: false,
            has_displaced_a_sheet: false,
        })
    }

    /// Logs a change that is no ruling.
    pub fn note(&self, assignment: &str, student: Option<i64>, text: String) -> Result<()> {
        self.class
            .records
            .rule(&self.ruling(assignment, student, Act::Note { text }, "")?)
            .map(drop)
    }

    /// Logs the lines of a receipt, and hands it on.
    fn noted(&self, assignment: &str, receipt: impl Into<Receipt>) -> Result<Receipt> {
        let receipt = receipt.into();
        self.note(assignment, None, receipt.lines.join(" ")).map(|()| receipt)
    }
}

/// Text that is fit for a terminal and a table.
pub fn one_line(what: &str, text: &str) -> Result<String> {
    ensure!(
        text.chars().count() <= LONGEST_TEXT,
        "{what} may have up to {LONGEST_TEXT} characters"
    );
    Ok(text.replace(char::is_control, " ").split_whitespace().collect::<Vec<_>>().join(" "))
}
