//! A function's instructions, with their labels.

use crate::measurement::FunctionFacts;

pub fn show(name: &str, facts: &FunctionFacts) -> String {
    let mut text = format!("{name}:\n");
    for listed in &facts.listing {
        text.extend(listed.label.iter().map(|label| format!("{label}:\n")));
        text += &format!("    {}\n", listed.text);
    }
    text
}
