//! One instruction to bytes.
//!
//! iced knows every encoding, and which operands each can take. So each encoding of the mnemonic is
//! tried in turn, and the shortest of those that take these operands is the one.

use crate::instruction::Instruction;
use crate::operand::{AddressExpression, MemoryOperand, Operand};
use crate::register::{Family, Register};
use iced_x86::{self as iced, Code, Decoder, Encoder, Mnemonic, OpKind};
use std::collections::BTreeMap;
use std::sync::LazyLock;

const DISAGREEMENT: &str = "the operands' sizes do not agree with each other or with the suffix";

/// The encodings of each mnemonic, by its name in lower case.
static CODES: LazyLock<BTreeMap<String, Vec<Code>>> = LazyLock::new(|| {
    let mut by_mnemonic = BTreeMap::<Mnemonic, Vec<Code>>::new();
    for code in Code::values() {
        by_mnemonic.entry(code.mnemonic()).or_default().push(code);
    }
    by_mnemonic
        .into_iter()
        .map(|(name, codes)| (format!("{name:?}").to_lowercase(), codes))
        .collect()
});

pub struct Encoded {
    pub bytes: Vec<u8>,
    pub decoded: iced::Instruction,
    pub reference: Option<Reference>,
}

/// Four bytes of an instruction that are to hold the distance from its end to a symbol.
pub struct Reference {
    pub symbol: String,
    pub offset: i32,
    /// Where in the instruction they are.
    pub at: u8,
}

/// Whether an assembler would take it, for a program whose addresses fit in 32 bits. The reader of
/// answers is more forgiving.
pub fn is_encodable(instruction: &Instruction) -> bool {
    let mut linked = instruction.clone();
    for operand in &mut linked.operands {
        match operand {
            Operand::Target(_) => return true,
            Operand::Register(_) => {}
            Operand::Immediate(sum) => sum.constant += sum.symbol.take().map_or(0, |_| 1 << 30),
            Operand::Memory(place) => (place.segment, place.address.symbol) = (None, None),
        }
    }
    (linked.mnemonic != "ret" || linked.operands.is_empty()) && encode(&linked).is_ok()
}

/// Anything but a direct jump or call. An error is a clause.
pub fn encode(instruction: &Instruction) -> Result<Encoded, String> {
    if instruction.contradicts_itself {
        return Err(DISAGREEMENT.into());
    }
    // Intel's order, and iced's, has the destination first.
    let operands: Vec<&Operand> = instruction.operands.iter().rev().collect();
    let mut template = iced::Instruction::default();
    template.set_has_lock_prefix(instruction.locked);
    let (mut memory, mut immediate) = (None, None);
    for (operand, index) in operands.iter().zip(0..) {
        match operand {
            Operand::Register(register) => template.set_op_register(index, hardware(*register)),
            Operand::Memory(_) if memory.is_some() => {
                return Err("only one operand can be in memory".into());
            }
            Operand::Memory(place) => {
                let keeps_low_half = instruction.mnemonic == "lea" && operands[0].width() < Some(8);
                set_address(&mut template, place, keeps_low_half)?;
                template.set_op_kind(index, OpKind::Memory);
                memory = Some(place);
            }
            Operand::Immediate(AddressExpression { symbol: Some(name), .. })
            | Operand::Target(name) => {
                return Err(format!(
                    "the address of `{name}` is no constant here; `leaq {name}(%rip)` gives it"
                ));
            }
            Operand::Immediate(number) => immediate = Some((index, number.constant)),
        }
    }
    let mut encodings = Vec::new();
    for &code in spellings(&instruction.mnemonic).filter_map(|name| CODES.get(name)).flatten() {
        template.set_code(code);
        if template.op_count() as usize == operands.len() {
            let candidates = immediate
                .map_or(vec![template], |(index, value)| with_immediate(template, index, value));
            encodings.extend(candidates.into_iter().filter_map(|it| try_encoding(&it, memory)));
        }
    }
    choose(encodings, instruction, memory)
}

/// The reader gives some pairs of Intel's mnemonics one name.
fn spellings(mnemonic: &str) -> impl Iterator<Item = &str> {
    let twin = match mnemonic {
        "movsx" => Some("movsxd"),
        "movd" => Some("movq"),
        _ => None,
    };
    [mnemonic].into_iter().chain(twin)
}

fn choose(
    mut encodings: Vec<Encoded>,
    instruction: &Instruction,
    memory: Option<&MemoryOperand>,
) -> Result<Encoded, String> {
    let size = |it: &Encoded| it.decoded.memory_size().size();
    // The stack is made of words, unless a suffix says otherwise.
    if matches!(&*instruction.mnemonic, "push" | "pop" | "call" | "jmp" | "leave" | "ret") {
        let is_word = |it: &Encoded| matches!(it.decoded.stack_pointer_increment().abs(), 0 | 8);
        let is_near = |it: &Encoded| memory.is_none() || size(it) == 8;
        encodings.retain(|it| is_word(it) && is_near(it));
    }
    if memory.is_some() && encodings.iter().any(|it| size(it) != size(&encodings[0])) {
        return Err("nothing says how many bytes of memory that is; add a suffix such as `l`, or `DWORD PTR`".into());
    }
    let widths: Vec<u8> = instruction.operands.iter().filter_map(Operand::width).collect();
    let is_plain = matches!(
        &*instruction.mnemonic,
        "mov" | "add" | "sub" | "and" | "or" | "xor" | "cmp" | "test" | "imul"
    );
    encodings.into_iter().min_by_key(|it| it.bytes.len()).ok_or_else(|| {
        if is_plain && widths.iter().any(|&it| it != widths[0]) {
            return DISAGREEMENT.into();
        }
        format!(
            "no form of `{}` takes these operands",
            instruction.text.split_whitespace().next().unwrap_or_default()
        )
    })
}

fn try_encoding(
    instruction: &iced::Instruction,
    memory: Option<&MemoryOperand>,
) -> Option<Encoded> {
    let mut encoder = Encoder::new(64);
    encoder.encode(instruction, 0).ok()?;
    let at = encoder.get_constant_offsets().displacement_offset() as u8;
    let bytes = encoder.take_buffer();
    let decoded = Decoder::new(64, &bytes, 0).decode();
    // An address that nothing is read from has no size.
    let size = decoded.memory_size().size();
    let has_its_size =
        memory.and_then(|it| it.width).is_none_or(|it| size == 0 || usize::from(it) == size);
    let reference = memory.and_then(|MemoryOperand { address, .. }| {
        Some(Reference { symbol: address.symbol.clone()?, offset: address.constant as i32, at })
    });
    (decoded.code() == instruction.code() && has_its_size).then_some(Encoded {
        bytes,
        decoded,
        reference,
    })
}

/// One for each size of immediate that can stand for `value`, which may be signed or unsigned.
fn with_immediate(template: iced::Instruction, index: u32, value: i128) -> Vec<iced::Instruction> {
    const SIZES: [(OpKind, u32, u32); 8] = [
        (OpKind::Immediate8, 8, 8),
        (OpKind::Immediate16, 16, 16),
        (OpKind::Immediate32, 32, 32),
        (OpKind::Immediate64, 64, 64),
        (OpKind::Immediate8to16, 8, 16),
        (OpKind::Immediate8to32, 8, 32),
        (OpKind::Immediate8to64, 8, 64),
        (OpKind::Immediate32to64, 32, 64),
    ];
    let signed = |bits: u32| value << (128 - bits) >> (128 - bits);
    let mut all = Vec::new();
    for (kind, stored, extended) in SIZES {
        if (-(1 << (extended - 1))..1 << extended).contains(&value)
            && signed(stored) == signed(extended)
        {
            let mut instruction = template;
            instruction.set_op_kind(index, kind);
            instruction.set_immediate_u64(index, value as u64);
            all.push(instruction);
        }
    }
    all
}

/// Where only its low half is kept, an address of 32-bit registers is that of the whole registers.
fn set_address(
    instruction: &mut iced::Instruction,
    place: &MemoryOperand,
    keeps_low_half: bool,
) -> Result<(), String> {
    let AddressExpression { symbol, constant, terms } = &place.address;
    if place.segment.is_some() {
        return Err("asif has no segment registers to offer".into());
    }
    let displacement =
        i32::try_from(*constant).map_err(|_| "an address has room for only 32 bits of constant")?;
    if let Some(name) = symbol {
        if !terms.is_empty() {
            return Err(format!(
                "`{name}` is reached from `%rip`, with no other register; take its address first with `leaq {name}(%rip)`"
            ));
        }
        instruction.set_memory_base(iced::Register::RIP);
        instruction.set_memory_displ_size(8);
        return Ok(());
    }
    let is_address = |it: &Register| {
        it.family != Family::RIP && (it.bytes == 8 || it.bytes == 4 && keeps_low_half)
    };
    if !terms.iter().all(|it| is_address(&it.0) && it.0.bytes == terms[0].0.bytes) {
        return Err("an address is made of 64-bit registers".into());
    }
    let whole = |register: Register| hardware(Register { bytes: 8, ..register });
    let (base, index) = match terms[..] {
        [] => (None, None),
        [(only, 1)] => (Some(only), None),
        [(only, scale @ (2 | 3 | 5 | 9))] => (Some(only), Some((only, scale - 1))),
        [index] => (None, Some(index)),
        [(base, 1), index] if index.0.family != Family::RSP => (Some(base), Some(index)),
        [index, (base, 1)] => (Some(base), Some(index)),
        _ => return Err("an address has one base and one index at most".into()),
    };
    if let Some((index, scale)) = index {
        if ![1, 2, 4, 8].contains(&scale) || index.family == Family::RSP {
            return Err("an index is scaled by 1, 2, 4 or 8, and is never `%rsp`".into());
        }
        instruction.set_memory_index(whole(index));
        instruction.set_memory_index_scale(scale as u32);
    }
    instruction.set_memory_base(base.map_or(iced::Register::None, whole));
    instruction.set_memory_displacement64(displacement as u64);
    // To iced, a size of 1 means whichever is shortest.
    instruction.set_memory_displ_size(base.map_or(8, |_| u32::from(displacement != 0)));
    Ok(())
}

fn hardware(Register { family, bytes, high }: Register) -> iced::Register {
    let number = u32::from(family.0);
    match bytes {
        _ if family == Family::RIP => iced::Register::RIP,
        1 if high => iced::Register::AH + number,
        1 if number < 4 => iced::Register::AL + number,
        1 => iced::Register::SPL + (number - 4),
        2 => iced::Register::AX + number,
        4 => iced::Register::EAX + number,
        8 => iced::Register::RAX + number,
        _ => iced::Register::XMM0 + (number - 16),
    }
}
