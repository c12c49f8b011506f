//! The system calls that a program may make.
//!
//! It may compute, use memory and threads, tell the time, and read and write the streams it was
//! given. It may not open files or sockets, start or signal other processes, or make memory
//! executable. Anything not listed here stops it.

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, TargetArch, sock_filter,
};
use std::collections::BTreeMap;
use std::mem::offset_of;
use x64::Forbidden;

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

type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

const AUDIT_ARCH_X86_64: u32 = 0xc000_003e;
/// Stands for the confined process until that exists. No process has so large an ID.
const OWN_PROCESS: u32 = 0x7fff_fffe;

/// Whether the kernel lets this thread, and the processes that it starts, set a filter.
pub fn has_sandbox() -> bool {
    // SAFETY: there is no filter at a null pointer, so the call fails and changes nothing.
    unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, std::ptr::null::<c_void>()) };
    nix::errno::Errno::last_raw() == EFAULT
}

/// One short filter, since the kernel takes longer to compile one than most programs take to run.
pub struct Sandbox(BpfProgram);

impl Sandbox {
    /// Best made before a fork, after which the heap must be copied a page at a time as it is used.
    pub fn new() -> Result<Sandbox, seccompiler::Error> {
        // Each part gives a verdict or leaves the call to the next.
        let mut filter = always_allowed();
        filter.extend(part(declined()?, SeccompAction::Errno(ENOSYS as u32))?);
        filter.extend(part(sometimes_allowed()?, SeccompAction::Allow)?);
        filter.push(verdict(SeccompAction::Trap));
        Ok(Sandbox(filter))
    }

    /// Confines this process and every thread that it starts.
    pub fn enter(&mut self) -> Result<(), seccompiler::Error> {
        for instruction in self.0.iter_mut().filter(|it| it.k == OWN_PROCESS) {
            instruction.k = std::process::id();
        }
        seccompiler::apply_filter(&self.0)
    }
}

/// Takes one instruction for each call, where seccompiler would take five.
fn always_allowed() -> BpfProgram {
    let load = |offset: usize| instruction(BPF_LD | BPF_W | BPF_ABS, offset as u32);
    let skip = |k, jt, jf| sock_filter { jt, jf, ..instruction(BPF_JMP | BPF_JEQ | BPF_K, k) };
    let count = u8::try_from(ALLOWED.len()).expect("one jump can pass the whole list");
    let mut filter = vec![
        // The kernel tries a new filter on every call's number to cache the verdicts, but gives up
        // at once on one that reads an argument.
        load(offset_of!(seccomp_data, args)),
        // Under another calling convention the numbers mean other calls.
        load(offset_of!(seccomp_data, arch)),
        skip(AUDIT_ARCH_X86_64, 0, count + 3),
        load(offset_of!(seccomp_data, nr)),
    ];
    let distances = (1..=count).rev();
    filter.extend(ALLOWED.iter().zip(distances).map(|(&call, far)| skip(call as u32, far, 0)));
    filter.extend([jump(1), verdict(SeccompAction::Allow)]);
    filter
}

fn sometimes_allowed() -> Result<Rules, seccompiler::Error> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};
    // A `SIGKILL` then always comes from outside.
    let signals_itself = |signal: u8| {
        let is_own = condition(0, Eq, OWN_PROCESS.into())?;
        let is_catchable =
            SeccompCondition::new(signal, SeccompCmpArgLen::Dword, Ne, SIGKILL as u64)?;
        SeccompRule::new(vec![is_own, is_catchable]).map_err(seccompiler::Error::from)
    };
    // Shared mappings would escape the limit on memory.
    let (executable, shared) = (MaskedEq(PROT_EXEC as u64), MaskedEq(MAP_SHARED as u64));
    let private_data =
        SeccompRule::new(vec![condition(2, executable.clone(), 0)?, condition(3, shared, 0)?])?;
    Ok(Rules::from([
        (SYS_mmap, vec![private_data]),
        (SYS_mprotect, vec![rule(2, executable, 0)?]),
        (SYS_clone, vec![rule(0, MaskedEq(CLONE_THREAD as u64), CLONE_THREAD as u64)?]),
        (SYS_kill, vec![signals_itself(1)?]),
        (SYS_tgkill, vec![signals_itself(2)?]),
        (SYS_ioctl, vec![rule(1, Eq, TCGETS)?, rule(1, Eq, TCGETS2)?]),
        (SYS_fcntl, vec![rule(1, Eq, F_GETFD as u64)?, rule(1, Eq, F_GETFL as u64)?]),
        // With no new limit to set.
        (SYS_prlimit64, vec![rule(2, Eq, 0)?]),
    ]))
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

/// Gives the verdict `matched` on a call that meets one of `rules`, and runs off its end on any other.
fn part(rules: Rules, matched: SeccompAction) -> Result<BpfProgram, seccompiler::Error> {
    let filter = SeccompFilter::new(rules, SeccompAction::Trap, matched, TargetArch::x86_64)?;
    let mut program = BpfProgram::try_from(filter)?;
    for (instruction, later) in program.iter_mut().rev().zip(0..) {
        if *instruction == verdict(SeccompAction::Trap) {
            *instruction = jump(later);
        }
    }
    Ok(program)
}

fn jump(over: u32) -> sock_filter {
    instruction(BPF_JMP | BPF_JA, over)
}

fn verdict(action: SeccompAction) -> sock_filter {
    instruction(BPF_RET | BPF_K, action.into())
}

fn instruction(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

/// What a program that makes this system call is trying to do.
#[expect(non_upper_case_globals, reason = "the names are libc's")]
pub fn describe(number: u64) -> String {
    let attempt = match number as c_long {
        SYS_open | SYS_openat | SYS_creat => Forbidden::OpenFile,
        SYS_unlink | SYS_unlinkat | SYS_rename | SYS_mkdir | SYS_rmdir | SYS_chmod => {
            Forbidden::ChangeFile
        }
        SYS_clone | SYS_fork | SYS_vfork | SYS_execve => Forbidden::StartProcess,
        SYS_socket | SYS_socketpair | SYS_connect => Forbidden::UseNetwork,
        SYS_kill | SYS_tgkill | SYS_ptrace => Forbidden::Signal,
        SYS_mmap | SYS_mprotect => Forbidden::MapMemory,
        _ => return format!("make system call {number}"),
    };
    attempt.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use SeccompAction::{Allow, Errno, KillProcess, Trap};

    /// Follows the filter as the kernel would, and checks its verdict.
    #[track_caller]
    fn expect(action: SeccompAction, arch: u32, call: c_long, arguments: [c_int; 4]) {
        let mut words = vec![call as u32, arch, 0, 0];
        words.extend(arguments.iter().flat_map(|&low| [low as u32, 0]));
        let (filter, mut next, mut held) = (Sandbox::new().unwrap().0, 0, 0);
        loop {
            let sock_filter { code, jt, jf, k } = filter[next];
            next += 1;
            match u32::from(code) {
                code if code == BPF_LD | BPF_W | BPF_ABS => held = words[k as usize / 4],
                code if code == BPF_ALU | BPF_AND => held &= k,
                code if code == BPF_JMP | BPF_JA => next += k as usize,
                code if code == BPF_JMP | BPF_JEQ => {
                    next += usize::from(if held == k { jt } else { jf })
                }
                code => return assert_eq!((code, k), (BPF_RET, action.into()), "call {call}"),
            }
        }
    }

    #[test]
    fn only_the_listed_calls_pass_whatever_their_arguments() {
        const X32: c_long = 0x4000_0000;
        const AUDIT_ARCH_I386: u32 = 0x4000_0003;
        let meets_no_rule = [0, 0, PROT_EXEC, 0];
        for call in 0..512 {
            let action = match call {
                _ if ALLOWED.contains(&call) => Allow,
                _ if [SYS_clone3, SYS_newfstatat].contains(&call) => Errno(ENOSYS as u32),
                _ => Trap,
            };
            expect(action, AUDIT_ARCH_X86_64, call, meets_no_rule);
            expect(Trap, AUDIT_ARCH_X86_64, call | X32, [0; 4]);
            expect(KillProcess, AUDIT_ARCH_I386, call, [0; 4]);
        }
    }

    #[test]
    fn the_other_calls_depend_on_their_arguments() {
        let cases = [
            (Allow, SYS_mmap, [0, 0, PROT_WRITE, MAP_PRIVATE]),
            (Trap, SYS_mmap, [0, 0, PROT_WRITE, MAP_SHARED]),
            (Allow, SYS_mprotect, [0, 0, PROT_WRITE, 0]),
            (Allow, SYS_clone, [CLONE_THREAD | CLONE_VM, 0, 0, 0]),
            (Allow, SYS_kill, [OWN_PROCESS as c_int, SIGABRT, 0, 0]),
            (Trap, SYS_kill, [-1, SIGABRT, 0, 0]),
            (Trap, SYS_kill, [OWN_PROCESS as c_int, SIGKILL, 0, 0]),
            (Allow, SYS_fcntl, [0, F_GETFL, 0, 0]),
            (Trap, SYS_fcntl, [0, F_SETOWN, 0, 0]),
            (Allow, SYS_prlimit64, [0; 4]),
            (Errno(ENOSYS as u32), SYS_openat, [0, 0, O_RDONLY | O_CLOEXEC, 0]),
            (Trap, SYS_openat, [0, 0, O_RDONLY, 0]),
        ];
        for (action, call, arguments) in cases {
            expect(action, AUDIT_ARCH_X86_64, call, arguments);
        }
    }
}
