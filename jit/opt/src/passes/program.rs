//! A translation unit while it is being optimized, and who in it refers to whom.

use super::support::surgery::remove_unreachable_blocks;
use crate::analysis::UnitSummary;
use base::flags::Flags;
use cranelift_entity::{EntitySet, SecondaryMap};
use ir::{Function, Module, Symbol};

pub struct UnitInProgress {
    pub unit: UnitSummary,
    pub functions: SecondaryMap<Symbol, Option<Function>>,
    /// How often each symbol was named when the current stage began.
    pub mentions: SecondaryMap<Symbol, u32>,
    /// How many values each function had before any pass. Later ones are the optimizer's own.
    pub written_values: SecondaryMap<Symbol, usize>,
    source_order: Vec<Symbol>,
}

impl UnitInProgress {
    /// Empties `module` until [`UnitInProgress::restore`].
    pub fn take(module: &mut Module, flags: &Flags) -> UnitInProgress {
        let unit = UnitSummary::new(module, flags);
        let source_order = module.functions.iter().map(|function| function.symbol).collect();
        let (mut functions, mut written_values) = (SecondaryMap::new(), SecondaryMap::new());
        for function in module.functions.drain(..) {
            let symbol = function.symbol;
            written_values[symbol] = function.value_count();
            functions[symbol] = Some(function);
        }
        UnitInProgress {
            unit,
            functions,
            mentions: SecondaryMap::new(),
            written_values,
            source_order,
        }
    }

    pub fn restore(mut self, module: &mut Module) {
        let bodies = self.source_order.iter().filter_map(|&symbol| self.functions[symbol].take());
        module.functions = bodies.collect();
        module.symbols = self.unit.symbols;
    }

    /// Lends out each function that may be optimized, for work that adds symbols to the unit.
    pub fn edit_each(&mut self, mut edit: impl FnMut(&mut UnitInProgress, &mut Function)) {
        for symbol in self.source_order.clone() {
            let Some(mut function) = self.functions[symbol].take() else { continue };
            if !self.calls_returns_twice(&function) {
                remove_unreachable_blocks(&mut function);
                edit(self, &mut function);
            }
            self.functions[symbol] = Some(function);
        }
    }

    /// In source order.
    pub fn bodies(&self) -> impl Iterator<Item = &Function> {
        self.source_order.iter().filter_map(|&symbol| self.functions[symbol].as_ref())
    }

    /// The symbols that a function's code, or an object's initializer, names; with repeats.
    pub fn named_by(&self, symbol: Symbol) -> Vec<Symbol> {
        let Some(function) = &self.functions[symbol] else {
            let contents = self.unit.symbols[symbol].object().and_then(|it| it.contents.as_ref());
            return contents.iter().flat_map(|it| &it.addresses).map(|it| it.symbol).collect();
        };
        let operands = function.all_instructions().flat_map(|it| function[it].op.operands());
        operands.filter_map(|operand| function.as_symbol(operand)).collect()
    }

    /// The defined functions, each after those that it names as far as recursion allows. Counts
    /// [`UnitInProgress::mentions`] on the way.
    pub fn callees_first(&mut self) -> Vec<Symbol> {
        let (mut order, mut seen) = (Vec::new(), EntitySet::new());
        self.mentions.clear();
        let mut pending: Vec<_> = self.unit.symbols.keys().rev().map(|it| (it, false)).collect();
        while let Some((symbol, is_explored)) = pending.pop() {
            if is_explored {
                order.extend(self.functions[symbol].is_some().then_some(symbol));
            } else if seen.insert(symbol) {
                pending.push((symbol, true));
                for named in self.named_by(symbol) {
                    self.mentions[named] += 1;
                    pending.push((named, false));
                }
            }
        }
        order
    }

    pub fn calls_returns_twice(&self, function: &Function) -> bool {
        function.calls_that_return_twice(&self.unit.symbols).next().is_some()
    }
}
