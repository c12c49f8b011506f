//! Name lookup ([basic.lookup]) and access control ([class.access]).

use super::super::Entity;
use super::prelude::*;
use super::template::{self, TemplateId};

#[derive(Clone)]
pub enum Named {
    Namespace(RegionId),
    Type(Type),
    Template(TemplateId),
    Local(LocalId),
    Global(GlobalId),
    Constant(i128, Type),
    Field(Type),
    Function(GlobalId),
}

#[derive(Clone)]
pub struct Declared {
    pub named: Named,
    pub span: Span,
    pub home: RegionId,
    pub access: Access,
    /// How many declarations came before it.
    order: u32,
}

impl From<Entity> for Named {
    fn from(entity: Entity) -> Named {
        match entity {
            Entity::Typedef(ty) => Named::Type(ty),
            Entity::Local(id) => Named::Local(id),
            Entity::Global(id) => Named::Global(id),
            Entity::Constant(value, ty) => Named::Constant(value, ty),
        }
    }
}

impl Checker<'_> {
    pub(super) fn add_name(&mut self, home: RegionId, identifier: &Identifier, named: Named) {
        let (order, access) = (self.cxx.declarations, self.cxx.at.access);
        let access =
            if self.info(home).territory == Territory::Class { access } else { Access::Public };
        self.cxx.declarations += 1;
        let declared = Declared { named, span: identifier.span, home, access, order };
        self.cxx.regions.declare(home, &identifier.name, declared);
    }

    /// Declares something that is not a function. Only a class or an enum may share its name.
    pub(in super::super) fn declare_here(
        &mut self,
        identifier: &Identifier,
        named: Named,
    ) -> Result<()> {
        let (home, name) = (self.home(), &identifier.name);
        let is_tag =
            |named: &Named| matches!(named, Named::Type(ty) if ty.is_class() || ty.is_enum());
        for earlier in self.cxx.regions.own(home, name) {
            match (&earlier.named, &named) {
                (Named::Type(old), Named::Type(new)) if old.is_same(new) => return Ok(()),
                (Named::Global(old), Named::Global(new)) if old == new => return Ok(()),
                (old, new)
                    if is_tag(old) != is_tag(new) && !(self.is_type(old) && self.is_type(new)) => {}
                _ => {
                    let message = format!("`{name}` is already declared in this scope");
                    return Err(conflict(identifier.span, message, earlier.span));
                }
            }
        }
        self.add_name(home, identifier, named);
        Ok(())
    }

    pub(super) fn is_type(&self, named: &Named) -> bool {
        match named {
            Named::Template(id) => {
                matches!(
                    self.cxx.templates[*id].kind,
                    template::Kind::Class | template::Kind::Alias
                )
            }
            _ => matches!(named, Named::Type(_) | Named::Namespace(_)),
        }
    }

    pub(super) fn is_function(&self, named: &Named) -> bool {
        match named {
            Named::Template(id) => self.cxx.templates[*id].kind == template::Kind::Function,
            _ => matches!(named, Named::Function(_)),
        }
    }

    pub(in super::super) fn is_declared(&self, name: &str) -> bool {
        !self.look_for(None, name, false).is_empty()
    }

    pub(in super::super) fn names_around(&self) -> impl Iterator<Item = &str> {
        self.cxx.regions.names_around(self.cxx.at.region)
    }

    /// What a name means in a region, or without one, here. A variable or a function hides a class.
    pub(super) fn look_for(
        &self,
        inside: Option<RegionId>,
        name: &str,
        only_types: bool,
    ) -> Vec<Declared> {
        let Context { region, horizon, .. } = self.cxx.at;
        let suits = |it: &Declared| !only_types || self.is_type(&it.named);
        let is_early = |it: &Declared| {
            horizon.is_none_or(|horizon| it.order < horizon)
                || self.info(it.home).territory != Territory::Namespace
        };
        let mut found = match inside {
            Some(region) => self.cxx.regions.inside(region, name, &suits),
            None => self.cxx.regions.visible(region, name, &|it| suits(it) && is_early(it)),
        };
        if found.iter().any(|it| !self.is_type(&it.named)) {
            found.retain(|it| !self.is_type(&it.named));
        }
        found.into_iter().cloned().collect()
    }

    /// The region that the qualifiers of a path name, if it has any.
    pub(super) fn qualifier(&mut self, path: &Path) -> Result<Option<RegionId>> {
        self.qualifiers(path.is_rooted, &path.qualifiers)
    }

    pub(super) fn qualifiers(
        &mut self,
        is_rooted: bool,
        segments: &[cxx::Segment],
    ) -> Result<Option<RegionId>> {
        let mut inside = is_rooted.then_some(GLOBAL);
        for segment in segments {
            let ty = match &segment.ty {
                Some(ty) => self.type_name(ty)?,
                None => match &self.find_in(inside, &segment.name, true)?[0] {
                    Declared { named: Named::Namespace(region), .. } => {
                        inside = Some(*region);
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
    pub(super) fn find(&mut self, path: &Path, only_types: bool) -> Result<Vec<Declared>> {
        let inside = self.qualifier(path)?;
        self.find_in(inside, &path.last.name, only_types)
    }

    pub(super) fn find_in(
        &mut self,
        inside: Option<RegionId>,
        Identifier { name, span }: &Identifier,
        only_types: bool,
    ) -> Result<Vec<Declared>> {
        inside.into_iter().try_for_each(|region| self.declare_implicit_members(region))?;
        let found = self.look_for(inside, name, only_types);
        match (&found[..], inside) {
            ([], None) => Err(self.undeclared(name, *span)),
            ([], Some(region)) => {
                let owner = self.info(region).prefix.trim_end_matches("::");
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
                let known = self.cxx.regions[region].names.keys().map(Name::as_str);
                Err(base::diagnostic::closest(name, known)
                    .into_iter()
                    .fold(error, |error, meant| error.help(format!("did you mean `{meant}`?"))))
            }
            ([first, rest @ ..], _) if !self.is_function(&first.named) => {
                if let Some(other) = rest.iter().find(|it| !is_same_thing(&it.named, &first.named))
                {
                    let error =
                        Diagnostic::error(*span, format!("`{name}` could mean two things here"));
                    return Err(error
                        .note(first.span, "this is one")
                        .note(other.span, "this is the other"));
                }
                // A friend's parameters may name private types before it is known to be a friend.
                if self.prototype_depth == 0 {
                    self.check_access(first.home, first.access, name, *span)?;
                }
                Ok(found)
            }
            _ => Ok(found),
        }
    }

    pub(super) fn check_access(
        &self,
        class: RegionId,
        access: Access,
        name: &str,
        span: Span,
    ) -> Result<()> {
        let Some(owner) = self.cxx.classes.get(&class).filter(|_| access != Access::Public) else {
            return Ok(());
        };
        let is_admitted = |region: RegionId| {
            region == class || owner.friends.iter().any(|friend| self.is_within(region, friend))
        };
        let is_allowed = self.cxx.regions.enclosing(self.cxx.at.region).any(is_admitted);
        require!(is_allowed, span, "`{name}` is a {access} member of `{}`", owner.ty);
        Ok(())
    }

    /// Whether `region` is that of a class, or lies in a function, that `friend` stands for.
    fn is_within(&self, region: RegionId, friend: &Named) -> bool {
        let routine = self.info(region).routine;
        let class = self.cxx.classes.get(&region);
        match friend {
            Named::Type(ty) => self.members_of(ty) == Some(region),
            Named::Function(id) => routine == Some(*id),
            Named::Template(id) => {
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
    pub(super) fn associated(&self, name: &str, arguments: &[Argument]) -> Vec<Declared> {
        let mut types: Vec<&Type> =
            arguments.iter().filter_map(Argument::value).map(|it| &it.ty).collect();
        let mut found = Vec::new();
        while let Some(ty) = types.pop() {
            let ty = ty.innermost_element();
            types.extend(ty.pointee());
            let Some(region) = self.members_of(ty) else { continue };
            found.extend(self.cxx.regions.own(self.namespace_of(region), name).iter().cloned());
            let origin = self.cxx.classes.get(&region).and_then(|class| class.origin.as_ref());
            types.extend(
                origin.iter().flat_map(|it| &it.arguments).filter_map(template::Value::as_type),
            );
        }
        found.retain(|it| self.is_function(&it.named));
        found
    }
}

fn is_same_thing(first: &Named, second: &Named) -> bool {
    match (first, second) {
        (Named::Type(first), Named::Type(second)) => first.is_same(second),
        (Named::Global(first), Named::Global(second)) => first == second,
        (Named::Template(first), Named::Template(second)) => first == second,
        (Named::Namespace(first), Named::Namespace(second)) => first == second,
        (Named::Constant(first, _), Named::Constant(second, _)) => first == second,
        _ => false,
    }
}
