//! A function's instructions, with their labels, and then its jump tables.

use base::Flags;
use base::measurement::FunctionFacts;

pub fn show(name: &str, facts: &FunctionFacts, flags: &Flags) -> String {
    let mut text = format!("{name}:\n");
    for listed in &facts.listing {
        text.extend(listed.label.iter().map(|label| format!("{label}:\n")));
        text += &format!("    {}\n", spelled(&listed.text, flags));
    }
    for table in &facts.jump_tables {
        text += &format!("{}:\n", table.name);
        text.extend(table.entries().map(|entry| format!("    {entry}\n")));
    }
    text
}

/// An instruction, in the syntax that `flags` ask for.
pub fn spelled(instruction: &str, flags: &Flags) -> String {
    if flags.intel_syntax { base::intel::respell(instruction) } else { instruction.into() }
}
