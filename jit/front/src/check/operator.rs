//! What each operator accepts and gives (C17 6.5.3 to 6.5.16).

use super::bit_field::narrow;
use super::conversion::{
    Purpose, balance, convert, is_null, promote, promoted_type, require_lock_free,
};
use super::expression::{require_measurable, sequence, size_of};
use super::{Checker, error, require};
use crate::constant::fold;
use crate::syntax::BinaryOperator::*;
use crate::syntax::{self, BinaryOperator, UnaryOperator};
use crate::typed::{Expression, ExpressionKind, Update};
use crate::types::{Integer, PointerRole, Type};
use base::diagnostic::Result;
use base::source::Span;
use ir::Order;

/// An operation on operands that are converted already.
pub fn arithmetic(
    op: BinaryOperator,
    left: Expression,
    right: Expression,
    span: Span,
) -> Expression {
    let is_truth = op.compares() || matches!(op, And | Or);
    let ty = if is_truth { Integer::Int.into() } else { left.ty.clone() };
    fold(Expression::new(ExpressionKind::Binary(op, Box::new(left), Box::new(right)), ty, span))
}

/// An operation with a constant of the left operand's type on the right.
pub fn arithmetic_with(
    op: BinaryOperator,
    left: Expression,
    right: i128,
    span: Span,
) -> Expression {
    let right = convert(Expression::integer(right, Integer::Long, span), left.ty.clone());
    arithmetic(op, left, right, span)
}

/// `?:`, on arms that have one type.
pub fn choice(test: Expression, then: Expression, otherwise: Expression, span: Span) -> Expression {
    let ty = then.ty.clone();
    fold(Expression::new(ExpressionKind::Conditional(Box::new([test, then, otherwise])), ty, span))
}

pub fn dereference(pointer: Expression, span: Span) -> Result<Expression> {
    let Some(ty) = pointer.ty.pointee().cloned() else {
        return error(span, format!("`*` needs a pointer, but this is `{}`", pointer.ty));
    };
    Ok(Expression::new(ExpressionKind::Dereference(Box::new(pointer)), ty, span))
}

/// An assignment of a value that is converted already.
pub fn store(target: Expression, value: Expression, span: Span) -> Expression {
    let ty = target.ty.unqualified();
    Expression::new(ExpressionKind::Assign(Box::new(target), Box::new(value)), ty, span)
}

pub fn require_modifiable(target: &Expression) -> Result<()> {
    let (ty, span) = (&target.ty, target.span);
    let is_object = target.root().is_designator() && !ty.is_function();
    require!(is_object, span, "this is a value, not an object, so it cannot be changed");
    require!(!ty.is_array(), span, "an array cannot be changed as a whole, only its elements");
    require!(
        ty.is_complete(),
        span,
        "this has the incomplete type `{ty}`, so it cannot be changed"
    );
    require!(!ty.qualifiers.constant, span, "this is `const`, so it cannot be changed");
    require!(
        !ty.has_constant_part(),
        span,
        "`{ty}` has a `const` member, so it cannot be assigned"
    );
    if ty.qualifiers.atomic { require_lock_free(ty, span) } else { Ok(()) }
}

/// The size of what a pointer points to, as a `long`.
fn stride(pointer: &Expression) -> Result<Expression> {
    let target = pointer.ty.pointee().unwrap_or(&pointer.ty);
    require_measurable(target, pointer.span)?;
    Ok(convert(size_of(target, pointer.span), Integer::Long))
}

fn offset(
    op: BinaryOperator,
    pointer: Expression,
    index: Expression,
    span: Span,
) -> Result<Expression> {
    let (stride, mut bytes) = (stride(&pointer)?, convert(index, Integer::Long));
    if stride.as_integer() != Some(1) {
        bytes = arithmetic(Multiply, bytes, stride, span);
    }
    if op == Subtract {
        bytes = fold(Expression::new(ExpressionKind::Negate(Box::new(bytes)), Integer::Long, span));
    }
    let ty = pointer.ty.clone();
    Ok(fold(Expression::new(ExpressionKind::Offset(Box::new(pointer), Box::new(bytes)), ty, span)))
}

fn difference(left: Expression, right: Expression, span: Span) -> Result<Expression> {
    let stride = stride(&left)?;
    let address = Type { role: PointerRole::Subtracted, ..Integer::UnsignedLong.into() };
    let [left, right] = [left, right].map(|pointer| convert(pointer, address.clone()));
    let bytes = convert(arithmetic(Subtract, left, right, span), Integer::Long);
    Ok(match stride.as_integer() {
        Some(0) => return error(span, "pointers to an empty type cannot be subtracted"),
        Some(1) => bytes,
        // The division is exact, so a shift does it.
        Some(size) if size.count_ones() == 1 => {
            arithmetic_with(ShiftRight, bytes, size.trailing_zeros().into(), span)
        }
        _ => arithmetic(Divide, bytes, stride, span),
    })
}

impl Checker<'_> {
    pub(super) fn unary(
        &mut self,
        op: UnaryOperator,
        operand: &syntax::Expression,
        span: Span,
    ) -> Result<Expression> {
        let operand = self.expression(operand)?;
        self.apply_unary(op, operand, span)
    }

    pub(super) fn apply_unary(
        &mut self,
        op: UnaryOperator,
        operand: Expression,
        span: Span,
    ) -> Result<Expression> {
        if op == UnaryOperator::Address {
            return self.address_of(operand, span);
        }
        let value = self.load(operand)?;
        let odd = self.odd_width([&value]);
        Ok(match op {
            UnaryOperator::Dereference => dereference(value, span)?,
            UnaryOperator::Not if value.ty.is_scalar() => {
                arithmetic_with(Equal, promote(value), 0, span)
            }
            UnaryOperator::Plus if value.ty.is_arithmetic() => promote(value),
            UnaryOperator::Complement if value.ty.is_integer() => {
                narrow(arithmetic_with(BitXor, promote(value), -1, span), odd)
            }
            UnaryOperator::Negate if value.ty.is_arithmetic() => {
                let (ty, kind) =
                    (promoted_type(&value), ExpressionKind::Negate(Box::new(promote(value))));
                narrow(fold(Expression::new(kind, ty, span)), odd)
            }
            _ => return error(span, format!("`{op}` cannot be applied to `{}`", value.ty)),
        })
    }

    fn address_of(&mut self, object: Expression, span: Span) -> Result<Expression> {
        let root = object.root();
        require!(
            root.is_designator(),
            span,
            "this is a value, not an object, so it has no address"
        );
        require!(object.bit_field().is_none(), span, "a bit-field has no address");
        let is_register =
            matches!(root.kind, ExpressionKind::Local(id) if self.unit.locals[id].is_register);
        require!(!is_register, span, "a `register` variable has no address");
        self.require_unaligned_function(&object)?;
        Ok(Expression { span, ..self.address(object) })
    }

    pub(super) fn binary_expression(
        &mut self,
        op: BinaryOperator,
        left: &syntax::Expression,
        right: &syntax::Expression,
        span: Span,
    ) -> Result<Expression> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        self.binary(op, left, right, span)
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOperator,
        left: Expression,
        right: Expression,
        span: Span,
    ) -> Result<Expression> {
        let (first, second) = (&left.ty, &right.ty);
        let both = |is: fn(&Type) -> bool| is(first) && is(second);
        let takes_floats = op.compares() || matches!(op, Add | Subtract | Multiply | Divide);
        if matches!(op, Divide | Remainder)
            && both(Type::is_integer)
            && right.as_integer() == Some(0)
        {
            self.warnings.warn(span, "this divides by zero");
        }
        Ok(match op {
            And | Or if both(Type::is_scalar) => arithmetic(op, left, right, span),
            ShiftLeft
                if self.language.rules().left_shifts_wrap
                    && let Some(ty) =
                        promoted_type(&left).integer().filter(|_| second.is_integer()) =>
            {
                convert(
                    arithmetic(op, convert(promote(left), ty.unsigned()), promote(right), span),
                    ty,
                )
            }
            ShiftLeft | ShiftRight if both(Type::is_integer) => {
                let odd = self.odd_width([&left]);
                narrow(arithmetic(op, promote(left), promote(right), span), odd)
            }
            _ if both(Type::is_integer) || (takes_floats && both(Type::is_arithmetic)) => {
                let odd = self.odd_width([&left, &right]);
                let (left, right) = balance(narrow(left, odd), narrow(right, odd));
                narrow(arithmetic(op, left, right, span), odd.filter(|_| !op.compares()))
            }
            Add | Subtract if first.is_pointer() && second.is_integer() => {
                offset(op, left, right, span)?
            }
            Add if first.is_integer() && second.is_pointer() => offset(op, right, left, span)?,
            Subtract
                if first.pointee().zip(second.pointee()).is_some_and(|(a, b)| a.is_like(b)) =>
            {
                difference(left, right, span)?
            }
            _ if op.compares() && both(|ty| ty.is_pointer() || ty.is_integer()) => {
                let ty = self.common_pointer(&left, &right, span);
                arithmetic(op, convert(left, ty.clone()), convert(right, ty), span)
            }
            _ => {
                return error(
                    span,
                    format!("`{op}` cannot be applied to `{first}` and `{second}`"),
                );
            }
        })
    }

    /// The type in which a pointer meets another pointer or an integer.
    pub(super) fn common_pointer(
        &mut self,
        left: &Expression,
        right: &Expression,
        span: Span,
    ) -> Type {
        let (first, second) = (&left.ty, &right.ty);
        let mismatch = || format!("this mixes `{first}` and `{second}` without a cast");
        match (first.pointee(), second.pointee()) {
            (Some(_), _) if is_null(right) => first.clone(),
            (_, Some(_)) if is_null(left) => second.clone(),
            (Some(a), Some(b)) => {
                if !(a.is_like(b) || a.is_void() || b.is_void()) {
                    self.warnings.warn(span, mismatch());
                }
                let target = if a.is_like(b) { a.composite(b) } else { Type::void() };
                target.qualified(a.qualifiers.union(b.qualifiers)).pointer()
            }
            _ => {
                self.warnings.warn(span, mismatch());
                if first.is_pointer() { first } else { second }.clone()
            }
        }
    }

    pub(super) fn conditional(
        &mut self,
        test: &syntax::Expression,
        then: Option<&syntax::Expression>,
        otherwise: &syntax::Expression,
        span: Span,
    ) -> Result<Expression> {
        let (mut test, mut effects) = (self.condition(test)?, Vec::new());
        let then = match then {
            Some(then) => self.value(then)?,
            None => {
                test = self.bind(promote(test), &mut effects);
                test.clone()
            }
        };
        let otherwise = self.value(otherwise)?;
        let (first, second) = (&then.ty, &otherwise.ty);
        let ty = if first.is_arithmetic() && second.is_arithmetic() {
            let odd = self.odd_width([&then, &otherwise]);
            let (then, otherwise) = balance(narrow(then, odd), narrow(otherwise, odd));
            return Ok(sequence(effects, narrow(choice(test, then, otherwise, span), odd)));
        } else if first.is_void() || second.is_void() {
            Type::void()
        } else if [first, second].iter().all(|ty| ty.is_pointer() || ty.is_integer()) {
            self.common_pointer(&then, &otherwise, span)
        } else {
            require!(
                first.is_like(second),
                span,
                "`?:` cannot choose between `{first}` and `{second}`"
            );
            first.clone()
        };
        Ok(sequence(effects, choice(test, convert(then, ty.clone()), convert(otherwise, ty), span)))
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOperator>,
        target: &syntax::Expression,
        value: &syntax::Expression,
        span: Span,
    ) -> Result<Expression> {
        let (target, value) = (self.expression(target)?, self.value(value)?);
        match op {
            Some(op) => self.compound_assignment(op, target, value, false, span),
            None => self.assign(target, value, span),
        }
    }

    pub(super) fn assign(
        &mut self,
        target: Expression,
        value: Expression,
        span: Span,
    ) -> Result<Expression> {
        require_modifiable(&target)?;
        self.warnings.note_write(&target);
        let value = self.convert_for(Purpose::Assignment, value, &target.ty)?;
        Ok(store(target, value, span))
    }

    pub(super) fn step(
        &mut self,
        op: BinaryOperator,
        target: &syntax::Expression,
        postfix: bool,
        span: Span,
    ) -> Result<Expression> {
        let target = self.expression(target)?;
        self.apply_step(op, target, postfix, span)
    }

    pub(super) fn apply_step(
        &mut self,
        op: BinaryOperator,
        target: Expression,
        postfix: bool,
        span: Span,
    ) -> Result<Expression> {
        let is_steppable = target.ty.is_scalar() || target.ty.is_array();
        require!(is_steppable, span, "`{op}{op}` cannot be applied to `{}`", target.ty);
        self.compound_assignment(
            op,
            target,
            Expression::integer(1, Integer::Int, span),
            postfix,
            span,
        )
    }

    pub(super) fn compound_assignment(
        &mut self,
        op: BinaryOperator,
        target: Expression,
        operand: Expression,
        yields_previous: bool,
        span: Span,
    ) -> Result<Expression> {
        let mut effects = Vec::new();
        let operand = if operand.ty.is_scalar() {
            let odd = self.odd_width([&operand]);
            narrow(self.bind(promote(operand), &mut effects), odd)
        } else {
            operand
        };
        let order = target.ty.qualifiers.atomic.then_some(Order::SeqCst);
        let update = self.update(target, |checker, old| checker.binary(op, old, operand, span))?;
        Ok(sequence(effects, Update { yields_previous, order, ..update }.at(span)))
    }

    /// A plain update that stores what `compute` makes of the target's value, and yields it.
    pub(super) fn update(
        &mut self,
        target: Expression,
        compute: impl FnOnce(&mut Self, Expression) -> Result<Expression>,
    ) -> Result<Update> {
        require_modifiable(&target)?;
        if let ExpressionKind::Local(local) = target.root().kind {
            self.warnings.usage[local].first_read.get_or_insert(target.span);
        }
        let previous = self.temporary();
        let old = Expression::new(
            ExpressionKind::Temporary(previous),
            target.ty.unqualified(),
            target.span,
        );
        let old = narrow(convert(old, promoted_type(&target)), self.odd_width([&target]));
        let new = compute(self, old)?;
        let value = self.convert_for(Purpose::Assignment, new, &target.ty)?;
        Ok(Update { target, previous, value, yields_previous: false, order: None })
    }
}

impl Update {
    pub(super) fn at(self, span: Span) -> Expression {
        let ty = self.target.ty.unqualified();
        Expression::new(ExpressionKind::Update(Box::new(self)), ty, span)
    }
}
