//! Integer arithmetic and conversions.

use super::Selector;
use super::address::AddressSum;
use crate::instruction::*;
use crate::peephole::add_or_subtract;
use crate::registers::RCX;
use ir::{BinaryOp, CastOp, Op, Type, UnaryOp, Value};
use regalloc2::VReg;

/// The instruction that does `op` on a register or on memory, if it is one of the classic five.
pub fn alu(op: BinaryOp) -> Option<Alu> {
    match op {
        BinaryOp::Add => Some(Alu::Add),
        BinaryOp::Sub => Some(Alu::Sub),
        BinaryOp::And => Some(Alu::And),
        BinaryOp::Or => Some(Alu::Or),
        BinaryOp::Xor => Some(Alu::Xor),
        _ => None,
    }
}

impl Selector<'_> {
    pub(super) fn integer_binary(
        &mut self,
        value: Value,
        op: BinaryOp,
        lhs: Value,
        rhs: Value,
    ) -> VReg {
        let ty = self.function[value].ty;
        let size = Size::for_arithmetic(ty);
        match (op, self.known_bits(lhs), self.known_bits(rhs)) {
            (BinaryOp::Add, ..) => self.addition(value, lhs, rhs),
            (BinaryOp::Sub, Some(0), _) => self.in_place(Opcode::Unary(Unary::Neg), size, rhs),
            (BinaryOp::Xor, _, Some(-1)) => self.in_place(Opcode::Unary(Unary::Not), size, lhs),
            (BinaryOp::And, _, Some(mask @ (0xff | 0xffff))) => {
                let kept = if mask == 0xff { Size::Byte } else { Size::Word };
                let register = self.low_bits(lhs);
                self.define(Opcode::MovZx(kept), Type::I32, &[register.into()])
            }
            (BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl, _, Some(_))
                if let Some(sum) = self.as_sum(value) =>
            {
                self.compute_sum(sum, ty)
            }
            // The next iteration waits for the product, as in a hash, and a shift is quicker.
            (BinaryOp::Mul, _, Some(factor @ 15..=0xffff))
                if matches!(self.function[lhs].op, Op::Phi(_))
                    && let Some((count, alu)) = beside_a_power_of_two(factor as u64) =>
            {
                let register = self.register(lhs);
                let shifted = self.shift_by(Shift::Shl, size, register, count.into());
                self.update(Opcode::Alu(alu), size, shifted, &[register.into()])
            }
            (BinaryOp::Mul, _, Some(factor)) => {
                let operand = self.register_or_memory(lhs, size);
                self.multiply(operand, factor, ty)
            }
            (BinaryOp::Mul, Some(_), None) => self.integer_binary(value, op, rhs, lhs),
            (BinaryOp::Mul, ..) => self.two_address(Opcode::Imul, size, op, lhs, rhs),
            (BinaryOp::Or, ..) if let Some((rotated, count)) = self.as_rotation(lhs, rhs) => {
                let rotated = self.register(rotated);
                self.shift_by(Shift::Rol, Size::of(ty), rotated, count)
            }
            (BinaryOp::Or, ..)
                if let Some((way, rotated, count)) = self.as_variable_rotation(lhs, rhs) =>
            {
                let rotated = self.register(rotated);
                self.shift_by_register(way, size, rotated, count)
            }
            (BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, ..) => self.shift(op, lhs, rhs),
            _ if let Some(alu) = alu(op) => self.two_address(Opcode::Alu(alu), size, op, lhs, rhs),
            _ => self.division(op, lhs, rhs),
        }
    }

    pub(super) fn addition(&mut self, value: Value, lhs: Value, rhs: Value) -> VReg {
        let ty = self.function[value].ty;
        let size = Size::for_arithmetic(ty);
        let adds_memory = self.immediate(rhs).is_none()
            && (self.is_foldable_load(lhs, size) || self.is_foldable_load(rhs, size));
        match self.as_sum(value).filter(|_| !adds_memory) {
            Some(sum) => self.compute_sum(sum, ty),
            None => self.two_address(Opcode::Alu(Alu::Add), size, BinaryOp::Add, lhs, rhs),
        }
    }

    /// `lea` leaves its operands alone, so it is the choice unless one of them may be overwritten.
    fn compute_sum(&mut self, sum: AddressSum, ty: Type) -> VReg {
        let size = Size::for_arithmetic(ty);
        match (sum.object, &sum.terms[..], sum.constant) {
            (Some(_), ..) => {
                let address = self.realize(sum, ty);
                self.address_into_register(address)
            }
            (_, &[(term, 1)], constant) if self.is_absorbable(term) => {
                let term = self.register(term);
                let (alu, amount) = add_or_subtract(constant as i32);
                self.update(Opcode::Alu(alu), size, term, &[amount])
            }
            (_, &[(term, factor @ (2 | 4 | 8))], 0) if self.is_absorbable(term) => {
                let term = self.register(term);
                self.shift_by(Shift::Shl, size, term, factor.ilog2().into())
            }
            (_, &[(lhs, 1), (rhs, 1)], 0) if self.is_absorbable(lhs) || self.is_absorbable(rhs) => {
                let is_succeeded =
                    |term| self.is_loop_variable(term) && self.function.use_count(term) == 1;
                let overwrites_lhs =
                    is_succeeded(lhs) || self.is_absorbable(lhs) && !is_succeeded(rhs);
                let (lhs, rhs) = if overwrites_lhs { (lhs, rhs) } else { (rhs, lhs) };
                let (lhs, rhs) = (self.register(lhs), self.register(rhs));
                self.update(Opcode::Alu(Alu::Add), size, lhs, &[rhs.into()])
            }
            _ => {
                let address = self.realize(sum, ty);
                self.define(Opcode::Lea, ty, &[address.into()])
            }
        }
    }

    /// `lhs = lhs op rhs`. Where order is free, an immediate or a load goes on the right, and a
    /// value that is finished with on the left.
    pub(super) fn two_address(
        &mut self,
        opcode: Opcode,
        size: Size,
        op: BinaryOp,
        lhs: Value,
        rhs: Value,
    ) -> VReg {
        let rightness = |value: Value| match value {
            _ if self.function[value].op.is_constant() => 3,
            _ if self.is_foldable_load(value, size) => 2,
            _ if self.function.use_count(value) > 1 && !self.is_loop_variable(value) => 1,
            _ => 0,
        };
        // Of two loads, gcc and clang both fold the first.
        let is_two_loads = [lhs, rhs].iter().all(|&value| self.is_foldable_load(value, size));
        let exchanged = op.is_commutative() && (rightness(lhs) > rightness(rhs) || is_two_loads);
        let (lhs, rhs) = if exchanged { (rhs, lhs) } else { (lhs, rhs) };
        let (lhs, rhs) = (self.register(lhs), self.source(rhs, size));
        self.update(opcode, size, lhs, &[rhs])
    }

    /// Whether `value` is a phi that the instruction being selected is about to succeed.
    fn is_loop_variable(&self, value: Value) -> bool {
        matches!(self.function[value].op, Op::Phi(_)) && self.feeds_phi.contains(self.root)
    }

    fn in_place(&mut self, opcode: Opcode, size: Size, value: Value) -> VReg {
        let register = self.register(value);
        self.update(opcode, size, register, &[])
    }

    pub(super) fn multiply(&mut self, operand: Operand, factor: i64, ty: Type) -> VReg {
        let size = Size::for_arithmetic(ty);
        let twos = factor.trailing_zeros().min(62);
        match (factor >> twos, i32::try_from(ty.signed(factor)).is_ok()) {
            (1, _) if twos > 0 => {
                let register = self.in_register(operand, ty);
                self.shift_by(Shift::Shl, size, register, twos.into())
            }
            (odd @ (3 | 5 | 9), _) => {
                let register = self.in_register(operand, ty);
                let index = Some((register.into(), odd as u8 - 1));
                let sum = self.define(
                    Opcode::Lea,
                    ty,
                    &[Address { index, ..Address::at(register) }.into()],
                );
                self.shift_by(Shift::Shl, size, sum, twos.into())
            }
            (7, _) if twos == 0 => {
                let register = self.in_register(operand, ty);
                let eightfold =
                    Address { index: Some((register.into(), 8)), ..Address::new(Base::None) };
                let eightfold = self.define(Opcode::Lea, ty, &[eightfold.into()]);
                self.update(Opcode::Alu(Alu::Sub), size, eightfold, &[register.into()])
            }
            (_, true) => {
                self.define(Opcode::Imul, ty, &[operand, Operand::Immediate(ty.signed(factor))])
            }
            (_, false) => {
                let factor = self.integer_constant(ty, factor);
                self.update(Opcode::Imul, size, factor, &[operand])
            }
        }
    }

    fn in_register(&mut self, operand: Operand, ty: Type) -> VReg {
        match operand {
            Operand::Register(Register::Virtual(register)) => register,
            _ => self.define(Opcode::Mov, ty, &[operand]),
        }
    }

    fn shift(&mut self, op: BinaryOp, lhs: Value, count: Value) -> VReg {
        let size = Size::for_arithmetic(self.function[lhs].ty);
        let (shift, shifted) = match op {
            BinaryOp::Shl => (Shift::Shl, self.register(lhs)),
            BinaryOp::LShr => (Shift::Shr, self.widened(lhs, false)),
            _ => (Shift::Sar, self.widened(lhs, true)),
        };
        if let Some(count) = self.known_bits(count) {
            return self.shift_by(shift, size, shifted, count & (size.bits() - 1));
        }
        // The processor reads the count modulo the width itself.
        let count = if self.optimize { self.bare_count(count, size.bits()) } else { count };
        self.shift_by_register(shift, size, shifted, count)
    }

    fn shift_by_register(&mut self, shift: Shift, size: Size, shifted: VReg, count: Value) -> VReg {
        let count = self.low_bits(count);
        let result = self.update(Opcode::Shift(shift), size, shifted, &[]);
        self.takes(count, RCX);
        result
    }

    pub(super) fn shift_by(
        &mut self,
        shift: Shift,
        size: Size,
        register: VReg,
        count: i64,
    ) -> VReg {
        match (shift, count) {
            (_, 0) => register,
            (Shift::Shl, 1) => {
                let doubled = self.update(Opcode::Alu(Alu::Add), size, register, &[]);
                self.last().inst.operands.push(doubled.into());
                doubled
            }
            _ => self.update(Opcode::Shift(shift), size, register, &[Operand::Immediate(count)]),
        }
    }

    /// Recognizes `x << n | x >> (width - n)`, in either order.
    fn as_rotation(&self, lhs: Value, rhs: Value) -> Option<(Value, i64)> {
        let shift = |wanted: BinaryOp| {
            [lhs, rhs].into_iter().find_map(|half| match self.function[half].op {
                Op::Binary { op, lhs, rhs, .. } if op == wanted => {
                    Some((lhs, self.known_bits(rhs)?))
                }
                _ => None,
            })
        };
        let ((rotated, left), (same, right)) = (shift(BinaryOp::Shl)?, shift(BinaryOp::LShr)?);
        let width = i64::from(self.function[rotated].ty.bits());
        let is_whole = (1..width).contains(&left) && right == width - left;
        (rotated == same && width >= 16 && is_whole).then_some((rotated, left))
    }

    /// The same with a variable for `n`, on either side, with or without masks on the counts.
    fn as_variable_rotation(&self, lhs: Value, rhs: Value) -> Option<(Shift, Value, Value)> {
        let width = Some(i64::from(self.function[lhs].ty.bits())).filter(|&it| it >= 32)?;
        let shift = |wanted: BinaryOp| {
            [lhs, rhs].into_iter().find_map(|half| match self.function[half].op {
                Op::Binary { op, lhs, rhs, .. } if op == wanted => {
                    Some((lhs, self.bare_count(rhs, width)))
                }
                _ => None,
            })
        };
        let undoes = |count: Value, other: Value| match self.function[other].op {
            Op::Binary { op: BinaryOp::Sub, lhs, rhs, .. } => {
                self.known_bits(lhs).is_some_and(|it| it % width == 0)
                    && self.bare_count(rhs, width) == count
            }
            _ => false,
        };
        match (shift(BinaryOp::Shl)?, shift(BinaryOp::LShr)?) {
            ((rotated, _), (other, _)) if rotated != other => None,
            ((rotated, left), (_, right)) if undoes(left, right) => {
                Some((Shift::Rol, rotated, left))
            }
            ((rotated, left), (_, right)) => {
                undoes(right, left).then_some((Shift::Ror, rotated, right))
            }
        }
    }

    /// `count` without the operations that leave it the same modulo `width`.
    fn bare_count(&self, mut count: Value, width: i64) -> Value {
        loop {
            count = match self.function[count].op {
                Op::Cast { op: CastOp::ZExt | CastOp::SExt, value }
                    if self.function[value].ty != Type::I1 =>
                {
                    value
                }
                Op::Binary { op: BinaryOp::And, lhs, rhs, .. }
                    if self.known_bits(rhs) == Some(width - 1) =>
                {
                    lhs
                }
                Op::Binary { op: BinaryOp::Add, lhs, rhs, .. }
                    if self.known_bits(rhs) == Some(width) =>
                {
                    lhs
                }
                _ => return count,
            };
        }
    }

    pub(super) fn integer_unary(&mut self, op: UnaryOp, value: Value) -> VReg {
        let ty = self.function[value].ty;
        let size = Size::of(ty);
        let opcode = match op {
            UnaryOp::Ctlz => Opcode::Bsr,
            UnaryOp::Cttz => Opcode::Bsf,
            UnaryOp::Ctpop => Opcode::Popcnt,
            _ => return self.in_place(Opcode::Bswap, size, value),
        };
        let operand = self.register_or_memory(value, size);
        let counted = self.define(opcode, ty, &[operand]);
        if op != UnaryOp::Ctlz {
            return counted;
        }
        self.update(Opcode::Alu(Alu::Xor), size, counted, &[Operand::Immediate(size.bits() - 1)])
    }

    pub(super) fn integer_cast(&mut self, op: CastOp, value: Value, ty: Type) -> VReg {
        let from = self.function[value].ty;
        match op {
            CastOp::Trunc if ty == Type::I1 => {
                let register = self.low_bits(value);
                self.update(Opcode::Alu(Alu::And), Size::Long, register, &[Operand::Immediate(1)])
            }
            CastOp::Trunc => self.low_bits(value),
            CastOp::ZExt if (from, ty) == (Type::I1, Type::I8) => self.register(value),
            CastOp::ZExt if from == Type::I1 => self.zero_or_one(value),
            CastOp::ZExt | CastOp::SExt => self.extend(value, ty, op == CastOp::SExt),
            _ => self.register(value),
        }
    }

    /// `value` in a register whose low 32 bits, at least, all mean something.
    pub(super) fn widened(&mut self, value: Value, signed: bool) -> VReg {
        let ty = self.function[value].ty;
        match self.known_bits(value) {
            _ if ty.bits() >= 32 => self.register(value),
            Some(bits) if !signed => self.integer_constant(Type::I32, ty.unsigned(bits) as i64),
            _ => self.extend(value, Type::I32, signed),
        }
    }

    fn extend(&mut self, value: Value, ty: Type, signed: bool) -> VReg {
        let from = Size::of(self.function[value].ty);
        if signed && self.function[value].ty == Type::I1 {
            let bit = self.extend(value, ty, false);
            return self.update(Opcode::Unary(Unary::Neg), Size::for_arithmetic(ty), bit, &[]);
        }
        if !signed && self.is_zero_extended(value) && !self.is_foldable_load(value, from) {
            return self.register(value);
        }
        let operand = self.register_or_memory(value, from);
        match (signed, from) {
            (true, _) => self.define(Opcode::MovSx(from), ty, &[operand]),
            (false, Size::Long) => self.define(Opcode::Mov, Type::I32, &[operand]),
            (false, _) => self.define(Opcode::MovZx(from), Type::I32, &[operand]),
        }
    }

    /// Whether the instruction that makes `value` is sure to clear the rest of its register.
    fn is_zero_extended(&self, value: Value) -> bool {
        let instruction = &self.function[value];
        match instruction.op {
            Op::Load { .. } => true,
            Op::Binary { op, rhs, .. } if instruction.ty == Type::I32 => match op {
                BinaryOp::LShr => self.known_bits(rhs).is_some_and(|count| count & 31 != 0),
                _ => alu(op).is_some(),
            },
            _ => false,
        }
    }
}

/// For 33, the 5 of 32 and an addition. For 31, the same and a subtraction.
fn beside_a_power_of_two(factor: u64) -> Option<(u32, Alu)> {
    let neighbours = [(factor - 1, Alu::Add), (factor + 1, Alu::Sub)];
    let (power, alu) = neighbours.into_iter().find(|it| it.0.is_power_of_two())?;
    Some((power.ilog2(), alu))
}
