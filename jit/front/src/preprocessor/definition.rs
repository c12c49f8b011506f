//! `#define`: a macro's parameters and body, checked and resolved once so that each use is cheap.

use super::error;
use super::predefined::Computed;
use crate::lexer::{Lexeme, LexemeKind};
use base::diagnostic::Result;
use base::source::{Name, Span};
use rustc_hash::FxHashMap;
use std::cell::Cell;

pub struct Macro {
    pub form: MacroForm,
    pub body: Vec<ReplacementPart>,
    /// The body in its `#define`, or the name if the body is empty.
    pub span: Span,
    /// Set while its replacement is rescanned, when its own name must be left alone.
    pub expanding: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MacroForm {
    Object,
    Function(MacroSignature),
    Computed(Computed),
}

#[derive(Clone, Copy, PartialEq)]
pub struct MacroSignature {
    /// With the variable arguments counted as one.
    pub parameters: usize,
    pub variadic: bool,
}

#[derive(PartialEq)]
pub struct ReplacementPart {
    pub piece: ReplacementToken,
    pub spaced: bool,
    /// `#` stands before it.
    pub quoted: bool,
    /// `##` stands before it.
    pub pasted: bool,
}

#[derive(PartialEq)]
pub enum ReplacementToken {
    Token(LexemeKind, Name),
    Parameter(usize),
    /// `__VA_OPT__(...)`.
    Optional(Vec<ReplacementPart>),
}

impl Macro {
    pub fn new(form: MacroForm, body: Vec<ReplacementPart>, span: Span) -> Macro {
        Macro { form, body, span, expanding: Cell::new(false) }
    }

    /// Reads what follows the name in a `#define`.
    pub fn parse(name: &Lexeme, mut rest: &[Lexeme]) -> Result<Macro> {
        let mut reader =
            ReplacementReader { form: MacroForm::Object, parameters: FxHashMap::default() };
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

struct ReplacementReader {
    form: MacroForm,
    parameters: FxHashMap<Name, usize>,
}

impl ReplacementReader {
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
                [name] if name.kind == LexemeKind::Identifier => name.text.clone(),
                _ => return error(span, "a macro's parameters are bare names between commas"),
            };
            if self.parameters.insert(name.clone(), self.parameters.len()).is_some() {
                return error(span, format!("this macro already has a parameter named `{name}`"));
            }
        }
        self.form =
            MacroForm::Function(MacroSignature { parameters: self.parameters.len(), variadic });
        Ok(())
    }

    fn parts(&self, mut rest: &[Lexeme]) -> Result<Vec<ReplacementPart>> {
        if let Some(paste) = rest.first().into_iter().chain(rest.last()).find(|end| end.is("##")) {
            return error(paste.span, "`##` needs a token on each side to join");
        }
        let (mut parts, mut pasted) = (Vec::with_capacity(rest.len()), false);
        while let Some(first) = rest.split_off_first() {
            if first.is("##") {
                pasted = true;
                continue;
            }
            let quoted = first.is("#") && self.form != MacroForm::Object;
            let operand = if quoted { rest.split_off_first().unwrap_or(first) } else { first };
            let piece = self.piece(operand, &mut rest)?;
            if quoted && matches!(piece, ReplacementToken::Token(..)) {
                return error(first.span, "`#` must be followed by a parameter of the macro");
            }
            let spaced = first.spaced && !parts.is_empty();
            parts.push(ReplacementPart {
                piece,
                spaced,
                quoted,
                pasted: std::mem::take(&mut pasted),
            });
        }
        Ok(parts)
    }

    fn piece(&self, lexeme: &Lexeme, rest: &mut &[Lexeme]) -> Result<ReplacementToken> {
        if let Some(&index) = self.parameters.get(&lexeme.text) {
            return Ok(ReplacementToken::Parameter(index));
        }
        let variadic =
            matches!(self.form, MacroForm::Function(MacroSignature { variadic: true, .. }));
        if !variadic || lexeme.text != "__VA_OPT__" {
            return Ok(ReplacementToken::Token(lexeme.kind, lexeme.text.clone()));
        }
        let (inside, after) = parenthesized(rest, lexeme)?;
        if let Some(nested) = inside.iter().find(|inner| inner.text == lexeme.text) {
            return error(nested.span, "`__VA_OPT__` cannot stand inside another");
        }
        *rest = after;
        self.parts(inside).map(ReplacementToken::Optional)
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
