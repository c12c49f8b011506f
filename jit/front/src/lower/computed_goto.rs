//! `goto *address`, as a switch on the numbers that stand for labels' addresses.
//!
//! The jumps share that switch where they can. Otherwise an interpreter with a jump at the end of
//! each handler would have an edge from every handler to every other.

use super::function::Lowering;
use super::statement::Cleanup;
use crate::typed::{Expression, LabelId, Moment};
use base::source::Span;
use ir::{Block, Op, Value};
use std::collections::BTreeMap;
use std::ops::Range;

impl Lowering<'_> {
    /// Tries the labels in the nearest scopes first, and unwinds further only if it is none of them.
    pub fn computed_goto(&mut self, address: &Expression, from: Moment) {
        let (value, span) = (self.value(address), address.span);
        self.auto_initialize_bypassed(from);
        let mut by_depth = BTreeMap::<_, Vec<_>>::new();
        for &label in &self.source.addressed_labels {
            by_depth.entry(self.depth_at(label)).or_default().push(label);
        }
        let mut pending = self.cleanups.len();
        let (outermost, last) = by_depth.pop_first().unwrap_or((pending, Vec::new()));
        for (depth, labels) in by_depth.into_iter().rev() {
            self.leave_scopes(depth..pending, span);
            self.switch_to(&labels, value, span);
            pending = depth;
        }
        self.leave_scopes(outermost..pending, span);
        let (dispatch, phi) = self.dispatch(last, span);
        self.function.add_incoming(phi, self.block, value);
        self.terminate(Op::Jump(dispatch), span);
    }

    /// As in gcc, the objects of those scopes end without their `cleanup` functions or destructors.
    fn leave_scopes(&mut self, pending: Range<usize>, span: Span) {
        let runs_code = |index: &usize| matches!(self.cleanups[*index].1, Cleanup::Evaluate);
        let silent: Vec<usize> = pending.rev().filter(|index| !runs_code(index)).collect();
        self.clean_up(silent.into_iter(), span);
    }

    /// The shared block that goes to one of `labels` or else traps, and its phi for the address.
    fn dispatch(&mut self, labels: Vec<LabelId>, span: Span) -> (Block, Value) {
        if let Some(&known) = self.dispatches.get(&labels) {
            return known;
        }
        let block = self.function.add_block("goto.dispatch");
        let current = std::mem::replace(&mut self.block, block);
        let phi = self.at(span).insert(Op::Phi(Vec::new()), ir::Type::I64);
        self.switch_to(&labels, phi, span);
        self.terminate_into(Op::Trap, current, span);
        self.dispatches.insert(labels, (block, phi));
        (block, phi)
    }

    /// Goes to whichever of `labels` has the address `value`, and carries on if none has.
    fn switch_to(&mut self, labels: &[LabelId], value: Value, span: Span) {
        let cases = labels.iter().map(|&label| (label.address(), self.label(label))).collect();
        let default = self.function.add_block("goto.next");
        self.terminate_into(Op::Switch { value, cases, default }, default, span);
    }
}
