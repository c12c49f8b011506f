//! Value categories, temporaries, and small builders of the typed tree.
//!
//! An expression never has a reference type. A glvalue is a designator, and it is an xvalue if it
//! is a temporary or was reached through an rvalue reference. An assignment stays the value that C
//! makes it until something needs its object.

use super::super::operator::{arithmetic, choice};
use super::class::DataMember;
use super::prelude::*;

/// The kind of reference that an expression is the referent of. A prvalue has none.
pub fn category(expression: &Expression) -> Option<Reference> {
    use ExpressionKind::*;
    match &expression.kind {
        _ if expression.ty.is_function() => Some(Reference::Lvalue),
        Dereference(pointer) => Some(pointer.ty.reference().unwrap_or(Reference::Lvalue)),
        Member(whole, _) => Some(category(whole).unwrap_or(Reference::Rvalue)),
        Materialize(..) => Some(Reference::Rvalue),
        Sequence(_, result) => category(result),
        Update(update) if update.yields_previous => None,
        Local(_) | Global(_) | Assign(..) | Update(_) => Some(Reference::Lvalue),
        _ => None,
    }
}

pub fn is_rvalue(expression: &Expression) -> bool {
    category(expression) != Some(Reference::Lvalue)
}

pub fn is_union(ty: &Type) -> bool {
    ty.record().is_some_and(|record| record.is_union)
}

pub fn length(ty: &Type) -> Option<u64> {
    if let Length::Fixed(length) = ty.as_array()?.length { Some(length) } else { None }
}

/// The place of an access that no text spells.
pub fn unspelled(span: Span) -> Span {
    Span { end: span.start, ..span }
}

pub fn long(value: u64, span: Span) -> Expression {
    Expression::integer(value.into(), Integer::Long, span)
}

pub fn nothing(span: Span) -> Expression {
    convert(long(0, span), Type::void())
}

/// The bytes of an object, as a value.
pub fn read(object: Expression) -> Expression {
    let (ty, span) = (object.ty.unqualified(), object.span);
    Expression::new(ExpressionKind::Load(Box::new(object)), ty, span)
}

/// What a pointer or a reference leads to.
pub fn referent(pointer: Expression, span: Span) -> Expression {
    let ty = pointer.ty.pointee().expect("it points").clone();
    Expression::new(ExpressionKind::Dereference(Box::new(pointer)), ty, span)
}

/// What a call or a cast of this declared type gives: the referent, if the type is a reference.
pub fn outcome(value: Expression) -> Expression {
    let span = value.span;
    if value.ty.is_reference() { referent(value, span) } else { value }
}

/// What naming a variable or a member gives. A reference, of either kind, is an lvalue.
pub fn entity(stored: Expression) -> Expression {
    let span = stored.span;
    if !stored.ty.is_reference() {
        return stored;
    }
    let pointer = read(Expression { span: unspelled(span), ..stored });
    referent(Expression { ty: Type { role: PointerRole::Plain, ..pointer.ty }, ..pointer }, span)
}

/// An expression that has only a type and a category, for asking what could be done with one.
pub fn placeholder(ty: &Type, span: Span) -> Expression {
    outcome(Expression::new(ExpressionKind::Temporary(TemporaryId::from_u32(0)), ty.clone(), span))
}

pub fn initialize(object: Expression, value: Expression) -> Expression {
    let span = object.span;
    Expression::new(
        ExpressionKind::Initialize(Box::new(object), Box::new(value)),
        Type::void(),
        span,
    )
}

/// An expression, and then the end of its temporaries.
pub fn whole(expression: Expression) -> Expression {
    let (ty, span) = (expression.ty.clone(), expression.span);
    Expression::new(ExpressionKind::Full(Box::new(expression)), ty, span)
}

pub fn constructed(construction: Construction, ty: &Type, span: Span) -> Expression {
    Expression::new(ExpressionKind::Construct(Box::new(construction)), ty.unqualified(), span)
}

/// The storage of a member. For a reference, that is the pointer.
pub fn part_of(object: &Expression, part: &DataMember) -> Expression {
    into_part(object.clone(), part)
}

pub fn into_part(object: Expression, part: &DataMember) -> Expression {
    let mut inherited = object.ty.qualifiers;
    inherited.constant &= !part.is_mutable();
    let (member, span) = (&part.member, object.span);
    let ty =
        if member.ty.is_reference() { member.ty.clone() } else { member.ty.qualified(inherited) };
    Expression::new(ExpressionKind::Member(Box::new(object), member.clone()), ty, span)
}

pub fn element(array: &Expression, index: Expression) -> Expression {
    let (ty, span) = (array.ty.decayed(), array.span);
    let stride = long(ty.pointee().map_or(0, Type::bytes), span);
    let first = Expression::new(ExpressionKind::Address(Box::new(array.clone())), ty.clone(), span);
    let bytes = arithmetic(BinaryOperator::Multiply, index, stride, span);
    referent(
        Expression::new(ExpressionKind::Offset(Box::new(first), Box::new(bytes)), ty, span),
        span,
    )
}

impl Checker<'_> {
    pub(super) fn local(&mut self, id: LocalId, span: Span) -> Expression {
        self.warnings.usage[id].is_mentioned = true;
        entity(Expression::new(ExpressionKind::Local(id), self.unit.locals[id].ty.clone(), span))
    }

    pub(super) fn global(&self, id: GlobalId, span: Span) -> Expression {
        Expression::new(ExpressionKind::Global(id), self.unit.globals[id].ty.clone(), span)
    }

    pub(super) fn this_object(&self, span: Span) -> Result<Expression> {
        let this = self.cxx.at.this.clone().map(|this| referent(this, span));
        this.ok_or_else(|| {
            Diagnostic::error(span, "this needs an object, and there is no `this` here")
        })
    }

    /// The object that an expression stands for, which for a prvalue is a new temporary.
    pub(super) fn object(&mut self, expression: Expression) -> Result<Expression> {
        let (span, mut effects) = (expression.span, Vec::new());
        let Expression { kind, ty, .. } = expression;
        let (effect, target) = match kind {
            ExpressionKind::Sequence(effects, result) if category(&result).is_some() => {
                return Ok(sequence(effects, self.object(*result)?));
            }
            ExpressionKind::Assign(target, value) => {
                let value =
                    if value.ty.is_scalar() { self.bind(*value, &mut effects) } else { *value };
                let target = self.pin(*target, &mut effects);
                (ExpressionKind::Assign(Box::new(target.clone()), Box::new(value)), target)
            }
            ExpressionKind::Update(mut update) if !update.yields_previous => {
                update.target = self.pin(update.target, &mut effects);
                let target = update.target.clone();
                (ExpressionKind::Update(update), target)
            }
            kind => {
                let expression = Expression { kind, ty, span };
                return if expression.is_designator() {
                    Ok(expression)
                } else {
                    self.materialize(expression)
                };
            }
        };
        effects.push(Expression::new(effect, ty, span));
        Ok(sequence(effects, target))
    }

    /// A stand-in for an object, which can be used again without finding the object again.
    pub(super) fn pin(&mut self, object: Expression, effects: &mut Vec<Expression>) -> Expression {
        let Expression { kind, ty, span } = object;
        match kind {
            ExpressionKind::Local(_) | ExpressionKind::Global(_) => Expression { kind, ty, span },
            ExpressionKind::Member(whole, member) => Expression::new(
                ExpressionKind::Member(Box::new(self.pin(*whole, effects)), member),
                ty,
                span,
            ),
            kind => {
                let address = self.address(Expression { kind, ty, span });
                referent(self.bind(address, effects), span)
            }
        }
    }

    pub(super) fn materialize(&mut self, value: Expression) -> Result<Expression> {
        let (ty, span) = (value.ty.clone(), value.span);
        self.require_complete(&ty, span)?;
        let id = self.new_local(None, ty.clone(), span);
        self.unit.locals[id].cleanup =
            self.destroy(Expression::new(ExpressionKind::Local(id), ty.clone(), span))?;
        self.cxx.materialized += 1;
        Ok(Expression::new(ExpressionKind::Materialize(id, Box::new(value)), ty, span))
    }

    /// An object, as `std::move` gives it.
    pub(super) fn moved(&mut self, object: Expression) -> Expression {
        let ty = object.ty.referred(Reference::Rvalue);
        outcome(Expression { ty, ..self.address(object) })
    }

    /// Checks a full expression, at whose end its temporaries are destroyed.
    pub(super) fn full(
        &mut self,
        check: impl FnOnce(&mut Self) -> Result<Expression>,
    ) -> Result<Expression> {
        let before = self.cxx.materialized;
        check(self).map(|expression| self.full_since(before, expression))
    }

    pub(super) fn full_since(&self, materialized: u32, expression: Expression) -> Expression {
        if materialized == self.cxx.materialized || expression.constant().is_some() {
            return expression;
        }
        whole(expression)
    }

    /// An expression whose result nobody wants. Unlike C, C++ does not read an object for that.
    pub(super) fn unwanted(&mut self, expression: Expression) -> Result<Expression> {
        let is_read = expression.ty.is_scalar() && expression.ty.qualifiers.volatile;
        let effect = match category(&expression) {
            None if expression.ty.is_pinned() => self.materialize(expression)?,
            _ if is_read => self.discard(expression)?,
            _ => expression,
        };
        let (kind, span) = (ExpressionKind::Convert, effect.span);
        Ok(Expression::new(kind(Box::new(effect)), Type::void(), span))
    }

    pub(super) fn cxx_load(&mut self, expression: Expression) -> Result<Expression> {
        let span = expression.span;
        if let Some(constant) = self.known_value(&expression) {
            return Ok(constant);
        }
        // `(c ? a : b)` is an object, but reading it should not take the address of either.
        if let ExpressionKind::Dereference(pointer) = &expression.kind
            && let ExpressionKind::Conditional(parts) = &pointer.kind
            && let [test, then, otherwise] = &**parts
            && let (ExpressionKind::Address(then), ExpressionKind::Address(otherwise)) =
                (&then.kind, &otherwise.kind)
            && pointer.ty.is_reference()
            && expression.ty.is_scalar()
        {
            return Ok(choice(
                test.clone(),
                self.load((**then).clone())?,
                self.load((**otherwise).clone())?,
                span,
            ));
        }
        self.complete(&expression.ty, span)?;
        self.discard(expression)
    }

    /// Does something `count` times. `each` is given the number of the time, from 0.
    pub(super) fn repeat(
        &mut self,
        count: Expression,
        each: impl FnOnce(&mut Self, Expression) -> Result<Expression>,
    ) -> Result<Expression> {
        let (index, span) = (self.temporary(), count.span);
        let effect =
            each(self, Expression::new(ExpressionKind::Temporary(index), Integer::Long, span))?;
        Ok(Expression::new(
            ExpressionKind::Repeat(index, Box::new([count, effect])),
            Type::void(),
            span,
        ))
    }

    /// The object that a [`Construction`] is about to build, and what holds its address.
    pub(super) fn under_construction(
        &mut self,
        ty: &Type,
        span: Span,
    ) -> (Option<TemporaryId>, Expression) {
        let address = self.temporary();
        let pointer =
            Expression::new(ExpressionKind::Temporary(address), ty.unqualified().pointer(), span);
        (Some(address), referent(pointer, span))
    }

    pub(super) fn require_complete(&mut self, ty: &Type, span: Span) -> Result<()> {
        self.complete(ty, span)?;
        require!(ty.is_complete(), span, "this needs the type `{ty}`, which is not defined here");
        Ok(())
    }
}
