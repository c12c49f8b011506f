//! The abstract machine: runs a program as the standard describes it, and stops at the first thing
//! that the standard leaves undefined.
//!
//! It interprets the IR before any pass has touched it, helped by the [`Annotation`]s that the
//! front end leaves only for it. `machine` steps through the instructions. Every access to
//! `memory` goes through `access`, which asks `effective_type`, `restrict` and `races` in turn.
//! Most of the C `library` is itself C, and is checked like the program that calls it.
//!
//! A run is deterministic, and speaks only for the path that it took.
//!
//! [`Annotation`]: crate::ir::Annotation

mod access;
mod arithmetic;
mod audit;
mod calls;
mod effective_type;
mod float;
mod halt;
mod library;
mod machine;
mod memory;
mod program;
mod races;
pub mod report;
mod restrict;
mod routine;
mod scalar;
mod shadow;
mod threads;
mod variables;

use crate::compile::Compilation;
use crate::flags::{AutoInit, Flags};
use crate::ir::Cause;
use crate::{Error, Job};
use machine::Machine;
use memory::Memory;
use program::Program;
use report::Checked;
use std::io::{self, Read};

/// Runs `job` on the abstract machine. The program reads this process's stdin, and its output is
/// captured. The optimization level makes no difference, but `-fwrapv` and `-fno-strict-aliasing`
/// give a meaning to what they name.
pub fn check(job: &Job) -> Result<Checked, Error> {
    check_with_input(job, &mut io::stdin())
}

pub fn check_with_input(job: &Job, input: &mut dyn Read) -> Result<Checked, Error> {
    // Automatic initialization makes an uninitialized read harmless, but does not make it right.
    let flags = Flags { checking: true, auto_init: AutoInit::Uninitialized, ..job.flags.clone() };
    let job = Job { flags, ..job.clone() };
    let mut compilation = Compilation::new(&job);
    let mut modules = compilation.translate().map_err(|error| compilation.failure(&error))?;
    for function in modules.iter_mut().flat_map(|module| &mut module.functions) {
        function.remove_caused_by(Cause::AutoInit);
    }
    let library = library::translate(&modules, &job.flags, &mut compilation.sources);
    let mut memory = Memory::new(job.limits.memory_bytes);
    let program = Program::load(&modules, &library, &compilation.sources, &mut memory)
        .map_err(|error| compilation.failure(&error))?;
    Ok(Machine::new(&program, memory, &job, input).run())
}
