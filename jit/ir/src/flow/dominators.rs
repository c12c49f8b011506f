//! The dominator tree. One block dominates another when every path from the entry to the second
//! passes through the first.
//!
//! This is the iterative algorithm of Cooper, Harvey and Kennedy: a block's parent is the nearest
//! common ancestor of its predecessors, repeated until nothing changes.

use super::Cfg;
use crate::Block;
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

pub struct Dominators {
    nodes: SecondaryMap<Block, TreeNode>,
    /// How many times the parent of a block has been searched for.
    searches: u32,
}

#[derive(Clone, Default)]
struct TreeNode {
    parent: Option<Block>,
    children: SmallVec<[Block; 4]>,
    /// The node's number in a preorder walk, and how many numbers its subtree takes. An
    /// unreachable block takes none.
    number: u32,
    size: u32,
    /// The latest search to have climbed past this node.
    climbed_by: u32,
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Dominators {
        let mut tree = Dominators { nodes: SecondaryMap::new(), searches: 0 };
        tree.nodes.resize(cfg.block_count());
        while tree.refine_parents(cfg) {}
        tree.number(cfg);
        tree
    }

    /// Every reachable block dominates itself. An unreachable one is on neither side of any pair.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (above, below) = (&self.nodes[above], &self.nodes[below]);
        below.size > 0 && (above.number..above.number + above.size).contains(&below.number)
    }

    /// The immediate dominator.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    /// The blocks that `block` immediately dominates, in reverse postorder.
    pub fn children(&self, block: Block) -> &[Block] {
        &self.nodes[block].children
    }

    /// The blocks that `root` dominates, each followed at once by those that it dominates.
    pub fn preorder(&self, root: Block) -> impl Iterator<Item = Block> {
        let mut pending = vec![root];
        std::iter::from_fn(move || {
            let block = pending.pop()?;
            pending.extend(self.children(block).iter().rev());
            Some(block)
        })
    }

    fn refine_parents(&mut self, cfg: &Cfg) -> bool {
        let (&entry, others) = cfg.reverse_postorder().split_first().expect("there is an entry");
        let mut changed = false;
        for &block in others {
            self.searches += 1;
            let mut parent = None;
            for &from in cfg.predecessors(block) {
                if from == entry || self.parent(from).is_some() {
                    parent = Some(self.common_ancestor(cfg, parent.unwrap_or(from), from));
                }
            }
            changed |= self.nodes[block].parent != parent;
            self.nodes[block].parent = parent;
        }
        changed
    }

    /// What this search has already climbed lies below `one`, its answer so far. Stopping there
    /// means that a long chain of tests that all jump to one block is climbed only once.
    fn common_ancestor(&mut self, cfg: &Cfg, mut one: Block, mut other: Block) -> Block {
        while one != other && self.nodes[other].climbed_by != self.searches {
            let later = if cfg.rank(one) > cfg.rank(other) { &mut one } else { &mut other };
            self.nodes[*later].climbed_by = self.searches;
            *later = self.parent(*later).expect("only the entry has no parent");
        }
        one
    }

    fn number(&mut self, cfg: &Cfg) {
        for &block in cfg.reverse_postorder().iter().rev() {
            self.nodes[block].size += 1;
            if let Some(parent) = self.parent(block) {
                self.nodes[parent].size += self.nodes[block].size;
            }
        }
        for &block in cfg.reverse_postorder() {
            let Some(parent) = self.parent(block) else { continue };
            self.nodes[block].number = match self.children(parent).last() {
                Some(&sibling) => self.nodes[sibling].number + self.nodes[sibling].size,
                None => self.nodes[parent].number + 1,
            };
            self.nodes[parent].children.push(block);
        }
    }
}
