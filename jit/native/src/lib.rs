//! Loads an image, and runs it in a sandboxed child process.
//!
//! This is the only part of asif that uses `unsafe`. The generated code itself is trusted with
//! nothing: it runs after a `fork`, under seccomp and resource limits, and all that comes back is its
//! output, its counters and how it ended.
//!
//! Whatever the machine does to a run is an error and never an ending, so that nobody is graded on it.
//! On any other system than Linux on x86-64 with glibc, this crate is empty.
#![cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
#![allow(unsafe_code)]

mod child;
mod crash;
mod cxx;
mod executor;
mod heap;
mod library;
mod loader;
mod process;
mod sandbox;
mod scratch_files;
mod stopwatch;
mod supervisor;
mod threads;

pub use child::limit;
pub use executor::Native;
pub use process::in_a_fork;
pub use sandbox::has_sandbox;
pub use supervisor::Streams;
