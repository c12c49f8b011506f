//! Every point at which checking C++ differs from checking C.
//!
//! The rest of the checker asks its [`Language`] at each of them. C's answers are here, and those of
//! C++ in `cxx`.

use super::conversion::Purpose;
use super::symbols::{Entity, ScopeKind};
use super::{Checker, error, library};
use crate::scopes::GLOBAL;
use crate::syntax::{self, Declarator, Identifier, Specifiers};
use crate::typed::{Expression, Statement};
use crate::types::Type;
use base::diagnostic::Result;
use base::source::{Name, Span};

/// Rules that one language has and the other lacks.
pub struct Rules {
    /// A bit-field of 40 bits is computed on in 40 bits, and not in its declared type.
    pub bit_fields_keep_their_width: bool,
    /// A left shift of a signed value is defined by the bits that it leaves.
    pub left_shifts_wrap: bool,
    /// An initializer may read what its variable held the last time round.
    pub initializers_see_old_values: bool,
    pub has_weak_and_alias: bool,
}

pub trait Language {
    fn rules(&self) -> Rules;

    /// Declares what a program may use undeclared. `start` is where that is said to be.
    fn begin(&self, checker: &mut Checker, start: Span);
    fn finish(&self, checker: &mut Checker) -> Result<()>;

    /// Declares something that is not a function.
    fn declare(&self, checker: &mut Checker, identifier: &Identifier, entity: Entity)
    -> Result<()>;

    /// The type that a declarator starts from.
    fn base_type(
        &self,
        checker: &mut Checker,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) -> Result<Type>;
    /// The error for a type that is left to be inferred where none can be.
    fn misplaced_inference(&self, span: Span) -> Result<Type>;
    /// A last chance for `ty` to get its definition, which is about to be needed.
    fn complete(&self, checker: &mut Checker, ty: &Type, span: Span) -> Result<()>;

    fn expression(&self, checker: &mut Checker, it: &syntax::Expression) -> Result<Expression>;
    fn name(&self, checker: &mut Checker, name: &Name, span: Span) -> Result<Expression>;
    /// The value of what may be an object.
    fn load(&self, checker: &mut Checker, it: Expression) -> Result<Expression>;
    /// Converts as if by assignment.
    fn convert(
        &self,
        checker: &mut Checker,
        purpose: Purpose,
        value: Expression,
        ty: &Type,
    ) -> Result<Expression>;
    /// An expression that is no part of another, for some `role`.
    fn full_expression(
        &self,
        checker: &mut Checker,
        role: ExpressionRole,
        it: &syntax::Expression,
    ) -> Result<Expression>;
    fn return_statement(
        &self,
        checker: &mut Checker,
        value: Option<&syntax::Expression>,
        span: Span,
    ) -> Result<Statement>;
}

/// What a full expression is there for.
#[derive(Clone, Copy)]
pub enum ExpressionRole<'a> {
    Effect,
    Condition,
    Switch,
    JumpTarget,
    ArrayLength,
    /// With a name for the thing that has to be constant.
    Constant(&'a str),
}

pub struct C;

impl Language for C {
    fn rules(&self) -> Rules {
        Rules {
            bit_fields_keep_their_width: true,
            left_shifts_wrap: false,
            initializers_see_old_values: true,
            has_weak_and_alias: true,
        }
    }

    /// The names lie outside the file's scope, so a program may declare its own.
    fn begin(&self, checker: &mut Checker, start: Span) {
        let symbols = &mut checker.symbols;
        for (name, entity) in library::predeclared(&checker.va_list_element) {
            symbols.redeclare(&Identifier { name: name.into(), span: start }, entity);
        }
        symbols.current = symbols.open(GLOBAL, ScopeKind::Namespace, None);
    }

    fn finish(&self, _: &mut Checker) -> Result<()> {
        Ok(())
    }

    fn declare(
        &self,
        checker: &mut Checker,
        identifier: &Identifier,
        entity: Entity,
    ) -> Result<()> {
        checker.symbols.declare(identifier, entity)
    }

    fn base_type(
        &self,
        checker: &mut Checker,
        specifiers: &Specifiers,
        _: &Declarator,
    ) -> Result<Type> {
        checker.base_type(specifiers)
    }

    fn misplaced_inference(&self, span: Span) -> Result<Type> {
        error(span, "`__auto_type` needs a plain name and an expression to initialize it")
    }

    fn complete(&self, _: &mut Checker, _: &Type, _: Span) -> Result<()> {
        Ok(())
    }

    fn expression(&self, checker: &mut Checker, it: &syntax::Expression) -> Result<Expression> {
        checker.c_expression(it)
    }

    fn name(&self, checker: &mut Checker, name: &Name, span: Span) -> Result<Expression> {
        checker.c_name(name, span)
    }

    fn load(&self, checker: &mut Checker, it: Expression) -> Result<Expression> {
        checker.discard(it)
    }

    fn convert(
        &self,
        checker: &mut Checker,
        purpose: Purpose,
        value: Expression,
        ty: &Type,
    ) -> Result<Expression> {
        checker.as_if_by_assignment(purpose, value, ty)
    }

    fn full_expression(
        &self,
        checker: &mut Checker,
        role: ExpressionRole,
        it: &syntax::Expression,
    ) -> Result<Expression> {
        match role {
            ExpressionRole::Effect => checker.expression(it).and_then(|done| checker.discard(done)),
            ExpressionRole::Condition => checker.scalar_condition(it),
            ExpressionRole::Switch
            | ExpressionRole::JumpTarget
            | ExpressionRole::ArrayLength
            | ExpressionRole::Constant(_) => checker.value(it),
        }
    }

    fn return_statement(
        &self,
        checker: &mut Checker,
        value: Option<&syntax::Expression>,
        span: Span,
    ) -> Result<Statement> {
        checker.return_statement(value, span)
    }
}
