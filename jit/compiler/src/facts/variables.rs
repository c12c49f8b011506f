//! The frame's slots, and where each variable went.

use base::measurement::{Location, Slot, SlotKind, VariableFacts};
use base::source::SourceMap;
use cranelift_entity::EntitySet;
use ir::{Function, Op, Passing, Value, Variable, VariableId};
use x64::{MachineFunction, SlotOwner};

pub fn slots(machine: &MachineFunction, sources: &SourceMap) -> Vec<Slot> {
    let slots = machine.frame.slots().map(|(slot, address)| {
        let (kind, variable) = match slot.storage {
            SlotOwner::Variable(id) if machine.ir.variables[id].is_parameter => {
                (SlotKind::Parameter, Some(id))
            }
            SlotOwner::Variable(id) => (SlotKind::Variable, Some(id)),
            SlotOwner::Temporary => (SlotKind::Temporary, None),
            SlotOwner::Spill => (SlotKind::Spill, None),
        };
        let variable = variable.map(|id| &machine.ir.variables[id]);
        Slot {
            name: variable.map(|variable| variable.name.to_string()),
            kind,
            bytes: slot.layout.size,
            address,
            line: variable.map(|variable| sources.line(variable.origin.span)),
        }
    });
    slots.collect()
}

pub fn locations(machine: &MachineFunction, sources: &SourceMap) -> Vec<VariableFacts> {
    let mut in_frame = EntitySet::<VariableId>::new();
    in_frame.extend(machine.frame.slots().filter_map(|(slot, _)| match slot.storage {
        SlotOwner::Variable(id) => Some(id),
        _ => None,
    }));
    let own = machine.ir.variables.iter().filter(|(_, variable)| variable.origin.inlined.is_none());
    own.map(|(id, variable)| {
        let values: Vec<Value> =
            variable.values.iter().map(|&value| machine.ir.successor_of(value)).collect();
        VariableFacts {
            name: variable.name.to_string(),
            line: sources.line(variable.origin.span),
            location: if in_frame.contains(id) || arrives_on_stack(&machine.ir, variable) {
                Location::Stack
            } else {
                location_of(machine, &values)
            },
        }
    })
    .collect()
}

/// A seventh integer, a ninth `double` or a `long double` stays where the caller put it.
fn arrives_on_stack(function: &Function, variable: &Variable) -> bool {
    let is_named_so = |&value: &Value| function[value].name.as_ref() == Some(&variable.name);
    let index = function.parameters().iter().position(is_named_so);
    variable.is_parameter
        && index.is_some_and(|it| x64::places_on_stack(&function.signature)[it].is_some())
}

/// Where a variable without a slot is, given the values that it takes.
fn location_of(machine: &MachineFunction, values: &[Value]) -> Location {
    let function = &machine.ir;
    let is_in_callers_frame = |&value: &Value| match function[value].op {
        Op::Parameter(index) => {
            matches!(function.signature.parameters[index as usize].passing, Passing::ByValue(_))
        }
        _ => false,
    };
    let is_known =
        |&value: &Value| function[value].op.is_constant() && function[value].op != Op::Undef;
    if values.iter().any(is_in_callers_frame) {
        Location::Stack
    } else if values.iter().any(|&value| machine.in_registers.contains(value)) {
        Location::Register
    } else if !values.is_empty() && values.iter().all(is_known) {
        Location::Constant
    } else {
        Location::OptimizedOut
    }
}
