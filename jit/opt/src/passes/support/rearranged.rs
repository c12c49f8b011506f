//! Seeing through shifts and masks to the bytes that they move about.
//!
//! `p[0] | p[1] << 8` computes nothing: it puts two bytes of memory side by side. Once each byte of
//! a value has been traced to where it came from, the whole can often be had in one step.

use crate::analysis::{Aliases, Location, ModRef};
use ir::*;
use smallvec::SmallVec;

/// How many instructions are looked through. Eight bytes gathered one at a time take about forty.
const MOST_TRACED: usize = 64;
/// How far apart the loads that become one may stand, in instructions.
const FARTHEST: usize = 100;

/// Where one byte of a value came from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Byte {
    Zero,
    /// That byte of that value, counted from the lowest.
    Of(Value, i64),
    Computed,
}

pub type Bytes = SmallVec<[Byte; 8]>;

/// Traces bytes, and remembers which instructions it passed on the way.
pub struct Tracer<'f> {
    function: &'f Function,
    visited: Vec<Value>,
}

impl<'f> Tracer<'f> {
    pub fn new(function: &'f Function) -> Tracer<'f> {
        Tracer { function, visited: Vec::new() }
    }

    /// The bytes of an integer, lowest first.
    pub fn bytes_of(&mut self, value: Value) -> Bytes {
        let size = self.function[value].ty.bytes() as i64;
        if let Some(int) = self.function.as_int(value) {
            let byte =
                |at: i64| if (int >> (8 * at)) as u8 == 0 { Byte::Zero } else { Byte::Computed };
            return (0..size).map(byte).collect();
        }
        self.visited.push(value);
        self.look_through(value)
            .unwrap_or_else(|| (0..size).map(|at| Byte::Of(value, at)).collect())
    }

    /// Whether nothing else needs what was passed on the way, so that its loads would go.
    pub fn is_private(&self, root: Option<Value>) -> bool {
        self.visited.iter().all(|&it| Some(it) == root || self.function.use_count(it) == 1)
    }

    fn look_through(&mut self, value: Value) -> Option<Bytes> {
        let function = self.function;
        let size = function[value].ty.bytes() as usize;
        let is_whole_bytes =
            |it: Value| function[it].ty.is_integer() && function[it].ty != Type::I1;
        if self.visited.len() > MOST_TRACED || !is_whole_bytes(value) {
            return None;
        }
        match function[value].op {
            Op::Cast { op: op @ (CastOp::ZExt | CastOp::SExt | CastOp::Trunc), value }
                if is_whole_bytes(value) =>
            {
                let mut bytes = self.bytes_of(value);
                bytes.resize(size, if op == CastOp::ZExt { Byte::Zero } else { Byte::Computed });
                Some(bytes)
            }
            Op::Unary { op: UnaryOp::Bswap, value } => {
                Some(self.bytes_of(value).into_iter().rev().collect())
            }
            Op::Binary { op: BinaryOp::Or | BinaryOp::Xor | BinaryOp::Add, lhs, rhs, .. } => {
                let (left, right) = (self.bytes_of(lhs), self.bytes_of(rhs));
                let joined = |pair| match pair {
                    (Byte::Zero, byte) | (byte, Byte::Zero) => Some(byte),
                    _ => None,
                };
                left.into_iter().zip(right).map(joined).collect()
            }
            Op::Binary { op, lhs, rhs, .. } => self.by_constant(op, lhs, function.as_int(rhs)?),
            _ => None,
        }
    }

    fn by_constant(&mut self, op: BinaryOp, value: Value, constant: i64) -> Option<Bytes> {
        let size = self.function[value].ty.bytes() as i64;
        if op == BinaryOp::And {
            let masked = |(byte, mask)| match mask {
                0 => Byte::Zero,
                0xff => byte,
                _ => Byte::Computed,
            };
            return Some(
                self.bytes_of(value).into_iter().zip(constant.to_le_bytes()).map(masked).collect(),
            );
        }
        let (leftwards, filler) = match op {
            BinaryOp::Shl => (constant, Byte::Zero),
            BinaryOp::Mul if constant.count_ones() == 1 => {
                (constant.trailing_zeros().into(), Byte::Zero)
            }
            BinaryOp::LShr => (constant.checked_neg()?, Byte::Zero),
            BinaryOp::AShr => (constant.checked_neg()?, Byte::Computed),
            _ => return None,
        };
        if constant < 0 || leftwards % 8 != 0 {
            return None;
        }
        let bytes = self.bytes_of(value);
        let moved =
            |at: i64| usize::try_from(at - leftwards / 8).ok().and_then(|from| bytes.get(from));
        Some((0..size).map(|at| moved(at).copied().unwrap_or(filler)).collect())
    }
}

/// Two, four or eight bytes that lie side by side somewhere, in this order or the other.
pub struct Whole {
    pub home: Home,
    pub ty: Type,
    pub is_reversed: bool,
}

pub enum Home {
    /// In one value, from this byte up.
    Value(Value, i64),
    /// In memory, from so many bytes into what `lowest` loads. They can all be read at `last`.
    Memory { lowest: Value, offset: i64, last: Value, loads: usize },
}

impl Whole {
    pub fn of(function: &Function, aliases: &Aliases, bytes: &[Byte]) -> Option<Whole> {
        let ty = Type::integer_of(bytes.len() as u64).filter(|_| bytes.len() > 1)?;
        let mut parts = Vec::new();
        for &byte in bytes {
            let Byte::Of(value, at) = byte else { return None };
            parts.push((value, at));
        }
        let first = parts[0].0;
        let is_one_value = parts.iter().all(|part| part.0 == first);
        let mut places = Vec::new();
        for &(value, at) in &parts {
            let start = if is_one_value { 0 } else { distance(function, first, value)? };
            places.push(start.checked_add(at)?);
        }
        let climbs_by = |step| places.windows(2).all(|it| it[1].checked_sub(it[0]) == Some(step));
        let is_reversed = climbs_by(-1);
        if !is_reversed && !climbs_by(1) {
            return None;
        }
        let (lowest, offset) = if is_reversed { parts[parts.len() - 1] } else { parts[0] };
        if is_one_value {
            return Some(Whole { home: Home::Value(lowest, offset), ty, is_reversed });
        }
        let mut loads: Vec<Value> = parts.iter().map(|part| part.0).collect();
        loads.sort_unstable();
        loads.dedup();
        let last = last_undisturbed(function, aliases, &loads)?;
        Some(Whole {
            home: Home::Memory { lowest, offset, last, loads: loads.len() },
            ty,
            is_reversed,
        })
    }

    /// Fetches the bytes in one go, and puts them in order.
    pub fn build(&self, builder: &mut Builder) -> Value {
        let value = match self.home {
            Home::Value(value, offset) => super::bytes::extract(builder, value, offset, self.ty),
            Home::Memory { lowest, offset, last, .. } => {
                let function = &mut *builder.function;
                let (origin, pointer) =
                    (function[lowest].origin.clone(), function[lowest].op.operands()[0]);
                let mut there = Builder { function, position: Position::Before(last), origin };
                let address = there.offset(pointer, offset);
                there.load(self.ty, address, Access::default())
            }
        };
        if !self.is_reversed {
            return value;
        }
        if self.ty != Type::I16 {
            return builder.insert(Op::Unary { op: UnaryOp::Bswap, value }, self.ty);
        }
        let high = builder.binary_with(BinaryOp::Shl, value, 8);
        let low = builder.binary_with(BinaryOp::LShr, value, 8);
        builder.binary(BinaryOp::Or, high, low)
    }
}

/// How many bytes further on `other` loads than `one`, if both are plain loads from one object.
fn distance(function: &Function, one: Value, other: Value) -> Option<i64> {
    let [one, other] =
        [one, other].map(|it| Location::read_by(function, it).filter(|it| it.access.is_plain()));
    one?.address.distance_to(&other?.address)
}

/// The last of `loads`, if they stand in one block and all would read the same there.
fn last_undisturbed(function: &Function, aliases: &Aliases, loads: &[Value]) -> Option<Value> {
    let onwards =
        |from: Value| std::iter::successors(Some(from), |&it| function.next(it)).take(FARTHEST);
    let is_first =
        |&load: &Value| onwards(load).filter(|it| loads.contains(it)).count() == loads.len();
    let mut read = Vec::new();
    for instruction in onwards(loads.iter().copied().find(is_first)?) {
        if loads.contains(&instruction) {
            read.push(Location::read_by(function, instruction)?);
            if read.len() == loads.len() {
                return Some(instruction);
            }
        } else if read
            .iter()
            .any(|it| aliases.may_touch(function, instruction, it, ModRef::WRITE).is_some())
        {
            return None;
        }
    }
    None
}
