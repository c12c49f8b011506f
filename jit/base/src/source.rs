//! Source files, and spans that point into them.

use crate::measurement::{Extent, Place};
use cranelift_entity::{PrimaryMap, entity_impl};
use smol_str::SmolStr;
use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

/// An identifier. Cheap to clone.
pub type Name = SmolStr;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);
entity_impl!(FileId, "file");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExpansionId(u32);
entity_impl!(ExpansionId, "expansion");

/// A range of bytes that the author of the program can see.
///
/// Text that came out of a macro's body has the span of the outermost invocation, and `expansion`
/// leads back to the definitions. A macro's argument keeps the span where it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
    pub expansion: Option<ExpansionId>,
}

impl Span {
    pub fn new(file: FileId, start: usize, end: usize) -> Span {
        Span { file, start: start as u32, end: end as u32, expansion: None }
    }

    /// The smallest span that covers both, or `self` when they lie in different files.
    pub fn to(self, other: Span) -> Span {
        if self.file != other.file {
            return self;
        }
        Span { start: self.start.min(other.start), end: self.end.max(other.end), ..self }
    }

    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}

/// One use of a macro.
#[derive(Clone, Debug)]
pub struct Expansion {
    pub name: Name,
    /// The macro's body in its `#define`.
    pub definition: Span,
    /// The expansion that this use itself came out of.
    pub parent: Option<ExpansionId>,
}

#[derive(Clone)]
pub struct SourceFile {
    pub name: String,
    /// The text without a byte-order mark, with `\n` ending each line.
    pub text: Rc<str>,
    /// Whether this is one of asif's own headers.
    pub built_in: bool,
    line_starts: OnceCell<Vec<u32>>,
}

impl SourceFile {
    /// The line, from 1, that holds the byte at `offset`.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    /// The offset of the first byte of `line`.
    pub fn line_start(&self, line: u32) -> u32 {
        self.line_starts()[line as usize - 1]
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_newlines = self.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
            std::iter::once(0).chain(after_newlines).collect()
        })
    }
}

/// Every file and macro expansion of one program.
#[derive(Default)]
pub struct SourceMap {
    pub files: PrimaryMap<FileId, SourceFile>,
    pub expansions: PrimaryMap<ExpansionId, Expansion>,
}

impl SourceMap {
    pub fn add(&mut self, name: &str, text: &str, built_in: bool) -> FileId {
        let mut text = Cow::from(text.strip_prefix('\u{feff}').unwrap_or(text));
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        let line_starts = OnceCell::new();
        self.files.push(SourceFile { name: name.into(), text: text.into(), built_in, line_starts })
    }

    pub fn text(&self, span: Span) -> &str {
        self.files[span.file].text.get(span.start as usize..span.end as usize).unwrap_or("")
    }

    /// The text of `span` on one line, for quoting in a sentence.
    pub fn quote(&self, span: Span) -> String {
        self.text(span).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn line(&self, span: Span) -> u32 {
        self.files[span.file].line(span.start)
    }

    pub fn extent(&self, span: Span) -> Extent {
        Extent { start: self.place(span), end: self.place(Span { start: span.end, ..span }) }
    }

    pub fn place(&self, span: Span) -> Place {
        let file = &self.files[span.file];
        let line = file.line(span.start);
        let before = self.text(Span { start: file.line_start(line), end: span.start, ..span });
        Place { file: file.name.clone(), line, column: before.chars().count() as u32 + 1 }
    }
}
