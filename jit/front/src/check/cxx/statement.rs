//! `return`, and the statements that C has no form for.

use super::super::specifier::qualify;
use super::operator::negation;
use super::overload::{CallArguments, Overloads};
use super::prelude::*;
use super::variable::Start;
use crate::syntax::{LoopKind, UnaryOperator};
use cxx::Control;

/// What the `return`s so far say about building one variable where the result goes. The standard
/// leaves that to the compiler, and a program can tell, so this is g++'s rule.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Returns {
    #[default]
    Unseen,
    Always(LocalId),
    Various,
}

impl Returns {
    pub fn in_place(self) -> Option<LocalId> {
        if let Returns::Always(id) = self { Some(id) } else { None }
    }
}

impl Checker<'_> {
    pub(super) fn cxx_return(
        &mut self,
        value: Option<&syntax::Expression>,
        span: Span,
    ) -> Result<Statement> {
        let (before, id) =
            (self.cxx.materialized, self.info(self.home()).routine.expect("it is in a function"));
        let argument = value.map(|value| self.unconverted(value)).transpose()?;
        if self.cxx.routines[&id].infers_result {
            let result = self.inferred_result(id, argument.as_ref(), span)?;
            self.set_result(id, result);
        }
        let (result, name) =
            (self.cxx.routines[&id].signature.result.clone(), self.stem(&self.cxx.routines[&id]));
        let value = match argument {
            None if result.is_void() => None,
            None => {
                return error(
                    span,
                    format!("`{name}` returns `{result}`, so this `return` needs a value"),
                );
            }
            Some(Argument::Value(value)) if result.is_void() && value.ty.is_void() => Some(value),
            Some(_) if result.is_void() => {
                return error(
                    span,
                    format!("`{name}` returns `void`, so it cannot return a value"),
                );
            }
            Some(argument) => Some(self.returned(&result, argument)?),
        };
        if let Some(value) = &value {
            self.warnings.warn_if_dangling(&self.unit, value, &result);
        }
        Ok(Statement::Return(value.map(|value| self.full_since(before, value)), span))
    }

    fn inferred_result(
        &mut self,
        id: GlobalId,
        value: Option<&Argument>,
        span: Span,
    ) -> Result<Type> {
        let Some(value) = value.cloned().map(Argument::into_value).transpose()? else {
            return Ok(Type::void());
        };
        let routine = &self.cxx.routines[&id];
        let entry = routine
            .body
            .as_ref()
            .map(|it| &it.0)
            .or_else(|| self.cxx.templates[routine.origin.as_ref()?.template].syntax().entry());
        let entry = entry.expect("it has a body").clone();
        let deduced =
            self.deduce_auto(&entry.specifiers, &entry.declarator.derivations[1..], &value);
        let deduced = deduced.ok_or_else(|| {
            Diagnostic::error(span, format!("`{}` does not fit this function's `auto`", value.ty))
        })?;
        let base = qualify(&deduced, entry.specifiers.qualifiers, span)?;
        Ok(self.declaring(&entry, &base)?.ty.function().expect("it is a function").result.clone())
    }

    /// A variable that is about to end is moved from if it can be, or is the result itself.
    fn returned(&mut self, result: &Type, argument: Argument) -> Result<Expression> {
        let variable = argument.value().and_then(|value| match &value.kind {
            ExpressionKind::Local(id) => Some(*id),
            ExpressionKind::Dereference(pointer)
                if let ExpressionKind::Load(stored) = &pointer.kind
                    && let ExpressionKind::Local(id) = stored.kind =>
            {
                Some(id).filter(|id| {
                    self.cxx.by_address.contains(id)
                        || stored.ty.reference() == Some(Reference::Rvalue)
                })
            }
            _ => None,
        });
        let in_place = variable.filter(|&id| {
            result.is_pinned() && self.unit.locals[id].ty.is_same_unqualified(result)
        });
        self.cxx.returns = match (self.cxx.returns, in_place) {
            (Returns::Unseen, Some(id)) => Returns::Always(id),
            (Returns::Always(id), now)
                if now == Some(id) || self.unit.locals[id].scope.end != Moment::MAX =>
            {
                Returns::Always(id)
            }
            _ => Returns::Various,
        };
        if let (Some(_), Argument::Value(value)) = (variable, &argument)
            && value.ty.is_class()
            && !result.is_reference()
        {
            let moved = self.moved(value.clone());
            if self
                .unevaluated(|it| it.copy_initialize(result, moved.clone().into(), Purpose::Return))
                .is_ok()
            {
                return self.copy_initialize(result, moved.into(), Purpose::Return);
            }
        }
        self.copy_initialize(result, argument, Purpose::Return)
    }

    pub(super) fn cxx_switched(&mut self, value: &syntax::Expression) -> Result<Expression> {
        self.full(|checker| {
            let value = checker.expression(value).and_then(|it| checker.scalar(it))?;
            if value.ty.is_scoped_enum() { Ok(value) } else { checker.operand(value) }
        })
    }

    pub(in super::super) fn control(&mut self, control: &Control, span: Span) -> Result<Statement> {
        let mut statements = Vec::new();
        match control {
            Control::Headed(head, statement) => head
                .iter()
                .chain([statement])
                .try_for_each(|it| self.statement(it, &mut statements))?,
            Control::IfConstexpr { condition, then, otherwise } => {
                let test =
                    self.needed_now(|it| it.expression(condition).and_then(|test| it.truth(test)))?;
                let holds = self.evaluated(&test, "the condition of `if constexpr`")??.truth()
                    == Some(true);
                let chosen = if holds { Some(then) } else { otherwise.as_ref() };
                statements
                    .extend(chosen.map(|arm| self.body(arm)).transpose()?.map(Statement::Block));
            }
            Control::While { declaration, condition, body } => {
                let body = self.loop_body(body, |checker, out| {
                    checker.statement(declaration, out)?;
                    let leave = Block { statements: vec![Statement::Break(span)], end: span };
                    let arms =
                        vec![(negation(checker.condition(condition)?, condition.span), leave)];
                    out.push(Statement::If { arms, otherwise: None });
                    Ok(())
                })?;
                statements.push(self.looping(LoopKind::While, None, None, body, span));
            }
            Control::RangeFor { variable, range, body } => {
                self.range_for(variable, range, body, span, &mut statements)?
            }
        }
        Ok(Statement::Block(Block { statements, end: span }))
    }

    /// A loop's body, after what `first` puts before it on each pass.
    fn loop_body(
        &mut self,
        body: &syntax::Statement,
        first: impl FnOnce(&mut Self, &mut Vec<Statement>) -> Result<()>,
    ) -> Result<Block> {
        self.scoped(|checker| {
            let mut statements = Vec::new();
            first(checker, &mut statements)?;
            checker.jumps.loops += 1;
            let body = checker.body(body)?;
            checker.jumps.loops -= 1;
            let end = body.end;
            statements.push(Statement::Block(body));
            Ok(Block { statements, end })
        })
    }

    fn looping(
        &self,
        kind: LoopKind,
        condition: Option<Expression>,
        step: Option<Expression>,
        body: Block,
        span: Span,
    ) -> Statement {
        Statement::Loop(Box::new(Loop {
            kind,
            condition,
            step,
            body,
            has_labels: self.jumps.block_has_label(),
            span,
        }))
    }

    fn range_for(
        &mut self,
        variable: &InitDeclarator,
        range: &syntax::Expression,
        body: &syntax::Statement,
        span: Span,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let before = self.cxx.materialized;
        let range = match self.unconverted(range)? {
            Argument::List(items, span) => self.deduced_list(&items, span)?,
            other => other.into_value()?,
        };
        let (at, ty) = (
            unspelled(range.span),
            range.ty.referred(category(&range).unwrap_or(Reference::Rvalue)),
        );
        let range = self.hidden_variable("__range", ty, range, before, out)?;
        let mut bound = |name: &str| {
            let before = self.cxx.materialized;
            let value = self.range_bound(range.clone(), name)?;
            self.hidden_variable(&format!("__{name}"), value.ty.decayed(), value, before, out)
        };
        let (position, end) = (bound("begin")?, bound("end")?);
        let condition = self.full(|it| {
            it.operate(BinaryOperator::NotEqual, position.clone(), end.into(), at)
                .and_then(|test| it.truth(test))
        })?;
        let step = self.full(|it| {
            it.step_operator(BinaryOperator::Add, position.clone(), false, at)
                .and_then(|step| it.unwanted(step))
        })?;
        let body = self.loop_body(body, |checker, out| {
            let before = checker.cxx.materialized;
            let element = checker.unary_operator(
                UnaryOperator::Dereference,
                position,
                variable.declarator.span,
            )?;
            let (it, start) = checker.typed_variable(
                variable,
                None,
                Some(Start::Checked(InitializerForm::Copy(element.into()))),
                out,
            )?;
            checker.automatic_variable(&it, start, before, out)
        })?;
        out.push(self.looping(LoopKind::For, Some(condition), Some(step), body, span));
        Ok(())
    }

    /// `name` is `begin` or `end`.
    fn range_bound(&mut self, range: Expression, name: &str) -> Result<Expression> {
        let span = range.span;
        if let Some(count) = length(&range.ty) {
            return Ok(
                self.address(element(&range, long(if name == "end" { count } else { 0 }, span)))
            );
        } else if !self.members_named(&range.ty, name, span)?.found.is_empty() {
            return self.call_member(range, name, Vec::new(), span);
        }
        let (ty, arguments) = (range.ty.clone(), vec![range.into()]);
        let found = self.associated(name, &arguments);
        require!(
            !found.is_empty(),
            span,
            "a `for` cannot go through `{ty}`, which has no `{name}`"
        );
        self.call_overloads(
            &Overloads { found, explicit: None },
            CallArguments::new(arguments, span),
            name,
        )
    }

    fn hidden_variable(
        &mut self,
        name: &str,
        ty: Type,
        value: Expression,
        before: u32,
        out: &mut Vec<Statement>,
    ) -> Result<Expression> {
        let name = Identifier { name: name.into(), span: unspelled(value.span) };
        let id = self.new_local(Some(&name), ty.clone(), name.span);
        self.begin_scope_of(id);
        let value = self.copy_initialize(&ty, value.into(), Purpose::Initialization)?;
        self.define_local(id, Some(value), before, out)?;
        Ok(self.local(id, name.span))
    }
}
