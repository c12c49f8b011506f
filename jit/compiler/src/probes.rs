//! Answers to [`Probe`]s. Each optimizes a copy of its unit, so a job without any pays nothing.

use crate::compile::Compilation;
use crate::{checked, trial};
use base::diagnostic::Result;
use base::flags::Flags;
use base::job::Language;
use base::measurement::{AliasReason, AliasVerdict, Census, Finding, Outline, Probe, spelling};
use base::pass_id::PassId;
use base::source::SourceMap;
use base::{Host, Job};
use ir::flow::Cfg;
use ir::print::Printer;
use ir::{Function, Module, Op, Value};
use opt::analysis::{Address, Aliases, Location};
use opt::passes::{self, PassRun};
use std::collections::BTreeMap;

/// What the alias analysis needs done first: pointers in registers, and statics surveyed.
const BEFORE_ALIAS_QUERIES: [PassId; 5] =
    [PassId::SimplifyCfg, PassId::Mem2Reg, PassId::Fold, PassId::Globals, PassId::Gvn];

/// `modules` are not yet optimized.
pub fn answer(probe: &Probe, modules: &[Module], compilation: &Compilation) -> Result<Finding> {
    let Compilation { job, host, sources, plugins, .. } = compilation;
    let flags = &job.flags;
    let name = match probe {
        Probe::Instructions { function, .. } | Probe::Alias { function, .. } => function,
        Probe::Outline => return outline(&modules[0], job, *host).map(Finding::Outline),
        Probe::Census { pass } => {
            return census_of_unit(&modules[0], pass.as_deref(), compilation);
        }
        Probe::Layout { of, member } => {
            let source = &job.sources[0];
            let layout = host.recursing(|| {
                front::layout(source, of, member.as_deref(), &job.for_source(source), *host)
            });
            let unknown =
                |why| format!("the layout of `{of}` in `{}` is not known: {why}", source.name);
            return Ok(layout.map_or_else(|why| Finding::Unanswered(unknown(why)), Finding::Layout));
        }
        Probe::Trial(trial) => return trial::hold(trial, compilation).map(Finding::Trial),
        Probe::Check => {
            return Ok(match checked::check(job, *host, &mut std::io::empty()) {
                Ok(checked) => Finding::Checked(Box::new(checked)),
                Err(error) => Finding::Unanswered(error.to_string()),
            });
        }
    };
    let definition = modules.iter().find_map(|module| {
        let function = module.functions.iter().find(|it| module.symbols[it.symbol].name == name)?;
        Some((module, function))
    });
    let Some((module, function)) = definition else {
        return Ok(Finding::Unanswered(format!("there is no function `{name}`")));
    };
    let after = |pass: Option<&str>, flags: &Flags, look: &dyn Fn(PassRun) -> Finding| {
        let mut finding = None;
        passes::optimize(&mut module.clone(), flags, plugins, sources, &mut |step| {
            if finding.is_none() && step.name == pass && step.function.symbol == function.symbol {
                finding = Some(look(step));
            }
        })?;
        let never_ran = || {
            format!(
                "no pass called `{}` runs on `{name}` with these flags",
                pass.unwrap_or_default()
            )
        };
        Ok(finding.unwrap_or_else(|| Finding::Unanswered(never_ran())))
    };
    match probe {
        Probe::Check
        | Probe::Outline
        | Probe::Census { .. }
        | Probe::Layout { .. }
        | Probe::Trial(_) => {
            unreachable!("it names no function")
        }
        Probe::Instructions { pass, .. } => {
            after(pass.as_deref(), flags, &|step| Finding::Instructions(census(step).operations))
        }
        Probe::Alias { first, second, .. } => {
            let accesses =
                [first, second].map(|text| access_spelled(function, sources, text).ok_or(text));
            let [Ok(one), Ok(other)] = accesses else {
                let absent = accesses.into_iter().find_map(|it| it.err()).unwrap_or(first);
                return Ok(Finding::Unanswered(format!(
                    "`{name}` never reads or writes `{absent}`"
                )));
            };
            let passes = Some(BEFORE_ALIAS_QUERIES.into());
            let flags =
                Flags { passes, disabled_passes: Vec::new(), plugins: Vec::new(), ..flags.clone() };
            after(BEFORE_ALIAS_QUERIES.last().map(|pass| pass.name()), &flags, &|step| {
                verdict(step, &flags, [one, other])
            })
        }
    }
}

fn census(PassRun { function, unit, .. }: PassRun) -> Census {
    let printer = Printer::new(function, &unit.symbols);
    let mut census = Census::default();
    for instruction in function.all_instructions() {
        *census.operations.entry(printer.opcode(instruction)).or_default() += 1;
        let operands = function[instruction].op.operands();
        for symbol in operands.into_iter().filter_map(|it| function.as_symbol(it)) {
            *census.references.entry(unit.symbols[symbol].name.to_string()).or_default() += 1;
        }
    }
    census
}

fn census_of_unit(
    module: &Module,
    pass: Option<&str>,
    Compilation { job, plugins, sources, .. }: &Compilation,
) -> Result<Finding> {
    let mut all = BTreeMap::new();
    passes::optimize(&mut module.clone(), &job.flags, plugins, sources, &mut |step| {
        if step.name == pass {
            let name = step.unit.symbols[step.function.symbol].name.to_string();
            all.entry(name).or_insert_with(|| census(step));
        }
    })?;
    Ok(Finding::Census(all))
}

/// `module` is the job's first.
fn outline(module: &Module, job: &Job, host: &dyn Host) -> Result<Outline> {
    let (source, mut sources) = (&job.sources[0], SourceMap::default());
    let mut outline = Outline::default();
    if matches!(source.language(), Language::C | Language::Cxx) {
        let file = sources.add(&source.name, &source.text, false);
        outline =
            host.recursing(|| front::outline(file, &job.for_source(source), host, &mut sources))?;
    }
    for global in module.symbols.values() {
        if let Some(contents) = global.object().and_then(|it| it.contents.as_ref()) {
            let targets =
                contents.addresses.iter().map(|it| module.symbols[it.symbol].name.to_string());
            outline.addresses.insert(global.name.to_string(), targets.collect());
        }
    }
    Ok(outline)
}

fn access_spelled(function: &Function, sources: &SourceMap, expression: &str) -> Option<Value> {
    let wanted = spelling(expression);
    let accesses = function.all_instructions().filter(|&it| location(function, it).is_some());
    let spelled = accesses.filter(|&it| spelling(sources.text(function[it].origin.span)) == wanted);
    spelled.min_by_key(|&it| function[it].origin.span.start)
}

/// What an access touches, or touched before a pass removed it.
fn location(function: &Function, access: Value) -> Option<Location> {
    let location =
        Location::written_by(function, access).or_else(|| Location::read_by(function, access))?;
    let pointer = function.successor_of(function[access].op.operands()[0]);
    let address =
        Address::of(function, pointer).substituted(function, |it| function.successor_of(it));
    Some(Location { address, ..location })
}

fn verdict(
    PassRun { function, unit, .. }: PassRun,
    flags: &Flags,
    accesses: [Value; 2],
) -> Finding {
    let [one, other] =
        accesses.map(|it| location(function, it).expect("it was chosen as an access"));
    let is_in_a_register = |Location { address, .. }: &Location| {
        matches!(function[address.base].op, Op::Alloca { .. })
            && function.block_of(address.base).is_none()
    };
    let answer =
        Aliases::new(function, &Cfg::new(function), unit, flags).alias(function, &one, &other);
    match answer.verdict {
        AliasVerdict::May if is_in_a_register(&one) || is_in_a_register(&other) => {
            Finding::Alias { verdict: AliasVerdict::No, reason: AliasReason::NotEscaped }
        }
        verdict => Finding::Alias { verdict, reason: answer.reason },
    }
}
