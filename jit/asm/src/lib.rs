//! x86-64 assembly as people write it, in either syntax.
//!
//! `statements` cuts a text into labels and `instruction`s, in a form that all spellings share. That is
//! enough to compare two listings. To run one, `encode` gives each instruction its bytes, and `file` finds
//! the functions and their `data`.
#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod constants;
pub mod data;
mod disassembly;
mod encode;
pub mod file;
pub mod formula;
pub mod instruction;
pub mod mnemonic;
pub mod operand;
pub mod register;
pub mod statements;

pub use encode::{Encoded, Reference, is_encodable};
