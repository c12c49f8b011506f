//! What the front end hands to the passes, and how it bears long and deep programs.
//!
//! `lowering/NAME.c` must become the IR in `NAME.golden`. A first line `// flags: ...` adds flags.

use crate::diagnostics::messages;
use crate::support::{assert_golden, file_trials, flags_of, job, source, trial};
use asif_jit::View;
use libtest_mimic::Trial;
use std::path::Path;

pub fn trials() -> Vec<Trial> {
    let mut trials = file_trials("lowering", "c", lowers_to_its_golden_file);
    for (name, program) in long_programs() {
        trials.push(trial(format!("lowering/accepts/{name}"), move || {
            assert_eq!(messages(&program, ""), []);
        }));
    }
    for (name, program) in programs_past_a_limit() {
        trials.push(trial(format!("lowering/refuses/{name}"), move || {
            let messages = messages(&program, "");
            assert!(matches!(&messages[..], [(_, only)] if only.contains("limit")), "{messages:?}");
        }));
    }
    trials
}

fn lowers_to_its_golden_file(path: &Path) {
    let source = source(path);
    let job = job(vec![source.clone()], flags_of(&source.text));
    let shown =
        asif_jit::worker::show(&job, View::Ir, None).unwrap_or_else(|error| panic!("{error}"));
    assert_golden(&path.with_extension("golden"), &shown.text);
}

fn numbered(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

/// Typedefs from `T0` on, each made of the one before.
fn chain(count: usize, link: fn(usize) -> String) -> String {
    "typedef int T0;".to_owned() + &numbered(count, link)
}

fn body(statements: String) -> String {
    format!("int f(int x) {{ {statements} return x; }}")
}

fn nest(depth: usize, open: &str, middle: &str, close: &str) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

fn long_programs() -> [(&'static str, String); 10] {
    [
        ("initializer", format!("int a[] = {{{}}};", numbered(50_000, |n| format!("{n},")))),
        ("sparse-array", "char big[1 << 28] = {[(1 << 28) - 1] = 1};".into()),
        ("else-ifs", body(numbered(5_000, |n| format!("if (x == {n}) x++; else ")) + ";")),
        (
            "cases",
            body(format!("switch (x) {{{}}}", numbered(5_000, |n| format!("case {n}: x++;")))),
        ),
        ("sum", body(format!("x = x{};", " + x".repeat(15_900)))),
        ("conjunction", body(format!("x = x{};", " && x".repeat(5_000)))),
        (
            "unions",
            chain(60, |n| format!("typedef union {{ T{n} a, b; }} T{};", n + 1))
                + "void f(T60 x) {}",
        ),
        ("parentheses", body(format!("x = {};", nest(990, "(", "x", ")")))),
        ("blocks", body(nest(990, "{", "x++;", "}"))),
        ("statement-expressions", body(nest(490, "({", "x++;", "});"))),
    ]
}

fn programs_past_a_limit() -> [(&'static str, String); 11] {
    [
        ("parentheses", body(format!("x = {};", nest(5_000, "(", "x", ")")))),
        ("blocks", body(nest(5_000, "{", "", "}"))),
        ("braces", format!("int x = {};", nest(5_000, "{", "1", "}"))),
        ("declarator", format!("int {};", nest(5_000, "(", "x", ")"))),
        ("sum", body(format!("x = x{};", " + x".repeat(17_000)))),
        (
            "sums-of-sums",
            body(format!("x = {};", nest(20, "(", "x", &(" + x".repeat(1_000) + ")")))),
        ),
        ("typedefs", chain(5_000, |n| format!("typedef T{n} *T{};", n + 1))),
        ("members", chain(2_000, |n| format!("typedef struct {{ T{n} m; }} T{};", n + 1))),
        ("range", "char a[] = {[0 ... 1 << 29] = 1};".into()),
        ("statics", "char a[1 << 29], b[1 << 29], c;".into()),
        ("frame", body("char a[1L << 31];".into())),
    ]
}
