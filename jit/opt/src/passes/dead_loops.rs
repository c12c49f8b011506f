//! Removal of loops that do nothing.
//!
//! A loop that has no effect, computes nothing that is used after it, and is sure to end, can be
//! skipped. Iteration markers are not effects: they only count.
//!
//! A loop that cannot be shown to end is kept, as gcc keeps it in C. `while (!done) {}` spins. One
//! that walks through an array must end, or it would leave the array.

use super::Context;
use super::support::nest::LoopNest;
use super::support::surgery::remove_unreachable_blocks;
use crate::analysis::{Induction, effects, object_accessed};
use base::measurement::Licence;
use ir::flow::LoopId;
use ir::*;

pub fn run(function: &mut Function, context: &Context) {
    LoopNest::visit(function, |function, nest| remove_loops(function, context, nest));
}

fn remove_loops(function: &mut Function, context: &Context, nest: &LoopNest) {
    // From the outside in, so that a dead nest goes as a whole.
    let mut dead: Vec<(LoopId, Block, Block)> = Vec::new();
    let mut gone = rustc_hash::FxHashSet::default();
    for id in nest.innermost_first().rev() {
        if nest.loops[id].parent.is_some_and(|parent| gone.contains(&parent)) {
            gone.insert(id);
        } else if let Some((from, to)) = way_past(function, context, nest, id) {
            gone.insert(id);
            dead.push((id, from, to));
        }
    }
    for (id, from, to) in dead {
        context.passed(function, function.terminator(from), |it| {
            format!("the loop on {it} is removed: it has no effect")
        });
        for phi in function.phis(to).collect::<Vec<_>>() {
            let value = function.incoming(phi, from).expect("a phi names each predecessor");
            function.add_incoming(phi, nest.preheader(id), value);
        }
        function.redirect(nest.preheader(id), nest.loops[id].header, to);
    }
    remove_unreachable_blocks(function);
}

/// The loop's one exit, if taking it at once would make no difference.
fn way_past(
    function: &Function,
    context: &Context,
    nest: &LoopNest,
    id: LoopId,
) -> Option<(Block, Block)> {
    let exits = nest.loops.exits(function, id);
    let &(from, to) = exits.first()?;
    let agrees = |exit: &(Block, Block)| {
        exit.1 == to
            && function
                .phis(to)
                .all(|phi| function.incoming(phi, exit.0) == function.incoming(phi, from))
    };
    let matters = |instruction: Value| {
        let is_marker =
            matches!(function[instruction].op, Op::LifetimeStart(_) | Op::LifetimeEnd(_));
        effects(function, context.unit, instruction).has_side_effect() && !is_marker
            || function
                .users(instruction)
                .into_iter()
                .any(|user| nest.loops.is_invariant(function, id, user))
    };
    if !exits.iter().all(agrees) || nest.instructions(function, id).into_iter().any(matters) {
        return None;
    }
    let mut endless = nest.loops.blocks(id).to_vec();
    endless.retain(|&block| nest.may_spin_at(function, block));
    if endless[..] == [nest.loops[id].header]
        && let Some(access) = walk_through_an_array(function, context, nest, id)
    {
        context.licensed(Licence::OutOfBounds, function, function.terminator(from), |it| {
            format!(
                "the loop on {it} is taken to end before {} leaves its array",
                context.describe(function, access)
            )
        });
    } else if !endless.is_empty() {
        context.missed(function, function.terminator(from), |it| {
            format!("the loop on {it} has no effect but stays: it may never end")
        });
        return None;
    }
    Some((from, to))
}

/// An access that is made on every trip, and further along an array each time.
fn walk_through_an_array(
    function: &Function,
    context: &Context,
    nest: &LoopNest,
    id: LoopId,
) -> Option<Value> {
    let inductions = Induction::all(function, &nest.loops, id);
    let walks = |&access: &Value| {
        object_accessed(function, context.unit, access).is_some_and(|(location, _)| {
            matches!(location.address.terms[..], [term] if inductions.iter().any(|it| it.phi == term.index && it.never_wraps))
        })
    };
    let certain =
        nest.loops.blocks(id).iter().filter(|&&it| nest.dominators.dominates(it, nest.latch(id)));
    certain
        .flat_map(|&block| function.instructions(block))
        .find(walks)
        .filter(|_| context.flags.trust_loop_bounds)
}
