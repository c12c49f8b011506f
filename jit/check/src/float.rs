//! Operations on floating-point numbers. Rust does `float` and `double`, and `long double` is
//! done in software. Dividing by zero is defined, as IEC 60559 has it.

use super::halt::{Halt, Outcome};
use super::scalar::Scalar;
use base::checking::Kind;
use ir::{BinaryOp, Type};
use rustc_apfloat::ieee::{Double, Single, X87DoubleExtended as Extended};
use rustc_apfloat::{Float, FloatConvert, Status};
use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Sub};

fn single(value: Scalar) -> f32 {
    f32::from_bits(value.bits as u32)
}

fn double(value: Scalar) -> f64 {
    f64::from_bits(value.bits)
}

/// A value of any format as a `long double`, which holds them all exactly.
fn widened(ty: Type, value: Scalar) -> Extended {
    match ty {
        Type::F32 => Single::from_bits(value.wide()).convert(&mut false).value,
        Type::F64 => Double::from_bits(value.wide()).convert(&mut false).value,
        _ => Extended::from_bits(value.wide()),
    }
}

fn rounded(ty: Type, value: Extended) -> Scalar {
    Scalar::from_wide(match ty {
        Type::F32 => FloatConvert::<Single>::convert(value, &mut false).value.to_bits(),
        Type::F64 => FloatConvert::<Double>::convert(value, &mut false).value.to_bits(),
        _ => value.to_bits(),
    })
}

pub fn sign_bit(ty: Type) -> u128 {
    1 << (ty.bits().min(80) - 1)
}

pub fn binary(op: BinaryOp, ty: Type, lhs: Scalar, rhs: Scalar) -> Outcome<Scalar> {
    fn apply<T, R>(op: BinaryOp, lhs: T, rhs: T) -> R
    where
        T: Add<Output = R> + Sub<Output = R> + Mul<Output = R> + Div<Output = R>,
    {
        match op {
            BinaryOp::FAdd => lhs + rhs,
            BinaryOp::FSub => lhs - rhs,
            BinaryOp::FMul => lhs * rhs,
            _ => lhs / rhs,
        }
    }
    lhs.known().and(rhs.known())?;
    Ok(match ty {
        Type::F32 => u64::from(apply(op, single(lhs), single(rhs)).to_bits()).into(),
        Type::F64 => apply(op, double(lhs), double(rhs)).to_bits().into(),
        _ => rounded(ty, apply(op, widened(ty, lhs), widened(ty, rhs)).value),
    })
}

pub fn compare(ty: Type, lhs: Scalar, rhs: Scalar) -> Option<Ordering> {
    match ty {
        Type::F32 => single(lhs).partial_cmp(&single(rhs)),
        Type::F64 => double(lhs).partial_cmp(&double(rhs)),
        _ => widened(ty, lhs).partial_cmp(&widened(ty, rhs)),
    }
}

pub fn resize(from: Type, to: Type, value: Scalar) -> Outcome<Scalar> {
    value.known()?;
    Ok(rounded(to, widened(from, value)))
}

pub fn from_integer(to: Type, value: i128) -> Scalar {
    rounded(to, Extended::from_i128(value).value)
}

pub fn to_integer(from: Type, to: Type, signed: bool, value: Scalar) -> Outcome<Scalar> {
    value.known()?;
    let (value, width) = (widened(from, value), to.bits() as usize);
    let whole =
        if signed { value.to_i128(width) } else { value.to_u128(width).map(|it| it as i128) };
    if whole.status.contains(Status::INVALID_OP) {
        let shown = double(rounded(Type::F64, value));
        let sign = if signed { "a signed" } else { "an unsigned" };
        let action =
            format!("converts {shown:?} to {sign} {width}-bit integer, which cannot hold it");
        return Err(Halt::undefined(Kind::FloatConversion, action));
    }
    Ok(Scalar::integer(to, whole.value as i64))
}
