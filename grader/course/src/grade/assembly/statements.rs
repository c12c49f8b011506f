//! Cuts an answer into instructions and labels, dropping comments and directives.

use super::disassembly;
use super::instruction::{Instruction, marked_syntax};
use super::operand::{Operand, Syntax};
use crate::text::{pattern, plain_punctuation};

#[derive(Clone)]
pub struct Statements {
    pub instructions: Vec<Instruction>,
    /// Each label in lower case, with the index of the instruction that follows it.
    labels: Vec<(String, usize)>,
}

impl Statements {
    pub fn parse(text: &str) -> Result<Statements, String> {
        let text = plain_punctuation(text).replace("\\n", "\n").replace("\\t", " ");
        let text = disassembly::as_source(&text).unwrap_or(Ok(text))?;
        let noise = pattern!(r"(?s:/\*.*?\*/)|(?:#|//)[^\r\n]*|(?m:^\s*```\w*\s*$)|`");
        let text = noise.replace_all(&text, " ");
        // Parentheses without a register in them, as in `area(int, int):`, are not AT&T's.
        let context = marked_syntax(&pattern!(r"\([^%)]*\)").replace_all(&text, ""));
        let mut program = Statements { instructions: Vec::new(), labels: Vec::new() };
        let lines: Vec<_> = text.split(['\n', '\r']).filter(|it| !it.trim().is_empty()).collect();
        for line in &lines {
            program.add_line(line, context, lines.len() > 1)?;
        }
        if program.instructions.is_empty() {
            return Err("Give one or more instructions, such as `movl $7, %eax; ret`.".into());
        }
        Ok(program)
    }

    /// `;` separates instructions, but in Intel syntax it also opens a comment. It is taken to do so
    /// where it is set off as a comment would be, and what follows is prose.
    fn add_line(
        &mut self,
        line: &str,
        context: Option<Syntax>,
        is_one_of_many: bool,
    ) -> Result<(), String> {
        let line = pattern!(r"(?i)\b(lock|repz?)\s*;").replace_all(line, "$1 ");
        let mut may_be_comment = false;
        for statement in line.split(';') {
            let has_operand_list =
                pattern!(r"^\s*\w+\s+[^\s,]+\s*,\s*\S+\s*$|%[a-z]").is_match(statement);
            match self.add_statement(statement, context) {
                Err(_) if may_be_comment && !has_operand_list => break,
                result => result?,
            }
            may_be_comment = statement.ends_with(char::is_whitespace)
                || statement.is_empty()
                || is_one_of_many && context != Some(Syntax::Att);
        }
        Ok(())
    }

    fn add_statement(&mut self, mut text: &str, context: Option<Syntax>) -> Result<(), String> {
        while let Some(label) = pattern!(r"^\s*([\w.]+)(?:\([^)]*\))?:").captures(text) {
            self.labels.push((label[1].to_lowercase(), self.instructions.len()));
            text = &text[label[0].len()..];
        }
        let is_ignored = pattern!(r"(?i)^\s*(\.[a-z]|endbr64\s*$|$)").is_match(text);
        if !is_ignored {
            self.instructions.push(Instruction::parse(text, context)?);
        }
        Ok(())
    }

    /// How many instructions it has, with the final `ret` if that was left out.
    pub fn length(&self) -> usize {
        let last = self.instructions.last().map(|it| it.mnemonic.as_str());
        self.instructions.len() + usize::from(!matches!(last, Some("ret" | "jmp" | "ud2")))
    }

    /// The index that the jump at `from` goes to, if its label is defined here.
    pub fn destination(&self, from: usize) -> Option<usize> {
        let [Operand::Target(name)] = &self.instructions[from].operands[..] else { return None };
        let named = |name: &str| {
            let labels = self.labels.iter().filter(|(label, _)| *label == name.to_lowercase());
            labels.map(|&(_, index)| index).collect::<Vec<_>>().into_iter()
        };
        // `1f` and `1b` are the nearest `1:` forwards and backwards.
        match pattern!("^([0-9]+)([fb])$").captures(&name.to_lowercase()) {
            Some(local) if &local[2] == "f" => named(&local[1]).find(|&index| index > from),
            Some(local) => named(&local[1]).rfind(|&index| index <= from),
            None => named(name).next(),
        }
    }

    /// The instructions that can run next after the one at `index`.
    pub fn successors(&self, index: usize) -> Vec<usize> {
        let instruction = &self.instructions[index];
        let next = Some(index + 1).filter(|&next| next < self.instructions.len());
        match (instruction.mnemonic.as_str(), instruction.operands.first()) {
            ("ret" | "ud2", _) => Vec::new(),
            ("jmp", Some(Operand::Target(_))) => self.destination(index).into_iter().collect(),
            ("jmp", _) => self.labels.iter().map(|&(_, index)| index).collect(),
            ("call", _) => next.into_iter().collect(),
            _ => next.into_iter().chain(self.destination(index)).collect(),
        }
    }
}
