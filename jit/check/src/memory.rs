//! Objects, and the addresses that name them.
//!
//! No two objects ever share an address. The high half of an address says which object it belongs
//! to, and every object has a gigabyte of nothing on either side. So a pointer knows its object
//! however it travels: through an integer, byte by byte, or printed and scanned again.

use super::halt::{Halt, Outcome, bytes};
use super::iterators::Invalidation;
use super::program::{Callee, Site};
use super::scalar::{Provenance, Scalar};
use super::shadow::Shadow;
use super::{races, restrict};
use base::checking::Obstacle;
use ir::{Layout, Shape, Type};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::ops::Range;

/// The most that the live objects may ever take together.
const MOST_BYTES: u64 = 1 << 30;
/// The high half of an address is a slot in the table of objects and, above it, a generation.
const SLOT_BITS: u32 = 22;
const GENERATIONS: u64 = 1 << (31 - SLOT_BITS);
/// A dead object is remembered, for messages, until this many more of its kind have died.
const REMEMBERED: usize = 1 << 14;

#[derive(Clone, Copy)]
pub enum StorageDuration<'p> {
    Static,
    Automatic,
    Allocated,
    Function(Callee<'p>),
    /// Declared, but defined nowhere that the machine can see.
    Unknown,
}

#[derive(Clone, Copy)]
pub enum ObjectName<'p> {
    Variable(&'p str),
    /// A noun phrase, such as "a string literal".
    Phrase(&'static str),
    Block,
}

/// What is said about an object when it is made.
#[derive(Clone, Copy)]
pub struct ObjectInfo<'p> {
    pub storage: StorageDuration<'p>,
    pub label: ObjectName<'p>,
    pub site: Site,
    /// Its declared type.
    pub shape: Option<&'p Shape>,
    pub is_zeroed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Protection {
    Writable,
    /// It has been initialized, so whatever its type calls `const` may not change.
    AsDeclared,
    ReadOnly,
}

impl Protection {
    pub fn once_initialized(shape: Option<&Shape>) -> Protection {
        match shape {
            Some(shape) if shape.constant => Protection::ReadOnly,
            Some(shape) if shape.has_constant_part => Protection::AsDeclared,
            _ => Protection::Writable,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Allocator {
    Malloc,
    New,
    NewArray,
}

pub struct MemoryObject<'p> {
    pub info: ObjectInfo<'p>,
    pub death: Option<Site>,
    pub base: u64,
    pub size: u64,
    pub protection: Protection,
    /// What made it, if it is allocated.
    pub allocator: Allocator,
    /// The bytes, and then as many again whose set bits have become defined or, in an object that
    /// began zeroed, undefined. Either way a large new object is untouched pages of zeros.
    contents: Vec<u8>,
    pub shadows: Option<Box<Shadows>>,
}

#[derive(Default)]
pub struct Shadows {
    pub provenance: Shadow<Provenance>,
    /// The store that gave each byte its effective type.
    pub typed_by: Shadow<Site>,
    pub restrict: Shadow<restrict::RestrictHistory>,
    pub races: Shadow<races::AccessHistory>,
    /// What took away the value that each byte had.
    pub losses: Shadow<Option<Loss>>,
    pub invalidations: Vec<Invalidation>,
    /// For the variadic arguments of a call, the offset and the type of each scalar, in order.
    pub passed: Vec<(u64, Type)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loss {
    /// The destructor is known by the site of its name.
    Destructor {
        destructor: Site,
        call: Site,
    },
    LongJump(Site),
}

/// Bytes on their way from one place to another, with all that a copy preserves.
pub struct CopiedBytes {
    pub bytes: Vec<u8>,
    pub undefined: Vec<u8>,
    provenance: Vec<(usize, Provenance)>,
}

impl MemoryObject<'_> {
    pub fn shadows(&mut self) -> &mut Shadows {
        self.shadows.get_or_insert_default()
    }

    pub fn bytes(&self) -> &[u8] {
        &self.contents[..self.size as usize]
    }

    /// The undefined bits of one byte.
    pub fn undefined(&self, offset: usize) -> u8 {
        self.contents[self.size as usize + offset] ^ self.undefined_at_birth()
    }

    /// Reads up to ten bytes.
    pub fn get(&self, offset: usize, size: usize) -> Scalar {
        let (narrow, spare) = (size.min(8), 64 - 8 * size.min(8));
        let marks = little_endian(&self.contents[self.size as usize + offset..][..narrow]);
        let mut value = Scalar::from(little_endian(&self.contents[offset..][..narrow]));
        value.undefined = if self.info.is_zeroed { marks } else { !marks << spare >> spare };
        if size > 8 {
            value.high = little_endian(&self.contents[offset + 8..][..2]) as u16;
        } else if let Some(shadows) = &self.shadows {
            value.provenance = shadows.provenance.get(offset);
        }
        value
    }

    /// Writes up to sixteen bytes.
    pub fn set(&mut self, offset: usize, size: usize, value: Scalar) {
        let undefined = u128::from(value.undefined);
        let marks = if self.info.is_zeroed { undefined } else { !undefined };
        self.contents[offset..][..size].copy_from_slice(&value.wide().to_le_bytes()[..size]);
        self.contents[self.size as usize + offset..][..size]
            .copy_from_slice(&marks.to_le_bytes()[..size]);
        if self.shadows.is_some() || value.provenance != Provenance::default() {
            self.shadows().provenance.fill(offset..offset + size, value.provenance);
        }
    }

    /// Gives every byte in `range` the value `byte`, which may be undefined.
    pub fn fill(&mut self, range: Range<usize>, byte: Scalar) {
        let mark = byte.undefined as u8 ^ self.undefined_at_birth();
        self.contents[range.clone()].fill(byte.bits as u8);
        self.contents[self.size as usize..][range.clone()].fill(mark);
        if let Some(shadows) = &mut self.shadows {
            shadows.provenance.fill(range.clone(), Provenance::default());
            shadows.typed_by.fill(range.clone(), Site::default());
            shadows.losses.fill(range, None);
        }
    }

    /// Takes away the values of some bytes, and remembers why.
    pub fn lose(&mut self, range: Range<usize>, loss: Loss) {
        self.fill(range.clone(), Scalar::unwritten());
        self.shadows().losses.fill(range, Some(loss));
    }

    pub fn loss(&self, offset: usize) -> Option<Loss> {
        self.shadows.as_ref()?.losses.get(offset)
    }

    /// Makes every byte of an automatic object uninitialized again.
    pub fn forget(&mut self) {
        self.fill(0..self.size as usize, Scalar::unwritten());
    }

    pub fn write(&mut self, offset: usize, bytes: &[u8]) {
        self.fill(offset..offset + bytes.len(), Scalar::default());
        self.contents[offset..][..bytes.len()].copy_from_slice(bytes);
    }

    pub fn pack(&self, range: Range<usize>) -> CopiedBytes {
        let pointers = self.shadows.iter().flat_map(|it| it.provenance.present(range.clone()));
        let marks = &self.contents[self.size as usize..][range.clone()];
        let at_birth = self.undefined_at_birth();
        CopiedBytes {
            bytes: self.contents[range.clone()].to_vec(),
            undefined: marks.iter().map(|mark| mark ^ at_birth).collect(),
            provenance: (pointers.filter(|(_, provenance)| *provenance != Provenance::default()))
                .map(|(offset, provenance)| (offset - range.start, provenance))
                .collect(),
        }
    }

    pub fn unpack(&mut self, offset: usize, copied: &CopiedBytes) {
        self.write(offset, &copied.bytes);
        let at_birth = self.undefined_at_birth();
        let marks = &mut self.contents[self.size as usize + offset..];
        marks.iter_mut().zip(&copied.undefined).for_each(|(mark, bits)| *mark = bits ^ at_birth);
        for &(within, provenance) in &copied.provenance {
            self.shadows().provenance.fill(offset + within..offset + within + 1, provenance);
        }
    }

    /// What a sentence calls it.
    pub fn name(&self) -> String {
        match self.info.label {
            ObjectName::Variable(name) => format!("`{name}`"),
            ObjectName::Phrase(phrase) => phrase.to_owned(),
            ObjectName::Block => format!("an allocation of {}", bytes(self.size)),
        }
    }

    /// Points from `halt` to where this object was made.
    pub fn introduce(&self, halt: Box<Halt>) -> Box<Halt> {
        let note = match self.info.label {
            ObjectName::Variable(name) => format!("`{name}` is declared here"),
            ObjectName::Phrase(_) => "it comes from here".to_owned(),
            ObjectName::Block => "it was allocated here".to_owned(),
        };
        halt.note(self.info.site, note)
    }

    fn undefined_at_birth(&self) -> u8 {
        if self.info.is_zeroed { 0 } else { u8::MAX }
    }

    fn footprint(&self) -> usize {
        let shadows = self.shadows.as_ref().map_or(0, |it| {
            let histories = it.restrict.footprint()
                + it.races.footprint()
                + it.losses.footprint()
                + size_of_val(&it.invalidations[..]);
            size_of::<Shadows>() + it.provenance.footprint() + it.typed_by.footprint() + histories
        });
        size_of::<MemoryObject>() + self.contents.len() + shadows
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        _ => bytes.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte)),
    }
}

/// What an address belongs to.
pub enum AddressOwner<'m, 'p> {
    /// It may be dead.
    Object(&'m MemoryObject<'p>),
    /// An object that died so long ago that only its kind is known.
    Forgotten(StorageDuration<'p>),
    Nothing,
}

pub struct Memory<'p> {
    most_bytes: u64,
    objects: Vec<MemoryObject<'p>>,
    /// The slots of dead objects, oldest first: the automatic ones, and the allocated ones.
    dead: [VecDeque<usize>; 2],
    live_bytes: u64,
}

impl<'p> Memory<'p> {
    /// The objects get a quarter of `budget`, since so much is known about each byte.
    pub fn new(budget: u64) -> Memory<'p> {
        let most_bytes = MOST_BYTES.min(budget / 4);
        Memory { most_bytes, objects: Vec::new(), dead: Default::default(), live_bytes: 0 }
    }

    /// The most that they may take of the host's memory, with all that is known about them.
    pub fn most_footprint(&self) -> usize {
        (self.most_bytes * 5 / 2) as usize
    }

    /// Makes an object and returns its address.
    pub fn create(&mut self, layout: Layout, info: ObjectInfo<'p>) -> Outcome<u64> {
        if layout.size > self.most_bytes - self.live_bytes {
            return Err(exhausted());
        }
        let reused = self.quarantine(info.storage).filter(|dead| dead.len() > REMEMBERED);
        let (slot, serial) = match reused.and_then(VecDeque::pop_front) {
            Some(slot) => (slot, (self.objects[slot].base >> 32) + (1 << SLOT_BITS)),
            None if self.objects.len() + 1 == 1 << SLOT_BITS => return Err(exhausted()),
            None => (self.objects.len(), self.objects.len() as u64 + 1),
        };
        // Programs hash addresses, so their low halves should differ too.
        let scatter = serial.wrapping_mul(0x9e37_79b9) % (1 << 24) * 16;
        let base = serial << 32 | (MOST_BYTES + scatter).next_multiple_of(layout.align.into());
        let object = MemoryObject {
            info,
            death: None,
            base,
            size: layout.size,
            protection: Protection::Writable,
            allocator: Allocator::Malloc,
            contents: vec![0; 2 * layout.size as usize],
            shadows: None,
        };
        self.live_bytes += layout.size;
        match self.objects.get_mut(slot) {
            Some(old) => *old = object,
            None => self.objects.push(object),
        }
        Ok(base)
    }

    pub fn destroy(&mut self, address: u64, site: Site) {
        let object = self.object(address);
        (object.death, object.contents, object.shadows) = (Some(site), Vec::new(), None);
        let (storage, size) = (object.info.storage, object.size);
        self.live_bytes -= size;
        if (address >> (32 + SLOT_BITS)) + 1 < GENERATIONS
            && let Some(dead) = self.quarantine(storage)
        {
            dead.push_back(slot(address));
        }
    }

    pub fn owner(&self, address: u64) -> AddressOwner<'_, 'p> {
        match self.objects.get(slot(address)) {
            Some(object) if object.base >> 32 == address >> 32 => AddressOwner::Object(object),
            Some(object) if object.base > address => AddressOwner::Forgotten(object.info.storage),
            _ => AddressOwner::Nothing,
        }
    }

    /// The object at an address that is known to have one.
    pub fn object(&mut self, address: u64) -> &mut MemoryObject<'p> {
        &mut self.objects[slot(address)]
    }

    /// How many live allocations no chain of pointers from a static object reaches.
    pub fn leaked(&self) -> u64 {
        let live = || self.objects.iter().filter(|object| object.death.is_none());
        let allocated = live().filter(|it| matches!(it.info.storage, StorageDuration::Allocated));
        let mut unreached: FxHashMap<u64, &MemoryObject> =
            allocated.map(|object| (object.base >> 32, object)).collect();
        let mut pending: Vec<&MemoryObject> =
            live().filter(|it| matches!(it.info.storage, StorageDuration::Static)).collect();
        while let Some(object) = pending.pop().filter(|_| !unreached.is_empty()) {
            let words = object.bytes().chunks_exact(8).map(little_endian);
            pending.extend(words.filter_map(|word| unreached.remove(&(word >> 32))));
        }
        unreached.len() as u64
    }

    pub fn check_footprint(&self) -> Outcome {
        let footprint: usize = self.objects.iter().map(MemoryObject::footprint).sum();
        if footprint > self.most_footprint() { Err(exhausted()) } else { Ok(()) }
    }

    fn quarantine(&mut self, storage: StorageDuration) -> Option<&mut VecDeque<usize>> {
        match storage {
            StorageDuration::Automatic => Some(&mut self.dead[0]),
            StorageDuration::Allocated => Some(&mut self.dead[1]),
            _ => None,
        }
    }
}

fn slot(address: u64) -> usize {
    ((address >> 32) as usize % (1 << SLOT_BITS)).wrapping_sub(1)
}

pub fn exhausted() -> Box<Halt> {
    Halt::incomplete(Obstacle::Memory, "the program uses more memory than the machine can watch")
}
