//! A function's body: blocks of instructions, and who uses whom.
//!
//! Values and blocks are indices into arenas and are never reused, so a handle means the same thing
//! before and after a pass. Every change to an instruction goes through [`editing`].

mod editing;

use super::Symbols;
use super::{Annotation, FloatBits, Op, Origin, Signature, Symbol, Type};
use base::source::{Name, Span};
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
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
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: Name,
    /// Its name in its declaration.
    pub origin: Origin,
    pub is_parameter: bool,
    /// The values that it has held since it left memory. See [`Function::successor_of`].
    pub values: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub op: Op,
    pub ty: Type,
    pub origin: Origin,
    /// A hint for the text form, usually a variable's name.
    pub name: Option<Name>,
}

/// Where an instruction stands. It is kept apart and small, so that the order of a long function
/// stays in the cache while its instructions do not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Links {
    block: PackedOption<Block>,
    previous: PackedOption<Value>,
    next: PackedOption<Value>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct UseList {
    count: u32,
    /// An entry for each use that this value has ever had. Removing one would cost a search, so
    /// stale ones are dropped on reading instead.
    users: SmallVec<[Value; 4]>,
    replacement: Option<Value>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct BlockData {
    name: Name,
    first: Option<Value>,
    last: Option<Value>,
    predecessors: SmallVec<[Block; 2]>,
    /// A copy of the terminator's, so that a walk over the graph reads no instruction.
    successors: SmallVec<[Block; 2]>,
    removed: bool,
}

/// A place to put an instruction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Position {
    Before(Value),
    End(Block),
}

#[derive(Clone, Debug, PartialEq)]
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
    links: PrimaryMap<Value, Links>,
    uses: PrimaryMap<Value, UseList>,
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
            links: PrimaryMap::new(),
            uses: PrimaryMap::new(),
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

    /// A side table with room for every block.
    pub fn block_table<T: Clone + Default>(&self) -> SecondaryMap<Block, T> {
        let mut table = SecondaryMap::new();
        table.resize(self.block_count());
        table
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
        self.blocks.push(BlockData { name: name.into(), ..BlockData::default() })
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
        SmallVec::from_slice(&self.blocks[block].successors)
    }

    /// The blocks that jump to `block` now, each once, whether or not they can run.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.blocks[block].predecessors
    }

    // Walking.

    /// `None` for a constant, a parameter or a removed instruction.
    pub fn block_of(&self, value: Value) -> Option<Block> {
        self.links[value].block.expand()
    }

    pub fn first(&self, block: Block) -> Option<Value> {
        self.blocks[block].first
    }

    pub fn last(&self, block: Block) -> Option<Value> {
        self.blocks[block].last
    }

    pub fn next(&self, instruction: Value) -> Option<Value> {
        self.links[instruction].next.expand()
    }

    pub fn previous(&self, instruction: Value) -> Option<Value> {
        self.links[instruction].previous.expand()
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

    /// Those of `setjmp` and its kin.
    pub fn calls_that_return_twice(&self, symbols: &Symbols) -> impl Iterator<Item = Value> {
        self.all_instructions().filter(|&instruction| {
            let Op::Call(call) = &self[instruction].op else { return false };
            let known = self.as_symbol(call.callee).and_then(|it| symbols[it].attributes());
            known.is_some_and(|it| it.returns_twice)
        })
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
        self.uses[value].count
    }

    /// The instructions that use `value`, each once, oldest first.
    pub fn users(&self, value: Value) -> Vec<Value> {
        let mut users = self.uses[value].users.to_vec();
        users.sort_unstable();
        users.dedup();
        if self.uses[value].users.len() > self.use_count(value) as usize {
            users.retain(|&user| self.block_of(user).is_some() && self[user].op.uses(value));
        }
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
        while let (None, Some(replacement)) = (self.block_of(value), self.uses[value].replacement) {
            value = replacement;
        }
        value
    }
}
