//! Overload resolution ([over.match]): which of several functions a call means.

use super::prelude::*;
use super::rank::{Conversion, UserConversions};
use super::template;
use std::cmp::Ordering;

/// How many of the functions that were considered an error lists.
const CANDIDATES_SHOWN: usize = 4;

/// Everything that one name can mean, with any template arguments that were written after it.
#[derive(Clone, Default)]
pub struct Overloads {
    pub found: Vec<Binding>,
    pub explicit: Option<Vec<template::TemplateArgument>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OverloadResult {
    One(GlobalId),
    /// No one function, but something that this scope offers.
    Ambiguous(ScopeId),
}

/// In which order the arguments are evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EvaluationOrder {
    /// The object, and then from the right, as g++ does where the standard leaves it open.
    Usual,
    /// All from the right.
    Backwards,
    Forwards,
    /// From the left, with no narrowing.
    Braced,
}

#[derive(Clone)]
pub struct CallArguments {
    pub object: Option<Expression>,
    pub arguments: Vec<Argument>,
    pub order: EvaluationOrder,
    pub span: Span,
}

impl CallArguments {
    pub fn new(arguments: Vec<Argument>, span: Span) -> CallArguments {
        CallArguments { object: None, arguments, order: EvaluationOrder::Usual, span }
    }

    pub fn on(object: Expression, arguments: Vec<Argument>, span: Span) -> CallArguments {
        CallArguments { object: Some(object), ..CallArguments::new(arguments, span) }
    }
}

/// A function that could take the arguments.
#[derive(Clone)]
pub struct Candidate {
    pub id: GlobalId,
    /// Of the object, if there is one, and then of each argument.
    pub conversions: Vec<Conversion>,
    /// Of its result, when it is chosen for that.
    pub result: Option<Conversion>,
    /// How far the operator was rewritten to suit it: `!=` as `==`, and then the operands exchanged.
    pub rewrites: u8,
}

impl Checker<'_> {
    pub(super) fn members_named(&mut self, ty: &Type, name: &str, span: Span) -> Result<Overloads> {
        self.complete(ty, span)?;
        let Some(scope) = self.members_of(ty).filter(|_| ty.is_class()) else {
            return Ok(Overloads::default());
        };
        self.declare_implicit_members(scope)?;
        Ok(Overloads { found: self.symbols.scopes.own(scope, name).to_vec(), explicit: None })
    }

    pub(super) fn candidates(
        &mut self,
        set: &Overloads,
        call: &CallArguments,
        allow: UserConversions,
    ) -> Result<Vec<Candidate>> {
        let mut viable: Vec<Candidate> = Vec::new();
        for declared in &set.found {
            let id = match declared.entity {
                Entity::Function(id) if set.explicit.is_none() => Some(id),
                Entity::Template(template) => self.deduce_call(
                    template,
                    set.explicit.as_deref().unwrap_or_default(),
                    &call.arguments,
                    call.span,
                )?,
                _ => None,
            };
            if let Some(id) = id.filter(|&id| viable.iter().all(|known| known.id != id)) {
                viable.extend(self.viable(id, call, allow)?);
            }
        }
        Ok(viable)
    }

    fn viable(
        &mut self,
        id: GlobalId,
        call: &CallArguments,
        allow: UserConversions,
    ) -> Result<Option<Candidate>> {
        let (routine, given) = (&self.cxx.routines[&id], call.arguments.len());
        let (signature, mut conversions) = (routine.signature.clone(), Vec::new());
        // A move that the compiler could not write leaves the work to the copy.
        let is_withdrawn = routine.is_deleted
            && routine.is_defaulted
            && routine.special.is_some_and(|it| it.moves());
        if given < routine.required()
            || (given > signature.parameters.len() && !signature.variadic)
            || is_withdrawn
        {
            return Ok(None);
        }
        let copied = routine.special.filter(|_| {
            routine.name.name == cxx::CONSTRUCTOR
                && call.order == EvaluationOrder::Braced
                && given == 1
        });
        let is_nested_list = copied.is_some() && matches!(call.arguments[0], Argument::List(..));
        if let Some(object) = &call.object {
            let Some(conversion) = receive(routine.receiver.as_ref(), object) else {
                return Ok(None);
            };
            conversions.push(conversion);
        }
        for (index, argument) in call.arguments.iter().enumerate() {
            conversions.push(match signature.parameters.get(index) {
                Some(ty)
                    if let Some(found) = self.rank(
                        argument,
                        ty,
                        if is_nested_list { UserConversions::Standard } else { allow },
                    )? =>
                {
                    found
                }
                Some(_) => return Ok(None),
                None => Conversion::ELLIPSIS,
            });
        }
        Ok(Some(Candidate { id, conversions, result: None, rewrites: 0 }))
    }

    /// The one that is better than each of the others.
    pub(super) fn best<'c>(&mut self, viable: &'c [Candidate]) -> Result<Option<&'c Candidate>> {
        let Some(mut best) = viable.first() else { return Ok(None) };
        for other in &viable[1..] {
            if self.is_better(other, best)? {
                best = other;
            }
        }
        for other in viable.iter().filter(|&other| !std::ptr::eq(other, best)) {
            if !self.is_better(best, other)? {
                return Ok(None);
            }
        }
        Ok(Some(best))
    }

    fn is_better(&mut self, one: &Candidate, other: &Candidate) -> Result<bool> {
        let mut orders: Vec<_> =
            one.conversions.iter().zip(&other.conversions).map(|(a, b)| a.compare(b)).collect();
        // g++ forgives an `==` that is ambiguous only with itself turned round.
        if one.id == other.id {
            orders.clear();
        }
        if orders.contains(&Ordering::Greater) || orders.contains(&Ordering::Less) {
            return Ok(!orders.contains(&Ordering::Greater));
        }
        let by_result = one
            .result
            .as_ref()
            .zip(other.result.as_ref())
            .map_or(Ordering::Equal, |(a, b)| a.compare(b));
        let [first, second] =
            [one, other].map(|it| self.cxx.routines[&it.id].origin.as_ref().map(|it| it.template));
        let by_template = match first.zip(second) {
            Some((first, second)) => self.order_templates(first, second)?,
            None => first.is_some().cmp(&second.is_some()),
        };
        Ok(by_result.then(by_template).then(one.rewrites.cmp(&other.rewrites)).is_lt())
    }

    /// `name` is what errors call the function.
    pub(super) fn resolve(
        &mut self,
        set: &Overloads,
        call: &CallArguments,
        name: &str,
    ) -> Result<GlobalId> {
        // With nothing to choose, converting each argument gives the more exact complaint.
        if let ([Binding { entity: Entity::Function(id), .. }], None) =
            (&set.found[..], &set.explicit)
        {
            return Ok(*id);
        }
        let viable = self.candidates(set, call, UserConversions::Implicit)?;
        self.best(&viable)?
            .map(|best| best.id)
            .ok_or_else(|| self.no_best(set, &viable, call, name))
    }

    pub(super) fn no_best(
        &self,
        set: &Overloads,
        viable: &[Candidate],
        call: &CallArguments,
        name: &str,
    ) -> Box<Diagnostic> {
        let describe =
            |it: &Argument| it.value().map_or("{...}".into(), |value| value.ty.to_string());
        let types = call.arguments.iter().map(describe).collect::<Vec<_>>().join(", ");
        let (amount, places): (_, Vec<_>) = match viable {
            [] => ("no", set.found.iter().map(|it| it.span).collect()),
            _ => (
                "more than one",
                viable.iter().map(|it| self.cxx.routines[&it.id].name.span).collect(),
            ),
        };
        let object = call
            .object
            .as_ref()
            .filter(|it| it.ty.qualifiers.constant)
            .map_or("", |_| " on a `const` object");
        let mut error =
            Diagnostic::error(call.span, format!("{amount} {name} can take `({types})`{object}"));
        let mut places: Vec<_> = places.into_iter().filter(|&it| !self.is_built_in(it)).collect();
        places.dedup();
        error.notes.extend(
            places.into_iter().take(CANDIDATES_SHOWN).map(|it| (it, "this is a candidate".into())),
        );
        error
    }

    pub(super) fn constructor(
        &mut self,
        ty: &Type,
        call: &CallArguments,
        allow: UserConversions,
    ) -> Result<GlobalId> {
        self.require_complete(ty, call.span)?;
        let set = self.members_named(ty, cxx::CONSTRUCTOR, call.span)?;
        let id = self.resolve(&set, call, &format!("constructor of `{}`", ty.unqualified()))?;
        self.require_implicit(id, ty, allow, call.span)?;
        Ok(id)
    }

    /// Refuses an `explicit` constructor, unless `allow` admits one.
    pub(super) fn require_implicit(
        &self,
        id: GlobalId,
        ty: &Type,
        allow: UserConversions,
        span: Span,
    ) -> Result<()> {
        let is_allowed =
            allow == UserConversions::Explicit || !self.cxx.routines[&id].traits.explicit;
        require!(
            is_allowed,
            span,
            "this constructor of `{ty}` is `explicit`, so it must be named to be used"
        );
        Ok(())
    }

    pub(super) fn can_construct(
        &mut self,
        ty: &Type,
        arguments: &[Argument],
        span: Span,
    ) -> Result<bool> {
        let set = self.members_named(ty, cxx::CONSTRUCTOR, span)?;
        Ok(!self
            .candidates(
                &set,
                &CallArguments::new(arguments.to_vec(), span),
                UserConversions::Implicit,
            )?
            .is_empty())
    }

    /// The function, of several, that a pointer or a reference of this type could be given.
    pub(super) fn overload_for(
        &mut self,
        set: &Overloads,
        to: &Type,
        span: Span,
    ) -> Result<Expression> {
        let wanted = to.without_reference().target().unwrap_or(to.without_reference());
        let Some(function) = wanted.function() else {
            return error(span, format!("a function cannot become `{to}`"));
        };
        let arguments = function.parameters.iter().map(|ty| placeholder(ty, span).into()).collect();
        let mut viable =
            self.candidates(set, &CallArguments::new(arguments, span), UserConversions::Standard)?;
        viable.retain(|it| {
            self.cxx.routines[&it.id].infers_result || self.unit.globals[it.id].ty.is_same(wanted)
        });
        match self.best(&viable)? {
            Some(best) => self.function_named(best.id, span),
            None => error(
                span,
                format!("this does not name exactly one function of the type `{wanted}`"),
            ),
        }
    }
}

/// How well an object suits a member function. Any suits a static one.
fn receive(receiver: Option<&super::routine::Receiver>, object: &Expression) -> Option<Conversion> {
    let Some(receiver) = receiver else { return Some(Conversion::default()) };
    let target = receiver.class.referred(receiver.reference.unwrap_or(Reference::Lvalue));
    let suits = match receiver.reference {
        Some(_) if is_rvalue(object) => super::rank::takes_temporaries(&target),
        reference => reference != Some(Reference::Rvalue),
    };
    let is_from_rvalue = is_rvalue(object) && receiver.reference.is_some();
    let conversion = Conversion { target: Some(target), is_from_rvalue, ..Conversion::default() };
    (suits && receiver.class.qualifiers.includes(object.ty.qualifiers)).then_some(conversion)
}
