//! Comparisons, and the instructions that read the flags they set.

use super::Selector;
use crate::instruction::*;
use crate::registers::{RAX, RDX};
use ir::{BinaryOp, Op, Predicate, Type, Value};
use regalloc2::VReg;

impl Selector<'_> {
    /// Sets the flags, and returns the condition that holds when the `i1` is true.
    pub(super) fn set_flags(&mut self, condition: Value) -> Condition {
        // Comparing again is cheaper than keeping the answer, while the operands are still at hand.
        let is_near = self.function.block_of(condition) == Some(self.block);
        match self.function[condition].op {
            Op::Compare { predicate, lhs, rhs } if is_near => {
                let runs_once = condition == self.root || self.is_absorbable(condition);
                if predicate.is_float() {
                    self.compare_floats(predicate, lhs, rhs, runs_once)
                } else {
                    self.compare_integers(predicate, lhs, rhs, runs_once)
                }
            }
            Op::Overflows { op, signed, lhs, rhs } if is_near => {
                self.overflows(op, signed, lhs, rhs)
            }
            _ => {
                let register = self.register(condition).into();
                self.emit(Opcode::Test, Size::Byte, &[register, register]);
                Condition::NotEqual
            }
        }
    }

    pub(super) fn truth_value(&mut self, condition: Value) -> VReg {
        let holds = self.set_flags(condition);
        self.define(Opcode::Set(holds), Type::I1, &[])
    }

    /// `set` writes one byte. The rest are cleared beforehand if the result's register is likely to
    /// be free by then, and otherwise afterwards.
    pub(super) fn zero_or_one(&mut self, condition: Value) -> VReg {
        if let Some(number) = self.tested_for_sign(condition) {
            let size = Size::of(self.function[number].ty);
            let number = self.register(number);
            return self.shift_by(Shift::Shr, size, number, size.bits() - 1);
        }
        let is_result_free = matches!(self.function[condition].op,
            Op::Compare { lhs, .. } if !matches!(self.function[lhs].op, Op::Call(_)));
        if is_result_free && self.optimize && self.is_absorbable(condition) {
            let zero = self.integer_constant(Type::I32, 0);
            let holds = self.set_flags(condition);
            return self.update(Opcode::Set(holds), Size::Byte, zero, &[]);
        }
        let byte = self.register(condition);
        self.define(Opcode::MovZx(Size::Byte), Type::I32, &[byte.into()])
    }

    pub(super) fn choice(&mut self, condition: Value, then: Value, otherwise: Value) -> VReg {
        let ty = self.function[then].ty;
        let is_negation = matches!(self.function[then].op, Op::Binary { op: BinaryOp::Sub, lhs, rhs, .. }
            if self.known_bits(lhs) == Some(0) && rhs == otherwise);
        if is_negation && self.tested_for_sign(condition) == Some(otherwise) {
            return self.absolute_value(otherwise);
        }
        let (then, otherwise) = (self.register(then), self.register(otherwise));
        if ty.is_float() {
            self.float_choice(condition, then, otherwise, ty)
        } else {
            self.conditional_move(condition, then, otherwise, Size::for_arithmetic(ty))
        }
    }

    /// `x`, if `condition` is `x < 0` and has no other use.
    fn tested_for_sign(&self, condition: Value) -> Option<Value> {
        let Op::Compare { predicate: Predicate::Slt, lhs, rhs } = self.function[condition].op
        else {
            return None;
        };
        let fills_register = self.function[lhs].ty.bits() >= 32;
        (fills_register && self.known_bits(rhs) == Some(0) && self.is_absorbable(condition))
            .then_some(lhs)
    }

    fn absolute_value(&mut self, value: Value) -> VReg {
        let (size, value) = (Size::of(self.function[value].ty), self.register(value));
        let negated = self.update(Opcode::Unary(Unary::Neg), size, value, &[]);
        self.update(Opcode::Cmov(Condition::Sign), size, negated, &[value.into()])
    }

    pub(super) fn conditional_move(
        &mut self,
        condition: Value,
        then: VReg,
        otherwise: VReg,
        size: Size,
    ) -> VReg {
        let holds = self.set_flags(condition);
        self.update(Opcode::Cmov(holds), size, otherwise, &[then.into()])
    }

    /// A load may become a memory operand only if this compare `runs_once` for each time it does.
    fn compare_integers(
        &mut self,
        predicate: Predicate,
        lhs: Value,
        rhs: Value,
        runs_once: bool,
    ) -> Condition {
        if self.immediate(lhs).is_some() && self.immediate(rhs).is_none() {
            return self.compare_integers(predicate.swapped(), rhs, lhs, runs_once);
        }
        let ty = self.function[lhs].ty;
        let size = Size::of(ty);
        // A register holds true as 1, but as a signed number it is -1.
        let predicate =
            if ty == Type::I1 && predicate.is_signed() { predicate.swapped() } else { predicate };
        let is_equality = matches!(predicate, Predicate::Eq | Predicate::Ne);
        let against_zero = self.known_bits(rhs) == Some(0);
        match self.function[lhs].op {
            Op::Binary { op: BinaryOp::And, lhs: bits, rhs: mask, .. }
                if against_zero && is_equality && self.is_absorbable(lhs) =>
            {
                let bits = self.compared(bits, size, runs_once);
                let mask = self.register_or_immediate(mask);
                self.emit(Opcode::Test, size, &[bits, mask]);
            }
            _ => {
                let folds_right = runs_once && self.is_foldable_load(rhs, size);
                let left = self.compared(lhs, size, runs_once && !folds_right);
                if against_zero && !matches!(left, Operand::Memory(_)) {
                    self.emit(Opcode::Test, size, &[left, left]);
                } else {
                    let right = self
                        .immediate(rhs)
                        .unwrap_or_else(|| self.compared(rhs, size, folds_right));
                    self.emit(Opcode::Alu(Alu::Cmp), size, &[left, right]);
                }
            }
        }
        match predicate {
            Predicate::Slt if against_zero => Condition::Sign,
            Predicate::Sge if against_zero => Condition::NoSign,
            Predicate::Eq => Condition::Equal,
            Predicate::Slt => Condition::Less,
            Predicate::Sle => Condition::LessOrEqual,
            Predicate::Sgt => Condition::Greater,
            Predicate::Sge => Condition::GreaterOrEqual,
            Predicate::Ult => Condition::Below,
            Predicate::Ule => Condition::BelowOrEqual,
            Predicate::Ugt => Condition::Above,
            Predicate::Uge => Condition::AboveOrEqual,
            _ => Condition::NotEqual,
        }
    }

    fn compared(&mut self, value: Value, size: Size, may_fold: bool) -> Operand {
        if may_fold { self.register_or_memory(value, size) } else { self.register(value).into() }
    }

    /// NaN sets the zero, parity and carry flags together. "Above" is then false as C wants, so
    /// every ordering is asked that way round; equality has to look at parity too.
    fn compare_floats(
        &mut self,
        predicate: Predicate,
        lhs: Value,
        rhs: Value,
        runs_once: bool,
    ) -> Condition {
        if matches!(predicate, Predicate::Olt | Predicate::Ole) {
            return self.compare_floats(predicate.swapped(), rhs, lhs, runs_once);
        }
        let size = Size::of(self.function[lhs].ty);
        if size == Size::Vector {
            self.compare_long_doubles(lhs, rhs);
        } else {
            let (lhs, rhs) = (self.register(lhs), self.compared(rhs, size, runs_once));
            self.emit(Opcode::Ucomis, size, &[lhs.into(), rhs]);
        }
        match predicate {
            Predicate::Ogt => Condition::Above,
            Predicate::Oge => Condition::AboveOrEqual,
            _ => {
                let ordered = self.define(Opcode::Set(Condition::NoParity), Type::I1, &[]);
                let equal = self.define(Opcode::Set(Condition::Equal), Type::I1, &[]);
                self.emit(Opcode::Test, Size::Byte, &[ordered.into(), equal.into()]);
                if predicate == Predicate::Oeq { Condition::NotEqual } else { Condition::Equal }
            }
        }
    }

    fn overflows(&mut self, op: BinaryOp, signed: bool, lhs: Value, rhs: Value) -> Condition {
        let size = Size::of(self.function[lhs].ty);
        let lhs = self.register(lhs);
        let rhs = match op {
            BinaryOp::Mul => self.register(rhs).into(),
            _ => self.register_or_immediate(rhs),
        };
        match op {
            BinaryOp::Add => _ = self.update(Opcode::Alu(Alu::Add), size, lhs, &[rhs]),
            BinaryOp::Sub => self.emit(Opcode::Alu(Alu::Cmp), size, &[lhs.into(), rhs]),
            _ if signed => _ = self.update(Opcode::Imul, size, lhs, &[rhs]),
            _ => {
                self.emit(Opcode::Unary(Unary::Mul), size, &[rhs]);
                self.takes(lhs, RAX);
                self.clobbers(RAX);
                self.clobbers(RDX);
            }
        }
        if signed { Condition::Overflow } else { Condition::Below }
    }
}
