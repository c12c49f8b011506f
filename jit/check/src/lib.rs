//! The abstract machine: runs a program as the standard describes it, and stops at the first thing
//! that the standard leaves undefined.
//!
//! It interprets the IR before any pass has touched it, helped by the [`Annotation`]s that the
//! front end leaves only for it. `machine` steps through the instructions, by `shortcuts`
//! where it can. Every access to `memory` goes through `access`, which asks `effective_type`, `restrict`,
//! `races`, `purity` and `iterators` in turn. `requirements` has the rules that belong to no access.
//! Most of the C `library` is itself C, and is checked like the program that calls it. A `guest` may also
//! call functions of its host's.
//!
//! A run is deterministic, and speaks only for the path that it took.
//!
//! [`Annotation`]: ir::Annotation
#![cfg_attr(not(test), deny(clippy::disallowed_methods, clippy::disallowed_types))]

mod access;
mod arithmetic;
mod audit;
mod calls;
mod effective_type;
mod float;
mod guest;
mod halt;
mod iterators;
mod jumps;
mod library;
mod machine;
mod memory;
mod program;
mod purity;
mod races;
mod requirements;
mod restrict;
mod routine;
mod scalar;
mod sequencing;
mod shadow;
mod shortcuts;
mod signals;
mod strides;
mod threads;
mod variables;
mod variadic;

pub use guest::{Extension, Guest, HostCall, HostReply};

use base::Job;
use base::checking::Checked;
use base::diagnostic::Result;
use base::source::SourceMap;
use ir::{Cause, Module};
use machine::Machine;
use memory::Memory;
use program::LoadedProgram;
use std::io::Read;

const TOO_MANY_STATICS: &str = "the static objects take more memory than the machine can watch";

/// Runs the annotated, unoptimized `modules` of `job`, with `input` for stdin.
pub fn run(
    mut modules: Vec<Module>,
    job: &Job,
    sources: &mut SourceMap,
    input: &mut dyn Read,
) -> Result<Checked> {
    for function in modules.iter_mut().flat_map(|module| &mut module.functions) {
        function.remove_caused_by(Cause::AutoInit);
    }
    let library = library::translate(&modules, &job.flags, sources);
    let mut memory = Memory::new(job.limits.memory_bytes);
    let Some(program) = LoadedProgram::load(&modules, &library, sources, &mut memory)? else {
        return Ok(Checked::too_large(TOO_MANY_STATICS));
    };
    Ok(Machine::new(&program, memory, job, input).run())
}
