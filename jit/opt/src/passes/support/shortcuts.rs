//! Passing over the stretches of a long function in which a variable is not set.
//!
//! Without this, [`mem2reg`](crate::passes::mem2reg) visits every block in which a variable is live, and a thousand
//! variables that live through a thousand blocks cost a million visits.
//!
//! Blocks are ranked in reverse postorder. The last way from a dominator down to a block stays
//! between the dominator's rank and the highest from which the block can be reached. If nothing in
//! that range sets the variable, it holds the same value on entry to both.

use cranelift_entity::SecondaryMap;
use ir::flow::{Cfg, Dominators};
use ir::{Block, Function};

/// In a function with fewer blocks, the visits cost less than the shortcuts.
const FEWEST_BLOCKS: usize = 100;

pub struct Shortcuts<'a>(Option<ShortcutTables<'a>>);

struct ShortcutTables<'a> {
    cfg: &'a Cfg,
    ancestors: SecondaryMap<Block, Option<Ancestors>>,
    /// For each block, the highest rank among those that lead to it, its own included.
    horizon: SecondaryMap<Block, Option<u32>>,
}

/// The ways up the dominator tree from one block.
#[derive(Clone, Copy)]
struct Ancestors {
    parent: Block,
    /// An ancestor `length` levels up. Two leaps of one length and a step make the next longer
    /// leap, so that any ancestor is a logarithmic number of moves away.
    leap: Block,
    length: u32,
}

impl<'a> Shortcuts<'a> {
    pub const NONE: Shortcuts<'a> = Shortcuts(None);

    pub fn new(function: &Function, cfg: &'a Cfg) -> Shortcuts<'a> {
        if cfg.reverse_postorder().len() < FEWEST_BLOCKS {
            return Shortcuts::NONE;
        }
        Shortcuts(Some(ShortcutTables {
            cfg,
            ancestors: ancestors(cfg),
            horizon: horizons(function, cfg),
        }))
    }

    /// For a variable that is set in `setters`: a function from a block to its highest dominator
    /// on entry to which the variable is sure to hold the same value. That may be the block itself.
    pub fn avoiding(&self, setters: impl Iterator<Item = Block>) -> impl Fn(Block) -> Block {
        let mut ranks = Vec::new();
        if let Some(tables) = &self.0 {
            ranks.extend(setters.filter_map(|block| tables.cfg.rank(block)));
            ranks.sort_unstable();
        }
        move |block| self.0.as_ref().map_or(block, |tables| tables.climb(block, &ranks))
    }
}

impl ShortcutTables<'_> {
    fn climb(&self, mut block: Block, setter_ranks: &[u32]) -> Block {
        let earlier = setter_ranks.partition_point(|&rank| Some(rank) <= self.horizon[block]);
        let last_setter = setter_ranks[..earlier].last().copied();
        let is_clear = |above: &Block| self.cfg.rank(*above) > last_setter;
        while let Some(Ancestors { leap, parent, .. }) = self.ancestors[block]
            && let Some(above) = [leap, parent].into_iter().find(is_clear)
        {
            block = above;
        }
        block
    }
}

fn ancestors(cfg: &Cfg) -> SecondaryMap<Block, Option<Ancestors>> {
    let dominators = Dominators::new(cfg);
    let mut ancestors = SecondaryMap::<Block, Option<Ancestors>>::new();
    for &block in cfg.reverse_postorder() {
        let Some(parent) = dominators.parent(block) else { continue };
        let leaps = ancestors[parent].and_then(|first| Some((first, ancestors[first.leap]?)));
        ancestors[block] = Some(match leaps {
            Some((first, second)) if first.length == second.length => {
                Ancestors { parent, leap: second.leap, length: 2 * first.length + 1 }
            }
            _ => Ancestors { parent, leap: parent, length: 1 },
        });
    }
    ancestors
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
