//! A function's place in a program: what it is given and gives back, and what it names.

use super::frame;
use asm::data::{Constant, DataReference};
use asm::register::Register;
use base::measurement::{
    Argument, Carrier, FunctionFacts, ListedConstant, ListedInstruction, ListedTable, Premise,
};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

#[derive(Clone, Default)]
pub struct Interface {
    pub(super) arguments: Vec<Argument>,
    pub(super) results: Vec<Carrier>,
    pub(super) listing: Vec<ListedInstruction>,
    pub(super) slots: Vec<Range<u64>>,
    pub(super) constants: BTreeMap<String, Constant>,
    /// The names that the source gives to functions and variables, even if the optimizer removed them.
    pub source_names: BTreeSet<String>,
}

impl Interface {
    pub fn of(function: &FunctionFacts, source_names: BTreeSet<String>) -> Interface {
        let constants = function.constants.iter().map(|it| (it.name.clone(), constant(it)));
        let tables = function.jump_tables.iter().map(|it| (it.name.clone(), table(it)));
        Interface {
            arguments: function.arguments.clone(),
            results: function.results.clone(),
            listing: function.listing.clone(),
            slots: frame::slots_of(function),
            constants: constants.chain(tables).collect(),
            source_names,
        }
    }

    /// Of the emitted instruction with this index.
    pub(super) fn says(&self, at: usize, premise: &Premise) -> bool {
        self.listing[at].premises.contains(premise)
    }

    pub(super) fn type_accessed(&self, at: usize) -> &[String] {
        let path = self.listing[at].premises.iter().find_map(|it| match it {
            Premise::AccessesAs(path) => Some(&path[..]),
            _ => None,
        });
        path.unwrap_or_default()
    }
}

pub fn register_of(carrier: &Carrier) -> Option<Register> {
    Register::named(carrier.register.as_ref()?)
}

fn constant(listed: &ListedConstant) -> Constant {
    let mut constant = Constant { bytes: listed.bytes.clone(), references: Vec::new() };
    for (offset, symbol, addend) in &listed.addresses {
        let at = *offset as usize..*offset as usize + 8;
        constant.bytes[at.clone()].copy_from_slice(&addend.to_le_bytes());
        constant.references.push(DataReference { at, symbol: symbol.clone(), origin: None });
    }
    constant
}

fn table(listed: &ListedTable) -> Constant {
    let entry = |(row, target): (usize, &String)| DataReference {
        at: 4 * row..4 * row + 4,
        symbol: target.clone(),
        origin: Some(listed.name.clone()),
    };
    let references = listed.targets.iter().enumerate().map(entry).collect();
    Constant { bytes: vec![0; 4 * listed.targets.len()], references }
}
