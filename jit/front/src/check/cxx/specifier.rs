//! The types that C++ names in ways of its own: by a path, with `decltype`, or after `->`. Also enums.

use super::prelude::*;
use crate::syntax::{Declarator, EnumSpecifier, Specifiers};
use crate::types::{Enum, TypeKind};

impl Checker<'_> {
    pub(in super::super) fn cxx_named_type(&mut self, named: &cxx::Named) -> Result<Type> {
        match named {
            cxx::Named::Path(path) => {
                let found = self.find(path, true)?;
                self.type_named(&found[0], &path.last)
            }
            cxx::Named::Class(class) => self.class_specifier(class, false),
            cxx::Named::Enum { is_scoped, specifier } => self.enumeration(specifier, *is_scoped),
            cxx::Named::Decltype(operand) => self.decltype(operand),
        }
    }

    pub(super) fn type_named(&mut self, found: &Binding, segment: &cxx::Segment) -> Result<Type> {
        let Identifier { name, span } = &segment.name;
        let entity = match (&found.entity, &segment.arguments) {
            (Entity::Template(_), None) => {
                return Err(outside(*span, "deducing a class template's arguments"));
            }
            (entity, Some(arguments)) => match self.template_named(entity) {
                Some(template) => self.specialization(template, arguments, *span)?,
                None => return error(*span, format!("`{name}` is not a template")),
            },
            (entity, None) => entity.clone(),
        };
        match entity {
            Entity::Type(ty) => Ok(ty),
            _ => error(*span, format!("`{name}` is not a type")),
        }
    }

    /// The type of the specifiers, or the one after `->` that their `auto` stands for.
    pub(super) fn base_of(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) -> Result<Type> {
        let Some(result) = declarator.cxx.as_ref().and_then(|it| it.result.as_ref()) else {
            return self.base_type(specifiers);
        };
        let parameters = self.parameters_of(specifiers, declarator)?;
        self.in_block(|checker| {
            parameters.iter().try_for_each(|&id| checker.declare_parameter(id))?;
            checker.type_name(result)
        })
    }

    /// Fresh variables for the parameters of a function, whatever it returns.
    pub(super) fn parameters_of(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) -> Result<Vec<LocalId>> {
        let declared = self.declarator(specifiers, &Integer::Int.into(), declarator)?;
        Ok(declared.prototype.unwrap_or_default().parameters)
    }

    pub(super) fn declare_parameter(&mut self, id: LocalId) -> Result<()> {
        let Local { name, span, .. } = &self.unit.locals[id];
        let identifier = name.clone().map(|name| Identifier { name, span: *span });
        identifier.map_or(Ok(()), |identifier| self.declare_here(&identifier, Entity::Local(id)))
    }

    fn decltype(&mut self, operand: &syntax::Expression) -> Result<Type> {
        let checked = self.unevaluated(|checker| checker.expression(operand))?;
        let is_name = match &operand.kind {
            syntax::ExpressionKind::Cxx(form) => {
                matches!(**form, cxx::Form::Path(_) | cxx::Form::Member { .. })
            }
            kind => matches!(kind, syntax::ExpressionKind::Name(_)),
        };
        Ok(match (&checked.kind, category(&checked)) {
            (ExpressionKind::Dereference(pointer), _)
                if is_name && let ExpressionKind::Load(stored) = &pointer.kind =>
            {
                match stored.kind {
                    ExpressionKind::Local(id) if self.cxx.by_address.contains(&id) => checked.ty,
                    _ => stored.ty.unqualified(),
                }
            }
            (ExpressionKind::Member(_, member), _) if is_name => member.ty.clone(),
            (_, Some(kind)) if !is_name => checked.ty.referred(kind),
            _ => checked.ty,
        })
    }

    pub(super) fn members_of(&self, ty: &Type) -> Option<ScopeId> {
        self.cxx.members.get(&identity(ty)?).copied()
    }

    /// Gives a new class or enum its scope, and a name that no other type in the unit has.
    pub(super) fn adopt_type(&mut self, ty: &Type, home: ScopeId, name: &str) -> ScopeId {
        let prefix = self.info(home).prefix.clone();
        let attempts =
            (1..).map(|count| if count == 1 { name.into() } else { format!("{name}#{count}") });
        let attempts =
            attempts.skip(if name.starts_with('(') { self.cxx.members.len() } else { 0 });
        let mut attempts = attempts.map(|name| (Name::from(format!("{prefix}{name}")), name));
        let (full, name) =
            attempts.find(|it| self.cxx.type_names.insert(it.0.clone())).unwrap_or_default();
        let (alias, kind) = match &ty.kind {
            TypeKind::Enum(it) => (&it.alias, ScopeKind::Enum),
            _ => (&ty.record().expect("it is a class").alias, ScopeKind::Class),
        };
        alias.get_or_init(|| full);
        let scope = self.symbols.open(home, kind, Some(&name));
        self.cxx.types.push(ty.clone());
        self.cxx.members.extend(identity(ty).map(|identity| (identity, scope)));
        scope
    }

    fn enumeration(&mut self, specifier: &EnumSpecifier, is_scoped: bool) -> Result<Type> {
        let fixed = specifier.underlying.as_ref().map(|it| self.fixed_type(it)).transpose()?;
        let (fixed, home) = (fixed.or(is_scoped.then_some(Integer::Int)), self.home());
        let known =
            specifier.tag.as_ref().and_then(|tag| self.own_type(&tag.name)).filter(Type::is_enum);
        let ty = known.unwrap_or_else(|| TypeKind::Enum(Rc::new(Enum::default())).into());
        let name = specifier.tag.as_ref().map(|tag| tag.name.clone());
        let name = name.or(self.cxx.at.typedef.take()).unwrap_or("(unnamed enum)".into());
        let scope = self.members_of(&ty).unwrap_or_else(|| self.adopt_type(&ty, home, &name));
        specifier
            .tag
            .iter()
            .try_for_each(|tag| self.declare_here(tag, Entity::Type(ty.clone())))?;

        // Until the closing brace an enumerator is an integer, so that later ones can use it freely.
        let (enumerators, inside) =
            (specifier.enumerators.as_deref().unwrap_or_default(), fixed.map(Type::from));
        let values =
            self.with(|at| at.scope = scope, |it| it.enumerators(enumerators, inside.as_ref()))?;
        let underlying = self.underlying_type(specifier, fixed, &values)?;
        let fits_int = fixed.is_none() && values.iter().all(|&value| Integer::Int.holds(value));
        if let TypeKind::Enum(it) = &ty.kind {
            it.underlying.set(Some(underlying));
            it.range.set(fits_int.then(|| range_of(&values)));
            it.promoted.set(
                (!is_scoped).then(|| if fits_int { Integer::Int } else { underlying.promoted() }),
            );
        }
        for ((identifier, _), value) in enumerators.iter().zip(values) {
            self.symbols.scopes[scope].names.remove(&identifier.name);
            self.add_name(scope, identifier, Entity::Constant(value, ty.clone()));
            if !is_scoped {
                self.declare_here(identifier, Entity::Constant(value, ty.clone()))?;
            }
        }
        Ok(ty)
    }

    /// The type that this very scope has declared by a name.
    pub(super) fn own_type(&self, name: &str) -> Option<Type> {
        self.symbols.scopes.own(self.home(), name).iter().find_map(|it| match &it.entity {
            Entity::Type(ty) => Some(ty.clone()),
            _ => None,
        })
    }

    /// In `typedef struct { ... } name;` the typedef names the class, for other units too.
    pub(super) fn name_unnamed(&mut self, specifiers: &Specifiers, first: &InitDeclarator) {
        let is_unnamed = match specifiers.named() {
            Some(cxx::Named::Class(class)) => class.path.is_none(),
            Some(cxx::Named::Enum { specifier, .. }) => specifier.tag.is_none(),
            _ => false,
        };
        let is_typedef = is_unnamed && specifiers.storage == Some(syntax::Storage::Typedef);
        self.cxx.at.typedef =
            first.declarator.name.clone().filter(|_| is_typedef).map(|it| it.name);
    }

    /// Whether no other unit can name this type.
    pub(super) fn is_internal(&self, ty: &Type) -> bool {
        match (ty.innermost_element().pointee(), ty.function()) {
            (Some(target), _) => self.is_internal(target),
            (_, Some(function)) => function.parameters.iter().any(|ty| self.is_internal(ty)),
            _ => {
                self.members_of(ty.innermost_element()).is_some_and(|it| self.info(it).is_internal)
            }
        }
    }
}

fn identity(ty: &Type) -> Option<usize> {
    match &ty.kind {
        TypeKind::Record(it) => Some(Rc::as_ptr(it).addr()),
        TypeKind::Enum(it) => Some(Rc::as_ptr(it).addr()),
        _ => None,
    }
}

/// The values of the narrowest bit-field that holds all of these ([dcl.enum]).
fn range_of(values: &[i128]) -> (i64, i64) {
    let magnitude = values.iter().map(|&it| if it < 0 { !it } else { it }).max().unwrap_or(0);
    let high = (magnitude as u64 + 1).next_power_of_two() as i64 - 1;
    (if values.iter().any(|&it| it < 0) { -high - 1 } else { 0 }, high)
}
