//! Passing over the stretches of a long function in which a variable is not set.
//!
//! Without this, [`ssa`](super::ssa) visits every block in which a variable is live, and a thousand
//! variables that live through a thousand blocks cost a million visits.
//!
//! Blocks are ranked in reverse postorder. The last way from a dominator down to a block stays
//! between the dominator's rank and the highest from which the block can be reached. If nothing in
//! that range sets the variable, it holds the same value on entry to both.

use crate::analysis::{Cfg, Dominators};
use crate::ir::{Block, Function};
use cranelift_entity::SecondaryMap;

/// In a function with fewer blocks, the visits cost less than the shortcuts.
const FEWEST_BLOCKS: usize = 100;

pub struct Shortcuts<'a> {
    cfg: &'a Cfg,
    steps: SecondaryMap<Block, Option<Step>>,
    /// For each block, the highest rank among those that lead to it, its own included.
    horizon: SecondaryMap<Block, Option<u32>>,
}

/// The ways up the dominator tree from one block.
#[derive(Clone, Copy)]
struct Step {
    parent: Block,
    /// An ancestor `length` levels up. Two leaps of one length and a step make the next longer
    /// leap, so that any ancestor is a logarithmic number of moves away.
    leap: Block,
    length: u32,
}

impl<'a> Shortcuts<'a> {
    /// `None` if the function is too short to need any.
    pub fn new(function: &Function, cfg: &'a Cfg) -> Option<Shortcuts<'a>> {
        (cfg.reverse_postorder().len() >= FEWEST_BLOCKS).then(|| Shortcuts {
            cfg,
            steps: steps(cfg),
            horizon: horizons(function, cfg),
        })
    }

    /// For a variable that is set in `setters`: a function from a block to its highest dominator
    /// on entry to which the variable is sure to hold the same value. That may be the block itself.
    pub fn avoiding(&self, setters: impl Iterator<Item = Block>) -> impl Fn(Block) -> Block {
        let mut ranks: Vec<u32> = setters.filter_map(|block| self.cfg.rank(block)).collect();
        ranks.sort_unstable();
        move |mut block| {
            let earlier = ranks.partition_point(|&rank| Some(rank) <= self.horizon[block]);
            let last_setter = ranks[..earlier].last().copied();
            let is_clear = |above: &Block| self.cfg.rank(*above) > last_setter;
            while let Some(step) = self.steps[block]
                && let Some(above) = [step.leap, step.parent].into_iter().find(is_clear)
            {
                block = above;
            }
            block
        }
    }
}

fn steps(cfg: &Cfg) -> SecondaryMap<Block, Option<Step>> {
    let dominators = Dominators::new(cfg);
    let mut steps = SecondaryMap::<Block, Option<Step>>::new();
    for &block in cfg.reverse_postorder() {
        let Some(parent) = dominators.parent(block) else { continue };
        let leaps = steps[parent].and_then(|first| Some((first, steps[first.leap]?)));
        steps[block] = Some(match leaps {
            Some((first, second)) if first.length == second.length => {
                Step { parent, leap: second.leap, length: 2 * first.length + 1 }
            }
            _ => Step { parent, leap: parent, length: 1 },
        });
    }
    steps
}

fn horizons(function: &Function, cfg: &Cfg) -> SecondaryMap<Block, Option<u32>> {
    let mut horizon = SecondaryMap::<Block, Option<u32>>::new();
    let mut pending = Vec::new();
    for &source in cfg.reverse_postorder().iter().rev() {
        pending.push(source);
        while let Some(block) = pending.pop() {
            if horizon[block].is_none() {
                horizon[block] = cfg.rank(source);
                pending.extend(function.successors(block));
            }
        }
    }
    horizon
}
