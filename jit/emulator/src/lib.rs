//! The executor that runs an image's bytes without a processor of their kind, and without a system.
//!
//! The `cpu` interprets the instructions, over a `memory` of separate regions. The C `library` is
//! compiled by asif and `load`ed beside the program, and rests on a few `services`, among them a
//! `heap` and a `console`. The `process` ties them together, and gives its `threads` their turns.
//!
//! A run depends on nothing but the image, its invocation and its input. Time is counted in steps.
#![cfg_attr(not(test), deny(clippy::disallowed_methods, clippy::disallowed_types))]

mod console;
mod cpu;
mod format;
mod halt;
mod heap;
mod journal;
mod library;
mod load;
mod memory;
mod process;
mod service;
mod services;
mod signals;
mod threads;
mod watch;

pub use console::Streams;
pub use cpu::knows_instruction;
pub use journal::{HeapEvent, Journal};
pub use watch::{Attention, Moment, PROGRAM_START, Watcher};

use base::Error;
use console::Console;
use halt::Halt;
use process::Process;
use std::cell::RefCell;
use x64::{Execution, Executor, Image, Invocation};

pub struct Emulator<'a>(RefCell<Streams<'a>>);

impl<'a> Emulator<'a> {
    pub fn new(streams: Streams<'a>) -> Emulator<'a> {
        Emulator(RefCell::new(streams))
    }

    /// Runs an image as [`Executor::run`] does, and shows a `watcher` each of its instructions.
    pub fn watch(
        &self,
        image: &Image,
        invocation: &Invocation,
        watcher: Option<&mut Watcher>,
    ) -> Result<Execution, Error> {
        let mut streams = self.0.borrow_mut();
        let console = Console::new(&mut streams, invocation.limits.output_bytes);
        let mut process = Process::new(image, invocation, console)?;
        let end = match process.run(watcher) {
            Halt::Ended(end) => end,
            Halt::Failed(error) => return Err(error),
            Halt::Fault(_) => unreachable!("the process turns a fault into an ending"),
        };
        let counters = process.words(&image.counters).collect();
        let watched = invocation.watched.iter().flat_map(|range| process.words(range)).collect();
        let [stdout, stderr] = process.console.captured;
        Ok(Execution { end, stdout, stderr, counters, watched })
    }
}

impl Executor for Emulator<'_> {
    fn run(&self, image: &Image, invocation: &Invocation) -> Result<Execution, Error> {
        self.watch(image, invocation, None)
    }
}
