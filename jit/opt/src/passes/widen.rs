//! Widening of `int` counters that index arrays.
//!
//! An address needs 64 bits, so `t[i]` sign-extends `i` on every iteration. If `i` cannot overflow,
//! a 64-bit counter takes the same values and needs no extension. This is the everyday profit from
//! signed overflow being undefined.
//!
//! An `unsigned` counter may wrap, as may any under `-fwrapv`, and is left alone.

use super::Context;
use super::support::nest::LoopNest;
use super::support::surgery::{bottom, top};
use base::measurement::Licence;
use ir::flow::LoopId;
use ir::*;

/// How many operations may lie between a counter and its extension.
const DEPTH: u32 = 3;

pub fn run(function: &mut Function, context: &Context) {
    LoopNest::visit(function, |function, nest| widen_counters(function, context, nest));
}

fn widen_counters(function: &mut Function, context: &Context, nest: &LoopNest) {
    for id in nest.innermost_first() {
        let widener = Widener { nest, id };
        for phi in function.phis(nest.loops[id].header).collect::<Vec<_>>() {
            if let Some(counter) = widener.counter(function, phi)
                && widener.is_extended(function, phi, DEPTH)
            {
                context.licensed(Licence::SignedOverflow, function, counter.phi, |it| {
                    format!("{it} counts in 64 bits")
                });
                widener.widen(function, counter);
            }
        }
    }
}

/// An `int` that cannot overflow, and moves by the same `step` on every iteration.
struct Counter {
    phi: Value,
    start: Value,
    next: Value,
    op: BinaryOp,
    step: Value,
}

struct Widener<'a> {
    nest: &'a LoopNest,
    id: LoopId,
}

impl Widener<'_> {
    fn counter(&self, function: &Function, phi: Value) -> Option<Counter> {
        let start = function.incoming(phi, self.nest.preheader(self.id))?;
        let next = function.incoming(phi, self.nest.latch(self.id))?;
        let Op::Binary { op, lhs, rhs, nsw: true } = function[next].op else { return None };
        let step = match op {
            BinaryOp::Add | BinaryOp::Sub if lhs == phi => rhs,
            BinaryOp::Add if rhs == phi => lhs,
            _ => return None,
        };
        let is_steady = self.nest.loops.is_invariant(function, self.id, step);
        (is_steady && function[phi].ty == Type::I32).then_some(Counter {
            phi,
            start,
            next,
            op,
            step,
        })
    }

    fn widen(&self, function: &mut Function, counter: Counter) {
        let Instruction { origin, name, .. } = function[counter.phi].clone();
        let start = self.extend(function, counter.start);
        let entry = vec![(self.nest.preheader(self.id), start)];
        let phi = function.insert(Position::Before(counter.phi), Op::Phi(entry), Type::I64, origin);
        if let Some(name) = name {
            function.set_name(phi, name);
        }
        let step = match function.as_int(counter.step) {
            Some(constant) => function.int(Type::I64, constant),
            None => self.extend(function, counter.step),
        };
        let next = function
            .before(counter.next)
            .insert(Op::Binary { op: counter.op, lhs: phi, rhs: step, nsw: true }, Type::I64);
        function.add_incoming(phi, self.nest.latch(self.id), next);
        // The narrow cycle is cut, so that each half goes when its other users have.
        function.set_op(counter.phi, Op::Phi(Vec::new()));
        self.replace(function, counter.next, next, DEPTH);
        self.replace(function, counter.phi, phi, DEPTH);
    }

    /// Moves the users of `narrow` over to `wide`, which is the same number.
    fn replace(&self, function: &mut Function, narrow: Value, wide: Value, depth: u32) {
        for user in function.users(narrow) {
            let mut op = function[user].op.clone();
            let is_arithmetic = depth > 0
                && self.is_exact_step(function, user, narrow)
                && self.is_extended(function, user, depth - 1);
            match op {
                Op::Cast { op: CastOp::SExt, .. } => function.replace(user, wide),
                Op::Compare { .. } | Op::Binary { .. }
                    if is_arithmetic
                        || matches!(op, Op::Compare { .. })
                            && self.rest_is_invariant(function, user, narrow) =>
                {
                    op.map_operands(|operand| {
                        if operand == narrow { wide } else { self.extend(function, operand) }
                    });
                    if is_arithmetic {
                        let widened = function.before(user).insert(op, Type::I64);
                        self.replace(function, user, widened, depth - 1);
                    } else {
                        function.set_op(user, op);
                    }
                }
                _ => {}
            }
        }
        if function.use_count(narrow) == 0 {
            return function.replace(narrow, wide);
        }
        let block = function.block_of(narrow).expect("it has not been replaced yet");
        let is_phi = matches!(function[narrow].op, Op::Phi(_));
        let position = if is_phi { top(function, block) } else { Position::Before(narrow) };
        let origin = function[narrow].origin.clone();
        let truncated = Builder { function, position, origin }.cast(CastOp::Trunc, wide, Type::I32);
        function.replace(narrow, truncated);
    }

    /// Whether `value`, or something computed exactly from it, is sign-extended.
    fn is_extended(&self, function: &Function, value: Value, depth: u32) -> bool {
        function.users(value).into_iter().any(|user| {
            matches!(function[user].op, Op::Cast { op: CastOp::SExt, .. })
                || depth > 0
                    && self.is_exact_step(function, user, value)
                    && self.is_extended(function, user, depth - 1)
        })
    }

    fn is_exact_step(&self, function: &Function, user: Value, value: Value) -> bool {
        use BinaryOp::*;
        matches!(function[user].op, Op::Binary { op: Add | Sub | Mul, nsw: true, .. })
            && self.rest_is_invariant(function, user, value)
    }

    /// Whether `user` is in the loop, and its operands other than `value` are not.
    fn rest_is_invariant(&self, function: &Function, user: Value, value: Value) -> bool {
        let is_outside = |it| self.nest.loops.is_invariant(function, self.id, it);
        !is_outside(user)
            && function[user].op.operands().into_iter().all(|it| it == value || is_outside(it))
    }

    /// An invariant value, extended once before the loop.
    fn extend(&self, function: &mut Function, value: Value) -> Value {
        let position = bottom(function, self.nest.preheader(self.id));
        let origin = function[function.terminator(self.nest.preheader(self.id))].origin.clone();
        Builder { function, position, origin }.cast(CastOp::SExt, value, Type::I64)
    }
}
