//! Predicted instructions, graded by what they mean.
//!
//! The answer and the measured code are read by the same parser into one form, in which syntax,
//! aliases and the order of address terms no longer show (the `asm` crate).
//! They must then agree instruction by instruction in everything but their registers (`shape`), and
//! every value must travel between the same instructions in both (`flow`).
//!
//! An answer that fails that may still do just what the measured code does, which `effect` finds out
//! by running both.
//!
//! Text that is not x86-64 at all is invalid. Text that names real things in a wrong arrangement,
//! even one that an assembler would refuse, is incorrect.

mod effect;
mod flow;
mod names;
mod shape;
#[cfg(test)]
mod tests;

use super::Judgement;
use crate::text::counted;
use asm::operand::{MemoryOperand, Operand, Syntax, not_an_operand};
use asm::register::Register;
use asm::statements::Statements;
use base::measurement::{FunctionFacts, ListedInstruction, Measurement};
use effect::{Effect, Interface};
use std::collections::BTreeSet;
use std::fmt;

/// A function's measured instructions.
pub struct Assembly {
    text: String,
    program: Statements,
    /// For each instruction, the registers that it passes to a callee or returns to the caller.
    handed_over: Vec<Vec<Register>>,
    /// Another compiler's code has none, and cannot be run.
    interface: Option<Box<Interface>>,
}

/// The first instruction at which an answer goes wrong, and what is wrong with it.
struct Mismatch(usize, &'static str);

impl Assembly {
    pub fn new(function: &FunctionFacts, measurement: &Measurement) -> Result<Assembly, String> {
        let text = function.labelled_instructions();
        let program = Statements::parse(&text)
            .map_err(|why| format!("these instructions cannot be graded: {why}"))?;
        let registers = |listed: &ListedInstruction| {
            listed.hands_over.iter().filter_map(|name| Register::named(name)).collect()
        };
        let handed_over = function.listing.iter().map(registers).collect();
        let names = measurement.statics.keys().chain(measurement.functions.keys());
        let interface = Interface::of(function, names.cloned().collect());
        Ok(Assembly { text, program, handed_over, interface: Some(Box::new(interface)) })
    }

    /// Another compiler's code for the same function. What its calls take is not known, so they are
    /// held to take every register that could carry an argument.
    pub fn like(&self, text: &str) -> Result<Assembly, String> {
        const ARGUMENTS: [&str; 8] = ["rdi", "rsi", "rdx", "rcx", "r8", "r9", "xmm0", "xmm1"];
        let program = Statements::parse(text)?;
        let named =
            |names: &[&str]| names.iter().filter_map(|it| Register::named(it)).collect::<Vec<_>>();
        let our_return = self.program.instructions.iter().position(|it| it.mnemonic == "ret");
        let results = our_return.map_or(named(&["rax", "xmm0"]), |at| self.handed_over[at].clone());
        let handed_over = program.instructions.iter().map(|it| match &*it.mnemonic {
            "ret" => results.clone(),
            "call" | "jmp" if !it.text.contains(".L") => named(&ARGUMENTS),
            _ => Vec::new(),
        });
        Ok(Assembly {
            text: text.into(),
            handed_over: handed_over.collect(),
            program,
            interface: None,
        })
    }

    pub fn syntax_error(answer: &str) -> Option<String> {
        Statements::parse(answer).err()
    }

    /// Why `text` is not one instruction, if it is not.
    pub fn flaw_of_one(text: &str) -> Option<String> {
        match Statements::parse(text) {
            Ok(program) if program.instructions.len() == 1 => None,
            Ok(_) => Some("Give one instruction.".into()),
            Err(why) => Some(why),
        }
    }

    /// Whether this code, which is that of `function`, is still right with other instructions at these indices.
    pub fn allows(&self, function: &FunctionFacts, replacements: &[(usize, &str)]) -> bool {
        // An instruction that does not show its syntax is read in that of those around it.
        let is_intel = |text: &str| {
            Statements::parse(text).is_ok_and(|it| it.instructions[0].syntax == Syntax::Intel)
        };
        let in_intel = replacements.iter().any(|it| it.1.contains(',') && is_intel(it.1));
        let mut text = String::new();
        for (index, listed) in function.listing.iter().enumerate() {
            text.extend(listed.label.as_ref().map(|label| format!("{label}:\n")));
            text += &match replacements.iter().find(|it| it.0 == index) {
                Some((_, given)) => format!("{given}\n"),
                None if in_intel => base::intel::respell(&listed.text) + "\n",
                None => format!("{}\n", listed.text),
            };
        }
        self.judge(&text) == Judgement::Correct
            || self.judge_by_effect(&text, &[]) == Some(Judgement::Correct)
    }

    pub fn judge(&self, answer: &str) -> Judgement {
        let mut answer = match self.read(answer) {
            Ok(program) => program,
            Err(why) => return Judgement::Invalid(why),
        };
        let (measured, given) = (&self.program.instructions, &mut answer.instructions);
        let final_return = measured.last().filter(|last| last.mnemonic == "ret");
        let written = given.len();
        if written + 1 == measured.len() {
            given.extend(final_return.cloned());
        }
        let same_length = given.len() == measured.len();
        let mismatch =
            self.compare(&answer).map_err(|found| self.reversal(&answer, &found).unwrap_or(found));
        let length = format!("The function has {}.", counted(measured.len(), "instruction"));
        Judgement::Incorrect(Some(match mismatch {
            Ok(()) if same_length => match self.fault_in_data(&answer) {
                Some(sentence) => sentence,
                None => return Judgement::Correct,
            },
            Ok(()) if written < measured.len() => format!("That is how it begins. {length}"),
            Ok(()) => length,
            Err(Mismatch(index, problem)) => {
                let place =
                    format!("Instruction {}, `{}`,", index + 1, answer.instructions[index].text);
                format!("{place} {problem}. {length}")
            }
        }))
    }

    /// Judges an answer that is not these very instructions by what it does. `None` if running it
    /// cannot tell. It may be as long as the longest of this code and those of `peers` that do the same.
    pub fn judge_by_effect(&self, text: &str, peers: &[&str]) -> Option<Judgement> {
        let answer = self.read(text).ok()?;
        match self.effect_of(&answer) {
            Effect::Same => {}
            // To be told that the operands are the wrong way round helps more than an input does.
            Effect::Different(_)
                if self.compare(&answer).is_err_and(|it| self.reversal(&answer, &it).is_some()) =>
            {
                return None;
            }
            Effect::Different(sentence) | Effect::OtherWork(sentence) => {
                return Some(Judgement::Incorrect(Some(sentence)));
            }
            Effect::Unfollowed(instruction) => {
                let Judgement::Incorrect(Some(mismatch)) = self.judge(text) else { return None };
                return Some(Judgement::Incorrect(Some(format!(
                    "asif cannot run `{instruction}`, so it looked for its own instructions in your answer. {mismatch}"
                ))));
            }
            Effect::Unknown => return None,
        }
        let does_the_same = |it: &Statements| self.effect_of(it) == Effect::Same;
        let peers = peers.iter().filter_map(|it| Statements::parse(it).ok()).filter(does_the_same);
        let (length, longest) =
            (answer.length(), peers.map(|it| it.length()).fold(self.program.length(), usize::max));
        if length <= longest {
            return Some(Judgement::Correct);
        }
        let length = counted(length, "instruction");
        Some(Judgement::Incorrect(Some(format!(
            "That works, but it does more: it has {length}, and {longest} are enough."
        ))))
    }

    /// Whether running can tell if other instructions do the same as these.
    pub fn admits_others(&self) -> bool {
        self.effect_of(&self.program) == Effect::Same
    }

    fn effect_of(&self, answer: &Statements) -> Effect {
        let interface = self.interface.as_ref();
        interface.map_or(Effect::Unknown, |it| effect::compare(&self.program, answer, it))
    }

    /// The right instructions are wrong with the wrong constants.
    fn fault_in_data(&self, answer: &Statements) -> Option<String> {
        match (!answer.data().is_empty()).then(|| self.effect_of(answer))? {
            Effect::Different(sentence) => Some(sentence),
            _ => None,
        }
    }

    /// An answer, an instruction to a row, beside this code. A row is marked where they differ.
    pub fn beside(&self, answer: &str) -> Vec<([String; 2], bool)> {
        let given = self.read(answer).map(|it| it.instructions).unwrap_or_default();
        let emitted = &self.program.instructions;
        let row = |at: usize| {
            let pair = [given.get(at), emitted.get(at)];
            let [one, other] = pair.map(|it| it.map(|it| (&it.mnemonic, &it.operands)));
            (pair.map(|it| it.map(|it| it.text.clone()).unwrap_or_default()), one != other)
        };
        (0..given.len().max(emitted.len())).map(row).collect()
    }

    fn compare(&self, answer: &Statements) -> Result<(), Mismatch> {
        let none = BTreeSet::new();
        let source_names = self.interface.as_ref().map_or(&none, |it| &it.source_names);
        shape::compare(&self.program, source_names, answer)?;
        if answer.instructions.len() != self.program.instructions.len() {
            return Ok(());
        }
        flow::compare(&self.program, &self.handed_over, answer)
    }

    /// The first instruction that is wrong, if turning operands round makes the whole answer right:
    /// those of one instruction, or of all.
    fn reversal(&self, answer: &Statements, Mismatch(wrong, _): &Mismatch) -> Option<Mismatch> {
        let count =
            Some(answer.instructions.len()).filter(|it| *it == self.program.instructions.len())?;
        let mends = |turned: &std::ops::Range<usize>| {
            let mut answer = answer.clone();
            for it in &mut answer.instructions[turned.clone()] {
                it.operands.reverse();
            }
            // Widths were settled for the other order.
            answer.instructions[turned.clone()]
                .iter_mut()
                .for_each(|it| it.contradicts_itself = false);
            self.compare(&answer).is_ok()
        };
        let turned = [*wrong..wrong + 1, 0..count].into_iter().find(mends)?;
        let first = turned.into_iter().find(|&at| answer.instructions[at].operands.len() > 1)?;
        Some(Mismatch(
            first,
            match answer.instructions[first].syntax {
                Syntax::Att => {
                    "has its operands reversed: in AT&T syntax the destination comes last"
                }
                Syntax::Intel => {
                    "has its operands reversed: in Intel syntax the destination comes first"
                }
            },
        ))
    }

    /// A bare word is taken for a variable only if the code has one of that name. Otherwise it is a
    /// mistyped register or prose, as in `not sure`.
    fn read(&self, answer: &str) -> Result<Statements, String> {
        let (program, known) = (Statements::parse(answer)?, self.text.to_lowercase());
        let data = program.data();
        for instruction in &program.instructions {
            for operand in &instruction.operands {
                if let Operand::Memory(MemoryOperand { address, is_bare: true, .. }) = operand
                    && let Some(word) = &address.symbol
                    && !word.starts_with('.')
                    && !data.contains_key(word)
                    && !known
                        .split(|c: char| !c.is_alphanumeric() && c != '_')
                        .any(|it| [it, &format!("_{it}")].contains(&word.to_lowercase().as_str()))
                {
                    return Err(format!("In `{}`, {}.", instruction.text, not_an_operand(word)));
                }
            }
        }
        Ok(program)
    }
}

impl fmt::Display for Assembly {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(out)
    }
}
