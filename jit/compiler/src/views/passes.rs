//! The story of each function: its IR at first, then every pass that changed it, with the pass's
//! remarks and a diff, and at the end what the optimizer could not do.

use super::anatomy::{Line, Step, Story};
use crate::compile::Compilation;
use base::PassId;
use base::diagnostic::Result;
use base::flags::Flags;
use base::measurement::{Remark, RemarkKind};
use base::source::SourceMap;
use ir::{Module, Symbol};
use opt::passes::{self, RemarkRecord};
use rustc_hash::FxHashMap;
use similar::TextDiff;

/// `module` is not yet optimized.
pub fn show(mut module: Module, wanted: Option<&str>, compilation: &Compilation) -> Result<String> {
    let chosen = module.functions.iter().map(|function| function.symbol);
    let chosen: Vec<Symbol> =
        chosen.filter(|&it| wanted.is_none_or(|name| module.symbols[it].name == name)).collect();
    let stories = stories(&mut module, &chosen, compilation)?;
    let told =
        chosen.iter().zip(&stories).map(|(&it, story)| tell(&module.symbols[it].name, story));
    Ok(super::paragraphs(told))
}

/// Optimizes `module`, and returns the story of each `chosen` function.
pub fn stories(
    module: &mut Module,
    chosen: &[Symbol],
    Compilation { job, plugins, sources, .. }: &Compilation,
) -> Result<Vec<Story>> {
    // With each story, the revision of its function that was last seen.
    let mut stories: FxHashMap<Symbol, (Story, Option<u64>)> =
        chosen.iter().map(|&it| (it, Default::default())).collect();
    let flags =
        Flags { passed_remarks: PassId::all(), missed_remarks: PassId::all(), ..job.flags.clone() };
    let records = passes::optimize(module, &flags, plugins, sources, &mut |seen| {
        let revision = seen.function.revision();
        if let Some((story, last)) = stories.get_mut(&seen.function.symbol)
            && last.replace(revision) != Some(revision)
        {
            let step = step(&seen, sources);
            if story.steps.last().is_none_or(|previous| listing(previous) != listing(&step)) {
                story.steps.push(step);
            }
        }
    })?;
    for RemarkRecord { remark, function, .. } in records {
        if let (RemarkKind::Missed, Some((story, _))) = (remark.kind, stories.get_mut(&function)) {
            story.missed.push(remark);
        }
    }
    Ok(chosen.iter().filter_map(|symbol| Some(stories.remove(symbol)?.0)).collect())
}

fn step(
    &passes::PassRun { name, function, unit, remarks, .. }: &passes::PassRun,
    sources: &SourceMap,
) -> Step {
    let lines = ir::print::lines(function, &unit.symbols).into_iter().map(|(text, instruction)| {
        Line { text, place: instruction.map(|it| sources.place(function[it].origin.span)) }
    });
    let remarks = remarks.iter().map(|record| &record.remark);
    Step {
        pass: name.map(str::to_owned),
        lines: lines.collect(),
        remarks: remarks.filter(|remark| remark.kind == RemarkKind::Passed).cloned().collect(),
    }
}

fn listing(step: &Step) -> String {
    step.lines.iter().flat_map(|line| [&line.text, "\n"]).collect()
}

fn tell(name: &str, story: &Story) -> String {
    let (mut text, mut before) = (String::new(), String::new());
    for step in &story.steps {
        let after = listing(step);
        if let Some(pass) = &step.pass {
            text += &format!("\n=== {name}: {pass} ===\n");
            for Remark { place, message, .. } in &step.remarks {
                text += &format!("; line {}: {message}\n", place.line);
            }
            text += &TextDiff::from_lines(&before, &after).unified_diff().to_string();
        } else {
            text += &format!("=== {name}: before any pass ===\n{after}");
        }
        before = after;
    }
    if !story.missed.is_empty() {
        text += &format!("\n=== {name}: missed ===\n");
    }
    for Remark { place, pass, message, .. } in &story.missed {
        text += &format!("; line {}, {pass}: {message}\n", place.line);
    }
    text
}
