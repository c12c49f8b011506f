//! Iterators that a change to their container has made invalid, though the memory is still there.
//!
//! The container says from which address on it has changed, and each such change has a number. An
//! iterator carries the number of the next change. Whenever it is moved or used, it is held against
//! the changes since, at the place where it then still is.

use super::halt::{Halt, Outcome};
use super::machine::Machine;
use super::memory::{AddressOwner, MemoryObject};
use super::program::Site;
use super::scalar::Scalar;
use base::checking::Kind;

/// An object keeps only those that reach further back than every later one, so both numbers ascend.
pub struct Invalidation {
    epoch: u32,
    from: u64,
    site: Site,
}

fn invalidations<'o>(object: &'o MemoryObject) -> &'o [Invalidation] {
    object.shadows.as_ref().map_or(&[], |shadows| &shadows.invalidations)
}

fn next_epoch(object: &MemoryObject) -> u32 {
    invalidations(object).last().map_or(1, |last| last.epoch + 1)
}

impl Machine<'_> {
    pub fn as_iterator(&self, mut pointer: Scalar) -> Scalar {
        if let AddressOwner::Object(object) = self.memory.owner(pointer.bits) {
            pointer.provenance.epoch = next_epoch(object);
        }
        pointer
    }

    pub fn invalidate_from(&mut self, from: u64) {
        if matches!(self.memory.owner(from), AddressOwner::Object(it) if it.death.is_none()) {
            let object = self.memory.object(from);
            let epoch = next_epoch(object);
            let all = &mut object.shadows().invalidations;
            all.truncate(all.partition_point(|it| it.from < from));
            all.push(Invalidation { epoch, from, site: self.site });
        }
    }

    /// `pointer`, brought up to date if it is an iterator.
    #[inline]
    pub fn still_valid(&self, pointer: Scalar) -> Outcome<Scalar> {
        if pointer.provenance.epoch == 0 { Ok(pointer) } else { self.hold_against_changes(pointer) }
    }

    fn hold_against_changes(&self, pointer: Scalar) -> Outcome<Scalar> {
        let AddressOwner::Object(object) = self.memory.owner(pointer.bits) else {
            return Ok(pointer);
        };
        let all = invalidations(object);
        match all.get(all.partition_point(|it| it.epoch < pointer.provenance.epoch)) {
            Some(change) if change.from <= pointer.bits => {
                let action = "uses an iterator that is no longer valid";
                Err(Halt::undefined(Kind::InvalidIterator, action)
                    .note(change.site, "this change to the container invalidated it"))
            }
            _ => Ok(self.as_iterator(pointer)),
        }
    }
}
