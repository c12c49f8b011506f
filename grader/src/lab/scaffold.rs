//! `asif lab new`: files that already work, for an author to change.

use crate::disk;
use anyhow::{Result, ensure};
use clap::ValueEnum;
use course::content::{Course, numbered};
use course::files::Files;
use course::format::is_id;
use include_dir::{Dir, include_dir};
use std::path::{Path, PathBuf};

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

const FIRST_CHAPTER: &str = "01-first-lab";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Scaffold {
    /// A course with one exercise and one quiz
    Course,
    /// An exercise whose answer is a measured fact
    Prediction,
    /// An exercise with options
    Choice,
    /// An exercise whose answer is a new source file
    Rewrite,
    /// An exercise whose answer is a call that makes two builds differ
    Witness,
    /// An exercise with a table and a listing to fill in
    Blanks,
    /// An exercise whose answer is a line of the source
    Line,
    /// An exercise whose answer is a function in assembly
    Assembly,
    /// An exercise that shows a listing, and asks for its C
    Listing,
    /// An exercise whose answer is a pass of the optimizer, in C
    Pass,
    /// An exercise that shows a wrong pass, and asks for a program that it miscompiles
    Conviction,
    /// A quiz on the exercises under quizzes/NAME/, or else on the last chapter
    Quiz,
}

#[derive(Clone, Copy, ValueEnum, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Schema {
    /// exercise.toml
    Exercise,
    /// A file in quizzes/
    Quiz,
}

impl Schema {
    pub fn json(self) -> String {
        match self {
            Schema::Exercise => course::content::schema::of_exercise(),
            Schema::Quiz => course::content::schema::of_quiz(),
        }
    }
}

/// Writes the files, and returns their paths. It replaces none.
pub fn scaffold(template: Scaffold, name: &str, root: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Files::default();
    let root = if template == Scaffold::Course { Path::new(name) } else { root };
    if template == Scaffold::Course {
        ensure!(!root.join("exercises").exists(), "{} is already a course", root.display());
        exercise(
            &mut files,
            Scaffold::Prediction,
            &format!("exercises/{FIRST_CHAPTER}/01-total"),
            "total",
        );
        quiz(&mut files, "first", [("total".into(), "stores".into())]);
    } else {
        addition(&mut files, template, name.trim_end_matches('/'), &disk::course(Some(root))?)?;
    }
    let paths: Vec<_> = files.paths().map(|path| root.join(path)).collect();
    for path in &paths {
        ensure!(!path.exists(), "{} already exists", path.display());
    }
    // They belong to this asif, so they are brought up to date.
    for schema in Schema::value_variants() {
        files.insert(format!("schemas/{schema}.json"), schema.json().into_bytes());
    }
    disk::write_all(&files, root).map(|()| paths)
}

fn addition(files: &mut Files, template: Scaffold, name: &str, course: &Course) -> Result<()> {
    let rule = "letters, digits, `-`, `_` and `.`";
    let last_chapter = course.exercises.last().map_or(FIRST_CHAPTER, |last| &last.chapter);
    if template == Scaffold::Quiz {
        ensure!(is_id(name), "a quiz's ID is made of {rule}");
        ensure!(course.quiz(name).is_err(), "the course already has a quiz `{name}`");
        let own: Vec<_> = course.reserved.iter().filter(|it| it.chapter == name).collect();
        let of_last_chapter =
            course.exercises.iter().filter(|it| own.is_empty() && it.chapter == last_chapter);
        let mut questions = Vec::new();
        for exercise in own.iter().copied().chain(of_last_chapter) {
            let asked = exercise.variant(0)?.questions.into_iter();
            questions.extend(asked.map(|question| (exercise.id().to_owned(), question.id)));
        }
        ensure!(!questions.is_empty(), "the course has no exercise for the quiz to ask");
        quiz(files, name, questions);
        return Ok(());
    }
    let folder = match name.split('/').collect::<Vec<_>>()[..] {
        ["exercises" | "quizzes", _, _] => name.to_owned(),
        [chapter, _] if !["exercises", "quizzes"].contains(&chapter) => format!("exercises/{name}"),
        [_] => format!("exercises/{last_chapter}/{name}"),
        _ => String::new(),
    };
    ensure!(
        folder.split('/').all(is_id),
        "name an exercise NAME, CHAPTER/NAME or quizzes/QUIZ/NAME, with each part made of {rule}"
    );
    let own_name = folder.rsplit('/').next().unwrap_or(name);
    let id = Some(numbered(own_name).1.trim_start_matches(['-', '_'])).filter(|id| is_id(id));
    let id = id.unwrap_or(own_name);
    ensure!(course.any_exercise(id).is_err(), "the course already has an exercise `{id}`");
    exercise(files, template, &folder, id);
    Ok(())
}

fn exercise(files: &mut Files, template: Scaffold, folder: &str, id: &str) {
    for file in TEMPLATES.get_dir(template.to_string()).expect("each kind has a template").files() {
        let (name, text) = (file.path().file_name().unwrap_or_default(), file.contents_utf8());
        let heading = format!("#:schema ../../../schemas/exercise.json\nid = \"{id}\"");
        let text = text.unwrap_or_default().replace("id = \"ID\"", &heading);
        files.insert(format!("{folder}/{}", name.display()), text.into_bytes());
    }
}

fn quiz(files: &mut Files, id: &str, questions: impl IntoIterator<Item = (String, String)>) {
    let mut text = format!(
        "#:schema ../schemas/quiz.json\nversion = 1\nid = \"{id}\"\ntitle = \"Quiz: {id}\"\n\
         minutes = 20\n# Or immediate, after-submit or never.\nfeedback = \"after-close\"\n"
    );
    for (exercise, question) in questions {
        text += &format!("\n[[questions]]\nexercise = \"{exercise}\"\nquestion = \"{question}\"\n");
    }
    files.insert(format!("quizzes/{id}.toml"), text.into_bytes());
}
