//! A whole program as it will lie in memory: code, counters, read-only data, writable data.
//!
//! Everything is reached relative to `%rip`, so the image works at any address once the loader has
//! filled in its pointers.

use super::assemble::{ALIGNMENT, ImageWriter, Placed};
use super::counting::{Counters, Counting};
use super::encode::Assembler;
use super::instruction::{Base, JumpTable, Opcode};
use super::{MachineFunction, Operand};
use base::diagnostic::{Diagnostic, Result};
use base::source::Name;
use cranelift_entity::{EntitySet, SecondaryMap};
use dynasmrt::{AssemblyOffset, DynasmApi, DynasmLabelApi, dynasm};
use ir::link::{DefinitionKind, Entity, Linker};
use ir::{Contents, Layout, Object};
use serde::{Deserialize, Serialize};
use std::ops::Range;

const PAGE: u64 = 4096;
/// Keeps every distance from the code to its data inside 32 bits.
const LARGEST_IMAGE: u64 = (1 << 30) + (1 << 28);

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Section {
    #[strum(serialize = ".rodata")]
    ReadOnly,
    #[strum(serialize = ".data")]
    Data,
    #[strum(serialize = ".bss")]
    Zeroed,
}

impl Section {
    pub fn of(object: &Object) -> Section {
        match &object.contents {
            _ if object.constant => Section::ReadOnly,
            Some(contents) if !contents.is_zero() => Section::Data,
            _ => Section::Zeroed,
        }
    }
}

/// An address that only the loader can know.
#[derive(Clone, Serialize, Deserialize)]
pub enum Pointer {
    /// This far from the start of the image.
    Inside(u64),
    /// So many bytes past something of the [library](base::library)'s.
    Import(Name, i64),
}

/// The code is at offset 0, and each range begins on a page of its own. What a loader does not need
/// is left out when an image is sent to another process.
#[derive(Default, Serialize, Deserialize)]
pub struct Image {
    pub code: Vec<u8>,
    pub counters: Range<u64>,
    pub read_only: Range<u64>,
    pub writable: Range<u64>,
    /// What a new thread's block of thread-locals is copied from. It is read-only data.
    pub thread_block: Option<(u64, Layout)>,
    /// The data that is not zero.
    pub bytes: Vec<(u64, Vec<u8>)>,
    /// Where eight bytes, of code or of data, are to hold an address.
    pub pointers: Vec<(u64, Pointer)>,
    #[serde(skip)]
    pub offsets: SecondaryMap<Entity, u64>,
    /// In the order that the functions were given.
    #[serde(skip)]
    pub functions: Vec<Placed>,
    /// The functions whose address is taken, in the order of their counters in each row.
    #[serde(skip)]
    pub address_taken: Vec<Entity>,
    /// This is the one instruction that asif emits and the first x86-64 processors lack.
    pub needs_popcnt: bool,
}

impl Image {
    pub fn assemble(
        functions: &[MachineFunction],
        linker: &Linker,
        counting: Counting,
    ) -> Result<Image> {
        let mut image =
            Image { address_taken: address_taken(functions, linker), ..Image::default() };
        let mut ops = Assembler::new(0);
        let labels = linker.entities.keys().map(|_| ops.new_dynamic_label()).collect();
        let counters = Counters::new(counting, image.address_taken.len());
        let columns = image.address_taken.iter().copied().zip(0..).collect();
        let mut assembly = ImageWriter { ops, labels, counters, columns };

        let tables = image.write_code(&mut assembly, functions, linker);
        let start = (assembly.ops.offset().0 as u64).next_multiple_of(PAGE);
        image.counters = start..start + 8 * assembly.counters.used as u64;
        image.place_data(linker);
        if image.writable.end > LARGEST_IMAGE {
            return Err(Diagnostic::error(
                None,
                "the program's static objects need more than 1 GiB",
            ));
        }
        image.initialize_data(linker);
        for (table, targets) in tables {
            let start = image.offsets[table];
            let entries =
                targets.into_iter().flat_map(|to| to.wrapping_sub(start as u32).to_le_bytes());
            image.bytes.push((start, entries.collect()));
        }

        let registry = assembly.ops.labels_mut();
        let at = |offset: u64| AssemblyOffset(offset as usize);
        registry.define_global("counters", at(image.counters.start)).expect("defined once");
        for (entity, &label) in &assembly.labels {
            registry.define_dynamic(label, at(image.offsets[entity])).expect("defined once");
        }
        image.code = assembly.ops.finalize().expect("every label is defined and in reach");
        Ok(image)
    }

    /// Returns each jump table with the offsets of its targets.
    fn write_code(
        &mut self,
        assembly: &mut ImageWriter,
        functions: &[MachineFunction],
        linker: &Linker,
    ) -> Vec<(Entity, Vec<u32>)> {
        let mut tables = Vec::new();
        dynasm!(assembly.ops; ->code_start:);
        for function in functions {
            let placed = assembly.function(function, linker);
            self.offsets[function.entity] = placed.entry;
            for JumpTable { entity, targets, .. } in &function.jump_tables {
                tables.push((*entity, targets.iter().map(|&to| placed.blocks[to]).collect()));
            }
            for (inst, &end) in function.insts.iter().zip(&placed.offsets[1..]) {
                self.needs_popcnt |= inst.opcode == Opcode::Popcnt;
                if let Some(&Operand::Import(entity)) = inst.operands.last() {
                    self.pointers.push((
                        u64::from(end) - 8,
                        Pointer::Import(linker[entity].name.clone(), 0),
                    ));
                }
            }
            self.functions.push(placed);
        }
        for (entity, definition) in &linker.entities {
            if !matches!(
                definition.kind,
                DefinitionKind::LibraryFunction | DefinitionKind::Undefined
            ) {
                continue;
            }
            self.offsets[entity] = assembly.begin(entity, 0, ALIGNMENT);
            dynasm!(assembly.ops; jmp QWORD [>address]; address: ; .u64 0);
            if matches!(definition.kind, DefinitionKind::LibraryFunction) {
                let address = assembly.ops.offset().0 as u64 - 8;
                self.pointers.push((address, Pointer::Import(definition.name.clone(), 0)));
            }
        }
        dynasm!(assembly.ops; ->code_end:);
        tables
    }

    fn place_data(&mut self, linker: &Linker) {
        let start = self.counters.end.next_multiple_of(PAGE);
        let mut end = self.place_section(linker, Section::ReadOnly, start);
        if linker
            .entities
            .values()
            .any(|one| matches!(one.kind, DefinitionKind::ThreadLocal { .. }))
        {
            let block = end.next_multiple_of(linker.thread_block.align.into());
            self.thread_block = Some((block, linker.thread_block));
            end = block + linker.thread_block.size;
        }
        self.read_only = start..end.next_multiple_of(PAGE);
        let end = self.place_section(linker, Section::Data, self.read_only.end);
        let end = self.place_section(linker, Section::Zeroed, end);
        self.writable = self.read_only.end..(end + 1).next_multiple_of(PAGE);
    }

    /// Returns where the section ends.
    fn place_section(&mut self, linker: &Linker, section: Section, mut end: u64) -> u64 {
        for (entity, definition) in &linker.entities {
            if let DefinitionKind::Data { object, .. } = &definition.kind
                && Section::of(object) == section
            {
                self.offsets[entity] = end.next_multiple_of(object.layout.align.into());
                end = self.offsets[entity] + object.layout.size.max(1);
            }
        }
        end
    }

    fn initialize_data(&mut self, linker: &Linker) {
        for (entity, definition) in &linker.entities {
            let Some((contents, unit)) = contents(&definition.kind) else { continue };
            let start = match (&definition.kind, self.thread_block) {
                (DefinitionKind::ThreadLocal { offset, .. }, Some((block, _))) => {
                    block + u64::from(*offset)
                }
                _ => self.offsets[entity],
            };
            self.bytes
                .extend(contents.runs.iter().map(|(offset, run)| (start + offset, run.clone())));
            for relocation in &contents.addresses {
                let target = linker.resolve(unit, relocation.symbol);
                let pointer = match linker[target].kind {
                    DefinitionKind::LibraryData => {
                        Pointer::Import(linker[target].name.clone(), relocation.addend)
                    }
                    _ => {
                        Pointer::Inside(self.offsets[target].wrapping_add_signed(relocation.addend))
                    }
                };
                self.pointers.push((start + relocation.offset, pointer));
            }
        }
    }
}

fn contents(kind: &DefinitionKind) -> Option<(&Contents, usize)> {
    match kind {
        DefinitionKind::Data { object, unit }
        | DefinitionKind::ThreadLocal { object, unit, .. } => {
            Some((object.contents.as_ref()?, *unit))
        }
        _ => None,
    }
}

/// Everything whose address appears in data or in a memory operand.
fn addressed<'a>(
    functions: &'a [MachineFunction],
    linker: &'a Linker,
) -> impl Iterator<Item = Entity> {
    let addresses =
        functions.iter().flat_map(|function| &function.insts).filter_map(|inst| inst.address());
    let in_code = addresses
        .filter_map(|to| if let Base::Entity(entity) = to.base { Some(entity) } else { None });
    let in_data = linker.entities.values().filter_map(|one| contents(&one.kind)).flat_map(
        move |(contents, unit)| {
            contents.addresses.iter().map(move |to| linker.resolve(unit, to.symbol))
        },
    );
    in_code.chain(in_data)
}

fn address_taken(functions: &[MachineFunction], linker: &Linker) -> Vec<Entity> {
    let mut seen = EntitySet::new();
    addressed(functions, linker)
        .filter(|&entity| {
            matches!(
                linker[entity].kind,
                DefinitionKind::Function | DefinitionKind::LibraryFunction
            )
        })
        .filter(|&entity| seen.insert(entity))
        .collect()
}

/// Everything that the generated code calls or takes the address of.
pub fn referenced<'a>(
    functions: &'a [MachineFunction],
    linker: &'a Linker,
) -> impl Iterator<Item = Entity> {
    let operands =
        functions.iter().flat_map(|function| &function.insts).flat_map(|inst| &inst.operands);
    let called = operands
        .filter_map(|&one| if let Operand::Function(entity) = one { Some(entity) } else { None });
    called.chain(addressed(functions, linker))
}
