//! Tools that several passes share. None of them decides anything.

pub mod byte_mask;
pub mod bytes;
pub mod diamond;
pub mod nest;
pub mod rearranged;
pub mod shortcuts;
pub mod slots;
pub mod ssa;
pub mod surgery;
