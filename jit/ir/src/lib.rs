//! The intermediate representation: functions in static single assignment form.
//!
//! It reads like LLVM's on purpose. Pointers are opaque, memory is reached through `load` and
//! `store`, and joins have `phi`s. There are no aggregate values and no poison: the front end
//! splits structs as the ABI says, and an operation that is speculated loses its flags.
#![cfg_attr(not(test), deny(clippy::disallowed_methods, clippy::disallowed_types))]

mod annotation;
mod builder;
pub mod debug_info;
pub mod flow;
mod function;
mod instruction;
pub mod link;
mod module;
mod naming;
mod origin;
pub mod parse;
pub mod print;
mod tokens;
mod types;
pub mod verify;

pub use annotation::*;
pub use builder::*;
pub use function::*;
pub use instruction::*;
pub use module::*;
pub use naming::shorten_names;
pub use origin::*;
pub use types::*;
