//! Helps each value that an innermost loop uses to stay in one register all the way round.
//!
//! When regalloc2 splits a value's life, it gives up the register after the last use, even though the
//! loop will be back for it. The loop then moves the value out and in again on every iteration. An
//! *anchor* is a use that emits nothing. With one at each end, the loop has no such stretch.

use super::instruction::{Inst, Opcode, Size};
use super::layout::BlockLayout;
use super::select::{ConstrainedInst, SelectedBlock};
use cranelift_entity::SecondaryMap;
use ir::Block;
use regalloc2::{Operand as Constraint, OperandKind, PRegSet, VReg};
use std::collections::BTreeSet;

/// With more values than there are registers, some must move anyway.
const MOST_ANCHORED: usize = 30;

pub fn add(blocks: &mut SecondaryMap<Block, SelectedBlock>, layout: &BlockLayout) {
    for body in &layout.innermost_loops {
        let header = body[0];
        let last = body.iter().copied().rfind(|&block| !layout.is_cold(block)).unwrap_or(header);
        let invariants = invariants(blocks, body);
        if invariants.len() + blocks[header].parameters.len() > MOST_ANCHORED {
            continue;
        }
        let entering = anchor(header, invariants.iter().chain(&blocks[header].parameters));
        blocks[header].steps.insert(0, entering);
        let leaving = anchor(last, invariants.iter().chain(&blocks[last].arguments));
        let before_jump = blocks[last].steps.len() - 1;
        blocks[last].steps.insert(before_jump, leaving);
    }
}

pub fn is_anchor(step: &ConstrainedInst) -> bool {
    let ConstrainedInst { inst, constraints, .. } = step;
    inst.opcode == Opcode::Nothing
        && inst.source.is_none()
        && constraints.iter().all(|it| *it == Constraint::any_use(it.vreg()))
}

/// The registers that `body` reads and does not write.
fn invariants(blocks: &SecondaryMap<Block, SelectedBlock>, body: &[Block]) -> BTreeSet<VReg> {
    let (mut read, mut written) = (BTreeSet::new(), BTreeSet::new());
    for &block in body {
        written.extend(&blocks[block].parameters);
        for constraint in blocks[block].steps.iter().flat_map(|step| &step.constraints) {
            match constraint.kind() {
                OperandKind::Use => read.insert(constraint.vreg()),
                OperandKind::Def => written.insert(constraint.vreg()),
            };
        }
    }
    &read - &written
}

fn anchor<'a>(block: Block, registers: impl Iterator<Item = &'a VReg>) -> ConstrainedInst {
    ConstrainedInst {
        inst: Inst::new(Opcode::Nothing, Size::Long, &[], block),
        constraints: registers.map(|&register| Constraint::any_use(register)).collect(),
        clobbers: PRegSet::empty(),
    }
}
