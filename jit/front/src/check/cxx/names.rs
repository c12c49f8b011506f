//! Name lookup ([basic.lookup]) and access control ([class.access]).

use super::prelude::*;
use super::template;

impl Checker<'_> {
    pub(super) fn add_name(&mut self, home: ScopeId, identifier: &Identifier, entity: Entity) {
        let mut binding = self.symbols.binding(home, identifier.span, entity);
        if self.info(home).kind == ScopeKind::Class {
            binding.access = self.cxx.at.access;
        }
        self.symbols.scopes.declare(home, &identifier.name, binding);
    }

    /// Declares something that is not a function. Only a class or an enum may share its name.
    pub(super) fn declare_here(&mut self, identifier: &Identifier, entity: Entity) -> Result<()> {
        let (home, name) = (self.home(), &identifier.name);
        let is_tag =
            |entity: &Entity| matches!(entity, Entity::Type(ty) if ty.is_class() || ty.is_enum());
        for earlier in self.symbols.scopes.own(home, name) {
            match (&earlier.entity, &entity) {
                (Entity::Type(old), Entity::Type(new)) if old.is_same(new) => return Ok(()),
                (Entity::Global(old), Entity::Global(new)) if old == new => return Ok(()),
                (old, new)
                    if is_tag(old) != is_tag(new) && !(self.is_type(old) && self.is_type(new)) => {}
                _ => {
                    let message = format!("`{name}` is already declared in this scope");
                    return Err(conflict(identifier.span, message, earlier.span));
                }
            }
        }
        self.add_name(home, identifier, entity);
        Ok(())
    }

    pub(super) fn is_type(&self, entity: &Entity) -> bool {
        match entity {
            Entity::Template(id) => {
                matches!(
                    self.cxx.templates[*id].kind,
                    template::TemplateKind::Class | template::TemplateKind::Alias
                )
            }
            _ => matches!(entity, Entity::Type(_) | Entity::Namespace(_)),
        }
    }

    pub(super) fn is_function(&self, entity: &Entity) -> bool {
        match entity {
            Entity::Template(id) => {
                self.cxx.templates[*id].kind == template::TemplateKind::Function
            }
            _ => matches!(entity, Entity::Function(_)),
        }
    }

    pub(super) fn is_declared(&self, name: &str) -> bool {
        !self.look_for(None, name, false).is_empty()
    }

    /// What a name means in a scope, or without one, here. A variable or a function hides a class.
    pub(super) fn look_for(
        &self,
        inside: Option<ScopeId>,
        name: &str,
        only_types: bool,
    ) -> Vec<Binding> {
        let (scope, horizon) = (self.symbols.current, self.cxx.at.horizon);
        let suits = |it: &Binding| !only_types || self.is_type(&it.entity);
        let is_early = |it: &Binding| {
            horizon.is_none_or(|horizon| it.order < horizon)
                || self.info(it.home).kind != ScopeKind::Namespace
        };
        let mut found = match inside {
            Some(scope) => self.symbols.scopes.inside(scope, name, &suits),
            None => self.symbols.scopes.visible(scope, name, &|it| suits(it) && is_early(it)),
        };
        if found.iter().any(|it| !self.is_type(&it.entity)) {
            found.retain(|it| !self.is_type(&it.entity));
        }
        found.into_iter().cloned().collect()
    }

    /// The scope that the qualifiers of a path name, if it has any.
    pub(super) fn qualifier(&mut self, path: &Path) -> Result<Option<ScopeId>> {
        self.qualifiers(path.is_rooted, &path.qualifiers)
    }

    pub(super) fn qualifiers(
        &mut self,
        is_rooted: bool,
        segments: &[cxx::Segment],
    ) -> Result<Option<ScopeId>> {
        let mut inside = is_rooted.then_some(GLOBAL);
        for segment in segments {
            let ty = match &segment.ty {
                Some(ty) => self.type_name(ty)?,
                None => match &self.find_in(inside, &segment.name, true)?[0] {
                    Binding { entity: Entity::Namespace(scope), .. } => {
                        inside = Some(*scope);
                        continue;
                    }
                    found => self.type_named(found, segment)?,
                },
            };
            self.complete(&ty, segment.name.span)?;
            inside = self.members_of(&ty);
            require!(inside.is_some(), segment.name.span, "`{ty}` has no members");
        }
        Ok(inside)
    }

    /// Everything that a path names, which is more than one thing only for functions.
    pub(super) fn find(&mut self, path: &Path, only_types: bool) -> Result<Vec<Binding>> {
        let inside = self.qualifier(path)?;
        self.find_in(inside, &path.last.name, only_types)
    }

    pub(super) fn find_in(
        &mut self,
        inside: Option<ScopeId>,
        Identifier { name, span }: &Identifier,
        only_types: bool,
    ) -> Result<Vec<Binding>> {
        inside.into_iter().try_for_each(|scope| self.declare_implicit_members(scope))?;
        let found = self.look_for(inside, name, only_types);
        match (&found[..], inside) {
            ([], None) => Err(self.undeclared(name, *span)),
            ([], Some(scope)) => {
                let owner = self.info(scope).prefix.trim_end_matches("::");
                let owner = if owner.is_empty() {
                    "the global namespace".into()
                } else {
                    format!("`{owner}`")
                };
                if owner.starts_with("`std::") && !self.is_built_in(*span) {
                    return Err(outside(*span, &format!("the member `{name}` of {owner}")));
                }
                let error =
                    Diagnostic::error(*span, format!("{owner} has no member named `{name}`"));
                let known = self.symbols.scopes[scope].names.keys().map(Name::as_str);
                Err(base::diagnostic::closest(name, known)
                    .into_iter()
                    .fold(error, |error, meant| error.help(format!("did you mean `{meant}`?"))))
            }
            ([first, rest @ ..], _) if !self.is_function(&first.entity) => {
                if let Some(other) =
                    rest.iter().find(|it| !is_same_thing(&it.entity, &first.entity))
                {
                    let error =
                        Diagnostic::error(*span, format!("`{name}` could mean two things here"));
                    return Err(error
                        .note(first.span, "this is one")
                        .note(other.span, "this is the other"));
                }
                // A friend's parameters may name private types before it is known to be a friend.
                if self.symbols.prototype_depth == 0 {
                    self.check_access(first.home, first.access, name, *span)?;
                }
                Ok(found)
            }
            _ => Ok(found),
        }
    }

    pub(super) fn check_access(
        &self,
        class: ScopeId,
        access: AccessSpecifier,
        name: &str,
        span: Span,
    ) -> Result<()> {
        let Some(owner) =
            self.cxx.classes.get(&class).filter(|_| access != AccessSpecifier::Public)
        else {
            return Ok(());
        };
        let is_admitted = |scope: ScopeId| {
            scope == class || owner.friends.iter().any(|friend| self.is_within(scope, friend))
        };
        let is_allowed = self.symbols.scopes.enclosing(self.symbols.current).any(is_admitted);
        require!(is_allowed, span, "`{name}` is a {access} member of `{}`", owner.ty);
        Ok(())
    }

    /// Whether `scope` is that of a class, or lies in a function, that `friend` stands for.
    fn is_within(&self, scope: ScopeId, friend: &Entity) -> bool {
        let routine = self.info(scope).routine;
        let class = self.cxx.classes.get(&scope);
        match friend {
            Entity::Type(ty) => self.members_of(ty) == Some(scope),
            Entity::Function(id) => routine == Some(*id),
            Entity::Template(id) => {
                let origins = [
                    class.and_then(|it| it.origin.as_ref()),
                    routine.and_then(|it| self.cxx.routines[&it].origin.as_ref()),
                ];
                origins.into_iter().flatten().any(|origin| origin.template == *id)
            }
            _ => false,
        }
    }

    /// The functions of a name in the namespaces of the arguments' types ([basic.lookup.argdep]).
    pub(super) fn associated(&self, name: &str, arguments: &[Argument]) -> Vec<Binding> {
        let mut types: Vec<&Type> =
            arguments.iter().filter_map(Argument::value).map(|it| &it.ty).collect();
        let mut found = Vec::new();
        while let Some(ty) = types.pop() {
            let ty = ty.innermost_element();
            types.extend(ty.pointee());
            let Some(scope) = self.members_of(ty) else { continue };
            found.extend(self.symbols.scopes.own(self.namespace_of(scope), name).iter().cloned());
            let origin = self.cxx.classes.get(&scope).and_then(|class| class.origin.as_ref());
            types.extend(
                origin
                    .iter()
                    .flat_map(|it| &it.arguments)
                    .filter_map(template::TemplateArgument::as_type),
            );
        }
        found.retain(|it| self.is_function(&it.entity));
        found
    }
}

fn is_same_thing(first: &Entity, second: &Entity) -> bool {
    match (first, second) {
        (Entity::Type(first), Entity::Type(second)) => first.is_same(second),
        (Entity::Global(first), Entity::Global(second)) => first == second,
        (Entity::Template(first), Entity::Template(second)) => first == second,
        (Entity::Namespace(first), Entity::Namespace(second)) => first == second,
        (Entity::Constant(first, _), Entity::Constant(second, _)) => first == second,
        _ => false,
    }
}
