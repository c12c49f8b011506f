//! The builtins that the checker could not spell out with operators.

use super::bit_field::extract;
use super::expression::binary_op;
use super::function::Lowering;
use super::{integer_type, value_type};
use crate::syntax::BinaryOperator;
use crate::typed::{Expression, Intrinsic};
use crate::types::{Integer, Type};
use base::source::Span;
use ir::Type::{I1, I8, I64, Ptr};
use ir::{BinaryOp, Builder, CastOp, Op, Order, Predicate, Value};

/// What `alloca` aligns to, so that it suits any type.
const ALLOCA_ALIGNMENT: u32 = 16;

impl Lowering<'_> {
    pub fn intrinsic(
        &mut self,
        which: Intrinsic,
        operands: &[Expression],
        ty: &Type,
        span: Span,
    ) -> Value {
        let objects = operands.iter().take_while(|operand| operand.is_designator()).count();
        let places: Vec<_> = operands[..objects].iter().map(|object| self.place(object)).collect();
        let values: Vec<_> =
            operands[objects..].iter().map(|operand| self.value(operand)).collect();
        let op = match which {
            Intrinsic::Unary(op) => Op::Unary { op, value: values[0] },
            Intrinsic::Narrow(width) => {
                return extract(&mut self.at(span), values[0], 0, width, ty.is_signed());
            }
            Intrinsic::Mark(mark, amount) => {
                return self.mark(values[0], ir::Annotation::Mark(mark, amount), span);
            }
            Intrinsic::Bits => Op::Cast { op: CastOp::Bitcast, value: values[0] },
            Intrinsic::VaStart => Op::VaStart(values[0]),
            Intrinsic::Fence(order) => Op::Fence(order),
            Intrinsic::SignalFence => Op::Barrier { inputs: Vec::new(), clobbers_memory: true },
            Intrinsic::Overflows(op, target) => {
                let operands = [0, 1].map(|index| (values[index], &operands[index].ty));
                let overflows = overflows(&mut self.at(span), op, operands, target);
                return self.at(span).cast(CastOp::ZExt, overflows, I8);
            }
            Intrinsic::IsConstantEvaluated => return self.function.zero(I8),
            Intrinsic::Unreachable | Intrinsic::Trap => {
                self.terminate(
                    if let Intrinsic::Trap = which { Op::Trap } else { Op::Unreachable },
                    span,
                );
                return self.nothing();
            }
            Intrinsic::Alloca => {
                let grow =
                    Op::DynamicAlloca { size: values[0], align: ALLOCA_ALIGNMENT, variable: None };
                let address = self.at(span).insert(grow, Ptr);
                self.auto_fill(address, values[0], &Type::void(), span);
                return address;
            }
            Intrinsic::VaArg => return self.va_arg(values[0], ty, span),
            Intrinsic::AtomicLoad(order) => return self.atomic_load(&places[0], order),
            Intrinsic::AtomicStore(order) => {
                self.atomic_store(&places[0], values[0], order);
                return self.nothing();
            }
            Intrinsic::Exchange(order) => return self.exchange(&places[0], values[0], order),
            Intrinsic::CompareAndSwap => {
                return self.compare_and_swap(&places[0], values[0], values[1], Order::SeqCst);
            }
            Intrinsic::CompareExchange(order) => {
                return self.compare_exchange(&places[0], &places[1], values[0], order);
            }
        };
        self.at(span).insert(op, value_type(ty))
    }
}

/// Whether the exact result lies outside `target`, as an `i1`.
fn overflows(
    code: &mut Builder,
    op: BinaryOperator,
    operands: [(Value, &Type); 2],
    target: Integer,
) -> Value {
    let op = binary_op(op, &target.into());
    if target.bytes() >= 4 && operands.iter().all(|(_, ty)| ty.integer() == Some(target)) {
        let [(lhs, _), (rhs, _)] = operands;
        return code.insert(Op::Overflows { op, signed: target.is_signed(), lhs, rhs }, I1);
    }
    // The exact result is worked out in two words, of which the higher is mostly sign.
    let [left, right] = operands.map(|(value, ty)| {
        let low = code.resize(value, I64, ty.is_signed());
        Wide { low, high: sign(code, low, ty.is_signed()) }
    });
    let exact =
        if op == BinaryOp::Mul { left.times(code, right) } else { left.combine(code, op, right) };
    let narrow = code.resize(exact.low, integer_type(target.bytes()), false);
    let low = code.resize(narrow, I64, target.is_signed());
    let high = sign(code, low, target.is_signed());
    let lost = [(low, exact.low), (high, exact.high)]
        .map(|(kept, exact)| code.binary(BinaryOp::Xor, kept, exact));
    let (lost, zero) = (code.binary(BinaryOp::Or, lost[0], lost[1]), code.function.zero(I64));
    code.compare(Predicate::Ne, lost, zero)
}

/// The word that extends `low`.
fn sign(code: &mut Builder, low: Value, signed: bool) -> Value {
    if signed { code.binary_with(BinaryOp::AShr, low, 63) } else { code.function.zero(I64) }
}

/// A 128-bit integer.
#[derive(Clone, Copy)]
struct Wide {
    low: Value,
    high: Value,
}

impl Wide {
    /// Adds or subtracts.
    fn combine(self, code: &mut Builder, op: BinaryOp, other: Wide) -> Wide {
        let carry = unsigned_overflow(code, op, self.low, other.low);
        let high = code.binary(op, self.high, other.high);
        Wide { low: code.binary(op, self.low, other.low), high: code.binary(op, high, carry) }
    }

    /// Multiplies two extended words. A product too large for any type only stays too large.
    fn times(self, code: &mut Builder, other: Wide) -> Wide {
        let [left, right] = [self, other].map(|it| it.negated_if(code, it.high).low);
        let high = unsigned_overflow(code, BinaryOp::Mul, left, right);
        let high = code.binary_with(BinaryOp::Shl, high, 1);
        let is_negative = code.binary(BinaryOp::Xor, self.high, other.high);
        Wide { low: code.binary(BinaryOp::Mul, left, right), high }.negated_if(code, is_negative)
    }

    /// `mask` is all ones to negate, and zero not to.
    fn negated_if(self, code: &mut Builder, mask: Value) -> Wide {
        let [low, high] = [self.low, self.high].map(|word| code.binary(BinaryOp::Xor, word, mask));
        Wide { low, high }.combine(code, BinaryOp::Sub, Wide { low: mask, high: mask })
    }
}

/// 1 or 0, as a word.
fn unsigned_overflow(code: &mut Builder, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
    let overflows = code.insert(Op::Overflows { op, signed: false, lhs, rhs }, I1);
    code.cast(CastOp::ZExt, overflows, I64)
}
