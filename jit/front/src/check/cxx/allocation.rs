//! `new` and `delete` ([expr.new], [expr.delete]).
//!
//! An array whose elements need destroying has a cookie in front of it, which holds their number
//! (Itanium C++ ABI, 2.7).

use super::super::operator::{arithmetic, arithmetic_with, choice};
use super::overload::{CallArguments, Overloads};
use super::prelude::*;
use crate::syntax::ArrayLength;
use BinaryOperator::*;
use ir::Mark;

/// What `operator new` aligns to.
const ALIGNMENT: u32 = 16;

impl Checker<'_> {
    pub(super) fn new_expression(&mut self, new: &cxx::New, span: Span) -> Result<Expression> {
        let given = new.initializer.as_ref().map(|init| self.given(init)).transpose()?;
        let ty = match given
            .as_ref()
            .and_then(InitializerForm::sole_value)
            .filter(|_| new.ty.specifiers.is_auto())
        {
            Some(value) => value.ty.decayed(),
            None => self.type_name(&new.ty)?,
        };
        self.require_complete(&ty, span)?;
        let (placement, mut effects) = (self.arguments(&new.placement)?, Vec::new());
        if ty.align() > ALIGNMENT && placement.is_empty() {
            return Err(outside(span, "`new` of a type that is aligned to more than 16 bytes"));
        }
        let Some(count) = &new.count else {
            let forgets = !placement.is_empty() && given.is_none() && self.flags.checking;
            let memory =
                self.allocate(&ty, "operator new", long(ty.bytes(), span), placement, span)?;
            let pointer = self.bind(convert(memory, ty.clone().pointer()), &mut effects);
            effects.extend(forgets.then(|| self.marked(Mark::Indeterminate, pointer.clone())));
            let value = match given {
                Some(given) => Some(self.initialize(&ty, given)?),
                None => self.default_initialize(&ty, span)?,
            };
            effects.extend(value.map(|value| initialize(referent(pointer.clone(), span), value)));
            return Ok(sequence(effects, pointer));
        };
        let listed = match &given {
            Some(InitializerForm::Braced(items, _)) => {
                items.iter().map(|item| item.1.clone()).collect()
            }
            Some(InitializerForm::Parenthesized(all, _)) => all.clone(),
            _ => Vec::new(),
        };
        let count = match count {
            ArrayLength::Given(count) => self.expression(count).and_then(|it| self.operand(it))?,
            _ => long(listed.len() as u64, span),
        };
        require!(
            count.ty.is_integer(),
            count.span,
            "an array's length must be an integer, not `{}`",
            count.ty
        );
        let count = self.bind(convert(count, Integer::Long), &mut effects);
        let first =
            self.allocate_array(&ty, &count, listed.len() as u64, placement, &mut effects)?;
        let nth = |checker: &mut Self, index| checker.element(first.clone(), index, span);
        let rest = arithmetic_with(Subtract, count, listed.len() as i128, span);
        let skipped = long(listed.len() as u64, span);
        for (index, value) in (0..).zip(listed) {
            let value = self.copy_initialize(&ty, value, Purpose::Initialization)?;
            effects.push(initialize(nth(self, long(index, span))?, value));
        }
        let value = if given.is_some() {
            Some(self.value_initialize(&ty, span)?)
        } else {
            self.default_initialize(&ty, span)?
        };
        if let Some(value) = value {
            effects.push(self.repeat(rest, |it, index| {
                Ok(initialize(nth(it, arithmetic(Add, index, skipped, span))?, value))
            })?);
        }
        Ok(sequence(effects, first))
    }

    /// Gives the address of the first element. A count that is too small or too large asks for more
    /// memory than there is.
    fn allocate_array(
        &mut self,
        ty: &Type,
        count: &Expression,
        least: u64,
        placement: Vec<Argument>,
        effects: &mut Vec<Expression>,
    ) -> Result<Expression> {
        let span = count.span;
        let cookie = if placement.is_empty() { self.cookie(ty, span)? } else { 0 };
        let unsigned = convert(count.clone(), Integer::UnsignedLong);
        let beyond_least = arithmetic_with(Subtract, unsigned.clone(), least.into(), span);
        let fits =
            arithmetic_with(Less, beyond_least, (i64::MAX as u64 / ty.bytes().max(1)).into(), span);
        let size = arithmetic_with(
            Add,
            arithmetic_with(Multiply, unsigned, ty.bytes().into(), span),
            cookie.into(),
            span,
        );
        let size = choice(fits, size, Expression::integer(-1, Integer::UnsignedLong, span), span);
        let is_usual = placement.is_empty() && !self.manages_itself(ty, span)?;
        let mut memory = self.allocate(ty, "operator new[]", size, placement, span)?;
        if is_usual {
            memory = self.marked(Mark::NewArray, memory);
        }
        let first = self.shifted(memory, cookie.into(), ty)?;
        let first = self.bind(first, effects);
        if cookie > 0 {
            effects.push(initialize(
                referent(self.shifted(first.clone(), -8, &count.ty)?, unspelled(span)),
                count.clone(),
            ));
        }
        Ok(first)
    }

    fn manages_itself(&mut self, ty: &Type, span: Span) -> Result<bool> {
        for name in ["operator new", "operator new[]", "operator delete", "operator delete[]"] {
            if !self.members_named(ty.innermost_element(), name, span)?.found.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn cookie(&mut self, ty: &Type, span: Span) -> Result<u32> {
        Ok(if self.needs_destruction(ty, span)? { ty.align().max(8) } else { 0 })
    }

    /// A pointer to `ty`, so many bytes from another pointer.
    fn shifted(&mut self, pointer: Expression, bytes: i128, ty: &Type) -> Result<Expression> {
        let (span, raw) = (pointer.span, convert(pointer, Type::from(Integer::Char).pointer()));
        Ok(convert(
            self.binary(Add, raw, Expression::integer(bytes, Integer::Long, span), span)?,
            ty.clone().pointer(),
        ))
    }

    /// The class's own functions of this name, or else the program's. An array form that nobody has
    /// declared does what the plain one does.
    fn allocators(
        &mut self,
        ty: &Type,
        name: &str,
        signature: (Type, Type),
        span: Span,
    ) -> Result<Overloads> {
        let own = self.members_named(ty.innermost_element(), name, span)?;
        if !own.found.is_empty() {
            return Ok(own);
        }
        let name = if self.linkage.by_name.contains_key(name) {
            name
        } else {
            name.trim_end_matches("[]")
        };
        let id = self.runtime(name, signature.0, vec![signature.1], span);
        if self
            .look_for(Some(GLOBAL), name, false)
            .iter()
            .all(|it| !matches!(it.entity, Entity::Function(known) if known == id))
        {
            self.add_name(GLOBAL, &Identifier { name: name.into(), span }, Entity::Function(id));
        }
        Ok(Overloads { found: self.look_for(Some(GLOBAL), name, false), explicit: None })
    }

    fn allocate(
        &mut self,
        ty: &Type,
        name: &str,
        size: Expression,
        placement: Vec<Argument>,
        span: Span,
    ) -> Result<Expression> {
        let anything = Type::void().pointer();
        if let [Argument::Value(place)] = &placement[..]
            && place.ty.decayed().target().is_some()
        {
            return self.load(place.clone()).map(|place| convert(place, anything));
        }
        let set = self.allocators(ty, name, (anything, Integer::UnsignedLong.into()), span)?;
        let arguments =
            [convert(size, Integer::UnsignedLong).into()].into_iter().chain(placement).collect();
        self.call_overloads(&set, CallArguments::new(arguments, span), name)
    }

    pub(super) fn delete_expression(
        &mut self,
        operand: &syntax::Expression,
        is_array: bool,
        span: Span,
    ) -> Result<Expression> {
        let (pointer, mut before) =
            (self.expression(operand).and_then(|it| self.operand(it))?, Vec::new());
        let Some(ty) = pointer.ty.target().map(Type::unqualified) else {
            return error(span, format!("`delete` needs a pointer, not `{}`", pointer.ty));
        };
        let (pointer, mut effects) = (self.bind(pointer, &mut before), Vec::new());
        if self.flags.checking && !self.manages_itself(&ty, span)? {
            let mark = if is_array { Mark::DeleteArray } else { Mark::Delete };
            effects.push(self.marked(mark, Expression { span, ..pointer.clone() }));
        }
        let cookie = if is_array { self.cookie(&ty, span)? } else { 0 };
        let mut size = (!is_array).then(|| long(ty.bytes(), span));
        if cookie > 0 {
            let count = read(referent(
                self.shifted(pointer.clone(), -8, &Integer::Long.into())?,
                unspelled(span),
            ));
            let count = self.bind(count, &mut effects);
            size = Some(arithmetic_with(
                Add,
                arithmetic_with(Multiply, count.clone(), ty.bytes().into(), span),
                cookie.into(),
                span,
            ));
            effects.extend(self.destroy_each(pointer.clone(), count)?);
        } else if !is_array {
            effects.extend(self.destroy(referent(pointer.clone(), span))?);
        }
        let memory = self.shifted(pointer.clone(), -i128::from(cookie), &Type::void())?;
        let release = self.release(&ty, is_array, memory, size)?;
        Ok(sequence(before, choice(pointer, sequence(effects, release), nothing(span), span)))
    }

    /// As in g++, a global function that takes the size is preferred, and a class's own that does not.
    fn release(
        &mut self,
        ty: &Type,
        is_array: bool,
        memory: Expression,
        size: Option<Expression>,
    ) -> Result<Expression> {
        let (name, span) =
            (if is_array { "operator delete[]" } else { "operator delete" }, memory.span);
        let set = self.allocators(ty, name, (Type::void(), Type::void().pointer()), span)?;
        let takes = |count| {
            set.found.iter().any(|it| matches!(it.entity, Entity::Function(id) if self.cxx.routines[&id].signature.parameters.last().is_some_and(|ty| ty.is_integer() == (count == 2))))
        };
        let has_own_form = !is_array || self.linkage.by_name.contains_key(name);
        let is_sized = takes(2) && ((set.found[0].home == GLOBAL && has_own_form) || !takes(1));
        let arguments = [memory]
            .into_iter()
            .chain(size.filter(|_| is_sized).map(|it| convert(it, Integer::UnsignedLong)));
        self.call_overloads(
            &set,
            CallArguments::new(arguments.map(Argument::Value).collect(), span),
            name,
        )
    }
}
