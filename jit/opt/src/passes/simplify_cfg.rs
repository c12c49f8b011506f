//! Control-flow simplification.
//!
//! A branch whose outcome is known becomes a jump, a block that is the only way into the next is
//! joined to it, and a block that does nothing is bypassed. Every path through the function runs
//! the same instructions as before.
//!
//! An empty loop is left as it is: it may be there to wait for ever.

use super::Context;
use super::support::surgery::*;
use cranelift_entity::EntitySet;
use ir::flow::Cfg;
use ir::*;

/// A block with more predecessors than this is not bypassed on the way to a phi.
const WIDEST_MERGE: usize = 32;

pub fn run(function: &mut Function, context: &Context) {
    cut_after_calls_that_never_return(function, context);
    loop {
        remove_unreachable_blocks(function);
        let revision = function.revision();
        let cfg = Cfg::new(function);
        let heads = cycle_heads(&cfg);
        let mut pending: Vec<Block> = cfg.reverse_postorder().iter().rev().copied().collect();
        while let Some(block) = pending.pop() {
            if !function.has_block(block) {
                continue;
            }
            if block != function.entry() && function.predecessors(block).is_empty() {
                pending.extend(function.successors(block));
                remove_block(function, block);
                continue;
            }
            while decide_branch(function, context, block) || absorb_successor(function, block) {}
            pending.extend(bypass(function, &heads, block));
        }
        if function.revision() == revision {
            return;
        }
    }
}

fn cut_after_calls_that_never_return(function: &mut Function, context: &Context) {
    for block in function.blocks().collect::<Vec<_>>() {
        let never_returns = |&instruction: &Value| match &function[instruction].op {
            Op::Call(call) => {
                context.unit.attributes(function, call).is_some_and(|it| it.no_return)
            }
            _ => false,
        };
        let Some(call) = function.instructions(block).find(never_returns) else { continue };
        let next = function.next(call).expect("a call is not a terminator");
        if function[next].op != Op::Unreachable {
            context.passed(function, call, |it| {
                format!("the code after {it} is removed: the call never returns")
            });
            let rest = function.add_block("never");
            move_tail(function, next, rest);
            function.at_end(block, function[call].origin.clone()).effect(Op::Unreachable);
        }
    }
}

fn decide_branch(function: &mut Function, context: &Context, block: Block) -> bool {
    let terminator = function.terminator(block);
    let op = &function[terminator].op;
    let (Op::Branch { condition: tested, .. } | Op::Switch { value: tested, .. }) = *op else {
        return false;
    };
    let successors = op.successors();
    let (target, why) = match function.as_int(tested) {
        Some(known) => (op.successor_for(known), "it always goes the same way"),
        None if successors.iter().all(|&it| it == successors[0]) => {
            (successors[0], "every way leads to the same place")
        }
        None => return switch_to_branch(function, terminator),
    };
    context.passed(function, terminator, |it| format!("the branch on {it} is removed: {why}"));
    narrow_terminator(function, block, Op::Jump(target));
    true
}

fn switch_to_branch(function: &mut Function, terminator: Value) -> bool {
    let Op::Switch { value, ref cases, default } = function[terminator].op else { return false };
    let [(case, then)] = cases[..] else { return false };
    let case = function.int(function[value].ty, case);
    let condition = function.before(terminator).compare(Predicate::Eq, value, case);
    function.set_op(terminator, Op::Branch { condition, then, otherwise: default });
    true
}

fn absorb_successor(function: &mut Function, block: Block) -> bool {
    let jump = function.terminator(block);
    let Op::Jump(next) = function[jump].op else { return false };
    if next == block || function.predecessors(next).len() > 1 {
        return false;
    }
    for phi in function.phis(next).collect::<Vec<_>>() {
        // A phi can be its own input only in a cycle that has just become unreachable.
        let input = sole_input(function, phi).unwrap_or_else(|| function.undef(function[phi].ty));
        function.replace(phi, input);
    }
    function.remove(jump);
    move_tail(function, function.first(next).expect("a block is never empty"), block);
    function.remove_block(next);
    true
}

/// If `block` holds only phis and a jump, sends its predecessors straight on. Returns those sent.
fn bypass(function: &mut Function, heads: &EntitySet<Block>, block: Block) -> Vec<Block> {
    let Position::Before(first) = top(function, block) else { return Vec::new() };
    let Op::Jump(target) = function[first].op else { return Vec::new() };
    let predecessors = function.predecessors(block).to_vec();
    let feeds_only_target = |phi| {
        let uses = function.phis(target).filter(|&it| function.incoming(it, block) == Some(phi));
        uses.count() == function.use_count(phi) as usize
    };
    // Merging the ways into a loop, or round it, would blur one loop with another.
    let shapes_a_loop = heads.contains(block) || heads.contains(target) && predecessors.len() > 1;
    if shapes_a_loop
        || target == block
        || block == function.entry()
        || !function.phis(block).all(feeds_only_target)
    {
        return Vec::new();
    }
    let phis: Vec<Value> = function.phis(target).collect();
    let input = |function: &Function, phi, from| {
        let value = function.incoming(phi, block).expect("a phi names each predecessor");
        let is_local = function.block_of(value) == Some(block);
        function.incoming(value, from).filter(|_| is_local).unwrap_or(value)
    };
    let agrees = |&from: &Block| {
        let is_same =
            |phi| function.incoming(phi, from).is_none_or(|it| it == input(function, phi, from));
        phis.iter().copied().all(is_same)
    };
    // Handing a wide phi down a chain of joins would copy it once for each.
    let is_wide = !phis.is_empty() && predecessors.len() > WIDEST_MERGE;
    if is_wide || !predecessors.iter().all(agrees) {
        return Vec::new();
    }
    for &from in &predecessors {
        for &phi in &phis {
            if function.incoming(phi, from).is_none() {
                function.add_incoming(phi, from, input(function, phi, from));
            }
        }
        function.redirect(from, block, target);
    }
    remove_block(function, block);
    predecessors
}
