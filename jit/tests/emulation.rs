//! What the emulator does in its own way, and programs on which it must agree with the processor.
//!
//! Each file in `tests/emulation` leans on something that C leaves open and glibc or Linux settles.

use crate::support::{emulated, file_trials, job, measure, measure_on_both, source, trial};
use asif_jit::measurement::Status;
use asif_jit::{Error, Job, Source, worker};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;
use std::path::Path;
use std::time::Duration;

pub fn trials() -> Vec<Trial> {
    let mut trials = file_trials("emulation", "c", agrees);
    trials.extend([
        trial("emulator/what-it-lacks-is-refused-by-name", what_it_lacks_is_refused_by_name),
        trial("emulator/a-race-ends-the-same-way-each-time", a_race_repeats),
        trial("emulator/time-is-a-budget-of-steps", time_is_a_budget_of_steps),
    ]);
    trials
}

fn program(text: &str) -> Job {
    emulated(&job(vec![Source::new("main.c", text)], "-w"))
}

fn agrees(path: &Path) {
    for level in ["-O0", "-O2"] {
        let run = measure_on_both(&job(vec![source(path)], &format!("{level} -w")));
        assert!(!run.stdout.is_empty(), "{:?}", run.diagnostics);
    }
}

fn what_it_lacks_is_refused_by_name() {
    let cases = [
        (
            "#include <math.h>\nint main(int n, char **words) { return tgammal(n); }",
            "the function `tgammal`",
        ),
        ("extern char **environ; int main() { return !environ; }", "`environ`"),
        ("#include <stdio.h>\nint main() { printf(\"%m\"); }", "the conversion `%m`"),
        (
            "#include <stdio.h>\n#include <string.h>
             int main() { static char f[9999]; while (strlen(f) < 9000) strcat(f, \"%1000000%%1000000c\");
                          snprintf(0, 0, f); }",
            "the conversion `%1000000",
        ),
        (
            "#include <fenv.h>\nint main(int n, char **words) { fesetround(FE_UPWARD); return n / 3.; }",
            "rounding",
        ),
    ];
    for (text, name) in cases {
        let error = worker::measure(&program(text)).map(|it| (it.status, it.diagnostics));
        assert!(matches!(&error, Err(Error::Unsupported(why)) if why.contains(name)), "{error:?}");
    }
    let unreached =
        "#include <math.h>\nint main(int n, char **words) { return n > 5 ? tgammal(n) : 4; }";
    assert_eq!(measure(&program(unreached)).exit_code, Some(4));
}

fn a_race_repeats() {
    let job = program(
        "#include <pthread.h>\n#include <stdio.h>\nvolatile int count;
         void *add(void *p) { for (int i = 0; i < 100000; i++) count = count + 1; return p; }
         int main() { pthread_t t; pthread_create(&t, 0, add, 0); add(0); pthread_join(t, 0);
                      printf(\"%d\", count); }",
    );
    let first = measure(&job).stdout;
    assert!(first.parse::<u32>().unwrap() < 200_000, "no update was lost");
    assert_eq!(worker::measure_afresh(&job).unwrap().stdout, first);
}

fn time_is_a_budget_of_steps() {
    let mut endless = program("volatile long n; int main() { for (;;) n++; }");
    endless.limits.time = Some(Duration::from_millis(10));
    let [first, second] = [(); 2].map(|()| measure(&endless));
    assert_eq!(first.status, Status::Timeout);
    assert_eq!(first.functions, second.functions);
    assert!((100_000..1_000_000).contains(&first.functions["main"].stores));

    let mut sleeper = program("#include <unistd.h>\nint main() { sleep(86400); return 5; }");
    assert_eq!(measure(&sleeper).status, Status::Timeout);
    sleeper.limits.time = Some(Duration::from_secs(86401));
    assert_eq!(measure(&sleeper).exit_code, Some(5));
}
