//! Values that a loop carries from one iteration to the next.
//!
//! Such a value is a phi, its next value, and any other phis that it passes through. The loop needs no
//! copies if they all get one register, and these are the two ways in which that is helped along.

use super::layout::BlockLayout;
use cranelift_entity::EntitySet;
use ir::{BinaryOp, Function, Op, Position, Value};

/// How many instructions one step may be moved past.
const FURTHEST: usize = 64;

/// Moves each `i + 1` down past the accesses that need the old `i`, as when `a[i + 1]` comes before
/// `a[i]`. Otherwise the two could not share a register.
pub fn step_late(function: &mut Function) {
    for step in function.all_instructions().collect::<Vec<_>>() {
        let (Op::Binary { op: BinaryOp::Add, lhs: old, rhs: amount, .. }
        | Op::PtrAdd { base: old, offset: amount, .. }) = function[step].op
        else {
            continue;
        };
        let is_phi = |value: Value| matches!(function[value].op, Op::Phi(_));
        if !is_phi(old)
            || function.as_int(amount).is_none()
            || !function.users(step).into_iter().any(is_phi)
        {
            continue;
        }
        let later = std::iter::successors(function.next(step), |&it| function.next(it));
        let ends_the_way =
            |&it: &Value| function.next(it).is_none() || function[it].op.operands().contains(&step);
        let passed: Vec<Value> = later.take(FURTHEST).take_while(|it| !ends_the_way(it)).collect();
        let last_access = passed.into_iter().rfind(|&it| accesses_through(function, it, old));
        if let Some(place) = last_access.and_then(|it| function.next(it)) {
            function.move_to(step, Position::Before(place));
        }
    }
}

/// Whether `instruction` is a load or a store whose addressing mode may come to hold `counter`.
fn accesses_through(function: &Function, instruction: Value, counter: Value) -> bool {
    fn is_made_of(function: &Function, value: Value, part: Value, depth: u32) -> bool {
        let op = &function[value].op;
        value == part
            || depth > 0
                && matches!(op, Op::PtrAdd { .. } | Op::Binary { .. })
                && op.operands().into_iter().any(|it| is_made_of(function, it, part, depth - 1))
    }
    let (Op::Load { address, .. } | Op::Store { address, .. }) = function[instruction].op else {
        return false;
    };
    is_made_of(function, address, counter, 3)
}

/// The values that a loop with calls carries round, or uses throughout. They belong in a register that
/// calls preserve, even if they begin or end as an argument or a result.
pub fn past_calls(function: &Function, layout: &BlockLayout) -> EntitySet<Value> {
    let is_phi = |value: &Value| matches!(function[*value].op, Op::Phi(_));
    let is_inside =
        |value| function.block_of(value).is_some_and(|it| layout.is_in_calling_loop(it));
    let (mut carried, mut pending) = (EntitySet::new(), Vec::new());
    for instruction in function.all_instructions().filter(|&it| is_inside(it)) {
        if is_phi(&instruction) {
            let block = function.block_of(instruction);
            pending.extend(block.filter(|&it| layout.heads_calling_loop(it)).map(|_| instruction));
        } else {
            let operands = function[instruction].op.operands().into_iter();
            carried.extend(operands.filter(|&it| !is_inside(it) && !function[it].op.is_constant()));
        }
    }
    while let Some(value) = pending.pop() {
        if function[value].op.is_constant() || !carried.insert(value) {
            continue;
        }
        if let Op::Phi(incoming) = &function[value].op {
            pending.extend(incoming.iter().map(|entry| entry.1));
        }
        pending.extend(function.users(value).into_iter().filter(is_phi));
    }
    carried
}
