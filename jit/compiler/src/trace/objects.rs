//! Which variable or block an address is in.

use super::stack::Stacks;
use crate::executable::Executable;
use emulator::PROGRAM_START;
use ir::link::DefinitionKind;
use std::collections::BTreeMap;
use x64::SlotOwner;

pub struct Objects<'a> {
    executable: &'a Executable<'a>,
    /// The static objects and the heap's blocks, by their addresses, each with its size and name.
    placed: BTreeMap<u64, (u64, String)>,
    blocks: usize,
}

impl<'a> Objects<'a> {
    pub fn new(executable: &'a Executable<'a>) -> Objects<'a> {
        let mut placed = BTreeMap::new();
        for (entity, definition) in &executable.program.linker.entities {
            if let DefinitionKind::Data { object, .. } = &definition.kind {
                let address = PROGRAM_START + executable.image.offsets[entity];
                placed.insert(address, (object.layout.size, definition.name.to_string()));
            }
        }
        Objects { executable, placed, blocks: 0 }
    }

    pub fn allocate(&mut self, address: u64, size: u64) {
        self.blocks += 1;
        let reused: Vec<u64> =
            self.placed.range(address..address.saturating_add(size)).map(|it| *it.0).collect();
        reused.iter().for_each(|it| drop(self.placed.remove(it)));
        self.placed.insert(address, (size, format!("block {}", self.blocks)));
    }

    /// The block keeps its place until another takes it, since its stale bytes are still there.
    pub fn free(&mut self, address: u64) {
        if let Some((_, name)) =
            self.placed.get_mut(&address).filter(|it| it.1.starts_with("block "))
        {
            *name = format!("freed {name}");
        }
    }

    /// The object's name, and how far into it the address is.
    pub fn holding(&self, address: u64, stacks: &Stacks) -> Option<(String, u64)> {
        if let Some((start, (size, name))) = self.placed.range(..=address).next_back()
            && address - start < *size
        {
            return Some((name.clone(), address - start));
        }
        let call = stacks.around(address).find(|it| address < it.top)?;
        let function = &self.executable.program.functions[call.function];
        function.frame.slots().find_map(|(slot, _)| {
            let offset =
                address.checked_sub(call.top - slot.depth?).filter(|&it| it < slot.layout.size)?;
            let name = match slot.storage {
                SlotOwner::Variable(id) => function.ir.variables[id].name.to_string(),
                SlotOwner::Temporary => "a temporary".into(),
                SlotOwner::Spill => "a spill".into(),
            };
            Some((name, offset))
        })
    }
}
