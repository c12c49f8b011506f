//! The file in which a learner works on a rewrite question in the terminal.

use crate::course::{Question, Variant};
use crate::text;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};

pub struct Draft<'a> {
    pub path: PathBuf,
    original: &'a str,
}

impl<'a> Draft<'a> {
    /// A draft that is already there is left as it is.
    pub fn open(home: &Path, variant: &'a Variant, question: &Question) -> Result<Draft<'a>> {
        let folder = home.join("drafts").join(&variant.id).join(&question.id);
        let draft =
            Draft { path: folder.join(&variant.subject.name), original: &variant.subject.text };
        if !draft.path.exists() {
            fs::create_dir_all(&folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
            draft.reset()?;
        }
        Ok(draft)
    }

    pub fn read(&self) -> Result<String> {
        Ok(text::decode(&text::read(&self.path)?))
    }

    pub fn reset(&self) -> Result<()> {
        fs::write(&self.path, self.original)
            .with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// Waits for the learner's editor to close. Its setting is a shell command, as git takes it.
    pub fn edit(&self) -> Result<()> {
        let editor = env::var("VISUAL").or_else(|_| env::var("EDITOR"));
        let editor = editor.ok().context("set EDITOR, or open the file yourself and type check")?;
        let script = format!("{editor} \"$1\"");
        let status = Command::new("sh").args(["-c", &script, "sh"]).arg(&self.path).status()?;
        ensure!(status.success(), "`{editor}` failed ({status})");
        Ok(())
    }
}
