//! A run on the emulator, followed one instruction at a time.
//!
//! `costs` finds what counters cannot: how deep the `stack` went, and what missed a simulated `cache`.
//! `steps` lists the run, with each access given the name of its object. Addresses on the emulator are
//! the same on every computer, and so is all of this. The program's stdin is empty.

mod cache;
pub mod costs;
mod objects;
mod stack;
pub mod steps;

use crate::compile::{Compilation, LinkedProgram};
use crate::executable::Executable;
use base::Error;
use emulator::{Emulator, Moment, PROGRAM_START, Streams};
use iced_x86::{Decoder, InstructionInfoFactory, OpAccess, Register, UsedMemory};
use rustc_hash::FxHashMap;
use stack::Stacks;
use std::ops::ControlFlow;
use x64::{Disassembler, Execution};

/// One instruction of the program.
struct Site {
    /// Its function's place in the program, and its own in that function's listing and instructions.
    function: usize,
    line: usize,
    index: usize,
    operands: Vec<UsedMemory>,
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
        let Some(site) = sites.get(&moment.offset()) else { return ControlFlow::Continue(()) };
        let frame_bytes = program.functions[site.function].frame.bytes();
        stacks.follow(site, frame_bytes, moment.register(Register::RSP));
        visit(site, moment, &stacks)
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
            let mut operands = information.info(&instruction).used_memory().to_vec();
            operands.retain(|it| !matches!(it.access(), OpAccess::None | OpAccess::NoMemAccess));
            sites.insert(offset, Site { function, line, index: decoded.index, operands });
        }
    }
    sites
}
