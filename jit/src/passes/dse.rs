//! Dead store elimination.
//!
//! A store is dead when, on every path from it, its bytes are overwritten or their object dies
//! before anything may read them. An object dies at the end of its scope, when its function
//! returns, or when it is freed. A correct program cannot look at it afterwards, so a `memset` that
//! scrubs a secret just before then is as dead as any other store. A fill or a copy whose ends are
//! dead is shortened.
//!
//! Volatile and atomic stores always stay, and so does one that a call or a barrier may read.

use super::Context;
use super::support::surgery::discard;
use crate::analysis::*;
use crate::ir::*;
use crate::measurement::{AliasReason, Licence};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A set of a store's bytes, one bit each. In a longer store a bit stands for several.
type Bytes = u128;

pub fn run(function: &mut Function, context: &Context) {
    let cfg = Cfg::new(function);
    let aliases = context.aliases(function, &cfg);
    // Later stores first: removing a dead copy removes its read, which may free an earlier store.
    let blocks = cfg.reverse_postorder().iter().rev();
    for store in
        blocks.flat_map(|&block| function.instructions_backwards(block)).collect::<Vec<_>>()
    {
        let Some(location) = Location::written_by(function, store) else { continue };
        if effects(function, context.unit, store).observable {
            context.missed(function, store, |it| {
                format!("the store to {it} stays: it is volatile or atomic")
            });
            continue;
        }
        let walk = Walk::new(function, &cfg, &aliases, store, location).finish();
        let (needed, killer, reader, kept) =
            (walk.needed, walk.killer, walk.reader, walk.needed_range());
        match (killer, kept) {
            (Some(killer), _) if needed == 0 => remove(function, context, store, killer),
            (_, Some(kept)) if function[store].op.access().is_none() => {
                shorten(function, context, store, kept)
            }
            _ => explain(function, context, store, reader),
        }
    }
}

/// The search forwards from one store.
struct Walk<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    aliases: &'a Aliases<'a>,
    store: Value,
    location: Location,
    /// The bytes that something may read.
    needed: Bytes,
    /// The first instruction found to need some bytes, and the last found to make some dead.
    reader: Option<(Value, AliasReason)>,
    killer: Option<Value>,
    budget: u32,
}

impl<'a> Walk<'a> {
    fn new(
        function: &'a Function,
        cfg: &'a Cfg,
        aliases: &'a Aliases<'a>,
        store: Value,
        location: Location,
    ) -> Self {
        Walk {
            function,
            cfg,
            aliases,
            store,
            location,
            needed: 0,
            reader: None,
            killer: None,
            budget: BUDGET,
        }
    }

    fn finish(mut self) -> Self {
        let function = self.function;
        let all = self.touched(0..i64::MAX);
        let mut entered = FxHashMap::<Block, Bytes>::default();
        let mut paths = vec![(function.next(self.store), all)];
        while let Some((first, mut pending)) = paths.pop() {
            let mut promise = None;
            let Some(block) = first.and_then(|it| function.block_of(it)) else { continue };
            for instruction in std::iter::successors(first, |&it| function.next(it)) {
                pending &= !self.needed;
                if pending == 0 {
                    break;
                }
                pending = self.step(instruction, pending, &mut promise);
            }
            pending &= !self.needed;
            for next in function.successors(block).into_iter().filter(|_| pending != 0) {
                if self.cfg.closes_cycle(block, next) {
                    match self.location_around(next) {
                        Ok(None) => {}
                        Ok(Some(vaguer)) => {
                            return Walk::new(function, self.cfg, self.aliases, self.store, vaguer)
                                .finish();
                        }
                        Err(()) => self.needed |= pending,
                    }
                }
                let kept = promise.filter(|&(call, _)| returned_true(function, call, block, next));
                self.killer = kept.map(|(call, _)| call).or(self.killer);
                let new = pending
                    & !kept.map_or(0, |(_, bytes)| bytes)
                    & !*entered.entry(next).or_default();
                if new != 0 {
                    *entered.entry(next).or_default() |= new;
                    paths.push((function.first(next), new));
                }
            }
        }
        self
    }

    /// What the location must be weakened to before following an edge back to `header`.
    fn location_around(&self, header: Block) -> Result<Option<Location>, ()> {
        let Walk { function, cfg, location, .. } = self;
        if location.is_fixed_around(function, cfg, header) {
            let access = Access { restrictions: Vec::new(), ..location.access.clone() };
            return Ok((access != location.access).then(|| Location { access, ..location.clone() }));
        }
        let object = Location::anywhere(function, self.object().ok_or(())?);
        object.is_fixed_around(function, cfg, header).then_some(Some(object)).ok_or(())
    }

    /// The one pointer that the store's address is computed from. It dominates the store, so no
    /// phi can be carrying an earlier iteration's.
    fn object(&self) -> Option<Value> {
        let roots = roots(self.function, self.location.address.base)?;
        (roots.len() == 1).then(|| roots[0])
    }

    /// Passes one instruction, and returns the bytes whose fate is still open.
    fn step(
        &mut self,
        instruction: Value,
        mut pending: Bytes,
        promise: &mut Option<(Value, Bytes)>,
    ) -> Bytes {
        let Walk { function, aliases, .. } = *self;
        let Some(budget) = self.budget.checked_sub(1) else {
            self.needed |= pending;
            return 0;
        };
        self.budget = budget;
        let effects = effects(function, aliases.unit, instruction);
        let is_return = matches!(function[instruction].op, Op::Return(_));
        if effects.memory == Touch::NONE && !effects.may_not_return && !is_return {
            return pending;
        }
        if self.ends_the_object(instruction) {
            self.killer = Some(instruction);
            return 0;
        }
        let (always, if_true) = self.promised_by(instruction);
        pending = self.kill(instruction, pending, always);
        if if_true != 0 {
            *promise = Some((instruction, if_true));
        }
        let outlives = || {
            !aliases.all_roots(function, &self.location, |_, root| {
                matches!(root, Root::Local | Root::Fresh)
            })
        };
        let leaves = is_return || effects.may_not_return && outlives();
        let reason = aliases.may_touch(function, instruction, &self.location, Touch::READ);
        if let Some(reason) = reason.or(leaves.then_some(AliasReason::Call)) {
            let span =
                Location::read_by(function, instruction).and_then(|it| self.location.span_of(&it));
            let read =
                span.filter(|_| !effects.observable).map_or(Bytes::MAX, |it| self.touched(it))
                    & pending
                    & !if_true;
            self.needed |= read;
            self.reader = self.reader.or((read != 0).then_some((instruction, reason)));
        }
        let written = Location::written_by(function, instruction).filter(|_| !effects.observable);
        self.kill(instruction, pending & !self.needed, written.map_or(0, |it| self.covered_by(&it)))
    }

    fn kill(&mut self, instruction: Value, pending: Bytes, bytes: Bytes) -> Bytes {
        if pending & bytes != 0 && instruction != self.store {
            self.killer = Some(instruction);
        }
        pending & !bytes
    }

    fn ends_the_object(&self, instruction: Value) -> bool {
        let Walk { function, aliases, .. } = *self;
        let is_ours =
            |pointer| pointer == self.location.address.base || Some(pointer) == self.object();
        match &function[instruction].op {
            Op::LifetimeStart(object) | Op::LifetimeEnd(object) => is_ours(*object),
            Op::Call(call) if aliases.unit.builtin(function, call) == Some(Builtin::Free) => {
                is_ours(call.arguments[0])
            }
            Op::Return(_) => aliases.all_roots(function, &self.location, |object, root| {
                root == Root::Local || root == Root::Fresh && aliases.escapes.never_escapes(object)
            }),
            _ => false,
        }
    }

    /// The bytes that a call promises to fill without reading: always, and if it returns true.
    fn promised_by(&self, instruction: Value) -> (Bytes, Bytes) {
        let function = self.function;
        let Op::Call(call) = &function[instruction].op else { return (0, 0) };
        let promises =
            self.aliases.unit.attributes(function, call).into_iter().flat_map(|it| &it.must_write);
        promises.fold((0, 0), |(always, if_true), promise| {
            let argument = call.arguments.get(promise.parameter as usize);
            let filled = argument
                .map(|&it| Location::untyped(function, it, Extent::Bytes(promise.bytes as i64)));
            let bytes = filled.map_or(0, |it| self.covered_by(&it));
            if promise.only_if_true { (always, if_true | bytes) } else { (always | bytes, if_true) }
        })
    }

    /// How many bytes one bit stands for.
    fn grain(&self) -> i64 {
        (self.size() - 1) / i64::from(Bytes::BITS) + 1
    }

    /// A store of unknown size is all or nothing, like one of a single byte.
    fn size(&self) -> i64 {
        self.location.size().unwrap_or(1).max(1)
    }

    /// The bits that stand for any byte in `range`.
    fn touched(&self, range: Range<i64>) -> Bytes {
        if self.location.size().is_none() {
            return 1;
        }
        let [start, end] = [range.start, range.end].map(|it| it.clamp(0, self.size()));
        let below =
            |bit: i64| Bytes::MAX.checked_shl(bit as u32).map_or(Bytes::MAX, |above| !above);
        if start < end {
            below((end - 1) / self.grain() + 1) & !below(start / self.grain())
        } else {
            0
        }
    }

    /// The bits all of whose bytes `written` is sure to overwrite.
    fn covered_by(&self, written: &Location) -> Bytes {
        if let Extent::Counted(_) = self.location.extent {
            return Bytes::from(
                written.extent == self.location.extent && written.address == self.location.address,
            );
        }
        let spared =
            |span: Range<i64>| self.touched(0..span.start) | self.touched(span.end..i64::MAX);
        self.location.span_of(written).map_or(0, |span| !spared(span))
    }

    /// The part of the store that must stay, in whole words, if that is less than all of it.
    fn needed_range(&self) -> Option<Range<i64>> {
        let size = self.location.size().filter(|_| self.needed != 0)?;
        let start = i64::from(self.needed.trailing_zeros()) * self.grain();
        let end = i64::from(Bytes::BITS - self.needed.leading_zeros()).saturating_mul(self.grain());
        let is_one_store = Type::integer_of((end - start) as u64).is_some() && end <= size;
        let kept = if is_one_store {
            start..end
        } else {
            start / 8 * 8..size.min(end.saturating_add(7) / 8 * 8)
        };
        (kept != (0..size)).then_some(kept)
    }
}

/// Whether going from `block` to `next` shows that `call` returned something other than zero.
fn returned_true(function: &Function, call: Value, block: Block, next: Block) -> bool {
    let mut knowledge = Knowledge::anywhere(function);
    knowledge.follow(block, next);
    knowledge.is_nonzero(call)
}

fn remove(function: &mut Function, context: &Context, store: Value, killer: Value) {
    let subject = || context.name(function, store);
    let ends_life = match &function[killer].op {
        Op::Call(call) => context.unit.builtin(function, call) == Some(Builtin::Free),
        op => matches!(op, Op::Return(_) | Op::LifetimeStart(_) | Op::LifetimeEnd(_)),
    };
    let killer = || context.describe(function, killer);
    if ends_life {
        context.licensed(Licence::EndedLifetime, function, store, |_| {
            format!("{} is removed: nothing reads it before {}", subject(), killer())
        });
    } else {
        context.passed(function, store, |_| {
            format!("{} is removed: {} overwrites it first", subject(), killer())
        });
    }
    discard(function, context.unit, store);
}

fn shorten(function: &mut Function, context: &Context, store: Value, kept: Range<i64>) {
    let length = kept.end - kept.start;
    context.passed(function, store, |_| {
        format!("{} is cut to the {length} bytes that may be read", context.name(function, store))
    });
    let mut op = function[store].op.clone();
    if let Op::MemCopy { from, .. } = &mut op {
        *from = function.before(store).offset(*from, kept.start);
    }
    if let Op::MemCopy { to, size, .. } | Op::MemSet { to, size, .. } = &mut op {
        *to = function.before(store).offset(*to, kept.start);
        *size = function.int(Type::I64, length);
    }
    function.set_op(store, op);
}

fn explain(
    function: &Function,
    context: &Context,
    store: Value,
    reader: Option<(Value, AliasReason)>,
) {
    // A store that the caller can see is what the function is for, and no missed opportunity.
    let Some((reader, reason)) = reader.filter(|it| !matches!(function[it.0].op, Op::Return(_)))
    else {
        return;
    };
    context.missed(function, store, |_| {
        format!(
            "{} stays: {}",
            context.name(function, store),
            context.blocked_by(function, reader, "read", reason)
        )
    });
}
