//! The seam between compiling and running.

use crate::ending::End;
use crate::image::Image;
use base::{Error, Limits};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Something that can load an image, bind its imports and run it.
pub trait Executor {
    /// Whatever the program does is an [`Execution`]. An error is the executor's own trouble.
    fn run(&self, image: &Image, invocation: &Invocation) -> Result<Execution, Error>;
}

/// How to start an image. Functions and data are given by their offsets in it.
#[derive(Serialize, Deserialize)]
pub struct Invocation {
    pub main: u64,
    /// In the order that they run.
    pub constructors: Vec<u64>,
    /// In the opposite order to that in which they run.
    pub destructors: Vec<u64>,
    /// All of `argv`.
    pub arguments: Vec<String>,
    pub limits: Limits,
    /// Writable data to read back when the run is over.
    pub watched: Vec<Range<u64>>,
}

#[derive(Serialize, Deserialize)]
pub struct Execution {
    pub end: End,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// The words in [`Image::counters`].
    pub counters: Vec<u64>,
    /// The words in [`Invocation::watched`], one range after another.
    pub watched: Vec<u64>,
}
