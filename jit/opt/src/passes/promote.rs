//! Promotion of a memory location to a register for the length of a loop.
//!
//! If a loop stores to one fixed address and nothing else in it may touch those bytes, no one can
//! see them change until the loop ends. They are loaded once before it and stored once after it.
//!
//! The pass invents no store. Another thread may own a location that this one never writes, so the
//! store moves only if the loop was sure to make it, or the object is private to the function.
//! Otherwise the stores stay where they are and only the loads go.
//!
//! A store of another type cannot change what the loop reads. But it may reuse the memory
//! (C17 6.5p6), and if it comes last it must still be the one that stands. Such an *overwriter* is
//! made again after the loop, below the store that has moved.

use super::Context;
use super::licm::MOST_WRITES;
use super::support::nest::LoopNest;
use super::support::shortcuts::Shortcuts;
use super::support::ssa::{Occurrence, SsaBuilder};
use super::support::surgery::{bottom, forget_restrictions, top};
use crate::analysis::{Address, Aliases, Location, ModRef, Root, effects};
use base::measurement::AliasReason;
use ir::flow::LoopId;
use ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

/// The plain loads and stores that one loop makes of one location, as one type. One is a store.
struct AccessGroup {
    location: Location,
    ty: Type,
    accesses: Vec<Value>,
}

/// Why a group's stores must stay in the loop.
enum StoreObstacle {
    /// Another instruction may write the location, so the loads must stay too.
    Writer(Value, AliasReason),
    Reader(Value, AliasReason),
    /// An overwriter that cannot be made again after the loop.
    Overwriter(Value),
    MayNeverHappen,
}

/// One loop, and what is needed to judge its groups.
struct Promoter<'a> {
    context: &'a Context<'a>,
    aliases: &'a Aliases<'a>,
    nest: &'a LoopNest,
    preheader: Block,
    /// The edges that leave the loop.
    exits: Vec<(Block, Block)>,
    /// The instructions that are sure to run once the loop has been entered.
    certain: FxHashSet<Value>,
    /// Everything in the loop that touches memory or may not return, in order.
    effectful: Vec<Value>,
}

pub fn run(function: &mut Function, context: &Context) {
    LoopNest::visit(function, |function, nest| promote_in_loops(function, context, nest));
}

fn promote_in_loops(function: &mut Function, context: &Context, nest: &LoopNest) {
    let aliases = context.aliases(function, &nest.cfg);
    for id in nest.innermost_first() {
        let mut effectful = nest.instructions(function, id);
        effectful.retain(|&instruction| {
            let effects = effects(function, context.unit, instruction);
            effects.memory != ModRef::NONE || effects.may_not_return
        });
        let mut groups = groups(function, nest, id, &effectful);
        if groups.is_empty() || effectful.len() > 2 * MOST_WRITES {
            continue;
        }
        let promoter = Promoter {
            context,
            aliases: &aliases,
            nest,
            preheader: nest.preheader(id),
            exits: nest.loops.exits(function, id),
            certain: nest.certain_instructions(function, context.unit, id).into_iter().collect(),
            effectful,
        };
        groups.sort_by_cached_key(|group| promoter.turn_of(function, group));
        for group in &groups {
            promoter.promote(function, group);
        }
    }
}

fn groups(
    function: &Function,
    nest: &LoopNest,
    id: LoopId,
    instructions: &[Value],
) -> Vec<AccessGroup> {
    let mut groups: Vec<AccessGroup> = Vec::new();
    let mut indices = FxHashMap::<(Address, Type), usize>::default();
    for &instruction in instructions {
        let Some((mut location, ty)) = plain_access(function, instruction) else { continue };
        if !location.address.operands().all(|value| nest.loops.is_invariant(function, id, value)) {
            continue;
        }
        // An inlined call's `restrict` says nothing of other iterations.
        location.access.restrictions.clear();
        let index = *indices.entry((location.address.clone(), ty)).or_insert(groups.len());
        if let Some(group) = groups.get_mut(index) {
            if group.location.access.tag != location.access.tag {
                group.location.access.tag = None;
            }
            group.accesses.push(instruction);
        } else {
            groups.push(AccessGroup { location, ty, accesses: vec![instruction] });
        }
    }
    groups.retain(|group| group.stores(function).next().is_some());
    groups
}

fn plain_access(function: &Function, instruction: Value) -> Option<(Location, Type)> {
    match &function[instruction].op {
        Op::Load { access, .. } if access.is_plain() => {
            Some((Location::read_by(function, instruction)?, function[instruction].ty))
        }
        Op::Store { access, value, .. } if access.is_plain() => {
            Some((Location::written_by(function, instruction)?, function[*value].ty))
        }
        _ => None,
    }
}

fn is_store(function: &Function, instruction: Value) -> bool {
    matches!(function[instruction].op, Op::Store { .. })
}

impl AccessGroup {
    fn stores(&self, function: &Function) -> impl Iterator<Item = Value> {
        self.accesses.iter().copied().filter(|&access| is_store(function, access))
    }

    fn first_store(&self, function: &Function) -> Value {
        self.stores(function).next().expect("a group has a store")
    }

    fn first_load(&self, function: &Function) -> Option<Value> {
        self.accesses.iter().copied().find(|&access| !is_store(function, access))
    }
}

impl Promoter<'_> {
    fn promote(&self, function: &mut Function, group: &AccessGroup) {
        let (context, store) = (self.context, group.first_store(function));
        let Some(obstacle) = self.obstacle(function, group) else {
            context.passed(function, store, |text| {
                format!("{text} is kept in a register and stored once, after the loop")
            });
            return self.move_stores_to_exits(function, group);
        };
        explain(function, context, store, &obstacle);
        if let Some(load) = group.first_load(function)
            && !matches!(obstacle, StoreObstacle::Writer(..))
            && self.can_load_early(function, group)
        {
            context.passed(function, load, |text| {
                format!("{text} is loaded once, before the loop, and then kept in a register")
            });
            self.keep_in_register(function, group, &[]);
        }
    }

    fn obstacle(&self, function: &Function, group: &AccessGroup) -> Option<StoreObstacle> {
        if let Some((writer, reason)) = self.other_access(function, group, ModRef::WRITE) {
            return Some(StoreObstacle::Writer(writer, reason));
        }
        if let Some((reader, reason)) = self.other_access(function, group, ModRef::READ) {
            return Some(StoreObstacle::Reader(reader, reason));
        }
        for writer in self.overwriters(function, group) {
            if !self.can_repeat(function, writer, group) {
                return Some(StoreObstacle::Overwriter(writer));
            }
        }
        if !self.can_load_early(function, group) || !self.can_store_late(function, group) {
            return Some(StoreObstacle::MayNeverHappen);
        }
        None
    }

    /// An instruction of the loop, outside the group, that may touch the group's bytes in this way.
    fn other_access(
        &self,
        function: &Function,
        group: &AccessGroup,
        touch: ModRef,
    ) -> Option<(Value, AliasReason)> {
        let is_local =
            self.aliases.all_roots(function, &group.location, |_, root| root == Root::Local);
        for &other in &self.effectful {
            if !is_outside(function, group, other) {
                continue;
            }
            if let Some(reason) = self.aliases.may_touch(function, other, &group.location, touch) {
                return Some((other, reason));
            }
            // Whoever runs after an `exit` or a `longjmp` may look.
            if touch.reads
                && !is_local
                && effects(function, self.context.unit, other).may_not_return
            {
                return Some((other, AliasReason::Call));
            }
        }
        None
    }

    fn can_load_early(&self, function: &Function, group: &AccessGroup) -> bool {
        group.location.is_dereferenceable(function, self.context.unit)
            || group.accesses.iter().any(|access| self.certain.contains(access))
    }

    fn can_store_late(&self, function: &Function, group: &AccessGroup) -> bool {
        let is_private = |object, root| {
            matches!(root, Root::Local | Root::Fresh) && self.aliases.escapes.never_escapes(object)
        };
        let is_sure = group.stores(function).any(|store| self.precedes_every_exit(function, store));
        !self.exits.is_empty()
            && (is_sure || self.aliases.all_roots(function, &group.location, is_private))
    }

    fn precedes_every_exit(&self, function: &Function, instruction: Value) -> bool {
        let Some(home) = function.block_of(instruction) else { return false };
        self.exits.iter().all(|&(from, _)| self.nest.dominators.dominates(home, from))
    }

    /// The first overwriter after the last store that the group is sure to make, and every write
    /// after that one, since those must keep their order.
    fn overwriters(&self, function: &Function, group: &AccessGroup) -> Vec<Value> {
        let untyped = group.location.clone().untagged();
        let last_sure = group
            .stores(function)
            .filter(|&store| self.precedes_every_exit(function, store))
            .last();
        let later = self.effectful.rsplit(|&instruction| Some(instruction) == last_sure).next();
        let mut overwriters = Vec::new();
        for &other in later.unwrap_or_default() {
            let writes = is_outside(function, group, other)
                && effects(function, self.context.unit, other).memory.writes;
            let may_overlap =
                || self.aliases.may_touch(function, other, &untyped, ModRef::WRITE).is_some();
            if writes && (!overwriters.is_empty() || may_overlap()) {
                overwriters.push(other);
            }
        }
        overwriters
    }

    /// Whether `writer` is a plain store that is sure to have come after all of the group's.
    fn can_repeat(&self, function: &Function, writer: Value, group: &AccessGroup) -> bool {
        let mut later = self.effectful.iter().skip_while(|&&instruction| instruction != writer);
        matches!(&function[writer].op, Op::Store { access, .. } if access.is_plain())
            && self.precedes_every_exit(function, writer)
            && !later.any(|&other| group.accesses.contains(&other) && is_store(function, other))
    }

    /// Groups without an overwriter go first, and the others from the bottom of the loop up. Once an
    /// overwriter has left the loop, the store before it can follow, and lands above it.
    fn turn_of(&self, function: &Function, group: &AccessGroup) -> Option<Reverse<usize>> {
        if self.overwriters(function, group).is_empty() {
            return None;
        }
        self.effectful.iter().rposition(|access| group.accesses.contains(access)).map(Reverse)
    }

    /// At each exit the location is loaded and stored back. Keeping it in a register then turns
    /// that load into the value last stored in the loop.
    fn move_stores_to_exits(&self, function: &mut Function, group: &AccessGroup) {
        let mut targets: Vec<Block> = self.exits.iter().map(|&(_, to)| to).collect();
        targets.sort_unstable();
        targets.dedup();
        let stores: Vec<Value> = group.stores(function).collect();
        let overwriters = self.overwriters(function, group);
        let mut exit_loads = Vec::new();
        for target in targets {
            let origin = function[stores[0]].origin.because(Cause::Promotion);
            let mut builder = Builder { position: top(function, target), function, origin };
            let address = group.location.address.build(&mut builder);
            let value = builder.load(group.ty, address, Access::default());
            builder.store(address, value, group.location.access.clone());
            exit_loads.push(value);
            for &overwriter in &overwriters {
                builder.origin = builder.function[overwriter].origin.because(Cause::Promotion);
                let again = builder.effect(builder.function[overwriter].op.clone());
                forget_restrictions(builder.function, again);
            }
        }
        self.keep_in_register(function, group, &exit_loads);
        for store in stores {
            function.remove(store);
        }
    }

    /// Loads the location before the loop, and replaces every other load with the value last stored.
    fn keep_in_register(&self, function: &mut Function, group: &AccessGroup, exit_loads: &[Value]) {
        let model = group.first_load(function).unwrap_or(group.first_store(function));
        let origin = function[model].origin.because(Cause::Promotion);
        let mut builder = Builder { position: bottom(function, self.preheader), function, origin };
        let address = group.location.address.build(&mut builder);
        let initial = builder.load(group.ty, address, group.location.access.clone());
        let mut occurrences = vec![Occurrence::Definition(self.preheader, initial)];
        for &access in group.accesses.iter().chain(exit_loads) {
            occurrences.push(match (&function[access].op, function.block_of(access)) {
                (Op::Store { value, .. }, Some(block)) => Occurrence::Definition(block, *value),
                _ => Occurrence::Use(access),
            });
        }
        SsaBuilder::like(function, initial).replace_loads(function, &occurrences, &Shortcuts::NONE);
    }
}

/// Whether `instruction` is neither the group's, nor removed with an earlier group.
fn is_outside(function: &Function, group: &AccessGroup, instruction: Value) -> bool {
    function.block_of(instruction).is_some() && !group.accesses.contains(&instruction)
}

fn explain(function: &Function, context: &Context, store: Value, obstacle: &StoreObstacle) {
    context.missed(function, store, |text| {
        let why = match *obstacle {
            StoreObstacle::Writer(other, reason) => {
                context.blocked_by(function, other, "change", reason)
            }
            StoreObstacle::Reader(other, reason) => {
                context.blocked_by(function, other, "read", reason)
            }
            StoreObstacle::Overwriter(other) => {
                context.blocked_by(function, other, "overwrite", AliasReason::Unknown)
            }
            StoreObstacle::MayNeverHappen => {
                "it may never happen, and the compiler must not invent one".into()
            }
        };
        format!("the store to {text} stays in the loop: {why}")
    });
}
