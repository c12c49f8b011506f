//! A decoded instruction in AT&T syntax, spelled as gcc spells it.
//!
//! iced has a formatter, but that first builds tables for all of x86, which takes longer than
//! compiling a snippet. This knows only what the emulator runs, and a test has GNU as read it back.

use iced_x86::{Code, Instruction, MemorySize, Mnemonic, OpKind, Register};

/// `symbol` names the address that the instruction refers to, if it refers to one.
pub fn spell(instruction: &Instruction, symbol: Option<&str>) -> String {
    let lock = if instruction.has_lock_prefix() { "lock " } else { "" };
    let operands = shown_operands(instruction).map(|index| operand(instruction, index, symbol));
    let operands = operands.collect::<Vec<_>>().join(", ");
    format!("{lock}{} {operands}", mnemonic(instruction)).trim_end().to_owned()
}

fn mnemonic(instruction: &Instruction) -> String {
    use Mnemonic::*;
    let suffix = |index| size_suffix(instruction, index);
    let name = format!("{:?}", instruction.mnemonic()).to_ascii_lowercase();
    match instruction.mnemonic() {
        Cdq => "cltd".into(),
        Cdqe => "cltq".into(),
        Cqo => "cqto".into(),
        Cbw => "cbtw".into(),
        Cwde => "cwtl".into(),
        Cwd => "cwtd".into(),
        Jae | Setae | Cmovae => name.replace("ae", "nb"),
        // AT&T's assembler had these two backwards, and every later one has kept to that.
        Fsubp => "fsubrp".into(),
        Fdivp => "fdivrp".into(),
        Fld | Fstp | Fild | Fisttp => name + x87_suffix(instruction.memory_size()),
        Mov if instruction.code() == Code::Mov_r64_imm64 => "movabsq".into(),
        Movsx | Movsxd | Movzx => format!("{}{}{}", &name[..4], suffix(1), suffix(0)),
        Cvtsi2ss | Cvtsi2sd => name + suffix(1),
        Push | Pop => name + "q",
        Shl => format!("sal{}", suffix(0)),
        Mov | Lea | Add | Sub | And | Or | Xor | Cmp | Test | Not | Neg | Mul | Imul | Div
        | Idiv | Shr | Sar | Rol | Ror | Bsf | Bsr | Popcnt | Xchg | Xadd | Cmpxchg | Inc | Dec
        | Adc | Sbb | Bt | Bts | Btr | Btc | Lzcnt | Tzcnt => name + suffix(0),
        _ => name,
    }
}

fn size_suffix(instruction: &Instruction, operand: u32) -> &'static str {
    let bytes = match instruction.op_kind(operand) {
        OpKind::Register => instruction.op_register(operand).size(),
        _ => instruction.memory_size().size(),
    };
    ["b", "w", "l", "q"][bytes.ilog2() as usize]
}

fn x87_suffix(size: MemorySize) -> &'static str {
    match size {
        MemorySize::Float32 => "s",
        MemorySize::Float64 | MemorySize::Int32 => "l",
        MemorySize::Float80 => "t",
        MemorySize::Int64 => "ll",
        _ => "",
    }
}

/// The destination comes last, and what goes without saying is left out.
fn shown_operands(instruction: &Instruction) -> impl Iterator<Item = u32> {
    use Mnemonic::*;
    let goes_without_saying = |index: u32| match (instruction.mnemonic(), index) {
        (Faddp | Fsubp | Fmulp | Fdivp, _) => true,
        (Shl | Shr | Sar | Rol | Ror, 1) => instruction.try_immediate(1).is_ok_and(|by| by == 1),
        (Imul, 1) if instruction.op_count() == 3 => {
            instruction.op1_register() == instruction.op0_register()
        }
        _ => false,
    };
    (0..instruction.op_count()).rev().filter(move |&index| !goes_without_saying(index))
}

fn operand(instruction: &Instruction, index: u32, symbol: Option<&str>) -> String {
    let star =
        if matches!(instruction.mnemonic(), Mnemonic::Call | Mnemonic::Jmp) { "*" } else { "" };
    match (instruction.op_kind(index), symbol) {
        (OpKind::Register, _) => match instruction.op_register(index) {
            Register::ST0 if instruction.op_count() > 1 => "%st".into(),
            other => format!("{star}{}", register(other)),
        },
        (OpKind::Memory, Some(name)) if instruction.is_ip_rel_memory_operand() => {
            format!("{star}{name}(%rip)")
        }
        (OpKind::Memory, _) => format!("{star}{}", address(instruction)),
        (OpKind::NearBranch64, name) => name.expect("a jump's target has a name").into(),
        (_, Some(name)) if !instruction.is_ip_rel_memory_operand() => format!("${name}"),
        (OpKind::Immediate8, _) => format!("${}", instruction.immediate8() as i8),
        (OpKind::Immediate16, _) => format!("${}", instruction.immediate16() as i16),
        (OpKind::Immediate32, _) => format!("${}", instruction.immediate32() as i32),
        _ => format!("${}", instruction.immediate(index) as i64),
    }
}

fn address(instruction: &Instruction) -> String {
    let segment = if instruction.has_segment_prefix() { "%gs:" } else { "" };
    let displacement = match instruction.memory_displ_size() {
        0 => String::new(),
        _ => (instruction.memory_displacement64() as i64).to_string(),
    };
    let [base, index] = [instruction.memory_base(), instruction.memory_index()].map(register);
    let registers = match (&*base, &*index, instruction.memory_index_scale()) {
        ("", "", _) => String::new(),
        (_, "", _) => format!("({base})"),
        (_, _, 1) => format!("({base},{index})"),
        (_, _, scale) => format!("({base},{index},{scale})"),
    };
    format!("{segment}{displacement}{registers}")
}

fn register(register: Register) -> String {
    match register {
        Register::None => String::new(),
        _ if register.is_st() => format!("%st({})", register.number()),
        _ if register.is_gpr8() && register >= Register::R8L => {
            format!("%r{}b", register.full_register().number())
        }
        _ => format!("%{register:?}").to_ascii_lowercase(),
    }
}
