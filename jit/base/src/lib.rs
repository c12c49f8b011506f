//! What goes into the compiler and what comes out. Every other crate speaks in these terms.
#![cfg_attr(not(test), deny(clippy::disallowed_methods, clippy::disallowed_types))]

mod assumption;
mod behaviour;
pub mod diagnostic;
mod error;
pub mod flags;
pub mod host;
pub mod intel;
pub mod job;
pub mod library;
pub mod masks;
pub mod measurement;
pub mod pass_id;
pub mod source;
pub mod text;

pub use assumption::Assumption;
pub use behaviour::Behaviour;
pub use error::Error;
pub use flags::{FlagError, Flags, Level};
pub use host::Host;
pub use job::{ExecutorKind, Includes, Job, Limits, Source};
pub use measurement::{Measurement, checking};
pub use pass_id::{PassId, pass_job, pass_names};
