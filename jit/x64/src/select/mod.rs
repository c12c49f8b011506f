//! Instruction selection: IR to machine instructions over virtual registers.
//!
//! Selection runs backwards, so an instruction is reached after all its users. A user may swallow an
//! operand into its own encoding: an addition into an address, a load into an `addl`, a compare into
//! a jump. An operand that nobody then asked to have in a register is never emitted.
//!
//! The flags are set immediately before they are read, and never live across a jump or a call.

mod address;
mod call;
mod condition;
mod constant;
mod divide;
mod emit;
mod float;
mod integer;
mod memory;

pub use call::places_on_stack;

use super::carried;
use super::frame::{Frame, SlotId};
use super::instruction::*;
use super::layout::BlockLayout;
use cranelift_entity::{EntitySet, SecondaryMap};
use ir::link::Linker;
use ir::{Block, Function, Op, Type, Value, VariableId};
use regalloc2::{PRegSet, VReg};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// An instruction, and what it asks of the register allocator.
#[derive(Clone)]
pub struct ConstrainedInst {
    pub inst: Inst,
    pub constraints: SmallVec<[regalloc2::Operand; 3]>,
    pub clobbers: PRegSet,
}

#[derive(Clone, Default)]
pub struct SelectedBlock {
    pub steps: Vec<ConstrainedInst>,
    /// The block's phis.
    pub parameters: Vec<VReg>,
    /// What it passes to the phis of its one successor.
    pub arguments: Vec<VReg>,
}

pub struct Selected {
    pub blocks: SecondaryMap<Block, SelectedBlock>,
    /// How much of each virtual register is ever read, and so how much a move must carry.
    pub sizes: Vec<Size>,
    pub frame: Frame,
    pub jump_tables: Vec<JumpTable>,
    /// The values that ended up in a register, rather than inside another instruction.
    pub in_registers: EntitySet<Value>,
    /// The variable whose value each virtual register holds, if that was asked for.
    pub variables: FxHashMap<VReg, VariableId>,
}

pub struct SelectionInput<'a> {
    pub function: &'a Function,
    pub layout: &'a BlockLayout,
    pub linker: &'a mut Linker,
    pub unit: usize,
    pub optimize: bool,
    pub locate_variables: bool,
}

pub fn select(context: SelectionInput) -> Selected {
    let mut selector = Selector::new(context);
    for &block in selector.layout.cfg.reverse_postorder().iter().rev() {
        selector.block(block);
    }
    selector.finish()
}

struct Selector<'a> {
    function: &'a Function,
    layout: &'a BlockLayout,
    linker: &'a mut Linker,
    unit: usize,
    optimize: bool,
    locate_variables: bool,
    selected: Selected,

    block: Block,
    /// The IR instruction being selected, and the steps made for it so far.
    root: Value,
    steps: Vec<ConstrainedInst>,

    /// The register promised to a value's users. Selecting the value makes it an alias.
    registers: SecondaryMap<Value, Option<VReg>>,
    aliases: Vec<Option<VReg>>,
    /// The registers promised for each half of a call's pair.
    halves: FxHashMap<(Value, u8), VReg>,
    /// Where each alloca and `byval` parameter is.
    objects: FxHashMap<Value, Address>,
    /// Instructions share an epoch when no side effect and no block boundary lies between them.
    epochs: SecondaryMap<Value, u32>,
    feeds_phi: EntitySet<Value>,
    carried_past_calls: EntitySet<Value>,
    /// Constants to be made at the end of a block, for the loop that follows it.
    hoisted: FxHashMap<(Block, Value), VReg>,
    hoisted_into: SecondaryMap<Block, Vec<Value>>,
    x87_scratch: Option<SlotId>,
    variadic_save_area: Option<SlotId>,
}

impl<'a> Selector<'a> {
    fn new(
        SelectionInput { function, layout, linker, unit, optimize, locate_variables }: SelectionInput<'a>,
    ) -> Self {
        let mut selector = Selector {
            function,
            layout,
            linker,
            unit,
            optimize,
            locate_variables,
            selected: Selected {
                blocks: SecondaryMap::new(),
                sizes: Vec::new(),
                frame: Frame::new(!optimize),
                jump_tables: Vec::new(),
                in_registers: EntitySet::new(),
                variables: FxHashMap::default(),
            },
            block: function.entry(),
            root: function.terminator(function.entry()),
            steps: Vec::new(),
            registers: SecondaryMap::new(),
            aliases: Vec::new(),
            halves: FxHashMap::default(),
            objects: FxHashMap::default(),
            epochs: SecondaryMap::new(),
            feeds_phi: EntitySet::new(),
            carried_past_calls: if optimize {
                carried::past_calls(function, layout)
            } else {
                EntitySet::new()
            },
            hoisted: FxHashMap::default(),
            hoisted_into: SecondaryMap::new(),
            x87_scratch: None,
            variadic_save_area: None,
        };
        selector.survey();
        selector.place_stack_parameters();
        selector
    }

    fn survey(&mut self) {
        let function = self.function;
        let mut epoch = 0;
        for instruction in function.all_instructions() {
            let op = &function[instruction].op;
            self.epochs[instruction] = epoch;
            epoch += u32::from(has_side_effect(op));
            match op {
                Op::Phi(_) => self.feeds_phi.extend(op.operands()),
                Op::Alloca { .. } => self.place_alloca(instruction),
                _ => {}
            }
        }
    }

    fn block(&mut self, block: Block) {
        let function = self.function;
        self.block = block;
        let mut reversed = Vec::new();
        let last = self.tail_call(block).unwrap_or(function.terminator(block));
        for instruction in std::iter::successors(Some(last), |&later| function.previous(later)) {
            self.root = instruction;
            if instruction == last {
                self.make_hoisted_constants();
                self.terminator(instruction);
            } else if self.is_needed(instruction) {
                self.instruction(instruction);
            }
            reversed.extend(self.steps.drain(..).rev());
        }
        if block == function.entry() {
            self.receive_parameters();
            reversed.extend(self.steps.drain(..).rev());
        }
        reversed.reverse();
        self.selected.blocks[block].steps = reversed;
        self.selected.blocks[block].parameters =
            function.phis(block).map(|phi| self.promise(phi)).collect();
    }

    /// Deleting what has no users is a pass's job, so that a listing shows when it was not done.
    fn is_needed(&self, instruction: Value) -> bool {
        self.registers[instruction].is_some()
            || self.function.use_count(instruction) == 0
            || has_side_effect(&self.function[instruction].op)
    }

    fn instruction(&mut self, value: Value) {
        if let Some(result) = self.operation(value)
            && let Some(promised) = self.registers[value]
        {
            self.alias(promised, result);
        }
    }

    /// Emits `value`, and returns the register that holds its result.
    fn operation(&mut self, value: Value) -> Option<VReg> {
        let ty = self.function[value].ty;
        Some(match self.function[value].op {
            Op::Alloca { layout, .. } => return self.aligned_alloca(value, layout.align),
            Op::DynamicAlloca { size, align, variable } => {
                self.dynamic_alloca(size, align, variable)
            }
            Op::StackSave => self.stack_pointer(),
            Op::Load { address, .. } => self.load(value, address),
            Op::AtomicUpdate { op, address, value, .. } => self.atomic_update(op, address, value),
            Op::CompareExchange { address, expected, new, .. } => {
                self.compare_exchange(address, expected, new)
            }
            Op::Opaque(operand) => self.register(operand),
            Op::PtrAdd { base, offset, .. } => self.addition(value, base, offset),
            Op::Binary { op, lhs, rhs, .. } if ty.is_float() => self.float_binary(op, lhs, rhs),
            Op::Binary { op, lhs, rhs, .. } => self.integer_binary(value, op, lhs, rhs),
            Op::Unary { op, value } if ty.is_float() => self.float_unary(op, value),
            Op::Unary { op, value } => self.integer_unary(op, value),
            Op::Compare { .. } | Op::Overflows { .. } => self.truth_value(value),
            Op::Cast { op, value, .. } if ty.is_float() || self.function[value].ty.is_float() => {
                self.float_cast(op, value, ty)
            }
            Op::Cast { op, value } => self.integer_cast(op, value, ty),
            Op::Select { condition, then, otherwise } => self.choice(condition, then, otherwise),
            Op::Call(ref call) => return self.call(value, call),
            Op::Extract { pair, index } => self.half(pair, index, ty),
            _ => {
                self.effect(value);
                return None;
            }
        })
    }

    fn effect(&mut self, instruction: Value) {
        match self.function[instruction].op {
            Op::StackRestore(saved) => self.restore_stack(saved),
            Op::Store { address, value, ref access } => self.store(address, value, access),
            Op::MemCopy { to, from, size, may_overlap, .. } => {
                self.copy(to, from, size, may_overlap)
            }
            Op::MemSet { to, byte, size, .. } => self.fill(to, byte, size),
            Op::Fence(order) => self.fence(order),
            Op::Barrier { ref inputs, .. } => self.keep_alive(inputs),
            Op::VaStart(list) => self.start_variadic(list),
            Op::Iteration(index) => self.emit(Opcode::Iteration(index), Size::Long, &[]),
            // Phis become block parameters, and lifetimes mean nothing to the machine.
            _ => {}
        }
    }

    fn terminator(&mut self, instruction: Value) {
        match self.function[instruction].op {
            Op::Jump(target) => self.jump(target),
            Op::Branch { condition, then, otherwise } => {
                let holds = self.set_flags(condition);
                let targets = [Operand::Block(then), Operand::Block(otherwise)];
                self.emit(Opcode::JumpIf(holds), Size::Long, &targets);
            }
            Op::Switch { value, ref cases, .. } => self.jump_through_table(value, cases),
            Op::Return(ref values) => self.leave(values),
            Op::Call(ref call) => self.jump_to_function(call),
            Op::Unreachable if self.follows_call(instruction) => {
                self.emit(Opcode::Nothing, Size::Long, &[]);
            }
            _ => self.emit(Opcode::Ud2, Size::Long, &[]),
        }
    }

    fn follows_call(&self, instruction: Value) -> bool {
        let previous = self.function.previous(instruction);
        previous.is_some_and(|previous| matches!(self.function[previous].op, Op::Call(_)))
    }

    fn jump(&mut self, target: Block) {
        let (function, block) = (self.function, self.block);
        let passed = function.phis(target).filter_map(|phi| function.incoming(phi, block));
        self.selected.blocks[block].arguments = passed.map(|value| self.register(value)).collect();
        self.emit(Opcode::Jump, Size::Long, &[Operand::Block(target)]);
    }

    /// Each entry of the table is the distance from the table to a block.
    fn jump_through_table(&mut self, index: Value, cases: &[(i64, Block)]) {
        let table = self.linker.jump_table(cases.len());
        let targets = cases.iter().map(|case| case.1).collect();
        self.selected.jump_tables.push(JumpTable { entity: table, block: self.block, targets });
        let index = Some((self.register(index).into(), 4));
        let base = self.address_into_register(Address::new(Base::Entity(table)));
        let entry = Address { index, ..Address::at(base) };
        let distance = self.define(Opcode::MovSx(Size::Long), Type::I64, &[entry.into()]);
        let target = self.update(Opcode::Alu(Alu::Add), Size::Quad, distance, &[base.into()]);
        self.emit(Opcode::Jump, Size::Quad, &[target.into()]);
    }

    /// Whether `value` has one user, in this block, which is therefore free to swallow it.
    fn is_absorbable(&self, value: Value) -> bool {
        self.function.use_count(value) == 1 && self.function.block_of(value) == Some(self.block)
    }
}

fn has_side_effect(op: &Op) -> bool {
    match op {
        Op::Load { access, .. } => !access.is_plain(),
        Op::Alloca { .. }
        | Op::PtrAdd { .. }
        | Op::Binary { .. }
        | Op::Unary { .. }
        | Op::Compare { .. }
        | Op::Overflows { .. }
        | Op::Cast { .. }
        | Op::Select { .. }
        | Op::Extract { .. }
        | Op::LifetimeStart(_)
        | Op::LifetimeEnd(_) => false,
        _ => true,
    }
}
