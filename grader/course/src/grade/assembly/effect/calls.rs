//! What the rest of a program sees of a function, at each of its calls and at its return.

use super::arithmetic::signed;
use super::frame::{FRAME, INCOMING, Loan};
use super::machine::{Halt, Machine, Step, Trace};
use super::world::STACK;
use super::{Interface, register_of};
use asm::instruction::Instruction;
use asm::operand::{MemoryOperand, Operand};
use asm::register::Family;
use base::measurement::Carrier;
use std::collections::BTreeMap;

/// A call or the return, with all that can be seen of the function at that moment.
pub struct Event {
    pub callee: Option<String>,
    /// The arguments or the results, each with the words for where it travels.
    pub values: Vec<(String, i64)>,
    /// For each of those that points into the frame.
    loans: Vec<Option<Loan>>,
    /// The bytes that others can see, and that it has changed since the last event.
    pub memory: BTreeMap<u64, u8>,
}

impl Machine<'_> {
    /// `pushed` is what lies on the stack already: for a jump, the caller's return address.
    pub(super) fn call(
        &mut self,
        instruction: &Instruction,
        target: &Operand,
        pushed: u64,
    ) -> Step {
        let Interface { callees, .. } = self.interface;
        let (callee, carriers) = match target {
            Operand::Target(name) => {
                let is_meant = |known: &str| {
                    known == name || instruction.is_in_capitals && known.eq_ignore_ascii_case(name)
                };
                match callees.iter().find(|it| it.0.as_deref().is_some_and(is_meant)) {
                    Some((known, carriers)) => (known.clone().unwrap_or_default(), carriers),
                    None => {
                        return Err(Halt::Fault(format!(
                            "goes to `{name}`, which the function does not"
                        )));
                    }
                }
            }
            pointer => {
                let carriers = callees.get(&None).ok_or(Halt::Unfollowed)?;
                let address = match pointer {
                    Operand::Memory(slot) => self
                        .read(&Operand::Memory(MemoryOperand { width: Some(8), ..slot.clone() }))?,
                    _ => self.read(pointer)?,
                };
                (format!("*{address:#x}"), carriers)
            }
        };
        let top = self.get(Family::RSP);
        if top % 16 != pushed || pushed > 0 && top != STACK {
            return Err(Halt::Fault(format!("calls `{callee}` with `%rsp` in the wrong place")));
        }
        self.observe(Some(callee), carriers, top + pushed)?;
        // The callee may change any memory but what this frame keeps to itself, and any register that it
        // need not preserve.
        let calls = self.trace.events.len() as u64;
        let on_stack = carriers.iter().filter(|it| it.register.is_none()).count() as u64;
        let kept = top + 8 * on_stack..STACK;
        self.written.retain(|&at, _| kept.contains(&at) && self.lent.common_address(at).is_none());
        // To write an argument there is the same as to push it, which is not counted.
        let is_argument = |at: &u64| (top..kept.start).contains(at);
        self.trace.stores -= self.stored_at.drain(..).filter(is_argument).count() as u64;
        for family in Family::all().filter(|it| !it.is_preserved()) {
            self.set(family, self.world.number([1000 + calls, family.0.into()]));
        }
        self.flags = self.undefined_flags();
        Ok(())
    }

    pub(super) fn finish(mut self) -> Step<Trace> {
        if self.get(Family::RSP) != STACK {
            return Err(Halt::Fault(
                "returns with `%rsp` in another place than it found it".into(),
            ));
        }
        let is_changed = |it: &Family| {
            *it != Family::RSP
                && it.is_preserved()
                && self.get(*it) != self.world.register_on_entry(*it)
        };
        if let Some(Family(number)) = Family::all().find(is_changed) {
            let name = ["rbx", "rsp", "rbp"]
                .get(usize::from(number) - 3)
                .map_or(format!("r{number}"), |it| it.to_string());
            return Err(Halt::Fault(format!(
                "changes `%{name}`, which a function must give back as it found it"
            )));
        }
        self.observe(None, &self.interface.results, STACK)?;
        Ok(self.trace)
    }

    /// Arguments that have no register begin at `on_stack`.
    fn observe(&mut self, callee: Option<String>, carriers: &[Carrier], mut on_stack: u64) -> Step {
        let is_call = callee.is_some();
        let (mut values, mut loans) = (Vec::new(), Vec::new());
        for carrier in carriers {
            let (place, word) = match (&carrier.register, register_of(carrier)) {
                (Some(name), Some(register)) => {
                    (format!("in `%{name}`"), self.get(register.family))
                }
                (None, _) if is_call && (1..=8).contains(&carrier.bytes) => {
                    on_stack += 8;
                    ("on the stack".into(), self.load(on_stack - 8, 8)?)
                }
                _ => return Err(Halt::Unfollowed),
            };
            self.has_lent_its_arguments |= INCOMING.contains(&word);
            let (value, loan) = if FRAME.contains(&word) {
                let (address, loan) =
                    self.lend(word, loans.len()).filter(|_| is_call).ok_or(Halt::Unfollowed)?;
                (address as i64, Some(loan))
            } else {
                (signed(word, carrier.bytes), None)
            };
            values.push((place, value));
            loans.push(loan);
        }
        // The callee could follow such an address to an object that nothing here knows to be lent.
        let is_reachable =
            |at: &u64| !FRAME.contains(at) || self.lent.common_address(*at).is_some();
        if is_call && self.frame_addresses_at.iter().any(is_reachable) {
            return Err(Halt::Unfollowed);
        }
        let mut memory = BTreeMap::new();
        for (&at, &byte) in &self.written {
            let seen_at = if FRAME.contains(&at) {
                self.lent.common_address(at).filter(|_| is_call)
            } else {
                Some(at)
            };
            memory.extend(seen_at.filter(|_| byte != self.unwritten(at)).map(|it| (it, byte)));
        }
        self.trace.events.push(Event { callee, values, loans, memory });
        Ok(())
    }

    /// For the argument with this index, of the call that is being made.
    fn lend(&mut self, pointer: u64, index: usize) -> Option<(u64, Loan)> {
        let loan = match self.model {
            None => Loan::of(pointer, &self.interface.slots)?,
            Some(model) => (*model.events.get(self.trace.events.len())?.loans.get(index)?)?,
        };
        self.trace.is_supposed = true;
        Some((self.lent.lend(pointer, loan, self.get(Family::RSP))?, loan))
    }
}
