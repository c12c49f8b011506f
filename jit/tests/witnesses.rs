//! asif against gcc, on a fixed share of what the generators can produce.

#[path = "../examples/csmith/tester.rs"]
mod csmith;

use crate::abi;
use libtest_mimic::{Failed, Trial};
use std::process::Command;

/// Seeds whose programs are small and end quickly.
const CSMITH_SEEDS: [u64; 5] = [12, 28, 40, 44, 70];
const ABI_SEEDS: u64 = 6;

pub fn trials() -> Vec<Trial> {
    let (no_gcc, no_csmith) = (excused("gcc"), excused("csmith"));
    let asked = std::env::var("ASIF_ABI_SEEDS").map(|count| count.parse().expect("a count"));
    let abi = (0..asked.unwrap_or(ABI_SEEDS)).map(|seed| {
        Trial::test(format!("abi/{seed}"), move || abi::check(seed)).with_ignored_flag(no_gcc)
    });
    let csmith = CSMITH_SEEDS.map(|seed| {
        let trial = Trial::test(format!("csmith/{seed}"), move || agrees_with_gcc(seed));
        trial.with_ignored_flag(no_gcc || no_csmith)
    });
    abi.chain(csmith).collect()
}

/// Whether tests may do without `tool`: it is missing, and this is not CI.
fn excused(tool: &str) -> bool {
    let required = std::env::var("CI").is_ok_and(|value| value == "true");
    // Csmith leaves a file wherever it runs.
    !required
        && Command::new(tool).arg("--version").current_dir(std::env::temp_dir()).output().is_err()
}

fn agrees_with_gcc(seed: u64) -> Result<(), Failed> {
    let cache = tempfile::tempdir()?;
    let case = csmith::Case::generate(seed, cache.path())?.ok_or("gcc's build did not finish")?;
    for level in ["-O0", "-O2"] {
        case.check(level).map_err(|failure| format!("at {level}, {failure}"))?;
    }
    assert!(case.check_abstractly()?, "the abstract machine ran out of steps");
    Ok(())
}
