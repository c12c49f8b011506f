//! A program as the page holds it: some named texts and some flags.
//!
//! Its job can include only those texts and the built-in headers, so neither `#include`, `-I` nor
//! `-fprofile-use` can reach a file of the machine's.

use crate::text::{excerpt, pattern};
use anyhow::{Result, ensure};
use base::checking::Checked;
use base::measurement::{Message, Severity};
use base::{Flags, Includes, Job, Source};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, time::Duration};

const MOST_FILES: usize = 16;
const USUAL_MILLISECONDS: u64 = 3_000;
const MOST_MILLISECONDS: u64 = 10_000;
const COMPILER_SECONDS: u64 = 20;
/// How far the abstract machine follows a program.
const STEPS: u64 = 20_000_000;

#[derive(Clone, Deserialize, Serialize)]
pub struct EditedProgram {
    pub files: Vec<Source>,
    pub flags: String,
    /// The flags of a second build, to set beside the first.
    pub against: Option<String>,
    /// How long it may run.
    pub milliseconds: Option<u64>,
}

impl EditedProgram {
    /// The program of `job`, whose flags are spelled `flags`.
    pub fn of(job: Job, flags: &str) -> EditedProgram {
        let mut files = job.sources;
        if let Includes::Only(headers) = job.includes {
            files.extend(headers);
        }
        let milliseconds = job.limits.time.map(|time| time.as_millis() as u64);
        EditedProgram { files, flags: flags.to_owned(), against: None, milliseconds }
    }

    /// The flags of each build.
    pub fn builds(&self) -> impl Iterator<Item = &str> {
        let all = [&self.flags].into_iter().chain(&self.against);
        all.map(|flags| if flags.trim().is_empty() { "-O0" } else { flags })
    }

    pub fn job(&self, flags: &str) -> Result<Job> {
        ensure!(self.files.len() <= MOST_FILES, "A program may have up to {MOST_FILES} files.");
        let mut names = BTreeSet::new();
        for Source { name, .. } in &self.files {
            let is_plain = pattern!(r"^[\w+-][\w./+ -]{0,63}$").is_match(name);
            ensure!(is_plain, "“{}” is no name for a file. Try one like main.c.", excerpt(name));
            ensure!(names.insert(name), "Two files are called {name}.");
        }
        let flags: Flags = flags.parse()?;
        ensure!(
            flags.profile_generate.is_none(),
            "-fprofile-generate writes a file, which a page may not do. Use it with “asif run”."
        );
        let is_unit = |file: &Source| {
            pattern!(r"(?i)\.(c|cc|cpp|cxx|ir|s)$").is_match(&file.name)
                && flags.plugins.iter().all(|it| it.file != file.name)
        };
        let (units, headers): (Vec<_>, _) = self.files.iter().cloned().partition(is_unit);
        ensure!(!units.is_empty(), "Nothing is compiled until a file's name ends in .c or .cpp.");
        let mut job = Job { includes: Includes::Only(headers), ..Job::new(units, flags) };
        let milliseconds = self.milliseconds.unwrap_or(USUAL_MILLISECONDS);
        job.limits.time = Some(Duration::from_millis(milliseconds.clamp(1, MOST_MILLISECONDS)));
        job.limits.steps = STEPS;
        job.limits.compiler_seconds = COMPILER_SECONDS;
        Ok(job)
    }
}

/// Something for an editor to say at one line.
#[derive(Serialize)]
pub struct Note {
    file: String,
    line: u32,
    severity: Severity,
    message: String,
}

impl Note {
    pub fn of_messages(messages: &[Message]) -> Vec<Note> {
        let note = |Message { severity, message, place, .. }: &Message| {
            let (file, line) = place.as_ref().map(|place| (place.file.clone(), place.line))?;
            Some(Note { file, line, severity: *severity, message: message.clone() })
        };
        messages.iter().filter_map(note).collect()
    }

    pub fn of_check(checked: &Checked) -> Option<Note> {
        checked.undefined.as_ref().map(|undefined| Note {
            file: undefined.file.clone(),
            line: undefined.line,
            severity: Severity::Error,
            message: format!("undefined behaviour: {}", undefined.message),
        })
    }
}
