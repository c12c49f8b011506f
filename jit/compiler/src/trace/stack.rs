//! The program's own calls in progress, as told from `%rsp`.

use super::Site;
use rustc_hash::FxHashMap;

/// The stacks of two threads are further apart than this many bits can span.
const STACK_BITS: u32 = 32;
const RETURN_ADDRESS: u64 = 8;

pub struct Call {
    /// Counted from 0 over the whole run, in the order in which they begin.
    pub number: u32,
    pub caller: Option<u32>,
    pub function: usize,
    /// Where its frame begins: the caller's `%rsp`, just above the return address.
    pub top: u64,
    /// The bytes of the program's frames above it.
    above: u64,
    /// `%rsp` at its latest instruction.
    pointer: u64,
}

#[derive(Default)]
pub struct Stacks {
    /// Each thread's calls, the innermost last.
    threads: FxHashMap<u64, Vec<Call>>,
    /// The most bytes that one thread's frames have taken. The library's frames are left out.
    pub deepest: u64,
    begun: u32,
}

impl Stacks {
    /// `site` is about to run, with `pointer` in `%rsp`.
    pub fn follow(&mut self, site: &Site, frame_bytes: u64, pointer: u64) {
        let calls = self.threads.entry(pointer >> STACK_BITS).or_default();
        // A call has ended once its return address is off the stack, or is about to serve another.
        let is_entry = site.line == 0 && pointer < u64::MAX - RETURN_ADDRESS;
        let has_ended =
            |it: &Call| it.top <= pointer || is_entry && it.top == pointer + RETURN_ADDRESS;
        while calls.last().is_some_and(has_ended) {
            calls.pop();
        }
        if is_entry {
            let above = calls.last().map_or(0, |caller| caller.above + caller.top - caller.pointer);
            self.begun += 1;
            calls.push(Call {
                number: self.begun - 1,
                caller: calls.last().map(|it| it.number),
                function: site.function,
                top: pointer + RETURN_ADDRESS,
                above,
                pointer,
            });
        }
        if let Some(call) = calls.last_mut() {
            call.pointer = pointer;
            self.deepest = self.deepest.max(call.above + frame_bytes.max(call.top - pointer));
        }
    }

    /// The innermost call that begins above `address`, on the stack that it is in.
    pub fn around(&self, address: u64) -> Option<&Call> {
        let calls = self.threads.get(&(address >> STACK_BITS))?;
        calls[..calls.partition_point(|it| address < it.top)].last()
    }
}
