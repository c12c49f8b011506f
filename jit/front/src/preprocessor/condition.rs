//! The expression of an `#if`, worked out in `intmax_t` and `uintmax_t` (C17 6.10.1).

use super::{Preprocessor, error, limits};
use crate::constant::Number;
use crate::lexer::{Lexeme, LexemeKind};
use crate::literal;
use crate::token::{Token, TokenKind};
use base::diagnostic::Result;
use base::flags::Edition;
use base::source::Span;

impl Preprocessor<'_> {
    pub(super) fn condition(&mut self, line: &[Lexeme], directive: Span) -> Result<bool> {
        let lexemes = self.expand_with(line, Self::next_in_condition)?;
        let end = line.last().map_or(directive, |last| last.span);
        let mut evaluator = ConditionEvaluator { rest: &lexemes, end, depth: 0, live: true };
        let value = evaluator.expression()?;
        match evaluator.rest.first() {
            Some(extra) if extra.is("(") => {
                error(extra.span, "`#if` cannot call this: it is not a function-like macro")
            }
            Some(extra) => error(extra.span, format!("`#if` cannot use `{}` here", extra.text)),
            None => Ok(value.holds()),
        }
    }

    /// The next expanded token, with `defined` answered and any other name made a number.
    fn next_in_condition(&mut self) -> Result<Lexeme> {
        let lexeme = self.next_expanded()?;
        let holds = match (lexeme.kind, lexeme.text.as_str()) {
            (LexemeKind::Identifier, "defined") => self.defined(lexeme.span)?,
            (LexemeKind::Identifier, "true") => self.job.flags.standard.edition >= Edition::C23,
            (LexemeKind::Identifier, _) => false,
            _ => return Ok(lexeme),
        };
        Ok(Lexeme::new(LexemeKind::Number, if holds { "1" } else { "0" }, lexeme.span))
    }

    fn defined(&mut self, operator: Span) -> Result<bool> {
        let first = self.next_unexpanded()?;
        let parenthesized = first.is("(");
        let name = if parenthesized { self.next_unexpanded()? } else { first };
        if name.kind != LexemeKind::Identifier || parenthesized && !self.next_unexpanded()?.is(")")
        {
            return error(operator, "`defined` takes one name, as in `defined(NAME)`");
        }
        Ok(self.macros.contains_key(&name.text))
    }
}

#[derive(Clone, Copy)]
struct ConditionValue {
    bits: i64,
    unsigned: bool,
}

impl ConditionValue {
    fn truth(holds: bool) -> ConditionValue {
        ConditionValue { bits: holds.into(), unsigned: false }
    }

    fn holds(self) -> bool {
        self.bits != 0
    }

    /// The number that it stands for when read as signed or as unsigned.
    fn exact(self, unsigned: bool) -> i128 {
        if unsigned { (self.bits as u64).into() } else { self.bits.into() }
    }
}

struct ConditionEvaluator<'a> {
    rest: &'a [Lexeme],
    end: Span,
    depth: usize,
    /// Cleared in an operand that `&&`, `||` or `?:` passes over, where `1/0` does no harm.
    live: bool,
}

impl ConditionEvaluator<'_> {
    fn expression(&mut self) -> Result<ConditionValue> {
        let mut value = self.conditional()?;
        while self.accept(",") {
            value = self.conditional()?;
        }
        Ok(value)
    }

    fn conditional(&mut self) -> Result<ConditionValue> {
        let condition = self.binary(0)?;
        if !self.accept("?") {
            return Ok(condition);
        }
        let then = self.nested(condition.holds(), Self::expression)?;
        self.expect(":")?;
        let otherwise = self.nested(!condition.holds(), Self::conditional)?;
        let bits = if condition.holds() { then.bits } else { otherwise.bits };
        Ok(ConditionValue { bits, unsigned: then.unsigned || otherwise.unsigned })
    }

    /// Operands joined by operators that bind tighter than `floor`.
    fn binary(&mut self, floor: u8) -> Result<ConditionValue> {
        let mut left = self.unary()?;
        while let [operator, rest @ ..] = self.rest
            && precedence(operator) > floor
        {
            self.rest = rest;
            let decided = operator.is(if left.holds() { "||" } else { "&&" });
            let right = self.nested(!decided, |this| this.binary(precedence(operator)))?;
            if self.live && !right.holds() && (operator.is("/") || operator.is("%")) {
                return error(operator.span, "this `#if` divides by zero");
            }
            left = apply(operator.punctuator(), left, right);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<ConditionValue> {
        let Some(first) = self.rest.split_off_first() else {
            return error(self.end, "this condition ends where a value is needed");
        };
        let operate: fn(ConditionValue) -> ConditionValue = match (first.kind, first.punctuator()) {
            (LexemeKind::Number | LexemeKind::Character, _) => return constant(first),
            (_, "(") => {
                let value = self.nested(true, Self::expression)?;
                return self.expect(")").map(|()| value);
            }
            (_, "+") => |value| value,
            (_, "-") => |value| ConditionValue { bits: value.bits.wrapping_neg(), ..value },
            (_, "~") => |value| ConditionValue { bits: !value.bits, ..value },
            (_, "!") => |value| ConditionValue::truth(!value.holds()),
            _ => return not_an_integer(first),
        };
        self.nested(true, Self::unary).map(operate)
    }

    fn nested(
        &mut self,
        live: bool,
        read: impl FnOnce(&mut Self) -> Result<ConditionValue>,
    ) -> Result<ConditionValue> {
        limits::check_nesting(self.depth + 1, "the operators of `#if`", self.here())?;
        let outer = (self.depth, self.live);
        (self.depth, self.live) = (self.depth + 1, self.live && live);
        let value = read(self);
        (self.depth, self.live) = outer;
        value
    }

    fn accept(&mut self, punctuator: &str) -> bool {
        let found = self.rest.first().is_some_and(|next| next.is(punctuator));
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    fn expect(&mut self, punctuator: &str) -> Result<()> {
        if self.accept(punctuator) {
            return Ok(());
        }
        error(self.here(), format!("this condition needs a `{punctuator}` here"))
    }

    fn here(&self) -> Span {
        self.rest.first().map_or(self.end, |next| next.span)
    }
}

/// Zero for anything but a binary operator.
fn precedence(operator: &Lexeme) -> u8 {
    match operator.punctuator() {
        "*" | "/" | "%" => 10,
        "+" | "-" => 9,
        "<<" | ">>" => 8,
        "<" | ">" | "<=" | ">=" => 7,
        "==" | "!=" => 6,
        "&" => 5,
        "^" => 4,
        "|" => 3,
        "&&" => 2,
        "||" => 1,
        _ => 0,
    }
}

fn apply(operator: &str, left: ConditionValue, right: ConditionValue) -> ConditionValue {
    let unsigned = left.unsigned || right.unsigned;
    let (a, b) = (left.exact(unsigned), right.exact(unsigned));
    let number = |exact: i128| ConditionValue { bits: exact as i64, unsigned };
    match operator {
        "*" => number(a.wrapping_mul(b)),
        "/" => number(a.checked_div(b).unwrap_or(0)),
        "%" => number(a.checked_rem(b).unwrap_or(0)),
        "+" => number(a + b),
        "-" => number(a - b),
        "&" => number(a & b),
        "^" => number(a ^ b),
        "|" => number(a | b),
        "<<" => shift_left(left, right.exact(right.unsigned)),
        ">>" => shift_left(left, -right.exact(right.unsigned)),
        "<" => ConditionValue::truth(a < b),
        ">" => ConditionValue::truth(a > b),
        "<=" => ConditionValue::truth(a <= b),
        ">=" => ConditionValue::truth(a >= b),
        "==" => ConditionValue::truth(a == b),
        "!=" => ConditionValue::truth(a != b),
        "&&" => ConditionValue::truth(left.holds() && right.holds()),
        _ => ConditionValue::truth(left.holds() || right.holds()),
    }
}

/// A negative count shifts right.
fn shift_left(value: ConditionValue, count: i128) -> ConditionValue {
    let (exact, distance) = (value.exact(value.unsigned), count.abs().min(64));
    ConditionValue {
        bits: if count < 0 { exact >> distance } else { exact << distance } as i64,
        ..value
    }
}

/// A number or a character. Here every integer type is 64 bits wide, so `0xffffffff` is signed.
fn constant(lexeme: &Lexeme) -> Result<ConditionValue> {
    let token = |kind| Token { kind, text: lexeme.text.clone(), span: lexeme.span };
    let (number, unsigned) = if lexeme.kind == LexemeKind::Number {
        (literal::number(&token(TokenKind::Number))?.0, lexeme.text.contains(['u', 'U']))
    } else {
        let (number, ty) = literal::character(&token(TokenKind::Character))?;
        (number, !ty.is_signed())
    };
    let Number::Integer(exact) = number else { return not_an_integer(lexeme) };
    Ok(ConditionValue { bits: exact as i64, unsigned: unsigned || exact > i64::MAX.into() })
}

fn not_an_integer(lexeme: &Lexeme) -> Result<ConditionValue> {
    error(lexeme.span, format!("`#if` needs an integer, not `{}`", lexeme.text))
}
