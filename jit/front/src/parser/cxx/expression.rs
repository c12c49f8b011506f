//! The expressions that C++ adds.

use crate::parser::{Parser, keyword};
use crate::syntax::cxx::*;
use crate::syntax::{Declarator, Derivation, Expression, ExpressionKind, Specifiers, TypeName};
use base::diagnostic::Result;

impl Parser {
    pub(super) fn cxx_primary(&mut self) -> Result<ExpressionKind> {
        if self.at("::") && matches!(self.word_at(1), "new" | "delete") {
            self.advance();
        }
        let form = match self.word() {
            "[" => return self.refuse("a lambda"),
            "noexcept" => return self.refuse("the `noexcept` operator"),
            "{" => Form::List(self.list()?),
            "new" => Form::New(self.new_expression()?),
            "this" => {
                self.advance();
                Form::This
            }
            "delete" => {
                self.advance();
                let is_array = self.eat("[") && self.eat("]");
                Form::Delete { operand: *self.prefixed()?, is_array }
            }
            word if let Ok(question) = word.parse() => {
                self.advance();
                Form::Trait(question, self.parenthesized(Self::type_name)?)
            }
            word if let Ok(cast) = word.parse() => {
                self.advance();
                let ty = self.in_angle_brackets(Self::type_name)?.pop();
                let ty = ty.ok_or_else(|| self.expected("a type"))?;
                Form::Cast(cast, ty, self.parenthesized(Self::expression)?)
            }
            _ if self.past_simple_type(0).is_some() => {
                let ty = self.simple_type()?;
                return self.made(ty);
            }
            "::" | "operator" | "decltype" => Form::Path(self.path()?.path),
            _ if self.is_name(self.peek()) => match self.path()?.path {
                path if path.as_simple().is_some() => {
                    return Ok(ExpressionKind::Name(path.last.name.name));
                }
                path => Form::Path(path),
            },
            _ => return Err(self.expected("an expression")),
        };
        Ok(ExpressionKind::Cxx(Box::new(form)))
    }

    fn simple_type(&mut self) -> Result<TypeName> {
        let mut specifiers = Specifiers::none(self.peek().span);
        if keyword::is_type_word(self.word()) {
            specifiers.words.push(self.advance().text);
        } else {
            self.type_specifier(&mut specifiers)?;
        }
        let span = self.since(specifiers.span);
        Ok(TypeName { specifiers, declarator: Declarator::nameless(span), span })
    }

    pub(super) fn made(&mut self, ty: TypeName) -> Result<ExpressionKind> {
        let arguments =
            self.direct_init()?.ok_or_else(|| self.expected("`(` or `{` after a type,"))?;
        Ok(ExpressionKind::Cxx(Box::new(Form::Make(ty, arguments))))
    }

    pub(super) fn list(&mut self) -> Result<List> {
        let start = self.advance().span;
        let item = |parser: &mut Self| {
            let member = parser.eat(".").then(|| parser.identifier()).transpose()?;
            if member.is_some() && !parser.at("{") {
                parser.expect("=")?;
            }
            Ok((member, parser.assignment()?))
        };
        let items = self.angled(false, |parser| parser.listed(item))?;
        Ok(List { items, span: self.since(start) })
    }

    pub(super) fn member_of(&mut self, object: Expression) -> Result<ExpressionKind> {
        let arrow = self.advance().text == "->";
        let is_declared_template = self.eat("template");
        // `Class::member` can only name the object's own class, since there is no inheritance.
        while self.peek_at(1).text == "::" {
            self.position += 2;
        }
        let is_called = self.scan_angles(1).is_some_and(|end| self.word_at(end) == "(");
        let member = self.segment(is_declared_template || is_called)?;
        Ok(ExpressionKind::Cxx(Box::new(Form::Member { object, member, arrow })))
    }

    fn new_expression(&mut self) -> Result<New> {
        self.advance();
        let has_placement = self.at("(") && !self.at_type(1);
        let placement = has_placement.then(|| self.parenthesized(Self::arguments)).transpose()?;
        let mut ty =
            if self.at("(") { *self.parenthesized(Self::type_name)? } else { self.bare_type()? };
        let mut arrays = Vec::new();
        while self.eat("[") {
            arrays.push(self.array_declarator()?);
        }
        let mut arrays = arrays.into_iter();
        let count = arrays.next().map(|array| array.length);
        ty.declarator.derivations.splice(0..0, arrays.map(Derivation::Array));
        Ok(New {
            placement: placement.unwrap_or_default(),
            ty,
            count,
            initializer: self.direct_init()?,
        })
    }
}
