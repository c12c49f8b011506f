//! `#include`: finding a header, and reading each one no more often than it needs.

use super::{Preprocessor, error, headers, limits};
use crate::lexer::{Lexeme, LexemeKind, spell};
use crate::subset;
use base::diagnostic::{Diagnostic, Result, closest};
use base::job::Includes;
use base::source::{FileId, Name, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::io;
use std::path::{Component, Path, PathBuf};

#[derive(Default)]
pub struct Headers {
    loaded: FxHashMap<Identity, FileId>,
    /// Files that have said `#pragma once`.
    pub once: FxHashSet<FileId>,
    /// Files that are empty while a certain macro is defined.
    pub guards: FxHashMap<FileId, Name>,
}

/// The same for every spelling of one header's name.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    BuiltIn(String),
    Path(PathBuf),
}

#[derive(Clone, Copy, PartialEq)]
pub enum HeaderSearch {
    Everywhere,
    /// GNU C's `#include_next`, with which a header wraps another of its own name.
    PastThisFile,
}

pub struct HeaderName {
    path: String,
    /// In `""` rather than `<>`.
    quoted: bool,
    span: Span,
}

impl Preprocessor<'_> {
    pub(super) fn include(&mut self, directive: Span, search: HeaderSearch) -> Result<()> {
        let literal = self.file().lexer.header_name()?;
        let line = self.line()?;
        let name =
            self.header_name(literal.as_ref().map_or(&line, std::slice::from_ref), directive)?;
        let Some(file) = self.find_header(&name, search)? else { return Err(self.missing(&name)) };
        let guard = self.headers.guards.get(&file);
        if self.headers.once.contains(&file)
            || guard.is_some_and(|name| self.macros.contains_key(name))
        {
            return Ok(());
        }
        self.open(file, name.span)
    }

    /// The name that `lexemes` spell, after expansion if they begin with a macro (C17 6.10.2).
    pub(super) fn header_name(&mut self, lexemes: &[Lexeme], owner: Span) -> Result<HeaderName> {
        let computed = lexemes.first().is_some_and(|first| first.kind == LexemeKind::Identifier);
        let text = if computed { spell(&self.expand(lexemes)?) } else { spell(lexemes) };
        let span = lexemes.iter().map(|lexeme| lexeme.span).reduce(Span::to).unwrap_or(owner);
        let between = |open, close| Some(text.strip_prefix(open)?.split_once(close)?.0);
        match between('"', '"').or(between('<', '>')) {
            Some(path) if !path.is_empty() => {
                Ok(HeaderName { path: path.into(), quoted: text.starts_with('"'), span })
            }
            _ => error(span, "a header is named as `<name.h>` or as `\"name.h\"`"),
        }
    }

    pub(super) fn find_header(
        &mut self,
        name: &HeaderName,
        search: HeaderSearch,
    ) -> Result<Option<FileId>> {
        self.budget.look_for_header(name.span)?;
        let includer = self.file().lexer.file();
        let mut found = Vec::new();
        for path in self.candidates(name, includer) {
            let file = self.load(&path).or_else(|why| {
                error(name.span, format!("`{}` cannot be read: {why}", path.display()))
            })?;
            if search == HeaderSearch::Everywhere && file.is_some() {
                return Ok(file);
            }
            found.extend(file);
        }
        let later = found.rsplit(|&file| file == includer).next().and_then(<[FileId]>::first);
        Ok(later.copied().or_else(|| self.load_built_in(&name.path)))
    }

    /// Where to look before the built-in headers, which themselves see only each other.
    fn candidates(&self, name: &HeaderName, includer: FileId) -> Vec<PathBuf> {
        let includer = &self.sources.files[includer];
        let beside = Path::new(&includer.name).parent().filter(|_| name.quoted);
        let along = self.job.flags.include_paths.iter().map(PathBuf::as_path);
        let root = Some(Path::new("/")).filter(|_| name.path.starts_with('/'));
        let folders = beside.into_iter().chain(along).chain(root).filter(|_| !includer.built_in);
        folders.map(|folder| folder.join(&name.path)).collect()
    }

    fn load(&mut self, path: &Path) -> io::Result<Option<FileId>> {
        let (identity, given) = match &self.job.includes {
            Includes::FileSystem => match self.host.canonical(path) {
                Some(real) => (real, None),
                None => return Ok(None),
            },
            Includes::Only(files) => {
                let wanted = tidy(path);
                match files.iter().find(|file| tidy(file.name.as_ref()) == wanted) {
                    Some(file) => (wanted, Some(file)),
                    None => return Ok(None),
                }
            }
        };
        let identity = Identity::Path(identity);
        if let Some(&file) = self.headers.loaded.get(&identity) {
            return Ok(Some(file));
        }
        let file = match given {
            Some(given) => self.sources.add(&given.name, &given.text, false),
            None => {
                let bytes = self.host.read(path, limits::SOURCE_BYTES as u64 + 1)?;
                if bytes.len() > limits::SOURCE_BYTES {
                    return Err(io::Error::other(format!(
                        "it is over {} MB",
                        limits::SOURCE_BYTES >> 20
                    )));
                }
                self.sources.add(&path.to_string_lossy(), &String::from_utf8_lossy(&bytes), false)
            }
        };
        self.headers.loaded.insert(identity, file);
        Ok(Some(file))
    }

    fn load_built_in(&mut self, name: &str) -> Option<FileId> {
        let text = headers::text(name, self.job.flags.standard.is_cxx())?;
        let entry = self.headers.loaded.entry(Identity::BuiltIn(name.into()));
        Some(*entry.or_insert_with(|| self.sources.add(&format!("<{name}>"), text, true)))
    }

    fn missing(&mut self, name: &HeaderName) -> Box<Diagnostic> {
        let path = name.path.as_str();
        let is_standard = !name.quoted && (!path.contains('.') || path.starts_with("bits/"));
        if self.job.flags.standard.is_cxx() && is_standard {
            return subset::outside(name.span, &format!("the header `<{path}>`"));
        }
        if let Some(reason) = headers::left_out(path) {
            return Diagnostic::error(name.span, format!("asif has no `<{path}>`: {reason}"));
        }
        let error = Diagnostic::error(name.span, format!("the header `{path}` cannot be found"));
        let quoted = HeaderName { path: path.into(), quoted: true, span: name.span };
        if let Ok(Some(_)) = self.find_header(&quoted, HeaderSearch::Everywhere) {
            return error.help(format!("a header of your own goes in quotes: `\"{path}\"`"));
        }
        let given = match &self.job.includes {
            Includes::Only(files) => files.as_slice(),
            Includes::FileSystem => &[],
        };
        let known = given.iter().map(|file| file.name.as_str()).chain(headers::names());
        error.help(match (closest(&path.trim().to_lowercase(), known), &self.job.includes) {
            (Some(meant), _) => Cow::from(format!("did you mean `{meant}`?")),
            (None, Includes::FileSystem) => {
                "asif has its own standard headers; `-I FOLDER` adds yours".into()
            }
            (None, Includes::Only(_)) => {
                "only the standard headers and the given files are here".into()
            }
        })
    }
}

/// `path` without `.` and `folder/..`, found without asking the file system.
fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => drop(tidied.pop()),
            _ => tidied.push(component),
        }
    }
    tidied
}
