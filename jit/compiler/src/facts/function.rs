//! The facts about one function.

use super::loops::SourceLoops;
use super::{Counts, expressions, interface, variables};
use crate::compile::LinkedProgram;
use base::measurement::{FunctionFacts, ListedInstruction, LoopFacts};
use base::source::SourceMap;
use ir::{Cause, Op};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use x64::{Decoded, Inst, MachineFunction, Opcode, Operand};

/// What can be said without running the function. Every count is zero.
pub fn static_facts(
    machine: &MachineFunction,
    listing: &[Decoded],
    sources: &SourceMap,
) -> FunctionFacts {
    let place = sources.place(machine.ir.span);
    let frame = variables::slots(machine, sources);
    let list = |decoded: &Decoded| {
        let inst = &machine.insts[decoded.index];
        let [read, written] = expressions::accessed_by(&machine.ir, inst);
        ListedInstruction {
            label: decoded.label.clone(),
            text: decoded.text.clone(),
            bytes: decoded.bytes.iter().map(|byte| format!("{byte:02x}")).collect(),
            place: inst.source.map(|source| machine.ir[source].origin.own_place(sources)),
            reads: decoded.reads,
            writes: decoded.writes,
            expression: read.or(written).map(|span| sources.quote(span)),
            hands_over: inst.handed_over().map(|register| register.to_string()).collect(),
            ..ListedInstruction::default()
        }
    };
    FunctionFacts {
        file: place.file,
        line: place.line,
        slots: frame.len() as u64,
        frame_bytes: machine.frame.bytes(),
        slot_bytes: frame.iter().map(|slot| slot.bytes).sum(),
        instructions: listing.iter().map(|decoded| decoded.text.clone()).collect(),
        frame,
        variables: variables::locations(machine, sources),
        listing: listing.iter().map(list).collect(),
        ..FunctionFacts::default()
    }
}

pub fn counted_facts(
    program: &LinkedProgram,
    index: usize,
    listing: &[Decoded],
    counts: &Counts,
    written: &expressions::Index,
    sources: &SourceMap,
) -> FunctionFacts {
    let machine = &program.functions[index];
    let ran: Vec<(&Inst, u64)> = machine
        .insts
        .iter()
        .enumerate()
        .map(|(at, inst)| (inst, counts.executions(index, at)))
        .collect();
    let mut facts = static_facts(machine, listing, sources);
    for (listed, decoded) in facts.listing.iter_mut().zip(listing) {
        listed.executions = ran[decoded.index].1;
    }
    interface::add_to(&mut facts, program, machine, listing);
    let traffic = || facts.listing.iter().map(|listed| traffic(listed, listed.executions));
    let insts = listing.iter().map(|decoded| &machine.insts[decoded.index]);

    let named = machine.insts.iter().flat_map(|inst| &inst.operands).filter_map(Operand::entity);
    facts.references = named.map(|entity| program.linker[entity].name.to_string()).collect();
    facts.calls = counts.entries(index);
    facts.executed = facts.listing.iter().map(|listed| listed.executions).sum();
    facts.loads = traffic().map(|[loads, _]| loads).sum();
    facts.stores = traffic().map(|[_, stores]| stores).sum();
    facts.expressions = expressions::facts(machine, insts.clone().zip(traffic()), written, sources);
    facts.callees = callees(program, &ran, counts.indirect_calls(index));
    let stored = listing.iter().filter(|decoded| decoded.writes);
    facts.stored_bytes = stored.map(|decoded| decoded.width * ran[decoded.index].1).sum();
    for (at, bytes) in counts.lengths(index).filter(|&(at, _)| ran[at].1 > 0) {
        if let Operand::Function(callee) = machine.insts[at].operands[0] {
            let total =
                facts.block_bytes.entry(program.linker[callee].name.to_string()).or_default();
            *total = total.saturating_add(bytes);
        }
    }
    facts.auto_init_bytes = auto_init_bytes(machine, &ran);
    facts.loops = loops(machine, &ran, insts.zip(&mut facts.listing), sources);
    facts
}

/// The loads and the stores of running an instruction so many times.
fn traffic(listed: &ListedInstruction, executions: u64) -> [u64; 2] {
    [listed.reads, listed.writes].map(|does| executions * u64::from(does))
}

fn callees(
    program: &LinkedProgram,
    ran: &[(&Inst, u64)],
    indirect: impl Iterator<Item = (ir::link::Entity, u64)>,
) -> BTreeMap<String, u64> {
    let direct = ran.iter().filter_map(|&(inst, times)| match inst.operands.first() {
        Some(&Operand::Function(callee)) => Some((callee, times)),
        _ => None,
    });
    let mut callees = BTreeMap::new();
    for (callee, times) in direct.chain(indirect).filter(|call| call.1 > 0) {
        *callees.entry(program.linker[callee].name.to_string()).or_default() += times;
    }
    callees
}

fn auto_init_bytes(machine: &MachineFunction, ran: &[(&Inst, u64)]) -> Option<u64> {
    let function = &machine.ir;
    let writes = |inst: &Inst| {
        inst.opcode == Opcode::Call || inst.address().is_some_and(|to| to.written_by.is_some())
    };
    // One fill may take several stores, and they all run equally often.
    let fills: FxHashMap<_, u64> = ran
        .iter()
        .filter(|(inst, _)| writes(inst))
        .filter_map(|&(inst, times)| Some((inst.source?, times)))
        .collect();
    let initializing = fills
        .into_iter()
        .filter(|&(fill, times)| times > 0 && function[fill].origin.cause == Cause::AutoInit);
    initializing
        .map(|(fill, times)| match function[fill].op {
            Op::Store { value, .. } => Some(times * function[value].ty.bytes()),
            Op::MemSet { size, .. } | Op::MemCopy { size, .. } => {
                Some(times * function.as_int(size)? as u64)
            }
            _ => None,
        })
        .sum()
}

/// Also tells each line of the listing which loops it is in.
fn loops<'a>(
    machine: &MachineFunction,
    ran: &[(&Inst, u64)],
    listing: impl Iterator<Item = (&'a Inst, &'a mut ListedInstruction)>,
    sources: &SourceMap,
) -> Vec<LoopFacts> {
    let at_line = |&span| LoopFacts {
        line: sources.line(span),
        extent: Some(sources.extent(span)),
        ..LoopFacts::default()
    };
    let mut loops: Vec<LoopFacts> = machine.ir.loops.iter().map(at_line).collect();
    for &(inst, times) in ran {
        if let Opcode::Iteration(number) = inst.opcode {
            loops[number as usize].iterations += times;
        }
    }
    let source_loops = SourceLoops::new(&machine.ir);
    for (inst, listed) in listing {
        for membership in source_loops.containing(inst) {
            let facts = &mut loops[membership.number];
            let within_iterations = if membership.in_test {
                listed.executions.min(facts.iterations)
            } else {
                listed.executions
            };
            let ([loads, stores], within) =
                (traffic(listed, listed.executions), traffic(listed, within_iterations));
            facts.executed += listed.executions;
            facts.loads += loads;
            facts.stores += stores;
            facts.loads_per_iteration += within[0] as f64;
            facts.stores_per_iteration += within[1] as f64;
            listed.loops.push(membership.number as u32 + 1);
        }
    }
    for facts in &mut loops {
        facts.loads_per_iteration /= facts.iterations.max(1) as f64;
        facts.stores_per_iteration /= facts.iterations.max(1) as f64;
    }
    loops
}
