//! `#define`: a macro's parameters and body, checked and resolved once so that each use is cheap.

use super::error;
use super::predefined::Computed;
use crate::lexer::{Kind, Lexeme};
use base::diagnostic::Result;
use base::source::{Name, Span};
use rustc_hash::FxHashMap;
use std::cell::Cell;

pub struct Macro {
    pub form: Form,
    pub body: Vec<Part>,
    /// The body in its `#define`, or the name if the body is empty.
    pub span: Span,
    /// Set while its replacement is rescanned, when its own name must be left alone.
    pub expanding: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Object,
    Function(Signature),
    Computed(Computed),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Signature {
    /// With the variable arguments counted as one.
    pub parameters: usize,
    pub variadic: bool,
}

#[derive(PartialEq)]
pub struct Part {
    pub piece: Piece,
    pub spaced: bool,
    /// `#` stands before it.
    pub quoted: bool,
    /// `##` stands before it.
    pub pasted: bool,
}

#[derive(PartialEq)]
pub enum Piece {
    Token(Kind, Name),
    Parameter(usize),
    /// `__VA_OPT__(...)`.
    Optional(Vec<Part>),
}

impl Macro {
    pub fn new(form: Form, body: Vec<Part>, span: Span) -> Macro {
        Macro { form, body, span, expanding: Cell::new(false) }
    }

    /// Reads what follows the name in a `#define`.
    pub fn parse(name: &Lexeme, mut rest: &[Lexeme]) -> Result<Macro> {
        let mut reader = Reader { form: Form::Object, parameters: FxHashMap::default() };
        if rest.first().is_some_and(|open| open.is("(") && !open.spaced) {
            let (list, body) = parenthesized(rest, name)?;
            reader.parameter_list(list, name.span)?;
            rest = body;
        }
        let ends = rest.first().zip(rest.last());
        let span = ends.map_or(name.span, |(first, last)| first.span.to(last.span));
        Ok(Macro::new(reader.form, reader.parts(rest)?, span))
    }

    pub fn means_the_same_as(&self, other: &Macro) -> bool {
        self.form == other.form && self.body == other.body
    }
}

struct Reader {
    form: Form,
    parameters: FxHashMap<Name, usize>,
}

impl Reader {
    fn parameter_list(&mut self, list: &[Lexeme], span: Span) -> Result<()> {
        let mut variadic = false;
        for parameter in list.split(|lexeme| lexeme.is(",")).filter(|_| !list.is_empty()) {
            let span = parameter.first().map_or(span, |first| first.span);
            if variadic {
                return error(span, "`...` must be the last parameter of a macro");
            }
            variadic = parameter.last().is_some_and(|last| last.is("..."));
            let name = match &parameter[..parameter.len() - usize::from(variadic)] {
                [] if variadic => Name::new_static("__VA_ARGS__"),
                [name] if name.kind == Kind::Identifier => name.text.clone(),
                _ => return error(span, "a macro's parameters are bare names between commas"),
            };
            if self.parameters.insert(name.clone(), self.parameters.len()).is_some() {
                return error(span, format!("this macro already has a parameter named `{name}`"));
            }
        }
        self.form = Form::Function(Signature { parameters: self.parameters.len(), variadic });
        Ok(())
    }

    fn parts(&self, mut rest: &[Lexeme]) -> Result<Vec<Part>> {
        if let Some(paste) = rest.first().into_iter().chain(rest.last()).find(|end| end.is("##")) {
            return error(paste.span, "`##` needs a token on each side to join");
        }
        let (mut parts, mut pasted) = (Vec::with_capacity(rest.len()), false);
        while let Some(first) = rest.split_off_first() {
            if first.is("##") {
                pasted = true;
                continue;
            }
            let quoted = first.is("#") && self.form != Form::Object;
            let operand = if quoted { rest.split_off_first().unwrap_or(first) } else { first };
            let piece = self.piece(operand, &mut rest)?;
            if quoted && matches!(piece, Piece::Token(..)) {
                return error(first.span, "`#` must be followed by a parameter of the macro");
            }
            let spaced = first.spaced && !parts.is_empty();
            parts.push(Part { piece, spaced, quoted, pasted: std::mem::take(&mut pasted) });
        }
        Ok(parts)
    }

    fn piece(&self, lexeme: &Lexeme, rest: &mut &[Lexeme]) -> Result<Piece> {
        if let Some(&index) = self.parameters.get(&lexeme.text) {
            return Ok(Piece::Parameter(index));
        }
        let variadic = matches!(self.form, Form::Function(Signature { variadic: true, .. }));
        if !variadic || lexeme.text != "__VA_OPT__" {
            return Ok(Piece::Token(lexeme.kind, lexeme.text.clone()));
        }
        let (inside, after) = parenthesized(rest, lexeme)?;
        if let Some(nested) = inside.iter().find(|inner| inner.text == lexeme.text) {
            return error(nested.span, "`__VA_OPT__` cannot stand inside another");
        }
        *rest = after;
        self.parts(inside).map(Piece::Optional)
    }
}

/// Splits `( inside ) after`, which follows `owner`.
pub fn parenthesized<'a>(
    lexemes: &'a [Lexeme],
    owner: &Lexeme,
) -> Result<(&'a [Lexeme], &'a [Lexeme])> {
    if !lexemes.first().is_some_and(|open| open.is("(")) {
        return error(owner.span, format!("`{}` must be followed by `(`", owner.text));
    }
    let mut depth = 0;
    for (index, lexeme) in lexemes.iter().enumerate() {
        depth += i32::from(lexeme.is("(")) - i32::from(lexeme.is(")"));
        if depth == 0 {
            return Ok((&lexemes[1..index], &lexemes[index + 1..]));
        }
    }
    error(lexemes[0].span, format!("the `(` after `{}` is never closed", owner.text))
}
