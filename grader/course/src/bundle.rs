//! A course as a site carries it to the browser: what study needs, and nothing of any quiz.

use crate::api::{Homes, Scope};
use crate::content::Course;
use crate::files::Files;
use crate::text::JsonFormat;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const FORMAT: JsonFormat = JsonFormat { name: "asif-bundle", version: 1 };
const SUMMARY: &str = "book/src/SUMMARY.md";

/// These words are in every engine that can read this bundle and answer these pages. The number
/// changes when either would fail with an older engine.
pub const ENGINE_MARK: &str = concat!("asif engine ", env!("CARGO_PKG_VERSION"), ", protocol 5.");

#[derive(Serialize, Deserialize)]
pub struct Bundle {
    /// For each exercise's ID, its files by their paths. An author's notes and backups stay behind.
    exercises: BTreeMap<String, BTreeMap<String, String>>,
    summary: String,
    pub homes: Homes,
}

impl Bundle {
    pub fn of(course: &Course, homes: Homes) -> Bundle {
        let mut exercises = BTreeMap::new();
        for exercise in &course.exercises {
            let file = |path: String| course.files.text(&path).map(|text| (path, text));
            exercises.insert(exercise.id().to_owned(), exercise.paths().filter_map(file).collect());
        }
        Bundle { exercises, summary: course.files.text(SUMMARY).unwrap_or_default(), homes }
    }

    pub fn parse(json: &str) -> Result<Bundle> {
        FORMAT.parse(json)
    }

    pub fn to_json(&self) -> Result<String> {
        FORMAT.print(self)
    }

    /// So much of the course. To load all of it takes a phone longer than to grade an answer.
    pub fn load(&self, scope: &Scope) -> Course {
        let mut files = Files::default();
        for (id, own) in &self.exercises {
            if scope.includes(id) {
                own.iter().for_each(|(path, text)| files.insert(path, text.clone().into_bytes()));
            }
        }
        files.insert(SUMMARY, self.summary.clone().into_bytes());
        Course::without_quizzes(files, None)
    }
}
