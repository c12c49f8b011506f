//! A function's body: blocks of instructions, and who uses whom.
//!
//! Values and blocks are indices into arenas and are never reused, so a handle means the same thing
//! before and after a pass. Every change goes through a method that keeps the use lists true.

use super::{Annotation, FloatBits, Op, Origin, Signature, Symbol, Type};
use crate::source::{Name, Span};
use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::Index;

/// A constant, a parameter, or an instruction together with its result.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "%");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "block");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(u32);
entity_impl!(VariableId, "variable");

/// A local variable or parameter of the source program.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    /// Its name in its declaration.
    pub origin: Origin,
    pub is_parameter: bool,
    /// The values that it has held since it left memory. See [`Function::successor_of`].
    pub values: Vec<Value>,
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub ty: Type,
    pub origin: Origin,
    /// A hint for the text form, usually a variable's name.
    pub name: Option<Name>,
    block: Option<Block>,
    previous: Option<Value>,
    next: Option<Value>,
    use_count: u32,
    /// Everything that has ever used this value. Removing one entry would cost a search, so stale
    /// ones are dropped on reading instead.
    users: SmallVec<[Value; 4]>,
    replacement: Option<Value>,
}

#[derive(Clone, Debug)]
struct BlockData {
    name: Name,
    first: Option<Value>,
    last: Option<Value>,
    predecessors: SmallVec<[Block; 2]>,
    removed: bool,
}

/// A place to put an instruction.
#[derive(Clone, Copy, Debug)]
pub enum Position {
    Before(Value),
    End(Block),
}

#[derive(Clone, Debug)]
pub struct Function {
    pub symbol: Symbol,
    pub signature: Signature,
    /// The function's name in its definition.
    pub span: Span,
    pub variables: PrimaryMap<VariableId, Variable>,
    /// Each loop statement, whole, in source order. [`Op::Iteration`] indexes this.
    pub loops: Vec<Span>,
    /// How many [`Restriction`](super::Restriction) scopes have been given out.
    pub restrict_scopes: u32,
    /// Empty unless the function is compiled for the abstract machine.
    pub annotations: FxHashMap<Value, Annotation>,
    parameters: Vec<Value>,
    values: PrimaryMap<Value, Instruction>,
    blocks: PrimaryMap<Block, BlockData>,
    constants: FxHashMap<(Type, Op), Value>,
    revision: u64,
}

impl Index<Value> for Function {
    type Output = Instruction;

    fn index(&self, value: Value) -> &Instruction {
        &self.values[value]
    }
}

impl Function {
    /// A function with an empty entry block.
    pub fn new(symbol: Symbol, signature: Signature, span: Span) -> Function {
        let mut function = Function {
            symbol,
            signature: signature.clone(),
            span,
            variables: PrimaryMap::new(),
            loops: Vec::new(),
            restrict_scopes: 0,
            annotations: FxHashMap::default(),
            parameters: Vec::new(),
            values: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            constants: FxHashMap::default(),
            revision: 0,
        };
        for (index, parameter) in (0..).zip(signature.parameters) {
            let value = function.create(Op::Parameter(index), parameter.ty, Origin::user(span));
            function.parameters.push(value);
        }
        function.add_block("entry");
        function
    }

    pub fn parameters(&self) -> &[Value] {
        &self.parameters
    }

    /// How many values have ever been made, for sizing side tables.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// How many blocks have ever been made.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// A number that grows whenever an instruction is added, moved, changed or removed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    // Constants.

    /// The one value that stands for the constant `op`.
    pub fn constant(&mut self, ty: Type, op: Op) -> Value {
        let key = (ty, op);
        if let Some(&value) = self.constants.get(&key) {
            return value;
        }
        let value = self.create(key.1.clone(), ty, Origin::user(self.span));
        self.constants.insert(key, value);
        value
    }

    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        self.constant(ty, Op::Int(ty.signed(value)))
    }

    pub fn truth(&mut self, holds: bool) -> Value {
        self.int(Type::I1, holds.into())
    }

    pub fn float(&mut self, ty: Type, bits: u128) -> Value {
        self.constant(ty, Op::Float(FloatBits(bits)))
    }

    /// The value of type `ty` whose bits are all zero.
    pub fn zero(&mut self, ty: Type) -> Value {
        if ty.is_float() { self.float(ty, 0) } else { self.int(ty, 0) }
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.constant(ty, Op::Undef)
    }

    pub fn address_of(&mut self, symbol: Symbol) -> Value {
        self.constant(Type::Ptr, Op::Symbol(symbol))
    }

    /// Each symbol that the function has ever named, with the constant that is its address.
    pub fn symbols(&self) -> impl Iterator<Item = (Symbol, Value)> {
        self.constants.values().filter_map(|&value| Some((self.as_symbol(value)?, value)))
    }

    pub fn as_int(&self, value: Value) -> Option<i64> {
        if let Op::Int(int) = self[value].op { Some(int) } else { None }
    }

    pub fn as_symbol(&self, value: Value) -> Option<Symbol> {
        if let Op::Symbol(symbol) = self[value].op { Some(symbol) } else { None }
    }

    // Blocks.

    /// The first block. Nothing jumps to it.
    pub fn entry(&self) -> Block {
        Block(0)
    }

    /// Adds an empty block. `name` says what it is for, such as `for.body`.
    pub fn add_block(&mut self, name: impl Into<Name>) -> Block {
        let (name, predecessors) = (name.into(), SmallVec::new());
        self.blocks.push(BlockData { name, first: None, last: None, predecessors, removed: false })
    }

    /// Removes a block and its instructions. Jumps and phis that name it are the caller's to mend.
    pub fn remove_block(&mut self, block: Block) {
        while let Some(last) = self.blocks[block].last {
            self.remove(last);
        }
        self.blocks[block].removed = true;
    }

    /// The blocks in the order they were made, which has no meaning.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> {
        self.blocks.iter().filter(|(_, data)| !data.removed).map(|(block, _)| block)
    }

    pub fn has_block(&self, block: Block) -> bool {
        !self.blocks[block].removed
    }

    pub fn block_name(&self, block: Block) -> &Name {
        &self.blocks[block].name
    }

    /// The last instruction of a finished block.
    pub fn terminator(&self, block: Block) -> Value {
        self.last(block).expect("a finished block has a terminator")
    }

    pub fn successors(&self, block: Block) -> SmallVec<[Block; 2]> {
        self[self.terminator(block)].op.successors()
    }

    /// The blocks that jump to `block` now, each once, whether or not they can run.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.blocks[block].predecessors
    }

    // Walking.

    /// `None` for a constant, a parameter or a removed instruction.
    pub fn block_of(&self, value: Value) -> Option<Block> {
        self[value].block
    }

    pub fn first(&self, block: Block) -> Option<Value> {
        self.blocks[block].first
    }

    pub fn last(&self, block: Block) -> Option<Value> {
        self.blocks[block].last
    }

    pub fn next(&self, instruction: Value) -> Option<Value> {
        self[instruction].next
    }

    pub fn previous(&self, instruction: Value) -> Option<Value> {
        self[instruction].previous
    }

    pub fn instructions(&self, block: Block) -> impl Iterator<Item = Value> {
        std::iter::successors(self.first(block), |&value| self.next(value))
    }

    pub fn instructions_backwards(&self, block: Block) -> impl Iterator<Item = Value> {
        std::iter::successors(self.last(block), |&value| self.previous(value))
    }

    pub fn all_instructions(&self) -> impl Iterator<Item = Value> {
        self.blocks().flat_map(|block| self.instructions(block))
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Value> {
        self.instructions(block).take_while(|&value| matches!(self[value].op, Op::Phi(_)))
    }

    /// The value that `phi` takes when control comes from `predecessor`.
    pub fn incoming(&self, phi: Value, predecessor: Block) -> Option<Value> {
        let Op::Phi(incoming) = &self[phi].op else { return None };
        incoming.iter().find(|entry| entry.0 == predecessor).map(|entry| entry.1)
    }

    // Uses.

    /// How many operands name `value`.
    pub fn use_count(&self, value: Value) -> u32 {
        self[value].use_count
    }

    /// The instructions that use `value`, each once, oldest first.
    pub fn users(&self, value: Value) -> Vec<Value> {
        let mut users = self[value].users.to_vec();
        users.sort_unstable();
        users.dedup();
        users.retain(|&user| {
            self[user].block.is_some() && self[user].op.operands().contains(&value)
        });
        users
    }

    /// The blocks where `user` needs `value`. A phi needs it at the end of a predecessor.
    pub fn use_sites(&self, user: Value, value: Value) -> SmallVec<[Block; 2]> {
        match &self[user].op {
            Op::Phi(incoming) => {
                incoming.iter().filter(|it| it.1 == value).map(|it| it.0).collect()
            }
            _ => self.block_of(user).into_iter().collect(),
        }
    }

    /// What stands for `value` now, following every [`Function::replace_uses`] since it was made.
    pub fn successor_of(&self, mut value: Value) -> Value {
        while let (None, Some(replacement)) = (self[value].block, self[value].replacement) {
            value = replacement;
        }
        value
    }

    // Changing.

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
            let used = &mut self.values[operand];
            used.use_count += 1;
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
                self.values[value].use_count -= 1;
            }
        }
    }

    pub fn set_name(&mut self, value: Value, name: Name) {
        self.values[value].name = Some(name);
    }

    /// Makes one user of `old` use `new` instead.
    pub fn replace_operand(&mut self, user: Value, old: Value, new: Value) {
        self.edit(user, |op| op.map_operands(|used| if used == old { new } else { used }));
    }

    /// Makes every user of `old` use `new` instead.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        if old == new {
            return;
        }
        for user in self.users(old) {
            self.replace_operand(user, old, new);
        }
        self.values[old].users.clear();
        self.values[old].replacement = Some(new);
    }

    /// Makes every user of the instruction `old` use `new`, and removes `old`.
    pub fn replace(&mut self, old: Value, new: Value) {
        self.replace_uses(old, new);
        self.remove(old);
    }

    fn create(&mut self, op: Op, ty: Type, origin: Origin) -> Value {
        self.values.push(Instruction {
            op,
            ty,
            origin,
            name: None,
            block: None,
            previous: None,
            next: None,
            use_count: 0,
            users: SmallVec::new(),
            replacement: None,
        })
    }

    fn add_uses(&mut self, user: Value) {
        for operand in self[user].op.operands() {
            self.add_use(user, operand);
        }
    }

    fn add_use(&mut self, user: Value, operand: Value) {
        self.values[operand].use_count += 1;
        self.values[operand].users.push(user);
    }

    fn drop_uses(&mut self, user: Value) {
        for operand in self[user].op.operands() {
            self.values[operand].use_count -= 1;
        }
    }

    /// The distinct edges that `instruction` makes, each as its source and its target.
    fn edges(&self, instruction: Value) -> impl Iterator<Item = (Block, Block)> + use<> {
        let Instruction { op, block, .. } = &self[instruction];
        let mut targets = op.successors();
        targets.sort_unstable();
        targets.dedup();
        block.iter().copied().cycle().zip(targets).collect::<SmallVec<[_; 2]>>().into_iter()
    }

    fn add_edges(&mut self, instruction: Value) {
        self.revision += 1;
        if self[instruction].op.is_terminator() {
            self.edges(instruction).for_each(|(from, to)| self.blocks[to].predecessors.push(from));
        }
    }

    fn drop_edges(&mut self, instruction: Value) {
        self.revision += 1;
        if !self[instruction].op.is_terminator() {
            return;
        }
        for (from, to) in self.edges(instruction) {
            let predecessors = &mut self.blocks[to].predecessors;
            let index = predecessors.iter().rposition(|&known| known == from);
            predecessors.swap_remove(index.expect("every edge is recorded"));
        }
    }

    fn link(&mut self, instruction: Value, at: Position) {
        let (block, previous, next) = match at {
            Position::End(block) => (block, self.last(block), None),
            Position::Before(next) => {
                let block = self[next].block.expect("a position is inside a block");
                (block, self[next].previous, Some(next))
            }
        };
        self.values[instruction].block = Some(block);
        self.join(block, previous, Some(instruction));
        self.join(block, Some(instruction), next);
        self.add_edges(instruction);
    }

    fn unlink(&mut self, instruction: Value) {
        self.drop_edges(instruction);
        let Instruction { block, previous, next, .. } = &mut self.values[instruction];
        let block = block.take().expect("an instruction is removed only once");
        let (previous, next) = (*previous, *next);
        self.join(block, previous, next);
    }

    /// Makes two instructions neighbours. `None` stands for that end of the block.
    fn join(&mut self, block: Block, earlier: Option<Value>, later: Option<Value>) {
        match earlier {
            Some(earlier) => self.values[earlier].next = later,
            None => self.blocks[block].first = later,
        }
        match later {
            Some(later) => self.values[later].previous = earlier,
            None => self.blocks[block].last = earlier,
        }
    }
}
