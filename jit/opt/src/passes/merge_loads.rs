//! Making one load do the work of several, and one byte swap the work of many shifts.
//!
//! Portable code reads a number from a buffer a byte at a time: `p[0] | p[1] << 8 | ...`. If the
//! bytes are neighbours and end up in the machine's own order, that is one wide load. If they end up
//! in the other order, it is one load and a swap.
//!
//! The wide load reads only bytes that the program read anyway. It is not made if one of the narrow
//! ones is volatile or has another use, or if memory may change between them. It is counted as a
//! load of the expression with the lowest address.

use super::Context;
use super::support::rearranged::{Byte, Home, Tracer, Whole};
use super::support::surgery::discard;
use ir::flow::Cfg;
use ir::*;
use std::cell::OnceCell;

pub fn run(function: &mut Function, context: &Context) {
    let joins_bits = |&it: &Value| {
        matches!(
            function[it].op,
            Op::Binary { op: BinaryOp::Or | BinaryOp::Xor | BinaryOp::Add, .. }
        )
    };
    let joins: Vec<Value> = function.all_instructions().filter(joins_bits).collect();
    let aliases = OnceCell::new();
    // Later ones first, since the last `|` of an expression has the most bytes.
    for join in joins.into_iter().rev() {
        if function.block_of(join).is_none() {
            continue;
        }
        let mut tracer = Tracer::new(function);
        let mut bytes = tracer.bytes_of(join);
        while bytes.last() == Some(&Byte::Zero) {
            bytes.pop();
        }
        if bytes.len() < 2 || bytes[0] == Byte::Of(join, 0) {
            continue;
        }
        let aliases = aliases.get_or_init(|| context.aliases(function, &Cfg::new(function)));
        let Some(whole) = Whole::of(function, aliases, &bytes) else { continue };
        let swap = if whole.is_reversed { ", with a byte swap" } else { "" };
        match whole.home {
            Home::Memory { lowest, loads, .. } if tracer.is_private(Some(join)) => {
                context.passed(function, lowest, |it| {
                    format!("{loads} neighbouring loads, from {it} on, become one{swap}")
                });
            }
            // Two bytes are exchanged by the two shifts that are already there.
            Home::Value(..) if whole.is_reversed && whole.ty != Type::I16 => {
                context.passed(function, join, |it| format!("{it} becomes a byte swap"));
            }
            _ => continue,
        }
        let ty = function[join].ty;
        let mut builder = function.before(join);
        let value = whole.build(&mut builder);
        let value = builder.resize(value, ty, false);
        function.replace_uses(join, value);
        discard(function, context.unit, join);
    }
}
