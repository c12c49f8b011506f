//! The accesses and the calls of each function, as the source has them.

use base::source::{Name, Span};
use ir::{Cause, Function, Module, Op, Symbol, Value};

/// What a function looked like before any pass. An access that has vanished still needs its zero.
pub struct SourceFunction {
    pub name: Name,
    pub unit: usize,
    pub symbol: Symbol,
    pub accesses: Vec<Span>,
    pub callees: Vec<Symbol>,
}

impl SourceFunction {
    pub fn all(modules: &[Module]) -> Vec<SourceFunction> {
        let mut all = Vec::new();
        for (unit, module) in modules.iter().enumerate() {
            all.extend(module.functions.iter().map(|function| {
                SourceFunction {
                    name: module.symbols[function.symbol].name.clone(),
                    unit,
                    symbol: function.symbol,
                    accesses: function
                        .all_instructions()
                        .filter_map(|one| expression(function, one))
                        .collect(),
                    callees: callees(function).collect(),
                }
            }));
        }
        all
    }
}

pub fn callees(function: &Function) -> impl Iterator<Item = Symbol> {
    function.all_instructions().filter_map(|instruction| match &function[instruction].op {
        Op::Call(call) => function.as_symbol(call.callee),
        _ => None,
    })
}

/// The expression that `instruction` reads or writes, if the program asked for that access.
pub fn expression(function: &Function, instruction: Value) -> Option<Span> {
    let instruction = &function[instruction];
    let touches_memory = matches!(
        instruction.op,
        Op::Load { .. }
            | Op::Store { .. }
            | Op::MemCopy { .. }
            | Op::MemSet { .. }
            | Op::AtomicUpdate { .. }
            | Op::CompareExchange { .. }
    );
    let is_wanted = matches!(instruction.origin.cause, Cause::User | Cause::Promotion);
    // An empty span marks an access that no text spells, such as to an implicit `this`.
    let span = Span { expansion: None, ..instruction.origin.span };
    (touches_memory && is_wanted && span.start < span.end).then_some(span)
}
