//! Gives the program a heap that nothing has used, so that what it finds in uninitialized or freed
//! memory is its own doing.
//!
//! A forked child inherits the compiler's heap, holes and all. A new thread would get a heap of its
//! own, but once a process has had two threads the C library locks around `malloc` and `putchar`, which
//! can double a program's time. So the holes are filled instead.

/// glibc keeps freed blocks of each size up to this apart, and gives them out only for that size.
const LARGEST_CACHED: usize = 1032;
const SMALLEST: usize = 24;
const ALIGNMENT: usize = 16;
/// Large holes are filled with few blocks. None is so large that it would be mapped on its own.
const LARGE_BLOCKS: [usize; 3] = [64 << 10, 16 << 10, 4 << 10];

/// Allocates all that is free in the heap as it stands, and never frees it.
pub fn use_up() {
    // SAFETY: the calls only ask about the heap.
    let (end, length) = unsafe { (libc::sbrk(0) as usize, libc::mallinfo().arena as u32) };
    let used = end.saturating_sub(length as usize)..end;
    let cached = (SMALLEST..=LARGEST_CACHED).rev().step_by(ALIGNMENT);
    for size in LARGE_BLOCKS.into_iter().chain(cached) {
        // SAFETY: the block is never touched.
        let take = || std::hint::black_box(unsafe { libc::malloc(size) }) as usize;
        while used.contains(&take()) {}
    }
}
