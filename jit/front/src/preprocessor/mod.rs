//! The preprocessor: translation phase 4 (C17 6.10).
//!
//! Tokens are pulled through three layers. `next_from_file` reads the innermost open file and
//! obeys the directives that it meets. `next_unexpanded` prefers tokens that macros have left
//! pending. `next_expanded` replaces macros until it holds a token that is final. The layers are
//! inlined, because handing a token up costs more than reading it.

mod condition;
mod definition;
mod directives;
mod expansion;
mod headers;
mod include;
mod limits;
mod pragma;
mod predefined;
mod stray;
mod substitution;
#[cfg(test)]
mod tests;

pub use headers::cxx_header_of;

use super::lexer::{Lexeme, LexemeKind, Lexer};
use super::token::{Token, TokenKind};
use base::Host;
use base::diagnostic::{Diagnostic, Result};
use base::job::Job;
use base::source::{FileId, Name, SourceMap, Span};
use definition::Macro;
use directives::Conditional;
use expansion::Rescan;
use include::Headers;
use limits::Budget;
use pragma::Pragmas;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The tokens of the translation unit that begins in `file`, closed by [`TokenKind::End`].
pub fn preprocess(
    file: FileId,
    job: &Job,
    host: &dyn Host,
    sources: &mut SourceMap,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Token>> {
    let mut preprocessor = Preprocessor {
        job,
        host,
        sources,
        warnings,
        main_file: file,
        files: Vec::new(),
        macros: FxHashMap::default(),
        rescan: Rescan::default(),
        headers: Headers::default(),
        pragmas: Pragmas::default(),
        budget: Budget::default(),
        counter: 0,
        output: Vec::new(),
    };
    preprocessor.predefine()?;
    let end = preprocessor.translate(file)?;
    preprocessor.output.push(Token { kind: TokenKind::End, text: Name::default(), span: end });
    Ok(preprocessor.output)
}

struct Preprocessor<'a> {
    job: &'a Job,
    host: &'a dyn Host,
    sources: &'a mut SourceMap,
    warnings: &'a mut Vec<Diagnostic>,
    main_file: FileId,
    /// The files being read, innermost last.
    files: Vec<OpenFile>,
    macros: FxHashMap<Name, Rc<Macro>>,
    rescan: Rescan,
    headers: Headers,
    pragmas: Pragmas,
    budget: Budget,
    /// The next value of `__COUNTER__`.
    counter: u32,
    output: Vec<Token>,
}

struct OpenFile {
    lexer: Lexer,
    at_line_start: bool,
    /// Where its first token is. An include guard must begin there.
    first_token: Span,
    conditionals: Vec<Conditional>,
    /// What `#line` has made of `__FILE__`, and has added to `__LINE__`.
    presumed_name: Option<Name>,
    line_shift: i64,
}

impl Preprocessor<'_> {
    /// Appends all of `file` to the output, and returns the place where it ends.
    fn translate(&mut self, file: FileId) -> Result<Span> {
        self.open(file, Span::new(file, 0, 0))?;
        loop {
            let lexeme = self.next_expanded()?;
            let kind = match lexeme.kind {
                LexemeKind::Identifier if lexeme.text == "_Pragma" => {
                    self.pragma_operator(&lexeme)?;
                    continue;
                }
                LexemeKind::Identifier => TokenKind::Identifier,
                LexemeKind::Number => TokenKind::Number,
                LexemeKind::Character => TokenKind::Character,
                LexemeKind::String => TokenKind::String,
                LexemeKind::Punctuator if !lexeme.punctuator().starts_with('#') => {
                    TokenKind::Punctuator
                }
                LexemeKind::End => {
                    self.close()?;
                    if self.files.is_empty() {
                        return Ok(self.end_of(file));
                    }
                    continue;
                }
                _ => return Err(stray::explain(&lexeme)),
            };
            self.budget.keep(&lexeme)?;
            let span = lexeme.span;
            let digraph = kind == TokenKind::Punctuator
                && lexeme.text.len() == 2
                && lexeme.text != lexeme.punctuator();
            let text = if digraph { Name::new(lexeme.punctuator()) } else { lexeme.text };
            self.output.push(Token { kind, text, span });
        }
    }

    /// Just after the last visible character, so that a caret there has a line to point at.
    fn end_of(&self, file: FileId) -> Span {
        let end = self.sources.files[file].text.trim_end().len();
        Span::new(file, end, end)
    }

    fn open(&mut self, file: FileId, cause: Span) -> Result<()> {
        let text = &self.sources.files[file].text;
        self.budget.open_file(text.len(), self.files.len(), cause)?;
        let mut lexer = Lexer::new(file, text, self.job.flags.standard);
        self.files.push(OpenFile {
            first_token: lexer.peek()?.span,
            lexer,
            at_line_start: true,
            conditionals: Vec::new(),
            presumed_name: None,
            line_shift: 0,
        });
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        let unclosed = self.files.pop().and_then(|mut file| file.conditionals.pop());
        unclosed.map_or(Ok(()), |conditional| Err(conditional.never_closed()))
    }

    fn file(&mut self) -> &mut OpenFile {
        self.files.last_mut().expect("a file is open until translation ends")
    }

    /// The next token that is not part of a directive. Each file ends with its own `End`, so that
    /// a macro's arguments cannot run on into the includer.
    #[inline(always)]
    fn next_from_file(&mut self) -> Result<Lexeme> {
        loop {
            let file = self.file();
            let lexeme = file.lexer.next()?;
            if lexeme.kind == LexemeKind::Newline {
                file.at_line_start = true;
            } else if file.at_line_start && lexeme.is("#") {
                self.directive(lexeme.span)?;
            } else {
                file.at_line_start = false;
                return Ok(lexeme);
            }
        }
    }

    fn warn(&mut self, warning: Diagnostic) {
        if self.job.flags.warnings && self.warnings.len() < limits::WARNINGS {
            self.warnings.push(warning);
        }
    }
}

fn error<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(span, message))
}
