//! Lowers a `switch` to a search: jump tables where the cases are dense, compares where they are not.
//!
//! What is left as an [`Op::Switch`] is a table. Its value is an `i64` that is known to be in range,
//! and its cases count up from zero.

use ir::*;
use std::collections::BTreeMap;

/// With fewer cases than this, compares are quicker than an indirect jump.
const SMALLEST_TABLE: usize = 5;
/// A table may have this many entries for each case.
const SPARSEST_TABLE: u64 = 8;
/// Up to this many cases are tried in turn instead of by halves.
const LONGEST_CHAIN: usize = 3;

pub fn lower(function: &mut Function, switch: Value) {
    let Op::Switch { value, mut cases, default } = function[switch].op.clone() else { return };
    let block = function.block_of(switch).expect("a switch ends a block");
    cases.retain(|case| case.1 != default);
    cases.sort_unstable();
    let origin = function[switch].origin.clone();
    function.remove(switch);

    let builder = function.at_end(block, origin);
    let mut search = CaseSearch { builder, value, default, blocks: Vec::new() };
    search.among(block, &cases);
    let blocks = search.blocks;
    share_phi_entries(function, block, &blocks);
}

struct CaseSearch<'f> {
    builder: Builder<'f>,
    value: Value,
    default: Block,
    /// Every block of the search, the switch's own among them.
    blocks: Vec<Block>,
}

impl CaseSearch<'_> {
    /// Fills `block` with code that finds the value among `cases`, which are sorted.
    fn among(&mut self, block: Block, cases: &[(i64, Block)]) {
        self.enter(block);
        match *cases {
            [] => _ = self.builder.effect(Op::Jump(self.default)),
            [(low, _), .., (high, _)] if is_dense(cases, low, high) => self.table(cases, low, high),
            [(case, target), ref rest @ ..] if cases.len() <= LONGEST_CHAIN => {
                let next = self.new_block();
                self.branch(Predicate::Eq, self.value, case, target, next);
                self.among(next, rest);
            }
            _ => {
                let (lower, upper) = cases.split_at(cases.len() / 2);
                let (below, above) = (self.new_block(), self.new_block());
                self.branch(Predicate::Slt, self.value, upper[0].0, below, above);
                self.among(below, lower);
                self.among(above, upper);
            }
        }
    }

    fn table(&mut self, cases: &[(i64, Block)], low: i64, high: i64) {
        let index = match low {
            0 => self.value,
            _ => self.builder.binary_with(BinaryOp::Add, self.value, low.wrapping_neg()),
        };
        let in_range = self.new_block();
        self.branch(Predicate::Ule, index, high - low, in_range, self.default);
        self.enter(in_range);
        let mut table: Vec<_> = (0..=high - low).map(|index| (index, self.default)).collect();
        for &(case, target) in cases {
            table[(case - low) as usize].1 = target;
        }
        let value = self.builder.resize(index, Type::I64, false);
        self.builder.effect(Op::Switch { value, default: table[0].1, cases: table });
    }

    fn new_block(&mut self) -> Block {
        self.builder.function.add_block("switch.search")
    }

    fn enter(&mut self, block: Block) {
        self.builder.position = Position::End(block);
        self.blocks.push(block);
    }

    fn branch(
        &mut self,
        predicate: Predicate,
        lhs: Value,
        rhs: i64,
        then: Block,
        otherwise: Block,
    ) {
        let rhs = self.builder.function.int(self.builder.function[lhs].ty, rhs);
        let condition = self.builder.compare(predicate, lhs, rhs);
        self.builder.effect(Op::Branch { condition, then, otherwise });
    }
}

fn is_dense(cases: &[(i64, Block)], low: i64, high: i64) -> bool {
    cases.len() >= SMALLEST_TABLE && high.abs_diff(low) < cases.len() as u64 * SPARSEST_TABLE
}

/// What a phi took from the switch's block, it now takes from each block of the search that
/// reaches it.
fn share_phi_entries(function: &mut Function, original: Block, search: &[Block]) {
    let mut entered_from = BTreeMap::<Block, Vec<Block>>::new();
    for &block in search {
        for target in function.successors(block) {
            entered_from.entry(target).or_default().push(block);
        }
    }
    for (target, mut sources) in entered_from {
        sources.dedup();
        for phi in function.phis(target).collect::<Vec<_>>() {
            let Op::Phi(mut incoming) = function[phi].op.clone() else { continue };
            let Some(at) = incoming.iter().position(|entry| entry.0 == original) else { continue };
            let (_, value) = incoming.swap_remove(at);
            incoming.extend(sources.iter().map(|&source| (source, value)));
            function.set_op(phi, Op::Phi(incoming));
        }
    }
}
