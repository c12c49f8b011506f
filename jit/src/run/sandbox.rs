//! The system calls that a program may make.
//!
//! It may compute, use memory and threads, tell the time, and read and write the streams it was
//! given. It may not open files or sockets, start or signal other processes, or make memory
//! executable. Anything not listed here stops it.

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, TargetArch,
};
use std::collections::BTreeMap;

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Streams.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_lseek, SYS_close, SYS_dup, SYS_dup2, SYS_pipe, SYS_pipe2,
    SYS_poll, SYS_fstat,
    // Memory.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_madvise, SYS_mlock, SYS_munlock,
    // Threads and their ends.
    SYS_futex, SYS_sched_yield, SYS_sched_getaffinity, SYS_set_robust_list, SYS_rseq, SYS_arch_prctl, SYS_exit,
    SYS_exit_group,
    // Signals.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_sigaltstack, SYS_alarm,
    SYS_pause, SYS_restart_syscall,
    // Time, and harmless questions.
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_time,
    SYS_getrusage, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getrandom,
    SYS_sysinfo,
];

/// Loads a call's first argument, which the next instruction overwrites. The kernel tries a new
/// filter on every call's number to cache the verdicts, which takes longer than most programs run.
/// It gives up at once on a filter that reads an argument.
const IDLE_LOAD: seccompiler::sock_filter = seccompiler::sock_filter {
    code: (BPF_LD | BPF_W | BPF_ABS) as u16,
    jt: 0,
    jf: 0,
    k: std::mem::offset_of!(seccomp_data, args) as u32,
};

type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

/// Confines this process and every thread that it starts.
pub fn enter() -> Result<(), seccompiler::Error> {
    let mut known = allowed()?;
    known.extend(declined()?);
    // Of two filters the stricter wins, so a declined call fails although the second lets it by.
    apply(declined()?, SeccompAction::Errno(ENOSYS as u32), SeccompAction::Allow)?;
    apply(known, SeccompAction::Allow, SeccompAction::Trap)
}

fn allowed() -> Result<Rules, seccompiler::Error> {
    use SeccompCmpOp::{Eq, MaskedEq};
    let own_process = || rule(0, Eq, std::process::id().into());
    // Shared mappings would escape the limit on memory.
    let (executable, shared) = (MaskedEq(PROT_EXEC as u64), MaskedEq(MAP_SHARED as u64));
    let private_data =
        SeccompRule::new(vec![condition(2, executable.clone(), 0)?, condition(3, shared, 0)?])?;
    let mut rules: Rules = ALLOWED.iter().map(|&call| (call, Vec::new())).collect();
    rules.extend([
        (SYS_mmap, vec![private_data]),
        (SYS_mprotect, vec![rule(2, executable, 0)?]),
        (SYS_clone, vec![rule(0, MaskedEq(CLONE_THREAD as u64), CLONE_THREAD as u64)?]),
        (SYS_kill, vec![own_process()?]),
        (SYS_tgkill, vec![own_process()?]),
        (SYS_ioctl, vec![rule(1, Eq, TCGETS)?, rule(1, Eq, TCGETS2)?]),
        (SYS_fcntl, vec![rule(1, Eq, F_GETFD as u64)?, rule(1, Eq, F_GETFL as u64)?]),
        // With no new limit to set.
        (SYS_prlimit64, vec![rule(2, Eq, 0)?]),
    ]);
    Ok(rules)
}

/// Calls that the C library makes of its own accord and can do without. They fail, and the program
/// goes on: it falls back on `clone`, whose flags can be checked, and on UTC and the C locale.
fn declined() -> Result<Rules, seccompiler::Error> {
    let library_reading = rule(2, SeccompCmpOp::Eq, (O_RDONLY | O_CLOEXEC) as u64)?;
    Ok([(SYS_clone3, vec![]), (SYS_newfstatat, vec![]), (SYS_openat, vec![library_reading])].into())
}

fn condition(
    argument: u8,
    test: SeccompCmpOp,
    value: u64,
) -> Result<SeccompCondition, seccompiler::Error> {
    Ok(SeccompCondition::new(argument, SeccompCmpArgLen::Qword, test, value)?)
}

fn rule(argument: u8, test: SeccompCmpOp, value: u64) -> Result<SeccompRule, seccompiler::Error> {
    Ok(SeccompRule::new(vec![condition(argument, test, value)?])?)
}

fn apply(
    rules: Rules,
    matched: SeccompAction,
    otherwise: SeccompAction,
) -> Result<(), seccompiler::Error> {
    let filter = SeccompFilter::new(rules, otherwise, matched, TargetArch::x86_64)?;
    let mut program = BpfProgram::try_from(filter)?;
    program.insert(0, IDLE_LOAD);
    seccompiler::apply_filter(&program)
}

/// What a program that makes this system call is trying to do.
#[expect(non_upper_case_globals, reason = "the names are libc's")]
pub fn describe(number: u64) -> String {
    let attempt = match number as c_long {
        SYS_open | SYS_openat | SYS_creat => "open a file",
        SYS_unlink | SYS_unlinkat | SYS_rename | SYS_mkdir | SYS_rmdir | SYS_chmod => {
            "change a file"
        }
        SYS_clone | SYS_fork | SYS_vfork | SYS_execve => "start another process",
        SYS_socket | SYS_socketpair | SYS_connect => "use the network",
        SYS_kill | SYS_tgkill | SYS_ptrace => "interfere with another process",
        SYS_mmap | SYS_mprotect => "map executable or shared memory",
        _ => return format!("make system call {number}"),
    };
    attempt.to_owned()
}
