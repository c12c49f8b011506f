//! Initializers (C17 6.7.9), flattened to a list of values at offsets.
//!
//! Each pair of braces has a cursor: the path from its object down to the part that the next value
//! goes to. A designator sets the path, omitted braces deepen it, and each value moves it on.

use super::conversion::{Purpose, convert};
use super::declaration::InitialValue;
use super::declarator::sized_array;
use super::{Checker, error, require, supported};
use crate::syntax::{self, Designator, InitializerList};
use crate::typed::*;
use crate::types::{BitField, Integer, Length, Record, Type};
use crate::{constant, limits};
use base::diagnostic::Result;
use base::source::Span;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

/// An automatic object with more constant items than this is copied from a read-only one.
const MOST_SEPARATE_STORES: usize = 32;

/// A part of the object that is being initialized.
#[derive(Clone)]
struct Subobject {
    ty: Type,
    offset: u64,
    bit_field: Option<BitField>,
}

impl Subobject {
    fn of(item: &InitializerItem) -> Subobject {
        Subobject {
            ty: item.value.ty.clone(),
            offset: item.offset,
            bit_field: item.bit_field.clone(),
        }
    }

    fn bits(&self) -> Range<u64> {
        let start = self.offset * 8 + self.bit_field.as_ref().map_or(0, |it| it.shift.into());
        match &self.bit_field {
            Some(field) => start..start + u64::from(field.width),
            None if self.ty.lacks_length() => start..u64::MAX,
            None => start..start + self.ty.bytes() * 8,
        }
    }
}

/// One step of a cursor's path.
struct CursorStep {
    whole: Subobject,
    index: u64,
}

impl CursorStep {
    /// The part at the index, moving past unnamed bit-fields. `None` once past the end.
    fn part(&mut self) -> Option<Subobject> {
        let Subobject { ty, offset, .. } = &self.whole;
        if let Some(array) = ty.as_array() {
            let offset = offset + self.index * array.element.bytes();
            let is_past = matches!(array.length, Length::Fixed(length) if self.index >= length);
            return (!is_past).then(|| Subobject {
                ty: array.element.clone(),
                offset,
                bit_field: None,
            });
        }
        let body = ty.body()?;
        let mut members = body.members.iter().enumerate().skip(self.index as usize);
        let (index, member) = members.find(|(_, member)| !member.is_padding())?;
        self.index = index as u64;
        let bit_field = member.bit_field.clone();
        Some(Subobject { ty: member.ty.clone(), offset: offset + member.offset, bit_field })
    }

    fn advance(&mut self) {
        let is_union = self.whole.ty.record().is_some_and(|record| record.is_union);
        self.index = if is_union { u64::MAX } else { self.index + 1 };
    }
}

/// The items so far. A later one cancels the earlier ones that it covers.
#[derive(Default)]
struct Items {
    in_order: Vec<Option<InitializerItem>>,
    /// The first bit and the position of each item that still stands.
    by_start: BTreeSet<(u64, usize)>,
    /// Which member of each union was last given a value.
    active: FxHashMap<(u64, *const Record), u64>,
    has_overlaps: bool,
    repeated: u64,
    /// Inside the outermost pair.
    open_braces: u32,
}

impl Items {
    fn cancel(
        &mut self,
        part: &Subobject,
        mut is_meant: impl FnMut(&InitializerItem) -> bool,
        starts: Range<u64>,
    ) {
        let end = part.bits().end;
        let cancelled = self.by_start.extract_if((starts.start, 0)..(starts.end, 0), |&(_, at)| {
            let slot = &mut self.in_order[at];
            slot.take_if(|item| Subobject::of(item).bits().end <= end && is_meant(item)).is_some()
        });
        cancelled.for_each(drop);
    }

    fn clear(&mut self, part: &Subobject) {
        self.cancel(part, |_| true, part.bits());
    }

    fn push(&mut self, item: InitializerItem) {
        let part = Subobject::of(&item);
        let start = part.bits().start;
        self.clear(&part);
        let before = self.by_start.range(..(start + 1, 0)).next_back();
        let before = before.and_then(|&(_, at)| self.in_order[at].as_ref());
        self.has_overlaps |= before.is_some_and(|item| Subobject::of(item).bits().end > start);
        self.by_start.insert((start, self.in_order.len()));
        self.in_order.push(Some(item));
    }

    fn set(&mut self, part: &Subobject, value: Expression) {
        if let ExpressionKind::Load(object) = &value.kind
            && let ExpressionKind::CompoundLiteral(_, literal) = &object.kind
            && object.ty.size() == value.ty.size()
            && part.bit_field.is_none()
        {
            self.clear(part);
            for item in &literal.items {
                self.push(InitializerItem { offset: part.offset + item.offset, ..item.clone() });
            }
        } else {
            let bit_field = part.bit_field.clone();
            self.push(InitializerItem { offset: part.offset, bit_field, value: Rc::new(value) });
        }
    }

    /// Notes that a value is about to go inside a record. As in gcc, that cancels a value given to
    /// the record as a whole, and those given to a union's other members.
    fn enter(&mut self, level: &CursorStep) {
        let whole = &level.whole;
        let Some(record) = whole.ty.record() else { return };
        let start = whole.bits().start;
        self.cancel(whole, |item| item.value.ty.is_like(&whole.ty), start..start + 1);
        let key = (whole.offset, Rc::as_ptr(record));
        if record.is_union && self.active.insert(key, level.index) != Some(level.index) {
            self.clear(whole);
        }
    }
}

/// A range designator: how many more elements it has, and how far apart they are.
struct Repeat {
    count: u64,
    stride: u64,
}

impl Checker<'_> {
    /// Gives the initializer, and the type with its length if the initializer decides that.
    pub(super) fn initializer(
        &mut self,
        ty: &Type,
        given: InitialValue,
    ) -> Result<(Type, Initializer)> {
        let (whole, mut items) =
            (Subobject { ty: ty.clone(), offset: 0, bit_field: None }, Items::default());
        let (length, span) = match given {
            InitialValue::List(list) => (self.braces(&whole, list, &mut items)?, list.span),
            InitialValue::Checked(value) => {
                (self.unbraced(&whole, value.clone(), &mut items)?, value.span)
            }
            InitialValue::Expression(value) => {
                let checked = self.expression(value)?;
                (self.unbraced(&whole, checked, &mut items)?, value.span)
            }
        };
        let ty = match ty.as_array().filter(|_| ty.lacks_length()) {
            Some(array) => sized_array(array.element.clone(), Length::Fixed(length), span)?,
            None => ty.clone(),
        };
        let has_overlaps = items.has_overlaps;
        let items: Vec<_> = items.in_order.into_iter().flatten().collect();
        let is_exhaustive = !has_overlaps && fills(&items, &ty);
        Ok((ty, Initializer { items, is_exhaustive }))
    }

    pub(super) fn local_initializer(
        &mut self,
        id: LocalId,
        given: InitialValue,
    ) -> Result<Initializer> {
        let (ty, initializer) = self.initializer(&self.unit.locals[id].ty.clone(), given)?;
        let (size, span) = (ty.bytes(), self.unit.locals[id].span);
        self.unit.locals[id].ty = ty.clone();
        self.unit.locals[id].sees_itself =
            self.unit.locals[id].address_taken && self.language.rules().initializers_see_old_values;
        let items = &initializer.items;
        if let Some(item) = items.iter().find(|item| Subobject::of(item).bits().end > size * 8) {
            return error(
                item.value.span,
                "only a static object's flexible array can be initialized",
            );
        }
        Ok(self.tabulated(initializer, &ty, span))
    }

    /// The same initializer, as one copy from a read-only object if that is shorter.
    pub(super) fn tabulated(
        &mut self,
        initializer: Initializer,
        ty: &Type,
        span: Span,
    ) -> Initializer {
        let (items, size) = (&initializer.items, ty.bytes());
        if items.len() > MOST_SEPARATE_STORES
            && size <= 16 * items.len() as u64
            && let Ok(image) = constant::image(&self.unit, &initializer)
        {
            let source = ExpressionKind::Global(self.read_only(ty.clone(), image, span));
            let copy =
                ExpressionKind::Load(Box::new(Expression::new(source, ty.unqualified(), span)));
            return Initializer::of(Expression::new(copy, ty.unqualified(), span));
        }
        initializer
    }

    /// Gives `value` to the whole of `part`. For an array, gives the length that it calls for.
    fn unbraced(&mut self, part: &Subobject, value: Expression, items: &mut Items) -> Result<u64> {
        let Some(array) = part.ty.as_array() else {
            let value = self.load(value)?;
            items.set(part, self.convert_for(Purpose::Initialization, value, &part.ty)?);
            return Ok(0);
        };
        let (ty, span) = (&part.ty, value.span);
        let Some(given) = self.literal_length(ty, &value) else {
            return error(
                span,
                format!("the array `{ty}` needs values in braces, not `{}`", value.ty),
            );
        };
        let room = if let Length::Fixed(room) = array.length { room } else { given };
        if given > room + 1 {
            self.warnings.warn(span, format!("this is too long for `{ty}`, so its end is dropped"));
        }
        let copied = array.element.unqualified().array(Length::Fixed(given.min(room)));
        items.clear(part);
        items.set(part, Expression::new(ExpressionKind::Load(Box::new(value)), copied, span));
        Ok(given)
    }

    /// The length of `value`, if it is a string or compound literal that can fill the array `ty`.
    pub(super) fn literal_length(&self, ty: &Type, value: &Expression) -> Option<u64> {
        let is_literal = match value.kind {
            ExpressionKind::Global(id) => self.unit.globals[id].name.is_none(),
            ExpressionKind::CompoundLiteral(..) => true,
            _ => false,
        };
        let (wanted, given) = (&ty.as_array()?.element, value.ty.as_array()?);
        let is_character = |ty: &Type| ty.integer().is_some_and(|it| it.width() == 8);
        let suits = wanted.is_like(&given.element)
            || (is_character(wanted) && is_character(&given.element));
        if let (Length::Fixed(length), true) = (given.length, is_literal && suits) {
            Some(length)
        } else {
            None
        }
    }

    /// Checks one pair of braces. For an array, gives the length that they call for.
    fn braces(
        &mut self,
        whole: &Subobject,
        list: &InitializerList,
        items: &mut Items,
    ) -> Result<u64> {
        items.clear(whole);
        if !whole.ty.is_aggregate() {
            return self.scalar_braces(whole, list, items);
        }
        if let [(designators, syntax::Initializer::Expression(only))] = &list.items[..]
            && designators.is_empty()
            && let syntax::ExpressionKind::String(_) = only.without_parentheses().kind
            && let string = self.expression(only)?
            && self.literal_length(&whole.ty, &string).is_some()
        {
            return self.unbraced(whole, string, items);
        }
        let (mut path, mut length) = (vec![CursorStep { whole: whole.clone(), index: 0 }], 0);
        let mut has_warned = false;
        for (designators, initializer) in &list.items {
            let repeats = self.designate(&mut path, designators, items)?;
            let first = items.in_order.len();
            match next_part(&mut path) {
                Some(part) => {
                    length = length.max(path[0].index + 1);
                    let filled = self.fill(&mut path, part, initializer, items)?;
                    require_room(&path, &filled, items, initializer.span())?;
                    repeat(filled, first, &repeats, items, initializer.span())?;
                    if let Some(last) = path.last_mut() {
                        last.advance();
                    }
                }
                None if std::mem::replace(&mut has_warned, true) => {}
                None => self.warn_of_excess(&whole.ty, initializer.span()),
            }
        }
        Ok(length)
    }

    fn scalar_braces(
        &mut self,
        part: &Subobject,
        list: &InitializerList,
        items: &mut Items,
    ) -> Result<u64> {
        let ty = &part.ty;
        if let Some((_, excess)) = list.items.get(1) {
            self.warn_of_excess(ty, excess.span());
        }
        let value = match list.items.first() {
            None => convert(Expression::integer(0, Integer::Int, list.span), ty.unqualified()),
            Some((designators, _)) if !designators.is_empty() => {
                return error(list.span, format!("`{ty}` has no members or elements to designate"));
            }
            Some((_, syntax::Initializer::List(inner))) => return self.braces(part, inner, items),
            Some((_, syntax::Initializer::Expression(value))) => self.expression(value)?,
        };
        self.unbraced(part, value, items)
    }

    fn warn_of_excess(&mut self, ty: &Type, span: Span) {
        self.warnings.warn(span, format!("`{ty}` has no room for this value, so it is dropped"));
    }

    /// Points the cursor at what the designators name, or for a range at its last element.
    fn designate(
        &mut self,
        path: &mut Vec<CursorStep>,
        designators: &[Designator],
        items: &mut Items,
    ) -> Result<Vec<Repeat>> {
        let mut repeats = Vec::new();
        if designators.is_empty() {
            return Ok(repeats);
        }
        let mut whole = path[0].whole.clone();
        path.clear();
        for designator in designators {
            let indices = match designator {
                Designator::Member(name) => {
                    self.member_path(&whole.ty, name)?.iter().map(|step| step.0 as u64).collect()
                }
                Designator::Index(range) => {
                    vec![self.designated_index(&whole.ty, range, &mut repeats)?]
                }
            };
            for index in indices {
                let mut level = CursorStep { whole: whole.clone(), index };
                whole = level.part().unwrap_or(whole);
                items.enter(&level);
                path.push(level);
            }
        }
        Ok(repeats)
    }

    fn designated_index(
        &mut self,
        ty: &Type,
        range: &syntax::Range,
        repeats: &mut Vec<Repeat>,
    ) -> Result<u64> {
        let span = range.first.span;
        let Some(array) = ty.as_array() else {
            return error(
                span,
                format!("`{ty}` is not an array, so it has no element to designate"),
            );
        };
        let (first, last) = self.range(range, "a designator's index")?;
        let stride = array.element.bytes();
        let length = match array.length {
            Length::Fixed(length) => length,
            _ => limits::TYPE_BYTES / 2 / stride.max(1),
        };
        require!(first <= last, span, "this range is empty");
        require!(first >= 0, span, "the index {first} is outside `{ty}`");
        require!(last < length.into(), span, "the index {last} is outside `{ty}`");
        repeats.push(Repeat { count: (last - first) as u64, stride });
        Ok(last as u64)
    }

    /// Gives an initializer to `part` or, if its braces are omitted, to the first thing inside it
    /// that can take it. Returns which.
    fn fill(
        &mut self,
        path: &mut Vec<CursorStep>,
        mut part: Subobject,
        initializer: &syntax::Initializer,
        items: &mut Items,
    ) -> Result<Subobject> {
        if let Some(level) = path.last() {
            items.enter(level);
        }
        let value = match initializer {
            syntax::Initializer::List(list) => {
                items.open_braces += 1;
                self.braces(&part, list, items)?;
                items.open_braces -= 1;
                return Ok(part);
            }
            syntax::Initializer::Expression(value) => self.expression(value)?,
        };
        while part.ty.is_aggregate()
            && !(value.ty.record().is_some() && part.ty.is_like(&value.ty))
            && self.literal_length(&part.ty, &value).is_none()
        {
            let mut level = CursorStep { whole: part, index: 0 };
            let Some(inner) = level.part() else {
                self.warn_of_excess(&level.whole.ty, value.span);
                return Ok(level.whole);
            };
            items.enter(&level);
            path.push(level);
            part = inner;
        }
        self.unbraced(&part, value, items).map(|_| part)
    }
}

/// Whether items that do not overlap give a value to every byte of `ty` that is not padding.
pub fn fills(items: &[InitializerItem], ty: &Type) -> bool {
    items.iter().all(|item| item.bit_field.is_none())
        && items.iter().map(|item| item.value.ty.data_bytes()).sum::<u64>() == ty.data_bytes()
}

/// The part that the cursor is at, once it has left every level that is full.
fn next_part(path: &mut Vec<CursorStep>) -> Option<Subobject> {
    loop {
        let part = path.last_mut()?.part();
        if part.is_some() || path.len() == 1 {
            return part;
        }
        path.pop();
        path.last_mut()?.advance();
    }
}

/// Only the outermost object can grow to hold the elements of a flexible array member.
fn require_room(path: &[CursorStep], filled: &Subobject, items: &Items, span: Span) -> Result<()> {
    let parts = path.iter().map(|level| &level.whole).chain([filled]);
    let mut inner = parts.skip(if items.open_braces == 0 { 2 } else { 1 });
    require!(
        !inner.any(|part| part.ty.lacks_length()),
        span,
        "a flexible array inside another object cannot be initialized"
    );
    Ok(())
}

/// Copies the items from position `first` on, which filled `part`, to the rest of their ranges.
fn repeat(
    part: Subobject,
    first: usize,
    repeats: &[Repeat],
    items: &mut Items,
    span: Span,
) -> Result<()> {
    if repeats.iter().all(|repeat| repeat.count == 0) {
        return Ok(());
    }
    let model: Vec<InitializerItem> = items.in_order[first..].iter().flatten().cloned().collect();
    let copies =
        repeats.iter().fold(1u64, |copies, repeat| copies.saturating_mul(repeat.count + 1));
    items.repeated =
        items.repeated.saturating_add(copies.saturating_mul(model.len().max(1) as u64));
    let limit = limits::REPEATED_ELEMENTS;
    supported!(
        items.repeated <= limit,
        span,
        "ranges here set more than {limit} elements, asif's limit"
    );
    let mut distances = vec![0];
    for Repeat { count, stride } in repeats {
        let outer = distances.into_iter();
        distances =
            outer.flat_map(|from| (0..=*count).map(move |step| from + step * stride)).collect();
    }
    for distance in distances.into_iter().skip(1) {
        items.clear(&Subobject { offset: part.offset - distance, ..part.clone() });
        for item in &model {
            items.push(InitializerItem { offset: item.offset - distance, ..item.clone() });
        }
    }
    Ok(())
}
