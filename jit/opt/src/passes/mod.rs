//! The optimizer: one file a pass, and a [`driver`] that runs them as [`pipeline`] lists them.
//!
//! A pass may assume valid IR in which every block is reachable, and nothing else. In particular
//! it may not assume that any other pass has run: learners switch passes off and reorder them.

mod annotation_remarks;
mod builtins;
mod dce;
mod dead_guards;
mod dead_loops;
mod dead_objects;
mod dead_symbols;
mod driver;
mod dse;
mod fold;
mod globals;
mod gvn;
mod if_convert;
mod infer_effects;
mod inline;
mod jump_threading;
mod keep_variables;
mod library_calls;
mod licm;
mod loop_bounds;
mod loop_idiom;
mod mem2reg;
mod merge_loads;
mod merge_stores;
mod pipeline;
pub mod plugin;
mod pre;
mod program;
mod promote;
mod ranges;
mod remarks;
mod return_slot;
mod rotate;
mod sccp;
mod simplify_cfg;
mod sink;
mod sroa;
mod strength_reduce;
mod support;
mod switch_table;
mod tail_call;
mod tail_recursion;
mod ub_fold;
mod unroll;
mod widen;

pub use driver::{PassRun, optimize, optimize_next};
pub use remarks::RemarkRecord;

use crate::analysis::{Aliases, Summary, UnitSummary};
use base::PassId;
use base::flags::Flags;
use ir::Function;
use ir::flow::Cfg;
use program::UnitInProgress;
use remarks::Remarks;
use std::cell::Cell;

/// What a pass may consult while it works on one function.
pub struct Context<'a> {
    /// The function being worked on is absent from it.
    program: &'a UnitInProgress,
    unit: &'a UnitSummary,
    flags: &'a Flags,
    remarks: &'a Remarks<'a>,
    /// The passes that have had their turn, and the rest.
    schedule: (&'a [PassId], &'a [PassId]),
    /// Whether the pass has put off some work, and so must run again even if nothing has changed.
    has_put_off: Cell<bool>,
}

impl<'a> Context<'a> {
    fn new(program: &'a UnitInProgress, flags: &'a Flags, remarks: &'a Remarks<'a>) -> Context<'a> {
        let (schedule, has_put_off) = Default::default();
        Context { program, unit: &program.unit, flags, remarks, schedule, has_put_off }
    }

    fn has_run(&self, pass: PassId) -> bool {
        self.schedule.0.contains(&pass)
    }

    /// Whether `pass` has its first turn still to come, for work that is better done after it.
    fn awaits(&self, pass: PassId) -> bool {
        let is_ahead = !self.has_run(pass) && self.schedule.1.contains(&pass);
        self.has_put_off.set(self.has_put_off.get() || is_ahead);
        is_ahead
    }

    fn aliases(&self, function: &Function, cfg: &Cfg) -> Aliases<'a> {
        Aliases::new(function, cfg, self.unit, self.flags)
    }
}
