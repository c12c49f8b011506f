//! Making one store do the work of two.
//!
//! When both ways through a branch end by storing to one address, a single store after the branch
//! takes its value from a phi. That includes `*p = 0; if (c) *p = 1;`, where one way's store comes
//! before the branch. And [`neighbours`] become one wider store. Either way the
//! same bytes end up with the same values, and no path stores to a byte that it did not before.
//!
//! Nothing that may touch those bytes may lie between the stores, which may not be volatile or atomic.

mod neighbours;

use super::Context;
use super::support::diamond::Diamond;
use super::support::surgery::{interpose, top};
use crate::analysis::{Location, ModRef, effects};
use ir::*;

pub fn run(function: &mut Function, context: &Context) {
    for block in function.blocks().collect::<Vec<_>>() {
        while Diamond::at(function, block)
            .is_some_and(|it| sink_pair(function, context, &it).is_some())
        {}
    }
    neighbours::run(function, context);
}

/// The instructions of `block` that a store cannot be moved past without thought, last first.
fn significant<'a>(
    function: &'a Function,
    context: &'a Context,
    block: Block,
) -> impl Iterator<Item = Value> {
    function.instructions_backwards(block).filter(|&it| {
        let effects = effects(function, context.unit, it);
        effects.memory != ModRef::NONE || effects.has_side_effect()
    })
}

fn sink_pair(function: &mut Function, context: &Context, diamond: &Diamond) -> Option<()> {
    let ways = diamond.arms.map(|arm| arm.unwrap_or(diamond.head));
    let last_store = |way: Block| {
        let store = significant(function, context, way).next()?;
        let Op::Store { value, ref access, .. } = function[store].op else { return None };
        Some((store, value, Location::written_by(function, store)?)).filter(|_| access.is_plain())
    };
    let ((one, first, location), (other, second, twin)) =
        (last_store(ways[0])?, last_store(ways[1])?);
    // A store before the branch also runs on the other way, which must do nothing but overwrite it.
    let is_alone = |way| way == diamond.head || significant(function, context, way).count() == 1;
    let ty = function[first].ty;
    if location.address != twin.address
        || ty != function[second].ty
        || ways.contains(&diamond.head) && !ways.into_iter().all(is_alone)
    {
        return None;
    }
    let (kept, dropped) = if ways[0] == diamond.head { (other, one) } else { (one, other) };
    context.passed(function, kept, |it| {
        format!(
            "the store to {it} and {} become one, after the branch",
            context.describe(function, dropped)
        )
    });
    let is_shared = function.predecessors(diamond.join).len() > 2;
    let join =
        if is_shared { interpose(function, &ways, diamond.join, "merge") } else { diamond.join };
    let (position, origin) = (top(function, join), function[kept].origin.clone());
    let mut builder = Builder { function, position, origin };
    let value = builder.insert(Op::Phi(vec![(ways[0], first), (ways[1], second)]), ty);
    let address = location.address.build(&mut builder);
    let tag = location.access.tag.filter(|tag| twin.access.tag.as_ref() == Some(tag));
    builder.store(address, value, Access { tag, ..Access::default() });
    function.remove(one);
    function.remove(other);
    Some(())
}
