//! Running an instruction at compile time, when all its operands are constants.
//!
//! The answer must be the one that the machine would give. Where the machine would trap, or its
//! answer is a matter of which NaN it prefers, there is none. `long double` is left to run time.

use ir::*;

/// The constant that `op` yields, if its operands are constants.
pub fn evaluate(function: &Function, op: &Op, ty: Type) -> Option<Op> {
    let int = |value| function.as_int(value);
    let real = |value: Value| match (function[value].ty, &function[value].op) {
        (Type::F32, Op::Float(bits)) => Some(f64::from(f32::from_bits(bits.0 as u32))),
        (Type::F64, Op::Float(bits)) => Some(f64::from_bits(bits.0 as u64)),
        _ => None,
    };
    let truth = |holds: bool| Op::Int(-i64::from(holds));
    match *op {
        Op::Binary { op, lhs, rhs, .. } if ty.is_float() => {
            float(ty, on_reals(op, real(lhs)?, real(rhs)?))
        }
        Op::Binary { op, lhs, rhs, .. } => {
            Some(Op::Int(ty.signed(on_integers(op, ty, int(lhs)?, int(rhs)?)?)))
        }
        Op::Unary { op: UnaryOp::FNeg, value } => float(ty, -real(value)?),
        Op::Unary { op: UnaryOp::FAbs, value } => float(ty, real(value)?.abs()),
        Op::Unary { op: UnaryOp::FSqrt, value } => float(ty, real(value)?.sqrt()),
        Op::Unary { op, value } => {
            Some(Op::Int(ty.signed(on_bits(op, ty, ty.unsigned(int(value)?))?)))
        }
        Op::Compare { predicate, lhs, rhs } if predicate.is_float() => {
            Some(truth(holds(predicate, real(lhs)?, real(rhs)?)))
        }
        Op::Compare { predicate, lhs, rhs } => {
            let [lhs, rhs] = [lhs, rhs].map(|it| exact(function, it, predicate.is_signed()));
            Some(truth(holds(predicate, lhs?, rhs?)))
        }
        Op::Overflows { op, signed, lhs, rhs } => {
            let (left, right) = (exact(function, lhs, signed)?, exact(function, rhs, signed)?);
            let result = match op {
                BinaryOp::Add => left.checked_add(right),
                BinaryOp::Sub => left.checked_sub(right),
                _ => left.checked_mul(right),
            };
            Some(truth(result.is_none_or(|it| it != widened(function[lhs].ty, it as i64, signed))))
        }
        Op::Cast { op, value } => match op {
            CastOp::ZExt => Some(Op::Int(exact(function, value, false)? as i64)),
            CastOp::SExt | CastOp::Trunc | CastOp::PtrToInt | CastOp::IntToPtr => {
                Some(Op::Int(ty.signed(int(value)?)))
            }
            CastOp::FpExt | CastOp::FpTrunc => float(ty, real(value)?),
            CastOp::SiToFp | CastOp::UiToFp => {
                let whole = exact(function, value, op == CastOp::SiToFp)?;
                float(ty, if ty == Type::F32 { f64::from(whole as f32) } else { whole as f64 })
            }
            CastOp::FpToSi | CastOp::FpToUi => {
                let whole = real(value).filter(|it| it.is_finite())? as i128;
                let fits = whole == widened(ty, whole as i64, op == CastOp::FpToSi);
                fits.then(|| Op::Int(ty.signed(whole as i64)))
            }
            CastOp::Bitcast => match function[value].op {
                Op::Float(bits) => Some(from_bits(ty, bits.0)),
                _ => Some(from_bits(ty, exact(function, value, false)? as u128)),
            },
        },
        _ => None,
    }
}

/// The constant of type `ty` that has these bits.
pub fn from_bits(ty: Type, bits: u128) -> Op {
    if ty.is_float() { Op::Float(FloatBits(bits)) } else { Op::Int(ty.signed(bits as i64)) }
}

fn exact(function: &Function, value: Value, signed: bool) -> Option<i128> {
    Some(widened(function[value].ty, function.as_int(value)?, signed))
}

fn widened(ty: Type, bits: i64, signed: bool) -> i128 {
    if signed { ty.signed(bits).into() } else { ty.unsigned(bits).into() }
}

/// A `double` has more than twice the digits of a `float`, so rounding twice gives the right `float`.
fn float(ty: Type, real: f64) -> Option<Op> {
    match ty {
        _ if real.is_nan() => None,
        Type::F32 => Some(from_bits(ty, (real as f32).to_bits().into())),
        Type::F64 => Some(from_bits(ty, real.to_bits().into())),
        _ => None,
    }
}

fn on_reals(op: BinaryOp, lhs: f64, rhs: f64) -> f64 {
    match op {
        BinaryOp::FAdd => lhs + rhs,
        BinaryOp::FSub => lhs - rhs,
        BinaryOp::FMul => lhs * rhs,
        _ => lhs / rhs,
    }
}

pub fn on_integers(op: BinaryOp, ty: Type, lhs: i64, rhs: i64) -> Option<i64> {
    let (left, right) = (ty.unsigned(lhs), ty.unsigned(rhs));
    let amount = || (right < ty.bits().into()).then_some(right as u32);
    let quotient = || lhs.checked_div(rhs).filter(|&it| it == ty.signed(it));
    Some(match op {
        BinaryOp::Add => lhs.wrapping_add(rhs),
        BinaryOp::Sub => lhs.wrapping_sub(rhs),
        BinaryOp::Mul => lhs.wrapping_mul(rhs),
        BinaryOp::SDiv => quotient()?,
        BinaryOp::SRem => lhs - quotient()? * rhs,
        BinaryOp::UDiv => left.checked_div(right)? as i64,
        BinaryOp::URem => left.checked_rem(right)? as i64,
        BinaryOp::And => lhs & rhs,
        BinaryOp::Or => lhs | rhs,
        BinaryOp::Xor => lhs ^ rhs,
        BinaryOp::Shl => lhs << amount()?,
        BinaryOp::LShr => (left >> amount()?) as i64,
        BinaryOp::AShr => lhs >> amount()?,
        BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv => return None,
    })
}

fn on_bits(op: UnaryOp, ty: Type, bits: u64) -> Option<i64> {
    let spare = 64 - ty.bits();
    match op {
        UnaryOp::Ctlz if bits != 0 => Some((bits.leading_zeros() - spare).into()),
        UnaryOp::Cttz if bits != 0 => Some(bits.trailing_zeros().into()),
        UnaryOp::Ctpop => Some(bits.count_ones().into()),
        UnaryOp::Bswap => Some((bits.swap_bytes() >> spare) as i64),
        _ => None,
    }
}

fn holds<Number: PartialOrd>(predicate: Predicate, lhs: Number, rhs: Number) -> bool {
    use Predicate::*;
    match predicate {
        Eq | Oeq => lhs == rhs,
        Ne | Une => lhs != rhs,
        Slt | Ult | Olt => lhs < rhs,
        Sle | Ule | Ole => lhs <= rhs,
        Sgt | Ugt | Ogt => lhs > rhs,
        Sge | Uge | Oge => lhs >= rhs,
    }
}
