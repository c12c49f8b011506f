//! One instruction, in a form that all its spellings share.

use crate::mnemonic::{
    Mnemonic, comparison_to_mask, is_beyond_asif, is_branch, is_shift, operand_counts,
};
use crate::operand::{AddressExpression, Operand, Syntax};
use base::text::{counted, excerpt, pattern};

#[derive(Clone, Debug)]
pub struct Instruction {
    /// As it was written, for messages.
    pub text: String,
    /// Of the text that it was read from, counting from 1.
    pub line: u32,
    pub locked: bool,
    pub mnemonic: String,
    /// In AT&T order, with the destination last.
    pub operands: Vec<Operand>,
    /// Whether it claims two widths for one operand, as `movq %edi, %eax` does.
    pub contradicts_itself: bool,
    pub syntax: Syntax,
    /// Whether it is all in capitals, so that the case of a name in it says nothing.
    pub is_in_capitals: bool,
}

/// An instruction cut into its parts, in lower case.
struct Words {
    locked: bool,
    mnemonic: String,
    operands: Vec<String>,
}

impl Words {
    fn of(text: &str) -> Words {
        let lower = text.trim().to_lowercase();
        let prefix =
            pattern!(r"^(?:lock|notrack|repz?)\s+").find(&lower).map_or("", |it| it.as_str());
        let rest = &lower[prefix.len()..];
        let (mnemonic, operands) = rest.split_at(
            rest.find(|c: char| c.is_whitespace() || "%$*(".contains(c)).unwrap_or(rest.len()),
        );
        let mut depth = 0;
        let is_separator = |c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ',' && depth == 0
        };
        let operands = match operands.trim() {
            "" => Vec::new(),
            list => list.split(is_separator).map(|operand| operand.trim().to_owned()).collect(),
        };
        Words { locked: prefix.starts_with("lock"), mnemonic: mnemonic.to_owned(), operands }
    }

    /// The syntax of an instruction whose punctuation does not tell. A constant can come last only in
    /// Intel's order. Failing that, it is like the rest of the answer, or AT&T if it has a suffix.
    fn likely_syntax(&self, mnemonic: &Mnemonic, context: Option<Syntax>) -> Syntax {
        if self.operands.last().is_some_and(|last| pattern!("^[0-9-]").is_match(last)) {
            return Syntax::Intel;
        }
        let is_sse_move =
            self.mnemonic == "movq" && self.operands.iter().any(|it| it.starts_with("xmm"));
        let has_suffix = mnemonic.width.is_some() && !is_sse_move;
        context.unwrap_or(if has_suffix { Syntax::Att } else { Syntax::Intel })
    }
}

/// The syntax that the punctuation of `text` proves it to be in.
pub fn marked_syntax(text: &str) -> Option<Syntax> {
    if pattern!(r"(?i)\[|\bptr\b").is_match(text) {
        Some(Syntax::Intel)
    } else {
        pattern!(r"(?i)%[a-z]|\$[0-9a-z_.-]|\(").is_match(text).then_some(Syntax::Att)
    }
}

/// Gives a symbol the case that it has in `text`: `Count` and `count` are two variables.
fn restore_case(name: &mut String, text: &str) {
    let mut words = pattern!(r"[\w.]+").find_iter(text).skip(1).map(|word| word.as_str());
    if let Some(written) = words.find(|word| word.to_lowercase() == *name) {
        *name = written.to_owned();
    }
}

impl Instruction {
    /// `context` is the syntax of the rest of the answer, for a line that does not show its own.
    pub fn parse(text: &str, context: Option<Syntax>) -> Result<Instruction, String> {
        let (words, shown) = (Words::of(text), excerpt(text.trim()));
        if is_beyond_asif(&words.mnemonic, words.operands.len()) {
            return Err(format!(
                "asif cannot run `{}`. It has the ordinary integer and scalar floating-point instructions.",
                words.mnemonic
            ));
        }
        let mask = comparison_to_mask(&words.mnemonic);
        let name = mask.as_ref().map_or(&words.mnemonic, |(name, _)| name);
        let mnemonic = Mnemonic::parse(name).ok_or_else(|| {
            let word = if words.mnemonic.is_empty() { &shown } else { &words.mnemonic };
            format!("`{}` is not an x86-64 instruction.", excerpt(word))
        })?;
        let syntax = marked_syntax(text).unwrap_or_else(|| words.likely_syntax(&mnemonic, context));
        let is_branch = is_branch(&mnemonic.name);
        let operands = words.operands.iter().map(|text| Operand::parse(text, syntax, is_branch));
        let mut operands: Vec<_> =
            operands.collect::<Result<_, _>>().map_err(|why| format!("In `{shown}`, {why}."))?;
        if !operand_counts(&mnemonic.name).contains(&operands.len()) {
            let count = counted(operands.len(), "operand");
            return Err(format!("In `{shown}`, `{}` cannot take {count}.", words.mnemonic));
        }
        operands.iter_mut().filter_map(Operand::name_mut).for_each(|name| restore_case(name, text));
        if syntax == Syntax::Intel {
            operands.reverse();
        }
        if let Some((_, predicate)) = mask {
            operands.insert(0, constant(predicate));
        }
        let mut instruction = Instruction {
            text: shown,
            line: 1,
            locked: words.locked,
            mnemonic: mnemonic.name.clone(),
            operands,
            contradicts_itself: false,
            syntax,
            is_in_capitals: !text.contains(char::is_lowercase),
        };
        instruction.spell_out();
        instruction.settle_widths(&mnemonic);
        Ok(instruction)
    }

    /// Whether control can go on to the next instruction.
    pub fn falls_through(&self) -> bool {
        !matches!(&*self.mnemonic, "ret" | "jmp" | "ud2")
    }

    /// Gives the operations that have a short and a long form the long one.
    fn spell_out(&mut self) {
        let has_vector = self.operands.iter().any(|operand| operand.width() == Some(16));
        match (self.mnemonic.as_str(), &self.operands[..]) {
            (name, [_]) if is_shift(name) => self.operands.insert(0, constant(1)),
            ("imul", [Operand::Immediate(_), register]) => self.operands.push(register.clone()),
            ("test" | "xchg", [Operand::Memory(_), Operand::Register(_)]) => {
                self.operands.reverse()
            }
            // Every address is known, so none need be loaded from the linker's table.
            ("mov", [Operand::Memory(place), _])
                if let Some(name) =
                    place.address.symbol.as_ref().and_then(|it| it.strip_suffix("@gotpcrel")) =>
            {
                let mut name = name.to_owned();
                restore_case(&mut name, &self.text);
                self.operands[0].name_mut().into_iter().for_each(|it| it.clone_from(&name));
                self.mnemonic = "lea".into();
            }
            ("mov", _) if has_vector => self.mnemonic = "movd".into(),
            _ => {}
        }
    }

    /// Moves every claim about width, from a suffix or from a register, onto the operand it is about.
    fn settle_widths(&mut self, spelled: &Mnemonic) {
        let Some(last) = self.operands.len().checked_sub(1) else { return };
        let name = self.mnemonic.clone();
        let general = self.operands.iter().position(|operand| operand.width() != Some(16));
        let memory = self.operands.iter().position(|it| matches!(it, Operand::Memory(_)));
        let register = self.operands.iter().rev().find_map(Operand::register);
        let (suffixed, implied) = match name.as_str() {
            "movsx" | "movzx" => (Some(last), None),
            "movd" => {
                let unsuffixed = spelled.width.is_none().then_some(4);
                (general, unsuffixed)
            }
            "cvtsi2sd" | "cvtsi2ss" => (Some(0), None),
            "lea" => (Some(last), None),
            _ if name.starts_with("set") => (Some(last), Some(1)),
            _ if is_shift(&name) => (Some(last), None),
            _ if general != Some(0)
                || register.is_some_and(|it| it.is_vector())
                || name.starts_with("cvt") =>
            {
                (Some(last), Some(vector_access_width(&name)))
            }
            _ => (Some(last), register.map(|register| register.bytes)),
        };
        if let (Some(Operand::Memory(address)), "lea") = (self.operands.first_mut(), name.as_str())
        {
            address.width = None;
        }
        self.claim(Some(0), spelled.source_width);
        self.claim(suffixed, spelled.width);
        self.claim(memory, implied);
    }

    fn claim(&mut self, operand: Option<usize>, width: Option<u8>) {
        let (Some(index), Some(width)) = (operand, width) else { return };
        let operand = &mut self.operands[index];
        self.contradicts_itself |= operand.width().is_some_and(|known| known != width);
        if let Operand::Memory(memory) = operand {
            memory.width = Some(width);
        }
    }
}

fn constant(value: u8) -> Operand {
    Operand::Immediate(AddressExpression { constant: value.into(), ..AddressExpression::default() })
}

/// The bytes of memory that an SSE operation touches.
fn vector_access_width(name: &str) -> u8 {
    let source = name.split_once('2').map_or(name, |(source, _)| source);
    match source {
        _ if source.ends_with("ss") => 4,
        _ if source.ends_with("sd") || pattern!("^mov[hl]p").is_match(source) => 8,
        _ => 16,
    }
}
