//! For -Og: making sure that each value of each variable really exists in a register.
//!
//! Otherwise an unused value is deleted and a used one may be folded into an address, and a
//! debugger can only say "optimized out". An empty barrier that takes the value as its input costs
//! no bytes and prevents both. It only adds uses, so it cannot change what the program does.
//!
//! A constant needs no register, and a `long double` never gets one.

use super::Context;
use super::support::surgery::top;
use ir::{Function, Op, Position, Type, Value};

pub fn run(function: &mut Function, context: &Context) {
    let held = function.variables.values().flat_map(|variable| &variable.values);
    let mut values: Vec<Value> = held.map(|&value| function.successor_of(value)).collect();
    values.sort_unstable();
    values.dedup();
    for value in values {
        let position = match (&function[value].op, function.block_of(value)) {
            _ if function[value].ty == Type::F80 => continue,
            (Op::Parameter(_), _) => top(function, function.entry()),
            (Op::Alloca { .. } | Op::Extract { .. }, _) | (_, None) => continue,
            (Op::Phi(_), Some(block)) => top(function, block),
            _ => Position::Before(function.next(value).expect("a terminator has no value")),
        };
        if !matches!(function[value].op, Op::Parameter(_)) {
            context
                .passed(function, value, |it| format!("{it} is kept where a debugger can find it"));
        }
        let barrier = Op::Barrier { inputs: vec![value], clobbers_memory: false };
        function.insert(position, barrier, Type::Void, function[value].origin.clone());
    }
}
