//! Promotion of memory to registers.
//!
//! A variable that is only ever loaded and stored whole, by name, cannot be reached through any
//! pointer. Each load must then see the latest store, so it is replaced by the stored value, and the
//! variable needs no slot.
//!
//! A load that follows a store in its own block is easy. For the others, [`SsaBuilder`] places phis
//! by the method of Aycock and Horspool:
//!
//! 1. Walk back from the loads to the stores. Suppose that every block on the way begins with a phi.
//! 2. A phi whose inputs are all one value, or the phi itself, is *trivial*: it is that value.
//!    Drop trivial phis until none is left.
//! 3. Insert those that survive.
//!
//! A variable stays in memory if it is volatile or its address is used for anything else. One that
//! is accessed in parts is left to [`sroa`](super::sroa).

use super::Context;
use super::support::shortcuts::Shortcuts;
use super::support::slots::{self, allocas, is_aggregate, pinned_by};
use super::support::surgery::top;
use base::source::Name;
use ir::flow::Cfg;
use ir::*;
use rustc_hash::FxHashMap;

/// Whether a variable can live in a register.
pub enum Promotability {
    /// It is always accessed whole, as this type.
    Scalar(Type),
    /// This use keeps it in memory.
    PinnedBy(Value),
}

/// What one access does to a variable that is leaving memory.
#[derive(Clone, Copy)]
pub enum Occurrence {
    /// From here to the end of the block, or the next definition, it holds this value.
    Definition(Block, Value),
    /// A load, which is to be replaced by the value.
    Use(Value),
}

pub fn run(function: &mut Function, context: &Context) {
    let mut variables = Vec::new();
    for alloca in allocas(function) {
        match promotability(function, alloca) {
            Promotability::Scalar(ty) => variables.push((alloca, ty)),
            Promotability::PinnedBy(user) => explain(function, context, alloca, user),
        }
    }
    if variables.is_empty() {
        return;
    }
    let cfg = Cfg::new(function);
    let shortcuts = Shortcuts::new(function, &cfg);
    let promoted = variables.iter().map(|&(alloca, _)| alloca);
    let accesses = slots::accesses(function, cfg.reverse_postorder(), promoted);
    for (alloca, ty) in variables {
        context.passed(function, alloca, |name| {
            format!("{name} is kept in a register and needs no slot")
        });
        promote(function, alloca, ty, &accesses[&alloca], &shortcuts);
    }
}

pub fn promotability(function: &Function, alloca: Value) -> Promotability {
    let mut only_type = None;
    for user in function.users(alloca) {
        let ty = match &function[user].op {
            Op::Load { access, .. } if access.is_plain() => function[user].ty,
            Op::Store { value, access, .. } if access.is_plain() && *value != alloca => {
                function[*value].ty
            }
            Op::LifetimeStart(_) | Op::LifetimeEnd(_) => continue,
            _ => return Promotability::PinnedBy(user),
        };
        if only_type.is_some_and(|earlier| earlier != ty) {
            return Promotability::PinnedBy(user);
        }
        only_type = Some(ty);
    }
    // For one that is never accessed, any type will do.
    Promotability::Scalar(only_type.unwrap_or(Type::I8))
}

fn promote(
    function: &mut Function,
    alloca: Value,
    ty: Type,
    accesses: &[Value],
    shortcuts: &Shortcuts,
) {
    let Op::Alloca { variable, .. } = function[alloca].op else { return };
    let (name, undef) = (slots::name_of(function, alloca), function.undef(ty));
    let (mut occurrences, mut stored) = (Vec::new(), Vec::new());
    for &access in accesses {
        let value = match function[access].op {
            Op::Load { .. } => {
                occurrences.push(Occurrence::Use(access));
                continue;
            }
            Op::Store { value, .. } => value,
            // Where its scope begins or ends, a variable loses its value.
            _ => undef,
        };
        let block = function.block_of(access).expect("an access belongs to one variable");
        occurrences.push(Occurrence::Definition(block, value));
        if value != undef {
            stored.push(value);
        }
        function.remove(access);
    }
    let mut builder = SsaBuilder::new(ty, function[alloca].origin.clone(), name.clone());
    builder.replace_loads(function, &occurrences, shortcuts);
    function.remove(alloca);

    // The rest is for people: listings name these values after the variable, and a debugger finds it in them.
    for &value in &stored {
        if let Some(name) = &name
            && function[value].name.is_none()
            && function.block_of(value).is_some()
        {
            function.set_name(value, name.clone());
        }
    }
    if let Some(variable) = variable {
        function.variables[variable].values.extend(stored.into_iter().chain(builder.phis));
    }
}

fn explain(function: &Function, context: &Context, alloca: Value, user: Value) {
    if !is_aggregate(function, alloca) {
        context.missed(function, alloca, |name| {
            format!("{name} stays in memory: {}", pinned_by(function, context, user))
        });
    }
}

/// Builds SSA form for one variable: given where it is defined, which value reaches each use? Other
/// passes use it too, whenever they make a variable of their own.
pub struct SsaBuilder {
    ty: Type,
    origin: Origin,
    name: Option<Name>,
    /// What the variable holds at the end of each block that defines it.
    pub(super) definitions: FxHashMap<Block, Value>,
    /// The phis that have been inserted.
    phis: Vec<Value>,
}

/// What the variable holds at some point, while the phis are only supposed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Known(Value),
    /// Whatever it holds on entry to this block.
    OnEntryTo(Block),
}

/// The content on entry to each block where the variable is live. A block whose phi still stands
/// maps to itself.
type Entries = FxHashMap<Block, Content>;

impl SsaBuilder {
    pub fn new(ty: Type, origin: Origin, name: Option<Name>) -> SsaBuilder {
        SsaBuilder { ty, origin, name, definitions: FxHashMap::default(), phis: Vec::new() }
    }

    /// Says that the variable holds `value` at the end of `block`.
    pub fn define(&mut self, block: Block, value: Value) {
        self.definitions.insert(block, value);
    }

    /// Replaces and removes each load. The occurrences in one block must be in their order.
    pub fn replace_loads(
        &mut self,
        function: &mut Function,
        occurrences: &[Occurrence],
        shortcuts: &Shortcuts,
    ) {
        // Each load, with its block and the definition before it there.
        let mut loads = Vec::new();
        let mut live_in = Vec::new();
        for &occurrence in occurrences {
            match occurrence {
                Occurrence::Definition(block, value) => self.define(block, value),
                Occurrence::Use(load) => {
                    let block = function.block_of(load).expect("a load is replaced only once");
                    let local = self.definitions.get(&block).copied();
                    if local.is_none() {
                        live_in.push(block);
                    }
                    loads.push((load, block, local));
                }
            }
        }
        let on_entry = self.values_on_entry(function, &live_in, shortcuts);
        for (load, block, local) in loads {
            let value = local.unwrap_or_else(|| on_entry[&block]);
            // That value may itself be a load that has just been replaced.
            function.replace(load, function.successor_of(value));
        }
    }

    /// The value that the variable holds on entry to each of `blocks`.
    pub fn values_on_entry(
        &mut self,
        function: &mut Function,
        blocks: &[Block],
        shortcuts: &Shortcuts,
    ) -> FxHashMap<Block, Value> {
        let (mut phi_blocks, mut entries) = self.suppose_phis(function, blocks, shortcuts);
        loop {
            let before = phi_blocks.len();
            phi_blocks.retain(|&block| !self.drop_if_trivial(function, &mut entries, block));
            if phi_blocks.len() == before {
                break;
            }
        }
        self.insert_phis(function, &mut entries, &phi_blocks);
        blocks
            .iter()
            .map(|&block| (block, value_of(&mut entries, Content::OnEntryTo(block))))
            .collect()
    }

    /// Step 1. Each block comes after its predecessors, as far as cycles allow.
    fn suppose_phis(
        &self,
        function: &Function,
        uses: &[Block],
        shortcuts: &Shortcuts,
    ) -> (Vec<Block>, Entries) {
        enum Visit {
            Enter(Block),
            Leave(Block),
        }
        let highest_alike = shortcuts.avoiding(self.definitions.keys().copied());
        let (mut phi_blocks, mut entries) = (Vec::new(), Entries::default());
        let mut stack: Vec<Visit> = uses.iter().rev().map(|&block| Visit::Enter(block)).collect();
        while let Some(visit) = stack.pop() {
            match visit {
                Visit::Leave(block) => phi_blocks.push(block),
                Visit::Enter(block) if entries.contains_key(&block) => {}
                Visit::Enter(block) => {
                    let dominator = highest_alike(block);
                    entries.insert(block, Content::OnEntryTo(dominator));
                    if dominator != block {
                        stack.push(Visit::Enter(dominator));
                        continue;
                    }
                    stack.push(Visit::Leave(block));
                    for &predecessor in function.predecessors(block) {
                        if !self.definitions.contains_key(&predecessor) {
                            stack.push(Visit::Enter(predecessor));
                        }
                    }
                }
            }
        }
        (phi_blocks, entries)
    }

    /// Step 2. A phi with no input at all is reached by no store.
    fn drop_if_trivial(
        &self,
        function: &mut Function,
        entries: &mut Entries,
        block: Block,
    ) -> bool {
        let mut only_input = None;
        for &predecessor in function.predecessors(block) {
            let input = resolve(entries, self.at_end(predecessor));
            if input == Content::OnEntryTo(block) {
                continue;
            }
            if only_input.is_some_and(|other| other != input) {
                return false;
            }
            only_input = Some(input);
        }
        entries
            .insert(block, only_input.unwrap_or_else(|| Content::Known(function.undef(self.ty))));
        true
    }

    /// Step 3. All are made before any is filled in, since they may be each other's inputs.
    fn insert_phis(&mut self, function: &mut Function, entries: &mut Entries, blocks: &[Block]) {
        let mut phis = Vec::new();
        for &block in blocks {
            let position =
                function.first(block).map_or_else(|| top(function, block), Position::Before);
            let phi = function.insert(position, Op::Phi(Vec::new()), self.ty, self.origin.clone());
            if let Some(name) = &self.name {
                function.set_name(phi, name.clone());
            }
            entries.insert(block, Content::Known(phi));
            phis.push(phi);
        }
        for (&block, &phi) in blocks.iter().zip(&phis) {
            for predecessor in function.predecessors(block).to_vec() {
                function.add_incoming(
                    phi,
                    predecessor,
                    value_of(entries, self.at_end(predecessor)),
                );
            }
        }
        self.phis.extend(phis);
    }

    fn at_end(&self, block: Block) -> Content {
        self.definitions
            .get(&block)
            .map_or(Content::OnEntryTo(block), |&value| Content::Known(value))
    }
}

fn value_of(entries: &mut Entries, content: Content) -> Value {
    match resolve(entries, content) {
        Content::Known(value) => value,
        Content::OnEntryTo(_) => unreachable!("every surviving phi has been inserted"),
    }
}

/// Follows dropped phis to what they stand for and, as union-find does, shortens the way.
fn resolve(entries: &mut Entries, mut start: Content) -> Content {
    let mut end = start;
    while let Content::OnEntryTo(block) = end
        && entries[&block] != end
    {
        end = entries[&block];
    }
    while let Content::OnEntryTo(block) = start
        && start != end
    {
        start = entries.insert(block, end).unwrap_or(end);
    }
    end
}
