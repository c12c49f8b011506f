//! A report of the automatic initializations that the optimizer could not remove.
//!
//! `-ftrivial-auto-var-init` fills every local, and most of those stores turn out to be dead. The
//! survivors are its whole cost. This pass runs last and changes nothing.

use super::Context;
use crate::analysis::Location;
use ir::{Cause, Function, LARGEST_INLINE_BLOCK, Op, Value};

pub fn run(function: &Function, context: &Context) {
    let is_automatic = |&it: &Value| function[it].origin.cause == Cause::AutoInit;
    let survivors = function.all_instructions().filter(is_automatic);
    let fills: Vec<(Value, Option<i64>)> =
        survivors.filter_map(|it| Some((it, Location::written_by(function, it)?.size()))).collect();
    for fill in fills.chunk_by(|one, next| function[one.0].origin == function[next.0].origin) {
        let first = fill[0].0;
        let bytes: Option<i64> = fill.iter().map(|part| part.1).sum();
        let is_call = |&(it, size): &(Value, Option<i64>)| {
            matches!(function[it].op, Op::MemSet { .. })
                && size.is_none_or(|size| size as u64 > LARGEST_INLINE_BLOCK)
        };
        let how = if fill.iter().any(is_call) { "a call to `memset`" } else { "a store" };
        context.missed(function, first, |it| match bytes {
            Some(1) => format!("the automatic initialization of {it} remains: 1 byte, by {how}"),
            Some(bytes) => {
                format!("the automatic initialization of {it} remains: {bytes} bytes, by {how}")
            }
            None => format!(
                "the automatic initialization of {it} remains: a variable number of bytes, by {how}"
            ),
        });
    }
}
