//! The grades that a quiz has on record, with the scores that staff have set.

use super::{Assignment, Seat};
use crate::class::Class;
use crate::quiz::{Grade, Pending, Phase, now};
use anyhow::Result;
use jiff::Timestamp;
use std::collections::HashSet;

impl Class {
    /// The latest grade of the sheet as it now stands, once it is finished and marked.
    pub fn grade(
        &self,
        assignment: &Assignment,
        seat: &Seat,
        now: Timestamp,
    ) -> Result<Option<Grade>> {
        if seat.phase(now) != Phase::Finished {
            return Ok(None);
        }
        let key = seat.enrolled.key;
        let found = self.records.grade(key, &assignment.quiz().id, assignment.grading)?;
        let current = found.filter(|(revision, _)| *revision == seat.revision());
        Ok(current.map(|(_, grade)| assignment.rulings.on(key).applied_to(grade)))
    }

    /// A grade, if only an empty one, for everybody who has the quiz: the latest, or as of an earlier grading.
    pub fn grades(&self, assignment: &Assignment, grading: Option<usize>) -> Result<Vec<Grade>> {
        let (mut grades, mut draws) = (Vec::new(), HashSet::new());
        for seat in self.seats(assignment)? {
            let mut grade = self.grade_or_why_not(assignment, &seat?, grading)?;
            grade.dealt.share_with(&mut draws);
            grades.push(grade);
        }
        // An earlier grading may have had another total.
        let marked = grades.iter().find(|it| !it.marks.is_empty());
        let total = marked.map_or(assignment.quiz().total(), |it| it.possible);
        grades.iter_mut().filter(|it| it.marks.is_empty()).for_each(|it| it.possible = total);
        Ok(grades)
    }

    pub fn grade_or_why_not(
        &self,
        assignment: &Assignment,
        seat: &Seat,
        grading: Option<usize>,
    ) -> Result<Grade> {
        let (quiz, now, key) = (assignment.quiz(), now(), seat.enrolled.key);
        let grade = match grading {
            None => self.grade(assignment, seat, now)?,
            Some(number) => self.records.grade(key, &quiz.id, number)?.map(|it| it.1),
        };
        let student = seat.enrolled.student.clone();
        let awaited = |why| Grade::awaited(student.clone(), quiz.total(), why);
        Ok(assignment.rulings.on(key).applied_to(match (grade, seat.phase(now)) {
            (Some(grade), _) => Grade { student, ..grade },
            (None, Phase::Running { .. }) => awaited(Pending::Working),
            (None, Phase::Finished) if grading.is_some() => awaited(Pending::Later),
            (None, Phase::Finished) => awaited(Pending::Unmarked),
            (None, _) => Grade::absent(student, quiz.total()),
        }))
    }
}
