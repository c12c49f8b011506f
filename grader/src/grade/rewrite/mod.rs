//! Rewrite questions: the answer is a new subject. It is never compared with the author's text.
//!
//! It must keep to the author's [`terms`]. Under each driver it is then run in a [`trial`] beside
//! the starter and the solution, and its [`conduct`] must be sound. Last, it must earn the [`gain`]
//! that the conditions ask for, with any work that it has only [`moved`] counted against it.

mod conduct;
mod gain;
mod moved;
mod objection;
mod team;
mod terms;
mod trial;

use super::evidence::{Row, words};
use super::{Detail, Exhibit, Graded, Judgement, Posed, evidence, form};
use crate::course::Rewrite;
use crate::text::pattern;
use anyhow::Result;
use asif_jit::Source;
use gain::Outcome;
use trial::{Setting, Subjects};

/// Why `answer` cannot be tried at all.
pub fn flaw(posed: Posed, task: &Rewrite, answer: &str) -> Result<Option<Graded>> {
    if answer.trim().is_empty() || pattern!(r"^\S+\.(c|cc|cpp)$").is_match(answer.trim()) {
        let why = "Give the text of the new file. In a terminal, write `@FILE`.";
        return Ok(Some(Graded::invalid(why)));
    }
    let subjects = Subjects::compile(posed, task, answer)?;
    match form::unbuilt(&subjects.answer.built) {
        Some(flaw) => Ok(Some(flaw)),
        None => conduct::unknown_function(&subjects),
    }
}

pub fn grade(posed: Posed, task: &Rewrite, answer: &str) -> Result<Graded> {
    if let Some(flaw) = flaw(posed, task, answer)? {
        return Ok(flaw);
    }
    let subjects = Subjects::compile(posed, task, answer)?;
    let is_unchanged = answer.split_whitespace().eq(posed.variant.subject.text.split_whitespace());
    let incorrect = |why: &str| {
        let remark = if is_unchanged { "That is the original. " } else { "" };
        Judgement::Incorrect(Some(format!("{remark}{why}")))
    };
    if let Some(why) = terms::breach(task, &subjects)? {
        return Ok(Graded::new(incorrect(&why), Vec::new()));
    }
    let try_under = |driver: &Source| conduct::examine(&Setting::new(posed, &subjects, driver)?);
    let visible = match try_under(&posed.variant.driver)? {
        Ok(trial) => trial,
        Err(objection) => return Ok(objection.in_public()),
    };
    if let Some(why) = terms::breach_when_run(task, &visible) {
        return Ok(Graded::new(incorrect(&why), Vec::new()));
    }
    let hidden = match task.hidden.as_ref().map(try_under).transpose()?.transpose() {
        Ok(trial) => trial,
        Err(objection) => return Ok(objection.in_private(&posed.variant.subject.name)),
    };
    if let Some(objection) = conduct::skipped_calls(posed.question, &visible)? {
        return Ok(objection.in_public());
    }
    if let Some(hidden) = &hidden
        && let Some(objection) = conduct::skipped_calls(posed.question, hidden)?
    {
        return Ok(objection.in_private(&posed.variant.subject.name));
    }

    let mut outcomes = Vec::new();
    for condition in &task.conditions {
        outcomes.push(Outcome::of(condition, &visible, hidden.as_ref())?);
    }
    let failure = outcomes.iter().find_map(|outcome| outcome.failure.as_deref());
    let tables = evidence(&posed.question.facts(), &visible.answer.run, Detail::Full);
    let evidence = [checklist(&outcomes)].into_iter().chain(tables).collect();
    Ok(Graded::new(failure.map_or(Judgement::Correct, incorrect), evidence))
}

fn checklist(outcomes: &[Outcome]) -> Exhibit {
    let rows = outcomes.iter().map(|Outcome { condition, measured, failure }| {
        let result = if failure.is_some() { "not met" } else { "met" };
        let cells = vec![condition.text.clone(), measured.clone(), result.into()];
        Row { cells, marked: failure.is_some() }
    });
    let title = "This version behaves as it should, with no undefined behaviour of its own.";
    Exhibit::new(title.into(), &["requirement", "measured", "result"].map(words), rows)
}
