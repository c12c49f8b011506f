//! Watching the optimizer in order to answer a question, rather than to make code.

pub mod analyzer;
pub mod probes;
