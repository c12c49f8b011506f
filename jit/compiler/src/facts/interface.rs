//! Where a function's arguments and results travel, and what its constants hold.

use super::premises;
use crate::compile::LinkedProgram;
use base::measurement::{Argument, ArgumentKind, Cargo, Carrier, FunctionFacts, ListedConstant};
use ir::link::{DefinitionKind, Entity, Linker};
use ir::{Call, Cargoes, Op, Parameter, Passing, Signature, Type};
use rustc_hash::FxHashSet;
use x64::{Decoded, MachineFunction, Opcode, Operand};

const FOR_ARGUMENTS: [&str; 6] = ["rdi", "rsi", "rdx", "rcx", "r8", "r9"];
const FOR_RESULTS: [&str; 2] = ["rax", "rdx"];
const VECTORS: usize = 8;

pub fn add_to(
    facts: &mut FunctionFacts,
    program: &LinkedProgram,
    machine: &MachineFunction,
    listing: &[Decoded],
) {
    let (function, module) = (&machine.ir, &program.modules[machine.unit]);
    let own = module.cargoes.get(&function.symbol);
    facts.arguments = parameters(&function.signature, own);
    for (argument, &value) in facts.arguments.iter_mut().zip(function.parameters()) {
        argument.name = function[value].name.as_ref().map(ToString::to_string);
    }
    facts.results = carriers(results(&function.signature, own));
    facts.constants = constants(machine, &program.linker);

    let mut after_barriers = premises::after_barriers(function);
    for (listed, decoded) in facts.listing.iter_mut().zip(listing) {
        let inst = &machine.insts[decoded.index];
        listed.premises = premises::of(function, module, inst, &mut after_barriers);
        match (inst.opcode, inst.source.map(|it| &function[it].op)) {
            (Opcode::Ret, _) => listed.carries.clone_from(&facts.results),
            (Opcode::Call | Opcode::TailCall, Some(Op::Call(call))) => {
                let theirs = function.as_symbol(call.callee).and_then(|it| module.cargoes.get(&it));
                listed.carries = passed_by(call, theirs);
                listed.receives = results(&call.signature, theirs);
            }
            // The back end's own call, of `memcpy` or its kin, whose arguments are at least this wide.
            _ => listed.carries = inst.handed_over().map(|it| in_register(it, 4)).collect(),
        }
    }
}

fn in_register(name: impl ToString, bytes: u64) -> Carrier {
    Carrier { register: Some(name.to_string()), bytes, ..Carrier::default() }
}

fn carriers(values: Vec<Argument>) -> Vec<Carrier> {
    values.into_iter().map(|it| it.carrier).collect()
}

fn passed_by(call: &Call, cargoes: Option<&Cargoes>) -> Vec<Carrier> {
    let mut carriers = carriers(parameters(&call.signature, cargoes));
    // A variadic function is told how many vector registers it has been given.
    carriers.extend(call.signature.variadic.then(|| in_register("rax", 1)));
    carriers
}

fn parameters(signature: &Signature, cargoes: Option<&Cargoes>) -> Vec<Argument> {
    let cargoes = cargoes.map_or(&[][..], |it| &it.parameters);
    let mut arguments = described(signature.parameters.iter().copied(), &FOR_ARGUMENTS, cargoes);
    for (argument, offset) in arguments.iter_mut().zip(x64::places_on_stack(signature)) {
        argument.carrier.offset = offset;
    }
    arguments
}

fn results(signature: &Signature, cargoes: Option<&Cargoes>) -> Vec<Argument> {
    let cargoes = cargoes.map_or(&[][..], |it| &it.results);
    described(signature.results.iter().map(|&ty| ty.into()), &FOR_RESULTS, cargoes)
}

fn described(
    values: impl Iterator<Item = Parameter>,
    integers: &[&str],
    cargoes: &[Cargo],
) -> Vec<Argument> {
    let (mut integers, mut vectors) = (integers.iter(), 0..VECTORS);
    let describe = |(index, Parameter { ty, passing }): (usize, Parameter)| {
        let cargo = cargoes.get(index).cloned().unwrap_or_default();
        let (kind, bytes) = match (passing, ty) {
            (Passing::ByValue(layout), _) => (ArgumentKind::Record, layout.size),
            (Passing::NoAlias | Passing::Result(_), _) => (ArgumentKind::SolePointer, 8),
            (_, Type::Ptr) => (ArgumentKind::Pointer, 8),
            (_, Type::F80) => (ArgumentKind::Real, 10),
            _ if ty.is_float() => (ArgumentKind::Real, ty.bytes()),
            _ if matches!(cargo, Cargo::Narrow { .. }) => (ArgumentKind::NarrowInteger, ty.bytes()),
            _ => (ArgumentKind::Integer, ty.bytes()),
        };
        let register = match ty {
            _ if kind == ArgumentKind::Record || ty == Type::F80 => None,
            Type::F32 | Type::F64 => vectors.next().map(|it| format!("xmm{it}")),
            _ => integers.next().map(|it| it.to_string()),
        };
        Argument { name: None, kind, carrier: Carrier { register, offset: None, bytes, cargo } }
    };
    values.enumerate().map(describe).collect()
}

/// Those that its code names, and those that they point to. Jump tables are listed apart.
fn constants(machine: &MachineFunction, linker: &Linker) -> Vec<ListedConstant> {
    let named = machine.insts.iter().flat_map(|it| &it.operands).filter_map(Operand::entity);
    let mut waiting: Vec<Entity> = named.collect();
    let mut seen: FxHashSet<Entity> = machine.jump_tables().collect();
    let mut constants = Vec::new();
    while let Some(entity) = waiting.pop() {
        let DefinitionKind::Data { object, unit } = &linker[entity].kind else { continue };
        let is_listed = object.constant && object.layout.size <= ListedConstant::MOST_BYTES;
        let Some(contents) = object.contents.as_ref().filter(|_| is_listed && seen.insert(entity))
        else {
            continue;
        };
        let mut addresses = Vec::new();
        for address in &contents.addresses {
            let target = linker.resolve(*unit, address.symbol);
            addresses.push((address.offset, linker[target].name.to_string(), address.addend));
            waiting.push(target);
        }
        let bytes = contents.first_bytes(object.layout.size as usize);
        constants.push(ListedConstant { name: linker[entity].name.to_string(), bytes, addresses });
    }
    constants
}
