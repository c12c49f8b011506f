//! A thread's registers and flags, and how an operand is read and written.

use super::instruction::{Instruction, OperandKind, Step, Width};
use crate::memory::Memory;
use iced_x86::ConditionCode;
use std::cmp::Ordering;
use std::ops::{Index, IndexMut};

pub const RAX: u8 = 0;
pub const RCX: u8 = 1;
pub const RDX: u8 = 2;
pub const RBX: u8 = 3;
pub const RSP: u8 = 4;
pub const RBP: u8 = 5;
pub const RSI: u8 = 6;
pub const RDI: u8 = 7;
pub const ARGUMENTS: [u8; 6] = [RDI, RSI, RDX, RCX, 8, 9];
pub const CALLEE_SAVED: [u8; 7] = [RBX, RSP, RBP, 12, 13, 14, 15];
/// No instruction can name these. The first always holds zero.
pub const ZERO: u8 = 16;
/// What `%gs` means in the program's code and in the library's, each of which has its own thread-locals.
pub const THREAD_BLOCKS: [u8; 2] = [17, 18];

#[derive(Clone, Default)]
pub struct Cpu {
    /// A power of two, so that indexing needs no check.
    registers: [u64; 32],
    pub vectors: [u128; 16],
    /// The top comes last.
    pub x87: Vec<u128>,
    pub flags: StatusFlags,
    pub rip: u64,
    /// As `fegetround` gives it. Zero is to nearest, and no other way is emulated.
    pub rounding: i32,
}

impl Index<u8> for Cpu {
    type Output = u64;

    #[inline(always)]
    fn index(&self, register: u8) -> &u64 {
        &self.registers[usize::from(register % 32)]
    }
}

impl IndexMut<u8> for Cpu {
    #[inline(always)]
    fn index_mut(&mut self, register: u8) -> &mut u64 {
        &mut self.registers[usize::from(register % 32)]
    }
}

#[derive(Clone, Copy, Default)]
pub struct StatusFlags {
    pub carry: bool,
    pub zero: bool,
    pub sign: bool,
    pub overflow: bool,
    /// The parity flag is set when this has an even number of ones. It is seldom asked for.
    pub low_byte: u8,
}

impl StatusFlags {
    #[inline(always)]
    pub fn of(result: u64, width: Width, carry: bool, overflow: bool) -> StatusFlags {
        let signed = width.signed(result);
        StatusFlags { carry, zero: signed == 0, sign: signed < 0, overflow, low_byte: result as u8 }
    }

    /// After comparing two floating-point numbers, which may be unordered.
    pub fn of_comparison(order: Option<Ordering>) -> StatusFlags {
        StatusFlags {
            carry: order.is_none_or(Ordering::is_lt),
            zero: order.is_none_or(Ordering::is_eq),
            sign: false,
            overflow: false,
            low_byte: order.is_some().into(),
        }
    }

    fn parity(self) -> bool {
        self.low_byte.count_ones().is_multiple_of(2)
    }

    #[inline(always)]
    pub fn holds(self, condition: ConditionCode) -> bool {
        use ConditionCode::*;
        match condition {
            None => true,
            o => self.overflow,
            no => !self.overflow,
            b => self.carry,
            ae => !self.carry,
            e => self.zero,
            ne => !self.zero,
            be => self.carry | self.zero,
            a => !(self.carry | self.zero),
            s => self.sign,
            ns => !self.sign,
            p => self.parity(),
            np => !self.parity(),
            l => self.sign != self.overflow,
            ge => self.sign == self.overflow,
            le => self.zero | (self.sign != self.overflow),
            g => !self.zero & (self.sign == self.overflow),
        }
    }

    /// As `%rflags` holds them.
    pub fn to_word(self) -> u64 {
        const ALWAYS_SET: u64 = 0x202;
        let bits = [
            (self.carry, 0),
            (self.parity(), 2),
            (self.zero, 6),
            (self.sign, 7),
            (self.overflow, 11),
        ];
        bits.into_iter().fold(ALWAYS_SET, |word, (flag, bit)| word | u64::from(flag) << bit)
    }

    pub fn from_word(word: u64) -> StatusFlags {
        let [carry, parity, zero, sign, overflow] =
            [0, 2, 6, 7, 11].map(|bit| word >> bit & 1 == 1);
        StatusFlags { carry, zero, sign, overflow, low_byte: (!parity).into() }
    }
}

impl Cpu {
    /// Only the general ones are compared.
    pub(super) fn has_the_registers_of(&self, other: &Cpu) -> bool {
        self.registers == other.registers
    }

    /// The address of an instruction's operand in memory.
    #[inline(always)]
    pub(super) fn address(&self, instruction: &Instruction) -> u64 {
        let operand = &instruction.memory;
        let indexed = self[operand.index] << (operand.shift % 4);
        self[operand.base].wrapping_add(indexed).wrapping_add(operand.displacement)
    }

    /// An integer operand, extended with zeros.
    #[inline(always)]
    pub(super) fn read(
        &self,
        instruction: &Instruction,
        register: u8,
        (kind, width): (OperandKind, Width),
        memory: &Memory,
    ) -> Step<u64> {
        let address = match kind {
            OperandKind::Memory => self.address(instruction),
            OperandKind::Direct => {
                return Ok(width.unsigned(self[register] | instruction.immediate));
            }
            OperandKind::HighByte => return Ok(self[register] >> 8 & 0xff),
            _ => return Ok(width.unsigned(self[register])),
        };
        Ok(match width {
            Width::Long => u32::from_le_bytes(memory.load(address)?).into(),
            Width::Byte => u8::from_le_bytes(memory.load(address)?).into(),
            Width::Word => u16::from_le_bytes(memory.load(address)?).into(),
            _ => memory.word(address)?,
        })
    }

    #[inline(always)]
    pub(super) fn write(
        &mut self,
        instruction: &Instruction,
        register: u8,
        (kind, width): (OperandKind, Width),
        value: u64,
        memory: &mut Memory,
    ) -> Step {
        if kind == OperandKind::HighByte {
            self[register] = self[register] & !0xff00 | (value & 0xff) << 8;
            return Ok(());
        }
        if kind != OperandKind::Memory {
            self.set(register, width, value);
            return Ok(());
        }
        let address = self.address(instruction);
        match width {
            Width::Long => memory.store(address, (value as u32).to_le_bytes()),
            Width::Byte => memory.store(address, (value as u8).to_le_bytes()),
            Width::Word => memory.store(address, (value as u16).to_le_bytes()),
            _ => memory.set_word(address, value),
        }
    }

    /// Writing 32 bits of a register clears the rest. Writing fewer leaves it alone.
    #[inline(always)]
    pub(super) fn set(&mut self, register: u8, width: Width, value: u64) {
        self[register] = match width {
            Width::Byte | Width::Word => {
                self[register] & !width.unsigned(u64::MAX) | width.unsigned(value)
            }
            _ => width.unsigned(value),
        };
    }

    #[inline(always)]
    pub fn push(&mut self, value: u64, memory: &mut Memory) -> Step {
        let top = self[RSP].wrapping_sub(8);
        memory.set_word(top, value)?;
        self[RSP] = top;
        Ok(())
    }

    #[inline(always)]
    pub fn pop(&mut self, memory: &Memory) -> Step<u64> {
        let value = memory.word(self[RSP])?;
        self[RSP] += 8;
        Ok(value)
    }
}
