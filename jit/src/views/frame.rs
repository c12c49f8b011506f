//! A function's slots, and where each of its variables went.

use super::{counted, table};
use crate::measurement::{FunctionFacts, Location, Slot, VariableFacts};

pub fn show(name: &str, facts: &FunctionFacts) -> String {
    let slot = |slot: &Slot| {
        let name = slot.name.clone().unwrap_or_default();
        [slot.address.clone(), counted(slot.bytes, "byte"), slot.kind.to_string(), name]
    };
    let variable = |variable: &VariableFacts| {
        let location = match variable.location {
            Location::Stack => "on the stack",
            Location::Register => "in a register",
            Location::Constant => "a constant",
            Location::OptimizedOut => "optimized out",
        };
        [variable.name.clone(), format!("line {}", variable.line), location.to_owned()]
    };
    let mut text = format!(
        "{name}: {}, {}\n",
        counted(facts.slots, "slot"),
        counted(facts.slot_bytes, "byte")
    );
    text += &table(&facts.frame.iter().map(slot).collect::<Vec<_>>());
    if !facts.variables.is_empty() {
        text += &format!("variables of {name}:\n");
        text += &table(&facts.variables.iter().map(variable).collect::<Vec<_>>());
    }
    text
}
