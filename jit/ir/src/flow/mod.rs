//! The shape of a function's control flow: its graph, its dominators and its loops.

mod cfg;
mod dominators;
mod loops;

pub use cfg::Cfg;
pub use dominators::Dominators;
pub use loops::{LoopId, Loops};
