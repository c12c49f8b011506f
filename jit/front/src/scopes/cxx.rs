//! Looking a name up in C++, where it may have many meanings, and namespaces lend each other theirs.

use super::{ScopeId, Scopes};

impl<T, I> Scopes<T, I> {
    /// What `scope::name` means, among the meanings that `counts` accepts.
    pub fn inside(&self, scope: ScopeId, name: &str, counts: &dyn Fn(&T) -> bool) -> Vec<&T> {
        let found = self.members(scope, name, counts);
        if !found.is_empty() {
            return found;
        }
        let mut nominated = Vec::new();
        self.nominate(scope, &mut nominated);
        nominated.into_iter().flat_map(|other| self.members(other, name, counts)).collect()
    }

    /// What `name` alone means in `from`: all that the nearest scope to have it has.
    pub fn visible(&self, from: ScopeId, name: &str, counts: &dyn Fn(&T) -> bool) -> Vec<&T> {
        let mut nominated = Vec::new();
        for scope in self.enclosing(from) {
            self.nominate(scope, &mut nominated);
            // A nominated name appears in the nearest scope around both directive and namespace.
            let appears = |&&other: &&ScopeId| self.enclosing(other).any(|it| it == scope);
            let sources = [&scope].into_iter().chain(nominated.iter().filter(appears));
            let found: Vec<_> = sources.flat_map(|&it| self.members(it, name, counts)).collect();
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    fn members(&self, scope: ScopeId, name: &str, counts: &dyn Fn(&T) -> bool) -> Vec<&T> {
        let own = self.own(scope, name).iter().filter(|meaning| counts(meaning));
        own.chain(self.0[scope].merged.iter().flat_map(|&it| self.members(it, name, counts)))
            .collect()
    }

    fn nominate(&self, scope: ScopeId, all: &mut Vec<ScopeId>) {
        for &inner in &self.0[scope].merged {
            self.nominate(inner, all);
        }
        for &namespace in &self.0[scope].nominated {
            if !all.contains(&namespace) {
                all.push(namespace);
                self.nominate(namespace, all);
            }
        }
    }
}
