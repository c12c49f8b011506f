//! Declarations: namespaces, `using`, templates, variables and functions.

use super::{Meaning, ScopeOwner};
use crate::literal;
use crate::parser::Parser;
use crate::parser::declaration::Naming;
use crate::scopes::ScopeId;
use crate::syntax::cxx::*;
use crate::syntax::{Declaration, Declarator, Identifier, Specifiers, Storage};
use crate::token::TokenKind;
use base::diagnostic::{Diagnostic, Result};
use std::cell::OnceCell;
use std::rc::Rc;

impl Parser {
    pub(super) fn cxx_declaration(&mut self) -> Result<Declaration> {
        Ok(Declaration::Cxx(Box::new(self.item()?)))
    }

    fn item(&mut self) -> Result<Item> {
        self.nested(|parser| match (parser.word(), parser.word_at(1)) {
            ("_Static_assert", _) => parser.assertion().map(Item::Assertion),
            ("namespace", _) | ("__inline__", "namespace") => parser.namespace(),
            ("using", _) => parser.using(),
            ("template", "<") => parser.template(),
            ("template", _) => {
                parser.advance();
                parser.item().map(|item| Item::Instantiation(Box::new(item)))
            }
            // Another unit promises to instantiate it, and no harm comes of doing so here as well.
            ("extern", "template") => {
                parser.advance();
                parser.item().map(|_| Item::Using(Vec::new()))
            }
            ("extern", _) if parser.peek_at(1).kind == TokenKind::String => parser.linkage(),
            ("import" | "module", next)
                if next != "(" && parser.scan(0).is_some_and(|it| it.meaning.is_none()) =>
            {
                parser.refuse("a module")
            }
            (word, ":") if let Ok(access) = word.parse() => {
                parser.position += 2;
                Ok(Item::Access(access))
            }
            _ => parser.names(),
        })
    }

    /// From `{` to `}`.
    pub(super) fn items(&mut self) -> Result<Vec<Item>> {
        let (opening, mut items) = (self.peek().span, Vec::new());
        self.expect("{")?;
        while !self.eat("}") {
            if self.peek().kind == TokenKind::End {
                return Err(self.expected("`}`").note(opening, "this `{` is never closed"));
            } else if !self.eat(";") {
                items.push(self.angled(false, Self::item)?);
            }
        }
        Ok(items)
    }

    fn linkage(&mut self) -> Result<Item> {
        self.advance();
        let is_c = literal::plain_string(&self.strings()?)? == "C";
        let is_braced = self.at("{");
        let items = if is_braced { self.items()? } else { vec![self.item()?] };
        Ok(Item::Linkage { is_c, is_braced, items })
    }

    fn namespace(&mut self) -> Result<Item> {
        let is_inline = self.eat("inline");
        self.advance();
        self.skip_attributes()?;
        let name = self.optional_identifier();
        if let Some(name) = name.clone().filter(|_| self.eat("=")) {
            let target = self.path()?;
            if let Some(meaning) = target.meaning {
                self.introduce(&name.name, meaning);
            }
            return self.expect(";").map(|()| Item::NamespaceAlias(name, target.path));
        }
        self.namespace_body(name, is_inline)
    }

    fn namespace_body(&mut self, name: Option<Identifier>, is_inline: bool) -> Result<Item> {
        let (outer, key) =
            (self.scope, name.as_ref().map(|it| it.name.clone()).unwrap_or_default());
        let known = self.scopes.own(outer, &key).iter().find_map(|it| it.members());
        let scope = known.unwrap_or_else(|| {
            let scope = self.scopes.open(outer, ScopeOwner::Other);
            self.scopes.declare(outer, &key, Meaning::Namespace(scope));
            self.scopes[outer].merged.extend((is_inline || name.is_none()).then_some(scope));
            scope
        });
        let items = self.in_scope(scope, |parser| {
            if parser.eat("::") {
                let inner = Some(parser.identifier()?);
                Ok(vec![parser.nested(|parser| parser.namespace_body(inner, false))?])
            } else {
                parser.items()
            }
        })?;
        Ok(Item::Namespace { name, is_inline, items })
    }

    fn using(&mut self) -> Result<Item> {
        self.advance();
        let item = if self.eat("namespace") {
            let target = self.path()?;
            let namespace = target.meaning.and_then(Meaning::members);
            self.scopes[self.scope].nominated.extend(namespace);
            Item::UsingNamespace(target.path)
        } else if self.at("enum") {
            return self.refuse("`using enum`");
        } else if self.peek_at(1).text == "=" {
            let name = self.identifier()?;
            self.advance();
            let members = self.members_of_next();
            let ty = self.type_name()?;
            self.introduce(&name.name, Meaning::Type(members));
            Item::Alias(name, ty)
        } else {
            Item::Using(self.separated(|parser| {
                let target = parser.path()?;
                parser.introduce(
                    &target.path.last.name.name,
                    target.meaning.unwrap_or(Meaning::Value),
                );
                Ok(target.path)
            })?)
        };
        self.expect(";").map(|()| item)
    }

    /// The members of the class that is about to be named, so that an alias can share them.
    fn members_of_next(&self) -> Option<ScopeId> {
        let skipped = (0..).take_while(|&at| {
            matches!(self.word_at(at), "typedef" | "const" | "typename" | "struct")
        });
        self.scan(skipped.count())?.meaning?.members()
    }

    fn template(&mut self) -> Result<Item> {
        let start = self.advance().span;
        let scope = self.scopes.open(self.scope, ScopeOwner::Parameters);
        self.in_scope(scope, |parser| {
            let parameters = parser.in_angle_brackets(Self::template_parameter)?;
            let span = parser.since(start);
            Ok(Item::Template(Rc::new(Template { parameters, item: parser.item()?, span })))
        })
    }

    fn template_parameter(&mut self) -> Result<TemplateParameter> {
        let is_type = matches!(self.word(), "class" | "typename") && self.peek_at(2).text != "::";
        let (name, ty) = if self.at("template") {
            return self.refuse("a template as a template's parameter");
        } else if is_type {
            self.advance();
            (self.optional_identifier(), None)
        } else {
            let ty = self.typed_declarator(Naming::Optional)?;
            (ty.declarator.name.clone(), Some(ty))
        };
        if self.at("...") {
            return self.refuse("a variadic template");
        }
        if let Some(Identifier { name, .. }) = &name {
            let meaning = if is_type { Meaning::Type(None) } else { Meaning::Value };
            self.scopes.declare(self.scope, name, meaning);
        }
        let default = self.eat("=").then(|| self.template_argument()).transpose()?;
        Ok(TemplateParameter { name, ty, default })
    }

    fn names(&mut self) -> Result<Item> {
        let members = self.members_of_next();
        let specifiers = Rc::new(self.specifiers()?);
        if let Some(refusal) = self.refusal() {
            return Err(refusal);
        }
        let mut entries = Vec::new();
        while !self.at(";") {
            let (entry, has_body) =
                self.in_scope(self.scope, |it| it.entry(&specifiers, members))?;
            entries.push(entry);
            if has_body {
                return Ok(Item::Names { specifiers, entries });
            } else if !self.eat(",") {
                break;
            }
        }
        self.expect(";").map(|()| Item::Names { specifiers, entries })
    }

    /// The one variable that a condition or a range-based `for` declares.
    pub(super) fn lone_entry(&mut self) -> Result<InitDeclarator> {
        let specifiers = Rc::new(self.required_specifiers("a type")?);
        let declarator = self.named_declarator(&specifiers, None)?;
        Ok(InitDeclarator {
            specifiers,
            declarator,
            width: None,
            initializer: self.init()?,
            body: None,
        })
    }

    fn named_declarator(
        &mut self,
        specifiers: &Specifiers,
        members: Option<ScopeId>,
    ) -> Result<Declarator> {
        let declarator = self.declarator(Naming::Required)?;
        let Some(path) = declarator.path() else { return Ok(declarator) };
        let name = &path.last.name.name;
        if !specifiers.has_type() && !name.starts_with('(') {
            let error = Diagnostic::error(
                path.span,
                format!("`{name}` is not a type, and none comes before it"),
            );
            return Err(error.help("is an `#include` or a declaration missing?"));
        }
        if specifiers.storage == Some(Storage::Typedef) {
            self.introduce(name, Meaning::Type(members));
        } else if !path.is_qualified() {
            self.introduce(name, Meaning::Value);
        }
        Ok(declarator)
    }

    /// Also tells whether the entry ends with a body in braces.
    fn entry(
        &mut self,
        specifiers: &Rc<Specifiers>,
        members: Option<ScopeId>,
    ) -> Result<(Rc<InitDeclarator>, bool)> {
        let mut declarator = if self.at(":") {
            Declarator::nameless(self.peek().span)
        } else {
            self.named_declarator(specifiers, members)?
        };
        if self.word() == "__asm__" {
            self.advance();
            declarator.link_name = self.parenthesized(Self::strings)?;
        }
        self.attributes(&mut declarator.attributes)?;
        let (mut width, mut initializer, mut body) = (None, None, None);
        let has_body = declarator.parameters().is_some() && matches!(self.word(), "{" | ":");
        if has_body {
            body = Some(FunctionBody::Written(OnceCell::new()));
        } else if declarator.parameters().is_some() && self.eat("=") {
            body = Some(match self.word() {
                "default" => FunctionBody::Default,
                "delete" => FunctionBody::Delete,
                _ => return self.refuse("a pure virtual function"),
            });
            self.advance();
        } else {
            width = self.eat(":").then(|| self.conditional()).transpose()?;
            initializer = self.init()?;
        }
        let entry = Rc::new(InitDeclarator {
            specifiers: specifiers.clone(),
            declarator,
            width,
            initializer,
            body,
        });
        if has_body && self.cxx.open_classes > 0 {
            self.postpone_body(&entry);
        } else if has_body {
            self.function_body(&entry)?;
        }
        Ok((entry, has_body))
    }

    pub(super) fn init(&mut self) -> Result<Option<Init>> {
        if self.eat("=") {
            return Ok(Some(Init::Copy(self.assignment()?)));
        }
        self.direct_init()
    }

    pub(super) fn direct_init(&mut self) -> Result<Option<Init>> {
        let start = self.peek().span;
        Ok(match self.word() {
            "(" => {
                Some(Init::Parenthesized(self.parenthesized(Self::arguments)?, self.since(start)))
            }
            "{" => Some(Init::Braced(self.list()?)),
            _ => None,
        })
    }

    pub(super) fn function_body(&mut self, entry: &InitDeclarator) -> Result<()> {
        let written = self.scoped(|parser| {
            entry
                .declarator
                .parameters()
                .into_iter()
                .flatten()
                .for_each(|it| parser.declare_parameter(it));
            let initializers = parser.eat(":").then(|| parser.separated(Self::member_initializer));
            Ok(WrittenBody {
                initializers: initializers.transpose()?.unwrap_or_default(),
                block: parser.block()?,
            })
        })?;
        if let Some(FunctionBody::Written(cell)) = &entry.body {
            cell.get_or_init(|| written);
        }
        Ok(())
    }

    fn member_initializer(&mut self) -> Result<(Identifier, Init)> {
        let name = self.segment(true)?.name;
        Ok((name, self.direct_init()?.ok_or_else(|| self.expected("`(` or `{`"))?))
    }
}
