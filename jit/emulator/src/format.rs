//! The arguments of `printf`, from a `va_list` as the System V ABI lays it out (3.5.7).

use crate::halt::{Halt, Outcome};
use crate::memory::Memory;
use clib::FormatArguments;
use ir::Type;

// Where a `va_list` keeps each of its members.
const NEXT_INTEGER: u64 = 0;
const NEXT_FLOAT: u64 = 4;
const NEXT_ON_STACK: u64 = 8;
const SAVED_REGISTERS: u64 = 16;
// Where each kind of register ends among those that were saved.
const END_OF_INTEGERS: u32 = 48;
const END_OF_FLOATS: u32 = 176;

pub struct ArgumentList<'m> {
    pub memory: &'m mut Memory,
    pub address: u64,
}

impl ArgumentList<'_> {
    /// Where the next argument is, if it came in a register.
    fn next_in_register(&mut self, ty: Type) -> Outcome<Option<u64>> {
        let (member, end, size) = match ty {
            Type::F80 => return Ok(None),
            Type::F64 => (NEXT_FLOAT, END_OF_FLOATS, 16),
            _ => (NEXT_INTEGER, END_OF_INTEGERS, 8),
        };
        let member = self.address.wrapping_add(member);
        let offset = u32::from_le_bytes(self.memory.load(member)?);
        if offset >= end {
            return Ok(None);
        }
        self.memory.store(member, (offset + size).to_le_bytes())?;
        Ok(Some(self.memory.word(self.address + SAVED_REGISTERS)?.wrapping_add(offset.into())))
    }

    fn next_on_stack(&mut self, ty: Type) -> Outcome<u64> {
        let (member, size) = (self.address.wrapping_add(NEXT_ON_STACK), ty.bytes().max(8));
        let argument = self.memory.word(member)?.wrapping_add(size - 1) / size * size;
        self.memory.set_word(member, argument.wrapping_add(size))?;
        Ok(argument)
    }
}

impl FormatArguments for ArgumentList<'_> {
    type Error = Halt;

    fn next_number(&mut self, ty: Type) -> Outcome<u128> {
        let address = match self.next_in_register(ty)? {
            Some(address) => address,
            None => self.next_on_stack(ty)?,
        };
        let (mut bytes, size) = ([0; 16], ty.bytes().min(10));
        bytes[..size as usize].copy_from_slice(self.memory.bytes(address, size)?);
        Ok(u128::from_le_bytes(bytes))
    }

    fn next_string(&mut self, longest: u64) -> Outcome<Vec<u8>> {
        // glibc spares a program this one crash.
        const NULL: &[u8] = b"(null)";
        Ok(match self.next_number(Type::Ptr)? as u64 {
            0 if longest < NULL.len() as u64 => Vec::new(),
            0 => NULL.to_vec(),
            address => self.memory.string(address, longest)?.to_vec(),
        })
    }

    fn next_wide_string(&mut self, longest: u64) -> Outcome<Vec<u32>> {
        let (start, mut text) = (self.next_number(Type::Ptr)? as u64, Vec::new());
        for index in 0..longest {
            match u32::from_le_bytes(self.memory.load(start.wrapping_add(4 * index))?) {
                0 => break,
                character => text.push(character),
            }
        }
        Ok(text)
    }

    fn store_count(&mut self, ty: Type, count: u64) -> Outcome {
        let to = self.next_number(Type::Ptr)? as u64;
        Ok(self.memory.write(to, &count.to_le_bytes()[..ty.bytes() as usize])?)
    }

    fn unknown(&self, conversion: &str) -> Halt {
        Halt::lacking(format_args!("the conversion `{conversion}`"))
    }
}
