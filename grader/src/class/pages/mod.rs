//! The class's pages. Every link is relative, so a proxy may add a prefix.

pub mod book;
pub mod desk;
pub mod home;
pub mod layout;
pub mod sitting;
pub mod snapshot;
