//! The optimizer. `analysis` answers questions about a function, and `passes` change it.
//!
//! `profile` ranks the passes' remarks by a training run, and `analyzer` makes warnings of them.
#![cfg_attr(not(test), deny(clippy::disallowed_methods, clippy::disallowed_types))]

pub mod analysis;
pub mod analyzer;
pub mod passes;
pub mod profile;
