//! Conversions (C17 6.3): from objects to values, between types, and as if by assignment.

use super::bit_field::bit_width;
use super::{Checker, error, require, supported};
use crate::constant::fold;
use crate::typed::{Expression, ExpressionKind, Initializer, InitializerItem};
use crate::types::{Integer, Member, Type};
use base::diagnostic::Result;
use base::source::Span;
use std::rc::Rc;

/// Why a value is converted as if by assignment.
#[derive(Clone, Copy, strum::Display)]
pub enum Purpose {
    #[strum(to_string = "this assignment")]
    Assignment,
    #[strum(to_string = "this initializer")]
    Initialization,
    #[strum(to_string = "this cast")]
    Cast,
    #[strum(to_string = "the function's result")]
    Return,
    #[strum(to_string = "a condition")]
    Condition,
    #[strum(to_string = "argument {position}")]
    Argument { position: usize },
}

/// Converts a value, with no check that C allows it.
pub fn convert(value: Expression, ty: impl Into<Type>) -> Expression {
    let (ty, span) = (ty.into(), value.span);
    if value.ty.is_like(&ty) {
        return Expression { ty, ..value };
    }
    fold(Expression::new(ExpressionKind::Convert(Box::new(value)), ty, span))
}

/// The integer promotions.
pub fn promote(value: Expression) -> Expression {
    let ty = promoted_type(&value);
    convert(value, ty)
}

/// A bit-field is promoted by its width, whatever type it was declared with.
pub fn promoted_type(value: &Expression) -> Type {
    let Some(integer) = value.ty.integer() else { return value.ty.unqualified() };
    match bit_width(value) {
        Some(..32) => Integer::Int,
        Some(32) => Integer::of(4, integer.is_signed()),
        _ => integer.promoted(),
    }
    .into()
}

/// The usual arithmetic conversions, of two arithmetic values.
pub fn balance(left: Expression, right: Expression) -> (Expression, Expression) {
    let ty: Type = match left.ty.float().max(right.ty.float()) {
        Some(float) => float.into(),
        None => {
            let types = [&left, &right].map(|operand| promoted_type(operand).integer());
            types.into_iter().flatten().fold(Integer::Int, Integer::common).into()
        }
    };
    (convert(left, ty.clone()), convert(right, ty))
}

/// Whether this is a null pointer constant.
pub fn is_null(value: &Expression) -> bool {
    let is_untyped = value.ty.pointee().is_some_and(|target| target.is_compatible(&Type::void()));
    value.as_integer() == Some(0) && (value.ty.is_integer() || is_untyped)
}

/// Fails unless the processor can access this type in one piece, if it has to.
pub fn require_lock_free(ty: &Type, span: Span) -> Result<()> {
    supported!(
        matches!(ty.size(), Some(1 | 2 | 4 | 8)),
        span,
        "asif supports atomic access only to objects of 1, 2, 4 or 8 bytes, and this is `{ty}`"
    );
    Ok(())
}

impl Checker<'_> {
    /// The value of an expression: objects are read, and arrays and functions decay to pointers.
    pub(super) fn load(&mut self, expression: Expression) -> Result<Expression> {
        if let ExpressionKind::Local(local) = expression.root().kind {
            self.warnings.usage[local].first_read.get_or_insert(expression.span);
        }
        self.language.load(self, expression)
    }

    /// Like [`Checker::load`], for a value that nobody will look at.
    pub(super) fn discard(&mut self, expression: Expression) -> Result<Expression> {
        let (ty, span) = (expression.ty.clone(), expression.span);
        if !expression.is_designator() {
            return Ok(expression);
        }
        if let Some(array) = ty.as_array() {
            return Ok(Expression {
                ty: array.element.clone().pointer(),
                ..self.address(expression)
            });
        } else if ty.is_function() {
            self.require_unaligned_function(&expression)?;
            return Ok(self.address(expression));
        } else if ty.is_void() {
            return Ok(convert(self.address(expression), Type::void()));
        }
        require!(ty.is_complete(), span, "this has the type `{ty}`, which is not defined here");
        if ty.qualifiers.atomic {
            require_lock_free(&ty, span)?;
        }
        Ok(Expression::new(ExpressionKind::Load(Box::new(expression)), ty.unqualified(), span))
    }

    /// Code lies where the back end puts it, so a program that asked otherwise must not look.
    pub(super) fn require_unaligned_function(&self, object: &Expression) -> Result<()> {
        let ExpressionKind::Global(id) = object.kind else { return Ok(()) };
        supported!(
            !object.ty.is_function() || self.unit.globals[id].align.is_none_or(|it| it == 1),
            object.span,
            "asif does not support taking the address of an `aligned` function"
        );
        Ok(())
    }

    pub(super) fn address(&mut self, object: Expression) -> Expression {
        if let ExpressionKind::Local(local) = object.root().kind {
            self.unit.locals[local].address_taken = true;
        }
        let (ty, span) = (object.ty.clone().pointer(), object.span);
        Expression::new(ExpressionKind::Address(Box::new(object)), ty, span)
    }

    /// Converts as if by assignment.
    pub(super) fn convert_for(
        &mut self,
        purpose: Purpose,
        value: Expression,
        ty: &Type,
    ) -> Result<Expression> {
        self.language.convert(self, purpose, value, ty)
    }

    /// C17 6.5.16.1.
    pub(super) fn as_if_by_assignment(
        &mut self,
        purpose: Purpose,
        value: Expression,
        ty: &Type,
    ) -> Result<Expression> {
        let (from, to, span) = (&value.ty, ty.unqualified(), value.span);
        let mismatch = || format!("{purpose} needs `{to}`, but this is `{from}`");
        match (from.pointee(), to.pointee()) {
            _ if from.is_void() => {
                return error(span, format!("{}, which has no value", mismatch()));
            }
            (None, None) if from.is_arithmetic() && to.is_arithmetic() => {}
            (None, None) if from.is_like(&to) && to.is_complete() => {}
            (Some(_), None) if to.is_bool() => {}
            (_, Some(_)) if is_null(&value) => {}
            (Some(source), Some(target)) => {
                if !(source.is_like(target) || source.is_void() || target.is_void()) {
                    if differ_in_sign(source, target) {
                        self.warnings.advise(span, mismatch());
                    } else {
                        self.warnings.warn(span, mismatch());
                    }
                } else if target.qualifiers.union(source.qualifiers) != target.qualifiers {
                    self.warnings.warn(span, format!("{}, so a qualifier is lost", mismatch()));
                }
            }
            (Some(_), None) | (None, Some(_)) if from.is_integer() || to.is_integer() => {
                self.warnings.warn(
                    span,
                    format!("{}; integers and pointers convert only by a cast", mismatch()),
                )
            }
            _ => return error(span, mismatch()),
        }
        Ok(convert(value, to))
    }

    pub(super) fn cast(
        &mut self,
        operand: Expression,
        ty: &Type,
        span: Span,
    ) -> Result<Expression> {
        let to = ty.unqualified();
        let value = if to.is_void() { self.discard(operand)? } else { self.load(operand)? };
        let from = &value.ty;
        if to.record().is_some() && from.is_like(&to) {
            return Ok(value);
        }
        if to.record().is_some_and(|record| record.is_union) {
            return self.union_of(value, to, span);
        }
        let is_between_scalars = from.is_scalar()
            && to.is_scalar()
            && !(from.is_pointer() && to.is_float())
            && !(from.is_float() && to.is_pointer());
        require!(to.is_void() || is_between_scalars, span, "`{from}` cannot be cast to `{to}`");
        Ok(fold(Expression::new(ExpressionKind::Convert(Box::new(value)), to, span)))
    }

    /// GNU C's cast to a union, which gives a value to the member of the same type.
    fn union_of(&mut self, value: Expression, ty: Type, span: Span) -> Result<Expression> {
        let suits =
            |member: &Rc<Member>| member.bit_field.is_none() && member.ty.is_like(&value.ty);
        let has_member = ty.body().is_some_and(|body| body.members.iter().any(suits));
        require!(has_member, span, "`{ty}` has no member of the type `{}`", value.ty);
        let is_exhaustive = value.ty.data_bytes() == ty.bytes();
        let items = vec![InitializerItem { offset: 0, bit_field: None, value: Rc::new(value) }];
        let (local, initializer) =
            (self.new_local(None, ty.clone(), span), Initializer { items, is_exhaustive });
        self.load(Expression::new(
            ExpressionKind::CompoundLiteral(local, Rc::new(initializer)),
            ty,
            span,
        ))
    }
}

fn differ_in_sign(first: &Type, second: &Type) -> bool {
    first.is_integer()
        && first.integer().map(Integer::unsigned) == second.integer().map(Integer::unsigned)
}
