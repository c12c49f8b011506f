//! An exercise's folder, loaded and checked: a template from which variants are drawn.

use crate::files::Files;
use crate::format::exercise::ExerciseFile;
use crate::format::values::{Text, scalar};
use crate::format::{Document, Fault, Parameters};
use crate::kinds::{self, Keys};
use crate::peers::record::{self, RecordFile};
use crate::question::{Borrowed, Variant};
use crate::text::suggest;
use base::{Source, checking};
use std::sync::{Arc, Mutex};
use std::{collections::BTreeSet, time::Duration};
use strum::VariantNames;
use toml::{Spanned, Value};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(3);
const MAX_TIMEOUT_SECONDS: f64 = 600.0;
const SOURCE_EXTENSIONS: [&str; 4] = ["c", "cpp", "cc", "ir"];
const HEADER_EXTENSIONS: [&str; 5] = [".h", ".hh", ".hpp", ".inc", ".def"];

#[derive(Debug)]
pub struct Exercise {
    /// The name of the folder under `exercises/`.
    pub chapter: String,
    pub(super) folder: String,
    pub parameters: Parameters,
    pub document: Document,
    pub(super) file: ExerciseFile,
    /// What each of the file's questions says to its kind.
    pub(super) kinds: Vec<Box<dyn Keys>>,
    pub(super) timeout: Duration,
    pub(super) subject: Source,
    pub(super) driver: Source,
    /// The other files that are compiled.
    pub(super) others: Vec<Source>,
    pub(super) headers: Vec<Source>,
    /// The other files that its questions name.
    pub(super) extras: Vec<Source>,
    pub(super) borrowed: Vec<Borrowed>,
    pub(super) record: Option<Arc<RecordFile>>,
    pub(super) variants: Mutex<Vec<Arc<Variant>>>,
    /// The kinds of undefined behaviour that it has on purpose.
    pub undefined: Spanned<Vec<checking::Kind>>,
}

impl Exercise {
    /// Loads the exercise in `folder`, whose `exercise.toml` is `document`.
    pub(super) fn load(files: &Files, folder: &str, document: Document) -> Result<Exercise, Fault> {
        let table = document.table()?;
        let questions = table.get_ref().get("questions").and_then(|it| it.get_ref().as_array());
        let questions = || questions.into_iter().flatten();
        // A misspelt key is a likelier cause of a missing one than the other way round.
        questions().try_for_each(|question| kinds::check_keys(&document, question))?;
        let file: ExerciseFile = document.read(&table)?;
        document.check_id(&file.id)?;
        check_question_ids(&document, &file)?;
        let mut kinds = Vec::new();
        for (question, entry) in questions().zip(&file.questions) {
            kinds.push(kinds::read(&document, question, entry.id.span())?);
        }
        let source = |name: &str| Some(Source::new(name, files.text(&format!("{folder}/{name}"))?));
        let unit = |stem: &str| {
            let found = SOURCE_EXTENSIONS.iter().find_map(|end| source(&format!("{stem}.{end}")));
            found.ok_or_else(|| Fault::of(&document.path, &format!("no {stem}.c is beside it")))
        };
        let named = |name: &Text| {
            source(name.get_ref()).ok_or_else(|| {
                let advice = suggest(name.get_ref(), files.under(folder));
                document.fault(name.span(), &format!("the folder has no file `{name}`{advice}"))
            })
        };
        let is_header = |name: &&str| HEADER_EXTENSIONS.iter().any(|end| name.ends_with(end));
        let exercise = Exercise {
            chapter: folder.split('/').nth(1).unwrap_or(folder).to_owned(),
            folder: folder.to_owned(),
            parameters: Parameters::read(&document, &file.parameters)?,
            timeout: timeout(&document, &file)?,
            subject: unit("subject")?,
            driver: unit("driver")?,
            others: file.sources.iter().map(named).collect::<Result<_, _>>()?,
            headers: files.under(folder).filter(is_header).filter_map(source).collect(),
            extras: kinds
                .iter()
                .flat_map(|keys| keys.files())
                .map(named)
                .collect::<Result<_, _>>()?,
            borrowed: Vec::new(),
            variants: Mutex::default(),
            record: source(record::FILE)
                .map(|file| Arc::new(RecordFile::new(file.text.to_string()))),
            undefined: undefined(&document, &file)?,
            document,
            file,
            kinds,
        };
        exercise.check_others()?;
        exercise.variant(0)?;
        Ok(exercise)
    }

    /// The author's answers to the exercises that it builds on.
    pub(super) fn borrow_from(&self, lenders: &[Exercise]) -> Result<Vec<Borrowed>, Fault> {
        let mut all = Vec::new();
        for (name, id) in self.kinds.iter().flat_map(|keys| keys.borrows()) {
            let lender = lenders.iter().find(|it| it.id() == id.get_ref());
            let paths = lender.into_iter().flat_map(Exercise::paths).collect();
            let lender = lender.map(|it| it.variant(0)).transpose()?;
            let mut questions = lender.iter().flat_map(|it| &it.questions);
            let (question, text) = questions
                .find_map(|it| Some((it.id.clone(), it.kind.lends()?)))
                .ok_or_else(|| {
                    self.document.fault(
                        id.span(),
                        &format!("the course has no exercise `{id}` that asks for a pass"),
                    )
                })?;
            all.push(Borrowed {
                file: Source::new(name, text),
                exercise: id.get_ref().clone(),
                question,
                paths,
                is_own: false,
            });
        }
        Ok(all)
    }

    fn check_others(&self) -> Result<(), Fault> {
        let mut seen = BTreeSet::from([&self.subject.name, &self.driver.name]);
        for name in &self.file.sources {
            let is_source =
                name.get_ref().rsplit_once('.').is_some_and(|it| SOURCE_EXTENSIONS.contains(&it.1));
            if !is_source {
                return Err(self.document.fault(
                    name.span(),
                    "a source ends in `.c`, `.cpp` or `.ir`; a header needs no mention",
                ));
            } else if !seen.insert(name.get_ref()) {
                return Err(self
                    .document
                    .fault(name.span(), &format!("`{name}` is compiled already")));
            }
        }
        Ok(())
    }

    pub fn id(&self) -> &str {
        self.file.id.get_ref()
    }

    pub fn unfilled_braces(&self) -> Vec<Fault> {
        let parameters: Vec<_> = self.parameters.names().collect();
        self.document.unfilled_braces(&parameters, |braces| {
            self.sources().any(|it| it.text.contains(braces))
        })
    }

    /// Where in the course the files are that it is made of.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        let names = self.sources().chain(&self.extras).map(|source| source.name.as_str());
        let record = self.record.as_ref().map(|_| record::FILE);
        names
            .chain(record)
            .chain([super::MANIFEST])
            .map(|name| self.path_of(name))
            .chain(self.borrowed.iter().flat_map(|it| it.paths.clone()))
    }

    /// Where in the course a file of this name would lie beside it.
    pub fn path_of(&self, name: &str) -> String {
        format!("{}/{name}", self.folder)
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = &Source> {
        [&self.subject, &self.driver].into_iter().chain(&self.others).chain(&self.headers)
    }
}

fn check_question_ids(document: &Document, file: &ExerciseFile) -> Result<(), Fault> {
    if file.questions.is_empty() {
        return Err(document.fault(file.id.span(), "this exercise has no `[[questions]]`"));
    }
    let mut seen = BTreeSet::new();
    for id in file.questions.iter().map(|question| &question.id) {
        document.check_id(id)?;
        if !seen.insert(id.get_ref()) {
            return Err(document.fault(id.span(), &format!("duplicate question ID `{id}`")));
        }
    }
    Ok(())
}

/// One kind or a list of them. With neither, a fault about it is laid on the exercise's ID.
fn undefined(
    document: &Document,
    file: &ExerciseFile,
) -> Result<Spanned<Vec<checking::Kind>>, Fault> {
    let Some(entry) = &file.undefined else { return Ok(Spanned::new(file.id.span(), Vec::new())) };
    let names = match entry.get_ref() {
        Value::Array(names) => names.as_slice(),
        single => std::slice::from_ref(single),
    };
    let kinds = names.iter().map(|name| {
        let name = scalar(name).unwrap_or_default();
        name.to_lowercase().parse().map_err(|_| {
            let advice = suggest(&name, checking::Kind::VARIANTS);
            let message = format!("`{name}` is not a kind of undefined behaviour{advice}");
            document.fault(entry.span(), &message)
        })
    });
    Ok(Spanned::new(entry.span(), kinds.collect::<Result<_, _>>()?))
}

fn timeout(document: &Document, file: &ExerciseFile) -> Result<Duration, Fault> {
    let Some(seconds) = &file.timeout else { return Ok(DEFAULT_TIMEOUT) };
    if !(0.01..=MAX_TIMEOUT_SECONDS).contains(seconds.get_ref()) {
        let message = format!("a timeout is from 0.01 to {MAX_TIMEOUT_SECONDS} seconds");
        return Err(document.fault(seconds.span(), &message));
    }
    Ok(Duration::from_secs_f64(*seconds.get_ref()))
}
