//! Promotion of a memory location to a register for the length of a loop.
//!
//! If a loop stores to one fixed address and nothing else in it may touch those bytes, no one can
//! see them change until the loop ends. They are loaded once before it and stored once after it.
//!
//! The pass invents no store. Another thread may own a location that this one never writes, so the
//! store moves only if the loop was sure to make it, or the object is private to the function.
//! Otherwise the stores stay where they are and only the loads go.

use super::Context;
use super::licm::MOST_WRITES;
use super::support::nest::Nest;
use super::support::ssa::{Event, Reaching};
use super::support::surgery::{bottom, forget_restrictions, top};
use crate::analysis::{Address, Aliases, Location, LoopId, Root, Touch, effects};
use crate::ir::*;
use crate::measurement::AliasReason;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

/// The plain loads and stores that one loop makes of one location, as one type.
struct Group {
    location: Location,
    ty: Type,
    accesses: Vec<Value>,
    store: Value,
}

/// One loop, and what is needed to judge its groups.
struct Promoter<'a> {
    context: &'a Context<'a>,
    aliases: &'a Aliases<'a>,
    preheader: Block,
    exits: Vec<(Block, Block)>,
    nest: &'a Nest,
    certain: FxHashSet<Value>,
    /// Everything in the loop that touches memory or may not return.
    effectful: Vec<Value>,
}

pub fn run(function: &mut Function, context: &Context) {
    Nest::visit(function, |function, nest| promote_in_loops(function, context, nest));
}

fn promote_in_loops(function: &mut Function, context: &Context, nest: &Nest) {
    let aliases = context.aliases(function, &nest.cfg);
    for id in nest.loops.innermost_first() {
        let mut effectful = nest.instructions(function, id);
        effectful.retain(|&it| {
            let effects = effects(function, context.unit, it);
            effects.memory != Touch::NONE || effects.may_not_return
        });
        let mut groups = groups(function, nest, id, &effectful);
        if groups.is_empty() || effectful.len() > 2 * MOST_WRITES {
            continue;
        }
        let promoter = Promoter {
            context,
            aliases: &aliases,
            preheader: nest.preheader(id),
            exits: nest.loops.exits(function, id),
            nest,
            certain: nest.certain_instructions(function, context.unit, id).into_iter().collect(),
            effectful,
        };
        // Once an overwriter has left the loop, the store before it can follow, and lands above it.
        groups.sort_by_cached_key(|group| {
            let last = promoter.effectful.iter().rposition(|it| group.accesses.contains(it));
            promoter.overwriters(function, group).first().map(|_| Reverse(last))
        });
        groups.iter().for_each(|group| promoter.consider(function, group));
    }
}

fn groups(function: &Function, nest: &Nest, id: LoopId, instructions: &[Value]) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let mut indices = FxHashMap::<(Address, Type), usize>::default();
    for &instruction in instructions {
        let (location, ty) = match &function[instruction].op {
            Op::Load { access, .. } if access.is_plain() => {
                (Location::read_by(function, instruction), function[instruction].ty)
            }
            Op::Store { access, value, .. } if access.is_plain() => {
                (Location::written_by(function, instruction), function[*value].ty)
            }
            _ => continue,
        };
        let is_fixed = |it: &Location| {
            it.address.ingredients().all(|it| nest.loops.is_invariant(function, id, it))
        };
        let Some(mut location) = location.filter(is_fixed) else { continue };
        location.access.restrictions.clear();
        let index = *indices.entry((location.address.clone(), ty)).or_insert(groups.len());
        match groups.get_mut(index) {
            None => {
                groups.push(Group { location, ty, accesses: vec![instruction], store: instruction })
            }
            Some(group) => {
                group
                    .location
                    .access
                    .tag
                    .take_if(|tag| Some(&*tag) != location.access.tag.as_ref());
                group.store =
                    if is_store(function, group.store) { group.store } else { instruction };
                group.accesses.push(instruction);
            }
        }
    }
    groups.retain(|group| is_store(function, group.store));
    groups
}

fn is_store(function: &Function, instruction: Value) -> bool {
    matches!(function[instruction].op, Op::Store { .. })
}

impl Promoter<'_> {
    fn consider(&self, function: &mut Function, group: &Group) {
        let context = self.context;
        let stays = |function: &Function, why: &dyn Fn() -> String| {
            context.missed(function, group.store, |it| {
                format!("the store to {it} stays in the loop: {}", why())
            });
        };
        if let Some((writer, reason)) = self.rival(function, group, Touch::WRITE) {
            return stays(function, &|| context.blocked_by(function, writer, "change", reason));
        }
        let can_load_early = group.location.is_dereferenceable(function, context.unit)
            || group.accesses.iter().any(|access| self.certain.contains(access));
        let reader = self.rival(function, group, Touch::READ);
        let repeated = self.overwriters(function, group);
        let overwriter = repeated.iter().find(|&&it| !self.can_repeat(function, it, group));
        let overwriter = overwriter.map(|&it| (it, AliasReason::Unknown));
        let moves_store = reader.or(overwriter).is_none()
            && can_load_early
            && self.may_store_late(function, group);
        match reader.map(|it| (it, "read")).or(overwriter.map(|it| (it, "overwrite"))) {
            Some(((other, reason), deed)) => {
                stays(function, &|| context.blocked_by(function, other, deed, reason))
            }
            None if !moves_store => stays(function, &|| {
                "it may never happen, and the compiler must not invent one".into()
            }),
            None => {}
        }
        if moves_store {
            context.passed(function, group.store, |it| {
                format!("{it} is kept in a register and stored once, after the loop")
            });
            self.store_at_exits(function, group, &repeated);
        } else if let Some(&load) =
            group.accesses.iter().find(|&&it| can_load_early && !is_store(function, it))
        {
            context.passed(function, load, |it| {
                format!("{it} is loaded once, before the loop, and then kept in a register")
            });
            self.keep_in_register(function, group, &[]);
        }
    }

    /// Another instruction of the loop that may touch the group's bytes.
    fn rival(
        &self,
        function: &Function,
        group: &Group,
        touch: Touch,
    ) -> Option<(Value, AliasReason)> {
        let outlives_call =
            !self.aliases.all_roots(function, &group.location, |_, root| root == Root::Local);
        let others = self
            .effectful
            .iter()
            .filter(|&&it| function.block_of(it).is_some() && !group.accesses.contains(&it));
        others.copied().find_map(|other| {
            // Whoever runs after an `exit` or a `longjmp` may look.
            let leaves = touch.reads
                && outlives_call
                && effects(function, self.context.unit, other).may_not_return;
            let reason = self.aliases.may_touch(function, other, &group.location, touch);
            Some((other, reason.or(leaves.then_some(AliasReason::Call))?))
        })
    }

    /// A store of another type cannot change what the loop reads. But if it comes after the group's
    /// last, it may reuse the memory (C17 6.5p6), and must still be the one that stands. Gives the
    /// first such store and every write after it, which have to be made again after the loop.
    fn overwriters(&self, function: &Function, group: &Group) -> Vec<Value> {
        let untyped = group.location.clone().untagged();
        let last = group.accesses.iter().rfind(|&&it| self.precedes_every_exit(function, it));
        let later = self.effectful.rsplit(|it| Some(it) == last).next().unwrap_or_default();
        let writers = later.iter().copied().filter(|&it| {
            function.block_of(it).is_some()
                && !group.accesses.contains(&it)
                && effects(function, self.context.unit, it).memory.writes
        });
        let is_apart =
            |&it: &Value| self.aliases.may_touch(function, it, &untyped, Touch::WRITE).is_none();
        writers.skip_while(is_apart).collect()
    }

    /// Whether `writer` is sure to have come after all of the group's stores.
    fn can_repeat(&self, function: &Function, writer: Value, group: &Group) -> bool {
        let mut later = self.effectful.iter().skip_while(|&&it| it != writer);
        matches!(&function[writer].op, Op::Store { access, .. } if access.is_plain())
            && self.precedes_every_exit(function, writer)
            && !later.any(|&it| group.accesses.contains(&it) && is_store(function, it))
    }

    fn precedes_every_exit(&self, function: &Function, store: Value) -> bool {
        let home = function.block_of(store).filter(|_| is_store(function, store));
        home.is_some_and(|home| {
            self.exits.iter().all(|exit| self.nest.dominators.dominates(home, exit.0))
        })
    }

    fn may_store_late(&self, function: &Function, group: &Group) -> bool {
        let is_private = |object, root| {
            matches!(root, Root::Local | Root::Fresh) && self.aliases.escapes.never_escapes(object)
        };
        !self.exits.is_empty()
            && (group.accesses.iter().any(|&it| self.precedes_every_exit(function, it))
                || self.aliases.all_roots(function, &group.location, is_private))
    }

    fn store_at_exits(&self, function: &mut Function, group: &Group, repeated: &[Value]) {
        let mut targets: Vec<Block> = self.exits.iter().map(|exit| exit.1).collect();
        targets.sort_unstable();
        targets.dedup();
        let stores: Vec<Value> =
            group.accesses.iter().copied().filter(|&it| is_store(function, it)).collect();
        let mut placeholders = Vec::new();
        for target in targets {
            let origin = function[group.store].origin.because(Cause::Promotion);
            let mut builder = Builder { position: top(function, target), function, origin };
            let address = group.location.address.build(&mut builder);
            let value = builder.load(group.ty, address, Access::default());
            builder.store(address, value, group.location.access.clone());
            placeholders.push(value);
            for &store in repeated {
                builder.origin = builder.function[store].origin.because(Cause::Promotion);
                let again = builder.effect(builder.function[store].op.clone());
                forget_restrictions(builder.function, again);
            }
        }
        self.keep_in_register(function, group, &placeholders);
        stores.into_iter().for_each(|store| function.remove(store));
    }

    /// Replaces the group's loads, and those `after` the loop, with the value last stored.
    fn keep_in_register(&self, function: &mut Function, group: &Group, after: &[Value]) {
        let model = group
            .accesses
            .iter()
            .copied()
            .find(|&it| !is_store(function, it))
            .unwrap_or(group.store);
        let origin = function[model].origin.because(Cause::Promotion);
        let mut builder = Builder { position: bottom(function, self.preheader), function, origin };
        let address = group.location.address.build(&mut builder);
        let initial = builder.load(group.ty, address, group.location.access.clone());
        let event = |&access: &Value| match (&function[access].op, function.block_of(access)) {
            (Op::Store { value, .. }, Some(block)) => Event::Set(block, *value),
            _ => Event::Get(access),
        };
        let mut events = vec![Event::Set(self.preheader, initial)];
        events.extend(group.accesses.iter().chain(after).map(event));
        Reaching::like(function, initial).replace_loads(function, &events, None);
    }
}
