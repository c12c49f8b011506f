//! A short, seeded spell of the fuzzer.

#[path = "../examples/fuzz/fuzzer.rs"]
mod fuzzer;

use crate::support::trial;
use fuzzer::{Fuzzer, Language};
use libtest_mimic::Trial;

const MUTANTS: u64 = 60;

pub fn trials() -> Vec<Trial> {
    vec![
        trial("mutants/c", || survives(Language::C)),
        trial("mutants/cpp", || survives(Language::Cpp)),
        trial("mutants/ir", || survives(Language::Ir)),
    ]
}

fn survives(language: Language) {
    let fuzzer = Fuzzer::new(language);
    let compiles = |&seed: &u64| {
        let mutant = fuzzer.mutant(seed);
        mutant
            .check()
            .unwrap_or_else(|why| panic!("{}\n{}: {why}", mutant.source.text, mutant.flags))
    };
    let compiled = (0..MUTANTS).filter(compiles).count() as u64;
    assert!(0 < compiled && compiled < MUTANTS, "some mutants should compile, and some not");
}
