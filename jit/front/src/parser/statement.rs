//! Statements (C17 6.8).

use super::Parser;
use crate::literal;
use crate::syntax::*;
use crate::token::TokenKind;
use base::diagnostic::{Diagnostic, Result};

impl Parser {
    pub(super) fn block(&mut self) -> Result<Block> {
        let opening = self.peek().span;
        self.expect("{")?;
        self.scoped(|parser| {
            let (mut local_labels, mut statements) = (Vec::new(), Vec::new());
            while parser.eat("__label__") {
                local_labels.extend(parser.separated(Self::identifier)?);
                parser.expect(";")?;
            }
            while !parser.eat("}") {
                if parser.peek().kind == TokenKind::End {
                    return Err(parser.expected("`}`").note(opening, "this `{` is never closed"));
                }
                statements.push(parser.block_item()?);
            }
            Ok(Block { local_labels, statements, end: parser.previous_span() })
        })
    }

    /// A statement or a declaration.
    fn block_item(&mut self) -> Result<Statement> {
        let start = self.peek().span;
        let kind = self.nested(Self::labeled)?;
        Ok(Statement { kind, span: self.since(start) })
    }

    /// The body of an `if`, a `switch` or a loop.
    pub(super) fn statement(&mut self) -> Result<Statement> {
        let statement = self.scoped(Self::block_item)?;
        if matches!(statement.kind, StatementKind::Declaration(_))
            && !self.grammar.declarations_are_statements()
        {
            let message = "a declaration cannot stand here without braces around it";
            return Err(Diagnostic::error(statement.span, message));
        }
        Ok(statement)
    }

    fn labeled(&mut self) -> Result<StatementKind> {
        let mut labels = Vec::new();
        while let Some(label) = self.label()? {
            self.expect(":")?;
            labels.push(label);
        }
        if labels.is_empty() {
            return self.unlabeled();
        }
        let start = self.peek().span;
        let kind = if self.at("}") { StatementKind::Empty } else { self.unlabeled()? };
        let statement = Box::new(Statement { kind, span: self.since(start) });
        Ok(StatementKind::Labeled { labels, statement })
    }

    fn label(&mut self) -> Result<Option<Label>> {
        Ok(if self.eat("case") {
            Some(Label::Case(self.range()?))
        } else if self.eat("default") {
            Some(Label::Default(self.previous_span()))
        } else if self.peek_at(1).text == ":" {
            self.optional_identifier().map(Label::Named)
        } else {
            None
        })
    }

    fn unlabeled(&mut self) -> Result<StatementKind> {
        while self.eat("__extension__") {}
        if self.past_attributes(Self::at_declaration)? {
            return self.declaration().map(StatementKind::Declaration);
        }
        if self.at_attribute() {
            self.skip_attributes()?;
            return self.nested(Self::labeled);
        }
        match self.word() {
            _ if self.grammar.at_own_statement(self) => self.grammar.own_statement(self),
            "{" => self.block().map(StatementKind::Block),
            "if" => self.scoped(Self::if_statement),
            "switch" => self.scoped(Self::switch_statement),
            "while" | "do" | "for" => self.scoped(Self::loop_statement).map(StatementKind::Loop),
            "else" => self.error("this `else` does not follow an `if`"),
            _ => {
                let kind = self.simple_statement()?;
                self.expect(";")?;
                Ok(kind)
            }
        }
    }

    /// A statement that ends in a semicolon, without it.
    fn simple_statement(&mut self) -> Result<StatementKind> {
        Ok(if self.at(";") {
            StatementKind::Empty
        } else if self.eat("break") {
            StatementKind::Break
        } else if self.eat("continue") {
            StatementKind::Continue
        } else if self.eat("return") {
            StatementKind::Return(self.expression_before(";")?.map(Box::new))
        } else if self.eat("goto") {
            if self.eat("*") {
                StatementKind::ComputedGoto(Box::new(self.expression()?))
            } else {
                StatementKind::Goto(self.identifier()?)
            }
        } else if self.word() == "__asm__" {
            StatementKind::Asm(self.asm()?)
        } else {
            StatementKind::Expression(Box::new(self.expression()?))
        })
    }

    fn expression_before(&mut self, end: &str) -> Result<Option<Expression>> {
        (!self.at(end)).then(|| self.expression()).transpose()
    }

    fn if_statement(&mut self) -> Result<StatementKind> {
        let mut arms = Vec::new();
        while !self.grammar.at_own_statement(self) && self.eat("if") {
            arms.push((self.parenthesized(Self::expression)?, self.statement()?));
            if !self.eat("else") {
                return Ok(StatementKind::If { arms, otherwise: None });
            }
        }
        Ok(StatementKind::If { arms, otherwise: Some(Box::new(self.statement()?)) })
    }

    fn switch_statement(&mut self) -> Result<StatementKind> {
        self.advance();
        let value = Box::new(self.parenthesized(Self::expression)?);
        Ok(StatementKind::Switch { value, body: Box::new(self.statement()?) })
    }

    fn loop_statement(&mut self) -> Result<Box<Loop>> {
        let (mut start, mut step) = (None, None);
        let (kind, condition, body) = if self.eat("while") {
            (LoopKind::While, Some(self.parenthesized(Self::expression)?), self.statement()?)
        } else if self.eat("do") {
            let body = self.statement()?;
            self.expect("while")?;
            let condition = self.parenthesized(Self::expression)?;
            self.expect(";")?;
            (LoopKind::Do, Some(condition), body)
        } else {
            self.advance();
            self.expect("(")?;
            start = self.loop_start()?;
            let condition = self.expression_before(";")?;
            self.expect(";")?;
            step = self.expression_before(")")?;
            self.expect(")")?;
            (LoopKind::For, condition, self.statement()?)
        };
        Ok(Box::new(Loop { kind, start, condition, step, body }))
    }

    pub(super) fn loop_start(&mut self) -> Result<Option<Statement>> {
        let start = self.peek().span;
        let kind = if self.past_attributes(Self::at_declaration)? {
            Some(StatementKind::Declaration(self.declaration()?))
        } else {
            let expression = self.expression_before(";")?;
            self.expect(";")?;
            expression.map(|expression| StatementKind::Expression(Box::new(expression)))
        };
        Ok(kind.map(|kind| Statement { kind, span: self.since(start) }))
    }

    pub(super) fn asm(&mut self) -> Result<Asm> {
        self.advance();
        while matches!(self.word(), "volatile" | "__inline__") {
            self.advance();
        }
        if self.at("goto") {
            return self.error("asif does not support `asm goto`");
        }
        self.parenthesized(Self::asm_parts)
    }

    fn asm_parts(&mut self) -> Result<Asm> {
        let start = self.peek().span;
        if !self.plain_string()?.trim().is_empty() {
            let message = "asif does not support `asm` with instructions in it, only `asm(\"\")`";
            return Err(Diagnostic::error(self.since(start), message));
        }
        let (mut asm, mut colons) = (Asm::default(), 0);
        while colons < 3 && (self.at(":") || self.at("::")) {
            colons += self.advance().text.len();
            match colons {
                _ if matches!(self.word(), ":" | "::" | ")") => {}
                1 => asm.outputs = self.separated(Self::asm_operand)?,
                2 => asm.inputs = self.separated(Self::asm_operand)?,
                _ => asm.clobbers = self.separated(Self::plain_string)?,
            }
        }
        Ok(asm)
    }

    fn asm_operand(&mut self) -> Result<AsmOperand> {
        if self.eat("[") {
            self.identifier()?;
            self.expect("]")?;
        }
        let constraint = self.plain_string()?;
        Ok(AsmOperand { constraint, value: self.parenthesized(Self::expression)? })
    }

    fn plain_string(&mut self) -> Result<String> {
        literal::plain_string(&self.strings()?)
    }
}
