//! Every point at which parsing C++ differs from parsing C.
//!
//! The rest of the parser asks its [`Grammar`] at each of them. C's answers are here, and those of C++
//! in `cxx`.

use super::Parser;
use super::declaration::Naming;
use super::keyword::{begins_declaration, begins_type};
use super::names::Meaning;
use crate::syntax::*;
use crate::token::Token;
use base::diagnostic::{Diagnostic, Result};

pub trait Grammar {
    /// Declares the types that a program may use undeclared.
    fn begin(&self, parser: &mut Parser);
    /// Besides the keywords of C.
    fn is_reserved(&self, word: &str) -> bool;
    /// The error for the next token, if it begins something that only this language has and asif leaves out.
    fn refusal(&self, parser: &Parser) -> Option<Box<Diagnostic>>;

    fn external(&self, parser: &mut Parser) -> Result<External>;
    fn at_declaration(&self, parser: &Parser) -> bool;
    fn declaration(&self, parser: &mut Parser) -> Result<Declaration>;
    fn declarator(&self, parser: &mut Parser, naming: Naming) -> Result<Declarator>;
    fn at_type(&self, parser: &Parser, ahead: usize) -> bool;
    /// Takes a specifier that only this language has, if one is next.
    fn specifier(&self, parser: &mut Parser, all: &mut Specifiers) -> Result<bool>;
    fn at_typedef_name(&self, parser: &Parser) -> bool;
    /// The error, if any, for specifiers that name no type.
    fn missing_type(&self, parser: &Parser) -> Option<Box<Diagnostic>>;

    /// One that is neither a literal nor in parentheses.
    fn primary(&self, parser: &mut Parser) -> Result<ExpressionKind>;
    /// What follows `.` or `->`.
    fn member(&self, parser: &mut Parser, object: Expression) -> Result<ExpressionKind>;
    fn compound_literal(&self, parser: &mut Parser, ty: Box<TypeName>) -> Result<ExpressionKind>;
    /// Whether what looks like a binary operator is one.
    fn at_operator(&self, parser: &Parser) -> bool;
    fn take_operator(&self, parser: &mut Parser);
    /// Of `?:`.
    fn third_operand(&self, parser: &mut Parser) -> Result<Expression>;

    /// Whether a statement begins here that C's rules could not read.
    fn at_own_statement(&self, parser: &Parser) -> bool;
    fn own_statement(&self, parser: &mut Parser) -> Result<StatementKind>;

    /// Whether it is a keyword.
    fn has_restrict(&self) -> bool;
    fn declarations_are_statements(&self) -> bool;
}

pub struct C;

impl Grammar for C {
    fn begin(&self, parser: &mut Parser) {
        for name in ["bool", "__builtin_va_list"] {
            parser.declare(&name.into(), Meaning::Type(None));
        }
    }

    fn is_reserved(&self, _: &str) -> bool {
        false
    }

    fn refusal(&self, parser: &Parser) -> Option<Box<Diagnostic>> {
        let Token { text, span, .. } = parser.peek();
        let is_keyword = text == "constexpr" && parser.look_up(text).is_none();
        is_keyword.then(|| Diagnostic::error(*span, "asif does not support `constexpr`"))
    }

    fn external(&self, parser: &mut Parser) -> Result<External> {
        parser.c_external()
    }

    fn at_declaration(&self, parser: &Parser) -> bool {
        begins_declaration(parser.word())
            || parser.is_typedef(parser.peek())
            || parser.at_unknown_type()
    }

    fn declaration(&self, parser: &mut Parser) -> Result<Declaration> {
        parser.c_declaration()
    }

    fn declarator(&self, parser: &mut Parser, naming: Naming) -> Result<Declarator> {
        parser.c_declarator(naming)
    }

    fn at_type(&self, parser: &Parser, ahead: usize) -> bool {
        begins_type(parser.word_at(ahead)) || parser.is_typedef(parser.peek_at(ahead))
    }

    fn specifier(&self, _: &mut Parser, _: &mut Specifiers) -> Result<bool> {
        Ok(false)
    }

    fn at_typedef_name(&self, parser: &Parser) -> bool {
        parser.is_typedef(parser.peek())
    }

    fn missing_type(&self, parser: &Parser) -> Option<Box<Diagnostic>> {
        parser.at_unknown_type().then(|| parser.unknown_type())
    }

    fn primary(&self, parser: &mut Parser) -> Result<ExpressionKind> {
        if !parser.is_name(parser.peek()) || parser.is_typedef(parser.peek()) {
            return Err(parser.expected("an expression"));
        }
        Ok(ExpressionKind::Name(parser.advance().text))
    }

    fn member(&self, parser: &mut Parser, object: Expression) -> Result<ExpressionKind> {
        let arrow = parser.advance().text == "->";
        Ok(ExpressionKind::Member { object: Box::new(object), member: parser.identifier()?, arrow })
    }

    fn compound_literal(&self, parser: &mut Parser, ty: Box<TypeName>) -> Result<ExpressionKind> {
        Ok(ExpressionKind::CompoundLiteral(ty, Box::new(parser.initializer_list()?)))
    }

    fn at_operator(&self, _: &Parser) -> bool {
        true
    }

    fn take_operator(&self, parser: &mut Parser) {
        parser.advance();
    }

    fn third_operand(&self, parser: &mut Parser) -> Result<Expression> {
        parser.conditional()
    }

    fn at_own_statement(&self, _: &Parser) -> bool {
        false
    }

    fn own_statement(&self, parser: &mut Parser) -> Result<StatementKind> {
        Err(parser.expected("a statement"))
    }

    fn has_restrict(&self) -> bool {
        true
    }

    fn declarations_are_statements(&self) -> bool {
        false
    }
}
