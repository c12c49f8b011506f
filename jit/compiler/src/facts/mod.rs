//! From machine code and its counters to a [`Measurement`].
//!
//! A count of loads is the executions of each instruction times what its decoded bytes do. The
//! instruction's origin then says which expression and which loop that belongs to.

mod counts;
mod expressions;
mod function;
mod interface;
mod loops;
mod premises;
mod statics;
mod variables;

pub use counts::Counts;
pub use function::static_facts;
pub use loops::SourceLoops;

use crate::compile::LinkedProgram;
use base::measurement::{Measurement, Status, Stop, StopCause};
use base::source::SourceMap;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use x64::{Disassembler, Image, MachineFunction};
use x64::{End, Execution};

/// All but how the program ended. `plain` is the program without counters, which is what the
/// listings show.
pub fn measurement(
    program: &LinkedProgram,
    plain: &Image,
    counts: &Counts,
    sources: &SourceMap,
) -> Measurement {
    let mut disassembler = Disassembler::new(plain, &program.linker);
    let written = expressions::Index::new(&program.written);
    let mut functions = BTreeMap::new();
    for (index, (machine, key)) in program.functions.iter().zip(keys(program, sources)).enumerate()
    {
        let listing = disassembler.function(machine, &plain.functions[index]);
        let mut facts =
            function::counted_facts(program, index, &listing, counts, &written, sources);
        facts.jump_tables = disassembler.jump_tables(machine, &plain.functions[index]);
        functions.insert(key, facts);
    }

    let mut seen = FxHashSet::default();
    let removed = program.written.iter().map(|written| written.name.to_string());
    let removed_functions =
        removed.filter(|name| !functions.contains_key(name) && seen.insert(name.clone())).collect();
    Measurement {
        status: Status::NotRun,
        functions,
        statics: statics::facts(&program.modules),
        removed_functions,
        ..Measurement::default()
    }
}

/// Adds what a run printed, and how it ended.
pub fn with_ending(facts: Measurement, execution: &Execution, stop: Option<Stop>) -> Measurement {
    let (status, exit_code) = match execution.end {
        End::Exited(code) => (Status::Exited, Some(code)),
        End::Stopped { cause: StopCause::Timeout, .. } => (Status::Timeout, None),
        End::Stopped { cause: StopCause::OutputLimit, .. } => (Status::Limit, None),
        End::Stopped { .. } => (Status::Signal, None),
    };
    Measurement {
        status,
        exit_code,
        stop,
        stdout: String::from_utf8_lossy(&execution.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&execution.stderr).into_owned(),
        ..facts
    }
}

/// What a measurement calls each of the program's functions.
pub fn keys(
    LinkedProgram { functions, linker, .. }: &LinkedProgram,
    sources: &SourceMap,
) -> Vec<String> {
    let mut seen = FxHashSet::default();
    let key = |machine: &MachineFunction| {
        let name = &linker[machine.entity].name;
        let is_first = seen.insert(name);
        if linker.exported(name).map_or(is_first, |owner| owner == machine.entity) {
            name.to_string()
        } else {
            format!("{name}@{}", sources.files[machine.ir.span.file].name)
        }
    };
    functions.iter().map(key).collect()
}

pub fn stop(
    end: &End,
    program: &LinkedProgram,
    counts: &Counts,
    sources: &SourceMap,
) -> Option<Stop> {
    let End::Stopped { cause, message, .. } = end else { return None };
    let place = counts.fault.map(|(function, index)| {
        let function = &program.functions[function];
        let inst = &function.insts[index];
        let culprit = inst.address().and_then(|address| address.read_by).or(inst.source);
        sources.place(culprit.map_or(function.ir.span, |culprit| function.ir[culprit].origin.span))
    });
    Some(Stop { cause: *cause, message: message.clone(), place })
}
