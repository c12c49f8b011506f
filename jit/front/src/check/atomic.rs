//! The atomic builtins: clang's `__c11_atomic_`, under `<stdatomic.h>`, and gcc's `__atomic_` and
//! `__sync_`. They are three spellings of the same few operations.

use super::builtin::BuiltinCall;
use super::conversion::{Purpose, convert, require_lock_free};
use super::operator::{arithmetic, arithmetic_with, dereference, require_modifiable, store};
use super::{Checker, require};
use crate::syntax::{self, BinaryOperator};
use crate::typed::{Expression, Intrinsic, Update};
use crate::types::{Integer, Type};
use base::diagnostic::Result;
use ir::Order;

/// How an operation's values come and go.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Values {
    Direct,
    /// gcc's generic forms, which take pointers to them.
    Indirect,
}

impl Checker<'_> {
    pub(super) fn atomic_builtin(&mut self, it: &mut BuiltinCall) -> Result<Option<Expression>> {
        if let Some(name) = it.name.strip_prefix("__sync_") {
            return self.sync_builtin(it, name);
        }
        let is_c11 = it.name.starts_with("__c11");
        let Some((_, name)) = it.name.split_once("atomic_") else { return Ok(None) };
        let (name, values) = match name.strip_suffix("_n") {
            None if !is_c11 => (name, Values::Indirect),
            stem => (stem.unwrap_or(name), Values::Direct),
        };
        Ok(Some(match name {
            "load" => self.atomic_load(it, values)?,
            "store" => {
                let [pointer, value, order] = it.exactly()?;
                let (object, order) = (self.writable(pointer)?, self.order(it, order)?);
                let value = self.atomic_operand(&object, value, values)?;
                it.intrinsic(Intrinsic::AtomicStore(order), vec![object, value], Type::void())
            }
            "exchange" => self.atomic_exchange(it, values)?,
            "compare_exchange" => {
                let [pointer, expected, new, weak, success, failure] = it.exactly()?;
                self.ignore(it, weak)?;
                self.compare_exchange(it, [pointer, expected, new, success, failure], values)?
            }
            "compare_exchange_strong" | "compare_exchange_weak" => {
                self.compare_exchange(it, it.exactly()?.each_ref(), values)?
            }
            "init" => {
                let [pointer, value] = it.exactly()?;
                let object = self.writable(pointer)?;
                let value = self.atomic_operand(&object, value, Values::Direct)?;
                convert(
                    store(Expression { ty: value.ty.clone(), ..object }, value, it.span),
                    Type::void(),
                )
            }
            "test_and_set" | "clear" => self.atomic_flag(it, name == "clear")?,
            "thread_fence" | "signal_fence" => match self.order(it, &it.exactly::<1>()?[0])? {
                Order::Relaxed => it.nothing(),
                _ if name == "signal_fence" => {
                    it.intrinsic(Intrinsic::SignalFence, Vec::new(), Type::void())
                }
                order => it.intrinsic(Intrinsic::Fence(order), Vec::new(), Type::void()),
            },
            "always_lock_free" | "is_lock_free" => {
                let size = if is_c11 { &it.exactly::<1>()?[0] } else { &it.exactly::<2>()?[0] };
                let size = self.integer_constant(size, "the size")?;
                Expression::integer(matches!(size, 1 | 2 | 4 | 8).into(), Integer::Bool, it.span)
            }
            _ => {
                let Some(change) = FetchOperation::named(name, "fetch_", "_fetch") else {
                    return Ok(None);
                };
                let [pointer, value, order] = it.exactly()?;
                let order = self.order(it, order)?;
                self.atomic_update(
                    it,
                    FetchOperation { scales: is_c11, ..change },
                    pointer,
                    value,
                    order,
                )?
            }
        }))
    }

    fn sync_builtin(&mut self, it: &mut BuiltinCall, name: &str) -> Result<Option<Expression>> {
        Ok(Some(match name {
            "synchronize" => {
                it.intrinsic(Intrinsic::Fence(Order::SeqCst), Vec::new(), Type::void())
            }
            "lock_test_and_set" => {
                let [pointer, value] = it.exactly()?;
                self.exchange(it, pointer, value, Values::Direct, Order::SeqCst)?
            }
            "lock_release" => {
                let object = self.writable(&it.exactly::<1>()?[0])?;
                let zero = self.convert_for(Purpose::Assignment, it.int(0), &object.ty)?;
                it.intrinsic(
                    Intrinsic::AtomicStore(Order::Release),
                    vec![object, zero],
                    Type::void(),
                )
            }
            "val_compare_and_swap" | "bool_compare_and_swap" => {
                let [pointer, expected, new] = it.exactly()?;
                let object = self.writable(pointer)?;
                let ty = object.ty.unqualified();
                require!(
                    ty.is_integer() || ty.is_pointer(),
                    pointer.span,
                    "`{}` cannot work on `{ty}`",
                    it.name
                );
                let expected = self.atomic_operand(&object, expected, Values::Direct)?;
                let expected = self.bind(expected, &mut it.effects);
                let new = self.atomic_operand(&object, new, Values::Direct)?;
                let old = it.intrinsic(
                    Intrinsic::CompareAndSwap,
                    vec![object, expected.clone(), new],
                    ty,
                );
                match name {
                    "val_compare_and_swap" => old,
                    _ => convert(
                        arithmetic(BinaryOperator::Equal, old, expected, it.span),
                        Integer::Bool,
                    ),
                }
            }
            _ => {
                let Some(change) = FetchOperation::named(name, "fetch_and_", "_and_fetch") else {
                    return Ok(None);
                };
                let [pointer, value] = it.exactly()?;
                self.atomic_update(it, change, pointer, value, Order::SeqCst)?
            }
        }))
    }

    /// An order that is not a constant is taken to be the strongest.
    fn order(&mut self, it: &mut BuiltinCall, order: &syntax::Expression) -> Result<Order> {
        Ok(match self.ignore(it, order)? {
            Some(0) => Order::Relaxed,
            Some(1 | 2) => Order::Acquire,
            Some(3) => Order::Release,
            Some(4) => Order::AcqRel,
            _ => Order::SeqCst,
        })
    }

    /// The object that an argument points to. For `&x`, its text is `x`.
    fn pointed_at(&mut self, pointer: &syntax::Expression) -> Result<Expression> {
        let span = match &pointer.without_parentheses().kind {
            syntax::ExpressionKind::Unary(syntax::UnaryOperator::Address, object) => {
                object.without_parentheses().span
            }
            _ => pointer.without_parentheses().span,
        };
        let pointer = self.value(pointer)?;
        require!(pointer.ty.is_pointer(), span, "this must be a pointer, not `{}`", pointer.ty);
        let object = dereference(pointer, span)?;
        require_lock_free(&object.ty, span)?;
        require!(!object.ty.is_array(), span, "an array cannot be accessed atomically");
        Ok(object)
    }

    fn writable(&mut self, pointer: &syntax::Expression) -> Result<Expression> {
        let object = self.pointed_at(pointer)?;
        require_modifiable(&object).map(|()| object)
    }

    /// What `pointer` points to, seen as an object of the same type as `model`.
    fn pointee_like(
        &mut self,
        model: &Expression,
        pointer: &syntax::Expression,
    ) -> Result<Expression> {
        let object = self.pointed_at(pointer)?;
        let ty = model.ty.unqualified();
        require!(
            object.ty.size() == ty.size(),
            object.span,
            "this must point to `{ty}`, not `{}`",
            object.ty
        );
        Ok(Expression { ty, ..object })
    }

    fn atomic_operand(
        &mut self,
        object: &Expression,
        value: &syntax::Expression,
        values: Values,
    ) -> Result<Expression> {
        let value = match values {
            Values::Direct => self.expression(value)?,
            Values::Indirect => self.pointee_like(object, value)?,
        };
        let value = self.load(value)?;
        self.convert_for(Purpose::Assignment, value, &object.ty)
    }

    /// Stores `value` where `pointer` points.
    fn deliver(&mut self, value: Expression, pointer: &syntax::Expression) -> Result<Expression> {
        Ok(convert(store(self.pointee_like(&value, pointer)?, value, pointer.span), Type::void()))
    }

    fn atomic_load(&mut self, it: &mut BuiltinCall, values: Values) -> Result<Expression> {
        let (pointer, result, order) = match values {
            Values::Direct => it.exactly().map(|[pointer, order]| (pointer, None, order))?,
            Values::Indirect => {
                it.exactly().map(|[pointer, result, order]| (pointer, Some(result), order))?
            }
        };
        let (object, order) = (self.pointed_at(pointer)?, self.order(it, order)?);
        let ty = object.ty.unqualified();
        let value = it.intrinsic(Intrinsic::AtomicLoad(order), vec![object], ty);
        match result {
            Some(result) => self.deliver(value, result),
            None => Ok(value),
        }
    }

    fn atomic_exchange(&mut self, it: &mut BuiltinCall, values: Values) -> Result<Expression> {
        if values == Values::Direct {
            let [pointer, value, order] = it.exactly()?;
            let order = self.order(it, order)?;
            return self.exchange(it, pointer, value, values, order);
        }
        let [pointer, value, result, order] = it.exactly()?;
        let order = self.order(it, order)?;
        let old = self.exchange(it, pointer, value, values, order)?;
        self.deliver(old, result)
    }

    fn exchange(
        &mut self,
        it: &BuiltinCall,
        pointer: &syntax::Expression,
        value: &syntax::Expression,
        values: Values,
        order: Order,
    ) -> Result<Expression> {
        let object = self.writable(pointer)?;
        let value = self.atomic_operand(&object, value, values)?;
        let ty = value.ty.clone();
        Ok(it.intrinsic(Intrinsic::Exchange(order), vec![object, value], ty))
    }

    fn compare_exchange(
        &mut self,
        it: &mut BuiltinCall,
        arguments: [&syntax::Expression; 5],
        values: Values,
    ) -> Result<Expression> {
        let [pointer, expected, new, success, failure] = arguments;
        let object = self.writable(pointer)?;
        let expected = self.pointee_like(&object, expected)?;
        let new = self.atomic_operand(&object, new, values)?;
        let order = match (self.order(it, success)?, self.order(it, failure)?) {
            (success, Order::Relaxed)
            | (success @ (Order::Acquire | Order::AcqRel), Order::Acquire) => success,
            _ => Order::SeqCst,
        };
        Ok(it.intrinsic(
            Intrinsic::CompareExchange(order),
            vec![object, expected, new],
            Integer::Bool,
        ))
    }

    /// `test_and_set` and `clear` work on the first byte of whatever they are given.
    fn atomic_flag(&mut self, it: &mut BuiltinCall, clears: bool) -> Result<Expression> {
        let [pointer, order] = it.exactly()?;
        let (pointer, order) = (self.value(pointer)?, self.order(it, order)?);
        let span = pointer.span;
        require!(pointer.ty.is_pointer(), span, "this must be a pointer, not `{}`", pointer.ty);
        let byte = Type::from(Integer::UnsignedChar);
        let object = dereference(convert(pointer, byte.clone().pointer()), span)?;
        let operands = vec![object, convert(it.int((!clears).into()), byte.clone())];
        Ok(if clears {
            it.intrinsic(Intrinsic::AtomicStore(order), operands, Type::void())
        } else {
            convert(it.intrinsic(Intrinsic::Exchange(order), operands, byte), Integer::Bool)
        })
    }

    fn atomic_update(
        &mut self,
        it: &mut BuiltinCall,
        change: FetchOperation,
        pointer: &syntax::Expression,
        value: &syntax::Expression,
        order: Order,
    ) -> Result<Expression> {
        let (object, value, span) = (self.writable(pointer)?, self.value(value)?, it.span);
        let ty = object.ty.unqualified();
        require!(ty.is_scalar(), pointer.span, "`{}` cannot work on `{ty}`", it.name);
        let counts_bytes = ty.is_pointer() && !change.scales;
        let operand_type = if ty.is_pointer() { Integer::Long.into() } else { ty.clone() };
        let value = self.convert_for(Purpose::Argument { position: 2 }, value, &operand_type)?;
        let value = self.bind(value, &mut it.effects);
        let update = self.update(object, |checker, old| {
            let old = if counts_bytes { convert(old, Integer::Long) } else { old };
            let new = checker.binary(change.op, old, value, span)?;
            let new = if change.inverts {
                arithmetic_with(BinaryOperator::BitXor, new, -1, span)
            } else {
                new
            };
            Ok(convert(new, ty))
        })?;
        Ok(Update { yields_previous: change.yields_previous, order: Some(order), ..update }
            .at(span))
    }
}

/// What a `fetch_add` or one of its kin does.
struct FetchOperation {
    op: BinaryOperator,
    /// `nand`.
    inverts: bool,
    yields_previous: bool,
    /// Whether a pointer moves by elements, as in C, and not by bytes, as in gcc's builtins.
    scales: bool,
}

impl FetchOperation {
    fn named(name: &str, prefix: &str, suffix: &str) -> Option<FetchOperation> {
        let operation = name.strip_prefix(prefix).or(name.strip_suffix(suffix))?;
        let op = match operation {
            "add" => BinaryOperator::Add,
            "sub" => BinaryOperator::Subtract,
            "and" | "nand" => BinaryOperator::BitAnd,
            "or" => BinaryOperator::BitOr,
            "xor" => BinaryOperator::BitXor,
            _ => return None,
        };
        Some(FetchOperation {
            op,
            inverts: operation == "nand",
            yields_previous: name.starts_with(prefix),
            scales: false,
        })
    }
}
