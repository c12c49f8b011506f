//! Scalar replacement of aggregates.
//!
//! When every use of a struct, union or array is at a constant offset and its address goes nowhere
//! else, nothing can tell that its parts are adjacent. Each part becomes a variable of its own, for
//! [`mem2reg`](super::mem2reg) to put in a register. The pass looks at bytes, not at C types: a copy
//! moves every byte that anyone writes, so padding in one union member is still data in another.
//!
//! For each object the pass finds every *use* and the bytes that it touches, cuts the object into
//! *pieces* where uses begin and end, and rewrites each use to work on the pieces.
//!
//! It declines an object that is indexed by a variable, is volatile, or whose address escapes.

use super::Context;
use super::mem2reg::{Promotability, promotability};
use super::support::bytes::{assemble, chunks, extract, splat};
use super::support::slots::{self, allocas, is_aggregate, pinned_by};
use super::support::surgery::remove_unused;
use ir::*;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// Bytes that are only ever copied go through registers if they are at most this many in a row.
const LONGEST_RUN: i64 = 32;
/// Each copy or fill becomes one instruction for each piece. This bounds the product.
const GROWTH: usize = 4096;

/// An access to some bytes of the object.
struct SliceAccess {
    instruction: Value,
    bytes: Range<i64>,
    kind: AccessKind,
}

/// The instruction that rules out splitting an object.
struct Unsplittable(Value);

#[derive(Clone, Copy, PartialEq, Eq)]
enum AccessKind {
    Load(Type),
    Store(Type),
    Fill,
    CopyIn,
    CopyOut,
}

impl AccessKind {
    fn scalar(self) -> Option<Type> {
        if let AccessKind::Load(ty) | AccessKind::Store(ty) = self { Some(ty) } else { None }
    }
}

/// A part of the object that becomes a variable. Without a type it is a block of bytes in memory.
struct Partition {
    bytes: Range<i64>,
    ty: Option<Type>,
}

pub fn run(function: &mut Function, context: &Context) {
    // Splitting an object turns its copies into loads and stores, which show how to split the
    // object at the other end. So one that has nothing but copies waits until the others are done.
    let mut waiting = Vec::new();
    for alloca in allocas(function) {
        let Some((uses, pieces)) = plan(function, context, alloca) else { continue };
        if uses.iter().any(|used| used.kind.scalar().is_some()) {
            split(function, context, alloca, &uses, &pieces);
        } else {
            waiting.push(alloca);
        }
    }
    for alloca in waiting.into_iter().rev() {
        if let Some((uses, pieces)) = plan(function, context, alloca) {
            split(function, context, alloca, &uses, &pieces);
        }
    }
}

/// `None` if the object is gone, is a scalar already, or cannot be split.
fn plan(
    function: &Function,
    context: &Context,
    alloca: Value,
) -> Option<(Vec<SliceAccess>, Vec<Partition>)> {
    function.block_of(alloca)?;
    if let Promotability::Scalar(_) = promotability(function, alloca) {
        return None;
    }
    let Unsplittable(user) = match uses(function, alloca) {
        Ok(uses) => match partition(&uses) {
            Ok(pieces) => return Some((uses, pieces)),
            Err(obstacle) => obstacle,
        },
        Err(obstacle) => obstacle,
    };
    if is_aggregate(function, alloca) {
        context.missed(function, alloca, |name| {
            format!("{name} is not split into scalars: {}", pinned_by(function, context, user))
        });
    }
    None
}

/// Every access to the object, by instruction. A copy within the object is two.
fn uses(function: &Function, alloca: Value) -> Result<Vec<SliceAccess>, Unsplittable> {
    let Op::Alloca { layout, .. } = function[alloca].op else { return Err(Unsplittable(alloca)) };
    let mut uses = Vec::new();
    // Pointers into the object, each with its offset.
    let mut pointers = vec![(alloca, 0i64)];
    while let Some((pointer, start)) = pointers.pop() {
        for user in function.users(pointer) {
            let constant = |value| function.as_int(value).ok_or(Unsplittable(user));
            let mut add = |kind, size: i64| {
                let end = start.checked_add(size).ok_or(Unsplittable(user))?;
                if start < 0 || end < start || end as u64 > layout.size {
                    return Err(Unsplittable(user));
                }
                uses.push(SliceAccess { instruction: user, bytes: start..end, kind });
                Ok(())
            };
            match function[user].op {
                Op::PtrAdd { offset, .. } => {
                    pointers.push((user, constant(offset)?.wrapping_add(start)))
                }
                Op::LifetimeStart(_) | Op::LifetimeEnd(_) => {}
                Op::Load { ref access, .. } if access.is_plain() => {
                    let ty = function[user].ty;
                    add(AccessKind::Load(ty), ty.bytes() as i64)?;
                }
                Op::Store { value, ref access, .. } if access.is_plain() && value != pointer => {
                    let ty = function[value].ty;
                    add(AccessKind::Store(ty), ty.bytes() as i64)?;
                }
                Op::MemSet { size, volatile: false, .. } => add(AccessKind::Fill, constant(size)?)?,
                Op::MemCopy { to, from, size, volatile: false, .. } => {
                    if to == pointer {
                        add(AccessKind::CopyIn, constant(size)?)?;
                    }
                    if from == pointer {
                        add(AccessKind::CopyOut, constant(size)?)?;
                    }
                }
                _ => return Err(Unsplittable(user)),
            }
        }
    }
    uses.sort_by_key(|used| used.instruction);
    Ok(uses)
}

/// What the uses do to the bytes between two neighbouring boundaries.
#[derive(Default)]
struct ByteRange {
    bytes: Range<i64>,
    is_read: bool,
    is_written: bool,
    is_scalar: bool,
    /// The type of an access that covers exactly these bytes.
    ty: Option<Type>,
}

fn partition(uses: &[SliceAccess]) -> Result<Vec<Partition>, Unsplittable> {
    let mut pieces = Vec::new();
    for ByteRange { bytes, is_read, is_written, is_scalar, ty } in segments(uses)? {
        // Bytes that are never read, or only copied without ever being written, get no piece.
        if !is_read || !is_written && !is_scalar {
            continue;
        }
        let is_long_block = !is_scalar && bytes.end - bytes.start > LONGEST_RUN;
        if ty.is_some() || is_long_block {
            pieces.push(Partition { bytes, ty });
            continue;
        }
        for (start, ty) in chunks(bytes) {
            pieces.push(Partition { bytes: start..start + ty.bytes() as i64, ty: Some(ty) });
        }
    }
    for accesses in by_instruction(uses) {
        if !can_rewrite(accesses, &pieces) {
            return Err(Unsplittable(accesses[0].instruction));
        }
    }
    Ok(pieces)
}

/// Wherever a use begins or ends. A load that lies inside a store makes no cut, since it can be
/// shifted out of the stored value.
fn cuts(uses: &[SliceAccess]) -> Vec<i64> {
    let stores = uses.iter().filter(|used| matches!(used.kind, AccessKind::Store(_)));
    let stored: FxHashSet<_> = stores.map(|store| store.bytes.clone()).collect();
    let is_inside_a_store = |load: &Range<i64>| {
        let mut around = (load.end - 8..=load.start)
            .flat_map(|start| [1, 2, 4, 8].map(|size| start..start + size));
        around.any(|store| store.end >= load.end && stored.contains(&store))
    };
    let mut cuts = Vec::new();
    for SliceAccess { bytes, kind, .. } in uses {
        if !matches!(kind, AccessKind::Load(_)) || !is_inside_a_store(bytes) {
            cuts.extend([bytes.start, bytes.end]);
        }
    }
    cuts.sort_unstable();
    cuts.dedup();
    cuts
}

fn segments(uses: &[SliceAccess]) -> Result<Vec<ByteRange>, Unsplittable> {
    let between = |pair: &[i64]| ByteRange { bytes: pair[0]..pair[1], ..ByteRange::default() };
    let mut segments: Vec<ByteRange> = cuts(uses).windows(2).map(between).collect();
    let mut growth = 0;
    for SliceAccess { instruction, bytes, kind } in uses {
        let covered = overlapping(&segments, |segment| &segment.bytes, bytes);
        if kind.scalar().is_none() {
            growth += covered.len().saturating_sub(8);
        }
        if growth > GROWTH {
            return Err(Unsplittable(*instruction));
        }
        for segment in &mut segments[covered] {
            match kind {
                AccessKind::Load(_) | AccessKind::CopyOut => segment.is_read = true,
                AccessKind::Store(_) | AccessKind::Fill | AccessKind::CopyIn => {
                    segment.is_written = true
                }
            }
            let Some(ty) = kind.scalar() else { continue };
            segment.is_scalar = true;
            // Where types differ, a float or a pointer says more than an integer does.
            if *bytes == segment.bytes && segment.ty.is_none_or(Type::is_integer) {
                segment.ty = Some(ty);
            }
        }
    }
    Ok(segments)
}

fn by_instruction(uses: &[SliceAccess]) -> impl Iterator<Item = &[SliceAccess]> {
    uses.chunk_by(|one, next| one.instruction == next.instruction)
}

/// `accesses` are those of one instruction.
fn can_rewrite(accesses: &[SliceAccess], pieces: &[Partition]) -> bool {
    let copies_within = accesses.len() > 1;
    for access in accesses {
        // Only ten of a `long double`'s sixteen bytes survive a trip through a register.
        let is_long_double = access.kind.scalar() == Some(Type::F80);
        for piece in &pieces[overlapping(pieces, |piece| &piece.bytes, &access.bytes)] {
            if (piece.ty == Some(Type::F80)) != is_long_double
                || copies_within && piece.ty.is_none()
            {
                return false;
            }
        }
    }
    true
}

/// Which of the sorted, disjoint `items` overlap `bytes`.
fn overlapping<T>(
    items: &[T],
    range: impl Fn(&T) -> &Range<i64>,
    bytes: &Range<i64>,
) -> Range<usize> {
    let first = items.partition_point(|item| range(item).end <= bytes.start);
    first..items.partition_point(|item| range(item).start < bytes.end).max(first)
}

fn split(
    function: &mut Function,
    context: &Context,
    alloca: Value,
    uses: &[SliceAccess],
    pieces: &[Partition],
) {
    let Op::Alloca { layout, variable } = function[alloca].op else { return };
    let blocks = pieces.iter().filter(|piece| piece.ty.is_none()).count();
    let is_one_block = matches!(pieces, [Partition { bytes, ty: None }] if bytes.end - bytes.start == layout.size as i64);
    if blocks > 1 || is_one_block {
        return context.missed(function, alloca, |name| {
            format!("{name} is not split into scalars: it is copied in large blocks")
        });
    }
    context.passed(function, alloca, |name| match pieces.len() {
        0 => format!("{name} is removed: nothing that is stored in it is ever read"),
        1 => format!("{name} is replaced by one scalar"),
        count => format!("{name} is split into {count} separate variables"),
    });
    let name = slots::name_of(function, alloca);
    let mut parts = Vec::new();
    for piece in pieces {
        let size = (piece.bytes.end - piece.bytes.start) as u64;
        let align = piece.ty.map_or(layout.align, |ty| ty.bytes() as u32);
        let part = function
            .before(alloca)
            .insert(Op::Alloca { layout: Layout { size, align }, variable }, Type::Ptr);
        if let Some(name) = &name {
            function.set_name(part, format!("{name}.at{}", piece.bytes.start).into());
        }
        parts.push((piece, part));
    }
    let mut leftovers = Vec::new();
    for accesses in by_instruction(uses) {
        let instruction = accesses[0].instruction;
        let mut rewriter = SliceRewriter { builder: function.before(instruction), parts: &parts };
        if let Some(value) = rewriter.rewrite(accesses) {
            function.replace_uses(instruction, value);
        }
        leftovers.extend(function[instruction].op.operands());
        function.remove(instruction);
    }
    remove_object(function, alloca, &parts);
    remove_unused(function, context.unit, leftovers);
}

/// Hands the object's lifetime markers on to its parts, and removes its address arithmetic.
fn remove_object(function: &mut Function, alloca: Value, parts: &[(&Partition, Value)]) {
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

struct SliceRewriter<'a> {
    builder: Builder<'a>,
    /// Each piece with its new alloca.
    parts: &'a [(&'a Partition, Value)],
}

impl<'a> SliceRewriter<'a> {
    /// Does one instruction's work on the pieces. Returns its result, if it is a load.
    fn rewrite(&mut self, accesses: &[SliceAccess]) -> Option<Value> {
        let access = &accesses[0];
        match (access.kind, self.builder.function[access.instruction].op.clone()) {
            (AccessKind::Load(ty), _) => return Some(self.load(access.bytes.start, ty)),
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
            (AccessKind::CopyIn, Op::MemCopy { from, .. }) => {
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

    fn touched(&self, bytes: &Range<i64>) -> &'a [(&'a Partition, Value)] {
        &self.parts[overlapping(self.parts, |(piece, _)| &piece.bytes, bytes)]
    }

    /// The scalar pieces that overlap `bytes`: where each starts among them, its type, its alloca.
    fn scalars(&self, bytes: &Range<i64>) -> Vec<(i64, Type, Value)> {
        let placed = |&(piece, part): &(&Partition, Value)| {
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
    fn write(
        &mut self,
        access: &SliceAccess,
        mut value_at: impl FnMut(&mut Self, i64, Type) -> Value,
    ) {
        let pieces = self.scalars(&access.bytes);
        let values: Vec<Value> = pieces.iter().map(|&(at, ty, _)| value_at(self, at, ty)).collect();
        for ((_, _, part), value) in pieces.into_iter().zip(values) {
            self.builder.store(part, value, Access::default());
        }
    }

    /// Emits an operation for each piece of `access` that stays a block of memory.
    fn blocks(&mut self, access: &SliceAccess, op: impl Fn(&mut Builder, Value, i64, Value) -> Op) {
        for &(piece, part) in
            self.touched(&access.bytes).iter().filter(|(piece, _)| piece.ty.is_none())
        {
            let size = self.builder.function.int(Type::I64, piece.bytes.end - piece.bytes.start);
            let op = op(&mut self.builder, part, piece.bytes.start - access.bytes.start, size);
            self.builder.effect(op);
        }
    }

    fn copy_within(&mut self, ends: &[SliceAccess]) {
        let (to, from) = if ends[0].kind == AccessKind::CopyIn {
            (&ends[0], &ends[1])
        } else {
            (&ends[1], &ends[0])
        };
        self.write(to, |this, at, ty| this.load(from.bytes.start + at, ty));
    }
}

fn copy(to: Value, from: Value, size: Value) -> Op {
    Op::MemCopy { to, from, size, may_overlap: false, volatile: false }
}
