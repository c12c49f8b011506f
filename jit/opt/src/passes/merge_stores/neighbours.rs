//! Stores that lie side by side become one wider store, if the wider value is there to be had.
//!
//! It is when they store constants; when they store the bytes of one value, as
//! `p[0] = v; p[1] = v >> 8;` does; and when they store what neighbouring loads have read.

use super::significant;
use crate::analysis::{Aliases, Location, ModRef};
use crate::passes::Context;
use crate::passes::support::rearranged::{Bytes, Home, Tracer, Whole};
use crate::passes::support::surgery::discard;
use ir::*;

/// How many stores a load is compared with, to learn whether they may all wait until after it.
const MOST_OVERTAKEN: usize = 16;

struct PlainStore {
    store: Value,
    value: Value,
    location: Location,
}

/// What a group of stores leaves in memory.
enum Stored {
    Constant(u64),
    Bytes(Whole),
}

pub fn run(function: &mut Function, context: &Context) {
    let mut runs = Vec::new();
    let is_store = |&it: &Value| matches!(function[it].op, Op::Store { .. });
    let crowded = |&block: &Block| function.instructions(block).filter(is_store).nth(1).is_some();
    let blocks: Vec<Block> = function.blocks().filter(crowded).collect();
    if blocks.is_empty() {
        return;
    }
    let aliases = context.aliases(function, &flow::Cfg::new(function));
    for block in blocks {
        runs.extend(runs_in(function, context, &aliases, block));
    }
    for run in runs {
        combine(function, context, &aliases, run);
    }
}

/// The runs of stores into one object that could all be made where the last of them is.
fn runs_in(
    function: &Function,
    context: &Context,
    aliases: &Aliases,
    block: Block,
) -> Vec<Vec<PlainStore>> {
    let mut in_order: Vec<Value> = significant(function, context, block).collect();
    in_order.reverse();
    let (mut runs, mut run) = (Vec::new(), Vec::<PlainStore>::new());
    for instruction in in_order {
        let store = PlainStore::of(function, instruction);
        let goes_on = match (&store, &function[instruction].op) {
            (Some(store), _) => run.last().is_some_and(|last| {
                last.location.address.distance_to(&store.location.address).is_some()
                    && function[last.store].origin.cause == function[instruction].origin.cause
            }),
            (None, Op::Load { access, .. }) if access.is_plain() && run.len() <= MOST_OVERTAKEN => {
                run.iter().all(|it| {
                    aliases.may_touch(function, instruction, &it.location, ModRef::READ).is_none()
                })
            }
            _ => false,
        };
        if !goes_on {
            runs.push(std::mem::take(&mut run));
        }
        run.extend(store);
    }
    runs.push(run);
    runs.retain(|run| run.len() > 1);
    runs
}

impl PlainStore {
    fn of(function: &Function, store: Value) -> Option<PlainStore> {
        let Op::Store { value, ref access, .. } = function[store].op else { return None };
        let is_bits = function[value].ty.is_integer() || function.as_int(value).is_some();
        let location =
            Location::written_by(function, store).filter(|_| access.is_plain() && is_bits)?;
        Some(PlainStore { store, value, location })
    }

    fn start(&self) -> i64 {
        self.location.address.offset
    }

    fn end(&self) -> i64 {
        self.start().wrapping_add(self.location.size().unwrap_or(0))
    }
}

fn combine(function: &mut Function, context: &Context, aliases: &Aliases, run: Vec<PlainStore>) {
    let order: Vec<Value> = run.iter().map(|it| it.store).collect();
    let mut ranked: Vec<(usize, PlainStore)> = run.into_iter().enumerate().collect();
    ranked.sort_by_key(|it| it.1.start());
    let (ranks, run): (Vec<usize>, Vec<PlainStore>) = ranked.into_iter().unzip();
    if run.windows(2).any(|pair| pair[0].end() > pair[1].start()) {
        return;
    }
    let mut at = 0;
    while at < run.len() {
        let mut counts = (2..=(run.len() - at).min(8)).rev();
        let widest = counts
            .find_map(|count| Some((count, stored(function, aliases, &run[at..at + count])?)));
        let Some((count, (ty, stored))) = widest else {
            at += 1;
            continue;
        };
        let first = run[at].store;
        context.passed(function, first, |it| {
            format!("{count} neighbouring stores, from {it} on, become one")
        });
        let last = order[*ranks[at..at + count].iter().max().expect("a group has stores")];
        let (origin, address) = (function[first].origin.clone(), function[first].op.operands()[0]);
        let mut builder = Builder { function, position: Position::Before(last), origin };
        let value = match stored {
            Stored::Constant(bits) => builder.function.int(ty, bits as i64),
            Stored::Bytes(whole) => whole.build(&mut builder),
        };
        builder.store(address, value, Access::default());
        for it in &run[at..at + count] {
            discard(function, context.unit, it.store);
        }
        at += count;
    }
}

/// The one value that `group`, in order of address, amounts to.
fn stored(function: &Function, aliases: &Aliases, group: &[PlainStore]) -> Option<(Type, Stored)> {
    let start = group[0].start();
    let ty = Type::integer_of(group[group.len() - 1].end().wrapping_sub(start) as u64)?;
    if group.windows(2).any(|pair| pair[0].end() != pair[1].start()) {
        return None;
    }
    let placed = |it: &PlainStore| {
        Some(
            function[it.value].ty.unsigned(function.as_int(it.value)?)
                << (8 * (it.start() - start)),
        )
    };
    if let Some(bits) = group.iter().map(placed).sum() {
        return Some((ty, Stored::Constant(bits)));
    }
    let mut tracer = Tracer::new(function);
    let bytes: Bytes = group.iter().flat_map(|it| tracer.bytes_of(it.value)).collect();
    let whole = Whole::of(function, aliases, &bytes)?;
    let saves = matches!(whole.home, Home::Value(..)) || tracer.is_private(None);
    saves.then_some((ty, Stored::Bytes(whole)))
}
