//! A course: its exercises, its quizzes and the files of its book, loaded and validated.
//!
//! Loading never compiles anything. A faulty exercise is left out and its fault kept, so that one
//! slip does not close the rest of the course.

mod exercise;
pub mod fact;
mod fault;
mod files;
mod format;
mod parameters;
mod question;
mod quiz;
mod variant;

pub use exercise::Exercise;
pub use fact::{Condition, Fact};
pub use fault::{Document, Fault};
pub use files::Files;
pub use question::{Choice, Kind, Question, Rewrite, Truth, Witness};
pub use quiz::Quiz;
pub use variant::Variant;

use crate::text::suggest;
use anyhow::{Result, anyhow, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const MANIFEST: &str = "exercise.toml";

#[derive(Default)]
pub struct Course {
    /// In the order of their folders.
    pub exercises: Vec<Exercise>,
    pub quizzes: Vec<Quiz>,
    pub faults: Vec<Fault>,
    pub files: Files,
    /// Where it was read from, unless it is the built-in course.
    pub root: Option<PathBuf>,
}

impl Course {
    /// The course in `root`, or the built-in one.
    pub fn open(root: Option<&Path>) -> Result<Course> {
        let files = root.map_or_else(|| Ok(Files::built_in()), read_files)?;
        let mut course = Course { files, root: root.map(Path::to_owned), ..Course::default() };
        course.load_exercises();
        course.load_quizzes();
        Ok(course)
    }

    pub fn exercise(&self, id: &str) -> Result<&Exercise> {
        self.exercises.iter().find(|exercise| exercise.id() == id).ok_or_else(|| {
            let advice = suggest(id, self.exercises.iter().map(Exercise::id));
            let sound = if self.faults.is_empty() { "" } else { " that loads without a fault" };
            anyhow!("there is no exercise `{id}`{sound}{advice}")
        })
    }

    /// The exercises, a chapter at a time, with the chapter's title.
    pub fn chapters(&self) -> impl Iterator<Item = (String, &[Exercise])> {
        let chapters = self.exercises.chunk_by(|one, next| one.chapter == next.chapter);
        chapters.map(|exercises| (chapter_title(&exercises[0].chapter), exercises))
    }

    /// A file of the course as messages name it.
    pub fn shown_path(&self, path: &str) -> String {
        self.root.as_deref().unwrap_or(Path::new("")).join(path).display().to_string()
    }

    fn document(&self, path: &str) -> Option<Document> {
        Some(Document { path: self.shown_path(path), text: self.files.text(path)? })
    }

    fn load_exercises(&mut self) {
        for folder in self.exercise_folders() {
            let loaded = match self.document(&format!("{folder}/{MANIFEST}")) {
                Some(document) => Exercise::load(&self.files, &folder, document),
                None => Err(Fault::of(&self.shown_path(&folder), &format!("has no {MANIFEST}"))),
            };
            match loaded {
                Ok(exercise) => self.exercises.push(exercise),
                Err(fault) => self.faults.push(fault),
            }
        }
        if self.exercises.is_empty() && self.faults.is_empty() {
            let message = format!("holds no CHAPTER/NAME/{MANIFEST}");
            self.faults.push(Fault::of(&self.shown_path("exercises"), &message));
        }
        self.drop_duplicates();
    }

    /// The folders that hold an exercise, or a subject that belongs to none, with `2-x` before `10-x`.
    fn exercise_folders(&self) -> Vec<String> {
        let is_exercise = |folder: &Path| {
            self.files.bytes(&format!("exercises/{}/{MANIFEST}", folder.display())).is_some()
        };
        let folders = self.files.under("exercises").filter_map(|path| {
            let (folder, name) = path.rsplit_once('/')?;
            let is_stray =
                name.starts_with("subject.") && !Path::new(folder).ancestors().any(is_exercise);
            (name == MANIFEST || is_stray).then_some(folder)
        });
        let ordered: BTreeSet<(Vec<_>, &str)> =
            folders.map(|folder| (folder.split('/').map(numbered).collect(), folder)).collect();
        ordered.into_iter().map(|(_, folder)| format!("exercises/{folder}")).collect()
    }

    /// Neither of two exercises with one ID is kept, since an answer could be meant for either.
    fn drop_duplicates(&mut self) {
        let (mut first_paths, mut duplicated) = (BTreeMap::new(), BTreeSet::new());
        for exercise in &self.exercises {
            let (id, document) = (exercise.id(), &exercise.document);
            if let Some(other) = first_paths.insert(id, &document.path) {
                let message = format!("duplicate exercise ID `{id}`; {other} has it too");
                self.faults.push(document.fault(exercise.file.id.span(), &message));
                duplicated.insert(id.to_owned());
            }
        }
        self.exercises.retain(|exercise| !duplicated.contains(exercise.id()));
    }

    fn load_quizzes(&mut self) {
        let names = self.files.under("quizzes").filter(|name| name.ends_with(".toml"));
        let documents: Vec<_> =
            names.filter_map(|name| self.document(&format!("quizzes/{name}"))).collect();
        for document in documents {
            match Quiz::load(&document, self) {
                Ok(quiz) => self.quizzes.push(quiz),
                Err(fault) => self.faults.push(fault),
            }
        }
    }
}

fn read_files(root: &Path) -> Result<Files> {
    let shown = root.display();
    ensure!(root.is_dir(), "cannot open the course {shown}: there is no such folder");
    ensure!(
        root.join("exercises").is_dir(),
        "{shown} is not a course: it has no exercises/ folder"
    );
    let mut files = Files::default();
    for folder in ["exercises", "quizzes", "book"] {
        if root.join(folder).is_dir() {
            files.read_folder(root, folder)?;
        }
    }
    Ok(files)
}

/// A folder's name as its leading number and the rest. Names without a number come last.
fn numbered(name: &str) -> (u64, &str) {
    let rest = name.trim_start_matches(|c: char| c.is_ascii_digit());
    (name[..name.len() - rest.len()].parse().unwrap_or(u64::MAX), rest)
}

/// `07-leaving-the-loop` is "Leaving the loop".
fn chapter_title(folder: &str) -> String {
    let words = numbered(folder).1.replace(['-', '_'], " ");
    let mut letters = words.trim().chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => format!("Chapter {folder}"),
    }
}
