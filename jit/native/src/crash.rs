//! Why a program died. A handler in the child notes what the kernel said of a fatal signal, in
//! memory that the parent shares, and then lets the signal take its course.

use super::loader::map_shared;
use super::sandbox;
use libc::{c_int, c_void, siginfo_t, ucontext_t};
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};
use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use x64::{End, FaultSite};

const FATAL: [Signal; 5] =
    [Signal::SIGSEGV, Signal::SIGBUS, Signal::SIGFPE, Signal::SIGILL, Signal::SIGSYS];

/// Signals with which a person or the system ends a process.
const ENDING: [Signal; 5] =
    [Signal::SIGTERM, Signal::SIGINT, Signal::SIGHUP, Signal::SIGQUIT, Signal::SIGXCPU];

/// What the machine, and not the program, can do to a run that has begun.
#[derive(Clone, Copy, strum::Display, strum::FromRepr)]
pub enum Trouble {
    #[strum(to_string = "the machine would not start one of the program's threads; it may be at \
                         its limit of processes")]
    NoThread = 1,
    #[strum(to_string = "this kernel will not set `%gs`, through which asif reaches thread-local \
                         variables. Use an ordinary Linux kernel, not gVisor or WSL 1")]
    NoThreadLocals,
    #[strum(to_string = "the program was stopped by a signal from outside")]
    Interrupted,
}

#[repr(C)]
pub struct CrashRecord {
    /// Zero, or a [`Trouble`].
    trouble: AtomicU64,
    instruction: AtomicU64,
    /// The address that was touched, or the number of the system call.
    subject: AtomicU64,
    stack_pointer: AtomicU64,
    stack_top: AtomicU64,
}

static RECORD: OnceLock<&'static CrashRecord> = OnceLock::new();

/// The record for the next child, blank.
pub fn blank_record() -> nix::Result<&'static CrashRecord> {
    if RECORD.get().is_none() {
        let length = NonZeroUsize::new(size_of::<CrashRecord>()).expect("a record is not empty");
        // SAFETY: the mapping is new, aligned, and never unmapped, and zeros are valid atomics.
        _ = RECORD.set(unsafe { &*map_shared(None, length)?.cast::<CrashRecord>() });
    }
    let record = RECORD.wait();
    record.trouble.store(0, Relaxed);
    record.instruction.store(0, Relaxed);
    record.stack_top.store(0, Relaxed);
    Ok(record)
}

/// Ends the child in such a way that its run counts for nothing.
pub fn abandon_run(trouble: Trouble) -> ! {
    RECORD.wait().trouble.store(trouble as u64, Relaxed);
    // SAFETY: the child ends here, without running any exit handler.
    unsafe { libc::_exit(1) }
}

pub fn install_handlers(is_measured: bool) -> nix::Result<()> {
    let install = |signals: [Signal; 5], handler| {
        let flags = SaFlags::SA_ONSTACK | SaFlags::SA_RESETHAND;
        let action = SigAction::new(SigHandler::SigAction(handler), flags, SigSet::empty());
        // SAFETY: both handlers only store to atomics, and then raise a signal or exit.
        signals.into_iter().try_for_each(|signal| unsafe { sigaction(signal, &action) }.map(drop))
    };
    install(FATAL, note)?;
    if is_measured { install(ENDING, note_sender) } else { Ok(()) }
}

extern "C" fn note_sender(signal: c_int, information: *mut siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel passes the structure to a handler installed with `SA_SIGINFO`, with a
    // sender of zero if it is the sender itself. All three calls are safe inside a handler.
    unsafe {
        if (*information).si_pid() != libc::getpid() {
            abandon_run(Trouble::Interrupted);
        }
        libc::raise(signal);
    }
}

extern "C" fn note(signal: c_int, information: *mut siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes both structures to a handler installed with `SA_SIGINFO`.
    let (information, context) = unsafe { (&*information, &*context.cast::<ucontext_t>()) };
    let register = |name: c_int| context.uc_mcontext.gregs[name as usize] as u64;
    let subject = match (signal, information.si_code) {
        (libc::SIGSYS, _) => register(libc::REG_RAX),
        // A wild pointer that is not even a valid address is reported with no address at all.
        (_, libc::SI_KERNEL) => u64::MAX,
        // SAFETY: the other fatal signals all carry an address.
        _ => (unsafe { information.si_addr() }) as u64,
    };
    let is_fault = information.si_code > 0;
    if let Some(record) = RECORD.get().filter(|_| is_fault) {
        record.instruction.store(register(libc::REG_RIP), Relaxed);
        record.subject.store(subject, Relaxed);
        record.stack_pointer.store(register(libc::REG_RSP), Relaxed);
        // The stack that this handler runs on is at the top of its thread's own.
        record.stack_top.store(&raw const subject as u64, Relaxed);
    }
    // SAFETY: raising a signal is safe inside a handler.
    unsafe { libc::raise(signal) };
}

impl CrashRecord {
    pub fn trouble(&self) -> Option<Trouble> {
        Trouble::from_repr(self.trouble.load(Relaxed) as usize)
    }

    /// The address of the instruction that faulted, if one did.
    pub fn instruction(&self) -> Option<u64> {
        (self.stack_top.load(Relaxed) != 0).then(|| self.instruction.load(Relaxed))
    }

    /// Death by `signal`. `instruction` is the offset of the one that faulted, if it is the image's.
    pub fn explain(&self, signal: c_int, instruction: Option<u64>) -> End {
        let subject = self.instruction().map(|_| self.subject.load(Relaxed));
        if signal == libc::SIGSYS {
            let attempt = subject.map_or("make a system call".into(), sandbox::describe);
            return End::by_sandbox(&attempt, instruction);
        }
        let (stack_pointer, stack_top) =
            (self.stack_pointer.load(Relaxed), self.stack_top.load(Relaxed));
        let fault = subject.map(|address| FaultSite { address, stack_pointer, stack_top });
        End::by_signal(signal, fault, instruction)
    }
}
