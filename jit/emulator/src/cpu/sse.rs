//! The instructions on vector registers, which asif uses for `float`, `double` and 16-byte moves.
//!
//! The host's arithmetic gives every result but a NaN, whose bits differ from one host to another.

use super::instruction::{
    FloatOperator, Instruction, OperandKind, Shape, SseOperation, Step, Width,
};
use super::registers::{Cpu, StatusFlags};
use crate::halt::Fault;
use crate::memory::Memory;
use base::masks::float_predicate_holds;

impl Cpu {
    #[inline(always)]
    pub(super) fn execute_sse(
        &mut self,
        operation: SseOperation,
        shape: Shape,
        it: &Instruction,
        memory: &mut Memory,
    ) -> Step {
        let ((first_kind, first_width), (second_kind, second_width)) = (shape.first, shape.second);
        let first = self.vector(it.first);
        let merged = |width: Width, low: u64| {
            first & !u128::from(width.unsigned(u64::MAX)) | u128::from(low)
        };
        let result = match operation {
            SseOperation::MoveScalar(width) if second_kind != OperandKind::Memory => {
                merged(width, self.scalar(it, second_kind, width, memory)?)
            }
            SseOperation::MoveScalar(width) | SseOperation::MoveLow(width) => {
                self.scalar(it, second_kind, width, memory)?.into()
            }
            SseOperation::MoveUnaligned => self.whole(it, second_kind, memory)?,
            SseOperation::MoveAligned => self.aligned(it, second_kind, memory)?,
            SseOperation::Arithmetic(operator, width) => {
                self.require_usual_rounding()?;
                let right = self.scalar(it, second_kind, width, memory)?;
                merged(width, arithmetic(operator, width, width.unsigned(first as u64), right))
            }
            SseOperation::SquareRoot(width) => {
                self.require_usual_rounding()?;
                let square = self.scalar(it, second_kind, width, memory)?;
                merged(width, result_bits(number(square, width).sqrt(), width, &[square]))
            }
            SseOperation::Convert(Width::Long) => {
                merged(Width::Quad, widened(self.scalar(it, second_kind, Width::Long, memory)?))
            }
            SseOperation::Convert(width) => {
                self.require_usual_rounding()?;
                merged(Width::Long, narrowed(self.scalar(it, second_kind, width, memory)?))
            }
            SseOperation::Compare(width) => {
                let right = number(self.scalar(it, second_kind, width, memory)?, width);
                self.flags =
                    StatusFlags::of_comparison(number(first as u64, width).partial_cmp(&right));
                return Ok(());
            }
            SseOperation::Mask(width) => {
                let right = number(self.scalar(it, second_kind, width, memory)?, width);
                let holds = float_predicate_holds(it.immediate, number(first as u64, width), right);
                merged(width, width.unsigned(u64::from(holds).wrapping_neg()))
            }
            SseOperation::FromInteger(width) => {
                self.require_usual_rounding()?;
                let integer =
                    second_width.signed(self.scalar(it, second_kind, second_width, memory)?);
                let bits = match width {
                    Width::Long => (integer as f32).to_bits().into(),
                    _ => (integer as f64).to_bits(),
                };
                merged(width, bits)
            }
            SseOperation::Truncate(width) => {
                truncated(number(self.scalar(it, second_kind, width, memory)?, width), first_width)
                    .into()
            }
            SseOperation::Round(width) => {
                self.require_usual_rounding()?;
                let nearest =
                    number(self.scalar(it, second_kind, width, memory)?, width).round_ties_even();
                truncated(nearest, first_width).into()
            }
            SseOperation::Choose(wanted, width) => {
                let (left, right) =
                    (width.unsigned(first as u64), self.scalar(it, second_kind, width, memory)?);
                let order = number(left, width).partial_cmp(&number(right, width));
                merged(width, if order == Some(wanted) { left } else { right })
            }
            SseOperation::And => first & self.aligned(it, second_kind, memory)?,
            SseOperation::AndNot => !first & self.aligned(it, second_kind, memory)?,
            SseOperation::Or => first | self.aligned(it, second_kind, memory)?,
            SseOperation::Xor => first ^ self.aligned(it, second_kind, memory)?,
            SseOperation::SubtractQuads => by_lane(
                first,
                self.aligned(it, second_kind, memory)?,
                Width::Quad,
                u64::wrapping_sub,
            ),
            SseOperation::CompareLongs => {
                let ones_if_equal = |left, right| if left == right { u64::MAX } else { 0 };
                by_lane(first, self.aligned(it, second_kind, memory)?, Width::Long, ones_if_equal)
            }
        };
        match first_kind {
            OperandKind::Vector => self.vectors[usize::from(it.first % 16)] = result,
            _ if first_width == Width::Vector => {
                memory.store(self.address(it), result.to_le_bytes())?
            }
            _ => self.write(it, it.first, shape.first, result as u64, memory)?,
        }
        Ok(())
    }

    fn vector(&self, register: u8) -> u128 {
        self.vectors[usize::from(register % 16)]
    }

    /// The low part of the second operand.
    #[inline(always)]
    fn scalar(
        &self,
        it: &Instruction,
        second_kind: OperandKind,
        width: Width,
        memory: &Memory,
    ) -> Step<u64> {
        match second_kind {
            OperandKind::Vector => Ok(width.unsigned(self.vector(it.second) as u64)),
            other => self.read(it, it.second, (other, width), memory),
        }
    }

    #[inline(always)]
    fn whole(&self, it: &Instruction, second_kind: OperandKind, memory: &Memory) -> Step<u128> {
        match second_kind {
            OperandKind::Vector => Ok(self.vector(it.second)),
            _ => memory.load(self.address(it)).map(u128::from_le_bytes),
        }
    }

    /// The same, for an instruction that insists on alignment. With no operand in memory, the address
    /// is zero.
    #[inline(always)]
    fn aligned(&self, it: &Instruction, second_kind: OperandKind, memory: &Memory) -> Step<u128> {
        if !self.address(it).is_multiple_of(16) {
            return Err(Fault::Misaligned);
        }
        self.whole(it, second_kind, memory)
    }
}

#[inline(always)]
fn arithmetic(operator: FloatOperator, width: Width, left: u64, right: u64) -> u64 {
    // Done as `double`s and rounded again, these four give the right `float`.
    let (x, y) = (number(left, width), number(right, width));
    let exact = match operator {
        FloatOperator::Add => x + y,
        FloatOperator::Subtract => x - y,
        FloatOperator::Multiply => x * y,
        FloatOperator::Divide => x / y,
    };
    result_bits(exact, width, &[left, right])
}

fn by_lane(left: u128, right: u128, width: Width, operate: impl Fn(u64, u64) -> u64) -> u128 {
    let mut result = 0;
    for at in (0..128).step_by(width.bits() as usize) {
        let lane = |of: u128| width.unsigned((of >> at) as u64);
        result |= u128::from(width.unsigned(operate(lane(left), lane(right)))) << at;
    }
    result
}

#[inline(always)]
fn number(bits: u64, width: Width) -> f64 {
    if width == Width::Long { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
}

/// A NaN that comes out is the first that went in, made quiet, or else the processor's own.
#[inline(always)]
fn result_bits(result: f64, width: Width, operands: &[u64]) -> u64 {
    if !result.is_nan() {
        return if width == Width::Long {
            (result as f32).to_bits().into()
        } else {
            result.to_bits()
        };
    }
    let (quiet, default) =
        if width == Width::Long { (1 << 22, 0xffc << 20) } else { (1 << 51, 0xfff8 << 48) };
    operands.iter().find(|&&it| number(it, width).is_nan()).map_or(default, |nan| nan | quiet)
}

/// How many more bits of fraction a `double` has than a `float`.
const MORE_FRACTION: u32 = 29;
const FLOAT_FRACTION: u64 = (1 << 23) - 1;

fn widened(float: u64) -> u64 {
    let value = number(float, Width::Long);
    if !value.is_nan() {
        return value.to_bits();
    }
    float >> 31 << 63 | 0x7ff8 << 48 | (float & FLOAT_FRACTION) << MORE_FRACTION
}

fn narrowed(double: u64) -> u64 {
    let value = f64::from_bits(double);
    if !value.is_nan() {
        return (value as f32).to_bits().into();
    }
    double >> 63 << 31 | 0x7fc << 20 | double >> MORE_FRACTION & FLOAT_FRACTION
}

/// Whatever does not fit becomes the least integer.
fn truncated(value: f64, width: Width) -> u64 {
    let least = 1 << (width.bits() - 1);
    if value.abs() < least as f64 { value as i64 as u64 } else { least }
}
