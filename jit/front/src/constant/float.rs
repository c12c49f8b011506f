//! Floating-point arithmetic on bit patterns, in software, so that it is the target's to the bit.

use crate::syntax::BinaryOperator;
use crate::types::{Float, Integer};
use rustc_apfloat::ieee::{Double, Single, X87DoubleExtended};
use rustc_apfloat::{Float as _, FloatConvert, Round};
use std::cmp::Ordering;

/// Evaluates `$body` with `$F` standing for the implementation of a format.
macro_rules! in_format {
    ($format:expr, $F:ident => $body:expr) => {
        match $format {
            Float::Single => {
                type $F = Single;
                $body
            }
            Float::Double => {
                type $F = Double;
                $body
            }
            Float::Extended => {
                type $F = X87DoubleExtended;
                $body
            }
        }
    };
}

/// Reads a decimal or hexadecimal constant, in lower case and without its suffix.
pub fn parse(format: Float, text: &str) -> Option<u128> {
    // The library is content with an exponent that has no digits.
    text.ends_with(|last: char| last.is_ascii_digit() || last == '.').then_some(())?;
    in_format!(format, F => Some(F::from_str_r(text, Round::NearestTiesToEven).ok()?.value.to_bits()))
}

pub fn infinity(format: Float) -> u128 {
    in_format!(format, F => F::INFINITY.to_bits())
}

pub fn quiet_nan(format: Float, payload: u128) -> u128 {
    in_format!(format, F => F::qnan(Some(payload)).to_bits())
}

pub fn smallest_normal(format: Float) -> u128 {
    in_format!(format, F => F::smallest_normalized().to_bits())
}

pub fn negate(format: Float, bits: u128) -> u128 {
    in_format!(format, F => (-F::from_bits(bits)).to_bits())
}

pub fn magnitude(format: Float, bits: u128) -> u128 {
    in_format!(format, F => F::from_bits(bits).abs().to_bits())
}

/// `None` when either is a NaN.
pub fn compare(format: Float, left: u128, right: u128) -> Option<Ordering> {
    in_format!(format, F => F::from_bits(left).partial_cmp(&F::from_bits(right)))
}

pub fn arithmetic(format: Float, op: BinaryOperator, left: u128, right: u128) -> Option<u128> {
    in_format!(format, F => {
        let (left, right) = (F::from_bits(left), F::from_bits(right));
        let result = match op {
            BinaryOperator::Add => left + right,
            BinaryOperator::Subtract => left - right,
            BinaryOperator::Multiply => left * right,
            BinaryOperator::Divide => left / right,
            _ => return None,
        };
        Some(result.value.to_bits())
    })
}

pub fn from_integer(format: Float, value: i128) -> u128 {
    in_format!(format, F => F::from_i128(value).value.to_bits())
}

/// A value out of range is undefined. It becomes the nearest in range, as it does in gcc.
pub fn to_integer(format: Float, bits: u128, integer: Integer) -> i128 {
    truncate(format, bits).clamp(integer.smallest(), integer.largest())
}

pub fn truncate(format: Float, bits: u128) -> i128 {
    in_format!(format, F => F::from_bits(bits).to_i128(128).value)
}

pub fn convert(from: Float, bits: u128, to: Float) -> u128 {
    in_format!(from, Source => in_format!(to, Target => {
        FloatConvert::<Target>::convert(Source::from_bits(bits), &mut false).value.to_bits()
    }))
}
