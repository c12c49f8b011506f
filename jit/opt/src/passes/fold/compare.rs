//! Comparisons and selects.

use super::with_constant;
use crate::analysis::{Address, Extent, Interval, KnownRanges, Location, UnitSummary, is_equality};
use ir::*;

pub fn compare(
    builder: &mut Builder,
    unit: &UnitSummary,
    predicate: Predicate,
    lhs: Value,
    rhs: Value,
) -> Option<Value> {
    let function = &*builder.function;
    if function[lhs].op.is_constant() && !function[rhs].op.is_constant() {
        return Some(builder.compare(predicate.swapped(), rhs, lhs));
    }
    if predicate.is_float() {
        return None;
    }
    let known = match function[lhs].ty {
        _ if lhs == rhs => Some(predicate.holds_when_equal()),
        Type::Ptr if is_equality(predicate) => {
            same_address(function, unit, lhs, rhs).map(|same| same == (predicate == Predicate::Eq))
        }
        _ => KnownRanges::anywhere(function).decide(predicate, lhs, rhs),
    };
    if let Some(truth) = known {
        return Some(builder.function.truth(truth));
    }
    narrowed(builder, predicate, lhs, rhs)
        .or_else(|| against_itself(builder, predicate, lhs, rhs))
        .or_else(|| against_itself(builder, predicate.swapped(), rhs, lhs))
        .or_else(|| against_constant(builder, predicate, lhs, builder.function.as_int(rhs)?))
}

fn same_address(function: &Function, unit: &UnitSummary, lhs: Value, rhs: Value) -> Option<bool> {
    let (left, right) = (Address::of(function, lhs), Address::of(function, rhs));
    // One past the end of an object may be the start of the next, so only bytes inside count.
    let is_inside_a_variable = |pointer: Value| {
        let names_function =
            function.as_symbol(pointer).is_some_and(|it| unit.symbols[it].attributes().is_some());
        names_function
            || Location::untyped(function, pointer, Extent::Bytes(1))
                .is_dereferenceable(function, unit)
    };
    match left.distance_to(&right) {
        Some(distance) => Some(distance == 0),
        None => (is_inside_a_variable(lhs)
            && (function.as_int(rhs) == Some(0) || is_inside_a_variable(rhs)))
        .then_some(false),
    }
}

/// Compares values before they were widened.
fn narrowed(builder: &mut Builder, predicate: Predicate, lhs: Value, rhs: Value) -> Option<Value> {
    let function = &*builder.function;
    let Op::Cast { op: op @ (CastOp::ZExt | CastOp::SExt), value: left } = function[lhs].op else {
        return None;
    };
    let ty = function[left].ty;
    let right = match function[rhs].op {
        Op::Cast { op: other, value } if other == op && function[value].ty == ty => value,
        Op::Int(int)
            if int == if op == CastOp::SExt { ty.signed(int) } else { ty.unsigned(int) as i64 } =>
        {
            builder.function.int(ty, int)
        }
        _ => return None,
    };
    let predicate = if op == CastOp::ZExt { predicate.unsigned() } else { predicate };
    if ty != Type::I1 {
        return Some(builder.compare(predicate, left, right));
    }
    // The machine has no one-bit comparison.
    builder
        .function
        .as_int(right)
        .and_then(|truth| against_constant(builder, predicate, left, truth))
}

/// Compares `x + constant` with `x`, which it passes the wrong way only by wrapping.
fn against_itself(
    builder: &mut Builder,
    predicate: Predicate,
    sum: Value,
    x: Value,
) -> Option<Value> {
    let (_, added) =
        with_constant(builder.function, sum, BinaryOp::Add).filter(|it| it.0 == x && it.1 != 0)?;
    if is_equality(predicate) {
        return Some(builder.function.truth(predicate == Predicate::Ne));
    }
    let function = &*builder.function;
    let asks_if_greater = matches!(predicate.unsigned(), Predicate::Ugt | Predicate::Uge);
    let unless_it_wraps = asks_if_greater == (added > 0);
    let (full, range) = (Interval::full(function[x].ty), KnownRanges::anywhere(function).range(x));
    let has_room = [range.low, range.high].iter().all(|it| full.contains(it + i128::from(added)));
    // With `nsw` the comparison is left for `ub-fold`, which has more to say about it.
    let may_wrap = matches!(function[sum].op, Op::Binary { nsw: false, .. });
    let edge = match (predicate.is_signed(), added) {
        (true, _) if has_room => return Some(builder.function.truth(unless_it_wraps)),
        (true, 1) if may_wrap => full.high as i64,
        (true, -1) if may_wrap => full.low as i64,
        (false, 1) => -1,
        (false, -1) => 0,
        _ => return None,
    };
    let edge = builder.function.int(builder.function[x].ty, edge);
    Some(builder.compare(if unless_it_wraps { Predicate::Ne } else { Predicate::Eq }, x, edge))
}

fn against_constant(
    builder: &mut Builder,
    predicate: Predicate,
    lhs: Value,
    constant: i64,
) -> Option<Value> {
    let function = &*builder.function;
    let ty = function[lhs].ty;
    if ty == Type::I1 {
        let [then, otherwise] = [-1, 0].map(|truth| {
            let [lhs, rhs] = [truth, constant].map(|it| builder.function.int(ty, it));
            builder.compare(predicate, lhs, rhs)
        });
        return Some(builder.select(lhs, then, otherwise));
    }
    if let Op::Select { condition, then, otherwise } = function[lhs].op
        && function.as_int(then).and(function.as_int(otherwise)).is_some()
    {
        let rhs = builder.function.int(ty, constant);
        let [then, otherwise] = [then, otherwise].map(|arm| builder.compare(predicate, arm, rhs));
        return Some(builder.select(condition, then, otherwise));
    }
    if let Some((x, bits)) = with_constant(function, lhs, BinaryOp::LShr)
        && (bits == i64::from(ty.bits() - 1) && constant == 0 && is_equality(predicate))
    {
        let zero = builder.function.zero(ty);
        return Some(builder.compare(
            if predicate == Predicate::Eq { Predicate::Sge } else { Predicate::Slt },
            x,
            zero,
        ));
    }
    if !is_equality(predicate) || function.use_count(lhs) > 1 {
        return None;
    }
    let (lhs, rhs) = equivalent_equation(builder, lhs, constant)?;
    Some(builder.compare(predicate, lhs, rhs))
}

/// Two simpler values that are equal exactly when `value` is `constant`.
fn equivalent_equation(
    builder: &mut Builder,
    value: Value,
    constant: i64,
) -> Option<(Value, Value)> {
    let Instruction { op: Op::Binary { op, lhs, rhs, nsw }, ty, .. } = builder.function[value]
    else {
        return None;
    };
    Some(match (op, builder.function.as_int(rhs), constant) {
        (BinaryOp::Add, Some(added), _) => {
            // A sum that only an overflow could give is left for `ub-fold`.
            let is_reachable =
                Interval::full(ty).contains(i128::from(constant) - i128::from(added));
            let undone = builder.function.int(ty, constant.wrapping_sub(added));
            (is_reachable || !nsw).then_some((lhs, undone))?
        }
        (BinaryOp::Sub | BinaryOp::Xor, _, 0) => (lhs, rhs),
        (BinaryOp::Mul, Some(factor), 0) if factor % 2 != 0 => (lhs, builder.function.zero(ty)),
        (BinaryOp::SRem, Some(divisor @ 1..), 0) if divisor.count_ones() == 1 => {
            (builder.binary_with(BinaryOp::And, lhs, divisor - 1), builder.function.zero(ty))
        }
        _ => return None,
    })
}

/// The truth value that `condition` is the opposite of.
pub fn negation_of(function: &Function, condition: Value) -> Option<Value> {
    with_constant(function, condition, BinaryOp::Xor).filter(|it| it.1 == -1).map(|it| it.0)
}

pub fn select(
    builder: &mut Builder,
    condition: Value,
    then: Value,
    otherwise: Value,
) -> Option<Value> {
    let function = &*builder.function;
    let ty = function[then].ty;
    if let Some(truth) = function.as_int(condition).or((then == otherwise).then_some(0)) {
        return Some(if truth != 0 { then } else { otherwise });
    }
    if let Some(opposite) = negation_of(function, condition) {
        return Some(builder.select(opposite, otherwise, then));
    }
    if !ty.is_integer() {
        return None;
    }
    let not = |builder: &mut Builder| builder.binary_with(BinaryOp::Xor, condition, -1);
    let is_increment = with_constant(function, then, BinaryOp::Add) == Some((otherwise, 1));
    Some(match (ty, function.as_int(then), function.as_int(otherwise)) {
        (Type::I1, _, Some(0)) => builder.binary(BinaryOp::And, condition, then),
        (Type::I1, Some(-1), _) => builder.binary(BinaryOp::Or, condition, otherwise),
        (Type::I1, Some(0), _) => {
            let opposite = not(builder);
            builder.binary(BinaryOp::And, opposite, otherwise)
        }
        (Type::I1, _, Some(-1)) => {
            let opposite = not(builder);
            builder.binary(BinaryOp::Or, opposite, then)
        }
        (_, Some(0), Some(1)) => {
            let opposite = not(builder);
            builder.cast(CastOp::ZExt, opposite, ty)
        }
        (_, Some(1), Some(0)) => builder.cast(CastOp::ZExt, condition, ty),
        _ if is_increment && function.use_count(then) == 1 => {
            let step = builder.cast(CastOp::ZExt, condition, ty);
            builder.binary(BinaryOp::Add, otherwise, step)
        }
        _ => return None,
    })
}
