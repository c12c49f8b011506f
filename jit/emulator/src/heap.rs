//! `malloc` and `free`, which reuse memory as glibc's do where the course can see it.
//!
//! A freed chunk waits in a cache for the next request of its size, last in and first out, with its
//! first 16 bytes overwritten and the rest left alone. One that the cache has no room for merges with
//! its free neighbours. A large allocation is a region of its own, and is gone once it is freed.

use crate::halt::Outcome;
use crate::memory::{Fixed, Memory, PAGE};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

const ALIGNMENT: u64 = 16;
/// The word before an allocation holds the size of its chunk.
const HEADER: u64 = 8;
const SMALLEST_CHUNK: u64 = 32;
const LARGEST_CACHED: u64 = 1040;
const CACHED_OF_EACH_SIZE: usize = 7;
const SMALLEST_MAPPED: u64 = 128 << 10;
const LARGEST_REQUEST: u64 = 1 << 32;
/// What glibc leaves in a cached chunk is random. This is as little like a program's own data.
const CACHE_KEY: u64 = 0x9e37_79b9_7f4a_7c15;

/// Why a pointer cannot be freed, in glibc's words.
#[derive(strum::Display)]
pub enum BadPointer {
    #[strum(to_string = "free(): double free detected in tcache 2")]
    AlreadyFree,
    #[strum(to_string = "free(): invalid pointer")]
    NeverAllocated,
}

/// A chunk is known by the address that `malloc` gives for it.
pub struct Heap {
    live: FxHashMap<u64, u64>,
    cache: Vec<Vec<u64>>,
    /// The other free chunks: their sizes by address, and the same in order of size.
    free: BTreeMap<u64, u64>,
    free_by_size: BTreeSet<(u64, u64)>,
    /// From `top` to `end` is mapped and in no chunk.
    top: u64,
    end: u64,
}

impl Default for Heap {
    fn default() -> Heap {
        let (live, free, free_by_size) = Default::default();
        let cache = vec![Vec::new(); (LARGEST_CACHED / ALIGNMENT) as usize + 1];
        let start = Fixed::Heap.start();
        Heap { live, cache, free, free_by_size, top: start + PAGE + ALIGNMENT, end: start }
    }
}

fn chunk_for(size: u64) -> u64 {
    (size + HEADER).next_multiple_of(ALIGNMENT).max(SMALLEST_CHUNK)
}

/// Whether an allocation is a region of its own, and so began as zeros.
pub fn is_mapped(address: u64) -> bool {
    Fixed::Heap.offset(address).is_none()
}

impl Heap {
    /// Gives `None` if the program may not have so much.
    pub fn allocate(&mut self, memory: &mut Memory, size: u64, align: u64) -> Outcome<Option<u64>> {
        if size.max(align) >= LARGEST_REQUEST {
            return Ok(None);
        }
        let (chunk, align) = (chunk_for(size), align.max(ALIGNMENT).next_power_of_two());
        let mapped = if chunk >= SMALLEST_MAPPED { memory.map(align + chunk)? } else { None };
        let address = match mapped {
            Some(region) => Some(region + align),
            None if align > ALIGNMENT => self.take_from_top(memory, chunk, align)?,
            None => match self.take_cached(memory, chunk)?.or_else(|| self.take_free(chunk)) {
                Some(address) => Some(address),
                None => self.take_from_top(memory, chunk, align)?,
            },
        };
        if let Some(address) = address {
            self.live.insert(address, chunk);
            memory.set_word(address - HEADER, chunk | 1)?;
        }
        Ok(address)
    }

    fn take_cached(&mut self, memory: &mut Memory, chunk: u64) -> Outcome<Option<u64>> {
        let address = self.cache.get_mut((chunk / ALIGNMENT) as usize).and_then(Vec::pop);
        if let Some(address) = address {
            memory.set_word(address + 8, 0)?;
        }
        Ok(address)
    }

    /// The front of the smallest free chunk that is large enough.
    fn take_free(&mut self, chunk: u64) -> Option<u64> {
        let &(size, address) = self.free_by_size.range((chunk, 0)..).next()?;
        self.remove_free(address);
        self.add_free(address + chunk, size - chunk);
        Some(address)
    }

    fn take_from_top(
        &mut self,
        memory: &mut Memory,
        chunk: u64,
        align: u64,
    ) -> Outcome<Option<u64>> {
        let address = self.top.next_multiple_of(align);
        let needed = address + chunk + PAGE;
        if needed > self.end {
            let spare = SMALLEST_MAPPED.max((self.end - Fixed::Heap.start()) / 16);
            let more = (needed - self.end + spare).next_multiple_of(PAGE);
            if !memory.grow(Fixed::Heap, more)? {
                return Ok(None);
            }
            self.end += more;
        }
        self.add_free(self.top, address - self.top);
        self.top = address + chunk;
        Ok(Some(address))
    }

    /// How many bytes of an allocation can be used.
    pub fn usable_size(&self, address: u64) -> Result<u64, BadPointer> {
        match self.live.get(&address) {
            Some(chunk) => Ok(chunk - HEADER),
            None if self.cache.iter().any(|it| it.contains(&address)) => {
                Err(BadPointer::AlreadyFree)
            }
            None => Err(BadPointer::NeverAllocated),
        }
    }

    /// Lets a live allocation hold `size` bytes where it is, if there is room.
    pub fn resize(&mut self, address: u64, size: u64) -> bool {
        if size >= LARGEST_REQUEST {
            return false;
        }
        let (old, new) = (self.live[&address], chunk_for(size));
        let is_last = address + old == self.top;
        if is_last && old < new && address + new + PAGE <= self.end {
            self.top = address + new;
            self.live.insert(address, new);
            return true;
        }
        new <= old && (!is_mapped(address) || old / 2 < new)
    }

    /// The allocation must be live.
    pub fn release(&mut self, memory: &mut Memory, address: u64) -> Outcome {
        let chunk = self.live.remove(&address).expect("the allocation is live");
        if is_mapped(address) {
            memory.unmap(address);
            return Ok(());
        }
        let cached = self.cache.get_mut((chunk / ALIGNMENT) as usize);
        if let Some(cached) = cached.filter(|it| it.len() < CACHED_OF_EACH_SIZE) {
            // glibc disguises its link to the next chunk in just this way.
            memory.set_word(address, address >> 12 ^ cached.last().copied().unwrap_or(0))?;
            memory.set_word(address + 8, CACHE_KEY)?;
            cached.push(address);
            return Ok(());
        }
        let (mut start, mut end) = (address, address + chunk);
        if let Some((&before, &size)) = self.free.range(..start).next_back()
            && before + size == start
        {
            start -= self.remove_free(before);
        }
        end += self.remove_free(end);
        if end == self.top {
            self.top = start;
            return Ok(());
        }
        self.add_free(start, end - start);
        // Where glibc would link the chunk into a list.
        memory.set_word(start, Fixed::Heap.start())?;
        Ok(memory.set_word(start + 8, Fixed::Heap.start())?)
    }

    fn add_free(&mut self, address: u64, size: u64) {
        if size > 0 {
            self.free.insert(address, size);
            self.free_by_size.insert((size, address));
        }
    }

    /// The size of the free chunk at `address`, which is zero if there was none.
    fn remove_free(&mut self, address: u64) -> u64 {
        let size = self.free.remove(&address).unwrap_or(0);
        self.free_by_size.remove(&(size, address));
        size
    }
}
