//! Filling objects: initializers, and aggregate values evaluated straight into where they are going.

use super::function::Lowering;
use super::integer_type;
use super::place::Lvalue;
use crate::constant::StaticBytes;
use crate::typed::*;
use base::source::Span;
use ir::{Access, Annotation, BinaryOp, Op, Predicate, Value};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A string of up to this many bytes is written with stores of constants, and not copied.
const LONGEST_STORED_STRING: u64 = 64;

/// Who else might look at an object while a value is being built in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    /// Nobody: it holds nothing yet.
    Fresh,
    /// This function, but not one that it calls.
    Private,
    Shared,
}

/// The items of an initializer whose values are known already. An aggregate's is its address.
type Evaluated = FxHashMap<*const Expression, Value>;

impl<'a> Lowering<'a> {
    pub fn initialize(&mut self, whole: &Lvalue, initializer: &Initializer) {
        self.initialize_as(Destination::Fresh, whole, initializer, Evaluated::default());
    }

    /// Gives a variable or a compound literal its value, each time that it is reached.
    pub fn initialize_local(&mut self, id: LocalId, whole: &Lvalue, initializer: &Initializer) {
        let local = &self.unit.locals[id];
        // The object may still hold what it was given last time, and the initializer may read that.
        let may_be_reached_again = local.name.is_none()
            || (!local.has_own_lifetime && local.address_taken && !self.unit.labels.is_empty());
        let is_zeroed = !initializer.is_exhaustive || self.must_zero_padding(id, initializer);
        let evaluated = if may_be_reached_again && is_zeroed && !local.sees_itself {
            self.evaluate_ahead(initializer)
        } else {
            Evaluated::default()
        };
        self.auto_initialize_padding(id, initializer);
        let destination = if local.sees_itself { Destination::Shared } else { Destination::Fresh };
        self.initialize_as(destination, whole, initializer, evaluated);
    }

    /// Works out the values that may come from the object, before it is zeroed.
    fn evaluate_ahead(&mut self, initializer: &Initializer) -> Evaluated {
        let mut evaluated = Evaluated::default();
        for InitializerItem { value, .. } in &initializer.items {
            if value.constant().is_some() || evaluated.contains_key(&Rc::as_ptr(value)) {
                continue;
            }
            if value.ty.is_scalar() {
                evaluated.insert(Rc::as_ptr(value), self.value(value));
            } else if self.may_come_through_a_pointer(value) {
                let copy =
                    Lvalue::fresh(self.scratch(&value.ty, value.span), &value.ty, value.span);
                self.evaluate_into(value, &copy, Destination::Fresh);
                evaluated.insert(Rc::as_ptr(value), copy.address);
            }
        }
        evaluated
    }

    /// A C++ object is built where it stays, so it is never copied.
    fn may_come_through_a_pointer(&self, aggregate: &Expression) -> bool {
        let is_variable = matches!(&aggregate.kind, ExpressionKind::Load(object)
            if matches!(object.kind, ExpressionKind::Local(_) | ExpressionKind::Global(_)));
        !is_variable && !aggregate.ty.is_array() && !self.flags.standard.is_cxx()
    }

    fn initialize_as(
        &mut self,
        destination: Destination,
        whole: &Lvalue,
        initializer: &Initializer,
        mut shared: Evaluated,
    ) {
        let is_zeroed = !initializer.is_exhaustive;
        if is_zeroed {
            let size = self.long(whole.ty.bytes());
            self.fill(whole.address, 0, size, whole.is_volatile(), whole.span);
        } else if whole.ty.is_aggregate() {
            self.mark(whole.address, Annotation::Padded(whole.ty.bytes()), whole.span);
        }
        let mut written = 0;
        for InitializerItem { offset, bit_field, value } in &initializer.items {
            // Below `written`, an earlier string may have put something other than zero.
            let is_zero = value.constant().is_some_and(|number| number.bits() == 0);
            if is_zeroed && is_zero && *offset >= written {
                self.expose(value);
                continue;
            }
            let address = self.at(whole.span).offset(whole.address, *offset as i64);
            let part = Lvalue {
                address,
                ty: value.ty.qualified(whole.ty.qualifiers),
                span: whole.span,
                bit_field: bit_field.clone(),
                members: whole.members.clone().filter(|_| whole.ty.is_scalar()),
            };
            let known = shared.get(&Rc::as_ptr(value)).copied();
            let result = if value.ty.is_aggregate() {
                written = written.max(offset + value.ty.bytes());
                match known {
                    Some(first) if !value.ty.is_array() => self.copy(&part, first, false),
                    _ => self.evaluate_into(value, &part, destination),
                }
                address
            } else {
                let scalar = known.unwrap_or_else(|| self.value(value));
                self.write(&part, scalar);
                scalar
            };
            if Rc::strong_count(value) > 1 {
                shared.insert(Rc::as_ptr(value), result);
            }
        }
    }

    /// Evaluates an aggregate into `place`, with no copy in between where nobody could tell.
    pub fn evaluate_into(&mut self, value: &Expression, place: &Lvalue, destination: Destination) {
        match &value.kind {
            ExpressionKind::Call(callee, arguments) if !place.is_volatile() => {
                self.call(callee, arguments, &value.ty, Some((place, destination)), value.span);
            }
            ExpressionKind::Conditional(parts) => {
                self.either(parts, |lowering, arm| lowering.evaluate_into(arm, place, destination));
            }
            ExpressionKind::Sequence(effects, result) => {
                for effect in effects {
                    self.sequenced(|it| it.effect(effect));
                }
                self.evaluate_into(result, place, destination);
            }
            ExpressionKind::Construct(construction) => self.construct(construction, place),
            ExpressionKind::Full(inner) => {
                self.full(value.span, |lowering| lowering.evaluate_into(inner, place, destination))
            }
            ExpressionKind::Statements(block, Some(result))
                if destination == Destination::Fresh =>
            {
                self.scope_ending_with(block, |it| it.evaluate_into(result, place, destination))
            }
            ExpressionKind::Load(object)
                if let ExpressionKind::CompoundLiteral(_, initializer) = &object.kind
                    && object.ty.size() == value.ty.size()
                    && (destination == Destination::Fresh
                        || initializer
                            .items
                            .iter()
                            .all(|item| item.value.constant().is_some())) =>
            {
                self.initialize(place, initializer)
            }
            ExpressionKind::Load(object) if let Some(image) = self.short_string(object) => {
                self.store_bytes(place, image)
            }
            _ => {
                let is_volatile =
                    matches!(&value.kind, ExpressionKind::Load(it) if it.ty.qualifiers.volatile);
                let from = self.value(value);
                self.copy(place, from, is_volatile);
            }
        }
    }

    pub fn initialize_object(&mut self, object: &Expression, value: &Expression) {
        if value.ty.is_aggregate() {
            let place = self.place(object);
            return self.evaluate_into(value, &place, Destination::Fresh);
        }
        let (value, place) = (self.value(value), self.place(object));
        self.write(&place, value);
    }

    fn construct(&mut self, construction: &Construction, place: &Lvalue) {
        let Construction { address, initializer, effects } = construction;
        self.temporaries.extend(address.map(|address| (address, place.address)));
        if place.ty.is_managed() {
            let constructing = Annotation::Mark(ir::Mark::Constructing, place.ty.bytes());
            self.mark(place.address, constructing, place.span);
        }
        if let Some(initializer) = initializer {
            self.initialize(place, initializer);
        }
        for effect in effects {
            self.effect(effect);
        }
    }

    /// A loop that the source does not spell, such as over the elements of an array of objects.
    pub fn repeat(&mut self, index: TemporaryId, [count, effect]: &[Expression; 2], span: Span) {
        let (count, zero, before) = (self.value(count), self.long(0), self.block);
        let [test, then, otherwise] =
            ["each.cond", "each.body", "each.end"].map(|name| self.function.add_block(name));
        self.enter(test, span);
        let counter = self.at(span).insert(Op::Phi(vec![(before, zero)]), ir::Type::I64);
        let condition = self.at(span).compare(Predicate::Slt, counter, count);
        self.terminate_into(Op::Branch { condition, then, otherwise }, then, span);
        self.temporaries.insert(index, counter);
        self.full(span, |lowering| lowering.effect(effect));
        let next = self.at(span).binary_with(BinaryOp::Add, counter, 1);
        self.function.add_incoming(counter, self.block, next);
        self.terminate_into(Op::Jump(test), otherwise, span);
    }

    fn short_string(&self, object: &Expression) -> Option<&'a StaticBytes> {
        let ExpressionKind::Global(id) = object.kind else { return None };
        let global = &self.unit.globals[id];
        let Some(Definition::Object(image)) = &global.definition else { return None };
        let is_short = global.ty.bytes() <= LONGEST_STORED_STRING;
        (global.read_only && is_short && image.addresses.is_empty()).then_some(image)
    }

    fn store_bytes(&mut self, place: &Lvalue, image: &StaticBytes) {
        let mut code = self.at(place.span);
        for (offset, bytes) in chunks(place.ty.bytes()) {
            let address = code.offset(place.address, offset as i64);
            let value = code.function.int(integer_type(bytes), image.read(offset, bytes) as i64);
            code.store(
                address,
                value,
                Access { volatile: place.is_volatile(), ..Access::default() },
            );
        }
    }

    pub fn copy(&mut self, to: &Lvalue, from: Value, from_volatile: bool) {
        if to.ty.bytes() > 0 {
            let (size, volatile) = (self.long(to.ty.bytes()), from_volatile || to.is_volatile());
            self.at(to.span).effect(Op::MemCopy {
                to: to.address,
                from,
                size,
                may_overlap: false,
                volatile,
            });
        }
    }

    pub fn fill(&mut self, to: Value, byte: u8, size: Value, volatile: bool, span: Span) {
        let byte = self.function.int(ir::Type::I8, byte.into());
        self.at(span).effect(Op::MemSet { to, byte, size, volatile });
    }
}

/// Cuts `size` bytes into the fewest that one load or store each can handle: offsets and sizes.
pub fn chunks(size: u64) -> impl Iterator<Item = (u64, u64)> {
    let from = move |offset: u64| Some((offset, 1 << (size - offset).checked_ilog2()?.min(3)));
    std::iter::successors(from(0), move |&(offset, bytes)| from(offset + bytes))
}
