//! Nested scopes of names. A look-up costs the same at any depth.

use base::source::Name;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub struct Scopes<T> {
    /// Every meaning that a name has now, innermost last, with the depth of its scope.
    meanings: FxHashMap<Name, SmallVec<[(usize, T); 1]>>,
    /// The names declared in each scope that can be closed.
    open: Vec<Vec<Name>>,
}

impl<T> Default for Scopes<T> {
    fn default() -> Self {
        Scopes { meanings: FxHashMap::default(), open: Vec::new() }
    }
}

impl<T> Scopes<T> {
    pub fn open(&mut self) {
        self.open.push(Vec::new());
    }

    /// Closes the innermost scope, and gives what it held in the order of declaration.
    pub fn close(&mut self) -> Vec<(Name, T)> {
        let names = self.open.pop().unwrap_or_default().into_iter();
        let mut take = |name: &Name| Some(self.meanings.get_mut(name)?.pop()?.1);
        names.filter_map(|name| take(&name).map(|meaning| (name, meaning))).collect()
    }

    /// Gives `name` a meaning in the innermost scope, in place of any that it had there.
    pub fn declare(&mut self, name: Name, meaning: T) {
        let depth = self.open.len();
        let meanings = self.meanings.entry(name.clone()).or_default();
        let replaced = meanings.last().is_some_and(|last| last.0 == depth);
        meanings.truncate(meanings.len() - usize::from(replaced));
        meanings.push((depth, meaning));
        if let (false, Some(names)) = (replaced, self.open.last_mut()) {
            names.push(name);
        }
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        Some(&self.meanings.get(name)?.last()?.1)
    }

    /// What `name` means, if the innermost scope itself declares it.
    pub fn get_here(&self, name: &str) -> Option<&T> {
        let (depth, meaning) = self.meanings.get(name)?.last()?;
        (*depth == self.open.len()).then_some(meaning)
    }

    pub fn visible(&self) -> impl Iterator<Item = &str> {
        self.meanings.iter().filter(|entry| !entry.1.is_empty()).map(|entry| entry.0.as_str())
    }
}
