//! Runs the instructions of one function, as the reader of answers has them, in a made-up world.
//!
//! This file has the registers and the flow of control. The instructions are in `integers` and
//! `vectors`, and what they do outside the function is in `memory` and `calls`.

use super::Interface;
use super::arithmetic::{self, Flags, cut};
use super::linking::{CODE, Linked};
use super::memory::Memory;
use super::ordering;
use super::trace::{Deed, Trace};
use super::world::{STACK, World};
use asm::instruction::Instruction;
use asm::operand::{AddressExpression, MemoryOperand, Operand};
use asm::register::{Family, Register};
use base::measurement::Premise;

pub enum Halt {
    /// Completes "yours ...".
    Fault(String),
    Endless,
    /// At an instruction that this machine does not have.
    Unfollowed(String),
    /// It lends a part of its frame that cannot be matched with any of the other program's.
    Unmatched,
}

pub type Step<T = ()> = Result<T, Halt>;

pub struct Machine<'a> {
    pub(super) linked: &'a Linked<'a>,
    pub(super) interface: &'a Interface,
    pub(super) world: &'a World<'a>,
    /// When an answer is run, the emitted code's run in the same world.
    pub(super) model: Option<&'a Trace>,
    /// The index of the instruction that is running.
    pub(super) at: usize,
    pub(super) registers: [u128; 32],
    pub(super) flags: Flags,
    pub(super) memory: Memory,
    /// The last jump backwards, with the registers and the amount of work at that moment.
    lap: Option<(usize, [u128; 32], u64)>,
    pub(super) trace: Trace,
}

/// Where control goes after an instruction.
pub(super) enum Next {
    At(usize),
    Caller,
    /// The run is over, and its last event says why.
    Nowhere,
}

impl<'a> Machine<'a> {
    pub fn run(
        linked: &'a Linked,
        interface: &'a Interface,
        world: &'a World,
        model: Option<&'a Trace>,
        most_steps: u64,
    ) -> Step<Trace> {
        let mut machine = Machine {
            linked,
            interface,
            world,
            model,
            at: 0,
            registers: std::array::from_fn(|it| world.rubbish(0, Family(it as u8))),
            flags: Flags::arbitrary(world.noise([0, 0])),
            memory: Memory::new(&interface.arguments),
            lap: None,
            trace: Trace::default(),
        };
        machine.set(Family::RSP, STACK);
        machine.receive(&interface.arguments)?;
        loop {
            machine.trace.steps += 1;
            if machine.trace.steps > most_steps {
                return Err(Halt::Endless);
            }
            // An answer may leave out its final `ret`.
            let is_inside = machine.at < linked.program.instructions.len();
            match if is_inside { machine.step()? } else { Next::Caller } {
                Next::At(next) => machine.at = next,
                Next::Caller => break machine.give_back()?,
                Next::Nowhere => break,
            }
        }
        let mut trace = machine.trace;
        trace.is_doubtful |= model.is_none()
            && world.has_aliases()
            && ordering::confuses_types(&trace.accesses, interface);
        Ok(trace)
    }

    pub(super) fn instruction(&self) -> &'a Instruction {
        &self.linked.program.instructions[self.at]
    }

    pub(super) fn unfollowed(&self) -> Halt {
        let instruction = self.linked.program.instructions.get(self.at);
        Halt::Unfollowed(instruction.map_or("ret".into(), |it| it.text.clone()))
    }

    /// Whether this is the emitted code, and the source says so of the instruction that is running.
    pub(super) fn may_assume(&self, premise: &Premise) -> bool {
        self.model.is_none() && self.interface.says(self.at, premise)
    }

    fn step(&mut self) -> Step<Next> {
        let Instruction { mnemonic, operands, .. } = self.instruction();
        self.memory.is_past_barrier |= self.may_assume(&Premise::FollowsBarrier);
        let condition = arithmetic::condition_of(mnemonic).and_then(|it| self.flags.hold(it));
        self.trace.decisions.extend(condition.map(|held| (self.at, held)));
        match (mnemonic.as_str(), &operands[..], condition) {
            ("ret", ..) => return Ok(Next::Caller),
            ("ud2", ..) => return self.end_with(Deed::Traps),
            ("call", [target], _) => {
                let callee = self.destination(target)?;
                return self.call(callee, Next::At(self.at + 1));
            }
            (_, [_], Some(false)) if mnemonic.starts_with('j') => {}
            (_, [target], _)
                if mnemonic.starts_with('j') && (condition.is_some() || mnemonic == "jmp") =>
            {
                return self.jump(target);
            }
            (_, [to], Some(held)) => self.write(to, held.into())?,
            (_, [from, to], Some(held)) => {
                let values = [self.read(to)?, self.read(from)?];
                self.write(to, values[usize::from(held)])?;
            }
            _ if mnemonic.starts_with("cvt")
                || operands.iter().any(|it| it.width() == Some(16)) =>
            {
                self.on_vectors(mnemonic, operands)?
            }
            _ => self.on_integers(mnemonic, operands)?,
        }
        Ok(Next::At(self.at + 1))
    }

    fn jump(&mut self, target: &Operand) -> Step<Next> {
        let Some(next) = self.linked.program.destination(self.at) else {
            let address = self.destination(target)?;
            if !CODE.contains(&address) {
                return self.call(address, Next::Caller);
            }
            self.trace.cases.insert((address - CODE.start) as usize);
            return Ok(Next::At((address - CODE.start) as usize));
        };
        if next <= self.at {
            let Trace { loads, stores, events, .. } = &self.trace;
            let lap = Some((self.at, self.registers, loads + stores + events.len() as u64));
            if std::mem::replace(&mut self.lap, lap) == lap {
                // No input could make the loop's tests go another way once it has gone round.
                let both_ways = (next..=self.at).flat_map(|at| [(at, true), (at, false)]);
                self.trace.decisions.extend(both_ways);
                return self.end_with(Deed::Spins);
            }
        }
        Ok(Next::At(next))
    }

    fn destination(&mut self, target: &Operand) -> Step<u64> {
        match target {
            Operand::Target(name) => self.linked.address_of(name).ok_or_else(|| self.unfollowed()),
            Operand::Memory(slot) => {
                self.read(&Operand::Memory(MemoryOperand { width: Some(8), ..slot.clone() }))
            }
            _ => self.read(target),
        }
    }

    pub(super) fn undefined_flags(&self) -> Flags {
        Flags::arbitrary(self.world.noise([0, self.trace.steps]))
    }

    pub(super) fn get(&self, family: Family) -> u64 {
        self.registers[usize::from(family.0)] as u64
    }

    pub(super) fn set(&mut self, family: Family, value: u64) {
        self.registers[usize::from(family.0)] = value.into();
    }

    pub(super) fn sum(&self, sum: &AddressExpression) -> Step<u64> {
        let start = match sum.symbol.as_deref() {
            Some(name) if name.contains('@') => return Err(self.unfollowed()),
            Some(name) => self.linked.address_of(name).ok_or_else(|| self.unfollowed())?,
            None => 0,
        };
        let add = |total: u64, &(register, scale): &(Register, i128)| {
            total.wrapping_add(self.get(register.family).wrapping_mul(scale as u64))
        };
        let total = sum.terms.iter().fold(start.wrapping_add(sum.constant as u64), add);
        Ok(cut(total, sum.terms.first().map_or(8, |it| it.0.bytes)))
    }

    pub(super) fn read(&mut self, operand: &Operand) -> Step<u64> {
        self.read_whole(operand).map(|it| it as u64)
    }

    pub(super) fn read_whole(&mut self, operand: &Operand) -> Step<u128> {
        match operand {
            Operand::Register(it) if it.is_vector() => Ok(self.registers[usize::from(it.family.0)]),
            Operand::Register(it) => {
                Ok(cut(self.get(it.family) >> (8 * u8::from(it.high)), it.bytes).into())
            }
            Operand::Immediate(sum) => Ok(self.sum(sum)?.into()),
            Operand::Memory(place) => self.load(place),
            Operand::Target(_) => Err(self.unfollowed()),
        }
    }

    pub(super) fn write(&mut self, operand: &Operand, value: u64) -> Step {
        self.write_whole(operand, value.into())
    }

    pub(super) fn write_whole(&mut self, operand: &Operand, whole: u128) -> Step {
        let value = whole as u64;
        match operand {
            Operand::Register(it) if it.is_vector() => {
                self.registers[usize::from(it.family.0)] = whole
            }
            // A write of four bytes clears the upper half, and a narrower one leaves the rest.
            Operand::Register(it) if it.bytes >= 4 => self.set(it.family, cut(value, it.bytes)),
            Operand::Register(it) => {
                let place = |bits| cut(bits, it.bytes) << (8 * u8::from(it.high));
                self.set(it.family, self.get(it.family) & !place(u64::MAX) | place(value));
            }
            Operand::Memory(place) => self.store(place, whole)?,
            _ => return Err(self.unfollowed()),
        }
        Ok(())
    }
}
