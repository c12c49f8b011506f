//! What the source promises and demands of each instruction.

use base::measurement::Premise;
use ir::{Call, Function, Module, Op, Order, Purity, Value};
use opt::analysis::Builtin;
use rustc_hash::FxHashSet;
use x64::{Inst, Opcode};

/// The loads and stores that can be the first to run after a fence, or an `asm` that clobbers memory.
pub fn after_barriers(function: &Function) -> FxHashSet<Value> {
    let is_barrier = |&it: &Value| {
        matches!(function[it].op, Op::Fence(_) | Op::Barrier { clobbers_memory: true, .. })
    };
    let mut waiting: Vec<Value> = function.all_instructions().filter(is_barrier).collect();
    let (mut seen, mut accesses) = (FxHashSet::default(), FxHashSet::default());
    while let Some(instruction) = waiting.pop() {
        if !seen.insert(instruction) {
            continue;
        }
        match &function[instruction].op {
            Op::Load { .. } | Op::Store { .. } | Op::MemCopy { .. } | Op::MemSet { .. } => {
                accesses.insert(instruction);
            }
            op => {
                waiting.extend(function.next(instruction));
                waiting.extend(op.successors().into_iter().filter_map(|it| function.first(it)));
            }
        }
    }
    accesses
}

pub fn of(
    function: &Function,
    module: &Module,
    inst: &Inst,
    after_barriers: &mut FxHashSet<Value>,
) -> Vec<Premise> {
    let mut premises = Vec::new();
    let accesses = inst.address().map_or([None; 2], |it| [it.written_by, it.read_by]);
    // A block copy takes several instructions, and the barrier lies before the first.
    if accesses.iter().flatten().any(|it| after_barriers.remove(it)) {
        premises.push(Premise::FollowsBarrier);
    }
    match (inst.opcode, inst.source.map(|it| &function[it].op)) {
        (Opcode::Call | Opcode::TailCall, Some(Op::Call(call))) => {
            premises.extend(of_callee(function, module, call));
        }
        (_, Some(Op::Binary { nsw: true, .. })) => premises.push(Premise::NeverOverflows),
        _ => {}
    }
    if let Some(access) = accesses[0].or(accesses[1]) {
        premises.extend(of_access(function, access));
    }
    premises
}

fn of_callee(function: &Function, module: &Module, call: &Call) -> Option<Premise> {
    use Builtin::{Memcmp, Strchr, Strcmp, Strlen, Strncmp, Strrchr};
    let global = &module.symbols[function.as_symbol(call.callee)?];
    let attributes = global.attributes()?;
    let only_looks = !attributes.replaced
        && matches!(global.name.parse(), Ok(Memcmp | Strchr | Strcmp | Strlen | Strncmp | Strrchr));
    if attributes.no_return {
        Some(Premise::NeverReturns)
    } else {
        (only_looks || attributes.purity != Purity::default()).then_some(Premise::WritesNothing)
    }
}

fn of_access(function: &Function, instruction: Value) -> Vec<Premise> {
    let (is_volatile, order, tag) = match &function[instruction].op {
        Op::Load { access, .. } | Op::Store { access, .. } => {
            (access.volatile, access.atomic, access.tag.as_deref())
        }
        Op::AtomicUpdate { order, .. } | Op::CompareExchange { order, .. } => {
            (false, Some(*order), None)
        }
        _ => return Vec::new(),
    };
    let mut premises = Vec::new();
    if let Some(tag) = tag {
        let path = [&tag.scalar].into_iter().chain(&tag.members);
        premises.push(Premise::AccessesAs(path.map(ToString::to_string).collect()));
    }
    if is_volatile || order.is_some() {
        premises.push(Premise::Observable);
    }
    let op = &function[instruction].op;
    if matches!(order, Some(Order::Acquire | Order::AcqRel | Order::SeqCst))
        && !matches!(op, Op::Store { .. })
    {
        premises.push(Premise::Acquires);
    }
    if matches!(order, Some(Order::Release | Order::AcqRel | Order::SeqCst))
        && !matches!(op, Op::Load { .. })
    {
        premises.push(Premise::Releases);
    }
    premises
}
