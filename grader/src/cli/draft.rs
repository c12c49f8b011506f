//! The file in which a learner works on a task in the terminal.
//!
//! asif writes it only when there is no such file, and never over one. Saves are noticed by reading
//! it again by name, which sees an editor that replaces the file as well as one that rewrites it.

use crate::disk;
use anyhow::{Context, Result, ensure};
use course::question::{Question, Variant};
use course::text;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};

pub struct DraftFile<'a> {
    pub path: PathBuf,
    original: &'a str,
    /// The text that was last handed out for grading, or found at the start.
    known: String,
    /// What the previous look at the file found.
    glimpsed: Option<String>,
}

impl<'a> DraftFile<'a> {
    /// A draft that is already there is left as it is. A new one begins with the learner's `answer`
    /// on record, which may have been given in the book. A question that takes no file has none.
    pub fn open(
        home: &Path,
        variant: &Variant,
        question: &'a Question,
        answer: Option<&str>,
    ) -> Result<Option<DraftFile<'a>>> {
        let Some(starter) = question.starter() else { return Ok(None) };
        let folder = home.join("drafts").join(&variant.id).join(&question.id);
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let (path, original) = (folder.join(&starter.name), &starter.text);
        let mut draft = DraftFile { path, original, known: String::new(), glimpsed: None };
        draft.create(answer.unwrap_or(original))?;
        draft.read()?;
        Ok(Some(draft))
    }

    pub fn read(&mut self) -> Result<String> {
        self.known = self.look()?;
        Ok(self.known.clone())
    }

    /// The text, if it is new and the same as at the previous call. Halfway through a save the file
    /// may be missing, empty or cut short.
    pub fn saved(&mut self) -> Option<String> {
        let now = self.look().ok().filter(|text| !text.is_empty() && *text != self.known);
        let before = std::mem::replace(&mut self.glimpsed, now.clone());
        self.known = now.filter(|now| Some(now) == before.as_ref())?;
        Some(self.known.clone())
    }

    /// Brings the original back, and returns where the learner's version went, if there was one.
    pub fn reset(&mut self) -> Result<Option<PathBuf>> {
        let is_changed = self.path.exists() && self.look()? != self.original;
        let mut names = (1..).map(|number| self.path.with_added_extension(number.to_string()));
        let kept = names.find(|name| !name.exists()).filter(|_| is_changed);
        if let Some(kept) = &kept {
            fs::rename(&self.path, kept)
                .with_context(|| format!("cannot write {}", kept.display()))?;
        }
        self.create(self.original)?;
        self.read().map(|_| kept)
    }

    /// Waits for the learner's editor to close. Its setting is a shell command, as git takes it.
    pub fn edit(&self) -> Result<()> {
        let setting = |name| env::var(name).ok().filter(|command| !command.is_empty());
        let editor = setting("VISUAL").or_else(|| setting("EDITOR"));
        let editor = editor.context("set EDITOR, or open the file yourself and save it")?;
        #[cfg(unix)]
        let status = {
            let script = format!("{editor} \"$1\"");
            Command::new("sh").args(["-c", &script, "sh"]).arg(&self.path).status()?
        };
        #[cfg(windows)]
        let status = {
            use std::os::windows::process::CommandExt;
            let script = format!("/S /C \"{editor} \"%ASIF_DRAFT%\"\"");
            Command::new("cmd").raw_arg(script).env("ASIF_DRAFT", &self.path).status()?
        };
        ensure!(status.success(), "`{editor}` failed ({status})");
        Ok(())
    }

    fn look(&self) -> Result<String> {
        Ok(text::decode(&disk::read(&self.path)?))
    }

    fn create(&self, text: &str) -> Result<()> {
        match fs::File::create_new(&self.path).and_then(|mut file| file.write_all(text.as_bytes()))
        {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
            outcome => outcome.with_context(|| format!("cannot write {}", self.path.display())),
        }
    }
}
