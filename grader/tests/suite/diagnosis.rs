//! A wrong prediction is explained by the assumption that would have made it right, if there is one.

use super::support::Desk;
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

const SUBJECT: &str = "void fill(int *out, const int *step, int n) {
    for (int i = 0; i < n; i++)

        out[i] = *step + i;
}
void promised(int *restrict out, const int *step, int n) { while (n--) out[n] = *step; }
void typed(float *out, const int *step, int n) { while (n--) out[n] = *step; }
int wraps(int x) { return x + 1 < x; }
int pair(int x, int y) { struct { int a, b; } p = {x * 2, y + 3}; return p.a + p.b; }
void twice(int *p) { *p = 1; *p = 2; }
void device(volatile int *p) { *p = 1; *p = 2; }
struct far { char name[16]; int head; };
int checked(struct far *p) { int head = p->head; return p ? head : 0; }
";

const DRIVER: &str = r#"#include <stdio.h>
void fill(int *, const int *, int), promised(int *, const int *, int), typed(float *, const int *, int);
void twice(int *), device(volatile int *);
int wraps(int);
int main(void) {
    static int out[777], step = 3;
    static float floats[777];
    fill(out, &step, 777), promised(out, &step, 777), typed(floats, &step, 777);
    twice(out), device(out);
    printf("%d\n", wraps(0x7fffffff));
}"#;

/// A name, the flags, the fact, a wrong answer, and the start of the flags and some words that explain it.
const CASES: [[&str; 6]; 10] = [
    [
        "overlap",
        "-O2",
        "fill.loads[*step]",
        "1",
        "--assume-restrict",
        "1 would be right if `out[i]` could not be the same memory as `*step`, as `restrict` would promise; the store on line 4 may",
    ],
    ["restrict", "-O2", "promised.loads", "777", "-Drestrict=", "without `restrict`"],
    ["types", "-O2", "typed.loads", "777", "-fno-strict-aliasing", "type rules"],
    ["wrapping", "-O2", "stdout", "1", "-fwrapv", "wrapped round"],
    ["wrapv", "-O2 -fwrapv", "wraps.asm", "xor eax, eax", "-fno-wrapv", "make it wrap"],
    [
        "null",
        "-O2",
        "checked.asm",
        "testq %rdi, %rdi;je .L1;movl 16(%rdi), %eax;ret;.L1:;xorl %eax, %eax;ret",
        "-fno-delete-null-pointer-checks",
        "could still be null",
    ],
    ["debug_level", "-O2", "pair.slots", "1", "-Og", "the flags here are `-O2`"],
    ["dead_store", "-O2", "twice.stores", "2", "--disable-pass dse", "line 10"],
    ["volatile", "-O2", "device.stores", "1", "-Dvolatile=", "without `volatile`"],
    ["level", "-O0", "pair.slots", "0", "-O2", "the flags here are `-O0`"],
];

pub fn trials() -> Vec<Trial> {
    let cases = CASES.map(|[name, flags, fact, answer, misconception, words]| {
        crate::trial(&format!("diagnosis::{name}"), move || {
            let reply = desk(flags, fact).grades(answer, "incorrect", words).json();
            assert!(reply["misconception"].as_str().unwrap().starts_with(misconception), "{reply}");
        })
    });
    cases.into_iter().chain(trials![nothing_is_invented, the_answer_is_not_given_away]).collect()
}

fn desk(flags: &str, fact: &str) -> Desk {
    let manifest =
        format!("flags = '{flags}'\n[[questions]]\nid = 'q'\nask = '?'\nmeasure = '{fact}'");
    Desk::with_exercise(&manifest, &[("subject.c", SUBJECT), ("driver.c", DRIVER)])
}

fn nothing_is_invented() {
    let reply = desk("-O2", "fill.loads[*step]").grades("42", "incorrect", "").json();
    assert_eq!([&reply["message"], &reply["misconception"]], [&serde_json::Value::Null; 2]);
}

fn the_answer_is_not_given_away() {
    desk("-O2", "fill.loads[*step]").grades("1", "incorrect", "would be right").withholds("777");
    desk("-O2", "undefined")
        .grades("none", "incorrect", "")
        .withholds("overflow")
        .withholds("wrap");
}
