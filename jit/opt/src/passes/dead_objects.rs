//! Removal of objects that nothing reads.
//!
//! If a variable or an allocation is never read and its address never escapes, no store to it can
//! be observed. Once those are gone, a `malloc` and its `free` can go too: the standard does not
//! count allocating as behaviour, so the optimizer may pretend that it succeeded.
//!
//! An object with a volatile access stays.

use super::Context;
use super::support::surgery::{discard, remove_unused};
use crate::analysis::{Builtin, Usage, effects, is_equality, roots, usages};
use base::measurement::Licence;
use ir::*;

pub fn run(function: &mut Function, context: &Context) {
    let is_object = |&value: &Value| {
        matches!(function[value].op, Op::Alloca { .. } | Op::DynamicAlloca { .. })
            || matches!(builtin(function, context, value), Some(Builtin::Malloc | Builtin::Calloc))
    };
    let objects: Vec<Value> = function.all_instructions().filter(is_object).collect();
    // An object's address is usually stored in a later one, whose removal then frees it.
    for object in objects.into_iter().rev() {
        let usages = usages(function, context.unit, object);
        let is_allocation = builtin(function, context, object).is_some();
        if let Some(Usage { user, .. }) = usages.iter().find(|it| it.escapes || it.touch.reads) {
            if is_allocation {
                context.missed(function, object, |it| {
                    format!("{it} stays: {} needs the memory", context.describe(function, *user))
                });
            }
            continue;
        }
        for usage in &usages {
            remove_store(function, context, object, usage);
        }
        if is_allocation {
            remove_allocation(function, context, object);
        }
    }
}

fn builtin(function: &Function, context: &Context, instruction: Value) -> Option<Builtin> {
    let Op::Call(call) = &function[instruction].op else { return None };
    context.unit.builtin(function, call)
}

fn remove_store(function: &mut Function, context: &Context, object: Value, usage: &Usage) {
    let store = usage.user;
    let effects = effects(function, context.unit, store);
    let is_store =
        matches!(function[store].op, Op::Store { .. } | Op::MemSet { .. } | Op::MemCopy { .. });
    if !is_store
        || effects.observable
        || roots(function, usage.pointer).is_none_or(|it| it[..] != [object])
    {
        return;
    }
    context.licensed(Licence::EndedLifetime, function, store, |_| {
        format!(
            "{} is removed: nothing reads the object while it lives",
            context.name(function, store)
        )
    });
    discard(function, context.unit, store);
}

fn remove_allocation(function: &mut Function, context: &Context, allocation: Value) {
    remove_unused(function, context.unit, function.users(allocation));
    let users = function.users(allocation);
    let null_test = |function: &Function, user: Value| match function[user].op {
        Op::Compare { predicate, rhs, .. }
            if is_equality(predicate) && function.as_int(rhs) == Some(0) =>
        {
            Some(predicate)
        }
        _ => None,
    };
    let is_harmless = |&user: &Value| {
        null_test(function, user).is_some()
            || builtin(function, context, user) == Some(Builtin::Free)
    };
    if !users.iter().all(is_harmless) {
        return;
    }
    context.passed(function, allocation, |it| format!("{it} is removed: the memory is never read"));
    for user in users {
        if let Some(predicate) = null_test(function, user) {
            let truth = function.truth(predicate == Predicate::Ne);
            function.replace_uses(user, truth);
        }
        function.remove(user);
    }
    function.remove(allocation);
}
