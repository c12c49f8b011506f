//! Natural loops, and how they nest.
//!
//! An edge whose target dominates its source is a back edge. Its target is a loop's header, and the
//! loop is every block that reaches such an edge without passing the header. A cycle with two ways
//! in, which only `goto` and `switch` can make, has no header and is not a loop.

use super::{Cfg, Dominators};
use crate::{Block, Function, Value};
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use std::cell::OnceCell;
use std::ops::{Index, Range};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LoopId(u32);
entity_impl!(LoopId, "loop");

pub struct Loop {
    pub header: Block,
    /// The blocks that jump back to the header.
    pub latches: Vec<Block>,
    /// Made when first asked for. All of them together are quadratic in the depth of a nest.
    blocks: OnceCell<Vec<Block>>,
    pub parent: Option<LoopId>,
    /// How many levels of loops it has inside it.
    pub height: u32,
    /// In a numbering that puts each loop just before those inside it, its own number and theirs.
    numbers: Range<u32>,
}

pub struct Loops {
    /// Each loop comes before the loops that contain it.
    loops: PrimaryMap<LoopId, Loop>,
    innermost: SecondaryMap<Block, Option<LoopId>>,
    /// Each block that is in a loop, after its innermost loop's number and its rank. They are sorted.
    members: Vec<(u32, usize, Block)>,
}

impl Index<LoopId> for Loops {
    type Output = Loop;

    fn index(&self, id: LoopId) -> &Loop {
        &self.loops[id]
    }
}

impl Loops {
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Loops {
        let mut forest =
            Loops { loops: PrimaryMap::new(), innermost: SecondaryMap::new(), members: Vec::new() };
        forest.innermost.resize(cfg.block_count());
        for &header in cfg.reverse_postorder().iter().rev() {
            let predecessors = cfg.predecessors(header).iter().copied();
            let latches: Vec<Block> =
                predecessors.filter(|&from| dominators.dominates(header, from)).collect();
            if !latches.is_empty() {
                forest.discover(cfg, header, latches);
            }
        }
        forest.number();
        for (rank, &block) in cfg.reverse_postorder().iter().enumerate() {
            if let Some(id) = forest.innermost[block] {
                forest.members.push((forest[id].numbers.start, rank, block));
            }
        }
        forest.members.sort_unstable();
        forest
    }

    /// In reverse postorder, with the blocks of inner loops.
    pub fn blocks(&self, id: LoopId) -> &[Block] {
        self[id].blocks.get_or_init(|| {
            let Range { start, end } = self[id].numbers;
            let place = |number| self.members.partition_point(|it| it.0 < number);
            let mut members = self.members[place(start)..place(end)].to_vec();
            members.sort_by_key(|&(_, rank, _)| rank);
            members.into_iter().map(|(.., block)| block).collect()
        })
    }

    /// Every loop, each before the loops that contain it.
    pub fn innermost_first(&self) -> impl DoubleEndedIterator<Item = LoopId> + use<> {
        self.loops.keys()
    }

    /// The smallest loop that holds `block`.
    pub fn innermost(&self, block: Block) -> Option<LoopId> {
        self.innermost[block]
    }

    /// The loop whose header is `block`.
    pub fn headed_by(&self, block: Block) -> Option<LoopId> {
        self.innermost(block).filter(|&id| self[id].header == block)
    }

    /// The loops that hold `block`, from the inside out.
    pub fn enclosing(&self, block: Block) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.innermost(block), |&id| self[id].parent)
    }

    pub fn contains(&self, id: LoopId, block: Block) -> bool {
        self.innermost(block).is_some_and(|it| self[id].numbers.contains(&self[it].numbers.start))
    }

    /// Whether `value` is computed outside the loop.
    pub fn is_invariant(&self, function: &Function, id: LoopId, value: Value) -> bool {
        function.block_of(value).is_none_or(|block| !self.contains(id, block))
    }

    /// Whether `block` is entered by a cycle that is not a natural loop.
    pub fn is_irreducible_at(&self, cfg: &Cfg, block: Block) -> bool {
        let own = self.headed_by(block);
        let is_stray = |&from: &Block| {
            cfg.closes_cycle(from, block) && own.is_none_or(|id| !self.contains(id, from))
        };
        cfg.predecessors(block).iter().any(is_stray)
    }

    /// The edges that leave the loop, each as its source and its target.
    pub fn exits(&self, function: &Function, id: LoopId) -> Vec<(Block, Block)> {
        let edges = |&from: &Block| function.successors(from).into_iter().map(move |to| (from, to));
        self.blocks(id).iter().flat_map(edges).filter(|&(_, to)| !self.contains(id, to)).collect()
    }

    /// Measures each loop from the inside out, and then shares out the numbers from the outside in.
    fn number(&mut self) {
        for id in self.innermost_first() {
            let Loop { parent: Some(parent), height, numbers: Range { end: count, .. }, .. } =
                self[id]
            else {
                continue;
            };
            self.loops[parent].height = self[parent].height.max(height + 1);
            self.loops[parent].numbers.end += count;
        }
        let (mut next_outermost, mut next_inside) = (0, SecondaryMap::<LoopId, u32>::new());
        for id in self.innermost_first().rev() {
            let next = self[id].parent.map_or(&mut next_outermost, |it| &mut next_inside[it]);
            let first = *next;
            *next += self[id].numbers.end;
            self.loops[id].numbers = first..*next;
            next_inside[id] = first + 1;
        }
    }

    /// Walks back from the latches to the header, stepping over each inner loop as a whole.
    fn discover(&mut self, cfg: &Cfg, header: Block, latches: Vec<Block>) {
        let mut pending = latches.clone();
        let id = self.loops.push(Loop {
            header,
            latches,
            blocks: OnceCell::new(),
            parent: None,
            height: 0,
            numbers: 0..1,
        });
        self.innermost[header] = Some(id);
        while let Some(block) = pending.pop() {
            match self.enclosing(block).last() {
                None => {
                    self.innermost[block] = Some(id);
                    pending.extend(cfg.predecessors(block));
                }
                Some(inner) if inner != id => {
                    self.loops[inner].parent = Some(id);
                    pending.extend(cfg.predecessors(self[inner].header));
                }
                Some(_) => {}
            }
        }
    }
}
