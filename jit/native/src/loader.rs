//! Maps an image. No page is ever writable and executable at once.

use crate::library;
use memmap2::{Mmap, MmapOptions};
use nix::sys::mman::{MapFlags, ProtFlags, mmap_anonymous, mprotect};
use std::io;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::ptr::NonNull;
use x64::{Image, Pointer};

pub struct Loaded {
    memory: Mmap,
}

impl Loaded {
    /// The parent can read the counters after a run and, if it `shares_data`, the globals too.
    pub fn new(image: &Image, shares_data: bool) -> io::Result<Loaded> {
        let mut memory =
            MmapOptions::new().len(image.writable.end as usize).no_reserve_swap().map_anon()?;
        let base = memory.as_ptr() as u64;
        for shared in [&image.counters].into_iter().chain(shares_data.then_some(&image.writable)) {
            if let Some(length) = NonZeroUsize::new((shared.end - shared.start) as usize) {
                // SAFETY: the pages being replaced are the image's own, and nothing has used them.
                unsafe { map_shared(NonZeroUsize::new((base + shared.start) as usize), length)? };
            }
        }
        let mut write = |offset: u64, bytes: &[u8]| {
            memory[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        };
        write(0, &image.code);
        for (offset, bytes) in &image.bytes {
            write(*offset, bytes);
        }
        for (offset, pointer) in &image.pointers {
            let address = match pointer {
                Pointer::Inside(offset) => base.wrapping_add(*offset),
                Pointer::Import(name, addend) => {
                    library::address(name)?.wrapping_add_signed(*addend)
                }
            };
            write(*offset, &address.to_le_bytes());
        }

        let loaded = Loaded { memory: memory.make_exec()? };
        let data = image.counters.start..image.writable.end;
        loaded.protect(&data, ProtFlags::PROT_READ | ProtFlags::PROT_WRITE)?;
        loaded.protect(&image.read_only, ProtFlags::PROT_READ)?;
        Ok(loaded)
    }

    pub fn address(&self, offset: u64) -> usize {
        self.memory.as_ptr() as usize + offset as usize
    }

    /// Where `address` lies in the image, if it does.
    pub fn offset(&self, address: u64) -> Option<u64> {
        address
            .checked_sub(self.address(0) as u64)
            .filter(|&offset| offset < self.memory.len() as u64)
    }

    /// The words in a range of the image, once the child has ended.
    pub fn words(&self, range: &Range<u64>) -> impl Iterator<Item = u64> {
        let (words, _) = self.memory[range.start as usize..range.end as usize].as_chunks();
        words.iter().copied().map(u64::from_le_bytes)
    }

    fn protect(&self, range: &Range<u64>, protection: ProtFlags) -> nix::Result<()> {
        let start =
            NonNull::new(self.address(range.start) as *mut _).expect("a mapping is not null");
        // SAFETY: the pages are the image's own, and stay readable.
        unsafe { mprotect(start, (range.end - range.start) as usize, protection) }
    }
}

/// Maps zeroed memory that a forked child shares with its parent.
///
/// # Safety
/// Whatever is mapped `at` is replaced, so it must be the caller's and unused.
pub unsafe fn map_shared(at: Option<NonZeroUsize>, length: NonZeroUsize) -> nix::Result<*mut u8> {
    let fixed = if at.is_some() { MapFlags::MAP_FIXED } else { MapFlags::empty() };
    let protection = ProtFlags::PROT_READ | ProtFlags::PROT_WRITE;
    // SAFETY: the caller vouches for a fixed address, and the kernel picks any other.
    let mapped = unsafe { mmap_anonymous(at, length, protection, MapFlags::MAP_SHARED | fixed)? };
    Ok(mapped.as_ptr().cast())
}
