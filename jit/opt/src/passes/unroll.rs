//! Complete unrolling: a loop that goes round a few times, always as often, is written out.
//!
//! In each copy of the body the counter is a constant. So `a[i]` becomes `a[0]`, `a[1]` and so on,
//! which is what [`sroa`](super::sroa) needs to take a local array apart, and a load from a constant
//! table folds. That is the gain, so a loop with no such access is left alone unless it is tiny.
//!
//! Each copy keeps the iteration marker, so the source's loop still has its iterations, and the
//! loads and stores that survive are still counted as its own.

use super::Context;
use super::support::nest::LoopNest;
use super::support::ssa::SsaBuilder;
use super::support::surgery::{
    distinct_successors, forget_restrictions, narrow_terminator, remove_unreachable_blocks,
};
use crate::analysis::{ExitTest, Induction, Location, effects};
use ir::flow::LoopId;
use ir::*;
use rustc_hash::FxHashMap;

const MOST_TRIPS: u64 = 16;
/// The most instructions that all the copies together may have, before any is folded.
const LARGEST: u64 = 400;
/// The same, for a loop that only touches memory which stays memory.
const LARGEST_WITHOUT_GAIN: u64 = 40;

/// A loop that leaves at `test` when it gets there for the `trips`th time, if not elsewhere before.
struct Counted {
    id: LoopId,
    test: Block,
    trips: u64,
}

pub fn run(function: &mut Function, context: &Context) {
    // Writing out an inner loop may leave the one around it short enough too.
    let mut has_unrolled = true;
    while std::mem::take(&mut has_unrolled) {
        LoopNest::visit(function, |function, nest| {
            let loops = nest.innermost_first().filter_map(|id| Counted::new(function, nest, id));
            let chosen: Vec<Counted> =
                loops.filter(|it| it.is_worthwhile(function, context, nest)).collect();
            let mut decided = Vec::new();
            for counted in &chosen {
                context.passed(function, function.terminator(counted.test), |it| {
                    format!(
                        "the loop on {it} is unrolled entirely: it runs {} times at most",
                        counted.trips
                    )
                });
                decided.extend(counted.write_out(function, nest));
                has_unrolled = true;
            }
            for (test, taken) in decided {
                narrow_terminator(function, test, Op::Jump(taken));
            }
        });
        remove_unreachable_blocks(function);
    }
}

impl Counted {
    fn new(function: &Function, nest: &LoopNest, id: LoopId) -> Option<Counted> {
        let blocks = nest.loops.blocks(id);
        let is_plain = |&block: &Block| {
            nest.loops.innermost(block) == Some(id)
                && !nest.loops.is_irreducible_at(&nest.cfg, block)
        };
        if !blocks.iter().all(is_plain) {
            return None;
        }
        let mut certain =
            blocks.iter().filter(|&&it| nest.dominators.dominates(it, nest.latch(id)));
        certain.find_map(|&test| {
            let trips = ExitTest::of(function, &nest.loops, id, test)?.constant_length(function)?;
            (trips <= MOST_TRIPS).then_some(Counted { id, test, trips })
        })
    }

    fn is_worthwhile(&self, function: &Function, context: &Context, nest: &LoopNest) -> bool {
        let mut body = nest.instructions(function, self.id);
        body.retain(|&it| !matches!(function[it].op, Op::Phi(_) | Op::Iteration(_) | Op::Jump(_)));
        let cannot_be_copied = |&it: &Value| {
            function[it].ty == Type::Pair || matches!(function[it].op, Op::DynamicAlloca { .. })
        };
        if body.iter().any(cannot_be_copied) {
            return false;
        }
        let gains = body.iter().any(|&it| would_dissolve(function, context, it));
        let only_computes = body.iter().all(|&it| !effects(function, context.unit, it).may_fault);
        let calls = body.iter().any(|&it| matches!(function[it].op, Op::Call(_)));
        let header = nest.loops[self.id].header;
        let starts_constant = |phi| {
            function
                .incoming(phi, nest.preheader(self.id))
                .is_some_and(|it| function[it].op.is_constant())
        };
        let (largest, obstacle) = match () {
            () if gains || only_computes && function.phis(header).all(starts_constant) => {
                (LARGEST, "its copies would be too long")
            }
            () if calls => (0, "it makes calls, and no array would dissolve"),
            () => (LARGEST_WITHOUT_GAIN, "it would grow, and no array would dissolve"),
        };
        let fits = body.len() as u64 * self.trips <= largest;
        if !fits {
            context.missed(function, function.terminator(self.test), |it| {
                format!("the loop on {it} is not unrolled: {obstacle}")
            });
        }
        fits
    }

    /// Puts a copy of the loop ahead of it for each trip but the last. Returns each test, with the
    /// way that it is now known to go.
    fn write_out(&self, function: &mut Function, nest: &LoopNest) -> Vec<(Block, Block)> {
        let (blocks, header) = (nest.loops.blocks(self.id), nest.loops[self.id].header);
        let originals = nest.instructions(function, self.id);
        originals.iter().for_each(|&it| forget_restrictions(function, it));
        let is_used_after = |&it: &Value| {
            function
                .users(it)
                .into_iter()
                .any(|user| nest.loops.is_invariant(function, self.id, user))
        };
        let results: Vec<Value> = originals.iter().copied().filter(is_used_after).collect();
        let ways = function.successors(self.test);
        let stays = usize::from(!nest.loops.contains(self.id, ways[0]));
        let (mut decided, mut copies) = (vec![(self.test, ways[1 - stays])], Vec::new());
        let mut entrance = nest.preheader(self.id);
        for _ in 1..self.trips {
            let copy = Iteration::peel(function, blocks, header, entrance);
            entrance = copy.blocks[&nest.latch(self.id)];
            copies.push(copy);
        }
        for copy in &copies {
            let test = copy.blocks[&self.test];
            decided.push((test, function.successors(test)[stays]));
        }
        for result in results {
            let home = function.block_of(result).expect("it is in the loop");
            let mut reaching = SsaBuilder::like(function, result);
            reaching.define(home, result);
            for copy in &copies {
                reaching.define(copy.blocks[&home], copy.value(result));
            }
            reaching.repair_uses(function, result);
        }
        decided
    }
}

/// Whether `instruction` reaches into a local array or a constant table by counters alone.
fn would_dissolve(function: &Function, context: &Context, instruction: Value) -> bool {
    let counts_from = |value: Value| Some(Induction::of(function, value)?.start);
    let dissolves = |location: Location| {
        let moves = location.address.operands().any(|it| counts_from(it).is_some());
        let first = location.address.substituted(function, |it| counts_from(it).unwrap_or(it));
        let is_ours = match function[first.base].op {
            Op::Alloca { .. } => true,
            Op::Symbol(symbol) => {
                context.unit.symbols[symbol].object().is_some_and(|it| it.constant)
            }
            _ => false,
        };
        moves && is_ours && first.terms.is_empty() && location.access.is_plain()
    };
    let accessed =
        [Location::read_by(function, instruction), Location::written_by(function, instruction)];
    accessed.into_iter().flatten().any(dissolves)
}

/// One trip through a loop, copied.
#[derive(Default)]
struct Iteration {
    blocks: FxHashMap<Block, Block>,
    values: FxHashMap<Value, Value>,
}

impl Iteration {
    /// Makes `entrance` lead to a copy of the loop's `blocks`, and the copy of its latch to the loop.
    fn peel(
        function: &mut Function,
        blocks: &[Block],
        header: Block,
        entrance: Block,
    ) -> Iteration {
        let mut copy = Iteration::default();
        for &block in blocks {
            copy.blocks.insert(block, function.add_block(function.block_name(block).clone()));
        }
        // In reverse postorder every operand is copied before its use, but for the header's phis.
        for &block in blocks {
            for original in function.instructions(block).collect::<Vec<_>>() {
                let on_entry = function.incoming(original, entrance).filter(|_| block == header);
                let twin =
                    on_entry.unwrap_or_else(|| copy.instruction(function, original, block, header));
                copy.values.insert(original, twin);
            }
        }
        for &block in blocks {
            for target in distinct_successors(function, block) {
                if target != header && copy.blocks.contains_key(&target) {
                    continue;
                }
                for phi in function.phis(target).collect::<Vec<_>>() {
                    let value =
                        function.incoming(phi, block).expect("a phi names each predecessor");
                    function.add_incoming(phi, copy.blocks[&block], copy.value(value));
                }
            }
        }
        function.redirect(entrance, header, copy.blocks[&header]);
        function.remove_incoming(header, entrance);
        copy
    }

    fn instruction(
        &self,
        function: &mut Function,
        original: Value,
        block: Block,
        header: Block,
    ) -> Value {
        let Instruction { mut op, ty, origin, .. } = function[original].clone();
        op.map_operands(|operand| self.value(operand));
        let is_jump = op.is_terminator();
        op.map_blocks(|it| match self.blocks.get(&it) {
            Some(&twin) if !(is_jump && it == header) => twin,
            _ => it,
        });
        function.insert(Position::End(self.blocks[&block]), op, ty, origin)
    }

    fn value(&self, original: Value) -> Value {
        self.values.get(&original).copied().unwrap_or(original)
    }
}
