//! The evidence for what a function costs: instructions, stack, and misses in the cache.

use super::evidence::{Exhibit, Row, numbers, words};
use super::{Column, ColumnKind};
use crate::text::counted;
use base::measurement::{FunctionFacts, ListedInstruction, Measurement};

pub fn executed(name: &str, function: &FunctionFacts) -> Exhibit {
    let (executed, calls) =
        (counted(function.executed, "instruction"), counted(function.calls, "call"));
    let row = |(number, facts): (u64, &base::measurement::LoopFacts)| {
        Row::new(
            [number, facts.line.into(), facts.iterations, facts.executed].map(|it| it.to_string()),
        )
    };
    let columns = ["loop", "line", "iterations", "instructions"].map(numbers);
    Exhibit::new(
        format!("`{name}` ran {executed} in {calls}."),
        &columns,
        (1..).zip(&function.loops).map(row),
    )
}

pub fn frame_bytes(name: &str, function: &FunctionFacts) -> Exhibit {
    let (all, slots) = (function.frame_bytes, function.slot_bytes);
    let rest = all.saturating_sub(8 + slots);
    Exhibit::statement(format!(
        "The frame of `{name}` is {all} bytes: 8 for the return address, {slots} for slots, and {rest} for saved registers and padding."
    ))
}

pub fn stack(run: &Measurement) -> Exhibit {
    let entered = run.functions.iter().filter(|it| it.1.calls > 0);
    let rows = entered.map(|(name, it)| {
        Row::new([name.clone(), it.frame_bytes.to_string(), it.calls.to_string()])
    });
    let title = format!(
        "At their deepest, the program's frames took {}.",
        counted(run.stack_bytes.unwrap_or_default(), "byte")
    );
    Exhibit::new(title, &[words("function"), numbers("frame bytes"), numbers("calls")], rows)
}

/// `is_asked` tells the instructions whose misses the question is about.
pub fn misses(
    name: &str,
    function: &FunctionFacts,
    is_asked: impl Fn(&ListedInstruction) -> bool,
) -> Exhibit {
    let row = |listed: &ListedInstruction| {
        let used =
            listed.cache.as_ref().filter(|it| it.misses > 0 || listed.expression.is_some())?;
        let picture = used.first.iter().map(|&missed| if missed { '█' } else { '·' }).collect();
        let expression = listed.expression.clone().unwrap_or_default();
        let cells = vec![
            listed.text.clone(),
            expression,
            listed.executions.to_string(),
            used.misses.to_string(),
            picture,
        ];
        Some(Row { cells, marked: is_asked(listed) })
    };
    let columns = [
        Column::new("instruction", ColumnKind::Instructions),
        words("expression"),
        numbers("runs"),
        numbers("misses"),
        words("its first accesses"),
    ];
    let total = function.cache_misses.unwrap_or_default();
    let title = format!(
        "`{name}` missed the cache {}. A block is a miss, and a dot a hit.",
        counted(total, "time")
    );
    Exhibit::new(title, &columns, function.listing.iter().filter_map(row))
}
