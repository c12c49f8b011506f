//! Files that nothing uses. They stop nothing from loading, but one is usually a slip: a hidden
//! driver that no question names, or a chapter left out of the summary.

use super::{Course, MANIFEST};
use crate::format::Fault;
use crate::peers::record;

impl Course {
    pub fn orphans(&self) -> Vec<Fault> {
        let files = self
            .files
            .paths()
            .filter_map(|path| Some(Fault::of(&self.shown_path(path), self.why_orphaned(path)?)));
        // A quiz that did not load may be the one that asks it.
        let unasked = self.reserved.iter().filter(|exercise| {
            self.faults.is_empty() && self.quizzes.iter().all(|quiz| !quiz.uses(exercise.id()))
        });
        let message = "this exercise is under quizzes/, but no quiz asks it";
        files.chain(unasked.map(|it| it.document.fault(it.file.id.span(), message))).collect()
    }

    fn why_orphaned(&self, path: &str) -> Option<&'static str> {
        let (folder, name) = path.rsplit_once('/')?;
        if path.starts_with("book/") {
            let is_chapter = path.starts_with("book/src/") && name.ends_with(".md");
            let is_lost = is_chapter
                && !["SUMMARY.md", "404.md"].contains(&name)
                && !self.mentions("book", path, name);
            return is_lost.then_some("this chapter is an orphan: SUMMARY.md does not list it");
        }
        let is_own =
            |exercise: &&super::Exercise| path.starts_with(&format!("{}/", exercise.folder));
        let is_note = name.ends_with(".md") || name.ends_with('~');
        let in_book = format!("{}/{name}", folder.rsplit('/').next()?);
        if name == MANIFEST || is_note || self.mentions("book", path, &in_book) {
            return None;
        }
        let Some(exercise) = self.all_exercises().find(is_own) else {
            // It may belong to an exercise whose fault has been reported.
            let is_quiz = path.starts_with("quizzes/") && name.ends_with(".toml");
            let is_lost = !is_quiz && self.faults.is_empty();
            return is_lost.then_some(
                "this file is an orphan: it is in no exercise's folder, and is no quiz",
            );
        };
        let is_unit = [&exercise.subject, &exercise.driver]
            .into_iter()
            .chain(&exercise.others)
            .any(|unit| unit.name == name);
        let is_lost =
            !is_unit && name != record::FILE && !self.mentions(&exercise.folder, path, name);
        is_lost.then_some("this file is an orphan: no question names it, and no source includes it")
    }

    /// Whether a file under `folder`, other than `path`, has these words.
    fn mentions(&self, folder: &str, path: &str, words: &str) -> bool {
        let others = self.files.under(folder).map(|name| format!("{folder}/{name}"));
        let mut others = others
            .filter(|other| other != path && !other.ends_with(record::FILE))
            .filter_map(|it| self.files.bytes(&it));
        others.any(|bytes| str::from_utf8(bytes).is_ok_and(|text| text.contains(words)))
    }
}
