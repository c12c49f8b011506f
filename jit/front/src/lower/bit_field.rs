//! Reading and writing bit-fields, through the storage units that their layout chose.

use super::function::Lowering;
use super::place::Lvalue;
use super::{integer_type, value_type};
use crate::types::BitField;
use ir::{Access, BinaryOp, Builder, Value};

/// The part of a bit-field that lies in one storage unit.
struct Slice {
    distance: i64,
    unit: ir::Type,
    /// Its first bit in the unit, and in the field.
    in_unit: u32,
    in_field: u32,
    width: u32,
}

fn slices(field: &BitField) -> impl Iterator<Item = Slice> {
    field.units.iter().map(|&(distance, bytes)| {
        let unit_start = 8 * distance - i64::from(field.shift);
        let start = unit_start.max(0);
        let end = (unit_start + 8 * bytes as i64).min(field.width.into());
        let (in_unit, in_field, width) =
            ((start - unit_start) as u32, start as u32, (end - start) as u32);
        Slice { distance, unit: integer_type(bytes), in_unit, in_field, width }
    })
}

fn low_bits(count: u32) -> i64 {
    (u64::MAX >> (64 - count)) as i64
}

pub fn shifted(code: &mut Builder, op: BinaryOp, value: Value, count: u32) -> Value {
    if count == 0 { value } else { code.binary_with(op, value, count.into()) }
}

/// The `width` bits of `value` from `start` on, extended to the type that `value` has.
pub fn extract(code: &mut Builder, value: Value, start: u32, width: u32, signed: bool) -> Value {
    let above = code.function[value].ty.bits() - start - width;
    if signed {
        let raised = shifted(code, BinaryOp::Shl, value, above);
        return shifted(code, BinaryOp::AShr, raised, above + start);
    }
    let lowered = shifted(code, BinaryOp::LShr, value, start);
    if above == 0 { lowered } else { code.binary_with(BinaryOp::And, lowered, low_bits(width)) }
}

impl Lowering<'_> {
    pub fn read_bit_field(&mut self, place: &Lvalue, field: &BitField) -> Value {
        let (ty, signed, is_split) =
            (value_type(&place.ty), place.ty.is_signed(), field.units.len() > 1);
        self.touch_location(place, field, false);
        let (mut code, mut whole) = (self.at(place.span), None);
        for slice in slices(field) {
            let address = code.offset(place.address, slice.distance);
            let unit = code.load(slice.unit, address, unit_access(place));
            let bits = extract(&mut code, unit, slice.in_unit, slice.width, signed && !is_split);
            let bits = code.resize(bits, ty, signed && !is_split);
            let bits = shifted(&mut code, BinaryOp::Shl, bits, slice.in_field);
            whole = Some(whole.map_or(bits, |lower| code.binary(BinaryOp::Or, lower, bits)));
        }
        let whole = whole.expect("a bit-field that can be named has a width");
        if signed && is_split { extract(&mut code, whole, 0, field.width, true) } else { whole }
    }

    /// Gives the value as the bit-field now holds it.
    pub fn write_bit_field(&mut self, place: &Lvalue, field: &BitField, value: Value) -> Value {
        self.touch_location(place, field, true);
        let mut code = self.at(place.span);
        for slice in slices(field) {
            let address = code.offset(place.address, slice.distance);
            let bits = shifted(&mut code, BinaryOp::LShr, value, slice.in_field);
            let mut unit = code.resize(bits, slice.unit, false);
            if slice.width < slice.unit.bits() {
                let old = code.load(slice.unit, address, unit_access(place));
                let kept =
                    code.binary_with(BinaryOp::And, old, !(low_bits(slice.width) << slice.in_unit));
                let bits = extract(&mut code, unit, 0, slice.width, false);
                let bits = shifted(&mut code, BinaryOp::Shl, bits, slice.in_unit);
                unit = code.binary(BinaryOp::Or, kept, bits);
            }
            code.store(address, unit, unit_access(place));
        }
        extract(&mut code, value, 0, field.width, place.ty.is_signed())
    }

    /// Adjacent bit-fields race even where their units differ. So for the machine, each access to one of
    /// them also touches the first byte of them all.
    fn touch_location(&mut self, place: &Lvalue, field: &BitField, writes: bool) {
        if !self.flags.checking || field.units[0].0 == field.location {
            return;
        }
        self.for_checking(|it| {
            let mut code = it.at(place.span);
            let first = code.offset(place.address, field.location);
            let byte = code.load(ir::Type::I8, first, Access::default());
            if writes {
                code.store(first, byte, Access::default());
            }
        });
    }
}

fn unit_access(place: &Lvalue) -> Access {
    Access { volatile: place.is_volatile(), ..Access::default() }
}
