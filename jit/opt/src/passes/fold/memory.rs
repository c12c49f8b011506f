//! Address arithmetic, loads from constants, and copies small enough to be a load and a store.

use super::constants::from_bits;
use super::with_constant;
use crate::analysis::{Address, UnitSummary};
use crate::passes::support::bytes::splat;
use ir::*;

/// Gathers an address's constants at its end, where the machine adds them for nothing.
pub fn address(builder: &mut Builder, base: Value, offset: Value, inbounds: bool) -> Option<Value> {
    let function = &*builder.function;
    let moved = |builder: &mut Builder, base, bytes, inbounds| {
        let offset = builder.function.int(Type::I64, bytes);
        builder.insert(Op::PtrAdd { base, offset, inbounds }, Type::Ptr)
    };
    if let Some(bytes) = function.as_int(offset) {
        return match function[base].op {
            _ if bytes == 0 => Some(base),
            Op::Int(address) => Some(builder.function.int(Type::Ptr, address.wrapping_add(bytes))),
            Op::PtrAdd { base, offset, inbounds: both } => {
                let total = function.as_int(offset)?.wrapping_add(bytes);
                Some(moved(builder, base, total, inbounds && both))
            }
            _ => None,
        };
    }
    let (index, scale) = with_constant(function, offset, BinaryOp::Mul).unwrap_or((offset, 1));
    let (index, added) = with_constant(function, index, BinaryOp::Add)?;
    let offset = builder.binary_with(BinaryOp::Mul, index, scale);
    let indexed = builder.insert(Op::PtrAdd { base, offset, inbounds: false }, Type::Ptr);
    Some(moved(builder, indexed, added.wrapping_mul(scale), false))
}

/// The constant global that `pointer` points into, its size, and how far in.
fn constant_at<'u>(
    function: &Function,
    unit: &'u UnitSummary,
    pointer: Value,
) -> Option<(&'u Contents, u64, u64)> {
    let Address { base, terms, offset } = Address::of(function, pointer);
    let object = unit.symbols[function.as_symbol(base)?].object().filter(|it| it.constant)?;
    let offset =
        u64::try_from(offset).ok().filter(|&it| it < object.layout.size && terms.is_empty())?;
    Some((object.contents.as_ref()?, object.layout.size, offset))
}

/// Up to `limit` bytes at `pointer`, if it points into a constant. They stop short of an address.
pub fn constant_bytes(
    function: &Function,
    unit: &UnitSummary,
    pointer: Value,
    limit: u64,
) -> Option<Vec<u8>> {
    let (contents, size, start) = constant_at(function, unit, pointer)?;
    let next_address =
        contents.addresses.get(contents.addresses.partition_point(|it| it.offset + 8 <= start));
    let end = next_address.map_or(size, |it| it.offset).clamp(start, start + limit);
    let mut bytes = vec![0; (end - start) as usize];
    let first = contents.runs.partition_point(|(at, run)| at + run.len() as u64 <= start);
    for (at, run) in contents.runs[first..].iter().take_while(|run| run.0 < end) {
        for offset in start.max(*at)..end.min(at + run.len() as u64) {
            bytes[(offset - start) as usize] = run[(offset - at) as usize];
        }
    }
    Some(bytes)
}

/// The text of the constant string at `pointer`, without its zero.
pub fn constant_string(function: &Function, unit: &UnitSummary, pointer: Value) -> Option<Vec<u8>> {
    const LONGEST: u64 = 4096;
    let mut bytes = constant_bytes(function, unit, pointer, LONGEST)?;
    bytes.truncate(bytes.iter().position(|&byte| byte == 0)?);
    Some(bytes)
}

pub fn constant_load(function: &mut Function, unit: &UnitSummary, load: Value) -> Option<Value> {
    let Instruction { op: Op::Load { address, ref access }, ty, .. } = function[load] else {
        return None;
    };
    let (contents, _, offset) =
        constant_at(function, unit, address).filter(|_| access.is_plain())?;
    if let (Type::Ptr, Ok(index)) =
        (ty, contents.addresses.binary_search_by_key(&offset, |it| it.offset))
    {
        let Relocation { symbol, addend, .. } = contents.addresses[index];
        let target = function.address_of(symbol);
        return Some(function.before(load).offset(target, addend));
    }
    let size = if ty == Type::F80 { 10 } else { ty.bytes() };
    let bytes =
        constant_bytes(function, unit, address, size).filter(|it| it.len() as u64 == size)?;
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
    Some(function.constant(ty, from_bits(ty, bits)))
}

pub fn small_block(function: &mut Function, instruction: Value) -> Option<Value> {
    let op = function[instruction].op.clone();
    let (Op::MemCopy { to, size, volatile: false, .. }
    | Op::MemSet { to, size, volatile: false, .. }) = op
    else {
        return None;
    };
    let size = function.as_int(size);
    if size == Some(0) || matches!(op, Op::MemCopy { from, .. } if from == to) {
        return Some(to);
    }
    let ty = Type::integer_of(size? as u64)?;
    let mut builder = function.before(instruction);
    let value = match op {
        Op::MemSet { byte, .. } => splat(&mut builder, byte, ty),
        _ => builder.load(ty, op.operands()[1], Access::default()),
    };
    Some(builder.store(to, value, Access::default()))
}
