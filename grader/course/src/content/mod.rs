//! A course: its exercises, its quizzes and the files of its book, loaded and validated.
//!
//! Loading never compiles anything. A faulty exercise is left out and its fault kept, so that one
//! slip does not close the rest of the course.

mod exercise;
mod orphans;
pub mod quiz;
pub mod schema;
mod variant;

pub use exercise::Exercise;
pub use quiz::{Quiz, Schedule};

use crate::files::Files;
use crate::format::{Document, Fault};
use crate::text::{self, pattern, suggest};
use anyhow::{Result, anyhow};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const MANIFEST: &str = "exercise.toml";

#[derive(Default)]
pub struct Course {
    /// In the order of their folders.
    pub exercises: Vec<Exercise>,
    /// Those under `quizzes/`, which only a quiz can ask: no chapter or study command sees them.
    pub reserved: Vec<Exercise>,
    pub quizzes: Vec<Quiz>,
    pub faults: Vec<Fault>,
    pub files: Files,
    /// Where it was read from, unless it is the built-in course.
    pub root: Option<PathBuf>,
}

impl Course {
    pub const FOLDERS: [&str; 3] = ["exercises", "quizzes", "book"];

    /// `root` is where messages say that the files are.
    pub fn of(files: Files, root: Option<&Path>) -> Course {
        let mut course = Course::without_quizzes(files, root);
        course.load_quizzes();
        course
    }

    pub fn without_quizzes(files: Files, root: Option<&Path>) -> Course {
        let mut course = Course { files, root: root.map(Path::to_owned), ..Course::default() };
        course.load_exercises();
        course
    }

    /// The files that `quiz` is made of: its own, and those of the exercises that it asks and that they borrow from.
    pub fn files_of(&self, quiz: &Quiz) -> Files {
        let used = self.all_exercises().filter(|exercise| quiz.uses(exercise.id()));
        let lenders = used
            .clone()
            .flat_map(|it| &it.borrowed)
            .filter_map(|it| self.exercise(&it.exercise).ok());
        let folders: Vec<_> =
            used.chain(lenders).map(|exercise| format!("{}/", exercise.folder)).collect();
        let mut files = Files::default();
        for path in self.files.paths() {
            let is_in_use = folders.iter().any(|folder| path.starts_with(folder));
            if is_in_use || self.shown_path(path) == quiz.document.path {
                files.insert(path, self.files.bytes(path).unwrap_or_default().to_vec());
            }
        }
        files
    }

    pub fn exercise(&self, id: &str) -> Result<&Exercise> {
        self.find("exercise", id, self.exercises.iter(), Exercise::id)
    }

    /// An exercise, even one that is reserved for quizzes.
    pub fn any_exercise(&self, id: &str) -> Result<&Exercise> {
        self.find("exercise", id, self.all_exercises(), Exercise::id)
    }

    pub fn all_exercises(&self) -> impl Iterator<Item = &Exercise> + Clone {
        self.exercises.iter().chain(&self.reserved)
    }

    pub fn quiz(&self, id: &str) -> Result<&Quiz> {
        self.find("quiz", id, self.quizzes.iter(), |quiz| &quiz.id)
    }

    fn find<'a, T>(
        &self,
        kind: &str,
        id: &str,
        all: impl Iterator<Item = &'a T> + Clone,
        id_of: fn(&T) -> &str,
    ) -> Result<&'a T> {
        all.clone().find(|each| id_of(each) == id).ok_or_else(|| {
            let sound = if self.faults.is_empty() { "" } else { " that loads without a fault" };
            anyhow!("there is no {kind} `{id}`{sound}{}", suggest(id, all.map(id_of)))
        })
    }

    /// The exercises, a chapter at a time, with the chapter's title.
    pub fn chapters(&self) -> impl Iterator<Item = (String, &[Exercise])> {
        let chapters = self.exercises.chunk_by(|one, next| one.chapter == next.chapter);
        let summary = self.files.text("book/src/SUMMARY.md").unwrap_or_default();
        chapters.map(move |exercises| (chapter_title(&exercises[0].chapter, &summary), exercises))
    }

    /// A file of the course as messages name it.
    pub fn shown_path(&self, path: &str) -> String {
        self.root.as_deref().unwrap_or(Path::new("")).join(path).display().to_string()
    }

    fn document(&self, path: &str) -> Result<Document, Fault> {
        let shown = self.shown_path(path);
        let Some(bytes) = self.files.bytes(path) else {
            let folder = path.strip_suffix(&format!("/{MANIFEST}")).unwrap_or(path);
            return Err(Fault::of(&self.shown_path(folder), &format!("has no {MANIFEST}")));
        };
        match text::garbled_line(bytes) {
            Some(line) => {
                Err(Fault::of(&shown, &format!("line {line} is not UTF-8; save the file as UTF-8")))
            }
            None => Ok(Document { path: shown, text: text::decode(bytes) }),
        }
    }

    fn load_exercises(&mut self) {
        (self.exercises, self.reserved) =
            (self.load_under("exercises"), self.load_under("quizzes"));
        if self.exercises.is_empty() && self.faults.is_empty() {
            let message = format!("holds no CHAPTER/NAME/{MANIFEST}");
            self.faults.push(Fault::of(&self.shown_path("exercises"), &message));
        }
        self.drop_duplicates();
        let mut borrowed: Vec<_> =
            self.all_exercises().map(|it| it.borrow_from(&self.exercises)).collect();
        // One that cannot have what it borrows is dropped, like any other with a fault.
        borrowed.reverse();
        for exercises in [&mut self.exercises, &mut self.reserved] {
            exercises.retain_mut(|exercise| {
                let own = borrowed.pop().expect("there is one for each");
                own.map(|it| exercise.lend(it)).map_err(|fault| self.faults.push(fault)).is_ok()
            });
        }
    }

    fn load_under(&mut self, top: &str) -> Vec<Exercise> {
        let mut exercises = Vec::new();
        for folder in self.exercise_folders(top) {
            let document = self.document(&format!("{folder}/{MANIFEST}"));
            match document.and_then(|document| Exercise::load(&self.files, &folder, document)) {
                Ok(exercise) => exercises.push(exercise),
                Err(fault) => self.faults.push(fault),
            }
        }
        exercises
    }

    /// The folders that hold an exercise, or a subject that belongs to none, with `2-x` before `10-x`.
    fn exercise_folders(&self, top: &str) -> Vec<String> {
        let is_exercise = |folder: &Path| {
            self.files.bytes(&format!("{top}/{}/{MANIFEST}", folder.display())).is_some()
        };
        let folders = self.files.under(top).filter_map(|path| {
            let (folder, name) = path.rsplit_once('/')?;
            let is_stray =
                name.starts_with("subject.") && !Path::new(folder).ancestors().any(is_exercise);
            (name == MANIFEST || is_stray).then_some(folder)
        });
        let ordered: BTreeSet<(Vec<_>, &str)> =
            folders.map(|folder| (folder.split('/').map(numbered).collect(), folder)).collect();
        ordered.into_iter().map(|(_, folder)| format!("{top}/{folder}")).collect()
    }

    /// Neither of two exercises with one ID is kept, since an answer could be meant for either.
    fn drop_duplicates(&mut self) {
        let (mut first_paths, mut duplicated) = (BTreeMap::new(), BTreeSet::new());
        for exercise in self.exercises.iter().chain(&self.reserved) {
            let (id, document) = (exercise.id(), &exercise.document);
            if let Some(other) = first_paths.insert(id, &document.path) {
                let message = format!("duplicate exercise ID `{id}`; {other} has it too");
                self.faults.push(document.fault(exercise.file.id.span(), &message));
                duplicated.insert(id.to_owned());
            }
        }
        for exercises in [&mut self.exercises, &mut self.reserved] {
            exercises.retain(|exercise| !duplicated.contains(exercise.id()));
        }
    }

    fn load_quizzes(&mut self) {
        let is_quiz =
            |name: &&str| name.ends_with(".toml") && !name.ends_with(&format!("/{MANIFEST}"));
        let names = self.files.under("quizzes").filter(is_quiz);
        let documents: Vec<_> =
            names.map(|name| self.document(&format!("quizzes/{name}"))).collect();
        for document in documents {
            match document.and_then(|document| Quiz::load(document, self)) {
                Ok(quiz) => self.quizzes.push(quiz),
                Err(fault) => self.faults.push(fault),
            }
        }
    }
}

/// A folder's name as its leading number and the rest. Names without a number come last.
pub fn numbered(name: &str) -> (u64, &str) {
    let rest = name.trim_start_matches(|c: char| c.is_ascii_digit());
    (name[..name.len() - rest.len()].parse().unwrap_or(u64::MAX), rest)
}

/// What the book calls its page of the same name. With none, `07-leaving-the-loop` is "Leaving the loop".
fn chapter_title(folder: &str, summary: &str) -> String {
    let mut links = pattern!(r"\[([^\]]+)\]\((?:\./)?([^)]+)\.md\)").captures_iter(summary);
    if let Some(link) = links.find(|link| link[2] == *folder) {
        return link[1].to_owned();
    }
    let words = numbered(folder).1.replace(['-', '_'], " ");
    let mut letters = words.trim().chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => format!("Chapter {folder}"),
    }
}
