//! Folding: replacing an instruction by a constant, an earlier value or something simpler.
//!
//! Every rule is an identity that holds for all operands, with arithmetic wrapping as the machine's
//! does. Rules that need undefined behaviour are in [`ub_fold`](super::ub_fold), so that they can be
//! switched off. Floating-point arithmetic is never reordered, and an operation that would trap,
//! such as a division by zero, is left to trap.
//!
//! The rules also keep the IR in one form, with constants on the right, so that other passes and
//! the back end need to know only that form.

mod arithmetic;
mod casts;
mod compare;
mod constants;
mod memory;
mod sums;

pub use constants::evaluate;
pub use memory::{constant_bytes, constant_string};

use super::Context;
use super::support::surgery::{discard, sole_input};
use cranelift_entity::{EntityRef, EntitySet};
use ir::flow::Cfg;
use ir::*;
use std::collections::VecDeque;

pub fn run(function: &mut Function, context: &Context) {
    let cfg = Cfg::new(function);
    let body = cfg.reverse_postorder().iter().flat_map(|&block| function.instructions(block));
    let mut pending: VecDeque<Value> = body.collect();
    let mut queued = EntitySet::with_capacity(function.value_count());
    queued.extend(pending.iter().copied());
    while let Some(instruction) = pending.pop_front() {
        queued.remove(instruction);
        if function.block_of(instruction).is_none() {
            continue;
        }
        let first_new = function.value_count();
        let Some(simpler) = simplify(function, context, instruction) else { continue };
        report(function, context, instruction, simpler);
        let users = function.users(instruction);
        pending.extend(users.into_iter().filter(|&user| queued.insert(user)));
        (first_new..function.value_count())
            .rev()
            .for_each(|index| pending.push_front(Value::new(index)));
        if let Some(name) =
            function[instruction].name.clone().filter(|_| simpler.index() >= first_new)
        {
            function.set_name(simpler, name);
        }
        function.replace_uses(instruction, simpler);
        discard(function, context.unit, instruction);
    }
}

/// The value that can stand for `instruction`. New instructions are put just before it.
fn simplify(function: &mut Function, context: &Context, instruction: Value) -> Option<Value> {
    let ty = function[instruction].ty;
    if let Some(constant) = evaluate(function, &function[instruction].op, ty) {
        return Some(function.constant(ty, constant));
    }
    match function[instruction].op {
        Op::Phi(_) => sole_input(function, instruction),
        Op::Binary { op, lhs, rhs, nsw } => {
            arithmetic::binary(&mut function.before(instruction), op, lhs, rhs, nsw)
                .or_else(|| sums::regroup(function, instruction))
        }
        Op::Compare { predicate, lhs, rhs } => {
            compare::compare(&mut function.before(instruction), context.unit, predicate, lhs, rhs)
        }
        Op::Select { condition, then, otherwise } => {
            compare::select(&mut function.before(instruction), condition, then, otherwise)
        }
        Op::Branch { condition, then, otherwise } => {
            let condition = compare::negation_of(function, condition)?;
            Some(function.before(instruction).effect(Op::Branch {
                condition,
                then: otherwise,
                otherwise: then,
            }))
        }
        Op::Cast { op, value } => casts::cast(&mut function.before(instruction), op, value, ty),
        Op::PtrAdd { base, offset, inbounds } => {
            memory::address(&mut function.before(instruction), base, offset, inbounds)
        }
        Op::Load { .. } => memory::constant_load(function, context.unit, instruction),
        Op::MemCopy { .. } | Op::MemSet { .. } => memory::small_block(function, instruction),
        _ => None,
    }
}

fn report(function: &Function, context: &Context, instruction: Value, simpler: Value) {
    if matches!(function[instruction].op, Op::Phi(_) | Op::Cast { .. } | Op::Branch { .. }) {
        return;
    }
    context.passed(function, instruction, |it| {
        match (function[simpler].ty, &function[simpler].op) {
            _ if !context.is_written(function, instruction) => format!("{it} is simplified"),
            (Type::I1, Op::Int(truth)) => format!("{it} is always {}", *truth != 0),
            (_, Op::Int(int)) => format!("{it} folds to {int}"),
            (_, op) if op.is_constant() => format!("{it} folds to a constant"),
            _ => format!("{it} is simplified"),
        }
    });
}

/// The operands of `value` if it is the operation `wanted`.
fn operands_of(function: &Function, value: Value, wanted: BinaryOp) -> Option<(Value, Value)> {
    match function[value].op {
        Op::Binary { op, lhs, rhs, .. } if op == wanted => Some((lhs, rhs)),
        _ => None,
    }
}

/// `x` and the constant, if `value` is `x wanted constant`.
fn with_constant(function: &Function, value: Value, wanted: BinaryOp) -> Option<(Value, i64)> {
    let (lhs, rhs) = operands_of(function, value, wanted)?;
    Some((lhs, function.as_int(rhs)?))
}

/// The operand of `value` if it is the cast `wanted`.
fn cast_from(function: &Function, value: Value, wanted: CastOp) -> Option<Value> {
    match function[value].op {
        Op::Cast { op, value } if op == wanted => Some(value),
        _ => None,
    }
}
