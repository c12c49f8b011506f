//! The integer instructions that only people and other compilers write. They are kept out of the main loop.

use super::instruction::{Instruction, Step, UncommonOperation, Width};
use super::registers::{Cpu, StatusFlags};
use crate::memory::Memory;

impl Cpu {
    #[inline(never)]
    pub(super) fn execute_uncommon(
        &mut self,
        operation: UncommonOperation,
        it: &Instruction,
        memory: &mut Memory,
    ) -> Step {
        use UncommonOperation::*;
        let (_, width) = it.shape.first;
        let first = self.read(it, it.first, it.shape.first, memory)?;
        let second = self.read(it, it.second, it.shape.second, memory)?;
        let bit = 1 << (second % u64::from(width.bits()));
        let result = match operation {
            AddWithCarry => self.with_carry(first, second, 1, width),
            SubtractWithBorrow => self.with_carry(first, second, -1, width),
            TestBit | SetBit | ClearBit | FlipBit => {
                self.flags.carry = first & bit != 0;
                match operation {
                    SetBit => first | bit,
                    ClearBit => first & !bit,
                    FlipBit => first ^ bit,
                    _ => return Ok(()),
                }
            }
            LeadingZeros => self.count_of_zeros(second.leading_zeros() - width.unused(), second),
            TrailingZeros => self.count_of_zeros(second.trailing_zeros().min(width.bits()), second),
        };
        self.write(it, it.first, it.shape.first, result, memory)
    }

    /// `left + sign * (right + carry)`, which is exact in a wider type.
    fn with_carry(&mut self, left: u64, right: u64, sign: i128, width: Width) -> u64 {
        let carry = i128::from(self.flags.carry);
        let unsigned = i128::from(left) + sign * (i128::from(right) + carry);
        let signed =
            i128::from(width.signed(left)) + sign * (i128::from(width.signed(right)) + carry);
        let result = unsigned as u64;
        let has_carried = unsigned != width.unsigned(result).into();
        self.flags =
            StatusFlags::of(result, width, has_carried, signed != width.signed(result).into());
        result
    }

    fn count_of_zeros(&mut self, count: u32, source: u64) -> u64 {
        (self.flags.carry, self.flags.zero) = (source == 0, count == 0);
        count.into()
    }
}
