//! Sinking: computing a value only on the branch that uses it.
//!
//! An instruction moves into a successor that has no other way in and dominates every use. It then
//! runs less often or just as often, on the same operands. A load moves only if nothing that it
//! passes may write its bytes. Within a block, the load in `*p += x` sinks to its store, so that one
//! instruction can do both.
//!
//! Nothing with an effect moves, and nothing moves into a loop.

use super::Context;
use super::support::surgery::{edge_block, forget_restrictions, top};
use crate::analysis::{Aliases, Location, ModRef, effects};
use cranelift_entity::SecondaryMap;
use ir::flow::{Cfg, Dominators};
use ir::*;

/// How many branches one instruction may sink past, and how many writes a load may.
const FURTHEST: u8 = 4;
const MOST_WRITES: usize = 16;

pub fn run(function: &mut Function, context: &Context) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let aliases = context.aliases(function, &cfg);
    let mut moves = SecondaryMap::<Value, u8>::new();
    for store in function.all_instructions().collect::<Vec<_>>() {
        gather_update(function, context, &aliases, store);
    }
    for &block in cfg.reverse_postorder() {
        let Op::Branch { .. } = function[function.terminator(block)].op else { continue };
        let mut writers = Vec::new();
        for instruction in function.instructions_backwards(block).collect::<Vec<_>>() {
            let effects = effects(function, context.unit, instruction);
            if effects.memory.writes {
                writers.push(instruction);
            }
            let can_move =
                effects.is_repeatable() && !effects.may_not_return && moves[instruction] < FURTHEST;
            if !can_move
                || effects.memory.reads && is_disturbed(function, &aliases, &writers, instruction)
            {
                continue;
            }
            let Some(target) =
                destination(function, &cfg, &dominators, block, instruction, effects.may_fault)
            else {
                continue;
            };
            context.passed(function, instruction, |it| {
                format!("{it} is moved to the only branch that uses it")
            });
            forget_restrictions(function, instruction);
            function.move_to(instruction, top(function, target));
            moves[instruction] += 1;
        }
    }
}

fn gather_update(
    function: &mut Function,
    context: &Context,
    aliases: &Aliases,
    store: Value,
) -> Option<()> {
    let Op::Store { address, value: update, .. } = function[store].op else { return None };
    let Op::Binary { lhs: load, .. } = function[update].op else { return None };
    let is_update = matches!(&function[load].op,
        Op::Load { address: read, access } if *read == address && access.is_plain());
    if !is_update || function.use_count(load) > 1 || function.use_count(update) > 1 {
        return None;
    }
    let earlier = std::iter::successors(function.previous(store), |&it| function.previous(it));
    let mut writers: Vec<Value> = earlier.take(MOST_WRITES).collect();
    writers.truncate(writers.iter().position(|&it| it == load)?);
    writers.retain(|&it| effects(function, context.unit, it).memory.writes);
    if writers.is_empty() || is_disturbed(function, aliases, &writers, load) {
        return None;
    }
    context.passed(function, load, |it| format!("the load of {it} is moved next to its store"));
    forget_restrictions(function, load);
    function.move_to(load, Position::Before(store));
    function.move_to(update, Position::Before(store));
    Some(())
}

/// Types prove nothing here: a later store may give allocated memory a new one (C17 6.5p6).
fn is_disturbed(function: &Function, aliases: &Aliases, writers: &[Value], reader: Value) -> bool {
    let read = Location::read_by(function, reader).map(Location::untagged);
    let disturbs = |&writer: &Value| match &read {
        Some(read) => aliases.may_touch(function, writer, read, ModRef::WRITE).is_some(),
        None => aliases.may_disturb(function, writer, reader).is_some(),
    };
    writers.len() > MOST_WRITES || writers.iter().any(disturbs)
}

/// The successor that needs `instruction` when the other does not. A costly instruction that only
/// a phi needs is given a block of its own on the way there.
fn destination(
    function: &mut Function,
    cfg: &Cfg,
    dominators: &Dominators,
    block: Block,
    instruction: Value,
    is_costly: bool,
) -> Option<Block> {
    let users = function.users(instruction);
    let sites: Vec<Block> =
        users.iter().flat_map(|&user| function.use_sites(user, instruction)).collect();
    if let (&[phi], &[site], true) = (&users[..], &sites[..], is_costly)
        && site == block
        && let Op::Phi(_) = function[phi].op
    {
        let join = function.block_of(phi).filter(|&join| !cfg.closes_cycle(block, join))?;
        return Some(edge_block(function, block, join));
    }
    let covers = |&next: &Block| {
        function.predecessors(next).len() == 1
            && sites.iter().all(|&site| site == next || dominators.dominates(next, site))
    };
    function.successors(block).into_iter().find(covers).filter(|_| !sites.is_empty())
}
