//! Where in a cache line a function begins.
//!
//! A processor fetches and caches decoded instructions in aligned windows. A loop is quicker when it
//! spans few of them, and on many Intel cores much slower when a jump touches a window's end. Compilers
//! pad before each loop. Moving the whole function gets most of that, and keeps padding out of the
//! code that a learner reads.

use super::instruction::{Inst, Opcode};
use super::loops::MachineLoops;

pub const LINE: usize = 64;
const WINDOW: usize = 32;
/// What a loop is taken to repeat, and how deep a nest is believed.
const TRIPS: usize = 8;
const DEEPEST: u32 = 6;
/// A badly placed jump costs about as much as this many more windows.
const SPLIT_JUMP: usize = 4;

/// The best address modulo [`LINE`], given where each instruction starts and the last one ends.
pub fn best(insts: &[Inst], offsets: &[u32], loops: &MachineLoops) -> usize {
    let weighed = |first: usize, last: usize| {
        let weight = TRIPS.pow(loops.depths[last].min(DEEPEST));
        (offsets[first] as usize, offsets[last + 1] as usize, weight)
    };
    let jumps = insts.iter().enumerate().filter_map(|(index, inst)| match inst.opcode {
        // It is fused with the compare before it.
        Opcode::JumpIf(_) => Some(weighed(index - 1, index)),
        Opcode::Jump | Opcode::Call | Opcode::Ret => Some(weighed(index, index)),
        _ => None,
    });
    let jumps: Vec<_> = jumps.collect();
    let cost = |&address: &usize| {
        let crossed = |from, to, size| (address + to) / size - (address + from) / size;
        let split = jumps.iter().map(|&(start, end, weight)| weight * crossed(start, end, WINDOW));
        let spread = loops.spans.iter().map(|span| {
            let (start, end, weight) = weighed(span.start, span.end - 1);
            weight * (crossed(start, end - 1, WINDOW) + crossed(start, end - 1, LINE))
        });
        SPLIT_JUMP * split.sum::<usize>() + spread.sum::<usize>()
    };
    (0..LINE).step_by(2).min_by_key(cost).unwrap_or_default()
}
