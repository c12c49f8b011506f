//! The instructions on integers, the stack and `%rip`.
//!
//! A flag that the manuals leave undefined gets whichever value is simplest.

use super::instruction::{Instruction, Operation, Shape, ShiftKind, Signedness, Step, Width};
use super::registers::{Cpu, RAX, RBP, RDX, RSP, StatusFlags};
use crate::halt::Fault;
use crate::memory::Memory;

impl Cpu {
    #[inline(always)]
    pub(super) fn execute_as(
        &mut self,
        operation: Operation,
        shape: Shape,
        it: &Instruction,
        memory: &mut Memory,
    ) -> Step {
        let (_, width) = shape.first;
        macro_rules! first {
            () => {
                self.read(it, it.first, shape.first, memory)?
            };
        }
        macro_rules! second {
            () => {
                self.read(it, it.second, shape.second, memory)?
            };
        }
        // An arm gives the new value of the first operand, or returns if there is none.
        let result = match operation {
            Operation::Move => second!(),
            Operation::SignExtend => shape.second.1.signed(second!()) as u64,
            Operation::LoadAddress => self.address(it),
            Operation::Add => self.add(first!(), second!(), width),
            Operation::Subtract => self.subtract(first!(), second!(), width),
            Operation::Negate => self.subtract(0, first!(), width),
            Operation::And => self.logical(first!() & second!(), width),
            Operation::Or => self.logical(first!() | second!(), width),
            Operation::Xor => self.logical(first!() ^ second!(), width),
            Operation::Not => !first!(),
            Operation::Compare => {
                self.subtract(first!(), second!(), width);
                return Ok(());
            }
            Operation::Test => {
                self.logical(first!() & second!(), width);
                return Ok(());
            }
            Operation::Increment => self.keeping_carry(Cpu::add, first!(), width),
            Operation::Decrement => self.keeping_carry(Cpu::subtract, first!(), width),
            Operation::Shift(kind) => self.shift(kind, first!(), second!(), width),
            Operation::Multiply => self.multiply(first!(), second!(), width),
            Operation::MultiplyByImmediate => self.multiply(second!(), it.immediate, width),
            Operation::WideMultiply(signedness) => {
                self.multiply_wide(signedness, first!(), width);
                return Ok(());
            }
            Operation::Divide(signedness) => return self.divide(signedness, first!(), width),
            Operation::SignFill => {
                self.set(RDX, width, (width.signed(self[RAX]) >> 63) as u64);
                return Ok(());
            }
            Operation::LowestBit | Operation::HighestBit => {
                let source = second!();
                self.flags.zero = source == 0;
                match operation {
                    _ if source == 0 => return Ok(()),
                    Operation::LowestBit => source.trailing_zeros().into(),
                    _ => source.ilog2().into(),
                }
            }
            Operation::CountBits => {
                let source = second!();
                self.flags = StatusFlags { zero: source == 0, ..StatusFlags::from_word(0) };
                source.count_ones().into()
            }
            Operation::SwapBytes => first!().swap_bytes() >> width.unused(),
            Operation::Set(condition) => self.flags.holds(condition).into(),
            Operation::MoveIf(condition) => {
                let (old, new) = (first!(), second!());
                if self.flags.holds(condition) { new } else { old }
            }
            Operation::Exchange | Operation::ExchangeAdd => {
                let (old, mut new) = (first!(), second!());
                if let Operation::ExchangeAdd = operation {
                    new = self.add(old, new, width);
                }
                self.write(it, it.first, shape.first, new, memory)?;
                return self.write(it, it.second, shape.second, old, memory);
            }
            Operation::CompareExchange => {
                let old = first!();
                self.subtract(self[RAX], old, width);
                if !self.flags.zero {
                    self.write(it, it.first, shape.first, old, memory)?;
                    self.set(RAX, width, old);
                    return Ok(());
                }
                second!()
            }
            Operation::Nothing => return Ok(()),
            Operation::Uncommon(operation) => return self.execute_uncommon(operation, it, memory),

            Operation::Push => return self.push(first!(), memory),
            Operation::Pop => self.pop(memory)?,
            Operation::PushFlags => return self.push(self.flags.to_word(), memory),
            Operation::PopFlags => {
                self.flags = StatusFlags::from_word(self.pop(memory)?);
                return Ok(());
            }
            Operation::Leave => {
                let saved = memory.word(self[RBP])?;
                (self[RSP], self[RBP]) = (self[RBP] + 8, saved);
                return Ok(());
            }
            Operation::Call => {
                let target = first!();
                self.push(it.next, memory)?;
                return self.jump(target);
            }
            Operation::Return => {
                let target = self.pop(memory)?;
                return self.jump(target);
            }
            Operation::Jump => return self.jump(first!()),
            Operation::JumpIf(condition) => {
                if self.flags.holds(condition) {
                    self.rip = it.immediate;
                }
                return Ok(());
            }

            Operation::Sse(operation) => return self.execute_sse(operation, shape, it, memory),
            Operation::X87(operation) => return self.execute_x87(operation, it, memory),
        };
        self.write(it, it.first, shape.first, result, memory)
    }

    /// A target that is not even a possible address faults at the jump, and not on arrival.
    #[inline(always)]
    fn jump(&mut self, target: u64) -> Step {
        if (target as i64) << 16 >> 16 != target as i64 {
            return Err(Fault::Access(target));
        }
        self.rip = target;
        Ok(())
    }

    // Moved to the top of a word, operands of any width carry and overflow as 64-bit ones do.

    #[inline(always)]
    fn add(&mut self, left: u64, right: u64, width: Width) -> u64 {
        let (high_left, high_right) = (left << width.unused(), right << width.unused());
        let carry = high_left.overflowing_add(high_right).1;
        let overflow = (high_left as i64).overflowing_add(high_right as i64).1;
        let result = left.wrapping_add(right);
        self.flags = StatusFlags::of(result, width, carry, overflow);
        result
    }

    #[inline(always)]
    fn subtract(&mut self, left: u64, right: u64, width: Width) -> u64 {
        let (high_left, high_right) = (left << width.unused(), right << width.unused());
        let overflow = (high_left as i64).overflowing_sub(high_right as i64).1;
        let result = left.wrapping_sub(right);
        self.flags = StatusFlags::of(result, width, high_left < high_right, overflow);
        result
    }

    #[inline(always)]
    fn keeping_carry(
        &mut self,
        operation: impl Fn(&mut Cpu, u64, u64, Width) -> u64,
        value: u64,
        width: Width,
    ) -> u64 {
        let carry = self.flags.carry;
        let result = operation(self, value, 1, width);
        self.flags.carry = carry;
        result
    }

    #[inline(always)]
    fn logical(&mut self, result: u64, width: Width) -> u64 {
        self.flags = StatusFlags::of(result, width, false, false);
        result
    }

    #[inline(always)]
    fn shift(&mut self, kind: ShiftKind, value: u64, count: u64, width: Width) -> u64 {
        let count = count as u32 % if width == Width::Quad { 64 } else { 32 };
        if count == 0 {
            return value;
        }
        let (bits, top_bit) = (width.bits(), |of: u64| width.signed(of) < 0);
        let rotated_left = |by: u32| value << (by % bits) | value >> ((bits - by % bits) % bits);
        // The carry is the last bit to leave.
        let (result, carry) = match kind {
            ShiftKind::Left => (value << count, top_bit(value << (count - 1))),
            ShiftKind::Right => (value >> count, value >> (count - 1) & 1 == 1),
            ShiftKind::ArithmeticRight => {
                let signed = width.signed(value);
                ((signed >> count) as u64, signed >> (count - 1) & 1 == 1)
            }
            ShiftKind::RotateLeft => (rotated_left(count), rotated_left(count) & 1 == 1),
            ShiftKind::RotateRight => {
                let result = rotated_left(bits - count % bits);
                (result, top_bit(result))
            }
        };
        let overflow = top_bit(result) != top_bit(value);
        self.flags = match kind {
            ShiftKind::RotateLeft | ShiftKind::RotateRight => {
                StatusFlags { carry, overflow, ..self.flags }
            }
            _ => StatusFlags::of(result, width, carry, overflow),
        };
        result
    }

    #[inline(always)]
    fn multiply(&mut self, left: u64, right: u64, width: Width) -> u64 {
        let (product, has_wrapped) = width.signed(left).overflowing_mul(width.signed(right));
        let overflow = has_wrapped || width.signed(product as u64) != product;
        (self.flags.carry, self.flags.overflow) = (overflow, overflow);
        product as u64
    }

    fn multiply_wide(&mut self, signedness: Signedness, factor: u64, width: Width) {
        let extended = |value: u64| signedness.extend(value, width);
        let product = extended(self[RAX]).wrapping_mul(extended(factor));
        let overflow = extended(product as u64) != product;
        (self.flags.carry, self.flags.overflow) = (overflow, overflow);
        self.set_pair((product >> width.bits()) as u64, product as u64, width);
    }

    fn divide(&mut self, signedness: Signedness, divisor: u64, width: Width) -> Step {
        let high = if width == Width::Byte { self[RAX] >> 8 } else { self[RDX] };
        let dividend =
            signedness.extend(high, width) << width.bits() | i128::from(width.unsigned(self[RAX]));
        let divisor = signedness.extend(divisor, width);
        let quotient = match signedness {
            Signedness::Signed => dividend.checked_div(divisor),
            Signedness::Unsigned => {
                (dividend as u128).checked_div(divisor as u128).map(|it| it as i128)
            }
        };
        let fits = |&quotient: &i128| signedness.extend(quotient as u64, width) == quotient;
        let quotient = quotient.filter(fits).ok_or(Fault::Division)?;
        let remainder = dividend.wrapping_sub(quotient.wrapping_mul(divisor));
        self.set_pair(remainder as u64, quotient as u64, width);
        Ok(())
    }

    /// `%rdx:%rax`, which for bytes is `%ah:%al`.
    fn set_pair(&mut self, high: u64, low: u64, width: Width) {
        if width == Width::Byte {
            return self.set(RAX, Width::Word, high << 8 | low & 0xff);
        }
        self.set(RDX, width, high);
        self.set(RAX, width, low);
    }
}

impl Signedness {
    fn extend(self, value: u64, width: Width) -> i128 {
        match self {
            Signedness::Signed => width.signed(value).into(),
            Signedness::Unsigned => width.unsigned(value).into(),
        }
    }
}
