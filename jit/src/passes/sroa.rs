//! Scalar replacement of aggregates.
//!
//! When every use of a struct, union or array is at a constant offset and its address goes nowhere
//! else, nothing can tell that its parts are adjacent. Each part becomes a variable of its own, for
//! [`mem2reg`](super::mem2reg) to put in a register. The pass looks at bytes, not at C types: a copy
//! moves every byte that anyone writes, so padding in one union member is still data in another.
//!
//! It declines an object that is indexed by a variable, is volatile, or whose address escapes.

use super::Context;
use super::mem2reg::{allocas, is_aggregate, pinned_by, scalar_type};
use super::support::bytes::{assemble, chunks, extract, splat};
use super::support::surgery::remove_unused;
use crate::ir::*;
use std::ops::Range;

/// Bytes that are only ever copied go through registers if they are at most this many in a row.
const LONGEST_RUN: i64 = 32;
/// Each copy or fill becomes one instruction for each piece. This bounds the product.
const GROWTH: usize = 4096;

/// An access to some bytes of the object.
struct Use {
    instruction: Value,
    bytes: Range<i64>,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Load(Type),
    Store(Type),
    Fill,
    CopyIn,
    CopyOut,
}

impl Kind {
    fn scalar(self) -> Option<Type> {
        if let Kind::Load(ty) | Kind::Store(ty) = self { Some(ty) } else { None }
    }
}

/// A part of the object that becomes a variable. Without a type it is a block of bytes in memory.
struct Piece {
    bytes: Range<i64>,
    ty: Option<Type>,
}

pub fn run(function: &mut Function, context: &Context) {
    // Splitting an object turns its copies into loads and stores, which show how to split the
    // object at the other end. So one that has nothing but copies waits for its turn.
    let (mut ready, mut waiting) = (allocas(function), Vec::new());
    ready.reverse();
    while let Some((alloca, may_wait)) =
        ready.pop().map(|it| (it, true)).or_else(|| Some((waiting.pop()?, false)))
    {
        if function.block_of(alloca).is_none() || scalar_type(function, alloca).is_ok() {
            continue;
        }
        let planned = uses(function, alloca).and_then(|uses| Ok((partition(&uses)?, uses)));
        match planned {
            Ok((_, uses)) if may_wait && uses.iter().all(|it| it.kind.scalar().is_none()) => {
                waiting.push(alloca)
            }
            Ok((pieces, uses)) => split(function, context, alloca, &uses, &pieces),
            Err(_) if !is_aggregate(function, alloca) => {}
            Err(user) => context.missed(function, alloca, |it| {
                format!("{it} is not split into scalars: {}", pinned_by(function, context, user))
            }),
        }
    }
}

/// Every access to the object, or the instruction that rules out splitting it.
fn uses(function: &Function, alloca: Value) -> Result<Vec<Use>, Value> {
    let Op::Alloca { layout, .. } = function[alloca].op else { return Err(alloca) };
    let (mut found, mut pending) = (Vec::new(), vec![(alloca, 0i64)]);
    while let Some((pointer, start)) = pending.pop() {
        for user in function.users(pointer) {
            let scalar = |ty: Type| Some(ty.bytes() as i64);
            let accesses = match function[user].op {
                Op::PtrAdd { offset, .. } => {
                    pending.push((user, function.as_int(offset).ok_or(user)?.wrapping_add(start)));
                    continue;
                }
                Op::LifetimeStart(_) | Op::LifetimeEnd(_) => continue,
                Op::Load { ref access, .. } if access.is_plain() => {
                    vec![(Kind::Load(function[user].ty), scalar(function[user].ty))]
                }
                Op::Store { value, ref access, .. } if access.is_plain() && value != pointer => {
                    vec![(Kind::Store(function[value].ty), scalar(function[value].ty))]
                }
                Op::MemSet { size, volatile: false, .. } => {
                    vec![(Kind::Fill, function.as_int(size))]
                }
                Op::MemCopy { to, from, size, volatile: false, .. } => {
                    let ends = [(to, Kind::CopyIn), (from, Kind::CopyOut)].into_iter();
                    ends.filter(|end| end.0 == pointer)
                        .map(|end| (end.1, function.as_int(size)))
                        .collect()
                }
                _ => return Err(user),
            };
            for (kind, size) in accesses {
                let end = size.and_then(|size| start.checked_add(size));
                let end =
                    end.filter(|&end| 0 <= start && start <= end && end as u64 <= layout.size);
                found.push(Use { instruction: user, bytes: start..end.ok_or(user)?, kind });
            }
        }
    }
    found.sort_by_key(|it| it.instruction);
    Ok(found)
}

/// What the uses do to the bytes between two neighbouring boundaries.
#[derive(Clone, Copy, Default)]
struct Segment {
    is_read: bool,
    is_written: bool,
    is_scalar: bool,
    /// The type of an access that covers exactly these bytes.
    ty: Option<Type>,
}

/// Cuts the object wherever a write begins or ends. A load that lies inside a store makes no cut,
/// since it can be shifted out of the stored value. Bytes that are never read, or only copied
/// without ever being written, get no piece.
fn partition(uses: &[Use]) -> Result<Vec<Piece>, Value> {
    let stores = uses.iter().filter(|it| matches!(it.kind, Kind::Store(_)));
    let stored: rustc_hash::FxHashSet<_> = stores.map(|it| it.bytes.clone()).collect();
    let is_inside_a_store = |Range { start, end }: Range<i64>| {
        (end - 8..=start).any(|from| {
            [1, 2, 4, 8]
                .iter()
                .any(|size| from + size >= end && stored.contains(&(from..from + size)))
        })
    };
    let cutting = uses
        .iter()
        .filter(|it| !matches!(it.kind, Kind::Load(_)) || !is_inside_a_store(it.bytes.clone()));
    let mut cuts: Vec<i64> = cutting.flat_map(|it| [it.bytes.start, it.bytes.end]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let bounds: Vec<Range<i64>> = cuts.windows(2).map(|pair| pair[0]..pair[1]).collect();
    let mut segments = vec![Segment::default(); bounds.len()];
    let mut growth = 0;
    for access in uses {
        let covered = overlapping(&bounds, |it| it, &access.bytes);
        growth += if access.kind.scalar().is_none() { covered.len().saturating_sub(8) } else { 0 };
        if growth > GROWTH {
            return Err(access.instruction);
        }
        for index in covered {
            let segment = &mut segments[index];
            let reads = matches!(access.kind, Kind::Load(_) | Kind::CopyOut);
            segment.is_read |= reads;
            segment.is_written |= !reads;
            segment.is_scalar |= access.kind.scalar().is_some();
            let exact = access.kind.scalar().filter(|_| access.bytes == bounds[index]);
            segment.ty = segment.ty.filter(|ty| !ty.is_integer()).or(exact).or(segment.ty);
        }
    }
    let mut pieces = Vec::new();
    for (bytes, segment) in bounds.into_iter().zip(segments) {
        if !segment.is_read || !segment.is_written && !segment.is_scalar {
            continue;
        } else if segment.ty.is_some()
            || !segment.is_scalar && bytes.end - bytes.start > LONGEST_RUN
        {
            pieces.push(Piece { bytes, ty: segment.ty });
        } else {
            let scalars = chunks(bytes)
                .map(|(at, ty)| Piece { bytes: at..at + ty.bytes() as i64, ty: Some(ty) });
            pieces.extend(scalars);
        }
    }
    uses.iter()
        .find(|access| !can_rewrite(access, uses, &pieces))
        .map_or(Ok(pieces), |it| Err(it.instruction))
}

fn can_rewrite(access: &Use, uses: &[Use], pieces: &[Piece]) -> bool {
    // Only ten of a `long double`'s sixteen bytes survive a trip through a register.
    let is_long_double = access.kind.scalar() == Some(Type::F80);
    let touched = &pieces[overlapping(pieces, |it| &it.bytes, &access.bytes)];
    let agrees = |piece: &Piece| (piece.ty == Some(Type::F80)) == is_long_double;
    let first = uses.partition_point(|it| it.instruction < access.instruction);
    let copies_within = uses.get(first + 1).is_some_and(|it| it.instruction == access.instruction);
    touched.iter().all(|piece| agrees(piece) && (piece.ty.is_some() || !copies_within))
}

/// Which of the sorted, disjoint `items` overlap `bytes`.
fn overlapping<T>(
    items: &[T],
    range: impl Fn(&T) -> &Range<i64>,
    bytes: &Range<i64>,
) -> Range<usize> {
    let first = items.partition_point(|it| range(it).end <= bytes.start);
    first..items.partition_point(|it| range(it).start < bytes.end).max(first)
}

fn split(
    function: &mut Function,
    context: &Context,
    alloca: Value,
    uses: &[Use],
    pieces: &[Piece],
) {
    let Op::Alloca { layout, variable } = function[alloca].op else { return };
    if pieces.iter().filter(|piece| piece.ty.is_none()).count() > 1
        || matches!(pieces, [Piece { bytes, ty: None }] if bytes.end - bytes.start == layout.size as i64)
    {
        return context.missed(function, alloca, |it| {
            format!("{it} is not split into scalars: it is copied in large blocks")
        });
    }
    context.passed(function, alloca, |it| match pieces.len() {
        0 => format!("{it} is removed: nothing that is stored in it is ever read"),
        1 => format!("{it} is replaced by one scalar"),
        count => format!("{it} is split into {count} separate variables"),
    });
    let name =
        function[alloca].name.clone().or_else(|| Some(function.variables[variable?].name.clone()));
    let mut parts = Vec::new();
    for piece in pieces {
        let size = (piece.bytes.end - piece.bytes.start) as u64;
        let align = piece.ty.map_or(layout.align, |ty| ty.bytes() as u32);
        let part = function
            .before(alloca)
            .insert(Op::Alloca { layout: Layout { size, align }, variable }, Type::Ptr);
        name.iter().for_each(|name| {
            function.set_name(part, format!("{name}.at{}", piece.bytes.start).into())
        });
        parts.push((piece, part));
    }
    let mut leftovers = Vec::new();
    for accesses in uses.chunk_by(|one, other| one.instruction == other.instruction) {
        let instruction = accesses[0].instruction;
        let mut rewriter = Rewriter { builder: function.before(instruction), parts: &parts };
        if let Some(value) = rewriter.rewrite(accesses) {
            function.replace_uses(instruction, value);
        }
        leftovers.extend(function[instruction].op.operands());
        function.remove(instruction);
    }
    retire(function, alloca, &parts);
    remove_unused(function, context.unit, leftovers);
}

/// Hands the object's lifetime markers on to its parts, and removes its address arithmetic.
fn retire(function: &mut Function, alloca: Value, parts: &[(&Piece, Value)]) {
    let mut pending = vec![alloca];
    while let Some(value) = pending.pop() {
        pending.extend(function.users(value));
        if let marker @ (Op::LifetimeStart(_) | Op::LifetimeEnd(_)) = function[value].op.clone() {
            for &(_, part) in parts {
                let mut marker = marker.clone();
                marker.map_operands(|_| part);
                function.before(value).effect(marker);
            }
        }
        function.remove(value);
    }
}

struct Rewriter<'a> {
    builder: Builder<'a>,
    /// Each piece with its new alloca.
    parts: &'a [(&'a Piece, Value)],
}

impl<'a> Rewriter<'a> {
    /// Does one instruction's work on the pieces. Returns its result, if it is a load.
    fn rewrite(&mut self, accesses: &[Use]) -> Option<Value> {
        let access = &accesses[0];
        match (access.kind, self.builder.function[access.instruction].op.clone()) {
            (Kind::Load(ty), _) => return Some(self.load(access.bytes.start, ty)),
            (_, Op::Store { value, .. }) => {
                self.write(access, |this, at, ty| extract(&mut this.builder, value, at, ty))
            }
            (_, Op::MemSet { byte, .. }) => {
                self.write(access, |this, _, ty| splat(&mut this.builder, byte, ty));
                self.blocks(access, |_, to, _, size| Op::MemSet {
                    to,
                    byte,
                    size,
                    volatile: false,
                });
            }
            (_, Op::MemCopy { .. }) if accesses.len() == 2 => self.copy_within(accesses),
            (Kind::CopyIn, Op::MemCopy { from, .. }) => {
                self.write(access, |this, at, ty| {
                    let address = this.builder.offset(from, at);
                    this.builder.load(ty, address, Access::default())
                });
                self.blocks(access, |builder, part, at, size| {
                    copy(part, builder.offset(from, at), size)
                });
            }
            (_, Op::MemCopy { to, .. }) => {
                for (at, ty, part) in self.scalars(&access.bytes) {
                    let value = self.builder.load(ty, part, Access::default());
                    let address = self.builder.offset(to, at);
                    self.builder.store(address, value, Access::default());
                }
                self.blocks(access, |builder, part, at, size| {
                    copy(builder.offset(to, at), part, size)
                });
            }
            _ => unreachable!("no other instruction is a use"),
        }
        None
    }

    fn touched(&self, bytes: &Range<i64>) -> &'a [(&'a Piece, Value)] {
        &self.parts[overlapping(self.parts, |it| &it.0.bytes, bytes)]
    }

    /// The scalar pieces that overlap `bytes`: where each starts among them, its type, its alloca.
    fn scalars(&self, bytes: &Range<i64>) -> Vec<(i64, Type, Value)> {
        let placed = |&(piece, part): &(&Piece, Value)| {
            Some((piece.bytes.start - bytes.start, piece.ty?, part))
        };
        self.touched(bytes).iter().filter_map(placed).collect()
    }

    fn load(&mut self, start: i64, ty: Type) -> Value {
        let size = ty.bytes() as i64;
        let mut loaded = Vec::new();
        for (at, piece_type, part) in self.scalars(&(start..start + size)) {
            let value = self.builder.load(piece_type, part, Access::default());
            if at <= 0 && at + piece_type.bytes() as i64 >= size {
                return extract(&mut self.builder, value, -at, ty);
            }
            let shared = at.max(0)..size.min(at + piece_type.bytes() as i64);
            for (offset, chunk) in chunks(shared) {
                loaded.push((offset, extract(&mut self.builder, value, offset - at, chunk)));
            }
        }
        assemble(&mut self.builder, &loaded, ty)
    }

    /// Stores into each scalar piece of `access`. All the values are made before the first store.
    fn write(&mut self, access: &Use, mut value_at: impl FnMut(&mut Self, i64, Type) -> Value) {
        let pieces = self.scalars(&access.bytes);
        let values: Vec<Value> = pieces.iter().map(|&(at, ty, _)| value_at(self, at, ty)).collect();
        for ((_, _, part), value) in pieces.into_iter().zip(values) {
            self.builder.store(part, value, Access::default());
        }
    }

    /// Emits an operation for each piece of `access` that stays a block of memory.
    fn blocks(&mut self, access: &Use, op: impl Fn(&mut Builder, Value, i64, Value) -> Op) {
        for &(piece, part) in self.touched(&access.bytes).iter().filter(|it| it.0.ty.is_none()) {
            let size = self.builder.function.int(Type::I64, piece.bytes.end - piece.bytes.start);
            let op = op(&mut self.builder, part, piece.bytes.start - access.bytes.start, size);
            self.builder.effect(op);
        }
    }

    fn copy_within(&mut self, ends: &[Use]) {
        let (to, from) =
            if ends[0].kind == Kind::CopyIn { (&ends[0], &ends[1]) } else { (&ends[1], &ends[0]) };
        self.write(to, |this, at, ty| this.load(from.bytes.start + at, ty));
    }
}

fn copy(to: Value, from: Value, size: Value) -> Op {
    Op::MemCopy { to, from, size, may_overlap: false, volatile: false }
}
