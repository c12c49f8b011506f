//! Objects in the frame, and the instructions that read and write memory.
//!
//! A load is folded into its user only when that neither repeats it, nor widens it, nor moves it
//! past a side effect.

use super::Selector;
use super::integer::alu;
use crate::frame::STACK_ALIGNMENT;
use crate::instruction::*;
use crate::peephole::add_or_subtract;
use crate::registers::{RAX, RSP};
use ir::{
    Access, AtomicOp, BinaryOp, FloatBits, LARGEST_INLINE_BLOCK, Layout, Op, Order, Type, Value,
    VariableId,
};
use regalloc2::{Operand as Constraint, VReg};

/// An overlapping copy must hold all its bytes in registers at once.
const LARGEST_INLINE_MOVE: u64 = 64;

impl Selector<'_> {
    pub(super) fn temporary(&mut self, layout: Layout) -> Address {
        Address::new(Base::Slot(self.selected.frame.add(layout, None)))
    }

    pub(super) fn place_alloca(&mut self, alloca: Value) {
        let Op::Alloca { layout, variable } = self.function[alloca].op else { return };
        if layout.align <= STACK_ALIGNMENT {
            let slot = self.selected.frame.add(layout, variable);
            self.objects.insert(alloca, Address::new(Base::Slot(slot)));
        }
    }

    /// An object that wants more alignment than the stack has finds it inside a larger slot.
    pub(super) fn aligned_alloca(&mut self, alloca: Value, align: u32) -> Option<VReg> {
        let Op::Alloca { layout, variable } = self.function[alloca].op else { return None };
        (align > STACK_ALIGNMENT).then(|| {
            let slot = Address::new(Base::Slot(self.selected.frame.add(layout, variable)));
            let beyond = self.address_into_register(slot.plus((align - STACK_ALIGNMENT) as i32));
            self.update(Opcode::Alu(Alu::And), Size::Quad, beyond, &[rounding_mask(align)])
        })
    }

    pub(super) fn dynamic_alloca(
        &mut self,
        size: Value,
        align: u32,
        variable: Option<VariableId>,
    ) -> VReg {
        self.selected.frame.add_dynamic(variable);
        let size = self.register(size);
        self.emit(Opcode::Alu(Alu::Sub), Size::Quad, &[RSP.into(), size.into()]);
        let mask = rounding_mask(align.max(STACK_ALIGNMENT));
        self.emit(Opcode::Alu(Alu::And), Size::Quad, &[RSP.into(), mask]);
        self.stack_pointer()
    }

    pub(super) fn stack_pointer(&mut self) -> VReg {
        self.define(Opcode::Mov, Type::Ptr, &[RSP.into()])
    }

    pub(super) fn restore_stack(&mut self, saved: Value) {
        let saved = self.register(saved);
        self.emit(Opcode::Mov, Size::Quad, &[RSP.into(), saved.into()]);
    }

    pub(super) fn is_foldable_load(&self, value: Value, size: Size) -> bool {
        matches!(&self.function[value].op, Op::Load { access, .. } if access.is_plain())
            && self.is_absorbable(value)
            && self.registers[value].is_none()
            && self.epochs[value] == self.epochs[self.root]
            && Size::of(self.function[value].ty) == size
    }

    /// `value` as the source of an instruction that reads `size` bytes of it, once.
    pub(super) fn source(&mut self, value: Value, size: Size) -> Operand {
        self.immediate(value).unwrap_or_else(|| self.register_or_memory(value, size))
    }

    pub(super) fn register_or_memory(&mut self, value: Value, size: Size) -> Operand {
        match self.function[value].op {
            Op::Load { address, .. } if self.is_foldable_load(value, size) => {
                Address { read_by: Some(value), ..self.address(address) }.into()
            }
            Op::Float(FloatBits(bits)) if bits != 0 && self.hoisting_place(value).is_none() => {
                self.pooled(size, bits).into()
            }
            _ => self.register(value).into(),
        }
    }

    pub(super) fn load(&mut self, load: Value, pointer: Value) -> VReg {
        let address = Address { read_by: Some(load), ..self.address(pointer) };
        self.load_from(address, self.function[load].ty)
    }

    pub(super) fn load_from(&mut self, address: Address, ty: Type) -> VReg {
        let size = Size::of(ty);
        self.define(
            if size < Size::Long { Opcode::MovZx(size) } else { Opcode::Mov },
            ty,
            &[address.into()],
        )
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value, access: &Access) {
        // Of the atomic orders, only this one needs more than x86-64 gives every store.
        if access.atomic == Some(Order::SeqCst) {
            self.atomic_update(AtomicOp::Xchg, pointer, value);
        } else if !access.is_plain() || self.modify_in_place(pointer, value).is_none() {
            let address = self.written(pointer);
            self.store_to(address, value);
        }
    }

    pub(super) fn store_to(&mut self, address: Address, value: Value) {
        let size = Size::of(self.function[value].ty);
        let source = match self.function[value].op {
            Op::Float(FloatBits(bits)) if size == Size::Long => Operand::Immediate(bits as i64),
            Op::Float(FloatBits(0)) if size == Size::Quad => Operand::Immediate(0),
            _ => self.register_or_immediate(value),
        };
        self.emit(Opcode::Mov, size, &[address.into(), source]);
    }

    fn written(&mut self, pointer: Value) -> Address {
        Address { written_by: Some(self.root), ..self.address(pointer) }
    }

    /// Turns `*p = *p op x` into one instruction.
    fn modify_in_place(&mut self, pointer: Value, value: Value) -> Option<()> {
        let size = Size::of(self.function[value].ty);
        let (op, lhs, rhs) = match self.function[value].op {
            Op::Binary { op, lhs, rhs, .. } => (op, lhs, rhs),
            Op::PtrAdd { base, offset, .. } => (BinaryOp::Add, base, offset),
            _ => return None,
        };
        let alu = alu(op).filter(|_| self.is_absorbable(value))?;
        let reads_same_place = |operand: Value| {
            matches!(self.function[operand].op, Op::Load { address, .. } if address == pointer)
                && self.is_foldable_load(operand, size)
        };
        let (load, other) = if reads_same_place(lhs) {
            (lhs, rhs)
        } else {
            (op.is_commutative() && reads_same_place(rhs)).then_some((rhs, lhs))?
        };
        let (alu, other) = match (alu, self.register_or_immediate(other)) {
            (Alu::Add, Operand::Immediate(amount)) => add_or_subtract(amount as i32),
            unchanged => unchanged,
        };
        let address = Address { read_by: Some(load), ..self.written(pointer) };
        self.emit(Opcode::Alu(alu), size, &[address.into(), other]);
        Some(())
    }

    pub(super) fn atomic_update(&mut self, op: AtomicOp, pointer: Value, value: Value) -> VReg {
        let size = Size::of(self.function[value].ty);
        let address = Address { read_by: Some(self.root), ..self.written(pointer) };
        let value = self.register(value);
        let opcode = if op == AtomicOp::Add { Opcode::LockXadd } else { Opcode::Xchg };
        self.update(opcode, size, value, &[address.into()])
    }

    pub(super) fn compare_exchange(&mut self, pointer: Value, expected: Value, new: Value) -> VReg {
        let ty = self.function[new].ty;
        let address = Address { read_by: Some(self.root), ..self.written(pointer) };
        let (expected, new) = (self.register(expected), self.register(new));
        self.emit(Opcode::LockCmpxchg, Size::of(ty), &[new.into(), address.into()]);
        self.takes(expected, RAX);
        self.gives(ty, RAX)
    }

    pub(super) fn fence(&mut self, order: Order) {
        if order == Order::SeqCst {
            self.emit(Opcode::Mfence, Size::Long, &[]);
        }
    }

    pub(super) fn keep_alive(&mut self, inputs: &[Value]) {
        for &input in inputs {
            if !self.function[input].op.is_constant() && !self.objects.contains_key(&input) {
                let register = self.register(input);
                self.emit(Opcode::Nothing, Size::Long, &[]);
                self.constrain(Constraint::any_use(register));
            }
        }
    }

    pub(super) fn fill(&mut self, to: Value, byte: Value, size: Value) {
        let (Some(bytes), Some(byte)) =
            (self.size_up_to(size, LARGEST_INLINE_BLOCK), self.known_bits(byte))
        else {
            let arguments = [self.register(to), self.widened(byte, false), self.register(size)];
            return self.call_library("memset", arguments);
        };
        let address = self.roomy(to, Some(self.root));
        let pattern = u128::from_le_bytes([byte as u8; 16]);
        let vector = (bytes >= 16).then(|| self.float_constant(Type::F80, pattern));
        for (offset, ty) in pieces(bytes) {
            let source = match vector.filter(|_| ty == Type::F80) {
                Some(vector) => vector.into(),
                None => self.integer_operand(ty, pattern as i64),
            };
            self.emit(Opcode::Mov, Size::of(ty), &[address.plus(offset).into(), source]);
        }
    }

    pub(super) fn copy(&mut self, to: Value, from: Value, size: Value, may_overlap: bool) {
        let most = if may_overlap { LARGEST_INLINE_MOVE } else { LARGEST_INLINE_BLOCK };
        let Some(bytes) = self.size_up_to(size, most) else {
            let arguments = [to, from, size].map(|argument| self.register(argument));
            return self.call_library(if may_overlap { "memmove" } else { "memcpy" }, arguments);
        };
        let (to, from) = (self.roomy(to, Some(self.root)), self.roomy(from, None));
        self.copy_inline(to, from, bytes, may_overlap);
    }

    /// Copies an object of any size to the stack, for a call.
    pub(super) fn copy_argument(&mut self, to: Address, from: Value, bytes: u64) {
        if bytes <= LARGEST_INLINE_BLOCK {
            let from = self.roomy(from, None);
            return self.copy_inline(to, from, bytes, false);
        }
        let size = self.integer_constant(Type::I64, bytes as i64);
        let arguments = [self.address_into_register(to), self.register(from), size];
        self.call_library("memcpy", arguments);
    }

    fn copy_inline(&mut self, to: Address, from: Address, bytes: u64, may_overlap: bool) {
        let pieces = pieces(bytes);
        for batch in pieces.chunks(if may_overlap { pieces.len().max(1) } else { 1 }) {
            let loaded: Vec<VReg> =
                batch.iter().map(|&(offset, ty)| self.load_from(from.plus(offset), ty)).collect();
            for (&(offset, ty), piece) in batch.iter().zip(loaded) {
                self.emit(Opcode::Mov, Size::of(ty), &[to.plus(offset).into(), piece.into()]);
            }
        }
    }

    /// The address of `pointer`, with room left in its displacement for the pieces of an object.
    fn roomy(&mut self, pointer: Value, written_by: Option<Value>) -> Address {
        let mut address = self.address(pointer);
        if address.offset.checked_add(LARGEST_INLINE_BLOCK as i32).is_none() {
            address = Address::at(self.address_into_register(address));
        }
        Address { written_by, ..address }
    }

    fn size_up_to(&self, size: Value, most: u64) -> Option<u64> {
        self.known_bits(size).map(|bytes| bytes as u64).filter(|&bytes| bytes <= most)
    }
}

pub(super) fn rounding_mask(align: u32) -> Operand {
    Operand::Immediate(-i64::from(align))
}

/// The fewest accesses that cover `bytes`, as offsets and types. The last may overlap the one
/// before it, and `x86_fp80` stands for a whole vector register.
fn pieces(bytes: u64) -> Vec<(i32, Type)> {
    let mut pieces = Vec::new();
    let mut covered = 0;
    while covered < bytes {
        let widest = 1 << bytes.min(16).ilog2();
        let width = (bytes - covered).next_power_of_two().min(widest);
        let offset = covered.min(bytes - width);
        pieces.push((offset as i32, Type::integer_of(width).unwrap_or(Type::F80)));
        covered = offset + width;
    }
    pieces
}
