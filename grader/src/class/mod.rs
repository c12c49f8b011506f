//! A class: a roster, the quizzes and homework assigned to it, and everybody's work, kept in one file.
//!
//! The commands and the server share that file and nothing else, so a command takes effect on a
//! running server at once. `records` stores. The rules are in `quiz`, `homework` and `study`, which is
//! the book as one student has it. Staff change things at the `desk`, and their `rulings` are laid over
//! the work. `term` adds it all up, and `server` and `pages` show it.

mod audience;
mod book;
pub mod desk;
pub mod export;
mod homework;
mod homework_terms;
pub mod insight;
mod likeness;
mod moment;
mod pages;
mod quiz;
mod records;
pub mod rulings;
mod server;
mod settings;
pub mod staff;
mod study;
pub mod term;

pub use homework::Homework;
pub use homework_terms::Penalty;
pub use quiz::{Assignment, Drift, Grant, GrantEffect, Seat};
pub use records::{EnrolledStudent, Extension, Late, Records};
pub use server::serve;

use crate::disk;
use anyhow::{Result, anyhow};
use book::Book;
use course::content::Course;
use quiz::QuizEdition;
use rulings::Rulings;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub struct Class {
    pub records: Records,
    /// The course's folder, unless it is the built-in one.
    root: Option<PathBuf>,
    editions: Mutex<HashMap<i64, Arc<QuizEdition>>>,
    book: Mutex<Option<Arc<Book>>>,
}

/// Anything that has a score.
pub enum Assigned {
    Quiz(Assignment),
    Homework(Homework),
}

impl Class {
    /// `root` replaces the course that the class was made with.
    pub fn open(path: &Path, root: Option<&Path>) -> Result<Class> {
        let records = Records::open(path)?;
        let root = root.map(Path::to_owned).or(records.about()?.course);
        let (editions, book) = Default::default();
        Ok(Class { records, root, editions, book })
    }

    pub fn find(&self, id: &str) -> Result<Option<Assigned>> {
        if let Some(terms) = self.records.terms(id)? {
            return Ok(Some(Assigned::Quiz(self.assignment_on(id, terms)?)));
        }
        let terms = self.records.homework()?.into_iter().find(|it| it.id == id);
        terms.map(|terms| self.homework_of(terms).map(Assigned::Homework)).transpose()
    }

    pub fn assigned(&self, id: &str) -> Result<Assigned> {
        self.find(id)?.ok_or_else(|| self.unassigned(id))
    }

    /// In the order in which they are first due. What has no date comes last.
    pub fn all_assigned(&self) -> Result<Vec<Assigned>> {
        let quizzes = self.assignments()?.into_iter().map(Assigned::Quiz);
        let mut all: Vec<_> =
            quizzes.chain(self.homework()?.into_iter().map(Assigned::Homework)).collect();
        all.sort_by_cached_key(|it| {
            let first = it.schedules().iter().filter_map(|(_, times)| times.closes).min();
            (first.is_none(), first)
        });
        Ok(all)
    }

    fn unassigned(&self, id: &str) -> anyhow::Error {
        let homework = self.records.homework().unwrap_or_default().into_iter().map(|it| it.id);
        let known = self.records.assigned().unwrap_or_default().into_iter().chain(homework);
        anyhow!(
            "`{}` is not assigned to this class{}",
            course::text::excerpt(id),
            course::text::suggest(id, known)
        )
    }

    fn folder(&self) -> Result<Course> {
        disk::course(self.root.as_deref())
    }
}

impl Assigned {
    pub fn id(&self) -> &str {
        match self {
            Assigned::Quiz(it) => &it.quiz().id,
            Assigned::Homework(it) => &it.terms.id,
        }
    }

    pub fn title(&self) -> &str {
        match self {
            Assigned::Quiz(it) => &it.quiz().title,
            Assigned::Homework(it) => &it.terms.title,
        }
    }

    pub fn possible(&self) -> f64 {
        match self {
            Assigned::Quiz(it) => it.quiz().total(),
            Assigned::Homework(it) => it.terms.possible(),
        }
    }

    pub fn category(&self) -> &str {
        match self {
            Assigned::Quiz(it) => it.policy.category.as_deref().unwrap_or(settings::QUIZZES),
            Assigned::Homework(it) => it.terms.category.as_deref().unwrap_or(settings::HOMEWORK),
        }
    }

    /// Every question that some student may be asked.
    pub fn questions(&self) -> Vec<&str> {
        match self {
            Assigned::Quiz(it) => it.quiz().questions().collect(),
            Assigned::Homework(it) => it.terms.questions().collect(),
        }
    }

    pub fn includes(&self, enrolled: &EnrolledStudent) -> bool {
        match self {
            Assigned::Quiz(it) => it.includes(enrolled),
            Assigned::Homework(it) => it.includes(enrolled),
        }
    }

    fn rulings(&self) -> &Rulings {
        match self {
            Assigned::Quiz(it) => &it.rulings,
            Assigned::Homework(it) => &it.rulings,
        }
    }

    fn schedules(&self) -> Vec<(Option<&str>, course::content::Schedule)> {
        match self {
            Assigned::Quiz(it) => it.policy.audience.schedules(it.schedule),
            Assigned::Homework(it) => it.terms.audience.schedules(it.terms.schedule),
        }
    }
}
