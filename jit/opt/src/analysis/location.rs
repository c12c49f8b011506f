//! Addresses taken apart into `base + scale × index + … + offset`, and the bytes found there.
//!
//! Two addresses with the same base and the same indices differ by a constant. That is how
//! `t[i]` and `t[i + 1]` are known to be neighbours, whatever instructions computed them.

use super::UnitSummary;
use ir::flow::Cfg;
use ir::*;
use smallvec::SmallVec;
use std::ops::Range;

/// How many instructions deep an address is taken apart.
const DEPTH: u32 = 8;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Value,
    /// Sorted by index, each index once, and no scale zero.
    pub terms: SmallVec<[Term; 2]>,
    pub offset: i64,
}

/// An integer, sign-extended to 64 bits and multiplied by a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub index: Value,
    pub scale: i64,
}

impl Address {
    pub fn of(function: &Function, pointer: Value) -> Address {
        let mut address = Address { base: pointer, terms: SmallVec::new(), offset: 0 };
        for _ in 0..DEPTH {
            let Op::PtrAdd { base, offset, .. } = function[address.base].op else { break };
            address.base = base;
            address.add(function, offset, 1, DEPTH);
        }
        address
    }

    /// How many bytes further on `other` is, if that is a constant.
    pub fn distance_to(&self, other: &Address) -> Option<i64> {
        let is_parallel = self.base == other.base && self.terms == other.terms;
        is_parallel.then(|| other.offset.wrapping_sub(self.offset))
    }

    /// The values that the address is computed from.
    pub fn operands(&self) -> impl Iterator<Item = Value> {
        self.terms.iter().map(|term| term.index).chain([self.base])
    }

    /// The same address with each ingredient replaced.
    pub fn substituted(&self, function: &Function, replace: impl Fn(Value) -> Value) -> Address {
        let mut address = Address::of(function, replace(self.base));
        address.offset = address.offset.wrapping_add(self.offset);
        for term in &self.terms {
            address.add(function, replace(term.index), term.scale, DEPTH);
        }
        address
    }

    /// Emits instructions that compute the address.
    pub fn build(&self, builder: &mut Builder) -> Value {
        let indexed = self.terms.iter().fold(self.base, |base, term| {
            let index = builder.resize(term.index, Type::I64, true);
            let offset = builder.binary_with(BinaryOp::Mul, index, term.scale);
            builder.insert(Op::PtrAdd { base, offset, inbounds: false }, Type::Ptr)
        });
        builder.offset(indexed, self.offset)
    }

    fn add(&mut self, function: &Function, index: Value, scale: i64, depth: u32) {
        let Instruction { op, ty, .. } = &function[index];
        match *op {
            Op::Int(int) => self.offset = self.offset.wrapping_add(int.wrapping_mul(scale)),
            _ if depth == 0 => self.add_term(index, scale),
            Op::Cast { op: CastOp::SExt, value } => self.add(function, value, scale, depth - 1),
            // A narrow sum that wraps is not the sum of its widened operands.
            Op::Binary { op, lhs, rhs, nsw } if nsw || *ty == Type::I64 => {
                let mut add = |index, factor: i64| {
                    self.add(function, index, scale.wrapping_mul(factor), depth / 2);
                };
                match (op, function.as_int(rhs)) {
                    (BinaryOp::Add | BinaryOp::Sub, _) => {
                        add(lhs, 1);
                        add(rhs, if op == BinaryOp::Add { 1 } else { -1 });
                    }
                    (BinaryOp::Mul, Some(factor)) => add(lhs, factor),
                    (BinaryOp::Shl, Some(bits @ 0..64)) if *ty == Type::I64 => add(lhs, 1 << bits),
                    _ => self.add_term(index, scale),
                }
            }
            _ => self.add_term(index, scale),
        }
    }

    fn add_term(&mut self, index: Value, scale: i64) {
        match self.terms.binary_search_by_key(&index, |term| term.index) {
            Ok(at) => self.terms[at].scale = self.terms[at].scale.wrapping_add(scale),
            Err(at) => self.terms.insert(at, Term { index, scale }),
        }
        self.terms.retain(|term| term.scale != 0);
    }
}

/// Some bytes of memory, and what the program claims about them.
#[derive(Clone, Debug)]
pub struct Location {
    pub address: Address,
    pub extent: Extent,
    pub access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Bytes(i64),
    /// As many bytes as this value says.
    Counted(Value),
    /// Any part of the object that the address points into.
    Anywhere,
}

impl Location {
    pub fn anywhere(function: &Function, pointer: Value) -> Location {
        Location::untyped(function, pointer, Extent::Anywhere)
    }

    pub fn untyped(function: &Function, pointer: Value, extent: Extent) -> Location {
        Location { address: Address::of(function, pointer), extent, access: Access::default() }
    }

    /// What a load or a block copy reads.
    pub fn read_by(function: &Function, instruction: Value) -> Option<Location> {
        match &function[instruction].op {
            Op::Load { address, access } => {
                Some(Location::scalar(function, *address, function[instruction].ty, access))
            }
            Op::MemCopy { from, size, .. } => Some(Location::block(function, *from, *size)),
            _ => None,
        }
    }

    /// What a store, a block copy or a fill writes.
    pub fn written_by(function: &Function, instruction: Value) -> Option<Location> {
        match &function[instruction].op {
            Op::Store { address, value, access } => {
                Some(Location::scalar(function, *address, function[*value].ty, access))
            }
            Op::MemCopy { to, size, .. } | Op::MemSet { to, size, .. } => {
                Some(Location::block(function, *to, *size))
            }
            _ => None,
        }
    }

    /// The same bytes, whatever type they are accessed as.
    pub fn untagged(mut self) -> Location {
        self.access.tag = None;
        self
    }

    pub fn size(&self) -> Option<i64> {
        if let Extent::Bytes(size) = self.extent { Some(size) } else { None }
    }

    /// Where `other` lies, counted from the first byte of this location.
    pub fn span_of(&self, other: &Location) -> Option<Range<i64>> {
        let start = self.address.distance_to(&other.address)?;
        Some(start..start.checked_add(other.size()?)?).filter(|_| self.extent != Extent::Anywhere)
    }

    /// How far into this location `other` begins, if it lies wholly inside.
    pub fn offset_of(&self, other: &Location) -> Option<i64> {
        let span = self.span_of(other)?;
        (span.start >= 0 && span.end <= self.size()?).then_some(span.start)
    }

    /// Whether the location names the same bytes on every trip round a cycle through `header`.
    pub fn is_fixed_around(&self, function: &Function, cfg: &Cfg, header: Block) -> bool {
        let count = if let Extent::Counted(count) = self.extent { Some(count) } else { None };
        let mut homes = self.address.operands().chain(count).filter_map(|v| function.block_of(v));
        homes.all(|home| cfg.rank(home).is_some_and(|rank| Some(rank) < cfg.rank(header)))
    }

    /// Whether the bytes are inside a variable, so that reading them cannot fault.
    pub fn is_dereferenceable(&self, function: &Function, unit: &UnitSummary) -> bool {
        let Address { base, ref terms, offset } = self.address;
        let layout = match function[base].op {
            Op::Alloca { layout, .. } => Some(layout),
            Op::Symbol(symbol) => unit.symbols[symbol].object().map(|object| object.layout),
            _ => None,
        };
        let end = self.size().and_then(|size| offset.checked_add(size));
        let fits = layout.zip(end).is_some_and(|(layout, end)| end as u64 <= layout.size);
        terms.is_empty() && offset >= 0 && fits
    }

    fn scalar(function: &Function, pointer: Value, ty: Type, access: &Access) -> Location {
        let extent = Extent::Bytes(ty.bytes() as i64);
        Location { address: Address::of(function, pointer), extent, access: access.clone() }
    }

    fn block(function: &Function, pointer: Value, size: Value) -> Location {
        let bytes = function.as_int(size).filter(|&bytes| bytes >= 0);
        Location::untyped(function, pointer, bytes.map_or(Extent::Counted(size), Extent::Bytes))
    }
}

/// What a plain load or store accesses and the size of the whole, if that is a variable defined here.
pub fn object_accessed(
    function: &Function,
    unit: &UnitSummary,
    instruction: Value,
) -> Option<(Location, i64)> {
    function[instruction].op.access().filter(|access| access.is_plain())?;
    let location = Location::read_by(function, instruction)
        .or_else(|| Location::written_by(function, instruction))?;
    let layout = match function[location.address.base].op {
        Op::Alloca { layout, .. } => layout,
        Op::Symbol(symbol) => {
            unit.symbols[symbol].object().filter(|it| it.contents.is_some())?.layout
        }
        _ => return None,
    };
    Some((location, layout.size as i64))
}
