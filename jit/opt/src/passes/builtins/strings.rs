//! The functions on strings and blocks, where a length or the text itself is known.
//!
//! Each returns the call's result, or `None` if the library must do the work after all.

use crate::analysis::{Builtin, UnitSummary, is_equality};
use crate::passes::fold::{constant_bytes, constant_string};
use crate::passes::support::bytes::chunks;
use ir::*;

/// The most bytes that are compared by loads instead of by a call.
const LONGEST_COMPARISON: i64 = 16;

pub fn expand(
    builder: &mut Builder,
    unit: &UnitSummary,
    builtin: Builtin,
    call: Value,
    arguments: &[Value],
) -> Option<Value> {
    let function = &*builder.function;
    let text = |index: usize| constant_string(function, unit, arguments[index]);
    let count = |index: usize| function.as_int(arguments[index]).filter(|&it| it >= 0);
    let (first, ty) = (arguments[0], function[call].ty);
    match builtin {
        Builtin::Strlen => match text(0) {
            Some(text) => Some(builder.function.int(ty, text.len() as i64)),
            // Whether a string is empty is a question about its first byte.
            None => is_only_tested_for_zero(function, call).then(|| byte_at(builder, first, ty)),
        },
        Builtin::Strchr | Builtin::Strrchr => {
            let (mut text, wanted) = (text(0)?, function.as_int(arguments[1])? as u8);
            text.push(0);
            let mut places = (0..text.len()).filter(|&at| text[at] == wanted);
            let found = if builtin == Builtin::Strchr { places.next() } else { places.next_back() };
            Some(match found {
                Some(at) => builder.offset(first, at as i64),
                None => builder.function.zero(ty),
            })
        }
        Builtin::Strcmp | Builtin::Strncmp => {
            let limit = if builtin == Builtin::Strncmp { count(2)? } else { i64::MAX };
            let [one, other] = [0, 1].map(|index| {
                Some(text(index)?.into_iter().take(limit as usize).collect::<Vec<_>>())
            });
            match (one, other) {
                (Some(one), Some(other)) => Some(builder.function.int(ty, one.cmp(&other) as i64)),
                _ if limit <= 1 => compare_blocks(builder, unit, call, arguments, limit),
                (Some(text), _) | (_, Some(text)) if text.is_empty() => {
                    compare_blocks(builder, unit, call, arguments, 1)
                }
                _ => None,
            }
        }
        Builtin::Memcmp => {
            let size = count(2)?;
            compare_blocks(builder, unit, call, arguments, size)
        }
        Builtin::Strcpy | Builtin::Stpcpy => {
            let length = text(1)?.len() as i64;
            copy(builder, first, arguments[1], length + 1);
            Some(builder.offset(first, if builtin == Builtin::Stpcpy { length } else { 0 }))
        }
        Builtin::Strncpy => {
            let room = count(2)?;
            let copied = room.min(text(1)?.len() as i64 + 1);
            copy(builder, first, arguments[1], copied);
            let (to, byte) = (builder.offset(first, copied), builder.function.zero(Type::I8));
            let size = builder.function.int(Type::I64, room - copied);
            builder.effect(Op::MemSet { to, byte, size, volatile: false });
            Some(first)
        }
        Builtin::Sprintf | Builtin::Snprintf => {
            let (room, format) =
                if builtin == Builtin::Snprintf { (count(1)?, 2) } else { (i64::MAX, 1) };
            let source = match (&text(format)?[..], arguments.len() - format - 1) {
                (b"%s", 1) => format + 1,
                (plain, 0) if !plain.contains(&b'%') => format,
                _ => return None,
            };
            let length = Some(text(source)?.len() as i64).filter(|&it| it < room)?;
            copy(builder, first, arguments[source], length + 1);
            Some(builder.function.int(ty, length))
        }
        _ => None,
    }
}

/// Compares the first `size` bytes at two arguments.
fn compare_blocks(
    builder: &mut Builder,
    unit: &UnitSummary,
    call: Value,
    arguments: &[Value],
    size: i64,
) -> Option<Value> {
    let (one, other) = (arguments[0], arguments[1]);
    if size > LONGEST_COMPARISON {
        return None;
    }
    let known = |pointer| {
        constant_bytes(builder.function, unit, pointer, size as u64)
            .filter(|it| it.len() as i64 == size)
    };
    if let Some((one, other)) = known(one).zip(known(other)) {
        return Some(builder.function.int(Type::I32, one.cmp(&other) as i64));
    }
    if size == 1 {
        let [one, other] = [one, other].map(|it| byte_at(builder, it, Type::I32));
        return Some(builder.binary(BinaryOp::Sub, one, other));
    }
    // Wide loads put the bytes in the wrong order to tell which block is the less.
    if size > 0 && !is_only_tested_for_zero(builder.function, call) {
        return None;
    }
    let mut differs = builder.function.truth(false);
    for (offset, ty) in chunks(0..size) {
        let [one, other] = [one, other].map(|pointer| {
            let address = builder.offset(pointer, offset);
            builder.load(ty, address, Access::default())
        });
        let differs_here = builder.compare(Predicate::Ne, one, other);
        differs = builder.binary(BinaryOp::Or, differs, differs_here);
    }
    Some(builder.cast(CastOp::ZExt, differs, Type::I32))
}

fn is_only_tested_for_zero(function: &Function, call: Value) -> bool {
    function.users(call).into_iter().all(|user| match function[user].op {
        Op::Compare { predicate, lhs, rhs } => {
            is_equality(predicate) && [lhs, rhs].iter().any(|&it| function.as_int(it) == Some(0))
        }
        _ => false,
    })
}

fn byte_at(builder: &mut Builder, pointer: Value, ty: Type) -> Value {
    let byte = builder.load(Type::I8, pointer, Access::default());
    builder.resize(byte, ty, false)
}

fn copy(builder: &mut Builder, to: Value, from: Value, size: i64) {
    let size = builder.function.int(Type::I64, size);
    builder.effect(Op::MemCopy { to, from, size, may_overlap: false, volatile: false });
}
