//! Doing in registers what memory would have done: taking some bytes out of a value, or reading
//! them as another type. x86-64 is little-endian, so byte 0 is the lowest.

use ir::*;

/// The `ty` that a load would find `offset` bytes into a stored `value`.
pub fn extract(builder: &mut Builder, value: Value, offset: i64, ty: Type) -> Value {
    if builder.function[value].ty == ty {
        return value;
    }
    let mut bits = as_integer(builder, value);
    if offset > 0 {
        bits = builder.binary_with(BinaryOp::LShr, bits, offset * 8);
    }
    let bits = builder.resize(bits, integer_like(ty), false);
    from_integer(builder, bits, ty)
}

/// The `ty` that a load would find after each part was stored at its offset. Other bytes are zero.
pub fn assemble(builder: &mut Builder, parts: &[(i64, Value)], ty: Type) -> Value {
    let mut bits = builder.function.zero(integer_like(ty));
    for &(offset, part) in parts {
        let part = as_integer(builder, part);
        let widened = builder.resize(part, integer_like(ty), false);
        let placed = builder.binary_with(BinaryOp::Shl, widened, offset * 8);
        bits = builder.binary(BinaryOp::Or, bits, placed);
    }
    from_integer(builder, bits, ty)
}

/// The `ty` that has `byte` in each of its bytes.
pub fn splat(builder: &mut Builder, byte: Value, ty: Type) -> Value {
    const EVERY_BYTE: i64 = 0x0101_0101_0101_0101;
    let bits = match builder.function.as_int(byte) {
        Some(byte) => builder.function.int(integer_like(ty), EVERY_BYTE.wrapping_mul(byte & 0xff)),
        None => {
            let widened = builder.resize(byte, integer_like(ty), false);
            builder.binary_with(BinaryOp::Mul, widened, EVERY_BYTE)
        }
    };
    from_integer(builder, bits, ty)
}

/// Cuts a range into the widest naturally aligned integers, each with its offset.
pub fn chunks(range: std::ops::Range<i64>) -> impl Iterator<Item = (i64, Type)> {
    let at = move |start: i64| {
        let fits = |width: &i64| start % width == 0 && start + width <= range.end;
        Some((start, Type::integer_of([8, 4, 2, 1].into_iter().find(fits)? as u64)?))
    };
    std::iter::successors(at(range.start), move |&(start, ty)| at(start + ty.bytes() as i64))
}

fn integer_like(ty: Type) -> Type {
    Type::integer_of(ty.bytes()).expect("a `long double` is never taken apart")
}

fn as_integer(builder: &mut Builder, value: Value) -> Value {
    match builder.function[value].ty {
        Type::Ptr => builder.cast(CastOp::PtrToInt, value, Type::I64),
        ty if ty.is_float() => builder.cast(CastOp::Bitcast, value, integer_like(ty)),
        _ => value,
    }
}

fn from_integer(builder: &mut Builder, bits: Value, ty: Type) -> Value {
    match ty {
        Type::Ptr => builder.cast(CastOp::IntToPtr, bits, ty),
        ty if ty.is_float() => builder.cast(CastOp::Bitcast, bits, ty),
        _ => bits,
    }
}
