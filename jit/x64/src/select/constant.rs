//! Constants: as immediates where they fit, and otherwise in a register or in read-only data.

use super::Selector;
use crate::instruction::*;
use ir::link::DefinitionKind;
use ir::{Block, FloatBits, Op, Symbol, Type, Value};
use regalloc2::VReg;

impl Selector<'_> {
    /// The bits of an integer constant as a register holds them. `undef` is as good as zero.
    pub(super) fn known_bits(&self, value: Value) -> Option<i64> {
        match (&self.function[value].op, self.function[value].ty) {
            (Op::Int(int), Type::I1) => Some(int & 1),
            (Op::Int(int), _) => Some(*int),
            (Op::Undef, ty) if !ty.is_float() => Some(0),
            _ => None,
        }
    }

    pub(super) fn immediate(&self, value: Value) -> Option<Operand> {
        self.known_bits(value).filter(|&bits| i32::try_from(bits).is_ok()).map(Operand::Immediate)
    }

    pub(super) fn register_or_immediate(&mut self, value: Value) -> Operand {
        self.immediate(value).unwrap_or_else(|| self.register(value).into())
    }

    /// A constant is made afresh for each use, which keeps its register's life short, unless a loop
    /// would then make it again and again.
    pub(super) fn constant(&mut self, value: Value) -> VReg {
        let Some(block) = self.hoisting_place(value) else { return self.make_constant(value) };
        if let Some(&register) = self.hoisted.get(&(block, value)) {
            return register;
        }
        let register = self.fresh(self.function[value].ty);
        self.hoisted.insert((block, value), register);
        self.hoisted_into[block].push(value);
        register
    }

    pub(super) fn hoisting_place(&self, value: Value) -> Option<Block> {
        let is_worth_a_register = self.optimize && self.immediate(value).is_none();
        self.layout.before_quiet_loop(self.block).filter(|_| is_worth_a_register)
    }

    pub(super) fn make_hoisted_constants(&mut self) {
        for value in std::mem::take(&mut self.hoisted_into[self.block]) {
            let made = self.make_constant(value);
            self.alias(self.hoisted[&(self.block, value)], made);
        }
    }

    fn make_constant(&mut self, value: Value) -> VReg {
        let ty = self.function[value].ty;
        match self.function[value].op {
            Op::Symbol(symbol) => self.symbol_address(symbol),
            Op::Float(FloatBits(bits)) => self.float_constant(ty, bits),
            _ if ty.is_float() => self.float_constant(ty, 0),
            _ => self.integer_constant(ty, self.known_bits(value).unwrap_or(0)),
        }
    }

    /// Writing 32 bits clears the upper half, so the shorter instructions serve for small numbers.
    pub(super) fn integer_constant(&mut self, ty: Type, bits: i64) -> VReg {
        if bits == 0 && self.optimize {
            return self.zeroed(Opcode::Alu(Alu::Xor), Type::I32);
        }
        let ty = if u32::try_from(bits).is_ok() { Type::I32 } else { ty };
        self.define(Opcode::Mov, ty, &[Operand::Immediate(bits)])
    }

    /// `bits` as the source operand of an instruction on `ty`.
    pub(super) fn integer_operand(&mut self, ty: Type, bits: i64) -> Operand {
        match i32::try_from(ty.signed(bits)) {
            Ok(small) => Operand::Immediate(small.into()),
            Err(_) => self.integer_constant(ty, bits).into(),
        }
    }

    pub(super) fn float_constant(&mut self, ty: Type, bits: u128) -> VReg {
        if bits == 0 {
            return self.zeroed(Opcode::Pxor, ty);
        }
        let address = self.pooled(Size::of(ty), bits);
        self.define(Opcode::Mov, ty, &[address.into()])
    }

    pub(super) fn pooled(&mut self, size: Size, bits: u128) -> Address {
        Address::new(Base::Entity(self.linker.constant(&bits.to_le_bytes()[..size as usize])))
    }

    /// A register combined with itself by an exclusive or, which does not depend on what it held.
    pub(super) fn zeroed(&mut self, exclusive_or: Opcode, ty: Type) -> VReg {
        let register = self.define(exclusive_or, ty, &[]);
        self.last().inst.operands.push(register.into());
        register
    }

    /// Where `symbol` is, if an instruction can reach it without a register.
    pub(super) fn symbol_place(&self, symbol: Symbol) -> Option<Address> {
        let entity = self.linker.resolve(self.unit, symbol);
        match self.linker[entity].kind {
            DefinitionKind::LibraryData => None,
            DefinitionKind::ThreadLocal { offset, .. } => {
                Some(Address::new(Base::Thread).plus(offset as i32))
            }
            _ => Some(Address::new(Base::Entity(entity))),
        }
    }

    fn symbol_address(&mut self, symbol: Symbol) -> VReg {
        let entity = self.linker.resolve(self.unit, symbol);
        match (self.symbol_place(symbol), &self.linker[entity].kind) {
            (_, DefinitionKind::LibraryData) => {
                self.define(Opcode::Mov, Type::Ptr, &[Operand::Import(entity)])
            }
            (place, _) => self.address_into_register(place.expect("everything else is near")),
        }
    }
}
