//! Building a returned struct where the caller wants it.
//!
//! A large struct is returned through a hidden pointer to memory that the caller has set aside. If
//! every `return` copies the same variable there and nothing else uses that memory, the variable can
//! live in it from the start, with no slot and no copy. Nothing but the hidden pointer reaches that
//! memory until the call is over, so no one sees it filled early.
//!
//! It declines when two variables are returned, or the variable may be written after the copy.

use super::Context;
use crate::analysis::effects;
use ir::*;

/// How far the way from a copy to its return is followed.
const LONGEST_WAY_OUT: usize = 64;

pub fn run(function: &mut Function, context: &Context) {
    let Some((result, variable, copies)) = sole_source(function, context) else { return };
    context.passed(function, variable, |it| {
        format!("{it} is built in the caller's memory and needs no slot")
    });
    let is_marker =
        |&user: &Value| matches!(function[user].op, Op::LifetimeStart(_) | Op::LifetimeEnd(_));
    let markers: Vec<Value> = function.users(variable).into_iter().filter(is_marker).collect();
    copies.into_iter().chain(markers).for_each(|it| function.remove(it));
    if let Op::Alloca { variable: Some(id), .. } = function[variable].op {
        function.variables[id].values.push(result);
    }
    function.replace(variable, result);
}

/// The hidden pointer, the one variable that is copied there, and those copies.
fn sole_source(function: &Function, context: &Context) -> Option<(Value, Value, Vec<Value>)> {
    let Passing::Result(room) = function.signature.parameters.first()?.passing else { return None };
    let result = function.parameters()[0];
    let mut copies = function.users(result);
    copies.retain(|&user| !matches!(function[user].op, Op::Return(_)));
    let Op::MemCopy { from: variable, .. } = function[*copies.first()?].op else { return None };
    let Op::Alloca { layout, .. } = function[variable].op else { return None };
    let is_last_copy = |&copy: &Value| {
        matches!(function[copy].op, Op::MemCopy { from, size, volatile: false, .. }
            if from == variable && function.as_int(size) == Some(room.size as i64))
            && goes_straight_out(function, context, copy)
    };
    (layout == room && copies.iter().all(is_last_copy)).then_some((result, variable, copies))
}

fn goes_straight_out(function: &Function, context: &Context, copy: Value) -> bool {
    let next = |&instruction: &Value| match function[instruction].op {
        Op::Jump(target) => function.first(target),
        _ => function.next(instruction),
    };
    let is_quiet = |&instruction: &Value| {
        matches!(function[instruction].op, Op::LifetimeEnd(_))
            || !effects(function, context.unit, instruction).memory.writes
    };
    let way_out = std::iter::successors(next(&copy), next).take(LONGEST_WAY_OUT);
    way_out.take_while(is_quiet).any(|it| matches!(function[it].op, Op::Return(_)))
}
