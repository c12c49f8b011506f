//! Function bodies, with what a constructor does before its own and a destructor after.

use super::super::function::CurrentFunction;
use super::class::DataMember;
use super::prelude::*;
use super::special::{Special, all_of};

impl Checker<'_> {
    /// Checks a function's definition, if it has one that is still unchecked.
    pub(super) fn check_body(&mut self, id: GlobalId) -> Result<()> {
        let routine = &self.cxx.routines[&id];
        let (span, first_use, depth) = (routine.name.span, routine.first_use, routine.depth);
        let (is_defaulted, home) = (routine.is_defaulted, routine.home);
        let (entry, context) = match (routine.body.clone(), routine.origin.clone()) {
            _ if routine.has_begun || routine.is_trivial => return Ok(()),
            (Some((entry, context)), _) => (Some(entry), context),
            (_, Some(origin)) if let Some((entry, context)) = self.definition_of(&origin) => {
                (Some(entry), context)
            }
            _ if is_defaulted => (
                None,
                DeclarationContext { scope: home, ..self.cxx.classes[&home].context.clone() },
            ),
            _ => return Ok(()),
        };
        let name = self.stem(&self.cxx.routines[&id]);
        self.routine_mut(id).has_begun = true;
        self.linkage.histories[id].is_defined = true;
        self.linkage.histories[id].is_inline |= context.is_templated || entry.is_none();
        let global = &mut self.unit.globals[id];
        if global.linkage == Linkage::External && self.linkage.histories[id].is_inline {
            global.linkage = Linkage::LinkOnce;
        }
        let (is_templated, outer) =
            (context.is_templated, (self.cxx.materialized, std::mem::take(&mut self.cxx.returns)));
        let function = self.with(
            |at| at.detours = at.detours.max(depth),
            |checker| checker.detour(context, span, |it| it.definition(id, entry.as_deref())),
        );
        (self.cxx.materialized, self.cxx.returns) = outer;
        let function = function.map_err(|error| match first_use {
            Some(place) if is_templated => self.instantiated_from(error, place, &name),
            _ => error,
        })?;
        self.unit.globals[id].definition = Some(Definition::Function(function));
        Ok(())
    }

    /// Says where a faulty instance was asked for. An error in the library is shown in the program.
    pub(super) fn instantiated_from(
        &self,
        mut error: Box<Diagnostic>,
        place: Span,
        name: &str,
    ) -> Box<Diagnostic> {
        const MOST_NOTES: usize = 4;
        match error.span {
            Some(inner) if self.is_built_in(inner) && !self.is_built_in(place) => {
                error.span = Some(place);
                error.note(inner, format!("this is the place in `{name}`"))
            }
            _ if error.notes.len() < MOST_NOTES => {
                error.note(place, format!("`{name}` is needed here"))
            }
            _ => error,
        }
    }

    fn definition(&mut self, id: GlobalId, entry: Option<&InitDeclarator>) -> Result<Function> {
        let (routine, global) = (&self.cxx.routines[&id], &self.unit.globals[id]);
        let (signature, receiver, span) =
            (routine.signature.clone(), routine.receiver.clone(), global.span);
        let (name, result) = (routine.name.name.clone(), signature.result.clone());
        let (prefix, is_internal) = (
            format!("{}::", global.name.as_deref().unwrap_or_default()),
            global.linkage != Linkage::LinkOnce,
        );
        if !routine.infers_result && !result.is_void() {
            self.require_complete(&result, span)?;
        }
        let variadic = signature.variadic;
        self.function = Some(CurrentFunction {
            name,
            result,
            variadic,
            is_ancient: false,
            statics: Vec::new(),
        });
        let first_local = self.unit.locals.next_key();
        let mut locals = match entry {
            Some(entry) => self.parameters_of(&entry.specifiers, &entry.declarator)?,
            None => signature
                .parameters
                .iter()
                .map(|ty| self.new_local(None, ty.clone(), span))
                .collect(),
        };
        let (mut statements, mut epilogue, mut destroys) = (Vec::new(), Vec::new(), None);
        let written = entry.and_then(|entry| match &entry.body {
            Some(cxx::FunctionBody::Written(written)) => written.get(),
            _ => None,
        });
        self.scoped(|checker| {
            let info = &mut checker.symbols.scopes[checker.symbols.current].info;
            (info.routine, info.prefix, info.is_internal) = (Some(id), prefix.into(), is_internal);
            locals.iter().try_for_each(|&local| checker.receive(local))?;
            let mut objects: Vec<_> =
                locals.iter().map(|&local| checker.local(local, span)).collect();
            checker.cxx.at.this = None;
            if let Some(receiver) = receiver {
                let name = Identifier { name: "this".into(), span: unspelled(span) };
                let this = checker.new_local(Some(&name), receiver.class.pointer(), span);
                locals.insert(0, this);
                checker.cxx.at.this = Some(read(checker.local(this, name.span)));
                objects.insert(0, checker.this_object(name.span)?);
            }
            if checker.cxx.routines[&id].name.name == cxx::DESTRUCTOR {
                destroys = objects.first().cloned().map(Box::new);
            }
            let Some(written) = written else {
                return checker.defaulted_body(id, &objects, &mut statements, span);
            };
            match checker.cxx.routines[&id].name.name.as_str() {
                cxx::CONSTRUCTOR => checker.initialize_members(
                    &objects[0],
                    &written.initializers,
                    &mut statements,
                )?,
                cxx::DESTRUCTOR => epilogue = checker.destroy_members(&objects[0])?,
                _ => require!(
                    written.initializers.is_empty(),
                    span,
                    "only a constructor has member initializers"
                ),
            }
            checker.statements(&written.block.statements, &mut statements)
        })?;
        let addressed_labels = self.resolve_gotos()?;
        self.warnings.warn_about_variables(&self.unit, first_local);
        if self.cxx.routines[&id].infers_result {
            self.set_result(id, Type::void());
        }
        let parameters = locals
            .into_iter()
            .map(|local| (local, self.unit.locals[local].ty.unqualified()))
            .collect();
        let body = Block { statements, end: written.map_or(span, |it| it.block.end) };
        let statics = self.function.take().map(|current| current.statics).unwrap_or_default();
        Ok(Function {
            parameters,
            body,
            end: self.jumps.tick(),
            statics,
            addressed_labels,
            epilogue,
            result: self.cxx.returns.in_place(),
            destroys,
        })
    }

    /// An object that cannot be copied as bytes stays with the caller, who passes its address.
    fn receive(&mut self, id: LocalId) -> Result<()> {
        let (ty, span) = (self.unit.locals[id].ty.clone(), self.unit.locals[id].span);
        self.require_complete(&ty, span)?;
        if ty.is_pinned() {
            self.unit.locals[id].ty = ty.referred(Reference::Lvalue);
            self.cxx.by_address.insert(id);
        }
        self.declare_parameter(id)
    }

    pub(super) fn set_result(&mut self, id: GlobalId, result: Type) {
        if let Some(current) = &mut self.function {
            current.result = result.clone();
        }
        let routine = self.routine_mut(id);
        let parameters = routine.signature.parameters.clone();
        routine.signature =
            Rc::new(types::FunctionType { result, parameters, ..*routine.signature });
        routine.infers_result = false;
        self.unit.globals[id].ty = self.cxx.routines[&id].ty();
    }

    /// `objects` are the one that it is called on, and then its parameters.
    fn defaulted_body(
        &mut self,
        id: GlobalId,
        objects: &[Expression],
        out: &mut Vec<Statement>,
        span: Span,
    ) -> Result<()> {
        let Some(special) = self.cxx.routines[&id].special.filter(|_| !objects.is_empty()) else {
            return error(span, "this function cannot be `= default`");
        };
        let effects = match special {
            Special::DefaultConstructor => return self.initialize_members(&objects[0], &[], out),
            Special::Destructor => self.destroy_members(&objects[0])?,
            _ => self.memberwise(special, &objects[0], objects.get(1))?,
        };
        if special == Special::Equality {
            out.push(Statement::Return(Some(whole(all_of(effects, span))), span));
            return Ok(());
        }
        out.extend(
            effects
                .into_iter()
                .map(|effect| Statement::Expression(whole(convert(effect, Type::void())))),
        );
        if matches!(special, Special::CopyAssignment | Special::MoveAssignment) {
            out.push(Statement::Return(self.cxx.at.this.clone(), span));
        }
        Ok(())
    }

    /// Nothing knows which member of a union is alive, so none is destroyed.
    fn destroy_members(&mut self, object: &Expression) -> Result<Vec<Expression>> {
        let parts = self.parts_of(&object.ty);
        let owned =
            parts.iter().rev().filter(|part| !is_union(&object.ty) && !is_anonymous_union(part));
        owned.filter_map(|part| self.destroy(part_of(object, part)).transpose()).collect()
    }

    fn initialize_members(
        &mut self,
        object: &Expression,
        given: &[(Identifier, cxx::Init)],
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        for (position, (Identifier { name, span }, init)) in given.iter().enumerate() {
            let found = self.look_for(None, name, true);
            if matches!(found.first().map(|it| &it.entity), Some(Entity::Type(ty)) if ty.is_same_unqualified(&object.ty))
            {
                require!(
                    given.len() == 1,
                    *span,
                    "a constructor that delegates cannot also initialize members"
                );
                let delegation = self.full(|checker| {
                    let given = checker.given(init)?;
                    Ok(initialize(object.clone(), checker.initialize(&object.ty, given)?))
                })?;
                out.push(Statement::Expression(delegation));
                return Ok(());
            }
            self.member_path(&object.ty, &given[position].0)?;
            let is_repeated = given[..position].iter().any(|earlier| earlier.0.name == *name);
            require!(!is_repeated, *span, "`{name}` is initialized twice");
        }
        self.initialize_parts(object, given, out)
    }

    fn initialize_parts(
        &mut self,
        object: &Expression,
        given: &[(Identifier, cxx::Init)],
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let parts = self.parts_of(&object.ty);
        let init_of = |part: &DataMember| {
            given.iter().find(|it| Some(&it.0.name) == part.member.name.as_ref())
        };
        let has_chosen = parts.iter().any(|part| init_of(part).is_some());
        for part in parts.iter() {
            let is_passed_over = is_union(&object.ty)
                && init_of(part).is_none()
                && (has_chosen || part.default().is_none());
            if part.entry.is_none() {
                self.initialize_parts(&part_of(object, part), given, out)?;
            } else if !is_passed_over {
                let effect = self.initialize_part(object, part, init_of(part))?;
                out.extend(effect.map(Statement::Expression));
            }
        }
        Ok(())
    }

    /// Initializes a member as its constructor says, or else as its class does, or else by default.
    pub(super) fn initialize_part(
        &mut self,
        object: &Expression,
        part: &DataMember,
        given: Option<&(Identifier, cxx::Init)>,
    ) -> Result<Option<Expression>> {
        let (mut target, before) = (part_of(object, part), self.cxx.materialized);
        target.span = given.map_or(part.member.span, |it| it.0.span);
        let value = match given {
            Some((_, init)) => {
                Some(self.given(init).and_then(|given| self.initialize(&target.ty, given))?)
            }
            None if part.default().is_some() => Some(self.default_value(object, part)?),
            None => self.default_initialize(&target.ty, part.member.span)?,
        };
        Ok(value.map(|value| self.full_since(before, initialize(target, value))))
    }

    /// What a member's own initializer gives it in `object`.
    pub(super) fn default_value(
        &mut self,
        object: &Expression,
        part: &DataMember,
    ) -> Result<Expression> {
        let class = self.class(&object.ty).expect("it has parts");
        let context = DeclarationContext {
            is_unevaluated: self.cxx.at.is_unevaluated,
            ..class.context.clone()
        };
        let this = Some(self.address(Expression { ty: object.ty.unqualified(), ..object.clone() }));
        self.detour(DeclarationContext { this, ..context }, part.member.span, |checker| {
            let given = checker.given(part.default().expect("it has one"))?;
            checker.initialize(&part.member.ty, given)
        })
    }
}

fn is_anonymous_union(part: &DataMember) -> bool {
    part.entry.is_none() && is_union(&part.member.ty)
}
