//! Induction variables, and the proof that a loop ends.

use super::{Address, Interval, KnownRanges};
use ir::flow::{Dominators, LoopId, Loops};
use ir::*;

/// A header phi that grows by a constant on every iteration.
#[derive(Clone, Copy)]
pub struct Induction {
    pub phi: Value,
    pub start: Value,
    /// The instruction that adds the step.
    pub next: Value,
    pub step: i64,
    /// Wrapping round would be undefined.
    pub never_wraps: bool,
}

impl Induction {
    pub fn of(function: &Function, phi: Value) -> Option<Induction> {
        let Op::Phi(incoming) = &function[phi].op else { return None };
        let &[(_, one), (_, other)] = &incoming[..] else { return None };
        [(one, other), (other, one)].into_iter().find_map(|(start, next)| {
            let (from, step, never_wraps) = match function[next].op {
                Op::Binary { op: BinaryOp::Add, lhs, rhs, nsw } => (lhs, rhs, nsw),
                Op::PtrAdd { base, offset, inbounds } => (base, offset, inbounds),
                _ => return None,
            };
            let step = function.as_int(step).filter(|&step| step != 0 && from == phi)?;
            Some(Induction { phi, start, next, step, never_wraps })
        })
    }

    /// The induction variables of a loop.
    pub fn all(function: &Function, loops: &Loops, id: LoopId) -> Vec<Induction> {
        let found = function.phis(loops[id].header).filter_map(|phi| Induction::of(function, phi));
        let from_latch = |it: &Induction| {
            loops[id].latches.iter().all(|&latch| function.incoming(it.phi, latch) == Some(it.next))
        };
        found.filter(from_latch).collect()
    }
}

/// A test, made on every iteration, that keeps a loop going while `counter predicate bound`.
pub struct ExitTest {
    induction: Induction,
    /// The induction variable, before or after its step.
    counter: Value,
    predicate: Predicate,
    bound: Value,
}

/// A number of iterations: the unsigned distance from `low` to `high`, plus `extra`.
#[derive(Clone, Copy)]
pub struct TripCount {
    pub high: Value,
    pub low: Value,
    pub extra: i64,
}

impl ExitTest {
    /// Reads the branch that ends `block`, if it can leave the loop.
    pub fn of(function: &Function, loops: &Loops, id: LoopId, block: Block) -> Option<ExitTest> {
        let Op::Branch { condition, then, .. } = function[function.terminator(block)].op else {
            return None;
        };
        let Op::Compare { predicate, lhs, rhs } = function[condition].op else { return None };
        if function.successors(block).iter().all(|&next| loops.contains(id, next)) {
            return None;
        }
        let predicate = if loops.contains(id, then) { predicate } else { predicate.negated()? };
        let inductions = Induction::all(function, loops, id);
        let readings = [(lhs, predicate, rhs), (rhs, predicate.swapped(), lhs)];
        readings.into_iter().find_map(|(counter, predicate, bound)| {
            let induction =
                *inductions.iter().find(|it| it.phi == counter || it.next == counter)?;
            loops.is_invariant(function, id, bound).then_some(ExitTest {
                induction,
                counter,
                predicate,
                bound,
            })
        })
    }

    /// How often the loop runs, if this test at its bottom is its only exit.
    pub fn length(&self, function: &Function, on_entry: &KnownRanges) -> Option<TripCount> {
        let Induction { start, next, step, never_wraps, .. } = self.induction;
        let is_inclusive = self.predicate.holds_when_equal();
        let (high, low) = if step > 0 { (self.bound, start) } else { (start, self.bound) };
        let is_counted = matches!(step, 1 | -1)
            && function[start].ty.is_integer()
            && self.must_fail(function)
            && (!is_inclusive || never_wraps && self.predicate.is_signed());
        // The body runs once before the first test, so the start must have passed it too.
        let is_ahead = matches!(function[self.bound].op,
            Op::Binary { op: BinaryOp::Add, lhs, rhs, nsw: true }
                if lhs == start && function.as_int(rhs).is_some_and(|it| it.signum() == step));
        let starts_inside = || {
            is_ahead && self.predicate.is_signed()
                || on_entry.decide(self.predicate, start, self.bound) == Some(true)
        };
        let tests_old_value = self.counter != next;
        let is_known = tests_old_value && self.predicate == Predicate::Ne || starts_inside();
        let extra = i64::from(is_inclusive) + i64::from(tests_old_value);
        (is_counted && is_known).then_some(TripCount { high, low, extra })
    }

    /// How often the test is made, the failure included, if the counter's start and bound say.
    pub fn constant_length(&self, function: &Function) -> Option<u64> {
        use Predicate::*;
        let Induction { start, next, step, .. } = self.induction;
        let ty = function[start].ty;
        let (start, bound, room) = if ty == Type::Ptr {
            let distance =
                Address::of(function, start).distance_to(&Address::of(function, self.bound))?;
            (0, distance.into(), Interval::full(Type::I32))
        } else if self.predicate.is_signed() || self.predicate == Ne {
            (
                function.as_int(start)?.into(),
                function.as_int(self.bound)?.into(),
                Interval::full(ty),
            )
        } else {
            let read = |value| Some(i128::from(ty.unsigned(function.as_int(value)?)));
            (read(start)?, read(self.bound)?, Interval { low: 0, high: ty.unsigned(-1).into() })
        };
        let step = i128::from(step);
        let first: i128 = if self.counter == next { start + step } else { start };
        // How far the counter must go, in its own direction, for the test to fail.
        let distance = match self.predicate {
            Slt | Ult if step > 0 => bound - first,
            Sle | Ule if step > 0 => bound - first + 1,
            Sgt | Ugt if step < 0 => first - bound,
            Sge | Uge if step < 0 => first - bound + 1,
            Ne if (bound - first) % step == 0 && (bound - first) / step >= 0 => {
                (bound - first).abs()
            }
            _ => return None,
        };
        let passes = (distance.max(0) + step.abs() - 1) / step.abs();
        let never_wraps = room.contains(first) && room.contains(first + passes * step);
        u64::try_from(passes + 1).ok().filter(|_| never_wraps)
    }

    fn must_fail(&self, function: &Function) -> bool {
        use Predicate::*;
        let Induction { step, never_wraps, .. } = self.induction;
        let is_far_from_the_edge =
            function.as_int(self.bound).zip(step.checked_abs()).is_some_and(|(bound, stride)| {
                let limit = (function[self.bound].ty.unsigned(-1) >> 1) as i64;
                (stride..=limit - stride).contains(&bound)
            });
        match self.predicate {
            Eq => true,
            Ne => never_wraps || step % 2 != 0,
            Slt | Ult => step == 1 || step > 0 && (never_wraps || is_far_from_the_edge),
            Sgt | Ugt => step == -1 || step < 0 && (never_wraps || is_far_from_the_edge),
            Sle | Ule => step > 0 && (never_wraps || is_far_from_the_edge),
            Sge | Uge => step < 0 && (never_wraps || is_far_from_the_edge),
            _ => false,
        }
    }
}

/// Whether the loop is sure to stop going round. Its inner loops are a separate question.
pub fn is_finite(function: &Function, dominators: &Dominators, loops: &Loops, id: LoopId) -> bool {
    let always_runs = |block| loops[id].latches.iter().all(|&it| dominators.dominates(block, it));
    let is_way_out = |from| function.successors(from).into_iter().any(|to| !loops.contains(id, to));
    let above_latch =
        std::iter::successors(Some(loops[id].latches[0]), |&it| dominators.parent(it));
    above_latch.take_while(|&it| loops.contains(id, it)).any(|from| {
        is_way_out(from)
            && always_runs(from)
            && ExitTest::of(function, loops, id, from).is_some_and(|it| it.must_fail(function))
    })
}
