//! Which of the source's loops each machine instruction lies in.
//!
//! A source loop is found by the marker at the start of its body, and is the cycle in the final
//! control-flow graph around that marker, so whatever a pass hoisted or sank is outside it. Code on
//! the way out, such as the store in `if (found) { *at = i; break; }`, is on no cycle; it belongs to
//! the loop if it was written in the body and still runs only after the body has begun. That
//! rule also finds the code of an unrolled loop, which has a marker for each copy and no cycle.

use cranelift_entity::{EntitySet, SecondaryMap};
use ir::flow::{Cfg, Dominators, Loops};
use ir::{Block, Cause, Function, Op, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use x64::Inst;

#[derive(Clone, Copy)]
pub struct Membership {
    /// The loop's place in [`Function::loops`].
    pub number: usize,
    /// Part of a test that runs before the body, and so once more than the body does.
    pub in_test: bool,
}

pub struct SourceLoops<'a> {
    function: &'a Function,
    /// The loops whose cycle each block is on.
    cycles: SecondaryMap<Block, SmallVec<[Membership; 2]>>,
    /// The last of the markers that dominate the end of each block, and the one before each marker.
    last_marker: SecondaryMap<Block, Option<usize>>,
    /// The same for each instruction of a block that has markers of its own.
    marker_before: FxHashMap<Value, Option<usize>>,
    markers: Vec<IterationMarker>,
}

struct IterationMarker {
    number: usize,
    previous: Option<usize>,
}

impl<'a> SourceLoops<'a> {
    pub fn new(function: &'a Function) -> SourceLoops<'a> {
        let cfg = Cfg::new(function);
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        let mut found = SourceLoops {
            function,
            cycles: SecondaryMap::new(),
            last_marker: SecondaryMap::new(),
            marker_before: FxHashMap::default(),
            markers: Vec::new(),
        };
        // A loop that never repeats has no cycle of its own and sits in its parent's. The parent
        // comes first in the source, so the lowest number owns a cycle.
        let mut owners = FxHashMap::default();
        let mut begins_body = EntitySet::new();
        let mut copies = vec![0; function.loops.len()];
        for number in function.blocks().flat_map(|block| markers_in(function, block)) {
            copies[number] += 1;
        }
        for &block in cfg.reverse_postorder() {
            let inherited = dominators.parent(block).and_then(|parent| found.last_marker[parent]);
            found.last_marker[block] = inherited;
            if markers_in(function, block).next().is_none() {
                continue;
            }
            for instruction in function.instructions(block) {
                found.marker_before.insert(instruction, found.last_marker[block]);
                let Op::Iteration(number) = function[instruction].op else { continue };
                let number = number as usize;
                found.add_marker(block, number);
                if copies[number] > 1 {
                    continue;
                }
                begins_body.insert(block);
                if let Some(cycle) = loops.innermost(block) {
                    let owner = owners.entry(cycle).or_insert(number);
                    *owner = number.min(*owner);
                }
            }
        }
        for cycle in loops.innermost_first() {
            let Some(&number) = owners.get(&cycle) else { continue };
            let mut test = rustc_hash::FxHashSet::default();
            for &block in loops.blocks(cycle) {
                let is_own_body =
                    begins_body.contains(block) && loops.innermost(block) == Some(cycle);
                let follows_test = cfg.predecessors(block).iter().any(|from| test.contains(from));
                let in_test = (block == loops[cycle].header || follows_test) && !is_own_body;
                test.extend(in_test.then_some(block));
                found.cycles[block].push(Membership { number, in_test });
            }
        }
        found
    }

    /// Keeps only the markers of loops that enclose the new one, so chains are as short as nests.
    fn add_marker(&mut self, block: Block, number: usize) {
        let spans = &self.function.loops;
        let encloses = |&marker: &usize| {
            let outer = self.markers[marker].number;
            outer < number && spans[outer].contains(spans[number])
        };
        let previous = self.markers_from(self.last_marker[block]).find(encloses);
        self.last_marker[block] = Some(self.markers.len());
        self.markers.push(IterationMarker { number, previous });
    }

    fn markers_from(&self, last: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(last, |&marker| self.markers[marker].previous)
    }

    pub fn containing(&self, inst: &Inst) -> SmallVec<[Membership; 2]> {
        let mut memberships = self.cycles[inst.block].clone();
        // An access may have been folded into an instruction that was written somewhere else.
        let access = inst.address().and_then(|address| address.read_by.or(address.written_by));
        let Some(source) = access.or(inst.source) else { return memberships };
        let origin = &self.function[source].origin;
        if origin.cause == Cause::Promotion {
            return memberships;
        }
        let last = self.marker_before.get(&source).copied().unwrap_or(self.last_marker[inst.block]);
        for number in self.markers_from(last).map(|marker| self.markers[marker].number) {
            let was_written_inside = self.function.loops[number].contains(origin.outermost());
            if was_written_inside && memberships.iter().all(|known| known.number != number) {
                memberships.push(Membership { number, in_test: false });
            }
        }
        memberships.sort_by_key(|membership| membership.number);
        memberships
    }
}

fn markers_in(function: &Function, block: Block) -> impl Iterator<Item = usize> {
    function.instructions(block).filter_map(|instruction| match function[instruction].op {
        Op::Iteration(number) => Some(number as usize),
        _ => None,
    })
}
