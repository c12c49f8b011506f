//! The files that authors write, before anything in them is filled in or checked against a course.

mod document;
pub mod exercise;
mod parameters;
pub mod quiz;
pub mod values;

pub use document::{Document, Fault, is_id};
pub use parameters::{Draw, Parameters, lot, placeholder};
pub use quiz::Feedback;
