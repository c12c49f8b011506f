//! What the parser knows of names. C cannot be parsed without knowing which are types.

use super::Parser;
use crate::scopes::ScopeId;
use base::diagnostic::Result;
use base::source::Name;

/// What a name is, as far as parsing cares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Value,
    /// In C++ a class or an enum comes with the scope of its members.
    Type(Option<ScopeId>),

    // Only C++ has the rest.
    Namespace(ScopeId),
    TypeTemplate(Option<ScopeId>),
    ValueTemplate,
}

impl Meaning {
    pub fn is_type(self) -> bool {
        matches!(self, Meaning::Type(_) | Meaning::TypeTemplate(_))
    }
}

/// What a scope belongs to.
#[derive(Default, PartialEq, Eq)]
pub enum ScopeOwner {
    #[default]
    Other,
    /// It holds a template's parameters. The template itself is declared in the scope around it.
    Parameters,
    Class(Option<Name>),
}

impl Parser {
    pub(super) fn declare(&mut self, name: &Name, meaning: Meaning) {
        self.scopes.redeclare(self.scope, name, meaning, |_| true);
    }

    pub(super) fn look_up(&self, name: &str) -> Option<Meaning> {
        self.scopes.nearest(self.scope, name, |_| true).copied()
    }

    pub(super) fn type_names(&self) -> impl Iterator<Item = &str> {
        let is_type = |name: &&str| self.look_up(name).is_some_and(Meaning::is_type);
        self.scopes.names_around(self.scope).filter(is_type)
    }

    pub(super) fn scoped<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let scope = self.scopes.open(self.scope, ScopeOwner::Other);
        self.in_scope(scope, rule)
    }

    pub(super) fn in_scope<T>(
        &mut self,
        scope: ScopeId,
        rule: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = rule(self);
        self.scope = outer;
        result
    }
}
