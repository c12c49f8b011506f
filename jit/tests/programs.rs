//! Well-defined programs, each run at every level.
//!
//! `NAME.c` must exit with 0 and print `NAME.stdout`, which is gcc's output and is never blessed.
//! `NAME.unit` beside it is a second translation unit, and a first line `// flags: ...` adds flags.

use crate::support::{file_trials, job, measure_to_exit, program, source};
use libtest_mimic::Trial;
use pretty_assertions::assert_str_eq;
use std::path::Path;

pub fn trials() -> Vec<Trial> {
    file_trials("programs", "c", behaves_alike_at_every_level)
}

fn behaves_alike_at_every_level(path: &Path) {
    let expected = source(&path.with_extension("stdout")).text;
    let (sources, flags) = program(path);
    for level in ["-O0", "-Og", "-O1", "-O2"] {
        let run = measure_to_exit(&job(sources.clone(), &format!("{level} {flags}")));
        assert_str_eq!(expected, run.stdout, "at {level}");
        assert_eq!(run.exit_code, Some(0), "at {level}");
    }
}
