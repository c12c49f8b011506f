//! How a run ends, in the same words whichever executor ran it.

use base::measurement::StopCause;
use std::fmt::Display;
use std::time::Duration;

/// Signals, as Linux numbers them.
pub mod signal {
    pub const ILL: i32 = 4;
    pub const TRAP: i32 = 5;
    pub const ABRT: i32 = 6;
    pub const BUS: i32 = 7;
    pub const FPE: i32 = 8;
    pub const KILL: i32 = 9;
    pub const SEGV: i32 = 11;
    pub const PIPE: i32 = 13;
    pub const ALRM: i32 = 14;
    pub const SYS: i32 = 31;
}

/// From signal 1 on.
const SIGNAL_NAMES: &str = "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM \
    STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS";
/// Addresses below this are a null pointer plus the offset of a member or an element.
const NULL_PAGES: u64 = 1 << 16;
/// How far below `%rsp` a function may reach.
const BELOW_STACK_POINTER: u64 = 256;

#[derive(Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum End {
    Exited(i32),
    Stopped {
        cause: StopCause,
        message: String,
        signal: i32,
        /// The offset of the instruction that faulted, if it is the image's.
        instruction: Option<u64>,
    },
}

/// What is known of a signal that an instruction raised.
#[derive(Clone, Copy)]
pub struct FaultSite {
    /// The address that it touched.
    pub address: u64,
    pub stack_pointer: u64,
    pub stack_top: u64,
}

impl FaultSite {
    fn is_on_the_stack(self) -> bool {
        (self.stack_pointer.saturating_sub(BELOW_STACK_POINTER)..self.stack_top)
            .contains(&self.address)
    }
}

/// What no program may try.
#[derive(Clone, Copy, strum::Display)]
pub enum Forbidden {
    #[strum(to_string = "open a file")]
    OpenFile,
    #[strum(to_string = "change a file")]
    ChangeFile,
    #[strum(to_string = "start another process")]
    StartProcess,
    #[strum(to_string = "use the network")]
    UseNetwork,
    #[strum(to_string = "kill itself, or interfere with another process")]
    Signal,
    #[strum(to_string = "map executable or shared memory")]
    MapMemory,
}

impl End {
    pub fn by_signal(number: i32, fault: Option<FaultSite>, instruction: Option<u64>) -> End {
        use StopCause::*;
        let (cause, what) = match (number, fault) {
            (signal::SEGV, Some(fault)) if fault.address < NULL_PAGES => {
                (NullDereference, "used a null pointer")
            }
            (signal::SEGV, Some(fault)) if fault.is_on_the_stack() => {
                (StackOverflow, "ran out of stack, through deep recursion or a huge local variable")
            }
            (signal::SEGV | signal::BUS, Some(_)) => {
                (InvalidAccess, "touched memory that it may not")
            }
            (signal::FPE, Some(_)) => (Arithmetic, "divided by zero, or a division overflowed"),
            (signal::ILL | signal::TRAP, _) => {
                (Trap, "reached a trap, or code that was assumed never to run")
            }
            (signal::ABRT, _) => (Abort, "aborted"),
            _ => (OtherSignal, "was killed"),
        };
        let known = SIGNAL_NAMES.split(' ').zip(1..).find(|&(_, it)| it == number);
        let name = known.map_or(format!("signal {number}"), |(name, _)| format!("SIG{name}"));
        let message = format!("the program {what} ({name})");
        End::Stopped { cause, message, signal: number, instruction }
    }

    pub fn by_sandbox(attempt: &dyn Display, instruction: Option<u64>) -> End {
        let message = format!("the program tried to {attempt}, which the sandbox forbids");
        let cause = StopCause::ForbiddenSystemCall;
        End::Stopped { cause, message, signal: signal::SYS, instruction }
    }

    pub fn by_time(limit: Duration) -> End {
        let message = format!("the program was still running after {} s", limit.as_secs_f64());
        End::at_a_limit(StopCause::Timeout, message)
    }

    pub fn by_printing(limit: usize) -> End {
        let message = format!("the program printed more than {limit} bytes");
        End::at_a_limit(StopCause::OutputLimit, message)
    }

    fn at_a_limit(cause: StopCause, message: String) -> End {
        End::Stopped { cause, message, signal: signal::KILL, instruction: None }
    }
}
