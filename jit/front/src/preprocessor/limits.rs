//! What one translation unit may ask of the preprocessor.
//!
//! A few lines of macros can describe more tokens than any machine holds, or take years to expand
//! to nothing. So every token is paid for when it is made, whether or not it reaches the output.

use super::error;
use crate::lexer::Lexeme;
use base::diagnostic::Result;
use base::source::Span;

/// Of source text, counting a header each time that it is read.
pub const SOURCE_BYTES: usize = 16 << 20;
pub const INCLUDE_DEPTH: usize = 200;
pub const INCLUDES: usize = 20_000;
/// Of macro calls in the arguments of others, and of operators in `#if`.
pub const NESTING: usize = 800;
/// In memory: the output, the definitions, and all that the current use of a macro has made.
pub const TOKENS: usize = 3_000_000;
/// In what one use of a macro is replaced with, before that is scanned again.
pub const REPLACEMENT: usize = 500_000;
/// Made by macros and directives over the whole unit.
pub const WORK: usize = 6_000_000;
/// Later ones are dropped.
pub const WARNINGS: usize = 100;

/// A long token counts once more for each stretch of this length.
const BYTES_PER_TOKEN: usize = 24;

#[derive(Default)]
pub struct Budget {
    source_bytes: usize,
    includes: usize,
    kept: usize,
    borrowed: usize,
    work: usize,
}

impl Budget {
    pub fn open_file(&mut self, bytes: usize, depth: usize, cause: Span) -> Result<()> {
        self.source_bytes += bytes;
        if self.source_bytes > SOURCE_BYTES {
            let limit = SOURCE_BYTES >> 20;
            return error(
                cause,
                format!("a source file and its headers are limited to {limit} MB"),
            );
        }
        if depth > INCLUDE_DEPTH {
            let question = "does a header include itself?";
            return error(cause, format!("`#include` nests over {INCLUDE_DEPTH} deep; {question}"));
        }
        Ok(())
    }

    pub fn look_for_header(&mut self, cause: Span) -> Result<()> {
        self.includes += 1;
        if self.includes > INCLUDES {
            return error(cause, format!("a source file is limited to {INCLUDES} `#include`s"));
        }
        Ok(())
    }

    /// Pays for a token that stays to the end.
    pub fn keep(&mut self, lexeme: &Lexeme) -> Result<()> {
        self.kept += weight(lexeme);
        self.check(lexeme.span)
    }

    /// Pays for a token from which a record is made as well, such as a part of a macro.
    pub fn keep_with_record(&mut self, lexeme: &Lexeme) -> Result<()> {
        self.kept += 1;
        self.keep(lexeme)
    }

    /// Pays for tokens that are gone by the next [`Budget::release`].
    pub fn borrow(&mut self, lexemes: &[Lexeme], cause: Span) -> Result<()> {
        let weight: usize = lexemes.iter().map(weight).sum();
        self.borrowed += weight;
        self.work += weight;
        self.check(cause)
    }

    pub fn release(&mut self) {
        self.borrowed = 0;
    }

    fn check(&self, cause: Span) -> Result<()> {
        if self.kept + self.borrowed > TOKENS {
            return error(
                cause,
                format!("the program grows past the limit of {TOKENS} tokens here"),
            );
        }
        if self.work > WORK {
            return error(cause, format!("expanding macros is limited to {WORK} steps in a file"));
        }
        Ok(())
    }
}

pub fn check_nesting(depth: usize, what: &str, cause: Span) -> Result<()> {
    if depth > NESTING {
        return error(cause, format!("{what} nest over {NESTING} deep here"));
    }
    Ok(())
}

pub fn check_replacement(tokens: usize, cause: Span) -> Result<()> {
    if tokens > REPLACEMENT {
        return error(cause, format!("one use of a macro is limited to {REPLACEMENT} tokens"));
    }
    Ok(())
}

fn weight(lexeme: &Lexeme) -> usize {
    1 + lexeme.text.len() / BYTES_PER_TOKEN
}
