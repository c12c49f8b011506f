//! The optimizer: one file a pass, and a driver that runs them as [`pipeline`] lists them.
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

pub use pipeline::{job_of, names};
pub use remarks::Record;

use crate::analysis::{Aliases, Cfg, Summary, Unit};
use crate::diagnostic::{Diagnostic, Result};
use crate::flags::Flags;
use crate::ir::{Function, Module, Symbol, verify};
use crate::source::SourceMap;
use pipeline::{Pass, Run};
use program::Program;
use remarks::Remarks;
use rustc_hash::FxHashMap;
use support::surgery::remove_unreachable_blocks;

/// What a pass may consult while it works on one function.
pub struct Context<'a> {
    /// The function being worked on is absent from it.
    program: &'a Program,
    unit: &'a Unit,
    flags: &'a Flags,
    remarks: &'a Remarks<'a>,
}

impl<'a> Context<'a> {
    fn new(program: &'a Program, flags: &'a Flags, remarks: &'a Remarks<'a>) -> Context<'a> {
        Context { program, unit: &program.unit, flags, remarks }
    }

    fn aliases(&self, function: &Function, cfg: &Cfg) -> Aliases<'a> {
        Aliases::new(function, cfg, self.unit, self.flags)
    }
}

/// A function as one pass left it, shown to whoever is watching the optimizer work.
pub struct Step<'a> {
    /// `None` before the first pass.
    pub pass: Option<&'static str>,
    /// How many steps have been counted, this one included.
    pub number: usize,
    pub function: &'a Function,
    pub unit: &'a Unit,
    /// What the pass said this time.
    pub remarks: &'a [Record],
}

impl<'a> Step<'a> {
    fn after(
        pass: &'static str,
        number: usize,
        function: &'a Function,
        unit: &'a Unit,
        remarks: &'a [Record],
    ) -> Step<'a> {
        Step { pass: Some(pass), number, function, unit, remarks }
    }
}

/// Runs the passes that `flags` ask for, and returns the remarks that they ask for.
pub fn optimize(
    module: &mut Module,
    flags: &Flags,
    sources: &SourceMap,
    watch: &mut dyn FnMut(Step),
) -> Result<Vec<Record>> {
    optimize_next(module, flags, sources, &mut 0, watch)
}

/// The same for one unit of several. `steps` counts the runs of a pass in all of them, so that a
/// limit on steps can stop the optimizer at any point of its work on a program.
pub fn optimize_next(
    module: &mut Module,
    flags: &Flags,
    sources: &SourceMap,
    steps: &mut usize,
    watch: &mut dyn FnMut(Step),
) -> Result<Vec<Record>> {
    let program = Program::take(module, flags);
    for function in program.bodies() {
        watch(Step { pass: None, number: *steps, function, unit: &program.unit, remarks: &[] });
    }
    let mut driver = Driver { program, flags, remarks: Remarks::new(flags, sources), steps, watch };
    let is_local = |pass: &Pass| !matches!(pass.run, Run::Program(_));
    let schedule = pipeline::schedule(flags);
    let outcome = schedule
        .chunk_by(|one, next| is_local(one) && is_local(next))
        .try_for_each(|stage| driver.run_stage(stage));
    let records = driver.remarks.finish(&driver.program);
    driver.program.restore(module);
    outcome.map(|()| records)
}

struct Driver<'a> {
    program: Program,
    flags: &'a Flags,
    remarks: Remarks<'a>,
    steps: &'a mut usize,
    watch: &'a mut dyn FnMut(Step),
}

impl Driver<'_> {
    /// Runs one pass over the whole unit, or several over each function in turn.
    fn run_stage(&mut self, stage: &[&Pass]) -> Result<()> {
        let Pass { name, run: Run::Program(run), .. } = stage[0] else {
            let order = self.program.callees_first();
            return order.into_iter().try_for_each(|symbol| self.run_on(symbol, stage));
        };
        if !self.may_run(name) {
            return Ok(());
        }
        let said = self.begin(name);
        run(&mut self.program, self.flags, &self.remarks);
        let records = self.remarks.records.borrow();
        for function in self.program.bodies() {
            let own = records[said..].iter().filter(|it| it.function == function.symbol);
            let remarks = &own.cloned().collect::<Vec<_>>();
            (self.watch)(Step::after(name, *self.steps, function, &self.program.unit, remarks));
            verify_after(name, function, &self.program.unit, self.flags)?;
        }
        Ok(())
    }

    fn run_on(&mut self, symbol: Symbol, stage: &[&Pass]) -> Result<()> {
        let mut function = self.program.functions[symbol].take().expect("it has a body");
        let outcome = self.run_passes(&mut function, stage);
        self.program.functions[symbol] = Some(function);
        outcome
    }

    fn run_passes(&mut self, function: &mut Function, stage: &[&Pass]) -> Result<()> {
        // `longjmp` comes back along an edge that the graph does not show.
        let is_off_limits = self.program.calls_returns_twice(function);
        remove_unreachable_blocks(function);
        // The revision in which each pass last found nothing to do.
        let mut idle = FxHashMap::default();
        for &&Pass { name, ref run, .. } in stage {
            if !self.may_run(name) {
                continue;
            }
            let (said, revision) = (self.begin(name), function.revision());
            let context = Context::new(&self.program, self.flags, &self.remarks);
            match run {
                _ if is_off_limits && name != "annotation-remarks" => {}
                _ if idle.insert(name, revision) == Some(revision) => {}
                Run::Function(run) => run(function, &context),
                Run::Summary(run) => {
                    if let Some(summary) = run(function, &context) {
                        self.program.unit.set_summary(function.symbol, summary);
                    }
                }
                Run::Program(_) => unreachable!("it is a stage of its own"),
            }
            if function.revision() != revision {
                remove_unreachable_blocks(function);
                verify_after(name, function, &self.program.unit, self.flags)?;
            }
            let remarks = &self.remarks.records.borrow()[said..];
            (self.watch)(Step::after(name, *self.steps, function, &self.program.unit, remarks));
        }
        Ok(())
    }

    /// Counts a step, unless it would pass the limit.
    fn may_run(&mut self, pass: &str) -> bool {
        if pipeline::is_required(pass) {
            return true;
        }
        let may_run = self.flags.step_limit.is_none_or(|limit| *self.steps < limit);
        *self.steps += usize::from(may_run);
        may_run
    }

    /// Announces a pass, and returns how many remarks came before it.
    fn begin(&self, pass: &'static str) -> usize {
        self.remarks.begin(pass);
        self.remarks.records.borrow().len()
    }
}

fn verify_after(pass: &str, function: &Function, unit: &Unit, flags: &Flags) -> Result<()> {
    if !flags.verify {
        return Ok(());
    }
    verify::function(function, &unit.symbols).map_err(|fault| {
        let name = &unit.symbols[function.symbol].name;
        Diagnostic::error(function.span, format!("the pass `{pass}` broke `{name}`: {fault}"))
            .help("this is a bug in asif")
    })
}
