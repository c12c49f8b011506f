//! Conversions that cancel, merge or can be done on smaller numbers.

use super::arithmetic::only_relevant;
use crate::analysis::possible_bits;
use ir::CastOp::*;
use ir::*;

pub fn cast(builder: &mut Builder, op: CastOp, value: Value, ty: Type) -> Option<Value> {
    let function = &*builder.function;
    match function[value].op {
        Op::Cast { op: first, value: source } => twice(builder, (first, op), source, value, ty),
        Op::Select { condition, then, otherwise }
            if ty.is_integer()
                && function.as_int(then).and(function.as_int(otherwise)).is_some() =>
        {
            let [then, otherwise] = [then, otherwise].map(|arm| builder.cast(op, arm, ty));
            Some(builder.select(condition, then, otherwise))
        }
        Op::Compare { predicate: Predicate::Slt, lhs, rhs }
            if op == ZExt && function.as_int(rhs) == Some(0) && function[lhs].ty == ty =>
        {
            Some(builder.binary_with(BinaryOp::LShr, lhs, (ty.bits() - 1).into()))
        }
        Op::Compare { predicate: Predicate::Ne, lhs, rhs }
            if op == ZExt
                && function.as_int(rhs) == Some(0)
                && function[lhs].ty.is_integer()
                && possible_bits(function, lhs) == 1 =>
        {
            Some(builder.resize(lhs, ty, false))
        }
        Op::Binary { .. } if op == Trunc => match only_relevant(function, value, ty.unsigned(-1)) {
            Some(relevant) => Some(builder.cast(Trunc, relevant, ty)),
            None => narrow(builder, value, ty),
        },
        _ => None,
    }
}

fn twice(
    builder: &mut Builder,
    ops: (CastOp, CastOp),
    source: Value,
    middle: Value,
    ty: Type,
) -> Option<Value> {
    let is_round_trip = builder.function[source].ty == ty;
    Some(match ops {
        (ZExt, ZExt | SExt | Trunc) | (Trunc, Trunc) => builder.resize(source, ty, false),
        (SExt, SExt | Trunc) => builder.resize(source, ty, true),
        (Trunc, ZExt) if is_round_trip => {
            let mask = builder.function[middle].ty.unsigned(-1);
            builder.binary_with(BinaryOp::And, source, mask as i64)
        }
        (Bitcast, Bitcast) | (PtrToInt, IntToPtr) | (IntToPtr, PtrToInt) | (FpExt, FpTrunc)
            if is_round_trip =>
        {
            source
        }
        _ => return None,
    })
}

/// C widens a `char` to add to it and narrows the sum again. The low bits need neither.
fn narrow(builder: &mut Builder, value: Value, ty: Type) -> Option<Value> {
    use BinaryOp::*;
    let function = &*builder.function;
    let Op::Binary { op: op @ (Add | Sub | Mul | And | Or | Xor), lhs, rhs, .. } =
        function[value].op
    else {
        return None;
    };
    let was_widened = |operand: Value| matches!(function[operand].op, Op::Cast { op: ZExt | SExt, value } if function[value].ty == ty);
    if ty == Type::I1 || function.use_count(value) > 1 || !(was_widened(lhs) || was_widened(rhs)) {
        return None;
    }
    let [lhs, rhs] = [lhs, rhs].map(|operand| builder.cast(Trunc, operand, ty));
    Some(builder.binary(op, lhs, rhs))
}
