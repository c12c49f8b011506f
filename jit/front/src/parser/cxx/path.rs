//! Names with qualifiers and template arguments, and the names of operators.

use super::Meaning;
use crate::parser::Parser;
use crate::preprocessor::cxx_header_of;
use crate::scopes::{GLOBAL, ScopeId};
use crate::subset::outside;
use crate::syntax::cxx::*;
use crate::syntax::{Declarator, Identifier, NamedType, Operand, Specifiers, TypeName};
use crate::token::TokenKind;
use base::diagnostic::{Diagnostic, Result};

/// A path, and what the parser can tell of it.
pub struct Resolved {
    pub path: Path,
    pub meaning: Option<Meaning>,
    /// The members of each qualifier that has known ones.
    pub entered: Vec<ScopeId>,
}

impl Parser {
    pub(super) fn path(&mut self) -> Result<Resolved> {
        let (start, is_rooted) = (self.peek().span, self.eat("::"));
        let (mut qualifiers, mut entered) = (Vec::<Segment>::new(), Vec::new());
        let mut inside = is_rooted.then_some(Meaning::Namespace(GLOBAL));
        loop {
            let is_qualified = is_rooted || !qualifiers.is_empty();
            if is_qualified && self.at("*") {
                return self.refuse("a pointer to a member");
            }
            let is_declared_template = is_qualified && self.eat("template");
            let (name, members) = (self.peek().text.clone(), inside.and_then(Meaning::members));
            let meaning = match members {
                None if is_qualified => None,
                _ => self.meaning(members, &name, self.peek_at(1).text == "::"),
            };
            let is_in_std = qualifiers.last().is_some_and(|last| last.name.name == "std");
            if is_in_std && meaning.is_none() && self.is_name(self.peek()) {
                return Err(self.missing_from_std());
            }
            let last =
                self.segment(is_declared_template || meaning.is_some_and(Meaning::is_template))?;
            if !self.eat("::") {
                let path = Path { is_rooted, qualifiers, last, span: self.since(start) };
                return Ok(Resolved { path, meaning, entered });
            }
            entered.extend(meaning.and_then(Meaning::members));
            qualifiers.push(last);
            inside = meaning;
        }
    }

    fn missing_from_std(&self) -> Box<Diagnostic> {
        let (name, span) = (&self.peek().text, self.peek().span);
        match cxx_header_of(name) {
            Some(header) => Diagnostic::error(span, format!("`std::{name}` is not declared"))
                .help(format!("it comes from `#include <{header}>`")),
            None => outside(span, &format!("`std::{name}`")),
        }
    }

    pub(super) fn segment(&mut self, is_template: bool) -> Result<Segment> {
        let (start, mut ty) = (self.peek().span, None);
        let name = if self.eat("~") {
            self.segment(true)?;
            DESTRUCTOR.into()
        } else if self.at("decltype") {
            let mut specifiers = Specifiers::none(start);
            specifiers.named_type = Some(NamedType::Cxx(Box::new(self.decltype()?)));
            ty = Some(Box::new(TypeName {
                specifiers,
                declarator: Declarator::nameless(start),
                span: start,
            }));
            "decltype".into()
        } else if !self.eat("operator") {
            self.identifier()?.name
        } else if let Some(symbol) = self.operator_symbol()? {
            format!("operator{symbol}").into()
        } else {
            ty = Some(Box::new(self.bare_type()?));
            CONVERSION.into()
        };
        let name = Identifier { name, span: self.since(start) };
        let has_arguments = self.at("<") && (is_template || name.name.starts_with("operator"));
        let arguments = has_arguments.then(|| self.template_arguments()).transpose()?;
        Ok(Segment { name, arguments, ty })
    }

    pub(super) fn decltype(&mut self) -> Result<Named> {
        if self.word_at(2) == "auto" {
            return self.refuse("`decltype(auto)`");
        }
        self.advance();
        self.parenthesized(Self::expression).map(Named::Decltype)
    }

    /// What follows `operator`, unless that is a type.
    fn operator_symbol(&mut self) -> Result<Option<String>> {
        let token = self.peek().clone();
        let pair = format!("{}{}", token.text, self.peek_at(1).text);
        Ok(Some(match token.text.as_str() {
            _ if let Some(refusal) = self.refusal() => return Err(refusal),
            _ if token.kind == TokenKind::String => return self.refuse("a user-defined literal"),
            _ if pair == "()" || pair == "[]" => {
                self.position += 2;
                pair
            }
            "new" | "delete" => {
                self.advance();
                let is_array = self.eat("[") && self.eat("]");
                format!(" {}{}", token.text, if is_array { "[]" } else { "" })
            }
            symbol if token.kind == TokenKind::Punctuator && symbol != "::" => {
                self.grammar.take_operator(self);
                symbol.into()
            }
            _ => return Ok(None),
        }))
    }

    /// A type with no declarator but pointers and references, as after `operator` or `new`.
    pub(super) fn bare_type(&mut self) -> Result<TypeName> {
        let specifiers = self.required_specifiers("a type")?;
        let mut declarator = Declarator::nameless(specifiers.span);
        let pointers = self.pointers(&mut declarator)?;
        declarator.derivations.extend(pointers);
        Ok(TypeName { span: self.since(specifiers.span), specifiers, declarator })
    }

    fn template_arguments(&mut self) -> Result<Vec<Operand>> {
        self.in_angle_brackets(Self::template_argument)
    }

    pub(super) fn template_argument(&mut self) -> Result<Operand> {
        let argument = if self.at_type(0) {
            Operand::Type(self.type_name()?)
        } else {
            Operand::Expression(Box::new(self.conditional()?))
        };
        if self.at("...") { self.refuse("a variadic template") } else { Ok(argument) }
    }

    pub(super) fn in_angle_brackets<T>(
        &mut self,
        rule: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.expect("<")?;
        let items = self.nested(|parser| {
            parser.angled(true, |it| {
                if matches!(it.word(), ">" | ">>") { Ok(Vec::new()) } else { it.separated(rule) }
            })
        })?;
        if !self.eat(">>") {
            self.expect(">")?;
        }
        Ok(items)
    }
}
