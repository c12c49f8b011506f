//! Changing a function's instructions, while keeping its lists of uses and of edges true.

use super::{Block, Function, Instruction, Links, Position, UseList, Value};
use crate::{Op, Origin, Type};
use base::source::Name;
use smallvec::SmallVec;

impl Function {
    pub fn insert(&mut self, at: Position, op: Op, ty: Type, origin: Origin) -> Value {
        let instruction = self.create(op, ty, origin);
        self.link(instruction, at);
        self.add_uses(instruction);
        instruction
    }

    /// Removes an instruction. Whatever still uses it must be removed or changed too.
    pub fn remove(&mut self, instruction: Value) {
        self.drop_uses(instruction);
        self.unlink(instruction);
    }

    pub fn move_to(&mut self, instruction: Value, to: Position) {
        self.unlink(instruction);
        self.link(instruction, to);
    }

    /// Changes an instruction's operation in place. Its type, origin and users stay.
    pub fn edit(&mut self, instruction: Value, change: impl FnOnce(&mut Op)) {
        let before = self[instruction].op.operands();
        self.drop_uses(instruction);
        self.drop_edges(instruction);
        change(&mut self.values[instruction].op);
        self.add_edges(instruction);
        for (index, operand) in self[instruction].op.operands().into_iter().enumerate() {
            let used = &mut self.uses[operand];
            used.count += 1;
            if before.get(index) != Some(&operand) {
                used.users.push(instruction);
            }
        }
    }

    pub fn set_op(&mut self, instruction: Value, op: Op) {
        self.edit(instruction, |old| *old = op);
    }

    /// Tells the phis of `block` that what came from `old` now comes from `new`.
    pub fn rename_incoming(&mut self, block: Block, old: Block, new: Block) {
        for phi in self.phis(block).collect::<Vec<_>>() {
            self.values[phi].op.map_blocks(|from| if from == old { new } else { from });
        }
    }

    /// Gives `phi` an entry for a new predecessor.
    pub fn add_incoming(&mut self, phi: Value, from: Block, value: Value) {
        if let Op::Phi(incoming) = &mut self.values[phi].op {
            incoming.push((from, value));
            self.add_use(phi, value);
        }
    }

    /// Takes the entries for `from` out of the phis of `block`.
    pub fn remove_incoming(&mut self, block: Block, from: Block) {
        for phi in self.phis(block).collect::<Vec<_>>() {
            let Op::Phi(incoming) = &mut self.values[phi].op else { continue };
            if let Some(index) = incoming.iter().position(|entry| entry.0 == from) {
                let (_, value) = incoming.remove(index);
                self.uses[value].count -= 1;
            }
        }
    }

    pub fn set_name(&mut self, value: Value, name: Name) {
        self.values[value].name = Some(name);
    }

    /// Makes one user of `old` use `new` instead.
    pub fn replace_operand(&mut self, user: Value, old: Value, new: Value) {
        let Op::Phi(incoming) = &mut self.values[user].op else {
            return self
                .edit(user, |op| op.map_operands(|used| if used == old { new } else { used }));
        };
        // A phi may have thousands of other operands, each of which `edit` would visit.
        let mut replaced = 0;
        for (_, used) in incoming.iter_mut().filter(|entry| entry.1 == old) {
            *used = new;
            replaced += 1;
        }
        self.uses[old].count -= replaced;
        (0..replaced).for_each(|_| self.add_use(user, new));
        self.revision += 1;
    }

    /// Makes `from` jump to `new` wherever it jumped to `old`. Phis are the caller's to mend.
    pub fn redirect(&mut self, from: Block, old: Block, new: Block) {
        let terminator = self.terminator(from);
        let rename = |op: &mut Op| op.map_blocks(|to| if to == old { new } else { to });
        let switch @ Op::Switch { .. } = &mut self.values[terminator].op else {
            return self.edit(terminator, rename);
        };
        // A switch may have thousands of other edges, each of which `edit` would visit.
        rename(switch);
        self.drop_edge(from, old);
        self.copy_successors(from);
        if !self.predecessors(new).contains(&from) {
            self.blocks[new].predecessors.push(from);
        }
        self.revision += 1;
    }

    /// Makes every user of `old` use `new` instead.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        if old == new {
            return;
        }
        for user in self.users(old) {
            self.replace_operand(user, old, new);
        }
        self.uses[old].users.clear();
        self.uses[old].replacement = Some(new);
    }

    /// Makes every user of the instruction `old` use `new`, and removes `old`.
    pub fn replace(&mut self, old: Value, new: Value) {
        self.replace_uses(old, new);
        self.remove(old);
    }

    pub(super) fn create(&mut self, op: Op, ty: Type, origin: Origin) -> Value {
        self.links.push(Links::default());
        self.uses.push(UseList::default());
        self.values.push(Instruction { op, ty, origin, name: None })
    }

    fn add_uses(&mut self, user: Value) {
        for operand in self[user].op.operands() {
            self.add_use(user, operand);
        }
    }

    fn add_use(&mut self, user: Value, operand: Value) {
        self.uses[operand].count += 1;
        self.uses[operand].users.push(user);
    }

    fn drop_uses(&mut self, user: Value) {
        for operand in self[user].op.operands() {
            self.uses[operand].count -= 1;
        }
    }

    /// The distinct edges that `instruction` makes, each as its source and its target.
    fn edges(&self, instruction: Value) -> impl Iterator<Item = (Block, Block)> + use<> {
        let (block, mut targets) = (self.block_of(instruction), self[instruction].op.successors());
        targets.sort_unstable();
        targets.dedup();
        block.iter().copied().cycle().zip(targets).collect::<SmallVec<[_; 2]>>().into_iter()
    }

    fn add_edges(&mut self, instruction: Value) {
        self.revision += 1;
        if self[instruction].op.is_terminator() {
            self.edges(instruction).for_each(|(from, to)| self.blocks[to].predecessors.push(from));
            if let Some(block) = self.block_of(instruction) {
                self.copy_successors(block);
            }
        }
    }

    fn copy_successors(&mut self, block: Block) {
        let successors = self.last(block).map(|last| self[last].op.successors());
        self.blocks[block].successors = successors.unwrap_or_default();
    }

    fn drop_edges(&mut self, instruction: Value) {
        self.revision += 1;
        if self[instruction].op.is_terminator() {
            self.edges(instruction).for_each(|(from, to)| self.drop_edge(from, to));
        }
    }

    fn drop_edge(&mut self, from: Block, to: Block) {
        let predecessors = &mut self.blocks[to].predecessors;
        let index = predecessors.iter().rposition(|&known| known == from);
        predecessors.swap_remove(index.expect("every edge is recorded"));
    }

    fn link(&mut self, instruction: Value, at: Position) {
        let (block, previous, next) = match at {
            Position::End(block) => (block, self.last(block), None),
            Position::Before(next) => {
                let block = self.block_of(next).expect("a position is inside a block");
                (block, self.previous(next), Some(next))
            }
        };
        self.links[instruction].block = block.into();
        self.join(block, previous, Some(instruction));
        self.join(block, Some(instruction), next);
        self.add_edges(instruction);
    }

    fn unlink(&mut self, instruction: Value) {
        self.drop_edges(instruction);
        let Links { block, previous, next } = &mut self.links[instruction];
        let block = block.take().expect("an instruction is removed only once");
        let (previous, next) = (previous.expand(), next.expand());
        self.join(block, previous, next);
        if next.is_none() {
            self.copy_successors(block);
        }
    }

    /// Makes two instructions neighbours. `None` stands for that end of the block.
    fn join(&mut self, block: Block, earlier: Option<Value>, later: Option<Value>) {
        match earlier {
            Some(earlier) => self.links[earlier].next = later.into(),
            None => self.blocks[block].first = later,
        }
        match later {
            Some(later) => self.links[later].previous = earlier.into(),
            None => self.blocks[block].last = earlier,
        }
    }
}
