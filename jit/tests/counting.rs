//! How counts are shared out among loops, expressions, callees and threads.

use crate::support::{job, measure, measure_to_exit, trial};
use asif_jit::Source;
use asif_jit::measurement::{FunctionFacts, Location};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

pub fn trials() -> Vec<Trial> {
    let tests: [(&str, fn()); _] = [
        ("a-handler-that-jumps-away-leaves-exact-counts", a_handler_that_jumps_away),
        ("a-loop-at-the-entry-is-no-call", a_loop_at_the_entry_is_no_call),
        ("an-argument-on-the-stack-is-on-the-stack", an_argument_on_the_stack_is_on_the_stack),
        ("the-failing-test-belongs-to-no-iteration", the_failing_test_belongs_to_no_iteration),
        ("hoisted-and-sunk-accesses-leave-the-loop", hoisted_and_sunk_accesses_leave_the_loop),
        ("an-outer-loop-includes-its-inner-loops", an_outer_loop_includes_its_inner_loops),
        ("iterations-do-not-depend-on-the-level", iterations_do_not_depend_on_the_level),
        ("the-way-out-belongs-to-the-loop", the_way_out_belongs_to_the_loop),
        ("expressions-survive-macros-and-inlining", expressions_survive_macros_and_inlining),
        ("calls-through-pointers-name-their-callees", calls_through_pointers_name_their_callees),
        ("threads-lose-no-counts", threads_lose_no_counts),
        ("a-signal-handler-loses-no-counts", a_signal_handler_loses_no_counts),
        ("a-crash-in-a-loop-loses-no-counts", a_crash_in_a_loop_loses_no_counts),
        ("variables-are-found", variables_are_found),
        ("auto-init-bytes-add-up", auto_init_bytes_add_up),
        ("must-write-covers-a-declared-length", must_write_covers_a_declared_length),
    ];
    tests.map(|(name, test)| trial(format!("counting/{name}"), test)).into()
}

/// The facts of `f`, which `subject` defines and the body of `main` calls from another unit.
fn facts(flags: &str, subject: &str, main: &str) -> FunctionFacts {
    let driver = format!("int f(); int t[100]; int main() {{ {main}; return 0; }}");
    let sources = vec![Source::new("subject.c", subject), Source::new("driver.c", driver)];
    measure_to_exit(&job(sources, flags)).functions.remove("f").unwrap()
}

fn the_failing_test_belongs_to_no_iteration() {
    let f = facts(
        "-O0",
        "int f(int n) { int s = 0; for (int i = 0; i < n; i++) s += i; return s; }",
        "f(10); f(0)",
    );
    let only = &f.loops[0];
    assert_eq!((only.iterations, only.loads, only.stores), (10, 2 * 12 + 3 * 10, 20));
    assert_eq!((only.loads_per_iteration, only.stores_per_iteration), (5.0, 2.0));
}

fn hoisted_and_sunk_accesses_leave_the_loop() {
    let subject =
        "void f(int *restrict sum, int *t, int n) { for (int i = 0; i < n; i++) *sum += t[i]; }";
    let f = facts("-O2", subject, "int sum = 0; f(&sum, t, 30)");
    assert_eq!((f.loads, f.stores, f.loops[0].loads, f.loops[0].stores), (31, 1, 30, 0));
    assert_eq!(
        [f.traffic_of("( * sum )"), f.traffic_of("t[i]"), f.traffic_of("t[j]")],
        [Some((1, 1)), Some((30, 0)), None]
    );
}

fn an_outer_loop_includes_its_inner_loops() {
    let subject = "void f(volatile int *p, int n) {
        for (int i = 0; i < n; i++) {
            *p = 0;
            do { for (int j = 0; j < 2 * n; j++) *p; } while (0);
        }
        while (n--) *p = 1;
    }";
    let loops = facts("-O2", subject, "f(t, 3)").loops;
    let rows: Vec<_> =
        loops.iter().map(|one| (one.line, one.iterations, one.loads, one.stores)).collect();
    assert_eq!(rows, [(2, 3, 18, 3), (4, 18, 18, 0), (6, 3, 0, 3)]);
}

fn iterations_do_not_depend_on_the_level() {
    let subject = "int f(volatile int *p, int n) {
        int i = 0;
        while (i < n && *p == 0) if (++i % 2) continue; else *p = 0;
        do *p = 0; while (--i > 2);
        for (;;) if (*p = ++i, i == 5) break;
        while (*p) return 1;
        return 0;
    }";
    for level in ["-O0", "-Og", "-O1", "-O2"] {
        let iterations: Vec<u64> =
            facts(level, subject, "f(t, 7)").loops.iter().map(|one| one.iterations).collect();
        assert_eq!(iterations, [7, 5, 3, 1], "at {level}");
    }
}

fn the_way_out_belongs_to_the_loop() {
    let subject = "void f(int *t, int *at) { for (int i = 0; i < 100; i++) if (t[i]) { *at = i; break; } t[0] = 1; }";
    let f = facts("-O2", subject, "int at; t[3] = 1; f(t, &at)");
    assert_eq!(
        (f.loops[0].iterations, f.loops[0].loads, f.loops[0].stores, f.stores),
        (4, 4, 1, 2)
    );
}

fn expressions_survive_macros_and_inlining() {
    let subject = "#define TWICE(x) ((x) + (x))
        static int peek(int *q) { return *q; }
        static void poke(int *r) { *r = 1; }
        int f(volatile int *p, int *q) { int unused; poke(&unused); return TWICE(*p) + peek(q); }";
    let f = facts("-O2", subject, "f(t, t)");
    assert_eq!(
        ["*p", "*q", "*r"].map(|text| f.traffic_of(text)),
        [Some((2, 0)), Some((1, 0)), Some((0, 0))]
    );
}

fn calls_through_pointers_name_their_callees() {
    let subject = "int abs(int); int g(int x) { return x; } int h(int x) { return x; }
        int (*table[])(int) = {g, h, abs};
        int f(int n) { for (int i = 0; i < n; i++) table[i % 3](i); return table[0](n); }";
    for level in ["-O0", "-O2"] {
        let callees: Vec<_> = facts(level, subject, "f(8)").callees.into_iter().collect();
        assert_eq!(callees, [("abs".to_owned(), 2), ("g".to_owned(), 4), ("h".to_owned(), 3)]);
    }
}

fn threads_lose_no_counts() {
    let subject = "void *f(volatile int *p) { for (int i = 0; i < 500000; i++) *p; return 0; }";
    let main = "int pthread_create(), pthread_join(); long threads[4];
        for (int i = 0; i < 4; i++) pthread_create(threads + i, 0L, f, t);
        for (int i = 0; i < 4; i++) pthread_join(threads[i], 0L)";
    let f = facts("-O2", subject, main);
    assert_eq!((f.calls, f.loads, f.loops[0].iterations), (4, 2_000_000, 2_000_000));
}

/// The handler runs the loop that it interrupted, and then lets the faulting load succeed.
fn a_signal_handler_loses_no_counts() {
    let text = "#include <signal.h>
        #include <sys/mman.h>
        char *pages;
        __attribute__((noinline)) void f(volatile char *p, int n) { for (int i = 0; i < n; i++) p[i]; }
        void handle(int number) { f(pages, 100); mprotect(pages, 8192, PROT_READ); }
        int main() {
            pages = mmap(0, 8192, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            mprotect(pages + 4096, 4096, PROT_NONE);
            signal(SIGSEGV, handle);
            f(pages, 5000);
        }";
    let measurement = measure_to_exit(&job(vec![Source::new("handler.c", text)], "-O2"));
    assert_eq!(measurement.functions["f"].loads, 5100);
}

fn a_crash_in_a_loop_loses_no_counts() {
    let text = "int cell, *volatile table[100];
        int main() {
            for (int i = 0; i < 40; i++) table[i] = &cell;
            for (int i = 0; i < 100; i++) *table[i] = i;
        }";
    let measurement = measure(&job(vec![Source::new("crash.c", text)], "-O2"));
    let main = &measurement.functions["main"];
    assert_eq!((measurement.exit_code, main.loads, main.stores), (None, 41, 80));
}

fn variables_are_found() {
    use Location::*;
    let subject = "int puts(const char *);
        int f(int used) { char kept[2] = \"\"; int known = 7, dead = used * 9; puts(kept); return used + known; }";
    let locations = |level| {
        facts(level, subject, "f(1)").variables.iter().map(|one| one.location).collect::<Vec<_>>()
    };
    assert_eq!(locations("-O0"), [Stack; 4]);
    assert_eq!(locations("-Og"), [Register, Stack, Constant, Register]);
    assert_eq!(locations("-O2"), [Register, Stack, Constant, OptimizedOut]);
}

fn auto_init_bytes_add_up() {
    let subject = "long time(void *);
        void f(int n) { long once; time(&once); while (n--) { long small[5], large[100]; int gone = n; time(small); time(large); } }";
    assert_eq!(facts("-O2", subject, "f(3)").auto_init_bytes, Some(0));
    assert_eq!(
        facts("-O2 -ftrivial-auto-var-init=zero", subject, "f(3)").auto_init_bytes,
        Some(8 + 3 * 840)
    );
}

fn must_write_covers_a_declared_length() {
    for (parameter, filled) in [("char to[64]", 0), ("char to[]", 64)] {
        let subject = format!(
            "#include <string.h>
             __attribute__((must_write(1), noinline)) void g({parameter}) {{ memset(to, 1, 64); }}
             int f(int at) {{ char name[64]; g(name); return name[at]; }}"
        );
        let f = facts("-O2 -ftrivial-auto-var-init=zero", &subject, "f(3)");
        assert_eq!(f.auto_init_bytes, Some(filled), "{parameter}");
    }
}

fn a_loop_at_the_entry_is_no_call() {
    let fill = Source::new("fill.c", "void fill(int *p, int n) { do { *p++ = n; } while (--n); }");
    let main =
        "void fill(int *, int); int t[100]; int main() { fill(t, 100); fill(t, 10); fill(t, 5); }";
    let main = Source::new("main.c", main);
    for sources in [vec![fill.clone(), main.clone()], vec![main, fill]] {
        assert_eq!(measure_to_exit(&job(sources, "-O2")).functions["fill"].calls, 3);
    }
    let mut endless = job(vec![Source::new("main.c", "int main() { for (;;); }")], "-O2");
    endless.limits.time = Some(std::time::Duration::from_millis(50));
    assert_eq!(measure(&endless).functions["main"].calls, 1);
}

fn a_handler_that_jumps_away() {
    let subject = "#include <setjmp.h>\n#include <signal.h>
        sigjmp_buf back; static void away(int signal) { siglongjmp(back, 1); }
        __attribute__((noinline)) int f(volatile int *p, int by) { p[0] = 1; p[1] = p[2] / by; return p[3]; }
        void try(int *p, int by) { signal(SIGFPE, away); signal(SIGSEGV, away); if (!sigsetjmp(back, 1)) f(p, by); }";
    let f = facts("-O2", subject, "void try(int *, int); try(t, 1); try(t, 0); try(0, 1)");
    assert_eq!((f.calls, f.loads, f.stores), (3, 3, 3));
}

fn an_argument_on_the_stack_is_on_the_stack() {
    let subject = "long f(int a, int b, int c, int d, int e, int g, char seventh, long double wide, int idle) {
        int copy = seventh; a = seventh; return a * copy + g + (long)wide; }";
    let variables = facts("-O2", subject, "").variables;
    let place = |name: &str| variables.iter().find(|it| it.name == name).unwrap().location;
    assert_eq!(["seventh", "wide", "idle"].map(place), [Location::Stack; 3]);
    assert_eq!(["a", "g", "copy"].map(place), [Location::Register; 3]);
}
