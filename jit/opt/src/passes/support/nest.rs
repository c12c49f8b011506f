//! Loops in the shape that the loop passes want.
//!
//! Each has a *preheader*, the only block that enters it and a place to put hoisted code; one
//! latch; and exit blocks that are reached from nowhere else.

use super::surgery::interpose;
use crate::analysis::{UnitSummary, effects, is_finite};
use cranelift_entity::EntityRef;
use ir::flow::{Cfg, Dominators, LoopId, Loops};
use ir::{Block, Function, Op, Value};

/// Work on a loop is work on all those inside it, so only this many innermost levels are optimized.
const MOST_LEVELS: u32 = 12;

pub struct LoopNest {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub loops: Loops,
}

impl LoopNest {
    /// The function's loops as they are.
    pub fn new(function: &Function) -> LoopNest {
        let cfg = Cfg::new(function);
        let dominators = Dominators::new(&cfg);
        LoopNest { loops: Loops::new(&cfg, &dominators), cfg, dominators }
    }

    /// Puts the function's loops in shape for `work`, if it has any. The blocks added for that are
    /// taken out again unless something was put in them.
    pub fn visit(function: &mut Function, work: impl FnOnce(&mut Function, &LoopNest)) {
        let first_added = function.block_count();
        let Some(nest) = LoopNest::prepare(function) else { return };
        let added = first_added..function.block_count();
        work(function, &nest);
        added.rev().for_each(|index| dissolve(function, Block::new(index)));
    }

    fn prepare(function: &mut Function) -> Option<LoopNest> {
        let mut nest = LoopNest::new(function);
        nest.innermost_first().next()?;
        loop {
            let revision = function.revision();
            nest.innermost_first().for_each(|id| nest.shape_header(function, id));
            if function.revision() == revision {
                nest.innermost_first().for_each(|id| nest.shape_exits(function, id));
            }
            if function.revision() == revision {
                return Some(nest);
            }
            nest = LoopNest::new(function);
        }
    }

    /// The loops to work on, each before those that contain it.
    pub fn innermost_first(&self) -> impl DoubleEndedIterator<Item = LoopId> {
        self.loops.innermost_first().filter(|&id| self.loops[id].height < MOST_LEVELS)
    }

    pub fn preheader(&self, id: LoopId) -> Block {
        let mut predecessors = self.cfg.predecessors(self.loops[id].header).iter().copied();
        predecessors.find(|&from| from != self.latch(id)).expect("a loop is entered from outside")
    }

    pub fn latch(&self, id: LoopId) -> Block {
        self.loops[id].latches[0]
    }

    /// In reverse postorder, with those of inner loops.
    pub fn instructions(&self, function: &Function, id: LoopId) -> Vec<Value> {
        self.loops.blocks(id).iter().flat_map(|&block| function.instructions(block)).collect()
    }

    /// Whether `block` is the top of a cycle that may go round for ever.
    pub fn may_spin_at(&self, function: &Function, block: Block) -> bool {
        let headed = self.loops.headed_by(block);
        self.loops.is_irreducible_at(&self.cfg, block)
            || headed.is_some_and(|id| !is_finite(function, &self.dominators, &self.loops, id))
    }

    /// The instructions that are sure to run once the loop has been entered.
    pub fn certain_instructions(
        &self,
        function: &Function,
        unit: &UnitSummary,
        id: LoopId,
    ) -> Vec<Value> {
        let LoopNest { dominators, loops, .. } = self;
        let header = loops[id].header;
        let stops = |instruction| effects(function, unit, instruction).may_not_return;
        let may_stop = |&block: &Block| {
            function.instructions(block).any(stops)
                || block != header && self.may_spin_at(function, block)
        };
        let exiting = loops.exits(function, id).into_iter().map(|exit| exit.0);
        let mut last = self.latch(id);
        for way_out in exiting.chain(loops.blocks(id).iter().copied().filter(may_stop)) {
            while !dominators.dominates(last, way_out) {
                last = dominators.parent(last).expect("the header dominates its loop");
            }
        }
        let blocks = loops.blocks(id).iter().filter(|&&block| dominators.dominates(block, last));
        let mut certain: Vec<Value> =
            blocks.flat_map(|&block| function.instructions(block)).collect();
        certain
            .truncate(certain.iter().position(|&it| stops(it)).map_or(certain.len(), |at| at + 1));
        certain
    }

    fn shape_header(&self, function: &mut Function, id: LoopId) {
        let header = self.loops[id].header;
        let (inside, outside) = self.predecessors_by_side(function, id, header);
        let only_jumps = |block| matches!(function[function.terminator(block)].op, Op::Jump(_));
        if !matches!(outside[..], [only] if only_jumps(only)) {
            interpose(function, &outside, header, "preheader");
        }
        if inside.len() > 1 {
            interpose(function, &inside, header, "latch");
        }
    }

    fn shape_exits(&self, function: &mut Function, id: LoopId) {
        let mut targets: Vec<Block> =
            self.loops.exits(function, id).iter().map(|it| it.1).collect();
        targets.sort_unstable();
        targets.dedup();
        for target in targets {
            let (inside, outside) = self.predecessors_by_side(function, id, target);
            if !outside.is_empty() {
                interpose(function, &inside, target, "exit");
            }
        }
    }

    fn predecessors_by_side(
        &self,
        function: &Function,
        id: LoopId,
        block: Block,
    ) -> (Vec<Block>, Vec<Block>) {
        function.predecessors(block).iter().partition(|&&from| self.loops.contains(id, from))
    }
}

/// Removes `block` if it only passes control from one block to another.
fn dissolve(function: &mut Function, block: Block) {
    let first = function.first(block).map(|first| &function[first].op);
    if let (Some(&Op::Jump(target)), &[from]) = (first, function.predecessors(block))
        && !function.predecessors(target).contains(&from)
        && target != block
    {
        function.redirect(from, block, target);
        function.rename_incoming(target, block, from);
        function.remove_block(block);
    }
}
