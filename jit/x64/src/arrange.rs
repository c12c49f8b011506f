//! Joins allocated blocks into one list: the frame is set up and taken down, blocks that only jump
//! are skipped, and a jump to the next block is left out.

use super::frame::Frame;
use super::instruction::*;
use super::peephole;
use super::registers::RSP;
use cranelift_entity::{EntitySet, SecondaryMap};
use ir::Block;

/// A block that returns within this many instructions is copied rather than jumped to.
const LONGEST_COPIED_EXIT: usize = 3;

type Blocks = SecondaryMap<Block, Vec<Inst>>;

pub fn run(
    mut blocks: Blocks,
    order: &[Block],
    frame: &Frame,
    jump_tables: &mut [JumpTable],
    optimize: bool,
) -> Vec<Inst> {
    for &block in order {
        blocks[block] = with_frame(std::mem::take(&mut blocks[block]), frame);
    }
    blocks[order[0]].splice(0..0, frame.prologue(order[0]));

    let destination = destinations(&blocks, order);
    let mut table_targets = EntitySet::new();
    for target in jump_tables.iter_mut().flat_map(|table| &mut table.targets) {
        *target = destination[*target].unwrap_or(*target);
        table_targets.insert(*target);
    }
    let kept: Vec<Block> =
        order.iter().copied().filter(|&block| destination[block].is_none()).collect();

    let mut insts = Vec::new();
    for (index, &block) in kept.iter().enumerate() {
        let next = kept.get(index + 1).copied();
        insts.push(Inst::new(Opcode::Label, Size::Long, &[], block));
        insts.extend_from_slice(&blocks[block]);
        let Some(jump) = insts.pop_if(|last| last.target().is_some()) else { continue };
        let (conditional, rest) = split_jump(&jump, next, |to| destination[to].unwrap_or(to));
        insts.extend(conditional);
        match rest {
            _ if Some(rest) == next => {}
            _ if optimize && is_short_exit(&blocks[rest]) => insts.extend_from_slice(&blocks[rest]),
            _ => insts.push(jumping(Opcode::Jump, rest, &jump)),
        }
    }
    without_unused_labels(insts, table_targets)
}

/// Resolves frame addresses, and takes the frame down before each way out.
fn with_frame(block: Vec<Inst>, frame: &Frame) -> Vec<Inst> {
    let mut insts = Vec::with_capacity(block.len());
    let mut pending = 0;
    for mut inst in block {
        for operand in &mut inst.operands {
            if let Operand::Memory(address) = operand {
                frame.resolve(address, pending);
            }
        }
        match (inst.opcode, &inst.operands[..]) {
            (Opcode::Nothing, _) => continue,
            (Opcode::Mov, [to, from]) if to == from && inst.source.is_none() => continue,
            (Opcode::Ret | Opcode::TailCall, _) => insts.extend(frame.epilogue(inst.block)),
            (Opcode::Push, _) => pending += 8,
            (Opcode::Alu(alu), &[moved, Operand::Immediate(bytes)]) if moved == RSP.into() => {
                pending += if alu == Alu::Sub { bytes } else { -bytes };
            }
            _ => peephole::simplify(&mut inst),
        }
        insts.push(inst);
    }
    peephole::fuse_copies(&mut insts);
    insts
}

/// For each block that does nothing but jump, the block where something finally happens.
fn destinations(blocks: &Blocks, order: &[Block]) -> SecondaryMap<Block, Option<Block>> {
    let mut destination = SecondaryMap::<Block, Option<Block>>::new();
    let follow = |destination: &SecondaryMap<Block, Option<Block>>, from: Block| {
        std::iter::successors(Some(from), |&block| destination[block]).last()
    };
    for &block in order[1..].iter().rev() {
        if let [jump @ Inst { opcode: Opcode::Jump, .. }] = &blocks[block][..] {
            // An empty loop must keep one block, to jump to itself.
            let end = jump.target().and_then(|target| follow(&destination, target));
            destination[block] = end.filter(|&end| end != block);
        }
    }
    for &block in order {
        destination[block] = destination[block].and_then(|next| follow(&destination, next));
    }
    destination
}

/// A block's last jump as a conditional jump, if it needs one, and where to go failing that.
fn split_jump(
    jump: &Inst,
    next: Option<Block>,
    resolve: impl Fn(Block) -> Block,
) -> (Option<Inst>, Block) {
    let (Opcode::JumpIf(holds), &[Operand::Block(then), Operand::Block(otherwise)]) =
        (jump.opcode, &jump.operands[..])
    else {
        return (None, resolve(jump.target().expect("the jump is direct")));
    };
    let (then, otherwise) = (resolve(then), resolve(otherwise));
    if Some(then) == next {
        (Some(jumping(Opcode::JumpIf(holds.negated()), otherwise, jump)), then)
    } else {
        (Some(jumping(Opcode::JumpIf(holds), then, jump)), otherwise)
    }
}

fn jumping(opcode: Opcode, target: Block, original: &Inst) -> Inst {
    Inst { opcode, operands: [Operand::Block(target)][..].into(), ..original.clone() }
}

fn is_short_exit(block: &[Inst]) -> bool {
    block.len() <= LONGEST_COPIED_EXIT
        && block.last().is_some_and(|last| last.opcode == Opcode::Ret)
}

/// Drops the labels that nothing jumps to, and with them the blocks that nothing falls into.
fn without_unused_labels(mut insts: Vec<Inst>, mut targets: EntitySet<Block>) -> Vec<Inst> {
    targets.extend(insts.iter().filter_map(Inst::target));
    let mut is_reached = true;
    insts.retain(|inst| {
        if inst.opcode == Opcode::Label {
            is_reached |= targets.contains(inst.block);
            return targets.contains(inst.block);
        }
        let keep = is_reached;
        is_reached &= inst.falls_through();
        keep
    });
    insts
}
