//! Operations on integers.
//!
//! Masks, shifts and changes of width pass undefined bits along one by one, because that is how a
//! bit-field is stored and how a struct travels in registers. All else needs every bit.

use super::float;
use super::halt::{Halt, Outcome};
use super::scalar::{Provenance, Scalar};
use base::checking::Kind;
use ir::{BinaryOp, CastOp, Predicate, Type, UnaryOp};

pub fn binary(op: BinaryOp, ty: Type, lhs: Scalar, rhs: Scalar, nsw: bool) -> Outcome<Scalar> {
    use BinaryOp::*;
    let either = lhs.undefined | rhs.undefined;
    let (bits, undefined) = match op {
        FAdd | FSub | FMul | FDiv => return float::binary(op, ty, lhs, rhs),
        And => {
            let may_be_set = (lhs.bits | lhs.undefined) & (rhs.bits | rhs.undefined);
            (lhs.bits & rhs.bits, either & may_be_set)
        }
        Or => {
            let may_be_clear = (!lhs.bits | lhs.undefined) & (!rhs.bits | rhs.undefined);
            (lhs.bits | rhs.bits, either & may_be_clear)
        }
        Xor => (lhs.bits ^ rhs.bits, either),
        Shl | LShr | AShr => {
            let count = shift_count(ty, rhs.signed(ty)?.into())?;
            (shift(op, ty, lhs.bits, count), shift(op, ty, lhs.undefined, count))
        }
        Add | Sub | Mul if nsw => (fitted(op, ty, lhs.signed(ty)?, rhs.signed(ty)?)?, 0),
        Add => (lhs.known()?.wrapping_add(rhs.known()?), 0),
        Sub => (lhs.known()?.wrapping_sub(rhs.known()?), 0),
        Mul => (lhs.known()?.wrapping_mul(rhs.known()?), 0),
        _ if rhs.known()? == 0 => {
            let dividend = number(lhs, ty, matches!(op, SDiv | SRem))?;
            return Err(Halt::undefined(
                Kind::DivisionByZero,
                format!("divides {dividend} by zero"),
            ));
        }
        UDiv => (lhs.known()? / rhs.bits, 0),
        URem => (lhs.known()? % rhs.bits, 0),
        SDiv => (fitted(SDiv, ty, lhs.signed(ty)?, rhs.signed(ty)?)?, 0),
        // A remainder is undefined wherever the quotient is (C17 6.5.5p6).
        SRem => {
            let (lhs, rhs) = (lhs.signed(ty)?, rhs.signed(ty)?);
            (fitted(SDiv, ty, lhs, rhs).map(|_| (lhs % rhs) as u64)?, 0)
        }
    };
    // An address that is adjusted as an integer is still based on the pointer that it came from.
    let none = Provenance::default();
    let provenance = match op {
        Add | Sub | And | Or | Xor if rhs.provenance == none => lhs.unconfined().provenance,
        Add | And | Or | Xor if lhs.provenance == none => rhs.unconfined().provenance,
        _ => none,
    };
    Ok(Scalar { bits: ty.unsigned(bits as i64), undefined, high: 0, provenance })
}

/// The value of an integer of either signedness.
pub fn number(value: Scalar, ty: Type, signed: bool) -> Outcome<i128> {
    Ok(if signed { value.signed(ty)?.into() } else { value.known()?.into() })
}

fn exact(op: BinaryOp, lhs: i128, rhs: i128) -> i128 {
    match op {
        BinaryOp::Add => lhs + rhs,
        BinaryOp::Sub => lhs - rhs,
        BinaryOp::Mul => lhs.saturating_mul(rhs),
        _ => lhs / rhs,
    }
}

fn fits(value: i128, ty: Type, signed: bool) -> bool {
    value == if signed { ty.signed(value as i64).into() } else { ty.unsigned(value as i64).into() }
}

fn signed_name(ty: Type) -> &'static str {
    if ty == Type::I64 { "`long`" } else { "`int`" }
}

/// The result of signed arithmetic, which must fit its type.
fn fitted(op: BinaryOp, ty: Type, lhs: i64, rhs: i64) -> Outcome<u64> {
    let result = exact(op, lhs.into(), rhs.into());
    if fits(result, ty, true) {
        return Ok(result as u64);
    }
    let operation = match op {
        BinaryOp::Sub if lhs == 0 => format!("-({rhs})"),
        BinaryOp::Add => format!("{lhs} + {rhs}"),
        BinaryOp::Sub => format!("{lhs} - {rhs}"),
        BinaryOp::Mul => format!("{lhs} * {rhs}"),
        _ => format!("{lhs} / {rhs}"),
    };
    let action =
        format!("overflows: {operation} is {result}, which {} cannot hold", signed_name(ty));
    Err(Halt::undefined(Kind::SignedOverflow, action))
}

pub fn overflows(op: BinaryOp, ty: Type, signed: bool, lhs: Scalar, rhs: Scalar) -> Outcome<bool> {
    Ok(!fits(exact(op, number(lhs, ty, signed)?, number(rhs, ty, signed)?), ty, signed))
}

pub fn shift_count(ty: Type, count: i128) -> Outcome<u32> {
    let action = match u32::try_from(count) {
        Ok(count) if count < ty.bits() => return Ok(count),
        _ if count < 0 => format!("shifts by {count}, which is negative"),
        _ => format!("shifts by {count}, but the value has only {} bits", ty.bits()),
    };
    Err(Halt::undefined(Kind::Shift, action))
}

/// A signed left shift must be a multiplication that fits (C17 6.5.7p4).
pub fn signed_left_shift(ty: Type, value: i64, count: u32) -> Outcome {
    let action = match i128::from(value) << count {
        ..0 => format!("shifts the negative value {value} left"),
        result if fits(result, ty, true) => return Ok(()),
        result => {
            format!(
                "overflows: {value} << {count} is {result}, which {} cannot hold",
                signed_name(ty)
            )
        }
    };
    Err(Halt::undefined(Kind::Shift, action))
}

fn shift(op: BinaryOp, ty: Type, bits: u64, count: u32) -> u64 {
    ty.unsigned(match op {
        BinaryOp::Shl => (bits << count) as i64,
        BinaryOp::LShr => (bits >> count) as i64,
        _ => ty.signed(bits as i64) >> count,
    })
}

pub fn unary(op: UnaryOp, ty: Type, value: Scalar) -> Outcome<Scalar> {
    let (bits, spare) = (value.known()?, 64u32.saturating_sub(ty.bits()));
    Ok(match op {
        UnaryOp::FNeg => Scalar::from_wide(value.wide() ^ float::sign_bit(ty)),
        UnaryOp::FAbs => Scalar::from_wide(value.wide() & !float::sign_bit(ty)),
        UnaryOp::FSqrt if ty == Type::F32 => {
            u64::from(f32::from_bits(bits as u32).sqrt().to_bits()).into()
        }
        UnaryOp::FSqrt => f64::from_bits(bits).sqrt().to_bits().into(),
        UnaryOp::Ctlz | UnaryOp::Cttz if bits == 0 => {
            let action = "counts the zeros at one end of zero, which has no bit to stop at";
            return Err(Halt::undefined(Kind::InvalidArgument, action));
        }
        UnaryOp::Ctlz => u64::from(bits.leading_zeros() - spare).into(),
        UnaryOp::Cttz => u64::from(bits.trailing_zeros()).into(),
        UnaryOp::Ctpop => u64::from(bits.count_ones()).into(),
        UnaryOp::Bswap => (bits.swap_bytes() >> spare).into(),
    })
}

pub fn compare(predicate: Predicate, ty: Type, lhs: Scalar, rhs: Scalar) -> Outcome<bool> {
    use Predicate::*;
    use std::cmp::Ordering::{Equal, Greater, Less};
    let (left, right) = (lhs.known()?, rhs.known()?);
    let order = match predicate {
        Eq | Ne | Ult | Ule | Ugt | Uge => Some(left.cmp(&right)),
        Slt | Sle | Sgt | Sge => Some(ty.signed(left as i64).cmp(&ty.signed(right as i64))),
        Oeq | Une | Olt | Ole | Ogt | Oge => float::compare(ty, lhs, rhs),
    };
    Ok(match predicate {
        Eq | Oeq => order == Some(Equal),
        Ne | Une => order != Some(Equal),
        Slt | Ult | Olt => order == Some(Less),
        Sgt | Ugt | Ogt => order == Some(Greater),
        Sle | Ule | Ole => matches!(order, Some(Less | Equal)),
        Sge | Uge | Oge => matches!(order, Some(Greater | Equal)),
    })
}

pub fn cast(op: CastOp, from: Type, to: Type, value: Scalar) -> Outcome<Scalar> {
    let both = |change: &dyn Fn(i64) -> i64| Scalar {
        bits: to.unsigned(change(value.bits as i64)),
        undefined: to.unsigned(change(value.undefined as i64)),
        ..value
    };
    Ok(match op {
        CastOp::ZExt | CastOp::Bitcast | CastOp::IntToPtr => value,
        CastOp::PtrToInt => value.unconfined(),
        CastOp::Trunc => both(&|bits| bits),
        CastOp::SExt => both(&|bits| from.signed(bits)),
        CastOp::FpTrunc | CastOp::FpExt => float::resize(from, to, value)?,
        CastOp::FpToSi | CastOp::FpToUi => {
            float::to_integer(from, to, op == CastOp::FpToSi, value)?
        }
        CastOp::SiToFp | CastOp::UiToFp => {
            float::from_integer(to, number(value, from, op == CastOp::SiToFp)?)
        }
    })
}
