//! Witness questions: any call that shows the lesson passes, and no other difference does.

use super::support::Desk;

const MANIFEST: &str = "flags = '-O2'
[[questions]]
id = 'q'
ask = '?'
witness = 'witness.c'
call = 'twice(&x, &x, 1)'
";

const SUBJECT: &str = "int twice(int *restrict to, int *restrict from, long scale) {
    *to += *from * scale;
    *to += *from * scale;
    return *to;
}";

const HARNESS: &str = r#"#include <stdio.h>
int twice(int *to, int *from, long scale);
int main(void) {
    int x = 5, y = 7, unset, pair[2] = {0, 3};
    printf("%d\n", {{call}});
}"#;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![a_witness_shows_both_runs, other_differences_are_no_witness, the_authors_call_must_work]
}

pub fn desk() -> Desk {
    let files = [("subject.c", SUBJECT), ("driver.c", "int main(void) {}"), ("witness.c", HARNESS)];
    Desk::with_exercise(MANIFEST, &files)
}

fn a_witness_shows_both_runs() {
    let desk = desk();
    desk.grades("twice(&x, &y, 1)", "incorrect", "well defined").withholds("twice(&x, &x");
    desk.grades("twice(pair, pair, 1)", "incorrect", "happen to agree");
    desk.grades(" `twice (pair + 1, &pair[1], 2);` ", "correct", "restrict");
    let shown = desk.asif(&["answer", "x", "q", "twice(&y, &y, 1)"]);
    shown.exits(0).prints("At `-O0`").prints("28").prints("At `-O2`").prints("21");
    desk.asif_reading(&["study", "x"], "twice(&x,&x,1)\n")
        .prints("/* your call */")
        .prints("Correct");
}

fn other_differences_are_no_witness() {
    let desk = desk();
    for (answer, verdict, why) in [
        ("twice(&x, &unset, 1)", "incorrect", "another bug (uninitialized)"),
        ("twice(&x, &x, (1L << 60) + 1)", "incorrect", "another bug (signed-overflow)"),
        ("twice(&x, pair + 2, 1)", "incorrect", "another bug (out-of-bounds)"),
        ("twice(&x, &y, (long)&x & 0xff)", "incorrect", "not because of"),
        ("twice(&x, &y, __OPTIMIZE__)", "invalid", "one call"),
        ("twice(&x, &y, 1)); puts(\"\"", "invalid", "one call"),
        ("printf(\"%p\", &x)", "invalid", "that `subject.c` defines"),
        ("twice(&z, &z, 1)", "invalid", "does not compile"),
        ("", "invalid", "one call"),
    ] {
        desk.grades(answer, verdict, why);
    }
}

fn the_authors_call_must_work() {
    let desk = desk();
    desk.asif(&["lab", "check"]).exits(0);
    desk.edit("course/exercises/1/x/exercise.toml", "&x, &x", "&x, &y");
    desk.asif(&["lab", "check"]).exits(1).complains("the `call` fails");
}
