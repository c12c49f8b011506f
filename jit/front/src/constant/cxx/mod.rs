//! What `constexpr` adds to the constant evaluator: objects that change, statements and calls.
//!
//! An aggregate evaluates to its address, as it does when lowered. Anything undefined stops the
//! evaluation, since an expression that has it is not a constant ([expr.const]).

mod memory;
mod statement;

use super::{ConstantValue, Evaluation, Evaluator, Number, StaticBytes, dubious};
use crate::limits;
use crate::syntax::BinaryOperator;
use crate::typed::*;
use base::diagnostic::{Diagnostic, Result};
use base::source::{Name, Span};
use memory::ConstantObject;
use rustc_hash::FxHashMap;

const NOTHING: ConstantValue = ConstantValue::Number(Number::Integer(0));

#[derive(Default)]
pub struct EvaluationState {
    objects: FxHashMap<GlobalId, ConstantObject>,
    objects_made: u32,
    frame: EvaluationFrame,
    calls_in_progress: usize,
    steps: u64,
    /// Why the evaluation stopped, as a clause.
    why: Option<String>,
    /// Whether the reason is one of asif's own limits.
    has_given_up: bool,
}

#[derive(Default)]
struct EvaluationFrame {
    locals: FxHashMap<LocalId, GlobalId>,
    temporaries: FxHashMap<TemporaryId, ConstantValue>,
    /// The objects that have yet to end, in the order in which they began.
    living: Vec<(Option<LocalId>, GlobalId)>,
    /// The result, or where an aggregate one goes.
    result: Option<ConstantValue>,
}

/// The value of a scalar. `what` names the thing that has to be constant.
pub fn evaluate(unit: &Unit, expression: &Expression, what: &str) -> Result<ConstantValue> {
    attempt(unit, what, expression.span, |evaluator| evaluator.scope(|it| it.value(expression)))
}

/// The bytes that `value` leaves in the static object `id`.
pub fn build(unit: &Unit, id: GlobalId, value: &Expression, what: &str) -> Result<StaticBytes> {
    attempt(unit, what, value.span, |evaluator| {
        evaluator.make_at(id, unit.globals[id].ty.bytes(), None, value.span)?;
        evaluator.scope(|it| it.put(ConstantValue::Address(id, 0), None, value))?;
        evaluator.keep(id, value.span)
    })
}

fn attempt<T>(
    unit: &Unit,
    what: &str,
    span: Span,
    work: impl FnOnce(&mut Evaluator) -> Evaluation<T>,
) -> Result<T> {
    let mut evaluator = Evaluator { unit: Some(unit), run: Some(Box::default()) };
    let result = work(&mut evaluator).and_then(|result| evaluator.check_freed().map(|()| result));
    result.map_err(|culprit| {
        let why = evaluator.run().why.take().unwrap_or("this is not".into());
        let message = format!("{what} must be constant, but {why}");
        let mut error = if span.contains(culprit) {
            Diagnostic::error(culprit, message)
        } else {
            Diagnostic::error(span, message).note(culprit, "this is what stops it")
        };
        error.is_unsupported = evaluator.run().has_given_up;
        error
    })
}

impl<'a> Evaluator<'a> {
    fn run(&mut self) -> &mut EvaluationState {
        self.run.as_mut().expect("only a run comes here")
    }

    fn unit(&self) -> &'a Unit {
        self.unit.expect("a run has a unit")
    }

    fn stop<T>(&mut self, span: Span, why: impl Into<String>) -> Evaluation<T> {
        self.run().why = Some(why.into());
        Err(span)
    }

    fn give_up<T>(&mut self, span: Span, why: impl Into<String>) -> Evaluation<T> {
        self.run().has_given_up = true;
        self.stop(span, why)
    }

    fn charge(&mut self, steps: u64, span: Span) -> Evaluation<()> {
        let limit = limits::EVALUATION_STEPS;
        self.run().steps += steps;
        if self.run().steps > limit {
            return self.give_up(span, format!("it takes more than {limit} steps, asif's limit"));
        }
        Ok(())
    }

    /// `None` for an expression that a run evaluates as C does.
    pub(super) fn execute(&mut self, expression: &Expression) -> Evaluation<Option<ConstantValue>> {
        use ExpressionKind::*;
        let Expression { kind, ty, span } = expression;
        self.charge(1, *span)?;
        Ok(Some(match kind {
            _ if expression.is_designator() => self.address(expression)?,
            Dubious(_, culprit) => return self.stop(culprit.span, UNDEFINED),
            Load(object) if ty.is_aggregate() => self.address(object)?,
            Load(object) => {
                let address = self.address(object)?;
                self.read(address, object)?
            }
            Call(..) | Construct(_) | Full(_) if ty.is_aggregate() => {
                let home = self.begin(None, ty.bytes(), *span)?;
                self.put(home, None, expression).map(|()| home)?
            }
            Convert(operand) if ty.is_void() => self.value(operand).map(|_| NOTHING)?,
            Binary(BinaryOperator::And | BinaryOperator::Or, ..) => return Ok(None),
            Binary(op, left, right) => self.operation(*op, left, right, expression)?,
            Negate(operand) if ty.is_integer() => {
                let zero = Expression::new(Constant(Number::Integer(0)), ty.clone(), *span);
                self.operation(BinaryOperator::Subtract, &zero, operand, expression)?
            }
            Sequence(effects, result) => self.effects(effects).and_then(|()| self.value(result))?,
            Bind(temporary, value) => {
                let value = self.value(value)?;
                self.run().frame.temporaries.insert(*temporary, value);
                value
            }
            Temporary(temporary) => *self.run().frame.temporaries.get(temporary).ok_or(*span)?,
            Assign(target, value) | Initialize(target, value) => self.assign(target, value)?,
            Update(update) => self.update(update)?,
            Call(callee, arguments) => self.call(callee, arguments, None, *span)?,
            Repeat(index, parts) => {
                for count in 0..self.number(&parts[0])?.bits() as i128 {
                    self.run()
                        .frame
                        .temporaries
                        .insert(*index, ConstantValue::Number(Number::Integer(count)));
                    self.scope(|evaluator| evaluator.value(&parts[1]))?;
                }
                NOTHING
            }
            Full(inner) => self.scope(|evaluator| evaluator.value(inner))?,
            Require(..) => NOTHING,
            Intrinsic(self::Intrinsic::Mark(..), operands) => self.value(&operands[0])?,
            Intrinsic(self::Intrinsic::IsConstantEvaluated, _) => {
                ConstantValue::Number(true.into())
            }
            _ => return Ok(None),
        }))
    }

    /// `None` for an object that a run finds as C does.
    pub(super) fn locate(&mut self, object: &Expression) -> Evaluation<Option<ConstantValue>> {
        Ok(Some(match &object.kind {
            ExpressionKind::Local(id) => {
                let own = self.run().frame.locals.get(id).copied();
                let known = own.or(self.unit().locals[*id].twin);
                ConstantValue::Address(known.unwrap_or_else(|| self.stand_in(*id)), 0)
            }
            ExpressionKind::Materialize(id, value) => {
                let home = self.begin(Some(*id), object.ty.bytes(), object.span)?;
                self.put(home, None, value)?;
                self.finish_beginning(home);
                home
            }
            ExpressionKind::Sequence(effects, result) => {
                self.effects(effects).and_then(|()| self.address(result))?
            }
            _ if object.is_designator() => return Ok(None),
            _ => self.value(object)?,
        }))
    }

    fn effects(&mut self, effects: &[Expression]) -> Evaluation<()> {
        effects.iter().try_for_each(|effect| self.value(effect).map(drop))
    }

    fn operation(
        &mut self,
        op: BinaryOperator,
        left: &Expression,
        right: &Expression,
        whole: &Expression,
    ) -> Evaluation<ConstantValue> {
        let (first, second) = (self.value(left)?, self.value(right)?);
        let result = match (first, second) {
            (
                ConstantValue::Number(Number::Integer(first)),
                ConstantValue::Number(Number::Integer(second)),
            ) if dubious::is_undefined_on(op, first, second, &whole.ty) == Some(true) => None,
            (ConstantValue::Address(first, _), ConstantValue::Address(second, _))
                if first != second =>
            {
                let is_equality = matches!(op, BinaryOperator::Equal | BinaryOperator::NotEqual);
                is_equality.then(|| ConstantValue::Number((op == BinaryOperator::NotEqual).into()))
            }
            _ => first.binary(op, second, &left.ty),
        };
        result.map_or_else(|| self.stop(whole.span, UNDEFINED), Ok)
    }

    fn assign(&mut self, target: &Expression, value: &Expression) -> Evaluation<ConstantValue> {
        if value.ty.is_aggregate() {
            let address = self.address(target)?;
            return self.put(address, None, value).map(|()| address);
        }
        let (scalar, address) = (self.value(value)?, self.address(target)?);
        self.write(address, target.bit_field(), &value.ty, scalar, target.span)?;
        self.read(address, target)
    }

    fn update(&mut self, update: &Update) -> Evaluation<ConstantValue> {
        let Update { target, previous, value, yields_previous, .. } = update;
        let address = self.address(target)?;
        let old = self.read(address, target)?;
        self.run().frame.temporaries.insert(*previous, old);
        let new = self.value(value)?;
        self.write(address, target.bit_field(), &target.ty, new, target.span)?;
        if *yields_previous { Ok(old) } else { self.read(address, target) }
    }

    /// An aggregate result is left at `home`.
    fn call(
        &mut self,
        callee: &Expression,
        arguments: &[Expression],
        home: Option<ConstantValue>,
        span: Span,
    ) -> Evaluation<ConstantValue> {
        let ConstantValue::Address(id, 0) = self.value(callee)? else { return Err(callee.span) };
        let global = self.unit().globals.get(id).ok_or(callee.span)?;
        let name = source_name(global);
        let function = match (&global.definition, name.as_str(), arguments) {
            (_, "operator new" | "operator new[]", [size]) => return self.allocate(size, span),
            (_, "operator delete" | "operator delete[]", [pointer, ..]) => {
                return self.free(pointer);
            }
            _ if !global.is_constexpr => {
                return self.stop(span, format!("it calls `{name}`, which is not `constexpr`"));
            }
            (Some(Definition::Function(function)), ..) => function,
            _ => return self.stop(span, format!("it calls `{name}`, which is not defined yet")),
        };
        let limit = limits::EVALUATION_DEPTH;
        if self.run().calls_in_progress == limit {
            return self
                .give_up(span, format!("its calls nest more than {limit} deep, asif's limit"));
        }
        let mut frame = EvaluationFrame { result: home, ..EvaluationFrame::default() };
        for ((local, ty), argument) in function.parameters.iter().zip(arguments) {
            let object = self.make(ty.bytes(), None, span)?;
            self.put(ConstantValue::Address(object, 0), None, argument)?;
            frame.locals.insert(*local, object);
            frame.living.push((None, object));
        }
        let caller = std::mem::replace(&mut self.run().frame, frame);
        self.run().calls_in_progress += 1;
        self.body(function)?;
        self.end_down_to(0)?;
        self.run().calls_in_progress -= 1;
        let result = std::mem::replace(&mut self.run().frame, caller).result;
        match global.ty.function().filter(|ty| ty.result.is_void()) {
            Some(_) => Ok(NOTHING),
            None => {
                result.map_or_else(|| self.stop(span, format!("`{name}` returns no value")), Ok)
            }
        }
    }
}

const UNDEFINED: &str = "it has an operation whose result is undefined";

fn source_name(global: &Global) -> Name {
    global.short_name.clone().or(global.name.clone()).unwrap_or("a literal".into())
}
