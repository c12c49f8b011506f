//! Addressing modes: `offset + base + index * scale`, for memory operands and for `lea`.
//!
//! A value starts as a sum of one term. Terms are opened up into their own operands for as long as
//! the sum still fits an address, so the shape of the expression does not matter.

use super::Selector;
use crate::instruction::*;
use ir::{BinaryOp, Op, Type, Value};
use regalloc2::VReg;
use smallvec::{SmallVec, smallvec};

/// Leaves room in 32 bits for the distance to a slot or a global.
const LARGEST_OFFSET_INTO_OBJECT: u64 = 1 << 29;
/// Bounds the work on a chain such as `p + 1 + 1 + 1`, which each of its links would walk again.
const MOST_OPENINGS: usize = 8;

/// An object, plus multiples of values, plus a constant.
#[derive(Clone, Default)]
pub struct AddressSum {
    pub object: Option<Address>,
    pub terms: SmallVec<[(Value, i64); 3]>,
    pub constant: i64,
}

#[derive(Clone, Copy, PartialEq)]
enum AddressPurpose {
    /// An address is free, so even a term that is needed elsewhere is worth opening.
    Memory,
    Arithmetic,
}

impl AddressSum {
    fn add(&mut self, value: Value, times: i64) {
        match self.terms.iter_mut().find(|term| term.0 == value) {
            Some(term) => term.1 = term.1.wrapping_add(times),
            None => self.terms.push((value, times)),
        }
    }

    fn fits(&self) -> bool {
        let is_scale = |times: i64| matches!(times, 1 | 2 | 4 | 8);
        let Some(object) = self.object else {
            return i32::try_from(self.constant).is_ok()
                && match self.terms[..] {
                    [(_, times)] => is_scale(times) || is_scale(times.wrapping_sub(1)),
                    [(_, one), (_, other)] => one.min(other) == 1 && is_scale(one.max(other)),
                    _ => false,
                };
        };
        self.constant.unsigned_abs() < LARGEST_OFFSET_INTO_OBJECT
            && match self.terms[..] {
                [] => true,
                [(_, times)] => is_scale(times) && !matches!(object.base, Base::Entity(_)),
                _ => false,
            }
    }
}

impl Selector<'_> {
    /// The memory operand that reaches `pointer`.
    pub(super) fn address(&mut self, pointer: Value) -> Address {
        let sum = self.open_fully(
            AddressSum { terms: smallvec![(pointer, 1)], ..AddressSum::default() },
            AddressPurpose::Memory,
        );
        self.realize(sum, Type::Ptr)
    }

    /// The instruction `value` as a sum that one `lea` computes, if it is one.
    pub(super) fn as_sum(&self, value: Value) -> Option<AddressSum> {
        let whole = AddressSum { terms: smallvec![(value, 1)], ..AddressSum::default() };
        Some(self.open_fully(self.open(&whole, 0)?, AddressPurpose::Arithmetic))
    }

    /// Puts the terms of `sum`, which has type `ty`, into registers.
    pub(super) fn realize(&mut self, mut sum: AddressSum, ty: Type) -> Address {
        sum.terms.sort_by_key(|term| term.1);
        let terms: SmallVec<[(Register, u8); 2]> = sum
            .terms
            .iter()
            .map(|&(value, times)| (self.register(value).into(), times as u8))
            .collect();
        let (place, index) = match (sum.object, &terms[..]) {
            (Some(object), _) => (object, terms.first().copied()),
            (None, &[(base, 1)]) => (Address::at(base), None),
            (None, &[(both, times @ (2 | 3 | 5 | 9))]) => {
                (Address::at(both), Some((both, times - 1)))
            }
            (None, &[(base, _), index]) => (Address::at(base), Some(index)),
            (None, _) => (Address::new(Base::None), terms.first().copied()),
        };
        Address { index, ..place }.plus(ty.signed(sum.constant) as i32)
    }

    pub(super) fn address_into_register(&mut self, mut address: Address) -> VReg {
        // `lea` ignores segments, so a thread's block is found through the pointer at its start.
        if address.base == Base::Thread {
            let block = self.define(Opcode::Mov, Type::Ptr, &[Address::new(Base::Thread).into()]);
            address.base = Base::Register(block.into());
        }
        self.define(Opcode::Lea, Type::Ptr, &[address.into()])
    }

    fn open_fully(&self, mut sum: AddressSum, purpose: AddressPurpose) -> AddressSum {
        for _ in 0..MOST_OPENINGS {
            let worthwhile = |&term: &usize| self.is_worth_opening(sum.terms[term].0, purpose);
            match (0..sum.terms.len()).filter(worthwhile).find_map(|term| self.open(&sum, term)) {
                Some(opened) => sum = opened,
                None => break,
            }
        }
        sum
    }

    fn is_worth_opening(&self, value: Value, purpose: AddressPurpose) -> bool {
        let Some(block) =
            self.function.block_of(value).filter(|_| !self.objects.contains_key(&value))
        else {
            return true;
        };
        let adds_constant = matches!(self.function[value].op,
            Op::PtrAdd { offset, .. } if self.immediate(offset).is_some());
        // Opening the next value of a loop variable would keep the old one alive beside it.
        let is_free = purpose == AddressPurpose::Memory && !self.feeds_phi.contains(value);
        self.is_absorbable(value) || is_free && (block == self.block || adds_constant)
    }

    /// `sum` with one term replaced by what it is made of, if that still fits.
    fn open(&self, sum: &AddressSum, term: usize) -> Option<AddressSum> {
        let mut opened = sum.clone();
        let (value, times) = opened.terms.remove(term);
        let mut add = |part: Value, factor: i64| {
            let times = times.wrapping_mul(factor);
            match self.known_bits(part) {
                Some(bits) => {
                    opened.constant = opened.constant.wrapping_add(bits.wrapping_mul(times))
                }
                None => opened.add(part, times),
            }
        };
        match self.function[value].op {
            Op::PtrAdd { base: lhs, offset: rhs, .. }
            | Op::Binary { op: BinaryOp::Add, lhs, rhs, .. } => {
                add(lhs, 1);
                add(rhs, 1);
            }
            Op::Binary { op: BinaryOp::Sub, lhs, rhs, .. } => {
                add(lhs, 1);
                add(rhs, -1);
            }
            Op::Binary { op: BinaryOp::Mul, lhs, rhs, .. } => add(lhs, self.known_bits(rhs)?),
            Op::Binary { op: BinaryOp::Shl, lhs, rhs, .. } => {
                add(lhs, 1 << self.known_bits(rhs).filter(|count| (0..=3).contains(count))?);
            }
            _ if times == 1 && sum.object.is_none() => opened.object = Some(self.object(value)?),
            _ => return None,
        }
        opened.constant = self.function[value].ty.signed(opened.constant);
        opened.fits().then_some(opened)
    }

    /// Where the object at `pointer` is, if reaching it takes no register of its own.
    fn object(&self, pointer: Value) -> Option<Address> {
        match self.function[pointer].op {
            Op::Symbol(symbol) => self.symbol_place(symbol),
            _ => self.objects.get(&pointer).copied(),
        }
    }
}
