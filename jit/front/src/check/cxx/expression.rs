//! Expressions: sending each to its rule, and the names, literals and members that they start from.

use super::super::expression::{require_measurable, size_of};
use super::overload::Overloads;
use super::prelude::*;
use crate::literal;
use crate::syntax::{Operand, UnaryOperator};
use cxx::Form;

impl Checker<'_> {
    /// `None` for an expression that means what it does in C.
    pub(super) fn cxx_expression(
        &mut self,
        expression: &syntax::Expression,
    ) -> Result<Option<Expression>> {
        use syntax::ExpressionKind::*;
        let span = expression.span;
        Ok(Some(match &expression.kind {
            Name(name) if !self.is_declared(name) => return Ok(None),
            Name(_) => self.unconverted(expression)?.into_value()?,
            Number(token) if token.text.contains('_') => {
                return Err(outside(span, "a user-defined literal"));
            }
            Character(token) if token.text.starts_with('\'') => {
                let (value, ty) = literal::character(token)?;
                let constant = Expression::new(ExpressionKind::Constant(value), ty, span);
                let is_single = constant.as_integer().is_some_and(|it| Integer::Char.holds(it));
                if is_single { convert(constant, Integer::Char) } else { constant }
            }
            Character(token) => {
                let (value, ty) = literal::character(token)?;
                let own = ty.integer().map_or(Integer::Char, character_type);
                convert(Expression::new(ExpressionKind::Constant(value), ty, span), own)
            }
            String(tokens) => {
                let text = literal::string(tokens)?;
                let array = self
                    .string(literal::Text { element: character_type(text.element), ..text }, span);
                Expression { ty: array.ty.qualified(Qualifiers::CONST), ..array }
            }
            Call(callee, arguments) => return self.cxx_call(callee, arguments, span),
            Sizeof(operand) => self.measured(operand, span).map(|ty| size_of(&ty, span))?,
            Alignof(operand @ Operand::Type(_)) => Expression::integer(
                self.measured(operand, span)?.align().into(),
                Integer::UnsignedLong,
                span,
            ),
            Cast(ty, operand) => {
                let (ty, operand) = (self.type_name(ty)?, self.unconverted(operand)?);
                self.c_style_cast(&ty, operand, span)?
            }
            Cxx(form) => self.form(form, expression)?,
            _ => return self.cxx_operator(expression),
        }))
    }

    fn form(&mut self, form: &Form, whole: &syntax::Expression) -> Result<Expression> {
        let span = whole.span;
        match form {
            Form::Path(_) | Form::List(_) => self.unconverted(whole)?.into_value(),
            Form::This => match self.cxx.at.this.clone() {
                Some(this) => Ok(Expression { span, ..this }),
                None => error(span, "there is no `this` outside a member function"),
            },
            Form::Member { object, member, arrow } => {
                let object = self.accessed(object, *arrow, &member.name)?;
                let found = self.find_member(&object.ty, member)?;
                self.member_value(object, &found[0], &member.name, span)
            }
            Form::Make(ty, init) => self.make(ty, init, span),
            Form::Cast(cast, ty, operand) => self.named_cast(*cast, ty, operand, span),
            Form::New(new) => self.new_expression(new, span),
            Form::Delete { operand, is_array } => self.delete_expression(operand, *is_array, span),
            Form::Trait(question, ty) => {
                let ty = self.type_name(ty)?;
                let answer = self.has_trait(*question, &ty, span)?;
                Ok(Expression::integer(answer.into(), Integer::Bool, span))
            }
        }
    }

    fn measured(&mut self, operand: &Operand, span: Span) -> Result<Type> {
        let ty = self
            .unevaluated(|it| it.operand_type(operand, "sizeof"))?
            .0
            .without_reference()
            .clone();
        self.complete(&ty, span)?;
        require_measurable(&ty, span).map(|()| ty)
    }

    pub(super) fn unconverted(&mut self, expression: &syntax::Expression) -> Result<Argument> {
        let span = expression.span;
        match &expression.kind {
            syntax::ExpressionKind::Name(name) if self.is_declared(name) => {
                self.path_argument(&Path::simple(Identifier { name: name.clone(), span }))
            }
            syntax::ExpressionKind::Cxx(form) if let Form::Path(path) = &**form => {
                self.path_argument(path)
            }
            syntax::ExpressionKind::Cxx(form) if let Form::List(list) = &**form => {
                Ok(Argument::List(self.list_items(list)?, span))
            }
            syntax::ExpressionKind::Unary(UnaryOperator::Address, operand) => {
                match self.unconverted(operand)? {
                    Argument::Value(_) if self.names_a_member(operand)? => {
                        Err(outside(span, "a pointer to a member"))
                    }
                    Argument::Value(value) => self
                        .unary_operator(UnaryOperator::Address, value, span)
                        .map(Argument::Value),
                    other => Ok(other),
                }
            }
            _ => self.expression(expression).map(Argument::Value),
        }
    }

    fn names_a_member(&mut self, operand: &syntax::Expression) -> Result<bool> {
        let syntax::ExpressionKind::Cxx(form) = &operand.kind else { return Ok(false) };
        let Form::Path(path) = &**form else { return Ok(false) };
        Ok(matches!(self.find(path, false)?[0].entity, Entity::Field(_)))
    }

    pub(super) fn arguments(&mut self, all: &[syntax::Expression]) -> Result<Vec<Argument>> {
        all.iter().map(|expression| self.unconverted(expression)).collect()
    }

    pub(super) fn list_items(&mut self, list: &cxx::List) -> Result<Rc<[ListItem]>> {
        list.items
            .iter()
            .map(|(member, value)| Ok((member.clone(), self.unconverted(value)?)))
            .collect()
    }

    pub(super) fn overloads(
        &mut self,
        found: Vec<Binding>,
        name: &cxx::Segment,
    ) -> Result<Overloads> {
        let explicit = name.arguments.as_ref().map(|it| self.template_arguments(it)).transpose()?;
        Ok(Overloads { found, explicit })
    }

    pub(super) fn path_argument(&mut self, path: &Path) -> Result<Argument> {
        let (found, span) = (self.find(path, false)?, path.span);
        if self.is_function(&found[0].entity) {
            let set = self.overloads(found, &path.last)?;
            let only = match (&set.found[..], &set.explicit) {
                ([Binding { entity: Entity::Function(id), .. }], None) => Some(*id),
                ([Binding { entity: Entity::Template(id), .. }], Some(given)) => {
                    self.deduce_call(*id, given, &[], span)?
                }
                _ => None,
            };
            return only.map_or(Ok(Argument::Overloads(Rc::new(set), span)), |id| {
                self.function_named(id, span).map(Argument::Value)
            });
        }
        let (declared, name) = (&found[0], &path.last.name);
        Ok(Argument::Value(match (&declared.entity, &path.last.arguments) {
            (Entity::Template(id), Some(arguments)) => {
                let entity = self.specialization(*id, arguments, span)?;
                self.value_named(&entity, &name.name, span)?
            }
            (Entity::Field(ty), _) => match self
                .this_object(span)
                .ok()
                .filter(|it| it.ty.is_complete() && self.members_of(&it.ty) == Some(declared.home))
            {
                Some(object) => self.member_value(object, declared, name, span)?,
                None if self.cxx.at.is_unevaluated => {
                    entity(placeholder(&ty.referred(Reference::Lvalue), span))
                }
                None if path.is_qualified() => return Err(outside(span, "a pointer to a member")),
                None => {
                    return error(
                        span,
                        format!("`{}` is a member, and there is no object here", name.name),
                    );
                }
            },
            (Entity::Local(id), _)
                if self.info(declared.home).routine != self.info(self.home()).routine
                    && !self.cxx.at.is_unevaluated =>
            {
                let twin = self.unit.locals[*id].twin.map(|twin| self.global(twin, span));
                twin.ok_or_else(|| {
                    Diagnostic::error(span, format!("`{}` belongs to another function", name.name))
                })?
            }
            (other, _) => self.value_named(other, &name.name, span)?,
        }))
    }

    fn value_named(&mut self, meaning: &Entity, name: &str, span: Span) -> Result<Expression> {
        match *meaning {
            Entity::Local(id) => Ok(self.local(id, span)),
            Entity::Global(id) => self.use_static(id).map(|()| entity(self.global(id, span))),
            Entity::Function(id) => self.function_named(id, span),
            Entity::Constant(value, ref ty) => Ok(Expression {
                ty: ty.clone(),
                ..Expression::integer(value, ty.integer().unwrap_or(Integer::Long), span)
            }),
            _ => error(span, format!("`{name}` is not a value")),
        }
    }

    pub(super) fn function_named(&mut self, id: GlobalId, span: Span) -> Result<Expression> {
        if self.cxx.routines[&id].receiver.is_some() {
            return Err(outside(span, "a pointer to a member").help("to call it, add `()`"));
        }
        self.use_routine(id, span).map(|()| self.global(id, span))
    }

    /// The object before a `.` or a `->`.
    pub(super) fn accessed(
        &mut self,
        object: &syntax::Expression,
        arrow: bool,
        member: &Identifier,
    ) -> Result<Expression> {
        let (mut whole, name, span) = (self.expression(object)?, &member.name, object.span);
        for _ in (0..crate::limits::NESTING).take_while(|_| arrow) {
            if !whole.ty.is_class() {
                break;
            }
            let is_smart = !self.members_named(&whole.ty, "operator->", span)?.found.is_empty();
            require!(is_smart, span, "`{}` is not a pointer; write `.{name}`", whole.ty);
            whole = self.call_member(whole, "operator->", Vec::new(), span)?;
        }
        let is_pointer = whole.ty.decayed().target().is_some();
        require!(
            arrow || !whole.ty.target().is_some_and(Type::is_class),
            span,
            "`{}` is a pointer; write `->{name}`",
            whole.ty
        );
        require!(!arrow || is_pointer, span, "`->` needs a pointer, not `{}`", whole.ty);
        let whole = if arrow { referent(self.load(whole)?, span) } else { whole };
        self.require_complete(&whole.ty, span)?;
        self.object(whole)
    }

    pub(super) fn find_member(&mut self, ty: &Type, member: &cxx::Segment) -> Result<Vec<Binding>> {
        let Identifier { name, span } = &member.name;
        require!(ty.is_class(), *span, "`{ty}` is not a class, so it has no `{name}`");
        let mut found = self.find_in(self.members_of(ty), &member.name, false)?;
        if let Some(target) = member.ty.as_ref().map(|it| self.type_name(it)).transpose()? {
            found.retain(|it| matches!(it.entity, Entity::Function(id) if self.cxx.routines[&id].signature.result.is_same(&target)));
            require!(!found.is_empty(), *span, "`{ty}` has no `operator {target}`");
        }
        Ok(found)
    }

    pub(super) fn member_value(
        &mut self,
        object: Expression,
        member: &Binding,
        name: &Identifier,
        span: Span,
    ) -> Result<Expression> {
        if !matches!(member.entity, Entity::Field(_)) {
            let is_plain =
                matches!(object.kind, ExpressionKind::Local(_) | ExpressionKind::Global(_));
            let effects = if is_plain { Vec::new() } else { vec![self.unwanted(object)?] };
            return Ok(sequence(effects, self.value_named(&member.entity, &name.name, span)?));
        }
        let path = self.member_path(&object.ty, name)?;
        Ok(entity(path.into_iter().fold(Expression { span, ..object }, |whole, (_, member)| {
            let parts = self.parts_of(&whole.ty);
            let part =
                parts.iter().find(|part| Rc::ptr_eq(&part.member, &member)).expect("it has a name");
            into_part(whole, part)
        })))
    }
}

/// The type in C++ of a character with a prefix, from the one that it has in C.
fn character_type(in_c: Integer) -> Integer {
    match in_c {
        Integer::Int => Integer::WideChar,
        Integer::UnsignedShort => Integer::Char16,
        Integer::UnsignedInt => Integer::Char32,
        _ => Integer::Char,
    }
}
