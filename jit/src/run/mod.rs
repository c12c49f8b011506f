//! Loads an image, and runs it in a sandboxed child process.
//!
//! This is the only part of asif that uses `unsafe`. The generated code itself is trusted with
//! nothing: it runs after a `fork`, under seccomp and resource limits, and all that comes back is its
//! output, its counters and how it ended.
//!
//! Whatever the machine does to a run is an error and never an ending, so that nobody is graded on it.
#![allow(unsafe_code)]

mod child;
mod crash;
mod cxx;
pub mod host;
pub mod library;
mod loader;
mod process;
mod sandbox;
mod scratch_files;
mod stopwatch;
mod supervisor;
mod threads;

pub use child::{Entry, limit};
pub use loader::Loaded;
pub use process::in_a_fork;
pub use supervisor::{End, Outcome, Streams, execute};
