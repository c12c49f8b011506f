//! Strength reduction: an address that steps, in place of one that is multiplied out.
//!
//! Walking down a column, `m[i][j]` is at `base + i * 800`. Since `i` grows by a constant, so does the
//! address, and a pointer that is advanced by 800 takes the same values. Wrapping changes nothing, so
//! no licence is needed.
//!
//! Each such pointer takes a register. So this is done only in an innermost loop without calls, for
//! a few addresses that every iteration computes, and only where a shift or a `lea` would not do.

use super::Context;
use super::support::nest::LoopNest;
use super::support::surgery::{bottom, top};
use crate::analysis::Induction;
use ir::flow::LoopId;
use ir::*;

const MOST_POINTERS: usize = 2;

/// The instruction `address`, which is `base + counter * stride`.
struct Walk {
    address: Value,
    base: Value,
    counter: Induction,
    stride: i64,
}

pub fn run(function: &mut Function, context: &Context) {
    LoopNest::visit(function, |function, nest| {
        for id in nest.innermost_first().filter(|&id| nest.loops[id].height == 0) {
            for walk in walks(function, nest, id) {
                context.passed(function, walk.address, |it| {
                    format!("the address of {it} is advanced, and not multiplied out")
                });
                step_instead(function, nest, id, walk);
            }
        }
    });
}

fn walks(function: &Function, nest: &LoopNest, id: LoopId) -> Vec<Walk> {
    let (counters, mut walks) = (Induction::all(function, &nest.loops, id), Vec::new());
    for address in nest.instructions(function, id) {
        let (base, offset) = match function[address].op {
            Op::Call(_) => return Vec::new(),
            Op::PtrAdd { base, offset, .. } => (base, offset),
            _ => continue,
        };
        let Op::Binary { op: BinaryOp::Mul, lhs, rhs, .. } = function[offset].op else { continue };
        let always_runs = |block| nest.dominators.dominates(block, nest.latch(id));
        if let Some(&counter) = counters.iter().find(|counter| counter.phi == lhs)
            && let Some(stride) = function.as_int(rhs).filter(|&it| takes_a_multiplication(it))
            && nest.loops.is_invariant(function, id, base)
            && function.block_of(address).is_some_and(always_runs)
        {
            walks.push(Walk { address, base, counter, stride });
        }
    }
    if walks.len() <= MOST_POINTERS { walks } else { Vec::new() }
}

fn takes_a_multiplication(stride: i64) -> bool {
    stride != 0 && !matches!(stride >> stride.trailing_zeros(), 1 | 3 | 5 | 9)
}

fn step_instead(function: &mut Function, nest: &LoopNest, id: LoopId, walk: Walk) {
    let (preheader, latch) = (nest.preheader(id), nest.latch(id));
    let origin = function[walk.address].origin.clone();
    let advanced = |base, offset| Op::PtrAdd { base, offset, inbounds: false };

    let position = bottom(function, preheader);
    let mut before_loop = Builder { function, position, origin: origin.clone() };
    let distance = before_loop.binary_with(BinaryOp::Mul, walk.counter.start, walk.stride);
    let first = before_loop.insert(advanced(walk.base, distance), Type::Ptr);

    let (position, entry) = (top(function, nest.loops[id].header), vec![(preheader, first)]);
    let pointer = function.insert(position, Op::Phi(entry), Type::Ptr, origin.clone());
    let step = function.int(Type::I64, walk.counter.step.wrapping_mul(walk.stride));
    let next = function.insert(bottom(function, latch), advanced(pointer, step), Type::Ptr, origin);
    function.add_incoming(pointer, latch, next);
    function.replace(walk.address, pointer);
}
