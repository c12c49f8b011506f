//! Where the members of a struct or union lie: exactly where gcc puts them.

use super::{BitField, Member, RecordBody, Type};
use crate::limits;
use base::diagnostic::{Diagnostic, Result};
use base::source::{Name, Span};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use std::ops::Range;
use std::rc::Rc;

/// A member as it was declared.
pub struct Field {
    pub name: Option<Name>,
    pub ty: Type,
    pub span: Span,
    pub width: Option<u32>,
    pub packing: Packing,
    pub uninitialized: bool,
}

/// What attributes and pragmas ask of a member's or a record's alignment.
#[derive(Clone, Copy)]
pub struct Packing {
    pub packed: bool,
    pub aligned: Option<u32>,
    /// From `#pragma pack`.
    pub at_most: Option<u32>,
}

impl Field {
    fn align(&self) -> u32 {
        let Packing { packed, aligned, at_most } = self.packing;
        // Under `#pragma pack`, gcc lets even a packed bit-field align its record.
        let packed = packed && (self.width.is_none() || at_most.is_none());
        let natural = if packed { 1 } else { self.ty.align() };
        natural.max(aligned.unwrap_or(1)).min(at_most.unwrap_or(u32::MAX))
    }

    /// The bits that this field takes, when those before `free` are taken.
    fn place(&self, free: u64) -> Range<u64> {
        let Packing { packed, aligned, at_most } = self.packing;
        let next = |from: u64, align: u32| from.next_multiple_of(8 * u64::from(align));
        let Some(width) = self.width.map(u64::from) else {
            let start = next(free, self.align());
            return start..start.saturating_add(8 * self.ty.bytes());
        };
        let asked = aligned.map(|aligned| aligned.min(at_most.unwrap_or(aligned)));
        let mut start = asked.map_or(free, |asked| next(free, asked));
        let straddles = start % (8 * u64::from(self.ty.align())) + width > 8 * self.ty.bytes();
        if width == 0 || (straddles && !packed && at_most.is_none()) {
            start = next(start, self.ty.align());
        }
        start..start + width
    }

    fn is_bit_field(&self) -> bool {
        self.width.is_some_and(|width| width > 0)
    }
}

impl RecordBody {
    pub fn lay_out(fields: Vec<Field>, is_union: bool, aligned: Option<u32>) -> Result<RecordBody> {
        let (mut places, mut end, mut align) = (Vec::new(), 0, aligned.unwrap_or(1));
        for field in &fields {
            let place = field.place(if is_union { 0 } else { end });
            end = end.max(place.end);
            if end / 8 > limits::TYPE_BYTES {
                return Err(Diagnostic::error(field.span, "this member makes its type too large"));
            }
            if field.name.is_some() || field.width.is_none() {
                align = align.max(field.align());
            }
            places.push(place);
        }
        let size = end.div_ceil(8).next_multiple_of(align.into());
        let rooms =
            if is_union { vec![0..size; fields.len()] } else { rooms(&fields, &places, size) };
        let members: Vec<_> = (fields.into_iter().zip(places).zip(rooms))
            .filter(|((field, _), _)| field.width != Some(0))
            .map(|((field, place), room)| Rc::new(member(field, place, room)))
            .collect();
        let named = || members.iter().filter(|member| !member.is_padding());
        let opts_out = |member: &Rc<Member>| {
            let inner = member.ty.innermost_element().body();
            member.uninitialized || inner.is_some_and(|body| body.has_uninitialized_member)
        };
        Ok(RecordBody {
            index: index(&members)?,
            size,
            align,
            data_bytes: if is_union { size } else { named().map(|it| it.ty.data_bytes()).sum() },
            nesting: named().map(|member| member.ty.nesting()).max().unwrap_or(0) + 1,
            has_constant_member: named().any(|member| member.ty.has_constant_part()),
            has_uninitialized_member: named().any(opts_out),
            may_alias: false,
            is_managed: false,
            is_pinned: false,
            members,
        })
    }
}

/// For each field of a struct, the bytes that an access to it may touch: those of its run of
/// bit-fields, and the padding after them.
fn rooms(fields: &[Field], places: &[Range<u64>], size: u64) -> Vec<Range<u64>> {
    let mut rooms = Vec::new();
    for run in fields.chunk_by(|first, second| first.is_bit_field() && second.is_bit_field()) {
        let (first, next) = (rooms.len(), rooms.len() + run.len());
        let end = places.get(next).map_or(size, |place| place.start / 8);
        rooms.resize(next, places[first].start / 8..end);
    }
    rooms
}

fn member(field: Field, place: Range<u64>, room: Range<u64>) -> Member {
    let (offset, align) = (place.start / 8, field.align());
    let bit_field = field.width.map(|width| {
        let location = room.start as i64 - offset as i64;
        let units = units(offset..place.end.div_ceil(8), room, field.ty.bytes()).into_iter();
        let units = units.map(|(start, bytes)| (start as i64 - offset as i64, bytes)).collect();
        BitField { shift: (place.start % 8) as u32, width, units, location }
    });
    let Field { name, ty, span, uninitialized, .. } = field;
    Member { name, ty, span, offset, align, bit_field, uninitialized }
}

/// Loads that cover `needed` and stay within `room`. One aligned load of the declared type is best.
fn units(needed: Range<u64>, room: Range<u64>, declared: u64) -> SmallVec<[(u64, u64); 1]> {
    let aligned = [declared, 4, 2, 1, 8].map(|bytes| (needed.start / bytes * bytes, bytes));
    let unaligned =
        [2, 4, 8].map(|bytes| (needed.start.min(room.end.saturating_sub(bytes)), bytes));
    let serves = |&(start, bytes): &(u64, u64)| {
        room.start <= start && (needed.end..=room.end).contains(&(start + bytes))
    };
    if let Some(unit) = aligned.into_iter().chain(unaligned).find(serves) {
        return smallvec![unit];
    }
    let (mut units, mut start) = (SmallVec::new(), needed.start);
    while start < needed.end {
        let bytes = 1 << (needed.end - start).ilog2();
        units.push((start, bytes));
        start += bytes;
    }
    units
}

fn index(members: &[Rc<Member>]) -> Result<FxHashMap<Name, usize>> {
    let mut index = FxHashMap::default();
    for (position, member) in members.iter().enumerate() {
        let inner = member.ty.body().filter(|_| member.name.is_none());
        for name in member.name.iter().chain(inner.iter().flat_map(|body| body.index.keys())) {
            if let Some(first) = index.insert(name.clone(), position) {
                let message = format!("there is already a member named `{name}`");
                let error = Diagnostic::error(member.span, message);
                return Err(error.note(members[first].span, "it is declared here"));
            }
        }
    }
    Ok(index)
}
