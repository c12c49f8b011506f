//! Reads the bytes back. What a listing says, and what counts as a load or a store, both come from
//! decoding the code that runs, so neither can drift from it.

use super::image::Image;
use super::instruction::*;
use super::spelling::spell;
use super::{MachineFunction, Placed};
use base::measurement::ListedTable;
use iced_x86::{self as iced, FlowControl, Mnemonic, OpAccess};
use ir::Block;
use ir::link::Linker;
use rustc_hash::FxHashMap;

pub struct Decoded {
    /// The instruction's place in [`MachineFunction::insts`].
    pub index: usize,
    pub label: Option<String>,
    pub text: String,
    pub bytes: Vec<u8>,
    pub reads: bool,
    pub writes: bool,
    /// How many bytes of memory it names.
    pub width: u64,
}

pub struct Disassembler<'a> {
    image: &'a Image,
    linker: &'a Linker,
    information: iced::InstructionInfoFactory,
}

impl<'a> Disassembler<'a> {
    /// Has iced build its tables, which is most of the work of listing a snippet.
    pub fn warm_up() {
        std::hint::black_box(iced::Decoder::new(64, &[], 0));
    }

    /// `image` must have no counters.
    pub fn new(image: &'a Image, linker: &'a Linker) -> Disassembler<'a> {
        Disassembler { image, linker, information: iced::InstructionInfoFactory::new() }
    }

    pub fn function(&mut self, function: &MachineFunction, placed: &Placed) -> Vec<Decoded> {
        let labels = label_names(function, placed);
        let mut label = None;
        let mut listing = Vec::new();
        for (index, inst) in function.insts.iter().enumerate() {
            let (start, end) = (placed.offsets[index] as usize, placed.offsets[index + 1] as usize);
            if inst.opcode == Opcode::Label {
                label = Some(labels[&inst.block].clone());
            }
            if start == end || inst.opcode == Opcode::Spoil {
                continue;
            }
            let bytes = self.image.code[start..end].to_vec();
            let decoded = iced::Decoder::with_ip(64, &bytes, start as u64, 0).decode();
            assert_eq!(decoded.len(), bytes.len(), "{inst:?} is encoded as one instruction");
            let symbol =
                inst.target().map(|to| labels[&to].clone()).or_else(|| self.symbol_in(inst));
            let (mut reads, mut writes) = memory_effects(&mut self.information, &decoded);
            // Otherwise these two would be a way to reach any memory uncounted.
            if inst.opcode == Opcode::Encoded && decoded.op0_kind() == iced::OpKind::Memory {
                reads |= decoded.mnemonic() == Mnemonic::Push;
                writes |= decoded.mnemonic() == Mnemonic::Pop;
            }
            let text = spell(&decoded, symbol.as_deref());
            let (label, width) = (label.take(), decoded.memory_size().size() as u64);
            listing.push(Decoded { index, label, text, bytes, reads, writes, width });
        }
        listing
    }

    pub fn jump_tables(&self, function: &MachineFunction, placed: &Placed) -> Vec<ListedTable> {
        let labels = label_names(function, placed);
        let list = |table: &JumpTable| ListedTable {
            name: self.linker[table.entity].name.to_string(),
            targets: table.targets.iter().map(|target| labels[target].clone()).collect(),
        };
        function.jump_tables.iter().map(list).collect()
    }

    fn symbol_in(&self, inst: &Inst) -> Option<String> {
        inst.operands.iter().find_map(|operand| {
            let (entity, offset) = match *operand {
                Operand::Function(entity) | Operand::Import(entity) => (entity, 0),
                Operand::Memory(Address { base: Base::Entity(entity), offset, .. }) => {
                    (entity, offset)
                }
                _ => return None,
            };
            let name = &self.linker[entity].name;
            Some(if offset == 0 { name.to_string() } else { format!("{name}{offset:+}") })
        })
    }
}

/// Whether an instruction counts as a load, and as a store.
///
/// The stack traffic of pushes, pops, calls and returns is left out, and so are jumps.
pub fn memory_effects(
    information: &mut iced::InstructionInfoFactory,
    instruction: &iced::Instruction,
) -> (bool, bool) {
    let is_uncounted = instruction.is_stack_instruction()
        || instruction.mnemonic() == Mnemonic::Leave
        || instruction.flow_control() != FlowControl::Next;
    let accesses = information.info(instruction).used_memory().iter().map(|used| used.access());
    accesses.filter(|_| !is_uncounted).fold(
        (false, false),
        |(reads, writes), access| match access {
            OpAccess::Read | OpAccess::CondRead => (true, writes),
            OpAccess::Write | OpAccess::CondWrite => (reads, true),
            OpAccess::ReadWrite | OpAccess::ReadCondWrite => (true, true),
            OpAccess::None | OpAccess::NoMemAccess => (reads, writes),
        },
    )
}

/// Labels at one address share a name.
fn label_names(function: &MachineFunction, placed: &Placed) -> FxHashMap<Block, String> {
    let mut names = FxHashMap::default();
    let (mut number, mut previous) = (0, None);
    for (inst, &offset) in function.insts.iter().zip(&placed.offsets) {
        if inst.opcode == Opcode::Label {
            number += u32::from(previous.replace(offset) != Some(offset));
            names.insert(inst.block, format!(".L{number}"));
        }
    }
    names
}
