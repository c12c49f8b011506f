//! The member functions that the compiler writes ([special]), and `operator== = default`.
//!
//! They are declared only when something first looks into the class. Each is then tried once,
//! unevaluated: if that fails it is deleted, and if it calls nothing it is trivial.

use super::super::operator::{arithmetic, store};
use super::overload::CallArguments;
use super::prelude::*;
use super::routine::{Receiver, Routine};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Special {
    Destructor,
    DefaultConstructor,
    CopyConstructor,
    MoveConstructor,
    CopyAssignment,
    MoveAssignment,
    Equality,
}

use Special::*;

impl Special {
    const IMPLICIT: [Special; 6] = [
        Destructor,
        DefaultConstructor,
        CopyConstructor,
        MoveConstructor,
        CopyAssignment,
        MoveAssignment,
    ];

    fn name(self) -> &'static str {
        match self {
            Destructor => cxx::DESTRUCTOR,
            DefaultConstructor | CopyConstructor | MoveConstructor => cxx::CONSTRUCTOR,
            CopyAssignment | MoveAssignment => "operator=",
            Equality => "operator==",
        }
    }

    pub fn moves(self) -> bool {
        matches!(self, MoveConstructor | MoveAssignment)
    }

    /// Which one a member of `class` is, by its name and parameters.
    pub fn of(routine: &Routine, class: &Type) -> Option<Special> {
        let required = routine.required();
        let source = routine
            .signature
            .parameters
            .first()
            .filter(|_| required <= 1 && routine.origin.is_none());
        let source = source.filter(|ty| ty.without_reference().is_same_unqualified(class));
        Some(match (routine.name.name.as_str(), source.map(Type::reference)) {
            (cxx::DESTRUCTOR, _) => Destructor,
            (cxx::CONSTRUCTOR, Some(Some(Reference::Lvalue))) => CopyConstructor,
            (cxx::CONSTRUCTOR, Some(Some(Reference::Rvalue))) => MoveConstructor,
            (cxx::CONSTRUCTOR, _) if required == 0 => DefaultConstructor,
            ("operator=", Some(Some(Reference::Rvalue))) => MoveAssignment,
            ("operator=", Some(_)) => CopyAssignment,
            ("operator==", _) => Equality,
            _ => return None,
        })
    }

    fn signature(self, class: &Type) -> types::FunctionType {
        let source = match self {
            Destructor | DefaultConstructor => None,
            _ if self.moves() => Some(class.referred(Reference::Rvalue)),
            _ => Some(class.qualified(Qualifiers::CONST).referred(Reference::Lvalue)),
        };
        let assigns = matches!(self, CopyAssignment | MoveAssignment);
        let result = if assigns { class.referred(Reference::Lvalue) } else { Type::void() };
        types::FunctionType {
            result,
            parameters: source.into_iter().collect(),
            variadic: false,
            has_prototype: true,
        }
    }
}

impl Checker<'_> {
    pub(super) fn declared_special(&self, class: ScopeId, special: Special) -> Option<GlobalId> {
        self.symbols.scopes.own(class, special.name()).iter().find_map(|it| match it.entity {
            Entity::Function(id) if self.cxx.routines[&id].special == Some(special) => Some(id),
            _ => None,
        })
    }

    pub(super) fn declare_implicit_members(&mut self, scope: ScopeId) -> Result<()> {
        let class = self.cxx.classes.get_mut(&scope);
        let Some(class) = class.filter(|it| it.ty.is_complete() && !it.has_implicit_members) else {
            return Ok(());
        };
        class.has_implicit_members = true;
        let (ty, context) = (
            class.ty.clone(),
            DeclarationContext { scope, access: AccessSpecifier::Public, ..class.context.clone() },
        );
        let span = self.symbols.scopes[scope].names.values().flatten().map(|it| it.span).min();
        let span = span.unwrap_or(self.symbols.scopes.own(GLOBAL, "nullptr")[0].span);
        let declared = Special::IMPLICIT.map(|special| self.declared_special(scope, special));
        let [destructor, _, copies, moves, copy_assigns, move_assigns] =
            declared.map(|it| it.is_some());
        let has_constructor = !self.symbols.scopes.own(scope, cxx::CONSTRUCTOR).is_empty();
        let declares_moves = moves || move_assigns;
        self.detour(context, span, |checker| {
            for (special, declared) in Special::IMPLICIT.into_iter().zip(declared) {
                let id = match declared {
                    Some(id) => id,
                    None if special == DefaultConstructor && has_constructor => continue,
                    None if special.moves()
                        && (destructor || copies || copy_assigns || declares_moves) =>
                    {
                        continue;
                    }
                    None => {
                        let name = Identifier { name: special.name().into(), span };
                        let receiver = Some(Receiver { class: ty.clone(), reference: None });
                        let mut routine =
                            Routine::new(name, scope, receiver, special.signature(&ty));
                        (routine.special, routine.is_defaulted) = (Some(special), true);
                        routine.is_deleted =
                            declares_moves && matches!(special, CopyConstructor | CopyAssignment);
                        checker.declare_implicit(routine)
                    }
                };
                checker.settle_default(id, &ty, span);
            }
            Ok(())
        })
    }

    /// Finds out whether a defaulted member is deleted, or trivial.
    fn settle_default(&mut self, id: GlobalId, class: &Type, span: Span) {
        let routine = &self.cxx.routines[&id];
        let Some(special) = routine.special.filter(|_| routine.is_defaulted && !routine.is_deleted)
        else {
            return;
        };
        let source = routine.signature.parameters.first().map(|ty| placeholder(ty, span));
        let object = placeholder(&class.referred(Reference::Lvalue), span);
        let effects = self.unevaluated(|it| it.memberwise(special, &object, source.as_ref()));
        let is_trivial = effects.as_ref().is_ok_and(|effects| effects.iter().all(calls_nothing));
        let is_union = class.record().is_some_and(|record| record.is_union);
        let has_default = special == DefaultConstructor
            && self.parts_of(class).iter().any(|it| it.default().is_some());
        let routine = self.routine_mut(id);
        routine.is_trivial = is_trivial && !has_default;
        routine.is_deleted = effects.is_err() || (is_union && !is_trivial && !has_default);
    }

    /// What a defaulted member does to each part of `object`. `source` is its parameter, if any.
    pub(super) fn memberwise(
        &mut self,
        special: Special,
        object: &Expression,
        source: Option<&Expression>,
    ) -> Result<Vec<Expression>> {
        let (parts, mut effects) = (self.parts_of(&object.ty), Vec::new());
        for part in parts.iter() {
            let target = part_of(object, part);
            let from = source.map(|source| entity(part_of(source, part)));
            let from = from.map(|from| {
                if special.moves() && !target.ty.is_reference() { self.moved(from) } else { from }
            });
            effects.extend(match (special, from) {
                (Destructor, _) => self.destroy(target)?,
                (DefaultConstructor, _)
                    if part.default().is_some() && self.cxx.at.is_unevaluated =>
                {
                    None
                }
                (_, None) => self.initialize_part(object, part, None)?,
                (CopyConstructor | MoveConstructor, Some(from)) => {
                    Some(self.copy_part(target, from)?)
                }
                (Equality, Some(from)) => Some(self.compare_part(entity(target), from)?),
                (_, Some(from)) => Some(self.assign_part(target, from)?),
            });
        }
        if special == Destructor {
            effects.reverse();
        }
        Ok(effects)
    }

    fn copy_part(&mut self, target: Expression, from: Expression) -> Result<Expression> {
        if target.ty.is_array() && target.ty.innermost_element().is_pinned() {
            return self.pairwise(target, from, Self::copy_part);
        }
        let value = if target.ty.is_array() {
            read(from)
        } else {
            self.direct_initialize(&target.ty, vec![from.into()], target.span)?
        };
        Ok(initialize(target, value))
    }

    fn assign_part(&mut self, target: Expression, from: Expression) -> Result<Expression> {
        let (ty, span) = (&target.ty, target.span);
        require!(
            !ty.is_reference() && !ty.qualifiers.constant,
            span,
            "this member cannot be assigned"
        );
        match (ty.is_array(), ty.innermost_element().is_class()) {
            (_, false) => Ok(store(target, read(from), span)),
            (true, _) => self.pairwise(target, from, Self::assign_part),
            _ => self.call_member(target, "operator=", vec![from.into()], span),
        }
    }

    fn compare_part(&mut self, left: Expression, right: Expression) -> Result<Expression> {
        let span = left.span;
        let Some(count) = length(&left.ty) else {
            return self
                .operate(BinaryOperator::Equal, left, right.into(), span)
                .and_then(|it| self.truth(it));
        };
        let limit = crate::limits::NESTING;
        supported!(
            count <= limit.into(),
            span,
            "a defaulted `==` compares at most {limit} elements, asif's limit"
        );
        let tests = (0..count).map(|index| {
            let [left, right] = [&left, &right].map(|array| element(array, long(index, span)));
            self.compare_part(left, right)
        });
        Ok(all_of(tests.collect::<Result<_>>()?, span))
    }

    fn pairwise(
        &mut self,
        target: Expression,
        from: Expression,
        each: fn(&mut Self, Expression, Expression) -> Result<Expression>,
    ) -> Result<Expression> {
        let (count, moves) = (long(length(&target.ty).unwrap_or(0), target.span), is_rvalue(&from));
        self.repeat(count, |checker, index| {
            let from = element(&from, index.clone());
            let from = if moves { checker.moved(from) } else { from };
            each(checker, element(&target, index), from)
        })
    }

    /// The call of the destructor of `object`, or of each element's, unless that would do nothing.
    pub(super) fn destroy(&mut self, object: Expression) -> Result<Option<Expression>> {
        let (span, class) = (object.span, object.ty.innermost_element().unqualified());
        let Some(scope) = self.members_of(&class).filter(|_| class.is_managed()) else {
            return Ok(None);
        };
        self.declare_implicit_members(scope)?;
        let Some(id) = self.declared_special(scope, Destructor) else { return Ok(None) };
        self.use_routine(id, span)?;
        if self.cxx.routines[&id].is_trivial {
            return Ok(None);
        }
        let Some(count) = length(&object.ty) else {
            let object = Expression { ty: class, ..object };
            return self.finish_call(id, CallArguments::on(object, Vec::new(), span)).map(Some);
        };
        let first = self.address(element(&object, long(0, span)));
        self.destroy_each(first, long(count, span))
    }

    /// Destroys so many objects, from the last to the one at `first`.
    pub(super) fn destroy_each(
        &mut self,
        first: Expression,
        count: Expression,
    ) -> Result<Option<Expression>> {
        let span = first.span;
        let backwards = self.repeat(count.clone(), |checker, index| {
            let last = arithmetic(BinaryOperator::Subtract, count, long(1, span), span);
            let object = checker.element(
                first,
                arithmetic(BinaryOperator::Subtract, last, index, span),
                span,
            )?;
            Ok(checker.destroy(object)?.unwrap_or(nothing(span)))
        });
        backwards.map(Some)
    }

    pub(super) fn needs_destruction(&mut self, ty: &Type, span: Span) -> Result<bool> {
        let object = placeholder(&ty.referred(Reference::Lvalue), span);
        Ok(!ty.is_reference() && self.unevaluated(|checker| checker.destroy(object))?.is_some())
    }
}

/// Whether one effect of [`Checker::memberwise`] only copies bytes, or does nothing.
fn calls_nothing(effect: &Expression) -> bool {
    match &effect.kind {
        ExpressionKind::Initialize(_, value) => {
            !matches!(value.kind, ExpressionKind::Construct(_) | ExpressionKind::Full(_))
        }
        ExpressionKind::Repeat(_, parts) => calls_nothing(&parts[1]),
        ExpressionKind::Sequence(_, result) => calls_nothing(result),
        kind => matches!(kind, ExpressionKind::Assign(..)),
    }
}

pub fn all_of(tests: Vec<Expression>, span: Span) -> Expression {
    let both = |left, right| arithmetic(BinaryOperator::And, left, right, span);
    convert(tests.into_iter().reduce(both).unwrap_or(long(1, span)), Integer::Bool)
}
