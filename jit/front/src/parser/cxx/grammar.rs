//! Where the parser of C hands over to that of C++.

use crate::parser::Parser;
use crate::parser::declaration::Naming;
use crate::parser::grammar::Grammar;
use crate::subset::outside;
use crate::syntax::*;
use base::diagnostic::{Diagnostic, Result};

pub struct Cxx;

impl Grammar for Cxx {
    fn begin(&self, parser: &mut Parser) {
        parser.prepare_for_cxx();
    }

    fn is_reserved(&self, word: &str) -> bool {
        super::is_reserved(word)
    }

    fn refusal(&self, parser: &Parser) -> Option<Box<Diagnostic>> {
        let token = parser.peek();
        super::left_out(&token.text).map(|feature| outside(token.span, feature))
    }

    fn external(&self, parser: &mut Parser) -> Result<External> {
        parser.cxx_declaration().map(External::Declaration)
    }

    fn at_declaration(&self, parser: &Parser) -> bool {
        parser.at_item()
    }

    fn declaration(&self, parser: &mut Parser) -> Result<Declaration> {
        parser.cxx_declaration()
    }

    fn declarator(&self, parser: &mut Parser, naming: Naming) -> Result<Declarator> {
        parser.cxx_declarator(naming)
    }

    fn at_type(&self, parser: &Parser, ahead: usize) -> bool {
        parser.at_type_name(ahead)
    }

    fn specifier(&self, parser: &mut Parser, all: &mut Specifiers) -> Result<bool> {
        parser.cxx_specifier(all)
    }

    fn at_typedef_name(&self, _: &Parser) -> bool {
        false
    }

    fn missing_type(&self, _: &Parser) -> Option<Box<Diagnostic>> {
        None
    }

    fn primary(&self, parser: &mut Parser) -> Result<ExpressionKind> {
        parser.cxx_primary()
    }

    fn member(&self, parser: &mut Parser, object: Expression) -> Result<ExpressionKind> {
        parser.member_of(object)
    }

    fn compound_literal(&self, parser: &mut Parser, ty: Box<TypeName>) -> Result<ExpressionKind> {
        parser.made(*ty)
    }

    fn at_operator(&self, parser: &Parser) -> bool {
        !(parser.cxx.in_angles && matches!(parser.word(), ">" | ">>"))
    }

    fn take_operator(&self, parser: &mut Parser) {
        if parser.advance().text == ">>" {
            parser.advance();
        }
    }

    fn third_operand(&self, parser: &mut Parser) -> Result<Expression> {
        parser.assignment()
    }

    fn at_own_statement(&self, parser: &Parser) -> bool {
        parser.at_rich_heading()
    }

    fn own_statement(&self, parser: &mut Parser) -> Result<StatementKind> {
        parser.scoped(Parser::rich_statement)
    }

    fn has_restrict(&self) -> bool {
        false
    }

    fn declarations_are_statements(&self) -> bool {
        true
    }
}
