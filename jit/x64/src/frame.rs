//! A function's stack frame.
//!
//! From the top down: the return address, `%rbp` if it is a frame pointer, the saved registers, local
//! variables, parameters, temporaries, spills. Depths are measured down from the caller's `%rsp`,
//! which the ABI aligns to 16 bytes.

use super::instruction::*;
use super::registers::{Physical, RBP, RSP};
use base::diagnostic::{Diagnostic, Result};
use cranelift_entity::{PrimaryMap, entity_impl};
use ir::{Block, Function, Layout, VariableId};

pub const STACK_ALIGNMENT: u32 = 16;
/// A function that calls nothing may use this much below `%rsp` without moving it.
const RED_ZONE: u64 = 128;
/// Keeps every displacement well inside 32 bits.
const LARGEST_FRAME: u64 = (1 << 30) + (1 << 24);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SlotId(u32);
entity_impl!(SlotId, "slot");

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SlotOwner {
    Variable(VariableId),
    Temporary,
    Spill,
}

pub struct StackSlot {
    pub layout: Layout,
    pub storage: SlotOwner,
    /// `None` for an object whose size and place are known only at run time.
    pub depth: Option<u64>,
}

#[derive(Default)]
pub struct Frame {
    slots: PrimaryMap<SlotId, StackSlot>,
    pub has_frame_pointer: bool,
    pub makes_calls: bool,
    /// The callee-saved registers that the function uses.
    pub saved: Vec<Physical>,
    is_dynamic: bool,
    /// The most that one call passes on the stack.
    argument_bytes: u64,
    /// What the prologue subtracts from `%rsp`.
    reserved: u64,
}

impl Frame {
    pub fn new(has_frame_pointer: bool) -> Frame {
        Frame { has_frame_pointer, ..Frame::default() }
    }

    pub fn add(&mut self, layout: Layout, variable: Option<VariableId>) -> SlotId {
        let storage = variable.map_or(SlotOwner::Temporary, SlotOwner::Variable);
        self.slots.push(StackSlot { layout, storage, depth: Some(0) })
    }

    pub fn add_spill(&mut self, size: Size) -> SlotId {
        let layout = Layout { size: size as u64, align: 8 };
        self.slots.push(StackSlot { layout, storage: SlotOwner::Spill, depth: Some(0) })
    }

    pub fn add_dynamic(&mut self, variable: Option<VariableId>) {
        let slot = self.add(Layout { size: 0, align: 1 }, variable);
        self.slots[slot].depth = None;
        self.is_dynamic = true;
        self.has_frame_pointer = true;
    }

    pub fn note_arguments(&mut self, bytes: u64) {
        self.argument_bytes = self.argument_bytes.max(bytes);
    }

    pub fn lay_out(&mut self, function: &Function) -> Result<()> {
        let mut depth = self.pushed();
        let mut fixed: Vec<_> =
            self.slots.values_mut().filter(|slot| slot.depth.is_some()).collect();
        fixed.sort_by_key(|slot| match slot.storage {
            SlotOwner::Variable(id) => u8::from(function.variables[id].is_parameter),
            SlotOwner::Temporary => 2,
            SlotOwner::Spill => 3,
        });
        for slot in fixed {
            let Layout { size, align } = slot.layout;
            let slack = align.saturating_sub(STACK_ALIGNMENT);
            depth = (depth + size + u64::from(slack)).next_multiple_of((align - slack).into());
            slot.depth = Some(depth);
        }
        if depth + self.argument_bytes > LARGEST_FRAME {
            let message = "this function's variables and arguments need more than 1 GiB of stack";
            return Err(Diagnostic::error(function.span, message));
        }
        if self.makes_calls || self.is_dynamic || depth - self.pushed() > RED_ZONE {
            self.reserved = depth.next_multiple_of(STACK_ALIGNMENT.into()) - self.pushed();
        }
        Ok(())
    }

    /// The slots from the top down, each with its address as an instruction would spell it.
    pub fn slots(&self) -> impl Iterator<Item = (&StackSlot, String)> {
        let mut slots: Vec<&StackSlot> = self.slots.values().collect();
        slots.sort_by_key(|slot| slot.depth.unwrap_or(u64::MAX));
        slots.into_iter().map(|slot| {
            (slot, slot.depth.map_or("sized at run time".to_owned(), |depth| self.address(depth)))
        })
    }

    /// The address at `depth`, as an instruction would spell it.
    pub fn address(&self, depth: u64) -> String {
        match self.at_depth(depth, 0) {
            (RBP, offset) => format!("{offset}(%rbp)"),
            (_, 0) => "(%rsp)".to_owned(),
            (_, offset) => format!("{offset}(%rsp)"),
        }
    }

    /// From the return address to the lowest byte, which may lie in the red zone. What is sized at
    /// run time is not included.
    pub fn bytes(&self) -> u64 {
        self.slots.values().filter_map(|slot| slot.depth).fold(self.depth(), u64::max)
    }

    /// How deep `%rsp` is after the prologue.
    pub fn depth(&self) -> u64 {
        self.pushed() + self.reserved
    }

    /// The registers that the prologue pushes, in order.
    pub fn pushes(&self) -> impl DoubleEndedIterator<Item = Physical> {
        self.has_frame_pointer.then_some(RBP).into_iter().chain(self.saved.iter().rev().copied())
    }

    /// Gives `address` a real base, if it is in the frame. A call is `pending` bytes into pushing
    /// its arguments.
    pub fn resolve(&self, address: &mut Address, pending: i64) {
        let depth = match address.base {
            Base::Slot(slot) => self.slots[slot].depth.expect("a dynamic object has a register"),
            Base::Arguments => 0,
            _ => return,
        };
        let (base, offset) = self.at_depth(depth, pending);
        address.base = Base::Register(base.into());
        address.offset += offset;
    }

    pub fn prologue(&self, block: Block) -> Vec<Inst> {
        let quad = |opcode, operands: &[Operand]| Inst::new(opcode, Size::Quad, operands, block);
        let mut insts = Vec::new();
        if self.has_frame_pointer {
            insts.push(quad(Opcode::Push, &[RBP.into()]));
            insts.push(quad(Opcode::Mov, &[RBP.into(), RSP.into()]));
        }
        insts.extend(self.saved.iter().rev().map(|&saved| quad(Opcode::Push, &[saved.into()])));
        insts.extend(self.moving_rsp().map(|operands| quad(Opcode::Alu(Alu::Sub), &operands)));
        insts
    }

    pub fn epilogue(&self, block: Block) -> Vec<Inst> {
        let quad = |opcode, operands: &[Operand]| Inst::new(opcode, Size::Quad, operands, block);
        let has_moved = self.reserved > 0 || self.is_dynamic;
        if self.has_frame_pointer && has_moved && self.saved.is_empty() {
            return vec![quad(Opcode::Leave, &[])];
        }
        let release = if self.is_dynamic {
            let last_saved = Address::at(RBP).plus(-8 * self.saved.len() as i32);
            Some(quad(Opcode::Lea, &[RSP.into(), last_saved.into()]))
        } else {
            self.moving_rsp().map(|operands| quad(Opcode::Alu(Alu::Add), &operands))
        };
        let restored = self.pushes().rev();
        release
            .into_iter()
            .chain(restored.map(|saved| quad(Opcode::Pop, &[saved.into()])))
            .collect()
    }

    fn moving_rsp(&self) -> Option<[Operand; 2]> {
        (self.reserved > 0).then(|| [RSP.into(), Operand::Immediate(self.reserved as i64)])
    }

    /// The bytes above the first slot.
    fn pushed(&self) -> u64 {
        8 * (1 + u64::from(self.has_frame_pointer) + self.saved.len() as u64)
    }

    fn at_depth(&self, depth: u64, pending: i64) -> (Physical, i32) {
        let (base, base_depth) =
            if self.has_frame_pointer { (RBP, 16) } else { (RSP, self.depth() as i64 + pending) };
        (base, (base_depth - depth as i64) as i32)
    }
}
