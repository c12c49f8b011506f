//! Which registers carry a function's arguments and results, and how much of each matters.

use base::measurement::{Argument, ArgumentKind, Carrier};
use ir::{Function, Op, Parameter, Passing, Type};
use x64::{Inst, Opcode};

const FOR_ARGUMENTS: [&str; 6] = ["rdi", "rsi", "rdx", "rcx", "r8", "r9"];
const FOR_RESULTS: [&str; 2] = ["rax", "rdx"];
const VECTORS: usize = 8;

/// `narrow` tells the parameters that the source declares smaller than the `int` that they arrive as.
pub fn arguments(function: &Function, narrow: &[bool]) -> Vec<Argument> {
    let parameters = &function.signature.parameters;
    let describe = |(index, carrier): (usize, Carrier)| Argument {
        name: function[function.parameters()[index]].name.as_ref().map(ToString::to_string),
        kind: match parameters[index] {
            Parameter { passing: Passing::NoAlias | Passing::Result(_), .. } => {
                ArgumentKind::SolePointer
            }
            Parameter { ty: Type::Ptr, .. } => ArgumentKind::Pointer,
            Parameter { ty, .. } if ty.is_float() => ArgumentKind::Real,
            _ if narrow.get(index) == Some(&true) => ArgumentKind::NarrowInteger,
            _ => ArgumentKind::Integer,
        },
        carrier,
    };
    carriers(parameters.iter().copied(), &FOR_ARGUMENTS)
        .into_iter()
        .enumerate()
        .map(describe)
        .collect()
}

/// What a call passes, or a return gives back.
pub fn carried_by(function: &Function, inst: &Inst) -> Vec<Carrier> {
    match (inst.opcode, inst.source.map(|it| &function[it].op)) {
        (Opcode::Ret, _) => results(function),
        (Opcode::Call | Opcode::TailCall, Some(Op::Call(call))) => {
            let mut carriers = carriers(call.signature.parameters.iter().copied(), &FOR_ARGUMENTS);
            // A variadic function is told how many vector registers it has been given.
            carriers.extend(
                call.signature.variadic.then(|| Carrier { register: Some("rax".into()), bytes: 1 }),
            );
            carriers
        }
        // The back end's own call, of `memcpy` or its kin, whose arguments are at least this wide.
        _ => inst
            .handed_over()
            .map(|it| Carrier { register: Some(it.to_string()), bytes: 4 })
            .collect(),
    }
}

pub fn results(function: &Function) -> Vec<Carrier> {
    carriers(function.signature.results.iter().map(|&ty| ty.into()), &FOR_RESULTS)
}

fn carriers(values: impl Iterator<Item = Parameter>, integers: &[&str]) -> Vec<Carrier> {
    let (mut integers, mut vectors) = (integers.iter(), 0..VECTORS);
    let carrier = |Parameter { ty, passing }| {
        let register = match ty {
            _ if matches!(passing, Passing::ByValue(_)) || ty == Type::F80 => None,
            Type::F32 | Type::F64 => vectors.next().map(|it| format!("xmm{it}")),
            _ => integers.next().map(|it| it.to_string()),
        };
        let bytes = if matches!(passing, Passing::ByValue(_)) { 0 } else { ty.bytes() as u8 };
        Carrier { register, bytes }
    };
    values.map(carrier).collect()
}
