//! A file of assembly as functions, each a list of encoded instructions, jumps and calls.
//!
//! A function begins at the first label, and at any other that is called, is made global, or has the
//! name of one that the program's C declares. The other labels are places in a function, or constants.

use crate::data;
use crate::encode::{Encoded, encode};
use crate::instruction::Instruction;
use crate::operand::Operand;
use crate::statements::{Label, Slip, Statements};
use base::text::pattern;
use std::collections::BTreeMap;
use std::ops::Range;

const MOST_INSTRUCTIONS: usize = 2000;
/// In the order of their encodings.
const CONDITIONS: [&str; 16] =
    ["o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g"];

pub struct File {
    pub functions: Vec<Function>,
    pub constants: BTreeMap<String, Vec<u8>>,
}

pub struct Function {
    pub name: String,
    pub line: u32,
    /// Each with its line.
    pub actions: Vec<(u32, Action)>,
}

pub enum Action {
    Plain(Encoded),
    /// To the action with this index. A condition is given by its encoding.
    Jump {
        condition: Option<u8>,
        to: usize,
    },
    Call(String),
    TailCall(String),
    Return,
}

/// `is_function` tells the names that C has for functions.
pub fn assemble(text: &str, is_function: impl Fn(&str) -> bool) -> Result<File, Slip> {
    let statements = Statements::read(text)?;
    if let Some(excess) = statements.instructions.get(MOST_INSTRUCTIONS) {
        return Err(Slip {
            line: excess.line,
            why: format!("A file may have up to {MOST_INSTRUCTIONS} instructions."),
        });
    }
    refuse_twins(&statements.labels)?;
    let constants = data::constants(&statements)?;
    let in_code = statements.labels.iter().enumerate().filter(|it| !constants.contains_key(&it.0));
    let mut entries: Vec<&Label> = Vec::new();
    for (_, label) in in_code.filter(|it| it.1.at < statements.instructions.len()) {
        let is_first = entries.is_empty() && label.at == 0 && !label.name.starts_with('.');
        if is_first || is_function(&label.name) || statements.is_called_or_global(&label.name) {
            entries.push(label);
        }
    }
    if entries.first().is_none_or(|it| it.at > 0) {
        let why = "An instruction belongs to a function. Put the function's name before it, as in `sum:`.".into();
        return Err(Slip { line: statements.instructions[0].line, why });
    }
    let ends = entries.iter().skip(1).map(|it| it.at).chain([statements.instructions.len()]);
    let functions =
        entries.iter().zip(ends).map(|(label, end)| function(&statements, label, label.at..end));
    Ok(File {
        functions: functions.collect::<Result<_, _>>()?,
        constants: constants
            .into_iter()
            .map(|(label, bytes)| (statements.labels[label].name.clone(), bytes))
            .collect(),
    })
}

/// Only a label that is a number may be used again.
fn refuse_twins(labels: &[Label]) -> Result<(), Slip> {
    let mut lines = BTreeMap::new();
    for Label { name, line, .. } in labels.iter().filter(|it| it.name.parse::<u32>().is_err()) {
        if let Some(first) = lines.insert(name.to_lowercase(), line) {
            return Err(Slip {
                line: *line,
                why: format!("Line {first} has the label `{name}` already."),
            });
        }
    }
    Ok(())
}

impl Statements {
    fn is_called_or_global(&self, name: &str) -> bool {
        let calls = |it: &Instruction| {
            it.mnemonic == "call" && it.operands == [Operand::Target(name.into())]
        };
        let exports = |text: &str| {
            pattern!(r"^\.globa?l\s+(\S+)").captures(text).is_some_and(|it| &it[1] == name)
        };
        self.instructions.iter().any(calls) || self.directives.iter().any(|it| exports(&it.text))
    }
}

fn function(
    statements: &Statements,
    label: &Label,
    extent: Range<usize>,
) -> Result<Function, Slip> {
    let Label { name, line, .. } = label;
    if !pattern!(r"^[A-Za-z_][A-Za-z0-9_]*$").is_match(name) {
        return Err(Slip {
            line: *line,
            why: format!("`{name}` begins a function, so it needs a name that C could have."),
        });
    }
    let last = statements.instructions[extent.clone()].last();
    // A call at the end is one that does not return.
    if last.is_none_or(|it| it.falls_through() && it.mnemonic != "call") {
        let why = format!("`{name}` runs off its end. Finish it with `ret`.");
        return Err(Slip { line: last.map_or(*line, |it| it.line), why });
    }
    let mut actions = Vec::new();
    for index in extent.clone() {
        let Instruction { line, text, .. } = &statements.instructions[index];
        let action = action(statements, index, &extent)
            .map_err(|why| Slip { line: *line, why: format!("In `{text}`, {why}.") })?;
        actions.push((*line, action));
    }
    Ok(Function { name: name.clone(), line: *line, actions })
}

fn action(
    statements: &Statements,
    index: usize,
    function: &Range<usize>,
) -> Result<Action, String> {
    let instruction = &statements.instructions[index];
    let mnemonic = instruction.mnemonic.as_str();
    let target = match &instruction.operands[..] {
        [] if mnemonic == "ret" => return Ok(Action::Return),
        [Operand::Target(target)] => target,
        _ => return encode(instruction).map(Action::Plain),
    };
    let condition = CONDITIONS.iter().position(|it| mnemonic.strip_prefix('j') == Some(it));
    let to = statements
        .destination(index)
        .filter(|it| function.contains(it))
        .map(|it| it - function.start);
    match (mnemonic, condition, to) {
        ("call", ..) => Ok(Action::Call(target.clone())),
        ("jmp", _, Some(to)) => Ok(Action::Jump { condition: None, to }),
        ("jmp", _, None) => Ok(Action::TailCall(target.clone())),
        (_, Some(code), Some(to)) => Ok(Action::Jump { condition: Some(code as u8), to }),
        (_, Some(_), None) => {
            Err(format!("this function has no label `{target}` before an instruction"))
        }
        (_, None, _) => Err(format!("asif cannot run `{mnemonic}`")),
    }
}
