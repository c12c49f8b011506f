//! Loop-invariant code motion.
//!
//! An instruction whose operands are defined outside the loop moves to the preheader on two
//! conditions. It must give the same result every time: nothing in the loop may write the bytes it
//! reads. And running it early must be safe: either it cannot fault, or the loop was sure to run it.
//!
//! Volatile and atomic accesses never move. Stores are for [`promote`](super::promote).

use super::Context;
use super::support::nest::LoopNest;
use super::support::surgery::{bottom, forget_flags, forget_restrictions};
use crate::analysis::{Aliases, Location, UnitSummary, effects};
use base::measurement::AliasReason;
use ir::flow::LoopId;
use ir::*;
use rustc_hash::FxHashSet;

/// A load is checked against every write in its loop. Past this many, the loop keeps its loads.
pub const MOST_WRITES: usize = 200;

enum HoistObstacle {
    Observable,
    Clobber(Value, AliasReason),
    TooManyWrites,
    MayFault,
}

/// What every candidate in one loop is checked against.
struct LoopBody {
    /// The instructions that may write memory.
    writers: Vec<Value>,
    /// Those that are sure to run once the loop has been entered.
    certain: FxHashSet<Value>,
}

pub fn run(function: &mut Function, context: &Context) {
    LoopNest::visit(function, |function, nest| hoist_from_loops(function, context, nest));
}

fn hoist_from_loops(function: &mut Function, context: &Context, nest: &LoopNest) {
    let aliases = context.aliases(function, &nest.cfg);
    for id in nest.innermost_first() {
        let instructions = nest.instructions(function, id);
        let mut writers = instructions.clone();
        writers.retain(|&instruction| effects(function, context.unit, instruction).memory.writes);
        let certain = nest.certain_instructions(function, context.unit, id).into_iter().collect();
        let body = LoopBody { writers, certain };
        // In this order an instruction's operands have had their chance to leave before it.
        for candidate in instructions {
            if !is_invariant(function, context, nest, id, candidate) {
                continue;
            }
            // An inlined call's promise covers a load only on the iterations that make it.
            if !body.certain.contains(&candidate) {
                forget_restrictions(function, candidate);
            }
            match obstacle(function, &aliases, &body, candidate) {
                None => hoist(function, context, &body, candidate, nest.preheader(id)),
                Some(obstacle) => explain(function, context, candidate, obstacle),
            }
        }
    }
}

/// Whether `instruction` computes a result from the same operands on every iteration.
fn is_invariant(
    function: &Function,
    context: &Context,
    nest: &LoopNest,
    id: LoopId,
    instruction: Value,
) -> bool {
    let effects = effects(function, context.unit, instruction);
    let is_own =
        function.block_of(instruction).is_some_and(|block| nest.loops.innermost(block) == Some(id));
    let op = &function[instruction].op;
    is_own
        && (effects.is_repeatable() || matches!(op, Op::Load { .. }))
        && op.operands().into_iter().all(|operand| nest.loops.is_invariant(function, id, operand))
}

fn obstacle(
    function: &Function,
    aliases: &Aliases,
    body: &LoopBody,
    candidate: Value,
) -> Option<HoistObstacle> {
    let effects = effects(function, aliases.unit, candidate);
    if effects.observable {
        return Some(HoistObstacle::Observable);
    }
    if effects.memory.reads {
        for &writer in body.writers.iter().take(MOST_WRITES) {
            if let Some(reason) = aliases.may_disturb(function, writer, candidate) {
                return Some(HoistObstacle::Clobber(writer, reason));
            }
        }
        if body.writers.len() > MOST_WRITES {
            return Some(HoistObstacle::TooManyWrites);
        }
    }
    if !can_run_early(function, aliases.unit, body, candidate) {
        return Some(HoistObstacle::MayFault);
    }
    None
}

fn can_run_early(
    function: &Function,
    unit: &UnitSummary,
    body: &LoopBody,
    candidate: Value,
) -> bool {
    let effects = effects(function, unit, candidate);
    let is_certain = body.certain.contains(&candidate);
    if effects.may_not_return {
        // Whatever the loop would have done first must not be lost to a call that spins.
        return is_certain && !may_follow_an_effect(function, unit, body, candidate);
    }
    if is_certain || !effects.may_fault {
        return true;
    }
    Location::read_by(function, candidate)
        .is_some_and(|read| read.is_dereferenceable(function, unit))
}

/// Only the instructions of its own block are looked at, so any other block counts as an effect.
fn may_follow_an_effect(
    function: &Function,
    unit: &UnitSummary,
    body: &LoopBody,
    call: Value,
) -> bool {
    let home = function.block_of(call);
    if body.certain.iter().any(|&instruction| function.block_of(instruction) != home) {
        return true;
    }
    let mut before =
        std::iter::successors(function.previous(call), |&later| function.previous(later));
    before.any(|instruction| effects(function, unit, instruction).observable)
}

fn hoist(
    function: &mut Function,
    context: &Context,
    body: &LoopBody,
    instruction: Value,
    preheader: Block,
) {
    context.passed(function, instruction, |text| match function[instruction].op {
        Op::Load { .. } => format!("{text} is loaded once, before the loop"),
        _ => format!("{text} is computed once, before the loop"),
    });
    // It may now run where the program would not have, and overflow there.
    if !body.certain.contains(&instruction) {
        forget_flags(function, instruction);
    }
    forget_restrictions(function, instruction);
    function.move_to(instruction, bottom(function, preheader));
}

fn explain(function: &Function, context: &Context, instruction: Value, obstacle: HoistObstacle) {
    context.missed(function, instruction, |text| {
        let why = match obstacle {
            HoistObstacle::Observable => "it is volatile or atomic".into(),
            HoistObstacle::Clobber(writer, reason) => {
                context.blocked_by(function, writer, "change", reason)
            }
            HoistObstacle::TooManyWrites => "the loop has too many stores to check".into(),
            HoistObstacle::MayFault => {
                "the loop may never reach it, and running it anyway could fault".into()
            }
        };
        format!("{text} stays in the loop: {why}")
    });
}
