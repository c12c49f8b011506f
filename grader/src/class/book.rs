//! The class's own copy of the course, and the book that is built from it.
//!
//! The copy follows the course's folder whenever the class is served, but for the exercises that are
//! homework. Those stay as students were shown them, until a regrading.

use super::Class;
use super::homework::Homework;
use super::homework_terms::Origin;
use super::quiz::faults;
use crate::book::{BookKind, Publisher, scripts};
use crate::lab::Lab;
use anyhow::{Result, bail};
use course::api::Homes;
use course::content::Course;
use course::files::Files;
use jiff::Timestamp;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

pub struct Book {
    edition: i64,
    pub course: Course,
    site: Mutex<Option<Arc<Site>>>,
}

/// The book's files, the same for every student.
pub struct Site {
    closed: BTreeSet<String>,
    pub files: Files,
    pub homes: Homes,
}

impl Class {
    pub(super) fn book(&self) -> Result<Arc<Book>> {
        let mut kept = self.book.lock().unwrap_or_else(PoisonError::into_inner);
        let mut edition = self.records.about()?.book;
        if edition == 0 {
            self.records.replace_book(&self.folder()?.files)?;
            edition = self.records.about()?.book;
        }
        if let Some(book) = kept.as_ref().filter(|book| book.edition == edition) {
            return Ok(book.clone());
        }
        let course = Course::without_quizzes(self.records.files(edition)?, self.root.as_deref());
        Ok(kept.insert(Arc::new(Book { edition, course, site: Mutex::default() })).clone())
    }

    /// Takes the edits that may be taken. Gives the IDs of the homework whose edits are not.
    pub fn refresh_book(&self) -> Result<Vec<String>> {
        let folder = self.folder()?;
        if self.records.about()?.book == 0 {
            return self.records.replace_book(&folder.files).map(|()| Vec::new());
        }
        let kept = self.records.files(self.records.about()?.book)?;
        if kept == folder.files {
            return Ok(Vec::new());
        } else if !folder.faults.is_empty() {
            bail!("the course has faults:{}", faults(&folder));
        }
        let proposed = self.proposed_book(&folder, &BTreeSet::new())?;
        if proposed.files != kept {
            self.records.replace_book(&proposed.files)?;
        }
        let is_edited = |id: &&str| files_of(&folder, id) != files_of(&proposed, id);
        let edited =
            self.records.homework()?.into_iter().filter(|it| it.exercises().iter().any(is_edited));
        Ok(edited.map(|it| it.id).collect())
    }

    /// The `folder`'s course, with each exercise of homework as the class has it, unless it is `renewed`.
    pub(super) fn proposed_book(
        &self,
        folder: &Course,
        renewed: &BTreeSet<&str>,
    ) -> Result<Course> {
        let (kept, homework) = (self.book()?, self.records.homework()?);
        let pinned: BTreeSet<_> = homework.iter().flat_map(|it| it.exercises()).collect();
        let pinned: Vec<_> = pinned.difference(renewed).collect();
        let displaced: BTreeSet<_> =
            pinned.iter().flat_map(|id| files_of(folder, id)).map(|it| it.0).collect();
        let mut files = Files::default();
        for path in folder.files.paths().filter(|path| !displaced.contains(path)) {
            files.insert(path, folder.files.bytes(path).unwrap_or_default().to_vec());
        }
        for (path, bytes) in pinned.iter().flat_map(|id| files_of(&kept.course, id)) {
            files.insert(path, bytes.to_vec());
        }
        Ok(Course::without_quizzes(files, self.root.as_deref()))
    }

    /// A chapter that the instructor has closed opens for everybody once it is some section's homework.
    pub(super) fn closed_chapters(
        &self,
        homework: &[Homework],
        now: Timestamp,
    ) -> Result<BTreeSet<String>> {
        let mut closed = self.records.about()?.settings.closed_chapters;
        for Homework { terms, .. } in homework {
            let schedules = terms.audience.schedules(terms.schedule);
            if let Origin::Chapter(chapter) = &terms.origin
                && schedules.iter().any(|(_, times)| times.opens.is_none_or(|opens| opens <= now))
            {
                closed.remove(chapter);
            }
        }
        Ok(closed)
    }
}

impl Book {
    /// It is built when it is first wanted, and again when other chapters are `closed`.
    pub fn site(&self, lab: &Lab, closed: &BTreeSet<String>) -> Result<Arc<Site>> {
        let mut kept = self.site.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(site) = kept.as_ref().filter(|site| site.closed == *closed) {
            return Ok(site.clone());
        }
        let mut files =
            Publisher { course: &self.course, lab, edition: BookKind::Class { closed } }.build()?;
        scripts::add_for_a_server(&mut files);
        Ok(kept
            .insert(Arc::new(Site { closed: closed.clone(), homes: Homes::of(&files), files }))
            .clone())
    }
}

/// The paths and the contents of all that is in an exercise's folder.
fn files_of<'a>(course: &'a Course, exercise: &str) -> Vec<(&'a str, &'a [u8])> {
    let Ok(folder) = course.any_exercise(exercise).map(|it| it.path_of("")) else {
        return Vec::new();
    };
    let paths = course.files.paths().filter(|path| path.starts_with(&folder));
    paths.map(|path| (path, course.files.bytes(path).unwrap_or_default())).collect()
}
