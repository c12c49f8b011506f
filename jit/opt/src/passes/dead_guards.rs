//! Removal of `static` variables that only ever decide their own stores.
//!
//! A first-time flag with nothing left behind it is kept alive by a circle: the branch is needed
//! because it skips a store, and the store because the branch will read it. No pass that asks "is
//! this used?" can get in. This one asks the question the other way round. It supposes that the
//! variable is dead, deletes the stores in a copy of each function, and tidies up. If every load
//! then goes too, the supposition was right, and the copies replace the originals.
//!
//! The two calls that lock a guard count as accesses to it. Threads could lean on the order that
//! those calls impose, which is why the pass runs only when `-fremove-dead-guards` asks.

use super::globals::is_private_variable;
use super::support::surgery::remove_unreachable_blocks;
use super::{Context, Remarks, UnitInProgress, dce, simplify_cfg};
use crate::analysis::UnitSummary;
use base::flags::Flags;
use cranelift_entity::SecondaryMap;
use ir::*;

pub fn run(program: &mut UnitInProgress, flags: &Flags, remarks: &Remarks) {
    let mut holders = SecondaryMap::<Symbol, Vec<Symbol>>::new();
    for holder in program.unit.symbols.keys() {
        for named in program.named_by(holder) {
            if holders[named].last() != Some(&holder) {
                holders[named].push(holder);
            }
        }
    }
    for (variable, holders) in holders.iter().filter(|(_, holders)| !holders.is_empty()) {
        if !is_private_variable(&program.unit.symbols[variable]) {
            continue;
        }
        let discarded = remarks.discarded();
        let context = Context::new(program, flags, &discarded);
        let trial =
            |&holder: &Symbol| without(program.functions[holder].clone()?, variable, &context);
        let Some(copies) = holders.iter().map(trial).collect::<Option<Vec<_>>>() else { continue };
        Context::new(program, flags, remarks).passed_symbol(variable, |it| {
            format!("{it} is removed: it only ever decides its own stores")
        });
        for (&holder, copy) in holders.iter().zip(copies) {
            program.functions[holder] = Some(copy);
        }
    }
}

/// The function as it would be if `variable` were dead, provided that it then has no use for it.
fn without(mut function: Function, variable: Symbol, context: &Context) -> Option<Function> {
    let address = function.address_of(variable);
    let users = function.users(address);
    let is_locked = users.iter().any(|&user| lock_call(&function, context.unit, user).is_some());
    let is_ours = |access: &Access| access.is_plain() || (is_locked && !access.volatile);
    for user in users {
        let load = Op::Load { address, access: Access::default() };
        match (&function[user].op, lock_call(&function, context.unit, user)) {
            (Op::Store { value, access, .. }, _) if *value != address && is_ours(access) => {
                function.remove(user)
            }
            (Op::Load { access, .. }, _) if is_ours(access) => function.set_op(user, load),
            (_, Some(Lock::Acquire)) => function.set_op(user, load),
            (_, Some(Lock::Release)) => function.remove(user),
            _ => return None,
        }
    }
    let mut before = None;
    while before.replace(function.revision()) != Some(function.revision()) {
        dce::run(&mut function, context);
        simplify_cfg::run(&mut function, context);
        remove_unreachable_blocks(&mut function);
    }
    (function.use_count(address) == 0).then_some(function)
}

enum Lock {
    Acquire,
    Release,
}

fn lock_call(function: &Function, unit: &UnitSummary, instruction: Value) -> Option<Lock> {
    let Op::Call(call) = &function[instruction].op else { return None };
    match (unit.symbols[function.as_symbol(call.callee)?].name.as_str(), function[instruction].ty) {
        ("__cxa_guard_acquire", Type::I32) => Some(Lock::Acquire),
        ("__cxa_guard_release", Type::Void) => Some(Lock::Release),
        _ => None,
    }
}
