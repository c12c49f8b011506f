//! Removing a loop's exit that no well-defined run can take.
//!
//! `for (i = 0; i <= 4; i++) use(table[i]);` with four entries in the table reads past their end
//! before the test ever fails. A correct program must have left the loop some other way by then, so
//! the test is always true, and goes. The same holds if `i * 1000000000` would overflow first. The
//! incorrect program now has a loop with no end.
//!
//! gcc calls this `-faggressive-loop-optimizations`. It needs a counter with a constant start and
//! bound, and a fault in code that runs on every trip.

use super::Context;
use super::support::nest::LoopNest;
use super::support::surgery::narrow_terminator;
use crate::analysis::{ExitTest, Induction, Interval, object_accessed};
use base::measurement::Licence;
use ir::flow::LoopId;
use ir::*;

/// How many operations are looked through on the way to a counter.
const DEPTH: u32 = 4;

pub fn run(function: &mut Function, context: &Context) {
    LoopNest::visit(function, |function, nest| {
        let mut lost = Vec::new();
        for id in nest.innermost_first() {
            for (test, _) in nest.loops.exits(function, id) {
                lost.extend(
                    fault_before(function, context, nest, id, test).map(|it| (id, test, it)),
                );
            }
        }
        for (id, test, (licence, fault)) in lost {
            let ways = function.successors(test);
            let Some(&inside) = ways.iter().find(|&&it| nest.loops.contains(id, it)) else {
                continue;
            };
            context.licensed(licence, function, function.terminator(test), |it| {
                let deed =
                    if licence == Licence::OutOfBounds { "leave its array" } else { "overflow" };
                format!(
                    "the loop loses its exit: {} would {deed} before {it} ends it",
                    context.describe(function, fault)
                )
            });
            narrow_terminator(function, test, Op::Jump(inside));
        }
    });
}

/// An instruction that is undefined by the time that the loop would leave at `test`.
fn fault_before(
    function: &Function,
    context: &Context,
    nest: &LoopNest,
    id: LoopId,
    test: Block,
) -> Option<(Licence, Value)> {
    let runs_before = |block, other| nest.dominators.dominates(block, other);
    if !runs_before(test, nest.latch(id)) {
        return None;
    }
    let trips = ExitTest::of(function, &nest.loops, id, test)?.constant_length(function)?;
    let inductions = Induction::all(function, &nest.loops, id);
    for &block in nest.loops.blocks(id).iter().filter(|&&it| runs_before(it, nest.latch(id))) {
        // Code after the test runs once less than the test does.
        let Some(number) = trips.checked_sub(if runs_before(block, test) { 1 } else { 2 }) else {
            continue;
        };
        let last = Trip { function, inductions: &inductions, number };
        for instruction in function.instructions(block) {
            if last.leaves_its_object(context, instruction) == Some(true) {
                return Some((Licence::OutOfBounds, instruction));
            }
            if last.overflows(instruction) {
                return Some((Licence::SignedOverflow, instruction));
            }
        }
    }
    None
}

/// One trip through a loop, in which whatever is computed from its counters is known.
struct Trip<'a> {
    function: &'a Function,
    inductions: &'a [Induction],
    /// Counted from 0.
    number: u64,
}

impl Trip<'_> {
    fn overflows(&self, instruction: Value) -> bool {
        let Instruction { op, ty, .. } = &self.function[instruction];
        matches!(op, Op::Binary { nsw: true, .. })
            && self.exact(instruction, DEPTH).is_some_and(|it| !Interval::full(*ty).contains(it))
    }

    fn leaves_its_object(&self, context: &Context, instruction: Value) -> Option<bool> {
        let (location, size) = object_accessed(self.function, context.unit, instruction)?;
        let mut offset = location.address.offset;
        for term in &location.address.terms {
            offset = offset
                .wrapping_add((self.value(term.index, DEPTH)? as i64).wrapping_mul(term.scale));
        }
        Some(
            !location.address.terms.is_empty()
                && (offset < 0 || offset > size - location.size()?),
        )
    }

    /// What `value` is on this trip, if that fits its type.
    fn value(&self, value: Value, depth: u32) -> Option<i128> {
        self.exact(value, depth).filter(|&it| Interval::full(self.function[value].ty).contains(it))
    }

    /// The same, as on paper.
    fn exact(&self, value: Value, depth: u32) -> Option<i128> {
        let operand = |it| self.value(it, depth.checked_sub(1)?);
        match self.function[value].op {
            Op::Int(int) => Some(int.into()),
            Op::Phi(_) => {
                let Induction { start, step, .. } =
                    *self.inductions.iter().find(|it| it.phi == value)?;
                let travelled = i128::from(step).checked_mul(self.number.into())?;
                travelled.checked_add(self.function.as_int(start)?.into())
            }
            Op::Cast { op: CastOp::SExt, value } => operand(value),
            Op::Cast { op: CastOp::ZExt, value } => operand(value).filter(|&it| it >= 0),
            Op::Binary { op: BinaryOp::Add, lhs, rhs, .. } => Some(operand(lhs)? + operand(rhs)?),
            Op::Binary { op: BinaryOp::Sub, lhs, rhs, .. } => Some(operand(lhs)? - operand(rhs)?),
            Op::Binary { op: BinaryOp::Mul, lhs, rhs, .. } => Some(operand(lhs)? * operand(rhs)?),
            _ => None,
        }
    }
}
