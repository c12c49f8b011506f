//! A class: a roster, the quizzes assigned to it, and everybody's work, kept in one file.
//!
//! The commands and the server share that file and nothing else, so a command takes effect on a
//! running server at once. Here are the rules; `records` stores, and `server` and the pages show.

mod instructor_page;
mod layout;
mod marking;
mod records;
mod server;
mod statistics;
mod student_page;
mod throttle;

pub use records::{Extension, Pupil, Records};
pub use server::serve;

use crate::course::{Course, Quiz, Schedule};
use crate::quiz::{Clock, Deal, Grade, Marker, Paper, Phase, Sheet};
use anyhow::{Result, ensure};
use jiff::Timestamp;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub struct Class {
    pub records: Records,
    pub marker: Marker,
    root: Option<PathBuf>,
    edition: Mutex<Edition>,
}

/// The course as it was last read. A server reads it again only when the instructor assigns or
/// regrades, so that an edit half made cannot reach a student.
#[derive(Clone)]
pub struct Edition {
    pub course: Arc<Course>,
    number: i64,
}

/// A quiz on the terms that this class has.
pub struct Assignment<'a> {
    pub course: &'a Course,
    pub quiz: &'a Quiz,
    pub schedule: Schedule,
    is_released: bool,
    extensions: Vec<(i64, Extension)>,
    edition: i64,
}

/// One student's place in one quiz.
pub struct Seat {
    pub pupil: Pupil,
    pub clock: Clock,
    pub sheet: Option<Sheet>,
    /// How often the sheet has changed.
    revision: i64,
}

impl Class {
    /// `root` replaces the course that the class was made with.
    pub fn open(path: &Path, root: Option<&Path>) -> Result<Class> {
        let records = Records::open(path)?;
        let about = records.about()?;
        let root = root.map(Path::to_owned).or(about.course);
        let course = Arc::new(Course::open(root.as_deref())?);
        let edition = Mutex::new(Edition { course, number: about.edition });
        Ok(Class { records, marker: Marker::default(), root, edition })
    }

    pub fn edition(&self) -> Result<Edition> {
        let number = self.records.about()?.edition;
        let mut edition = self.edition.lock().unwrap_or_else(PoisonError::into_inner);
        if number > edition.number {
            *edition = Edition { course: Arc::new(Course::open(self.root.as_deref())?), number };
        }
        Ok(edition.clone())
    }

    pub fn assignments<'a>(&self, edition: &'a Edition) -> Result<Vec<Assignment<'a>>> {
        self.records.assigned()?.iter().map(|quiz| self.assignment(edition, quiz)).collect()
    }

    pub fn assignment<'a>(&self, edition: &'a Edition, quiz: &str) -> Result<Assignment<'a>> {
        let quiz = edition.course.quiz(quiz)?;
        let Some((own, is_released)) = self.records.terms(&quiz.id)? else {
            anyhow::bail!("`{}` is not assigned to this class", quiz.id);
        };
        Ok(Assignment {
            schedule: own.or(quiz.schedule),
            extensions: self.records.extensions(&quiz.id)?,
            course: &edition.course,
            edition: edition.number,
            is_released,
            quiz,
        })
    }

    /// Assigns a quiz, or changes those of its times that are given.
    pub fn assign(&self, quiz: &str, times: Schedule) -> Result<Schedule> {
        let edition = self.edition()?;
        let quiz = edition.course.quiz(quiz)?;
        self.assignments(&edition)?;
        let own = times.or(self.records.terms(&quiz.id)?.unwrap_or_default().0);
        let schedule = own.or(quiz.schedule);
        ensure!(!schedule.is_backwards(), "the quiz would close before it opens");
        self.records.assign(&quiz.id, own).map(|()| schedule)
    }

    pub fn seat(&self, assignment: &Assignment, pupil: Pupil) -> Result<Seat> {
        let (revision, sheet) = self.records.sheet(pupil.key, &assignment.quiz.id)?.unzip();
        Ok(Seat {
            clock: assignment.clock(pupil.key),
            sheet,
            revision: revision.unwrap_or(0),
            pupil,
        })
    }

    /// In the roster's order.
    pub fn seats(&self, assignment: &Assignment) -> Result<Vec<Seat>> {
        self.records.pupils()?.into_iter().map(|pupil| self.seat(assignment, pupil)).collect()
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
        let found = self.records.grade(seat.pupil.key, &assignment.quiz.id, None)?;
        Ok(found.filter(|(revision, _)| *revision == seat.revision).map(|(_, grade)| grade))
    }

    /// A grade, if only an empty one, for everybody on the roster: the latest, or as of one grading.
    pub fn grades(&self, assignment: &Assignment, grading: Option<usize>) -> Result<Vec<Grade>> {
        let (quiz, now) = (assignment.quiz, crate::quiz::now());
        let of = |seat: Seat| {
            let grade = match grading {
                None => self.grade(assignment, &seat, now)?,
                Some(_) => self.records.grade(seat.pupil.key, &quiz.id, grading)?.map(|it| it.1),
            };
            let student = seat.pupil.student;
            Ok(match grade {
                Some(grade) => Grade { student, ..grade },
                None => Grade::absent(student, quiz.total()),
            })
        };
        self.seats(assignment)?.into_iter().map(of).collect()
    }
}

impl Assignment<'_> {
    fn clock(&self, pupil: i64) -> Clock {
        let own = self.extensions.iter().find(|(key, _)| *key == pupil);
        let extra_minutes = own.map_or(0, |(_, it)| it.minutes(self.schedule.minutes));
        Clock { schedule: self.schedule, extra_minutes }
    }

    /// Whether students who have finished may see their scores and the answers.
    pub fn allows_review(&self, now: Timestamp) -> bool {
        let extras = self.extensions.iter().map(|(key, _)| self.clock(*key).extra_minutes);
        let slowest = Clock { schedule: self.schedule, extra_minutes: extras.max().unwrap_or(0) };
        self.is_released || slowest.allows_review(self.quiz.feedback, now)
    }

    pub fn paper(&self, seat: &Seat) -> Result<Paper<'_>> {
        match &seat.sheet {
            Some(sheet) => Paper::new(self.course, self.quiz, &sheet.student, &sheet.dealt),
            None => Paper::new(self.course, self.quiz, &seat.pupil.student.id, &Deal::default()),
        }
    }
}

impl Seat {
    pub fn phase(&self, now: Timestamp) -> Phase {
        self.clock.phase(self.sheet.as_ref(), now)
    }
}
