//! One made-up input: the registers on entry, every byte of memory, and what callees do.
//!
//! All of it is a function of a seed, so two runs meet the same world in whatever order they look at
//! it. Numbers come from the edges of their types, from near the constants that either piece of code
//! mentions, and from anywhere.

use super::machine::Trace;
use super::{is_pointer, register_of};
use asm::operand::Operand;
use asm::register::Family;
use asm::statements::Statements;
use base::measurement::{Argument, ArgumentKind};
use std::ops::Range;

/// Where `%rsp` points on entry, which is 8 bytes short of a multiple of 16.
pub const STACK: u64 = 0x7ffe_0000_0008;
/// An access below this faults, as one through a null pointer does.
pub const FIRST_PAGE: u64 = 0x1_0000;
const OBJECTS: u64 = 0x5555_0000_0000;
const STATICS: u64 = 0x4444_0000_0000;
pub const CONSTANTS: Range<u64> = 0x3333_0000_0000..0x3334_0000_0000;
const EDGES: [i64; 12] = [
    0,
    0x7f,
    0x80,
    0xff,
    0x7fff,
    0x8000,
    0xffff,
    0x7fff_ffff,
    -0x8000_0000,
    0xffff_ffff,
    i64::MAX,
    i64::MIN,
];
/// The first so many worlds have only small numbers, so that a learner can follow the first failure.
const PLAIN_WORLDS: u64 = 60;

pub struct World<'a> {
    seed: u64,
    constants: &'a [u64],
    arguments: &'a [Argument],
}

/// The numbers that the programs mention.
pub fn constants_of(programs: [&Statements; 2]) -> Vec<u64> {
    let operands = programs.into_iter().flat_map(|it| &it.instructions).flat_map(|it| &it.operands);
    let mut numbers: Vec<u64> = Vec::new();
    for operand in operands {
        match operand {
            Operand::Immediate(sum) => numbers.push(sum.constant as u64),
            Operand::Memory(memory) => numbers.push(memory.address.constant as u64),
            _ => {}
        }
    }
    numbers.push(0);
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

/// A number as a learner would read it.
pub fn spelled(value: i64) -> String {
    if value.unsigned_abs() < 1 << 32 { value.to_string() } else { format!("{value:#x}") }
}

/// SplitMix64.
fn scrambled(number: u64) -> u64 {
    let number = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let number = (number ^ number >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let number = (number ^ number >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    number ^ number >> 31
}

pub fn address_of(symbol: &str) -> u64 {
    STATICS + (symbol.bytes().fold(0, |sum, byte| scrambled(sum ^ u64::from(byte))) >> 40 << 16)
}

/// The labels of the compiler's constants, in the order in which `program` first names them.
pub fn labels_of(program: &Statements) -> Vec<&str> {
    let mut labels = Vec::new();
    for operand in program.instructions.iter().flat_map(|it| &it.operands) {
        if let Operand::Memory(memory) = operand
            && let Some(name) = memory.address.symbol.as_deref()
            && name.starts_with('.')
            && !labels.contains(&name)
        {
            labels.push(name);
        }
    }
    labels
}

impl<'a> World<'a> {
    pub fn new(seed: u64, constants: &'a [u64], arguments: &'a [Argument]) -> World<'a> {
        World { seed, constants, arguments }
    }

    /// Bits that mean nothing. The same `purpose` always gives the same.
    pub fn noise(&self, purpose: [u64; 2]) -> u64 {
        scrambled(scrambled(scrambled(self.seed) ^ purpose[0]) ^ purpose[1])
    }

    pub fn number(&self, purpose: [u64; 2]) -> u64 {
        let lot = self.noise(purpose);
        // The remainder is taken in 64 bits: in a browser a `usize` has 32, and would pick otherwise.
        let pick = |among: usize, shift: u32| ((lot >> shift) % among as u64) as usize;
        let nudge = [0, 0, 1, u64::MAX][pick(4, 8)];
        let constant = |shift| self.constants[pick(self.constants.len(), shift)];
        match if self.seed < PLAIN_WORLDS { 0 } else { pick(8, 0) } {
            0 | 1 => pick(13, 16) as u64,
            2 => (pick(200, 16) as u64).wrapping_sub(100),
            3 => (EDGES[pick(EDGES.len(), 16)] as u64).wrapping_add(nudge),
            4 | 5 => constant(16).wrapping_add(nudge),
            6 if pick(2, 12) == 0 => constant(16).wrapping_sub(constant(36)).wrapping_add(nudge),
            6 => constant(16).wrapping_add(constant(36)).wrapping_add(nudge),
            _ => scrambled(lot),
        }
    }

    pub fn register_on_entry(&self, family: Family) -> u64 {
        let purpose = [1, family.0.into()];
        let carries =
            |it: &&Argument| register_of(&it.carrier).is_some_and(|it| it.family == family);
        let Some(argument) = self.arguments.iter().find(carries) else {
            return self.noise(purpose);
        };
        let lot = self.noise([2, family.0.into()]);
        let value = match (argument.kind, argument.carrier.bytes) {
            (ArgumentKind::Pointer, _) if self.seed >= PLAIN_WORLDS && lot.is_multiple_of(8) => 0,
            // Sometimes every pointer that may do so points to one place.
            (ArgumentKind::Pointer, _) if self.seed % 5 == 4 => OBJECTS,
            _ if is_pointer(argument) => OBJECTS + ((u64::from(family.0) + 1) << 24),
            (ArgumentKind::Real, 4) => (self.number(purpose) as i32 as f32 / 3.0).to_bits().into(),
            (ArgumentKind::Real, _) => (self.number(purpose) as i64 as f64 / 3.0).to_bits(),
            _ => self.number(purpose),
        };
        // The convention says nothing of the upper half of an `int`'s register.
        if argument.carrier.bytes < 8 { value & 0xffff_ffff | lot << 32 } else { value }
    }

    /// The byte at `address` after so many calls, if the function has not written it.
    pub fn byte(&self, address: u64, calls: u64) -> u8 {
        // Nothing says what type memory holds, so the worlds take turns.
        let size = [4, 8, 1, 8, 4, 2][self.seed as usize % 6];
        let purpose = [3 + calls, address / size];
        let is_usual = !self.noise(purpose).is_multiple_of(4);
        let word = match self.seed % 12 {
            3 | 9 if is_usual => OBJECTS + (self.noise(purpose) >> 40 << 8),
            // Runs of one value keep a search or a comparison going.
            6.. if is_usual => self.constants[self.seed as usize / 12 % self.constants.len()],
            _ => self.number(purpose),
        };
        (word >> (8 * (address % size))) as u8
    }

    /// Whether an argument may be out of its type's range, so that a difference proves nothing.
    pub fn may_be_impossible(&self) -> bool {
        let is_doubtful = |it: &Argument| {
            it.kind == ArgumentKind::NarrowInteger
                && register_of(&it.carrier)
                    .is_some_and(|it| self.register_on_entry(it.family) as u32 > 1)
        };
        self.arguments.iter().any(is_doubtful)
    }

    /// The input as the beginning of a sentence, with the first words that `trace` read.
    pub fn description(&self, trace: &Trace) -> String {
        let describe = |argument: &Argument| {
            let bits = self.register_on_entry(register_of(&argument.carrier)?.family);
            let value = match (argument.kind, argument.carrier.bytes) {
                (ArgumentKind::Real, 4) => f32::from_bits(bits as u32).to_string(),
                (ArgumentKind::Real, _) => f64::from_bits(bits).to_string(),
                (_, 8) => spelled(bits as i64),
                _ => spelled((bits as i32).into()),
            };
            Some(format!(
                "`{}` = {value}",
                argument.name.as_ref().or(argument.carrier.register.as_ref())?
            ))
        };
        let read = trace
            .first_reads
            .iter()
            .map(|(address, value)| format!("{} at {address:#x}", spelled(*value)));
        let parts: Vec<String> = self.arguments.iter().filter_map(describe).chain(read).collect();
        if parts.is_empty() {
            "When it is run, ".into()
        } else {
            format!("With {}, ", parts.join(", "))
        }
    }
}
