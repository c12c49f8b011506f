//! What a grader also wants of a run, on request: whom the first unit calls, and how much work the C
//! library does for it.

use super::access::ReadOrWrite;
use super::machine::Machine;
use super::memory::{Protection, StorageDuration};
use super::routine::PreparedFunction;
use base::checking::{Calls, Owner};
use rustc_hash::FxHashMap;

/// What one access by the library, and one allocation, are worth in steps.
const STEPS_PER_ACCESS: u64 = 8;
const STEPS_PER_ALLOCATION: u64 = 100;

#[derive(Default)]
pub struct Audit<'p> {
    pub calls: Vec<Calls>,
    /// Where among them each caller's calls of each callee are.
    places: FxHashMap<(&'p str, &'p str), usize>,
    /// The calls for which the library is working now.
    pub account: Option<usize>,
}

impl<'p> Machine<'p> {
    /// Notes a call that is about to be made, and opens its account if it goes to the library.
    pub fn audit_call(&mut self, callee: &'p str, routine: Option<&PreparedFunction>) {
        let (Some(audit), Some(frame)) = (&mut self.audit, self.thread.frames.last()) else {
            return;
        };
        let caller = frame.activation.routine;
        if caller.is_library || caller.unit != 0 {
            return;
        }
        let owner = match routine {
            Some(it) if it.is_library => Owner::Library,
            Some(it) if it.unit == 0 || it.is_in_every_unit => Owner::SameUnit,
            Some(_) => Owner::OtherUnit,
            None => Owner::Library,
        };
        let place = *audit.places.entry((caller.name, callee)).or_insert_with(|| {
            let (caller, callee) = (caller.name.into(), callee.into());
            audit.calls.push(Calls {
                caller,
                callee,
                owner,
                count: 0,
                loads: 0,
                stores: 0,
                steps: 0,
            });
            audit.calls.len() - 1
        });
        audit.calls[place].count += 1;
        audit.account = (owner == Owner::Library).then_some(place);
    }

    pub fn audit_steps(&mut self, steps: u64) {
        if let Some(calls) = self.open_account() {
            calls.steps += steps;
        }
    }

    pub fn audit_allocation(&mut self, address: u64, zeroed_bytes: u64) {
        self.audit_steps(STEPS_PER_ALLOCATION);
        self.audit_traffic(address, ReadOrWrite::Write, zeroed_bytes.div_ceil(8));
    }

    /// Charges accesses that the library makes to the program's variables and allocations.
    pub fn audit_traffic(&mut self, address: u64, act: ReadOrWrite, accesses: u64) {
        if self.audit.is_some()
            && self.is_variable_state(address)
            && let Some(calls) = self.open_account()
        {
            *(if act == ReadOrWrite::Read { &mut calls.loads } else { &mut calls.stores }) +=
                accesses;
            calls.steps += STEPS_PER_ACCESS * accesses;
        }
    }

    /// Whether an object is the program's, not the library's, and can change.
    pub fn is_variable_state(&mut self, address: u64) -> bool {
        let object = self.memory.object(address);
        object.protection != Protection::ReadOnly
            && !matches!(object.info.storage, StorageDuration::Function(_))
            && self.program.span(object.info.site).is_some()
    }

    fn open_account(&mut self) -> Option<&mut Calls> {
        let audit = self.audit.as_mut()?;
        Some(&mut audit.calls[audit.account?])
    }
}
