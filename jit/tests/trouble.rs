//! What the machine does to a run is an error, and never something that the program did.

use crate::support::{job, measure, trial};
use asif_jit::measurement::{Status, StopCause};
use asif_jit::{Error, Job, Source, worker};
use libtest_mimic::Trial;
use seccompiler::{SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompRule};
use std::time::Duration;

const ARCH_SET_GS: u64 = 0x1001;

pub fn trials() -> Vec<Trial> {
    vec![
        trial("trouble/a-kernel-without-gs", a_kernel_without_gs),
        trial("trouble/a-machine-without-threads", a_machine_without_threads),
        trial("trouble/a-programs-own-signals-are-its-own", own_signals),
        trial("trouble/a-program-that-asks-the-time-is-run-each-time", asking_the_time),
        trial("trouble/devices-and-pipes-are-not-read", devices_and_pipes_are_not_read),
        trial("trouble/a-poller-runs-out-of-time", a_poller_runs_out_of_time),
    ]
}

fn program(text: &str) -> Job {
    job(vec![Source::new("main.c", text)], "")
}

/// Measures in a worker for which one system call fails, if its first argument passes a test.
fn measure_without(
    call: i64,
    first: (SeccompCmpOp, u64),
    error: i32,
    job: Job,
) -> Result<Status, Error> {
    let attempt = move || {
        let condition =
            SeccompCondition::new(0, SeccompCmpArgLen::Qword, first.0, first.1).unwrap();
        let rules = [(call, vec![SeccompRule::new(vec![condition]).unwrap()])].into();
        let (usual, failure) = (SeccompAction::Allow, SeccompAction::Errno(error as u32));
        let filter =
            seccompiler::SeccompFilter::new(rules, usual, failure, seccompiler::TargetArch::x86_64);
        seccompiler::apply_filter(&seccompiler::BpfProgram::try_from(filter.unwrap()).unwrap())
            .unwrap();
        worker::measure_afresh(&job).map(|it| it.status)
    };
    // A filter binds only the thread that sets it, and the processes that this starts.
    std::thread::spawn(attempt).join().unwrap()
}

fn a_kernel_without_gs() {
    let attempt = |text| {
        measure_without(
            libc::SYS_arch_prctl,
            (SeccompCmpOp::Eq, ARCH_SET_GS),
            libc::EINVAL,
            program(text),
        )
    };
    let error = attempt("_Thread_local int own = 7; int main() { return own; }").unwrap_err();
    assert!(matches!(&error, Error::System(why) if why.contains("thread-local")), "{error}");
    assert_eq!(attempt("int main() { return 7; }"), Ok(Status::Exited));
}

fn a_machine_without_threads() {
    let thread = libc::CLONE_THREAD as u64;
    let job = program(
        "#include <pthread.h>
         void *idle(void *it) { return it; }
         int main() { pthread_t thread; return pthread_create(&thread, 0, idle, 0); }",
    );
    let error = measure_without(
        libc::SYS_clone,
        (SeccompCmpOp::MaskedEq(thread), thread),
        libc::EAGAIN,
        job,
    );
    assert!(
        matches!(&error, Err(Error::System(why)) if why.contains("would not start")),
        "{error:?}"
    );
}

fn own_signals() {
    for (signal, cause) in
        [("SIGTERM", StopCause::OtherSignal), ("SIGKILL", StopCause::ForbiddenSystemCall)]
    {
        let job = program(&format!("#include <signal.h>\nint main() {{ raise({signal}); }}"));
        assert_eq!(measure(&job).stop.unwrap().cause, cause);
    }
}

/// Its short bursts of work must not be taken for those of a program that is kept waiting.
fn a_poller_runs_out_of_time() {
    let mut job =
        program("#include <unistd.h>\nint main() { for (int i = 0; i < 20000; i++) usleep(100); }");
    job.limits.time = Some(Duration::from_millis(300));
    assert_eq!(measure(&job).status, Status::Timeout);
}

fn devices_and_pipes_are_not_read() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe.h");
    nix::unistd::mkfifo(&pipe, nix::sys::stat::Mode::S_IRWXU).unwrap();
    for path in [&pipe, std::path::Path::new("/dev/zero")] {
        let refusal = &measure(&program(&format!("#include {path:?}"))).diagnostics[0].message;
        assert!(refusal.contains("not a regular file"), "{refusal}");
    }
}

fn asking_the_time() {
    let job = program(
        "#include <stdio.h>\n#include <time.h>\nint main(void) { struct timespec t; \
         timespec_get(&t, TIME_UTC); printf(\"%ld %ld\", t.tv_sec, t.tv_nsec); }",
    );
    let mut printed = [0; 8].map(|_| worker::measure(&job).unwrap().stdout).to_vec();
    printed.sort();
    printed.dedup();
    assert_eq!(printed.len(), 8);
}
