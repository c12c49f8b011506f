//! Which bits of an argument or a result mean anything. No pass needs to know, but whoever compares
//! this code with another compiler's does.

use super::abi::{ArgumentPassing, Convention};
use crate::types::{Float, Type};
use base::measurement::Cargo;
use ir::Cargoes;

/// A larger record is taken to have no padding.
const LARGEST_RECORD: u64 = 256;
const LONG_DOUBLE_BYTES: u64 = 10;

impl Convention {
    /// Given the types that it was made from. `None` if every bit of each value counts.
    pub fn cargoes<'t>(
        &self,
        result: &Type,
        arguments: impl Iterator<Item = &'t Type>,
    ) -> Option<Cargoes> {
        let mut cargoes = Cargoes::default();
        if self.returns_in_memory() {
            cargoes.parameters.push(Cargo::Whole);
        } else {
            cargoes.results = of(result, &self.result);
        }
        for (ty, passing) in arguments.zip(&self.arguments) {
            cargoes.parameters.extend(of(ty, passing));
        }
        let is_plain = cargoes.parameters.iter().chain(&cargoes.results).all(Cargo::is_whole);
        (!is_plain).then_some(cargoes)
    }
}

fn of(ty: &Type, passing: &ArgumentPassing) -> Vec<Cargo> {
    match passing {
        ArgumentPassing::Scalar(_) if ty.is_integer() && ty.bytes() < 4 => {
            let bits = if ty.is_bool() { 1 } else { 8 * ty.bytes() as u32 };
            vec![Cargo::Narrow { bits, is_signed: ty.is_signed() }]
        }
        ArgumentPassing::Memory(_) if ty.bytes() <= LARGEST_RECORD => {
            vec![Cargo::Padded(data_bits(ty))]
        }
        ArgumentPassing::Scalar(_) | ArgumentPassing::Memory(_) => vec![Cargo::Whole],
        ArgumentPassing::Pieces(pieces) if pieces.is_empty() => Vec::new(),
        ArgumentPassing::Pieces(pieces) => {
            let bits = data_bits(ty);
            let part = |offset: u64, bytes: u64| bits[offset as usize..][..bytes as usize].to_vec();
            pieces.iter().map(|it| Cargo::Padded(part(it.offset, it.bytes))).collect()
        }
    }
}

/// For each byte of an object, the bits that are not padding.
fn data_bits(ty: &Type) -> Vec<u8> {
    let mut bits = vec![0; ty.bytes() as usize];
    mark(ty, &mut bits);
    bits
}

/// A union is marked whole, so the time is in proportion to the size.
fn mark(ty: &Type, bits: &mut [u8]) {
    let size = ty.bytes() as usize;
    if size == 0 {
        return;
    }
    if let Some(array) = ty.as_array() {
        for element in bits[..size].chunks_mut(array.element.bytes() as usize) {
            mark(&array.element, element);
        }
    } else if let Some(body) = ty.body().filter(|_| ty.record().is_some_and(|it| !it.is_union)) {
        for member in body.members.iter().filter(|it| !it.is_padding()) {
            let bits = &mut bits[member.offset as usize..];
            let Some(field) = &member.bit_field else {
                mark(&member.ty, bits);
                continue;
            };
            for bit in field.shift..field.shift + field.width {
                bits[bit as usize / 8] |= 1 << (bit % 8);
            }
        }
    } else if ty.float() == Some(Float::Extended) {
        bits[..LONG_DOUBLE_BYTES as usize].fill(u8::MAX);
    } else {
        bits[..size].fill(u8::MAX);
    }
}
