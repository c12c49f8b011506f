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
    let others = trials![
        nothing_is_invented,
        the_answer_is_not_given_away,
        a_coincidence_is_no_belief,
        a_count_of_the_wrong_span_is_named,
        a_listing_waits_for_the_question_that_asks_for_it,
    ];
    cases.into_iter().chain(others).collect()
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

fn a_coincidence_is_no_belief() {
    let desk = Desk::new();
    let answer = |words: &str| {
        desk.asif(&[&["answer", "--json"], &words.split(' ').collect::<Vec<_>>()[..]].concat())
    };
    answer("vanish-remarks moved 1")
        .prints("`*collected` could not be the same memory as `a->fee`")
        .prints("store on line 6");
    for words in [
        "vanish-remarks cured a,b",
        "vanish-across-a-call constant 1",
        "slots-optimized-out rate optimized-out",
        "static-every-time stores 1",
    ] {
        let outcome = answer(words);
        assert!(
            outcome.exits(1).withholds("would be right").json()["misconception"].is_null(),
            "{words}"
        );
    }
    answer("slots-optimized-out rate stack").prints("would be right");
}

fn a_count_of_the_wrong_span_is_named() {
    let subject = "int sum(const int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i] * a[i + 1] * a[i + 2]; return s; }";
    let driver = "int sum(const int *, int); int a[99]; int main(void) { for (int i = 0; i < 5; i++) sum(a, 70); }";
    for (fact, answer, slip, words) in [
        ("sum.loads[a[i]]", "70", "per-call", "for one call of `sum`"),
        ("sum.loads[a[i]]", "1", "per-iteration", "for one iteration"),
        ("sum.loop[1].iterations", "70", "per-call", "asks for the whole run"),
        ("sum.loop[1].stores_per_iteration", "700", "whole-run", "asks for one iteration"),
    ] {
        let manifest = format!("[[questions]]\nid = 'q'\nask = '?'\nmeasure = '{fact}'");
        let desk = Desk::with_exercise(&manifest, &[("subject.c", subject), ("driver.c", driver)]);
        assert_eq!(desk.grades(answer, "incorrect", words).json()["misconception"], slip);
    }
}

fn a_listing_waits_for_the_question_that_asks_for_it() {
    let desk = Desk::new();
    let answer = |question, text| desk.asif(&["answer", "ub-overflow-check", question, text]);
    answer("output", "1 1")
        .exits(1)
        .withholds(" 2  return x + ")
        .prints("once question 1 is settled");
    answer("code", "xor eax, eax").exits(0);
    answer("output", "1 1").exits(1).prints(" 2  return x + ").withholds("is settled");
}

fn the_answer_is_not_given_away() {
    desk("-O2", "fill.loads[*step]").grades("1", "incorrect", "would be right").withholds("777");
    desk("-O2", "undefined")
        .grades("none", "incorrect", "")
        .withholds("overflow")
        .withholds("wrap");
}
