//! The named casts, C's cast, which tries them in turn, and `T(a, b)` ([expr.cast]).

use super::prelude::*;
use crate::constant::fold;
use crate::syntax::TypeName;
use cxx::Cast;

impl Checker<'_> {
    pub(super) fn make(
        &mut self,
        ty: &TypeName,
        init: &cxx::Init,
        span: Span,
    ) -> Result<Expression> {
        let ty = self.type_name(ty)?;
        let value = match self.given(init)? {
            InitializerForm::Parenthesized(mut all, _) if all.len() == 1 => {
                return self.c_style_cast(&ty, all.swap_remove(0), span);
            }
            given => outcome(self.initialize(&ty, given)?),
        };
        Ok(Expression { span, ..value })
    }

    pub(super) fn named_cast(
        &mut self,
        cast: Cast,
        ty: &TypeName,
        operand: &syntax::Expression,
        span: Span,
    ) -> Result<Expression> {
        let ty = self.type_name(ty)?;
        let value = match self.unconverted(operand)? {
            Argument::Value(value) => value,
            other => return self.c_style_cast(&ty, other, span),
        };
        let (from, target) = (value.ty.decayed(), ty.pointee());
        let source = if ty.is_reference() { Some(&value.ty) } else { from.target() };
        let is_allowed = match (cast, source.zip(target)) {
            (Cast::Static, _) => return self.static_cast(&ty, value, span),
            (Cast::Const, pair) => pair.is_some_and(|(source, target)| source.is_similar(target)),
            (Cast::Reinterpret, Some((source, target))) => {
                target.qualifiers.includes(source.qualifiers)
            }
            (Cast::Reinterpret, None) if from.is_pointer() => ty.is_integer() && ty.bytes() == 8,
            (Cast::Reinterpret, None) => {
                from.is_integer() && (ty.is_pointer() || ty.is_same(&from))
            }
        };
        require!(is_allowed, span, "`{cast}` cannot make `{ty}` of `{}`", value.ty);
        self.reinterpret(&ty, value, span)
    }

    pub(super) fn c_style_cast(
        &mut self,
        ty: &Type,
        operand: Argument,
        span: Span,
    ) -> Result<Expression> {
        let value = match operand {
            Argument::Value(value) => value,
            other => return self.direct_initialize(ty, vec![other], span).map(outcome),
        };
        let is_object = category(&value).is_some();
        let needs_static = if ty.is_reference() {
            !is_object
                || self.conversion(&value, ty, super::rank::UserConversions::Explicit)?.is_some()
        } else {
            ty.is_void() || ty.is_aggregate() || value.ty.is_class()
        };
        if needs_static {
            self.static_cast(ty, value, span)
        } else {
            self.reinterpret(ty, value, span)
        }
    }

    pub(super) fn static_cast(
        &mut self,
        ty: &Type,
        value: Expression,
        span: Span,
    ) -> Result<Expression> {
        let (from, target) = (value.ty.decayed(), ty.without_reference());
        let keeps_qualifiers =
            |source: &Type, target: &Type| target.qualifiers.includes(source.qualifiers);
        let is_plain = match (ty.reference(), from.target().zip(ty.target())) {
            _ if ty.is_void() => return self.unwanted(value),
            (Some(kind), _) => {
                kind == Reference::Rvalue
                    && value.ty.is_same_unqualified(target)
                    && keeps_qualifiers(&value.ty, target)
            }
            (_, Some((source, target))) => source.is_void() && keeps_qualifiers(source, target),
            _ => from.is_arithmetic() && ty.is_arithmetic(),
        };
        if is_plain {
            return self.reinterpret(ty, value, span);
        }
        self.direct_initialize_for(Purpose::Cast, ty, vec![value.into()], span).map(outcome)
    }

    /// The same bits, or the same object, as another type.
    fn reinterpret(&mut self, ty: &Type, value: Expression, span: Span) -> Result<Expression> {
        if !ty.is_reference() {
            return self.cast(value, ty, span);
        }
        let address = self.object(value).map(|object| self.address(object))?;
        Ok(outcome(
            if address.ty.pointee().is_some_and(|it| it.is_same_unqualified(ty.without_reference()))
            {
                Expression { ty: ty.clone(), span, ..address }
            } else {
                fold(Expression::new(ExpressionKind::Convert(Box::new(address)), ty.clone(), span))
            },
        ))
    }
}
