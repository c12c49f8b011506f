//! Loop rotation: `while (test) body` becomes `if (test) do body while (test)`.
//!
//! The test is copied in front of the loop, so every path runs the same instructions in the same
//! order. The gain is that inside the `if` the body is sure to run, which is what lets
//! [`licm`](super::licm) hoist a load out of it; and each iteration takes one jump fewer.
//!
//! Only a short test is copied, only the first part of `a && b`, and never any of the body.

use super::Context;
use super::support::nest::LoopNest;
use super::support::surgery::{duplicate_for, is_duplicable};
use ir::flow::LoopId;
use ir::*;

const LONGEST_TEST: usize = 20;

pub fn run(function: &mut Function, context: &Context) {
    LoopNest::visit(function, |function, nest| rotate_loops(function, context, nest));
}

fn rotate_loops(function: &mut Function, context: &Context, nest: &LoopNest) {
    let chosen = nest.innermost_first().filter(|&id| should_rotate(function, context, nest, id));
    for id in chosen.collect::<Vec<_>>() {
        let header = nest.loops[id].header;
        context.passed(function, function.terminator(header), |it| {
            format!("the loop is rotated: {it} is tested once before it and then at the bottom")
        });
        duplicate_for(function, header, nest.preheader(id));
    }
}

fn should_rotate(function: &Function, context: &Context, nest: &LoopNest, id: LoopId) -> bool {
    let (header, latch) = (nest.loops[id].header, nest.latch(id));
    let leaves = |block| function.successors(block).iter().any(|&to| !nest.loops.contains(id, to));
    let begins_body =
        |block| function.instructions(block).any(|it| matches!(function[it].op, Op::Iteration(_)));
    let test = function.terminator(header);
    if header == latch
        || !leaves(header)
        || begins_body(header)
        || !matches!(function[test].op, Op::Branch { .. })
    {
        return false;
    }
    // Without a marker to say where the body begins, a test at the bottom means that it has begun.
    let mut own_blocks =
        nest.loops.blocks(id).iter().filter(|&&it| nest.loops.innermost(it) == Some(id));
    if leaves(latch) && !own_blocks.any(|&block| begins_body(block)) {
        return false;
    }
    let length = function.instructions(header).count() - function.phis(header).count();
    let can_copy = length <= LONGEST_TEST
        && function.instructions(header).all(|it| is_duplicable(function, it));
    if !can_copy {
        context.missed(function, test, |it| {
            format!("the loop is not rotated: {it} is too much to copy")
        });
    }
    can_copy
}
