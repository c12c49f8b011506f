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
mod licm;
mod loop_idiom;
mod mem2reg;
mod merge_stores;
mod pipeline;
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
mod support;
mod tail_call;
mod tail_recursion;
mod ub_fold;
mod widen;

pub use driver::{PassRun, optimize, optimize_next};
pub use remarks::RemarkRecord;

use crate::analysis::{Aliases, Summary, UnitSummary};
use base::flags::Flags;
use ir::Function;
use ir::flow::Cfg;
use program::UnitInProgress;
use remarks::Remarks;

/// What a pass may consult while it works on one function.
pub struct Context<'a> {
    /// The function being worked on is absent from it.
    program: &'a UnitInProgress,
    unit: &'a UnitSummary,
    flags: &'a Flags,
    remarks: &'a Remarks<'a>,
}

impl<'a> Context<'a> {
    fn new(program: &'a UnitInProgress, flags: &'a Flags, remarks: &'a Remarks<'a>) -> Context<'a> {
        Context { program, unit: &program.unit, flags, remarks }
    }

    fn aliases(&self, function: &Function, cfg: &Cfg) -> Aliases<'a> {
        Aliases::new(function, cfg, self.unit, self.flags)
    }
}
