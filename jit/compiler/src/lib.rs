//! The compiler as a whole, on any host: a job in, and a measurement, a check or a view out.
//!
//! `compile` drives the front end, the optimizer and the back end. `execute` hands the image to an
//! [`Executor`], and `facts` reads the counters that come back. `plugins` runs passes that are written in C,
//! and `trial` judges one.
#![cfg_attr(not(test), deny(clippy::disallowed_methods, clippy::disallowed_types))]

mod assembled;
mod checked;
pub mod compile;
mod executable;
mod execute;
mod facts;
mod optimized;
mod plugins;
mod probes;
pub mod replay;
mod trace;
mod trial;
mod views;
mod written;

pub use checked::check;
pub use execute::{Ending, compile, measure, run};
pub use front::PASS_HEADER;
pub use trace::recorder::record;
pub use trace::steps::{NamedAccess, Step, TracedEnd, trace};
pub use views::{Shown, View, anatomy, dissect, show};
pub use x64::Executor;
