//! A value in flight: its bits, which of them mean anything, and where a pointer came from.

use super::halt::{Halt, Outcome};
use super::restrict::Basis;
use base::checking::Kind;
use ir::Type;

#[derive(Clone, Copy, Default)]
pub struct Scalar {
    /// Zero above the type's width.
    pub bits: u64,
    /// The bits that came from memory that was never written.
    pub undefined: u64,
    /// The sign and exponent of a `long double`.
    pub high: u16,
    pub provenance: Provenance,
}

/// What a pointer remembers besides its object, which its address alone identifies.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Provenance {
    /// The array inside the object that the pointer may not leave, as the low halves of the
    /// addresses of its two ends. Both are zero when the pointer may roam the whole object.
    pub array: (u32, u32),
    pub basis: Basis,
    /// For an iterator, the first change to its container that it has not been held against.
    pub epoch: u32,
}

impl Scalar {
    /// What a variable holds before its first store. Unlike a copy of an uninitialized byte, it is
    /// undefined beyond any type's width.
    pub fn unwritten() -> Scalar {
        Scalar { undefined: u64::MAX, ..Scalar::default() }
    }

    pub fn integer(ty: Type, value: i64) -> Scalar {
        ty.unsigned(value).into()
    }

    pub fn from_wide(bits: u128) -> Scalar {
        Scalar { bits: bits as u64, high: (bits >> 64) as u16, ..Scalar::default() }
    }

    pub fn wide(self) -> u128 {
        u128::from(self.high) << 64 | u128::from(self.bits)
    }

    /// The bits, for a purpose to which all of them matter.
    pub fn known(self) -> Outcome<u64> {
        if self.undefined != 0 {
            return Err(Halt::undefined(Kind::Uninitialized, "uses an uninitialized value"));
        }
        Ok(self.bits)
    }

    pub fn signed(self, ty: Type) -> Outcome<i64> {
        Ok(ty.signed(self.known()? as i64))
    }

    /// This pointer, `distance` bytes on.
    pub fn plus(self, distance: u64) -> Scalar {
        Scalar { bits: self.bits.wrapping_add(distance), ..self }
    }

    /// This pointer to an array of `size` bytes, now unable to leave it. One that has already left
    /// an enclosing array keeps that array's bounds, so that using it is still caught.
    pub fn confined(mut self, size: u64) -> Scalar {
        let (start, (outer_start, outer_end)) = (self.bits as u32, self.provenance.array);
        if let Ok(end) = u32::try_from(u64::from(start).saturating_add(size))
            && (outer_end == 0 || (outer_start <= start && end <= outer_end))
        {
            self.provenance.array = (start, end);
        }
        self
    }

    /// This pointer, free to roam its whole object.
    pub fn unconfined(mut self) -> Scalar {
        self.provenance.array = (0, 0);
        self
    }
}

impl From<u64> for Scalar {
    fn from(bits: u64) -> Scalar {
        Scalar { bits, ..Scalar::default() }
    }
}

impl From<bool> for Scalar {
    fn from(truth: bool) -> Scalar {
        u64::from(truth).into()
    }
}
