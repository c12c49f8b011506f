//! Runs the schedule.
//!
//! Passes that work on one function at a time form a *stage*. Each function goes through a whole
//! stage before the next starts, callees first, so that the inliner copies code that is already
//! clean. A pass over the whole unit is a stage of its own.

use super::pipeline::{self, PassBody, REQUIRED, Schedule, code_of};
use super::plugin::{self, Plugin};
use super::support::surgery::remove_unreachable_blocks;
use super::{Context, RemarkRecord, Remarks, UnitInProgress};
use crate::analysis::UnitSummary;
use base::diagnostic::{Diagnostic, Result};
use base::flags::Flags;
use base::pass_id::PassId;
use base::source::SourceMap;
use ir::{Function, Module, verify};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

/// A function as one pass left it, shown to whoever is watching the optimizer work.
pub struct PassRun<'a> {
    /// `None` before the first pass.
    pub pass: Option<PassId>,
    /// The pass's name, or its file if it is written in C.
    pub name: Option<&'a str>,
    /// How many steps have been counted, this one included.
    pub number: usize,
    pub function: &'a Function,
    pub unit: &'a UnitSummary,
    /// What the pass said this time.
    pub remarks: &'a [RemarkRecord],
}

/// Runs the passes that `flags` ask for, and returns the remarks that they ask for. There is one of
/// `plugins` for each that the flags name.
pub fn optimize(
    module: &mut Module,
    flags: &Flags,
    plugins: &[Rc<dyn Plugin>],
    sources: &SourceMap,
    watch: &mut dyn FnMut(PassRun),
) -> Result<Vec<RemarkRecord>> {
    optimize_next(module, flags, plugins, sources, &mut 0, watch)
}

/// The same for one unit of several. `steps` counts the runs of a pass in all of them, so that a
/// limit on steps can stop the optimizer at any point of its work on a program.
pub fn optimize_next(
    module: &mut Module,
    flags: &Flags,
    plugins: &[Rc<dyn Plugin>],
    sources: &SourceMap,
    steps: &mut usize,
    watch: &mut dyn FnMut(PassRun),
) -> Result<Vec<RemarkRecord>> {
    let program = UnitInProgress::take(module, flags);
    for function in program.bodies() {
        watch(PassRun {
            pass: None,
            name: None,
            number: *steps,
            function,
            unit: &program.unit,
            remarks: &[],
        });
    }
    let mut driver =
        Driver { program, flags, plugins, remarks: Remarks::new(flags, sources), steps, watch };
    driver.run(&pipeline::schedule(flags)?)?;
    let records = driver.remarks.finish(&driver.program);
    driver.program.restore(module);
    Ok(records)
}

/// Whether a pass did all that it could see to do.
#[derive(PartialEq)]
enum Work {
    Done,
    PutOff,
}

struct Driver<'a> {
    program: UnitInProgress,
    flags: &'a Flags,
    plugins: &'a [Rc<dyn Plugin>],
    remarks: Remarks<'a>,
    steps: &'a mut usize,
    watch: &'a mut dyn FnMut(PassRun),
}

impl Driver<'_> {
    fn run(&mut self, schedule: &Schedule) -> Result<()> {
        let is_local = |&pass: &PassId| !matches!(code_of(pass), PassBody::Program(_));
        let mut end = 0;
        for stage in schedule.passes.chunk_by(|one, next| is_local(one) && is_local(next)) {
            end += stage.len();
            if let PassBody::Program(run) = code_of(stage[0]) {
                self.run_on_unit(stage[0], run)?;
                continue;
            }
            for symbol in self.program.callees_first() {
                let mut function = self.program.functions[symbol].take().expect("it has a body");
                self.run_on_function(schedule, end - stage.len()..end, &mut function)?;
                self.program.functions[symbol] = Some(function);
            }
        }
        Ok(())
    }

    fn run_on_unit(
        &mut self,
        pass: PassId,
        run: fn(&mut UnitInProgress, &Flags, &Remarks),
    ) -> Result<()> {
        let Some(first_remark) = self.begin(pass) else { return Ok(()) };
        run(&mut self.program, self.flags, &self.remarks);
        let (records, unit) = (self.remarks.records.borrow(), &self.program.unit);
        for function in self.program.bodies() {
            let own =
                records[first_remark..].iter().filter(|record| record.function == function.symbol);
            let remarks = &own.cloned().collect::<Vec<_>>();
            (self.watch)(PassRun {
                pass: Some(pass),
                name: Some(pass.name()),
                number: *self.steps,
                function,
                unit,
                remarks,
            });
            verify_after(pass, function, unit, self.flags)?;
        }
        Ok(())
    }

    fn run_on_function(
        &mut self,
        schedule: &Schedule,
        stage: Range<usize>,
        function: &mut Function,
    ) -> Result<()> {
        // `longjmp` comes back along an edge that the graph does not show, so no analysis holds.
        let calls_setjmp = self.program.calls_returns_twice(function);
        remove_unreachable_blocks(function);
        // The revision of the function that each pass last started from. If it is still the same,
        // that run changed nothing, and nor would another.
        let mut last_input = FxHashMap::default();
        for turn in stage {
            let (pass, plugin) = (schedule.passes[turn], schedule.plugins[turn]);
            let Some(first_remark) = self.begin(pass) else { continue };
            let (code, revision) = (code_of(pass), function.revision());
            let is_repeat = last_input.insert((pass, plugin), revision) == Some(revision);
            let is_safe = !calls_setjmp || matches!(code, PassBody::Report(_));
            if is_safe
                && !is_repeat
                && self.apply(code, plugin, schedule.passes.split_at(turn), function)?
                    == Work::PutOff
            {
                last_input.remove(&(pass, plugin));
            }
            if function.revision() != revision {
                remove_unreachable_blocks(function);
                verify_after(pass, function, &self.program.unit, self.flags)?;
            }
            let (unit, remarks) =
                (&self.program.unit, &self.remarks.records.borrow()[first_remark..]);
            (self.watch)(PassRun {
                pass: Some(pass),
                name: Some(plugin.map_or(pass.name(), |it| &self.flags.plugins[it].file)),
                number: *self.steps,
                function,
                unit,
                remarks,
            });
        }
        Ok(())
    }

    fn apply(
        &mut self,
        code: PassBody,
        plugin: Option<usize>,
        schedule: (&[PassId], &[PassId]),
        function: &mut Function,
    ) -> Result<Work> {
        let context =
            Context { schedule, ..Context::new(&self.program, self.flags, &self.remarks) };
        match code {
            PassBody::Function(run) => run(function, &context),
            PassBody::Report(run) => run(function, &context),
            PassBody::Summary(run) => {
                if let Some(summary) = run(function, &context) {
                    self.program.unit.set_summary(function.symbol, summary);
                }
                return Ok(Work::Done);
            }
            PassBody::Plugin => {
                let index = plugin.expect("the schedule says which");
                plugin::run(&*self.plugins[index], function, &context)?
            }
            PassBody::Program(_) => unreachable!("it is a stage of its own"),
        }
        Ok(if context.has_put_off.get() { Work::PutOff } else { Work::Done })
    }

    /// Counts a step, and returns how many remarks came before it. `None` if it would pass the limit.
    fn begin(&mut self, pass: PassId) -> Option<usize> {
        if !REQUIRED.contains(&pass) {
            if self.flags.step_limit.is_some_and(|limit| *self.steps >= limit) {
                return None;
            }
            *self.steps += 1;
        }
        self.remarks.begin(pass);
        Some(self.remarks.records.borrow().len())
    }
}

fn verify_after(
    pass: PassId,
    function: &Function,
    unit: &UnitSummary,
    flags: &Flags,
) -> Result<()> {
    if !flags.verify {
        return Ok(());
    }
    verify::function(function, &unit.symbols).map_err(|fault| {
        let (pass, name) = (pass.name(), &unit.symbols[function.symbol].name);
        Diagnostic::error(function.span, format!("the pass `{pass}` broke `{name}`: {fault}"))
            .help("this is a bug in asif")
    })
}
