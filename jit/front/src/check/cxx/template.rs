//! Templates as they are declared ([temp]): their specializations, and the members that are defined
//! outside them. A template is kept as syntax until [`super::instance`] needs it.

use super::prelude::*;
use cranelift_entity::entity_impl;
use rustc_hash::FxHashMap;
use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TemplateId(u32);
entity_impl!(TemplateId, "template");

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TemplateKind {
    Class,
    Alias,
    Function,
    Variable,
}

/// One declaration of a template, and where it stood.
pub type TemplateSource = (Rc<cxx::Template>, DeclarationContext);

pub struct DeclaredTemplate {
    pub kind: TemplateKind,
    pub name: Identifier,
    pub home: ScopeId,
    /// In order. Any of them may give a default.
    pub declarations: Vec<TemplateSource>,
    pub specializations: Vec<TemplateSource>,
    /// The definitions of members that stand outside the class.
    pub members: Vec<TemplateSource>,
    /// By the spelling of their arguments, which no two lists share.
    pub instances: FxHashMap<String, Entity>,
    /// The classes that have been given bodies, each with the declaration that it came from.
    pub completed: Vec<(ScopeId, Rc<cxx::Template>)>,
}

/// A template's argument.
#[derive(Clone)]
pub enum TemplateArgument {
    Type(Type),
    Number(i128, Type),
}

/// What something is an instance of.
#[derive(Clone)]
pub struct Instantiation {
    pub template: TemplateId,
    pub arguments: Vec<TemplateArgument>,
}

impl TemplateArgument {
    pub fn as_type(&self) -> Option<&Type> {
        if let TemplateArgument::Type(ty) = self { Some(ty) } else { None }
    }

    pub fn is_same(&self, other: &TemplateArgument) -> bool {
        match (self, other) {
            (TemplateArgument::Type(first), TemplateArgument::Type(second)) => {
                first.is_same(second)
            }
            (TemplateArgument::Number(first, _), TemplateArgument::Number(second, _)) => {
                first == second
            }
            _ => false,
        }
    }
}

impl fmt::Display for Instantiation {
    /// The arguments, in their angle brackets.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let spell = |value: &TemplateArgument| match value {
            TemplateArgument::Type(ty) => ty.to_string(),
            TemplateArgument::Number(number, ty) if ty.is_bool() => (*number != 0).to_string(),
            TemplateArgument::Number(number, _) => number.to_string(),
        };
        write!(out, "<{}>", self.arguments.iter().map(spell).collect::<Vec<_>>().join(", "))
    }
}

impl DeclaredTemplate {
    /// The definition if there is one yet, and otherwise the first declaration.
    pub fn definition(&self) -> &TemplateSource {
        let defines = |(it, _): &&TemplateSource| {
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
            return self.declare_template(TemplateKind::Alias, name, self.home(), syntax).map(drop);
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
        let scope = owner.map_or(self.symbols.current, |owner| self.entering(owner));
        let id = self.with(
            |at| at.scope = scope,
            |checker| match function {
                Some(_) if path.last.ty.is_some() => {
                    Err(outside(path.span, "a conversion function that is a template"))
                }
                Some(entry) if syntax.parameters.is_empty() => {
                    checker.specialize_function(entry, home).map(|()| None)
                }
                Some(_) => checker
                    .declare_template(TemplateKind::Function, &path.last.name, home, syntax)
                    .map(Some),
                None if path.last.arguments.is_some() => {
                    checker.add_specialization(path, syntax).map(|()| None)
                }
                None => {
                    let kind = if syntax.class().is_some() {
                        TemplateKind::Class
                    } else {
                        TemplateKind::Variable
                    };
                    checker.declare_template(kind, &path.last.name, home, syntax).map(Some)
                }
            },
        )?;
        id.filter(|_| is_friend).map_or(Ok(()), |id| self.befriend(Entity::Template(id), path.span))
    }

    fn declare_template(
        &mut self,
        kind: TemplateKind,
        name: &Identifier,
        home: ScopeId,
        syntax: &Rc<cxx::Template>,
    ) -> Result<TemplateId> {
        let is_befriended_class = kind == TemplateKind::Class && home != self.home();
        let earlier = if is_befriended_class {
            self.look_for(None, &name.name, true)
        } else {
            self.symbols.scopes.own(home, &name.name).to_vec()
        };
        let mut written = (syntax.clone(), self.snapshot());
        // It can see its own name.
        written.1.horizon = self.cxx.at.horizon.or(Some(self.symbols.declarations + 1));
        for id in
            earlier.iter().filter_map(|it| self.template_named(&it.entity)).collect::<Vec<_>>()
        {
            let known = self.cxx.templates[id].declarations[0].clone();
            if kind != TemplateKind::Function || self.declare_the_same(&known, &written)? {
                self.cxx.templates[id].declarations.push(written);
                let used = self.cxx.templates[id]
                    .instances
                    .values()
                    .filter_map(|it| if let Entity::Function(id) = it { Some(*id) } else { None });
                let mut used: Vec<_> =
                    used.filter(|id| self.cxx.routines[id].first_use.is_some()).collect();
                used.sort();
                self.cxx.wanted.extend(used);
                return Ok(id);
            }
        }
        let (specializations, members, instances, completed) = Default::default();
        let template = DeclaredTemplate {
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
        self.add_name(home, name, Entity::Template(id));
        Ok(id)
    }

    /// Inside a class template, the class's own name also stands for the template.
    pub(super) fn template_named(&self, entity: &Entity) -> Option<TemplateId> {
        match entity {
            Entity::Template(id) => Some(*id),
            Entity::Type(ty) => Some(self.class(ty)?.origin.as_ref()?.template),
            _ => None,
        }
    }

    fn template_at(&mut self, inside: Option<ScopeId>, name: &Identifier) -> Result<TemplateId> {
        let found = self.find_in(inside, name, false)?;
        self.template_named(&found[0].entity).ok_or_else(|| {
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

    pub(super) fn apply_outside_member(
        &mut self,
        written: &TemplateSource,
        class: ScopeId,
        source: &Rc<cxx::Template>,
    ) -> Result<()> {
        let qualifiers = written.0.item.path().map_or(&[][..], |path| &path.qualifiers);
        let pattern =
            qualifiers.iter().find_map(|segment| segment.arguments.as_deref()).unwrap_or_default();
        let origin = self.cxx.classes[&class].origin.clone().expect("it is an instance");
        // It belongs to whichever declaration of the class would serve its most general arguments.
        let general = self.general_arguments(written, pattern)?;
        let (owner, _) =
            self.select(&Instantiation { arguments: general, ..origin.clone() }, written.0.span)?;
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
}
