//! Allocating and freeing. An address is never handed out twice, so every stale pointer is caught.

use crate::access::{ReadOrWrite, Sharing};
use crate::halt::{Halt, Outcome, bytes};
use crate::machine::Machine;
use crate::memory::{
    AddressOwner, Allocator, MemoryObject, ObjectInfo, ObjectName, StorageDuration,
};
use crate::scalar::Scalar;
use base::checking::Kind;
use ir::{Layout, Mark};

const LEAST_ALIGNMENT: u64 = 16;
const MOST_ALIGNMENT: u64 = 1 << 28;
/// Freeing counts as writing this many of an allocation's first bytes, when looking for races.
const WATCHED_BYTES: u64 = 4096;

impl Machine<'_> {
    /// Gives a null pointer where a compiled run would be refused too.
    pub fn allocate(&mut self, size: u64, align: u64, is_zeroed: bool) -> Outcome<Scalar> {
        if size >= self.job.limits.memory_bytes || align > MOST_ALIGNMENT {
            self.set_errno(Some(clib::Errno::NoMemory));
            return Ok(Scalar::default());
        }
        let layout = Layout { size, align: align.max(LEAST_ALIGNMENT).next_power_of_two() as u32 };
        let (storage, label) = (StorageDuration::Allocated, ObjectName::Block);
        let info = ObjectInfo { storage, label, site: self.site, shape: None, is_zeroed };
        self.steps += size / WATCHED_BYTES;
        let address = self.memory.create(layout, info)?;
        self.audit_allocation(address, if is_zeroed { size } else { 0 });
        if let Some(call) = &mut self.thread.pure_call {
            call.own.insert(address);
        }
        Ok(address.into())
    }

    /// Acts on a mark about `new` or `delete`. An allocation goes back the way that it came.
    pub fn match_allocator(&mut self, mark: Mark, pointer: Scalar) -> Outcome {
        let is_live_block = matches!(self.memory.owner(pointer.bits), AddressOwner::Object(it)
            if matches!(it.info.storage, StorageDuration::Allocated) && it.death.is_none());
        if !is_live_block || self.program.replaces_allocator {
            return Ok(());
        }
        let object = self.memory.object(pointer.bits);
        object.allocator = match (mark, object.allocator) {
            (Mark::Allocated, _) => Allocator::New,
            (Mark::NewArray, _) => Allocator::NewArray,
            (Mark::Deallocating, Allocator::New | Allocator::NewArray) => Allocator::Malloc,
            (Mark::Delete, same @ Allocator::New)
            | (Mark::DeleteArray, same @ Allocator::NewArray) => same,
            _ => return Err(mismatched(object)),
        };
        Ok(())
    }

    pub fn free(&mut self, pointer: Scalar) -> Outcome {
        if pointer.bits != 0 {
            let watched = self.allocation_size(pointer)?.min(WATCHED_BYTES) as usize;
            self.watch_for_race(pointer.bits, 0..watched, ReadOrWrite::Write, Sharing::Plain)?;
            self.memory.destroy(pointer.bits, self.site);
        }
        Ok(())
    }

    /// Always moves the allocation, since a program must be ready for that.
    pub fn reallocate(&mut self, old: Scalar, size: u64) -> Outcome<Scalar> {
        if old.bits == 0 {
            return self.allocate(size, 0, false);
        }
        let kept = self.allocation_size(old)?.min(size);
        let new = if size == 0 { Scalar::default() } else { self.allocate(size, 0, false)? };
        if size == 0 || new.bits != 0 {
            self.copy(new, old.unconfined(), kept)?;
            self.free(old)?;
        }
        Ok(new)
    }

    /// The size of the allocation that `pointer` may free.
    fn allocation_size(&self, pointer: Scalar) -> Outcome<u64> {
        let invalid = |action: String| Halt::undefined(Kind::InvalidFree, action);
        let AddressOwner::Object(object) = self.memory.owner(pointer.bits) else {
            return Err(invalid("frees what is not a live allocation".to_owned()));
        };
        let (name, offset) = (object.name(), pointer.bits.abs_diff(object.base));
        Err(match (object.info.storage, object.death) {
            (StorageDuration::Allocated, Some(death)) => {
                invalid(format!("frees {name} a second time"))
                    .note(death, "it was first freed here")
            }
            (StorageDuration::Allocated, None) if object.allocator != Allocator::Malloc => {
                mismatched(object)
            }
            (StorageDuration::Allocated, None) if offset == 0 => return Ok(object.size),
            (StorageDuration::Allocated, None) => object.introduce(invalid(format!(
                "frees a pointer that is {} from the start of {name}",
                bytes(offset)
            ))),
            _ => object.introduce(invalid(format!("frees {name}, which `malloc` did not give"))),
        })
    }
}

fn mismatched(object: &MemoryObject) -> Box<Halt> {
    let (maker, partner) = match object.allocator {
        Allocator::Malloc => ("malloc", "free"),
        Allocator::New => ("new", "delete"),
        Allocator::NewArray => ("new[]", "delete[]"),
    };
    let action = format!("releases {} that `{maker}` made, which takes `{partner}`", object.name());
    object.introduce(Halt::undefined(Kind::InvalidFree, action))
}
