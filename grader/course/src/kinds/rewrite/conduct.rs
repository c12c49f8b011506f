//! Whether a rewritten subject is sound under one driver, whatever its counts.
//!
//! The model that it must behave like is the original at `-O0`, which is what the source says. If the
//! original is itself at fault or only a stub, or the task is to change how the run goes, the model is the author's
//! solution. Undefined behaviour that the model also has is excused: a driver that looks into a
//! freed block has it whatever the answer.
//!
//! The abstract machine goes first. Its clock is its own, so an answer that would sleep or poll for
//! ever is found out at once, and never runs.

use super::Rewrite;
use super::trial::{Setting, Subjects, Trial, Version, audited, patient};
use crate::bench::{Run, STEPS_OF_A_HANG};
use crate::fact::Fact;
use crate::grade::Graded;
use crate::kinds::objection::Objection;
use crate::question::Question;
use anyhow::{Context, Result};
use base::checking::{Checked, Obstacle, Owner, Undefined};
use base::measurement::Status;
use base::{Assumption, Level};
use base::{Behaviour, Job};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A program with threads is tried under this many other orders of their steps.
const SHUFFLES: u64 = 12;
/// However long the model takes on the machine, an answer may take this many times as long.
const SLOWER: u64 = 4;

/// The verdict on an answer that reaches a library function which the machine cannot follow.
pub fn unknown_function(subjects: &Subjects) -> Result<Option<Graded>> {
    let mut references =
        subjects.answer.built.measurement.functions.values().flat_map(|it| &it.references);
    let is_new = |name: &String| {
        let mut functions =
            subjects.authors().flat_map(|it| it.built.measurement.functions.values());
        !functions.any(|it| it.references.contains(name))
    };
    let defined = &subjects.answer.built.measurement;
    let is_own = |name: &String| {
        name.starts_with('.')
            || defined.functions.contains_key(name)
            || defined.statics.contains_key(name)
    };
    if !references.any(|name| !is_own(name) && is_new(name)) {
        return Ok(None);
    }
    let checked = subjects.answer.bench.check(brief(&subjects.answer.built.job))?;
    let Some(stuck) =
        checked.incomplete.as_ref().filter(|it| it.obstacle == Obstacle::UnknownFunction)
    else {
        return Ok(None);
    };
    for authors in subjects.authors() {
        if obstacle(&*authors.bench.check(brief(&authors.built.job))?) == Some(stuck.obstacle) {
            return Ok(None);
        }
    }
    Ok(Some(Objection::Uncheckable(stuck.message.clone()).in_public()))
}

/// Runs the answer, unless the machine already shows it to be wrong.
pub fn examine<'a>(task: &Rewrite, setting: &Setting<'a>) -> Result<Result<Trial<'a>, Objection>> {
    let (model, expected) = model(task, setting)?;
    let (bench, job) = (setting.answer.bench, setting.answers_job());
    let mut checked = match bench.check(brief(&job)) {
        Err(error) if matches!(error.downcast_ref(), Some(base::Error::Compile(_))) => {
            return Ok(Err(Objection::Unlinkable));
        }
        checked => checked?,
    };
    if is_unexcused(setting, &checked, &expected) {
        return Ok(Err(Objection::Undefined(checked)));
    }
    if obstacle(&checked) == Some(Obstacle::Time) && obstacle(&expected) != Some(Obstacle::Time) {
        return Ok(Err(Objection::Oversleeps));
    }
    let run = bench.run(job)?;
    if run.measurement.status == Status::CompileError {
        return Ok(Err(Objection::Unlinkable));
    }
    if obstacle(&checked) == Some(Obstacle::Steps) && !run.was_stopped() {
        let mut job = audited(&run.job);
        if expected.incomplete.is_none() {
            job.limits.steps = job.limits.steps.max(SLOWER * expected.steps);
        }
        checked = bench.check(job)?;
    }

    let unfinished = checked.incomplete.as_ref().filter(|it| {
        let is_stuck_too = obstacle(&expected) == Some(it.obstacle);
        !is_stuck_too && (expected.undefined.is_none() || it.obstacle != Obstacle::Steps)
    });
    let answer = Version {
        subject: setting.answer.clone(),
        run: run.clone(),
        checked: Some(checked.clone()),
    };
    let trial =
        Trial { answer, starter: setting.starter.clone(), solution: setting.solution.clone() };
    Ok(Err(if is_unexcused(setting, &checked, &expected) {
        Objection::Undefined(checked)
    } else if let Some(objection) = under_other_timing(&trial, &checked)? {
        objection
    } else if Behaviour::from(&run.measurement) != model {
        Objection::Differs { run, model }
    } else if let Some(name) = intercepted(&trial) {
        Objection::Intercepts(name.clone())
    } else if let Some(unfinished) = unfinished {
        Objection::Uncheckable(unfinished.message.clone())
    } else if checked.incomplete.is_none() && checked.leaked > expected.leaked {
        Objection::Leaks
    } else {
        return Ok(Ok(trial));
    }))
}

fn brief(job: &Job) -> Job {
    let mut job = audited(job);
    job.limits.steps = STEPS_OF_A_HANG;
    job
}

fn obstacle(checked: &Checked) -> Option<Obstacle> {
    checked.incomplete.as_ref().map(|it| it.obstacle)
}

/// How the model behaves, and what the machine makes of it.
fn model(task: &Rewrite, setting: &Setting) -> Result<(Behaviour, Arc<Checked>)> {
    let is_of_outcome = |fact: &Fact| matches!(fact, Fact::Stdout | Fact::ExitCode | Fact::Status);
    let changes_outcome = setting.posed.question.facts().into_iter().any(is_of_outcome);
    let is_defined = setting.starter.checked.as_ref().is_some_and(|it| it.undefined.is_none());
    let is_a_stub = task.listing.is_some();
    let model = match &setting.solution {
        Some(solution)
            if changes_outcome || is_a_stub || !setting.starter.exits() || !is_defined =>
        {
            solution
        }
        _ => &setting.starter,
    };
    let mut shown = model.run.clone();
    if !changes_outcome {
        let literal = unoptimized(model)?;
        if literal.measurement.status == Status::Exited {
            shown = literal;
        }
    }
    Ok((
        Behaviour::from(&shown.measurement),
        model.checked.clone().context("the model is checked")?,
    ))
}

fn unoptimized(Version { subject, run, .. }: &Version) -> Result<Arc<Run>> {
    subject.bench.run(patient(Job {
        flags: run.job.flags.assuming(Assumption::AtLevel(Level::O0)),
        probes: Vec::new(),
        ..run.job.clone()
    }))
}

fn is_unexcused(setting: &Setting, checked: &Checked, model: &Checked) -> bool {
    let subject = &setting.answer.source().name;
    let excuses = |theirs: &Undefined, ours: &Undefined| {
        let is_same_place = if ours.file == *subject {
            setting.solution.is_some()
        } else {
            ours.line == theirs.line
        };
        ours.kind == theirs.kind && ours.file == theirs.file && is_same_place
    };
    let is_excused = |ours| model.undefined.as_ref().is_some_and(|theirs| excuses(theirs, ours));
    checked.undefined.as_ref().is_some_and(|ours| !is_excused(ours))
}

fn has_threads(version: &Version) -> bool {
    let mut callees = version.run.measurement.functions.values().flat_map(|it| it.callees.keys());
    callees.any(|it| it == "pthread_create" || it == "thrd_create")
}

/// One real run of a faulty protocol may well go right, and a grade must not be luck. If the
/// author's solution depends on timing too, that is held against nobody.
fn under_other_timing(trial: &Trial, usual: &Arc<Checked>) -> Result<Option<Objection>> {
    let model = trial.solution.as_ref().unwrap_or(&trial.starter);
    let (Some(expected), Some(_), true) =
        (&model.checked, usual.exit_code, has_threads(&trial.answer))
    else {
        return Ok(None);
    };
    let first_upset = |version: &Version, usual: &Checked| {
        for seed in 0..SHUFFLES {
            let mut job = version.run.job.clone();
            job.limits.shuffle = Some(seed);
            job.limits.steps = job.limits.steps.min(STEPS_OF_A_HANG + 20 * usual.steps);
            let other = version.subject.bench.check(job)?;
            if (other.exit_code, &other.stdout) != (usual.exit_code, &usual.stdout) {
                return anyhow::Ok(Some(other));
            }
        }
        Ok(None)
    };
    Ok(match first_upset(&trial.answer, usual)? {
        None => None,
        Some(_) if first_upset(model, expected)?.is_some() => None,
        Some(other) if other.undefined.is_some() => Some(Objection::Undefined(other)),
        Some(_) => Some(Objection::DependsOnTiming),
    })
}

fn intercepted<'t>(Trial { answer, starter, .. }: &'t Trial) -> Option<&'t String> {
    let (functions, driver) = (&answer.run.measurement.functions, &answer.run.job.sources[1]);
    let callers = functions.values().filter(|function| function.file == driver.name);
    let starter = &starter.run.measurement.functions;
    let is_taken_from_library = |name: &&String| {
        !starter.contains_key(*name) && starter.values().any(|it| it.callees.contains_key(*name))
    };
    let mut callees = callers.flat_map(|caller| caller.callees.keys());
    callees.find(|name| functions.contains_key(*name) && is_taken_from_library(name))
}

/// The task is about the calls of a function if a condition counts them, or the solution makes fewer.
pub fn skipped_calls(question: &Question, trial: &Trial) -> Result<Option<Objection>> {
    if trial.starter.run.was_stopped() || has_threads(&trial.starter) {
        return Ok(None);
    }
    let (made, original) = (calls_to_driver(&trial.answer)?, calls_to_driver(&trial.starter)?);
    let solved = trial.solution.as_ref().map(calls_to_driver).transpose()?;
    let facts = question.facts();
    for (callee, due) in original {
        let count = |calls: &BTreeMap<String, u64>| calls.get(&callee).copied().unwrap_or(0);
        let is_the_task = facts.iter().any(|fact| fact.counts_calls_of(&callee))
            || solved.as_ref().is_some_and(|calls| count(calls) < due);
        if count(&made) < due && !is_the_task {
            return Ok(Some(Objection::SkipsCalls { made: count(&made), callee, due }));
        }
    }
    Ok(None)
}

/// As the source has them, whatever the optimizer may merge.
fn calls_to_driver(version: &Version) -> Result<BTreeMap<String, u64>> {
    let mut calls = BTreeMap::new();
    if let Some(checked) = version.checked.as_ref().filter(|it| it.exit_code.is_some()) {
        for it in checked.calls.iter().filter(|it| it.owner == Owner::OtherUnit) {
            *calls.entry(it.callee.clone()).or_default() += it.count;
        }
        return Ok(calls);
    }
    let (run, subject) = (unoptimized(version)?, &version.subject.source().name);
    let functions = &run.measurement.functions;
    for caller in functions.values().filter(|it| it.file == *subject) {
        for (callee, count) in &caller.callees {
            let is_own = functions.contains_key(&format!("{callee}@{subject}"));
            if !is_own && functions.get(callee).is_some_and(|it| it.file == run.job.sources[1].name)
            {
                *calls.entry(callee.clone()).or_default() += count;
            }
        }
    }
    Ok(calls)
}
