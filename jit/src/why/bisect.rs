//! Finds the step of the optimizer that changes a program's behaviour.
//!
//! The optimizer is stopped after some number of steps, and the program is finished as it stands.
//! Halving then finds a step before which it behaves as at `-O0`, and after which it does not.

use super::{Behaviour, Culprit, Experiments};
use base::flags::Flags;
use base::source::{SourceMap, Span};
use base::{Error, Job};
use compiler::compile::Compilation;
use ir::print;
use opt::passes::{self, PassRun};
use rustc_hash::FxHashMap;
use similar::TextDiff;
use std::collections::BTreeSet;

/// `None` if the behaviour differs before any pass has run.
pub fn culprit(bench: &Experiments, literal: &Behaviour) -> Result<Option<Culprit>, Error> {
    let stopping_at = |steps| Flags { step_limit: Some(steps), ..bench.job.flags.clone() };
    let is_unchanged = |steps| Ok::<_, Error>(bench.run(&stopping_at(steps))? == *literal);
    if !is_unchanged(0)? {
        return Ok(None);
    }
    let (mut innocent, mut guilty) = (0, replay(&bench.job, &mut |_, _| {})?);
    while guilty - innocent > 1 {
        let middle = innocent.midpoint(guilty);
        *(if is_unchanged(middle)? { &mut innocent } else { &mut guilty }) = middle;
    }
    describe(&Job { flags: stopping_at(guilty), ..bench.job.clone() }, guilty)
}

/// What step `number`, the last that `job` takes, did and said.
fn describe(job: &Job, number: usize) -> Result<Option<Culprit>, Error> {
    let mut listings = FxHashMap::default();
    let mut lines = FxHashMap::<_, BTreeSet<_>>::default();
    let mut culprit: Option<Culprit> = None;
    replay(job, &mut |step, sources| {
        let name = &step.unit.symbols[step.function.symbol].name;
        let listing = || print::function(step.function, &step.unit.symbols);
        let (revision, before): &mut (u64, String) = listings.entry(name.clone()).or_default();
        if step.pass.is_none() || step.number < number {
            if step.pass.is_none() || *revision != step.function.revision() {
                (*revision, *before) = (step.function.revision(), listing());
                let spans =
                    step.function.all_instructions().map(|it| step.function[it].origin.span);
                let line = |span: Span| (sources.files[span.file].name.clone(), sources.line(span));
                lines.entry(name.to_string()).or_default().extend(spans.map(line));
            }
            return;
        }
        let pass = step.pass.map(base::PassId::name).unwrap_or_default();
        let culprit = culprit.get_or_insert_with(|| Culprit {
            pass: pass.into(),
            function: name.to_string(),
            ..Culprit::default()
        });
        if culprit.pass == pass {
            let diff = TextDiff::from_lines(&*before, listing()).unified_diff().to_string();
            if culprit.diff.is_empty() && !diff.is_empty() {
                culprit.function = name.to_string();
            }
            culprit.diff += &diff;
            culprit.remarks.extend(step.remarks.iter().map(|record| record.remark.clone()));
            culprit.remarks.dedup();
        }
    })?;
    Ok(culprit.map(|it| Culprit { lines: lines.remove(&it.function).unwrap_or_default(), ..it }))
}

/// Optimizes `job` with every change remarked on, and returns the number of steps.
fn replay(job: &Job, watch: &mut dyn FnMut(PassRun, &SourceMap)) -> Result<usize, Error> {
    let flags = Flags {
        passed_remarks: base::PassId::all(),
        missed_remarks: Vec::new(),
        ..job.flags.clone()
    };
    let (mut compilation, mut steps) = (Compilation::new(job, &crate::host::Computer), 0);
    for mut module in compilation.translate().map_err(|error| compilation.failure(&error))? {
        let sources = &compilation.sources;
        passes::optimize_next(
            &mut module,
            &flags,
            &compilation.plugins,
            sources,
            &mut steps,
            &mut |it| watch(it, sources),
        )
        .map_err(|error| compilation.failure(&error))?;
    }
    Ok(steps)
}
