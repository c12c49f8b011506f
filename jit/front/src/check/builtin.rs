//! The `__builtin_` functions. Most are spelled out here with ordinary operators, so they fold and
//! optimize like any other expression.

use super::bit_field::bit_width;
use super::call::count_of_arguments;
use super::conversion::{Purpose, balance, convert};
use super::expression::sequence;
use super::operator::{
    arithmetic, arithmetic_with, choice, dereference, require_modifiable, store,
};
use super::{Checker, error, require, supported};
use crate::constant::{self, Number, float, fold};
use crate::syntax::BinaryOperator::*;
use crate::syntax::{self, BinaryOperator, TypeName};
use crate::typed::{Expression, ExpressionKind, Intrinsic};
use crate::types::{Float, Integer, Qualifiers, Type, TypeKind};
use base::checking::Kind;
use base::diagnostic::Result;
use base::source::Span;
use ir::{Mark, UnaryOp};

/// One use of a builtin.
pub struct BuiltinCall<'s> {
    pub name: &'s str,
    pub arguments: &'s [syntax::Expression],
    pub span: Span,
    /// What must be evaluated before the result.
    pub effects: Vec<Expression>,
}

impl<'s> BuiltinCall<'s> {
    pub fn exactly<const N: usize>(&self) -> Result<&'s [syntax::Expression; N]> {
        let (name, given) = (self.name, self.arguments.len());
        self.arguments.try_into().or_else(|_| {
            error(
                self.span,
                format!("`{name}` takes {}, but is given {given}", count_of_arguments(N)),
            )
        })
    }

    pub fn intrinsic(
        &self,
        which: Intrinsic,
        operands: Vec<Expression>,
        ty: impl Into<Type>,
    ) -> Expression {
        fold(Expression::new(ExpressionKind::Intrinsic(which, operands), ty, self.span))
    }

    pub fn int(&self, value: i128) -> Expression {
        Expression::integer(value, Integer::Int, self.span)
    }

    pub fn nothing(&self) -> Expression {
        convert(self.int(0), Type::void())
    }

    fn float(&self, format: Float, bits: u128) -> Expression {
        Expression::new(ExpressionKind::Constant(Number::Float(bits)), format, self.span)
    }

    fn unary(&self, op: UnaryOp, operand: Expression) -> Expression {
        let ty = operand.ty.clone();
        self.intrinsic(Intrinsic::Unary(op), vec![operand], ty)
    }
}

/// Which of `stems` a name is, once one of these suffixes is taken off, and what that suffix means.
fn suffixed<'s, T: Copy>(
    name: &'s str,
    stems: &str,
    suffixes: &[(&str, T)],
) -> Option<(&'s str, T)> {
    suffixes.iter().find_map(|&(suffix, meaning)| {
        let stem = name.strip_suffix(suffix)?;
        stems.split(' ').any(|known| known == stem).then_some((stem, meaning))
    })
}

const INTEGER_SUFFIXES: &[(&str, Integer)] =
    &[("", Integer::Int), ("l", Integer::Long), ("ll", Integer::LongLong)];
const FLOAT_SUFFIXES: &[(&str, Float)] =
    &[("", Float::Double), ("f", Float::Single), ("l", Float::Extended)];

impl Checker<'_> {
    /// `None` if `name` is not one that the compiler implements itself.
    pub(super) fn builtin(
        &mut self,
        name: &str,
        arguments: &[syntax::Expression],
        span: Span,
    ) -> Result<Option<Expression>> {
        let it = &mut BuiltinCall { name, arguments, span, effects: Vec::new() };
        let name = name.strip_prefix("__builtin_").unwrap_or(name);
        let result = if name.starts_with("__") {
            self.atomic_builtin(it)?
        } else if let Some((stem, ty)) =
            suffixed(name, "clz ctz popcount parity ffs clrsb", INTEGER_SUFFIXES)
        {
            Some(convert(self.count_bits(it, stem, ty)?, Integer::Int))
        } else if let Some((stem, format)) = suffixed(name, "inf huge_val nan fabs", FLOAT_SUFFIXES)
        {
            Some(self.float_value(it, stem, format)?)
        } else if let Some((stem, _)) =
            suffixed(name, "isnan isinf isinf_sign isfinite isnormal signbit", FLOAT_SUFFIXES)
        {
            Some(self.float_test(it, stem)?)
        } else if name.contains("_overflow") {
            self.overflow(it, name)?
        } else {
            self.other_builtin(it, name)?
        };
        Ok(result.map(|result| sequence(std::mem::take(&mut it.effects), result)))
    }

    fn other_builtin(&mut self, it: &mut BuiltinCall, name: &str) -> Result<Option<Expression>> {
        Ok(Some(match name {
            "expect" => self.hint::<2>(it, Integer::Long.into())?,
            "expect_with_probability" => self.hint::<3>(it, Integer::Long.into())?,
            "assume_aligned" | "prefetch" => {
                let pointer = Type::void().qualified(Qualifiers::CONST).pointer();
                let pointer = match it.arguments.len() {
                    3 => self.hint::<3>(it, pointer)?,
                    2 => self.hint::<2>(it, pointer)?,
                    _ => self.hint::<1>(it, pointer)?,
                };
                let pointer = match it.arguments {
                    [_, bytes] if name == "assume_aligned" => {
                        let bytes = self.value(bytes)?.as_integer().unwrap_or(1);
                        self.marked_with(Mark::Aligned, bytes as u64, pointer)
                    }
                    _ => pointer,
                };
                convert(
                    pointer,
                    if name == "prefetch" { Type::void() } else { Type::void().pointer() },
                )
            }
            "unreachable" | "trap" => {
                it.exactly::<0>()?;
                let which = if name == "trap" { Intrinsic::Trap } else { Intrinsic::Unreachable };
                it.intrinsic(which, Vec::new(), Type::void())
            }
            "asif_mark" | "asif_require" => return self.machine_builtin(it, name),
            "is_constant_evaluated" => {
                it.exactly::<0>()?;
                it.intrinsic(Intrinsic::IsConstantEvaluated, Vec::new(), Integer::Bool)
            }
            "alloca" => {
                let size = self.only_argument(it, Integer::UnsignedLong)?;
                it.intrinsic(Intrinsic::Alloca, vec![size], Type::void().pointer())
            }
            "constant_p" => {
                let value = self.effect(&it.exactly::<1>()?[0])?;
                let is_string =
                    value.addressed_global().is_some_and(|id| self.unit.globals[id].read_only);
                it.int(
                    (value.constant().is_some() || constant::integer(&value).is_ok() || is_string)
                        .into(),
                )
            }
            "classify_type" => it.int(type_class(&self.effect(&it.exactly::<1>()?[0])?.ty)),
            "choose_expr" => {
                let [test, first, second] = it.exactly()?;
                let test = self.integer_constant(test, "the first argument")?;
                let (first, second) = (self.expression(first)?, self.expression(second)?);
                if test != 0 { first } else { second }
            }
            "object_size" | "dynamic_object_size" => self.object_size(it)?,
            "bswap16" => {
                let value =
                    convert(self.only_argument(it, Integer::UnsignedShort)?, Integer::UnsignedInt);
                let swapped =
                    arithmetic_with(ShiftRight, it.unary(UnaryOp::Bswap, value), 16, it.span);
                convert(swapped, Integer::UnsignedShort)
            }
            "bswap32" => it.unary(UnaryOp::Bswap, self.only_argument(it, Integer::UnsignedInt)?),
            "bswap64" => it.unary(UnaryOp::Bswap, self.only_argument(it, Integer::UnsignedLong)?),
            "fpclassify" => self.classify(it)?,
            "isgreater" | "isgreaterequal" | "isless" | "islessequal" | "islessgreater"
            | "isunordered" => self.float_comparison(it, name)?,
            "va_start" | "c23_va_start" | "va_end" | "va_copy" => {
                self.variadic_builtin(it, name)?
            }
            _ => return Ok(None),
        }))
    }

    fn argument(
        &mut self,
        it: &BuiltinCall,
        index: usize,
        ty: impl Into<Type>,
    ) -> Result<Expression> {
        let value = self.value(&it.arguments[index])?;
        self.convert_for(Purpose::Argument { position: index + 1 }, value, &ty.into())
    }

    fn only_argument(&mut self, it: &BuiltinCall, ty: impl Into<Type>) -> Result<Expression> {
        it.exactly::<1>()?;
        self.argument(it, 0, ty)
    }

    /// Evaluates an argument whose value is not needed.
    pub(super) fn ignore(
        &mut self,
        it: &mut BuiltinCall,
        argument: &syntax::Expression,
    ) -> Result<Option<i128>> {
        let value = self.value(argument)?;
        let known = value.as_integer();
        it.effects.extend(value.constant().is_none().then_some(value));
        Ok(known)
    }

    /// The first of `N` arguments. The others are advice that asif has no use for.
    fn hint<const N: usize>(&mut self, it: &mut BuiltinCall, ty: Type) -> Result<Expression> {
        for advice in &it.exactly::<N>()?[1..] {
            self.ignore(it, advice)?;
        }
        self.argument(it, 0, ty)
    }

    /// Exact for the address of a whole variable, and otherwise the answer that means "unknown".
    fn object_size(&mut self, it: &BuiltinCall) -> Result<Expression> {
        let [pointer, kind] = it.exactly()?;
        let pointer = self.value(pointer)?;
        let unknown =
            if self.integer_constant(kind, "the second argument")? & 2 == 0 { -1 } else { 0 };
        let size = match &pointer.kind {
            ExpressionKind::Address(object)
                if matches!(object.kind, ExpressionKind::Local(_) | ExpressionKind::Global(_)) =>
            {
                object.ty.size()
            }
            _ => None,
        };
        Ok(Expression::integer(size.map_or(unknown, i128::from), Integer::UnsignedLong, it.span))
    }

    fn count_bits(&mut self, it: &mut BuiltinCall, stem: &str, ty: Integer) -> Result<Expression> {
        let (value, span) = (self.only_argument(it, ty.unsigned())?, it.span);
        Ok(match stem {
            "clz" => it.unary(UnaryOp::Ctlz, value),
            "ctz" => it.unary(UnaryOp::Cttz, value),
            "popcount" => it.unary(UnaryOp::Ctpop, value),
            "parity" => arithmetic_with(BitAnd, it.unary(UnaryOp::Ctpop, value), 1, span),
            "ffs" => {
                let value = self.bind(value, &mut it.effects);
                let position =
                    arithmetic_with(Add, it.unary(UnaryOp::Cttz, value.clone()), 1, span);
                choice(value.clone(), position, value, span)
            }
            _ => {
                let value = self.bind(convert(value, ty), &mut it.effects);
                let sign =
                    arithmetic_with(ShiftRight, value.clone(), (ty.width() - 1).into(), span);
                let magnitude = convert(arithmetic(BitXor, value, sign, span), ty.unsigned());
                let below_sign = arithmetic_with(ShiftLeft, magnitude, 1, span);
                it.unary(UnaryOp::Ctlz, arithmetic_with(BitOr, below_sign, 1, span))
            }
        })
    }

    fn float_value(&mut self, it: &BuiltinCall, stem: &str, format: Float) -> Result<Expression> {
        Ok(match stem {
            "fabs" => it.unary(UnaryOp::FAbs, self.only_argument(it, format)?),
            "nan" => {
                let text = self.value(&it.exactly::<1>()?[0])?;
                let text = self.string_contents(&text).unwrap_or_default();
                let (digits, radix) =
                    text.strip_prefix("0x").map_or((&text[..], 10), |it| (it, 16));
                it.float(
                    format,
                    float::quiet_nan(format, u128::from_str_radix(digits, radix).unwrap_or(0)),
                )
            }
            _ => it.exactly::<0>().map(|_| it.float(format, float::infinity(format)))?,
        })
    }

    /// A floating argument that may be used more than once.
    fn float_argument(
        &mut self,
        it: &mut BuiltinCall,
        argument: &syntax::Expression,
    ) -> Result<(Expression, Float)> {
        let value = self.value(argument)?;
        let Some(format) = value.ty.float() else {
            return error(
                value.span,
                format!("this must be a floating-point number, not `{}`", value.ty),
            );
        };
        Ok((self.bind(value, &mut it.effects), format))
    }

    fn float_test(&mut self, it: &mut BuiltinCall, stem: &str) -> Result<Expression> {
        let (value, format) = self.float_argument(it, &it.exactly::<1>()?[0])?;
        Ok(float_test(it, stem, &value, format))
    }

    fn classify(&mut self, it: &mut BuiltinCall) -> Result<Expression> {
        let (value, format) = self.float_argument(it, &it.exactly::<6>()?[5])?;
        let mut class = |index| self.argument(it, index, Integer::Int);
        let mut result = choice(value.clone(), class(3)?, class(4)?, it.span);
        for (index, test) in ["isnan", "isinf", "isnormal"].into_iter().enumerate().rev() {
            result = choice(float_test(it, test, &value, format), class(index)?, result, it.span);
        }
        Ok(result)
    }

    fn float_comparison(&mut self, it: &mut BuiltinCall, name: &str) -> Result<Expression> {
        let ([left, right], span) = (it.exactly()?, it.span);
        let (left, right) = (self.value(left)?, self.value(right)?);
        let are_numbers = left.ty.is_arithmetic() && right.ty.is_arithmetic();
        require!(are_numbers, span, "`{}` compares numbers", it.name);
        let (left, right) = balance(left, right);
        let (left, right) = (self.bind(left, &mut it.effects), self.bind(right, &mut it.effects));
        let compare = |op| arithmetic(op, left.clone(), right.clone(), span);
        Ok(match name {
            "isgreater" => compare(Greater),
            "isgreaterequal" => compare(GreaterOrEqual),
            "isless" => compare(Less),
            "islessequal" => compare(LessOrEqual),
            "islessgreater" => arithmetic(BitOr, compare(Less), compare(Greater), span),
            _ => arithmetic(Equal, compare(Less), compare(GreaterOrEqual), span),
        })
    }

    /// `add_overflow`, `add_overflow_p`, and the typed ones such as `uaddl_overflow`.
    fn overflow(&mut self, it: &mut BuiltinCall, name: &str) -> Result<Option<Expression>> {
        let Some((op, typed, stores)) = overflow_form(name) else { return Ok(None) };
        let mut operands = Vec::new();
        for (index, operand) in it.exactly::<3>()?[..2].iter().enumerate() {
            let operand = match typed {
                Some(ty) => self.argument(it, index, ty)?,
                None => self.value(operand)?,
            };
            require!(
                operand.ty.is_integer(),
                operand.span,
                "this must be an integer, not `{}`",
                operand.ty
            );
            operands.push(self.bind(operand, &mut it.effects));
        }
        let last = match typed {
            Some(ty) => self.argument(it, 2, Type::from(ty).pointer())?,
            None => self.value(&it.arguments[2])?,
        };
        let target = if stores { dereference(last, it.arguments[2].span)? } else { last };
        let Some(ty) = target.ty.integer().filter(|&ty| ty != Integer::Bool) else {
            return error(
                target.span,
                format!("the result must be an integer, not `{}`", target.ty),
            );
        };
        supported!(
            bit_width(&target).is_none(),
            target.span,
            "asif does not support a bit-field here"
        );
        if stores {
            require_modifiable(&target)?;
            let wrapping =
                |index: usize| convert(operands[index].clone(), ty.promoted().unsigned());
            let result =
                convert(arithmetic(op, wrapping(0), wrapping(1), it.span), target.ty.unqualified());
            it.effects.push(store(target, result, it.span));
        } else if !target.is_effortless() {
            it.effects.push(target);
        }
        // When all three types agree, the processor's flags give the answer.
        let fits = |operand: &Expression| match (operand.as_integer(), operand.ty.integer()) {
            (Some(value), _) => ty.holds(value),
            (_, own) => own.is_some_and(|own| ty.holds(own.smallest()) && ty.holds(own.largest())),
        };
        let operands = operands.into_iter().map(|it| if fits(&it) { convert(it, ty) } else { it });
        Ok(Some(it.intrinsic(Intrinsic::Overflows(op, ty), operands.collect(), Integer::Bool)))
    }

    /// A pointer to the one element of a `va_list`.
    fn va_list(&mut self, list: &syntax::Expression) -> Result<Expression> {
        let list = self.value(list)?;
        let is_list = list.ty.pointee().is_some_and(|target| target.is_like(&self.va_list_element));
        require!(is_list, list.span, "this must be a `va_list`, not `{}`", list.ty);
        Ok(list)
    }

    fn variadic_builtin(&mut self, it: &BuiltinCall, name: &str) -> Result<Expression> {
        if name == "va_end" {
            let list = self.va_list(&it.exactly::<1>()?[0])?;
            return Ok(convert(self.marked(Mark::Indeterminate, list), Type::void()));
        } else if name == "va_copy" {
            let [to, from] = it.exactly()?;
            let to = dereference(self.va_list(to)?, to.span)?;
            let from = dereference(self.va_list(from)?, from.span)?;
            return Ok(convert(store(to, self.load(from)?, it.span), Type::void()));
        }
        let is_variadic = self.function.as_ref().is_some_and(|function| function.variadic);
        require!(
            is_variadic,
            it.span,
            "`va_start` can be used only in a function that takes `...`"
        );
        let list = match it.arguments {
            [list] => list,
            _ => self.expression(&it.exactly::<2>()?[1]).map(|_| &it.arguments[0])?,
        };
        Ok(it.intrinsic(Intrinsic::VaStart, vec![self.va_list(list)?], Type::void()))
    }

    pub(super) fn va_arg(
        &mut self,
        list: &syntax::Expression,
        name: &TypeName,
        span: Span,
    ) -> Result<Expression> {
        let list = self.va_list(list)?;
        let (ty, mut extents) = self.with_extents(|checker| checker.type_name(name))?;
        require!(
            ty.size().is_some() && !ty.is_array(),
            name.span,
            "no argument can have the type `{ty}`"
        );
        let passed = ty.promoted_argument();
        if !passed.is_like(&ty) {
            self.warnings.warn(name.span, format!("`{ty}` is passed through `...` as `{passed}`"));
            let never = Expression::integer(0, Integer::Int, span);
            let complaint = format!("asks for `{ty}`, which is always passed as `{passed}`");
            extents.extend(self.requirement(never, Kind::WrongFormat, complaint));
        }
        let argument =
            Expression::new(ExpressionKind::Intrinsic(Intrinsic::VaArg, vec![list]), passed, span);
        Ok(sequence(extents, convert(argument, ty.unqualified())))
    }
}

/// gcc's number for the kind of a value, as it would be passed through `...`.
fn type_class(ty: &Type) -> i128 {
    match &ty.kind {
        TypeKind::Void => 0,
        TypeKind::Integer(_) | TypeKind::Enum(_) => 1,
        TypeKind::Pointer(_) | TypeKind::Array(_) | TypeKind::Function(_) => 5,
        TypeKind::Float(_) => 8,
        TypeKind::Record(record) => 12 + i128::from(record.is_union),
    }
}

fn float_test(it: &BuiltinCall, test: &str, value: &Expression, format: Float) -> Expression {
    let (span, infinity) = (it.span, float::infinity(format));
    let compare =
        |op, left: &Expression, bits| arithmetic(op, left.clone(), it.float(format, bits), span);
    let magnitude = it.unary(UnaryOp::FAbs, value.clone());
    match test {
        "isnan" => arithmetic(NotEqual, value.clone(), value.clone(), span),
        "isinf" => compare(Equal, &magnitude, infinity),
        "isinf_sign" => {
            let negative = compare(Equal, value, float::negate(format, infinity));
            arithmetic(Subtract, compare(Equal, value, infinity), negative, span)
        }
        "isfinite" => compare(Less, &magnitude, infinity),
        "isnormal" => {
            let is_large = compare(GreaterOrEqual, &magnitude, float::smallest_normal(format));
            arithmetic(BitAnd, is_large, compare(Less, &magnitude, infinity), span)
        }
        _ => {
            let double = convert(value.clone(), Float::Double);
            let bits = it.intrinsic(Intrinsic::Bits, vec![double], Integer::UnsignedLong);
            convert(arithmetic_with(ShiftRight, bits, 63, span), Integer::Int)
        }
    }
}

/// The operator, the type if the name fixes one, and whether the result is stored.
fn overflow_form(name: &str) -> Option<(BinaryOperator, Option<Integer>, bool)> {
    let (stem, ending) = name.split_once("_overflow")?;
    let (stem, typed) = match suffixed(stem, "sadd ssub smul uadd usub umul", INTEGER_SUFFIXES) {
        Some((stem, ty)) => {
            (&stem[1..], Some(if stem.starts_with('u') { ty.unsigned() } else { ty }))
        }
        None => (stem, None),
    };
    let op =
        [("add", Add), ("sub", Subtract), ("mul", Multiply)].into_iter().find(|it| it.0 == stem)?.1;
    (ending.is_empty() || (ending == "_p" && typed.is_none())).then_some((
        op,
        typed,
        ending.is_empty(),
    ))
}
