//! The constant evaluator (C17 6.6).
//!
//! One walk of the typed tree serves folding, array lengths, case labels and the initial bytes of
//! static objects. When it fails it gives the span of the part that is not constant. For C++ it is
//! given a [`EvaluationState`] as well, with which the same walk can have variables and call functions.

mod cxx;
mod dubious;
pub mod float;
mod image;
mod number;

pub use cxx::{build, evaluate};
pub use image::StaticBytes;
pub use number::Number;

use super::syntax::BinaryOperator;
use super::typed::*;
use super::types::Type;
use base::source::Span;
use cxx::EvaluationState;

/// The result of an evaluation, or the subexpression that stopped it.
pub type Evaluation<T> = Result<T, Span>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstantValue {
    Number(Number),
    /// A distance from the start of a global, which only the loader can turn into a number.
    Address(GlobalId, i64),
}

/// Replaces an operation by its result when its operands are constants. Trees are folded as they
/// are built, so this never has to look deeper than one level.
pub fn fold(expression: Expression) -> Expression {
    use ExpressionKind::*;
    let known = |operand: &Expression| operand.constant().is_some();
    let is_ready = match &expression.kind {
        Convert(operand) | Negate(operand) => known(operand),
        Binary(BinaryOperator::And, left, _) if left.truth() == Some(false) => true,
        Binary(BinaryOperator::Or, left, _) if left.truth() == Some(true) => true,
        Binary(_, left, right) | Offset(left, right) => known(left) && known(right),
        Conditional(parts) => parts[0].truth().is_some_and(|it| known(&parts[2 - usize::from(it)])),
        Intrinsic(_, operands) => operands.iter().all(known),
        _ => false,
    };
    match is_ready.then(|| Evaluator::default().number(&expression)) {
        Some(Ok(number)) => {
            let kind =
                dubious::culprit(&expression).map_or(Constant(number), |it| Dubious(number, it));
            Expression { kind, ..expression }
        }
        _ => expression,
    }
}

/// The value of an integer constant expression, or of one that reaches a number through addresses
/// as the traditional `offsetof` does.
pub fn integer(expression: &Expression) -> Evaluation<i128> {
    match Evaluator::default().number(expression)? {
        Number::Integer(value) => Ok(value),
        Number::Float(_) => Err(expression.span),
    }
}

/// The bytes that a static object starts with. Like gcc, this also reads `const` objects.
pub fn image(unit: &Unit, initializer: &Initializer) -> Evaluation<StaticBytes> {
    let mut image = StaticBytes::default();
    Evaluator { unit: Some(unit), run: None }.initialize(&mut image, 0, initializer)?;
    Ok(image)
}

#[derive(Default)]
struct Evaluator<'a> {
    /// Present where the contents of constant objects may be read.
    unit: Option<&'a Unit>,
    run: Option<Box<EvaluationState>>,
}

impl<'a> Evaluator<'a> {
    fn initialize(
        &mut self,
        image: &mut StaticBytes,
        base: u64,
        whole: &Initializer,
    ) -> Evaluation<()> {
        for InitializerItem { offset, bit_field, value } in &whole.items {
            let (offset, bytes) = (base + offset, value.ty.bytes());
            if let ExpressionKind::Construct(it) = &value.kind
                && let Some(inner) = it.initializer.as_ref().filter(|_| it.effects.is_empty())
            {
                self.initialize(image, offset, inner)?;
                continue;
            } else if value.ty.is_aggregate() {
                let ExpressionKind::Load(object) = &value.kind else { return Err(value.span) };
                let (source, from) = self.contents(object)?;
                image.copy(offset, source, from, bytes);
                continue;
            }
            let scalar = self.value(value)?;
            image.set_scalar(offset, bytes, bit_field.as_ref(), scalar).ok_or(value.span)?;
        }
        Ok(())
    }

    fn number(&mut self, expression: &Expression) -> Evaluation<Number> {
        match self.value(expression)? {
            ConstantValue::Number(number) => Ok(number),
            ConstantValue::Address(..) => Err(expression.span),
        }
    }

    fn truth(&mut self, expression: &Expression) -> Evaluation<bool> {
        Ok(match self.value(expression)? {
            ConstantValue::Number(number) => number.is_true(&expression.ty),
            ConstantValue::Address(..) => true,
        })
    }

    fn value(&mut self, expression: &Expression) -> Evaluation<ConstantValue> {
        let number = |number: Option<Number>| number.map(ConstantValue::Number);
        let value = match &expression.kind {
            _ if self.run.is_some()
                && let Some(value) = self.execute(expression)? =>
            {
                Some(value)
            }
            ExpressionKind::Constant(constant) | ExpressionKind::Dubious(constant, _) => {
                Some(ConstantValue::Number(*constant))
            }
            ExpressionKind::Load(object) => self.load(object)?,
            ExpressionKind::Address(object) => Some(self.address(object)?),
            ExpressionKind::Convert(operand) => self.convert(operand, &expression.ty)?,
            ExpressionKind::Negate(operand) => number(self.number(operand)?.negate(&operand.ty)),
            ExpressionKind::Binary(op, left, right) => self.binary(*op, left, right)?,
            ExpressionKind::Offset(base, bytes) => self.binary(BinaryOperator::Add, base, bytes)?,
            ExpressionKind::Conditional(parts) => {
                let chosen = &parts[2 - usize::from(self.truth(&parts[0])?)];
                return self.value(chosen);
            }
            ExpressionKind::Intrinsic(which, operands) => number(self.intrinsic(*which, operands)?),
            _ => None,
        };
        value.ok_or(expression.span)
    }

    fn convert(&mut self, operand: &Expression, to: &Type) -> Evaluation<Option<ConstantValue>> {
        Ok(match self.value(operand)? {
            ConstantValue::Number(number) => {
                number.convert(&operand.ty, to).map(ConstantValue::Number)
            }
            ConstantValue::Address(..) if to.is_bool() => Some(ConstantValue::Number(true.into())),
            address => (to.bytes() == 8 && !to.is_float()).then_some(address),
        })
    }

    fn binary(
        &mut self,
        op: BinaryOperator,
        left: &Expression,
        right: &Expression,
    ) -> Evaluation<Option<ConstantValue>> {
        let truth = match op {
            BinaryOperator::And => self.truth(left)? && self.truth(right)?,
            BinaryOperator::Or => self.truth(left)? || self.truth(right)?,
            _ => return Ok(self.value(left)?.binary(op, self.value(right)?, &left.ty)),
        };
        Ok(Some(ConstantValue::Number(truth.into())))
    }

    fn intrinsic(
        &mut self,
        which: Intrinsic,
        operands: &[Expression],
    ) -> Evaluation<Option<Number>> {
        Ok(match (which, operands) {
            (Intrinsic::Unary(op), [operand]) => self.number(operand)?.unary(op, &operand.ty),
            (Intrinsic::Narrow(width), [operand]) => {
                Some(self.number(operand)?.narrow(width, &operand.ty))
            }
            (Intrinsic::Bits, [operand]) => {
                Some(Number::Integer(self.number(operand)?.bits() as _))
            }
            (Intrinsic::Overflows(op, target), [left, right]) => {
                let exact = number::exact(op, integer(left)?, integer(right)?);
                exact.map(|exact| (!target.holds(exact)).into())
            }
            _ => None,
        })
    }

    fn address(&mut self, object: &Expression) -> Evaluation<ConstantValue> {
        match &object.kind {
            _ if self.run.is_some()
                && let Some(address) = self.locate(object)? =>
            {
                Ok(address)
            }
            ExpressionKind::Global(global) => {
                let per_thread = self.unit.is_some_and(|unit| unit.globals[*global].thread_local);
                if per_thread { Err(object.span) } else { Ok(ConstantValue::Address(*global, 0)) }
            }
            ExpressionKind::Dereference(pointer) => self.value(pointer),
            ExpressionKind::Member(whole, member) => {
                let offset = ConstantValue::Number(Number::Integer(member.offset.into()));
                let pointer = Type::void().pointer();
                self.address(whole)?
                    .binary(BinaryOperator::Add, offset, &pointer)
                    .ok_or(object.span)
            }
            _ => Err(object.span),
        }
    }

    /// Where the bytes of an object that never changes are to be found.
    fn contents(&mut self, object: &Expression) -> Evaluation<(&'a StaticBytes, u64)> {
        let unit = self.unit.filter(|_| object.bit_field().is_none()).ok_or(object.span)?;
        let ConstantValue::Address(global, offset) = self.address(object)? else {
            return Err(object.span);
        };
        fixed_bytes(&unit.globals[global], offset, object.ty.bytes()).ok_or(object.span)
    }

    fn load(&mut self, object: &Expression) -> Evaluation<Option<ConstantValue>> {
        let (image, offset) = self.contents(object)?;
        Ok(image.scalar(offset, &object.ty))
    }
}

/// The image of a global and an offset in it, if so many bytes are there and never change.
fn fixed_bytes(global: &Global, offset: i64, bytes: u64) -> Option<(&StaticBytes, u64)> {
    let Some(Definition::Object(image)) = &global.definition else { return None };
    let (offset, qualifiers) = (u64::try_from(offset).ok()?, global.ty.qualifiers);
    let is_fixed = global.name.is_none() || global.read_only || qualifiers.constant;
    let is_inside = offset + bytes <= global.ty.bytes();
    (is_fixed && is_inside && !qualifiers.volatile && !global.mutates).then_some((image, offset))
}

impl ConstantValue {
    /// `ty` is the type of `self`.
    fn binary(self, op: BinaryOperator, other: ConstantValue, ty: &Type) -> Option<ConstantValue> {
        use BinaryOperator::{Add, Equal, NotEqual, Subtract};
        use ConstantValue::{Address, Number as Plain};
        Some(match (self, op, other) {
            (Plain(left), _, Plain(right)) => Plain(left.binary(op, right, ty)?),
            (Address(global, offset), Add, Plain(by))
            | (Plain(by), Add, Address(global, offset)) => {
                Address(global, offset.wrapping_add(by.bits() as i64))
            }
            (Address(global, offset), Subtract, Plain(by)) => {
                Address(global, offset.wrapping_sub(by.bits() as i64))
            }
            (Address(first, left), _, Address(second, right))
                if first == second && (op == Subtract || op.compares()) =>
            {
                Plain(Number::Integer(left.into()).binary(op, Number::Integer(right.into()), ty)?)
            }
            (Address(..), Equal | NotEqual, Plain(Number::Integer(0)) | Address(_, 0))
            | (Plain(Number::Integer(0)), Equal | NotEqual, Address(..)) => {
                Plain((op == NotEqual).into())
            }
            _ => return None,
        })
    }
}
