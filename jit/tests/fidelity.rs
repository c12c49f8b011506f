//! Facts that are true of production compilers, and must be true of asif.
//!
//! In `fidelity/NAME.c`, a line `// f: loads 1, stores 2, slots 0` or `// f: asm ...` states facts of
//! `f` when `NAME.unit` drives it. gcc 14.2 and clang 18 agree on each count and instruction, with
//! partial unrolling and vectorizing off; slots are the allocas that clang keeps.

use crate::support::{file_trials, job, measure_to_exit, program};
use asif_jit::measurement::FunctionFacts;
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;
use std::path::Path;

pub fn trials() -> Vec<Trial> {
    ["c", "cpp"]
        .into_iter()
        .flat_map(|it| file_trials("fidelity", it, has_the_stated_facts))
        .collect()
}

fn has_the_stated_facts(path: &Path) {
    let (sources, flags) = program(path);
    let text = sources[0].text.clone();
    let functions = measure_to_exit(&job(sources, &flags)).functions;
    let (mut stated, mut measured) = (Vec::new(), Vec::new());
    for line in text.lines().skip(1).filter_map(|line| line.strip_prefix("// ")) {
        let (name, facts) = line.split_once(": ").unwrap();
        stated.push(line.to_owned());
        measured.push(format!("{name}: {}", restated(facts, &functions[name])));
    }
    assert!(!stated.is_empty(), "no facts are stated");
    assert_eq!(stated, measured);
}

/// The same facts, with the values that were measured.
fn restated(facts: &str, function: &FunctionFacts) -> String {
    if facts.starts_with("asm ") {
        return format!("asm {}", function.instructions.join("; "));
    }
    let restate = |fact: &str| match fact.split_once(' ').unwrap().0 {
        "loads" => format!("loads {}", function.loads),
        "stores" => format!("stores {}", function.stores),
        "slots" => format!("slots {}", function.slots),
        other => format!("{other} {}", function.callees.get(other).unwrap_or(&0)),
    };
    facts.split(", ").map(restate).collect::<Vec<_>>().join(", ")
}
