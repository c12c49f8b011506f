//! Why a program died. A handler in the child notes what the kernel said of a fatal signal, in
//! memory that the parent shares, and then lets the signal take its course.

use super::loader::map_shared;
use super::sandbox;
use crate::measurement::StopCause;
use libc::{c_int, c_void, siginfo_t, ucontext_t};
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};
use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Addresses below this are a null pointer plus the offset of a member or an element.
const NULL_PAGES: u64 = 1 << 16;
/// How far below `%rsp` a function may reach.
const BELOW_STACK_POINTER: u64 = 256;

const FATAL: [Signal; 5] =
    [Signal::SIGSEGV, Signal::SIGBUS, Signal::SIGFPE, Signal::SIGILL, Signal::SIGSYS];

#[repr(C)]
pub struct Record {
    instruction: AtomicU64,
    /// The address that was touched, or the number of the system call.
    subject: AtomicU64,
    stack_pointer: AtomicU64,
    stack_top: AtomicU64,
}

static RECORD: OnceLock<&'static Record> = OnceLock::new();

/// The record for the next child, blank.
pub fn blank_record() -> nix::Result<&'static Record> {
    if RECORD.get().is_none() {
        let length = NonZeroUsize::new(size_of::<Record>()).expect("a record is not empty");
        // SAFETY: the mapping is new, aligned, and never unmapped, and zeros are valid atomics.
        _ = RECORD.set(unsafe { &*map_shared(None, length)?.cast::<Record>() });
    }
    let record = RECORD.wait();
    record.instruction.store(0, Relaxed);
    record.stack_top.store(0, Relaxed);
    Ok(record)
}

pub fn install_handlers() -> nix::Result<()> {
    let flags = SaFlags::SA_ONSTACK | SaFlags::SA_RESETHAND;
    let action = SigAction::new(SigHandler::SigAction(note), flags, SigSet::empty());
    // SAFETY: the handler only stores to atomics and raises a signal.
    FATAL.into_iter().try_for_each(|signal| unsafe { sigaction(signal, &action) }.map(drop))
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

impl Record {
    /// The address of the instruction that faulted, if one did.
    pub fn instruction(&self) -> Option<u64> {
        (self.stack_top.load(Relaxed) != 0).then(|| self.instruction.load(Relaxed))
    }

    /// The cause of death by `signal`, and a sentence about it.
    pub fn explain(&self, signal: c_int) -> (StopCause, String) {
        use StopCause::*;
        let subject = self.instruction().map(|_| self.subject.load(Relaxed));
        let stack = self.stack_pointer.load(Relaxed).saturating_sub(BELOW_STACK_POINTER)
            ..self.stack_top.load(Relaxed);
        let name =
            Signal::try_from(signal).map_or(format!("signal {signal}"), |known| known.to_string());
        let (cause, what) = match (signal, subject) {
            (libc::SIGSEGV, Some(address)) if address < NULL_PAGES => {
                (NullDereference, "used a null pointer")
            }
            (libc::SIGSEGV, Some(address)) if stack.contains(&address) => {
                (StackOverflow, "ran out of stack, through deep recursion or a huge local variable")
            }
            (libc::SIGSEGV | libc::SIGBUS, Some(_)) => {
                (InvalidAccess, "touched memory that it may not")
            }
            (libc::SIGFPE, Some(_)) => (Arithmetic, "divided by zero, or a division overflowed"),
            (libc::SIGILL | libc::SIGTRAP, _) => {
                (Trap, "reached a trap, or code that was assumed never to run")
            }
            (libc::SIGABRT, _) => (Abort, "aborted"),
            (libc::SIGSYS, number) => {
                let attempt = number.map_or("make a system call".into(), sandbox::describe);
                return (
                    ForbiddenSystemCall,
                    format!("the program tried to {attempt}, which the sandbox forbids"),
                );
            }
            _ => (OtherSignal, "was killed"),
        };
        (cause, format!("the program {what} ({name})"))
    }
}
