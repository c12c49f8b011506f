//! Loads and stores by the source expression that they came from.

use crate::ir::{Cause, Function, Module, Op, Symbol, Value};
use crate::measurement::ExpressionFacts;
use crate::source::{Name, SourceMap, Span};
use crate::x64::{Inst, MachineFunction};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// What a function looked like before any pass. An access that has vanished still needs its zero.
pub struct Written {
    pub name: Name,
    unit: usize,
    symbol: Symbol,
    accesses: Vec<Span>,
    callees: Vec<Symbol>,
}

impl Written {
    pub fn all(modules: &[Module]) -> Vec<Written> {
        let mut all = Vec::new();
        for (unit, module) in modules.iter().enumerate() {
            all.extend(module.functions.iter().map(|function| {
                Written {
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

pub struct Index<'a>(FxHashMap<(usize, Symbol), &'a Written>);

impl<'a> Index<'a> {
    pub fn new(all: &'a [Written]) -> Index<'a> {
        Index(all.iter().map(|written| ((written.unit, written.symbol), written)).collect())
    }

    /// The accesses that `machine` was written with, and those of the functions it no longer calls.
    fn accesses(&self, machine: &MachineFunction) -> Vec<Span> {
        let mut settled: FxHashSet<Symbol> =
            callees(&machine.ir).chain([machine.ir.symbol]).collect();
        let (mut absorbed, mut accesses) = (vec![machine.ir.symbol], Vec::new());
        while let Some(symbol) = absorbed.pop() {
            let Some(written) = self.0.get(&(machine.unit, symbol)) else { continue };
            accesses.extend(&written.accesses);
            absorbed.extend(written.callees.iter().filter(|&&callee| settled.insert(callee)));
        }
        accesses
    }
}

fn callees(function: &Function) -> impl Iterator<Item = Symbol> {
    function.all_instructions().filter_map(|instruction| match &function[instruction].op {
        Op::Call(call) => function.as_symbol(call.callee),
        _ => None,
    })
}

/// The expression that `instruction` reads or writes, if the program asked for that access.
fn expression(function: &Function, instruction: Value) -> Option<Span> {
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

/// The expressions that a machine instruction reads and writes.
pub fn accessed_by(function: &Function, inst: &Inst) -> [Option<Span>; 2] {
    let on_behalf_of =
        inst.address().map_or([None; 2], |address| [address.read_by, address.written_by]);
    on_behalf_of.map(|access| expression(function, access?))
}

/// `traffic` has the loads and the stores that each instruction made over the run.
pub fn facts<'a>(
    machine: &MachineFunction,
    traffic: impl Iterator<Item = (&'a Inst, [u64; 2])>,
    written: &Index,
    sources: &SourceMap,
) -> Vec<ExpressionFacts> {
    let mut totals: BTreeMap<Span, [u64; 2]> =
        written.accesses(machine).into_iter().map(|span| (span, [0; 2])).collect();
    for (inst, counts) in traffic {
        for (direction, span) in accessed_by(&machine.ir, inst).into_iter().enumerate() {
            if let Some(span) = span {
                totals.entry(span).or_default()[direction] += counts[direction];
            }
        }
    }
    let describe = |(span, [loads, stores]): (Span, [u64; 2])| ExpressionFacts {
        expression: sources.quote(span),
        line: sources.line(span),
        loads,
        stores,
    };
    totals.into_iter().map(describe).collect()
}
