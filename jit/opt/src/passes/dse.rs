//! Dead store elimination.
//!
//! A store is dead when, on every path from it, its bytes are overwritten or their object dies
//! before anything may read them. An object dies at the end of its scope, when its function
//! returns, or when it is freed. A correct program cannot look at it afterwards, so a `memset` that
//! scrubs a secret just before then is as dead as any other store. A fill or a copy whose ends are
//! dead is shortened.
//!
//! The pass follows every path forwards from each store, carrying the bytes whose fate is still
//! *open*. An instruction that may read an open byte makes it *live*, and one that is sure to
//! overwrite it *kills* it. A path ends when no byte is open.
//!
//! Volatile and atomic stores always stay, and so does one that a call or a barrier may read.

use super::Context;
use super::support::byte_mask::{self, ByteMask};
use super::support::surgery::discard;
use crate::analysis::*;
use base::measurement::{AliasReason, Licence};
use ir::flow::Cfg;
use ir::*;
use rustc_hash::FxHashMap;
use std::ops::Range;

enum StoreLiveness {
    /// With the last instruction that was found to kill some of its bytes.
    Dead(Value),
    /// A fill or a copy of which only these bytes are needed.
    PartlyDead(Range<i64>),
    /// With the first instruction that was found to read it, and why it may.
    Live(Option<(Value, AliasReason)>),
}

pub fn run(function: &mut Function, context: &Context) {
    let cfg = Cfg::new(function);
    let aliases = context.aliases(function, &cfg);
    // Later stores first: removing a dead copy removes its read, which may free an earlier store.
    let blocks = cfg.reverse_postorder().iter().rev();
    let backwards: Vec<Value> =
        blocks.flat_map(|&block| function.instructions_backwards(block)).collect();
    for store in backwards {
        let Some(location) = Location::written_by(function, store) else { continue };
        if effects(function, context.unit, store).observable {
            context.missed(function, store, |text| {
                format!("the store to {text} stays: it is volatile or atomic")
            });
            continue;
        }
        match fate(function, &cfg, &aliases, store, location) {
            StoreLiveness::Dead(killer) => remove(function, context, store, killer),
            StoreLiveness::PartlyDead(needed) => shorten(function, context, store, needed),
            StoreLiveness::Live(reader) => explain(function, context, store, reader),
        }
    }
}

fn fate(
    function: &Function,
    cfg: &Cfg,
    aliases: &Aliases,
    store: Value,
    location: Location,
) -> StoreLiveness {
    let mut search = Liveness {
        function,
        cfg,
        aliases,
        store,
        location,
        live: 0,
        reader: None,
        killer: None,
        budget: BUDGET,
    };
    if let Scan::StartAgainWith(vaguer) = search.follow_every_path() {
        return fate(function, cfg, aliases, store, vaguer);
    }
    let is_fill_or_copy = function[store].op.access().is_none();
    match (search.killer, byte_mask::shorter_range(&search.location, search.live)) {
        (Some(killer), _) if search.live == 0 => StoreLiveness::Dead(killer),
        (_, Some(needed)) if is_fill_or_copy => StoreLiveness::PartlyDead(needed),
        _ => StoreLiveness::Live(search.reader),
    }
}

/// The search forwards from one store.
struct Liveness<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    aliases: &'a Aliases<'a>,
    store: Value,
    location: Location,
    live: ByteMask,
    reader: Option<(Value, AliasReason)>,
    killer: Option<Value>,
    /// How many more instructions may be looked at. After that, whatever is open is live.
    budget: u32,
}

enum Scan {
    Finished,
    StartAgainWith(Location),
}

/// Where one path has got to, within a block.
struct PathState {
    open: ByteMask,
    /// A call, and the bytes that it has filled if it returned true.
    filled_if_true: Option<(Value, ByteMask)>,
}

/// What an address that was computed in one iteration of a loop means in the next.
enum NextIteration {
    Same,
    /// Less is known of it: only which object it is in, or no longer what `restrict` promised.
    Vaguer(Location),
    Unknown,
}

impl Liveness<'_> {
    fn follow_every_path(&mut self) -> Scan {
        let function = self.function;
        // The bytes that each block has been entered with, and need not be entered with again.
        let mut visited = FxHashMap::<Block, ByteMask>::default();
        let mut worklist = vec![(function.next(self.store), byte_mask::all(&self.location))];
        while let Some((first, open)) = worklist.pop() {
            let Some(block) = first.and_then(|first| function.block_of(first)) else { continue };
            let path = self.follow_to_end_of_block(first, open);
            if path.open == 0 {
                continue;
            }
            for successor in function.successors(block) {
                if self.cfg.closes_cycle(block, successor) {
                    match self.location_in_next_iteration(successor) {
                        NextIteration::Same => {}
                        NextIteration::Vaguer(location) => {
                            return Scan::StartAgainWith(location);
                        }
                        NextIteration::Unknown => self.live |= path.open,
                    }
                }
                let mut open = path.open;
                if let Some((call, filled)) = path.filled_if_true
                    && returned_true(function, call, block, successor)
                {
                    self.killer = Some(call);
                    open &= !filled;
                }
                let visited = visited.entry(successor).or_default();
                if open & !*visited != 0 {
                    worklist.push((function.first(successor), open & !*visited));
                    *visited |= open;
                }
            }
        }
        Scan::Finished
    }

    fn follow_to_end_of_block(&mut self, mut next: Option<Value>, open: ByteMask) -> PathState {
        let mut path = PathState { open: open & !self.live, filled_if_true: None };
        while let Some(instruction) = next
            && path.open != 0
        {
            self.step_over(instruction, &mut path);
            path.open &= !self.live;
            next = self.function.next(instruction);
        }
        path
    }

    fn step_over(&mut self, instruction: Value, path: &mut PathState) {
        let function = self.function;
        if self.budget == 0 {
            self.live |= path.open;
            return;
        }
        self.budget -= 1;
        let effects = effects(function, self.aliases.unit, instruction);
        let is_return = matches!(function[instruction].op, Op::Return(_));
        if effects.memory == ModRef::NONE && !effects.may_not_return && !is_return {
            return;
        }
        if self.ends_lifetime(instruction) {
            self.killer = Some(instruction);
            path.open = 0;
            return;
        }

        // What a callee promises to fill, it does not read first.
        let (filled, filled_if_true) = self.filled_by_callee(instruction);
        self.kill(instruction, path, filled);
        if filled_if_true != 0 {
            path.filled_if_true = Some((instruction, filled_if_true));
        }

        if let Some(reason) = self.why_it_may_read(instruction, &effects) {
            let span = Location::read_by(function, instruction)
                .and_then(|read| self.location.span_of(&read));
            let touched = match span {
                Some(span) if !effects.observable => byte_mask::touching(&self.location, span),
                _ => ByteMask::MAX,
            };
            let read = touched & path.open & !filled_if_true;
            if read != 0 {
                self.reader.get_or_insert((instruction, reason));
            }
            self.live |= read;
            path.open &= !read;
        }

        if let Some(written) = Location::written_by(function, instruction)
            && !effects.observable
        {
            self.kill(instruction, path, byte_mask::covered(&self.location, &written));
        }
    }

    fn kill(&mut self, instruction: Value, path: &mut PathState, bytes: ByteMask) {
        if path.open & bytes != 0 && instruction != self.store {
            self.killer = Some(instruction);
        }
        path.open &= !bytes;
    }

    /// Whoever runs after a return, an `exit` or a `longjmp` may read too.
    fn why_it_may_read(&self, instruction: Value, effects: &Effects) -> Option<AliasReason> {
        let Liveness { function, aliases, location, .. } = self;
        if let Some(reason) = aliases.may_touch(function, instruction, location, ModRef::READ) {
            return Some(reason);
        }
        let is_own = |_, root| matches!(root, Root::Local | Root::Fresh);
        let leaves = matches!(function[instruction].op, Op::Return(_))
            || effects.may_not_return && !aliases.all_roots(function, location, is_own);
        leaves.then_some(AliasReason::Call)
    }

    fn ends_lifetime(&self, instruction: Value) -> bool {
        let Liveness { function, aliases, .. } = *self;
        let is_the_object =
            |pointer| pointer == self.location.address.base || Some(pointer) == self.object();
        match &function[instruction].op {
            Op::LifetimeStart(object) | Op::LifetimeEnd(object) => is_the_object(*object),
            Op::Call(call) if aliases.unit.builtin(function, call) == Some(Builtin::Free) => {
                is_the_object(call.arguments[0])
            }
            Op::Return(_) => aliases.all_roots(function, &self.location, |object, root| {
                root == Root::Local || root == Root::Fresh && aliases.escapes.never_escapes(object)
            }),
            _ => false,
        }
    }

    /// The bytes that a call promises to fill: always, and if it returns true.
    fn filled_by_callee(&self, instruction: Value) -> (ByteMask, ByteMask) {
        let (mut always, mut if_true) = (0, 0);
        if let Op::Call(call) = &self.function[instruction].op
            && let Some(attributes) = self.aliases.unit.attributes(self.function, call)
        {
            for promise in &attributes.must_write {
                let Some(&pointer) = call.arguments.get(promise.parameter as usize) else {
                    continue;
                };
                let filled =
                    Location::untyped(self.function, pointer, Extent::Bytes(promise.bytes as i64));
                let bytes = byte_mask::covered(&self.location, &filled);
                if promise.only_if_true {
                    if_true |= bytes;
                } else {
                    always |= bytes;
                }
            }
        }
        (always, if_true)
    }

    fn location_in_next_iteration(&self, header: Block) -> NextIteration {
        let Liveness { function, cfg, location, .. } = self;
        if location.is_fixed_around(function, cfg, header) {
            if location.access.restrictions.is_empty() {
                return NextIteration::Same;
            }
            let mut unrestricted = location.clone();
            unrestricted.access.restrictions.clear();
            return NextIteration::Vaguer(unrestricted);
        }
        match self.object().map(|object| Location::anywhere(function, object)) {
            Some(whole) if whole.is_fixed_around(function, cfg, header) => {
                NextIteration::Vaguer(whole)
            }
            _ => NextIteration::Unknown,
        }
    }

    /// The one pointer that the store's address is computed from. It dominates the store, so no
    /// phi can be carrying an earlier iteration's.
    fn object(&self) -> Option<Value> {
        let roots = roots(self.function, self.location.address.base)?;
        (roots.len() == 1).then(|| roots[0])
    }
}

/// Whether going from `block` to `successor` shows that `call` returned something other than zero.
fn returned_true(function: &Function, call: Value, block: Block, successor: Block) -> bool {
    let mut knowledge = KnownRanges::anywhere(function);
    knowledge.follow(block, successor);
    knowledge.is_nonzero(call)
}

fn remove(function: &mut Function, context: &Context, store: Value, killer: Value) {
    let ends_lifetime = match &function[killer].op {
        Op::Call(call) => context.unit.builtin(function, call) == Some(Builtin::Free),
        op => matches!(op, Op::Return(_) | Op::LifetimeStart(_) | Op::LifetimeEnd(_)),
    };
    let subject = || context.name(function, store);
    let killer = || context.describe(function, killer);
    if ends_lifetime {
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

fn shorten(function: &mut Function, context: &Context, store: Value, needed: Range<i64>) {
    let length = needed.end - needed.start;
    context.passed(function, store, |_| {
        format!("{} is cut to the {length} bytes that may be read", context.name(function, store))
    });
    let mut op = function[store].op.clone();
    if let Op::MemCopy { from, .. } = &mut op {
        *from = function.before(store).offset(*from, needed.start);
    }
    if let Op::MemCopy { to, size, .. } | Op::MemSet { to, size, .. } = &mut op {
        *to = function.before(store).offset(*to, needed.start);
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
    let Some((reader, reason)) = reader else { return };
    // A store that the caller can see is what the function is for, and no missed opportunity.
    if matches!(function[reader].op, Op::Return(_)) {
        return;
    }
    context.missed(function, store, |_| {
        let subject = context.name(function, store);
        format!("{subject} stays: {}", context.blocked_by(function, reader, "read", reason))
    });
}
