//! C's operators on numbers that are known when compiling. `None` means that C gives no answer.

use super::float;
use crate::syntax::BinaryOperator;
use crate::syntax::BinaryOperator::*;
use crate::types::{Integer, Type};
use ir::UnaryOp;
use std::cmp::Ordering;

/// A value of some scalar type, which is kept beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    /// Within its type's range. A pointer that was made from an integer is one too.
    Integer(i128),
    /// The bits.
    Float(u128),
}

impl From<bool> for Number {
    fn from(truth: bool) -> Number {
        Number::Integer(truth.into())
    }
}

/// The integer type that a scalar's values are kept as.
fn range(ty: &Type) -> Integer {
    ty.integer().unwrap_or(Integer::UnsignedLong)
}

impl Number {
    pub fn from_bits(bits: u128, ty: &Type) -> Number {
        match ty.float() {
            Some(_) => Number::Float(bits),
            None => Number::Integer(range(ty).wrap(bits as i128)),
        }
    }

    pub fn bits(self) -> u128 {
        match self {
            Number::Integer(value) => value as u128,
            Number::Float(bits) => bits,
        }
    }

    pub fn is_true(self, ty: &Type) -> bool {
        ty.float().map_or(self.bits(), |format| float::magnitude(format, self.bits())) != 0
    }

    pub fn convert(self, from: &Type, to: &Type) -> Option<Number> {
        Some(match (self, to.float()) {
            _ if !to.is_scalar() => return None,
            _ if to.is_bool() => self.is_true(from).into(),
            (Number::Integer(value), None) => Number::Integer(range(to).wrap(value)),
            (Number::Integer(value), Some(to)) => Number::Float(float::from_integer(to, value)),
            (Number::Float(bits), Some(to)) => {
                Number::Float(float::convert(from.float()?, bits, to))
            }
            (Number::Float(bits), None) => {
                Number::Integer(float::to_integer(from.float()?, bits, range(to)))
            }
        })
    }

    /// The low `width` bits of an integer, extended as its type is.
    pub fn narrow(self, width: u32, ty: &Type) -> Number {
        let (raised, spare) = (self.bits() << (128 - width), 128 - width);
        Number::Integer(if ty.is_signed() {
            raised as i128 >> spare
        } else {
            (raised >> spare) as i128
        })
    }

    pub fn negate(self, ty: &Type) -> Option<Number> {
        Some(match self {
            Number::Integer(value) => Number::Integer(range(ty).wrap(-value)),
            Number::Float(bits) => Number::Float(float::negate(ty.float()?, bits)),
        })
    }

    /// `ty` is the type of `self`.
    pub fn binary(self, op: BinaryOperator, other: Number, ty: &Type) -> Option<Number> {
        Some(match (self, other) {
            (Number::Integer(left), Number::Integer(right)) => {
                if op.compares() {
                    satisfies(op, Some(left.cmp(&right))).into()
                } else {
                    Number::Integer(range(ty).wrap(exact(op, left, right)?))
                }
            }
            (Number::Float(left), Number::Float(right)) => {
                if op.compares() {
                    satisfies(op, float::compare(ty.float()?, left, right)).into()
                } else {
                    Number::Float(float::arithmetic(ty.float()?, op, left, right)?)
                }
            }
            _ => return None,
        })
    }

    pub fn unary(self, op: UnaryOp, ty: &Type) -> Option<Number> {
        let (bits, spare) = (self.bits() as u64, 64 - range(ty).width());
        Some(Number::Integer(match op {
            UnaryOp::FNeg => return self.negate(ty),
            UnaryOp::FAbs => {
                return Some(Number::Float(float::magnitude(ty.float()?, self.bits())));
            }
            UnaryOp::FSqrt => return None,
            UnaryOp::Ctlz => (bits.leading_zeros() - spare).into(),
            UnaryOp::Cttz => bits.trailing_zeros().min(64 - spare).into(),
            UnaryOp::Ctpop => bits.count_ones().into(),
            UnaryOp::Bswap => (bits.swap_bytes() >> spare).into(),
        }))
    }
}

/// Whether operands in this order satisfy a comparison.
fn satisfies(op: BinaryOperator, order: Option<Ordering>) -> bool {
    match order {
        None => op == NotEqual,
        Some(Ordering::Less) => matches!(op, Less | LessOrEqual | NotEqual),
        Some(Ordering::Equal) => matches!(op, LessOrEqual | Equal | GreaterOrEqual),
        Some(Ordering::Greater) => matches!(op, Greater | GreaterOrEqual | NotEqual),
    }
}

/// The result before it is fitted to a type. Only a product or a shift can pass 127 bits, and then
/// it keeps its low 64 and still fits no type.
pub fn exact(op: BinaryOperator, left: i128, right: i128) -> Option<i128> {
    let shift = u32::try_from(right.min(64)).ok();
    let scaled = |factor: i128| {
        left.checked_mul(factor).unwrap_or(left.wrapping_mul(factor) as u64 as i128 | 1 << 64)
    };
    match op {
        Add => Some(left + right),
        Subtract => Some(left - right),
        Multiply => Some(scaled(right)),
        Divide => left.checked_div(right),
        Remainder => left.checked_rem(right),
        ShiftLeft => Some(scaled(1 << shift?)),
        ShiftRight => Some(left >> shift?),
        BitAnd => Some(left & right),
        BitXor => Some(left ^ right),
        BitOr => Some(left | right),
        _ => None,
    }
}
