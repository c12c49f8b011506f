//! The words, strings and punctuation of the IR's text form.

use base::diagnostic::{Diagnostic, Result};
use base::source::{FileId, Name, Span};
use std::str::FromStr;

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || "._$-".contains(character)
}

/// A name as it is written: bare when it is one word, and otherwise in quotes.
pub fn spelled(name: &str) -> String {
    let is_word = !name.is_empty() && name.chars().all(is_word_character);
    if is_word { name.to_owned() } else { quoted(name.as_bytes()) }
}

/// Bytes in quotes, with `\` and two hexadecimal digits for any that would not print.
pub fn quoted(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    format!("\"{}\"", bytes.iter().map(escape).collect::<String>())
}

/// A cursor over the tokens of a file. White space and `;` comments separate them.
pub struct Tokens<'a> {
    file: FileId,
    text: &'a str,
    /// The extent of the next token, which is empty at the end of the file.
    start: usize,
    end: usize,
    previous_end: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(file: FileId, text: &'a str) -> Tokens<'a> {
        let mut tokens = Tokens { file, text, start: 0, end: 0, previous_end: 0 };
        tokens.advance();
        tokens
    }

    pub fn peek(&self) -> &'a str {
        &self.text[self.start..self.end]
    }

    /// Whether the token after the next begins with `character`.
    pub fn is_followed_by(&self, character: char) -> bool {
        self.text[self.end..].starts_with(character)
    }

    pub fn span(&self) -> Span {
        Span::new(self.file, self.start, self.end)
    }

    /// From `start` to the end of the last token taken.
    pub fn span_since(&self, start: Span) -> Span {
        Span { end: self.previous_end as u32, ..start }
    }

    pub fn advance(&mut self) -> &'a str {
        let taken = self.peek();
        let mut rest = self.text[self.end..].trim_start();
        while rest.starts_with(';') {
            rest = rest.split_once('\n').map_or("", |(_, after)| after.trim_start());
        }
        let length = match rest.chars().next() {
            None => 0,
            Some('"') => rest[1..].find('"').map_or(1, |closing| closing + 2),
            Some(first) if is_word_character(first) => {
                rest.find(|character| !is_word_character(character)).unwrap_or(rest.len())
            }
            Some(other) => other.len_utf8(),
        };
        self.previous_end = self.end;
        self.start = self.text.len() - rest.len();
        self.end = self.start + length;
        taken
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        let message = match self.peek() {
            "" => format!("expected {what} before the end of the file"),
            found => format!("expected {what}, not `{found}`"),
        };
        Diagnostic::error(self.span(), message)
    }

    /// Takes the next token if it spells a `T`.
    pub fn eat_as<T: FromStr>(&mut self) -> Option<T> {
        let parsed = self.peek().parse().ok()?;
        self.advance();
        Some(parsed)
    }

    pub fn parse<T: FromStr>(&mut self, what: &str) -> Result<T> {
        self.eat_as().ok_or_else(|| self.expected(what))
    }

    pub fn name(&mut self) -> Result<Name> {
        match self.peek().chars().next() {
            Some('"') => Ok(String::from_utf8_lossy(&self.bytes()?).as_ref().into()),
            Some(first) if is_word_character(first) => Ok(self.advance().into()),
            _ => Err(self.expected("a name")),
        }
    }

    pub fn bytes(&mut self) -> Result<Vec<u8>> {
        let inner = self.peek().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let mut pieces = inner.ok_or_else(|| self.expected("a string in quotes"))?.split('\\');
        let mut bytes = pieces.next().unwrap_or("").as_bytes().to_vec();
        for piece in pieces {
            let byte = piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
            bytes
                .push(byte.ok_or_else(|| self.expected("two hexadecimal digits after each `\\`"))?);
            bytes.extend(piece[2..].bytes());
        }
        self.advance();
        Ok(bytes)
    }

    /// Steps through a comma-separated list: whether another item comes before `closing`.
    pub fn continues(&mut self, closing: &str, is_first: bool) -> Result<bool> {
        if self.eat(closing) {
            return Ok(false);
        }
        if !is_first {
            self.expect(",")?;
        }
        Ok(true)
    }
}
