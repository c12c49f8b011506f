//! Building SSA form for one variable: given where it is set, which value reaches each use?
//!
//! Every block between a use and the definitions is first imagined to begin with a phi. A phi
//! whose inputs are all one value, or itself, is that value; when no more fall, the survivors are
//! made real. This is the method of Aycock and Horspool, confined to where the variable is live.

use super::shortcuts::Shortcuts;
use super::surgery::top;
use crate::ir::*;
use crate::source::Name;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

pub struct Reaching {
    ty: Type,
    origin: Origin,
    name: Option<Name>,
    at_end: FxHashMap<Block, Value>,
    /// The phis that have been made.
    pub phis: Vec<Value>,
}

/// One step in the life of a variable that is leaving memory.
#[derive(Clone, Copy)]
pub enum Event {
    Set(Block, Value),
    /// A load, which is to be replaced by the variable's value.
    Get(Value),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Input {
    Known(Value),
    /// Whatever the variable holds on entry to this block.
    Entering(Block),
}

/// The blocks on entry to which a variable is live.
struct Region {
    /// Those that have an imagined phi, each after its predecessors as far as cycles allow.
    joins: Vec<Block>,
    /// What each block is entered with. One that has an imagined phi stands for itself.
    inputs: FxHashMap<Block, Input>,
}

impl Reaching {
    pub fn new(ty: Type, origin: Origin, name: Option<Name>) -> Reaching {
        Reaching { ty, origin, name, at_end: FxHashMap::default(), phis: Vec::new() }
    }

    /// For a variable with the type, origin and name of `value`.
    pub fn like(function: &Function, value: Value) -> Reaching {
        let Instruction { ty, origin, name, .. } = &function[value];
        Reaching::new(*ty, origin.clone(), name.clone())
    }

    /// Says that the variable holds `value` at the end of `block`.
    pub fn define(&mut self, block: Block, value: Value) {
        self.at_end.insert(block, value);
    }

    pub fn at_end_of(&mut self, function: &mut Function, block: Block) -> Value {
        let defined = self.at_end.get(&block).copied();
        defined.unwrap_or_else(|| self.on_entry(function, &[block])[&block])
    }

    /// Replaces and removes each load. The events of one block must be in their order.
    pub fn replace_loads(
        &mut self,
        function: &mut Function,
        events: &[Event],
        shortcuts: Option<&Shortcuts>,
    ) {
        let mut loads = Vec::new();
        for &event in events {
            match event {
                Event::Set(block, value) => self.define(block, value),
                Event::Get(load) => {
                    let block = function.block_of(load).expect("a load is replaced only once");
                    loads.push((load, block, self.at_end.get(&block).copied()));
                }
            }
        }
        let exposed: Vec<Block> = loads.iter().filter(|it| it.2.is_none()).map(|it| it.1).collect();
        let region = self.live_region(function, &exposed, shortcuts);
        let entering = self.solve(function, &exposed, region);
        for (load, block, local) in loads {
            let value = local.unwrap_or_else(|| entering[&block]);
            function.replace(load, function.successor_of(value));
        }
    }

    /// Makes each use of `original` take whichever definition reaches it.
    pub fn repair_uses(&mut self, function: &mut Function, original: Value) {
        let users = function.users(original);
        let sites = users.iter().flat_map(|&user| function.use_sites(user, original));
        let exposed: Vec<Block> = sites.filter(|site| !self.at_end.contains_key(site)).collect();
        if exposed.is_empty() {
            return;
        }
        let entering = self.on_entry(function, &exposed);
        let reaching =
            |site, used| entering.get(&site).copied().filter(|_| used == original).unwrap_or(used);
        for user in users {
            let home = function.block_of(user).expect("a user is in a block");
            function.edit(user, |op| match op {
                Op::Phi(incoming) => incoming.iter_mut().for_each(|it| it.1 = reaching(it.0, it.1)),
                op => op.map_operands(|used| reaching(home, used)),
            });
        }
    }

    /// The value that the variable holds on entry to each of `blocks`.
    pub fn on_entry(
        &mut self,
        function: &mut Function,
        blocks: &[Block],
    ) -> FxHashMap<Block, Value> {
        let region = self.live_region(function, blocks, None);
        self.solve(function, blocks, region)
    }

    fn solve(
        &mut self,
        function: &mut Function,
        blocks: &[Block],
        Region { mut joins, mut inputs }: Region,
    ) -> FxHashMap<Block, Value> {
        loop {
            let before = joins.len();
            joins.retain(|&block| !self.collapse(function, &mut inputs, block));
            if joins.len() == before {
                break;
            }
        }
        let phis: Vec<Value> = joins.iter().map(|&block| self.empty_phi(function, block)).collect();
        inputs.extend(joins.iter().zip(&phis).map(|(&block, &phi)| (block, Input::Known(phi))));
        let mut value_of = |input| match resolve(&mut inputs, input) {
            Input::Known(value) => value,
            Input::Entering(_) => unreachable!("every surviving join has a phi"),
        };
        for (&block, &phi) in joins.iter().zip(&phis) {
            for from in function.predecessors(block).to_vec() {
                function.add_incoming(phi, from, value_of(self.leaving(from)));
            }
        }
        self.phis.extend(phis);
        blocks.iter().map(|&block| (block, value_of(Input::Entering(block)))).collect()
    }

    fn leaving(&self, block: Block) -> Input {
        self.at_end.get(&block).map_or(Input::Entering(block), |&value| Input::Known(value))
    }

    fn live_region(
        &self,
        function: &Function,
        uses: &[Block],
        shortcuts: Option<&Shortcuts>,
    ) -> Region {
        let skip = shortcuts.map(|it| it.avoiding(self.at_end.keys().copied()));
        let (mut joins, mut inputs) = (Vec::new(), FxHashMap::default());
        let mut pending: Vec<(Block, bool)> = uses.iter().rev().map(|&it| (it, false)).collect();
        while let Some((block, is_explored)) = pending.pop() {
            if is_explored {
                joins.push(block);
            } else if let Entry::Vacant(input) = inputs.entry(block) {
                let above = skip.as_ref().map_or(block, |skip| skip(block));
                input.insert(Input::Entering(above));
                if above != block {
                    pending.push((above, false));
                    continue;
                }
                pending.push((block, true));
                let open =
                    function.predecessors(block).iter().filter(|it| !self.at_end.contains_key(it));
                pending.extend(open.map(|&from| (from, false)));
            }
        }
        Region { joins, inputs }
    }

    /// Drops the imagined phi of `block` if it has only one input.
    fn collapse(
        &self,
        function: &mut Function,
        inputs: &mut FxHashMap<Block, Input>,
        block: Block,
    ) -> bool {
        let mut only = None;
        for &from in function.predecessors(block) {
            let input = resolve(inputs, self.leaving(from));
            if input != Input::Entering(block) && *only.get_or_insert(input) != input {
                return false;
            }
        }
        inputs.insert(block, only.unwrap_or_else(|| Input::Known(function.undef(self.ty))));
        true
    }

    fn empty_phi(&self, function: &mut Function, block: Block) -> Value {
        let at = function.first(block).map_or_else(|| top(function, block), Position::Before);
        let phi = function.insert(at, Op::Phi(Vec::new()), self.ty, self.origin.clone());
        self.name.iter().for_each(|name| function.set_name(phi, name.clone()));
        phi
    }
}

/// Follows dropped phis to what they stand for, and shortens the way for next time.
fn resolve(inputs: &mut FxHashMap<Block, Input>, mut start: Input) -> Input {
    let mut end = start;
    while let Input::Entering(block) = end
        && inputs[&block] != end
    {
        end = inputs[&block];
    }
    while let Input::Entering(block) = start
        && start != end
    {
        start = inputs.insert(block, end).unwrap_or(end);
    }
    end
}
