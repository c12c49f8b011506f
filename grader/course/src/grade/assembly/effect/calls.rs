//! What the rest of a program sees of a function, at each of its calls and at its return.

use super::arithmetic::{cut, signed};
use super::frame::{FRAME, Loan};
use super::interface::register_of;
use super::machine::{Halt, Machine, Next, Step};
use super::trace::{Deed, Event, place};
use super::vectors::without_payload;
use super::world::STACK;
use asm::register::Family;
use base::measurement::{Argument, Cargo, Carrier, Premise};
use std::collections::BTreeMap;

const RDI: Family = Family(7);
/// A larger argument is not followed.
const LARGEST_ARGUMENT: u64 = 4096;

impl Machine<'_> {
    /// Puts the function's arguments in their places, or the results of the call just made.
    pub(super) fn receive(&mut self, values: &[Argument]) -> Step {
        let calls = self.trace.events.len() as u64;
        for (index, argument) in (0..).zip(values) {
            let Carrier { offset, bytes, .. } = argument.carrier;
            let value = self.world.value_of(argument, calls, index);
            match (register_of(&argument.carrier), offset) {
                (Some(register), _) => {
                    let whole = &mut self.registers[usize::from(register.family.0)];
                    *whole = *whole >> 64 << 64 | u128::from(value);
                }
                (_, Some(offset)) if bytes <= 8 => {
                    self.poke(STACK + 8 + offset, 8, value.into())?
                }
                // What memory happens to hold will do for a record.
                (_, Some(_)) => {}
                (None, None) => return Err(self.unfollowed()),
            }
        }
        Ok(())
    }

    /// Calls a function and goes on to `next`. If that is the caller, it is by a jump.
    pub(super) fn call(&mut self, callee: u64, next: Next) -> Step<Next> {
        let deed = Deed::Calls(callee);
        let site = match self.model.map(|it| it.events.get(self.trace.events.len())) {
            None => self.at,
            Some(Some(event)) if event.deed == deed => event.site,
            Some(_) => return self.end_with(deed),
        };
        let (top, is_jump) = (self.get(Family::RSP), matches!(next, Next::Caller));
        if if is_jump { top != STACK } else { top % 16 != 0 } {
            let callee = place(callee, self.linked);
            return Err(Halt::Fault(format!("calls {callee} with `%rsp` in the wrong place")));
        }
        let listed = &self.interface.listing[site];
        self.observe(deed, site, &listed.carries, top + 8 * u64::from(is_jump))?;
        if self.interface.says(site, &Premise::NeverReturns) {
            return Ok(Next::Nowhere);
        }

        let ends = listed.carries.iter().filter_map(|it| Some(it.offset? + it.bytes));
        let arguments = top..top + ends.max().unwrap_or(0).next_multiple_of(8);
        // To write an argument there is the same as to push it, which is not counted.
        let is_argument = |at: &u64| arguments.contains(at);
        self.trace.stores -= self.memory.stored_at.drain(..).filter(is_argument).count() as u64;
        // The callee may change any memory but what this frame keeps to itself.
        let may_write = !self.interface.says(site, &Premise::WritesNothing);
        let mut written = std::mem::take(&mut self.memory.written);
        written.retain(|&at, _| match self.memory.seen_at(at) {
            Some(_) => !may_write,
            None => at >= arguments.end,
        });
        self.memory.written = written;
        self.memory.age += u64::from(may_write);

        let (calls, first_argument) = (self.trace.events.len() as u64, self.get(RDI));
        for family in Family::all().filter(|it| !it.is_preserved()) {
            self.registers[usize::from(family.0)] = self.world.rubbish(calls, family);
        }
        self.flags = self.undefined_flags();
        self.receive(&listed.receives)?;
        let name = self.linked.name_of(callee).unwrap_or_default();
        if matches!(&*name, "memcpy" | "memmove" | "memset" | "strcpy") {
            self.set(Family::RAX, first_argument);
        }
        Ok(next)
    }

    pub(super) fn give_back(&mut self) -> Step {
        if self.get(Family::RSP) != STACK {
            return Err(Halt::Fault(
                "returns with `%rsp` in another place than it found it".into(),
            ));
        }
        let is_changed = |it: &Family| {
            *it != Family::RSP
                && it.is_preserved()
                && self.get(*it) != self.world.rubbish(0, *it) as u64
        };
        if let Some(Family(number)) = Family::all().find(is_changed) {
            let name = ["rbx", "rsp", "rbp"]
                .get(usize::from(number) - 3)
                .map_or(format!("r{number}"), |it| it.to_string());
            return Err(Halt::Fault(format!(
                "changes `%{name}`, which a function must give back as it found it"
            )));
        }
        self.observe(Deed::Returns, self.at, &self.interface.results, STACK)
    }

    pub(super) fn end_with(&mut self, deed: Deed) -> Step<Next> {
        self.observe(deed, self.at, &[], STACK).map(|()| Next::Nowhere)
    }

    /// The arguments that have no register begin at `on_stack`.
    fn observe(&mut self, deed: Deed, site: usize, carriers: &[Carrier], on_stack: u64) -> Step {
        let (values, loans, memory) = Default::default();
        let mut event = Event { deed, site, values, loans, memory };
        for carrier in carriers {
            if let (Some(name), Some(register)) = (&carrier.register, register_of(carrier)) {
                let mut word = self.get(register.family);
                if register.is_vector() && carrier.cargo.is_whole() {
                    word = without_payload(word, carrier.bytes as usize);
                }
                self.hand_over(format!("in `%{name}`"), word, carrier, 0, &mut event)?;
                continue;
            }
            let offset = carrier.offset.filter(|_| carrier.bytes <= LARGEST_ARGUMENT);
            let start = on_stack + offset.ok_or_else(|| self.unfollowed())?;
            for distance in (0..carrier.bytes).step_by(8) {
                let word = self.peek(start + distance, 8)? as u64;
                self.hand_over("on the stack".into(), word, carrier, distance, &mut event)?;
            }
        }
        self.show_memory(&mut event)?;
        self.trace.events.push(event);
        Ok(())
    }

    /// `word` is the part of what `carrier` carries that begins so many bytes in.
    fn hand_over(
        &mut self,
        place: String,
        word: u64,
        carrier: &Carrier,
        distance: u64,
        event: &mut Event,
    ) -> Step {
        let bytes = (carrier.bytes - distance).min(8) as u8;
        let data_bits = match &carrier.cargo {
            Cargo::Padded(bits) => {
                let bits = bits.iter().skip(distance as usize).take(8);
                bits.rev().fold(0, |all, &it| all << 8 | u64::from(it))
            }
            _ => cut(u64::MAX, bytes),
        };
        // The back end's own calls do not say which of their arguments are pointers.
        let may_be_pointer = data_bits == u64::MAX || carrier.cargo.is_whole();
        self.memory.let_out(word);
        let value = if may_be_pointer && FRAME.contains(&word) {
            self.lend(word, event.values.len() as u64, event)? as i64
        } else {
            signed(word & data_bits, bytes)
        };
        event.values.push((place, value));
        Ok(())
    }

    /// An address in the frame lends its object too if it lies where others can read it.
    fn show_memory(&mut self, event: &mut Event) -> Step {
        let is_call = matches!(event.deed, Deed::Calls(_));
        let seen_at = |machine: &Machine, at: u64| {
            machine.memory.seen_at(at).filter(|_| is_call || !FRAME.contains(&at))
        };
        let (mut done, mut lent_bytes) = (Vec::new(), BTreeMap::new());
        loop {
            let waiting = self.memory.frame_addresses_at.iter().filter(|it| !done.contains(*it));
            let Some((seen, at)) = waiting.filter_map(|&at| Some((seen_at(self, at)?, at))).min()
            else {
                break;
            };
            done.push(at);
            let word = self.peek(at, 8)? as u64;
            if FRAME.contains(&word) {
                lent_bytes.extend((at..).zip(self.lend(word, seen, event)?.to_le_bytes()));
            }
        }
        for (&at, byte) in &self.memory.written {
            let byte = *lent_bytes.get(&at).unwrap_or(byte);
            let seen = seen_at(self, at).filter(|_| byte != self.unwritten(at));
            event.memory.extend(seen.map(|it| (it, byte)));
        }
        Ok(())
    }

    /// Gives the common address of `pointer`. `key` tells it from the event's other loans.
    fn lend(&mut self, pointer: u64, key: u64, event: &mut Event) -> Step<u64> {
        let loan = match self.model {
            None => Loan::of(pointer, &self.interface.slots),
            Some(model) => {
                model.events.get(self.trace.events.len()).and_then(|it| it.loans.get(&key)).copied()
            }
        };
        let loan = loan.ok_or(Halt::Unmatched)?;
        event.loans.insert(key, loan);
        self.trace.has_lent = true;
        let top = if event.deed == Deed::Returns { FRAME.start } else { self.get(Family::RSP) };
        self.memory.lent.lend(pointer, loan, top).ok_or(Halt::Unmatched)
    }
}
