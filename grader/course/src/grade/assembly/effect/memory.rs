//! The machine's loads and stores, and which of them the rest of the program can see.

use super::arithmetic::signed;
use super::frame::{FRAME, Lent};
use super::machine::{Halt, Machine, Step};
use super::ordering::{Access, Duties, Touch};
use super::world::{FIRST_PAGE, STACK, THREAD};
use asm::operand::{MemoryOperand, Operand};
use asm::register::Family;
use base::measurement::{Argument, Premise};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const READS_REMEMBERED: usize = 2;

#[derive(Default)]
pub struct Memory {
    pub written: BTreeMap<u64, u8>,
    /// How many calls may have changed what has not been written since.
    pub age: u64,
    /// Where each store since the last call went.
    pub stored_at: Vec<u64>,
    /// Where it has stored an address in its own frame.
    pub frame_addresses_at: BTreeSet<u64>,
    pub lent: Lent,
    /// Its arguments on the stack, until it lets out the address of one.
    pub own_arguments: Range<u64>,
    /// Whether a barrier has been passed since the last access.
    pub is_past_barrier: bool,
    times_read: BTreeMap<u64, u64>,
}

impl Memory {
    pub fn new(arguments: &[Argument]) -> Memory {
        let ends = arguments.iter().filter_map(|it| Some(it.carrier.offset? + it.carrier.bytes));
        let bytes = ends.max().unwrap_or(0).next_multiple_of(8);
        Memory { own_arguments: STACK + 8..STACK + 8 + bytes, ..Memory::default() }
    }

    /// The address that a byte has to the rest of the program, if that can see it.
    pub fn seen_at(&self, address: u64) -> Option<u64> {
        if FRAME.contains(&address) {
            self.lent.common_address(address)
        } else {
            Some(address).filter(|it| !self.own_arguments.contains(it))
        }
    }

    /// Notes a value that leaves the function's registers.
    pub fn let_out(&mut self, value: u64) {
        if self.own_arguments.contains(&value) {
            self.own_arguments = 0..0;
        }
    }
}

impl Machine<'_> {
    pub(super) fn address(&self, place: &MemoryOperand) -> Step<u64> {
        let start = match place.segment.as_deref() {
            None => 0,
            Some("gs") => THREAD,
            Some(_) => return Err(self.unfollowed()),
        };
        Ok(self.sum(&place.address)?.wrapping_add(start))
    }

    pub(super) fn is_in_frame(&self, place: &MemoryOperand) -> bool {
        self.address(place).is_ok_and(|it| (FRAME.start..=STACK).contains(&it))
    }

    pub(super) fn is_locked(&self) -> bool {
        let instruction = self.instruction();
        let has_memory = instruction.operands.iter().any(|it| matches!(it, Operand::Memory(_)));
        instruction.locked || instruction.mnemonic == "xchg" && has_memory
    }

    pub(super) fn load(&mut self, place: &MemoryOperand) -> Step<u128> {
        let (address, bytes) =
            (self.address(place)?, place.width.ok_or_else(|| self.unfollowed())?);
        self.admit_interference(address, bytes)?;
        let value = self.peek(address, bytes)?;
        self.trace.loads += 1;
        self.log(Touch::Read, address, bytes, 0);
        let is_bool =
            || self.interface.type_accessed(self.at).first().is_some_and(|it| it == "bool");
        self.trace.is_doubtful |= self.model.is_none() && value > 1 && is_bool();
        if self.linked.constant_near(address).is_some() {
            self.trace.has_looked_up |= !place.address.terms.is_empty();
        } else if self.trace.first_reads.len() < READS_REMEMBERED && !FRAME.contains(&address) {
            self.trace.first_reads.push((address, signed(value as u64, bytes)));
        }
        Ok(value)
    }

    pub(super) fn store(&mut self, place: &MemoryOperand, value: u128) -> Step {
        let (address, bytes) =
            (self.address(place)?, place.width.ok_or_else(|| self.unfollowed())?);
        if self.linked.constant_near(address).is_some() {
            return Err(Halt::Fault("faults, since it writes to a constant".into()));
        }
        self.trace.stores += 1;
        self.memory.stored_at.push(address);
        self.log(Touch::Write, address, bytes, value & u128::MAX >> (128 - 8 * u32::from(bytes)));
        self.poke(address, bytes, value)
    }

    pub(super) fn push(&mut self, value: u64) -> Step {
        let top = self.get(Family::RSP).wrapping_sub(8);
        self.set(Family::RSP, top);
        self.poke(top, 8, value.into())
    }

    pub(super) fn pop(&mut self) -> Step<u64> {
        let top = self.get(Family::RSP);
        self.set(Family::RSP, top.wrapping_add(8));
        Ok(self.peek(top, 8)? as u64)
    }

    pub(super) fn fence(&mut self) {
        let duties =
            Duties { is_observable: true, acquires: true, releases: true, follows_barrier: false };
        let (touch, at) = (Touch::Fence, self.at);
        let fence = Access { touch, address: 0, bytes: 1, value: 0, is_locked: true, at, duties };
        self.trace.accesses.push(fence);
    }

    /// Where all pointers are equal, nothing tells a volatile access from a plain one beside it.
    fn has_duty(&self, premise: &Premise) -> bool {
        !self.world.has_aliases() && self.may_assume(premise)
    }

    fn log(&mut self, touch: Touch, address: u64, bytes: u8, value: u128) {
        let is_shared = |_: &u64| self.linked.constant_near(address).is_none();
        let Some(address) = self.memory.seen_at(address).filter(is_shared) else { return };
        let duties = Duties {
            is_observable: self.has_duty(&Premise::Observable),
            acquires: self.has_duty(&Premise::Acquires),
            releases: self.has_duty(&Premise::Releases),
            follows_barrier: std::mem::take(&mut self.memory.is_past_barrier)
                && !self.world.has_aliases(),
        };
        // The two frames may differ, and so may an address in them.
        let value = if FRAME.contains(&(value as u64)) { 0 } else { value };
        let (is_locked, at) = (self.is_locked(), self.at);
        self.trace.accesses.push(Access { touch, address, bytes, value, is_locked, at, duties });
    }

    /// Now and then a device or another thread has written just before a volatile or atomic load.
    fn admit_interference(&mut self, address: u64, bytes: u8) -> Step {
        let is_possible = match self.model {
            None => self.has_duty(&Premise::Observable),
            Some(model) => !model.interference.is_empty(),
        };
        let Some(seen_at) = self.memory.seen_at(address).filter(|_| is_possible) else {
            return Ok(());
        };
        let times = self.memory.times_read.entry(seen_at).or_default();
        *times += 1;
        let occasion = (seen_at, *times);
        let happens = match self.model {
            None => self.world.noise([seen_at, occasion.1]).is_multiple_of(2),
            Some(model) => model.interference.contains(&occasion),
        };
        if happens {
            self.trace.interference.insert(occasion);
            self.poke(address, bytes, self.world.number([!seen_at, occasion.1]).into())?;
        }
        Ok(())
    }

    pub(super) fn peek(&self, address: u64, bytes: u8) -> Step<u128> {
        let mut value = 0;
        for at in span(address, bytes)?.rev() {
            let byte = match self.linked.constant_near(address) {
                Some((constant, distance)) => {
                    let index = usize::try_from(distance + (at - address) as i64).ok();
                    let byte = index.and_then(|it| constant.get(it));
                    *byte.ok_or_else(|| Halt::Fault("reads outside a constant".into()))?
                }
                None => self.memory.written.get(&at).copied().unwrap_or_else(|| self.unwritten(at)),
            };
            value = value << 8 | u128::from(byte);
        }
        Ok(value)
    }

    /// What is at an address that the function has not written since its last call.
    pub(super) fn unwritten(&self, address: u64) -> u8 {
        // A thread's block begins with its own address.
        if let Some(&byte) = THREAD.to_le_bytes().get(address.wrapping_sub(THREAD).min(8) as usize)
        {
            return byte;
        }
        match self.memory.seen_at(address).filter(|_| !self.linked.is_in_a_label(address)) {
            Some(seen_at) => self.world.byte(seen_at, self.memory.age),
            None => self.world.byte(address, 0),
        }
    }

    pub(super) fn poke(&mut self, address: u64, bytes: u8, value: u128) -> Step {
        self.memory.written.extend(span(address, bytes)?.zip(value.to_le_bytes()));
        for word in 0..u64::from(bytes / 8) {
            let value = (value >> (64 * word)) as u64;
            self.memory.let_out(value);
            self.memory
                .frame_addresses_at
                .extend(FRAME.contains(&value).then_some(address + 8 * word));
        }
        Ok(())
    }
}

/// The bytes of an access, if a program could have memory there.
fn span(address: u64, bytes: u8) -> Step<Range<u64>> {
    if !(FIRST_PAGE..1 << 47).contains(&address) {
        return Err(Halt::Fault(format!("faults, at the address {address:#x}")));
    }
    Ok(address..address + u64::from(bytes))
}
