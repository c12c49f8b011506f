//! The [`Annotation`]s that the abstract machine asks for. In any other compilation, nothing here
//! adds anything to the IR. What is added has [`Cause::Checking`], so that it can be taken out again.

use super::function::Lowering;
use super::place::{Lvalue, member_name, scalar_class};
use super::statement::{Cleanup, MOST_PENDING_LIFETIMES};
use crate::check::size_of;
use crate::typed::Moment;
use crate::typed::{Expression, ExpressionKind, Global, LocalId};
use crate::types::{Member, Record, RecordBody, Type};
use base::flags::AutoInit;
use base::source::{Name, Span};
use ir::{Annotation, AssumedType, Cause, Op, Parts, Shape, ShapeField, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;

#[derive(Default)]
pub struct Shapes {
    /// The fields of each struct that has been asked about.
    known: FxHashMap<*const Record, Rc<[ShapeField]>>,
    pub bytes_hold_objects: bool,
}

impl Shapes {
    pub fn of_global(&mut self, global: &Global) -> Rc<Shape> {
        let mut shape = self.of(&global.ty);
        if let Some(shape) = Rc::get_mut(&mut shape).filter(|_| global.mutates) {
            (shape.constant, shape.has_constant_part) = (false, false);
        }
        shape
    }

    pub fn of(&mut self, ty: &Type) -> Rc<Shape> {
        let parts = match (ty.as_array(), ty.record()) {
            (Some(array), _) if self.bytes_hold_objects && array.element.bytes() == 1 => {
                Parts::Untyped
            }
            (Some(array), _) => Parts::Array(self.of(&array.element)),
            _ if may_alias(ty) => Parts::Untyped,
            (_, Some(record)) if record.is_union => Parts::Untyped,
            (_, Some(record)) => Parts::Struct(self.fields(record)),
            _ => Parts::Scalar(scalar_class(ty)),
        };
        // The rows of a variable-length array have no size to count by, but their elements do.
        let parts = match parts {
            Parts::Array(row) if row.size == 0 && ty.has_variable_size() => row.parts.clone(),
            parts => parts,
        };
        Rc::new(Shape {
            spelling: ty.unqualified().to_string(),
            size: ty.bytes(),
            constant: ty.qualifiers.constant,
            has_constant_part: ty.has_constant_part(),
            // A constructor and a destructor see their object without its qualifiers.
            volatile: ty.qualifiers.volatile && !ty.is_managed(),
            packed: ty.body().is_some_and(|body| {
                let is_squeezed = |it: &Rc<Member>| {
                    it.ty.align() > ty.align() || !it.offset.is_multiple_of(it.ty.align().into())
                };
                body.members.iter().filter(|it| it.bit_field.is_none()).any(is_squeezed)
            }),
            parts,
        })
    }

    fn fields(&mut self, record: &Rc<Record>) -> Rc<[ShapeField]> {
        if let Some(known) = self.known.get(&Rc::as_ptr(record)) {
            return known.clone();
        }
        let field = |member: &Rc<Member>| {
            let end = match &member.bit_field {
                Some(bits) => member.offset + u64::from((bits.shift + bits.width).div_ceil(8)),
                None => member.ty.size().map_or(u64::MAX, |size| member.offset + size),
            };
            // A bit-field shares its bytes, so no `const` of its own can be held against them.
            let ty = if member.bit_field.is_some() {
                member.ty.unqualified()
            } else {
                member.ty.clone()
            };
            ShapeField {
                name: member_name(record, member),
                offset: member.offset,
                end,
                shape: self.of(&ty),
            }
        };
        let body = record.body();
        let members = body.iter().flat_map(|body| &body.members).filter(|it| !it.is_padding());
        let fields: Rc<[ShapeField]> = members.map(field).collect();
        self.known.insert(Rc::as_ptr(record), fields.clone());
        fields
    }
}

/// The name and the fingerprint of each struct that has no tag. See [`ir::Module::untagged`].
pub fn untagged(records: &[Rc<Record>]) -> Vec<(Name, u64)> {
    let fingerprint = |record: &Rc<Record>| {
        let describe =
            |it: &Rc<Member>| (it.name.clone(), it.offset, it.ty.bytes(), scalar_class(&it.ty));
        let members: Vec<_> = record.body()?.members.iter().map(describe).collect();
        Some((record.name().into(), rustc_hash::FxBuildHasher.hash_one(members)))
    };
    records.iter().filter(|it| it.tag.is_none() && !it.is_union).filter_map(fingerprint).collect()
}

impl Lowering<'_> {
    pub fn for_checking<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let cause = std::mem::replace(&mut self.cause, Cause::Checking);
        let result = lower(self);
        self.cause = cause;
        result
    }

    /// Has the machine give the life of their block to those of its objects that have none of their own.
    pub fn begin_block(&mut self, residents: &[LocalId], scope: &Range<Moment>) {
        for &id in residents {
            let local = &self.unit.locals[id];
            // A jump fills the variables that it passes, before it reaches their block.
            let is_filled_early =
                local.name.is_some() && self.flags.auto_init != AutoInit::Uninitialized;
            let is_elsewhere = local.has_own_lifetime || self.source.result == Some(id);
            if is_elsewhere || is_filled_early || self.cleanups.len() >= MOST_PENDING_LIFETIMES {
                continue;
            }
            let slot = self.slot(id);
            self.for_checking(|it| it.at(local.span).effect(Op::LifetimeStart(slot)));
            self.cleanups.push((id, Cleanup::EndWithBlock { start: scope.start, end: scope.end }));
        }
    }

    /// A jump to a label may be the way in to those blocks.
    pub fn enter_blocks(&mut self, span: Span) {
        for (id, cleanup) in self.cleanups.clone() {
            if let Cleanup::EndWithBlock { .. } = cleanup {
                let slot = self.slot(id);
                self.mark(slot, Annotation::Entered, span);
            }
        }
    }

    pub fn annotate(&mut self, value: Value, annotation: Annotation) -> Value {
        if self.flags.checking {
            self.function.annotations.insert(value, annotation);
        }
        value
    }

    /// Says something about `value` at this point, and gives what stands for it from here on.
    pub fn mark(&mut self, value: Value, annotation: Annotation, span: Span) -> Value {
        if !self.flags.checking {
            return value;
        }
        let ty = self.function[value].ty;
        let marker = self.for_checking(|it| it.at(span).insert(Op::Opaque(value), ty));
        self.annotate(marker, annotation)
    }

    pub fn annotate_slot(&mut self, id: LocalId, slot: Value) {
        if self.flags.checking {
            let shape = self.table.shapes.of(&self.unit.locals[id].ty);
            self.annotate(slot, Annotation::Object(shape));
        }
    }

    /// A variable has received its first value, or its declaration gives it none.
    pub fn mark_ready(&mut self, id: LocalId, has_value: bool) {
        let (local, slot) = (&self.unit.locals[id], self.slot(id));
        if has_value && local.ty.has_constant_part() {
            self.mark(slot, Annotation::Initialized, local.span);
        }
        if self.flags.checking && local.ty.qualifiers.restrict {
            self.mark(slot, Annotation::PromiseBegins, local.span);
            self.cleanups.push((id, Cleanup::EndPromise));
        }
    }

    /// The value that was read from `object`, which may be a `restrict` variable.
    pub fn based_on(&mut self, object: &Expression, value: Value) -> Value {
        match object.kind {
            ExpressionKind::Local(id)
                if object.ty.qualifiers.restrict && object.ty.is_pointer() =>
            {
                let variable = Annotation::BasedOn(self.slot(id));
                self.mark(value, variable, object.span)
            }
            _ => value,
        }
    }

    /// The address of `object`, held to it if it is an array inside something larger and `pointer`
    /// is to its elements.
    pub fn confined(&mut self, object: &Expression, pointer: &Type, address: Value) -> Value {
        let Expression { kind, ty, span } = object;
        let is_inner_array = match kind {
            _ if !self.flags.checking || !ty.is_array() || !ty.is_complete() => false,
            _ if pointer.pointee().is_some_and(|target| target.is_like(ty)) => false,
            ExpressionKind::Member(whole, member) => !is_stretchable(&whole.ty, member),
            ExpressionKind::Dereference(_) => true,
            _ => false,
        };
        if !is_inner_array {
            return address;
        }
        let size = self.for_checking(|it| it.value(&size_of(ty, *span)));
        self.mark(address, Annotation::Array(size), *span)
    }

    /// The value of a pointer expression, set free if it is one of the usual ways to get from an
    /// inner array to the whole: `&grid[0][0]`, a row taken as bytes, or a cast to a struct.
    pub fn released(&mut self, pointer: &Expression, value: Value) -> Value {
        let is_released = match (&pointer.kind, pointer.ty.pointee()) {
            (ExpressionKind::Address(element), _) => match &element.kind {
                ExpressionKind::Dereference(inner) => !element.ty.is_array() && is_into_row(inner),
                _ => false,
            },
            (ExpressionKind::Convert(from), Some(target))
                if let Some(source) = from.ty.pointee() =>
            {
                let is_other = !target.is_like(source);
                is_other && (target.record().is_some() || is_into_row(from))
            }
            _ => false,
        };
        if is_released { self.mark(value, Annotation::WholeObject, pointer.span) } else { value }
    }

    /// The place of an object that is about to be read or written.
    ///
    /// The optimizer assumes nothing of an aggregate, a bit-field or a union's member, so those have
    /// no tag. gcc does, so the machine is told what they take the object for.
    pub fn accessed(&mut self, object: &Expression, is_read: bool) -> Lvalue {
        let place = self.place(object);
        let is_checked = self.flags.checking && self.flags.strict_aliasing;
        if !is_checked || self.flags.standard.is_cxx() || !is_through_typed_pointer(object) {
            return place;
        }
        let (ty, offset) = match &object.kind {
            ExpressionKind::Member(whole, member) if member.bit_field.is_some() => {
                (&whole.ty, member.offset)
            }
            _ if object.ty.is_aggregate() || place.members.is_none() => (&object.ty, 0),
            _ => return place,
        };
        let mut classes = Vec::new();
        if gather_classes(ty, &mut classes, &mut FxHashSet::default()) && !classes.is_empty() {
            let (spelling, is_read) =
                (ty.unqualified().to_string(), is_read && object.bit_field().is_none());
            let assumed_type = Rc::new(AssumedType { spelling, classes, is_read });
            let start =
                self.for_checking(|it| it.at(object.span).offset(place.address, -(offset as i64)));
            self.mark(start, Annotation::AccessedAs(assumed_type), object.span);
        }
        place
    }

    /// Evaluates the operation that a folded constant came from, if C leaves it undefined.
    pub fn expose(&mut self, constant: &Expression) {
        if let Some(culprit) = constant.culprit().filter(|_| self.flags.checking) {
            self.for_checking(|it| it.value(culprit));
        }
    }
}

fn may_alias(ty: &Type) -> bool {
    ty.may_alias || ty.body().is_some_and(|body| body.may_alias)
}

/// Whether an lvalue begins at a pointer, with no `may_alias` on the way from there.
fn is_through_typed_pointer(mut object: &Expression) -> bool {
    while !may_alias(&object.ty) {
        object = match &object.kind {
            ExpressionKind::Member(whole, _) => whole,
            ExpressionKind::Dereference(pointer) => match addressed(pointer) {
                Some(outer) if outer.ty.is_array() => outer,
                _ => return addressed(pointer).is_none_or(|outer| !may_alias(&outer.ty)),
            },
            _ => return false,
        };
    }
    false
}

fn addressed(pointer: &Expression) -> Option<&Expression> {
    match &pointer.kind {
        ExpressionKind::Offset(base, _) => addressed(base),
        ExpressionKind::Address(object) => Some(object),
        _ => None,
    }
}

/// Adds those of the scalars in `ty`, or gives `false` if one of them may access anything.
fn gather_classes(
    ty: &Type,
    classes: &mut Vec<&'static str>,
    seen: &mut FxHashSet<*const RecordBody>,
) -> bool {
    let ty = ty.innermost_element();
    let Some(body) = ty.body() else {
        return scalar_class(ty).map(|class| classes.push(class)).is_some();
    };
    let mut members = body.members.iter().filter(|it| !it.is_padding());
    !may_alias(ty)
        && (!seen.insert(Rc::as_ptr(&body))
            || members.all(|it| gather_classes(&it.ty, classes, seen)))
}

/// Whether a member is a last array of one element or none, which stood for a flexible array
/// member before C had those.
fn is_stretchable(record: &Type, member: &Rc<Member>) -> bool {
    let is_last =
        |body: Rc<RecordBody>| body.members.last().is_some_and(|last| Rc::ptr_eq(last, member));
    let is_short =
        member.ty.as_array().is_some_and(|array| member.ty.bytes() <= array.element.bytes());
    member.ty.bytes() == 0 || (is_short && record.body().is_some_and(is_last))
}

/// Whether a pointer is to an element of a row of an array of arrays.
fn is_into_row(pointer: &Expression) -> bool {
    match &pointer.kind {
        ExpressionKind::Offset(base, _) => is_into_row(base),
        ExpressionKind::Address(row) => {
            row.ty.is_array() && matches!(row.kind, ExpressionKind::Dereference(_))
        }
        _ => false,
    }
}
