//! What became of memory between two moments of a watched run, whether by the program or the library.

use rangemap::RangeSet;

#[derive(Default)]
pub struct Journal {
    pub written: RangeSet<u64>,
    pub heap: Vec<HeapEvent>,
}

#[derive(Clone, Copy)]
pub enum HeapEvent {
    Allocated {
        address: u64,
        bytes: u64,
    },
    /// `realloc` has left the block where it was.
    Resized {
        address: u64,
        bytes: u64,
    },
    /// A large block goes back to the system, and its bytes with it.
    Freed {
        address: u64,
        is_unmapped: bool,
    },
}

impl Journal {
    #[cold]
    pub(crate) fn note_write(&mut self, address: u64, bytes: u64) {
        let end = address.saturating_add(bytes);
        if address < end {
            self.written.insert(address..end);
        }
    }
}
