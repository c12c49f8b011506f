//! `asif check`, `asif why` and `asif compare`.

use super::support::{Desk, lacks};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

/// A name, a function and a call of it, and the pass, licence and flag that `why` must name.
const CASE_FILES: [[&str; 6]; 6] = [
    [
        "overflow",
        "int f(int x) { return x + 1 < x; }",
        "f(top)",
        "ub-fold",
        "signed-overflow",
        "-fwrapv",
    ],
    [
        "hang",
        "int f(int x) { while (x + 1 > x) x++, seen = 1; return 0; }",
        "f(top - 3)",
        "ub-fold",
        "signed-overflow",
        "-fwrapv",
    ],
    [
        "types",
        "int f(int *i, float *x) { *i = 1; *x = 0; return *i; }",
        "(top + 1, f(&cell, (float *)&cell))",
        "gvn",
        "strict-aliasing",
        "-fno-strict-aliasing",
    ],
    [
        "restrict",
        "int f(int *restrict a, int *restrict b) { *a = 1; *b = 2; return *a; }",
        "f(&cell, &cell)",
        "gvn",
        "restrict",
        "-Drestrict=",
    ],
    [
        "uninitialized",
        "int f(int set) { int value; if (set) value = 12345; return value == 12345; }",
        "f(0)",
        "ub-fold",
        "uninitialized",
        "-ftrivial-auto-var-init=zero",
    ],
    [
        "null",
        "int f(int *p) { int unused = *p; return p == 0; }",
        "f(0)",
        "dce",
        "null-dereference",
        "-Og",
    ],
];

const FILL: &str = "#include <stdio.h>
__attribute__((noinline)) void fill(int *out, const int *step, int n) {
    for (int i = 0; i < n; i++) out[i] = *step + i;
}
int out[300], step = 3, n = 300;
int main(void) { fill(out, &step, n); printf(\"%d done\\n\", out[299]); printf(\"bye\\n\"); }
";

pub fn trials() -> Vec<Trial> {
    let case_files = CASE_FILES.map(|[name, function, call, pass, kind, flag]| {
        crate::trial(&format!("investigating::why::{name}"), move || {
            let report =
                case_file(function, call).asif(&["why", "case.c", "--json"]).exits(0).json();
            assert_eq!(
                [&report["culprit"]["pass"], &report["cause"]["kind"]],
                [pass, kind],
                "{report}"
            );
            assert_eq!(report["cause"]["place"]["line"], 3);
            assert_eq!(report["hidden_by"][0].as_str().unwrap_or(""), flag);
        })
    });
    let others = trials![
        check_has_three_outcomes,
        why_tells_the_whole_story,
        why_blames_the_fault_that_the_pass_relied_on,
        why_keeps_to_its_timeout_beside_an_alarm,
        why_traces_a_leaked_secret_to_its_scrub,
        why_blames_asif_only_for_a_steady_and_defined_program,
        compare_says_what_is_missing,
    ];
    let with_gcc = trials![compare_marks_where_gcc_parts, lab_check_compares_each_graded_fact];
    let is_unable = lacks("gcc") || lacks("valgrind");
    let with_gcc = with_gcc.into_iter().map(|trial| trial.with_ignored_flag(is_unable));
    case_files.into_iter().chain(others).chain(with_gcc).collect()
}

fn case_file(function: &str, call: &str) -> Desk {
    let desk = Desk::new();
    desk.write(
        "case.c",
        format!(
            "#include <stdio.h>\nvolatile int top = 0x7fffffff, seen; int cell;\n\
             __attribute__((noinline)) {function}\nint main(void) {{ printf(\"%d\\n\", {call}); }}\n"
        ),
    );
    desk
}

fn check_has_three_outcomes() {
    let desk = case_file("int f(int x) { return 100 / x; }", "f(getchar() - 'a')");
    let clean = desk.asif_reading(&["check", "case.c", "--json"], "c");
    assert!(clean.exits(0).json()["undefined"].is_null());
    let report = desk.asif_reading(&["check", "case.c", "--json"], "a").exits(1).json();
    assert_eq!(
        (&report["undefined"]["kind"], &report["undefined"]["line"]),
        (&"division-by-zero".into(), &3.into())
    );
    desk.asif_reading(&["check", "case.c", "--steps", "5"], "").exits(2).prints("incomplete");
}

fn why_blames_the_fault_that_the_pass_relied_on() {
    let function = "int f(int *i, float *x) { *i = 1; *x = 0; return *i; }";
    let desk = case_file(function, "(seen = top << 4, f(&cell, (float *)&cell))");
    let report = desk.asif(&["why", "case.c", "--json"]).exits(0).json();
    assert_eq!([&report["culprit"]["pass"], &report["cause"]["kind"]], ["gvn", "strict-aliasing"]);
}

fn why_keeps_to_its_timeout_beside_an_alarm() {
    let desk = Desk::new();
    let waiting = "#include <signal.h>\n#include <unistd.h>\nint done;\nvoid ring(int n) { done = n; }\n\
                   int main(void) { signal(SIGALRM, ring); alarm(1); while (!done) {} }";
    desk.write("case.c", waiting);
    let told = desk.asif(&["why", "case.c", "--timeout", "1.5", "--json"]);
    let report = told.complains("hangs at -O2").json();
    assert!(report["culprit"]["pass"].is_string(), "{report}");
}

fn why_tells_the_whole_story() {
    let [_, function, call, ..] = CASE_FILES[0];
    let told = case_file(function, call).asif(&["why", "case.c"]);
    for part in [
        "\"1\"",
        "\"0\"",
        "`ub-fold`",
        "remark: `x + 1 < x`",
        "-  %",
        "case.c:3: ",
        "`-fwrapv`",
        "The cure",
    ] {
        told.prints(part);
    }
}

fn why_traces_a_leaked_secret_to_its_scrub() {
    let desk = Desk::new();
    let headers = "#include <stdlib.h>\n#include <string.h>\n";
    desk.write("drop.c", format!("{headers}void drop(char *p) {{ memset(p, 0, 400); free(p); }}"));
    let main = "void drop(char *); int main(void) {
        drop(memset(malloc(400), 7, 400)); return ((volatile char *)malloc(400))[99] + 1; }";
    let told = desk.write("main.c", format!("{headers}{main}")).asif(&["why", "drop.c", "main.c"]);
    told.prints("`dse`").prints("drop.c:3: ").prints("explicit_bzero");
}

fn why_blames_asif_only_for_a_steady_and_defined_program() {
    let why = |function| case_file(function, "f()").asif(&["why", "case.c"]);
    why("int f(void) { return 1; }").exits(0).prints("behaves the same").withholds("asif's");
    why("int f(void) { int getpid(void); return getpid(); }")
        .prints("no pass can be blamed")
        .withholds("asif's");
    why("int f(void) {\n#ifdef __OPTIMIZE__\nreturn 1;\n#endif\nreturn 0; }").prints("report it");
    why("int f(void) { return g; }").exits(1).complains("case.c:3:");
}

fn compare_says_what_is_missing() {
    let desk = Desk::new();
    desk.write("fill.c", FILL);
    let output = desk.command(&["compare", "-O2", "fill.c"]).env("PATH", "").output().unwrap();
    let shown = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success());
    for part in ["`gcc` is not installed", "`clang` is not installed", "fill.loads", "300"] {
        assert!(shown.contains(part), "{shown}");
    }
}

fn compare_marks_where_gcc_parts() {
    let desk = Desk::new();
    desk.write("fill.c", FILL);
    let report =
        desk.asif(&["compare", "-O2", "fill.c", "--with", "gcc", "--json"]).exits(0).json();
    let gcc = |fact: &str| {
        let line = report["facts"].as_array().unwrap().iter().find(|line| line["fact"] == fact);
        let reading = &line.unwrap_or_else(|| panic!("no {fact} in {report}"))["peers"][0];
        (reading["value"].as_str().unwrap(), reading["agrees"].as_bool().unwrap())
    };
    assert_eq!(gcc("fill.loads"), ("300", true));
    assert_eq!(gcc("fill.stores"), ("300", true));
    assert_eq!(gcc("fill.calls"), ("1", true));
    assert_eq!(gcc("stdout"), ("302 done\nbye", true));
    assert_eq!(gcc("fill.loop[1].loads"), ("300", true));
    assert_eq!(gcc("main.callees.puts"), ("1", true));
    let without = ["compare", "-O2", "--disable-pass", "library-calls", "fill.c", "--with", "gcc"];
    desk.asif(&without).prints("> main.callees.puts");
}

fn lab_check_compares_each_graded_fact() {
    let shown = Desk::with_course().asif(&["lab", "check", "--compare", "--with", "gcc"]);
    shown.exits(0).prints("code: seven.asm").prints("reads: total.loads[*bias]").prints("agree on");
}
