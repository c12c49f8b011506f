//! Cuts a text into instructions, labels and directives, dropping comments.

use crate::instruction::{Instruction, marked_syntax};
use crate::operand::{Operand, Syntax};
use crate::{constants, disassembly};
use base::text::{pattern, plain_punctuation};

#[derive(Clone, Default)]
pub struct Statements {
    pub instructions: Vec<Instruction>,
    pub(crate) labels: Vec<Label>,
    pub(crate) directives: Vec<Directive>,
}

#[derive(Clone)]
pub(crate) struct Label {
    pub name: String,
    /// The index of the instruction that follows it.
    pub at: usize,
    pub line: u32,
}

#[derive(Clone)]
pub(crate) struct Directive {
    pub text: String,
    /// The label before it, if no instruction lies between them.
    pub label: Option<usize>,
    pub line: u32,
}

/// What is wrong with a text, as a sentence, and on which line.
pub struct Slip {
    pub line: u32,
    pub why: String,
}

impl Statements {
    pub fn parse(text: &str) -> Result<Statements, String> {
        Statements::read(text).map_err(|slip| slip.why)
    }

    pub(crate) fn read(text: &str) -> Result<Statements, Slip> {
        let mut text =
            constants::without_characters(&plain_punctuation(text)).replace("\r\n", "\n");
        // On a command line, people write new lines as C does.
        if !text.contains('"') {
            text = text.replace("\\n", "\n").replace("\\t", " ");
        }
        let text = disassembly::as_source(&text)
            .unwrap_or(Ok(text))
            .map_err(|why| Slip { line: 1, why })?;
        let text = constants::worked_out(&without_comments(&text));
        // Parentheses without a register in them, as in `area(int, int):`, are not AT&T's.
        let context = marked_syntax(&pattern!(r#"\([^%)]*\)|".*""#).replace_all(&text, ""));
        let mut program = Statements::default();
        let lines: Vec<_> =
            text.split(['\n', '\r']).zip(1..).filter(|it| !it.0.trim().is_empty()).collect();
        for &(text, line) in &lines {
            program
                .add_line(text, line, context, lines.len() > 1)
                .map_err(|why| Slip { line, why })?;
        }
        if program.instructions.is_empty() {
            let why = "Give one or more instructions, such as `movl $7, %eax; ret`.".into();
            return Err(Slip { line: 1, why });
        }
        Ok(program)
    }

    /// `;` separates instructions, but in Intel syntax it also opens a comment. It is taken to do so
    /// where it is set off as a comment would be, and what follows is prose or fills the line.
    fn add_line(
        &mut self,
        text: &str,
        line: u32,
        context: Option<Syntax>,
        is_one_of_many: bool,
    ) -> Result<(), String> {
        if pattern!(r#"\.(ascii|asciz|string)\s*""#).is_match(text) {
            return self.add_statement(text, line, context);
        }
        let text = pattern!(r"(?i)\b(lock|repz?)\s*;").replace_all(text, "$1 ");
        let has_comments = is_one_of_many && context != Some(Syntax::Att);
        if is_one_of_many && text.trim_start().starts_with(';') {
            return Ok(());
        }
        let mut may_be_comment = false;
        for (index, statement) in text.split(';').enumerate() {
            if has_comments
                && index > 0
                && text
                    .split(';')
                    .nth(index - 1)
                    .is_some_and(|it| it.ends_with(char::is_whitespace))
                && Instruction::parse(statement, context).is_ok()
            {
                return Err(format!(
                    "After `;`, `{}` could be a comment or an instruction. Put `#` before a comment, or give it a line of its own.",
                    statement.trim()
                ));
            }
            let has_operand_list =
                pattern!(r"^\s*\w+\s+[^\s,]+\s*,\s*\S+\s*$|%[a-z]").is_match(statement);
            match self.add_statement(statement, line, context) {
                Err(_) if may_be_comment && !has_operand_list => break,
                result => result?,
            }
            may_be_comment =
                statement.ends_with(char::is_whitespace) || statement.is_empty() || has_comments;
        }
        Ok(())
    }

    fn add_statement(
        &mut self,
        mut text: &str,
        line: u32,
        context: Option<Syntax>,
    ) -> Result<(), String> {
        while let Some(label) = pattern!(r"^\s*([\w.]+)(?:\([^)]*\))?:").captures(text) {
            self.labels.push(Label { name: label[1].into(), at: self.instructions.len(), line });
            text = &text[label[0].len()..];
        }
        if pattern!(r"(?i)^\s*\.[a-z]").is_match(text) {
            let label = self
                .labels
                .len()
                .checked_sub(1)
                .filter(|&it| self.labels[it].at == self.instructions.len());
            self.directives.push(Directive { text: text.trim().into(), label, line });
        } else if !pattern!(r"(?i)^\s*(endbr64\s*)?$").is_match(text) {
            self.instructions.push(Instruction { line, ..Instruction::parse(text, context)? });
        }
        Ok(())
    }

    /// How many instructions it has, with the final `ret` if that was left out.
    pub fn length(&self) -> usize {
        self.instructions.len()
            + usize::from(self.instructions.last().is_none_or(Instruction::falls_through))
    }

    /// The index that the jump at `from` goes to, if its label is defined here.
    pub fn destination(&self, from: usize) -> Option<usize> {
        let [Operand::Target(name)] = &self.instructions[from].operands[..] else { return None };
        let named = |name: &str| {
            let labels =
                self.labels.iter().filter(|it| it.name.to_lowercase() == name.to_lowercase());
            labels.map(|it| it.at).collect::<Vec<_>>().into_iter()
        };
        // `1f` and `1b` are the nearest `1:` forwards and backwards.
        match pattern!("^([0-9]+)([fb])$").captures(&name.to_lowercase()) {
            Some(local) if &local[2] == "f" => named(&local[1]).find(|&index| index > from),
            Some(local) => named(&local[1]).rfind(|&index| index <= from),
            None => named(name).next(),
        }
    }

    /// Whether the instruction at `from` jumps to a label here. A function that calls itself does not.
    pub fn is_own_jump(&self, from: usize) -> bool {
        self.instructions[from].mnemonic != "call" && self.destination(from).is_some()
    }

    /// The index of the instruction after the label `name`.
    pub fn labelled(&self, name: &str) -> Option<usize> {
        self.labels.iter().find(|it| it.name.eq_ignore_ascii_case(name)).map(|it| it.at)
    }

    /// The instructions that can run next after the one at `index`.
    pub fn successors(&self, index: usize) -> Vec<usize> {
        let instruction = &self.instructions[index];
        let next = Some(index + 1).filter(|&next| next < self.instructions.len());
        match (instruction.mnemonic.as_str(), instruction.operands.first()) {
            ("ret" | "ud2", _) => Vec::new(),
            ("jmp", Some(Operand::Target(_))) => self.destination(index).into_iter().collect(),
            ("jmp", _) => self.labels.iter().map(|it| it.at).collect(),
            ("call", _) => next.into_iter().collect(),
            _ => next.into_iter().chain(self.destination(index)).collect(),
        }
    }
}

/// Strings stay, and every line keeps its number.
fn without_comments(text: &str) -> String {
    let noise = pattern!(
        r#"("(?:\\.|[^"\\\n])*")|(?s:/\*.*?\*/)|(?:#|//)[^\r\n]*|(?m:^[ \t]*```\w*[ \t]*$)|`"#
    );
    let blank = |found: &regex::Captures| match found.get(1) {
        Some(string) => string.as_str().to_owned(),
        None => format!(" {}", "\n".repeat(found[0].matches('\n').count())),
    };
    noise.replace_all(text, blank).into_owned()
}
