//! Each form of instruction that the emulator knows, against the processor.
//!
//! The forms are found by decoding every opcode under every prefix. Each is put in an image that loads
//! the registers and flags from a row of operands, runs it, and stores them all again. Both executors
//! run that image, and must store the same, but for what the manuals leave undefined.

use crate::support::trial;
use base::Limits;
use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynasmApi, DynasmLabelApi, VecAssembler, dynasm};
use emulator::{Emulator, Streams};
use iced_x86::{Decoder, FlowControl, Instruction, Mnemonic, OpKind, Register, RflagsBits};
use libtest_mimic::Trial;
use std::collections::BTreeMap;
use std::process::Command;
use x64::{End, Executor, Image, Invocation, Pointer};

const ARGUMENT: &str = "--compare-instructions";
const ROWS: usize = 300;
/// `%rax`, `%rcx`, `%rdx`, `%rsi`, the flags and a spare; then two words each for `%xmm0`, `%xmm1`, the
/// operand in memory and two `long double`s, and for a third that an instruction may push.
const WORDS: usize = 18;
const FLAGS: usize = 4;
const MEMORY: usize = 10;
type Row = [u64; WORDS];

pub fn trials() -> Vec<Trial> {
    vec![trial("emulator/instructions", || {
        let output = Command::new(std::env::current_exe().unwrap()).arg(ARGUMENT).output().unwrap();
        let printed = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert!(output.status.success(), "{}", printed.concat());
    })]
}

/// The native executor forks, so the test program starts itself again.
pub fn serve_if_asked() {
    if std::env::args().nth(1).is_none_or(|it| it != ARGUMENT) {
        return;
    }
    let forms = forms();
    let mut random = fastrand::Rng::with_seed(1);
    let mut failures = 0;
    for (instruction, bytes) in forms.values() {
        if let Some(difference) = difference(instruction, bytes, &mut random) {
            println!("{:?} {bytes:02x?}: {difference}", instruction.code());
            failures += 1;
        }
    }
    println!("{} forms, {failures} differ", forms.len());
    std::process::exit(i32::from(failures > 0 || forms.len() < 1000));
}

/// For each encoding, one instruction for each choice of operands among those that a row fills.
fn forms() -> BTreeMap<String, (Instruction, Vec<u8>)> {
    let prefixes: [&[u8]; 9] = [
        &[],
        &[0x40],
        &[0x48],
        &[0x66],
        &[0x66, 0x48],
        &[0xf2],
        &[0xf2, 0x48],
        &[0xf3],
        &[0xf3, 0x48],
    ];
    let immediates = [[1, 0, 0, 0, 0, 0, 0, 0], [0x87, 0xa5, 0x00, 0xff, 3, 2, 1, 0x80]];
    let opcodes = (0..=255).flat_map(|it| [vec![it], vec![0x0f, it]]);
    let mut forms = BTreeMap::new();
    for opcode in opcodes {
        // Each `reg`, with `(%rbx)`, `%rax`, `%rcx` or `%rsi`.
        for modrm in (0..8).flat_map(|reg| [0x03, 0xc0, 0xc1, 0xc6].map(|rest| reg << 3 | rest)) {
            for (prefix, immediate) in
                prefixes.iter().flat_map(|p| immediates.iter().map(move |i| (p, i)))
            {
                let mut bytes = [prefix, &opcode[..], &[modrm], immediate].concat();
                let instruction = Decoder::new(64, &bytes, 0).decode();
                if let Some(operands) = testable(&instruction) {
                    bytes.truncate(instruction.len());
                    let key = format!("{:?} {operands}", instruction.code());
                    forms.entry(key).or_insert((instruction, bytes));
                }
            }
        }
    }
    forms
}

/// What tells this form from the others of its encoding. Jumps and the stack are left to the programs.
fn testable(instruction: &Instruction) -> Option<String> {
    use Register::*;
    let is_plain = instruction.flow_control() == FlowControl::Next
        && !instruction.is_stack_instruction()
        && instruction.segment_prefix() == None;
    if !is_plain || !emulator::knows_instruction(instruction) {
        return Option::None;
    }
    let is_division = matches!(instruction.mnemonic(), Mnemonic::Div | Mnemonic::Idiv);
    let mut key = String::new();
    for index in 0..instruction.op_count() {
        let register = instruction.op_register(index);
        key += &match (instruction.op_kind(index), register.full_register()) {
            (OpKind::Register, RAX | RDX) if is_division => return Option::None,
            (OpKind::Register, RAX | RCX | RDX | RSI | ZMM0 | ZMM1 | ST0 | ST1) => {
                let is_high = matches!(register, AH | CH | DH);
                let is_repeated = index == 1 && register == instruction.op0_register();
                format!("register {is_high} {is_repeated}")
            }
            (OpKind::Register, _) => return Option::None,
            (OpKind::Memory, _) => {
                let is_at_rbx = instruction.memory_base() == RBX
                    && instruction.memory_index() == None
                    && instruction.memory_displacement64() == 0;
                is_at_rbx.then_some("memory")?.to_owned()
            }
            _ => format!("immediate {}", instruction.immediate(index) > 0xff),
        };
    }
    // `lea` gives an address, and the two executors have different ones.
    (instruction.mnemonic() != Mnemonic::Lea).then_some(key)
}

fn integer(random: &mut fastrand::Rng) -> u64 {
    let edge = 1u64 << [0, 3, 4, 5, 6, 7, 8, 15, 16, 31, 32, 63][random.usize(..12)];
    let near = edge.wrapping_add(random.u64(..3)).wrapping_sub(1);
    match random.u8(..6) {
        0 | 1 => near,
        2 => near.wrapping_neg(),
        3 => random.u64(..) >> random.u32(..64),
        _ => random.u64(..),
    }
}

/// A number with so many bits of exponent and of fraction. Many are zeros, infinities, NaNs,
/// denormals or near a limit of conversion.
fn float(random: &mut fastrand::Rng, exponent_bits: u32, fraction_bits: u32) -> u128 {
    let (all, bias) = ((1 << exponent_bits) - 1, (1 << (exponent_bits - 1)) - 1);
    let exponent = match random.u8(..8) {
        0 => 0,
        1 => all,
        2 => random.u128(..=all),
        3 => bias + [15, 31, 63][random.usize(..3)] - random.u128(..2),
        _ => bias - 4 + random.u128(..12),
    };
    let fraction = if random.u8(..3) == 0 { 0 } else { u128::from(integer(random)) };
    let fraction = fraction & ((1 << fraction_bits) - 1);
    (u128::from(random.bool()) << exponent_bits | exponent) << fraction_bits | fraction
}

/// The format spells out the bit before the point, and now and then it is wrong.
fn long_double(random: &mut fastrand::Rng) -> u128 {
    let bits = float(random, 15, 63);
    let (upper, has_exponent) = (bits >> 63, bits >> 63 & 0x7fff != 0);
    let integer_bit = has_exponent && random.u8(..30) > 0;
    upper << 64 | u128::from(integer_bit) << 63 | bits & ((1 << 63) - 1)
}

fn row(random: &mut fastrand::Rng) -> Row {
    let mut row: Row = std::array::from_fn(|_| integer(random));
    row[FLAGS] = random.u64(..) & 0x8c5;
    let kind = random.u8(..4);
    for at in (6..WORDS).step_by(2) {
        let bits = match kind {
            _ if at > MEMORY => long_double(random),
            0 => continue,
            1 => float(random, 8, 23) | u128::from(random.u64(..)) << 32,
            2 => float(random, 11, 52) | u128::from(random.u64(..)) << 64,
            _ => long_double(random),
        };
        (row[at], row[at + 1]) = (bits as u64, (bits >> 64) as u64);
    }
    row
}

/// Makes a row one that a division does not trap on. That it traps on others is in `endings`.
fn make_divisible(row: &mut Row, instruction: &Instruction, random: &mut fastrand::Rng) {
    let is_signed = instruction.mnemonic() == Mnemonic::Idiv;
    let bytes = instruction.op0_register().size().max(instruction.memory_size().size());
    let (bits, unused) = (8 * bytes as u32, 64 - 8 * bytes as u32);
    let extend = |value: u64| -> i128 {
        if is_signed {
            ((value << unused) as i64 >> unused).into()
        } else {
            (value << unused >> unused).into()
        }
    };
    let divisor = Some(extend(row[1])).filter(|&it| it != 0).unwrap_or(7);
    let product = extend(integer(random)).wrapping_mul(divisor);
    let remainder = i128::from(random.u64(..)) % divisor.abs();
    let dividend =
        product.wrapping_add(if is_signed && product < 0 { -remainder } else { remainder });
    let divisor = if bytes == 1 { (divisor as u64 & 0xff) * 0x101 } else { divisor as u64 };
    (row[0], row[1], row[2]) = (dividend as u64, divisor, (dividend >> bits) as u64);
    (row[3], row[MEMORY]) = (divisor, divisor);
}

fn image(instruction: &Instruction, bytes: &[u8], rows: &[Row]) -> Image {
    let mut ops = VecAssembler::<X64Relocation>::new(0);
    let (size, memory) = (8 * WORDS as i32, 8 * MEMORY as i32);
    dynasm!(ops
        ; mov r8, QWORD 0
        ; push rbx
        ; mov r9d, ROWS as i32
        ; again:
        ; mov rax, [r8] ; mov rcx, [r8 + 8] ; mov rdx, [r8 + 16] ; mov rsi, [r8 + 24]
        ; movups xmm0, [r8 + 48] ; movups xmm1, [r8 + 64]
        ; lea rbx, [r8 + memory]
        ; fld TWORD [r8 + 96] ; fld TWORD [r8 + 112]
        ; push QWORD [r8 + 32]
        ; popfq
        ; .bytes bytes.iter()
        ; pushfq
        ; pop rbx
        ; mov [r8], rax ; mov [r8 + 8], rcx ; mov [r8 + 16], rdx ; mov [r8 + 24], rsi
        ; mov [r8 + 32], rbx
        ; movups [r8 + 48], xmm0 ; movups [r8 + 64], xmm1
    );
    // iced counts a push as -1.
    for index in 0..2 - instruction.fpu_stack_increment_info().increment() {
        dynasm!(ops; fstp TWORD [r8 + 96 + 16 * index]);
    }
    dynasm!(ops; add r8, size; dec r9d; jnz <again; pop rbx; xor eax, eax; ret);
    let data: Vec<u8> = rows.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
    Image {
        code: ops.finalize().unwrap(),
        counters: 4096..4096,
        read_only: 4096..4096,
        writable: 4096..4096 + (data.len() as u64).next_multiple_of(4096),
        bytes: vec![(4096, data)],
        pointers: vec![(2, Pointer::Inside(4096))],
        ..Image::default()
    }
}

/// The bits of `%rflags` that the instruction leaves with a meaning.
fn defined_flags(instruction: &Instruction, before: &Row) -> u64 {
    use RflagsBits as Bits;
    let mut undefined = instruction.rflags_undefined();
    if matches!(instruction.mnemonic(), Mnemonic::Shl | Mnemonic::Shr) {
        let is_by_cl = instruction.op1_kind() == OpKind::Register;
        let count = if is_by_cl { before[1] } else { instruction.immediate(1) };
        let bytes = instruction.op0_register().size().max(instruction.memory_size().size());
        undefined |= if count % 32 >= 8 * bytes as u64 { Bits::CF } else { 0 };
    }
    let places = [(Bits::CF, 0), (Bits::PF, 2), (Bits::ZF, 6), (Bits::SF, 7), (Bits::OF, 11)];
    places.into_iter().filter(|(flag, _)| undefined & flag == 0).map(|(_, at)| 1 << at).sum()
}

fn difference(
    instruction: &Instruction,
    bytes: &[u8],
    random: &mut fastrand::Rng,
) -> Option<String> {
    let mut rows: Vec<Row> = (0..ROWS).map(|_| row(random)).collect();
    for row in &mut rows {
        match instruction.mnemonic() {
            Mnemonic::Div | Mnemonic::Idiv => make_divisible(row, instruction, random),
            Mnemonic::Cmpxchg if random.bool() => row[0] = row[MEMORY],
            // With no bit to find, the result is undefined.
            Mnemonic::Bsf | Mnemonic::Bsr => {
                for at in [0, 1, 2, 3, MEMORY] {
                    row[at] |= 1 << random.u32(..16);
                }
            }
            _ => {}
        }
    }
    let image = image(instruction, bytes, &rows);
    let invocation = Invocation {
        main: 0,
        constructors: Vec::new(),
        destructors: Vec::new(),
        arguments: Vec::new(),
        limits: Limits::default(),
        watched: vec![image.writable.clone()],
    };
    let run = |executor: &dyn Executor| {
        let execution = executor.run(&image, &invocation).unwrap();
        assert_eq!(execution.end, End::Exited(0), "{:?}", instruction.code());
        execution.watched.as_chunks::<WORDS>().0.to_vec()
    };
    let real = run(&native::Native { streams: native::Streams::Captured, meanwhile: || () });
    let emulated = run(&Emulator::new(Streams { stdin: &mut std::io::empty(), outputs: None }));
    for ((before, mut real), mut emulated) in rows.iter().zip(real).zip(emulated) {
        real[FLAGS] &= defined_flags(instruction, before);
        emulated[FLAGS] &= defined_flags(instruction, before);
        if real != emulated {
            return Some(format!("\n from {before:x?}\n real {real:x?}\n  not {emulated:x?}"));
        }
    }
    None
}
