//! Cutting and joining the control-flow graph while keeping its phis true.

use super::ssa::SsaBuilder;
use crate::analysis::{UnitSummary, effects};
use cranelift_entity::EntitySet;
use ir::flow::Cfg;
use ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn remove_unreachable_blocks(function: &mut Function) {
    let mut reached = EntitySet::with_capacity(function.block_count());
    let mut pending = vec![function.entry()];
    while let Some(block) = pending.pop() {
        if reached.insert(block) {
            pending.extend(function.successors(block));
        }
    }
    let unreachable: Vec<Block> = function.blocks().filter(|&it| !reached.contains(it)).collect();
    for block in unreachable {
        remove_block(function, block);
    }
}

/// Removes a block that cannot run, and its entries in the phis of its successors.
pub fn remove_block(function: &mut Function, block: Block) {
    for successor in function.successors(block) {
        function.remove_incoming(successor, block);
    }
    function.remove_block(block);
}

/// Ends `block` with `op`, which must go nowhere that the old terminator did not.
pub fn narrow_terminator(function: &mut Function, block: Block, op: Op) {
    let kept = op.successors();
    for lost in function.successors(block).into_iter().filter(|it| !kept.contains(it)) {
        function.remove_incoming(lost, block);
    }
    function.set_op(function.terminator(block), op);
}

/// The place in `block` just after its phis.
pub fn top(function: &Function, block: Block) -> Position {
    let first = function.instructions(block).find(|&it| !matches!(function[it].op, Op::Phi(_)));
    first.map_or(Position::End(block), Position::Before)
}

/// The place just before the terminator of `block`.
pub fn bottom(function: &Function, block: Block) -> Position {
    Position::Before(function.terminator(block))
}

/// Makes `predecessors` reach `block` through a new block, and returns that.
pub fn interpose(
    function: &mut Function,
    predecessors: &[Block],
    block: Block,
    name: &str,
) -> Block {
    let middle = function.add_block(name);
    let moved: FxHashSet<Block> = predecessors.iter().copied().collect();
    for phi in function.phis(block).collect::<Vec<_>>() {
        let Instruction { op: Op::Phi(incoming), ty, origin, name, .. } = function[phi].clone()
        else {
            continue;
        };
        let place = incoming.iter().take_while(|entry| !moved.contains(&entry.0)).count();
        let (through, mut others): (Vec<_>, Vec<_>) =
            incoming.into_iter().partition(|entry| moved.contains(&entry.0));
        let mut value = through[0].1;
        if through.iter().any(|entry| entry.1 != value) {
            value = function.insert(Position::End(middle), Op::Phi(through), ty, origin);
            if let Some(name) = name {
                function.set_name(value, name);
            }
        }
        others.insert(place, (middle, value));
        function.set_op(phi, Op::Phi(others));
    }
    let origin = function[function.terminator(predecessors[0])].origin.clone();
    function.at_end(middle, origin).effect(Op::Jump(block));
    for &from in predecessors {
        function.redirect(from, block, middle);
    }
    middle
}

/// A block that runs exactly when control goes from one block to the other.
pub fn edge_block(function: &mut Function, from: Block, to: Block) -> Block {
    match function[function.terminator(from)].op {
        Op::Jump(_) => from,
        _ => interpose(function, &[from], to, "edge"),
    }
}

/// Moves `first` and everything after it to the end of `target`, which has no terminator.
pub fn move_tail(function: &mut Function, first: Value, target: Block) {
    let source = function.block_of(first).expect("the instruction is in a block");
    let tail: Vec<Value> = std::iter::successors(Some(first), |&it| function.next(it)).collect();
    for instruction in tail {
        function.move_to(instruction, Position::End(target));
    }
    for successor in distinct_successors(function, target) {
        function.rename_incoming(successor, source, target);
    }
}

pub fn distinct_successors(function: &Function, block: Block) -> Vec<Block> {
    let mut successors = function.successors(block).into_vec();
    successors.sort_unstable();
    successors.dedup();
    successors
}

/// The blocks that some edge enters backwards: loop headers, and their like in irreducible cycles.
pub fn cycle_heads(cfg: &Cfg) -> EntitySet<Block> {
    let is_head = |&to: &Block| cfg.predecessors(to).iter().any(|&from| cfg.closes_cycle(from, to));
    let mut heads = EntitySet::new();
    heads.extend(cfg.reverse_postorder().iter().copied().filter(is_head));
    heads
}

/// Gives `predecessor` a copy of `block` to itself, and returns the copy.
pub fn duplicate_for(function: &mut Function, block: Block, predecessor: Block) -> Block {
    let copy = function.add_block(function.block_name(block).clone());
    let originals: Vec<Value> = function.instructions(block).collect();
    let mut copies = FxHashMap::default();
    let translate = |copies: &FxHashMap<Value, Value>, value| *copies.get(&value).unwrap_or(&value);
    for &original in &originals {
        forget_restrictions(function, original);
        let twin = function.incoming(original, predecessor).unwrap_or_else(|| {
            let Instruction { mut op, ty, origin, .. } = function[original].clone();
            op.map_operands(|operand| translate(&copies, operand));
            function.insert(Position::End(copy), op, ty, origin)
        });
        copies.insert(original, twin);
    }
    for successor in distinct_successors(function, block) {
        for phi in function.phis(successor).collect::<Vec<_>>() {
            let value = function.incoming(phi, block).expect("a phi names each predecessor");
            function.add_incoming(phi, copy, translate(&copies, value));
        }
    }
    function.redirect(predecessor, block, copy);
    function.remove_incoming(block, predecessor);
    for original in originals {
        let mut reaching = SsaBuilder::like(function, original);
        reaching.define(block, original);
        reaching.define(copy, copies[&original]);
        reaching.repair_uses(function, original);
    }
    copy
}

/// Whether [`duplicate_for`] can copy `instruction`. A pair cannot pass through a phi, and an
/// iteration marker stands for one place in the source.
pub fn is_duplicable(function: &Function, instruction: Value) -> bool {
    let Instruction { op, ty, .. } = &function[instruction];
    *ty != Type::Pair
        && !matches!(op, Op::Iteration(_) | Op::Alloca { .. } | Op::DynamicAlloca { .. })
}

/// Strips what an instruction promises about operands that it used to be guarded from.
pub fn forget_flags(function: &mut Function, instruction: Value) {
    if let Op::Binary { nsw: true, .. } | Op::PtrAdd { inbounds: true, .. } =
        function[instruction].op
    {
        function.edit(instruction, |op| {
            if let Op::Binary { nsw: flag, .. } | Op::PtrAdd { inbounds: flag, .. } = op {
                *flag = false;
            }
        });
    }
}

/// An access that is moved or copied may leave the inlined call whose promise it relied on.
pub fn forget_restrictions(function: &mut Function, instruction: Value) {
    if function[instruction].op.access().is_some_and(|access| !access.restrictions.is_empty()) {
        function.edit(instruction, |op| {
            if let Some(access) = op.access_mut() {
                access.restrictions.clear();
            }
        });
    }
}

/// Removes an instruction whose result is not used, and the arithmetic that only it needed.
pub fn discard(function: &mut Function, unit: &UnitSummary, instruction: Value) {
    let operands = function[instruction].op.operands();
    function.remove(instruction);
    remove_unused(function, unit, operands);
}

/// Removes those of `values` that are unused arithmetic, and then whatever only they used.
pub fn remove_unused(
    function: &mut Function,
    unit: &UnitSummary,
    values: impl IntoIterator<Item = Value>,
) {
    let mut pending: Vec<Value> = values.into_iter().collect();
    while let Some(value) = pending.pop() {
        let is_unused = function.use_count(value) == 0 && function.block_of(value).is_some();
        if is_unused && effects(function, unit, value).is_speculatable() {
            pending.extend(function[value].op.operands());
            function.remove(value);
        }
    }
}

/// The one value that a phi can take, leaving aside the phi itself.
pub fn sole_input(function: &Function, phi: Value) -> Option<Value> {
    let Op::Phi(incoming) = &function[phi].op else { return None };
    let mut inputs = incoming.iter().map(|entry| entry.1).filter(|&input| input != phi);
    let first = inputs.next()?;
    inputs.all(|input| input == first).then_some(first)
}
