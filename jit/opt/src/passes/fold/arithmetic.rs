//! Identities of two-operand arithmetic and logic.

use super::constants::on_integers;
use super::{cast_from, operands_of, with_constant};
use crate::analysis::{Address, possible_bits};
use ir::BinaryOp::*;
use ir::*;

pub fn binary(
    builder: &mut Builder,
    op: BinaryOp,
    lhs: Value,
    rhs: Value,
    nsw: bool,
) -> Option<Value> {
    let function = &*builder.function;
    let ty = function[lhs].ty;
    if op.is_commutative() && function[lhs].op.is_constant() && !function[rhs].op.is_constant() {
        return Some(builder.insert(Op::Binary { op, lhs: rhs, rhs: lhs, nsw }, ty));
    }
    match function[rhs].op {
        Op::Float(bits) => by_real(builder, op, lhs, bits.0),
        Op::Int(constant) => by_constant(builder, op, lhs, constant, nsw)
            .or_else(|| twice_by_constants(builder, op, lhs, constant, nsw))
            .or_else(|| by_known_bits(builder, op, lhs, constant)),
        _ if ty.is_integer() => by_variable(builder, op, lhs, rhs),
        _ => None,
    }
}

fn by_real(builder: &mut Builder, op: BinaryOp, lhs: Value, bits: u128) -> Option<Value> {
    let ty = builder.function[lhs].ty;
    let (fraction_bits, one) = match ty {
        Type::F32 => (f32::MANTISSA_DIGITS - 1, u128::from(1f32.to_bits())),
        Type::F64 => (f64::MANTISSA_DIGITS - 1, u128::from(1f64.to_bits())),
        _ => return None,
    };
    match op {
        FMul | FDiv if bits == one => Some(lhs),
        FSub if bits == 0 => Some(lhs),
        // The reciprocal of a power of two is exact, and has the opposite exponent.
        FDiv if bits.trailing_zeros() >= fraction_bits && (1..2 * one).contains(&bits) => {
            let reciprocal = builder.function.float(ty, 2 * one - bits);
            Some(builder.binary(FMul, lhs, reciprocal))
        }
        _ => None,
    }
}

fn by_constant(
    builder: &mut Builder,
    op: BinaryOp,
    lhs: Value,
    constant: i64,
    nsw: bool,
) -> Option<Value> {
    let ty = builder.function[lhs].ty;
    let magnitude = ty.unsigned(constant);
    Some(match (op, constant) {
        (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | SDiv | UDiv, 1) | (And, -1) => lhs,
        (Mul | And, 0) | (SRem | URem, 1) => builder.function.zero(ty),
        (Or, -1) => builder.function.int(ty, -1),
        (Mul, -1) => {
            let zero = builder.function.zero(ty);
            builder.insert(Op::Binary { op: Sub, lhs: zero, rhs: lhs, nsw }, ty)
        }
        (Sub, _) => {
            let negated = ty.signed(constant.wrapping_neg());
            let rhs = builder.function.int(ty, negated);
            builder.insert(Op::Binary { op: Add, lhs, rhs, nsw: nsw && negated != constant }, ty)
        }
        (UDiv, _) if magnitude.is_power_of_two() => {
            builder.binary_with(LShr, lhs, magnitude.ilog2().into())
        }
        (URem, _) if magnitude.is_power_of_two() => {
            builder.binary_with(And, lhs, (magnitude - 1) as i64)
        }
        (Xor, -1) if ty == Type::I1 => {
            let Op::Compare { predicate, lhs, rhs } = builder.function[lhs].op else { return None };
            builder.compare(predicate.negated()?, lhs, rhs)
        }
        (Xor, 1) => {
            let opposite = builder.binary_with(Xor, widened_truth(builder.function, lhs)?, -1);
            builder.cast(CastOp::ZExt, opposite, ty)
        }
        _ => return None,
    })
}

/// `(x op first) op second`, and shifts that undo each other.
fn twice_by_constants(
    builder: &mut Builder,
    op: BinaryOp,
    lhs: Value,
    second: i64,
    nsw: bool,
) -> Option<Value> {
    let function = &*builder.function;
    let Instruction { op: Op::Binary { op: inner, lhs: x, rhs, nsw: inner_nsw }, ty, .. } =
        function[lhs]
    else {
        return None;
    };
    let first = function.as_int(rhs)?;
    let width = i64::from(ty.bits());
    let are_shifts = (0..width).contains(&first) && (0..width).contains(&second);
    Some(match (inner, op) {
        (Add, Add) | (Mul, Mul) | (And, And) | (Or, Or) | (Xor, Xor) => {
            let exact =
                if op == Add { first.checked_add(second) } else { first.checked_mul(second) };
            let nsw = nsw && inner_nsw && exact.is_some_and(|it| it == ty.signed(it));
            let rhs = builder.function.int(ty, on_integers(op, ty, first, second)?);
            builder.insert(Op::Binary { op, lhs: x, rhs, nsw }, ty)
        }
        (Shl, Shl) | (LShr, LShr) if are_shifts && first + second >= width => {
            builder.function.zero(ty)
        }
        (Shl, Shl) | (LShr, LShr) | (AShr, AShr) if are_shifts => {
            builder.binary_with(op, x, (first + second).min(width - 1))
        }
        (Shl, LShr) | (LShr | AShr, Shl) if are_shifts && first == second => {
            builder.binary_with(And, x, on_integers(op, ty, -1, second)?)
        }
        _ => return None,
    })
}

/// Masks and shifts that drop only bits which are zero anyway, or all the bits of some operand.
fn by_known_bits(builder: &mut Builder, op: BinaryOp, lhs: Value, constant: i64) -> Option<Value> {
    let function = &*builder.function;
    let ty = function[lhs].ty;
    let kept = ty.unsigned(match op {
        And => constant,
        LShr => on_integers(Shl, ty, -1, constant)?,
        _ => return None,
    });
    let possible = possible_bits(function, lhs);
    if possible & kept == 0 {
        return Some(builder.function.zero(ty));
    }
    if op == And && possible & !kept == 0 {
        return Some(lhs);
    }
    let relevant = only_relevant(function, lhs, kept)?;
    Some(builder.binary_with(op, relevant, constant))
}

/// An operand of `value` that agrees with it in all the `kept` bits.
pub fn only_relevant(function: &Function, value: Value, kept: u64) -> Option<Value> {
    match function[value].op {
        Op::Binary { op: Or | Xor, lhs, rhs, .. } => {
            let sides = [(lhs, rhs), (rhs, lhs)].into_iter();
            sides
                .filter(|side| possible_bits(function, side.1) & kept == 0)
                .map(|side| side.0)
                .next()
        }
        _ => {
            with_constant(function, value, And).filter(|it| !it.1 as u64 & kept == 0).map(|it| it.0)
        }
    }
}

fn by_variable(builder: &mut Builder, op: BinaryOp, lhs: Value, rhs: Value) -> Option<Value> {
    let function = &*builder.function;
    let ty = function[lhs].ty;
    let without = |pair: Value, one: Value| {
        let (a, b) = operands_of(function, pair, Xor)?;
        if a == one { Some(b) } else { (b == one).then_some(a) }
    };
    match op {
        And | Or if lhs == rhs => Some(lhs),
        Sub | Xor if lhs == rhs => Some(builder.function.zero(ty)),
        Shl | LShr | AShr if function.as_int(lhs) == Some(0) => Some(lhs),
        Xor if let Some(other) = without(lhs, rhs).or_else(|| without(rhs, lhs)) => Some(other),
        Or if let (Some((x, one)), Some((y, other))) =
            (with_constant(function, lhs, And), with_constant(function, rhs, And))
            && x == y =>
        {
            Some(builder.binary_with(And, x, one | other))
        }
        And | Or | Xor => {
            let (lhs, rhs) = (widened_truth(function, lhs)?, widened_truth(function, rhs)?);
            let truth = builder.binary(op, lhs, rhs);
            Some(builder.cast(CastOp::ZExt, truth, ty))
        }
        Sub => {
            let [end, start] = [lhs, rhs].map(|it| cast_from(function, it, CastOp::PtrToInt));
            let (end, start) = (end?, start?);
            if let Op::PtrAdd { base, offset, .. } = function[end].op
                && base == start
            {
                return Some(offset);
            }
            let distance = Address::of(function, start).distance_to(&Address::of(function, end))?;
            Some(builder.function.int(ty, distance))
        }
        _ => None,
    }
}

/// The `i1` that `value` is the zero extension of.
fn widened_truth(function: &Function, value: Value) -> Option<Value> {
    cast_from(function, value, CastOp::ZExt).filter(|&truth| function[truth].ty == Type::I1)
}
