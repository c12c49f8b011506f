//! Questions about a function that passes and the back end ask without changing it.

mod cfg;
mod dominators;
mod loops;

pub use cfg::Cfg;
pub use dominators::Dominators;
pub use loops::{LoopId, Loops};
