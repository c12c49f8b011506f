//! Global value numbering, with redundant loads and store forwarding.
//!
//! An instruction that repeats one which dominates it is replaced by that one. A load is replaced
//! when, on every path to it, the same bytes were stored or loaded and nothing since may have
//! written them; if the paths disagree on the value, a phi chooses.
//!
//! Volatile and atomic loads always stay. So does a load that is known on only some paths, which
//! is work for [`pre`](super::pre).

use super::Context;
use super::support::bytes::{extract, splat};
use super::support::ssa::Reaching;
use super::support::surgery::{forget_flags, sole_input};
use crate::analysis::*;
use crate::ir::*;
use crate::measurement::RemarkKind;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn run(function: &mut Function, context: &Context) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let mut pass = Numbering {
        context,
        aliases: context.aliases(function, &cfg),
        cfg: &cfg,
        leaders: FxHashMap::default(),
        accessed: FxHashSet::default(),
        contents: FxHashSet::default(),
    };
    for block in dominators.preorder(function.entry()) {
        for instruction in function.instructions(block).collect::<Vec<_>>() {
            match &function[instruction].op {
                Op::Load { access, .. } if access.is_plain() => pass.load(function, instruction),
                Op::Store { access, .. } if access.is_plain() => pass.store(function, instruction),
                _ => pass.number(function, &dominators, block, instruction),
            }
        }
    }
}

struct Numbering<'a> {
    context: &'a Context<'a>,
    cfg: &'a Cfg,
    aliases: Aliases<'a>,
    /// The latest instruction to compute each expression. Blocks are visited down the dominator
    /// tree, so one that does not dominate the current block will dominate no later block.
    leaders: FxHashMap<(Op, Type), Value>,
    /// The addresses accessed so far. A load from any other is no missed opportunity.
    accessed: FxHashSet<Address>,
    /// Each address with a value that it has been seen to hold.
    contents: FxHashSet<(Value, Value)>,
}

impl Numbering<'_> {
    fn number(
        &mut self,
        function: &mut Function,
        dominators: &Dominators,
        block: Block,
        instruction: Value,
    ) {
        if let Some(input) = sole_input(function, instruction) {
            return function.replace(instruction, input);
        }
        let effects = effects(function, self.context.unit, instruction);
        let is_phi = matches!(function[instruction].op, Op::Phi(_));
        if !effects.is_repeatable() && !is_phi {
            return;
        }
        let key = (expression(&function[instruction].op), function[instruction].ty);
        let leader = self.leaders.entry(key).or_insert(instruction);
        let reaches = |home| if is_phi { home == block } else { dominators.dominates(home, block) };
        let earlier = std::mem::replace(leader, instruction);
        if earlier == instruction || !function.block_of(earlier).is_some_and(reaches) {
            return;
        }
        if effects.memory.reads
            && let Err(blocker) = undisturbed_since(function, &self.aliases, earlier, instruction)
        {
            return explain(function, self.context, instruction, "is called again", blocker);
        }
        *leader = earlier;
        // The earlier one now also stands for an operation that was allowed to wrap.
        if !has_flags(&function[instruction].op) {
            forget_flags(function, earlier);
        }
        // An address has no source text of its own, so its remark would seem to be about the access.
        if !is_phi && !matches!(function[instruction].op, Op::PtrAdd { .. }) {
            self.context.passed(function, instruction, |it| {
                format!(
                    "{it} is not computed again: {} has the same value",
                    self.context.describe(function, earlier)
                )
            });
        }
        function.replace(instruction, earlier);
    }

    fn load(&mut self, function: &mut Function, load: Value) {
        let context = self.context;
        let location = Location::read_by(function, load).expect("a load reads");
        let is_repeat =
            context.wants(RemarkKind::Missed) && !self.accessed.insert(location.address.clone());
        let address = function[load].op.operands()[0];
        let sources = match self.search(function, load, function[load].ty, location) {
            Ok(sources) => sources,
            Err(blocker) => {
                self.contents.insert((address, load));
                if is_repeat {
                    explain(function, context, load, "is read again", blocker);
                }
                return;
            }
        };
        context.passed(function, load, |it| match sources[..] {
            [only] if is_birth(function, only) => {
                format!("{it} is not loaded: nothing has been stored there yet")
            }
            [only] => format!(
                "{it} is not loaded: {} gives its value",
                context.describe(function, only.instruction)
            ),
            _ => format!("{it} is not loaded: its value is known on every path"),
        });
        let block = function.block_of(load).expect("the load is in a block");
        let value = match sources[..] {
            [only] => supplied(function, context.unit, only, load),
            _ => {
                gather(function, context.unit, &sources, load).on_entry(function, &[block])[&block]
            }
        };
        function.replace(load, value);
    }

    /// Removes a store of the value that is already there. If its type differs it must stay, since
    /// it changes the type of allocated memory (C17 6.5p6).
    fn store(&mut self, function: &mut Function, store: Value) {
        let Op::Store { address, value, ref access } = function[store].op else { return };
        let location = Location::written_by(function, store).expect("a store writes");
        if self.context.wants(RemarkKind::Missed) {
            self.accessed.insert(location.address.clone());
        }
        if self.contents.insert((address, value)) {
            return;
        }
        let holds_it = |source: &Source| {
            let op = &function[source.instruction].op;
            let is_same = source.instruction == value
                || matches!(*op, Op::Store { value: it, .. } if it == value);
            is_same
                && source.instruction != store
                && op.access().is_some_and(|it| it.tag == access.tag)
        };
        let sources = self.search(function, store, function[value].ty, location.untagged());
        if sources.is_ok_and(|sources| sources.iter().all(holds_it)) {
            self.context.passed(function, store, |it| {
                format!("the store to {it} is removed: that value is already there")
            });
            function.remove(store);
        }
    }

    fn search(
        &self,
        function: &Function,
        from: Value,
        ty: Type,
        location: Location,
    ) -> Result<Vec<Source>, Blocker> {
        let (cfg, aliases) = (self.cfg, &self.aliases);
        Search { function, cfg, aliases, asker: Some(from), ty, location, budget: BUDGET }
            .sources_before(from)
    }
}

/// What an operation computes, without its flags and with its operands in one order.
fn expression(op: &Op) -> Op {
    match *op {
        Op::Binary { op, lhs, rhs, .. } if op.is_commutative() && rhs < lhs => {
            Op::Binary { op, lhs: rhs, rhs: lhs, nsw: false }
        }
        Op::Binary { op, lhs, rhs, .. } => Op::Binary { op, lhs, rhs, nsw: false },
        Op::PtrAdd { base, offset, .. } => Op::PtrAdd { base, offset, inbounds: false },
        Op::Compare { predicate, lhs, rhs } if rhs < lhs => {
            Op::Compare { predicate: predicate.swapped(), lhs: rhs, rhs: lhs }
        }
        Op::Phi(ref incoming) => {
            let mut incoming = incoming.clone();
            incoming.sort_unstable();
            Op::Phi(incoming)
        }
        _ => op.clone(),
    }
}

fn has_flags(op: &Op) -> bool {
    matches!(op, Op::Binary { nsw: true, .. } | Op::PtrAdd { inbounds: true, .. })
}

fn explain(
    function: &Function,
    context: &Context,
    instruction: Value,
    outcome: &str,
    blocker: Blocker,
) {
    context.missed(function, instruction, |it| match blocker {
        Blocker::Clobber(writer, reason) => {
            format!("{it} {outcome}: {}", context.blocked_by(function, writer, "change", reason))
        }
        Blocker::First => format!("{it} {outcome}: its value is not known on every path to here"),
        Blocker::OutOfBudget => {
            format!("{it} {outcome}: the earlier access is too far back to find")
        }
    });
}

/// Whether the source is the beginning of an object's life, and so supplies no value at all.
fn is_birth(function: &Function, source: Source) -> bool {
    matches!(function[source.instruction].op, Op::Alloca { .. } | Op::LifetimeStart(_))
}

/// The value of `load` as a variable that each of the sources sets.
pub fn gather(function: &mut Function, unit: &Unit, sources: &[Source], load: Value) -> Reaching {
    let mut reaching = Reaching::like(function, load);
    for &source in sources {
        let block = function.block_of(source.instruction).expect("a source is in a block");
        reaching.define(block, supplied(function, unit, source, load));
    }
    reaching
}

/// What `load` would read just after `source`.
fn supplied(
    function: &mut Function,
    unit: &Unit,
    Source { instruction, offset }: Source,
    load: Value,
) -> Value {
    let Instruction { ty, origin, .. } = function[load].clone();
    let position = Position::Before(function.next(instruction).expect("a source is no terminator"));
    let mut builder = Builder { function, position, origin };
    match builder.function[instruction].op {
        Op::Load { .. } => extract(&mut builder, instruction, offset, ty),
        Op::Store { value, .. } => extract(&mut builder, value, offset, ty),
        Op::MemSet { byte, .. } => splat(&mut builder, byte, ty),
        Op::Call(ref call) if unit.builtin(builder.function, call) == Some(Builtin::Calloc) => {
            builder.function.zero(ty)
        }
        _ => builder.function.undef(ty),
    }
}
