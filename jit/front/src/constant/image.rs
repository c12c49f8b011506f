//! The bytes of a static object. They are kept in small pages, so a huge array that is nearly all
//! zero costs nearly nothing.

use super::{ConstantValue, Number};
use crate::typed::GlobalId;
use crate::types::{BitField, Type};
use std::collections::BTreeMap;

const PAGE: u64 = 64;

#[derive(Clone, Default)]
pub struct StaticBytes {
    /// By the offset of their first byte.
    pages: BTreeMap<u64, [u8; PAGE as usize]>,
    /// By offset: a global, and the distance from its start.
    pub addresses: BTreeMap<u64, (GlobalId, i64)>,
    /// Where the last write ends. A flexible array member can take this past its type's size.
    pub extent: u64,
}

impl StaticBytes {
    pub fn of(bytes: &[u8]) -> StaticBytes {
        let mut image = StaticBytes::default();
        (0..).zip(bytes).for_each(|(offset, &byte)| image.set(offset, byte));
        image
    }

    /// Up to sixteen bytes, as a little-endian number.
    pub fn read(&self, offset: u64, bytes: u64) -> u128 {
        (offset..offset + bytes).rev().fold(0, |bits, at| bits << 8 | u128::from(self.get(at)))
    }

    fn write(&mut self, offset: u64, bytes: u64, bits: u128) {
        (offset..offset + bytes).zip(bits.to_le_bytes()).for_each(|(at, byte)| self.set(at, byte));
    }

    fn write_bit_field(&mut self, offset: u64, field: &BitField, bits: u128) {
        let bytes = u64::from((field.shift + field.width).div_ceil(8));
        let mask = ((1 << field.width) - 1) << field.shift;
        self.write(offset, bytes, self.read(offset, bytes) & !mask | bits << field.shift & mask);
    }

    /// `None` where only a part of an address lies.
    pub fn scalar(&self, offset: u64, ty: &Type) -> Option<ConstantValue> {
        let bytes = ty.bytes();
        match self.addresses.range(offset.saturating_sub(7)..offset + bytes).next() {
            _ if !ty.is_scalar() => None,
            None => Some(ConstantValue::Number(Number::from_bits(self.read(offset, bytes), ty))),
            Some((&at, &(global, addend))) => {
                let is_whole = at == offset && bytes == 8 && !ty.is_float();
                is_whole.then_some(ConstantValue::Address(global, addend))
            }
        }
    }

    /// `None` for an address in a bit-field.
    pub fn set_scalar(
        &mut self,
        offset: u64,
        bytes: u64,
        field: Option<&BitField>,
        value: ConstantValue,
    ) -> Option<()> {
        self.addresses.remove(&offset);
        match (value, field) {
            (ConstantValue::Number(number), Some(field)) => {
                self.write_bit_field(offset, field, number.bits())
            }
            (ConstantValue::Number(number), None) => self.write(offset, bytes, number.bits()),
            (ConstantValue::Address(global, addend), None) => {
                self.write(offset, 8, 0);
                self.addresses.insert(offset, (global, addend));
            }
            (ConstantValue::Address(..), Some(_)) => return None,
        }
        Some(())
    }

    pub fn clear(&mut self, offset: u64, bytes: u64) {
        let (first, end) = (offset / PAGE * PAGE, offset + bytes);
        for (&start, page) in self.pages.range_mut(first..end) {
            page[offset.saturating_sub(start) as usize..(end - start).min(PAGE) as usize].fill(0);
        }
        self.addresses.extract_if(offset..end, |_, _| true).for_each(drop);
    }

    /// Copies `bytes` from another image to a place in this one that is still all zero.
    pub fn copy(&mut self, to: u64, source: &StaticBytes, from: u64, bytes: u64) {
        for (&start, _) in source.pages.range(from / PAGE * PAGE..from + bytes) {
            for at in start.max(from)..(start + PAGE).min(from + bytes) {
                self.set(at - from + to, source.get(at));
            }
        }
        let addresses = source.addresses.range(from..from + bytes);
        self.addresses.extend(addresses.map(|(at, &address)| (at - from + to, address)));
        self.extent = self.extent.max(to + bytes);
    }

    /// The stretches of bytes that are not all zero, with their offsets, for an object of `size`.
    pub fn runs(&self, size: u64) -> Vec<(u64, Vec<u8>)> {
        let mut runs: Vec<(u64, Vec<u8>)> = Vec::new();
        for (&start, page) in &self.pages {
            let bytes = &page[..size.saturating_sub(start).min(PAGE) as usize];
            match runs.last_mut() {
                Some((first, run)) if *first + run.len() as u64 == start => run.extend(bytes),
                _ => runs.push((start, bytes.to_vec())),
            }
        }
        runs
    }

    fn get(&self, offset: u64) -> u8 {
        self.pages.get(&(offset / PAGE * PAGE)).map_or(0, |page| page[(offset % PAGE) as usize])
    }

    fn set(&mut self, offset: u64, byte: u8) {
        self.extent = self.extent.max(offset + 1);
        if byte != self.get(offset) {
            let page = self.pages.entry(offset / PAGE * PAGE).or_insert([0; PAGE as usize]);
            page[(offset % PAGE) as usize] = byte;
        }
    }
}
