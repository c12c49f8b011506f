//! How much of the two programs the runs have tried.

use super::arithmetic::condition_of;
use super::linking::Linked;
use super::trace::Trace;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Coverage {
    pub runs: usize,
    /// For the emitted code and for the answer.
    decisions: [BTreeSet<(usize, bool)>; 2],
    /// Where the emitted code's jump tables have led.
    cases: BTreeSet<usize>,
}

impl Coverage {
    pub fn add(&mut self, traces: &[Trace; 2]) {
        self.runs += 1;
        self.cases.extend(&traces[0].cases);
        for (decisions, trace) in self.decisions.iter_mut().zip(traces) {
            decisions.extend(&trace.decisions);
        }
    }

    /// How many tests of each program have not gone both ways.
    pub fn untried(&self, programs: [&Linked; 2]) -> [usize; 2] {
        [0, 1].map(|side| {
            let instructions = programs[side].program.instructions.iter().enumerate();
            let tests = instructions.filter(|it| condition_of(&it.1.mnemonic).is_some());
            let has_gone = |at, way| self.decisions[side].contains(&(at, way));
            tests.filter(|&(at, _)| !has_gone(at, true) || !has_gone(at, false)).count()
        })
    }

    pub fn has_every_case(&self, emitted: &Linked) -> bool {
        emitted.cases.is_subset(&self.cases)
    }
}
