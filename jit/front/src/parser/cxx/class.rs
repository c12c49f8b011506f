//! The specifiers that C++ adds, with the bodies of classes and enums.

use super::{Meaning, ScopeOwner};
use crate::parser::Parser;
use crate::scopes::ScopeId;
use crate::syntax::cxx::*;
use crate::syntax::{Attribute, EnumSpecifier, Identifier, NamedType, Specifiers};
use base::diagnostic::Result;
use base::source::Name;
use std::rc::Rc;

impl Parser {
    /// Adds one specifier to `all`, if one that C lacks or reads otherwise stands here.
    pub(super) fn cxx_specifier(&mut self, all: &mut Specifiers) -> Result<bool> {
        let traits = &mut all.traits;
        let flag = match self.word() {
            "constexpr" => &mut traits.constexpr,
            "consteval" => &mut traits.consteval,
            "constinit" => &mut traits.constinit,
            "explicit" => &mut traits.explicit,
            "friend" => &mut traits.friend,
            "mutable" => &mut traits.mutable,
            _ => return self.type_specifier(all),
        };
        *flag = true;
        self.advance();
        Ok(true)
    }

    pub(super) fn type_specifier(&mut self, all: &mut Specifiers) -> Result<bool> {
        let named = match self.word() {
            "class" | "struct" | "union" | "enum" | "auto" | "decltype" if all.has_type() => {
                return Err(self.second_type());
            }
            "auto" => {
                self.advance();
                all.named_type = Some(NamedType::Inferred);
                return Ok(true);
            }
            "class" | "struct" | "union" => Named::Class(self.class(all.traits.friend)?),
            "enum" => self.enumeration()?,
            "decltype" if self.scan(0).is_none() => self.decltype()?,
            _ if all.has_type() || self.at_constructor() => return Ok(false),
            word if word == "typename" || self.at_named_type()? => {
                self.eat("typename");
                Named::Path(self.path()?.path)
            }
            _ => return Ok(false),
        };
        all.named_type = Some(NamedType::Cxx(Box::new(named)));
        Ok(true)
    }

    /// Where a type is expected, a member of something unknown is taken to be one.
    fn at_named_type(&self) -> Result<bool> {
        let Some(scanned) = self.scan(0) else { return Ok(false) };
        let next = self.peek_at(scanned.end);
        let comes_before_declarator =
            self.is_name(next) || matches!(next.text.as_str(), "*" | "&" | "&&" | "<");
        match scanned.meaning {
            Some(meaning) => Ok(meaning.is_type()),
            None if scanned.is_qualified => Ok(next.text != "("),
            None if comes_before_declarator && self.word() == self.peek().text => {
                Err(self.unknown_type())
            }
            None => Ok(false),
        }
    }

    pub(super) fn at_constructor(&self) -> bool {
        let ScopeOwner::Class(Some(name)) = &self.scopes[self.home()].info else { return false };
        self.at(name) && self.word_at(1) == "(" && !matches!(self.word_at(2), "*" | "&")
    }

    /// The scope that stands for the members of a class or an enum, in all its definitions.
    fn announce(&mut self, name: &Name) -> ScopeId {
        let known = self.scopes.own(self.home(), name).iter().find_map(|it| it.members());
        known.unwrap_or_else(|| {
            let members = self.scopes.open(None, ScopeOwner::Other);
            self.introduce(name, Meaning::Type(Some(members)));
            members
        })
    }

    fn class(&mut self, is_friend: bool) -> Result<ClassSpecifier> {
        let (keyword, mut attributes) = (self.advance(), Vec::new());
        self.attributes(&mut attributes)?;
        if self.word() == "_Alignas" {
            let name = Identifier { name: "aligned".into(), span: self.advance().span };
            let arguments = self.parenthesized(Self::arguments)?;
            attributes.push(Attribute { name, arguments });
        }
        let resolved = (!self.at("{")).then(|| self.path()).transpose()?;
        let span = self.since(keyword.span);
        if self.at("final") && matches!(self.word_at(1), "{" | ":") {
            self.advance();
        }
        if self.at(":") {
            return self.refuse("inheritance");
        }
        let members = resolved.as_ref().and_then(|resolved| match resolved.path.as_simple() {
            Some(_) if is_friend && resolved.meaning.is_some() => None,
            Some(name) if resolved.meaning.is_none() || self.at("{") || self.at(";") => {
                Some(self.announce(&name.name))
            }
            _ => resolved.meaning?.members(),
        });
        let mut items = None;
        if self.at("{") {
            let name = resolved.as_ref().map(|it| it.path.last.name.name.clone());
            let around = self.scopes.open(self.scope, ScopeOwner::Other);
            self.scopes[around].merged.extend(resolved.iter().flat_map(|it| &it.entered));
            let scope = self.scopes.open(around, ScopeOwner::Class(name));
            if let Some(members) = members {
                self.scopes[members].merged.push(scope);
            }
            items = Some(self.in_scope(scope, Self::class_body)?);
            self.attributes(&mut attributes)?;
        }
        let access = if keyword.text == "class" {
            AccessSpecifier::Private
        } else {
            AccessSpecifier::Public
        };
        let (is_union, path) = (keyword.text == "union", resolved.map(|it| it.path));
        Ok(ClassSpecifier { is_union, access, path, items, attributes, pack: self.pack(), span })
    }

    /// A member function may use whatever its class declares later, so its body is read last.
    fn class_body(&mut self) -> Result<Vec<Item>> {
        self.cxx.open_classes += 1;
        let items = self.items()?;
        self.cxx.open_classes -= 1;
        if self.cxx.open_classes == 0 {
            let end = self.position;
            for (entry, start, scope) in std::mem::take(&mut self.cxx.postponed) {
                self.position = start;
                self.in_scope(scope, |parser| parser.function_body(&entry))?;
            }
            self.position = end;
        }
        Ok(items)
    }

    pub(super) fn postpone_body(&mut self, entry: &Rc<InitDeclarator>) {
        self.cxx.postponed.push((entry.clone(), self.position, self.scope));
        // A member initializer's braces follow a name, and the body's follow a bracket.
        let mut may_be_body = !self.at(":");
        loop {
            let (is_last, is_bracket) =
                (may_be_body && self.at("{") || self.at(""), self.at("(") || self.at("{"));
            self.position = (self.position + self.past_brackets(0)).min(self.tokens.len() - 1);
            may_be_body = is_bracket;
            if is_last {
                return;
            }
        }
    }

    fn enumeration(&mut self) -> Result<Named> {
        let (start, mut attributes) = (self.advance().span, Vec::new());
        let is_scoped = self.eat("class") || self.eat("struct");
        self.attributes(&mut attributes)?;
        if self.scan(0).is_some_and(|it| {
            it.meaning.is_some() && !matches!(self.word_at(it.end), "{" | ":" | ";")
        }) {
            return Ok(Named::Path(self.path()?.path));
        }
        let tag = self.optional_identifier();
        let span = self.since(start);
        let underlying = self.eat(":").then(|| self.required_specifiers("a type").map(Box::new));
        let underlying = underlying.transpose()?;
        let members = tag.as_ref().map(|tag| self.announce(&tag.name));
        let enumerators = self.eat("{").then(|| self.listed(Self::enumerator)).transpose()?;
        for (identifier, _) in enumerators.iter().flatten() {
            for scope in members.into_iter().chain((!is_scoped).then_some(self.scope)) {
                self.scopes.declare(scope, &identifier.name, Meaning::Value);
            }
        }
        self.attributes(&mut attributes)?;
        let specifier = EnumSpecifier { tag, underlying, enumerators, attributes, span };
        Ok(Named::Enum { is_scoped, specifier })
    }
}
