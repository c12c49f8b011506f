//! Which variable or block an address is in.

use super::stack::Stacks;
use crate::executable::Executable;
use crate::replay::{CellContent, FrameCell, Home, Object, ObjectId, Time};
use base::source::SourceMap;
use emulator::{HeapEvent, PROGRAM_START};
use ir::VariableId;
use ir::link::DefinitionKind;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::Range;
use x64::{MachineFunction, SlotOwner};

const NEVER: Time = Time::MAX;

#[derive(Default)]
pub struct Objects {
    pub all: Vec<Object>,
    /// For each function.
    pub frames: Vec<Vec<FrameCell>>,
    /// The static objects and the heap's blocks, by their addresses, each with its size.
    placed: BTreeMap<u64, (u64, ObjectId)>,
    /// By their keys, so that the inlined copies of a variable are one object.
    locals: FxHashMap<String, ObjectId>,
    blocks: usize,
}

/// The object that an address is in.
pub struct Holder {
    pub id: ObjectId,
    pub extent: Range<u64>,
}

impl Objects {
    pub fn new(Executable { program, image, .. }: &Executable, sources: &SourceMap) -> Objects {
        let mut objects = Objects::default();
        for (entity, definition) in &program.linker.entities {
            if let DefinitionKind::Data { object, .. } = &definition.kind
                && !object.thread_local
            {
                let (address, bytes) = (PROGRAM_START + image.offsets[entity], object.layout.size);
                let home = Home::Static { address, bytes, is_constant: object.constant };
                let id = objects.add(definition.name.to_string(), None, home);
                objects.placed.insert(address, (bytes, id));
            }
        }
        for function in &program.functions {
            let frame = objects.frame_of(function, &program.linker[function.entity].name, sources);
            objects.frames.push(frame);
        }
        objects
    }

    fn add(&mut self, name: String, declared: Option<String>, home: Home) -> ObjectId {
        self.all.push(Object { name, declared, home, touches: 0 });
        self.all.len() as ObjectId - 1
    }

    fn local(&mut self, name: &str, declared: String) -> ObjectId {
        let key = format!("{name} {declared}");
        if let Some(&id) = self.locals.get(&key) {
            return id;
        }
        let id = self.add(name.into(), Some(declared), Home::Registers);
        *self.locals.entry(key).or_insert(id)
    }

    pub fn variable(
        &mut self,
        function: &MachineFunction,
        id: VariableId,
        sources: &SourceMap,
    ) -> ObjectId {
        let variable = &function.ir.variables[id];
        let place = sources.place(variable.origin.span);
        self.local(&variable.name, format!("{}:{}", place.file, place.line))
    }

    fn frame_of(
        &mut self,
        function: &MachineFunction,
        name: &str,
        sources: &SourceMap,
    ) -> Vec<FrameCell> {
        let saved = function.frame.pushes().map(|register| format!("saved %{register}"));
        let linkage = ["return address".into()].into_iter().chain(saved).map(CellContent::Linkage);
        let mut cells: Vec<_> = linkage
            .zip(1..)
            .map(|(holds, nth)| FrameCell { holds, depth: 8 * nth, bytes: 8, align: 1 })
            .collect();
        for (slot, address) in function.frame.slots() {
            let Some(depth) = slot.depth else { continue };
            let id = match slot.storage {
                SlotOwner::Variable(id) => self.variable(function, id, sources),
                SlotOwner::Temporary => self.local("a temporary", format!("{address} in {name}")),
                SlotOwner::Spill => self.local("a spill", format!("{address} in {name}")),
            };
            self.all[id as usize].home = Home::Frame;
            let (bytes, align) = (slot.layout.size, slot.layout.align.into());
            cells.push(FrameCell { holds: CellContent::Object(id), depth, bytes, align });
        }
        cells
    }

    /// Follows the heap. `time` is the first moment after the `event`. Gives any memory that is unmapped.
    pub fn notice(&mut self, event: HeapEvent, time: Time) -> Option<Range<u64>> {
        match event {
            HeapEvent::Allocated { address, bytes } => {
                self.displace(address..address + bytes.max(1), time);
                self.blocks += 1;
                let home =
                    Home::Heap { address, bytes, allocated: time, freed: NEVER, gone: NEVER };
                let id = self.add(format!("block {}", self.blocks), None, home);
                self.placed.insert(address, (bytes, id));
            }
            HeapEvent::Resized { address, bytes: wanted } => {
                let (size, id) = self.placed.get_mut(&address)?;
                *size = wanted;
                if let Home::Heap { bytes, .. } = &mut self.all[*id as usize].home {
                    *bytes = wanted.max(*bytes);
                }
            }
            // The block keeps its place until another takes it, since its stale bytes are still there.
            HeapEvent::Freed { address, is_unmapped } => {
                let &(size, id) = self.placed.get(&address)?;
                if let Home::Heap { freed, .. } = &mut self.all[id as usize].home {
                    *freed = time;
                }
                if is_unmapped {
                    self.displace(address..address + size, time);
                    return Some(address..address + size);
                }
            }
        }
        None
    }

    /// Forgets the blocks that begin in `extent`.
    fn displace(&mut self, extent: Range<u64>, time: Time) {
        for (_, (_, id)) in self.placed.extract_if(extent, |_, _| true) {
            if let Home::Heap { gone, .. } = &mut self.all[id as usize].home {
                *gone = time;
            }
        }
    }

    pub fn holding(&self, address: u64, stacks: &Stacks) -> Option<Holder> {
        if let Some((&start, &(size, id))) = self.placed.range(..=address).next_back()
            && address - start < size
        {
            return Some(Holder { id, extent: start..start + size });
        }
        let call = stacks.around(address)?;
        self.frames[call.function].iter().find_map(|cell| {
            let CellContent::Object(id) = cell.holds else { return None };
            let extent = cell.address(call.top)..cell.address(call.top) + cell.bytes;
            extent.contains(&address).then_some(Holder { id, extent })
        })
    }

    /// As it is called now.
    pub fn name(&self, id: ObjectId) -> String {
        let Object { name, home, .. } = &self.all[id as usize];
        let is_freed = matches!(*home, Home::Heap { freed, .. } if freed != NEVER);
        if is_freed { format!("freed {name}") } else { name.clone() }
    }
}
