//! Operators: a function if the operands have one ([over.match.oper]), and otherwise C's own.

use super::super::conversion::{balance, promote};
use super::super::operator::{arithmetic, arithmetic_with, choice};
use super::overload::{CallArguments, Candidate, EvaluationOrder, Overloads};
use super::prelude::*;
use super::rank::UserConversions;
use crate::syntax::UnaryOperator;

fn is_overloadable(operand: &Argument) -> bool {
    operand.value().is_some_and(|it| it.ty.is_class() || it.ty.is_enum())
}

impl Checker<'_> {
    /// `None` if the expression is not an operator.
    pub(super) fn cxx_operator(
        &mut self,
        expression: &syntax::Expression,
    ) -> Result<Option<Expression>> {
        use syntax::ExpressionKind::*;
        let span = expression.span;
        Ok(Some(match &expression.kind {
            Unary(UnaryOperator::Address, _) => self.unconverted(expression)?.into_value()?,
            Unary(op, operand) => {
                self.expression(operand).and_then(|it| self.unary_operator(*op, it, span))?
            }
            Step { op, target, postfix } => self
                .expression(target)
                .and_then(|it| self.step_operator(*op, it, *postfix, span))?,
            Binary(op, left, right) => {
                let (left, right) = (self.expression(left)?, self.unconverted(right)?);
                self.operate(*op, left, right, span)?
            }
            Assign(op, target, value) => {
                let (target, value) = (self.expression(target)?, self.unconverted(value)?);
                self.assign_operator(*op, target, value, span)?
            }
            Index(left, right) => {
                let (left, right) = (self.expression(left)?, self.unconverted(right)?);
                if !self.members_named(&left.ty, "operator[]", span)?.found.is_empty() {
                    return self.call_member(left, "operator[]", vec![right], span).map(Some);
                }
                let (left, right) = (self.operand(left)?, self.operand(right.into_value()?)?);
                self.element(left, right, span)?
            }
            Conditional(test, Some(then), otherwise) => {
                let test = self.expression(test).and_then(|test| self.truth(test))?;
                let (then, otherwise) = (self.expression(then)?, self.expression(otherwise)?);
                self.choose(test, then, otherwise, span)?
            }
            Comma(operands) => {
                let mut left = self.expression(&operands[0])?;
                for right in &operands[1..] {
                    let right = self.expression(right)?;
                    left = match self.overloaded(",", vec![left.into(), right.into()], span)? {
                        Ok(call) => call,
                        Err(operands) => {
                            let [left, right] = values(operands)?;
                            joined(self.unwanted(left)?, right)
                        }
                    };
                }
                left
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn unary_operator(
        &mut self,
        op: UnaryOperator,
        operand: Expression,
        span: Span,
    ) -> Result<Expression> {
        let [operand] = match self.overloaded(&op.to_string(), vec![operand.into()], span)? {
            Ok(call) => return Ok(call),
            Err(operands) => values(operands)?,
        };
        let operand = match op {
            UnaryOperator::Not => return self.truth(operand).map(|truth| negation(truth, span)),
            UnaryOperator::Address => {
                require!(
                    !is_rvalue(&operand),
                    span,
                    "this is a temporary value, so it has no address"
                );
                self.object(operand)?
            }
            UnaryOperator::Dereference => self.scalar(operand)?,
            _ => self.operand(operand)?,
        };
        self.apply_unary(op, operand, span)
    }

    pub(super) fn step_operator(
        &mut self,
        op: BinaryOperator,
        target: Expression,
        postfix: bool,
        span: Span,
    ) -> Result<Expression> {
        let marker = postfix.then(|| Expression::integer(0, Integer::Int, span));
        let operands = [target].into_iter().chain(marker).map(Argument::Value).collect();
        match self.overloaded(&format!("{op}{op}"), operands, span)? {
            Ok(call) => Ok(call),
            Err(mut operands) => {
                let target = self.target(operands.swap_remove(0).into_value()?)?;
                self.apply_step(op, target, postfix, span)
            }
        }
    }

    pub(super) fn operate(
        &mut self,
        op: BinaryOperator,
        left: Expression,
        right: Argument,
        span: Span,
    ) -> Result<Expression> {
        let [left, right] =
            match self.overloaded(&op.to_string(), vec![left.into(), right], span)? {
                Ok(call) => return Ok(call),
                Err(operands) => values(operands)?,
            };
        let result = if matches!(op, BinaryOperator::And | BinaryOperator::Or) {
            arithmetic(op, self.truth(left)?, self.truth(right)?, span)
        } else if op.compares() && left.ty.is_enum() && left.ty.is_same_unqualified(&right.ty) {
            arithmetic(op, promote(self.load(left)?), promote(self.load(right)?), span)
        } else {
            let (left, right) = (self.operand(left)?, self.operand(right)?);
            let result = self.binary(op, left, right, span)?;
            if !op.compares() {
                return Ok(result);
            }
            result
        };
        Ok(convert(result, Integer::Bool))
    }

    fn assign_operator(
        &mut self,
        op: Option<BinaryOperator>,
        target: Expression,
        value: Argument,
        span: Span,
    ) -> Result<Expression> {
        let Some(op) = op else {
            if target.ty.is_class() {
                return self.call_member(target, "operator=", vec![value], span);
            }
            let target = self.target(target)?;
            let value = match value {
                _ if !target.ty.is_scalar() => value.into_value()?,
                value => self.copy_initialize(&target.ty, value, Purpose::Assignment)?,
            };
            return self.assign(target, value, span);
        };
        let [target, value] =
            match self.overloaded(&format!("{op}="), vec![target.into(), value], span)? {
                Ok(call) => return Ok(call),
                Err(operands) => values(operands)?,
            };
        let (target, value) = (self.target(target)?, self.operand(value)?);
        self.compound_assignment(op, target, value, false, span)
    }

    /// The object that a built-in operator changes.
    fn target(&mut self, target: Expression) -> Result<Expression> {
        let (ty, span) = (&target.ty, target.span);
        require!(!ty.is_class(), span, "`{ty}` has no such operator");
        require!(
            !is_rvalue(&target),
            span,
            "this is a value, not an object, so it cannot be changed"
        );
        ty.target().into_iter().try_for_each(|element| self.complete(element, span))?;
        self.object(target)
    }

    /// The call of an operator function, or the operands back again if there is none to call.
    fn overloaded(
        &mut self,
        symbol: &str,
        operands: Vec<Argument>,
        span: Span,
    ) -> Result<std::result::Result<Expression, Vec<Argument>>> {
        if !operands.iter().any(is_overloadable) {
            return Ok(Err(operands));
        }
        let mut viable = self.operator_candidates(symbol, &operands, span)?;
        if matches!(symbol, "==" | "!=") {
            let reversed: Vec<_> = operands.iter().rev().cloned().collect();
            for (rewrites, operands) in
                [(1, &operands), (2, &reversed)].into_iter().skip(usize::from(symbol == "=="))
            {
                for mut candidate in self.operator_candidates("==", operands, span)? {
                    candidate.conversions.rotate_left(usize::from(rewrites == 2));
                    viable.push(Candidate { rewrites, ..candidate });
                }
            }
        }
        let order = match symbol {
            "<<" | ">>" | "&&" | "||" | "," => EvaluationOrder::Forwards,
            _ => EvaluationOrder::Backwards,
        };
        let mut call = CallArguments { order, ..CallArguments::new(operands, span) };
        let Some(&Candidate { id, rewrites, .. }) = self.best(&viable)? else {
            let has_no_built_in_form =
                !viable.is_empty() || self.lacks_built_in(symbol, &call.arguments)?;
            return if has_no_built_in_form {
                Err(self.no_best(
                    &Overloads::default(),
                    &viable,
                    &call,
                    &format!("`operator{symbol}`"),
                ))
            } else {
                Ok(Err(call.arguments))
            };
        };
        call.arguments.rotate_left(usize::from(rewrites == 2));
        if self.cxx.routines[&id].receiver.is_some() {
            call.object = Some(call.arguments.remove(0).into_value()?);
        }
        let result = self.finish_call(id, call)?;
        Ok(Ok(if symbol == "!=" && rewrites > 0 {
            negation(self.truth(result)?, span)
        } else {
            result
        }))
    }

    /// Whether an operand is a class that could not become a scalar.
    fn lacks_built_in(&mut self, symbol: &str, operands: &[Argument]) -> Result<bool> {
        let is_for_anything = symbol == "," || (symbol == "&" && operands.len() == 1);
        for Expression { ty, span, .. } in
            operands.iter().filter_map(Argument::value).filter(|_| !is_for_anything)
        {
            if ty.is_class() && self.members_named(ty, cxx::CONVERSION, *span)?.found.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn operator_candidates(
        &mut self,
        symbol: &str,
        operands: &[Argument],
        span: Span,
    ) -> Result<Vec<Candidate>> {
        let (name, mut viable) = (format!("operator{symbol}"), Vec::new());
        if let Some(object) = operands[0].value().filter(|it| it.ty.is_class()) {
            let members = self.members_named(&object.ty, &name, span)?;
            viable = self.candidates(
                &members,
                &CallArguments::on(object.clone(), operands[1..].to_vec(), span),
                UserConversions::Implicit,
            )?;
        }
        let types = || operands.iter().filter_map(Argument::value).map(|it| &it.ty);
        types().try_for_each(|ty| self.complete(ty, span))?;
        let namespace = self.namespace_of(self.symbols.current);
        let mut found = self.look_for(None, &name, false);
        if found.iter().any(|it| self.cxx.classes.contains_key(&it.home)) {
            found = self.with(|at| at.scope = namespace, |it| it.look_for(None, &name, false));
        }
        found.extend(self.associated(&name, operands));
        // Enums alone never become a class in order to use its operator.
        let allow = if types().any(Type::is_class) {
            UserConversions::Implicit
        } else {
            UserConversions::Standard
        };
        viable.extend(self.candidates(
            &Overloads { found, explicit: None },
            &CallArguments::new(operands.to_vec(), span),
            allow,
        )?);
        Ok(viable)
    }

    /// An expression as a `bool`, where a condition is wanted.
    pub(super) fn truth(&mut self, test: Expression) -> Result<Expression> {
        self.convert_argument(
            &Integer::Bool.into(),
            test.into(),
            UserConversions::Explicit,
            Purpose::Condition,
        )
    }

    /// The value of an expression, by way of its one conversion function if it is of a class.
    pub(super) fn scalar(&mut self, operand: Expression) -> Result<Expression> {
        let (ty, span) = (operand.ty.clone(), operand.span);
        let mut offered: Vec<Type> = Vec::new();
        for declared in self.members_named(&ty, cxx::CONVERSION, span)?.found {
            let Entity::Function(id) = declared.entity else { continue };
            let routine = &self.cxx.routines[&id];
            let result = routine.signature.result.without_reference().decayed();
            if result.is_scalar()
                && !routine.traits.explicit
                && offered.iter().all(|it| !it.is_similar(&result))
            {
                offered.push(result);
            }
        }
        match &offered[..] {
            [] => self.load(operand),
            [only] => self.copy_initialize(&only.clone(), operand.into(), Purpose::Initialization),
            _ => error(span, format!("`{ty}` converts to more than one type that would do here")),
        }
    }

    /// A scalar, as C's operators take it.
    pub(super) fn operand(&mut self, operand: Expression) -> Result<Expression> {
        let value = self.scalar(operand)?;
        let (ty, span) = (&value.ty, value.span);
        require!(
            !ty.is_scoped_enum(),
            span,
            "`{ty}` is an `enum class`, so it needs a cast to be a number"
        );
        ty.target().into_iter().try_for_each(|element| self.complete(element, span))?;
        Ok(match ty.enum_promotion() {
            Some(promoted) => convert(value, promoted),
            None => value,
        })
    }

    fn choose(
        &mut self,
        test: Expression,
        then: Expression,
        otherwise: Expression,
        span: Span,
    ) -> Result<Expression> {
        let (first, second) = (then.ty.clone(), otherwise.ty.clone());
        let is_same = first.is_same_unqualified(&second);
        let is_addressable = then.bit_field().is_none() && otherwise.bit_field().is_none();
        let ty = match (category(&then), category(&otherwise)) {
            (Some(a), Some(b)) if a == b && is_same && is_addressable => {
                first.qualified(second.qualifiers).referred(a)
            }
            _ if first.is_void() || second.is_void() => {
                return Ok(choice(test, self.unwanted(then)?, self.unwanted(otherwise)?, span));
            }
            _ if is_same => first.decayed(),
            _ if first.is_class()
                && self.conversion(&otherwise, &first, UserConversions::Implicit)?.is_some() =>
            {
                first.unqualified()
            }
            _ if second.is_class()
                && self.conversion(&then, &second, UserConversions::Implicit)?.is_some() =>
            {
                second.unqualified()
            }
            _ => return self.choose_scalar(test, then, otherwise, span),
        };
        let [then, otherwise] = [then, otherwise]
            .map(|arm| self.copy_initialize(&ty, arm.into(), Purpose::Initialization));
        Ok(outcome(choice(test, then?, otherwise?, span)))
    }

    fn choose_scalar(
        &mut self,
        test: Expression,
        then: Expression,
        otherwise: Expression,
        span: Span,
    ) -> Result<Expression> {
        let (then, otherwise) = (self.operand(then)?, self.operand(otherwise)?);
        let (first, second) = (&then.ty, &otherwise.ty);
        if first.is_arithmetic() && second.is_arithmetic() {
            let (then, otherwise) = balance(then, otherwise);
            return Ok(choice(test, then, otherwise, span));
        }
        let are_pointers = [first, second].iter().all(|ty| ty.is_pointer() || ty.is_integer());
        require!(are_pointers, span, "`?:` cannot choose between `{first}` and `{second}`");
        let ty = self.common_pointer(&then, &otherwise, span);
        Ok(choice(test, convert(then, ty.clone()), convert(otherwise, ty), span))
    }
}

fn values<const N: usize>(operands: Vec<Argument>) -> Result<[Expression; N]> {
    let values: Vec<_> = operands.into_iter().map(Argument::into_value).collect::<Result<_>>()?;
    Ok(values.try_into().expect("the operator has so many"))
}

/// An effect and then a result, kept flat so that a long list of commas is not a deep tree.
fn joined(effect: Expression, result: Expression) -> Expression {
    match effect.kind {
        ExpressionKind::Convert(earlier) if let ExpressionKind::Sequence(..) = earlier.kind => {
            let ExpressionKind::Sequence(mut effects, last) = earlier.kind else { unreachable!() };
            effects.push(*last);
            sequence(effects, result)
        }
        _ => sequence(vec![effect], result),
    }
}

pub fn negation(truth: Expression, span: Span) -> Expression {
    convert(arithmetic_with(BinaryOperator::Equal, promote(truth), 0, span), Integer::Bool)
}
