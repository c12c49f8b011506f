//! Tail calls: a call whose result is returned at once becomes a jump.
//!
//! The caller has nothing left to do, so it can give up its frame first and let the callee return
//! straight to the caller's caller.
//!
//! That is sound only if the callee cannot reach anything in the frame. A local whose address has
//! escaped, or is an argument, keeps the call a call. So does `va_start`, since a `va_list` points
//! into the frame, wherever it is kept.

use super::Context;
use super::support::surgery::narrow_terminator;
use crate::analysis::{Escapes, Root, roots};
use ir::flow::Cfg;
use ir::*;

/// A call after which the function only returns.
pub struct TailPosition {
    pub call: Value,
    /// The instructions between the call and the end of its block, lifetime markers aside.
    pub between: Vec<Value>,
    pub results: Vec<Value>,
}

pub fn run(function: &mut Function, context: &Context) {
    for TailPosition { call, between, results } in tail_positions(function, context) {
        let Op::Call(details) = &function[call].op else { continue };
        let halves = between
            .iter()
            .zip(0..)
            .all(|(&it, index)| function[it].op == Op::Extract { pair: call, index });
        let is_forwarded = match function[call].ty {
            Type::Pair => halves && results == between,
            // An unused `long double` must be popped off the x87 stack.
            ty => {
                between.is_empty() && (results == [call] || results.is_empty() && ty != Type::F80)
            }
        };
        let never_returns =
            context.unit.attributes(function, details).is_some_and(|it| it.no_return);
        if !is_forwarded || never_returns || details.tail {
            continue;
        }
        context.passed(function, call, |it| {
            format!("{it} becomes a jump: nothing is left to do after it")
        });
        let block = function.block_of(call).expect("the call is in a block");
        drop_markers_after(function, call);
        narrow_terminator(function, block, Op::Return(results.into()));
        function.edit(call, |op| {
            if let Op::Call(details) = op {
                details.tail = true;
            }
        });
    }
}

fn drop_markers_after(function: &mut Function, call: Value) {
    let rest = std::iter::successors(function.next(call), |&it| function.next(it));
    let markers: Vec<Value> =
        rest.filter(|&it| matches!(function[it].op, Op::LifetimeEnd(_))).collect();
    for marker in markers {
        function.remove(marker);
    }
}

/// The calls that need nothing in the frame, and that only two instructions or fewer part from a
/// return.
pub fn tail_positions(function: &Function, context: &Context) -> Vec<TailPosition> {
    let mut found: Vec<TailPosition> =
        function.blocks().filter_map(|block| tail_position(function, block)).collect();
    if found.is_empty() {
        return found;
    }
    let escapes = Escapes::new(function, &Cfg::new(function), context.unit);
    let is_local = |&value: &Value| Root::of(function, context.unit, value) == Root::Local;
    let locals: Vec<Value> = function
        .parameters()
        .iter()
        .copied()
        .chain(function.all_instructions())
        .filter(is_local)
        .collect();
    let first_to_escape = locals.iter().copied().min_by_key(|&local| escapes.first_escape(local));
    let has_started_a_list = function.signature.variadic
        && function.all_instructions().any(|it| matches!(function[it].op, Op::VaStart(_)));
    found.retain(|&TailPosition { call, .. }| {
        let mut pointers =
            function[call].op.operands().into_iter().filter(|&it| function[it].ty == Type::Ptr);
        let passed = pointers.find_map(|it| {
            roots(function, it).map_or(first_to_escape, |it| it.into_iter().find(is_local))
        });
        let needed =
            passed.or(first_to_escape.filter(|&local| !escapes.is_private_at(local, call)));
        let needs_frame = needed.is_some() || has_started_a_list;
        if needs_frame {
            context.missed(function, call, |it| {
                let local = needed.map(|local| context.quote(function, local));
                let what = local.as_deref().unwrap_or("the variadic arguments");
                format!("{it} stays a call: it may use {what} in this frame")
            });
        }
        !needs_frame
    });
    found
}

fn tail_position(function: &Function, block: Block) -> Option<TailPosition> {
    let is_real = |&it: &Value| !matches!(function[it].op, Op::LifetimeEnd(_));
    let results = match function[function.terminator(block)].op {
        Op::Return(ref results) => results.to_vec(),
        Op::Jump(exit) => {
            let last =
                function.instructions(exit).skip(function.phis(exit).count()).find(is_real)?;
            let Op::Return(results) = &function[last].op else { return None };
            let arriving = |&it: &Value| {
                function
                    .incoming(it, block)
                    .filter(|_| function.block_of(it) == Some(exit))
                    .unwrap_or(it)
            };
            results.iter().map(arriving).collect()
        }
        _ => return None,
    };
    let mut between: Vec<Value> =
        function.instructions_backwards(block).skip(1).filter(is_real).take(3).collect();
    between.truncate(between.iter().position(|&it| matches!(function[it].op, Op::Call(_)))? + 1);
    let call = between.pop()?;
    between.reverse();
    Some(TailPosition { call, between, results })
}
