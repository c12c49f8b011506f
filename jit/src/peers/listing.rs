//! Reads what a peer prints: its assembly, and clang's IR.

use super::{Observed, source_name};
use std::collections::{BTreeMap, BTreeSet};

/// Adds each function's instructions, spelled as asif's listings spell them.
pub fn read_assembly(text: &str, functions: &mut BTreeMap<String, Observed>) {
    let jumps = text.lines().filter(|line| line.starts_with("\tj"));
    let targets: BTreeSet<_> = jumps.filter_map(|line| line.split_whitespace().nth(1)).collect();
    let (mut current, mut label) = (None, None);
    for line in text.lines() {
        let words: Vec<_> = line.split('#').next().unwrap_or(line).split_whitespace().collect();
        match words[..] {
            [".type", symbol] | [".type", symbol, _] if line.contains("@function") => {
                current = symbol.split(',').next().map(source_name);
            }
            [".size", ..] => current = None,
            [word] if word.ends_with(':') => {
                let name = word.trim_end_matches(':');
                label = label.or(targets
                    .get(name)
                    .filter(|_| name.starts_with(".L"))
                    .map(|it| it.to_string()));
            }
            [mnemonic, ..] if !mnemonic.starts_with('.') => {
                let Some(name) = &current else { continue };
                let instruction = words.join(" ").replace("@PLT", "");
                let instruction =
                    instruction.replacen("retq", "ret", 1).replacen("callq", "call", 1);
                let function = functions.entry(name.clone()).or_default();
                function.instructions.push((label.take(), instruction));
            }
            _ => {}
        }
    }
}

/// An `alloca` that has survived the optimizer is a slot.
pub fn read_slots(ir: &str, functions: &mut BTreeMap<String, Observed>) {
    for definition in ir.split("\ndefine ").skip(1) {
        let after_sigil = definition.split('@').nth(1).unwrap_or_default();
        let name = after_sigil.split('(').next().unwrap_or_default();
        let body = definition.split("\n}").next().unwrap_or_default();
        if let Some(function) = functions.get_mut(&source_name(name)) {
            *function.slots.get_or_insert(0) += body.matches(" = alloca ").count() as u64;
        }
    }
}

/// Counts the phis of values in gcc's dump of a unit.
pub fn read_phis(dump: &str, functions: &mut BTreeMap<String, Observed>) {
    for definition in dump.split(";; Function ").skip(1) {
        let name = definition.split(" (").next().unwrap_or_default();
        if let Some(function) = functions.get_mut(name) {
            function.phis = Some(definition.matches(" = PHI <").count() as u64);
        }
    }
}
