//! The widths that values take from bit-fields.
//!
//! A bit-field of up to 32 bits is promoted, and its width is forgotten. C17 6.7.2.1p10 gives a wider
//! one an integer type of its own width, and gcc computes in that type: the product of two 40-bit
//! fields has 40 bits. C++ computes in the declared type.

use super::Checker;
use super::conversion::{convert, promoted_type};
use crate::constant::fold;
use crate::typed::{Expression, ExpressionKind, Intrinsic};
use crate::types::Integer;

/// An integer type of 33 to 64 bits.
#[derive(Clone, Copy)]
pub struct Precision {
    bits: u32,
    /// The 64-bit type that holds its values.
    holder: Integer,
}

/// The width of the bit-field that a value comes from.
pub fn bit_width(value: &Expression) -> Option<u32> {
    use ExpressionKind::*;
    match &value.kind {
        Load(object) | Assign(object, _) => bit_width(object),
        Sequence(_, result) | Statements(_, Some(result)) => bit_width(result),
        Update(update) => bit_width(&update.target),
        Intrinsic(self::Intrinsic::Narrow(width), _) => Some(*width),
        _ => value.bit_field().map(|field| field.width),
    }
}

impl Checker<'_> {
    /// The type that these integers are computed in together, if any of them has an odd width.
    pub(super) fn odd_width<const N: usize>(
        &self,
        operands: [&Expression; N],
    ) -> Option<Precision> {
        let (mut widest, mut is_odd) = (Precision { bits: 0, holder: Integer::Int }, false);
        for operand in operands {
            let holder = promoted_type(operand).integer()?;
            let bits = bit_width(operand).unwrap_or(holder.width());
            is_odd |= (33..64).contains(&bits);
            if bits > widest.bits || (bits == widest.bits && !holder.is_signed()) {
                widest = Precision { bits, holder };
            }
        }
        (is_odd && self.language.rules().bit_fields_keep_their_width).then_some(widest)
    }
}

/// Converts a value to what [`Checker::odd_width`] gave, if it gave anything.
pub fn narrow(value: Expression, ty: Option<Precision>) -> Expression {
    let Some(Precision { bits, holder }) = ty else { return value };
    let (span, operands) = (value.span, vec![convert(value, holder)]);
    fold(Expression::new(
        ExpressionKind::Intrinsic(Intrinsic::Narrow(bits), operands),
        holder,
        span,
    ))
}
