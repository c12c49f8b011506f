//! The objects of a constant evaluation.
//!
//! Each is known by the id of a global that does not exist, counted down from the top, so that an
//! address means the same here as in the bytes of a static object.

use super::{NOTHING, source_name};
use crate::constant::{ConstantValue, Evaluation, Evaluator, Number, StaticBytes, fixed_bytes};
use crate::typed::*;
use crate::types::{BitField, Type};
use base::source::Span;
use std::borrow::Cow;

/// So many bytes cost one step to make, fill or copy.
const BYTES_PER_STEP: u64 = 8;

#[derive(Default)]
pub struct ConstantObject {
    bytes: StaticBytes,
    is_written: Vec<bool>,
    /// The `new` that made it.
    allocation: Option<Span>,
    /// It stands for a variable that belongs to the running program, and so has no bytes here.
    stands_for: Option<LocalId>,
}

impl Evaluator<'_> {
    fn new_id(&mut self) -> GlobalId {
        self.run().objects_made += 1;
        GlobalId::from_u32(u32::MAX - self.run().objects_made)
    }

    pub(super) fn make(
        &mut self,
        size: u64,
        allocation: Option<Span>,
        span: Span,
    ) -> Evaluation<GlobalId> {
        let id = self.new_id();
        self.make_at(id, size, allocation, span).map(|()| id)
    }

    pub(super) fn make_at(
        &mut self,
        id: GlobalId,
        size: u64,
        allocation: Option<Span>,
        span: Span,
    ) -> Evaluation<()> {
        self.charge(size / BYTES_PER_STEP, span)?;
        let object = ConstantObject {
            is_written: vec![false; size as usize],
            allocation,
            ..ConstantObject::default()
        };
        self.run().objects.insert(id, object);
        Ok(())
    }

    pub(super) fn stand_in(&mut self, local: LocalId) -> GlobalId {
        let id = self.new_id();
        self.run()
            .objects
            .insert(id, ConstantObject { stands_for: Some(local), ..ConstantObject::default() });
        self.run().frame.locals.insert(local, id);
        id
    }

    /// Makes an object that ends with the innermost scope.
    pub(super) fn begin(
        &mut self,
        local: Option<LocalId>,
        size: u64,
        span: Span,
    ) -> Evaluation<ConstantValue> {
        let id = self.make(size, None, span)?;
        let frame = &mut self.run().frame;
        frame.locals.extend(local.map(|local| (local, id)));
        frame.living.push((local, id));
        Ok(ConstantValue::Address(id, 0))
    }

    /// An object ends before those that were made in order to initialize it.
    pub(super) fn finish_beginning(&mut self, object: ConstantValue) {
        let living = &mut self.run().frame.living;
        if let Some(at) = living.iter().rposition(|it| ConstantValue::Address(it.1, 0) == object) {
            living[at..].rotate_left(1);
        }
    }

    pub(super) fn scope<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Evaluation<T>,
    ) -> Evaluation<T> {
        let depth = self.run().frame.living.len();
        let result = work(self)?;
        self.end_down_to(depth).map(|()| result)
    }

    pub(super) fn end_down_to(&mut self, depth: usize) -> Evaluation<()> {
        while self.run().frame.living.len() > depth
            && let Some((local, id)) = self.run().frame.living.pop()
        {
            if let Some(cleanup) = local.and_then(|it| self.unit().locals[it].cleanup.as_ref()) {
                self.value(cleanup)?;
            }
            self.run().objects.remove(&id);
        }
        Ok(())
    }

    pub(super) fn allocate(&mut self, size: &Expression, span: Span) -> Evaluation<ConstantValue> {
        let size = self.number(size)?.bits() as u64;
        Ok(ConstantValue::Address(self.make(size, Some(span), span)?, 0))
    }

    pub(super) fn free(&mut self, pointer: &Expression) -> Evaluation<ConstantValue> {
        if let ConstantValue::Address(id, offset) = self.value(pointer)?
            && self
                .run()
                .objects
                .remove(&id)
                .is_none_or(|it| it.allocation.is_none() || offset != 0)
        {
            return self.stop(pointer.span, "it deletes what its own `new` did not make");
        }
        Ok(NOTHING)
    }

    pub(super) fn check_freed(&mut self) -> Evaluation<()> {
        match self.run().objects.values().filter_map(|object| object.allocation).min() {
            Some(span) => {
                self.stop(span, "it allocates memory and does not free it before it ends")
            }
            None => Ok(()),
        }
    }

    /// The final bytes of a static object, which may point only to what will still exist.
    pub(super) fn keep(&mut self, id: GlobalId, span: Span) -> Evaluation<StaticBytes> {
        self.check_freed()?;
        let image = self.run().objects.remove(&id).unwrap_or_default().bytes;
        if image.addresses.values().any(|&(target, _)| !self.unit().globals.is_valid(target)) {
            return self.stop(span, "it holds the address of an object that is not static");
        }
        Ok(image)
    }

    /// The object that the evaluation may change at `address`, and the offset in it.
    fn own(
        &mut self,
        address: ConstantValue,
        bytes: u64,
        span: Span,
    ) -> Evaluation<(&mut ConstantObject, u64)> {
        let ConstantValue::Address(id, offset) = address else {
            return self.stop(span, "it follows a null pointer");
        };
        let (unit, object) = (self.unit(), self.run().objects.get(&id));
        let why = match (object, unit.globals.get(id)) {
            (Some(&ConstantObject { stands_for: Some(local), .. }), _) => {
                let name = unit.locals[local].name.clone().unwrap_or_default();
                format!("it uses `{name}`, whose value is not known until the program runs")
            }
            (Some(it), _) if offset < 0 || offset as u64 + bytes > it.is_written.len() as u64 => {
                "it goes outside an object".into()
            }
            (Some(_), _) => return Ok((self.run().objects.entry(id).or_default(), offset as u64)),
            (None, Some(global)) if fixed_bytes(global, 0, 0).is_some() => {
                format!("it changes `{}` or goes outside it", source_name(global))
            }
            (None, Some(global)) => {
                format!("it uses `{}`, which is not a constant", source_name(global))
            }
            (None, None) => "it uses an object whose life has ended".into(),
        };
        self.stop(span, why)
    }

    /// The bytes that may be read at `address`, the offset in them, and which of those wanted have
    /// been given a value.
    fn readable(
        &mut self,
        address: ConstantValue,
        bytes: u64,
        span: Span,
    ) -> Evaluation<(&StaticBytes, u64, Cow<'_, [bool]>)> {
        if let ConstantValue::Address(id, offset) = address
            && let Some(global) = self.unit().globals.get(id)
            && let Some((image, offset)) = fixed_bytes(global, offset, bytes)
        {
            return Ok((image, offset, vec![true; bytes as usize].into()));
        }
        let (object, offset) = self.own(address, bytes, span)?;
        Ok((&object.bytes, offset, object.is_written[offset as usize..][..bytes as usize].into()))
    }

    pub(super) fn read(
        &mut self,
        address: ConstantValue,
        object: &Expression,
    ) -> Evaluation<ConstantValue> {
        let (ty, field, span) = (&object.ty, object.bit_field(), object.span);
        let bytes = extent(ty, field);
        let (image, offset, is_written) = self.readable(address, bytes, span)?;
        let value = match field {
            _ if is_written.contains(&false) => {
                return self.stop(span, "it reads an object that has no value yet");
            }
            None => image.scalar(offset, ty),
            Some(BitField { shift, width, .. }) => {
                let (spare, bits) = (128 - width, image.read(offset, bytes) >> shift);
                let value = if ty.is_signed() {
                    (bits << spare) as i128 >> spare
                } else {
                    (bits << spare >> spare) as i128
                };
                Some(ConstantValue::Number(Number::Integer(value)))
            }
        };
        value.filter(|_| !ty.qualifiers.volatile).ok_or(span)
    }

    pub(super) fn write(
        &mut self,
        address: ConstantValue,
        field: Option<&BitField>,
        ty: &Type,
        value: ConstantValue,
        span: Span,
    ) -> Evaluation<()> {
        let bytes = extent(ty, field);
        let (object, offset) = self.own(address, bytes, span)?;
        object.is_written[offset as usize..][..bytes as usize].fill(true);
        object.bytes.set_scalar(offset, bytes, field, value).ok_or(span)
    }

    /// Evaluates `value` into the object at `address`.
    pub(super) fn put(
        &mut self,
        address: ConstantValue,
        field: Option<&BitField>,
        value: &Expression,
    ) -> Evaluation<()> {
        let Expression { kind, ty, span } = value;
        match kind {
            _ if !ty.is_aggregate() => {
                self.value(value).and_then(|it| self.write(address, field, ty, it, *span))
            }
            ExpressionKind::Construct(it) => {
                self.run().frame.temporaries.extend(it.address.map(|name| (name, address)));
                if let Some(initializer) = &it.initializer {
                    self.fill(address, ty, initializer, *span)?;
                }
                self.effects(&it.effects)
            }
            ExpressionKind::Call(callee, arguments) => {
                self.call(callee, arguments, Some(address), *span).map(drop)
            }
            ExpressionKind::Conditional(parts) => {
                let chosen = &parts[2 - usize::from(self.truth(&parts[0])?)];
                self.put(address, None, chosen)
            }
            ExpressionKind::Sequence(effects, result) => {
                self.effects(effects).and_then(|()| self.put(address, None, result))
            }
            ExpressionKind::Full(inner) => self.scope(|it| it.put(address, None, inner)),
            _ => self.value(value).and_then(|from| self.copy(address, from, ty.bytes(), *span)),
        }
    }

    pub(super) fn fill(
        &mut self,
        address: ConstantValue,
        ty: &Type,
        initializer: &Initializer,
        span: Span,
    ) -> Evaluation<()> {
        let (ConstantValue::Address(id, base), size) = (address, ty.bytes()) else {
            return Err(span);
        };
        self.charge(size / BYTES_PER_STEP, span)?;
        let (object, offset) = self.own(address, size, span)?;
        object.bytes.clear(offset, size);
        object.is_written[offset as usize..][..size as usize].fill(true);
        initializer.items.iter().try_for_each(|InitializerItem { offset, bit_field, value }| {
            self.put(ConstantValue::Address(id, base + *offset as i64), bit_field.as_ref(), value)
        })
    }

    fn copy(
        &mut self,
        to: ConstantValue,
        from: ConstantValue,
        size: u64,
        span: Span,
    ) -> Evaluation<()> {
        self.charge(size / BYTES_PER_STEP, span)?;
        let ((source, start, is_written), mut bytes) =
            (self.readable(from, size, span)?, StaticBytes::default());
        bytes.copy(0, source, start, size);
        let is_written = is_written.into_owned();
        let (object, offset) = self.own(to, size, span)?;
        object.bytes.clear(offset, size);
        object.bytes.copy(offset, &bytes, 0, size);
        object.is_written[offset as usize..][..size as usize].copy_from_slice(&is_written);
        Ok(())
    }
}

/// How many bytes a scalar lies in.
fn extent(ty: &Type, field: Option<&BitField>) -> u64 {
    field.map_or(ty.bytes(), |field| (field.shift + field.width).div_ceil(8).into())
}
