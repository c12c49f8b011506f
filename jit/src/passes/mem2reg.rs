//! Promotion of memory to registers.
//!
//! A variable that is only ever loaded and stored whole, by name, cannot be reached through any
//! pointer. Each load must then see the latest store, so it is replaced by the stored value, with
//! a phi where two stores meet, and the variable needs no slot.
//!
//! A variable stays in memory if it is volatile or its address is used for anything else. One that
//! is accessed in parts is left to [`sroa`](super::sroa).

use super::Context;
use super::support::shortcuts::Shortcuts;
use super::support::ssa::{Event, Reaching};
use crate::analysis::Cfg;
use crate::ir::*;
use rustc_hash::FxHashMap;

pub fn run(function: &mut Function, context: &Context) {
    let mut variables = Vec::new();
    for alloca in allocas(function) {
        match scalar_type(function, alloca) {
            Ok(ty) => variables.push((alloca, ty)),
            Err(user) => explain(function, context, alloca, user),
        }
    }
    if variables.is_empty() {
        return;
    }
    let mut accesses: FxHashMap<Value, Vec<Value>> =
        variables.iter().map(|it| (it.0, Vec::new())).collect();
    let cfg = Cfg::new(function);
    let shortcuts = Shortcuts::new(function, &cfg);
    for &block in cfg.reverse_postorder() {
        for instruction in function.instructions(block) {
            let list = object_of(&function[instruction].op).and_then(|it| accesses.get_mut(&it));
            list.into_iter().for_each(|list| list.push(instruction));
        }
    }
    for (alloca, ty) in variables {
        context
            .passed(function, alloca, |it| format!("{it} is kept in a register and needs no slot"));
        promote(function, alloca, ty, &accesses[&alloca], shortcuts.as_ref());
    }
}

pub fn allocas(function: &Function) -> Vec<Value> {
    let entry = function.instructions(function.entry());
    entry.filter(|&value| matches!(function[value].op, Op::Alloca { .. })).collect()
}

/// The one type as which `alloca` is accessed, or the use that keeps it in memory.
pub fn scalar_type(function: &Function, alloca: Value) -> Result<Type, Value> {
    let mut only = None;
    for user in function.users(alloca) {
        let ty = match &function[user].op {
            Op::Load { access, .. } if access.is_plain() => function[user].ty,
            Op::Store { value, access, .. } if access.is_plain() && *value != alloca => {
                function[*value].ty
            }
            Op::LifetimeStart(_) | Op::LifetimeEnd(_) => continue,
            _ => return Err(user),
        };
        if *only.get_or_insert(ty) != ty {
            return Err(user);
        }
    }
    Ok(only.unwrap_or(Type::I8))
}

/// Whether it is for `sroa` to say why the object stays in memory.
pub fn is_aggregate(function: &Function, alloca: Value) -> bool {
    let takes_a_part = |user: Value| {
        matches!(function[user].op, Op::PtrAdd { .. } | Op::MemCopy { .. } | Op::MemSet { .. })
    };
    matches!(function[alloca].op, Op::Alloca { layout, .. } if layout.size > 8)
        || function.users(alloca).into_iter().any(takes_a_part)
}

fn object_of(op: &Op) -> Option<Value> {
    match *op {
        Op::Load { address: object, .. }
        | Op::Store { address: object, .. }
        | Op::LifetimeStart(object)
        | Op::LifetimeEnd(object) => Some(object),
        _ => None,
    }
}

fn promote(
    function: &mut Function,
    alloca: Value,
    ty: Type,
    accesses: &[Value],
    shortcuts: Option<&Shortcuts>,
) {
    let Instruction { op: Op::Alloca { variable, .. }, origin, name, .. } =
        function[alloca].clone()
    else {
        return;
    };
    let name = name.or_else(|| Some(function.variables[variable?].name.clone()));
    let undef = function.undef(ty);
    let (mut events, mut held) = (Vec::new(), Vec::new());
    for &access in accesses {
        let block = function.block_of(access).expect("an access belongs to one variable");
        let value = match function[access].op {
            Op::Load { .. } => {
                events.push(Event::Get(access));
                continue;
            }
            Op::Store { value, .. } => value,
            _ => undef,
        };
        held.extend((value != undef).then_some(value));
        events.push(Event::Set(block, value));
        function.remove(access);
    }
    let mut reaching = Reaching::new(ty, origin, name.clone());
    reaching.replace_loads(function, &events, shortcuts);
    function.remove(alloca);
    for &value in &held {
        if let (Some(name), None, Some(_)) =
            (&name, &function[value].name, function.block_of(value))
        {
            function.set_name(value, name.clone());
        }
    }
    if let Some(variable) = variable {
        function.variables[variable].values.extend(held.into_iter().chain(reaching.phis));
    }
}

fn explain(function: &Function, context: &Context, alloca: Value, user: Value) {
    if is_aggregate(function, alloca) {
        return;
    }
    context.missed(function, alloca, |it| {
        format!("{it} stays in memory: {}", pinned_by(function, context, user))
    });
}

/// How `user` keeps an object in memory.
pub fn pinned_by(function: &Function, context: &Context, user: Value) -> String {
    let described = context.describe(function, user);
    match &function[user].op {
        op if op.access().is_some_and(|access| access.volatile) => {
            format!("{described} is volatile")
        }
        op if op.access().is_some_and(|access| access.atomic.is_some()) => {
            format!("{described} is atomic")
        }
        Op::PtrAdd { .. } => format!("{described} has an index that is not a constant"),
        Op::MemCopy { .. } | Op::MemSet { .. } => {
            format!("{described} cannot be done piece by piece")
        }
        Op::Load { .. } => format!("{described} reads it as another type"),
        _ => format!("{described} uses its address"),
    }
}
