//! asif's compiler: C or C++ in, x86-64 in memory, and a [`Measurement`] of what the machine code did.
//!
//! Data flows one way. `front` lowers source to `ir`; `passes` rewrite it with the help of
//! `analysis`; `x64` turns it into bytes; `run` maps those bytes and runs them in a sandbox;
//! `facts` reads the counters.
//! Nothing here knows about courses or grades.

#[cfg(not(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu")))]
compile_error!(
    "asif runs the x86-64 code that it emits, against glibc, so it needs Linux on x86-64. On Windows \
     use WSL 2. On a Mac or on ARM, use an x86-64 virtual machine or a remote one."
);

mod abstract_machine;
mod analysis;
mod compile;
mod diagnostic;
mod error;
mod execute;
mod facts;
mod flags;
mod front;
mod inspect;
mod ir;
mod job;
pub mod measurement;
mod pass_id;
mod passes;
pub mod peers;
mod profile;
mod run;
mod source;
mod views;
pub mod why;
pub mod worker;
mod x64;

pub use abstract_machine::{check, report as checking};
pub use error::Error;
pub use execute::{Ending, compile, measure, run};
pub use flags::{FlagError, Flags, Level};
pub use job::{Includes, Job, Limits, Source};
pub use measurement::Measurement;
pub use pass_id::{PassId, pass_job, pass_names};
pub use views::{Shown, View, anatomy, show};
