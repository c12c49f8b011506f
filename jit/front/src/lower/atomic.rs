//! Atomic accesses. The IR has them only for integers and pointers, so anything else goes by its
//! bits, and an update that the processor has no instruction for is a compare-exchange loop.

use super::function::Lowering;
use super::place::Lvalue;
use super::{integer_type, value_type};
use crate::syntax::BinaryOperator;
use crate::typed::{Expression, ExpressionKind, Update};
use crate::types::Type;
use ir::{Access, Annotation, AtomicOp, BinaryOp, CastOp, Op, Order, Predicate, Value};

/// The type that an object is accessed as.
fn bits_type(ty: &Type) -> ir::Type {
    if ty.is_pointer() { ir::Type::Ptr } else { integer_type(ty.bytes()) }
}

impl Lowering<'_> {
    fn encode(&mut self, place: &Lvalue, value: Value) -> Value {
        let (ty, mut code) = (bits_type(&place.ty), self.at(place.span));
        match &place.ty {
            own if own.is_aggregate() => code.load(ty, value, Access::default()),
            own if own.is_float() => code.cast(CastOp::Bitcast, value, ty),
            _ => value,
        }
    }

    fn decode(&mut self, place: &Lvalue, bits: Value) -> Value {
        if place.ty.is_aggregate() {
            let record = self.scratch(&place.ty, place.span);
            self.at(place.span).store(record, bits, Access::default());
            record
        } else if place.ty.is_float() {
            self.at(place.span).cast(CastOp::Bitcast, bits, value_type(&place.ty))
        } else {
            bits
        }
    }

    fn load_bits(&mut self, place: &Lvalue, order: Order) -> Value {
        let access = Access { atomic: Some(order), ..self.access(place) };
        self.at(place.span).load(bits_type(&place.ty), place.address, access)
    }

    pub fn atomic_load(&mut self, place: &Lvalue, order: Order) -> Value {
        let bits = self.load_bits(place, order);
        if place.ty.is_scalar() {
            self.annotate(bits, Annotation::Read);
        }
        self.decode(place, bits)
    }

    pub fn atomic_store(&mut self, place: &Lvalue, value: Value, order: Order) {
        let (bits, access) =
            (self.encode(place, value), Access { atomic: Some(order), ..self.access(place) });
        self.at(place.span).store(place.address, bits, access);
    }

    pub fn exchange(&mut self, place: &Lvalue, value: Value, order: Order) -> Value {
        let bits = self.encode(place, value);
        let old = self.read_modify_write(place, AtomicOp::Xchg, bits, order);
        self.decode(place, old)
    }

    fn read_modify_write(
        &mut self,
        place: &Lvalue,
        op: AtomicOp,
        mut value: Value,
        order: Order,
    ) -> Value {
        let mut code = self.at(place.span);
        if code.function[value].ty == ir::Type::Ptr {
            value = code.cast(CastOp::PtrToInt, value, ir::Type::I64);
        }
        let update = Op::AtomicUpdate { op, address: place.address, value, order };
        let old = code.insert(update, integer_type(place.ty.bytes()));
        if place.ty.is_pointer() { code.cast(CastOp::IntToPtr, old, ir::Type::Ptr) } else { old }
    }

    /// Works on bits, and gives the old ones.
    pub fn compare_and_swap(
        &mut self,
        place: &Lvalue,
        expected: Value,
        new: Value,
        order: Order,
    ) -> Value {
        let swap = Op::CompareExchange { address: place.address, expected, new, order };
        self.at(place.span).insert(swap, bits_type(&place.ty))
    }

    /// Gives whether it stored, as a `_Bool`.
    pub fn compare_exchange(
        &mut self,
        place: &Lvalue,
        expected: &Lvalue,
        new: Value,
        order: Order,
    ) -> Value {
        let (new, span) = (self.encode(place, new), place.span);
        let hoped =
            self.at(expected.span).load(bits_type(&place.ty), expected.address, Access::default());
        let found = self.compare_and_swap(place, hoped, new, order);
        let condition = self.at(span).compare(Predicate::Eq, found, hoped);
        let [otherwise, then] =
            ["cmpxchg.failed", "cmpxchg.end"].map(|name| self.function.add_block(name));
        self.terminate_into(Op::Branch { condition, then, otherwise }, otherwise, span);
        self.at(expected.span).store(expected.address, found, Access::default());
        self.enter(then, span);
        self.at(span).cast(CastOp::ZExt, condition, ir::Type::I8)
    }

    /// Atomic arithmetic wraps (C17 7.17.7.5).
    pub fn atomic_update(&mut self, place: &Lvalue, update: &Update, order: Order) -> Value {
        let wrapped = std::mem::replace(&mut self.wraps, true);
        let result = match addend(&update.value).filter(|_| !place.ty.is_bool()) {
            Some((op, addend)) => {
                let (value, ty) = (self.value(addend), integer_type(place.ty.bytes()));
                let mut value = self.at(place.span).resize(value, ty, addend.ty.is_signed());
                if op == BinaryOperator::Subtract {
                    let zero = self.function.zero(ty);
                    value = self.at(place.span).binary(BinaryOp::Sub, zero, value);
                }
                let previous = self.read_modify_write(place, AtomicOp::Add, value, order);
                if update.yields_previous { previous } else { self.updated(update, previous) }
            }
            None => self.update_loop(place, update, order),
        };
        self.wraps = wrapped;
        result
    }

    fn update_loop(&mut self, place: &Lvalue, update: &Update, order: Order) -> Value {
        let (span, before, first) = (place.span, self.block, self.load_bits(place, Order::Relaxed));
        let [again, end] = ["atomic.retry", "atomic.end"].map(|name| self.function.add_block(name));
        self.enter(again, span);
        let hoped = self.at(span).insert(Op::Phi(vec![(before, first)]), bits_type(&place.ty));
        let previous = self.decode(place, hoped);
        let new = self.updated(update, previous);
        let bits = self.encode(place, new);
        let found = self.compare_and_swap(place, hoped, bits, order);
        let condition = self.at(span).compare(Predicate::Eq, found, hoped);
        self.function.add_incoming(hoped, self.block, found);
        self.terminate_into(Op::Branch { condition, then: end, otherwise: again }, end, span);
        if update.yields_previous { previous } else { new }
    }
}

/// What an update adds to or subtracts from an integer or a pointer, if that is all it does.
fn addend(value: &Expression) -> Option<(BinaryOperator, &Expression)> {
    use BinaryOperator::{Add, Subtract};
    match &value.kind {
        _ if value.ty.is_float() => None,
        ExpressionKind::Convert(inner) => addend(inner),
        ExpressionKind::Offset(base, bytes) if base.constant().is_none() => Some((Add, bytes)),
        ExpressionKind::Binary(op @ (Add | Subtract), _, operand) => Some((*op, operand)),
        _ => None,
    }
}
