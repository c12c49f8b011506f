//! asif's course and grader. Nothing here knows how to compile.
//!
//! Data flows one way. `course` loads exercises and draws a learner's variant; `lab` has the compiler
//! measure it; `grade` turns a measurement and an answer into a verdict with evidence, without any
//! I/O; `tutor` records that in the `store` and decides what the learner has earned the right to see.
//! `cli`, `book` and `web` are thin faces over the tutor.

mod book;
mod class;
mod cli;
mod comparison;
mod course;
mod grade;
mod gradebook;
mod http;
mod lab;
mod parallel;
mod quiz;
mod roster;
mod store;
mod text;
mod tutor;
mod web;

pub use cli::main;
