//! The IR's text form loses nothing: a printed program reads back, prints alike and runs alike.

use crate::support::{files, job, measure_to_exit, source, trial};
use asif_jit::{Error, Source, View, worker};
use libtest_mimic::Trial;
use pretty_assertions::assert_str_eq;
use std::path::{Path, PathBuf};

pub fn trials() -> Vec<Trial> {
    let programs = [files("stepping", "c"), files("programs/machine", "c")];
    let named = |path: PathBuf| {
        trial(format!("text/{}", path.file_stem().unwrap().display()), move || reads_back(&path))
    };
    programs
        .into_iter()
        .flatten()
        .map(named)
        .chain([trial("text/faults-are-named", faults_are_named)])
        .collect()
}

fn printed(source: Source, flags: &str) -> Result<Source, Error> {
    Ok(Source::new("printed.ir", worker::show(&job(vec![source], flags), View::Ir, None)?.text))
}

fn reads_back(path: &Path) {
    let expected = measure_to_exit(&job(vec![source(path)], "")).stdout;
    for level in ["-O0", "-O2"] {
        // Reading may order the declarations anew, so the comparison starts one round later.
        let once = printed(printed(source(path), level).unwrap(), "").unwrap();
        assert_str_eq!(once.text, printed(once.clone(), "").unwrap().text);
        assert_str_eq!(expected, measure_to_exit(&job(vec![once], "-O2")).stdout);
    }
}

fn faults_are_named() {
    let faults = [
        ("ret i32 %x", "`%x` is never defined"),
        ("ret i64 0", "`ret i64 0` has an operand or result of the wrong type"),
        ("%x = add i32 1, 2", "`entry` does not end in a terminator"),
        ("%x = add i32 %y, 1 %y = add i32 1, 1 ret i32 %x", "may run before its operand"),
        ("br label %entry", "jumps to the entry"),
        (
            "br label %next next: %x = phi i32 [1, %next] ret i32 %x",
            "one entry for each predecessor",
        ),
        ("br label %next next: %x = alloca 4, align 4 ret i32 0", "is outside the entry block"),
        ("%x = frobnicate i32 1", "expected an instruction, not `frobnicate`"),
    ];
    for (body, expected) in faults {
        let text = format!("define i32 @f() {{ entry: {body} }}");
        let message = printed(Source::new("f.ir", text), "").unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
