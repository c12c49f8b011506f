//! Expressions as conditions. `&&`, `||` and `?:` become branches and phis, never memory.

use super::expression::by_kind;
use super::function::Lowering;
use super::value_type;
use crate::syntax::BinaryOperator;
use crate::syntax::BinaryOperator::*;
use crate::typed::{Expression, ExpressionKind, TemporaryId};
use crate::types::{Integer, Type};
use base::source::Span;
use ir::{Block, CastOp, Op, Predicate, Value};

impl Lowering<'_> {
    /// Goes to `then` or `otherwise`, and carries on lowering in `next`.
    pub fn branch(&mut self, test: &Expression, then: Block, otherwise: Block, next: Block) {
        match &without_widening(test).kind {
            _ if let Some(truth) = test.truth() => {
                self.expose(test);
                self.terminate_into(Op::Jump(if truth { then } else { otherwise }), next, test.span)
            }
            ExpressionKind::Binary(op @ (And | Or), left, right) => {
                self.short_circuit(*op, left, if *op == And { otherwise } else { then });
                self.branch(right, then, otherwise, next);
            }
            ExpressionKind::Binary(Equal, left, zero)
                if zero.truth() == Some(false) && is_truth(left) =>
            {
                self.branch(left, otherwise, then, next)
            }
            _ => {
                let condition = self.sequenced(|it| it.truth(test));
                self.terminate_into(Op::Branch { condition, then, otherwise }, next, test.span);
            }
        }
    }

    /// Goes to `decided` if the left operand settles `&&` or `||`, and otherwise carries on.
    fn short_circuit(&mut self, op: BinaryOperator, left: &Expression, decided: Block) {
        let right = self.function.add_block(if op == And { "land.rhs" } else { "lor.rhs" });
        let (then, otherwise) = if op == And { (right, decided) } else { (decided, right) };
        self.branch(left, then, otherwise, right);
    }

    fn logical_end(&mut self, op: BinaryOperator) -> Block {
        self.function.add_block(if op == And { "land.end" } else { "lor.end" })
    }

    pub fn logical(
        &mut self,
        op: BinaryOperator,
        left: &Expression,
        right: &Expression,
        span: Span,
    ) -> Value {
        let (end, int) = (self.logical_end(op), Integer::Int.into());
        self.short_circuit(op, left, end);
        let last = self.truth_as(right, &int);
        let decided = self.function.int(ir::Type::I32, (op == Or).into());
        let early = self.function.predecessors(end).iter().map(|&from| (from, decided));
        let incoming = early.chain([(self.block, last)]).collect();
        self.enter(end, span);
        self.at(span).insert(Op::Phi(incoming), ir::Type::I32)
    }

    /// `&&` or `||` as a statement.
    pub fn logical_effect(&mut self, expression: &Expression) {
        if let ExpressionKind::Binary(op, left, right) = &expression.kind {
            let end = self.logical_end(*op);
            self.short_circuit(*op, left, end);
            self.effect(right);
            self.enter(end, expression.span);
        }
    }

    /// Whether a scalar is not zero, as an `i1`.
    fn truth(&mut self, test: &Expression) -> Value {
        let test = without_widening(test);
        let (op, ty, lhs, rhs) = match &test.kind {
            ExpressionKind::Binary(op, left, right) if op.compares() => {
                let operands = self.both(left, right, true);
                self.check_comparison(*op, operands, test.span);
                (*op, &left.ty, operands[0], operands[1])
            }
            _ => (NotEqual, &test.ty, self.value(test), self.function.zero(value_type(&test.ty))),
        };
        self.at(test.span).compare(predicate(op, ty), lhs, rhs)
    }

    /// Whether a scalar is not zero, as the 0 or 1 of an integer type.
    pub fn truth_as(&mut self, test: &Expression, ty: &Type) -> Value {
        if let Some(truth) = test.truth() {
            self.expose(test);
            return self.function.int(value_type(ty), truth.into());
        }
        let truth = self.truth(test);
        self.at(test.span).cast(CastOp::ZExt, truth, value_type(ty))
    }

    /// Lowers each arm of a `?:` in its own branch. Gives what each gave, and the block it ended in.
    pub fn either<T>(
        &mut self,
        [test, first, second]: &[Expression; 3],
        mut lower: impl FnMut(&mut Self, &Expression) -> T,
    ) -> [(Block, T); 2] {
        let [then, otherwise, end] =
            ["cond.true", "cond.false", "cond.end"].map(|name| self.function.add_block(name));
        self.branch(test, then, otherwise, then);
        [(first, otherwise), (second, end)].map(|(arm, next)| {
            let result = lower(self, arm);
            let from = self.block;
            self.terminate_into(Op::Jump(end), next, arm.span);
            (from, result)
        })
    }

    pub fn conditional(&mut self, parts: &[Expression; 3], ty: &Type, span: Span) -> Value {
        let is_unbound = |extent: &TemporaryId| !self.temporaries.contains_key(extent);
        let extents: Vec<_> = ty.extents().filter(is_unbound).collect();
        // A length in the result's type can be computed in one arm, so it is joined like the value.
        let arms = self.either(parts, |lowering, arm| {
            let (value, unknown) = (lowering.value(arm), lowering.function.undef(ir::Type::I64));
            let lengths =
                extents.iter().map(|it| lowering.temporaries.remove(it).unwrap_or(unknown));
            (value, lengths.collect::<Vec<_>>())
        });
        for (index, extent) in extents.into_iter().enumerate() {
            let incoming =
                arms.iter().map(|(from, (_, lengths))| (*from, lengths[index])).collect();
            let length = self.at(span).insert(Op::Phi(incoming), ir::Type::I64);
            self.temporaries.insert(extent, length);
        }
        let incoming = arms.map(|(from, (value, _))| (from, value));
        if ty.is_void() {
            return self.nothing();
        }
        self.at(span).insert(Op::Phi(incoming.into()), value_type(ty))
    }
}

/// Peels off conversions that cannot turn a true value into a false one.
fn without_widening(test: &Expression) -> &Expression {
    match &test.kind {
        ExpressionKind::Convert(inner)
            if test.ty.is_bool()
                || (test.ty.is_integer()
                    && inner.ty.is_integer()
                    && test.ty.bytes() >= inner.ty.bytes()) =>
        {
            without_widening(inner)
        }
        _ => test,
    }
}

/// Whether this is a condition already, so that `!` only has to swap its targets.
fn is_truth(expression: &Expression) -> bool {
    let kind = &without_widening(expression).kind;
    matches!(kind, ExpressionKind::Binary(op, ..) if op.compares() || matches!(op, And | Or))
}

fn predicate(op: BinaryOperator, ty: &Type) -> Predicate {
    use Predicate::*;
    match op {
        Less => by_kind(ty, Olt, Slt, Ult),
        LessOrEqual => by_kind(ty, Ole, Sle, Ule),
        Greater => by_kind(ty, Ogt, Sgt, Ugt),
        GreaterOrEqual => by_kind(ty, Oge, Sge, Uge),
        Equal => by_kind(ty, Oeq, Eq, Eq),
        _ => by_kind(ty, Une, Ne, Ne),
    }
}
