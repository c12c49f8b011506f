//! Expressions (C17 6.5), from the loosest rule to the tightest.

use super::Parser;
use crate::syntax::*;
use crate::token::TokenKind;
use base::diagnostic::Result;
use base::source::Span;

impl Parser {
    pub(super) fn expression(&mut self) -> Result<Expression> {
        let first = self.assignment()?;
        if !self.eat(",") {
            return Ok(first);
        }
        let start = first.span;
        let mut operands = self.separated(Self::assignment)?;
        operands.insert(0, first);
        Ok(self.finish(start, ExpressionKind::Comma(operands)))
    }

    pub(super) fn assignment(&mut self) -> Result<Expression> {
        let target = self.conditional()?;
        let op = match self.word().strip_suffix('=') {
            Some("") => None,
            Some(op) if let Ok(op) = op.parse() => Some(op),
            _ => return Ok(target),
        };
        self.advance();
        let value = Box::new(self.nested(Self::assignment)?);
        Ok(self.finish(target.span, ExpressionKind::Assign(op, Box::new(target), value)))
    }

    pub(super) fn conditional(&mut self) -> Result<Expression> {
        let condition = self.subtree(|parser| parser.binary(0))?;
        if !self.eat("?") {
            return Ok(condition);
        }
        self.nested(|parser| {
            let then = (!parser.at(":")).then(|| parser.expression().map(Box::new)).transpose()?;
            parser.expect(":")?;
            let otherwise = Box::new(parser.grammar.third_operand(parser)?);
            let start = condition.span;
            Ok(parser.finish(start, ExpressionKind::Conditional(condition.into(), then, otherwise)))
        })
    }

    /// Operands joined by operators that bind tighter than `floor`.
    fn binary(&mut self, floor: u8) -> Result<Expression> {
        let mut left = self.nested(Self::cast)?;
        while let Ok(op) = self.word().parse::<BinaryOperator>()
            && op.precedence() > floor
            && self.grammar.at_operator(self)
        {
            self.grammar.take_operator(self);
            let right = Box::new(self.subtree(|parser| parser.binary(op.precedence()))?);
            self.grow()?;
            left = self.finish(left.span, ExpressionKind::Binary(op, Box::new(left), right));
        }
        Ok(left)
    }

    fn cast(&mut self) -> Result<Expression> {
        if !self.at("(") || !self.at_type(1) {
            return self.unary();
        }
        let start = self.peek().span;
        let ty = self.parenthesized(Self::type_name)?;
        if self.at("{") {
            return self.compound_literal(start, ty);
        }
        let operand = self.prefixed()?;
        Ok(self.finish(start, ExpressionKind::Cast(ty, operand)))
    }

    /// The operand of a prefix operator.
    pub(super) fn prefixed(&mut self) -> Result<Box<Expression>> {
        self.nested(Self::cast).map(Box::new)
    }

    fn compound_literal(&mut self, start: Span, ty: Box<TypeName>) -> Result<Expression> {
        let kind = self.grammar.compound_literal(self, ty)?;
        self.postfix(self.finish(start, kind))
    }

    fn unary(&mut self) -> Result<Expression> {
        let start = self.peek().span;
        let kind = if let Some(op) = self.step_operator() {
            ExpressionKind::Step { op, target: self.prefixed()?, postfix: false }
        } else if let Ok(op) = self.word().parse() {
            self.advance();
            ExpressionKind::Unary(op, self.prefixed()?)
        } else if self.eat("__extension__") {
            ExpressionKind::Parenthesized(self.prefixed()?)
        } else if self.at("sizeof") {
            ExpressionKind::Sizeof(self.measured()?)
        } else if self.word() == "_Alignof" {
            ExpressionKind::Alignof(self.measured()?)
        } else if self.is_name(self.peek_at(1)) && self.eat("&&") {
            ExpressionKind::LabelAddress(self.identifier()?)
        } else {
            let kind = self.primary()?;
            return self.postfix(self.finish(start, kind));
        };
        Ok(self.finish(start, kind))
    }

    fn step_operator(&mut self) -> Option<BinaryOperator> {
        if self.eat("++") {
            return Some(BinaryOperator::Add);
        }
        self.eat("--").then_some(BinaryOperator::Subtract)
    }

    /// `sizeof` or `_Alignof`, and its operand.
    fn measured(&mut self) -> Result<Operand> {
        self.advance();
        if !self.at("(") || !self.at_type(1) {
            return self.prefixed().map(Operand::Expression);
        }
        let start = self.peek().span;
        let ty = self.parenthesized(Self::type_name)?;
        if self.at("{") {
            return Ok(Operand::Expression(Box::new(self.compound_literal(start, ty)?)));
        }
        Ok(Operand::Type(ty))
    }

    fn postfix(&mut self, mut operand: Expression) -> Result<Expression> {
        loop {
            let start = operand.span;
            let kind = if let Some(op) = self.step_operator() {
                ExpressionKind::Step { op, target: Box::new(operand), postfix: true }
            } else if self.eat("[") {
                let index = Box::new(self.angled(false, Self::expression)?);
                self.expect("]")?;
                ExpressionKind::Index(Box::new(operand), index)
            } else if self.at("(") {
                ExpressionKind::Call(Box::new(operand), self.parenthesized(Self::arguments)?)
            } else if self.at(".") || self.at("->") {
                self.grammar.member(self, operand)?
            } else {
                return Ok(operand);
            };
            // A postfix operator becomes up to four nodes of the typed tree.
            (0..4).try_for_each(|_| self.grow())?;
            operand = self.finish(start, kind);
        }
    }

    pub(super) fn arguments(&mut self) -> Result<Vec<Expression>> {
        if self.at(")") { Ok(Vec::new()) } else { self.separated(Self::assignment) }
    }

    fn primary(&mut self) -> Result<ExpressionKind> {
        match self.peek().kind {
            TokenKind::Number => Ok(ExpressionKind::Number(self.advance())),
            TokenKind::Character => Ok(ExpressionKind::Character(self.advance())),
            TokenKind::String => self.strings().map(ExpressionKind::String),
            _ if self.at("(") => self.parenthesized(Self::grouped),
            _ if let Some(rule) = Self::form_with_types(self.word()) => {
                self.advance();
                self.parenthesized(rule)
            }
            _ => self.grammar.primary(self),
        }
    }

    fn grouped(&mut self) -> Result<ExpressionKind> {
        Ok(if self.at("{") {
            ExpressionKind::Statements(Box::new(self.block()?))
        } else {
            ExpressionKind::Parenthesized(Box::new(self.expression()?))
        })
    }

    /// The rule for the inside of something that looks like a call but has types for arguments.
    fn form_with_types(word: &str) -> Option<fn(&mut Self) -> Result<ExpressionKind>> {
        Some(match word {
            "_Generic" => Self::generic,
            "__builtin_va_arg" => |parser| {
                let list = Box::new(parser.assignment()?);
                parser.expect(",")?;
                Ok(ExpressionKind::VaArg(list, parser.type_name()?))
            },
            "__builtin_offsetof" => |parser| {
                let ty = parser.type_name()?;
                parser.expect(",")?;
                let mut path = vec![Designator::Member(parser.identifier()?)];
                path.extend(parser.nested(Self::designators)?);
                (0..4 * path.len()).try_for_each(|_| parser.grow())?;
                Ok(ExpressionKind::Offsetof(ty, path))
            },
            "__builtin_types_compatible_p" => |parser| {
                let first = parser.type_name()?;
                parser.expect(",")?;
                Ok(ExpressionKind::TypesCompatible(first, parser.type_name()?))
            },
            _ => return None,
        })
    }

    fn generic(&mut self) -> Result<ExpressionKind> {
        let control = if self.at_type(0) {
            Operand::Type(self.type_name()?)
        } else {
            Operand::Expression(Box::new(self.assignment()?))
        };
        self.expect(",")?;
        let choices = self.separated(|parser| {
            let ty = if parser.eat("default") { None } else { Some(*parser.type_name()?) };
            parser.expect(":")?;
            Ok((ty, parser.assignment()?))
        })?;
        Ok(ExpressionKind::Generic { control, choices })
    }

    /// The expression that began at `start` and ends with the last token read.
    pub(super) fn finish(&self, start: Span, kind: ExpressionKind) -> Expression {
        Expression { kind, span: self.since(start) }
    }
}
