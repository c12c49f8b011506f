//! Compiles a job twice: once to its machine code, and once more while watching one function.
//! Handles are given out in the same order both times, so a block of one is a block of the other.

use super::anatomy::*;
use crate::compile::{Compilation, LinkedProgram};
use crate::facts::{self, static_facts};
use crate::views::{data, frame, passes};
use base::Host;
use base::diagnostic::Result;
use base::source::SourceMap;
use base::{Error, Job};
use ir::flow::Cfg;
use ir::print::Printer;
use ir::{Function, Module, Op, Symbol, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};
use x64::{Counting, Decoded, Disassembler, Image, MachineFunction, Opcode};

/// Dissects the function with this key or, if there is none, the first that the optimizer kept. The
/// job need not be a whole program.
pub fn dissect(
    job: &Job,
    host: &dyn Host,
    key: Option<&str>,
) -> std::result::Result<Anatomy, Error> {
    let mut compilation = Compilation::new(job, host);
    anatomy(&mut compilation, key).map_err(|error| compilation.failure(&error))
}

/// A function as it was written, and where to find it in either compilation.
struct DefinedFunction {
    entry: Entry,
    unit: usize,
    symbol: Symbol,
    /// Its index among the program's machine functions.
    machine: Option<usize>,
}

fn anatomy(compilation: &mut Compilation, key: Option<&str>) -> Result<Anatomy> {
    let program = compilation.program()?;
    let mut watched = Compilation::new(compilation.job, compilation.host);
    let mut modules = watched.translate()?;
    let sources = &compilation.sources;
    let candidates = candidates(&modules, &program, sources);
    let chosen = (candidates.iter().find(|it| Some(it.entry.key.as_str()) == key))
        .or_else(|| candidates.iter().min_by_key(|it| it.entry.is_deleted));
    let chosen = chosen.map(|&DefinedFunction { ref entry, unit, symbol, machine }| -> Result<_> {
        let module = &mut modules[unit];
        let story = passes::stories(module, &[symbol], compilation)?.remove(0);
        let optimized = module.functions.iter().find(|function| function.symbol == symbol);
        let code = optimized
            .zip(machine)
            .map(|(function, index)| code(function, &module.symbols, &program, index, sources));
        Ok(Specimen { entry: entry.clone(), story, code: code.transpose()? })
    });
    Ok(Anatomy {
        chosen: chosen.transpose()?,
        functions: candidates.into_iter().map(|candidate| candidate.entry).collect(),
        statics: program.modules.iter().flat_map(|it| data::statics(it, sources)).collect(),
        warnings: compilation.messages(),
    })
}

fn candidates(
    modules: &[Module],
    program: &LinkedProgram,
    sources: &SourceMap,
) -> Vec<DefinedFunction> {
    let keys = facts::keys(program, sources);
    let machines: FxHashMap<_, _> =
        program.functions.iter().zip(0..).map(|(it, at)| ((it.unit, it.ir.symbol), at)).collect();
    let mut taken: FxHashSet<String> = keys.iter().cloned().collect();
    let mut candidates = Vec::new();
    for (unit, module) in modules.iter().enumerate() {
        for &Function { symbol, span, .. } in &module.functions {
            let machine: Option<usize> = machines.get(&(unit, symbol)).copied();
            let name = || module.symbols[symbol].name.to_string();
            let key = machine.map_or_else(name, |index| keys[index].clone());
            if machine.is_some() || !sources.files[span.file].built_in && taken.insert(name()) {
                let entry =
                    Entry { key, place: sources.place(span), is_deleted: machine.is_none() };
                candidates.push(DefinedFunction { entry, unit, symbol, machine });
            }
        }
    }
    candidates
}

fn code(
    function: &Function,
    symbols: &Symbols,
    program: &LinkedProgram,
    index: usize,
    sources: &SourceMap,
) -> Result<Code> {
    let machine = &program.functions[index];
    let image = Image::assemble(&program.functions, &program.linker, Counting::Off)?;
    let mut disassembler = Disassembler::new(&image, &program.linker);
    let listing = disassembler.function(machine, &image.functions[index]);
    let mut facts = static_facts(machine, &listing, sources);
    facts.jump_tables = disassembler.jump_tables(machine, &image.functions[index]);
    let blocks = blocks(function, symbols, starts(machine, &listing), sources);
    Ok(Code { blocks, frame: frame::cells(machine, &facts.frame), facts })
}

fn blocks(
    function: &Function,
    symbols: &Symbols,
    mut starts: FxHashMap<ir::Block, Vec<usize>>,
    sources: &SourceMap,
) -> Vec<Block> {
    let (printer, cfg) = (Printer::new(function, symbols), Cfg::new(function));
    let line = |instruction| Line {
        text: printer.instruction(instruction),
        place: Some(sources.place(function[instruction].origin.span)),
    };
    let order = cfg.reverse_postorder();
    let indices: FxHashMap<_, usize> = order.iter().copied().zip(0..).collect();
    let block =
        |&block: &ir::Block| {
            let exits =
                targets(&function[function.terminator(block)].op).into_iter().map(|(to, when)| {
                    Exit { to: indices[&to], when, closes_loop: cfg.closes_cycle(block, to) }
                });
            Block {
                name: printer.block_name(block).to_owned(),
                lines: function.instructions(block).map(line).collect(),
                exits: exits.collect(),
                starts: starts.remove(&block).unwrap_or_default(),
            }
        };
    order.iter().map(block).collect()
}

fn targets(terminator: &Op) -> Vec<(ir::Block, String)> {
    match terminator {
        Op::Jump(target) => vec![(*target, String::new())],
        Op::Branch { then, otherwise, .. } => {
            vec![(*then, "true".into()), (*otherwise, "false".into())]
        }
        Op::Switch { cases, default, .. } => {
            let cases = cases.iter().map(|(case, target)| (*target, case.to_string()));
            cases.chain([(*default, "default".into())]).collect()
        }
        _ => Vec::new(),
    }
}

/// A short block that returns may have been copied to each place that jumped to it.
fn starts(machine: &MachineFunction, listing: &[Decoded]) -> FxHashMap<ir::Block, Vec<usize>> {
    let (mut starts, mut current) = (FxHashMap::<_, Vec<_>>::default(), None);
    for (at, decoded) in listing.iter().enumerate() {
        let inst = &machine.insts[decoded.index];
        if current != Some(inst.block) {
            starts.entry(inst.block).or_default().push(at);
        }
        current = (inst.opcode != Opcode::Ret).then_some(inst.block);
    }
    starts
}
