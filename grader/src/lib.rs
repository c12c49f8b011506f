//! The `asif` command, which gives the `course` crate a machine: files, workers, SQLite and servers.
//!
//! `lab` is its bench and `store` its progress, which make a `learner`. `cli` and `web` serve one, and
//! `book` builds the pages. `quiz`, `roster`, `gradebook` and `class` are for those who teach.

mod book;
mod class;
mod cli;
mod comparison;
mod disk;
mod gradebook;
mod http;
mod lab;
mod learner;
mod parallel;
mod quiz;
mod roster;
mod store;
mod web;

pub use cli::main;
