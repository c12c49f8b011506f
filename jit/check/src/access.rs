//! Reading and writing memory. Every access, the C library's too, must get past [`Machine::reach`].

use super::effective_type::TypedAccess;
use super::halt::{Halt, Outcome, bytes};
use super::jumps::LOST;
use super::machine::Machine;
use super::memory::{
    self, AddressOwner, Loss, MemoryObject, ObjectName, Protection, StorageDuration,
};
use super::scalar::Scalar;
use super::{effective_type, races};
use base::checking::{Kind, Obstacle};
use ir::{Type, TypeTag};
use std::ops::Range;

/// An address this close to zero is a null pointer with an index or a member's offset added.
const NEAR_NULL: u64 = 1 << 24;
/// Handling this many bytes in bulk counts as one step.
const BYTES_PER_STEP: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum ReadOrWrite {
    #[strum(to_string = "reads")]
    Read,
    #[strum(to_string = "writes")]
    Write,
}

/// How an access stands to those of other threads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    Plain,
    /// To other threads, this is plain too.
    Volatile,
    Atomic,
    /// The C library's own bookkeeping, which is taken to be properly locked.
    Internal,
}

impl<'p> Machine<'p> {
    /// Checks an access, and gives the bytes of the pointer's object that it touches.
    pub fn reach(
        &mut self,
        pointer: Scalar,
        size: u64,
        act: ReadOrWrite,
        sharing: Sharing,
    ) -> Outcome<Range<usize>> {
        let object = self.live_object(pointer, act)?;
        self.still_valid(pointer)?;
        let range = bounds(object, pointer, size, act)?;
        if act == ReadOrWrite::Write && object.protection != Protection::Writable {
            writable(object, &range)?;
        }
        let is_watched = self.threads.any_spawned() || self.promises.any_active();
        if is_watched && sharing != Sharing::Internal {
            if range.len() > self.memory.most_footprint() / size_of::<races::AccessHistory>() {
                return Err(memory::exhausted());
            }
            self.watch_for_race(pointer.bits, range.clone(), act, sharing)?;
            self.watch_promises(pointer, range.clone(), act)?;
            self.steps += size / BYTES_PER_STEP * 4;
        }
        if self.audit.is_some() && sharing != Sharing::Internal {
            self.audit_traffic(pointer.bits, act, size.div_ceil(8));
        }
        if self.program.has_pure_functions && sharing != Sharing::Internal {
            self.watch_purity(pointer.bits, act)?;
        }
        self.steps += size / BYTES_PER_STEP;
        Ok(range)
    }

    pub fn live_object(&self, pointer: Scalar, act: ReadOrWrite) -> Outcome<&MemoryObject<'p>> {
        let address = pointer.known()?;
        match self.memory.owner(address) {
            AddressOwner::Object(object)
                if matches!(object.info.storage, StorageDuration::Unknown) =>
            {
                let message = format!("the machine has no definition of {}", object.name());
                Err(Halt::incomplete(Obstacle::UnknownFunction, message))
            }
            AddressOwner::Object(object) if object.death.is_none() => Ok(object),
            owner => Err(stray(owner, address, &act.to_string())),
        }
    }

    pub fn load(
        &mut self,
        pointer: Scalar,
        ty: Type,
        tag: Option<&TypeTag>,
        sharing: Sharing,
    ) -> Outcome<Scalar> {
        let range = self.reach(pointer, ty.bytes(), ReadOrWrite::Read, sharing)?;
        let object = self.memory.object(pointer.bits);
        if let Some(tag) = tag {
            effective_type::read(
                TypedAccess { program: self.program, site: self.site, tag, sharing },
                object,
                range.clone(),
            )?;
        }
        let mut value = object.get(range.start, range.len());
        // Padding is unspecified, which is not undefined.
        if value.undefined != 0 && ty == Type::I8 && effective_type::is_padding(object, range.start)
        {
            value.undefined = 0;
        }
        Ok(value)
    }

    pub fn store(
        &mut self,
        pointer: Scalar,
        ty: Type,
        value: Scalar,
        tag: Option<&TypeTag>,
        sharing: Sharing,
    ) -> Outcome {
        let range = self.reach(pointer, ty.bytes(), ReadOrWrite::Write, sharing)?;
        let object = self.memory.object(pointer.bits);
        match tag {
            Some(tag) => {
                let access = TypedAccess { program: self.program, site: self.site, tag, sharing };
                effective_type::write(access, object, range.clone())?;
            }
            None => effective_type::forget(object, range.clone()),
        }
        object.set(range.start, range.len(), value);
        Ok(())
    }

    /// The complaint about using the byte at `pointer`.
    pub fn uninitialized(&mut self, pointer: Scalar) -> Box<Halt> {
        self.uninitialized_from(pointer, 0)
    }

    /// The same for a scalar, whose `first` bytes do have values.
    pub fn uninitialized_from(&mut self, pointer: Scalar, first: u64) -> Box<Halt> {
        let object = self.memory.object(pointer.bits);
        match object.loss((pointer.bits - object.base + first) as usize) {
            Some(Loss::Destructor { call, .. }) => {
                let action =
                    format!("reads an object that has been destroyed, in {}", object.name());
                return Halt::undefined(Kind::UseAfterDestructor, action)
                    .note(call, "it was destroyed here");
            }
            Some(Loss::LongJump(jump)) => {
                return Halt::undefined(Kind::Uninitialized, LOST).note(jump, "this is the jump");
            }
            None => {}
        }
        let action = match pointer.bits - object.base {
            0 => format!("reads the start of {}, which is uninitialized", object.name()),
            offset => format!("reads uninitialized memory at byte {offset} of {}", object.name()),
        };
        object.introduce(Halt::undefined(Kind::Uninitialized, action))
    }

    /// Copies as `memmove` does. Bytes that were uninitialized stay so.
    pub fn copy(&mut self, to: Scalar, from: Scalar, size: u64) -> Outcome {
        if size > 0 {
            let source = self.reach(from, size, ReadOrWrite::Read, Sharing::Plain)?;
            let target = self.reach(to, size, ReadOrWrite::Write, Sharing::Plain)?;
            let copied = self.memory.object(from.bits).pack(source);
            self.memory.object(to.bits).unpack(target.start, &copied);
        }
        Ok(())
    }

    /// Copies as `memcpy` does.
    pub fn copy_disjoint(&mut self, to: Scalar, from: Scalar, size: u64) -> Outcome {
        self.copy(to, from, size)?;
        if to.bits.abs_diff(from.bits) >= size {
            return Ok(());
        }
        let object = self.memory.object(to.bits);
        let [to, from] = [to, from].map(|pointer| pointer.bits - object.base);
        let (size, name) = (bytes(size), object.name());
        let action =
            format!("copies {size} from byte {from} to byte {to} of {name}, which overlap");
        Err(object.introduce(Halt::undefined(Kind::Restrict, action)))
    }

    pub fn fill(&mut self, to: Scalar, byte: Scalar, size: u64) -> Outcome {
        if size > 0 {
            let range = self.reach(to, size, ReadOrWrite::Write, Sharing::Plain)?;
            self.memory.object(to.bits).fill(range, byte);
        }
        Ok(())
    }

    pub fn write_bytes(&mut self, to: Scalar, bytes: &[u8]) -> Outcome {
        let range = self.reach(to, bytes.len() as u64, ReadOrWrite::Write, Sharing::Plain)?;
        self.memory.object(to.bits).write(range.start, bytes);
        Ok(())
    }

    /// The string at `pointer` without its terminator, or its first `limit` bytes.
    pub fn read_string(&mut self, pointer: Scalar, limit: u64) -> Outcome<&[u8]> {
        if limit == 0 {
            return Ok(&[]);
        }
        let object = self.live_object(pointer, ReadOrWrite::Read)?;
        let start = bounds(object, pointer, 1, ReadOrWrite::Read)?.start;
        let room = extent(object, pointer).end - pointer.bits;
        let end = start + room.min(limit) as usize;
        let stop = (start..end).find(|&at| object.bytes()[at] == 0 || object.undefined(at) != 0);
        match stop {
            Some(at) if object.undefined(at) != 0 => {
                return Err(self.uninitialized(pointer.plus((at - start) as u64)));
            }
            None if room < limit => {
                let array = array_name(object, pointer);
                let action =
                    format!("reads past the end of {array}, which has no terminating zero");
                return Err(object.introduce(Halt::undefined(Kind::OutOfBounds, action)));
            }
            _ => {}
        }
        let touched = stop.map_or(end, |at| at + 1) - start;
        self.reach(pointer, touched as u64, ReadOrWrite::Read, Sharing::Plain)?;
        // `reach` has charged it as a block.
        self.audit_traffic(pointer.bits, ReadOrWrite::Read, (touched - touched.div_ceil(8)) as u64);
        Ok(&self.memory.object(pointer.bits).bytes()[start..stop.unwrap_or(end)])
    }

    /// Moves a pointer. If it `is_kept`, it must stay in its object or just past it. If not, it is
    /// about to be dereferenced, and the access will make the better complaint.
    pub fn advance(&self, pointer: Scalar, distance: u64, is_kept: bool) -> Outcome<Scalar> {
        let moved = self.still_valid(pointer)?.plus(distance);
        if is_kept && pointer.bits == 0 && distance != 0 {
            return Err(Halt::undefined(Kind::NullDereference, "adds an offset to a null pointer"));
        }
        if (is_kept || moved.bits >> 32 != pointer.bits >> 32)
            && let AddressOwner::Object(object) = self.memory.owner(pointer.bits)
            && !matches!(object.info.storage, StorageDuration::Unknown)
            && !(object.base..=object.base + object.size).contains(&moved.bits)
            && (object.death.is_none() || !is_kept)
        {
            let offset = moved.bits.wrapping_sub(object.base) as i64;
            let action = format!("points outside {}, at byte {offset}", sized_name(object));
            return Err(object.introduce(Halt::undefined(Kind::OutOfBounds, action)));
        }
        Ok(moved)
    }
}

/// The complaint about an address at which nothing lives.
pub fn stray(owner: AddressOwner, address: u64, act: &str) -> Box<Halt> {
    match owner {
        AddressOwner::Object(object @ MemoryObject { death: Some(death), .. }) => {
            let name = object.name();
            if matches!(object.info.storage, StorageDuration::Allocated) {
                Halt::undefined(Kind::UseAfterFree, format!("{act} {name} that has been freed"))
                    .note(*death, "it was freed here")
            } else {
                let action = format!("{act} {name}, whose lifetime has ended");
                object.introduce(Halt::undefined(Kind::DanglingStack, action))
            }
        }
        AddressOwner::Forgotten(StorageDuration::Allocated) => {
            Halt::undefined(Kind::UseAfterFree, format!("{act} memory that was freed long ago"))
        }
        AddressOwner::Forgotten(_) => {
            Halt::undefined(Kind::DanglingStack, format!("{act} a variable that ended long ago"))
        }
        _ if (address as i64).unsigned_abs() < NEAR_NULL => {
            Halt::undefined(Kind::NullDereference, format!("{act} through a null pointer"))
        }
        _ => Halt::undefined(Kind::OutOfBounds, format!("{act} {address:#x}, where no object is")),
    }
}

/// The addresses that `pointer` may touch.
fn extent(object: &MemoryObject, pointer: Scalar) -> Range<u64> {
    let whole = object.base..object.base + object.size;
    let in_full = |low: u32| object.base >> 32 << 32 | u64::from(low);
    match pointer.provenance.array {
        (0, 0) => whole,
        (start, end) => in_full(start).max(whole.start)..in_full(end).min(whole.end),
    }
}

fn bounds(
    object: &MemoryObject,
    pointer: Scalar,
    size: u64,
    act: ReadOrWrite,
) -> Outcome<Range<usize>> {
    let fits = |within: Range<u64>| {
        within.start <= pointer.bits && pointer.bits.saturating_add(size) <= within.end
    };
    let allowed = extent(object, pointer);
    if fits(allowed.clone()) {
        let offset = (pointer.bits - object.base) as usize;
        return Ok(offset..offset + size as usize);
    }
    let (start, name) = if fits(object.base..object.base + object.size) {
        (allowed.start, array_name(object, pointer))
    } else {
        (object.base, sized_name(object))
    };
    let offset = pointer.bits.wrapping_sub(start) as i64;
    let side = if offset < 0 { "before the start" } else { "past the end" };
    let action = format!("{act} {} at byte {offset}, {side} of {name}", bytes(size));
    Err(object.introduce(Halt::undefined(Kind::OutOfBounds, action)))
}

fn sized_name(object: &MemoryObject) -> String {
    match object.info.label {
        ObjectName::Block => object.name(),
        _ => format!("{} ({})", object.name(), bytes(object.size)),
    }
}

/// What a sentence calls the array that `pointer` is confined to.
fn array_name(object: &MemoryObject, pointer: Scalar) -> String {
    let Range { start, end } = extent(object, pointer);
    match end.saturating_sub(start) {
        size if size == object.size => sized_name(object),
        size => format!("an array of {} inside {}", bytes(size), object.name()),
    }
}

fn writable(object: &MemoryObject, range: &Range<usize>) -> Outcome {
    let what = match object.info.label {
        ObjectName::Variable(_) if object.protection == Protection::ReadOnly => {
            ", which is `const`"
        }
        _ if object.protection == Protection::ReadOnly => "",
        _ if effective_type::is_constant(object, range.start) => " where it is `const`",
        _ => return Ok(()),
    };
    let action = format!("writes to {}{what}", object.name());
    Err(object.introduce(Halt::undefined(Kind::WriteToConst, action)))
}
