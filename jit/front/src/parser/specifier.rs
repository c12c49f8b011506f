//! Declaration specifiers (C17 6.7.1 to 6.7.5), with the bodies of structs, unions and enums.

use super::declaration::Naming;
use super::names::Meaning;
use super::{Parser, keyword};
use crate::syntax::*;
use crate::types::Qualifiers;
use base::diagnostic::{Diagnostic, Result, closest};

impl Parser {
    pub(super) fn at_type(&self, ahead: usize) -> bool {
        self.grammar.at_type(self, ahead)
    }

    pub(super) fn at_declaration(&self) -> bool {
        self.grammar.at_declaration(self)
    }

    /// Two names in a row can only be a declaration whose type nobody has declared.
    pub(super) fn at_unknown_type(&self) -> bool {
        let (first, second) = (self.peek(), self.peek_at(1));
        self.is_name(first)
            && self.word() == first.text
            && self.look_up(&first.text).is_none()
            && (self.is_name(second) || keyword::begins_declaration(self.word_at(1)))
    }

    pub(super) fn unknown_type(&self) -> Box<Diagnostic> {
        self.refusal().unwrap_or_else(|| {
            let name = &self.peek().text;
            let error = Diagnostic::error(self.peek().span, format!("`{name}` is not a type"));
            let keywords = ["int", "char", "long", "float", "double", "unsigned", "void", "struct"];
            match closest(
                name,
                self.type_names().chain(keywords).chain(["return", "const", "static"]),
            ) {
                Some(meant) => error.help(format!("did you mean `{meant}`?")),
                None => error.help("is an `#include`, a `typedef` or the word `struct` missing?"),
            }
        })
    }

    pub(super) fn specifiers(&mut self) -> Result<Specifiers> {
        let start = self.position;
        let mut specifiers = Specifiers::none(self.peek().span);
        self.nested(|parser| {
            while parser.specifier(&mut specifiers)? {}
            Ok(())
        })?;
        if !specifiers.has_type()
            && let Some(error) = self.grammar.missing_type(self)
        {
            return Err(error);
        }
        if self.position > start {
            specifiers.span = self.since(specifiers.span);
        }
        Ok(specifiers)
    }

    /// Adds one specifier to `all`, if one stands here.
    fn specifier(&mut self, all: &mut Specifiers) -> Result<bool> {
        if self.at_attribute() {
            self.attributes(&mut all.attributes)?;
            return Ok(true);
        }
        if self.qualifier(&mut all.qualifiers) || self.grammar.specifier(self, all)? {
            return Ok(true);
        }
        let span = self.peek().span;
        match self.word() {
            "__extension__" => {}
            "_Thread_local" => all.thread_local = true,
            "__inline__" => all.inline = true,
            "_Noreturn" => {
                let name = Identifier { name: "noreturn".into(), span };
                all.attributes.push(Attribute { name, arguments: Vec::new() });
            }
            "_Alignas" => {
                self.advance();
                all.alignments.push(self.parenthesized(Self::operand)?);
                return Ok(true);
            }
            word if keyword::is_type_word(word) => {
                if all.named_type.is_some() {
                    return Err(self.second_type());
                }
                all.words.push(word.into());
            }
            word => match (word.parse::<Storage>(), all.storage) {
                (Ok(storage), None) => all.storage = Some(storage),
                (Ok(storage), Some(first)) => {
                    return self.error(format!("`{storage}` cannot be combined with `{first}`"));
                }
                (Err(_), _) => return self.named_type(all),
            },
        }
        self.advance();
        Ok(true)
    }

    pub(super) fn qualifier(&mut self, qualifiers: &mut Qualifiers) -> bool {
        match self.word() {
            "const" => qualifiers.constant = true,
            "volatile" => qualifiers.volatile = true,
            "__restrict__" => qualifiers.restrict = true,
            "_Atomic" if self.peek_at(1).text != "(" => qualifiers.atomic = true,
            _ => return false,
        }
        self.advance();
        true
    }

    fn named_type(&mut self, all: &mut Specifiers) -> Result<bool> {
        if all.has_type() {
            let is_type = !self.is_name(self.peek()) && !self.at("::") && self.at_type(0);
            return if is_type { Err(self.second_type()) } else { Ok(false) };
        }
        all.named_type = Some(match self.word() {
            "struct" | "union" => NamedType::Record(self.record_specifier()?),
            "enum" => NamedType::Enum(self.enum_specifier()?),
            word @ ("__typeof__" | "__typeof_unqual__") => {
                let unqualified = word == "__typeof_unqual__";
                self.advance();
                NamedType::Typeof { operand: self.parenthesized(Self::operand)?, unqualified }
            }
            "_Atomic" => {
                self.advance();
                NamedType::Atomic(self.parenthesized(Self::type_name)?)
            }
            "__auto_type" => {
                self.advance();
                NamedType::Inferred
            }
            _ if self.grammar.at_typedef_name(self) => NamedType::Typedef(self.identifier()?),
            _ => return Ok(false),
        });
        Ok(true)
    }

    pub(super) fn second_type(&self) -> Box<Diagnostic> {
        let message = format!("`{}` is a second type in one declaration", self.peek().text);
        Diagnostic::error(self.peek().span, message).help("is a `;` missing before it?")
    }

    /// A type name if one stands here, and otherwise an expression.
    pub(super) fn operand(&mut self) -> Result<Operand> {
        Ok(if self.at_type(0) {
            Operand::Type(self.type_name()?)
        } else {
            Operand::Expression(Box::new(self.expression()?))
        })
    }

    /// What follows `struct`, `union` or `enum`, up to the body.
    fn tag(&mut self, attributes: &mut Vec<Attribute>) -> Result<Option<Identifier>> {
        self.attributes(attributes)?;
        let tag = self.optional_identifier();
        if tag.is_none() && !self.at("{") && !self.at(":") {
            return Err(self.expected("a tag or `{`"));
        }
        Ok(tag)
    }

    fn record_specifier(&mut self) -> Result<RecordSpecifier> {
        let keyword = self.advance();
        let mut attributes = Vec::new();
        let tag = self.tag(&mut attributes)?;
        let span = self.since(keyword.span);
        let members = (tag.is_none() || self.at("{")).then(|| self.members()).transpose()?;
        let pack = self.pack();
        if members.is_some() {
            self.attributes(&mut attributes)?;
        }
        let is_union = keyword.text == "union";
        Ok(RecordSpecifier { is_union, tag, members, attributes, pack, span })
    }

    fn members(&mut self) -> Result<Vec<MemberDeclaration>> {
        self.expect("{")?;
        let mut members = Vec::new();
        while !self.eat("}") {
            if self.word() == "_Static_assert" {
                members.push(MemberDeclaration::Assertion(self.assertion()?));
            } else if !self.eat(";") {
                members.push(self.member_declaration()?);
            }
        }
        Ok(members)
    }

    fn member_declaration(&mut self) -> Result<MemberDeclaration> {
        let specifiers = Box::new(self.required_specifiers("a member or `}`")?);
        let mut declarators = Vec::new();
        if !self.at(";") {
            declarators = self.separated(|parser| {
                let naming = if parser.at(":") { Naming::Optional } else { Naming::Required };
                let mut declarator = parser.declarator(naming)?;
                let width = parser.eat(":").then(|| parser.conditional()).transpose()?;
                parser.attributes(&mut declarator.attributes)?;
                Ok((declarator, width))
            })?;
        }
        if !self.at("}") {
            self.expect(";")?;
        }
        Ok(MemberDeclaration::Members { specifiers, declarators })
    }

    /// Specifiers, where leaving all of them out does not mean `int`.
    pub(super) fn required_specifiers(&mut self, what: &str) -> Result<Specifiers> {
        let start = self.position;
        let specifiers = self.specifiers()?;
        match self.position == start {
            true if self.is_name(self.peek()) => Err(self.unknown_type()),
            true => Err(self.expected(what)),
            false => Ok(specifiers),
        }
    }

    fn enum_specifier(&mut self) -> Result<EnumSpecifier> {
        let start = self.advance().span;
        let mut attributes = Vec::new();
        let tag = self.tag(&mut attributes)?;
        let span = self.since(start);
        let is_fixed = self.at_type(1) && self.eat(":");
        let underlying = is_fixed.then(|| self.specifiers().map(Box::new)).transpose()?;
        let mut enumerators = None;
        if tag.is_none() || self.at("{") {
            self.expect("{")?;
            if self.at("}") {
                return self.error("an enum needs at least one enumerator");
            }
            enumerators = Some(self.listed(|parser| {
                parser.enumerator().inspect(|(it, _)| parser.declare(&it.name, Meaning::Value))
            })?);
            self.attributes(&mut attributes)?;
        }
        Ok(EnumSpecifier { tag, underlying, enumerators, attributes, span })
    }

    pub(super) fn enumerator(&mut self) -> Result<(Identifier, Option<Expression>)> {
        let name = self.identifier()?;
        self.skip_attributes()?;
        let value = self.eat("=").then(|| self.conditional()).transpose()?;
        Ok((name, value))
    }
}
