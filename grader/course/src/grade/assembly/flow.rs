//! Decides whether an answer's choice of registers is as good as the compiler's.
//!
//! Which registers are scratch cannot be read from their names: `eax` is scratch in a `void`
//! function, and `edi` once its argument is dead. So both programs are run side by side over their
//! control-flow graph, tracking which registers of the answer hold the same value as which of the
//! measured code. At entry each register matches only itself, which pins the arguments. A write
//! makes a new match, which frees scratch values to live anywhere. Every read needs a match, and what
//! a call or return hands over must be matched with itself, which pins the results.

use super::Mismatch;
use crate::text::pattern;
use asm::instruction::Instruction;
use asm::mnemonic::{is_branch, is_shift};
use asm::operand::{AddressExpression, Operand};
use asm::register::{Family, Register};
use asm::statements::Statements;
use std::collections::BTreeMap;

const WRONG_REGISTER: &str = "uses a register that does not hold the value it needs";
const WRONG_HANDOVER: &str =
    "is reached with a value outside the register that the calling convention requires";

/// The two programs have the same shape.
pub fn compare(
    measured: &Statements,
    handed_over: &[Vec<Register>],
    answer: &Statements,
) -> Result<(), Mismatch> {
    let mut before: Vec<Option<Matches>> = vec![None; measured.instructions.len()];
    before[0] = Some(Matches::at_entry(measured, answer));
    let entry = before[0].clone().unwrap_or_default();
    let mut pending = std::collections::BTreeSet::from([0]);
    // Matches only ever shrink, so a read that fails on the way would also fail at the end.
    while let Some(index) = pending.pop_first() {
        let (real, given) = (&measured.instructions[index], &answer.instructions[index]);
        let mut matches = before[index].clone().unwrap_or_default();
        let successors = measured.successors(index);
        let leaves = real.mnemonic == "ret" || real.mnemonic == "jmp" && successors.is_empty();
        if !matches.can_read(real, given) {
            return Err(Mismatch(index, WRONG_REGISTER));
        }
        let is_handed_over = handed_over[index].iter().all(|&it| matches.holds(it, it));
        if !is_handed_over || leaves && !matches.preserves(&entry) {
            return Err(Mismatch(index, WRONG_HANDOVER));
        }
        matches.apply(real, given);
        for next in successors {
            let merged = before[next].as_ref().map_or(matches.clone(), |old| old.common(&matches));
            if before[next].replace(merged.clone()) != Some(merged) {
                pending.insert(next);
            }
        }
    }
    Ok(())
}

/// For a register of the measured code and one of the answer, how many low bytes are the same.
#[derive(Clone, Default, PartialEq)]
struct Matches(BTreeMap<(Family, Family), u8>);

const WHOLE: u8 = 16;

impl Matches {
    /// Which preserved register a function saves and uses is as free a choice as any, except for the
    /// frame pointer. Nothing reads what they held but the `push` that saves it.
    fn at_entry(measured: &Statements, answer: &Statements) -> Matches {
        let mut partners: Vec<Family> = Family::all().collect();
        let pairs = measured.instructions.iter().zip(&answer.instructions);
        let has_frame_pointer = measured.instructions.iter().any(|it| it.text == "movq %rsp, %rbp");
        let is_free = |family: Family| {
            family.is_preserved()
                && family != Family::RSP
                && !(has_frame_pointer && family == Family::RBP)
        };
        for (real, given) in pairs.filter(|(real, _)| real.mnemonic == "push") {
            if let Some((real, given)) =
                real.operands[0].register().zip(given.operands[0].register())
                && is_free(real.family)
                && is_free(given.family)
                && let Some(holder) = partners.iter().position(|&it| it == given.family)
            {
                partners.swap(usize::from(real.family.0), holder);
            }
        }
        Matches(Family::all().zip(partners).map(|pair| (pair, WHOLE)).collect())
    }

    fn holds(&self, real: Register, given: Register) -> bool {
        let needed = real.bytes + u8::from(real.high);
        let pair = (real.family, given.family);
        pair == (Family::RIP, Family::RIP) || self.0.get(&pair).is_some_and(|&same| same >= needed)
    }

    /// Whether the caller gets back all that it is owed.
    fn preserves(&self, entry: &Matches) -> bool {
        let mut owed = entry.0.keys().filter(|(real, _)| real.is_preserved());
        owed.all(|pair| self.0.get(pair) == Some(&WHOLE))
    }

    fn common(&self, other: &Matches) -> Matches {
        let both = |(pair, bytes): (&_, &u8)| Some((*pair, *bytes.min(other.0.get(pair)?)));
        Matches(self.0.iter().filter_map(both).collect())
    }

    fn can_read(&self, real: &Instruction, given: &Instruction) -> bool {
        let effects = OperandEffects::of(real);
        if is_zeroing(real) {
            return is_zeroing(given);
        }
        let last = real.operands.len().saturating_sub(1);
        let reads = |(index, pair): (usize, (&Operand, &Operand))| match pair {
            (Operand::Memory(real), Operand::Memory(given)) => {
                self.can_add(&real.address, &given.address)
            }
            (Operand::Register(count), Operand::Register(other))
                if index < last && is_shift(&real.mnemonic) =>
            {
                count == other && self.holds(*count, *other)
            }
            (Operand::Register(real), Operand::Register(given)) => {
                index == last && effects.destination == OperandUse::Written
                    || self.holds(*real, *given)
            }
            _ => true,
        };
        let in_order = real.operands.iter().zip(&given.operands).enumerate().all(reads);
        let swapped = || {
            let is_symmetric =
                real.mnemonic == "test" && real.operands.iter().all(|it| it.register().is_some());
            is_symmetric
                && real.operands.iter().zip(given.operands.iter().rev()).enumerate().all(reads)
        };
        (in_order || swapped()) && effects.reads.iter().all(|&it| self.holds(it, it))
    }

    fn can_add(&self, real: &AddressExpression, given: &AddressExpression) -> bool {
        let same = |(one, other): (&(Register, i128), &(Register, i128))| {
            one.1 == other.1 && self.holds(one.0, other.0)
        };
        real.terms.iter().zip(&given.terms).all(same)
            || real.terms.iter().zip(given.terms.iter().rev()).all(same)
    }

    fn apply(&mut self, real: &Instruction, given: &Instruction) {
        let effects = OperandEffects::of(real);
        let written = match (effects.destination, real.mnemonic.as_str()) {
            (OperandUse::Read, _) => 0,
            (_, "xchg" | "xadd") => 2,
            _ => 1,
        };
        for (real, given) in real.operands.iter().zip(&given.operands).rev().take(written) {
            if let Some((real, given)) = real.register().zip(given.register()) {
                self.write(real, given);
            }
        }
        for family in effects.writes {
            self.write(Register::new(family, 8), Register::new(family, 8));
        }
    }

    /// Writing 8 or 16 bits keeps the rest of a register, so the rest matches only if it did before.
    fn write(&mut self, real: Register, given: Register) {
        let pair = (real.family, given.family);
        let kept = self.0.get(&pair).copied().unwrap_or(0);
        self.0.retain(|&(one, other), _| one != pair.0 && other != pair.1);
        self.0.insert(pair, if real.bytes < 4 { kept.max(real.bytes) } else { WHOLE });
    }
}

#[derive(Clone, Copy, PartialEq)]
enum OperandUse {
    Read,
    Written,
    Updated,
}

/// What an operation does to its last operand, and to registers that it does not name.
struct OperandEffects {
    destination: OperandUse,
    reads: Vec<Register>,
    writes: Vec<Family>,
}

impl OperandEffects {
    fn of(instruction: &Instruction) -> OperandEffects {
        let (name, operands) = (instruction.mnemonic.as_str(), instruction.operands.len());
        let bytes = instruction.operands.last().and_then(Operand::width).unwrap_or(4);
        let (rax, rdx) = (Family::RAX, Family::RDX);
        let part = |family, bytes| Register::new(family, bytes);
        let (destination, reads, writes) = match (name, operands) {
            ("cbw", _) => (OperandUse::Read, vec![part(rax, 1)], vec![rax]),
            ("cwde", _) => (OperandUse::Read, vec![part(rax, 2)], vec![rax]),
            ("cdqe", _) => (OperandUse::Read, vec![part(rax, 4)], vec![rax]),
            ("cwd" | "cdq" | "cqo", _) => (OperandUse::Read, vec![part(rax, 4)], vec![rdx]),
            ("mul" | "imul", 1) => (OperandUse::Read, vec![part(rax, bytes)], vec![rax, rdx]),
            ("div" | "idiv", _) => {
                (OperandUse::Read, vec![part(rax, bytes), part(rdx, bytes)], vec![rax, rdx])
            }
            ("cmpxchg", _) => (OperandUse::Updated, vec![part(rax, bytes)], vec![rax]),
            ("leave", _) => {
                (OperandUse::Read, vec![part(Family::RBP, 8)], vec![Family::RBP, Family::RSP])
            }
            ("call", _) => {
                (OperandUse::Read, vec![], Family::all().filter(|it| !it.is_preserved()).collect())
            }
            ("imul", 3) => (OperandUse::Written, vec![], vec![]),
            _ if is_branch(name) || pattern!("^(cmp|test|bt|push|u?comis[sd])$").is_match(name) => {
                (OperandUse::Read, vec![], vec![])
            }
            _ if pattern!("^(mov|lea|pop|set|cvt|sqrt|pshuf|[lt]zcnt|bs[fr])").is_match(name) => {
                (OperandUse::Written, vec![], vec![])
            }
            _ => (OperandUse::Updated, vec![], vec![]),
        };
        OperandEffects { destination, reads, writes }
    }
}

/// `xorl %eax, %eax` does not depend on what `eax` held.
fn is_zeroing(instruction: &Instruction) -> bool {
    matches!(instruction.mnemonic.as_str(), "xor" | "sub" | "sbb" | "pxor" | "xorps" | "xorpd")
        && matches!(&instruction.operands[..], [Operand::Register(one), Operand::Register(other)] if one == other)
}
