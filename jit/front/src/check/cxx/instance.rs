//! The instances of templates ([temp.spec]).
//!
//! An instance is the template's syntax, checked in a scope where each parameter's name means its
//! argument. A class's body is checked when its size or members are first needed, and a function's
//! when it is first used.

use super::prelude::*;
use super::routine::Routine;
use super::template::{Instantiation, TemplateArgument, TemplateId, TemplateKind, TemplateSource};
use super::variable::Start;
use crate::limits;
use crate::syntax::Operand;
use std::collections::BTreeSet;

impl Checker<'_> {
    /// The context in which a declaration's parameters mean these arguments.
    pub(super) fn bound(
        &mut self,
        (syntax, context): &TemplateSource,
        arguments: &[TemplateArgument],
    ) -> DeclarationContext {
        let scope = self.symbols.open(context.scope, ScopeKind::Arguments, None);
        for (parameter, argument) in syntax.parameters.iter().zip(arguments) {
            let entity = match argument.clone() {
                TemplateArgument::Type(ty) => Entity::Type(ty),
                TemplateArgument::Number(number, ty) => Entity::Constant(number, ty),
            };
            if let Some(name) = &parameter.name {
                self.add_name(scope, name, entity.clone());
            }
        }
        DeclarationContext { scope, is_templated: true, ..context.clone() }
    }

    pub(super) fn template_arguments(
        &mut self,
        operands: &[Operand],
    ) -> Result<Vec<TemplateArgument>> {
        let check = |operand: &Operand| match operand {
            Operand::Type(name) => self.type_name(name).map(TemplateArgument::Type),
            Operand::Expression(value) => {
                let constant = self.cxx_constant(value, "a template's argument")?;
                let number = constant.as_integer().filter(|_| constant.ty.is_integer());
                let number = number.ok_or_else(|| {
                    outside(value.span, "a template argument that is not a type or an integer")
                })?;
                Ok(TemplateArgument::Number(number, constant.ty))
            }
        };
        operands.iter().map(check).collect()
    }

    /// Fills in the defaults, and converts each number to its parameter's type.
    pub(super) fn all_arguments(
        &mut self,
        declarations: &[TemplateSource],
        mut given: Vec<Option<TemplateArgument>>,
        span: Span,
    ) -> Result<Vec<TemplateArgument>> {
        let count = declarations[0].0.parameters.len();
        require!(
            given.len() <= count,
            span,
            "this template takes {count} arguments, not {}",
            given.len()
        );
        given.resize(count, None);
        let mut all = Vec::new();
        for (index, given) in given.into_iter().enumerate() {
            let has_default = |it: &&TemplateSource| {
                it.0.parameters.get(index).is_some_and(|it| it.default.is_some())
            };
            let written = declarations.iter().find(has_default).unwrap_or(&declarations[0]);
            let parameter = &written.0.parameters[index];
            if let (Some(ty @ TemplateArgument::Type(_)), None) = (&given, &parameter.ty) {
                all.push(ty.clone());
                continue;
            }
            let context = self.bound(written, &all);
            all.push(self.detour(context, span, |checker| {
                let value = given.map_or_else(
                    || {
                        checker
                            .template_arguments(parameter.default.as_slice())
                            .map(|mut it| it.pop())
                    },
                    |it| Ok(Some(it)),
                )?;
                match (value, &parameter.ty) {
                    (Some(ty @ TemplateArgument::Type(_)), None) => Ok(ty),
                    (Some(number @ TemplateArgument::Number(..)), Some(ty))
                        if ty.specifiers.is_auto() =>
                    {
                        Ok(number)
                    }
                    (Some(TemplateArgument::Number(number, _)), Some(ty)) => {
                        let ty = checker.type_name(ty)?.unqualified();
                        require!(
                            ty.integer().is_some_and(|it| it.holds(number)),
                            span,
                            "the argument {number} does not fit `{ty}`"
                        );
                        Ok(TemplateArgument::Number(number, ty))
                    }
                    (_, ty) => error(
                        span,
                        format!(
                            "this template needs a {} as argument {}",
                            if ty.is_some() { "number" } else { "type" },
                            index + 1
                        ),
                    ),
                }
            })?);
        }
        Ok(all)
    }

    /// What `name<operands>` means, for anything but a function.
    pub(super) fn specialization(
        &mut self,
        template: TemplateId,
        operands: &[Operand],
        span: Span,
    ) -> Result<Entity> {
        let given = self.template_arguments(operands)?.into_iter().map(Some).collect();
        let arguments =
            self.all_arguments(&self.cxx.templates[template].declarations.clone(), given, span)?;
        self.instance(Instantiation { template, arguments }, span)
    }

    pub(super) fn instance(&mut self, origin: Instantiation, span: Span) -> Result<Entity> {
        let (key, template) = (origin.to_string(), &self.cxx.templates[origin.template]);
        if let Some(known) = template.instances.get(&key) {
            return Ok(known.clone());
        }
        let (id, name, home) =
            (origin.template, format!("{}{key}", template.name.name), template.home);
        let (longest, most) = (limits::INSTANCE_NAME, limits::INSTANCES);
        supported!(
            key.len() <= longest,
            span,
            "this instance's name is over {longest} bytes long, asif's limit"
        );
        supported!(
            self.cxx.instances < most,
            span,
            "templates have more than {most} instances here, asif's limit"
        );
        self.cxx.instances += 1;
        let entity = match template.kind {
            TemplateKind::Class => {
                let is_union = template.syntax().class().is_some_and(|class| class.is_union);
                let (ty, scope) = self.new_class(is_union, home, &name);
                self.symbols.scopes[scope].info.is_internal |= origin
                    .arguments
                    .iter()
                    .filter_map(TemplateArgument::as_type)
                    .any(|ty| self.is_internal(ty));
                self.class_mut(scope).origin = Some(origin);
                Entity::Type(ty)
            }
            TemplateKind::Function => Entity::Function(self.function_instance(origin, span)?),
            TemplateKind::Alias | TemplateKind::Variable => {
                let (written, arguments) = self.select(&origin, span)?;
                let context = self.bound(&written, &arguments);
                self.detour(context, span, |checker| match &written.0.item {
                    cxx::Item::Alias(_, ty) => checker.type_name(ty).map(Entity::Type),
                    item => {
                        checker.variable_instance(item.entry().expect("it is a variable"), &name)
                    }
                })?
            }
        };
        self.cxx.templates[id].instances.insert(key, entity.clone());
        Ok(entity)
    }

    fn variable_instance(&mut self, entry: &InitDeclarator, name: &str) -> Result<Entity> {
        let (it, start) = self.typed_variable(
            entry,
            None,
            entry.initializer.as_ref().map(Start::Unchecked),
            &mut Vec::new(),
        )?;
        let id = self
            .declare_static(&it, Some(format!("{}{name}", self.info(self.home()).prefix).into()))?;
        self.define_global(id, &it, start, true).map(|()| Entity::Global(id))
    }

    fn function_instance(&mut self, origin: Instantiation, span: Span) -> Result<GlobalId> {
        let template = &self.cxx.templates[origin.template];
        let (written, home) = (template.declarations[0].clone(), template.home);
        let (entry, context) =
            (written.0.entry().expect("it is a function"), self.bound(&written, &origin.arguments));
        self.detour(context, span, |checker| {
            let (routine, attributes) = checker.routine_of(entry, None, home)?;
            let routine = Routine { origin: Some(origin), special: None, ..routine };
            let name = checker.link_name(&routine);
            let id = checker.new_routine(routine, name);
            checker.apply_declaration(id, entry, &attributes).map(|()| id)
        })
    }

    /// The body that a function template gives one of its instances.
    pub(super) fn definition_of(
        &mut self,
        origin: &Instantiation,
    ) -> Option<(Rc<InitDeclarator>, DeclarationContext)> {
        let written = self.cxx.templates[origin.template].definition().clone();
        let entry = written
            .0
            .entry()
            .filter(|entry| matches!(entry.body, Some(cxx::FunctionBody::Written(_))))?;
        Some((entry.clone(), self.bound(&written, &origin.arguments)))
    }

    /// Gives a class its body, if it is an instance that has yet to need one.
    pub(super) fn complete(&mut self, ty: &Type, span: Span) -> Result<()> {
        let Some(scope) = self.members_of(ty.innermost_element()) else { return Ok(()) };
        let waiting = self.cxx.classes.get(&scope).filter(|class| !class.has_begun);
        let Some(origin) = waiting.and_then(|class| class.origin.clone()) else { return Ok(()) };
        let (written, arguments) = self.select(&origin, span)?;
        let Some(class) = written.0.class().filter(|class| class.items.is_some()) else {
            return Ok(());
        };
        let context = self.bound(&written, &arguments);
        self.symbols.scopes[scope].parent = Some(context.scope);
        let defined = self.detour(context, span, |checker| checker.define_class(scope, class));
        defined.map_err(|error| {
            self.instantiated_from(error, span, &ty.innermost_element().unqualified().to_string())
        })?;
        self.cxx.templates[origin.template].completed.push((scope, written.0.clone()));
        self.cxx.templates[origin.template]
            .members
            .clone()
            .iter()
            .try_for_each(|it| self.apply_outside_member(it, scope, &written.0))
    }

    /// `template <> int larger<int>(int a, int b) { ... }`
    pub(super) fn specialize_function(
        &mut self,
        entry: &Rc<InitDeclarator>,
        home: ScopeId,
    ) -> Result<()> {
        let (routine, attributes) = self.routine_of(entry, None, home)?;
        let id = self.instance_declared_by(entry, &routine)?;
        self.routine_mut(id).is_deleted = routine.is_deleted;
        self.apply_declaration(id, entry, &attributes)?;
        if matches!(entry.body, Some(cxx::FunctionBody::Written(_))) {
            self.give_body(id, entry)
        } else {
            Ok(())
        }
    }

    /// `template class Box<int>;`, which makes every member whether or not this unit uses it.
    pub(super) fn explicit_instantiation(&mut self, item: &cxx::Item) -> Result<()> {
        let functions = match (item.class(), item.entry()) {
            (Some(class), _) => {
                let ty = self.class_specifier(class, false)?;
                self.require_complete(&ty, class.span)?;
                let members = self
                    .members_of(&ty)
                    .into_iter()
                    .flat_map(|it| self.symbols.scopes[it].names.values().flatten());
                members
                    .filter_map(
                        |it| if let Entity::Function(id) = it.entity { Some(id) } else { None },
                    )
                    .collect()
            }
            (_, Some(entry)) if entry.declarator.parameters().is_some() => {
                let home =
                    entry.declarator.path().map(|path| self.qualifier(path)).transpose()?.flatten();
                let routine = self.routine_of(entry, None, home.unwrap_or(self.home()))?.0;
                vec![self.instance_declared_by(entry, &routine)?]
            }
            _ => Vec::new(),
        };
        for id in functions
            .into_iter()
            .filter(|id| !self.cxx.routines[id].is_deleted)
            .collect::<BTreeSet<_>>()
        {
            self.unit.globals[id].attributes.used = true;
            self.cxx.wanted.push_back(id);
        }
        Ok(())
    }
}
