//! Sets of the bytes that one store writes, one bit each.
//!
//! In a store of over 128 bytes a bit stands for several. A store of unknown size has one bit, and
//! so is all or nothing.

use crate::analysis::{Extent, Location};
use ir::Type;
use std::ops::Range;

pub type ByteMask = u128;

pub fn all(store: &Location) -> ByteMask {
    touching(store, 0..i64::MAX)
}

/// The bits that stand for any byte in `range`.
pub fn touching(store: &Location, range: Range<i64>) -> ByteMask {
    let Some(size) = store.size() else { return 1 };
    let [start, end] = [range.start, range.end].map(|offset| offset.clamp(0, size.max(1)));
    if start >= end {
        return 0;
    }
    bits_below((end - 1) / bytes_per_bit(size) + 1) & !bits_below(start / bytes_per_bit(size))
}

/// The bits all of whose bytes `written` is sure to overwrite.
pub fn covered(store: &Location, written: &Location) -> ByteMask {
    if let Extent::Counted(_) = store.extent {
        return ByteMask::from(written.extent == store.extent && written.address == store.address);
    }
    let Some(span) = store.span_of(written) else { return 0 };
    !(touching(store, 0..span.start) | touching(store, span.end..i64::MAX))
}

/// A range that holds the bytes of `mask`, if that is less than the whole store. It is in whole
/// words, unless one instruction can store it.
pub fn shorter_range(store: &Location, mask: ByteMask) -> Option<Range<i64>> {
    let size = store.size().filter(|_| mask != 0)?;
    let start = i64::from(mask.trailing_zeros()) * bytes_per_bit(size);
    let end = i64::from(ByteMask::BITS - mask.leading_zeros()).saturating_mul(bytes_per_bit(size));
    let is_one_store = Type::integer_of((end - start) as u64).is_some() && end <= size;
    let range = if is_one_store {
        start..end
    } else {
        start / 8 * 8..size.min(end.saturating_add(7) / 8 * 8)
    };
    (range != (0..size)).then_some(range)
}

fn bytes_per_bit(size: i64) -> i64 {
    (size.max(1) - 1) / i64::from(ByteMask::BITS) + 1
}

fn bits_below(bit: i64) -> ByteMask {
    ByteMask::MAX.checked_shl(bit as u32).map_or(ByteMask::MAX, |above| !above)
}
