//! Library calls that the compiler can do itself.
//!
//! The standard says what `memset` and its kin do, so a call becomes the IR's own operation, which
//! later passes see through and may delete. That is why a scrub before `free` disappears, and why
//! `-fno-builtin` brings it back.
//!
//! A function that the unit defines is not the library's, whatever it is called.

mod strings;

use super::Context;
use crate::analysis::Builtin;
use ir::*;

/// How many operations are looked through to learn a number's sign.
const DEEPEST_SIGN: u32 = 8;

pub fn run(function: &mut Function, context: &Context) {
    for instruction in function.all_instructions().collect::<Vec<_>>() {
        let Op::Call(call) = &function[instruction].op else { continue };
        let Some(builtin) = context.unit.builtin(function, call) else { continue };
        let arguments = call.arguments.clone();
        if let Some(result) =
            expand(&mut function.before(instruction), context, builtin, instruction, &arguments)
        {
            context.passed(function, instruction, |it| {
                format!("{it} is treated as a built-in operation")
            });
            function.replace(instruction, result);
        }
    }
}

/// Does the call's work, and returns its result.
fn expand(
    builder: &mut Builder,
    context: &Context,
    builtin: Builtin,
    call: Value,
    arguments: &[Value],
) -> Option<Value> {
    let first = arguments[0];
    let ty = builder.function[first].ty;
    let copy = |size, may_overlap| Op::MemCopy {
        to: first,
        from: arguments[1],
        size,
        may_overlap,
        volatile: false,
    };
    let op = match builtin {
        Builtin::Memset => {
            let byte = builder.resize(arguments[1], Type::I8, false);
            Op::MemSet { to: first, byte, size: arguments[2], volatile: false }
        }
        Builtin::Bzero => Op::MemSet {
            to: first,
            byte: builder.function.zero(Type::I8),
            size: arguments[1],
            volatile: false,
        },
        Builtin::Memcpy | Builtin::Memmove => copy(arguments[2], builtin == Builtin::Memmove),
        Builtin::Abs => {
            let zero = builder.function.zero(ty);
            // `abs(INT_MIN)` is undefined.
            let nsw = !context.flags.signed_overflow_wraps;
            let negated =
                builder.insert(Op::Binary { op: BinaryOp::Sub, lhs: zero, rhs: first, nsw }, ty);
            let is_negative = builder.compare(Predicate::Slt, first, zero);
            return Some(builder.select(is_negative, negated, first));
        }
        Builtin::Fabs => {
            return Some(builder.insert(Op::Unary { op: UnaryOp::FAbs, value: first }, ty));
        }
        // A negative argument must set `errno`, which only the library can do.
        Builtin::Sqrt if is_never_negative(builder.function, first, DEEPEST_SIGN) => {
            return Some(builder.insert(Op::Unary { op: UnaryOp::FSqrt, value: first }, ty));
        }
        Builtin::Free if builder.function.as_int(first) == Some(0) => return Some(first),
        _ => return strings::expand(builder, context.unit, builtin, call, arguments),
    };
    builder.effect(op);
    Some(first)
}

/// Whether `value < 0` is always false, as it is for a sum of squares, and for a NaN.
fn is_never_negative(function: &Function, value: Value, depth: u32) -> bool {
    let holds = |operand| depth > 0 && is_never_negative(function, operand, depth - 1);
    match function[value].op {
        Op::Float(FloatBits(bits)) => bits >> (function[value].ty.bits() - 1) == 0,
        Op::Binary { op: BinaryOp::FMul, lhs, rhs, .. } if lhs == rhs => true,
        Op::Binary { op: BinaryOp::FAdd | BinaryOp::FMul, lhs, rhs, .. } => {
            holds(lhs) && holds(rhs)
        }
        Op::Cast { op: CastOp::FpExt | CastOp::FpTrunc, value } => holds(value),
        Op::Cast { op: CastOp::UiToFp, .. } => true,
        Op::Unary { op: UnaryOp::FAbs | UnaryOp::FSqrt, .. } => true,
        _ => false,
    }
}
