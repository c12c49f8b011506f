//! The loops of finished machine code, told by its backward jumps. This only guesses what is hot:
//! no count, and nothing that a program computes, depends on it.

use super::instruction::{Inst, Opcode};
use cranelift_entity::SecondaryMap;
use ir::Block;
use std::collections::BTreeMap;
use std::ops::Range;

pub struct MachineLoops {
    /// From a label to the last jump back to it, in the order of the labels.
    pub spans: Vec<Range<usize>>,
    /// How many of them each instruction is in.
    pub depths: Vec<u32>,
    /// Where each block's label is.
    pub labels: SecondaryMap<Block, usize>,
}

impl MachineLoops {
    pub fn new(insts: &[Inst]) -> MachineLoops {
        let mut labels = SecondaryMap::with_default(usize::MAX);
        let mut ends = BTreeMap::new();
        for (index, inst) in insts.iter().enumerate() {
            if inst.opcode == Opcode::Label {
                labels[inst.block] = index;
            } else if let Some(target) = inst.target().filter(|&target| labels[target] < index) {
                ends.insert(labels[target], index + 1);
            }
        }
        let spans: Vec<_> = ends.into_iter().map(|(start, end)| start..end).collect();
        let mut steps = vec![0; insts.len() + 1];
        for span in &spans {
            steps[span.start] += 1;
            steps[span.end] -= 1;
        }
        let depths = steps.into_iter().scan(0, |depth: &mut u32, step| {
            *depth = depth.wrapping_add_signed(step);
            Some(*depth)
        });
        MachineLoops { spans, depths: depths.collect(), labels }
    }
}
