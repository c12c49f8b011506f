//! The address space: a few regions far apart, and nothing mapped between them.
//!
//! The top bits of an address choose the region, so an access costs two checks of bounds. The regions
//! lie where Linux would put them, so a small integer is no more a pointer here than there.

use crate::halt::Fault;
use crate::journal::{HeapEvent, Journal};
use base::Error;
use std::ops::Range;

pub const PAGE: u64 = 4096;
const FIRST_ADDRESS: u64 = 0x5500_0000_0000;
/// Leaves a gap below every region that no frame can step over.
const REGION_BITS: u32 = 33;
const MOST_REGIONS: usize = 5000;
/// Whatever a job allows, the emulator must fit in the same 4 GiB as its program.
const MOST_BYTES: u64 = 7 << 29;

/// The regions that every program has. Stacks and large allocations come after them.
#[derive(Clone, Copy)]
pub enum Fixed {
    Program,
    Library,
    /// Never mapped. A call to an address in it is one to the emulator.
    Services,
    Heap,
}

const FIXED_REGIONS: usize = Fixed::Heap as usize + 1;

impl Fixed {
    pub const fn start(self) -> u64 {
        start_of(self as usize)
    }

    /// How far `address` is from the start, if it is in this region's part of the address space.
    pub fn offset(self, address: u64) -> Option<u64> {
        Some(address.wrapping_sub(self.start())).filter(|offset| offset >> REGION_BITS == 0)
    }
}

const fn start_of(region: usize) -> u64 {
    FIRST_ADDRESS + ((region as u64) << REGION_BITS)
}

/// The region of an address, and the offset in it.
#[inline(always)]
pub fn locate(address: u64) -> (usize, usize) {
    let distance = address.wrapping_sub(FIRST_ADDRESS);
    let offset = distance & ((1 << REGION_BITS) - 1);
    ((distance >> REGION_BITS) as usize, usize::try_from(offset).unwrap_or(usize::MAX))
}

#[derive(Default)]
struct Region {
    bytes: Vec<u8>,
    /// Everything from here on can be written, and before it only the counters.
    writable_from: usize,
    counters: Range<usize>,
}

pub struct Memory {
    regions: Vec<Region>,
    /// The regions that were unmapped, to be used again.
    vacant: Vec<usize>,
    /// How many more bytes the program may have.
    room: u64,
    /// Kept only while a run is watched.
    pub journal: Option<Box<Journal>>,
}

impl Memory {
    pub fn new(most_bytes: u64) -> Memory {
        let regions = (0..FIXED_REGIONS).map(|_| Region::default()).collect();
        Memory { regions, vacant: Vec::new(), room: most_bytes.min(MOST_BYTES), journal: None }
    }

    pub fn note(&mut self, event: HeapEvent) {
        if let Some(journal) = &mut self.journal {
            journal.heap.push(event);
        }
    }

    #[inline(always)]
    fn note_write(&mut self, address: u64, bytes: u64) {
        if let Some(journal) = &mut self.journal {
            journal.note_write(address, bytes);
        }
    }

    /// Adds zeros to the end of a region. Gives `false` if the program may not have so many.
    pub fn grow(&mut self, region: Fixed, more: u64) -> Result<bool, Error> {
        self.grow_region(region as usize, more)
    }

    fn grow_region(&mut self, region: usize, more: u64) -> Result<bool, Error> {
        let Some(room) = self.room.checked_sub(more) else { return Ok(false) };
        let exhausted = || Error::System("the emulator has run out of memory".into());
        let more = usize::try_from(more).map_err(|_| exhausted())?;
        let bytes = &mut self.regions[region].bytes;
        if bytes.is_empty() {
            // The host need not touch these pages until the program does.
            *bytes = bytemuck::try_zeroed_vec(more).map_err(|()| exhausted())?;
        } else {
            bytes.try_reserve_exact(more).map_err(|_| exhausted())?;
            bytes.resize(bytes.len() + more, 0);
        }
        self.room = room;
        Ok(true)
    }

    /// The start of a new region of zeros, unless the program may not have it.
    pub fn map(&mut self, size: u64) -> Result<Option<u64>, Error> {
        if self.vacant.is_empty() && self.regions.len() < MOST_REGIONS {
            self.vacant.push(self.regions.len());
            self.regions.push(Region::default());
        }
        let Some(&region) = self.vacant.last() else { return Ok(None) };
        if !self.grow_region(region, size.next_multiple_of(PAGE))? {
            return Ok(None);
        }
        self.vacant.pop();
        Ok(Some(start_of(region)))
    }

    /// Takes back the region that `map` gave, and in which `address` lies.
    pub fn unmap(&mut self, address: u64) {
        let (region, _) = locate(address);
        self.room += std::mem::take(&mut self.regions[region]).bytes.len() as u64;
        self.vacant.push(region);
    }

    pub fn protect(&mut self, region: Fixed, writable_from: u64, counters: &Range<u64>) {
        let region = &mut self.regions[region as usize];
        region.writable_from = writable_from as usize;
        region.counters = counters.start as usize..counters.end as usize;
    }

    pub fn is_counter(&self, address: u64) -> bool {
        let (region, offset) = locate(address);
        self.regions.get(region).is_some_and(|region| region.counters.contains(&offset))
    }

    /// All that can be read from `address` on.
    #[inline(always)]
    fn readable(&self, address: u64) -> Option<&[u8]> {
        let (region, offset) = locate(address);
        self.regions.get(region)?.bytes.get(offset..)
    }

    #[inline(always)]
    fn writable(&mut self, address: u64) -> Option<&mut [u8]> {
        let (region, offset) = locate(address);
        let region = self.regions.get_mut(region)?;
        if offset >= region.writable_from {
            region.bytes.get_mut(offset..)
        } else if offset >= region.counters.start {
            region.bytes.get_mut(offset..region.counters.end)
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn load<const N: usize>(&self, address: u64) -> Result<[u8; N], Fault> {
        self.readable(address).and_then(<[u8]>::first_chunk).copied().ok_or(Fault::Access(address))
    }

    #[inline(always)]
    pub fn store<const N: usize>(&mut self, address: u64, bytes: [u8; N]) -> Result<(), Fault> {
        let place = self.writable(address).and_then(<[u8]>::first_chunk_mut);
        *place.ok_or(Fault::Access(address))? = bytes;
        self.note_write(address, N as u64);
        Ok(())
    }

    #[inline(always)]
    pub fn word(&self, address: u64) -> Result<u64, Fault> {
        self.load(address).map(u64::from_le_bytes)
    }

    #[inline(always)]
    pub fn set_word(&mut self, address: u64, word: u64) -> Result<(), Fault> {
        self.store(address, word.to_le_bytes())
    }

    pub fn bytes(&self, address: u64, size: u64) -> Result<&[u8], Fault> {
        let readable = self.readable(address).unwrap_or_default();
        let end = end_within(readable.len(), address, size)?;
        Ok(&readable[..end])
    }

    pub fn bytes_mut(&mut self, address: u64, size: u64) -> Result<&mut [u8], Fault> {
        let end = end_within(self.writable(address).unwrap_or_default().len(), address, size)?;
        self.note_write(address, size);
        Ok(&mut self.writable(address).unwrap_or_default()[..end])
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Fault> {
        self.bytes_mut(address, bytes.len() as u64)?.copy_from_slice(bytes);
        Ok(())
    }

    /// The two ranges may overlap.
    pub fn copy(&mut self, to: u64, from: u64, size: u64) -> Result<(), Fault> {
        if size == 0 {
            return Ok(());
        }
        self.bytes(from, size)?;
        self.bytes_mut(to, size)?;
        let ((target, to), (source, from), size) = (locate(to), locate(from), size as usize);
        match self.regions.get_disjoint_mut([target, source]) {
            Ok([target, source]) => {
                target.bytes[to..to + size].copy_from_slice(&source.bytes[from..from + size]);
            }
            Err(_) => self.regions[target].bytes.copy_within(from..from + size, to),
        }
        Ok(())
    }

    /// The bytes before the first zero, or the first `longest` of them.
    pub fn string(&self, address: u64, longest: u64) -> Result<&[u8], Fault> {
        let readable = self.readable(address).unwrap_or_default();
        let searched = &readable[..(readable.len() as u64).min(longest) as usize];
        match std::ffi::CStr::from_bytes_until_nul(searched) {
            Ok(string) => Ok(string.to_bytes()),
            Err(_) => self.bytes(address, longest),
        }
    }
}

/// `size`, if so many bytes are `available` at `address`. Otherwise the first one that is not faults.
fn end_within(available: usize, address: u64, size: u64) -> Result<usize, Fault> {
    if size > available as u64 {
        return Err(Fault::Access(address.wrapping_add(available as u64)));
    }
    Ok(size as usize)
}
