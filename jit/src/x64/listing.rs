//! Reads the bytes back. What a listing says, and what counts as a load or a store, both come from
//! decoding the code that runs, so neither can drift from it.

use super::image::Image;
use super::instruction::*;
use super::link::Linker;
use super::{MachineFunction, Placed};
use crate::ir::Block;
use iced_x86::{self as iced, FlowControl, Formatter, Mnemonic, OpAccess};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

pub struct Decoded {
    /// The instruction's place in [`MachineFunction::insts`].
    pub index: usize,
    pub label: Option<String>,
    pub text: String,
    pub bytes: Vec<u8>,
    pub reads: bool,
    pub writes: bool,
}

pub struct Disassembler<'a> {
    image: &'a Image,
    linker: &'a Linker,
    formatter: iced::GasFormatter,
    information: iced::InstructionInfoFactory,
    /// The address that the instruction being formatted refers to, and its name.
    symbol: Rc<RefCell<Option<(u64, String)>>>,
}

struct Resolver(Rc<RefCell<Option<(u64, String)>>>);

impl iced::SymbolResolver for Resolver {
    fn symbol(
        &mut self,
        _: &iced::Instruction,
        _: u32,
        _: Option<u32>,
        address: u64,
        _: u32,
    ) -> Option<iced::SymbolResult<'_>> {
        let (known, name) = self.0.borrow_mut().take_if(|symbol| symbol.0 == address)?;
        Some(iced::SymbolResult::with_string(known, name))
    }
}

impl<'a> Disassembler<'a> {
    /// Has iced build its tables, which takes it longer than listing a snippet does.
    pub fn warm_up() {
        std::hint::black_box((iced::Decoder::new(64, &[], 0), iced::GasFormatter::new()));
    }

    /// `image` must have no counters.
    pub fn new(image: &'a Image, linker: &'a Linker) -> Disassembler<'a> {
        let symbol = Rc::default();
        let mut formatter =
            iced::GasFormatter::with_options(Some(Box::new(Resolver(Rc::clone(&symbol)))), None);
        let options = formatter.options_mut();
        options.set_gas_show_mnemonic_size_suffix(true);
        options.set_space_after_operand_separator(true);
        options.set_number_base(iced::NumberBase::Decimal);
        options.set_signed_immediate_operands(true);
        options.set_rip_relative_addresses(true);
        options.set_show_branch_size(false);
        options.set_cc_ae(iced::CC_ae::nb);
        let information = iced::InstructionInfoFactory::new();
        Disassembler { image, linker, formatter, information, symbol }
    }

    pub fn function(&mut self, function: &MachineFunction, placed: &Placed) -> Vec<Decoded> {
        let labels = label_names(function, placed);
        let mut label = None;
        let mut listing = Vec::new();
        for (index, inst) in function.insts.iter().enumerate() {
            let (start, end) = (placed.offsets[index] as usize, placed.offsets[index + 1] as usize);
            if inst.opcode == Opcode::Label {
                label = Some(labels[&inst.block].1.clone());
            }
            if start == end {
                continue;
            }
            let bytes = self.image.code[start..end].to_vec();
            let decoded = iced::Decoder::with_ip(64, &bytes, start as u64, 0).decode();
            assert_eq!(decoded.len(), bytes.len(), "{inst:?} is encoded as one instruction");
            self.symbol.replace(
                inst.target().map(|to| labels[&to].clone()).or_else(|| self.symbol_in(inst)),
            );
            let (reads, writes) = memory_effects(&mut self.information, &decoded);
            let text = self.text(&decoded);
            listing.push(Decoded { index, label: label.take(), text, bytes, reads, writes });
        }
        listing
    }

    fn symbol_in(&self, inst: &Inst) -> Option<(u64, String)> {
        inst.operands.iter().find_map(|operand| {
            let (entity, offset) = match *operand {
                Operand::Function(entity) => (entity, 0),
                Operand::Memory(Address { base: Base::Entity(entity), offset, .. }) => {
                    (entity, offset)
                }
                Operand::Immediate(bits) => {
                    return self
                        .linker
                        .library_data_at(bits as u64)
                        .map(|name| (bits as u64, name.into()));
                }
                _ => return None,
            };
            let name = &self.linker[entity].name;
            let name = if offset == 0 { name.to_string() } else { format!("{name}{offset:+}") };
            Some((self.image.offsets[entity].wrapping_add_signed(offset.into()), name))
        })
    }

    /// The formatter's AT&T syntax, with the few places mended where gcc spells it otherwise.
    fn text(&mut self, instruction: &iced::Instruction) -> String {
        let (mut mnemonic, mut operands) = (String::new(), String::new());
        self.formatter.format_mnemonic(instruction, &mut mnemonic);
        self.formatter.format_all_operands(instruction, &mut operands);
        let is_shift = matches!(
            instruction.mnemonic(),
            Mnemonic::Shl | Mnemonic::Shr | Mnemonic::Sar | Mnemonic::Rol
        );
        if is_shift && let Some(shifted) = operands.strip_prefix("$1, ") {
            operands = shifted.to_owned();
        }
        if instruction.memory_displ_size() > 0 && instruction.memory_displacement64() == 0 {
            operands = operands.replacen('(', "0(", 1);
        }
        let unsuffixed = ["set", "cmov", "ret", "call", "jmp", "leave", "bswap"];
        if unsuffixed.iter().any(|family| mnemonic.starts_with(family)) {
            self.formatter.options_mut().set_gas_show_mnemonic_size_suffix(false);
            mnemonic.clear();
            self.formatter.format_mnemonic(instruction, &mut mnemonic);
            self.formatter.options_mut().set_gas_show_mnemonic_size_suffix(true);
        }
        format!("{} {operands}", mnemonic.replace("shl", "sal")).trim_end().to_owned()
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

/// Each label's address and name. Labels at one address share a name.
fn label_names(function: &MachineFunction, placed: &Placed) -> FxHashMap<Block, (u64, String)> {
    let mut names = FxHashMap::default();
    let (mut number, mut previous) = (0, None);
    for (inst, &offset) in function.insts.iter().zip(&placed.offsets) {
        if inst.opcode == Opcode::Label {
            number += u32::from(previous.replace(offset) != Some(offset));
            names.insert(inst.block, (offset.into(), format!(".L{number}")));
        }
    }
    names
}
