//! Removes the copies that register allocation made for nothing.
//!
//! When regalloc2 splits a value's life around a call, it tends to move the value back to the
//! register that it came from, only to read it there once. Such a read is sent to the original
//! instead, and a copy that then has no reader is dropped. Copies on the way back to the top of a loop
//! are made before the loop's test, which saves a jump.

use super::instruction::{Inst, Opcode, Operand};
use super::registers::Physical;
use cranelift_entity::SecondaryMap;
use ir::Block;
use ir::flow::Cfg;

/// One bit for each hardware register.
pub type RegisterSet = u32;

pub fn only(register: Physical) -> RegisterSet {
    1 << register.index()
}

/// An instruction with hardware registers, and all those that it touches, named or not.
#[derive(Clone)]
pub struct Allocated {
    pub inst: Inst,
    pub reads: RegisterSet,
    pub writes: RegisterSet,
    /// The allocator's own move from one register to another.
    pub is_copy: bool,
}

/// Which registers are, at one point in a block, copies of which others.
#[derive(Default)]
pub struct Originals([Option<Physical>; Physical::COUNT]);

impl Originals {
    pub fn of(&self, register: Physical) -> Physical {
        self.0[register.index()].unwrap_or(register)
    }

    pub fn overwrite(&mut self, written: RegisterSet) {
        for (copy, original) in self.0.iter_mut().enumerate() {
            original.take_if(|original| written & (1 << copy | only(*original)) != 0);
        }
    }

    pub fn copy(&mut self, from: Physical, to: Physical) {
        self.overwrite(only(to));
        self.0[to.index()] = Some(from);
    }
}

pub fn tidy(blocks: &mut SecondaryMap<Block, Vec<Allocated>>, cfg: &Cfg) {
    let mut live_out = SecondaryMap::<Block, RegisterSet>::new();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in cfg.reverse_postorder().iter().rev() {
            let mut live = live_out[block];
            blocks[block].iter().rev().for_each(|allocated| _ = step_back(&mut live, allocated));
            for &predecessor in cfg.predecessors(block) {
                changed |= live & !live_out[predecessor] != 0;
                live_out[predecessor] |= live;
            }
        }
    }
    let mut live_in = SecondaryMap::<Block, RegisterSet>::new();
    for &block in cfg.reverse_postorder() {
        let mut live = live_out[block];
        blocks[block].reverse();
        blocks[block].retain(|allocated| step_back(&mut live, allocated));
        blocks[block].reverse();
        live_in[block] = live;
    }
    for &edge in cfg.reverse_postorder() {
        empty_back_edge(blocks, cfg, &mut live_in, edge);
    }
}

/// If `edge` only makes copies and goes back to the top of a loop, they move to the block that
/// branches to it, unless the branch's other target needs what they overwrite.
fn empty_back_edge(
    blocks: &mut SecondaryMap<Block, Vec<Allocated>>,
    cfg: &Cfg,
    live_in: &mut SecondaryMap<Block, RegisterSet>,
    edge: Block,
) -> Option<()> {
    let (&[from], (jump, copies)) = (cfg.predecessors(edge), blocks[edge].split_last()?) else {
        return None;
    };
    let goes_back = jump.inst.opcode == Opcode::Jump && cfg.closes_cycle(edge, jump.inst.target()?);
    let (branch, before) = blocks[from].split_last()?;
    let (Opcode::JumpIf(_), &[Operand::Block(then), Operand::Block(otherwise)]) =
        (branch.inst.opcode, &branch.inst.operands[..])
    else {
        return None;
    };
    let written = copies.iter().fold(0, |written, copy| written | copy.writes);
    let needed = live_in[if then == edge { otherwise } else { then }];
    if !goes_back || written == 0 || written & needed != 0 || !copies.iter().all(|it| it.is_copy) {
        return None;
    }
    // A compare that stays beside its jump is fused with it by the processor.
    let passes_compare = before.last().is_some_and(|it| it.writes == 0 && it.reads & written == 0);
    let (place, count) = (before.len() - usize::from(passes_compare), copies.len());
    let mut copies: Vec<Allocated> = blocks[edge].drain(..count).collect();
    for copy in &mut copies {
        copy.inst.block = from;
    }
    blocks[from].splice(place..place, copies);
    // The other target may be such an edge too.
    live_in[edge] |= written;
    Some(())
}

/// Turns what is live after an instruction into what is live before it, and says if it is needed.
fn step_back(live: &mut RegisterSet, allocated: &Allocated) -> bool {
    let is_needed = !allocated.is_copy || *live & allocated.writes != 0;
    if is_needed {
        *live = *live & !allocated.writes | allocated.reads;
    }
    is_needed
}
