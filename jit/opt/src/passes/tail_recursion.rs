//! Turning a function's last call to itself into a loop.
//!
//! A call whose result is returned at once can reuse the frame: set the parameters and jump to the
//! top. `return n * f(n - 1)` qualifies too. Wrapping sums and products can be taken in any order,
//! so the pending factors are gathered in an accumulator and applied at each return.
//!
//! It declines when the callee might reach a local of this frame, as [`tail_call`](super::tail_call)
//! does.

use super::Context;
use super::support::slots::allocas;
use super::support::surgery::{
    forget_flags, move_tail, narrow_terminator, remove_unreachable_blocks,
};
use super::tail_call::{TailPosition, tail_positions};
use ir::*;

struct RecursiveCall {
    call: Value,
    /// The instruction that combines the call's result with something else before it is returned.
    pending: Option<(Value, BinaryOp)>,
}

pub fn run(function: &mut Function, context: &Context) {
    let is_recursive = |function: &Function, it: Value| matches!(&function[it].op, Op::Call(call) if function.as_symbol(call.callee) == Some(function.symbol));
    let is_simple = !function.signature.variadic
        && !function
            .signature
            .parameters
            .iter()
            .any(|it| matches!(it.passing, Passing::ByValue(_)))
        && !function
            .all_instructions()
            .any(|it| matches!(function[it].op, Op::DynamicAlloca { .. }));
    if !is_simple || !function.all_instructions().any(|it| is_recursive(function, it)) {
        return;
    }
    let positions =
        tail_positions(function, context).into_iter().filter(|it| is_recursive(function, it.call));
    let mut sites: Vec<RecursiveCall> =
        positions.filter_map(|position| site(function, position)).collect();
    let combine = sites.iter().find_map(|site| Some(site.pending?.1));
    sites.retain(|site| site.pending.is_none_or(|it| Some(it.1) == combine));
    if !sites.is_empty() {
        make_loop(function, context, &sites, combine);
    }
}

fn site(
    function: &Function,
    TailPosition { call, between, results }: TailPosition,
) -> Option<RecursiveCall> {
    let types = |values: &[Value]| values.iter().map(|&it| function[it].ty).collect::<Vec<_>>();
    if types(&function[call].op.operands()[1..]) != types(function.parameters()) {
        return None;
    }
    let pending = match between[..] {
        [] if results == [call] || results.is_empty() && function.use_count(call) == 0 => None,
        [last]
            if results == [last]
                && function.use_count(call) == 1
                && function.users(call) == [last] =>
        {
            let Op::Binary { op: op @ (BinaryOp::Add | BinaryOp::Mul), .. } = function[last].op
            else {
                return None;
            };
            Some((last, op))
        }
        _ => return None,
    };
    Some(RecursiveCall { call, pending })
}

fn make_loop(
    function: &mut Function,
    context: &Context,
    sites: &[RecursiveCall],
    combine: Option<BinaryOp>,
) {
    let (entry, header) = (function.entry(), function.add_block("recurse"));
    let (frame, origin) = (allocas(function), Origin::user(function.span));
    move_tail(function, function.first(entry).expect("a block is never empty"), header);
    for alloca in frame {
        function.move_to(alloca, Position::End(entry));
    }
    function.at_end(entry, origin).effect(Op::Jump(header));

    let first = function.first(header).expect("a block is never empty");
    let mut phis = Vec::new();
    for parameter in function.parameters().to_vec() {
        let ty = function[parameter].ty;
        let phi = function.before(first).insert(Op::Phi(Vec::new()), ty);
        for user in function.users(parameter) {
            function.replace_operand(user, parameter, phi);
        }
        function.add_incoming(phi, entry, parameter);
        phis.push(phi);
    }
    let accumulator = combine.map(|op| {
        let ty = function.signature.result_type();
        let identity = function.int(ty, i64::from(op == BinaryOp::Mul));
        (op, function.before(first).insert(Op::Phi(vec![(entry, identity)]), ty))
    });
    for &RecursiveCall { call, pending } in sites {
        context.passed(function, call, |it| format!("the recursive call {it} becomes a loop"));
        let block = function.block_of(call).expect("the call is in a block");
        for (&phi, &argument) in phis.iter().zip(&function[call].op.operands()[1..]) {
            function.add_incoming(phi, block, argument);
        }
        narrow_terminator(function, block, Op::Unreachable);
        function.set_op(function.terminator(block), Op::Jump(header));
        if let Some((_, so_far)) = accumulator {
            function.replace_uses(call, so_far);
            if let Some(it) = &pending {
                forget_flags(function, it.0);
            }
            function.add_incoming(so_far, block, pending.map_or(so_far, |it| it.0));
        }
        function.remove(call);
    }
    remove_unreachable_blocks(function);
    let Some((op, so_far)) = accumulator else { return };
    for exit in function.blocks().map(|block| function.terminator(block)).collect::<Vec<_>>() {
        if let Op::Return(results) = &function[exit].op {
            let result = results[0];
            if let Op::Call(_) = function[result].op
                && function.block_of(result).is_some()
            {
                function.edit(result, |op| {
                    if let Op::Call(call) = op {
                        call.tail = false
                    }
                });
            }
            let total = function.before(exit).binary(op, so_far, result);
            function.set_op(exit, Op::Return(smallvec::smallvec![total]));
        }
    }
}
