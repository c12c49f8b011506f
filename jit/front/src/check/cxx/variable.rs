//! Variable declarations, and the automatic ones among them. The rest go on to [`super::statics`].

use super::super::declaration::{Declaring, require_storable};
use super::super::expression::size_of;
use super::super::jump::Guarded;
use super::super::specifier::qualify;
use super::prelude::*;
use crate::syntax::Storage;

/// A variable's initializer, which is checked early if the variable's type depends on it.
pub enum Start<'s> {
    Unchecked(&'s cxx::Init),
    Checked(InitializerForm),
}

impl Checker<'_> {
    /// `base` is the type of the specifiers, if that is known already.
    pub(super) fn variable_entry(
        &mut self,
        entry: &Rc<InitDeclarator>,
        base: Option<Type>,
        is_qualified: bool,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let (storage, kind) = (entry.specifiers.storage, self.info(self.home()).kind);
        if kind == ScopeKind::Class && storage != Some(Storage::Static) && !is_qualified {
            let base =
                base.map_or_else(|| self.base_of(&entry.specifiers, &entry.declarator), Ok)?;
            return self.add_field(&entry.specifiers, &base, &entry.declarator, Some(entry));
        }
        let start = entry.initializer.as_ref().map(Start::Unchecked);
        let before = self.cxx.materialized;
        let (it, start) = self.typed_variable(entry, base, start, out)?;
        if it.ty.is_function() {
            return Err(outside(it.identifier.span, "declaring a function through a typedef"));
        } else if kind != ScopeKind::Block || storage == Some(Storage::Extern) {
            return self.global_variable(entry, &it, start, is_qualified);
        } else if storage == Some(Storage::Static) || entry.specifiers.thread_local {
            return self.local_static_variable(&it, start, out);
        }
        self.automatic_variable(&it, start, before, out)
    }

    pub(super) fn typed_variable<'s>(
        &mut self,
        entry: &'s InitDeclarator,
        base: Option<Type>,
        mut start: Option<Start<'s>>,
        out: &mut Vec<Statement>,
    ) -> Result<(Declaring<'s>, Option<Start<'s>>)> {
        let InitDeclarator { specifiers, declarator, .. } = entry;
        let has_arrow = declarator.cxx.as_ref().is_some_and(|it| it.result.is_some());
        let base = match base {
            Some(base) => base,
            None if specifiers.is_auto() && !has_arrow => {
                let mut given = start.map(|start| self.checked(start)).transpose()?;
                if let Some(InitializerForm::Copy(Argument::List(items, span))) = &given {
                    given = Some(InitializerForm::Copy(self.deduced_list(items, *span)?.into()));
                }
                let value = given.as_ref().and_then(InitializerForm::sole_value);
                let deduced = value
                    .and_then(|value| self.deduce_auto(specifiers, &declarator.derivations, value));
                let Some(deduced) = deduced else {
                    return error(
                        declarator.span,
                        "`auto` needs one value, whose type fits this declarator",
                    );
                };
                start = given.map(Start::Checked);
                qualify(&deduced, specifiers.qualifiers, specifiers.span)?
            }
            None => self.base_of(specifiers, declarator)?,
        };
        let (mut it, extents) = self.with_extents(|checker| checker.declaring(entry, &base))?;
        out.extend(extents.into_iter().map(Statement::Expression));
        if specifiers.traits.constexpr {
            it.ty = qualify(&it.ty, Qualifiers::CONST, specifiers.span)?;
        }
        Ok((it, start))
    }

    fn checked(&mut self, start: Start) -> Result<InitializerForm> {
        match start {
            Start::Unchecked(init) => self.given(init),
            Start::Checked(given) => Ok(given),
        }
    }

    /// What a variable begins as, unless that is indeterminate. An array gets its length from it.
    pub(super) fn first_value(
        &mut self,
        identifier: &Identifier,
        ty: &mut Type,
        start: Option<Start>,
    ) -> Result<Option<Expression>> {
        self.complete(ty, identifier.span)?;
        require_storable(identifier, ty, start.is_some())?;
        let Some(start) = start else { return self.default_initialize(ty, identifier.span) };
        let value = self.checked(start).and_then(|given| self.initialize(ty, given))?;
        if ty.lacks_length() {
            *ty = value.ty.qualified(ty.qualifiers);
        }
        Ok(Some(value))
    }

    /// `before` is the count of temporaries from before its initializer was checked.
    pub(super) fn automatic_variable(
        &mut self,
        it: &Declaring,
        start: Option<Start>,
        before: u32,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let (Identifier { name, span }, traits) = (it.identifier, it.specifiers.traits);
        require!(
            !traits.constinit,
            *span,
            "`constinit` is for static variables, and `{name}` is not one"
        );
        let (id, mut ty) =
            (self.new_variable(it, start.is_some() || it.ty.is_class())?, it.ty.clone());
        if ty.has_variable_size() {
            if start.is_some() || ty.is_managed() {
                return Err(outside(*span, "a variable-length array that has to be initialized"));
            }
            self.jumps.guard(Guarded::VariablyModified(it.identifier.clone()));
            out.push(Statement::Allocate(id, size_of(&ty, *span)));
            return Ok(());
        }
        let value = self.first_value(it.identifier, &mut ty, start)?;
        self.unit.locals[id].ty = ty.clone();
        self.warnings.usage[id].is_mentioned |= ty.is_managed();
        let value = value
            .map(|value| self.constant_if_possible(id, value, traits.constexpr))
            .transpose()?;
        self.define_local(id, value, before, out)?;
        if !matches!(out.last(), Some(Statement::Declare(_, None)))
            || self.unit.locals[id].cleanup.is_some()
        {
            self.jumps.guard(Guarded::Initialized(it.identifier.clone()));
        }
        Ok(())
    }

    /// Gives a `constexpr` variable, or a `const` integer that could have been one, its twin.
    fn constant_if_possible(
        &mut self,
        id: LocalId,
        value: Expression,
        is_required: bool,
    ) -> Result<Expression> {
        let Local { name, ty, span, .. } = &self.unit.locals[id];
        let (ty, span, what) =
            (ty.clone(), *span, format!("the value of `{}`", name.clone().unwrap_or_default()));
        let is_fixed_integer = ty.qualifiers == Qualifiers::CONST && ty.is_integer();
        if !is_required && !is_fixed_integer {
            return Ok(value);
        }
        let twin = self.new_global(None, ty, Linkage::Internal, span);
        match self.image_of(twin, &value, &what)? {
            Ok(image) => {
                let points_to_itself = image.addresses.values().any(|&(target, _)| target == twin);
                require!(
                    !points_to_itself,
                    span,
                    "{what} points into itself, so it must be `static` to be constant"
                );
                self.unit.globals[twin].definition = Some(Definition::Object(image));
                (self.unit.globals[twin].read_only, self.unit.locals[id].twin) = (true, Some(twin));
                let twin = self.global(twin, span);
                Ok(self.known_value(&twin).unwrap_or_else(|| read(twin)))
            }
            Err(why) if is_required => Err(why),
            Err(_) => Ok(value),
        }
    }

    pub(super) fn define_local(
        &mut self,
        id: LocalId,
        value: Option<Expression>,
        before: u32,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let (ty, span) = (self.unit.locals[id].ty.clone(), self.unit.locals[id].span);
        let object = Expression::new(ExpressionKind::Local(id), ty.clone(), span);
        if let Some(destruction) = self.destroy(object.clone())? {
            self.unit.locals[id].cleanup = Some(destruction);
        }
        let Some(mut value) = value else {
            out.push(Statement::Declare(id, None));
            return Ok(());
        };
        extend_lifetimes(&mut value, &mut |temporary, first| {
            self.begin_scope_of(temporary);
            self.unit.locals[temporary].uninitialized = true;
            out.push(Statement::Declare(temporary, None));
            let home =
                Expression::new(ExpressionKind::Local(temporary), first.ty.clone(), first.span);
            Ok(sequence(vec![initialize(home.clone(), first)], home))
        })?;
        if ty.is_managed() {
            // It is declared with no value, so automatic initialization comes before its constructor.
            let construction = self.full_since(before, initialize(object, value));
            out.extend([Statement::Declare(id, None), Statement::Expression(construction)]);
            return Ok(());
        }
        let initializer = match self.full_since(before, value) {
            Expression { kind: ExpressionKind::Construct(plain), .. }
                if plain.effects.is_empty()
                    && let Some(initializer) = plain.initializer.clone() =>
            {
                self.tabulated(initializer, &ty, span)
            }
            value => Initializer::of(value),
        };
        out.push(Statement::Declare(id, Some(initializer)));
        Ok(())
    }
}

/// Finds the temporaries that a variable's references are bound to, which live as long as it does
/// ([class.temporary]). `relocate` is given each with its value, and gives what replaces it.
pub fn extend_lifetimes(
    value: &mut Expression,
    relocate: &mut dyn FnMut(LocalId, Expression) -> Result<Expression>,
) -> Result<()> {
    let is_reference = value.ty.is_reference();
    match &mut value.kind {
        ExpressionKind::Address(object) if is_reference => extend_object(object, relocate),
        ExpressionKind::Construct(it) => (it.initializer.iter_mut().flat_map(|it| &mut it.items))
            .try_for_each(|item| extend_lifetimes(Rc::make_mut(&mut item.value), relocate)),
        _ => Ok(()),
    }
}

fn extend_object(
    object: &mut Expression,
    relocate: &mut dyn FnMut(LocalId, Expression) -> Result<Expression>,
) -> Result<()> {
    match &mut object.kind {
        ExpressionKind::Member(whole, _) | ExpressionKind::Sequence(_, whole) => {
            extend_object(whole, relocate)
        }
        ExpressionKind::Dereference(pointer) => extend_lifetimes(pointer, relocate),
        ExpressionKind::Materialize(id, value) => {
            extend_lifetimes(value, relocate)?;
            *object = relocate(*id, (**value).clone())?;
            Ok(())
        }
        _ => Ok(()),
    }
}
