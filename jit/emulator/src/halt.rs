//! The ways in which a run is cut short.

use base::Error;
use std::fmt::Display;
use x64::End;

/// Why an instruction could not be completed.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// The address is not mapped, or not for this use.
    Access(u64),
    Misaligned,
    Division,
    InvalidInstruction,
    Breakpoint,
    /// A processor would go on, but the emulator does not know how.
    UnknownInstruction(iced_x86::Mnemonic),
    UnknownRounding,
}

pub enum Halt {
    /// The program may yet handle it.
    Fault(Fault),
    Ended(End),
    /// The emulator's trouble, and not the program's.
    Failed(Error),
}

pub type Outcome<T = ()> = Result<T, Halt>;

impl Halt {
    pub fn lacking(what: impl Display) -> Halt {
        Halt::Failed(Error::Unsupported(format!(
            "asif's emulator lacks {what}, so this program runs only on Linux on x86-64"
        )))
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Halt {
        Halt::Fault(fault)
    }
}

impl From<End> for Halt {
    fn from(end: End) -> Halt {
        Halt::Ended(end)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(error)
    }
}
