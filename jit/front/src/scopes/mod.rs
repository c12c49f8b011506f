//! A tree of scopes, for both languages. A scope outlives its braces, since a function's body goes back
//! into that of its parameters, and `A::b` looks inside `A`.
//!
//! The parser and the checker each keep one, with what each needs to know of a name. C needs only what
//! is in this file.

mod cxx;

use base::source::Name;
use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);
entity_impl!(ScopeId, "region");

/// The scope that lies around all others.
pub const GLOBAL: ScopeId = ScopeId(0);

pub struct Scope<T, I> {
    pub parent: Option<ScopeId>,
    pub info: I,
    pub names: FxHashMap<Name, SmallVec<[T; 1]>>,
    /// Scopes whose names count as this one's own, as an inline namespace's do.
    pub merged: Vec<ScopeId>,
    /// The namespaces of its `using namespace` directives.
    pub nominated: Vec<ScopeId>,
}

pub struct Scopes<T, I>(PrimaryMap<ScopeId, Scope<T, I>>);

impl<T, I: Default> Default for Scopes<T, I> {
    fn default() -> Self {
        let mut scopes = Scopes(PrimaryMap::new());
        scopes.open(None, I::default());
        scopes
    }
}

impl<T, I> Index<ScopeId> for Scopes<T, I> {
    type Output = Scope<T, I>;

    fn index(&self, id: ScopeId) -> &Scope<T, I> {
        &self.0[id]
    }
}

impl<T, I> IndexMut<ScopeId> for Scopes<T, I> {
    fn index_mut(&mut self, id: ScopeId) -> &mut Scope<T, I> {
        &mut self.0[id]
    }
}

impl<T, I> Scopes<T, I> {
    pub fn open(&mut self, parent: impl Into<Option<ScopeId>>, info: I) -> ScopeId {
        let (names, merged, nominated) = Default::default();
        self.0.push(Scope { parent: parent.into(), info, names, merged, nominated })
    }

    pub fn declare(&mut self, scope: ScopeId, name: &Name, meaning: T) {
        self.0[scope].names.entry(name.clone()).or_default().push(meaning);
    }

    /// `from`, and then each scope around it.
    pub fn enclosing(&self, from: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(from), |&scope| self.0[scope].parent)
    }

    /// What the scope itself declares `name` as.
    pub fn own(&self, scope: ScopeId, name: &str) -> &[T] {
        self.0[scope].names.get(name).map_or(&[], SmallVec::as_slice)
    }

    /// The innermost meaning that `name` has in `from`, among those that `counts` accepts.
    pub fn nearest(&self, from: ScopeId, name: &str, counts: impl Fn(&T) -> bool) -> Option<&T> {
        self.enclosing(from).find_map(|scope| self.own(scope, name).iter().rfind(|it| counts(it)))
    }

    /// Declares `name` in place of any meaning in the same scope that `is_rival` accepts.
    pub fn redeclare(
        &mut self,
        scope: ScopeId,
        name: &Name,
        meaning: T,
        is_rival: impl Fn(&T) -> bool,
    ) {
        let meanings = self.0[scope].names.entry(name.clone()).or_default();
        meanings.retain(|earlier| !is_rival(earlier));
        meanings.push(meaning);
    }

    /// Every name that `from` or a scope around it declares.
    pub fn names_around(&self, from: ScopeId) -> impl Iterator<Item = &str> {
        self.enclosing(from).flat_map(|scope| self.0[scope].names.keys().map(Name::as_str))
    }
}
