//! The objects in a function's frame whose addresses it lends to its callees.
//!
//! Two frames may be laid out differently, and both be right. So each object that is lent gets an
//! address that is the same in both runs, by the order of lending. The emitted code's slots say how large
//! its objects are, and an answer's are taken to be as large as those that are lent in their place.

use super::world::STACK;
use base::measurement::{FunctionFacts, Slot};
use std::ops::Range;

/// The function's own frame. The return address lies just above it.
pub const FRAME: Range<u64> = STACK - (1 << 24)..STACK;
const LENT: u64 = 0x6666_0000_0000;

/// A pointer that a callee is given, and the object around it.
#[derive(Clone, Copy)]
pub struct Loan {
    offset: u64,
    bytes: u64,
}

#[derive(Default)]
pub struct Lent(Vec<Range<u64>>);

/// Where the slots of `function` lie while it runs.
pub fn slots_of(function: &FunctionFacts) -> Vec<Range<u64>> {
    let place = |slot: &Slot| {
        let (distance, base) = slot.address.split_once('(')?;
        let base = if base == "%rbp)" { STACK - 8 } else { STACK + 8 - function.frame_bytes };
        let distance = if distance.is_empty() { 0 } else { distance.parse().ok()? };
        let start = base.wrapping_add_signed(distance);
        Some(start..start + slot.bytes)
    };
    function.frame.iter().filter_map(place).collect()
}

impl Loan {
    /// Slots whose lives do not meet may share their bytes, so the largest is taken. Failing any that
    /// holds it, it may point just past the end of one.
    pub fn of(pointer: u64, slots: &[Range<u64>]) -> Option<Loan> {
        let around = slots.iter().filter(|it| (it.start..=it.end).contains(&pointer));
        let slot = around.max_by_key(|it| (it.contains(&pointer), it.end - it.start))?;
        Some(Loan { offset: pointer - slot.start, bytes: slot.end - slot.start })
    }
}

impl Lent {
    /// Gives the pointer's common address, unless no such object can be there. `top` is that of the stack.
    pub fn lend(&mut self, pointer: u64, Loan { offset, bytes }: Loan, top: u64) -> Option<u64> {
        let object = pointer - offset..pointer - offset + bytes;
        if !self.0.contains(&object) {
            let overlaps = self.0.iter().any(|it| it.start < object.end && object.start < it.end);
            if overlaps || object.start < top || object.end > STACK {
                return None;
            }
            self.0.push(object);
        }
        Some(self.common_address(pointer - offset)? + offset)
    }

    /// `None` if the byte has not been lent.
    pub fn common_address(&self, address: u64) -> Option<u64> {
        let (number, object) = (0..).zip(&self.0).find(|it| it.1.contains(&address))?;
        Some(LENT + (number << 32) + (address - object.start))
    }
}
