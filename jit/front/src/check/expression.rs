//! Expressions (C17 6.5): names, literals, members and the forms that take types. The operators
//! are in [`super::operator`].

use super::conversion::convert;
use super::declaration::InitialValue;
use super::language::ExpressionRole;
use super::operator::{arithmetic, dereference};
use super::{Checker, Entity, conflict, error, library, require};
use crate::constant::{self, Number};
use crate::literal::{self, Text};
use crate::syntax::{self, BinaryOperator, Designator, Identifier, Operand, TypeName};
use crate::typed::{Expression, ExpressionKind};
use crate::types::{Integer, Length, Member, Qualifiers, Type};
use base::diagnostic::{Diagnostic, Result, closest};
use base::source::{Name, Span};
use ir::Linkage;
use std::rc::Rc;

impl Checker<'_> {
    /// Checks an expression. One that designates an object is left that way.
    pub(super) fn expression(&mut self, expression: &syntax::Expression) -> Result<Expression> {
        self.language.expression(self, expression)
    }

    pub(super) fn c_expression(&mut self, expression: &syntax::Expression) -> Result<Expression> {
        use syntax::ExpressionKind::*;
        let span = expression.span;
        let constant = |(number, ty): (self::Number, Type)| {
            Expression::new(ExpressionKind::Constant(number), ty, span)
        };
        match &expression.kind {
            Cxx(_) => unreachable!("only C++ has these"),
            Name(name) => self.name(name, span),
            Number(token) => literal::number(token).map(constant),
            Character(token) => literal::character(token).map(constant),
            String(tokens) => literal::string(tokens).map(|text| self.string(text, span)),
            Parenthesized(inner) => self.expression(inner),
            Generic { control, choices } => self.generic(control, choices, span),
            Statements(block) => self.statement_expression(block, span),
            CompoundLiteral(ty, list) => self.compound_literal(ty, list, span),
            Index(left, right) => self.index(left, right, span),
            Call(callee, arguments) => self.call(callee, arguments, span),
            Member { object, member, arrow } => self.member_access(object, member, *arrow, span),
            Step { op, target, postfix } => self.step(*op, target, *postfix, span),
            Unary(op, operand) => self.unary(*op, operand, span),
            LabelAddress(label) => self.label_address(label, span),
            Sizeof(operand) => self.sizeof(operand, span),
            Alignof(operand) => self.alignof(operand, span),
            Cast(ty, operand) => self.cast_expression(ty, operand, span),
            Binary(op, left, right) => self.binary_expression(*op, left, right, span),
            Conditional(test, then, other) => self.conditional(test, then.as_deref(), other, span),
            Assign(op, target, value) => self.assignment(*op, target, value, span),
            Comma(operands) => self.comma(operands, span),
            VaArg(list, ty) => self.va_arg(list, ty, span),
            Offsetof(ty, path) => self.offsetof(ty, path, span),
            TypesCompatible(first, second) => self.types_compatible(first, second, span),
        }
    }

    pub(super) fn value(&mut self, expression: &syntax::Expression) -> Result<Expression> {
        self.expression(expression).and_then(|expression| self.load(expression))
    }

    /// An expression that is there for its effects.
    pub(super) fn effect(&mut self, expression: &syntax::Expression) -> Result<Expression> {
        self.language.full_expression(self, ExpressionRole::Effect, expression)
    }

    pub(super) fn condition(&mut self, expression: &syntax::Expression) -> Result<Expression> {
        self.language.full_expression(self, ExpressionRole::Condition, expression)
    }

    pub(super) fn scalar_condition(
        &mut self,
        expression: &syntax::Expression,
    ) -> Result<Expression> {
        let value = self.value(expression)?;
        let ty = &value.ty;
        require!(
            ty.is_scalar(),
            value.span,
            "a condition must be a number or a pointer, not `{ty}`"
        );
        Ok(value)
    }

    /// `what` names the thing that has to be constant.
    pub(super) fn integer_constant(&mut self, it: &syntax::Expression, what: &str) -> Result<i128> {
        let value = self.language.full_expression(self, ExpressionRole::Constant(what), it)?;
        require!(value.ty.is_integer(), it.span, "{what} must be an integer, not `{}`", value.ty);
        constant::integer(&value)
            .or_else(|culprit| error(culprit, format!("{what} must be constant, and this is not")))
    }

    pub(super) fn name(&mut self, name: &Name, span: Span) -> Result<Expression> {
        self.language.name(self, name, span)
    }

    pub(super) fn c_name(&mut self, name: &Name, span: Span) -> Result<Expression> {
        let (kind, ty) = match self.symbols.look_up(name).cloned() {
            Some(Entity::Local(id)) => {
                self.warnings.usage[id].is_mentioned = true;
                (ExpressionKind::Local(id), self.unit.locals[id].ty.clone())
            }
            Some(Entity::Global(id)) => {
                (ExpressionKind::Global(id), self.unit.globals[id].ty.clone())
            }
            Some(Entity::Constant(value, ty)) => {
                (ExpressionKind::Constant(Number::Integer(value)), ty)
            }
            Some(_) => {
                return error(span, format!("`{name}` is a type, not a value"));
            }
            None => return self.predefined_name(name, span),
        };
        Ok(Expression::new(kind, ty, span))
    }

    /// A name that nothing declares is an error, unless it is that of the function's name.
    pub(super) fn predefined_name(&mut self, name: &str, span: Span) -> Result<Expression> {
        if !matches!(name, "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__") {
            return Err(self.undeclared(name, span));
        }
        let bytes = self.function.as_ref().map_or("", |it| &it.name).as_bytes().to_vec();
        let string = self.string(Text { element: Integer::Char, bytes }, span);
        Ok(Expression::new(string.kind, string.ty.qualified(Qualifiers::CONST), span))
    }

    pub(super) fn undeclared(&self, name: &str, span: Span) -> Box<Diagnostic> {
        let error = Diagnostic::error(span, format!("`{name}` is not declared"));
        match (library::header_of(name), self.symbols.closest(name)) {
            (Some(header), _) => error.help(format!("it comes from `#include <{header}>`")),
            (_, Some(meant)) => error.help(format!("did you mean `{meant}`?")),
            _ => error,
        }
    }

    fn generic(
        &mut self,
        control: &Operand,
        choices: &[(Option<TypeName>, syntax::Expression)],
        span: Span,
    ) -> Result<Expression> {
        let ty = match control {
            Operand::Type(name) => self.unevaluated_type(name)?,
            Operand::Expression(control) => self.effect(control)?.ty,
        };
        let (mut chosen, mut default, mut seen) = (None, None, Vec::<(Type, Span)>::new());
        for (name, choice) in choices {
            let checked = self.expression(choice)?;
            let Some(name) = name else {
                let is_first = default.replace(checked).is_none();
                require!(is_first, choice.span, "this `_Generic` already has a `default`");
                continue;
            };
            let offered = self.unevaluated_type(name)?;
            let is_plain = offered.size().is_some() && !offered.is_variably_modified();
            require!(
                is_plain,
                name.span,
                "a `_Generic` choice needs a fixed size, and `{offered}` has none"
            );
            if let Some((_, earlier)) = seen.iter().find(|(seen, _)| seen.is_compatible(&offered)) {
                let message = format!("this `_Generic` already has a choice for `{offered}`");
                return Err(conflict(name.span, message, *earlier));
            }
            if offered.is_compatible(&ty) {
                require!(chosen.replace(checked).is_none(), name.span, "two choices match `{ty}`");
            }
            seen.push((offered, name.span));
        }
        chosen.or(default).ok_or_else(|| {
            Diagnostic::error(span, format!("this `_Generic` has no choice for `{ty}`"))
        })
    }

    fn unevaluated_type(&mut self, name: &TypeName) -> Result<Type> {
        let ty = self.with_extents(|checker| checker.type_name(name))?.0;
        self.language.complete(self, &ty, name.span).map(|()| ty)
    }

    fn types_compatible(
        &mut self,
        first: &TypeName,
        second: &TypeName,
        span: Span,
    ) -> Result<Expression> {
        let answer = self.unevaluated_type(first)?.is_like(&self.unevaluated_type(second)?);
        Ok(Expression::integer(answer.into(), Integer::Int, span))
    }

    fn compound_literal(
        &mut self,
        name: &TypeName,
        list: &syntax::InitializerList,
        span: Span,
    ) -> Result<Expression> {
        let (ty, extents) = self.with_extents(|checker| checker.type_name(name))?;
        let is_sized = ty.size().is_some() || (ty.lacks_length() && !ty.is_variably_modified());
        require!(is_sized, name.span, "a compound literal needs a fixed size, and `{ty}` has none");
        if self.symbols.depth == 0 {
            let id = self.new_global(None, ty, Linkage::Internal, span);
            self.define_object(id, InitialValue::List(list))?;
            let ty = self.unit.globals[id].ty.clone();
            return Ok(Expression::new(ExpressionKind::Global(id), ty, span));
        }
        let id = self.new_local(None, ty, span);
        let initializer = Rc::new(self.local_initializer(id, InitialValue::List(list))?);
        let kind = ExpressionKind::CompoundLiteral(id, initializer);
        self.jumps.residents.push(id);
        Ok(sequence(extents, Expression::new(kind, self.unit.locals[id].ty.clone(), span)))
    }

    fn index(
        &mut self,
        left: &syntax::Expression,
        right: &syntax::Expression,
        span: Span,
    ) -> Result<Expression> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        self.element(left, right, span)
    }

    pub(super) fn element(
        &mut self,
        left: Expression,
        right: Expression,
        span: Span,
    ) -> Result<Expression> {
        let (pointer, index) = if right.ty.is_pointer() && !left.ty.is_pointer() {
            (&right, &left)
        } else {
            (&left, &right)
        };
        let is_indexable = pointer.ty.pointee().is_some_and(|target| !target.is_function());
        require!(
            is_indexable,
            pointer.span,
            "only an array or a pointer can be indexed, not `{}`",
            pointer.ty
        );
        require!(
            index.ty.is_integer(),
            index.span,
            "an index must be an integer, not `{}`",
            index.ty
        );
        dereference(self.binary(BinaryOperator::Add, left, right, span)?, span)
    }

    fn member_access(
        &mut self,
        object: &syntax::Expression,
        member: &Identifier,
        arrow: bool,
        span: Span,
    ) -> Result<Expression> {
        let (name, mut whole) = (&member.name, self.expression(object)?);
        if arrow {
            let pointer = self.load(whole)?;
            let ty = &pointer.ty;
            require!(ty.record().is_none(), span, "`{ty}` is not a pointer; write `.{name}`");
            require!(
                ty.is_pointer(),
                span,
                "`->` needs a pointer to a struct or union, not `{ty}`"
            );
            whole = dereference(pointer, object.span)?;
        } else if whole.ty.pointee().is_some_and(|target| target.record().is_some()) {
            return error(span, format!("`{}` is a pointer; write `->{name}`", whole.ty));
        }
        self.member(whole, member, span)
    }

    pub(super) fn member(
        &self,
        whole: Expression,
        member: &Identifier,
        span: Span,
    ) -> Result<Expression> {
        Ok(self.member_path(&whole.ty, member)?.into_iter().fold(whole, |whole, (_, member)| {
            let inherited = Qualifiers { atomic: false, ..whole.ty.qualifiers };
            let ty = member.ty.qualified(inherited);
            Expression::new(ExpressionKind::Member(Box::new(whole), member), ty, span)
        }))
    }

    pub(super) fn member_path(
        &self,
        ty: &Type,
        member: &Identifier,
    ) -> Result<Vec<(usize, Rc<Member>)>> {
        let Identifier { name, span } = member;
        require!(
            ty.record().is_some(),
            *span,
            "`{ty}` is not a struct or union, so it has no `{name}`"
        );
        let Some(body) = ty.body() else {
            return error(*span, format!("`{ty}` is not defined here, so its members are unknown"));
        };
        body.path(name).ok_or_else(|| {
            let error = Diagnostic::error(*span, format!("`{ty}` has no member named `{name}`"));
            match closest(name, body.index.keys().map(Name::as_str)) {
                Some(meant) => error.help(format!("did you mean `{meant}`?")),
                None => error,
            }
        })
    }

    /// The address of the member in an object at address zero.
    fn offsetof(&mut self, name: &TypeName, path: &[Designator], span: Span) -> Result<Expression> {
        let zero = Expression::integer(0, Integer::Long, span);
        let mut object = dereference(convert(zero, self.unevaluated_type(name)?.pointer()), span)?;
        for designator in path {
            object = match designator {
                Designator::Member(member) => self.member(object, member, span)?,
                Designator::Index(range) => {
                    require!(
                        object.ty.is_array(),
                        range.first.span,
                        "`{}` is not an array",
                        object.ty
                    );
                    let (array, index) = (self.load(object)?, self.value(&range.first)?);
                    self.element(array, index, span)?
                }
            };
        }
        require!(object.bit_field().is_none(), span, "a bit-field has no offset in bytes");
        let offset = convert(self.address(object), Integer::UnsignedLong);
        let known = constant::integer(&offset);
        Ok(known.map_or(offset, |known| Expression::integer(known, Integer::UnsignedLong, span)))
    }

    fn sizeof(&mut self, operand: &Operand, span: Span) -> Result<Expression> {
        let (ty, extents) = self.operand_type(operand, "sizeof")?;
        require_measurable(&ty, span)?;
        Ok(sequence(if ty.has_variable_size() { extents } else { Vec::new() }, size_of(&ty, span)))
    }

    fn alignof(&mut self, operand: &Operand, span: Span) -> Result<Expression> {
        Ok(Expression::integer(self.alignment_of(operand)?.into(), Integer::UnsignedLong, span))
    }

    pub(super) fn alignment_of(&mut self, operand: &Operand) -> Result<u32> {
        let object = match operand {
            Operand::Expression(expression) => self.expression(expression)?,
            Operand::Type(name) => {
                let ty = self.unevaluated_type(name)?;
                return require_measurable(ty.innermost_element(), name.span).map(|()| ty.align());
            }
        };
        require!(object.bit_field().is_none(), object.span, "a bit-field has no alignment");
        Ok(match &object.kind {
            ExpressionKind::Member(_, member) => member.align,
            ExpressionKind::Local(id) => self.unit.locals[*id].align.unwrap_or(object.ty.align()),
            ExpressionKind::Global(id) => self.unit.globals[*id].align.unwrap_or(object.ty.align()),
            _ => object.ty.align(),
        })
    }

    fn cast_expression(
        &mut self,
        name: &TypeName,
        operand: &syntax::Expression,
        span: Span,
    ) -> Result<Expression> {
        let (ty, extents) = self.with_extents(|checker| checker.type_name(name))?;
        let operand = self.expression(operand)?;
        Ok(sequence(extents, self.cast(operand, &ty, span)?))
    }

    fn comma(&mut self, operands: &[syntax::Expression], span: Span) -> Result<Expression> {
        let (effects, last) = operands.split_at(operands.len() - 1);
        let effects = effects.iter().map(|effect| self.effect(effect)).collect::<Result<_>>()?;
        Ok(Expression { span, ..sequence(effects, self.value(&last[0])?) })
    }

    /// Arranges for a scalar to be evaluated once, by one of `effects`, and gives a stand-in for it
    /// that can be used any number of times.
    pub(super) fn bind(&mut self, value: Expression, effects: &mut Vec<Expression>) -> Expression {
        if value.constant().is_some() {
            return value;
        }
        let (temporary, ty, span) = (self.temporary(), value.ty.clone(), value.span);
        let bind = ExpressionKind::Bind(temporary, Box::new(value));
        effects.push(Expression::new(bind, Type::void(), span));
        Expression::new(ExpressionKind::Temporary(temporary), ty, span)
    }
}

pub fn sequence(effects: Vec<Expression>, result: Expression) -> Expression {
    if effects.is_empty() {
        return result;
    }
    let (ty, span) = (result.ty.clone(), result.span);
    Expression::new(ExpressionKind::Sequence(effects, Box::new(result)), ty, span)
}

/// GNU C gives `void` and functions a size of one.
pub fn require_measurable(ty: &Type, span: Span) -> Result<()> {
    let has_size = ty.is_complete() || ty.is_void() || ty.is_function();
    require!(has_size, span, "the size of `{ty}` is not known here");
    Ok(())
}

/// The size of a measurable type, as an `unsigned long`.
pub fn size_of(ty: &Type, span: Span) -> Expression {
    let constant = |value: u64| Expression::integer(value.into(), Integer::UnsignedLong, span);
    let Some(array) = ty.as_array().filter(|_| ty.has_variable_size()) else {
        return constant(ty.size().unwrap_or(1));
    };
    let length = match array.length {
        Length::Variable(extent) => {
            Expression::new(ExpressionKind::Temporary(extent), Integer::UnsignedLong, span)
        }
        Length::Fixed(length) => constant(length),
        Length::Unknown => constant(0),
    };
    match size_of(&array.element, span) {
        element if element.as_integer() == Some(1) => length,
        element => arithmetic(BinaryOperator::Multiply, length, element, span),
    }
}
