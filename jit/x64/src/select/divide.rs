//! Integer division. By a constant it becomes a multiplication by the reciprocal, scaled to an
//! integer, as Granlund and Montgomery describe.

use super::Selector;
use crate::instruction::*;
use crate::registers::{RAX, RDX};
use ir::{BinaryOp, Type, Value};
use regalloc2::VReg;

/// A division that has been widened to `i32` or `i64`.
#[derive(Clone, Copy)]
struct Division {
    dividend: VReg,
    ty: Type,
    size: Size,
    signed: bool,
}

/// `x / divisor` is `x * multiplier >> (width + shift)` for every `x` in range.
struct Reciprocal {
    multiplier: u128,
    shift: u32,
}

impl Reciprocal {
    /// Takes the least shift at which rounding the multiplier up cannot change any quotient.
    fn of(divisor: u64, width: u32, signed: bool) -> Reciprocal {
        let divisor = u128::from(divisor);
        let exact_at = |shift: u32| {
            let scale = 1u128 << (width + shift);
            let multiplier = scale / divisor + 1;
            let is_exact = multiplier * divisor - scale <= 1 << (shift + u32::from(signed));
            is_exact.then_some(Reciprocal { multiplier, shift })
        };
        (0..).find_map(exact_at).expect("a shift of the divisor's own length is exact")
    }
}

impl Selector<'_> {
    pub(super) fn division(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> VReg {
        let signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        let wants_remainder = matches!(op, BinaryOp::SRem | BinaryOp::URem);
        let narrow = self.function[lhs].ty;
        let ty = if narrow == Type::I64 { narrow } else { Type::I32 };
        let size = Size::of(ty);
        let division = Division { dividend: self.widened(lhs, signed), ty, size, signed };

        let constant = self
            .known_bits(rhs)
            .map(|bits| if signed { bits } else { narrow.unsigned(bits) as i64 });
        let is_ordinary =
            |&divisor: &i64| divisor > 1 || signed && divisor < -1 && divisor != i64::MIN;
        match constant.filter(is_ordinary).filter(|_| self.optimize) {
            Some(divisor) if wants_remainder => self.remainder(division, divisor.abs()),
            Some(divisor) if divisor > 0 => self.quotient(division, divisor),
            Some(divisor) => {
                let quotient = self.quotient(division, -divisor);
                self.update(Opcode::Unary(Unary::Neg), size, quotient, &[])
            }
            None => self.divide(division, rhs, wants_remainder),
        }
    }

    fn divide(&mut self, division: Division, divisor: Value, wants_remainder: bool) -> VReg {
        let Division { dividend, ty, size, signed } = division;
        let divisor = if self.function[divisor].ty == ty {
            self.register_or_memory(divisor, size)
        } else {
            self.widened(divisor, signed).into()
        };
        let upper = if signed {
            self.emit(Opcode::SignFill, size, &[]);
            self.takes(dividend, RAX);
            self.gives(ty, RDX)
        } else {
            self.integer_constant(ty, 0)
        };
        self.emit(Opcode::Unary(if signed { Unary::Idiv } else { Unary::Div }), size, &[divisor]);
        self.takes(dividend, RAX);
        self.takes(upper, RDX);
        self.clobbers(if wants_remainder { RAX } else { RDX });
        self.gives(ty, if wants_remainder { RDX } else { RAX })
    }

    fn remainder(&mut self, division: Division, divisor: i64) -> VReg {
        let Division { dividend, ty, size, signed } = division;
        if !signed && divisor.count_ones() == 1 {
            let mask = self.integer_operand(ty, divisor - 1);
            return self.update(Opcode::Alu(Alu::And), size, dividend, &[mask]);
        }
        let quotient = self.quotient(division, divisor);
        let multiple = self.multiply(quotient.into(), divisor, ty);
        self.update(Opcode::Alu(Alu::Sub), size, dividend, &[multiple.into()])
    }

    fn quotient(&mut self, division: Division, divisor: i64) -> VReg {
        let Division { dividend, ty, size, signed } = division;
        let twos = divisor.ilog2().into();
        match (divisor.count_ones() == 1, signed) {
            (true, false) => self.shift_by(Shift::Shr, size, dividend, twos),
            (true, true) => {
                // A shift rounds down, so a negative dividend first gains `divisor - 1`.
                let sign = if twos == 1 { dividend } else { self.sign(division) };
                let bias = self.shift_by(Shift::Shr, size, sign, size.bits() - twos);
                let biased = self.update(Opcode::Alu(Alu::Add), size, bias, &[dividend.into()]);
                self.shift_by(Shift::Sar, size, biased, twos)
            }
            (false, true) => {
                let rounded_down =
                    self.scale(division, Reciprocal::of(divisor as u64, ty.bits(), true));
                let sign = self.sign(division);
                self.update(Opcode::Alu(Alu::Sub), size, rounded_down, &[sign.into()])
            }
            (false, false) => self.unsigned_quotient(division, divisor as u64),
        }
    }

    fn unsigned_quotient(&mut self, division: Division, divisor: u64) -> VReg {
        let Division { dividend, ty, size, .. } = division;
        let Reciprocal { multiplier, shift } = Reciprocal::of(divisor, ty.bits(), false);
        let Some(multiplier) = multiplier.checked_sub(1 << ty.bits()) else {
            return self.scale(division, Reciprocal { multiplier, shift });
        };
        // The multiplier is one bit too long. That bit adds the dividend itself, by halves so that
        // the sum cannot overflow.
        let partial = self.scale(division, Reciprocal { multiplier, shift: 0 });
        let gap = self.update(Opcode::Alu(Alu::Sub), size, dividend, &[partial.into()]);
        let half_gap = self.shift_by(Shift::Shr, size, gap, 1);
        let half_sum = self.update(Opcode::Alu(Alu::Add), size, half_gap, &[partial.into()]);
        self.shift_by(Shift::Shr, size, half_sum, i64::from(shift) - 1)
    }

    /// `dividend * multiplier >> (width + shift)`, for a multiplier no longer than the dividend.
    fn scale(&mut self, division: Division, Reciprocal { multiplier, shift }: Reciprocal) -> VReg {
        let Division { dividend, ty, size, signed } = division;
        let (right, shift) = (if signed { Shift::Sar } else { Shift::Shr }, i64::from(shift));
        if ty == Type::I32 {
            let wide = if signed {
                self.define(Opcode::MovSx(size), Type::I64, &[dividend.into()])
            } else {
                self.define(Opcode::Mov, Type::I32, &[dividend.into()])
            };
            let product = self.multiply(wide.into(), multiplier as i64, Type::I64);
            return self.shift_by(right, Size::Quad, product, 32 + shift);
        }
        let factor = self.integer_constant(ty, multiplier as i64);
        self.emit(
            Opcode::Unary(if signed { Unary::Imul } else { Unary::Mul }),
            size,
            &[dividend.into()],
        );
        self.takes(factor, RAX);
        self.clobbers(RAX);
        let mut upper = self.gives(ty, RDX);
        if signed && (multiplier as i64) < 0 {
            // Read as signed, the multiplier was 2^64 too small.
            upper = self.update(Opcode::Alu(Alu::Add), size, upper, &[dividend.into()]);
        }
        self.shift_by(right, size, upper, shift)
    }

    /// All ones for a negative dividend, and otherwise zero.
    fn sign(&mut self, Division { dividend, size, .. }: Division) -> VReg {
        self.shift_by(Shift::Sar, size, dividend, size.bits() - 1)
    }
}
