//! Whether an argument converts to a parameter, and how good that conversion is ([over.best.ics]).
//!
//! Nothing here builds a conversion. [`super::initialize`] does, once a function has been chosen.

use super::overload::{CallArguments, OverloadResult};
use super::prelude::*;
use std::cmp::Ordering;

/// Which of a class's own conversions may take part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UserConversions {
    /// None, because one is being used already.
    Standard,
    Implicit,
    Explicit,
}

/// The best comes first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    #[default]
    Exact,
    /// From an enum to the type that it is declared to be stored as.
    Underlying,
    Promotion,
    Conversion,
    PointerToBool,
    Ellipsis,
}

#[derive(Clone, Default)]
pub struct Conversion {
    /// The constructor or conversion function that comes first.
    pub via: Option<OverloadResult>,
    /// That of the standard conversion that comes last.
    pub rank: Rank,
    /// The parameter's type, where two may differ only in qualifiers or in the kind of reference.
    pub target: Option<Type>,
    /// Whether an rvalue reference would be the better one.
    pub is_from_rvalue: bool,
    /// From braces to a `std::initializer_list`, which is better than to anything else.
    pub makes_a_list: bool,
}

impl Conversion {
    pub const ELLIPSIS: Conversion = Conversion {
        via: None,
        rank: Rank::Ellipsis,
        target: None,
        is_from_rvalue: false,
        makes_a_list: false,
    };

    /// Less is better.
    pub fn compare(&self, other: &Conversion) -> Ordering {
        let class =
            |it: &Conversion| (!it.makes_a_list, it.rank == Rank::Ellipsis, it.via.is_some());
        if class(self) != class(other) || self.via != other.via {
            return class(self).cmp(&class(other));
        }
        let Some((first, second)) = self.target.as_ref().zip(other.target.as_ref()) else {
            return self.rank.cmp(&other.rank);
        };
        let by_kind = match first.reference().zip(second.reference()) {
            Some((first, second)) if self.is_from_rvalue && other.is_from_rvalue => {
                second.cmp(&first)
            }
            _ => Ordering::Equal,
        };
        let by_qualifiers = |first: Option<&Type>, second: Option<&Type>| match first.zip(second) {
            Some((first, second)) => second.qualifies_to(first).cmp(&first.qualifies_to(second)),
            None => Ordering::Equal,
        };
        let referents = [first, second].map(|ty| ty.pointee().filter(|_| ty.is_reference()));
        (self.rank.cmp(&other.rank))
            .then(by_qualifiers(
                first.without_reference().target(),
                second.without_reference().target(),
            ))
            .then(by_kind)
            .then(by_qualifiers(referents[0], referents[1]))
    }
}

pub fn takes_temporaries(reference: &Type) -> bool {
    reference.reference() == Some(Reference::Rvalue)
        || reference.without_reference().qualifiers == Qualifiers::CONST
}

/// Whether a reference to `target` can refer to the value itself, and not to a converted copy.
pub fn binds_directly(value: &Expression, target: &Type) -> bool {
    value.ty.is_same_unqualified(target) && value.bit_field().is_none()
}

fn is_null_constant(value: &Expression) -> bool {
    let is_literal = matches!(value.ty.kind, types::TypeKind::Integer(it) if it >= Integer::Int);
    value.ty.role == PointerRole::Null || (is_literal && value.as_integer() == Some(0))
}

/// The rank of the standard conversion of a value to a scalar ([conv]).
fn standard(value: &Expression, to: &Type, allow: UserConversions) -> Option<Rank> {
    let from = value.ty.decayed();
    let promoted = from.enum_promotion().map_or(from.promoted_argument(), Type::from);
    Some(match (from.target(), to.target()) {
        _ if from.is_same_unqualified(to) => Rank::Exact,
        _ if from.is_scoped_enum() || to.is_enum() => return None,
        _ if from.is_arithmetic() && to.is_arithmetic() => match () {
            _ if from.is_enum() && from.integer() == to.integer() && from.bytes() < 4 => {
                Rank::Underlying
            }
            _ if promoted.is_same_unqualified(to) => Rank::Promotion,
            _ => Rank::Conversion,
        },
        (Some(from), Some(to)) if from.qualifies_to(to) => Rank::Exact,
        (Some(from), Some(to))
            if to.is_void() && !from.is_function() && to.qualifiers.includes(from.qualifiers) =>
        {
            Rank::Conversion
        }
        (Some(_), _) if to.is_bool() => Rank::PointerToBool,
        _ if to.is_pointer() && is_null_constant(value) => Rank::Conversion,
        _ if to.is_bool()
            && from.role == PointerRole::Null
            && allow == UserConversions::Explicit =>
        {
            Rank::PointerToBool
        }
        _ => return None,
    })
}

impl Checker<'_> {
    pub(super) fn rank(
        &mut self,
        argument: &Argument,
        to: &Type,
        allow: UserConversions,
    ) -> Result<Option<Conversion>> {
        let exact =
            Conversion { target: Some(to.clone()), is_from_rvalue: true, ..Conversion::default() };
        let (items, span) = match argument {
            Argument::Value(value) => return self.conversion(value, to, allow),
            Argument::Overloads(set, span) => {
                return Ok(self
                    .unevaluated(|it| it.overload_for(set, to, *span))
                    .ok()
                    .map(|_| exact));
            }
            Argument::List(items, span) => (items, *span),
        };
        let target = to.without_reference();
        if let [(None, Argument::Value(only))] = &items[..]
            && (target.is_scalar()
                || (only.ty.is_same_unqualified(target) && allow != UserConversions::Standard))
        {
            return self.conversion(only, to, allow);
        }
        if let Some(element) = self.list_element(to) {
            return self.rank_list(&element, items);
        }
        // The one way to know whether a list suits a class is to try it.
        let suits = (allow != UserConversions::Standard || !target.is_class())
            && self
                .unevaluated(|it| it.list_initialize(to, items, UserConversions::Implicit, span))
                .is_ok();
        let via =
            self.members_of(target).filter(|_| target.is_class()).map(OverloadResult::Ambiguous);
        Ok(suits.then_some(Conversion { via, ..exact }))
    }

    pub(super) fn conversion(
        &mut self,
        value: &Expression,
        to: &Type,
        allow: UserConversions,
    ) -> Result<Option<Conversion>> {
        let target = to.without_reference();
        let is_related = value.ty.is_same_unqualified(target);
        let by = |rank, is_from_rvalue| Conversion {
            via: None,
            rank,
            target: Some(to.clone()),
            is_from_rvalue,
            makes_a_list: false,
        };
        if to.is_reference() && is_related {
            let suits = match category(value) {
                _ if target.is_function() => true,
                Some(Reference::Lvalue) if value.bit_field().is_none() => {
                    to.reference() == Some(Reference::Lvalue)
                }
                _ => takes_temporaries(to),
            };
            let keeps_qualifiers = target.qualifiers.includes(value.ty.qualifiers);
            return Ok((suits && keeps_qualifiers).then(|| by(Rank::Exact, is_rvalue(value))));
        } else if is_related {
            return Ok(Some(by(Rank::Exact, true)).filter(|_| !target.is_void()));
        } else if value.ty.is_class() || target.is_class() {
            return if allow == UserConversions::Standard {
                Ok(None)
            } else {
                self.user_conversion(value, to, allow)
            };
        } else if !target.is_scalar() || (to.is_reference() && !takes_temporaries(to)) {
            return Ok(None);
        }
        // Like g++, let a string literal go to `char *`.
        let is_literal = matches!(value.kind, ExpressionKind::Global(id) if self.unit.globals[id].name.is_none());
        let is_tolerated =
            is_literal && value.ty.unqualified().decayed().is_same_unqualified(target);
        Ok(standard(value, target, allow)
            .or(is_tolerated.then_some(Rank::Conversion))
            .map(|rank| by(rank, true)))
    }

    /// A conversion by a constructor of the target or a conversion function of the source.
    fn user_conversion(
        &mut self,
        value: &Expression,
        to: &Type,
        allow: UserConversions,
    ) -> Result<Option<Conversion>> {
        let (target, span) = (to.without_reference(), value.span);
        let mut viable = Vec::new();
        if target.is_class() && (!to.is_reference() || takes_temporaries(to)) {
            let constructors = self.members_named(target, cxx::CONSTRUCTOR, span)?;
            let call = CallArguments::new(vec![value.clone().into()], span);
            for mut candidate in self.candidates(&constructors, &call, UserConversions::Standard)? {
                candidate.result = self.conversion(
                    &placeholder(&target.unqualified(), span),
                    to,
                    UserConversions::Standard,
                )?;
                viable.extend(
                    (!self.cxx.routines[&candidate.id].traits.explicit).then_some(candidate),
                );
            }
        }
        let functions = self.members_named(&value.ty, cxx::CONVERSION, span)?;
        for mut candidate in self.candidates(
            &functions,
            &CallArguments::on(value.clone(), Vec::new(), span),
            UserConversions::Standard,
        )? {
            let routine = &self.cxx.routines[&candidate.id];
            let (result, is_explicit) =
                (placeholder(&routine.signature.result, span), routine.traits.explicit);
            if !is_explicit
                || (allow == UserConversions::Explicit && result.ty.is_same_unqualified(target))
            {
                candidate.result = self.conversion(&result, to, UserConversions::Standard)?;
                viable.extend(candidate.result.is_some().then_some(candidate));
            }
        }
        Ok(match self.best(&viable)? {
            _ if viable.is_empty() => None,
            Some(best) => best
                .result
                .clone()
                .map(|second| Conversion { via: Some(OverloadResult::One(best.id)), ..second }),
            None => Some(Conversion {
                via: Some(OverloadResult::Ambiguous(GLOBAL)),
                ..Conversion::default()
            }),
        })
    }
}
