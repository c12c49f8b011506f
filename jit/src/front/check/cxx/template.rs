//! Templates and their instances ([temp]).
//!
//! An instance is the template's syntax, checked in a region where each parameter's name means its
//! argument. A class's body is checked when its size or members are first needed, and a function's
//! when it is first used.

use super::prelude::*;
use super::routine::Routine;
use super::variable::Start;
use crate::front::limits;
use crate::front::syntax::Operand;
use cranelift_entity::entity_impl;
use rustc_hash::FxHashMap;
use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TemplateId(u32);
entity_impl!(TemplateId, "template");

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Class,
    Alias,
    Function,
    Variable,
}

/// One declaration of a template, and where it stood.
pub type Written = (Rc<cxx::Template>, Context);

pub struct Template {
    pub kind: Kind,
    pub name: Identifier,
    pub home: RegionId,
    /// In order. Any of them may give a default.
    pub declarations: Vec<Written>,
    pub specializations: Vec<Written>,
    /// The definitions of members that stand outside the class.
    members: Vec<Written>,
    /// By the spelling of their arguments, which no two lists share.
    instances: FxHashMap<String, Named>,
    /// The classes that have been given bodies, each with the declaration that it came from.
    completed: Vec<(RegionId, Rc<cxx::Template>)>,
}

/// A template's argument.
#[derive(Clone)]
pub enum Value {
    Type(Type),
    Number(i128, Type),
}

/// What something is an instance of.
#[derive(Clone)]
pub struct Origin {
    pub template: TemplateId,
    pub arguments: Vec<Value>,
}

impl Value {
    pub fn as_type(&self) -> Option<&Type> {
        if let Value::Type(ty) = self { Some(ty) } else { None }
    }

    pub fn is_same(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Type(first), Value::Type(second)) => first.is_same(second),
            (Value::Number(first, _), Value::Number(second, _)) => first == second,
            _ => false,
        }
    }
}

impl fmt::Display for Origin {
    /// The arguments, in their angle brackets.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let spell = |value: &Value| match value {
            Value::Type(ty) => ty.to_string(),
            Value::Number(number, ty) if ty.is_bool() => (*number != 0).to_string(),
            Value::Number(number, _) => number.to_string(),
        };
        write!(out, "<{}>", self.arguments.iter().map(spell).collect::<Vec<_>>().join(", "))
    }
}

impl Template {
    /// The definition if there is one yet, and otherwise the first declaration.
    pub fn definition(&self) -> &Written {
        let defines = |(it, _): &&Written| {
            it.class().is_some_and(|it| it.items.is_some())
                || it.entry().is_some_and(|it| it.body.is_some())
        };
        self.declarations.iter().find(defines).unwrap_or(&self.declarations[0])
    }

    pub fn syntax(&self) -> &cxx::Template {
        &self.definition().0
    }
}

impl Checker<'_> {
    pub(super) fn template_declaration(&mut self, syntax: &Rc<cxx::Template>) -> Result<()> {
        let Some(path) = syntax.item.path() else {
            let cxx::Item::Alias(name, _) = &syntax.item else {
                return error(syntax.span, "this cannot be a template");
            };
            return self.declare_template(Kind::Alias, name, self.home(), syntax).map(drop);
        };
        let function = syntax.entry().filter(|entry| entry.declarator.parameters().is_some());
        let generic = path.qualifiers.iter().position(|segment| segment.arguments.is_some());
        match generic {
            Some(_) if syntax.parameters.is_empty() => {
                return self.item(&syntax.item, &mut Vec::new());
            }
            Some(position) if !self.cxx.at.is_templated => {
                return self.add_outside_member(path, position, syntax);
            }
            _ => {}
        }
        let is_friend =
            matches!(&syntax.item, cxx::Item::Names { specifiers, .. } if specifiers.traits.friend);
        let owner = self.qualifier(path)?;
        let home =
            owner.unwrap_or(if is_friend { self.namespace_of(self.home()) } else { self.home() });
        let region = owner.map_or(self.cxx.at.region, |owner| self.entering(owner));
        let id = self.with(
            |at| at.region = region,
            |checker| match function {
                Some(_) if path.last.ty.is_some() => {
                    Err(outside(path.span, "a conversion function that is a template"))
                }
                Some(entry) if syntax.parameters.is_empty() => {
                    checker.specialize_function(entry, home).map(|()| None)
                }
                Some(_) => checker
                    .declare_template(Kind::Function, &path.last.name, home, syntax)
                    .map(Some),
                None if path.last.arguments.is_some() => {
                    checker.add_specialization(path, syntax).map(|()| None)
                }
                None => {
                    let kind = if syntax.class().is_some() { Kind::Class } else { Kind::Variable };
                    checker.declare_template(kind, &path.last.name, home, syntax).map(Some)
                }
            },
        )?;
        id.filter(|_| is_friend).map_or(Ok(()), |id| self.befriend(Named::Template(id), path.span))
    }

    fn declare_template(
        &mut self,
        kind: Kind,
        name: &Identifier,
        home: RegionId,
        syntax: &Rc<cxx::Template>,
    ) -> Result<TemplateId> {
        let is_befriended_class = kind == Kind::Class && home != self.home();
        let earlier = if is_befriended_class {
            self.look_for(None, &name.name, true)
        } else {
            self.cxx.regions.own(home, &name.name).to_vec()
        };
        let mut written = (syntax.clone(), self.snapshot());
        // It can see its own name.
        written.1.horizon = self.cxx.at.horizon.or(Some(self.cxx.declarations + 1));
        for id in earlier.iter().filter_map(|it| self.template_named(&it.named)).collect::<Vec<_>>()
        {
            let known = self.cxx.templates[id].declarations[0].clone();
            if kind != Kind::Function || self.declare_the_same(&known, &written)? {
                self.cxx.templates[id].declarations.push(written);
                let used = self.cxx.templates[id]
                    .instances
                    .values()
                    .filter_map(|it| if let Named::Function(id) = it { Some(*id) } else { None });
                let mut used: Vec<_> =
                    used.filter(|id| self.cxx.routines[id].first_use.is_some()).collect();
                used.sort();
                self.cxx.wanted.extend(used);
                return Ok(id);
            }
        }
        let (specializations, members, instances, completed) = Default::default();
        let template = Template {
            kind,
            name: name.clone(),
            home,
            declarations: vec![written],
            specializations,
            members,
            instances,
            completed,
        };
        let id = self.cxx.templates.push(template);
        self.add_name(home, name, Named::Template(id));
        Ok(id)
    }

    /// Inside a class template, the class's own name also stands for the template.
    pub(super) fn template_named(&self, named: &Named) -> Option<TemplateId> {
        match named {
            Named::Template(id) => Some(*id),
            Named::Type(ty) => Some(self.class(ty)?.origin.as_ref()?.template),
            _ => None,
        }
    }

    fn template_at(&mut self, inside: Option<RegionId>, name: &Identifier) -> Result<TemplateId> {
        let found = self.find_in(inside, name, false)?;
        self.template_named(&found[0].named).ok_or_else(|| {
            Diagnostic::error(name.span, format!("`{}` is not a template", name.name))
        })
    }

    fn add_specialization(&mut self, path: &Path, syntax: &Rc<cxx::Template>) -> Result<()> {
        let (id, written) =
            (self.template_at(None, &path.last.name)?, (syntax.clone(), self.snapshot()));
        if syntax.class().is_none_or(|class| class.items.is_some()) {
            self.cxx.templates[id].specializations.push(written);
        }
        Ok(())
    }

    /// `template <class T> void Box<T>::f() {}`, where `Box<T>` is the qualifier at `position`.
    fn add_outside_member(
        &mut self,
        path: &Path,
        position: usize,
        syntax: &Rc<cxx::Template>,
    ) -> Result<()> {
        let inside = self.qualifiers(path.is_rooted, &path.qualifiers[..position])?;
        let (id, written) = (
            self.template_at(inside, &path.qualifiers[position].name)?,
            (syntax.clone(), self.snapshot()),
        );
        self.cxx.templates[id].members.push(written.clone());
        self.cxx.templates[id]
            .completed
            .clone()
            .iter()
            .try_for_each(|(class, source)| self.apply_outside_member(&written, *class, source))
    }

    fn apply_outside_member(
        &mut self,
        written: &Written,
        class: RegionId,
        source: &Rc<cxx::Template>,
    ) -> Result<()> {
        let qualifiers = written.0.item.path().map_or(&[][..], |path| &path.qualifiers);
        let pattern =
            qualifiers.iter().find_map(|segment| segment.arguments.as_deref()).unwrap_or_default();
        let origin = self.cxx.classes[&class].origin.clone().expect("it is an instance");
        // It belongs to whichever declaration of the class would serve its most general arguments.
        let general = self.general_arguments(written, pattern)?;
        let (owner, _) =
            self.select(&Origin { arguments: general, ..origin.clone() }, written.0.span)?;
        let Some(arguments) = self
            .match_arguments(written, pattern, &origin.arguments)?
            .filter(|_| Rc::ptr_eq(&owner.0, source))
        else {
            return Ok(());
        };
        let context = self.bound(written, &arguments);
        self.detour(context, written.0.span, |checker| {
            checker.item(&written.0.item, &mut Vec::new())
        })
    }

    /// The context in which a declaration's parameters mean these arguments.
    pub(super) fn bound(&mut self, (syntax, context): &Written, arguments: &[Value]) -> Context {
        let region = self.open_region(context.region, Territory::Arguments, None);
        for (parameter, argument) in syntax.parameters.iter().zip(arguments) {
            let named = match argument.clone() {
                Value::Type(ty) => Named::Type(ty),
                Value::Number(number, ty) => Named::Constant(number, ty),
            };
            parameter.name.iter().for_each(|name| self.add_name(region, name, named.clone()));
        }
        Context { region, is_templated: true, ..context.clone() }
    }

    pub(super) fn template_arguments(&mut self, operands: &[Operand]) -> Result<Vec<Value>> {
        let check = |operand: &Operand| match operand {
            Operand::Type(name) => self.type_name(name).map(Value::Type),
            Operand::Expression(value) => {
                let constant = self.cxx_constant(value, "a template's argument")?;
                let number = constant.as_integer().filter(|_| constant.ty.is_integer());
                let number = number.ok_or_else(|| {
                    outside(value.span, "a template argument that is not a type or an integer")
                })?;
                Ok(Value::Number(number, constant.ty))
            }
        };
        operands.iter().map(check).collect()
    }

    /// Fills in the defaults, and converts each number to its parameter's type.
    pub(super) fn all_arguments(
        &mut self,
        declarations: &[Written],
        mut given: Vec<Option<Value>>,
        span: Span,
    ) -> Result<Vec<Value>> {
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
            let has_default =
                |it: &&Written| it.0.parameters.get(index).is_some_and(|it| it.default.is_some());
            let written = declarations.iter().find(has_default).unwrap_or(&declarations[0]);
            let parameter = &written.0.parameters[index];
            if let (Some(ty @ Value::Type(_)), None) = (&given, &parameter.ty) {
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
                    (Some(ty @ Value::Type(_)), None) => Ok(ty),
                    (Some(number @ Value::Number(..)), Some(ty)) if ty.specifiers.is_auto() => {
                        Ok(number)
                    }
                    (Some(Value::Number(number, _)), Some(ty)) => {
                        let ty = checker.type_name(ty)?.unqualified();
                        require!(
                            ty.integer().is_some_and(|it| it.holds(number)),
                            span,
                            "the argument {number} does not fit `{ty}`"
                        );
                        Ok(Value::Number(number, ty))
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
    ) -> Result<Named> {
        let given = self.template_arguments(operands)?.into_iter().map(Some).collect();
        let arguments =
            self.all_arguments(&self.cxx.templates[template].declarations.clone(), given, span)?;
        self.instance(Origin { template, arguments }, span)
    }

    pub(super) fn instance(&mut self, origin: Origin, span: Span) -> Result<Named> {
        let (key, template) = (origin.to_string(), &self.cxx.templates[origin.template]);
        if let Some(known) = template.instances.get(&key) {
            return Ok(known.clone());
        }
        let (id, name, home) =
            (origin.template, format!("{}{key}", template.name.name), template.home);
        let (longest, most) = (limits::INSTANCE_NAME, limits::INSTANCES);
        require!(
            key.len() <= longest,
            span,
            "this instance's name is over {longest} bytes long, asif's limit"
        );
        require!(
            self.cxx.instances < most,
            span,
            "templates have more than {most} instances here, asif's limit"
        );
        self.cxx.instances += 1;
        let named = match template.kind {
            Kind::Class => {
                let is_union = template.syntax().class().is_some_and(|class| class.is_union);
                let (ty, region) = self.new_class(is_union, home, &name);
                self.cxx.regions[region].info.is_internal |= origin
                    .arguments
                    .iter()
                    .filter_map(Value::as_type)
                    .any(|ty| self.is_internal(ty));
                self.class_mut(region).origin = Some(origin);
                Named::Type(ty)
            }
            Kind::Function => Named::Function(self.function_instance(origin, span)?),
            Kind::Alias | Kind::Variable => {
                let (written, arguments) = self.select(&origin, span)?;
                let context = self.bound(&written, &arguments);
                self.detour(context, span, |checker| match &written.0.item {
                    cxx::Item::Alias(_, ty) => checker.type_name(ty).map(Named::Type),
                    item => {
                        checker.variable_instance(item.entry().expect("it is a variable"), &name)
                    }
                })?
            }
        };
        self.cxx.templates[id].instances.insert(key, named.clone());
        Ok(named)
    }

    fn variable_instance(&mut self, entry: &Entry, name: &str) -> Result<Named> {
        let (it, start) = self.typed_variable(
            entry,
            None,
            entry.initializer.as_ref().map(Start::Unchecked),
            &mut Vec::new(),
        )?;
        let id = self
            .declare_static(&it, Some(format!("{}{name}", self.info(self.home()).prefix).into()))?;
        self.define_global(id, &it, start, true).map(|()| Named::Global(id))
    }

    fn function_instance(&mut self, origin: Origin, span: Span) -> Result<GlobalId> {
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
    pub(super) fn definition_of(&mut self, origin: &Origin) -> Option<(Rc<Entry>, Context)> {
        let written = self.cxx.templates[origin.template].definition().clone();
        let entry =
            written.0.entry().filter(|entry| matches!(entry.body, Some(cxx::Body::Written(_))))?;
        Some((entry.clone(), self.bound(&written, &origin.arguments)))
    }

    /// Gives a class its body, if it is an instance that has yet to need one. C has none such.
    pub(in super::super) fn complete(&mut self, ty: &Type, span: Span) -> Result<()> {
        let Some(region) = self.members_of(ty.innermost_element()) else { return Ok(()) };
        let waiting = self.cxx.classes.get(&region).filter(|class| !class.has_begun);
        let Some(origin) = waiting.and_then(|class| class.origin.clone()) else { return Ok(()) };
        let (written, arguments) = self.select(&origin, span)?;
        let Some(class) = written.0.class().filter(|class| class.items.is_some()) else {
            return Ok(());
        };
        let context = self.bound(&written, &arguments);
        self.cxx.regions[region].parent = Some(context.region);
        let defined = self.detour(context, span, |checker| checker.define_class(region, class));
        defined.map_err(|error| {
            self.instantiated_from(error, span, &ty.innermost_element().unqualified().to_string())
        })?;
        self.cxx.templates[origin.template].completed.push((region, written.0.clone()));
        self.cxx.templates[origin.template]
            .members
            .clone()
            .iter()
            .try_for_each(|it| self.apply_outside_member(it, region, &written.0))
    }

    /// `template <> int larger<int>(int a, int b) { ... }`
    fn specialize_function(&mut self, entry: &Rc<Entry>, home: RegionId) -> Result<()> {
        let (routine, attributes) = self.routine_of(entry, None, home)?;
        let id = self.instance_declared_by(entry, &routine)?;
        self.routine_mut(id).is_deleted = routine.is_deleted;
        self.apply_declaration(id, entry, &attributes)?;
        if matches!(entry.body, Some(cxx::Body::Written(_))) {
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
                    .flat_map(|it| self.cxx.regions[it].names.values().flatten());
                members
                    .filter_map(
                        |it| if let Named::Function(id) = it.named { Some(id) } else { None },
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
            .collect::<std::collections::BTreeSet<_>>()
        {
            self.unit.globals[id].attributes.used = true;
            self.cxx.wanted.push_back(id);
        }
        Ok(())
    }
}
