//! Programs that misbehave each end in a named status, and the caller carries on.

use crate::support::{assert_emulated_alike, emulated, job, measure, measure_on_both, trial};
use asif_jit::measurement::{Status, StopCause};
use asif_jit::{ExecutorKind, Job, Source};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;
use std::time::Duration;

const HEADERS: &str = "#include <pthread.h>\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n";

fn program(text: &str) -> Job {
    job(vec![Source::new("main.c", format!("{HEADERS}{text}"))], "-w")
}

pub fn trials() -> Vec<Trial> {
    use Status::{Limit, Signal, Timeout};
    use StopCause::*;
    let recursion = "void *f(void *p) { char pad[100]; return f(pad), p; }";
    let stops = [
        ("endless-loop", Timeout, StopCause::Timeout, "int main() { for (;;); }".to_owned()),
        (
            "endless-sleep",
            Timeout,
            StopCause::Timeout,
            "int main() { close(1); close(2); pause(); }".into(),
        ),
        (
            "null-dereference",
            Signal,
            NullDereference,
            "int main() { int *p = 0; return p[3]; }".into(),
        ),
        ("null-call", Signal, NullDereference, "int main() { int (*f)() = 0; return f(); }".into()),
        (
            "wild-pointer",
            Signal,
            InvalidAccess,
            "int main() { return *(int *)0xdead00000000beef; }".into(),
        ),
        (
            "write-to-literal",
            Signal,
            InvalidAccess,
            "int main() { char *s = \"a\"; *s = 0; }".into(),
        ),
        ("write-to-code", Signal, InvalidAccess, "int main() { *(char *)main = 0; }".into()),
        (
            "run-data",
            Signal,
            InvalidAccess,
            "char ret[] = {0xc3}; int main() { ((void (*)())ret)(); }".into(),
        ),
        ("runaway-recursion", Signal, StackOverflow, format!("{recursion} int main() {{ f(0); }}")),
        (
            "recursion-in-a-thread",
            Signal,
            StackOverflow,
            format!(
                "{recursion} int main() {{ pthread_t t; pthread_create(&t, 0, f, 0); pthread_join(t, 0); }}"
            ),
        ),
        (
            "huge-local",
            Signal,
            StackOverflow,
            "int main() { char big[1 << 29]; big[0] = 1; puts(big); }".into(),
        ),
        (
            "division-by-zero",
            Signal,
            Arithmetic,
            "int zero; int main() { return 1 / zero; }".into(),
        ),
        ("trap", Signal, Trap, "int main() { __builtin_trap(); }".into()),
        ("abort", Signal, Abort, "int main() { abort(); }".into()),
        ("own-signal", Signal, OtherSignal, "int main() { raise(SIGTERM); }".into()),
        (
            "output-flood",
            Limit,
            OutputLimit,
            "int main() { for (;;) printf(\"%999d\", 0); }".into(),
        ),
        (
            "error-flood",
            Limit,
            OutputLimit,
            "int main() { for (;;) fprintf(stderr, \"%999d\", 0); }".into(),
        ),
        (
            "open-a-file",
            Signal,
            ForbiddenSystemCall,
            "int main() { fopen(\"./Cargo.toml\", \"r\"); }".into(),
        ),
        ("fork", Signal, ForbiddenSystemCall, "int fork(); int main() { fork(); }".into()),
        ("system", Signal, ForbiddenSystemCall, "int main() { system(\"true\"); }".into()),
        (
            "socket",
            Signal,
            ForbiddenSystemCall,
            "int socket(); int main() { socket(1, 1, 0); }".into(),
        ),
        (
            "signal-the-worker",
            Signal,
            ForbiddenSystemCall,
            "int main() { kill(getppid(), 0); }".into(),
        ),
        (
            "make-memory-executable",
            Signal,
            ForbiddenSystemCall,
            "long mmap(); int main() { mmap(0L, 4096L, 7, 0x22, -1, 0L); }".into(),
        ),
    ];
    let stopping = stops.map(|(name, status, cause, text)| {
        trial(format!("endings/{name}"), move || {
            let mut job = program(&text);
            if status == Timeout {
                job.limits.time = Some(Duration::from_millis(200));
            }
            let run = measure(&job);
            if name == "system" {
                // glibc blocks signals first, so natively it is not known which call was refused.
                assert_eq!(measure(&emulated(&job)).stop.unwrap().cause, cause);
            } else if status == Signal && cause != StackOverflow {
                assert_emulated_alike(&job, &run);
            } else {
                // How far it got depends on the executor.
                let message = |run: &asif_jit::Measurement| run.stop.clone().map(|it| it.message);
                assert_eq!(message(&measure(&emulated(&job))), message(&run));
            }
            assert_eq!(
                (run.status, run.stop.map(|stop| stop.cause)),
                (status, Some(cause)),
                "{:?}",
                run.diagnostics
            );
            assert_eq!(run.functions["main"].calls, 1);
            assert!(run.stdout.len() <= job.limits.output_bytes);
        })
    });
    let others: [(&str, fn()); 8] = [
        ("a-crash-keeps-exact-counts", a_crash_keeps_exact_counts),
        ("memory-runs-out-politely", memory_runs_out_politely),
        ("every-worker-has-an-empty-stdin", every_worker_has_an_empty_stdin),
        ("a-worker-that-dies-leaves-the-next-sound", a_worker_that_dies_leaves_the_next_sound),
        ("without-seccomp-the-emulator-stands-in", without_seccomp_the_emulator_stands_in),
        ("threads-outlive-main", threads_outlive_main),
        ("scratch-files-stay-in-memory", scratch_files_stay_in_memory),
        ("an-incomplete-program-does-not-compile", an_incomplete_program_does_not_compile),
    ];
    stopping
        .into_iter()
        .chain(others.map(|(name, test)| trial(format!("endings/{name}"), test)))
        .collect()
}

fn a_crash_keeps_exact_counts() {
    let run = measure_on_both(&program(
        "int a, *p;\nint main() {\n puts(\"so far\");\n a = 1;\n *p = 2;\n a = 3;\n}",
    ));
    assert_eq!(run.stdout, "so far\n");
    assert_eq!(run.stop.unwrap().place.unwrap().line as usize, HEADERS.lines().count() + 5);
    let main = &run.functions["main"];
    assert_eq!((main.loads, main.stores, main.traffic_of("*p")), (1, 1, Some((0, 0))));
}

fn every_worker_has_an_empty_stdin() {
    let job = program("int main() { return getchar() == EOF ? 7 : 0; }");
    for _ in 0..3 {
        assert_eq!(measure(&job).exit_code, Some(7));
        assert_eq!(asif_jit::worker::check(&job).unwrap().exit_code, Some(7));
    }
}

fn a_worker_that_dies_leaves_the_next_sound() {
    let mut endless = program("int main() { for (;;); }");
    (endless.limits.compiler_seconds, endless.limits.steps) = (1, u64::MAX);
    let error = asif_jit::worker::check(&endless).unwrap_err().to_string();
    assert!(error.contains("more than 1 s"), "{error}");
    assert_eq!(measure(&program("int main() { return 3; }")).exit_code, Some(3));
}

/// A filter binds only the thread that sets it, and the processes that this starts.
fn without_seccomp_the_emulator_stands_in() {
    use seccompiler::SeccompAction::{Allow, Errno};
    let attempt = || {
        let (rules, absent) = ([(libc::SYS_seccomp, vec![])].into(), Errno(libc::ENOSYS as u32));
        let filter =
            seccompiler::SeccompFilter::new(rules, Allow, absent, seccompiler::TargetArch::x86_64);
        let filter = seccompiler::BpfProgram::try_from(filter.unwrap()).unwrap();
        seccompiler::apply_filter(&filter).unwrap();
        let mut job = program("int main() { return 3; }");
        assert_eq!(asif_jit::worker::measure_afresh(&job).unwrap().exit_code, Some(3));
        job.limits.executor = Some(ExecutorKind::Native);
        let error = asif_jit::worker::measure_afresh(&job).unwrap_err().to_string();
        assert!(error.contains("the sandbox is unavailable") && error.contains("--no-sandbox"));
        job.limits.sandbox = false;
        assert_eq!(asif_jit::worker::measure_afresh(&job).unwrap().exit_code, Some(3));
    };
    std::thread::spawn(attempt).join().unwrap();
}

fn memory_runs_out_politely() {
    let run = measure_on_both(&program(
        "int main() { int gib = 0; while (malloc(1 << 30)) gib++; return gib; }",
    ));
    assert_eq!(run.exit_code, Some(3));
}

fn threads_outlive_main() {
    let run = measure_on_both(&program(
        "void *late(void *p) { usleep(20000); puts(\"late\"); return p; }
         int main() { pthread_t t; pthread_create(&t, 0, late, 0); pthread_exit(0); }",
    ));
    assert_eq!((run.exit_code, run.stdout.as_str()), (Some(0), "late\n"));
}

fn scratch_files_stay_in_memory() {
    let run = measure_on_both(&program(
        r#"int main() {
            char line[9];
            FILE *f = fopen("scratch.txt", "w"); fputs("one", f); fclose(f);
            f = fopen("scratch.txt", "a"); fputs("two", f); fclose(f);
            fclose(fopen(tmpnam(0), "w"));
            rename("scratch.txt", "renamed.txt");
            f = fopen("renamed.txt", "r"); fseek(f, 2, SEEK_SET);
            printf("%s %d %d", fgets(line, 9, f), !fopen("scratch.txt", "r"), !fopen("Cargo.toml", "r"));
        }"#,
    ));
    assert_eq!(run.stdout, "etwo 1 1");
    assert!(!std::path::Path::new("renamed.txt").exists());
}

fn an_incomplete_program_does_not_compile() {
    let failure = |texts: &[&str]| {
        let run =
            measure(&job(texts.iter().map(|text| Source::new("unit.c", *text)).collect(), ""));
        assert_eq!(run.status, Status::CompileError);
        run.diagnostics.last().unwrap().message.clone()
    };
    assert_eq!(failure(&["int f(void) { return 0; }"]), "there is no `main` function to run");
    assert_eq!(
        failure(&["int f(void); int main() { f(); }"]),
        "`f` is used, but none of the files defines it"
    );
    assert_eq!(
        failure(&["int dlopen(); int main() { dlopen(); }"]),
        "`dlopen` is used, but none of the files defines it"
    );
    assert_eq!(failure(&["int x; int main() {}", "int x;"]), "`x` is defined in two files");
    assert_eq!(
        failure(&["int x(); int main() { x(); }", "int x;"]),
        "`x` is another kind of thing in another file"
    );
}
