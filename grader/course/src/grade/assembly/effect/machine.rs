//! Runs the instructions of one function, as the reader of answers has them, in a made-up world.
//!
//! It knows the integer instructions that compilers commonly emit, and scalar floating point.

use super::Interface;
use super::arithmetic::{self, Flags, cut, signed};
use super::calls::Event;
use super::frame::{FRAME, INCOMING, Lent};
use super::world::{CONSTANTS, FIRST_PAGE, STACK, World, address_of};
use asm::instruction::Instruction;
use asm::operand::{MemoryOperand, Operand};
use asm::register::{Family, Register};
use asm::statements::Statements;
use std::collections::BTreeMap;
use std::ops::Range;

pub const MOST_STEPS: u64 = 2000;
const READS_REMEMBERED: usize = 2;

pub enum Halt {
    /// Completes "yours ...".
    Fault(String),
    Endless,
    /// It met something that this machine cannot follow.
    Unfollowed,
}

pub type Step<T = ()> = Result<T, Halt>;

#[derive(Default)]
pub struct Trace {
    pub events: Vec<Event>,
    pub steps: u64,
    pub loads: u64,
    pub stores: u64,
    /// Each instruction that tested the flags, and what it found.
    pub decisions: Vec<(usize, bool)>,
    /// Each with its address.
    pub first_reads: Vec<(u64, i64)>,
    /// It rests on made-up constants, or on how the objects of a frame are matched. To differ from it
    /// proves nothing.
    pub is_supposed: bool,
}

pub struct Machine<'a> {
    program: &'a Statements,
    /// Those of its constants. Two programs have the same constant at the same place here.
    labels: &'a [&'a str],
    pub(super) interface: &'a Interface,
    pub(super) world: &'a World<'a>,
    /// When an answer is run, the emitted code's run in the same world.
    pub(super) model: Option<&'a Trace>,
    /// Of a vector register, only the low half.
    registers: [u64; 32],
    pub(super) flags: Flags,
    pub(super) written: BTreeMap<u64, u8>,
    /// Where each store since the last call went.
    pub(super) stored_at: Vec<u64>,
    /// Where it has stored an address in its own frame.
    pub(super) frame_addresses_at: Vec<u64>,
    pub(super) lent: Lent,
    pub(super) has_lent_its_arguments: bool,
    pub(super) trace: Trace,
}

/// Where control goes after an instruction.
enum Next {
    At(usize),
    Caller,
}

impl<'a> Machine<'a> {
    pub fn run(
        program: &'a Statements,
        labels: &'a [&'a str],
        interface: &'a Interface,
        world: &'a World,
        model: Option<&'a Trace>,
    ) -> Step<Trace> {
        let registers = std::array::from_fn(|it| world.register_on_entry(Family(it as u8)));
        let (written, stored_at, frame_addresses_at, lent, has_lent_its_arguments, trace) =
            Default::default();
        let flags = Flags::arbitrary(world.noise([0, 0]));
        let mut machine = Machine {
            program,
            labels,
            interface,
            world,
            model,
            registers,
            flags,
            written,
            stored_at,
            frame_addresses_at,
            lent,
            has_lent_its_arguments,
            trace,
        };
        machine.set(Family::RSP, STACK);
        let mut at = 0;
        // An answer may leave out its final `ret`.
        while at < program.instructions.len() {
            machine.trace.steps += 1;
            if machine.trace.steps > MOST_STEPS {
                return Err(Halt::Endless);
            }
            match machine.step(at)? {
                Next::At(next) => at = next,
                Next::Caller => break,
            }
        }
        machine.finish()
    }

    fn step(&mut self, at: usize) -> Step<Next> {
        let instruction = &self.program.instructions[at];
        let Instruction { mnemonic, operands, .. } = instruction;
        let condition = arithmetic::condition_of(mnemonic).and_then(|it| self.flags.hold(it));
        self.trace.decisions.extend(condition.map(|held| (at, held)));
        match (mnemonic.as_str(), &operands[..], condition) {
            _ if instruction.locked => return Err(Halt::Unfollowed),
            ("ret", ..) => return Ok(Next::Caller),
            ("call", [target], _) => self.call(instruction, target, 0)?,
            (_, [_], Some(false)) if mnemonic.starts_with('j') => {}
            (_, [target], _)
                if mnemonic.starts_with('j') && (condition.is_some() || mnemonic == "jmp") =>
            {
                return match self.program.destination(at) {
                    Some(next) => Ok(Next::At(next)),
                    None => self.call(instruction, target, 8).map(|()| Next::Caller),
                };
            }
            (_, [to], Some(held)) => self.write(to, held.into())?,
            (_, [from, to], Some(held)) => {
                let values = [self.read(to)?, self.read(from)?];
                self.write(to, values[usize::from(held)])?;
            }
            _ if operands.iter().any(|it| it.width() == Some(16)) => {
                self.on_reals(mnemonic, operands)?
            }
            _ => self.on_integers(mnemonic, operands)?,
        }
        Ok(Next::At(at + 1))
    }

    fn on_integers(&mut self, mnemonic: &str, operands: &[Operand]) -> Step {
        let bytes = operands.last().and_then(Operand::width).unwrap_or(8);
        let (rax, rdx) = (self.get(Family::RAX), self.get(Family::RDX));
        let part = |family, bytes| Operand::Register(Register::new(family, bytes));
        match (mnemonic, operands) {
            ("nop", _) => {}
            ("mov" | "movzx", [from, to]) => self.read(from).and_then(|it| self.write(to, it))?,
            ("movsx", [from, to]) => {
                let value = signed(self.read(from)?, from.width().unwrap_or(8));
                self.write(to, value as u64)?;
            }
            ("lea", [Operand::Memory(from), to]) => {
                self.address(from).and_then(|it| self.write(to, it))?
            }
            ("xchg", [one @ Operand::Register(_), other @ Operand::Register(_)]) => {
                let values = [self.read(one)?, self.read(other)?];
                self.write(one, values[1]).and(self.write(other, values[0]))?;
            }
            ("cwde", _) => self.write(&part(Family::RAX, 4), signed(rax, 2) as u64)?,
            ("cdqe", _) => self.set(Family::RAX, signed(rax, 4) as u64),
            ("cdq", _) => self.write(&part(Family::RDX, 4), (signed(rax, 4) >> 63) as u64)?,
            ("cqo", _) => self.set(Family::RDX, (rax as i64 >> 63) as u64),
            ("push", [from]) => {
                let (value, top) = (self.read(from)?, self.get(Family::RSP).wrapping_sub(8));
                self.set(Family::RSP, top);
                self.store(top, 8, value)?;
            }
            ("pop", [to @ Operand::Register(_)]) => self.pop(to)?,
            ("leave", _) => {
                self.set(Family::RSP, self.get(Family::RBP));
                self.pop(&part(Family::RBP, 8))?;
            }
            ("not", [to]) => self.read(to).and_then(|it| self.write(to, !it))?,
            ("bswap", [to]) => {
                self.read(to).and_then(|it| self.write(to, it.swap_bytes() >> (64 - 8 * bytes)))?
            }
            ("neg", [to]) => self.read(to).and_then(|it| self.compute("sub", [0, it], to))?,
            ("inc" | "dec", [to]) => {
                let (carry, value) = (self.flags.carry, self.read(to)?);
                self.compute(if mnemonic == "inc" { "add" } else { "sub" }, [value, 1], to)?;
                self.flags.carry = carry;
            }
            ("mul" | "imul" | "div" | "idiv", [by]) if bytes > 1 => {
                let (is_signed, by) = (mnemonic.starts_with('i'), self.read(by)?);
                let [low, high] = if mnemonic.ends_with("mul") {
                    arithmetic::multiply(is_signed, [rax, by], bytes)
                } else {
                    arithmetic::divide(is_signed, [rdx, rax, by], bytes)
                        .ok_or(Halt::Fault("faults in its division".into()))?
                };
                self.write(&part(Family::RAX, bytes), low)
                    .and(self.write(&part(Family::RDX, bytes), high))?;
                self.flags = self.undefined_flags();
            }
            ("imul", [factor, from, to]) => {
                let factors = [self.read(from)?, self.read(factor)?];
                self.compute(mnemonic, factors, to)?;
            }
            (_, [from, to]) => {
                let values = [self.read(to)?, self.read(from)?];
                self.compute(mnemonic, values, to)?;
            }
            _ => return Err(Halt::Unfollowed),
        }
        Ok(())
    }

    fn compute(&mut self, mnemonic: &str, values: [u64; 2], to: &Operand) -> Step {
        let computed = arithmetic::binary(
            mnemonic,
            values,
            to.width().unwrap_or(8),
            self.flags,
            self.undefined_flags(),
        );
        let (result, flags) = computed.ok_or(Halt::Unfollowed)?;
        self.flags = flags;
        if matches!(mnemonic, "cmp" | "test" | "bt") { Ok(()) } else { self.write(to, result) }
    }

    pub(super) fn undefined_flags(&self) -> Flags {
        Flags::arbitrary(self.world.noise([0, self.trace.steps]))
    }

    fn on_reals(&mut self, mnemonic: &str, operands: &[Operand]) -> Step {
        let [from, to] = operands else { return Err(Halt::Unfollowed) };
        let is_whole_vector =
            |it: &Operand| matches!(it, Operand::Memory(it) if it.width == Some(16));
        if is_whole_vector(from) || is_whole_vector(to) {
            return Err(Halt::Unfollowed);
        }
        let (source, old) = (self.read(from)?, to.register().map_or(0, |it| self.get(it.family)));
        let real = |bits: u64, suffix: &str| {
            if suffix.ends_with("ss") {
                f32::from_bits(bits as u32).into()
            } else {
                f64::from_bits(bits)
            }
        };
        // Which NaN comes out depends on the order of the operands, which is the compiler's to choose.
        let bits = |value: f64| match (
            if value.is_nan() { f64::NAN } else { value },
            mnemonic.ends_with("ss"),
        ) {
            (value, true) => old >> 32 << 32 | u64::from((value as f32).to_bits()),
            (value, false) => value.to_bits(),
        };
        let (left, right) = (real(old, mnemonic), real(source, mnemonic));
        let integer = signed(source, from.width().unwrap_or(8));
        let result = match mnemonic {
            "movss" if from.register().is_some() => old >> 32 << 32 | cut(source, 4),
            "movss" | "movsd" | "movd" | "movaps" | "movapd" => source,
            "pxor" | "xorps" | "xorpd" => old ^ source,
            "addss" | "addsd" => bits(left + right),
            "subss" | "subsd" => bits(left - right),
            "mulss" | "mulsd" => bits(left * right),
            "divss" | "divsd" => bits(left / right),
            "cvtss2sd" => bits(real(source, "ss")),
            "cvtsd2ss" => bits(real(source, "sd")),
            "cvtsi2sd" => bits(integer as f64),
            "cvtsi2ss" => bits((integer as f32).into()),
            "ucomiss" | "ucomisd" | "comiss" | "comisd" => {
                self.flags = Flags::of_order(left, right);
                return Ok(());
            }
            _ => return Err(Halt::Unfollowed),
        };
        self.write(to, result)
    }

    pub(super) fn get(&self, family: Family) -> u64 {
        self.registers[usize::from(family.0)]
    }

    pub(super) fn set(&mut self, family: Family, value: u64) {
        self.registers[usize::from(family.0)] = value;
    }

    fn pop(&mut self, to: &Operand) -> Step {
        let value = self.load(self.get(Family::RSP), 8)?;
        self.set(Family::RSP, self.get(Family::RSP).wrapping_add(8));
        self.write(to, value)
    }

    fn address(&mut self, MemoryOperand { segment, address, .. }: &MemoryOperand) -> Step<u64> {
        let start = match address.symbol.as_deref() {
            _ if segment.is_some() => return Err(Halt::Unfollowed),
            Some(name) if name.contains('@') => return Err(Halt::Unfollowed),
            // The compiler's own constants have other names in each listing, and their bytes are not here.
            Some(name) if let Some(number) = self.labels.iter().position(|&it| it == name) => {
                self.trace.is_supposed = true;
                CONSTANTS.start + ((number as u64 + 1) << 20)
            }
            name => name.map_or(0, address_of),
        };
        let start = start.wrapping_add(address.constant as u64);
        let add = |sum: u64, &(register, scale): &(Register, i128)| {
            sum.wrapping_add(self.get(register.family).wrapping_mul(scale as u64))
        };
        Ok(cut(
            address.terms.iter().fold(start, add),
            address.terms.first().map_or(8, |it| it.0.bytes),
        ))
    }

    pub(super) fn read(&mut self, operand: &Operand) -> Step<u64> {
        match operand {
            Operand::Register(it) => {
                Ok(cut(self.get(it.family) >> (8 * u8::from(it.high)), it.bytes))
            }
            Operand::Immediate(number) if number.symbol.is_none() => Ok(number.constant as u64),
            Operand::Memory(memory) => {
                let (address, bytes) =
                    (self.address(memory)?, memory.width.ok_or(Halt::Unfollowed)?);
                let value = self.load(address, bytes)?;
                self.trace.loads += 1;
                if self.trace.first_reads.len() < READS_REMEMBERED && !FRAME.contains(&address) {
                    self.trace.first_reads.push((address, signed(value, bytes)));
                }
                Ok(value)
            }
            _ => Err(Halt::Unfollowed),
        }
    }

    fn write(&mut self, operand: &Operand, value: u64) -> Step {
        match operand {
            // A write of four bytes clears the upper half, and a narrower one leaves the rest.
            Operand::Register(it) if it.bytes >= 4 => self.set(it.family, cut(value, it.bytes)),
            Operand::Register(it) => {
                let place = |bits| cut(bits, it.bytes) << (8 * u8::from(it.high));
                self.set(it.family, self.get(it.family) & !place(u64::MAX) | place(value));
            }
            Operand::Memory(memory) => {
                let address = self.address(memory)?;
                self.trace.stores += 1;
                self.stored_at.push(address);
                self.frame_addresses_at.extend(FRAME.contains(&value).then_some(address));
                self.store(address, memory.width.ok_or(Halt::Unfollowed)?, value)?;
            }
            _ => return Err(Halt::Unfollowed),
        }
        Ok(())
    }

    pub(super) fn load(&self, address: u64, bytes: u8) -> Step<u64> {
        let byte = |at| self.written.get(&at).copied().unwrap_or_else(|| self.unwritten(at));
        Ok(span(address, bytes)?.rev().fold(0, |value, at| value << 8 | u64::from(byte(at))))
    }

    /// What is at an address that the function has not written since its last call.
    pub(super) fn unwritten(&self, address: u64) -> u8 {
        let is_own_argument = INCOMING.contains(&address) && !self.has_lent_its_arguments;
        let is_steady = is_own_argument || CONSTANTS.contains(&address);
        let calls = if is_steady { 0 } else { self.trace.events.len() as u64 };
        self.world.byte(self.lent.common_address(address).unwrap_or(address), calls)
    }

    fn store(&mut self, address: u64, bytes: u8, value: u64) -> Step {
        self.written.extend(span(address, bytes)?.zip(value.to_le_bytes()));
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
