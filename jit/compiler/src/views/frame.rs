//! A function's frame from the return address down, and where each of its variables went.

use super::anatomy::{Cell, Holding};
use super::{counted, table};
use base::measurement::{FunctionFacts, Location, Slot, VariableFacts};
use x64::MachineFunction;

pub fn show(name: &str, machine: &MachineFunction, facts: &FunctionFacts) -> String {
    let row = |cell: Cell| {
        let size = counted(cell.bytes, "byte");
        match cell.holds {
            Holding::ReturnAddress => [cell.address, size, "return address".into(), String::new()],
            Holding::SavedRegister(name) => {
                [cell.address, size, format!("saved %{name}"), String::new()]
            }
            Holding::Padding => [cell.address, size, "padding".into(), String::new()],
            Holding::Slot(slot) => {
                [slot.address, size, slot.kind.to_string(), slot.name.unwrap_or_default()]
            }
        }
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
    text += &table(&cells(machine, &facts.frame).into_iter().map(row).collect::<Vec<_>>());
    if !facts.variables.is_empty() {
        text += &format!("variables of {name}:\n");
        text += &table(&facts.variables.iter().map(variable).collect::<Vec<_>>());
    }
    text
}

/// `slots` are the frame's own, in the same order.
pub fn cells(machine: &MachineFunction, slots: &[Slot]) -> Vec<Cell> {
    let frame = &machine.frame;
    let cell = |depth, bytes, holds| Cell {
        address: frame.address(depth),
        bytes,
        holds,
        is_in_red_zone: depth > frame.depth(),
    };
    let saved = frame.pushes().map(|register| Holding::SavedRegister(register.to_string()));
    let pushed = [Holding::ReturnAddress].into_iter().chain(saved);
    let mut cells: Vec<_> = pushed.zip(1..).map(|(holds, nth)| cell(8 * nth, 8, holds)).collect();
    let mut reached = 8 * cells.len() as u64;
    let mut dynamic = Vec::new();
    for ((placed, _), slot) in frame.slots().zip(slots) {
        let holds = Holding::Slot(slot.clone());
        let Some(depth) = placed.depth else {
            dynamic.push(Cell { address: String::new(), bytes: 0, holds, is_in_red_zone: false });
            continue;
        };
        let top = depth - slot.bytes;
        cells.extend((top > reached).then(|| cell(top, top - reached, Holding::Padding)));
        cells.push(cell(depth, slot.bytes, holds));
        reached = depth;
    }
    let bottom = frame.depth();
    cells.extend((bottom > reached).then(|| cell(bottom, bottom - reached, Holding::Padding)));
    cells.into_iter().chain(dynamic).collect()
}
