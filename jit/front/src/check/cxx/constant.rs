//! Where the checker asks the constant evaluator.

use super::prelude::*;
use crate::constant::{self, ConstantValue, StaticBytes};

impl Checker<'_> {
    /// Checks the bodies of the `constexpr` functions that have been named, so that they can run.
    fn prepare_to_evaluate(&mut self) -> Result<()> {
        loop {
            let is_ready = |&id: &GlobalId| {
                self.unit.globals[id].is_constexpr && !self.is_open(self.cxx.routines[&id].home)
            };
            let Some(position) = self.cxx.wanted.iter().rposition(is_ready) else { return Ok(()) };
            self.cxx.wanted.remove(position).into_iter().try_for_each(|id| self.check_body(id))?;
        }
    }

    /// A scalar as a constant. The inner error says why it is not one; `what` names it there.
    pub(super) fn evaluated(
        &mut self,
        value: &Expression,
        what: &str,
    ) -> Result<Result<Expression>> {
        if !matches!(value.kind, ExpressionKind::Constant(_)) {
            self.prepare_to_evaluate()?;
        }
        Ok(constant::evaluate(&self.unit, value, what).and_then(|result| match result {
            ConstantValue::Number(number) => {
                Ok(Expression::new(ExpressionKind::Constant(number), value.ty.clone(), value.span))
            }
            ConstantValue::Address(..) => {
                error(value.span, format!("{what} must be a number, not an address"))
            }
        }))
    }

    /// The bytes that `value` gives the static object `id`, or why they are not constant.
    pub(super) fn image_of(
        &mut self,
        id: GlobalId,
        value: &Expression,
        what: &str,
    ) -> Result<Result<StaticBytes>> {
        if let Ok(image) = constant::image(&self.unit, &Initializer::of(value.clone())) {
            return Ok(Ok(image));
        }
        self.prepare_to_evaluate()?;
        Ok(constant::build(&self.unit, id, value, what))
    }

    /// An expression that is needed while compiling, even inside `sizeof`.
    pub(super) fn needed_now(
        &mut self,
        check: impl FnOnce(&mut Self) -> Result<Expression>,
    ) -> Result<Expression> {
        self.with(|at| at.is_unevaluated = false, |checker| checker.full(check))
    }

    fn number(&mut self, expression: &syntax::Expression) -> Result<Expression> {
        self.needed_now(|checker| checker.expression(expression).and_then(|it| checker.scalar(it)))
    }

    pub(super) fn cxx_constant(
        &mut self,
        expression: &syntax::Expression,
        what: &str,
    ) -> Result<Expression> {
        let value = self.number(expression)?;
        if value.ty.is_scalar() { self.evaluated(&value, what)? } else { Ok(value) }
    }

    /// Like g++, this allows a length that is not constant inside a function.
    pub(super) fn cxx_length(&mut self, expression: &syntax::Expression) -> Result<Expression> {
        let value = self.number(expression)?;
        let constant = self.evaluated(&value, "an array's length")?;
        if self.function.is_some() { Ok(constant.unwrap_or(value)) } else { constant }
    }

    /// The value of a variable that is a constant number.
    pub(super) fn known_value(&self, object: &Expression) -> Option<Expression> {
        let id = match object.kind {
            ExpressionKind::Local(id) => self.unit.locals[id].twin?,
            ExpressionKind::Global(id) => id,
            _ => return None,
        };
        let global = &self.unit.globals[id];
        let Some(Definition::Object(image)) = &global.definition else { return None };
        let is_fixed = global.ty.qualifiers == Qualifiers::CONST
            && !global.mutates
            && global.ty.is_arithmetic();
        let ConstantValue::Number(number) = is_fixed.then(|| image.scalar(0, &global.ty))?? else {
            return None;
        };
        Some(Expression::new(
            ExpressionKind::Constant(number),
            global.ty.unqualified(),
            object.span,
        ))
    }
}
