//! A run on the emulator, followed one instruction at a time.
//!
//! `costs` finds what counters cannot: how deep the `stack` went, and what missed a simulated `cache`.
//! `steps` lists the run, with each access given the name of its object, and `recorder` keeps it
//! for a stepper. `convention` holds assembly to the rules of a call, and `conduct` a pass to the as-if rule.
//! Addresses on the emulator are
//! the same on every computer, and so is all of this. The program's stdin is empty.

mod cache;
pub mod conduct;
pub mod convention;
pub mod costs;
mod objects;
pub mod recorder;
mod register_log;
mod site_table;
mod stack;
pub mod steps;

use crate::compile::{Compilation, LinkedProgram};
use crate::executable::Executable;
use crate::facts::{self, Counts};
use crate::replay::REGISTERS;
use base::{Error, Measurement};
use emulator::{Attention, Emulator, Moment, PROGRAM_START, Streams};
use iced_x86::{Decoder, FlowControl, InstructionInfoFactory, OpAccess, Register, UsedMemory};
use rustc_hash::FxHashMap;
use stack::Stacks;
use std::ops::ControlFlow;
use x64::{Disassembler, Execution};

/// How many instructions of a run are listed or recorded.
const MOST_STEPS: u64 = 2_000_000;

/// One instruction of the program.
struct Site {
    /// Its function's place in the program, and its own in that function's listing and instructions.
    function: usize,
    line: usize,
    index: usize,
    flow: FlowControl,
    operands: Vec<UsedMemory>,
    /// A bit for each register that it reads or writes, and for each that it writes.
    used: u32,
    written: u32,
}

/// One load or store, those of `push`, `pop`, `call` and `ret` included.
#[derive(Clone, Copy)]
struct Access {
    address: u64,
    bytes: u64,
    reads: bool,
    writes: bool,
}

impl Site {
    fn accesses(&self, moment: Moment) -> impl Iterator<Item = Access> {
        self.operands.iter().filter_map(move |used| {
            let address =
                used.virtual_address(0, |register, _, _| Some(moment.register(register)))?;
            let reads = !matches!(used.access(), OpAccess::Write | OpAccess::CondWrite);
            let writes = !matches!(used.access(), OpAccess::Read | OpAccess::CondRead);
            Some(Access { address, bytes: used.memory_size().size() as u64, reads, writes })
        })
    }
}

/// `executable` must have no counters. `visit` is shown each instruction before it runs.
fn follow(
    compilation: &Compilation,
    executable: &Executable,
    mut visit: impl FnMut(&Site, Moment, &Stacks) -> ControlFlow<()>,
) -> Result<Execution, Error> {
    let Executable { program, image, .. } = executable;
    let (sites, mut stacks) = (sites(program, image), Stacks::default());
    let mut watcher = |moment: Moment| {
        // What is not there is a stub on the way to the library.
        let Some(site) = sites.get(&moment.offset()) else {
            return ControlFlow::Continue(Attention::Withheld);
        };
        let frame_bytes = program.functions[site.function].frame.bytes();
        stacks.follow(site, frame_bytes, moment.register(Register::RSP));
        visit(site, moment, &stacks).map_continue(|()| Attention::Paid)
    };
    let mut stdin = std::io::empty();
    let emulator = Emulator::new(Streams { stdin: &mut stdin, outputs: None });
    emulator.watch(image, &executable.invocation(compilation), Some(&mut watcher))
}

/// By their offsets in the image.
fn sites(program: &LinkedProgram, image: &x64::Image) -> FxHashMap<u64, Site> {
    let (mut disassembler, mut information) =
        (Disassembler::new(image, &program.linker), InstructionInfoFactory::new());
    let mut sites = FxHashMap::default();
    for (function, (machine, placed)) in program.functions.iter().zip(&image.functions).enumerate()
    {
        for (line, decoded) in disassembler.function(machine, placed).into_iter().enumerate() {
            let offset = u64::from(placed.offsets[decoded.index]);
            let instruction =
                Decoder::with_ip(64, &decoded.bytes, PROGRAM_START + offset, 0).decode();
            let information = information.info(&instruction);
            let (mut used, mut written) = (0, 0);
            for it in information.used_registers() {
                used |= bit_of(it.register());
                if !matches!(it.access(), OpAccess::Read | OpAccess::CondRead) {
                    written |= bit_of(it.register());
                }
            }
            let mut operands = information.used_memory().to_vec();
            operands.retain(|it| !matches!(it.access(), OpAccess::None | OpAccess::NoMemAccess));
            sites.insert(
                offset,
                Site {
                    function,
                    line,
                    index: decoded.index,
                    flow: instruction.flow_control(),
                    operands,
                    used,
                    written,
                },
            );
        }
    }
    sites
}

fn registers() -> [Register; REGISTERS] {
    std::array::from_fn(|it| {
        if it < 16 { Register::RAX + it as u32 } else { Register::XMM0 + (it as u32 - 16) }
    })
}

fn bit_of(register: Register) -> u32 {
    match register.full_register() {
        full if full.is_gpr() => 1 << full.number(),
        full if full.is_vector_register() => 1 << (16 + full.number()),
        _ => 0,
    }
}

/// A measurement that has only the ending and the output.
fn ending(
    execution: &Execution,
    executable: &Executable,
    compilation: &Compilation,
) -> Measurement {
    let counts = Counts::new(&executable.image, execution);
    let stop = facts::stop(&execution.end, executable.program, &counts, &compilation.sources);
    facts::with_ending(Measurement::default(), execution, stop)
}
