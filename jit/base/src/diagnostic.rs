//! Errors and warnings as data, and their rendering with the source line and a caret.

use crate::measurement::{Message, Severity};
use crate::source::{SourceMap, Span};
use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};

/// How many levels of macro expansion a message traces before it stops being helpful.
const EXPANSIONS_SHOWN: usize = 4;

/// How many bytes of a line, on each side of a message's place, the renderer has to measure.
const LINE_REACH: usize = 100_000;

pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// One plain sentence that a student can act on.
    pub message: String,
    pub span: Option<Span>,
    /// Other places that matter, such as an earlier declaration.
    pub notes: Vec<(Span, String)>,
    pub help: Option<String>,
    /// The program may well be right, and asks for more than asif can do.
    pub is_unsupported: bool,
    /// How it reads, if its spans belong to other sources than it will be shown with.
    detached: Option<Message>,
}

impl Diagnostic {
    pub fn error(span: impl Into<Option<Span>>, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic {
            severity: Severity::Error,
            message: message.into(),
            span: span.into(),
            notes: Vec::new(),
            help: None,
            is_unsupported: false,
            detached: None,
        })
    }

    pub fn unsupported(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
        let mut diagnostic = Diagnostic::error(span, message);
        diagnostic.is_unsupported = true;
        diagnostic
    }

    pub fn warning(span: impl Into<Option<Span>>, message: impl Into<String>) -> Box<Diagnostic> {
        let mut diagnostic = Diagnostic::error(span, message);
        diagnostic.severity = Severity::Warning;
        diagnostic
    }

    pub fn note(mut self: Box<Self>, span: Span, message: impl Into<String>) -> Box<Diagnostic> {
        self.notes.push((span, message.into()));
        self
    }

    pub fn help(mut self: Box<Self>, help: impl Into<String>) -> Box<Diagnostic> {
        self.help = Some(help.into());
        self
    }

    /// The same, but no longer in need of its `sources`.
    pub fn detached(mut self: Box<Self>, sources: &SourceMap) -> Box<Diagnostic> {
        self.detached = Some(self.render(sources));
        self
    }

    pub fn render(&self, sources: &SourceMap) -> Message {
        if let Some(message) = &self.detached {
            return message.clone();
        }
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let excerpt = self.span.map(|span| snippet(sources, span));
        let mut report = vec![level.primary_title(&self.message).elements(excerpt)];
        for (span, note) in self.expansion_notes(sources).into_iter().chain(self.notes.clone()) {
            report.push(Level::NOTE.secondary_title(note).element(snippet(sources, span)));
        }
        if let (Some(help), Some(last)) = (&self.help, report.last_mut()) {
            *last = last.clone().element(Level::HELP.message(help));
        }
        Message {
            severity: self.severity,
            message: self.message.clone(),
            place: self.span.map(|span| sources.place(span)),
            rendered: Renderer::plain().render(&report),
        }
    }

    fn expansion_notes(&self, sources: &SourceMap) -> Vec<(Span, String)> {
        let innermost = self.span.and_then(|span| span.expansion);
        std::iter::successors(innermost, |&id| sources.expansions[id].parent)
            .take(EXPANSIONS_SHOWN)
            .map(|id| &sources.expansions[id])
            .map(|used| (used.definition, format!("this comes from the macro `{}`", used.name)))
            .collect()
    }
}

/// The first line of `span`, underlined. The renderer sees that line alone, so a message costs
/// the same in a file of any length.
fn snippet(sources: &SourceMap, span: Span) -> Snippet<'_, Annotation<'_>> {
    let file = &sources.files[span.file];
    let line = file.line(span.start);
    let line_start = file.line_start(line);
    let text = file.text[line_start as usize..].split('\n').next().unwrap_or("");
    let column = (span.start - line_start) as usize;
    let first = text.floor_char_boundary(column.saturating_sub(LINE_REACH));
    let text = &text[first..text.floor_char_boundary(column + LINE_REACH)];
    let within_line =
        |offset: u32| text.floor_char_boundary((offset - line_start) as usize - first);
    let underlined = within_line(span.start)..within_line(span.end.max(span.start));
    Snippet::source(text)
        .path(&file.name)
        .line_start(line as usize)
        .annotation(AnnotationKind::Primary.span(underlined))
}

/// The candidate that `wrong` is most likely a slip for.
pub fn closest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let tolerated = wrong.chars().count().div_ceil(3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(wrong.len()) <= tolerated)
        .map(|candidate| (strsim::osa_distance(wrong, candidate), candidate))
        .filter(|&(distance, _)| distance <= tolerated && distance < wrong.len())
        .min()
        .map(|(_, candidate)| candidate)
}
