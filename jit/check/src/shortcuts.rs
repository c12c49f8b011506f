//! The commonest steps, in a form that is quick to take: those that only compute in registers.
//!
//! A shortcut never complains. Where an operand is in any way doubtful it is not taken, and
//! [`Machine`](crate::machine::Machine) executes the instruction as it would any other.

use super::scalar::{Provenance, Scalar};
use ir::{BinaryOp, Predicate, Type};

/// A shortcut through so many steps.
#[derive(Clone, Copy)]
pub struct Stride {
    pub shortcut: Shortcut,
    pub length: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Register(u32),
    Constant(u64),
}

/// `to` and `from` are registers, and the targets of jumps are places among the steps.
#[derive(Clone, Copy)]
pub enum Shortcut {
    None,
    Nothing,
    Copy { to: u32, from: u32 },
    Set { to: u32, bits: u64 },
    Arithmetic { op: BinaryOp, width: Width, nsw: bool, to: u32, lhs: Operand, rhs: Operand },
    Compare { predicate: Predicate, width: Width, to: u32, lhs: Operand, rhs: Operand },
    SignExtend { widths: [Width; 2], to: u32, from: u32 },
    Advance { to: u32, from: u32, distance: Operand },
    Aligned { to: u32, from: u32, low_bits: u64 },
    Jump(u32),
    Branch { predicate: Predicate, width: Width, lhs: Operand, rhs: Operand, targets: [u32; 2] },
}

/// That of an integer type, as the number of bits that it leaves spare in a word.
#[derive(Clone, Copy)]
pub struct Width(u8);

impl Width {
    pub fn of(ty: Type) -> Option<Width> {
        (ty.is_integer() || ty == Type::Ptr).then(|| Width(64 - ty.bits() as u8))
    }

    fn signed(self, bits: u64) -> i64 {
        (bits as i64) << self.0 >> self.0
    }

    fn unsigned(self, bits: u64) -> u64 {
        bits << self.0 >> self.0
    }
}

impl Shortcut {
    /// Gives the place of the step that follows, if it could be taken. Unless it jumps, that is `next`.
    #[inline(always)]
    fn take(&self, next: usize, registers: &mut [Scalar], may_jump: bool) -> Option<usize> {
        let number = |operand: Operand| match operand {
            Operand::Constant(bits) => Some(bits),
            Operand::Register(register) => {
                let value = &registers[register as usize];
                (value.undefined == 0 && value.provenance == Provenance::default())
                    .then_some(value.bits)
            }
        };
        let defined =
            |register: u32| Some(registers[register as usize]).filter(|it| it.undefined == 0);
        let (to, result) = match *self {
            Shortcut::None => return None,
            Shortcut::Nothing => return Some(next),
            Shortcut::Copy { to, from } => (to, defined(from)?),
            Shortcut::Set { to, bits } => (to, bits.into()),
            Shortcut::Arithmetic { op, width, nsw, to, lhs, rhs } => {
                (to, arithmetic(op, width, nsw, number(lhs)?, number(rhs)?)?.into())
            }
            Shortcut::Compare { predicate, width, to, lhs, rhs } => {
                (to, compare(predicate, width, number(lhs)?, number(rhs)?)?.into())
            }
            Shortcut::SignExtend { widths: [old, new], to, from } => {
                (to, new.unsigned(old.signed(number(Operand::Register(from))?) as u64).into())
            }
            Shortcut::Advance { to, from, distance } => {
                let pointer = defined(from).filter(|it| it.provenance.epoch == 0)?;
                let moved = pointer.plus(number(distance)?);
                (to, Some(moved).filter(|it| it.bits >> 32 == pointer.bits >> 32)?)
            }
            Shortcut::Aligned { to, from, low_bits } => {
                (to, defined(from).filter(|it| it.bits & low_bits == 0)?)
            }
            Shortcut::Jump(target) => return may_jump.then_some(target as usize),
            Shortcut::Branch { predicate, width, lhs, rhs, targets: [then, otherwise] } => {
                if compare(predicate, width, number(lhs)?, number(rhs)?)? {
                    return may_jump.then_some(then as usize);
                }
                return may_jump.then_some(otherwise as usize);
            }
        };
        registers[to as usize] = result;
        Some(next)
    }
}

/// Takes shortcuts from `place` on for as long as it can, and gives where it stopped and how many steps
/// that was. A thread's turn ends at a jump, so none is taken that would be step number `turn` or later.
pub fn follow(
    strides: &[Stride],
    mut place: usize,
    registers: &mut [Scalar],
    turn: u64,
) -> (usize, u64) {
    let mut steps = 0;
    loop {
        let Stride { shortcut, length } = &strides[place];
        let after = steps + u64::from(*length);
        match shortcut.take(place + *length as usize, registers, after < turn) {
            Some(next) => (place, steps) = (next, after),
            None => return (place, steps),
        }
    }
}

#[inline(always)]
fn arithmetic(op: BinaryOp, width: Width, nsw: bool, lhs: u64, rhs: u64) -> Option<u64> {
    let (left, right) = (width.signed(lhs), width.signed(rhs));
    let fitting = |result: i64| (width.signed(result as u64) == result).then_some(result as u64);
    Some(width.unsigned(match op {
        BinaryOp::Add if nsw => fitting(left.checked_add(right)?)?,
        BinaryOp::Sub if nsw => fitting(left.checked_sub(right)?)?,
        BinaryOp::Mul if nsw => fitting(left.checked_mul(right)?)?,
        BinaryOp::Add => lhs.wrapping_add(rhs),
        BinaryOp::Sub => lhs.wrapping_sub(rhs),
        BinaryOp::Mul => lhs.wrapping_mul(rhs),
        BinaryOp::SDiv if right > 0 => (left / right) as u64,
        BinaryOp::SRem if right > 0 => (left % right) as u64,
        BinaryOp::And => lhs & rhs,
        BinaryOp::Or => lhs | rhs,
        BinaryOp::Xor => lhs ^ rhs,
        _ => return None,
    }))
}

#[inline(always)]
fn compare(predicate: Predicate, width: Width, lhs: u64, rhs: u64) -> Option<bool> {
    let (left, right) = (width.signed(lhs), width.signed(rhs));
    Some(match predicate {
        Predicate::Eq => lhs == rhs,
        Predicate::Ne => lhs != rhs,
        Predicate::Ult => lhs < rhs,
        Predicate::Ule => lhs <= rhs,
        Predicate::Ugt => lhs > rhs,
        Predicate::Uge => lhs >= rhs,
        Predicate::Slt => left < right,
        Predicate::Sle => left <= right,
        Predicate::Sgt => left > right,
        Predicate::Sge => left >= right,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arithmetic as slowly;
    use {BinaryOp::*, Predicate::*};

    #[test]
    fn a_shortcut_gives_what_the_long_way_does() {
        for ty in [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64] {
            let (width, top) = (Width::of(ty).unwrap(), 1u64 << (ty.bits() - 1));
            let edges = [0, 1, 2, 13, u64::MAX, u64::MAX - 1, top, top - 1, top + 1, top / 2];
            let edges = edges.map(|bits| width.unsigned(bits));
            for (lhs, rhs) in edges.into_iter().flat_map(|lhs| edges.map(|rhs| (lhs, rhs))) {
                for op in [Add, Sub, Mul, SDiv, SRem, And, Or, Xor] {
                    for nsw in [false, true] {
                        let slow = slowly::binary(op, ty, lhs.into(), rhs.into(), nsw)
                            .ok()
                            .map(|it| it.bits);
                        let quick = arithmetic(op, width, nsw, lhs, rhs);
                        let is_left = quick.is_none() && matches!(op, SDiv | SRem);
                        assert!(quick == slow || is_left, "{lhs} {op} {rhs} in {ty}");
                    }
                }
                for predicate in [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge] {
                    let slow = slowly::compare(predicate, ty, lhs.into(), rhs.into()).ok();
                    assert_eq!(compare(predicate, width, lhs, rhs), slow);
                }
            }
        }
    }
}
