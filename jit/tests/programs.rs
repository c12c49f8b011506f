//! Well-defined programs, each run at every level.
//!
//! `NAME.c` must exit with 0 and print `NAME.stdout`, which is gcc's output and is never blessed.
//! `NAME.unit` beside it is a second translation unit, and a first line `// flags: ...` adds flags.

use crate::support::{file_trials, job, measure_to_exit, source};
use libtest_mimic::Trial;
use pretty_assertions::assert_str_eq;
use std::path::Path;

pub fn trials() -> Vec<Trial> {
    file_trials("programs", "c", behaves_alike_at_every_level)
}

fn behaves_alike_at_every_level(path: &Path) {
    let expected = source(&path.with_extension("stdout")).text;
    let units = [path.to_owned(), path.with_extension("unit")];
    let sources: Vec<_> =
        units.iter().filter(|unit| unit.exists()).map(|unit| source(unit)).collect();
    let flags = sources[0].text.lines().next().and_then(|line| line.strip_prefix("// flags:"));
    for level in ["-O0", "-Og", "-O1", "-O2"] {
        let run =
            measure_to_exit(&job(sources.clone(), &format!("{level} {}", flags.unwrap_or(""))));
        assert_str_eq!(expected, run.stdout, "at {level}");
        assert_eq!(run.exit_code, Some(0), "at {level}");
    }
}
