//! Strength reduction: a loop works out no more of an address than what changes.
//!
//! Walking down a column, `m[i][j]` is at `base + i * 800`. Since `i` grows by a constant, so does the
//! address, and a pointer that is advanced by 800 takes the same values. Walking along a row,
//! `a[row + j]` is `(a + row)[j]`, and `a + row` is found before the loop. Wrapping changes nothing, so
//! no licence is needed.
//!
//! Each such pointer takes a register. So this is done only in an innermost loop without calls, for
//! a few addresses, and only where an addressing mode or a `lea` would not do.

use super::Context;
use super::support::nest::LoopNest;
use super::support::surgery::{bottom, top};
use crate::analysis::Induction;
use ir::flow::LoopId;
use ir::*;

const MOST_WALKS: usize = 2;
const MOST_ROWS: usize = 6;
/// How many operations an offset is looked through.
const DEPTH: u32 = 4;

/// A value times a constant.
type Term = (Value, i64);

/// The instruction `address`, which is `base + fixed + moving`. Only the last changes in the loop.
struct SplitAddress {
    address: Value,
    base: Value,
    fixed: Vec<Term>,
    moving: Term,
}

/// What a moving term is made of: a counter, perhaps times a `width` that the loop does not change.
struct Walk {
    counter: Induction,
    width: Option<Value>,
}

struct Reducer<'a> {
    nest: &'a LoopNest,
    id: LoopId,
}

pub fn run(function: &mut Function, context: &Context) {
    LoopNest::visit(function, |function, nest| {
        for id in nest.innermost_first().filter(|&id| nest.loops[id].height == 0) {
            Reducer { nest, id }.reduce(function, context);
        }
    });
}

impl Reducer<'_> {
    fn reduce(&self, function: &mut Function, context: &Context) {
        let body = self.nest.instructions(function, self.id);
        if body.iter().any(|&it| matches!(function[it].op, Op::Call(_))) {
            return;
        }
        let counters = Induction::all(function, &self.nest.loops, self.id);
        let (mut walks, mut rows) = (Vec::new(), Vec::new());
        for split in body.into_iter().filter_map(|it| self.split(function, it)) {
            if let Some(walk) = self.walk(function, &counters, &split) {
                walks.push((split, walk));
            } else if !split.fixed.is_empty() && matches!(split.moving.1, 1 | 2 | 4 | 8) {
                rows.push(split);
            }
        }
        if walks.len() <= MOST_WALKS {
            for (split, walk) in walks {
                context.passed(function, split.address, |it| {
                    format!("the address of {it} is advanced, and not multiplied out")
                });
                self.step_instead(function, &split, walk);
            }
        }
        if rows.len() <= MOST_ROWS {
            for split in rows {
                context.passed(function, split.address, |it| {
                    format!("the fixed part of the address of {it} is added up before the loop")
                });
                let row = self.fixed_part(function, &split);
                let indexed = advanced(&mut function.before(split.address), row, split.moving);
                function.replace(split.address, indexed);
            }
        }
    }

    fn is_invariant(&self, function: &Function, value: Value) -> bool {
        self.nest.loops.is_invariant(function, self.id, value)
    }

    fn split(&self, function: &Function, address: Value) -> Option<SplitAddress> {
        let Op::PtrAdd { base, offset, .. } = function[address].op else { return None };
        let mut terms = Vec::new();
        self.collect(function, (offset, 1), DEPTH, &mut terms);
        let (fixed, moving): (Vec<Term>, Vec<Term>) =
            terms.into_iter().partition(|term| self.is_invariant(function, term.0));
        let [moving] = moving[..] else { return None };
        self.is_invariant(function, base).then_some(SplitAddress { address, base, fixed, moving })
    }

    /// Multiplies out the sums that the loop computes.
    fn collect(&self, function: &Function, term: Term, depth: u32, terms: &mut Vec<Term>) {
        let (value, times) = term;
        match function[value].op {
            _ if depth == 0 || self.is_invariant(function, value) => terms.push(term),
            Op::Binary { op: op @ (BinaryOp::Add | BinaryOp::Sub), lhs, rhs, .. } => {
                let signed = if op == BinaryOp::Sub { times.wrapping_neg() } else { times };
                self.collect(function, (lhs, times), depth - 1, terms);
                self.collect(function, (rhs, signed), depth - 1, terms);
            }
            Op::Binary { op: BinaryOp::Mul, lhs, rhs, .. }
                if let Some(factor) = function.as_int(rhs) =>
            {
                self.collect(function, (lhs, times.wrapping_mul(factor)), depth - 1, terms);
            }
            _ => terms.push(term),
        }
    }

    /// A pointer is advanced on every iteration, so it pays only for an address that each one needs.
    fn walk(
        &self,
        function: &Function,
        counters: &[Induction],
        split: &SplitAddress,
    ) -> Option<Walk> {
        let (moving, stride) = split.moving;
        let counting = |value: Value| counters.iter().copied().find(|counter| counter.phi == value);
        let walk = match function[moving].op {
            Op::Binary { op: BinaryOp::Mul, lhs, rhs, .. } => {
                let (index, width) =
                    if self.is_invariant(function, lhs) { (rhs, lhs) } else { (lhs, rhs) };
                let counter = counting(index).filter(|_| self.is_invariant(function, width))?;
                Walk { counter, width: Some(width) }
            }
            _ if takes_a_multiplication(stride) => Walk { counter: counting(moving)?, width: None },
            _ => return None,
        };
        let home = function.block_of(split.address)?;
        self.nest.dominators.dominates(home, self.nest.latch(self.id)).then_some(walk)
    }

    fn before_loop<'f>(&self, function: &'f mut Function, address: Value) -> Builder<'f> {
        let position = bottom(function, self.nest.preheader(self.id));
        let origin = function[address].origin.clone();
        Builder { function, position, origin }
    }

    fn fixed_part(&self, function: &mut Function, split: &SplitAddress) -> Value {
        let mut before_loop = self.before_loop(function, split.address);
        split.fixed.iter().fold(split.base, |sum, &term| advanced(&mut before_loop, sum, term))
    }

    fn step_instead(&self, function: &mut Function, split: &SplitAddress, walk: Walk) {
        let (preheader, latch) = (self.nest.preheader(self.id), self.nest.latch(self.id));
        let (Walk { counter, width }, stride) = (walk, split.moving.1);
        let origin = function[split.address].origin.clone();

        let base = self.fixed_part(function, split);
        let mut before_loop = self.before_loop(function, split.address);
        let bytes = counter.step.wrapping_mul(stride);
        let (start, step) = match width {
            Some(width) => (
                before_loop.binary(BinaryOp::Mul, width, counter.start),
                before_loop.binary_with(BinaryOp::Mul, width, bytes),
            ),
            None => (counter.start, before_loop.function.int(Type::I64, bytes)),
        };
        let first = advanced(&mut before_loop, base, (start, stride));

        let position = top(function, self.nest.loops[self.id].header);
        let entry = Op::Phi(vec![(preheader, first)]);
        let pointer = function.insert(position, entry, Type::Ptr, origin.clone());
        let position = bottom(function, latch);
        let next = advanced(&mut Builder { function, position, origin }, pointer, (step, 1));
        function.add_incoming(pointer, latch, next);
        function.replace(split.address, pointer);
    }
}

fn takes_a_multiplication(stride: i64) -> bool {
    stride != 0 && !matches!(stride >> stride.trailing_zeros(), 1 | 3 | 5 | 9)
}

/// On the way to the whole address, a part of it may lie outside the object.
fn advanced(builder: &mut Builder, base: Value, (value, times): Term) -> Value {
    let offset = if times == 1 { value } else { builder.binary_with(BinaryOp::Mul, value, times) };
    builder.insert(Op::PtrAdd { base, offset, inbounds: false }, Type::Ptr)
}
