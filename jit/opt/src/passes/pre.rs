//! Partial redundancy elimination, for loads.
//!
//! When a load at a join is known from every predecessor but one, it moves into that one and a phi
//! takes its place. No path gains a load, because the path that keeps it was about to make it.
//!
//! The top of a loop is such a join. In `*sum += t[i]` the store at the end of one iteration gives
//! the next its `*sum`, even though the store itself must stay.
//!
//! It declines when two paths lack the value, when the one that does is the way round a loop, and
//! when a call before the load might not return.

use super::Context;
use super::gvn::as_variable;
use super::support::surgery::{bottom, edge_block};
use crate::analysis::*;
use ir::flow::Cfg;
use ir::*;

const MOST_PREDECESSORS: usize = 8;

/// How the loaded value arrives from one predecessor.
struct Arrival {
    from: Block,
    /// The load's address in that predecessor's terms.
    address: Address,
    sources: Option<Vec<Provider>>,
}

pub fn run(function: &mut Function, context: &Context) {
    let cfg = Cfg::new(function);
    let aliases = context.aliases(function, &cfg);
    for &block in cfg.reverse_postorder() {
        if !(2..=MOST_PREDECESSORS).contains(&function.predecessors(block).len()) {
            continue;
        }
        let certain = function
            .instructions(block)
            .take_while(|&it| !effects(function, context.unit, it).may_not_return);
        let loads = certain
            .filter(|&it| matches!(&function[it].op, Op::Load { access, .. } if access.is_plain()));
        for load in loads.collect::<Vec<_>>() {
            if let Some(arrivals) = arrivals(function, &cfg, &aliases, block, load) {
                let outcome = if arrivals.iter().any(|it| cfg.closes_cycle(it.from, block)) {
                    "before the loop: each iteration passes its value to the next"
                } else {
                    "on a path where its value is not yet known"
                };
                context.passed(function, load, |it| format!("{it} is loaded only {outcome}"));
                replace(function, context, block, load, &arrivals);
            }
        }
    }
}

fn arrivals(
    function: &Function,
    cfg: &Cfg,
    aliases: &Aliases,
    block: Block,
    load: Value,
) -> Option<Vec<Arrival>> {
    let mut location = Location::read_by(function, load)?;
    location.access.restrictions.clear();
    let is_local = |value| function.block_of(value) == Some(block);
    if location.address.operands().any(|it| is_local(it) && !matches!(function[it].op, Op::Phi(_)))
    {
        return None;
    }
    let ty = function[load].ty;
    let search = |location| DependenceSearch {
        function,
        cfg,
        aliases,
        asker: None,
        ty,
        location,
        budget: BUDGET,
    };
    if !matches!(search(location.clone()).scan(function.previous(load)), Ok(None)) {
        return None;
    }
    let arrival = |&from: &Block| {
        let translate =
            |value| function.incoming(value, from).filter(|_| is_local(value)).unwrap_or(value);
        let address = location.address.substituted(function, translate);
        let translated = Location { address: address.clone(), ..location.clone() };
        Arrival {
            from,
            address,
            sources: search(translated).sources_before(function.terminator(from)).ok(),
        }
    };
    let arrivals: Vec<Arrival> = function.predecessors(block).iter().map(arrival).collect();
    let mut lacking = arrivals.iter().filter(|it| it.sources.is_none());
    let is_profitable = lacking.next().is_none_or(|it| !cfg.closes_cycle(it.from, block))
        && lacking.next().is_none();
    is_profitable.then_some(arrivals)
}

fn replace(
    function: &mut Function,
    context: &Context,
    block: Block,
    load: Value,
    arrivals: &[Arrival],
) {
    let Instruction { op, ty, origin, name, .. } = function[load].clone();
    let mut incoming = Vec::new();
    for Arrival { from, sources, .. } in arrivals {
        if let Some(sources) = sources {
            incoming.push((
                *from,
                as_variable(function, context.unit, sources, load).at_end_of(function, *from),
            ));
        }
    }
    if let Some(Arrival { from, address, .. }) = arrivals.iter().find(|it| it.sources.is_none()) {
        let edge = edge_block(function, *from, block);
        let access = Access { tag: op.access().and_then(|it| it.tag.clone()), ..Access::default() };
        let mut builder =
            Builder { position: bottom(function, edge), function, origin: origin.clone() };
        let address = address.build(&mut builder);
        incoming.push((edge, builder.load(ty, address, access)));
    }
    let first = function.first(block).expect("a block is never empty");
    let phi = function.insert(Position::Before(first), Op::Phi(incoming), ty, origin);
    if let Some(name) = name {
        function.set_name(phi, name);
    }
    function.replace(load, phi);
}
