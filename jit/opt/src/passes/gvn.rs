//! Global value numbering, with redundant loads and store forwarding.
//!
//! An instruction that repeats one which dominates it is replaced by that one, its *leader*. A load
//! is replaced when, on every path to it, the same bytes were stored or loaded and nothing since may
//! have written them; if the paths disagree on the value, a phi chooses. A store of the value that
//! is already there is removed.
//!
//! Volatile and atomic accesses always stay. So does a load that is known on only some paths, which
//! is work for [`pre`](super::pre).

use super::Context;
use super::support::bytes::{extract, splat};
use super::support::ssa::SsaBuilder;
use super::support::surgery::{forget_flags, sole_input};
use crate::analysis::*;
use base::measurement::RemarkKind;
use ir::flow::{Cfg, Dominators};
use ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn run(function: &mut Function, context: &Context) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let mut pass = Numbering {
        context,
        aliases: context.aliases(function, &cfg),
        cfg: &cfg,
        dominators: &dominators,
        leaders: FxHashMap::default(),
        accessed: FxHashSet::default(),
        contents: FxHashSet::default(),
    };
    for block in dominators.preorder(function.entry()) {
        for instruction in function.instructions(block).collect::<Vec<_>>() {
            match &function[instruction].op {
                Op::Load { access, .. } if access.is_plain() => {
                    pass.forward_to_load(function, instruction)
                }
                Op::Store { access, .. } if access.is_plain() => {
                    pass.remove_if_silent(function, instruction)
                }
                _ => pass.reuse_leader(function, block, instruction),
            }
        }
    }
}

struct Numbering<'a> {
    context: &'a Context<'a>,
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    aliases: Aliases<'a>,
    /// The latest instruction to compute each expression. Blocks are visited down the dominator
    /// tree, so one that does not dominate the current block will dominate no later block.
    leaders: FxHashMap<(Op, Type), Value>,
    /// Only for remarks: the addresses accessed so far. A load from any other is no missed opportunity.
    accessed: FxHashSet<Address>,
    /// Only for speed: each address with a value that it has been seen to hold. A store of any
    /// other needs no search.
    contents: FxHashSet<(Value, Value)>,
}

impl Numbering<'_> {
    fn reuse_leader(&mut self, function: &mut Function, block: Block, instruction: Value) {
        if let Some(input) = sole_input(function, instruction) {
            return function.replace(instruction, input);
        }
        let context = self.context;
        let effects = effects(function, context.unit, instruction);
        let is_phi = matches!(function[instruction].op, Op::Phi(_));
        if !effects.is_repeatable() && !is_phi {
            return;
        }
        let key = (expression(&function[instruction].op), function[instruction].ty);
        let entry = self.leaders.entry(key).or_insert(instruction);
        let leader = *entry;
        // A phi's meaning depends on the edges into its own block.
        let is_available =
            |home| if is_phi { home == block } else { self.dominators.dominates(home, block) };
        if leader == instruction || !function.block_of(leader).is_some_and(is_available) {
            *entry = instruction;
            return;
        }
        if effects.memory.reads
            && let Err(blocker) = undisturbed_since(function, &self.aliases, leader, instruction)
        {
            *entry = instruction;
            return explain(function, context, instruction, "is called again", blocker);
        }
        // The leader now also stands for an operation that was allowed to wrap.
        if !has_flags(&function[instruction].op) {
            forget_flags(function, leader);
        }
        // An address has no source text of its own, so its remark would seem to be about the access.
        if !is_phi && !matches!(function[instruction].op, Op::PtrAdd { .. }) {
            context.passed(function, instruction, |text| {
                let leader = context.describe(function, leader);
                format!("{text} is not computed again: {leader} has the same value")
            });
        }
        function.replace(instruction, leader);
    }

    fn forward_to_load(&mut self, function: &mut Function, load: Value) {
        let context = self.context;
        let location = Location::read_by(function, load).expect("a load reads");
        let is_repeat = self.note_access(&location);
        match self.sources_of(function, load, function[load].ty, location) {
            Ok(sources) => replace_load(function, context, load, &sources),
            Err(blocker) => {
                self.contents.insert((function[load].op.operands()[0], load));
                if is_repeat {
                    explain(function, context, load, "is read again", blocker);
                }
            }
        }
    }

    /// A store is *silent* if its value is already there. If its type differs it must stay even so,
    /// since it changes the type of allocated memory (C17 6.5p6).
    fn remove_if_silent(&mut self, function: &mut Function, store: Value) {
        let Op::Store { address, value, ref access } = function[store].op else { return };
        let location = Location::written_by(function, store).expect("a store writes");
        self.note_access(&location);
        let is_new_content = self.contents.insert((address, value));
        if is_new_content {
            return;
        }
        let Ok(sources) = self.sources_of(function, store, function[value].ty, location.untagged())
        else {
            return;
        };
        let left_the_same = |&Provider { instruction, .. }: &Provider| {
            let op = &function[instruction].op;
            let has_same_value = instruction == value
                || matches!(*op, Op::Store { value: stored, .. } if stored == value);
            let has_same_type = op.access().is_some_and(|earlier| earlier.tag == access.tag);
            instruction != store && has_same_value && has_same_type
        };
        if sources.iter().all(left_the_same) {
            self.context.passed(function, store, |text| {
                format!("the store to {text} is removed: that value is already there")
            });
            function.remove(store);
        }
    }

    /// Returns whether the address has been accessed before, if any remark depends on that.
    fn note_access(&mut self, location: &Location) -> bool {
        self.context.wants(RemarkKind::Missed) && !self.accessed.insert(location.address.clone())
    }

    /// For each path to `access`, the last instruction that settled what `location` holds.
    fn sources_of(
        &self,
        function: &Function,
        access: Value,
        ty: Type,
        location: Location,
    ) -> Result<Vec<Provider>, Blocker> {
        let (cfg, aliases) = (self.cfg, &self.aliases);
        DependenceSearch {
            function,
            cfg,
            aliases,
            asker: Some(access),
            ty,
            location,
            budget: BUDGET,
        }
        .sources_before(access)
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

fn replace_load(function: &mut Function, context: &Context, load: Value, sources: &[Provider]) {
    context.passed(function, load, |text| {
        let why = match *sources {
            [only] if begins_lifetime(function, only) => "nothing has been stored there yet".into(),
            [only] => format!("{} gives its value", context.describe(function, only.instruction)),
            _ => "its value is known on every path".into(),
        };
        format!("{text} is not loaded: {why}")
    });
    let block = function.block_of(load).expect("the load is in a block");
    let value = match *sources {
        [only] => value_after(function, context.unit, only, load),
        _ => as_variable(function, context.unit, sources, load).on_entry_to(function, block),
    };
    function.replace(load, value);
}

fn begins_lifetime(function: &Function, source: Provider) -> bool {
    matches!(function[source.instruction].op, Op::Alloca { .. } | Op::LifetimeStart(_))
}

/// The value of `load` as a variable that each of the sources defines.
pub fn as_variable(
    function: &mut Function,
    unit: &UnitSummary,
    sources: &[Provider],
    load: Value,
) -> SsaBuilder {
    let mut variable = SsaBuilder::like(function, load);
    for &source in sources {
        let block = function.block_of(source.instruction).expect("a source is in a block");
        variable.define(block, value_after(function, unit, source, load));
    }
    variable
}

/// What `load` would read just after `source`.
fn value_after(
    function: &mut Function,
    unit: &UnitSummary,
    source: Provider,
    load: Value,
) -> Value {
    let Provider { instruction, offset } = source;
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

fn explain(
    function: &Function,
    context: &Context,
    instruction: Value,
    outcome: &str,
    blocker: Blocker,
) {
    context.missed(function, instruction, |text| {
        let why = match blocker {
            Blocker::Clobber(writer, reason) => {
                context.blocked_by(function, writer, "change", reason)
            }
            Blocker::First => "its value is not known on every path to here".into(),
            Blocker::OutOfBudget => "the earlier access is too far back to find".into(),
        };
        format!("{text} {outcome}: {why}")
    });
}
