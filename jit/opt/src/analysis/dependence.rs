//! Memory dependence: where did the bytes that a load reads come from?
//!
//! The search walks backwards from the load along every path. A path ends well at an instruction
//! that is known to have left the bytes there, and badly at one that may have changed them. The
//! second kind is the reason that a remark gives for the miss.

use super::{Aliases, Builtin, Location, ModRef};
use base::measurement::AliasReason;
use ir::flow::Cfg;
use ir::{Block, Function, Op, Type, Value};
use rustc_hash::FxHashSet;

/// How many instructions one search may look at. The limit keeps a pass linear.
pub const BUDGET: u32 = 400;

/// An instruction after which the wanted bytes are known.
#[derive(Clone, Copy, Debug)]
pub struct Provider {
    pub instruction: Value,
    /// How far into what it reads or writes the wanted bytes begin.
    pub offset: i64,
}

/// Why the bytes are not known.
#[derive(Clone, Copy, Debug)]
pub enum Blocker {
    /// This instruction may change them.
    Clobber(Value, AliasReason),
    /// Nothing has read or written them before.
    First,
    OutOfBudget,
}

pub struct DependenceSearch<'a> {
    pub function: &'a Function,
    pub cfg: &'a Cfg,
    pub aliases: &'a Aliases<'a>,
    /// A load that is not to count as a source, because it is the one asking.
    pub asker: Option<Value>,
    pub ty: Type,
    pub location: Location,
    pub budget: u32,
}

impl DependenceSearch<'_> {
    /// One source for each path that leads to `instruction`.
    pub fn sources_before(&mut self, instruction: Value) -> Result<Vec<Provider>, Blocker> {
        let function = self.function;
        if let Some(source) = self.scan(function.previous(instruction))? {
            return Ok(vec![source]);
        }
        let (mut sources, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: Vec<Block> = function.block_of(instruction).into_iter().collect();
        while let Some(block) = pending.pop() {
            if block == function.entry() {
                return Err(Blocker::First);
            }
            for &from in function.predecessors(block) {
                if self.cfg.closes_cycle(from, block) {
                    if !self.location.is_fixed_around(function, self.cfg, block) {
                        return Err(Blocker::First);
                    }
                    // The previous trip was another call, which made its own `restrict` promise.
                    if !std::mem::take(&mut self.location.access.restrictions).is_empty() {
                        return self.sources_before(instruction);
                    }
                }
                if seen.insert(from) {
                    match self.scan(function.last(from))? {
                        Some(source) => sources.push(source),
                        None => pending.push(from),
                    }
                }
            }
        }
        Ok(sources)
    }

    /// Looks at `last` and the instructions before it in its block.
    pub fn scan(&mut self, last: Option<Value>) -> Result<Option<Provider>, Blocker> {
        let function = self.function;
        for instruction in std::iter::successors(last, |&value| function.previous(value)) {
            self.budget = self.budget.checked_sub(1).ok_or(Blocker::OutOfBudget)?;
            if let Some(offset) = self.supplied_by(instruction) {
                return Ok(Some(Provider { instruction, offset }));
            }
            let clobber =
                self.aliases.may_touch(function, instruction, &self.location, ModRef::WRITE);
            if let Some(reason) = clobber {
                return Err(Blocker::Clobber(instruction, reason));
            }
        }
        Ok(None)
    }

    fn supplied_by(&self, instruction: Value) -> Option<i64> {
        let function = self.function;
        let base = self.location.address.base;
        // A `long double` has bytes that are not part of its value, so it converts to nothing.
        let converts = |ty: Type| (ty == Type::F80) == (self.ty == Type::F80);
        let known = match &function[instruction].op {
            Op::Load { access, .. } if access.is_plain() && Some(instruction) != self.asker => {
                Location::read_by(function, instruction)
                    .filter(|_| converts(function[instruction].ty))
            }
            Op::Store { value, access, .. }
                if access.is_plain() && converts(function[*value].ty) =>
            {
                Location::written_by(function, instruction)
            }
            Op::MemSet { volatile: false, .. } if self.ty != Type::F80 => {
                Location::written_by(function, instruction)
            }
            Op::LifetimeStart(object) => return (*object == base).then_some(0),
            Op::Alloca { .. } => return (instruction == base).then_some(0),
            Op::Call(call) if instruction == base => {
                let builtin = self.aliases.unit.builtin(function, call);
                return matches!(builtin, Some(Builtin::Malloc | Builtin::Calloc)).then_some(0);
            }
            _ => None,
        };
        known?.offset_of(&self.location)
    }
}

/// Checks that nothing can change what `reader` sees since `earlier`, which dominates it, last ran.
pub fn undisturbed_since(
    function: &Function,
    aliases: &Aliases,
    earlier: Value,
    reader: Value,
) -> Result<(), Blocker> {
    let (mut budget, mut seen) = (BUDGET, FxHashSet::default());
    let mut pending = vec![reader];
    while let Some(instruction) = pending.pop() {
        if instruction == earlier {
            continue;
        }
        budget = budget.checked_sub(1).ok_or(Blocker::OutOfBudget)?;
        if let Some(reason) = aliases.may_disturb(function, instruction, reader) {
            return Err(Blocker::Clobber(instruction, reason));
        }
        match function.previous(instruction) {
            Some(previous) => pending.push(previous),
            None => {
                let predecessors =
                    function.predecessors(function.block_of(instruction).ok_or(Blocker::First)?);
                pending.extend(
                    predecessors
                        .iter()
                        .filter(|&&it| seen.insert(it))
                        .map(|&it| function.terminator(it)),
                );
            }
        }
    }
    Ok(())
}
