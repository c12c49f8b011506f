//! Removes the copies that register allocation made for nothing.
//!
//! When regalloc2 splits a value's life around a call, it tends to move the value back to the
//! register that it came from, only to read it there once. Such a read is sent to the original
//! instead, and a copy that then has no reader is dropped.

use super::instruction::Inst;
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

pub fn remove_unread(blocks: &mut SecondaryMap<Block, Vec<Allocated>>, cfg: &Cfg) {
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
    for &block in cfg.reverse_postorder() {
        let mut live = live_out[block];
        blocks[block].reverse();
        blocks[block].retain(|allocated| step_back(&mut live, allocated));
        blocks[block].reverse();
    }
}

/// Turns what is live after an instruction into what is live before it, and says if it is needed.
fn step_back(live: &mut RegisterSet, allocated: &Allocated) -> bool {
    let is_needed = !allocated.is_copy || *live & allocated.writes != 0;
    if is_needed {
        *live = *live & !allocated.writes | allocated.reads;
    }
    is_needed
}
