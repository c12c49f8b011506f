//! The promise of `restrict` (C17 6.7.3.1).
//!
//! While a `restrict` variable is in scope, every pointer computed from it is *based on* it. Two
//! accesses to one byte in that time, of which one writes, must be both based on it or both not.
//! So each byte remembers its last write and its latest reads, with their bases.

use super::access::ReadOrWrite;
use super::halt::{Halt, Outcome};
use super::machine::Machine;
use super::program::Site;
use super::scalar::Scalar;
use base::checking::Kind;
use std::ops::Range;

/// One `restrict` variable during one execution of its scope. They are numbered as they begin.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PromiseId(u32);

/// The promises that a pointer is based on, as a link in a chain. The default is none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Basis(u32);

struct Promise<'p> {
    id: PromiseId,
    variable: &'p str,
    /// The last link made for it. Reading the variable again will mostly ask for the same.
    link: Basis,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct RestrictAccess {
    basis: Basis,
    /// The latest promise to have begun. No later one has a say in this access.
    after: PromiseId,
    site: Site,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct RestrictHistory {
    write: RestrictAccess,
    /// The latest read since then, and the latest with another basis.
    reads: [RestrictAccess; 2],
}

#[derive(Default)]
pub struct Promises<'p> {
    /// In the order in which they began.
    active: Vec<Promise<'p>>,
    latest: PromiseId,
    links: Vec<(PromiseId, Basis)>,
}

impl<'p> Promises<'p> {
    pub fn any_active(&self) -> bool {
        !self.active.is_empty()
    }

    pub fn begin(&mut self, variable: &'p str) -> PromiseId {
        self.latest.0 += 1;
        self.active.push(Promise { id: self.latest, variable, link: Basis::default() });
        self.latest
    }

    pub fn end(&mut self, id: PromiseId) {
        if let Some(index) = self.position(id) {
            self.active.remove(index);
        }
    }

    /// The basis of a pointer that had `basis` and is now read from the variable that made `id`.
    pub fn extend(&mut self, basis: Basis, id: PromiseId) -> Basis {
        let Some(index) = self.position(id) else { return basis };
        let mut inherited = basis;
        while let Some((promise, rest)) = self.link(inherited) {
            match promise {
                _ if promise == id => return basis,
                _ if self.position(promise).is_some() => break,
                _ => inherited = rest,
            }
        }
        if self.link(self.active[index].link) != Some((id, inherited)) {
            self.links.push((id, inherited));
            self.active[index].link = Basis(self.links.len() as u32);
        }
        self.active[index].link
    }

    fn position(&self, id: PromiseId) -> Option<usize> {
        self.active.binary_search_by_key(&id, |promise| promise.id).ok()
    }

    fn link(&self, basis: Basis) -> Option<(PromiseId, Basis)> {
        Some(self.links[(basis.0 as usize).checked_sub(1)?])
    }

    /// The promises in `basis`, down to where it joins `other`. A link is newer than its tail.
    fn apart(&self, mut basis: Basis, mut other: Basis) -> impl Iterator<Item = PromiseId> {
        std::iter::from_fn(move || {
            while other.0 > basis.0 {
                other = self.link(other)?.1;
            }
            let promise;
            (promise, basis) = self.link(basis).filter(|_| basis != other)?;
            Some(promise)
        })
    }

    /// A variable, in scope since before `since`, that `basis` is based on and `other` is not.
    fn sole(&self, basis: Basis, other: Basis, since: PromiseId) -> Option<&'p str> {
        let binding = self.apart(basis, other).filter(|&id| id <= since);
        let mut binding = binding.filter_map(|id| Some(&self.active[self.position(id)?]));
        let is_shared = |id| self.apart(other, Basis::default()).any(|theirs| theirs == id);
        binding.find(|promise| !is_shared(promise.id)).map(|promise| promise.variable)
    }

    fn compare(
        &self,
        now: RestrictAccess,
        act: ReadOrWrite,
        earlier: RestrictAccess,
        did: &str,
    ) -> Outcome {
        if now.basis == earlier.basis || earlier.after == PromiseId::default() {
            return Ok(());
        }
        let mine = self.sole(now.basis, earlier.basis, earlier.after);
        let action = match (mine, self.sole(earlier.basis, now.basis, earlier.after)) {
            (None, None) => return Ok(()),
            (Some(mine), Some(theirs)) => format!(
                "{act} through `{mine}` what was {did} through `{theirs}`, and both are `restrict`"
            ),
            (Some(mine), None) => {
                format!("{act} through the `restrict` pointer `{mine}` what was {did} without it")
            }
            (None, Some(theirs)) => format!(
                "{act} what was {did} through the `restrict` pointer `{theirs}`, without using it"
            ),
        };
        Err(Halt::undefined(Kind::Restrict, action)
            .note(earlier.site, format!("it was {did} here")))
    }
}

impl Machine<'_> {
    pub fn watch_promises(
        &mut self,
        pointer: Scalar,
        range: Range<usize>,
        act: ReadOrWrite,
    ) -> Outcome {
        let promises = &self.promises;
        if !promises.any_active() {
            return Ok(());
        }
        let now = RestrictAccess {
            basis: pointer.provenance.basis,
            after: promises.latest,
            site: self.site,
        };
        let histories = &mut self.memory.object(pointer.bits).shadows().restrict;
        histories.update(range, |RestrictHistory { write, reads: [last, other] }| {
            promises.compare(now, act, write, "written")?;
            if act == ReadOrWrite::Read {
                let other = if last.basis == now.basis { other } else { last };
                return Ok(RestrictHistory { write, reads: [now, other] });
            }
            promises.compare(now, act, last, "read")?;
            promises.compare(now, act, other, "read")?;
            Ok(RestrictHistory { write: now, ..RestrictHistory::default() })
        })
    }
}
