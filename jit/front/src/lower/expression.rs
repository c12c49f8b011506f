//! Expressions as values: arithmetic, conversions and assignments.

use super::function::Lowering;
use super::initialize::Destination;
use super::place::Lvalue;
use super::sequencing::Operands;
use super::value_type;
use crate::constant::Number;
use crate::syntax::BinaryOperator;
use crate::typed::{Expression, ExpressionKind, Update};
use crate::types::Type;
use base::source::Span;
use ir::{Annotation, BinaryOp, CastOp, Op, UnaryOp, Value};

impl Lowering<'_> {
    /// The value of a scalar, or the address of an aggregate's bytes.
    pub fn value(&mut self, expression: &Expression) -> Value {
        use ExpressionKind::*;
        let (ty, span) = (&expression.ty, expression.span);
        match &expression.kind {
            Local(_) | Global(_) | Dereference(_) | Member(..) | CompoundLiteral(..)
            | Materialize(..) => self.address(expression),
            Constant(Number::Integer(value)) => self.function.int(value_type(ty), *value as i64),
            Constant(Number::Float(bits)) => self.function.float(value_type(ty), *bits),
            Dubious(number, _) => {
                self.expose(expression);
                self.value(&Expression::new(Constant(*number), ty.clone(), span))
            }
            Load(object) => self.load(object),
            Address(object) => {
                let address = self.address(object);
                if ty.is_reference() {
                    self.check_binding(address, object);
                }
                let address = self.confined(object, ty, address);
                self.released(expression, address)
            }
            Convert(operand) if ty.is_void() => {
                self.effect(operand);
                self.nothing()
            }
            Convert(operand) => {
                let value = self.conversion(operand, ty, span);
                self.check_conversion(value, &operand.ty, ty, span);
                self.released(expression, value)
            }
            Negate(operand) => self.negate(operand, span),
            Binary(op @ (BinaryOperator::And | BinaryOperator::Or), left, right) => {
                self.logical(*op, left, right, span)
            }
            Binary(op, ..) if op.compares() => self.truth_as(expression, ty),
            Binary(op, left, right) => self.arithmetic(*op, left, right, span),
            Offset(base, bytes) => {
                let operands = self.operands_in_c();
                let base = self.value(base);
                self.offset(base, bytes, operands, span)
            }
            Construct(_) => self.materialize(expression),
            Conditional(_) | Statements(..) | Full(_) if ty.is_aggregate() => {
                self.materialize(expression)
            }
            Full(inner) => self.full(span, |lowering| lowering.value(inner)),
            Initialize(object, value) => {
                self.initialize_object(object, value);
                self.nothing()
            }
            Repeat(index, parts) => {
                self.repeat(*index, parts, span);
                self.nothing()
            }
            Conditional(parts) => self.conditional(parts, ty, span),
            // The operand of `+=` and its kin comes first, as a temporary.
            Sequence(effects, result)
                if let ([operand @ Expression { kind: Bind(..), .. }], Update(update)) =
                    (&effects[..], &result.kind) =>
            {
                let mut operands = self.operands_in_c();
                self.effect(operand);
                self.end_operand(&mut operands);
                self.update(update, operands)
            }
            Sequence(effects, result) => {
                for effect in effects {
                    self.sequenced(|it| it.effect(effect));
                }
                self.value(result)
            }
            Require(condition, requirement) => {
                let holds = self.for_checking(|it| it.value(condition));
                self.mark(holds, Annotation::Require(requirement.clone()), span);
                self.nothing()
            }
            Bind(temporary, value) => {
                let value = self.value(value);
                if self.unit.extents.contains(*temporary) {
                    self.check_length(value, span);
                }
                self.temporaries.insert(*temporary, value);
                value
            }
            // A length can be left out of what is evaluated, as in `typeof` inside `_Generic`.
            Temporary(temporary) => match self.temporaries.get(temporary) {
                Some(&value) => value,
                None => self.function.undef(value_type(ty)),
            },
            Assign(target, value) => self.assign(target, value),
            Update(update) => self.update(update, self.operands_in_c()),
            Call(callee, arguments) => self.call(callee, arguments, ty, None, span),
            Statements(block, result) => self.scope_ending_with(block, |lowering| match result {
                Some(result) => lowering.value(result),
                None => lowering.nothing(),
            }),
            Intrinsic(which, operands) => self.intrinsic(*which, operands, ty, span),
        }
    }

    /// Evaluates an expression whose value is not wanted. Its loads still happen.
    pub fn effect(&mut self, expression: &Expression) {
        match &expression.kind {
            ExpressionKind::Binary(BinaryOperator::And | BinaryOperator::Or, ..) => {
                self.logical_effect(expression)
            }
            ExpressionKind::Conditional(parts) => drop(self.either(parts, Self::effect)),
            ExpressionKind::Full(inner) => self.full(expression.span, |it| it.effect(inner)),
            _ => drop(self.value(expression)),
        }
    }

    fn address(&mut self, object: &Expression) -> Value {
        self.place(object).address
    }

    fn load(&mut self, object: &Expression) -> Value {
        let place = self.accessed(object, true);
        let value = self.read(&place);
        self.note_access(&place, false);
        self.based_on(object, value)
    }

    /// The values of an operator's two operands.
    pub fn both(
        &mut self,
        left: &Expression,
        right: &Expression,
        are_unsequenced: bool,
    ) -> [Value; 2] {
        let mut operands = self.operands(are_unsequenced);
        [left, right].map(|operand| {
            let value = self.value(operand);
            self.end_operand(&mut operands);
            value
        })
    }

    /// Evaluates an aggregate into a place of its own.
    fn materialize(&mut self, expression: &Expression) -> Value {
        let Expression { ty, span, .. } = expression;
        let place = Lvalue::fresh(self.scratch(ty, *span), ty, *span);
        self.evaluate_into(expression, &place, Destination::Fresh);
        place.address
    }

    fn conversion(&mut self, operand: &Expression, to: &Type, span: Span) -> Value {
        if to.is_bool() && !operand.ty.is_bool() {
            return self.truth_as(operand, to);
        }
        let value = self.value(operand);
        self.convert(value, &operand.ty, to, span)
    }

    /// Converts between scalars. Only a value that is 0 or 1 already may be converted to `_Bool`.
    pub fn convert(&mut self, value: Value, from: &Type, to: &Type, span: Span) -> Value {
        use ir::Type::{I32, I64, Ptr};
        let (source, target, mut code) = (value_type(from), value_type(to), self.at(span));
        let at_least_int = |ty: ir::Type| if ty == I64 { I64 } else { I32 };
        let is_wide_unsigned = |ty: &Type| !ty.is_signed() && ty.bytes() >= 4;
        match (source.is_float(), target.is_float()) {
            _ if source == target => value,
            (true, true) if target.bits() < source.bits() => {
                code.cast(CastOp::FpTrunc, value, target)
            }
            (true, true) => code.cast(CastOp::FpExt, value, target),
            (true, false) => {
                let op = if is_wide_unsigned(to) { CastOp::FpToUi } else { CastOp::FpToSi };
                let wide = code.cast(op, value, at_least_int(target));
                code.resize(wide, target, false)
            }
            (false, true) => {
                let wide = code.resize(value, at_least_int(source), from.is_signed());
                code.cast(
                    if is_wide_unsigned(from) { CastOp::UiToFp } else { CastOp::SiToFp },
                    wide,
                    target,
                )
            }
            _ if source == Ptr => {
                let wide = code.cast(CastOp::PtrToInt, value, I64);
                code.resize(wide, target, false)
            }
            _ if target == Ptr => {
                let wide = code.resize(value, I64, from.is_signed());
                code.cast(CastOp::IntToPtr, wide, Ptr)
            }
            _ => code.resize(value, target, from.is_signed()),
        }
    }

    fn negate(&mut self, operand: &Expression, span: Span) -> Value {
        let (value, ty) = (self.value(operand), value_type(&operand.ty));
        let op = if ty.is_float() {
            Op::Unary { op: UnaryOp::FNeg, value }
        } else {
            let nsw = operand.ty.is_signed() && !self.wraps;
            Op::Binary { op: BinaryOp::Sub, lhs: self.function.zero(ty), rhs: value, nsw }
        };
        self.at(span).insert(op, ty)
    }

    fn arithmetic(
        &mut self,
        op: BinaryOperator,
        left: &Expression,
        right: &Expression,
        span: Span,
    ) -> Value {
        let is_shift = matches!(op, BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight);
        let [lhs, count] = self.both(left, right, !is_shift || !self.flags.standard.is_cxx());
        self.check_difference(left, [lhs, count], span);
        let (op, ty) = (binary_op(op, &left.ty), value_type(&left.ty));
        // Only a shift's count can differ in type.
        let rhs = match self.function.as_int(count) {
            Some(constant) => self.function.int(ty, constant),
            None => self.at(span).resize(count, ty, right.ty.is_signed()),
        };
        let can_overflow = matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul);
        let must_fit = left.ty.is_signed() && !self.wraps;
        let result =
            self.at(span).insert(Op::Binary { op, lhs, rhs, nsw: can_overflow && must_fit }, ty);
        if is_shift {
            let (is_count_signed, may_overflow) =
                (right.ty.is_signed(), must_fit && op == BinaryOp::Shl);
            self.annotate(result, Annotation::Shift { count, is_count_signed, may_overflow });
        }
        result
    }

    fn assign(&mut self, target: &Expression, value: &Expression) -> Value {
        if !target.ty.is_aggregate() || target.ty.qualifiers.atomic {
            let mut operands = self.operands_in_c();
            let value = self.value(value);
            self.end_operand(&mut operands);
            let place = self.accessed(target, false);
            return self.store_last(&place, value, operands);
        }
        let destination = match target.root().kind {
            _ if self.table.may_jump_back => Destination::Shared,
            ExpressionKind::Local(id) if !self.unit.locals[id].address_taken => {
                Destination::Private
            }
            _ => Destination::Shared,
        };
        let place = self.accessed(target, false);
        self.evaluate_into(value, &place, destination);
        place.address
    }

    /// The store of an assignment, whose last operand has just been lowered.
    fn store_last(&mut self, place: &Lvalue, value: Value, mut operands: Operands) -> Value {
        self.end_operand(&mut operands);
        let stored = self.write(place, value);
        self.note_access(place, true);
        self.end_assignment(operands);
        stored
    }

    fn update(&mut self, update: &Update, operands: Operands) -> Value {
        let place = self.accessed(&update.target, true);
        if let Some(order) = update.order {
            return self.atomic_update(&place, update, order);
        }
        let previous = self.read(&place);
        self.note_access(&place, false);
        let previous = self.based_on(&update.target, previous);
        let new = self.updated(update, previous);
        let stored = self.store_last(&place, new, operands);
        if update.yields_previous { previous } else { stored }
    }

    /// What an update makes of the value `previous`.
    pub fn updated(&mut self, update: &Update, previous: Value) -> Value {
        self.temporaries.insert(update.previous, previous);
        self.value(&update.value)
    }
}

/// The instruction for an operator that neither compares nor short-circuits.
pub fn binary_op(op: BinaryOperator, ty: &Type) -> BinaryOp {
    use BinaryOp::*;
    let (float, signed, unsigned) = match op {
        BinaryOperator::Add => (FAdd, Add, Add),
        BinaryOperator::Subtract => (FSub, Sub, Sub),
        BinaryOperator::Multiply => (FMul, Mul, Mul),
        BinaryOperator::Divide => (FDiv, SDiv, UDiv),
        BinaryOperator::Remainder => return if ty.is_signed() { SRem } else { URem },
        BinaryOperator::ShiftRight => return if ty.is_signed() { AShr } else { LShr },
        BinaryOperator::ShiftLeft => return Shl,
        BinaryOperator::BitAnd => return And,
        BinaryOperator::BitOr => return Or,
        BinaryOperator::BitXor => return Xor,
        _ => unreachable!("`{op}` is lowered as a condition"),
    };
    by_kind(ty, float, signed, unsigned)
}

pub fn by_kind<T>(ty: &Type, float: T, signed: T, unsigned: T) -> T {
    match (ty.is_float(), ty.is_signed()) {
        (true, _) => float,
        (_, true) => signed,
        _ => unsigned,
    }
}
