//! Which words are reserved, in which dialect, and which of them asif refuses.

use super::Parser;
use super::names::Meaning;
use crate::token::{Token, TokenKind};
use base::diagnostic::Diagnostic;
use base::flags::Edition;

/// Gives each keyword that has several reserved spellings just one.
pub fn respell(token: &mut Token) {
    let spelling = match token.text.as_str() {
        "__const" | "__const__" => "const",
        "__volatile" | "__volatile__" => "volatile",
        "__signed" | "__signed__" => "signed",
        "__restrict" => "__restrict__",
        "__inline" => "__inline__",
        "__asm" => "__asm__",
        "__attribute" => "__attribute__",
        "__typeof" => "__typeof__",
        "__typeof_unqual" => "__typeof_unqual__",
        "__alignof" | "__alignof__" => "_Alignof",
        "__thread" => "_Thread_local",
        _ => return,
    };
    token.text = spelling.into();
}

/// Whether `word` can begin a type name.
pub fn begins_type(word: &str) -> bool {
    is_type_word(word)
        || matches!(word, "struct" | "union" | "enum" | "__typeof__" | "__typeof_unqual__")
        || matches!(word, "const" | "volatile" | "__restrict__" | "_Atomic" | "_Alignas")
        || matches!(word, "__auto_type" | "__attribute__")
}

pub fn is_type_word(word: &str) -> bool {
    matches!(word, "void" | "_Bool" | "char" | "short" | "int" | "long" | "float" | "double")
        || matches!(word, "signed" | "unsigned")
}

pub fn begins_declaration(word: &str) -> bool {
    begins_type(word)
        || matches!(word, "typedef" | "extern" | "static" | "auto" | "register" | "_Thread_local")
        || matches!(word, "__inline__" | "_Noreturn" | "_Static_assert")
}

fn is_reserved(word: &str) -> bool {
    begins_declaration(word)
        || is_unsupported(word)
        || matches!(word, "if" | "else" | "switch" | "case" | "default" | "while" | "do" | "for")
        || matches!(word, "goto" | "break" | "continue" | "return" | "__asm__" | "__label__")
        || matches!(word, "sizeof" | "_Alignof" | "_Generic" | "__extension__")
}

fn is_unsupported(word: &str) -> bool {
    matches!(word, "_Complex" | "__complex" | "__complex__" | "_Imaginary" | "_BitInt")
        || matches!(word, "__real" | "__real__" | "__imag" | "__imag__")
        || matches!(word, "__int128" | "__int128_t" | "__uint128_t" | "__float128" | "__float80")
        || matches!(word, "_Float16" | "_Float32" | "_Float64" | "_Float128" | "__bf16" | "__fp16")
        || matches!(word, "_Float32x" | "_Float64x" | "_Decimal32" | "_Decimal64" | "_Decimal128")
}

impl Parser {
    /// The next token's text, with a keyword in the spelling that [`respell`] gives.
    pub(super) fn word(&self) -> &str {
        self.word_at(0)
    }

    /// The keywords that C23 and GNU C took from the programmer are given back to any program that
    /// declares them, so they count only where a keyword could stand.
    pub(super) fn word_at(&self, ahead: usize) -> &str {
        let (token, next) = (self.peek_at(ahead), self.peek_at(ahead + 1));
        let keyword = match token.text.as_str() {
            "asm" if next.text == "(" || next.kind == TokenKind::Identifier => "__asm__",
            "typeof" if next.text == "(" => "__typeof__",
            "typeof_unqual" if next.text == "(" => "__typeof_unqual__",
            "alignas" if next.text == "(" => "_Alignas",
            "alignof" if next.text == "(" => "_Alignof",
            "static_assert" if next.text == "(" => "_Static_assert",
            "thread_local" if next.kind == TokenKind::Identifier => "_Thread_local",
            text => return self.in_dialect(text),
        };
        if self.look_up(&token.text).is_none() { keyword } else { &token.text }
    }

    fn in_dialect<'a>(&self, text: &'a str) -> &'a str {
        let since_c99 = self.standard.edition >= Edition::C99;
        match text {
            "restrict" if since_c99 && self.grammar.has_restrict() => "__restrict__",
            "inline" if since_c99 || self.standard.gnu => "__inline__",
            _ => text,
        }
    }

    pub(super) fn is_name(&self, token: &Token) -> bool {
        token.kind == TokenKind::Identifier
            && !is_reserved(self.in_dialect(&token.text))
            && !self.grammar.is_reserved(&token.text)
    }

    pub(super) fn is_typedef(&self, token: &Token) -> bool {
        token.kind == TokenKind::Identifier
            && self.look_up(&token.text).is_some_and(Meaning::is_type)
    }

    /// The error for the next token, if it is a keyword of something that asif leaves out.
    pub(super) fn refusal(&self) -> Option<Box<Diagnostic>> {
        let Token { text, span, .. } = self.peek();
        let own = || {
            is_unsupported(text)
                .then(|| Diagnostic::error(*span, format!("asif does not support `{text}`")))
        };
        self.grammar.refusal(self).or_else(own)
    }
}
