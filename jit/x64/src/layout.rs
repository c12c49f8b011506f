//! The order of blocks in memory: reverse postorder, but with each loop in one piece and the blocks
//! that seldom run out of the way.

use cranelift_entity::{EntitySet, SecondaryMap};
use ir::flow::{Cfg, Dominators, Loops};
use ir::{Block, FloatBits, Function, LARGEST_INLINE_BLOCK, Op, Predicate, Type};

pub struct BlockLayout {
    pub cfg: Cfg,
    pub order: Vec<Block>,
    /// How deep its loops are nested.
    pub depth: u32,
    /// The blocks of each, in reverse postorder.
    pub innermost_loops: Vec<Vec<Block>>,
    cold: EntitySet<Block>,
    before_quiet_loop: SecondaryMap<Block, Option<Block>>,
    calling_headers: EntitySet<Block>,
    in_calling_loops: EntitySet<Block>,
}

impl BlockLayout {
    pub fn new(function: &Function) -> BlockLayout {
        let cfg = Cfg::new(function);
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);

        let mut order = cfg.reverse_postorder().to_vec();
        let mut cold = EntitySet::new();
        cold.extend(order[1..].iter().copied().filter(|&block| seldom_runs(function, &cfg, block)));
        order[1..].sort_by_cached_key(|&block| {
            let headers = loops.enclosing(block).map(|id| loops[id].header);
            let mut path: Vec<_> =
                [block].into_iter().chain(headers).map(|on| cfg.rank(on)).collect();
            path.reverse();
            (cold.contains(block), path)
        });

        let innermost = loops.innermost_first().filter(|&id| loops[id].height == 0);
        let innermost_loops = innermost.map(|id| loops.blocks(id).to_vec()).collect();

        let mut makes_calls = EntitySet::new();
        for &block in order.iter().filter(|&&it| !cold.contains(it) && makes_call(function, it)) {
            makes_calls.extend(loops.enclosing(block));
        }
        let mut before_quiet_loop = SecondaryMap::new();
        for &block in &order {
            let quiet = loops.enclosing(block).take_while(|&id| !makes_calls.contains(id)).last();
            before_quiet_loop[block] = quiet.and_then(|id| dominators.parent(loops[id].header));
        }
        let (mut calling_headers, mut in_calling_loops) = (EntitySet::new(), EntitySet::new());
        calling_headers.extend(makes_calls.iter().map(|id| loops[id].header));
        for id in makes_calls.iter().filter(|&id| loops[id].parent.is_none()) {
            in_calling_loops.extend(loops.blocks(id).iter().copied());
        }
        let depth = loops.innermost_first().map(|id| loops[id].height + 1).max().unwrap_or(0);
        BlockLayout {
            cfg,
            order,
            depth,
            innermost_loops,
            cold,
            before_quiet_loop,
            calling_headers,
            in_calling_loops,
        }
    }

    pub fn is_cold(&self, block: Block) -> bool {
        self.cold.contains(block)
    }

    pub fn heads_calling_loop(&self, block: Block) -> bool {
        self.calling_headers.contains(block)
    }

    pub fn is_in_calling_loop(&self, block: Block) -> bool {
        self.in_calling_loops.contains(block)
    }

    /// The block before the outermost loop around `block` that makes no call. A constant made there
    /// can stay in its register throughout the loop.
    pub fn before_quiet_loop(&self, block: Block) -> Option<Block> {
        self.before_quiet_loop[block]
    }
}

/// Turns round each test for a null pointer or a negative number, which usually guards against an
/// error. Reverse postorder puts a branch's first target first, so the common path falls through.
pub fn put_likely_targets_first(function: &mut Function) {
    for block in function.blocks().collect::<Vec<_>>() {
        let branch = function.terminator(block);
        let Op::Branch { condition, then, otherwise } = function[branch].op else { continue };
        let Op::Compare { predicate, lhs, rhs } = function[condition].op else { continue };
        let opposite = match (predicate, function[lhs].ty, function.as_int(rhs)) {
            (Predicate::Eq, Type::Ptr, Some(0)) => Predicate::Ne,
            (Predicate::Slt, _, Some(0)) => Predicate::Sge,
            _ => continue,
        };
        if function.use_count(condition) == 1 {
            function.set_op(condition, Op::Compare { predicate: opposite, lhs, rhs });
            function.set_op(branch, Op::Branch { condition, then: otherwise, otherwise: then });
        }
    }
}

/// Whether `block` ends the program, or only makes a call about a negative real, as for `sqrt`.
fn seldom_runs(function: &Function, cfg: &Cfg, block: Block) -> bool {
    let is_if_negative = |from: Block| match function[function.terminator(from)].op {
        Op::Branch { condition, then, .. } if then == block => matches!(function[condition].op,
            Op::Compare { predicate: Predicate::Olt, rhs, .. }
                if function[rhs].op == Op::Float(FloatBits(0))),
        _ => false,
    };
    let mut ops = function.instructions(block).map(|instruction| &function[instruction].op);
    let only_calls = matches!((ops.next(), ops.next()), (Some(Op::Call(_)), Some(Op::Jump(_))));
    matches!(function[function.terminator(block)].op, Op::Unreachable | Op::Trap)
        || only_calls && matches!(*cfg.predecessors(block), [from] if is_if_negative(from))
}

fn makes_call(function: &Function, block: Block) -> bool {
    function.instructions(block).any(|instruction| match function[instruction].op {
        Op::MemSet { size, .. } | Op::MemCopy { size, .. } => {
            function.as_int(size).is_none_or(|bytes| bytes as u64 > LARGEST_INLINE_BLOCK)
        }
        ref op => matches!(op, Op::Call(_)),
    })
}
