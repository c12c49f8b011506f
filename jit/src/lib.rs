//! asif's compiler on a computer: C or C++ in, x86-64 in memory, and a [`Measurement`] of what the machine
//! code did.
//!
//! The crates beside this one do the compiling, and need no system. Here they are given this machine's
//! files, and an [`executor`]. [`worker`] does the same in a process of its own, [`why`] explains a
//! difference between two builds, and [`peers`] asks gcc and clang.

pub mod executor;
mod host;
mod in_process;
pub mod peers;
pub mod why;
pub mod worker;

pub use base::{
    Error, ExecutorKind, FlagError, Flags, Includes, Job, Level, Limits, Measurement, PassId,
    Source, checking, measurement, pass_job, pass_names,
};
pub use compiler::{Ending, NamedAccess, PASS_HEADER, Shown, Step, TracedEnd, View, replay};
pub use in_process::{check, compile, measure, run, show, trace};

/// One function at every stage of its compilation, as data from which pictures can be drawn.
pub mod anatomy {
    pub use crate::in_process::dissect;
    pub use compiler::anatomy::*;
}
