//! The scopes of C++. Unlike C's they outlive their braces, since `A::b` can look inside one later.
//!
//! The parser and the checker each keep a tree of them, with what each needs to know of a name.

use base::source::Name;
use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct RegionId(u32);
entity_impl!(RegionId, "region");

/// The region of the file, which lies around all others.
pub const GLOBAL: RegionId = RegionId(0);

pub struct Region<T, I> {
    pub parent: Option<RegionId>,
    pub info: I,
    pub names: FxHashMap<Name, Vec<T>>,
    /// Regions whose names count as this one's own, as an inline namespace's do.
    pub merged: Vec<RegionId>,
    /// The namespaces of its `using namespace` directives.
    pub nominated: Vec<RegionId>,
}

pub struct Regions<T, I>(PrimaryMap<RegionId, Region<T, I>>);

impl<T, I: Default> Default for Regions<T, I> {
    fn default() -> Self {
        let mut regions = Regions(PrimaryMap::new());
        regions.open(None, I::default());
        regions
    }
}

impl<T, I> Index<RegionId> for Regions<T, I> {
    type Output = Region<T, I>;

    fn index(&self, id: RegionId) -> &Region<T, I> {
        &self.0[id]
    }
}

impl<T, I> IndexMut<RegionId> for Regions<T, I> {
    fn index_mut(&mut self, id: RegionId) -> &mut Region<T, I> {
        &mut self.0[id]
    }
}

impl<T, I> Regions<T, I> {
    pub fn open(&mut self, parent: impl Into<Option<RegionId>>, info: I) -> RegionId {
        let (names, merged, nominated) = Default::default();
        self.0.push(Region { parent: parent.into(), info, names, merged, nominated })
    }

    pub fn declare(&mut self, region: RegionId, name: &Name, meaning: T) {
        self.0[region].names.entry(name.clone()).or_default().push(meaning);
    }

    /// `from`, and then each region around it.
    pub fn enclosing(&self, from: RegionId) -> impl Iterator<Item = RegionId> {
        std::iter::successors(Some(from), |&region| self.0[region].parent)
    }

    /// What the region itself declares `name` as.
    pub fn own(&self, region: RegionId, name: &str) -> &[T] {
        self.0[region].names.get(name).map_or(&[], Vec::as_slice)
    }

    /// What `region::name` means, among the meanings that `counts` accepts.
    pub fn inside(&self, region: RegionId, name: &str, counts: &dyn Fn(&T) -> bool) -> Vec<&T> {
        let found = self.members(region, name, counts);
        if !found.is_empty() {
            return found;
        }
        let mut nominated = Vec::new();
        self.nominate(region, &mut nominated);
        nominated.into_iter().flat_map(|other| self.members(other, name, counts)).collect()
    }

    /// What `name` alone means in `from`: all that the nearest region to have it has.
    pub fn visible(&self, from: RegionId, name: &str, counts: &dyn Fn(&T) -> bool) -> Vec<&T> {
        let mut nominated = Vec::new();
        for region in self.enclosing(from) {
            self.nominate(region, &mut nominated);
            // A nominated name appears in the nearest region around both directive and namespace.
            let appears = |&&other: &&RegionId| self.enclosing(other).any(|it| it == region);
            let sources = [&region].into_iter().chain(nominated.iter().filter(appears));
            let found: Vec<_> = sources.flat_map(|&it| self.members(it, name, counts)).collect();
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// Every name that `from` or a region around it declares.
    pub fn names_around(&self, from: RegionId) -> impl Iterator<Item = &str> {
        self.enclosing(from).flat_map(|region| self.0[region].names.keys().map(Name::as_str))
    }

    fn members(&self, region: RegionId, name: &str, counts: &dyn Fn(&T) -> bool) -> Vec<&T> {
        let own = self.own(region, name).iter().filter(|meaning| counts(meaning));
        own.chain(self.0[region].merged.iter().flat_map(|&it| self.members(it, name, counts)))
            .collect()
    }

    fn nominate(&self, region: RegionId, all: &mut Vec<RegionId>) {
        self.0[region].merged.iter().for_each(|&inner| self.nominate(inner, all));
        for &namespace in &self.0[region].nominated {
            if !all.contains(&namespace) {
                all.push(namespace);
                self.nominate(namespace, all);
            }
        }
    }
}
