//! Loads and stores by the source expression that they came from.

use crate::written::{SourceFunction, callees, expression};
use base::measurement::ExpressionFacts;
use base::source::{SourceMap, Span};
use ir::{Function, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use x64::{Inst, MachineFunction};

pub struct Index<'a>(FxHashMap<(usize, Symbol), &'a SourceFunction>);

impl<'a> Index<'a> {
    pub fn new(all: &'a [SourceFunction]) -> Index<'a> {
        Index(all.iter().map(|written| ((written.unit, written.symbol), written)).collect())
    }

    /// The accesses that `machine` was written with, and those of the functions it no longer calls.
    fn accesses(&self, machine: &MachineFunction) -> Vec<Span> {
        if !machine.is_compiled() {
            return Vec::new();
        }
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
        extent: Some(sources.extent(span)),
        loads,
        stores,
    };
    totals.into_iter().map(describe).collect()
}
