//! A function's instructions, with their labels, and then its jump tables.

use base::measurement::FunctionFacts;

pub fn show(name: &str, facts: &FunctionFacts) -> String {
    let mut text = format!("{name}:\n");
    for listed in &facts.listing {
        text.extend(listed.label.iter().map(|label| format!("{label}:\n")));
        text += &format!("    {}\n", listed.text);
    }
    for table in &facts.jump_tables {
        text += &format!("{}:\n", table.name);
        text.extend(table.entries().map(|entry| format!("    {entry}\n")));
    }
    text
}
