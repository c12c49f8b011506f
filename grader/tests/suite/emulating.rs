//! `--executor`, and the exercises whose answers depend on it.

use super::support::Desk;
use libtest_mimic::Trial;

pub fn trials() -> Vec<Trial> {
    trials![
        the_option_and_the_variable_choose_the_executor,
        the_emulator_has_the_standard_streams,
        an_instruction_that_is_lacking_is_named,
        a_wait_that_is_skipped_is_still_counted,
        an_answer_must_not_depend_on_the_executor,
        what_the_emulator_lacks_is_a_note_and_never_a_grade,
    ]
}

/// The emulator's runs all begin in 2020.
const YEAR: &str = "#include <stdio.h>\n#include <time.h>
int main(void) { time_t now = time(0); puts(gmtime(&now)->tm_year == 120 ? \"then\" : \"now\"); }";
const OUTPUT: &str = "[[questions]]\nid = \"q\"\nask = \"What?\"\nmeasure = \"stdout\"\n";

fn exercise_with(driver: &str) -> Desk {
    Desk::with_exercise(OUTPUT, &[("subject.c", "int unused;"), ("driver.c", driver)])
}

fn the_option_and_the_variable_choose_the_executor() {
    let desk = Desk::new();
    desk.write("year.c", YEAR);
    desk.asif(&["run", "year.c"]).exits(0).prints("now");
    desk.asif(&["--executor", "emulated", "run", "-O2", "year.c"]).exits(0).prints("then");
    desk.asif(&["measure", "year.c", "--executor=Emulated"]).exits(0).prints("then");
    desk.asif(&["run", "year.c", "--executor", "qemu"]).exits(2).complains("native, emulated");
    for (arguments, printed) in
        [(&["run", "year.c"][..], "then\n"), (&["run", "year.c", "--executor=native"], "now\n")]
    {
        let output = desk.command(arguments).env("ASIF_EXECUTOR", "emulated").output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), printed);
    }
}

fn the_emulator_has_the_standard_streams() {
    let desk = Desk::new();
    desk.write(
        "sum.c",
        "#include <stdio.h>\nint main(int count, char **words) {
            int a, b; scanf(\"%d %d\", &a, &b); printf(\"%s %d\\n\", words[1], a + b);
            fputs(\"aside\\n\", stderr);
            return 12 / (a - 2); }",
    );
    let run =
        |input| desk.asif_reading(&["run", "--executor=emulated", "sum.c", "--", "sum"], input);
    run("3 4").exits(12).prints("sum 7\n").complains("aside");
    run("2 4").exits(136).prints("sum 6\n").complains("sum.c:5: the program divided by zero");
}

/// The call lands on the operand of a `mov`, whose bytes are those of `cpuid`.
fn an_instruction_that_is_lacking_is_named() {
    let desk = Desk::new();
    desk.write(
        "stray.c",
        "int f(void) { return 0xa20fa20f; }
         int main(void) { char *at = (char *)f; while (*at != 0x0f) at++; ((void (*)(void))at)(); }",
    );
    desk.asif(&["run", "--executor=emulated", "stray.c"]).exits(2).complains("instruction `cpuid`");
}

/// A lap is a counter, a load, a test and a jump, at 10 ns each. The other loop changes a register.
fn a_wait_that_is_skipped_is_still_counted() {
    let desk = Desk::new();
    desk.write(
        "wait.c",
        "#include <pthread.h>\n#include <unistd.h>\nvolatile int ready;
         void *set(void *unused) { usleep(400000); ready = 1; usleep(400000); ready = 2; return 0; }
         __attribute__((noinline)) void idle(void) { while (!ready) {} }
         __attribute__((noinline)) int busy(int n) { while (ready == 1) n ^= 1; return n; }
         int main(void) { pthread_t it; pthread_create(&it, 0, set, 0); idle(); return busy(0) > 1; }",
    );
    let measured = desk.asif(&["measure", "-O2", "--json", "--executor=emulated", "wait.c"]).json();
    assert_eq!(measured["exit_code"], 0);
    for (function, steps_in_a_lap) in [("idle", 4), ("busy", 5)] {
        let loads = measured["functions"][function]["loads"].as_u64().unwrap();
        assert!(loads.abs_diff(40_000_000 / steps_in_a_lap) < 1000, "{function}: {loads}");
    }
}

fn an_answer_must_not_depend_on_the_executor() {
    let desk = exercise_with(YEAR);
    for executor in ["native", "emulated"] {
        let checked = desk.asif(&["lab", "check", "--executor", executor]);
        checked.exits(1).complains("depends on the executor").complains("exercise.toml:");
        checked.complains("native: now").complains("emulated: then");
    }
}

fn what_the_emulator_lacks_is_a_note_and_never_a_grade() {
    let desk = exercise_with(
        "#include <math.h>\n#include <stdio.h>
         int main(int n, char **words) { printf(\"%d\\n\", (int)(tgammal(n + 3) + 0.5)); }",
    );
    desk.asif(&["lab", "check"]).exits(0).prints("lacks the function `tgammal`");
    let refused = desk.asif(&["answer", "--executor=emulated", "x", "q", "6"]);
    refused.exits(2).complains("through no fault of yours").complains("`tgammal`");
    assert_eq!(desk.grades("6", "correct", "6").json()["attempts"], 1);
}
