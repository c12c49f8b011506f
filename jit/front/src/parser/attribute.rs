//! `__attribute__((...))` and `[[...]]`.

use super::Parser;
use crate::syntax::{Attribute, Identifier};
use crate::token::TokenKind;
use base::diagnostic::Result;

/// The attributes whose arguments matter. Those of any other need not even be expressions.
const WITH_ARGUMENTS: &[&str] = &[
    "alias",
    "aligned",
    "cleanup",
    "constructor",
    "destructor",
    "mode",
    "must_write",
    "must_write_if_true",
    "nonnull",
];

impl Parser {
    pub(super) fn at_attribute(&self) -> bool {
        self.at("__attribute__") || (self.at("[") && self.peek_at(1).text == "[")
    }

    /// Reads any attributes that stand here.
    pub(super) fn attributes(&mut self, attributes: &mut Vec<Attribute>) -> Result<()> {
        while self.at_attribute() {
            let (open, close) = if self.eat("__attribute__") { ("(", ")") } else { ("[", "]") };
            self.expect(open)?;
            self.expect(open)?;
            attributes.extend(self.separated(Self::attribute)?.into_iter().flatten());
            self.expect(close)?;
            self.expect(close)?;
        }
        Ok(())
    }

    /// Reads attributes where none can change the result: on a statement, a label or an enumerator.
    pub(super) fn skip_attributes(&mut self) -> Result<()> {
        self.attributes(&mut Vec::new())
    }

    /// Tells what comes after any attributes that stand here, without reading them.
    pub(super) fn past_attributes<T>(&mut self, look: impl FnOnce(&Self) -> T) -> Result<T> {
        let start = self.position;
        while self.at_attribute() {
            self.eat("__attribute__");
            self.skip_brackets()?;
        }
        let seen = look(self);
        self.position = start;
        Ok(seen)
    }

    fn attribute(&mut self) -> Result<Option<Attribute>> {
        if self.peek().kind != TokenKind::Identifier {
            return Ok(None);
        }
        let mut token = self.advance();
        if self.eat("::") || (self.eat(":") && self.eat(":")) {
            token = self.advance();
        }
        let name = Identifier { name: token.text.trim_matches('_').into(), span: token.span };
        let mut arguments = Vec::new();
        if self.at("(") {
            if WITH_ARGUMENTS.contains(&name.name.as_str()) {
                arguments = self.parenthesized(Self::arguments)?;
            } else {
                self.skip_brackets()?;
            }
        }
        Ok(Some(Attribute { name, arguments }))
    }

    /// Skips from an opening bracket to its partner.
    fn skip_brackets(&mut self) -> Result<()> {
        let mut open = 0;
        loop {
            if self.peek().kind == TokenKind::End {
                return Err(self.expected("the end of the attribute"));
            }
            match self.advance().text.as_str() {
                "(" | "[" => open += 1,
                ")" | "]" => open -= 1,
                _ => {}
            }
            if open <= 0 {
                return Ok(());
            }
        }
    }
}
