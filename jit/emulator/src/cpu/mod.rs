//! The processor: every instruction that asif's back end and its counters emit, and the rest of the ordinary
//! integer and scalar floating-point set, for functions that are written in assembly.

mod code;
mod decode;
mod forms;
mod idle;
mod instruction;
mod integer;
pub mod registers;
mod sse;
mod uncommon;
pub mod x87;

pub use code::Code;
pub use registers::Cpu;

use crate::halt::Fault;
use crate::memory::{Fixed, Memory};
use instruction::Step;

/// The count of steps at which to stop. The library's code is never stopped for another thread's sake.
#[derive(Clone, Copy)]
pub struct Deadlines {
    pub in_program: u64,
    pub in_library: u64,
}

pub enum Pause {
    Deadline,
    /// `%rip` points at something that is not code.
    OutsideCode,
}

/// Whether the emulator can carry out this instruction.
pub fn knows_instruction(instruction: &iced_x86::Instruction) -> bool {
    decode::translate(instruction, registers::ZERO).is_ok()
}

impl Cpu {
    /// Runs, counting each instruction in `steps`. After a fault, `%rip` is at its instruction.
    #[inline(never)]
    pub fn run(
        &mut self,
        code: &mut Code,
        memory: &mut Memory,
        steps: &mut u64,
        deadlines: Deadlines,
    ) -> Step<Pause> {
        loop {
            let Some(block) = code.block(self.rip)? else { return Ok(Pause::OutsideCode) };
            let is_programs = self.rip < Fixed::Library.start();
            let deadline = if is_programs { deadlines.in_program } else { deadlines.in_library };
            let count = deadline.saturating_sub(*steps).min(block.len() as u64);
            let block = &block[..count as usize];
            let Some(last) = block.last() else { return Ok(Pause::Deadline) };
            *steps += count;
            // Only the last instruction of a block can jump.
            self.rip = last.next;
            for instruction in block {
                if let Err(fault) = self.execute(instruction, memory) {
                    self.rip = instruction.address;
                    return Err(fault);
                }
            }
        }
    }

    /// Anything that rounds must ask first.
    #[inline(always)]
    pub fn require_usual_rounding(&self) -> Step {
        if self.rounding == 0 { Ok(()) } else { Err(Fault::UnknownRounding) }
    }
}
