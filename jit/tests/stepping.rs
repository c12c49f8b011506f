//! The counters against an independent count: the same program, without counters, single-stepped.
//!
//! `stepping/stepper.unit` sets the trap flag before `main` and notes where each trap lands.

use crate::support::{file_trials, job, measure, source};
use asif_jit::measurement::FunctionFacts;
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

const ARGUMENT: &str = "--run-without-counters";

pub fn trials() -> Vec<Trial> {
    file_trials("stepping", "c", counts_agree)
}

/// `asif_jit::run` needs a process of its own, so the test program starts itself again.
pub fn serve_if_asked() {
    let arguments: Vec<String> = std::env::args().collect();
    if let [_, argument, path, flags] = &arguments[..]
        && argument == ARGUMENT
    {
        let sources =
            [path.as_str(), "tests/stepping/stepper.unit"].map(|path| source(path.as_ref()));
        let ending = asif_jit::run(&job(sources.into(), flags), |_| {})
            .unwrap_or_else(|error| panic!("{error}"));
        std::process::exit(ending.exit_code);
    }
}

fn counts_agree(path: &Path) {
    for level in ["-O0", "-O2"] {
        let functions = measure(&job(vec![source(path)], level)).functions;
        assert!(functions["main"].calls > 0);
        let stepped = step(path, level, &functions);
        for (name, facts) in &functions {
            let mut offset = 0;
            let (mut counted, mut observed) = (Vec::new(), Vec::new());
            for listed in &facts.listing {
                counted.push((listed.text.as_str(), listed.executions));
                observed.push((
                    listed.text.as_str(),
                    stepped.get(&(name.clone(), offset)).map_or(0, |&times| times),
                ));
                offset += listed.bytes.len() / 2;
            }
            assert_eq!(observed, counted, "{name} at {level}");
            let total = |does: fn(&str) -> bool| {
                observed.iter().filter(|row| does(row.0)).map(|row| row.1).sum::<u64>()
            };
            assert_eq!(
                (observed[0].1, total(reads), total(writes)),
                (facts.calls, facts.loads, facts.stores),
                "{name} at {level}"
            );
        }
    }
}

/// How often the trap flag stopped at each offset into each function.
fn step(
    path: &Path,
    level: &str,
    functions: &BTreeMap<String, FunctionFacts>,
) -> BTreeMap<(String, usize), u64> {
    let size = |facts: &FunctionFacts| {
        facts.listing.iter().map(|listed| listed.bytes.len() / 2).sum::<usize>()
    };
    let list: String =
        functions.iter().map(|(name, facts)| format!("EACH({name},{})", size(facts))).collect();
    let output = Command::new(std::env::current_exe().unwrap())
        .args([ARGUMENT, path.to_str().unwrap(), &format!("{level} -DFUNCTIONS={list}")])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let row = |line: &str| {
        let [name, offset, times] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        ((name.to_owned(), offset.parse().unwrap()), times.parse().unwrap())
    };
    String::from_utf8(output.stdout).unwrap().lines().map(row).collect()
}

// What an instruction does to memory is judged here from its text, and in asif from its bytes.

fn starts_with_any(text: &str, mnemonics: &[&str]) -> bool {
    mnemonics.iter().any(|mnemonic| text.starts_with(mnemonic))
}

fn touches_memory(text: &str) -> bool {
    (text.contains('(') && !text.contains("%st") || text.contains("%gs:"))
        && !text.starts_with("lea")
}

fn writes(text: &str) -> bool {
    let is_destination =
        text.ends_with(')') || text.rsplit(' ').next().unwrap().starts_with("%gs:");
    let only_reads = starts_with_any(text, &["cmp", "test", "div", "idiv", "mul", "fld", "fild"]);
    touches_memory(text) && (is_destination && !only_reads || text.starts_with("xchg"))
}

fn reads(text: &str) -> bool {
    touches_memory(text) && !(writes(text) && starts_with_any(text, &["mov", "fst", "fist"]))
}
