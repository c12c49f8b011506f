//! Lists in braces given to arrays and to classes without constructors ([dcl.init.aggr]).
//!
//! C++ takes the values strictly in order, so one pass down the type flattens them.

use super::super::declarator::sized_array;
use super::super::initializer::fills;
use super::prelude::*;
use super::rank::UserConversions;
use crate::types::BitField;

type RemainingItems<'s> = &'s [ListItem];

struct Flattening {
    items: Vec<InitializerItem>,
    /// Whether the values were in braces, and not parentheses.
    is_braced: bool,
    span: Span,
}

/// A part of the object, and how far into the whole it lies.
struct Element {
    object: Expression,
    offset: u64,
}

impl Flattening {
    fn push(&mut self, slot: &Element, value: Expression) {
        let bit_field: Option<BitField> = slot.object.bit_field().cloned();
        self.items.push(InitializerItem { offset: slot.offset, bit_field, value: Rc::new(value) });
    }
}

impl Checker<'_> {
    pub(super) fn is_aggregate(&self, ty: &Type) -> bool {
        ty.is_array() || self.class(ty).is_some_and(|class| class.is_aggregate && ty.is_complete())
    }

    pub(super) fn aggregate(
        &mut self,
        ty: &Type,
        mut rest: RemainingItems,
        is_braced: bool,
        span: Span,
    ) -> Result<Expression> {
        let (address, object) = self.under_construction(ty, span);
        let mut flat = Flattening { items: Vec::new(), is_braced, span };
        let count = self.fill_parts(&Element { object, offset: 0 }, &mut rest, &mut flat)?;
        require_spent(rest, ty)?;
        let ty = match ty.as_array().filter(|_| ty.lacks_length()) {
            Some(array) => sized_array(array.element.clone(), Length::Fixed(count), span)?,
            None => ty.clone(),
        };
        let initializer =
            Some(Initializer { is_exhaustive: fills(&flat.items, &ty), items: flat.items });
        Ok(constructed(Construction { address, initializer, effects: Vec::new() }, &ty, span))
    }

    /// Gives the next values to the parts of an aggregate. For an array, says how many took one.
    fn fill_parts(
        &mut self,
        whole: &Element,
        rest: &mut RemainingItems,
        flat: &mut Flattening,
    ) -> Result<u64> {
        let (ty, span) = (&whole.object.ty, flat.span);
        let Some(array) = ty.as_array() else {
            return self.fill_members(whole, rest, flat).map(|()| 0);
        };
        let (room, mut count) = (length(ty), 0);
        let slot = |index| Element {
            object: element(&whole.object, long(index, span)),
            offset: whole.offset + index * array.element.bytes(),
        };
        while room.is_none_or(|room| count < room) && rest.first().is_some_and(|it| it.0.is_none())
        {
            let left = rest.len();
            self.fill_part(&slot(count), rest, flat)?;
            require!(rest.len() < left, span, "`{}` has no room for this value", array.element);
            count += 1;
        }
        if let Some(left) =
            room.map(|room| room - count).filter(|&left| left > 0 && ty.is_managed())
        {
            let tail = array.element.clone().array(Length::Fixed(left));
            let value = self.each_element(&tail, span, |it, ty| {
                it.list_initialize(ty, &[], UserConversions::Implicit, span)
            })?;
            flat.push(&slot(count), value);
        }
        Ok(count)
    }

    fn fill_members(
        &mut self,
        whole: &Element,
        rest: &mut RemainingItems,
        flat: &mut Flattening,
    ) -> Result<()> {
        let (ty, parts) = (&whole.object.ty, self.parts_of(&whole.object.ty));
        let is_defaulted_union = is_union(ty) && parts.iter().any(|part| part.default().is_some());
        for part in parts.iter() {
            let slot = Element {
                object: part_of(&whole.object, part),
                offset: whole.offset + part.member.offset,
            };
            let holds = |name: &Name| {
                part.entry.is_none()
                    && part.member.ty.body().is_some_and(|it| it.index.contains_key(name))
            };
            match rest.first() {
                Some((Some(entity), _)) if holds(&entity.name) => {
                    self.fill_members(&slot, rest, flat)?
                }
                Some((entity, _))
                    if entity
                        .as_ref()
                        .is_none_or(|it| Some(&it.name) == part.member.name.as_ref()) =>
                {
                    self.fill_part(&slot, rest, flat)?
                }
                Some(_) if is_union(ty) => continue,
                _ if part.default().is_some() => {
                    flat.push(&slot, self.default_value(&whole.object, part)?)
                }
                _ if is_defaulted_union => continue,
                _ if part.member.ty.is_managed() || part.member.ty.is_reference() => {
                    require!(
                        !part.member.ty.is_reference(),
                        flat.span,
                        "this gives no value to a reference in `{ty}`"
                    );
                    flat.push(
                        &slot,
                        self.list_initialize(
                            &part.member.ty,
                            &[],
                            UserConversions::Implicit,
                            flat.span,
                        )?,
                    )
                }
                _ => {}
            }
            if is_union(ty) {
                break;
            }
        }
        Ok(())
    }

    /// Gives the next value to a part or, if its braces are omitted, as many as it has room for.
    fn fill_part(
        &mut self,
        slot: &Element,
        rest: &mut RemainingItems,
        flat: &mut Flattening,
    ) -> Result<()> {
        let (ty, argument) = (&slot.object.ty, &rest[0].1);
        let is_plain_list = |it: &[(_, Argument)]| !matches!(it, [(None, Argument::Value(only))] if only.ty.is_aggregate());
        match argument {
            Argument::List(inner, _) if self.is_aggregate(ty) && is_plain_list(inner) => {
                let mut inner = &inner[..];
                self.fill_parts(slot, &mut inner, flat)?;
                require_spent(inner, ty)?;
            }
            Argument::Value(value) if self.is_aggregate(ty) && !self.fits_whole(ty, value)? => {
                return self.fill_parts(slot, rest, flat).map(drop);
            }
            _ => {
                if flat.is_braced {
                    self.narrowing(ty, argument)?;
                }
                flat.push(
                    slot,
                    self.copy_initialize(ty, argument.clone(), Purpose::Initialization)?,
                );
            }
        }
        *rest = &rest[1..];
        Ok(())
    }

    fn fits_whole(&mut self, ty: &Type, value: &Expression) -> Result<bool> {
        Ok(if ty.is_array() {
            self.literal_length(ty, value).is_some()
        } else {
            value.ty.is_class() && self.conversion(value, ty, UserConversions::Implicit)?.is_some()
        })
    }
}

fn require_spent(rest: RemainingItems, ty: &Type) -> Result<()> {
    match rest.first() {
        None => Ok(()),
        Some((Some(Identifier { name, span }), _)) => {
            error(*span, format!("`{ty}` has no member `{name}` after those already given"))
        }
        Some((_, excess)) => error(excess.span(), format!("`{ty}` has no room for this value")),
    }
}
