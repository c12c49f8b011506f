//! Where the checker of C hands over to that of C++.

use super::super::language::{ExpressionRole, Language, Rules};
use super::prelude::*;
use crate::syntax::{Declarator, Specifiers};

pub struct Cxx;

impl Language for Cxx {
    fn rules(&self) -> Rules {
        Rules {
            bit_fields_keep_their_width: false,
            left_shifts_wrap: true,
            initializers_see_old_values: false,
            has_weak_and_alias: false,
        }
    }

    fn begin(&self, checker: &mut Checker, start: Span) {
        checker.unit.bytes_hold_objects = true;
        let va_list = checker.va_list_element.clone().array(Length::Fixed(1));
        let predeclared = [
            ("__builtin_va_list", Entity::Type(va_list)),
            ("wchar_t", Entity::Type(Integer::WideChar.into())),
            ("char8_t", Entity::Type(Integer::Char.into())),
            ("char16_t", Entity::Type(Integer::Char16.into())),
            ("char32_t", Entity::Type(Integer::Char32.into())),
            ("bool", Entity::Type(Integer::Bool.into())),
            ("false", Entity::Constant(0, Integer::Bool.into())),
            ("true", Entity::Constant(1, Integer::Bool.into())),
            ("nullptr", Entity::Constant(0, Type::null())),
        ];
        for (name, entity) in predeclared {
            checker.add_name(GLOBAL, &Identifier { name: name.into(), span: start }, entity);
        }
        checker.adopt_class(checker.va_list_element.clone(), GLOBAL, "__va_list_tag");
    }

    fn finish(&self, checker: &mut Checker) -> Result<()> {
        while let Some(id) = checker.cxx.wanted.pop_front() {
            checker.check_body(id)?;
        }
        checker.define_startup();
        Ok(())
    }

    fn declare(
        &self,
        checker: &mut Checker,
        identifier: &Identifier,
        entity: Entity,
    ) -> Result<()> {
        checker.declare_here(identifier, entity)
    }

    fn base_type(
        &self,
        checker: &mut Checker,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) -> Result<Type> {
        checker.base_of(specifiers, declarator)
    }

    fn misplaced_inference(&self, span: Span) -> Result<Type> {
        Err(outside(span, "`auto` in this place"))
    }

    fn complete(&self, checker: &mut Checker, ty: &Type, span: Span) -> Result<()> {
        checker.complete(ty, span)
    }

    fn expression(&self, checker: &mut Checker, it: &syntax::Expression) -> Result<Expression> {
        match checker.cxx_expression(it)? {
            Some(own) => Ok(own),
            None => checker.c_expression(it),
        }
    }

    fn name(&self, checker: &mut Checker, name: &Name, span: Span) -> Result<Expression> {
        if !checker.is_declared(name) {
            return checker.predefined_name(name, span);
        }
        checker.expression(&syntax::Expression {
            kind: syntax::ExpressionKind::Name(name.clone()),
            span,
        })
    }

    fn load(&self, checker: &mut Checker, it: Expression) -> Result<Expression> {
        checker.cxx_load(it)
    }

    fn convert(
        &self,
        checker: &mut Checker,
        purpose: Purpose,
        value: Expression,
        ty: &Type,
    ) -> Result<Expression> {
        checker.copy_initialize(ty, value.into(), purpose)
    }

    fn full_expression(
        &self,
        checker: &mut Checker,
        role: ExpressionRole,
        it: &syntax::Expression,
    ) -> Result<Expression> {
        match role {
            ExpressionRole::Effect => checker
                .full(|checker| checker.expression(it).and_then(|done| checker.unwanted(done))),
            ExpressionRole::Condition => {
                checker.full(|checker| checker.expression(it).and_then(|test| checker.truth(test)))
            }
            ExpressionRole::Switch => checker.cxx_switched(it),
            ExpressionRole::JumpTarget => checker.full(|checker| checker.value(it)),
            ExpressionRole::ArrayLength => checker.cxx_length(it),
            ExpressionRole::Constant(what) => checker.cxx_constant(it, what),
        }
    }

    fn return_statement(
        &self,
        checker: &mut Checker,
        value: Option<&syntax::Expression>,
        span: Span,
    ) -> Result<Statement> {
        checker.cxx_return(value, span)
    }
}
