//! `-ftrivial-auto-var-init`: a value for every automatic variable that the program gives none.
//!
//! The pattern is clang's. Bytes of 0xAA make an integer huge and a pointer impossible to follow,
//! and bytes of 0xFF make a floating-point number a NaN.

use super::function::Lowering;
use super::place::Lvalue;
use super::value_type;
use crate::typed::{Initializer, LocalId, Moment};
use crate::types::{Float, Type};
use base::flags::AutoInit;
use base::source::Span;
use ir::{Cause, Value};
use std::ops::Range;

/// How many parts of a variable are looked at one by one. The rest get the ordinary byte.
const MOST_PARTS: u32 = 1024;

/// The stretches of an aggregate that do not get the ordinary byte, and the one they get, if any.
struct Exceptions {
    mode: AutoInit,
    found: Vec<(Range<u64>, Option<u8>)>,
    budget: u32,
}

impl Exceptions {
    fn collect(&mut self, ty: &Type, offset: u64) {
        let Some(budget) = self.budget.checked_sub(1) else { return };
        self.budget = budget;
        let (end, element) = (offset + ty.bytes(), ty.innermost_element());
        let is_union = element.record().is_some_and(|record| record.is_union);
        match element.body() {
            None if element.is_float() => self.add(offset..end, Some(byte(self.mode, element))),
            None => {}
            Some(body) if self.mode == AutoInit::Zero && !body.has_uninitialized_member => {}
            Some(body) if ty.is_array() => {
                let starts = (offset..end).step_by(body.size.max(1) as usize);
                starts.take(budget as usize).for_each(|start| self.collect(element, start));
            }
            Some(body) if is_union && body.members.iter().any(|member| member.uninitialized) => {
                let others = body.members.iter().filter(|member| !member.uninitialized);
                self.add(offset + others.map(|it| it.ty.bytes()).max().unwrap_or(0)..end, None);
            }
            Some(_) if is_union => {}
            Some(body) => {
                for member in body.members.iter().filter(|member| member.bit_field.is_none()) {
                    let start = offset + member.offset;
                    if member.uninitialized {
                        self.add(start..start + member.ty.bytes(), None)
                    } else {
                        self.collect(&member.ty, start)
                    }
                }
            }
        }
    }

    fn add(&mut self, bytes: Range<u64>, byte: Option<u8>) {
        match self.found.last_mut() {
            _ if byte == Some(0) => {}
            Some(last) if last.0.end == bytes.start && last.1 == byte => last.0.end = bytes.end,
            _ => self.found.push((bytes, byte)),
        }
    }
}

/// The byte that fills an object of this type, exceptions aside.
fn byte(mode: AutoInit, ty: &Type) -> u8 {
    match mode {
        AutoInit::Pattern if ty.is_float() => 0xFF,
        AutoInit::Pattern => 0xAA,
        _ => 0,
    }
}

impl Lowering<'_> {
    fn automatically(&mut self, write: impl FnOnce(&mut Self, AutoInit)) {
        if self.flags.auto_init != AutoInit::Uninitialized {
            self.cause = Cause::AutoInit;
            write(self, self.flags.auto_init);
            self.cause = Cause::User;
        }
    }

    pub fn auto_initialize(&mut self, id: LocalId) {
        let local = &self.unit.locals[id];
        if !local.uninitialized {
            let place = Lvalue::new(self.slot(id), &local.ty.unqualified(), local.span);
            let write = if local.ty.is_scalar() { Self::auto_store } else { Self::auto_fill_parts };
            self.automatically(|lowering, mode| write(lowering, &place, mode));
        }
    }

    pub fn auto_initialize_bypassed(&mut self, jump: Moment) {
        self.unit
            .bypassed
            .get(&jump)
            .into_iter()
            .flatten()
            .for_each(|&id| self.auto_initialize(id));
    }

    /// Whether `initializer` leaves padding unwritten, which automatic initialization must zero.
    pub fn must_zero_padding(&self, id: LocalId, initializer: &Initializer) -> bool {
        let local = &self.unit.locals[id];
        let written: u64 = initializer.items.iter().map(|item| item.value.ty.bytes()).sum();
        self.flags.auto_init != AutoInit::Uninitialized
            && initializer.is_exhaustive
            && written < local.ty.bytes()
            && !local.uninitialized
    }

    /// Zeroes an object first if its initializer will leave padding unwritten.
    pub fn auto_initialize_padding(&mut self, id: LocalId, initializer: &Initializer) {
        let local = &self.unit.locals[id];
        if self.must_zero_padding(id, initializer) {
            let (slot, size) = (self.slot(id), self.long(local.ty.bytes()));
            self.automatically(|lowering, _| lowering.fill(slot, 0, size, false, local.span));
        }
    }

    /// Fills memory whose size is known only at run time.
    pub fn auto_fill(&mut self, address: Value, size: Value, element: &Type, span: Span) {
        self.automatically(|lowering, mode| {
            lowering.fill(address, byte(mode, element), size, false, span)
        });
    }

    fn auto_store(&mut self, place: &Lvalue, mode: AutoInit) {
        let (ty, bits) = (value_type(&place.ty), u128::from_le_bytes([byte(mode, &place.ty); 16]));
        let value = match place.ty.float() {
            Some(Float::Extended) => self.function.float(ty, bits >> 48),
            Some(_) => self.function.float(ty, bits >> (128 - ty.bits())),
            None => self.function.int(ty, bits as i64),
        };
        self.write(place, value);
    }

    fn auto_fill_parts(&mut self, place: &Lvalue, mode: AutoInit) {
        let mut exceptions = Exceptions { mode, found: Vec::new(), budget: MOST_PARTS };
        exceptions.collect(&place.ty, 0);
        let (size, ordinary, mut done) = (place.ty.bytes(), byte(mode, &place.ty), 0);
        for (bytes, byte) in exceptions.found.into_iter().chain([(size..size, None)]) {
            self.fill_range(place, done..bytes.start, ordinary);
            done = bytes.end;
            if let Some(byte) = byte {
                self.fill_range(place, bytes, byte);
            }
        }
    }

    fn fill_range(&mut self, place: &Lvalue, bytes: Range<u64>, byte: u8) {
        if !bytes.is_empty() {
            let address = self.at(place.span).offset(place.address, bytes.start as i64);
            let size = self.long(bytes.end - bytes.start);
            self.fill(address, byte, size, false, place.span);
        }
    }
}
