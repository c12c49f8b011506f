//! Whether an assembler would take an instruction. The reader of answers is more forgiving.

use super::super::instruction::Instruction;
use super::super::mnemonic::is_shift;
use super::super::operand::{AddressExpression, Operand};
use super::super::register::{Family, Register};

pub fn is_encodable(instruction: &Instruction) -> bool {
    let Instruction { mnemonic, operands, contradicts_itself, .. } = instruction;
    let registers = || operands.iter().filter_map(Operand::register);
    let addresses = || {
        operands
            .iter()
            .filter_map(|it| if let Operand::Memory(it) = it { Some(&it.address) } else { None })
    };
    // `%ah` and its kin do not exist in an instruction that needs a REX prefix.
    let needs_rex = |it: Register| {
        it.family.0 >= 8 || it.bytes == 8 || it.bytes == 1 && !it.high && it.family.0 >= 4
    };
    let indexes_high = addresses().flat_map(|it| &it.terms).any(|it| it.0.family.0 >= 8);
    !contradicts_itself
        && addresses().count() <= 1
        && addresses().all(is_an_address)
        && registers().all(|it| it.family != Family::RIP)
        && !(registers().any(|it| it.high) && (registers().any(needs_rex) || indexes_high))
        && has_its_shape(mnemonic, operands)
}

fn is_an_address(address: &AddressExpression) -> bool {
    let is_scale = |&(register, scale): &(Register, i128)| {
        [1, 2, 4, 8].contains(&scale) && register.family != Family::RSP
    };
    let has_its_registers = match &address.terms[..] {
        [] => true,
        // A symbol is reached through `%rip`, which leaves no room for another register.
        _ if address.symbol.is_some() => false,
        [(register, scale)] => {
            *scale == 1 || is_scale(&(*register, *scale)) || is_scale(&(*register, scale - 1))
        }
        [one, other] => {
            one.0.bytes == other.0.bytes
                && (one.1 == 1 && is_scale(other) || other.1 == 1 && is_scale(one))
        }
        _ => false,
    };
    let is_general =
        |it: &(Register, i128)| matches!(it.0.bytes, 4 | 8) && it.0.family != Family::RIP;
    has_its_registers
        && address.terms.iter().all(is_general)
        && i32::try_from(address.constant).is_ok()
}

fn has_its_shape(mnemonic: &str, operands: &[Operand]) -> bool {
    use Operand::{Immediate, Memory, Register};
    let width = operands.last().and_then(Operand::width);
    let is_wide = matches!(width, Some(2 | 4 | 8));
    let fits = |operand: &Operand| match (operand, width) {
        (Immediate(number), Some(8)) => {
            i32::try_from(number.constant as i64).is_ok() && number.symbol.is_none()
        }
        (Immediate(number), Some(bytes @ 1..=4)) => {
            (-(1 << (8 * bytes - 1))..1 << (8 * bytes)).contains(&number.constant)
                && number.symbol.is_none()
        }
        _ => operand.width() == width && width.is_some_and(|it| it <= 8),
    };
    let is_vector = |it: &Operand| it.width() == Some(16);
    match (mnemonic, operands) {
        ("ret" | "nop", operands) => operands.is_empty(),
        (_, [] | [Operand::Target(_)]) => true,
        ("push" | "pop" | "call" | "jmp", [only]) => {
            only.width().is_none_or(|it| it == 8)
                && (mnemonic != "pop" || !matches!(only, Immediate(_)))
        }
        (_, [.., Immediate(_) | Operand::Target(_)]) => false,
        ("bswap", [only]) => matches!(only, Register(it) if matches!(it.bytes, 4 | 8)),
        (_, [only]) => fits(only) && !mnemonic.starts_with('j'),
        ("lea", [Memory(_), Register(_)]) => is_wide,
        ("lea", _) => false,
        ("mov", [Immediate(number), Register(to)]) if to.bytes == 8 => number.symbol.is_none(),
        ("movzx" | "movsx", [from @ (Register(_) | Memory(_)), Register(_)]) => {
            is_wide
                && from
                    .width()
                    .is_some_and(|it| Some(it) < width && (it < 4 || mnemonic == "movsx"))
        }
        ("movzx" | "movsx", _) => false,
        (_, [count, to]) if is_shift(mnemonic) => {
            fits(to)
                && match count {
                    Immediate(number) => (0..256).contains(&number.constant),
                    _ => {
                        count.register()
                            == Some(super::super::register::Register::new(Family(1), 1))
                    }
                }
        }
        ("movd", [from, to]) => {
            !matches!(from, Immediate(_)) && [from, to].iter().all(|it| it.width() >= Some(4))
        }
        (_, [from, to]) if mnemonic.starts_with("cvt") => {
            !matches!(from, Immediate(_)) && to.register().is_some()
        }
        (_, [from, to]) if is_vector(from) || is_vector(to) => {
            let is_memory = |it: &Operand| matches!(it, Memory(_));
            (is_vector(from) || is_memory(from))
                && (is_vector(to) || is_memory(to) && mnemonic.starts_with("mov"))
        }
        ("imul", [factor @ Immediate(_), from, Register(_)]) => {
            is_wide && fits(factor) && from.width() == width
        }
        (_, [from, to]) if mnemonic == "imul" || mnemonic.starts_with("cmov") => {
            is_wide && from.width() == width && to.register().is_some()
        }
        // In memory, a bit's number may reach beyond the operand.
        ("bt" | "bts" | "btr" | "btc", [from, to]) => {
            is_wide && fits(from) && to.register().is_some()
        }
        ("xchg", [Immediate(_), _]) => false,
        (_, [from, _]) => fits(from),
        _ => false,
    }
}
