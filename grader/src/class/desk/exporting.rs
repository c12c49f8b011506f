//! The grades of one's own students, once every finished sheet has been tried.

use super::Desk;
use crate::class::Assigned;
use crate::class::term::{Report, Term};
use crate::quiz::{Grade, now};
use anyhow::Result;
use indicatif::ProgressBar;
use std::collections::HashSet;

impl Desk<'_> {
    pub fn grades(&self, assigned: &Assigned, progress: &ProgressBar) -> Result<Vec<Grade>> {
        let mut grades = match assigned {
            Assigned::Quiz(assignment) => self.class.marked_grades(assignment, progress)?,
            Assigned::Homework(homework) => self.class.homework_grades(homework)?,
        };
        let own: HashSet<_> = self.students()?.into_iter().map(|it| it.student.id).collect();
        grades.retain(|grade| own.contains(&grade.student.id));
        if !self.may_see_answers(assigned)? {
            for mark in grades.iter_mut().flat_map(|grade| &mut grade.marks) {
                (mark.answer, mark.key, mark.message, mark.misconception) =
                    (None, None, None, None);
            }
        }
        Ok(grades)
    }

    pub fn gradebook(&self, progress: &ProgressBar) -> Result<(Term<'_>, Vec<Report>)> {
        // Taken first, so that all that was finished by then has been tried.
        let now = now();
        for assignment in self.class.assignments()? {
            self.class.catch_up(&assignment, progress)?;
        }
        let term = self.class.term(now)?;
        let reports = term.reports(None, |it| self.staff.oversees(it))?;
        Ok((term, reports))
    }
}
