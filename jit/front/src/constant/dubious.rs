//! Folding gives `INT_MAX + 1` and `1 << 31` the values that gcc gives them. This notices when it
//! does, so that the abstract machine can still object.

use super::{Number, float, number};
use crate::syntax::BinaryOperator;
use crate::syntax::BinaryOperator::*;
use crate::typed::{Expression, ExpressionKind};
use crate::types::Type;
use std::rc::Rc;

/// The first undefined operation in evaluating `operation`, whose operands are folded already.
pub fn culprit(operation: &Expression) -> Option<Rc<Expression>> {
    let evaluated: [Option<&Expression>; 2] = match &operation.kind {
        ExpressionKind::Convert(operand) | ExpressionKind::Negate(operand) => [Some(operand), None],
        ExpressionKind::Binary(op @ (And | Or), left, right) => {
            [Some(left), (left.truth() == Some(*op == And)).then_some(right)]
        }
        ExpressionKind::Binary(_, left, right) => [Some(left), Some(right)],
        ExpressionKind::Conditional(parts) => {
            [Some(&parts[0]), Some(&parts[2 - usize::from(parts[0].truth()?)])]
        }
        _ => return None,
    };
    let inherited = evaluated.into_iter().flatten().find_map(Expression::culprit).cloned();
    inherited.or_else(|| is_undefined(operation)?.then(|| Rc::new(operation.clone())))
}

fn is_undefined(operation: &Expression) -> Option<bool> {
    let ty = &operation.ty;
    match &operation.kind {
        ExpressionKind::Negate(operand) => is_undefined_on(Subtract, 0, operand.as_integer()?, ty),
        ExpressionKind::Convert(operand) if !ty.is_bool() => {
            let Number::Float(bits) = operand.constant()? else { return None };
            Some(!ty.integer()?.holds(float::truncate(operand.ty.float()?, bits)))
        }
        ExpressionKind::Binary(op, left, right) => {
            is_undefined_on(*op, left.as_integer()?, right.as_integer()?, ty)
        }
        _ => None,
    }
}

/// `ty` is the type of the result.
pub fn is_undefined_on(op: BinaryOperator, left: i128, right: i128, ty: &Type) -> Option<bool> {
    let ty = ty.integer()?;
    let overflows = |op| Some(ty.is_signed() && !ty.holds(number::exact(op, left, right)?));
    match op {
        ShiftLeft | ShiftRight if !(0..ty.width().into()).contains(&right) => Some(true),
        ShiftLeft if left < 0 => Some(true),
        Remainder => overflows(Divide),
        _ => overflows(op),
    }
}
