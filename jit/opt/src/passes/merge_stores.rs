//! Making one store do the work of two.
//!
//! When both ways through a branch end by storing to one address, a single store after the branch
//! takes its value from a phi. That includes `*p = 0; if (c) *p = 1;`, where one way's store comes
//! before the branch. And constants stored side by side become one wider constant. Either way the
//! same bytes end up with the same values, and no path stores to a byte that it did not before.
//!
//! Nothing that touches memory may lie between the stores, and they may not be volatile or atomic.

use super::Context;
use super::support::diamond::Diamond;
use super::support::surgery::{interpose, top};
use crate::analysis::{Address, Location, ModRef, effects};
use ir::*;

pub fn run(function: &mut Function, context: &Context) {
    for block in function.blocks().collect::<Vec<_>>() {
        while Diamond::at(function, block)
            .is_some_and(|it| sink_pair(function, context, &it).is_some())
        {}
    }
    for block in function.blocks().collect::<Vec<_>>() {
        let stores: Vec<_> = significant(function, context, block)
            .map(|it| ConstantStore::of(function, it))
            .collect();
        let are_alike = |one: &Option<ConstantStore>, next: &Option<ConstantStore>| {
            one.as_ref().zip(next.as_ref()).is_some_and(|(one, next)| {
                one.address.distance_to(&next.address).is_some()
                    && function[one.store].origin.cause == function[next.store].origin.cause
            })
        };
        for run in stores.chunk_by(are_alike).filter(|run| run.len() > 1).collect::<Vec<_>>() {
            combine(function, context, run.iter().flatten().collect());
        }
    }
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

struct ConstantStore {
    store: Value,
    address: Address,
    size: i64,
    bits: u64,
}

impl ConstantStore {
    fn of(function: &Function, store: Value) -> Option<ConstantStore> {
        let Op::Store { address, value, ref access } = function[store].op else { return None };
        let (ty, address) = (function[value].ty, Address::of(function, address));
        let bits = ty.unsigned(function.as_int(value)?);
        access.is_plain().then(|| ConstantStore { store, address, size: ty.bytes() as i64, bits })
    }

    fn end(&self) -> i64 {
        self.address.offset.wrapping_add(self.size)
    }
}

/// `run` is consecutive stores into one object, last first.
fn combine(function: &mut Function, context: &Context, mut run: Vec<&ConstantStore>) {
    let position =
        Position::Before(function.next(run[0].store).expect("a store is not a terminator"));
    run.sort_by_key(|it| it.address.offset);
    if run.windows(2).any(|pair| pair[0].end() > pair[1].address.offset) {
        return;
    }
    for mut rest in run.chunk_by(|one, next| one.end() == next.address.offset) {
        while let [first, ..] = rest {
            let span = |count: usize| {
                Type::integer_of(rest[count - 1].end().wrapping_sub(first.address.offset) as u64)
            };
            let (count, ty) = (1..=rest.len().min(8))
                .rev()
                .find_map(|count| Some((count, span(count)?)))
                .expect("one store is a whole");
            let (group, later) = rest.split_at(count);
            rest = later;
            if count == 1 {
                continue;
            }
            context.passed(function, first.store, |it| {
                format!("{count} neighbouring stores, from {it} on, become one")
            });
            let bits = group.iter().fold(0, |bits, it| {
                bits | it.bits << (8 * (it.address.offset - first.address.offset))
            });
            let (value, origin) =
                (function.int(ty, bits as i64), function[first.store].origin.clone());
            let address = function[first.store].op.operands()[0];
            Builder { function, position, origin }.store(address, value, Access::default());
            for it in group {
                function.remove(it.store);
            }
        }
    }
}
