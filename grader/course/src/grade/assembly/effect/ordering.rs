//! The order of loads and stores, which a device or another thread can see.
//!
//! A volatile or atomic access must be made just as it is, and in its turn among the others of its
//! sort. Plain accesses may be made in any order, but stay on their side of an acquire, a release
//! or a barrier.

use super::Interface;
use super::linking::Linked;
use super::trace::place;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Touch {
    Read,
    Write,
    Fence,
}

#[derive(Clone, Copy)]
pub struct Access {
    pub touch: Touch,
    pub address: u64,
    pub bytes: u8,
    /// What a store wrote.
    pub value: u128,
    pub is_locked: bool,
    /// The index of its instruction.
    pub at: usize,
    pub duties: Duties,
}

/// What the source demands of an access in the emitted code.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Duties {
    pub is_observable: bool,
    pub acquires: bool,
    pub releases: bool,
    pub follows_barrier: bool,
}

/// The same byte, touched in the same way for the same time, is the same access in both runs.
fn keys(accesses: &[Access]) -> Vec<Vec<(Touch, u64, u64)>> {
    let mut times = BTreeMap::<(Touch, u64), u64>::new();
    let mut of = |access: &Access| {
        let key = |byte: u64| {
            let time = times.entry((access.touch, byte)).or_default();
            *time += 1;
            (access.touch, byte, *time)
        };
        (access.address..access.address + u64::from(access.bytes)).map(key).collect()
    };
    accesses.iter().map(&mut of).collect()
}

/// The first duty of `ours` that `theirs` fails in, as a clause.
pub fn breach(ours: &[Access], theirs: &[Access], names: &Linked) -> Option<String> {
    if ours.iter().all(|it| it.duties == Duties::default()) {
        return None;
    }
    let mut turns = BTreeMap::new();
    for (turn, keys) in keys(theirs).into_iter().enumerate() {
        turns.extend(keys.into_iter().map(|key| (key, turn)));
    }
    // Each of these is a turn in `theirs`.
    let (mut latest, mut floor, mut last_observable) = (None, None, None);
    for (access, keys) in ours.iter().zip(keys(ours)) {
        let taken = || keys.iter().filter_map(|it| turns.get(it).copied());
        let (first, last) = (taken().min(), taken().max());
        let Duties { is_observable, acquires, releases, follows_barrier } = access.duties;
        if is_observable && !first.is_some_and(|it| access.is_made_by(&theirs[it])) {
            return Some(format!("yours does not make {}", access.in_full(names)));
        }
        if follows_barrier {
            floor = latest;
        }
        let bounds =
            [floor, latest.filter(|_| releases), last_observable.filter(|_| is_observable)];
        if let Some((first, bound)) = first.zip(bounds.into_iter().max().flatten())
            && first < bound
        {
            let [early, late] = [access, &theirs[bound]].map(|it| it.in_short(names));
            return Some(format!("yours makes {early} before {late}, and it must come after"));
        }
        latest = latest.max(last);
        floor = floor.max(last.filter(|_| acquires));
        last_observable = last_observable.max(last.filter(|_| is_observable));
    }
    None
}

impl Access {
    fn is_made_by(&self, other: &Access) -> bool {
        (self.address, self.bytes, self.value) == (other.address, other.bytes, other.value)
            && (other.is_locked || !self.is_locked)
    }

    fn in_short(&self, names: &Linked) -> String {
        match self.touch {
            Touch::Read => format!("the load from {}", place(self.address, names)),
            Touch::Write => format!("the store to {}", place(self.address, names)),
            Touch::Fence => "the fence".into(),
        }
    }

    fn in_full(&self, names: &Linked) -> String {
        let how = match self.touch {
            Touch::Fence => String::new(),
            _ if self.is_locked => format!(" as one locked access of {} bytes", self.bytes),
            _ => format!(" as one access of {} bytes", self.bytes),
        };
        format!("{}{how}, as the function must", self.in_short(names))
    }
}

/// Whether the emitted code's run has written one byte as two types that no object has at once.
pub fn confuses_types(accesses: &[Access], interface: &Interface) -> bool {
    let mut users = BTreeMap::<u64, BTreeMap<usize, bool>>::new();
    for access in accesses.iter().filter(|it| it.touch != Touch::Fence) {
        for byte in access.address..access.address + u64::from(access.bytes) {
            *users.entry(byte).or_default().entry(access.at).or_default() |=
                access.touch == Touch::Write;
        }
    }
    let differ = |one: usize, other: usize| {
        let [one, other] = [one, other].map(|it| interface.type_accessed(it));
        one.iter().zip(other).any(|it| it.0 != it.1)
    };
    users.values().any(|users| {
        let mut writers = users.iter().filter(|it| *it.1);
        writers.any(|writer| users.keys().any(|&other| differ(*writer.0, other)))
    })
}
