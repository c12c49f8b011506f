//! Which version of a quiz a class is asked and marked against.
//!
//! Assigning a quiz copies its files into the class, as an *edition*. Until a student starts, `assign`
//! and `serve` take a new edition from the course's folder. From then on only a regrading does, so
//! nothing that happens to the folder can split a class between two keys.

use super::{Assignment, Disclosure};
use crate::class::Class;
use crate::class::records::AssignmentTerms;
use crate::quiz::{Deal, Marker, Phase, now};
use anyhow::{Context, Result, bail, ensure};
use course::content::{Course, Quiz};
use course::files::Files;
use std::path::Path;
use std::sync::{Arc, PoisonError};

pub struct QuizEdition {
    /// 0 for one that the class does not keep.
    pub number: i64,
    /// It has one quiz.
    pub course: Course,
    marker: Marker,
}

/// Why the edition in force is not what the folder holds.
pub enum Drift {
    /// The quiz was edited after a student had started it.
    Edited,
    Unreadable(anyhow::Error),
}

impl QuizEdition {
    fn new(number: i64, files: Files, quiz: &str, root: Option<&Path>) -> Result<QuizEdition> {
        let course = Course::of(files, root);
        course.quiz(quiz).with_context(|| faults(&course))?;
        Ok(QuizEdition { number, course, marker: Marker::default() })
    }

    pub fn quiz(&self) -> &Quiz {
        &self.course.quizzes[0]
    }
}

impl Class {
    pub(super) fn edition(&self, quiz: &str, number: i64) -> Result<Arc<QuizEdition>> {
        let mut editions = self.editions.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = editions.get(&number).filter(|known| known.quiz().id == quiz) {
            return Ok(known.clone());
        }
        let edition =
            QuizEdition::new(number, self.records.files(number)?, quiz, self.root.as_deref())?;
        Ok(editions.entry(number).insert_entry(Arc::new(edition)).get().clone())
    }

    /// The quiz as the folder now has it, on this class's terms.
    pub fn proposed(&self, quiz: &str) -> Result<Assignment> {
        self.proposed_in(&self.folder()?, quiz)
    }

    /// Assigns a quiz on these terms.
    pub(in crate::class) fn assign(
        &self,
        quiz: &str,
        terms: AssignmentTerms,
    ) -> Result<Option<Drift>> {
        let (chosen, drift) = match self.records.terms(quiz)? {
            None => (self.proposed(quiz)?, None),
            Some(_) => self.choose_edition(quiz)?,
        };
        let assignment = self.assignment_of(chosen.edition, terms.clone())?;
        let schedules = terms.policy.audience.schedules(assignment.schedule);
        ensure!(
            !schedules.iter().any(|it| it.1.is_backwards()),
            "the quiz would close before it opens"
        );
        // The times of a quiz that is under way must always be open to change.
        if !self.is_under_way(&assignment)? {
            self.vet(&assignment)?;
        }
        self.records.assign(quiz, &terms, assignment.new_files())?;
        self.follow_course()?;
        Ok(drift)
    }

    /// Takes the edits that may still be taken, and fails unless this machine can mark every quiz
    /// that has marking to come. Returns the quizzes that differ from the folder's.
    pub fn prepare(&self) -> Result<Vec<(String, Drift)>> {
        let mut drifts = Vec::new();
        for quiz in self.records.assigned()? {
            let (assignment, drift) = self.choose_edition(&quiz)?;
            let is_over =
                |(_, phase): &(_, Phase)| matches!(phase, Phase::Finished | Phase::Missed);
            if !self.takers(&assignment, now())?.iter().all(is_over)
                || !self.records.unmarked(&quiz)?.is_empty()
            {
                self.vet(&assignment)?;
            }
            if let Some(files) = assignment.new_files() {
                self.records.assign(&quiz, &self.terms(&quiz)?, Some(files))?;
            }
            drifts.extend(drift.map(|drift| (quiz, drift)));
        }
        Ok(drifts)
    }

    /// Whether somebody's clock is running.
    pub fn is_in_session(&self) -> Result<bool> {
        for assignment in self.assignments()? {
            if self.is_under_way(&assignment)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_under_way(&self, assignment: &Assignment) -> Result<bool> {
        Ok(self.takers(assignment, now())?.iter().any(|it| matches!(it.1, Phase::Running { .. })))
    }

    pub(super) fn vet(&self, assignment: &Assignment) -> Result<()> {
        let (course, quiz) = (&assignment.edition.course, assignment.quiz());
        let mut deals = Vec::new();
        for seat in self.seats(assignment)? {
            let seat = seat?;
            deals.push(match seat.sheet() {
                Some(sheet) => Deal::new(course, quiz, &sheet.student, &sheet.dealt)?,
                None => Deal::new(course, quiz, &seat.enrolled.student.id, &Deal::default())?,
            });
        }
        assignment.marker().vet(course, quiz, &deals)
    }

    /// If the remembered folder is gone, remembers the one that was named in its place.
    pub(in crate::class) fn follow_course(&self) -> Result<()> {
        match (self.records.about()?.course, &self.root) {
            (Some(old), Some(new)) if !old.exists() && new.is_dir() => {
                self.records.move_course(&new.canonicalize()?)
            }
            _ => Ok(()),
        }
    }

    /// A class of version 1 read its quizzes from the folder, so that is where their first editions
    /// come from. Whoever could have seen the answers is taken to have done so.
    pub(super) fn finish_migration(&self, quiz: &str) -> Result<()> {
        let assignment = self.proposed(quiz).with_context(|| {
            format!("an earlier asif assigned `{quiz}`, so its course is needed once more; `--course` says where that is")
        })?;
        let mut takers = self.takers(&assignment, now())?;
        let is_due = self.disclosure(&assignment, "", now())? == Disclosure::Answers;
        takers.retain(|(_, phase)| is_due && *phase == Phase::Finished);
        let shown: Vec<_> = takers.iter().map(|(enrolled, _)| enrolled.key).collect();
        self.records.migrate(quiz, &assignment.edition.course.files, &shown, now())
    }

    /// The edition that an assigned quiz should have from now on.
    fn choose_edition(&self, quiz: &str) -> Result<(Assignment, Option<Drift>)> {
        let (kept, is_started) = (self.assignment(quiz)?, self.records.is_started(quiz)?);
        let folder = match self.folder() {
            Ok(folder) => folder,
            Err(error) => return Ok((kept, Some(Drift::Unreadable(error)))),
        };
        match self.proposed_in(&folder, quiz) {
            Ok(new) if new.edition.course.files == kept.edition.course.files => Ok((kept, None)),
            Ok(_) if is_started => Ok((kept, Some(Drift::Edited))),
            Ok(new) => Ok((new, None)),
            Err(error) if is_started || folder.faults.is_empty() => {
                Ok((kept, Some(Drift::Unreadable(error))))
            }
            Err(error) => Err(error),
        }
    }

    fn proposed_in(&self, folder: &Course, quiz: &str) -> Result<Assignment> {
        let files = match folder.quiz(quiz) {
            Ok(found) => folder.files_of(found),
            Err(error) => bail!("{error}{}", faults(folder)),
        };
        let edition = QuizEdition::new(0, files, quiz, self.root.as_deref())?;
        self.assignment_of(Arc::new(edition), self.records.terms(quiz)?.unwrap_or_default())
    }
}

impl Assignment {
    pub fn marker(&self) -> &Marker {
        &self.edition.marker
    }

    /// Its files, if the class does not keep them yet.
    fn new_files(&self) -> Option<&Files> {
        (self.edition.number == 0).then_some(&self.edition.course.files)
    }
}

pub fn faults(course: &Course) -> String {
    course.faults.iter().map(|fault| format!("\n\n{fault}")).collect()
}
