//! The questions about a type that the built-in headers ask, such as `__is_class(T)`.

use super::prelude::*;
use super::special::Special::{self, *};
use crate::syntax::cxx::{Throwing, Trait};

impl Checker<'_> {
    pub(super) fn has_trait(&mut self, question: Trait, ty: &Type, span: Span) -> Result<bool> {
        match question {
            Trait::IsClass => Ok(ty.is_class()),
            Trait::IsTriviallyCopyable => self.is_trivially_copyable(ty, span),
            Trait::IsEmpty => Ok(self.settled(ty, span)?.is_some() && self.parts_of(ty).is_empty()),
            Trait::IsCopyable => Ok(self.settled(ty, span)?.is_none_or(|class| {
                let copy = self.declared_special(class, CopyConstructor);
                copy.is_some_and(|id| !self.cxx.routines[&id].is_deleted)
            })),
            Trait::MovesWithoutThrowing => self.never_throws(MoveConstructor, ty, span),
        }
    }

    /// The members of `ty`, the implicit ones among them, if it is a class.
    fn settled(&mut self, ty: &Type, span: Span) -> Result<Option<ScopeId>> {
        if !ty.is_class() {
            return Ok(None);
        }
        self.complete(ty, span)?;
        let Some(class) = self.members_of(ty) else { return Ok(None) };
        self.declare_implicit_members(class)?;
        Ok(Some(class))
    }

    /// Whether the copy or move constructor is `noexcept`. A class that cannot be moved is copied.
    fn never_throws(&mut self, wanted: Special, ty: &Type, span: Span) -> Result<bool> {
        let ty = ty.innermost_element();
        let Some(class) = self.settled(ty, span)? else { return Ok(true) };
        let can_move = !ty.qualifiers.constant && self.declared_special(class, wanted).is_some();
        let special = if can_move { wanted } else { CopyConstructor };
        if let Some(id) = self.declared_special(class, special) {
            let routine = &self.cxx.routines[&id];
            match routine.throwing {
                Throwing::Never => return Ok(true),
                Throwing::Maybe => return Ok(false),
                Throwing::Unstated if !routine.is_defaulted => return Ok(false),
                Throwing::Unstated | Throwing::AsMembers => {}
            }
        }
        for part in self.parts_of(ty).iter() {
            if !self.never_throws(special, &part.member.ty, span)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_trivially_copyable(&mut self, ty: &Type, span: Span) -> Result<bool> {
        self.complete(ty, span)?;
        let Some(scope) = self.members_of(ty.innermost_element()) else { return Ok(true) };
        self.declare_implicit_members(scope)?;
        let members =
            [Destructor, CopyConstructor, MoveConstructor, CopyAssignment, MoveAssignment];
        let mut routines = members
            .into_iter()
            .filter_map(|it| self.declared_special(scope, it))
            .map(|id| &self.cxx.routines[&id]);
        Ok(!ty.innermost_element().is_pinned() && routines.all(|it| it.is_trivial || it.is_deleted))
    }
}
