//! Recognizing loops that only fill, copy or count.
//!
//! A loop that stores one byte pattern into each element is a `memset`; one that copies between
//! different objects is a `memcpy`; and a counter's final value follows from the number of
//! iterations. The work is done ahead of the loop, which is left for
//! [`dead_loops`](super::dead_loops). So a scrub written as a loop is no safer than a `memset`.
//!
//! It declines a loop of several blocks, with any other effect, or whose length is not known on entry.

use super::Context;
use super::support::nest::LoopNest;
use super::support::surgery::bottom;
use crate::analysis::{
    Address, Aliases, ExitTest, Induction, KnownRanges, Location, Term, TripCount, effects,
};
use base::measurement::AliasVerdict;
use ir::flow::LoopId;
use ir::*;

/// How many operations may lie between a counter and the term of a sum.
const DEEPEST_TERM: u32 = 4;

/// A loop of one block that runs a known number of times.
struct Counted<'a> {
    nest: &'a LoopNest,
    id: LoopId,
    length: TripCount,
    inductions: Vec<Induction>,
}

pub fn run(function: &mut Function, context: &Context) {
    LoopNest::visit(function, |function, nest| recognize(function, context, nest));
}

fn recognize(function: &mut Function, context: &Context, nest: &LoopNest) {
    let aliases = context.aliases(function, &nest.cfg);
    for id in nest.innermost_first() {
        let Some(counted) = Counted::new(function, nest, id) else { continue };
        let mut effectful = nest.instructions(function, id);
        effectful.retain(|&it| {
            let effects = effects(function, context.unit, it);
            effects.may_fault || effects.has_side_effect()
        });
        // The C library's own `memset` must not be told to call itself.
        let may_call = context.flags.builtins
            && !matches!(&*context.unit.symbols[function.symbol].name, "memset" | "memcpy");
        let is_emptied = match effectful[..] {
            [] => true,
            [store] => may_call && counted.fill(function, context, store).is_some(),
            [load, store] => {
                may_call && counted.copy(function, context, &aliases, load, store).is_some()
            }
            _ => false,
        };
        if is_emptied {
            counted.compute_sums(function, context);
            counted.compute_final_values(function, context);
        }
    }
}

impl<'a> Counted<'a> {
    fn new(function: &Function, nest: &'a LoopNest, id: LoopId) -> Option<Counted<'a>> {
        let &[block] = nest.loops.blocks(id) else { return None };
        let on_entry = KnownRanges::at(function, nest.preheader(id), Some(&nest.dominators));
        let length = ExitTest::of(function, &nest.loops, id, block)?.length(function, &on_entry)?;
        Some(Counted { nest, id, length, inductions: Induction::all(function, &nest.loops, id) })
    }

    fn fill(&self, function: &mut Function, context: &Context, store: Value) -> Option<()> {
        let Op::Store { value, .. } = function[store].op else { return None };
        let (to, size) = self.swept(function, &Location::written_by(function, store)?)?;
        let byte = match function[value].op {
            Op::Int(int)
                if int.to_le_bytes()[..size as usize].iter().all(|&it| it == int as u8) =>
            {
                function.int(Type::I8, int)
            }
            Op::Float(FloatBits(0)) => function.zero(Type::I8),
            _ if size == 1 && self.nest.loops.is_invariant(function, self.id, value) => value,
            _ => return None,
        };
        context.passed(function, store, |it| {
            format!("the loop that stores to {it} becomes a `memset`")
        });
        let mut builder = self.ahead(function, store);
        let (to, size) = (to.build(&mut builder), self.times(&mut builder, size));
        builder.effect(Op::MemSet { to, byte, size, volatile: false });
        function.remove(store);
        Some(())
    }

    fn copy(
        &self,
        function: &mut Function,
        context: &Context,
        aliases: &Aliases,
        load: Value,
        store: Value,
    ) -> Option<()> {
        let Op::Store { address, value, .. } = function[store].op else { return None };
        let Op::Load { address: source, .. } = function[load].op else { return None };
        let (to, size) = self.swept(function, &Location::written_by(function, store)?)?;
        let (from, _) = self.swept(function, &Location::read_by(function, load)?)?;
        let [target, source] = [address, source].map(|it| Location::anywhere(function, it));
        if value != load
            || function.use_count(load) > 1
            || aliases.alias(function, &target, &source).verdict != AliasVerdict::No
        {
            return None;
        }
        context.passed(function, store, |it| {
            format!("the loop that stores to {it} becomes a `memcpy`")
        });
        let mut builder = self.ahead(function, store);
        let (to, from) = (to.build(&mut builder), from.build(&mut builder));
        let size = self.times(&mut builder, size);
        builder.effect(Op::MemCopy { to, from, size, may_overlap: false, volatile: false });
        function.remove(store);
        function.remove(load);
        Some(())
    }

    /// The first address and the size of a plain access that moves on by its own size each time.
    fn swept(&self, function: &Function, location: &Location) -> Option<(Address, i64)> {
        let Location { address, access, .. } = location;
        let induction = |value| self.inductions.iter().find(|it| it.phi == value);
        let step = |value: Value| match induction(value) {
            Some(it) => (it.never_wraps || function[value].ty.bits() == 64).then_some(it.step),
            None => self.nest.loops.is_invariant(function, self.id, value).then_some(0),
        };
        let add_term =
            |sum: i64, term: &Term| sum.checked_add(step(term.index)?.checked_mul(term.scale)?);
        let stride = address.terms.iter().try_fold(step(address.base)?, add_term)?;
        let first =
            address.substituted(function, |value| induction(value).map_or(value, |it| it.start));
        (access.is_plain() && location.size() == Some(stride)).then_some((first, stride))
    }

    fn compute_final_values(&self, function: &mut Function, context: &Context) {
        for &Induction { phi, start, next, step, .. } in &self.inductions {
            for (value, undone) in [(next, 0), (phi, step)] {
                let mut users = function.users(value);
                users.retain(|&user| self.nest.loops.is_invariant(function, self.id, user));
                let ty = function[value].ty;
                if users.is_empty() || !ty.is_integer() {
                    continue;
                }
                context.passed(function, next, |it| {
                    format!("the last value of {it} is computed without the loop")
                });
                let mut builder = self.ahead(function, next);
                let distance = self.times(&mut builder, step);
                let distance = builder.binary_with(BinaryOp::Sub, distance, undone);
                let distance = builder.resize(distance, ty, false);
                let last = builder.binary(BinaryOp::Add, start, distance);
                for user in users {
                    function.replace_operand(user, value, last);
                }
            }
        }
    }

    /// `total += i`, a constant number of times, is an arithmetic series.
    fn compute_sums(&self, function: &mut Function, context: &Context) {
        let block = self.nest.loops[self.id].header;
        let test = ExitTest::of(function, &self.nest.loops, self.id, block);
        let Some(trips) = test.and_then(|it| it.constant_length(function)) else { return };
        for total in function.phis(block).collect::<Vec<_>>() {
            let [Some(start), Some(next)] =
                [self.nest.preheader(self.id), block].map(|it| function.incoming(total, it))
            else {
                continue;
            };
            let Op::Binary { op: BinaryOp::Add, lhs, rhs, .. } = function[next].op else {
                continue;
            };
            let added = [(lhs, rhs), (rhs, lhs)].into_iter().find(|it| it.0 == total);
            let series = added.and_then(|it| self.series(function, it.1, DEEPEST_TERM));
            let mut users = function.users(next);
            users.retain(|&user| self.nest.loops.is_invariant(function, self.id, user));
            let Some((first, step)) = series.filter(|it| it.1 != 0 && !users.is_empty()) else {
                continue;
            };
            context.passed(function, next, |it| {
                format!("the last value of {it} is computed without the loop")
            });
            let steps = (u128::from(trips) * u128::from(trips - 1) / 2) as i64;
            let sum = first.wrapping_mul(trips as i64).wrapping_add(step.wrapping_mul(steps));
            let last = self.ahead(function, next).binary_with(BinaryOp::Add, start, sum);
            for user in users {
                function.replace_operand(user, next, last);
            }
        }
    }

    /// What `value` is on the first trip and how much it grows with each, if both are constants.
    fn series(&self, function: &Function, value: Value, depth: u32) -> Option<(i64, i64)> {
        let of = |operand| self.series(function, operand, depth.checked_sub(1)?);
        let counter = |value| self.inductions.iter().find(|it| it.phi == value);
        match function[value].op {
            Op::Int(int) => Some((int, 0)),
            Op::Phi(_) => counter(value).and_then(|it| Some((function.as_int(it.start)?, it.step))),
            Op::Cast { op: CastOp::SExt, value } if counter(value)?.never_wraps => of(value),
            Op::Binary { op: BinaryOp::Add, lhs, rhs, .. } => {
                let (left, right) = (of(lhs)?, of(rhs)?);
                Some((left.0.wrapping_add(right.0), left.1.wrapping_add(right.1)))
            }
            Op::Binary { op: BinaryOp::Mul, lhs, rhs, .. } => {
                let ((first, step), factor) = (of(lhs)?, function.as_int(rhs)?);
                Some((first.wrapping_mul(factor), step.wrapping_mul(factor)))
            }
            _ => None,
        }
    }

    /// A builder at the end of the preheader, in the name of `instruction`.
    fn ahead<'f>(&self, function: &'f mut Function, instruction: Value) -> Builder<'f> {
        let (position, origin) =
            (bottom(function, self.nest.preheader(self.id)), function[instruction].origin.clone());
        Builder { function, position, origin }
    }

    /// `amount` times the number of iterations, as an `i64`.
    fn times(&self, builder: &mut Builder, amount: i64) -> Value {
        let TripCount { high, low, extra } = self.length;
        let [high, low] = [high, low].map(|it| builder.function.successor_of(it));
        let distance = builder.binary(BinaryOp::Sub, high, low);
        let distance = builder.resize(distance, Type::I64, false);
        let iterations = builder.binary_with(BinaryOp::Add, distance, extra);
        builder.binary_with(BinaryOp::Mul, iterations, amount)
    }
}
