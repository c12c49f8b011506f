//! asif's compiler: C in, x86-64 in memory, and a [`Measurement`] of what the machine code did.
//!
//! Data flows one way. `front` lowers source to `ir`; `passes` rewrite it with the help of
//! `analysis`; `x64` turns it into bytes; `run` maps those bytes, runs them in a sandbox and counts.
//! Nothing here knows about courses or grades.

mod analysis;
mod diagnostic;
mod flags;
mod front;
mod ir;
mod job;
pub mod measurement;
mod source;

pub use flags::{FlagError, Flags};
pub use job::{Includes, Job, Limits, Source};
pub use measurement::Measurement;
