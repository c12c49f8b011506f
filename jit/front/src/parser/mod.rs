//! A recursive-descent parser, with a function for each rule of the grammar.
//!
//! It knows one thing about meaning, because C cannot be parsed without it: which names are
//! typedefs in the current scope. It stops at the first error. Wherever C++ would differ, it asks
//! its `grammar`.

mod attribute;
mod cxx;
mod declaration;
mod expression;
mod grammar;
mod keyword;
mod names;
mod specifier;
mod statement;

use super::limits;
use super::scopes::{GLOBAL, ScopeId, Scopes};
use super::syntax::{External, Identifier};
use super::token::{Token, TokenKind};
use base::diagnostic::{Diagnostic, Result};
use base::flags::Standard;
use base::source::Span;

pub struct Parser {
    tokens: Vec<Token>,
    position: usize,
    /// The position at which each `#pragma pack` took effect, and what it said.
    packs: Vec<(usize, Option<u8>)>,
    scopes: Scopes<names::Meaning, names::ScopeOwner>,
    scope: ScopeId,
    grammar: &'static dyn grammar::Grammar,
    standard: Standard,
    /// How many rules are waiting for a part of themselves.
    depth: u32,
    /// The height of the tallest tree built since the innermost such rule began.
    height: u32,
    cxx: cxx::CxxParserState,
}

impl Parser {
    pub fn new(mut tokens: Vec<Token>, standard: Standard) -> Parser {
        let (mut packs, mut position) = (Vec::new(), 0);
        tokens.retain_mut(|token| {
            if let TokenKind::Pack(alignment) = token.kind {
                packs.push((position, alignment));
                return false;
            }
            keyword::respell(token);
            position += 1;
            true
        });
        let mut parser = Parser {
            tokens,
            position: 0,
            packs,
            scopes: Scopes::default(),
            scope: GLOBAL,
            grammar: if standard.is_cxx() { &cxx::Cxx } else { &grammar::C },
            standard,
            depth: 0,
            height: 0,
            cxx: cxx::CxxParserState::default(),
        };
        parser.grammar.begin(&mut parser);
        parser
    }

    /// The next declaration or function definition of the unit.
    pub fn next_external(&mut self) -> Result<Option<External>> {
        loop {
            self.height = 0;
            if self.peek().kind == TokenKind::End {
                return Ok(None);
            } else if self.word() == "__asm__" {
                self.asm()?;
            } else if !self.eat(";") && !self.eat("__extension__") {
                return self.grammar.external(self).map(Some);
            }
        }
    }

    fn peek(&self) -> &Token {
        self.peek_at(0)
    }

    fn peek_at(&self, ahead: usize) -> &Token {
        &self.tokens[(self.position + ahead).min(self.tokens.len() - 1)]
    }

    fn advance(&mut self) -> Token {
        let token = self.peek().clone();
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        token
    }

    fn at(&self, text: &str) -> bool {
        self.peek().text == text
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        self.position += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) {
            return Ok(());
        }
        let mut error = self.expected(&format!("`{text}`"));
        // A forgotten `;` belongs at the end of the last line, not at the start of the next.
        if text == ";" && self.refusal().is_none() {
            error.span = Some(self.previous_span());
        }
        Err(error)
    }

    fn expected(&self, what: &str) -> Box<Diagnostic> {
        let token = self.peek();
        self.refusal().unwrap_or_else(|| match token.kind {
            TokenKind::End => {
                let message = format!("expected {what} before the end of the file");
                Diagnostic::error(self.previous_span(), message)
            }
            _ => Diagnostic::error(token.span, format!("expected {what} before `{}`", token.text)),
        })
    }

    fn error<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(Diagnostic::error(self.peek().span, message))
    }

    /// What `#pragma pack` says here.
    fn pack(&self) -> Option<u8> {
        let in_effect = self.packs.partition_point(|pack| pack.0 < self.position);
        self.packs[..in_effect].last().and_then(|pack| pack.1)
    }

    fn previous_span(&self) -> Span {
        self.tokens[self.position.saturating_sub(1)].span
    }

    /// From `start` to the last token read.
    fn since(&self, start: Span) -> Span {
        start.to(self.previous_span())
    }

    fn identifier(&mut self) -> Result<Identifier> {
        self.optional_identifier().ok_or_else(|| self.expected("a name"))
    }

    fn optional_identifier(&mut self) -> Option<Identifier> {
        let token = self.is_name(self.peek()).then(|| self.advance())?;
        Some(Identifier { name: token.text, span: token.span })
    }

    /// One or more adjacent string literals.
    fn strings(&mut self) -> Result<Vec<Token>> {
        let mut strings = Vec::new();
        while self.peek().kind == TokenKind::String {
            strings.push(self.advance());
        }
        if strings.is_empty() { Err(self.expected("a string")) } else { Ok(strings) }
    }

    fn parenthesized<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let inside = self.angled(false, rule)?;
        self.expect(")")?;
        Ok(inside)
    }

    /// One or more of `rule`, with commas between them.
    fn separated<T>(&mut self, mut rule: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![rule(self)?];
        while self.eat(",") {
            items.push(rule(self)?);
        }
        Ok(items)
    }

    /// Any number of `rule` up to a closing brace, with commas between them and perhaps after.
    fn listed<T>(&mut self, mut rule: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat("}") {
            items.push(rule(self)?);
            if !self.eat(",") && !self.at("}") {
                return Err(self.expected("`,` or `}`"));
            }
        }
        Ok(items)
    }

    /// Runs a rule that can reach itself again.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == limits::NESTING {
            let limit = limits::NESTING;
            return self.error(format!("this is nested more than {limit} deep, asif's limit"));
        }
        self.depth += 1;
        let result = self.subtree(rule);
        self.depth -= 1;
        result
    }

    /// Runs a rule that calls [`Parser::grow`], so that its height is not added to its siblings'.
    fn subtree<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let siblings = std::mem::take(&mut self.height);
        let result = rule(self);
        self.height = self.height.max(siblings);
        result
    }

    /// Notes that a loop has put another operator on top of the tree that it is building.
    fn grow(&mut self) -> Result<()> {
        self.height += 1;
        if self.height > limits::EXPRESSION_HEIGHT {
            let limit = limits::EXPRESSION_HEIGHT;
            return self.error(format!("this chains more than {limit} operators, asif's limit"));
        }
        Ok(())
    }
}
