//! A run as a list of its instructions, each with what it changed.

use super::objects::Objects;
use super::{Access, MOST_STEPS, Site, ending, follow, registers};
use crate::compile::Compilation;
use crate::executable::Executable;
use crate::replay::{REGISTERS, Time};
use base::measurement::{Place, Status};
use base::{Error, Host, Job};
use emulator::Moment;
use iced_x86::Register;
use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use x64::{Counting, Disassembler};

/// This is also JSON of `asif trace`, so a field is never renamed or removed.
#[derive(Serialize)]
pub struct Step {
    /// Counted from 1 over the whole run.
    pub number: u64,
    pub function: String,
    pub place: Option<Place>,
    pub instruction: String,
    /// The registers that are different at the program's next instruction, with their new values.
    pub registers: BTreeMap<String, u64>,
    /// Without those of `push`, `pop`, `call` and `ret`.
    pub accesses: Vec<NamedAccess>,
}

#[derive(Serialize)]
pub struct NamedAccess {
    pub address: u64,
    /// A variable, or a block of the heap by its number.
    pub object: Option<String>,
    pub offset: u64,
    /// The bytes that were loaded, and those that were stored.
    pub loaded: Option<Vec<u8>>,
    pub stored: Option<Vec<u8>>,
}

#[derive(Serialize)]
pub struct TracedEnd {
    /// It is `limit` for a run of more than [`MOST_STEPS`].
    pub status: Status,
    pub exit_code: Option<i32>,
    pub stop: Option<String>,
    pub executed: u64,
    pub stdout: String,
}

/// A step that has begun, and is finished when the next one does.
struct Pending {
    step: Step,
    registers: [u64; REGISTERS],
    accesses: Vec<Access>,
}

/// Compiles and runs `job`, and gives `show` each step, or each one of the function `only`.
pub fn trace(
    job: &Job,
    host: &dyn Host,
    only: Option<&str>,
    show: &mut dyn FnMut(Step) -> ControlFlow<()>,
) -> Result<TracedEnd, Error> {
    let mut compilation = Compilation::new(job, host);
    let program = compilation.program().map_err(|error| compilation.failure(&error))?;
    let executable =
        Executable::new(&program, Counting::Off).map_err(|error| compilation.failure(&error))?;
    let name = |function: usize| program.linker[program.functions[function].entity].name.as_str();
    if let Some(only) =
        only.filter(|&it| (0..program.functions.len()).all(|function| name(function) != it))
    {
        return Err(Error::NoSuchFunction(format!(
            "the compiled program has no function `{only}`"
        )));
    }
    let mut disassembler = Disassembler::new(&executable.image, &program.linker);
    let listings: Vec<_> = program
        .functions
        .iter()
        .zip(&executable.image.functions)
        .map(|it| disassembler.function(it.0, it.1))
        .collect();
    let mut objects = Objects::new(&executable, &compilation.sources);
    let (mut pending, mut executed) = (None::<Pending>, 0);
    let execution = follow(&compilation, &executable, |site, moment, stacks| {
        if let Some(earlier) = pending.take() {
            show(earlier.finish(moment))?;
        }
        for &event in &moment.journal.heap {
            objects.notice(event, executed as Time);
        }
        if executed == MOST_STEPS {
            return ControlFlow::Break(());
        }
        executed += 1;
        let (machine, decoded) =
            (&program.functions[site.function], &listings[site.function][site.line]);
        if only.is_some_and(|it| it != name(site.function)) {
            return ControlFlow::Continue(());
        }
        let accesses = counted_accesses(site, moment, decoded.reads || decoded.writes);
        let named = |it: &Access| {
            let holder = objects.holding(it.address, stacks);
            let loaded = it.reads.then(|| moment.bytes(it.address, it.bytes)).flatten();
            NamedAccess {
                address: it.address,
                object: holder.as_ref().map(|holder| objects.name(holder.id)),
                offset: holder.map_or(0, |holder| it.address - holder.extent.start),
                loaded,
                stored: None,
            }
        };
        let step = Step {
            number: executed,
            function: name(site.function).into(),
            place: machine.insts[site.index]
                .source
                .map(|it| machine.ir[it].origin.own_place(&compilation.sources)),
            instruction: decoded.text.clone(),
            registers: BTreeMap::new(),
            accesses: accesses.iter().map(named).collect(),
        };
        pending =
            Some(Pending { step, registers: registers().map(|it| moment.register(it)), accesses });
        ControlFlow::Continue(())
    })?;
    let is_cut = executed == MOST_STEPS && pending.is_none();
    let _ = pending.map(|last| show(last.step));
    let ending = ending(&execution, &executable, &compilation);
    let too_long = || format!("only the first {MOST_STEPS} instructions are followed");
    Ok(TracedEnd {
        status: if is_cut { Status::Limit } else { ending.status },
        stop: is_cut.then(too_long).or(ending.stop.map(|it| it.message)),
        exit_code: ending.exit_code,
        stdout: ending.stdout,
        executed,
    })
}

fn counted_accesses(site: &Site, moment: Moment, is_counted: bool) -> Vec<Access> {
    site.accesses(moment).filter(|_| is_counted).collect()
}

impl Pending {
    fn finish(self, after: Moment) -> Step {
        let Pending { mut step, registers: before, accesses } = self;
        // The next instruction may be another thread's.
        if let Some(own) = after.of_thread_at(before[Register::RSP.number()]) {
            for (register, before) in registers().into_iter().zip(before) {
                if own.register(register) != before {
                    step.registers
                        .insert(format!("{register:?}").to_lowercase(), own.register(register));
                }
            }
        }
        for (named, access) in step.accesses.iter_mut().zip(accesses).filter(|it| it.1.writes) {
            named.stored = after.bytes(access.address, access.bytes);
        }
        step
    }
}
