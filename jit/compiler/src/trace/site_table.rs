//! What a recording knows of the program before it runs: its listings, and which variables each
//! instruction has in registers.

use super::objects::Objects;
use crate::executable::Executable;
use crate::facts::{SourceLoops, keys};
use crate::replay::{ObjectId, RecordedFunction, RecordedSite, Recording};
use base::measurement::Place;
use base::source::SourceMap;
use x64::{Decoded, Disassembler, MachineFunction, Opcode};

/// What one instruction does, as far as following variables goes.
pub struct Effects {
    /// Registers by their numbers, with the variables that they hold before it and after it.
    pub reads: Vec<(usize, ObjectId)>,
    pub results: Vec<(usize, ObjectId)>,
    /// The destination and the source of a copy between registers.
    pub copies: Option<[usize; 2]>,
    /// Whether it only brings a value from memory into a register.
    pub is_plain_load: bool,
    pub is_call: bool,
    /// Whether its accesses count as loads and stores.
    pub is_counted: bool,
}

/// Fills in the functions and the sites of `recording`, and gives the effects of each site.
pub fn describe(
    executable: &Executable,
    sources: &SourceMap,
    objects: &mut Objects,
    recording: &mut Recording,
) -> Vec<Effects> {
    let Executable { program, image, .. } = executable;
    let (mut disassembler, mut effects) = (Disassembler::new(image, &program.linker), Vec::new());
    for (number, key) in keys(program, sources).into_iter().enumerate() {
        let machine = &program.functions[number];
        let listing = disassembler.function(machine, &image.functions[number]);
        let first = recording.sites.len() as u32;
        recording.functions.push(RecordedFunction {
            key,
            sites: first..first + listing.len() as u32,
            registers: 0,
            frame: objects.frames[number].clone(),
            frame_bytes: machine.frame.bytes(),
        });
        effects.extend(listing.iter().map(|it| effects_of(machine, it, sources, objects)));
        recording.sites.extend(sites_of(machine, number as u32, listing, sources));
    }
    effects
}

fn effects_of(
    machine: &MachineFunction,
    decoded: &Decoded,
    sources: &SourceMap,
    objects: &mut Objects,
) -> Effects {
    let inst = &machine.insts[decoded.index];
    let is_call = matches!(inst.opcode, Opcode::Call | Opcode::TailCall);
    let (mut reads, mut results) = (Vec::new(), Vec::new());
    for held in &inst.variables {
        let entry = (held.register.index(), objects.variable(machine, held.variable, sources));
        // A call's result is not there until the callee has run.
        if !held.is_result {
            reads.push(entry);
        } else if !is_call {
            results.push(entry);
        }
    }
    let is_move = matches!(inst.opcode, Opcode::Mov | Opcode::MovZx(_) | Opcode::MovSx(_));
    Effects {
        reads,
        results,
        copies: inst.copied_registers().map(|both| both.map(|it| it.index())),
        is_plain_load: is_move && decoded.reads,
        is_call,
        is_counted: decoded.reads || decoded.writes,
    }
}

fn sites_of(
    machine: &MachineFunction,
    function: u32,
    listing: Vec<Decoded>,
    sources: &SourceMap,
) -> Vec<RecordedSite> {
    let loops = SourceLoops::new(&machine.ir);
    let places = places(machine, &listing, sources);
    let indices: Vec<usize> = listing.iter().map(|it| it.index).collect();
    let mut sites = Vec::new();
    for (Decoded { index, label, text, .. }, place) in listing.into_iter().zip(places) {
        let in_loop = loops.containing(&machine.insts[index]).last().map(|it| it.number as u32);
        sites.push(RecordedSite { function, label, text, place, in_loop, begins: Vec::new() });
    }
    for (index, inst) in machine.insts.iter().enumerate() {
        let Opcode::Iteration(number) = inst.opcode else { continue };
        // A marker takes no bytes. At the end of its block, the instruction before it stands for it.
        let next = indices.partition_point(|&it| it < index);
        let is_in_block = |line: &usize| {
            indices.get(*line).is_some_and(|&it| machine.insts[it].block == inst.block)
        };
        let line = [next, next.wrapping_sub(1)].into_iter().find(is_in_block).unwrap_or(next);
        if let Some(site) = sites.get_mut(line) {
            site.begins.push(number);
        }
    }
    sites
}

/// An instruction that no line asked for goes with the one before it or, after a label, the next. So does
/// a jump of the compiler's that only joins two blocks.
fn places(machine: &MachineFunction, listing: &[Decoded], sources: &SourceMap) -> Vec<Place> {
    let own = |it: &Decoded| {
        let inst = &machine.insts[it.index];
        let only_joins = inst.opcode == Opcode::Jump && it.label.is_none();
        inst.source.filter(|_| !only_joins).map(|it| machine.ir[it].origin.span)
    };
    let (mut span, mut places) = (machine.ir.span, Vec::new());
    for (line, decoded) in listing.iter().enumerate() {
        let looked_at =
            if decoded.label.is_some() { &listing[line..] } else { &listing[line..=line] };
        span = looked_at.iter().find_map(own).unwrap_or(span);
        places.push(sources.place(span));
    }
    places
}
