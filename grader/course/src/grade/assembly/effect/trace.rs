//! What a run leaves behind, and how two runs differ.

use super::frame::Loan;
use super::linking::Linked;
use super::ordering::{self, Access};
use super::world::spelled;
use crate::text::counted;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Trace {
    pub events: Vec<Event>,
    pub steps: u64,
    pub loads: u64,
    pub stores: u64,
    /// Fences and locked instructions.
    pub locks: u64,
    /// Those of memory that others can see.
    pub accesses: Vec<Access>,
    /// The reads before which something else wrote the memory, by address and by how many came before.
    pub interference: BTreeSet<(u64, u64)>,
    /// Each instruction that tested the flags, and what it found.
    pub decisions: BTreeSet<(usize, bool)>,
    /// Where jump tables have led.
    pub cases: BTreeSet<usize>,
    /// Each with its address.
    pub first_reads: Vec<(u64, i64)>,
    /// Whether it has read a constant at an address that it computed.
    pub has_looked_up: bool,
    pub has_lent: bool,
    /// The source may not be defined for this input, so to differ from this run proves nothing.
    pub is_doubtful: bool,
}

#[derive(Clone, PartialEq)]
pub enum Deed {
    /// The function at this address.
    Calls(u64),
    Returns,
    /// It goes round a loop in which nothing happens.
    Spins,
    Traps,
}

/// A deed, with all that can be seen of the function at that moment.
pub struct Event {
    pub deed: Deed,
    /// The index of the emitted instruction that does it.
    pub site: usize,
    /// The arguments or the results, each with the words for where it travels.
    pub values: Vec<(String, i64)>,
    /// For each value that points into the frame, by its index or by the address at which it lies.
    pub loans: BTreeMap<u64, Loan>,
    /// The bytes that others can see, and that it has changed since the last event.
    pub memory: BTreeMap<u64, u8>,
}

impl Trace {
    /// The first thing that the rest of the program could tell from `answer`'s, as a clause.
    pub fn difference(&self, answer: &Trace, names: &Linked) -> Option<String> {
        let mut events = self.events.iter().zip(&answer.events);
        let difference = events.find_map(|(ours, theirs)| ours.difference(theirs, names));
        difference.or_else(|| ordering::breach(&self.accesses, &answer.accesses, names))
    }

    pub fn other_work(&self, answer: &Trace) -> Option<String> {
        let counts = [
            (self.loads, answer.loads, "load"),
            (self.stores, answer.stores, "store"),
            (self.locks, answer.locks, "locked instruction"),
        ];
        let (ours, theirs, noun) = counts.into_iter().find(|it| it.0 != it.1)?;
        let amount = if theirs > ours { "more" } else { "less" };
        Some(format!(
            "That works, but it does {amount} than the emitted code: {} where that has {ours}.",
            counted(theirs, noun)
        ))
    }
}

impl Event {
    fn difference(&self, theirs: &Event, names: &Linked) -> Option<String> {
        if self.deed != theirs.deed {
            let [given, wanted] = [theirs, self].map(|it| match it.deed {
                Deed::Calls(callee) => format!("calls {}", place(callee, names)),
                Deed::Returns => "returns".into(),
                Deed::Spins => "does not end".into(),
                Deed::Traps => "traps".into(),
            });
            return Some(format!("yours {given} where the function {wanted}"));
        }
        if let Some((wanted, given)) =
            self.values.iter().zip(&theirs.values).find(|it| it.0 != it.1)
        {
            let (carrier, [wanted, given]) =
                (&wanted.0, [wanted.1, given.1].map(|it| spelled(it, names)));
            return Some(match self.deed {
                Deed::Calls(callee) => format!(
                    "yours passes {given} to {} {carrier}, and the function passes {wanted}",
                    place(callee, names)
                ),
                _ => format!("yours leaves {given} {carrier}, and the function returns {wanted}"),
            });
        }
        let changed = self.memory.keys().chain(theirs.memory.keys());
        let address = changed.filter(|it| self.memory.get(it) != theirs.memory.get(it)).min()?;
        Some(format!(
            "yours leaves another byte at {} than the function does",
            place(*address, names)
        ))
    }
}

/// An address, by its name if it has one.
pub fn place(address: u64, names: &Linked) -> String {
    names.name_of(address).map_or(format!("{address:#x}"), |it| format!("`{it}`"))
}
