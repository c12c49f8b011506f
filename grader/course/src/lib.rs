//! A course, and the grading of it, on any host. Nothing here touches a file, a clock or a process.
//!
//! Data flows one way. `content` loads exercises from `files` in the `format` that authors write, and
//! draws a learner's variant. Each `question` is of one of the `kinds`, which judges an answer with the
//! help of `grade` and `diagnosis`, and has its programs run on the host's `bench`. The `tutor` keeps
//! the outcome in the host's `progress`, and decides what the learner may see. `html` draws that, and
//! `api` answers the pages' requests.
#![cfg_attr(not(test), deny(clippy::disallowed_methods, clippy::disallowed_types))]

pub mod api;
pub mod bench;
pub mod bundle;
pub mod content;
mod diagnosis;
pub mod directive;
pub mod fact;
pub mod files;
pub mod format;
pub mod grade;
pub mod html;
mod kinds;
pub mod memo;
pub mod peers;
pub mod progress;
pub mod question;
pub mod review;
pub mod supervision;
#[cfg(test)]
mod tests;
pub mod text;
pub mod tutor;
