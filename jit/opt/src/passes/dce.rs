//! Dead code elimination.
//!
//! An instruction is live if it has an effect or a live instruction uses it. The rest cannot be
//! observed and are removed, even phis that feed each other round a loop. A load that might have
//! faulted goes too: a correct program makes no such load.
//!
//! Stores are for [`dse`](super::dse), and loops for [`dead_loops`](super::dead_loops).

use super::Context;
use crate::analysis::effects;
use cranelift_entity::EntitySet;
use ir::{Function, Op, Value};

pub fn run(function: &mut Function, context: &Context) {
    let mut pending: Vec<Value> =
        function.all_instructions().filter(|&it| is_root(function, context, it)).collect();
    let mut live = EntitySet::with_capacity(function.value_count());
    while let Some(value) = pending.pop() {
        if live.insert(value) {
            pending.extend(function[value].op.operands());
        }
    }
    let is_dead = |&instruction: &Value| match function[instruction].op {
        Op::LifetimeStart(object) | Op::LifetimeEnd(object) => !live.contains(object),
        _ => !live.contains(instruction),
    };
    for dead in function.all_instructions().filter(is_dead).collect::<Vec<_>>() {
        let is_access = matches!(function[dead].op, Op::Load { .. } | Op::Call(_));
        if is_access || context.is_written(function, dead) {
            context
                .passed(function, dead, |it| format!("{it} is removed: its value is never used"));
        }
        function.remove(dead);
    }
}

fn is_root(function: &Function, context: &Context, instruction: Value) -> bool {
    match &function[instruction].op {
        Op::LifetimeStart(_) | Op::LifetimeEnd(_) => false,
        Op::Iteration(_) => true,
        op => op.is_terminator() || effects(function, context.unit, instruction).has_side_effect(),
    }
}
