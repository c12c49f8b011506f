//! What the author has forbidden, demanded, or asked to be kept.

use super::trial::{Subjects, Trial, Version};
use super::{Construct, Rewrite};
use crate::text::suggest;
use anyhow::{Result, anyhow};

/// The first term that the answer's text breaks, as a sentence.
pub fn breach(task: &Rewrite, subjects: &Subjects) -> Result<Option<String>> {
    let (outline, original) = (subjects.answer.outline(), subjects.starter.outline());
    for name in &task.kept {
        let unknown = || {
            anyhow!(
                "`keep` names `{name}`, which the subject lacks{}",
                suggest(name, original.types.keys())
            )
        };
        if outline.types.get(name) != Some(original.types.get(name).ok_or_else(unknown)?) {
            return Ok(Some(format!(
                "`{name}` must stay, with the types that it has in the original."
            )));
        }
    }
    let used = task.forbidden.iter().find(|it| it.is_in(outline)).map(forbids);
    Ok(used.or_else(|| task.demanded.iter().find(|it| !it.is_in(outline)).map(demands)))
}

/// A function can be called under another name, and named without being called.
pub fn breach_when_run(task: &Rewrite, trial: &Trial) -> Option<String> {
    let is_finished = trial.answer.checked.as_ref().is_some_and(|it| it.exit_code.is_some());
    let is_due = |it: &&Construct| {
        is_finished && trial.solution.as_ref().is_some_and(|solution| calls(solution, it))
    };
    let is_added = |it: &&Construct| {
        calls(&trial.answer, it)
            && !trial.solution.as_ref().is_some_and(|solution| calls(solution, it))
    };
    let skipped = task.demanded.iter().filter(is_due).find(|it| !calls(&trial.answer, it));
    let skipped =
        skipped.map(|it| format!("The task asks you to use {it}, and yours never calls it."));
    task.forbidden.iter().find(is_added).map(forbids).or(skipped)
}

fn calls(version: &Version, construct: &Construct) -> bool {
    let mut calls = version.checked.iter().flat_map(|it| &it.calls);
    matches!(construct, Construct::Word(name) if calls.any(|it| it.callee == *name))
}

fn forbids(construct: &Construct) -> String {
    format!("It uses {construct}, which the task forbids.")
}

fn demands(construct: &Construct) -> String {
    format!("The task asks you to use {construct}, and yours does not.")
}
