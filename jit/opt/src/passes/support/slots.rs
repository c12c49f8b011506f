//! What [`mem2reg`](crate::passes::mem2reg) and [`sroa`](crate::passes::sroa) both ask of an object in
//! the frame.

use crate::passes::Context;
use base::source::Name;
use ir::*;
use rustc_hash::FxHashMap;

pub fn allocas(function: &Function) -> Vec<Value> {
    let entry = function.instructions(function.entry());
    entry.filter(|&value| matches!(function[value].op, Op::Alloca { .. })).collect()
}

/// The alloca's own name, or else that of its variable.
pub fn name_of(function: &Function, alloca: Value) -> Option<Name> {
    let Op::Alloca { variable, .. } = function[alloca].op else { return None };
    function[alloca].name.clone().or_else(|| Some(function.variables[variable?].name.clone()))
}

/// The instructions that use each of `allocas` directly, in the order of `blocks`. One walk serves all.
pub fn accesses(
    function: &Function,
    blocks: &[Block],
    allocas: impl Iterator<Item = Value>,
) -> FxHashMap<Value, Vec<Value>> {
    let mut accesses: FxHashMap<_, _> = allocas.map(|alloca| (alloca, Vec::new())).collect();
    for &block in blocks {
        for instruction in function.instructions(block) {
            if let Op::Load { address: object, .. }
            | Op::Store { address: object, .. }
            | Op::LifetimeStart(object)
            | Op::LifetimeEnd(object) = &function[instruction].op
                && let Some(list) = accesses.get_mut(object)
            {
                list.push(instruction);
            }
        }
    }
    accesses
}

/// Whether it is for `sroa`, and not `mem2reg`, to say why the object stays in memory.
pub fn is_aggregate(function: &Function, alloca: Value) -> bool {
    let takes_a_part = |user: Value| {
        matches!(function[user].op, Op::PtrAdd { .. } | Op::MemCopy { .. } | Op::MemSet { .. })
    };
    matches!(function[alloca].op, Op::Alloca { layout, .. } if layout.size > 8)
        || function.users(alloca).into_iter().any(takes_a_part)
}

/// How `user` keeps an object in memory, for a remark.
pub fn pinned_by(function: &Function, context: &Context, user: Value) -> String {
    let op = &function[user].op;
    let how = match (op, op.access()) {
        (_, Some(Access { volatile: true, .. })) => "is volatile",
        (_, Some(Access { atomic: Some(_), .. })) => "is atomic",
        (Op::PtrAdd { .. }, _) => "has an index that is not a constant",
        (Op::MemCopy { .. } | Op::MemSet { .. }, _) => "cannot be done piece by piece",
        (Op::Load { .. }, _) => "reads it as another type",
        _ => "uses its address",
    };
    format!("{} {how}", context.describe(function, user))
}
