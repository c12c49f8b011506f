//! Text to preprocessing tokens: translation phases 1 to 3 (C17 5.1.1.2).
//!
//! Trigraphs and line splices are removed before scanning begins, so the scanner sees plain text
//! and only spans have to be mapped back. A character that begins no token is not an error here,
//! because it may yet be skipped by `#if` or quoted by `#`.

mod cxx;

use base::diagnostic::{Diagnostic, Result};
use base::flags::{Edition, Standard};
use base::source::{FileId, Name, Span};
use std::rc::Rc;

/// A preprocessing token (C17 6.4).
#[derive(Clone, Debug)]
pub struct Lexeme {
    pub kind: LexemeKind,
    pub text: Name,
    pub span: Span,
    /// Whether white space came before it, which `#` must reproduce.
    pub spaced: bool,
    /// Names a macro but was met inside that macro, and so is never replaced (C17 6.10.3.4).
    pub painted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LexemeKind {
    Identifier,
    Number,
    Character,
    String,
    Punctuator,
    /// A character that C has no use for, or a quote that is never closed.
    Stray,
    /// Stands for an empty macro argument until pasting is done (C17 6.10.3.3).
    Placemarker,
    Newline,
    End,
}

impl Lexeme {
    pub fn new(kind: LexemeKind, text: impl Into<Name>, span: Span) -> Lexeme {
        Lexeme { kind, text: text.into(), span, spaced: false, painted: false }
    }

    /// The punctuator that this is, with digraphs translated, or "" for any other token.
    pub fn punctuator(&self) -> &str {
        match (self.kind, self.text.as_str()) {
            (LexemeKind::Punctuator, text) if text.len() == 1 => text,
            (LexemeKind::Punctuator, "<:") => "[",
            (LexemeKind::Punctuator, ":>") => "]",
            (LexemeKind::Punctuator, "<%") => "{",
            (LexemeKind::Punctuator, "%>") => "}",
            (LexemeKind::Punctuator, "%:") => "#",
            (LexemeKind::Punctuator, "%:%:") => "##",
            (LexemeKind::Punctuator, text) => text,
            _ => "",
        }
    }

    pub fn is(&self, punctuator: &str) -> bool {
        self.punctuator() == punctuator
    }
}

/// The tokens as text, with one space wherever there was white space between two.
pub fn spell(lexemes: &[Lexeme]) -> String {
    let mut text = String::new();
    for lexeme in lexemes {
        if lexeme.spaced && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&lexeme.text);
    }
    text
}

pub struct Lexer {
    file: FileId,
    text: Rc<str>,
    /// For each splice or trigraph: the offset in `text` after it, and the bytes removed so far.
    removed: Vec<(u32, u32)>,
    position: usize,
    digit_separators: bool,
    is_cxx: bool,
}

impl Lexer {
    pub fn new(file: FileId, text: &Rc<str>, standard: Standard) -> Lexer {
        let trigraphs = !standard.gnu && standard.edition < Edition::C23;
        let (text, removed) = join_lines(text, trigraphs);
        let digit_separators = standard.edition >= Edition::C23;
        Lexer { file, text, removed, position: 0, digit_separators, is_cxx: standard.is_cxx() }
    }

    pub fn file(&self) -> FileId {
        self.file
    }

    pub fn next(&mut self) -> Result<Lexeme> {
        let before = self.position;
        self.skip_blanks()?;
        let start = self.position;
        let kind = self.scan();
        let text = match &self.text[start..self.position] {
            name if kind == LexemeKind::Identifier && name.contains('\\') => {
                decode_identifier(name)
            }
            raw if self.is_cxx && raw.starts_with("R\"") => cxx::ordinary_literal(raw),
            text if kind == LexemeKind::Punctuator || text.len() == 1 => Name::new_inline(text),
            text => Name::new(text),
        };
        let spaced = start > before || before == 0 || self.byte(before - 1) == b'\n';
        Ok(Lexeme { kind, text, span: self.span_from(start), spaced, painted: false })
    }

    /// The next token on this line or a later one, which stays unread.
    pub fn peek(&mut self) -> Result<Lexeme> {
        let position = self.position;
        let mut lexeme = self.next()?;
        while lexeme.kind == LexemeKind::Newline {
            lexeme = self.next()?;
        }
        self.position = position;
        Ok(lexeme)
    }

    /// Moves past the end of this line.
    pub fn skip_line(&mut self) -> Result<()> {
        loop {
            self.skip_blanks()?;
            if matches!(self.scan(), LexemeKind::Newline | LexemeKind::End) {
                return Ok(());
            }
        }
    }

    /// Reads `<name>` or `"name"`, inside which `//` and `\` mean nothing (C17 6.4.7).
    pub fn header_name(&mut self) -> Result<Option<Lexeme>> {
        self.skip_blanks()?;
        let start = self.position;
        let closer = match self.byte(start) {
            b'<' => '>',
            b'"' => '"',
            _ => return Ok(None),
        };
        let rest = &self.text[start + 1..];
        let length = rest.find([closer, '\n']).filter(|&at| rest[at..].starts_with(closer));
        Ok(length.map(|length| {
            self.position += length + 2;
            Lexeme::new(LexemeKind::String, &self.text[start..self.position], self.span_from(start))
        }))
    }

    fn byte(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(b'\n')
    }

    fn span_from(&self, start: usize) -> Span {
        let original = |offset: usize| {
            if self.removed.is_empty() {
                return offset;
            }
            let passed = self.removed.partition_point(|&(at, _)| at as usize <= offset);
            offset + self.removed[..passed].last().map_or(0, |&(_, bytes)| bytes as usize)
        };
        Span::new(self.file, original(start), original(self.position))
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            let start = self.position;
            match self.byte(start) {
                b' ' | b'\t' | b'\x0b' | b'\x0c' => self.position += 1,
                b'/' if self.byte(start + 1) == b'/' => {
                    let rest = &self.text[start..];
                    self.position += rest.find('\n').unwrap_or(rest.len());
                }
                b'/' if self.byte(start + 1) == b'*' => {
                    self.position += 2;
                    let Some(length) = self.text[self.position..].find("*/") else {
                        let message = "this comment is never closed with `*/`";
                        return Err(Diagnostic::error(self.span_from(start), message));
                    };
                    self.position += length + 2;
                }
                _ => return Ok(()),
            }
        }
    }

    fn scan(&mut self) -> LexemeKind {
        let rest = &self.text.as_bytes()[self.position..];
        let (kind, length) = match rest {
            [] => (LexemeKind::End, 0),
            [b'\n', ..] => (LexemeKind::Newline, 1),
            _ if self.is_cxx
                && let Some(found) = cxx::token(rest) =>
            {
                found
            }
            [b'"' | b'\'', ..] => quoted(rest, 0),
            [b'L' | b'u' | b'U', b'"' | b'\'', ..] => quoted(rest, 1),
            [b'u', b'8', b'"' | b'\'', ..] => quoted(rest, 2),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                (LexemeKind::Number, self.number_length())
            }
            _ => match (self.identifier_length(), punctuator_length(rest)) {
                (0, 0) => (
                    LexemeKind::Stray,
                    self.text.ceil_char_boundary(self.position + 1) - self.position,
                ),
                (0, length) => (LexemeKind::Punctuator, length),
                (length, _) => (LexemeKind::Identifier, length),
            },
        };
        self.position += length;
        kind
    }

    fn identifier_length(&self) -> usize {
        let rest = self.text.as_bytes()[self.position..].iter();
        let plain = rest.take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let mut end = self.position + plain.count();
        while let Some(length) = self.identifier_character(end) {
            end += length;
        }
        end - self.position
    }

    /// The length of the character at `offset`, if an identifier may hold it.
    fn identifier_character(&self, offset: usize) -> Option<usize> {
        let (character, length) = match self.byte(offset) {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' => return Some(1),
            b'\\' => universal_character(&self.text[offset..])?,
            0x80.. => self.text[offset..].chars().next().map(|found| (found, found.len_utf8()))?,
            _ => return None,
        };
        let letter = unicode_ident::is_xid_continue(character) || character > '\u{ffff}';
        (letter && !character.is_ascii()).then_some(length)
    }

    /// C17 6.4.8: a preprocessing number takes in more than any valid constant does.
    fn number_length(&self) -> usize {
        let mut end = self.position + 1;
        loop {
            end += match (self.byte(end), self.byte(end + 1)) {
                (b'e' | b'E' | b'p' | b'P', b'+' | b'-') => 2,
                (b'\'', next) if self.digit_separators && next.is_ascii_alphanumeric() => 2,
                (b'.', _) => 1,
                _ => match self.identifier_character(end) {
                    Some(length) => length,
                    None => return end - self.position,
                },
            };
        }
    }
}

/// The literal whose opening quote follows `prefix` bytes. An unclosed one takes the whole line.
fn quoted(text: &[u8], prefix: usize) -> (LexemeKind, usize) {
    let quote = text[prefix];
    let mut end = prefix + 1;
    loop {
        match &text[end..] {
            [] | [b'\n', ..] => return (LexemeKind::Stray, end),
            [b'\\', next, ..] if *next != b'\n' => end += 2,
            [b'"', ..] if quote == b'"' => return (LexemeKind::String, end + 1),
            [b'\'', ..] if quote == b'\'' => return (LexemeKind::Character, end + 1),
            _ => end += 1,
        }
    }
}

fn punctuator_length(text: &[u8]) -> usize {
    match text {
        [b'%', b':', b'%', b':', ..] => 4,
        [b'.', b'.', b'.', ..] | [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => 3,
        [first @ (b'+' | b'-' | b'<' | b'>' | b'&' | b'|' | b'#'), second, ..]
            if first == second =>
        {
            2
        }
        [first, b'=', ..] if b"+-*/%&|^<>=!".contains(first) => 2,
        [b'-' | b':' | b'%', b'>', ..] | [b'<' | b'%', b':', ..] | [b'<', b'%', ..] => 2,
        [first, ..] if first.is_ascii_punctuation() && !b"@`\\".contains(first) => 1,
        _ => 0,
    }
}

/// The character that a leading `\uXXXX` or `\UXXXXXXXX` names, and the length of that name.
fn universal_character(text: &str) -> Option<(char, usize)> {
    let length = match text.get(..2)? {
        "\\u" => 6,
        "\\U" => 10,
        _ => return None,
    };
    let digits = text.get(2..length).filter(|digits| !digits.starts_with('+'))?;
    Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, length))
}

/// Replaces universal character names, so that `caf\u00e9` and `café` are one name.
fn decode_identifier(mut rest: &str) -> Name {
    std::iter::from_fn(|| {
        let first = rest.chars().next()?;
        let (character, length) = universal_character(rest).unwrap_or((first, first.len_utf8()));
        rest = &rest[length..];
        Some(character)
    })
    .collect()
}

/// Phases 1 and 2: the text without trigraphs and line splices, and a record of what was removed.
fn join_lines(text: &Rc<str>, trigraphs: bool) -> (Rc<str>, Vec<(u32, u32)>) {
    let (mut joined, mut removed) = (String::new(), Vec::new());
    let (mut copied, mut searched) = (0, 0);
    let find = |rest: &str| if trigraphs { rest.find(['\\', '?']) } else { rest.find('\\') };
    while let Some(start) = find(&text[searched..]).map(|distance| searched + distance) {
        let trigraph = trigraph(&text.as_bytes()[start..]);
        let (character, length) = trigraph.map_or((text.as_bytes()[start], 1), |meant| (meant, 3));
        searched = start + length;
        // Like gcc, forgive the blanks that nobody can see after a backslash.
        let after = text[searched..].trim_start_matches([' ', '\t']);
        let splice = character == b'\\' && after.starts_with('\n');
        if !splice && trigraph.is_none() {
            continue;
        }
        joined.push_str(&text[copied..start]);
        if splice {
            searched = text.len() - after.len() + 1;
        } else {
            joined.push(character.into());
        }
        copied = searched;
        removed.push((joined.len() as u32, (copied - joined.len()) as u32));
    }
    if removed.is_empty() {
        (text.clone(), removed)
    } else {
        ((joined + &text[copied..]).into(), removed)
    }
}

fn trigraph(text: &[u8]) -> Option<u8> {
    let last = text.strip_prefix(b"??")?.first()?;
    b"=(/)'<!>-".iter().position(|known| known == last).map(|index| b"#[\\]^{|}~"[index])
}
