//! Well-defined programs, each run at every level, or for C++ at two and on the abstract machine. At
//! two levels the emulator must give the same measurement as the processor.
//!
//! `NAME.c` or `NAME.cpp` must exit with 0 and print `NAME.stdout`, which is the output of gcc 14.2
//! and is never blessed.
//! `NAME.unit` beside it is a second translation unit, and a first line `// flags: ...` adds flags.

use crate::support::{assert_emulated_alike, file_trials, job, measure_to_exit, program, source};
use asif_jit::Job;
use asif_jit::measurement::{Finding, Probe};
use libtest_mimic::Trial;
use pretty_assertions::assert_str_eq;
use std::path::Path;

pub fn trials() -> Vec<Trial> {
    let mut trials = file_trials("programs", "c", behaves_alike_at_every_level);
    trials.extend(file_trials("programs", "cpp", behaves_alike_and_is_defined));
    trials
}

fn behaves_alike_and_is_defined(path: &Path) {
    behaves_alike_at(&["-O0", "-O2"], path);
    let (sources, flags) = program(path);
    let job = Job { probes: vec![Probe::Check], ..job(sources, &flags) };
    let run = measure_to_exit(&job);
    let [Finding::Checked(checked)] = &run.findings[..] else { panic!("{:?}", run.findings) };
    assert!(checked.undefined.is_none() && checked.incomplete.is_none(), "{checked}");
    assert_str_eq!(run.stdout, checked.stdout, "on the abstract machine");
}

fn behaves_alike_at_every_level(path: &Path) {
    behaves_alike_at(&["-O0", "-Og", "-O1", "-O2"], path);
}

fn behaves_alike_at(levels: &[&str], path: &Path) {
    let expected = source(&path.with_extension("stdout")).text;
    let (sources, flags) = program(path);
    for level in levels {
        let job = job(sources.clone(), &format!("{level} {flags}"));
        let run = measure_to_exit(&job);
        assert_str_eq!(expected, run.stdout, "at {level}");
        assert_eq!(run.exit_code, Some(0), "at {level}");
        if ["-O0", "-O2"].contains(level) {
            assert_emulated_alike(&job, &run);
        }
    }
}
