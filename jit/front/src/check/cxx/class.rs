//! Class definitions ([class]): their members, their friends and their layout.

use super::super::tagged::lay_out;
use super::prelude::*;
use super::special::Special;
use super::template::Instantiation;
use crate::syntax::{Declarator, Specifiers};
use crate::types::{Field, Member, Packing, Record, RecordBody, TypeKind};

pub struct ClassInfo {
    pub ty: Type,
    pub origin: Option<Instantiation>,
    pub friends: Vec<Entity>,
    /// The data members, once it is complete.
    pub parts: Rc<[DataMember]>,
    pub is_aggregate: bool,
    pub has_implicit_members: bool,
    pub has_begun: bool,
    /// The data members so far, while it is being defined.
    pending: Vec<(Field, Option<Rc<InitDeclarator>>, AccessSpecifier)>,
    packing: Option<Packing>,
    pub context: DeclarationContext,
}

pub struct DataMember {
    pub member: Rc<Member>,
    /// An anonymous union has none.
    pub entry: Option<Rc<InitDeclarator>>,
}

impl DataMember {
    pub fn default(&self) -> Option<&cxx::Init> {
        self.entry.as_ref()?.initializer.as_ref()
    }

    pub fn is_mutable(&self) -> bool {
        self.entry.as_ref().is_some_and(|entry| entry.specifiers.traits.mutable)
    }
}

impl Checker<'_> {
    pub(super) fn new_class(
        &mut self,
        is_union: bool,
        home: ScopeId,
        name: &str,
    ) -> (Type, ScopeId) {
        let ty: Type = TypeKind::Record(Record::new(is_union, None)).into();
        (ty.clone(), self.adopt_class(ty, home, name))
    }

    pub(super) fn adopt_class(&mut self, ty: Type, home: ScopeId, name: &str) -> ScopeId {
        let scope = self.adopt_type(&ty, home, name);
        let (origin, friends, parts, pending, packing, context) = Default::default();
        let (is_aggregate, has_implicit_members, has_begun) = (true, false, false);
        let class = ClassInfo {
            ty,
            origin,
            friends,
            parts,
            is_aggregate,
            has_implicit_members,
            has_begun,
            pending,
            packing,
            context,
        };
        self.cxx.classes.insert(scope, class);
        scope
    }

    pub(super) fn class(&self, ty: &Type) -> Option<&ClassInfo> {
        self.cxx.classes.get(&self.members_of(ty)?)
    }

    pub(super) fn class_mut(&mut self, scope: ScopeId) -> &mut ClassInfo {
        self.cxx.classes.get_mut(&scope).expect("the region is a class's")
    }

    pub(super) fn parts_of(&self, ty: &Type) -> Rc<[DataMember]> {
        self.class(ty).map(|class| class.parts.clone()).unwrap_or_default()
    }

    /// A declaration with no declarator.
    pub(super) fn bare_item(&mut self, specifiers: &Specifiers) -> Result<()> {
        let home = self.home();
        let ty = match specifiers.class() {
            Some(class) => self.class_specifier(class, !specifiers.traits.friend)?,
            None if specifiers.has_type() => self.base_type(specifiers)?,
            None => return Ok(()),
        };
        if specifiers.traits.friend {
            return self.befriend(Entity::Type(ty), specifiers.span);
        }
        let Some(anonymous) = specifiers.class().filter(|class| class.path.is_none()) else {
            return Ok(());
        };
        if self.info(home).kind != ScopeKind::Class {
            return Err(outside(anonymous.span, "an anonymous union that is not in a class"));
        }
        let inner = self
            .members_of(&ty)
            .map(|it| self.symbols.scopes[it].names.clone())
            .unwrap_or_default();
        for (name, it) in inner.iter().filter(|(_, it)| matches!(it[0].entity, Entity::Field(_))) {
            self.declare_here(
                &Identifier { name: name.clone(), span: it[0].span },
                it[0].entity.clone(),
            )?;
        }
        self.add_field(specifiers, &ty, &Declarator::nameless(anonymous.span), None)
    }

    pub(super) fn befriend(&mut self, friend: Entity, span: Span) -> Result<()> {
        let home = self.home();
        require!(self.cxx.classes.contains_key(&home), span, "only a class can have a `friend`");
        self.class_mut(home).friends.push(friend);
        Ok(())
    }

    /// With `announces`, the name is this scope's own even if an outer one has it too.
    pub(super) fn class_specifier(
        &mut self,
        syntax: &cxx::ClassSpecifier,
        announces: bool,
    ) -> Result<Type> {
        let is_own = announces || syntax.items.is_some();
        let home = if is_own { self.home() } else { self.namespace_of(self.home()) };
        let ty = match &syntax.path {
            None => {
                let name = self.cxx.at.typedef.take().unwrap_or("(unnamed class)".into());
                self.new_class(syntax.is_union, home, &name).0
            }
            Some(path) => match path.as_simple() {
                Some(it) if is_own && let Some(known) = self.own_type(&it.name) => known,
                Some(it) if is_own || self.look_for(None, &it.name, true).is_empty() => {
                    let ty = self.new_class(syntax.is_union, home, &it.name).0;
                    self.with(
                        |at| at.scope = home,
                        |checker| checker.declare_here(it, Entity::Type(ty.clone())),
                    )?;
                    ty
                }
                _ => self
                    .find(path, true)
                    .and_then(|found| self.type_named(&found[0], &path.last))?,
            },
        };
        let scope = self.members_of(&ty).filter(|_| ty.is_class());
        let scope = scope
            .ok_or_else(|| Diagnostic::error(syntax.span, format!("`{ty}` is not a class")))?;
        if syntax.items.is_some() {
            if syntax.path.as_ref().is_some_and(Path::is_qualified) {
                let owner = self.symbols.scopes[scope].parent.unwrap_or(GLOBAL);
                self.symbols.scopes[scope].parent = Some(self.entering(owner));
            }
            self.define_class(scope, syntax)?;
        }
        Ok(ty)
    }

    pub(super) fn define_class(
        &mut self,
        scope: ScopeId,
        syntax: &cxx::ClassSpecifier,
    ) -> Result<()> {
        let (attributes, ty) =
            (self.attributes(&syntax.attributes)?, self.cxx.classes[&scope].ty.clone());
        let class = self.class_mut(scope);
        require!(
            !std::mem::replace(&mut class.has_begun, true),
            syntax.span,
            "`{ty}` is already defined"
        );
        class.packing = Some(Packing {
            packed: attributes.packed,
            aligned: None,
            at_most: syntax.pack.map(u32::from),
        });
        let (first_postponed, is_outermost) = (self.cxx.postponed.len(), !self.is_in_open_class());
        let inside = |at: &mut DeclarationContext| {
            (at.scope, at.access, at.this, at.is_extern_c) =
                (scope, AccessSpecifier::Public, None, false);
        };
        self.with(inside, |checker| {
            if let Some(path) = &syntax.path {
                checker.add_name(scope, &path.last.name, Entity::Type(ty.clone()))
            }
            checker.cxx.at.access = syntax.access;
            checker.items(syntax.items.as_deref().unwrap_or_default())?;
            checker.class_mut(scope).context = checker.snapshot();
            Ok::<_, Box<Diagnostic>>(())
        })?;

        let pending = std::mem::take(&mut self.class_mut(scope).pending);
        let is_public = pending.iter().all(|(_, _, access)| *access == AccessSpecifier::Public);
        let (fields, entries): (Vec<_>, Vec<_>) =
            pending.into_iter().map(|(field, entry, _)| (field, entry)).unzip();
        let kept: Vec<_> = entries
            .into_iter()
            .zip(&fields)
            .filter(|it| it.1.width != Some(0))
            .map(|it| it.0)
            .collect();
        let body = lay_out(fields, syntax.is_union, &attributes, syntax.span)?;
        let parts = body
            .members
            .iter()
            .cloned()
            .zip(kept)
            .map(|(member, entry)| DataMember { member, entry });
        let parts: Rc<[DataMember]> = parts.filter(|part| !part.member.is_padding()).collect();
        let has_constructor = !self.symbols.scopes.own(scope, cxx::CONSTRUCTOR).is_empty();
        let is_managed = has_constructor
            || !self.symbols.scopes.own(scope, cxx::DESTRUCTOR).is_empty()
            || parts
                .iter()
                .any(|it| it.is_mutable() || it.default().is_some() || it.member.ty.is_managed());
        let is_pinned = self.declares_own_copying(scope)
            || parts.iter().any(|part| part.member.ty.innermost_element().is_pinned());
        // Even an empty class has a byte, so that two objects never share an address.
        let size = body.size.max(body.align.into());
        let class = self.class_mut(scope);
        (class.parts, class.is_aggregate) = (parts, is_public && !has_constructor);
        let record = ty.record().expect("it is a class");
        record.complete(RecordBody { size, is_managed, is_pinned, ..body });
        self.unit.records.push(record.clone());

        let ready =
            if is_outermost { self.cxx.postponed.split_off(first_postponed) } else { Vec::new() };
        ready.into_iter().try_for_each(|id| self.check_body(id))
    }

    pub(super) fn is_in_open_class(&self) -> bool {
        self.symbols.scopes.enclosing(self.symbols.current).any(|it| self.is_open(it))
    }

    pub(super) fn is_open(&self, scope: ScopeId) -> bool {
        self.cxx.classes.get(&scope).is_some_and(|class| !class.ty.is_complete())
    }

    /// Whether copying or destroying an object runs the class's own code, or cannot be done.
    fn declares_own_copying(&self, scope: ScopeId) -> bool {
        let declared =
            |special| self.declared_special(scope, special).map(|id| &self.cxx.routines[&id]);
        let copiers = [Special::CopyConstructor, Special::MoveConstructor].map(declared);
        let is_written = |it: &&super::routine::Routine| !it.is_deleted && !it.is_defaulted;
        copiers.iter().chain(&[declared(Special::Destructor)]).flatten().any(is_written)
            || (copiers.iter().any(Option::is_some)
                && copiers.iter().flatten().all(|it| it.is_deleted))
    }

    pub(super) fn add_field(
        &mut self,
        specifiers: &Specifiers,
        base: &Type,
        declarator: &Declarator,
        entry: Option<&Rc<InitDeclarator>>,
    ) -> Result<()> {
        let (home, access) = (self.home(), self.cxx.at.access);
        let packing = self.cxx.classes[&home].packing.expect("the class has begun");
        let field = self.field(
            specifiers,
            base,
            declarator,
            entry.and_then(|it| it.width.as_ref()),
            packing,
        )?;
        declarator
            .name
            .iter()
            .try_for_each(|name| self.declare_here(name, Entity::Field(field.ty.clone())))?;
        self.class_mut(home).pending.push((field, entry.cloned(), access));
        Ok(())
    }

    /// Whether some part of an object can change while the whole is `const`.
    pub(super) fn has_mutable_part(&self, ty: &Type) -> bool {
        let parts = self.parts_of(ty.innermost_element());
        ty.is_managed()
            && parts.iter().any(|part| part.is_mutable() || self.has_mutable_part(&part.member.ty))
    }
}
