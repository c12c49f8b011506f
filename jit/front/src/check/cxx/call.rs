//! Calls: finding the function, passing each argument, and the order in which that happens.

use super::super::call::count_of_arguments;
use super::super::conversion::promote;
use super::super::operator::store;
use super::overload::{CallArguments, EvaluationOrder, Overloads};
use super::prelude::*;

impl Checker<'_> {
    /// `None` for a builtin, which C's checker knows.
    pub(super) fn cxx_call(
        &mut self,
        callee: &syntax::Expression,
        arguments: &[syntax::Expression],
        span: Span,
    ) -> Result<Option<Expression>> {
        let form = match &callee.without_parentheses().kind {
            syntax::ExpressionKind::Name(name) if self.is_builtin(name) => return Ok(None),
            syntax::ExpressionKind::Name(name) => {
                let name = Identifier { name: name.clone(), span: callee.span };
                return self.call_named(&Path::simple(name), arguments, span).map(Some);
            }
            syntax::ExpressionKind::Cxx(form) => Some(&**form),
            _ => None,
        };
        Ok(Some(match form {
            Some(cxx::Form::Path(path)) => self.call_named(path, arguments, span)?,
            Some(cxx::Form::Member { object, member, arrow }) => {
                let object = self.accessed(object, *arrow, &member.name)?;
                if member.name.name == cxx::DESTRUCTOR {
                    return self.destroy_explicitly(object).map(Some);
                }
                let found = self.find_member(&object.ty, member)?;
                let call = CallArguments::on(object, self.arguments(arguments)?, span);
                if !self.is_function(&found[0].entity) {
                    let function = self.member_value(
                        call.object.expect("it has one"),
                        &found[0],
                        &member.name,
                        callee.span,
                    )?;
                    return self.call_value(function, call.arguments, span).map(Some);
                }
                let set = self.overloads(found, member)?;
                self.call_overloads(&set, call, &member.name.name)?
            }
            _ => {
                let (function, arguments) = (self.expression(callee)?, self.arguments(arguments)?);
                self.call_value(function, arguments, span)?
            }
        }))
    }

    /// Even a destructor that does nothing ends the object's life.
    fn destroy_explicitly(&mut self, object: Expression) -> Result<Expression> {
        if let Some(destruction) = self.destroy(object.clone())? {
            return Ok(destruction);
        }
        if !self.flags.checking || !object.is_designator() {
            return self.unwanted(object);
        }
        let pointer = self.address(object);
        Ok(convert(self.marked(ir::Mark::Destroyed, pointer), Type::void()))
    }

    fn call_named(
        &mut self,
        path: &Path,
        arguments: &[syntax::Expression],
        span: Span,
    ) -> Result<Expression> {
        let (name, arguments) = (&path.last.name.name, self.arguments(arguments)?);
        let mut found = if path.is_qualified() {
            self.find(path, false)?
        } else {
            self.look_for(None, name, false)
        };
        if found.first().is_some_and(|it| !self.is_function(&it.entity)) {
            let function = self.path_argument(path)?.into_value()?;
            return self.call_value(function, arguments, span);
        }
        let class =
            found.first().map(|it| it.home).filter(|home| self.cxx.classes.contains_key(home));
        if class.is_none() && !path.is_qualified() {
            found.extend(self.associated(name, &arguments));
        }
        if found.is_empty() {
            return Err(self.undeclared(name, path.span));
        }
        let object = self
            .this_object(path.span)
            .ok()
            .filter(|this| class.is_some() && self.members_of(&this.ty) == class);
        let set = self.overloads(found, &path.last)?;
        self.call_overloads(
            &set,
            CallArguments { object, ..CallArguments::new(arguments, span) },
            name,
        )
    }

    pub(super) fn call_overloads(
        &mut self,
        set: &Overloads,
        call: CallArguments,
        name: &str,
    ) -> Result<Expression> {
        let id = self.resolve(set, &call, &format!("function `{name}`"))?;
        self.finish_call(id, call)
    }

    pub(super) fn call_member(
        &mut self,
        object: Expression,
        name: &str,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Result<Expression> {
        let set = self.members_named(&object.ty, name, span)?;
        require!(!set.found.is_empty(), span, "`{}` has no `{name}`", object.ty.unqualified());
        let order =
            if name == "operator=" { EvaluationOrder::Backwards } else { EvaluationOrder::Usual };
        self.call_overloads(
            &set,
            CallArguments { order, ..CallArguments::on(object, arguments, span) },
            name,
        )
    }

    /// Calls through a pointer, or an object that has `operator()`.
    fn call_value(
        &mut self,
        function: Expression,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Result<Expression> {
        if function.ty.is_class() {
            return self.call_member(function, "operator()", arguments, span);
        }
        let pointer = self.load(function)?;
        let Some(types::TypeKind::Function(signature)) =
            pointer.ty.target().map(|it| it.kind.clone())
        else {
            return error(
                pointer.span,
                format!("this is `{}`, not a function, so it cannot be called", pointer.ty),
            );
        };
        let name = self.sources.quote(pointer.span);
        require_count(&name, signature.parameters.len(), &signature, arguments.len(), span)?;
        let values = self.pass(&signature, arguments, EvaluationOrder::Usual)?;
        self.emit_call(pointer, None, values, EvaluationOrder::Usual, span)
    }

    pub(super) fn finish_call(&mut self, id: GlobalId, call: CallArguments) -> Result<Expression> {
        let CallArguments { object, mut arguments, order, span } = call;
        self.use_routine(id, span)?;
        let routine = &self.cxx.routines[&id];
        let (signature, name, is_immediate) =
            (routine.signature.clone(), self.stem(routine), routine.traits.consteval);
        require_count(&name, routine.required(), &signature, arguments.len(), span)?;
        let defaults: Vec<_> =
            routine.defaults.iter().skip(arguments.len()).flatten().cloned().collect();
        let (is_trivial, mut effects) = (routine.is_trivial, Vec::new());
        let object = match (routine.receiver.clone(), object) {
            (Some(_), None) => {
                return error(
                    span,
                    format!("`{name}` is not static, so it must be called on an object"),
                );
            }
            (Some(receiver), Some(object)) => {
                let is_allowed = receiver.class.qualifiers.includes(object.ty.qualifiers);
                require!(
                    is_allowed,
                    span,
                    "`{name}` is not `const`, so it cannot be called on a `{}`",
                    object.ty
                );
                Some(self.object(object)?)
            }
            (None, object) => {
                effects.extend(
                    object
                        .filter(|it| !has_no_effects(it))
                        .map(|it| self.unwanted(it))
                        .transpose()?,
                );
                None
            }
        };
        if let (true, Some(target), Some(source)) = (is_trivial, &object, arguments.first()) {
            let source = self.trivial_source(id, source.clone())?;
            let source = self.pin(source, &mut effects);
            return Ok(sequence(effects, store(target.clone(), read(source), span)));
        }
        for (default, context) in defaults {
            let context =
                DeclarationContext { is_unevaluated: self.cxx.at.is_unevaluated, ..context };
            arguments.push(self.detour(context, span, |checker| checker.unconverted(&default))?);
        }
        // The object is bound as a reference is, and so may not be null.
        let this = object
            .map(|it| Expression { ty: it.ty.referred(Reference::Lvalue), ..self.address(it) });
        let values = self.pass(&signature, arguments, order)?;
        self.check_format(id, &values, span);
        let callee = self.address(self.global(id, span));
        let result = sequence(effects, self.emit_call(callee, this, values, order, span)?);
        let is_inside_immediate = self
            .info(self.home())
            .routine
            .is_some_and(|it| self.cxx.routines[&it].traits.consteval);
        if is_immediate
            && result.ty.is_arithmetic()
            && !is_inside_immediate
            && !self.cxx.at.is_unevaluated
        {
            return self
                .evaluated(&result, &format!("a call of the `consteval` function `{name}`"))?;
        }
        Ok(result)
    }

    fn pass(
        &mut self,
        signature: &types::FunctionType,
        arguments: Vec<Argument>,
        order: EvaluationOrder,
    ) -> Result<Vec<Expression>> {
        let mut values = Vec::new();
        for (index, argument) in arguments.into_iter().enumerate() {
            let Some(ty) = signature.parameters.get(index) else {
                values.push(
                    argument.into_value().and_then(|value| self.pass_through_ellipsis(value))?,
                );
                continue;
            };
            self.require_complete(ty, argument.span())?;
            if order == EvaluationOrder::Braced {
                self.narrowing(ty, &argument)?;
            }
            let value =
                self.copy_initialize(ty, argument, Purpose::Argument { position: index + 1 })?;
            // The caller makes, and afterwards destroys, an object that cannot be copied as bytes.
            values.push(if ty.is_pinned() {
                self.materialize(value).map(|it| self.address(it))?
            } else {
                value
            });
        }
        Ok(values)
    }

    fn pass_through_ellipsis(&mut self, value: Expression) -> Result<Expression> {
        let (ty, span) = (&value.ty, value.span);
        require!(!ty.is_void(), span, "this argument is `void`, which has no value");
        require!(
            !ty.is_pinned(),
            span,
            "`{ty}` cannot be copied as bytes, so it cannot be passed to `...`"
        );
        let value = promote(self.load(value)?);
        let ty = value.ty.promoted_argument();
        Ok(convert(value, ty))
    }

    fn emit_call(
        &mut self,
        mut callee: Expression,
        this: Option<Expression>,
        values: Vec<Expression>,
        order: EvaluationOrder,
        span: Span,
    ) -> Result<Expression> {
        let result =
            callee.ty.pointee().and_then(Type::function).expect("it is callable").result.clone();
        if !result.is_void() && !self.cxx.at.is_unevaluated {
            self.require_complete(&result, span)?;
        }
        let first = usize::from(this.is_some() && order == EvaluationOrder::Usual);
        let (mut values, mut effects): (Vec<_>, _) =
            (this.into_iter().chain(values).collect(), Vec::new());
        let is_reversed = matches!(order, EvaluationOrder::Usual | EvaluationOrder::Backwards)
            && values.len() > first + 1;
        if is_reversed && !values.iter().all(has_no_effects) {
            if callee.addressed_global().is_none() {
                callee = self.bind(callee, &mut effects);
            }
            for index in (0..first).chain((first..values.len()).rev()) {
                let value = std::mem::replace(&mut values[index], nothing(span));
                values[index] =
                    if is_fixed(&value) { value } else { self.bind(value, &mut effects) };
            }
        }
        Ok(outcome(sequence(
            effects,
            Expression::new(ExpressionKind::Call(Box::new(callee), values), result, span),
        )))
    }
}

/// Whether a value is the same whenever it is evaluated.
fn is_fixed(value: &Expression) -> bool {
    matches!(&value.kind, ExpressionKind::Address(object) if matches!(object.kind, ExpressionKind::Local(_) | ExpressionKind::Global(_)))
}

/// Whether evaluating a value changes nothing.
fn has_no_effects(value: &Expression) -> bool {
    use ExpressionKind::*;
    match &value.kind {
        Load(it) | Address(it) | Dereference(it) | Member(it, _) | Convert(it) => {
            has_no_effects(it)
        }
        Binary(_, left, right) | Offset(left, right) => {
            has_no_effects(left) && has_no_effects(right)
        }
        kind => matches!(kind, Temporary(_)) || value.is_effortless(),
    }
}

fn require_count(
    name: &str,
    least: usize,
    signature: &types::FunctionType,
    given: usize,
    span: Span,
) -> Result<()> {
    let most = if signature.variadic { usize::MAX } else { signature.parameters.len() };
    let (bound, wanted) = if given < least { ("at least ", least) } else { ("at most ", most) };
    let bound = if least == most { "" } else { bound };
    require!(
        (least..=most).contains(&given),
        span,
        "`{name}` takes {bound}{}, but is given {given}",
        count_of_arguments(wanted)
    );
    Ok(())
}
