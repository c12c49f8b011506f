//! Where in a cache line a function begins.
//!
//! A processor fetches and caches decoded instructions in aligned windows. A loop is quicker when it
//! spans few of them, and on many Intel cores much slower when a jump touches a window's end. Compilers
//! pad before each loop. Moving the whole function gets most of that, and keeps padding out of the
//! code that a learner reads.

use super::instruction::{Inst, Opcode};
use super::loops::MachineLoops;
use cranelift_entity::EntitySet;

pub const LINE: usize = 64;
const WINDOW: usize = 32;
/// What a loop is taken to repeat, and how deep a nest is believed.
const TRIPS: usize = 8;
const DEEPEST: u32 = 6;
/// A badly placed jump costs about as much as this many more windows.
const SPLIT_JUMP: usize = 4;
/// On Zen 3, a loop around a `switch` takes up to twice as long when the way to its indirect jump
/// crosses a line. Every trip goes that way, and only some pass any other jump.
const SPLIT_DISPATCH: usize = 32;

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
    let dispatches: Vec<_> = dispatches(insts).map(|(first, last)| weighed(first, last)).collect();
    let cost = |&address: &usize| {
        let crossed = |from, to, size| (address + to) / size - (address + from) / size;
        let split = jumps.iter().map(|&(start, end, weight)| weight * crossed(start, end, WINDOW));
        let spread = loops.spans.iter().map(|span| {
            let (start, end, weight) = weighed(span.start, span.end - 1);
            weight * (crossed(start, end - 1, WINDOW) + crossed(start, end - 1, LINE))
        });
        let torn =
            dispatches.iter().map(|&(start, end, weight)| weight * crossed(start, end - 1, LINE));
        SPLIT_DISPATCH * torn.sum::<usize>()
            + SPLIT_JUMP * split.sum::<usize>()
            + spread.sum::<usize>()
    };
    (0..LINE).step_by(2).min_by_key(cost).unwrap_or_default()
}

/// The first and last instruction of each straight path that ends in an indirect jump.
fn dispatches(insts: &[Inst]) -> impl Iterator<Item = (usize, usize)> {
    let mut targets = EntitySet::new();
    targets.extend(insts.iter().filter_map(Inst::target));
    let mut first = 0;
    insts.iter().enumerate().filter_map(move |(index, inst)| {
        let path = (first, index);
        match inst.opcode {
            Opcode::Label if targets.contains(inst.block) => first = index,
            _ if !inst.falls_through() => first = index + 1,
            _ => {}
        }
        (inst.opcode == Opcode::Jump && inst.target().is_none()).then_some(path)
    })
}

#[cfg(test)]
mod tests {
    use super::super::instruction::{Operand, Size};
    use super::super::registers::R11;
    use super::*;
    use cranelift_entity::EntityRef;
    use ir::Block;

    #[test]
    fn the_dispatch_of_a_loop_around_a_switch_lies_in_one_line() {
        let inst = |opcode, block, operands: &[Operand]| {
            Inst::new(opcode, Size::Long, operands, Block::new(block))
        };
        let to = |block| [Operand::Block(Block::new(block))];
        let mut insts = vec![
            inst(Opcode::Label, 0, &[]),
            inst(Opcode::Label, 1, &[]),
            inst(Opcode::Jump, 1, &[Operand::Register(R11.into())]),
        ];
        for case in 2..10 {
            insts.extend([inst(Opcode::Label, case, &[]), inst(Opcode::Jump, case, &to(0))]);
        }
        let loops = MachineLoops::new(&insts);
        for (head, length) in (0..40).flat_map(|head| (20..60).map(move |length| (head, length))) {
            let end = head + length;
            let mut offsets = vec![head, end - 9, end - 2];
            offsets.extend((0..8).flat_map(|case| [end + 37 * case, end + 37 * case + 32]));
            offsets.push(end + 37 * 8);
            let address = best(&insts, &offsets, &loops);
            let lines = [head, end - 1].map(|offset| (address + offset as usize) / LINE);
            assert_eq!(lines[0], lines[1], "{length} bytes at {head}");
        }
    }
}
