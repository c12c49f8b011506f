//! One made-up input: the registers on entry, every byte of memory, and what callees do.
//!
//! All of it is a function of a seed, so two runs meet the same world in whatever order they look at
//! it. Numbers come from the edges of their types, from near the constants that either piece of code
//! mentions, and from anywhere.

use super::arithmetic::{cut, signed};
use super::linking::Linked;
use super::trace::{Trace, place};
use asm::operand::Operand;
use asm::register::Family;
use base::measurement::{Argument, ArgumentKind, Cargo};
use std::collections::BTreeSet;

/// Where `%rsp` points on entry, which is 8 bytes short of a multiple of 16. A number near it is
/// taken for an address in the frame, so it is far from any that arithmetic is likely to make.
pub const STACK: u64 = 0x7a3c_59e6_4008;
/// An access below this faults, as one through a null pointer does.
pub const FIRST_PAGE: u64 = 0x1_0000;
const OBJECTS: u64 = 0x5555_0000_0000;
/// The block of this thread's own variables.
pub const THREAD: u64 = 0x4444_0000_0000;
const ODD_REALS: [f64; 4] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0];
/// The most worlds that are made to try each row of a table.
const LONGEST_SWEEP: usize = 4096;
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
    numbers: &'a Numbers,
    /// What most numbers are, in a world that is made to reach one row of a table.
    favourite: Option<u64>,
}

/// The numbers that the programs mention.
pub struct Numbers {
    integers: Vec<u64>,
    /// Empty if the programs have no floating point.
    reals: Vec<f64>,
}

impl Numbers {
    pub fn of(programs: [&Linked; 2]) -> Numbers {
        let instructions = programs.into_iter().flat_map(|it| &it.program.instructions);
        let (mut integers, mut reals) = (BTreeSet::from([0]), Vec::new());
        for operand in instructions.flat_map(|it| &it.operands) {
            match operand {
                Operand::Immediate(sum) => _ = integers.insert(sum.constant as u64),
                Operand::Memory(memory) => _ = integers.insert(memory.address.constant as u64),
                Operand::Register(it) if it.is_vector() => reals = ODD_REALS.into(),
                _ => {}
            }
        }
        let has_reals = !reals.is_empty();
        for constant in programs[1].constants().filter(|_| has_reals) {
            reals.extend(constant.try_into().map(f64::from_le_bytes));
            reals.extend(constant.try_into().map(|it| f64::from(f32::from_le_bytes(it))));
        }
        Numbers { integers: integers.into_iter().collect(), reals }
    }
}

/// A number as a learner would read it.
pub fn spelled(value: i64, names: &Linked) -> String {
    match names.name_of(value as u64) {
        Some(name) => format!("the address of `{name}`"),
        None if value.unsigned_abs() < 1 << 32 => value.to_string(),
        None => format!("{value:#x}"),
    }
}

/// SplitMix64.
fn scrambled(number: u64) -> u64 {
    let number = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let number = (number ^ number >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let number = (number ^ number >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    number ^ number >> 31
}

impl<'a> World<'a> {
    pub fn new(seed: u64, numbers: &'a Numbers) -> World<'a> {
        World { seed, numbers, favourite: None }
    }

    /// A world for each row of a table, wherever its first row may be.
    pub fn sweep(numbers: &'a Numbers, rows: usize) -> Vec<World<'a>> {
        let starts = || numbers.integers.iter().flat_map(|&it| [it, it.wrapping_neg()]);
        let all = (0..rows as u64).flat_map(|row| starts().map(move |it| it.wrapping_add(row)));
        let mut seen = BTreeSet::new();
        let favourites = all.filter(|it| seen.insert(*it)).take(LONGEST_SWEEP);
        let world = |(it, seed)| World { seed, numbers, favourite: Some(it) };
        favourites.zip(PLAIN_WORLDS..).map(world).collect()
    }

    /// Whether every pointer that may do so points to one place.
    pub fn has_aliases(&self) -> bool {
        self.seed % 5 == 4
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
        let constant = |shift| self.numbers.integers[pick(self.numbers.integers.len(), shift)];
        if let Some(favourite) = self.favourite.filter(|_| pick(8, 56) > 0) {
            return favourite;
        }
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

    /// The bits of a `float` or a `double`.
    fn real(&self, purpose: [u64; 2], bytes: u64) -> u64 {
        let (lot, reals) = (scrambled(self.noise(purpose)), &self.numbers.reals);
        let is_odd = self.seed >= PLAIN_WORLDS && lot.is_multiple_of(4) && !reals.is_empty();
        let value = match self.number(purpose) as i64 {
            _ if is_odd => reals[((lot >> 8) % reals.len() as u64) as usize],
            number if lot % 4 == 1 => number as f64 * 2.0,
            number => number as f64 / 3.0,
        };
        if bytes == 4 { (value as f32).to_bits().into() } else { value.to_bits() }
    }

    /// What a register that carries nothing holds after so many calls.
    pub fn rubbish(&self, calls: u64, family: Family) -> u128 {
        // Noise alone would never be zero, and would pass a test that it has no business in.
        if self.seed % 7 == 6 && self.noise([!calls, family.0.into()]).is_multiple_of(2) {
            return 0;
        }
        let [low, high] = [1, 2].map(|half| self.noise([!calls, half << 8 | u64::from(family.0)]));
        u128::from(high) << 64 | u128::from(low)
    }

    /// The argument with this index or, after so many calls, the last one's result.
    pub fn value_of(&self, argument: &Argument, calls: u64, index: u64) -> u64 {
        let (purpose, bytes) = ([(1 << 32) + calls, index], argument.carrier.bytes);
        let lot = self.noise([(2 << 32) + calls, index]);
        let is_plain = self.seed < PLAIN_WORLDS;
        // Most objects are aligned to 8 at best.
        let skew = if is_plain { 0 } else { lot >> 8 & 8 };
        let value = match (argument.kind, &argument.carrier.cargo) {
            (ArgumentKind::Pointer, _) if !is_plain && lot.is_multiple_of(8) => 0,
            (ArgumentKind::Pointer, _) if self.has_aliases() && calls == 0 => OBJECTS,
            (ArgumentKind::Pointer | ArgumentKind::SolePointer, _) => {
                OBJECTS + (calls << 32) + ((index + 1) << 24) + skew
            }
            // Two `float`s may share a register.
            (ArgumentKind::Real, Cargo::Padded(_)) if bytes == 8 && lot.is_multiple_of(2) => {
                self.real(purpose, 4) | self.real([!purpose[0], index], 4) << 32
            }
            (ArgumentKind::Real, _) => self.real(purpose, bytes),
            (_, Cargo::Padded(_)) if lot.is_multiple_of(2) => {
                cut(self.number(purpose), 4) | self.number([!purpose[0], index]) << 32
            }
            (_, &Cargo::Narrow { bits, is_signed }) => {
                let top = self.number(purpose) << (64 - bits);
                if is_signed { (top as i64 >> (64 - bits)) as u64 } else { top >> (64 - bits) }
            }
            _ => self.number(purpose),
        };
        // The convention says nothing of the rest of a register.
        if bytes < 8 { cut(value, bytes as u8) | lot << (8 * bytes) } else { value }
    }

    /// The byte at `address` after so many calls, if the function has not written it.
    pub fn byte(&self, address: u64, calls: u64) -> u8 {
        // Nothing says what type memory holds, so the worlds take turns.
        let size = [4, 8, 1, 8, 4, 2][self.seed as usize % 6];
        let purpose = [3 + calls, address / size];
        let is_usual = !self.noise(purpose).is_multiple_of(4);
        let (round, integers) = (self.seed as usize / 12, &self.numbers.integers);
        let word = match self.seed % 12 {
            _ if self.favourite.is_some() => self.number(purpose),
            3 | 9 if is_usual => OBJECTS + (self.noise(purpose) >> 40 << 8),
            _ if size >= 4 && round % 2 == 1 && !self.numbers.reals.is_empty() => {
                self.real(purpose, size)
            }
            // As a `bool` is.
            2 if round % 2 == 1 => self.noise(purpose) >> 8 & 1,
            // Runs of one value keep a search or a comparison going.
            6.. if is_usual => integers[round % integers.len()],
            _ => self.number(purpose),
        };
        (word >> (8 * (address % size))) as u8
    }

    /// The input as the beginning of a sentence, with the first words that `trace` read.
    pub fn description(&self, arguments: &[Argument], trace: &Trace, names: &Linked) -> String {
        let describe = |(index, argument): (u64, &Argument)| {
            let (bits, carrier) = (self.value_of(argument, 0, index), &argument.carrier);
            let value = match (argument.kind, carrier.bytes) {
                (_, 9..) => return None,
                (ArgumentKind::Real, 4) => f32::from_bits(bits as u32).to_string(),
                (ArgumentKind::Real, _) => f64::from_bits(bits).to_string(),
                (_, bytes) => spelled(signed(bits, bytes as u8), names),
            };
            Some(format!("`{}` = {value}", argument.name.as_ref().or(carrier.register.as_ref())?))
        };
        let read = |&(address, value): &(u64, i64)| {
            format!("{} at {}", spelled(value, names), place(address, names))
        };
        let arguments = (0..).zip(arguments).filter_map(describe);
        let parts: Vec<String> = arguments.chain(trace.first_reads.iter().map(read)).collect();
        if parts.is_empty() {
            "When it is run, ".into()
        } else {
            format!("With {}, ", parts.join(", "))
        }
    }
}
