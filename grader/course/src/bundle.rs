//! A course as a site carries it to the browser: what study needs, and nothing of any quiz.

use crate::api::Homes;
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
pub const ENGINE_MARK: &str = concat!("asif engine ", env!("CARGO_PKG_VERSION"), ", protocol 1.");

#[derive(Serialize, Deserialize)]
struct Bundle {
    files: BTreeMap<String, String>,
    homes: Homes,
}

/// An author's notes and backups stay behind too.
pub fn pack(course: &Course, homes: Homes) -> Result<String> {
    let mut files = BTreeMap::new();
    for path in course.exercises.iter().flat_map(|it| it.paths()).chain([SUMMARY.into()]) {
        if let Some(text) = course.files.text(&path) {
            files.insert(path, text);
        }
    }
    FORMAT.print(&Bundle { files, homes })
}

pub fn unpack(json: &str) -> Result<(Course, Homes)> {
    let bundle: Bundle = FORMAT.parse(json)?;
    let mut files = Files::default();
    for (path, text) in bundle.files {
        files.insert(path, text.into_bytes());
    }
    Ok((Course::of(files, None), bundle.homes))
}
