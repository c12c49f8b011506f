//! The instructions on the x87 stack, which asif uses for `long double`. The arithmetic is software's.

use super::instruction::{FloatOperator, Instruction, Step, Width, X87Operation};
use super::registers::{Cpu, StatusFlags};
use crate::memory::Memory;
use rustc_apfloat::ieee::{Double, Single, X87DoubleExtended as Extended};
use rustc_apfloat::{Float, FloatConvert, Status};

const DEPTH: usize = 8;
const SIGN: u128 = 1 << 79;
const EXPONENT: u128 = 0x7fff << 64;
const INTEGER_BIT: u128 = 1 << 63;
const QUIET: u128 = 1 << 62;
/// The NaN that an invalid operation gives, and that an empty register reads as.
pub const INDEFINITE: u128 = SIGN | EXPONENT | INTEGER_BIT | QUIET;

impl Cpu {
    pub(super) fn execute_x87(
        &mut self,
        operation: X87Operation,
        it: &Instruction,
        memory: &mut Memory,
    ) -> Step {
        let (_, width) = it.shape.first;
        let pushed = match operation {
            X87Operation::Load if width == Width::Extended => load(memory, self.address(it))?,
            X87Operation::Load => widened(self.read(it, it.first, it.shape.first, memory)?, width),
            X87Operation::LoadInteger => {
                let integer = width.signed(self.read(it, it.first, it.shape.first, memory)?);
                Extended::from_i128(integer.into()).value.to_bits()
            }
            X87Operation::Store if width == Width::Extended => {
                let bytes = self.pop_x87().to_le_bytes();
                return memory.write(self.address(it), &bytes[..10]);
            }
            X87Operation::Store => {
                self.require_usual_rounding()?;
                let bits = narrowed(self.pop_x87(), width);
                return self.write(it, it.first, it.shape.first, bits, memory);
            }
            X87Operation::StoreTruncated => {
                let whole = number(self.pop_x87()).to_i128(width.bits() as usize);
                let fits = !whole.status.contains(Status::INVALID_OP);
                let bits = if fits { whole.value as u64 } else { 1 << (width.bits() - 1) };
                return self.write(it, it.first, it.shape.first, bits, memory);
            }
            X87Operation::Arithmetic(operator) => {
                self.require_usual_rounding()?;
                let (right, left) = (self.pop_x87(), self.pop_x87());
                arithmetic(operator, left, right)
            }
            X87Operation::Negate => self.pop_x87() ^ SIGN,
            X87Operation::Absolute => self.pop_x87() & !SIGN,
            X87Operation::Compare => {
                let (left, right) = (self.pop_x87(), self.pop_x87());
                self.flags = StatusFlags::of_comparison(number(left).partial_cmp(&number(right)));
                right
            }
            X87Operation::Discard => {
                self.pop_x87();
                return Ok(());
            }
        };
        self.push_x87(pushed);
        Ok(())
    }

    pub fn push_x87(&mut self, bits: u128) {
        if self.x87.len() < DEPTH {
            self.x87.push(bits);
        } else {
            self.x87.rotate_left(1);
            self.x87[DEPTH - 1] = INDEFINITE;
        }
    }

    fn pop_x87(&mut self) -> u128 {
        self.x87.pop().unwrap_or(INDEFINITE)
    }
}

pub fn load(memory: &Memory, address: u64) -> Step<u128> {
    let mut bytes = [0; 16];
    bytes[..10].copy_from_slice(&memory.load::<10>(address)?);
    Ok(u128::from_le_bytes(bytes))
}

/// Correctly rounded. A negative number has none.
pub fn square_root(bits: u128) -> Option<u128> {
    let square = number(bits);
    if square.is_nan() {
        return Some(square.to_bits() | QUIET);
    }
    if square.is_negative() && !square.is_zero() {
        return None;
    }
    if !square.is_finite_non_zero() {
        return Some(bits);
    }
    // Scaled by an even power of two, it is a whole number whose root has 64 bits.
    let half_scale = (127 - square.ilogb()).div_euclid(2);
    let whole = square.scalbn(2 * half_scale).to_u128(128).value;
    let root = whole.isqrt();
    let nearest = root + u128::from(whole - root * root > root);
    Some(Extended::from_u128(nearest).value.scalbn(-half_scale).to_bits())
}

/// The format has bit patterns that stand for nothing, not even a NaN.
fn is_meaningless(bits: u128) -> bool {
    bits & EXPONENT != 0 && bits & INTEGER_BIT == 0
}

fn number(bits: u128) -> Extended {
    Extended::from_bits(if is_meaningless(bits) { INDEFINITE } else { bits })
}

fn arithmetic(operator: FloatOperator, left: u128, right: u128) -> u128 {
    let (x, y) = (number(left), number(right));
    let result = match operator {
        FloatOperator::Add => x + y,
        FloatOperator::Subtract => x - y,
        FloatOperator::Multiply => x * y,
        FloatOperator::Divide => x / y,
    };
    if !result.value.is_nan() {
        return result.value.to_bits();
    }
    if is_meaningless(left) || is_meaningless(right) {
        return INDEFINITE;
    }
    // Of two NaNs, the one with the larger significand is kept, and then the positive one.
    let nans = [left, right].into_iter().filter(|&it| number(it).is_nan());
    nans.max_by_key(|&nan| (nan as u64, nan & SIGN == 0)).map_or(INDEFINITE, |nan| nan | QUIET)
}

fn widened(bits: u64, width: Width) -> u128 {
    let value: Extended = match width {
        Width::Long => Single::from_bits(bits.into()).convert(&mut false).value,
        _ => Double::from_bits(bits.into()).convert(&mut false).value,
    };
    if value.is_nan() { value.to_bits() | INTEGER_BIT | QUIET } else { value.to_bits() }
}

fn narrowed(bits: u128, width: Width) -> u64 {
    let value = number(bits);
    let value = if value.is_nan() { Extended::from_bits(value.to_bits() | QUIET) } else { value };
    let bits = match width {
        Width::Long => FloatConvert::<Single>::convert(value, &mut false).value.to_bits(),
        _ => FloatConvert::<Double>::convert(value, &mut false).value.to_bits(),
    };
    bits as u64
}
