//! A class: a roster, the quizzes assigned to it, and everybody's work, kept in one file.
//!
//! The commands and the server share that file and nothing else, so a command takes effect on a
//! running server at once. The rules are here and in `editions`, `answering` and `reopening`;
//! `records` stores, and `server` and the pages show.

mod answering;
mod editions;
mod instructor_page;
mod layout;
mod marking;
mod records;
mod reopening;
mod server;
mod snapshot;
mod statistics;
mod student_page;

pub use editions::Drift;
pub use records::{EnrolledStudent, Extension, Late, Records};
pub use reopening::{Barrier, Grant, GrantEffect};
pub use server::serve;

use crate::quiz::{Clock, Deal, Grade, Marker, Paper, Pending, Phase, Review, Sheet};
use anyhow::{Context, Result};
use course::content::{Quiz, Schedule};
use editions::QuizEdition;
use jiff::Timestamp;
use records::{AssignmentTerms, Work};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub struct Class {
    pub records: Records,
    pub marker: Marker,
    /// The course's folder, unless it is the built-in one.
    root: Option<PathBuf>,
    editions: Mutex<HashMap<i64, Arc<QuizEdition>>>,
}

/// A quiz on the terms that this class has.
pub struct Assignment {
    edition: Arc<QuizEdition>,
    pub schedule: Schedule,
    pub grading: usize,
    is_released: bool,
    extensions: HashMap<i64, Extension>,
    closings: HashMap<i64, Timestamp>,
}

/// One student's place in one quiz.
#[derive(Clone)]
pub struct Seat {
    pub enrolled: EnrolledStudent,
    pub clock: Clock,
    work: Option<Work>,
}

/// How much a student may be told of how they did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disclosure {
    Nothing,
    /// The quiz has closed, but somebody with more time could still use the answers.
    Score,
    Answers,
}

impl Class {
    /// `root` replaces the course that the class was made with.
    pub fn open(path: &Path, root: Option<&Path>) -> Result<Class> {
        let records = Records::open(path)?;
        let root = root.map(Path::to_owned).or(records.about()?.course);
        Ok(Class { records, marker: Marker::default(), root, editions: Mutex::default() })
    }

    pub fn assignments(&self) -> Result<Vec<Assignment>> {
        self.records.assigned()?.iter().map(|quiz| self.assignment(quiz)).collect()
    }

    pub fn assignment(&self, quiz: &str) -> Result<Assignment> {
        let mut terms = self.terms(quiz)?;
        if terms.edition == 0 {
            self.finish_migration(quiz)?;
            terms = self.terms(quiz)?;
        }
        self.assignment_of(self.edition(quiz, terms.edition)?, &terms)
    }

    fn terms(&self, quiz: &str) -> Result<AssignmentTerms> {
        self.records.terms(quiz)?.with_context(|| {
            let advice = course::text::suggest(quiz, self.records.assigned().unwrap_or_default());
            format!("`{quiz}` is not assigned to this class{advice}")
        })
    }

    fn assignment_of(
        &self,
        edition: Arc<QuizEdition>,
        terms: &AssignmentTerms,
    ) -> Result<Assignment> {
        let quiz = edition.quiz();
        Ok(Assignment {
            schedule: terms.schedule.or(quiz.schedule),
            grading: terms.grading,
            is_released: terms.is_released,
            extensions: self.records.extensions(&quiz.id)?.into_iter().collect(),
            closings: self.records.closings(&quiz.id)?.into_iter().collect(),
            edition,
        })
    }

    pub fn seat(&self, assignment: &Assignment, enrolled: EnrolledStudent) -> Result<Seat> {
        let work = self.records.work(enrolled.key, &assignment.quiz().id)?;
        Ok(Seat { clock: assignment.clock(enrolled.key), work, enrolled })
    }

    /// In the roster's order.
    pub fn seats(&self, assignment: &Assignment) -> Result<Vec<Seat>> {
        self.records
            .enrolled_students()?
            .into_iter()
            .map(|enrolled| self.seat(assignment, enrolled))
            .collect()
    }

    /// What is due to the students who have finished.
    pub fn disclosure(&self, assignment: &Assignment, now: Timestamp) -> Result<Disclosure> {
        let usual = Clock { schedule: assignment.schedule, extra_minutes: 0 };
        match usual.review(assignment.quiz().feedback) {
            _ if assignment.is_released => return Ok(Disclosure::Answers),
            Review::Finishing => return Ok(Disclosure::Answers),
            Review::Closing(closes) if closes <= now => {}
            Review::Closing(_) | Review::Release => return Ok(Disclosure::Nothing),
        }
        let keys: BTreeSet<_> =
            assignment.extensions.keys().chain(assignment.closings.keys()).collect();
        for &key in keys.into_iter().filter(|&&key| assignment.clock(key).closes() > Some(now)) {
            let Some(enrolled) = self.records.enrolled(key)? else { continue };
            if self.seat(assignment, enrolled)?.phase(now) != Phase::Finished {
                return Ok(Disclosure::Score);
            }
        }
        Ok(Disclosure::Answers)
    }

    /// What was once shown to a student is not taken back.
    pub fn disclosure_to(
        &self,
        assignment: &Assignment,
        seat: &Seat,
        now: Timestamp,
    ) -> Result<Disclosure> {
        match seat.phase(now) {
            Phase::Finished if seat.shown().is_some() => Ok(Disclosure::Answers),
            Phase::Finished => self.disclosure(assignment, now),
            _ => Ok(Disclosure::Nothing),
        }
    }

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
        let found =
            self.records.grade(seat.enrolled.key, &assignment.quiz().id, assignment.grading)?;
        Ok(found.filter(|(revision, _)| *revision == seat.revision()).map(|(_, grade)| grade))
    }

    /// A grade, if only an empty one, for everybody on the roster: the latest, or as of an earlier grading.
    pub fn grades(&self, assignment: &Assignment, grading: Option<usize>) -> Result<Vec<Grade>> {
        let (quiz, now) = (assignment.quiz(), crate::quiz::now());
        let mut grades = Vec::new();
        for seat in self.seats(assignment)? {
            let grade = match grading {
                None => self.grade(assignment, &seat, now)?,
                Some(number) => {
                    self.records.grade(seat.enrolled.key, &quiz.id, number)?.map(|it| it.1)
                }
            };
            let (phase, student) = (seat.phase(now), seat.enrolled.student);
            grades.push(match (grade, phase) {
                (Some(grade), _) => Grade { student, ..grade },
                (None, Phase::Running { .. }) => {
                    Grade::awaited(student, quiz.total(), Pending::Working)
                }
                (None, Phase::Finished) if grading.is_some() => {
                    Grade::awaited(student, quiz.total(), Pending::Later)
                }
                (None, Phase::Finished) => Grade::awaited(student, quiz.total(), Pending::Unmarked),
                (None, _) => Grade::absent(student, quiz.total()),
            });
        }
        // An earlier grading may have had another total.
        let total =
            grades.iter().find(|it| !it.marks.is_empty()).map_or(quiz.total(), |it| it.possible);
        grades.iter_mut().filter(|it| it.marks.is_empty()).for_each(|it| it.possible = total);
        Ok(grades)
    }
}

impl Assignment {
    pub fn quiz(&self) -> &Quiz {
        self.edition.quiz()
    }

    fn clock(&self, enrolled: i64) -> Clock {
        self.clock_with(enrolled, None, None)
    }

    /// A student's clock, if their extension or their own closing time were another.
    fn clock_with(
        &self,
        enrolled: i64,
        extension: Option<Extension>,
        closes: Option<Timestamp>,
    ) -> Clock {
        let mut schedule = self.schedule;
        if let Some(own) = closes.or(self.closings.get(&enrolled).copied()) {
            schedule.closes = schedule.closes.map(|usual| usual.max(own));
        }
        let extension = extension.or(self.extensions.get(&enrolled).copied()).unwrap_or_default();
        Clock { schedule, extra_minutes: extension.minutes(schedule.minutes) }
    }

    pub fn paper(&self, seat: &Seat) -> Result<Paper<'_>> {
        let (course, quiz) = (&self.edition.course, self.quiz());
        match seat.sheet() {
            Some(sheet) => Paper::new(course, quiz, &sheet.student, &sheet.dealt),
            None => Paper::new(course, quiz, &seat.enrolled.student.id, &Deal::default()),
        }
    }
}

impl Seat {
    pub fn sheet(&self) -> Option<&Sheet> {
        self.work.as_ref().map(|work| &work.sheet)
    }

    /// When the student was shown the answers, unless the instructor has let them go on since.
    pub fn shown(&self) -> Option<Timestamp> {
        self.work.as_ref().filter(|work| !work.is_reopened)?.shown
    }

    fn revision(&self) -> i64 {
        self.work.as_ref().map_or(0, |work| work.revision)
    }

    pub fn phase(&self, now: Timestamp) -> Phase {
        match &self.work {
            Some(work) => work.phase(self.clock, now),
            None => self.clock.phase(None, now),
        }
    }
}

impl Work {
    /// For one who has been shown the answers the quiz is over, whatever becomes of its times.
    fn phase(&self, clock: Clock, now: Timestamp) -> Phase {
        match self.shown {
            Some(shown) if shown <= now && !self.is_reopened => Phase::Finished,
            _ => clock.phase(Some(&self.sheet), now),
        }
    }
}
