//! Each pass on its own, from textual IR to textual IR.
//!
//! `passes/PASS/NAME.ir` goes through `PASS`, and `NAME.out` holds the result with the remarks. A
//! line `; flags: ...` adds flags, and may name other passes. In a file whose name begins with
//! `keeps`, the pass must change nothing. In `passes/driver`, the flags alone say what runs.

use crate::support::{assert_golden, file_trials, job, source};
use asif_jit::{View, worker};
use libtest_mimic::Trial;
use pretty_assertions::assert_str_eq;
use std::path::Path;

pub fn trials() -> Vec<Trial> {
    file_trials("passes", "ir", gives_its_golden_output)
}

fn gives_its_golden_output(path: &Path) {
    let mut input = source(path);
    input.name = path.file_name().unwrap().display().to_string();
    let pass = path.parent().and_then(Path::file_name).unwrap().to_string_lossy();
    let flags = input.text.lines().find_map(|line| line.strip_prefix("; flags:")).unwrap_or("");
    let show = |flags: &str| {
        let shown = worker::show(&job(vec![input.clone()], flags), View::Ir, None);
        shown.unwrap_or_else(|error| panic!("{error}"))
    };
    let before = show("--passes=").text;
    let passes = if pass == "driver" { String::new() } else { format!("--passes={pass}") };
    let after = show(&format!("{passes} -Rpass=.* -Rpass-missed=.* {flags}"));
    if input.name.starts_with("keeps") {
        assert_str_eq!(before, after.text);
        assert_golden(&path.with_extension("out"), &after.messages);
    } else {
        assert_ne!(before, after.text, "the pass did nothing");
        assert_golden(&path.with_extension("out"), &format!("{}\n{}", after.text, after.messages));
    }
}
