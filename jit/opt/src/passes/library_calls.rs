//! Exchanging a library call for a cheaper one that does the same.
//!
//! `printf("hello\n")` has nothing to format, so it is `puts("hello")`. `malloc` and then `memset`
//! to zero is `calloc`, which knows when the system has handed it zeros already. So a program may
//! call a function that its source never names.
//!
//! `sqrt` is one instruction, but for a negative number it must also set `errno`. So the call is kept
//! for that case alone.
//!
//! The printing functions return different things, so a call whose result is used stays.
//! `-fno-builtin` keeps them all.

use super::fold::constant_string;
use super::support::surgery::{move_tail, top};
use super::{Context, Remarks, UnitInProgress};
use crate::analysis::Builtin;
use base::flags::Flags;
use ir::*;

/// How many instructions after a `malloc` are searched for its `memset`.
const FARTHEST: usize = 32;

/// A call to make instead.
struct Exchange {
    callee: Builtin,
    arguments: Vec<Argument>,
    /// An instruction whose work it does as well.
    absorbs: Option<Value>,
}

enum Argument {
    Value(Value),
    Int(Type, i64),
    String(Vec<u8>),
}

pub fn run(program: &mut UnitInProgress, flags: &Flags, remarks: &Remarks) {
    program.edit_each(|program, function| {
        expand_square_roots(function, &Context::new(program, flags, remarks));
        for call in function.all_instructions().collect::<Vec<_>>() {
            let context = Context::new(program, flags, remarks);
            let Some(exchange) = cheaper(function, &context, call) else { continue };
            let span = function[call].origin.span;
            let Some(callee) = program.unit.declare(exchange.callee, span) else { continue };
            let context = Context::new(program, flags, remarks);
            context.passed(function, call, |it| {
                let name = &context.unit.symbols[callee].name;
                match exchange.absorbs {
                    Some(other) => format!(
                        "{it} and {} become a call to `{name}`",
                        context.describe(function, other)
                    ),
                    None => format!("{it} becomes a call to `{name}`"),
                }
            });
            let mut arguments = Vec::new();
            for argument in exchange.arguments {
                arguments.push(match argument {
                    Argument::Value(value) => value,
                    Argument::Int(ty, int) => function.int(ty, int),
                    Argument::String(mut text) => {
                        text.push(0);
                        function.address_of(program.unit.add_constant(text, Vec::new(), 1, span))
                    }
                });
            }
            let callee = function.address_of(callee);
            let result = function.before(call).call(callee, arguments, exchange.callee.signature());
            if function.use_count(call) > 0 {
                function.replace_uses(call, result);
            }
            exchange.absorbs.into_iter().chain([call]).for_each(|it| function.remove(it));
        }
    });
}

fn cheaper(function: &Function, context: &Context, instruction: Value) -> Option<Exchange> {
    let Op::Call(call) = &function[instruction].op else { return None };
    let text = |pointer| constant_string(function, context.unit, pointer);
    let is = |value: Value, ty| function[value].ty == ty;
    let (callee, arguments) = match (context.unit.builtin(function, call)?, &call.arguments[..]) {
        (Builtin::Malloc, &[size]) => return zeroed_block(function, context, instruction, size),
        _ if function.use_count(instruction) > 0 => return None,
        (Builtin::Printf, &[format, ref rest @ ..]) => match (&text(format)?[..], rest) {
            (b"%s\n", &[string]) if is(string, Type::Ptr) => {
                (Builtin::Puts, vec![Argument::Value(string)])
            }
            (b"%c", &[letter]) if is(letter, Type::I32) => {
                (Builtin::Putchar, vec![Argument::Value(letter)])
            }
            (b"%s", &[string]) => printed(&text(string)?)?,
            (plain, []) if !plain.contains(&b'%') => printed(plain)?,
            _ => return None,
        },
        (Builtin::Fprintf, &[file, format, ref rest @ ..]) => match (&text(format)?[..], rest) {
            (b"%s", &[string]) if is(string, Type::Ptr) => {
                (Builtin::Fputs, [string, file].map(Argument::Value).into())
            }
            (b"%c", &[letter]) if is(letter, Type::I32) => {
                (Builtin::Fputc, [letter, file].map(Argument::Value).into())
            }
            (plain, []) if !plain.contains(&b'%') => written(plain, format, file)?,
            _ => return None,
        },
        (Builtin::Fputs, &[string, file]) => written(&text(string)?, string, file)?,
        (Builtin::Sprintf, &[to, format, string])
            if text(format)? == b"%s" && is(string, Type::Ptr) =>
        {
            (Builtin::Strcpy, [to, string].map(Argument::Value).into())
        }
        _ => return None,
    };
    Some(Exchange { callee, arguments, absorbs: None })
}

/// The call that prints exactly `text`.
fn printed(text: &[u8]) -> Option<(Builtin, Vec<Argument>)> {
    match text {
        &[letter] => Some((Builtin::Putchar, vec![Argument::Int(Type::I32, letter.into())])),
        [line @ .., b'\n'] => Some((Builtin::Puts, vec![Argument::String(line.to_vec())])),
        _ => None,
    }
}

/// The call that writes `text`, which is at `string`, to `file`.
fn written(text: &[u8], string: Value, file: Value) -> Option<(Builtin, Vec<Argument>)> {
    let (string, file) = (Argument::Value(string), Argument::Value(file));
    match *text {
        [] => None,
        [letter] => Some((Builtin::Fputc, vec![Argument::Int(Type::I32, letter.into()), file])),
        _ => {
            let [size, count] = [1, text.len() as i64].map(|it| Argument::Int(Type::I64, it));
            Some((Builtin::Fwrite, vec![string, size, count, file]))
        }
    }
}

/// `calloc`, if the first thing done with the block, but for testing it, is to fill it with zeros.
fn zeroed_block(
    function: &Function,
    context: &Context,
    block: Value,
    size: Value,
) -> Option<Exchange> {
    // `operator new` is a `Malloc` too, but it never gives a null pointer, as `calloc` may.
    let callee = function.as_symbol(function[block].op.operands()[0])?;
    if context.unit.symbols[callee].name != "malloc" {
        return None;
    }
    let null_test = |value: Value| match function[value].op {
        Op::Compare { predicate, lhs, rhs } if lhs == block && function.as_int(rhs) == Some(0) => {
            Some(predicate)
        }
        _ => None,
    };
    let after = |&instruction: &Value| {
        let Op::Branch { condition, then, otherwise } = function[instruction].op else {
            return function.next(instruction);
        };
        let way = if null_test(condition)? == Predicate::Ne { then } else { otherwise };
        function.first(way).filter(|_| function.predecessors(way).len() == 1)
    };
    let mut onwards = std::iter::successors(function.next(block), after).take(FARTHEST);
    let fill = onwards.find(|&it| function[it].op.uses(block) && null_test(it).is_none())?;
    let Op::MemSet { to, byte, size: filled, volatile: false } = function[fill].op else {
        return None;
    };
    (to == block && filled == size && function.as_int(byte) == Some(0)).then(|| Exchange {
        callee: Builtin::Calloc,
        arguments: vec![Argument::Value(size), Argument::Int(Type::I64, 1)],
        absorbs: Some(fill),
    })
}

/// Last first, so that splitting a block at each call moves each instruction only once.
fn expand_square_roots(function: &mut Function, context: &Context) {
    for instruction in function.all_instructions().collect::<Vec<_>>().into_iter().rev() {
        if let Op::Call(call) = &function[instruction].op
            && context.unit.builtin(function, call) == Some(Builtin::Sqrt)
            && !call.tail
        {
            let square = call.arguments[0];
            context.passed(function, instruction, |it| {
                format!("{it} is one instruction, and a call only for a negative number")
            });
            call_only_if_negative(function, instruction, square);
        }
    }
}

fn call_only_if_negative(function: &mut Function, call: Value, square: Value) {
    let Instruction { ty, origin, .. } = function[call].clone();
    let head = function.block_of(call).expect("the call is in a block");
    let [negative, join] = ["sqrt.negative", "sqrt.end"].map(|name| function.add_block(name));
    move_tail(function, call, join);
    function.move_to(call, Position::End(negative));
    function.at_end(negative, origin.clone()).effect(Op::Jump(join));

    let zero = function.zero(ty);
    let mut builder = function.at_end(head, origin.clone());
    let root = builder.insert(Op::Unary { op: UnaryOp::FSqrt, value: square }, ty);
    let condition = builder.compare(Predicate::Olt, square, zero);
    builder.effect(Op::Branch { condition, then: negative, otherwise: join });

    let result = function.insert(top(function, join), Op::Phi(vec![(head, root)]), ty, origin);
    function.replace_uses(call, result);
    function.add_incoming(result, negative, call);
}
