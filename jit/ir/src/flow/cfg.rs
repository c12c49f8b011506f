//! The control-flow graph: which blocks can run, in what order, and where each is entered from.

use crate::{Block, Function};
use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

pub struct Cfg {
    reverse_postorder: Vec<Block>,
    /// Each reachable block's place in that order.
    rank: SecondaryMap<Block, Option<u32>>,
    predecessors: SecondaryMap<Block, SmallVec<[Block; 4]>>,
}

impl Cfg {
    pub fn new(function: &Function) -> Cfg {
        let mut order = postorder(function);
        order.reverse();
        let mut rank = function.block_table();
        let mut predecessors = function.block_table::<SmallVec<[Block; 4]>>();
        for (index, &block) in (0..).zip(&order) {
            rank[block] = Some(index);
            for successor in function.successors(block) {
                if predecessors[successor].last() != Some(&block) {
                    predecessors[successor].push(block);
                }
            }
        }
        Cfg { reverse_postorder: order, rank, predecessors }
    }

    /// The reachable blocks, each after its predecessors except along an edge that closes a cycle.
    pub fn reverse_postorder(&self) -> &[Block] {
        &self.reverse_postorder
    }

    /// The place of a reachable block in [`Cfg::reverse_postorder`].
    pub fn rank(&self, block: Block) -> Option<u32> {
        self.rank[block]
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.rank[block].is_some()
    }

    /// Whether an edge goes backwards in that order, as at least one edge of every cycle does.
    pub fn closes_cycle(&self, from: Block, to: Block) -> bool {
        self.rank(from).is_none() || self.rank(to) <= self.rank(from)
    }

    /// How many blocks the function has ever made, for sizing side tables.
    pub fn block_count(&self) -> usize {
        self.rank.values().len()
    }

    /// The reachable blocks that jump to `block`, each once.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block]
    }
}

/// Visits successors last to first, so that in reverse a `then` comes before its `else`.
fn postorder(function: &Function) -> Vec<Block> {
    let entry = function.entry();
    let mut order = Vec::with_capacity(function.block_count());
    let mut seen = EntitySet::with_capacity(function.block_count());
    let mut path = Vec::with_capacity(function.block_count());
    seen.insert(entry);
    path.push((entry, function.successors(entry)));
    while let Some((block, unvisited)) = path.last_mut() {
        match unvisited.pop() {
            Some(next) if seen.insert(next) => path.push((next, function.successors(next))),
            Some(_) => {}
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order
}
