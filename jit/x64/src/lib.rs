//! The x86-64 back end.
//!
//! Each function is prepared, laid out, selected, allocated and arranged, in that order, into a list
//! of instructions. [`Image::assemble`] then turns all the lists into bytes, with or without
//! counters. Nothing here touches real memory: an image is plain data, whose imports are names, and an
//! [`Executor`] runs it.
#![cfg_attr(not(test), deny(clippy::disallowed_methods, clippy::disallowed_types))]

mod allocate;
mod anchors;
mod arrange;
mod assemble;
mod carried;
mod copies;
mod counting;
mod encode;
mod ending;
mod executor;
mod frame;
mod handwritten;
mod image;
mod instruction;
mod layout;
mod listing;
mod loops;
mod peephole;
mod placement;
mod prepare;
mod registers;
mod remainders;
mod second_return;
mod select;
mod spelling;
mod switch;

pub use assemble::Placed;
pub use counting::Counting;
pub use ending::{End, FaultSite, Forbidden, signal};
pub use executor::{Execution, Executor, Invocation};
pub use frame::SlotOwner;
pub use handwritten::{Authorship, WrittenInstruction, WrittenKind};
pub use image::{Image, Pointer, Section, referenced};
pub use instruction::{Inst, Opcode, Operand};
pub use listing::{Decoded, Disassembler, memory_effects};
pub use select::places_on_stack;

use base::diagnostic::Result;
use base::flags::{Flags, Level};
use cranelift_entity::EntitySet;
use ir::link::{Entity, Linker};
use ir::{Function, Symbols, Value};

pub struct MachineFunction {
    pub entity: Entity,
    pub unit: usize,
    /// The IR that the instructions point back to.
    pub ir: Function,
    /// In their final order, with hardware registers and real displacements.
    pub insts: Vec<Inst>,
    pub frame: frame::Frame,
    /// The IR values that were given a register.
    pub in_registers: EntitySet<Value>,
    jump_tables: Vec<instruction::JumpTable>,
    pub authorship: Authorship,
}

impl MachineFunction {
    pub fn jump_tables(&self) -> impl Iterator<Item = Entity> {
        self.jump_tables.iter().map(|table| table.entity)
    }

    pub fn is_compiled(&self) -> bool {
        self.authorship == Authorship::Compiled
    }
}

pub fn compile(
    mut ir: Function,
    symbols: &Symbols,
    unit: usize,
    linker: &mut Linker,
    flags: &Flags,
) -> Result<MachineFunction> {
    let optimize = flags.level > Level::O0;
    prepare::run(&mut ir);
    second_return::run(&mut ir, symbols);
    if optimize {
        layout::put_likely_targets_first(&mut ir);
        remainders::run(&mut ir);
        carried::step_late(&mut ir);
    }
    let layout = layout::BlockLayout::new(&ir);
    let context = select::SelectionInput {
        function: &ir,
        layout: &layout,
        linker,
        unit,
        optimize,
        locate_variables: flags.debug_info,
    };
    let mut selected = select::select(context);
    if optimize {
        anchors::add(&mut selected.blocks, &layout);
    }
    let blocks = allocate::run(&ir, &layout, &mut selected, flags.verify);
    let select::Selected { mut frame, mut jump_tables, in_registers, .. } = selected;
    frame.lay_out(&ir)?;
    let insts = arrange::run(blocks, &layout.order, &frame, &mut jump_tables, optimize);
    let entity = linker.resolve(unit, ir.symbol);
    Ok(MachineFunction {
        entity,
        unit,
        ir,
        insts,
        frame,
        in_registers,
        jump_tables,
        authorship: Authorship::Compiled,
    })
}
