//! Jump threading.
//!
//! `a && b` and an inlined `return true` both end in a block that merges a truth value only to
//! branch on it again. A predecessor that already knows the outcome gets its own copy of that
//! block, in which the branch is a jump. The copy does what the original would have done.
//!
//! Only small blocks without memory accesses are copied, and never the top of a loop.

use super::Context;
use super::support::surgery::*;
use crate::analysis::{KnownRanges, effects};
use ir::flow::Cfg;
use ir::*;

const LARGEST_BLOCK: usize = 6;
const MOST_PREDECESSORS: usize = 16;

pub fn run(function: &mut Function, context: &Context) {
    let cfg = Cfg::new(function);
    let heads = cycle_heads(&cfg);
    for &block in cfg.reverse_postorder() {
        if heads.contains(block) || !is_cheap_to_copy(function, context, block) {
            continue;
        }
        for from in function.predecessors(block).to_vec() {
            let uses_own_result = |phi| {
                function.incoming(phi, from).and_then(|it| function.block_of(it)) == Some(block)
            };
            if function.predecessors(block).len() < 2 || function.phis(block).any(uses_own_result) {
                continue;
            }
            let known = outcome(function, from, block);
            if known.is_none() && !only_relays_a_test(function, from, block) {
                continue;
            }
            let branch = function.terminator(block);
            context.passed(function, branch, |it| {
                format!("a path on which {it} is already decided skips the test")
            });
            let copy = duplicate_for(function, block, from);
            if let Some(known) = known {
                narrow_terminator(
                    function,
                    copy,
                    Op::Jump(function[branch].op.successor_for(known)),
                );
            }
        }
    }
}

fn is_cheap_to_copy(function: &Function, context: &Context, block: Block) -> bool {
    let mut body = function.instructions(block).skip(function.phis(block).count());
    let is_cheap = |instruction: Value| match function[instruction].op {
        Op::Branch { .. } | Op::LifetimeEnd(_) => true,
        Op::Switch { ref cases, .. } => cases.len() <= MOST_PREDECESSORS,
        _ => effects(function, context.unit, instruction).is_speculatable(),
    };
    (2..=MOST_PREDECESSORS).contains(&function.predecessors(block).len())
        && body.by_ref().take(LARGEST_BLOCK).all(is_cheap)
        && body.next().is_none()
}

/// The value that the branch of `block` tests, when control comes from `from`.
fn outcome(function: &Function, from: Block, block: Block) -> Option<i64> {
    let tested = *function[function.terminator(block)].op.operands().first()?;
    let arriving = |value| {
        if function.block_of(value) == Some(block) {
            function.incoming(value, from)
        } else {
            Some(value)
        }
    };
    let mut knowledge = KnownRanges::at(function, from, None);
    knowledge.follow(from, block);
    let truth = match (arriving(tested), &function[tested].op) {
        (Some(value), _) if function[value].ty != Type::I1 => return function.as_int(value),
        (Some(condition), _) => knowledge.truth(condition),
        (None, &Op::Compare { predicate, lhs, rhs }) => {
            knowledge.decide(predicate, arriving(lhs)?, arriving(rhs)?)
        }
        _ => None,
    };
    truth.map(i64::from)
}

/// Whether `from` computes a truth value that `block` does nothing with but branch on.
fn only_relays_a_test(function: &Function, from: Block, block: Block) -> bool {
    let branch = function.terminator(block);
    let Op::Branch { condition, .. } = function[branch].op else { return false };
    function.previous(branch) == Some(condition)
        && function.incoming(condition, from).is_some()
        && function.use_count(condition) == 1
        && function.successors(from).len() == 1
}
