//! Compares everything about two programs but which registers they use.

use super::Mismatch;
use super::names::spells;
use crate::text::pattern;
use asm::instruction::Instruction;
use asm::operand::{AddressExpression, MemoryOperand, Operand};
use asm::register::Register;
use asm::statements::Statements;
use std::collections::BTreeSet;

const WRONG_WIDTH: &str = "has the wrong width";
const WRONG_OPERANDS: &str = "is the right operation on other operands";

const UNSCALED: &str = "counts in elements, but an address counts in bytes";

/// Compares as many instructions as both have.
pub fn compare(
    measured: &Statements,
    source_names: &BTreeSet<String>,
    answer: &Statements,
) -> Result<(), Mismatch> {
    let (ignores_case, local_names) = Default::default();
    let mut comparison =
        ShapeComparison { measured, source_names, answer, ignores_case, local_names };
    let shared = measured.instructions.len().min(answer.instructions.len());
    (0..shared)
        .try_for_each(|index| comparison.instruction(index).map_err(|why| Mismatch(index, why)))
}

struct ShapeComparison<'a> {
    measured: &'a Statements,
    /// These cannot stand for a constant of the compiler's.
    source_names: &'a BTreeSet<String>,
    answer: &'a Statements,
    /// For the instruction now being compared.
    ignores_case: bool,
    /// The compiler's own names, such as `.L2` and `.LC0`, with what the answer calls each.
    local_names: Vec<(&'a str, &'a str)>,
}

impl<'a> ShapeComparison<'a> {
    fn instruction(&mut self, index: usize) -> Result<(), &'static str> {
        let (real, given) = (&self.measured.instructions[index], &self.answer.instructions[index]);
        self.ignores_case = given.is_in_capitals;
        let is_same_operation = (real.locked, &real.mnemonic) == (given.locked, &given.mnemonic);
        require(is_same_operation, "is not the operation that comes there")?;
        require(real.operands.len() == given.operands.len(), WRONG_OPERANDS)?;
        for pair in real.operands.iter().zip(&given.operands) {
            match pair {
                (Operand::Register(real), Operand::Register(given)) => {
                    require(kind(*real) == kind(*given), WRONG_WIDTH)?;
                }
                (Operand::Immediate(one), Operand::Immediate(other)) => {
                    let is_same = self.same_symbol(one, other)
                        && same_bits(one.constant, other.constant, real);
                    require(is_same, "has the wrong constant")?;
                }
                (Operand::Memory(real), Operand::Memory(given)) => {
                    let is_unscaled = is_unscaled(real, given);
                    let is_same = real.segment == given.segment
                        && self.same_address(&real.address, &given.address);
                    require(is_same, if is_unscaled { UNSCALED } else { "has the wrong address" })?;
                    require(real.width.zip(given.width).is_none_or(|(a, b)| a == b), WRONG_WIDTH)?;
                }
                (Operand::Target(real), Operand::Target(given)) => {
                    require(self.same_target(index, real, given), "goes to the wrong place")?;
                }
                (Operand::Immediate(_), Operand::Memory(given)) if given.is_bare => {
                    return Err("reads memory: in AT&T syntax a constant starts with `$`");
                }
                _ => return Err(WRONG_OPERANDS),
            }
        }
        require(!given.contradicts_itself, WRONG_WIDTH)
    }

    fn same_address(&mut self, real: &'a AddressExpression, given: &'a AddressExpression) -> bool {
        let scales = |sum: &AddressExpression| {
            let mut scales: Vec<_> = sum.terms.iter().map(|term| (term.1, kind(term.0))).collect();
            scales.sort_unstable();
            scales
        };
        real.constant == given.constant
            && scales(real) == scales(given)
            && self.same_symbol(real, given)
    }

    fn same_symbol(&mut self, real: &'a AddressExpression, given: &'a AddressExpression) -> bool {
        match (real.symbol.as_deref(), given.symbol.as_deref()) {
            (Some(real), Some(given)) if real.starts_with('.') => {
                (given.starts_with('.') || !self.is_the_sources(given)) && self.renames(real, given)
            }
            (Some(real), Some(given)) => spells(real, given, self.ignores_case),
            (real, given) => real == given,
        }
    }

    fn is_the_sources(&self, name: &str) -> bool {
        let mut operands = self.measured.instructions.iter().flat_map(|it| &it.operands);
        self.source_names.iter().any(|it| spells(it, name, self.ignores_case))
            || operands.any(
                |it| matches!(it, Operand::Memory(it) if it.address.symbol.as_deref() == Some(name)),
            )
    }

    fn same_target(&mut self, index: usize, real: &'a str, given: &'a str) -> bool {
        match (self.measured.destination(index), self.answer.destination(index)) {
            (None, _) => spells(real, given, self.ignores_case),
            (Some(real), Some(given)) => real == given,
            // `F.asm` has no labels, so an answer need not define them. A bare name after `jmp`,
            // though, is a tail call.
            (Some(_), None) => {
                let is_conditional = self.answer.instructions[index].mnemonic != "jmp";
                let is_label =
                    is_conditional || pattern!(r"(?i)^(\.|l[0-9]|lbb[0-9])").is_match(given);
                is_label && self.renames(real, given)
            }
        }
    }

    /// Whether `given` stands for `real` everywhere so far, and for nothing else.
    fn renames(&mut self, real: &'a str, given: &'a str) -> bool {
        self.local_names.push((real, given));
        self.local_names
            .iter()
            .all(|&(one, other)| (one == real) == other.eq_ignore_ascii_case(given))
    }
}

/// Whether `given` is the address that `real` would be if the elements that it reaches were bytes.
fn is_unscaled(real: &MemoryOperand, given: &MemoryOperand) -> bool {
    let Some(size) = real.width.map(i128::from).filter(|&size| size > 1) else { return false };
    let scales = |sum: &AddressExpression, unscale: bool| {
        let scale = |term: &(Register, i128)| if unscale && term.1 == size { 1 } else { term.1 };
        let mut scales: Vec<_> = sum.terms.iter().map(scale).collect();
        scales.sort_unstable();
        scales
    };
    let (real, given) = (&real.address, &given.address);
    let offsets = [real.constant == given.constant, real.constant == given.constant * size];
    let indices = [false, true].map(|unscale| scales(real, unscale) == scales(given, false));
    offsets.contains(&true) && indices.contains(&true) && !(offsets[0] && indices[0])
}

fn require(holds: bool, problem: &'static str) -> Result<(), &'static str> {
    holds.then_some(()).ok_or(problem)
}

fn kind(register: Register) -> (u8, bool) {
    (register.bytes, register.high)
}

/// `$-1` and `$0xffffffff` are one constant to a 32-bit operation, and two to a 64-bit one.
fn same_bits(real: i128, given: i128, instruction: &Instruction) -> bool {
    let bytes = instruction.operands.last().and_then(Operand::width).unwrap_or(8).min(8);
    let modulus = 1i128 << (8 * bytes);
    (-modulus / 2..modulus).contains(&given) && (real - given) % modulus == 0
}
