//! Floating point.
//!
//! A `long double` rests in a vector register like any other float, so phis and spills need no
//! special case. It visits the x87 stack, by way of one scratch slot, only to be computed on.

use super::Selector;
use crate::instruction::*;
use ir::{BinaryOp, CastOp, FloatBits, Layout, Op, Type, UnaryOp, Value};
use regalloc2::VReg;

impl Selector<'_> {
    pub(super) fn float_binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> VReg {
        let ty = self.function[lhs].ty;
        let (scalar, x87) = match op {
            BinaryOp::FAdd => (ScalarOp::Add, X87::Add),
            BinaryOp::FSub => (ScalarOp::Sub, X87::Sub),
            BinaryOp::FMul => (ScalarOp::Mul, X87::Mul),
            _ => (ScalarOp::Div, X87::Div),
        };
        let two = if ty == Type::F32 { 2f32.to_bits().into() } else { 2f64.to_bits().into() };
        if ty != Type::F80
            && op == BinaryOp::FMul
            && self.function[rhs].op == Op::Float(FloatBits(two))
        {
            let half = self.register(lhs);
            return self.update(Opcode::Scalar(ScalarOp::Add), Size::of(ty), half, &[half.into()]);
        }
        if ty != Type::F80 {
            return self.two_address(Opcode::Scalar(scalar), Size::of(ty), op, lhs, rhs);
        }
        self.on_x87(x87, &[lhs, rhs]);
        self.pop_x87(ty)
    }

    pub(super) fn float_unary(&mut self, op: UnaryOp, value: Value) -> VReg {
        let ty = self.function[value].ty;
        if op == UnaryOp::FSqrt {
            // In place, since it keeps the rest of its register and would wait for that.
            let square = self.register(value);
            return self.update(
                Opcode::Scalar(ScalarOp::Sqrt),
                Size::of(ty),
                square,
                &[square.into()],
            );
        }
        let negates = op == UnaryOp::FNeg;
        if ty == Type::F80 {
            self.on_x87(if negates { X87::Negate } else { X87::Absolute }, &[value]);
            return self.pop_x87(ty);
        }
        let sign = 1 << (ty.bits() - 1);
        let (opcode, mask) =
            if negates { (Opcode::Xorps, sign) } else { (Opcode::Andps, sign - 1) };
        let (register, mask) = (self.register(value), self.pooled(Size::Vector, mask));
        self.update(opcode, Size::of(ty), register, &[mask.into()])
    }

    pub(super) fn float_cast(&mut self, op: CastOp, value: Value, ty: Type) -> VReg {
        let from = self.function[value].ty;
        if from == Type::F80 || ty == Type::F80 {
            self.push_x87(value);
            return self.pop_x87(ty);
        }
        let size = Size::of(from);
        let source = self.register_or_memory(value, size);
        match op {
            CastOp::Bitcast => self.define(Opcode::Mov, ty, &[source]),
            CastOp::FpToSi => self.define(Opcode::FloatToInt(size), ty, &[source]),
            CastOp::SiToFp => {
                // The conversion keeps the rest of its register, and would wait for it.
                let cleared = self.zeroed(Opcode::Pxor, ty);
                self.update(Opcode::IntToFloat(size), Size::of(ty), cleared, &[source])
            }
            _ => {
                let converted = self.define(Opcode::Scalar(ScalarOp::Convert), ty, &[source]);
                self.last().inst.size = size;
                converted
            }
        }
    }

    /// There is no conditional move of a vector register, so the bits go through general ones.
    pub(super) fn float_choice(
        &mut self,
        condition: Value,
        then: VReg,
        otherwise: VReg,
        ty: Type,
    ) -> VReg {
        let Some(bits) = Type::integer_of(ty.bytes()) else {
            let [then, otherwise] = [then, otherwise].map(|arm| {
                let home = self.temporary(Layout { size: 16, align: 16 });
                self.emit(Opcode::Mov, Size::Vector, &[home.into(), arm.into()]);
                self.address_into_register(home)
            });
            let chosen = self.conditional_move(condition, then, otherwise, Size::Quad);
            return self.define(Opcode::Mov, ty, &[Address::at(chosen).into()]);
        };
        let [then, otherwise] =
            [then, otherwise].map(|arm| self.define(Opcode::Mov, bits, &[arm.into()]));
        let chosen = self.conditional_move(condition, then, otherwise, Size::of(ty));
        self.define(Opcode::Mov, ty, &[chosen.into()])
    }

    pub(super) fn compare_long_doubles(&mut self, lhs: Value, rhs: Value) {
        self.on_x87(X87::Compare, &[rhs, lhs]);
        self.on_x87(X87::Discard, &[]);
    }

    fn on_x87(&mut self, operation: X87, operands: &[Value]) {
        for &operand in operands {
            self.push_x87(operand);
        }
        self.emit(Opcode::X87(operation), Size::Vector, &[]);
    }

    /// Pushes a float or an integer onto the x87 stack.
    pub(super) fn push_x87(&mut self, value: Value) {
        let ty = self.function[value].ty;
        let (register, scratch) = (self.register(value), self.x87_scratch());
        self.emit(Opcode::Mov, Size::of(ty), &[scratch, register.into()]);
        let load = if ty.is_float() { X87::Load } else { X87::LoadInteger };
        self.emit(Opcode::X87(load), Size::of(ty), &[scratch]);
    }

    /// Pops the x87 stack, converting to the float or integer type `ty`.
    pub(super) fn pop_x87(&mut self, ty: Type) -> VReg {
        let scratch = self.x87_scratch();
        let store = if ty.is_float() { X87::Store } else { X87::StoreTruncated };
        self.emit(Opcode::X87(store), Size::of(ty), &[scratch]);
        self.define(Opcode::Mov, ty, &[scratch])
    }

    fn x87_scratch(&mut self) -> Operand {
        let layout = Layout { size: 16, align: 16 };
        let slot = *self.x87_scratch.get_or_insert_with(|| self.selected.frame.add(layout, None));
        Address::new(Base::Slot(slot)).into()
    }
}
