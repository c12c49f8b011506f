//! Rewrite questions: the answer is a new subject.
//!
//! Under each driver it must be free of undefined behaviour and do what the original was written to
//! do. Under the visible one it must then meet the conditions, with any work that it has merely
//! moved out of sight [charged](charge) back to it. It is never compared with the author's text.

mod charge;
mod conduct;

use super::evidence::{Row, words};
use super::{Detail, Exhibit, Graded, Judgement, Posed, Run, Value, evidence};
use crate::course::fact::Relation;
use crate::course::{Condition, Rewrite};
use crate::text::{excerpt, pattern};
use anyhow::{Error, Result};
use asif_jit::Source;
use asif_jit::measurement::Status;
use charge::Builds;
use conduct::Hearing;

/// An answer has only learned the visible driver by heart if, under the hidden one, it is hardly better
/// than the original, and the author's solution is more than this many times better.
const CLEAR_GAIN: f64 = 10.0;

pub fn grade(posed: Posed, task: &Rewrite, answer: &str) -> Result<Graded> {
    if answer.trim().is_empty() || pattern!(r"^\S+\.(c|cc|cpp)$").is_match(answer.trim()) {
        return Ok(Graded::invalid("Give the text of the new file. In a terminal, write `@FILE`."));
    }
    let answer = Source::new(&posed.variant.subject.name, answer);
    let visible = Hearing::new(posed, task, &answer, &posed.variant.driver)?;
    if visible.answer.measurement.status == Status::CompileError {
        let judgement = Judgement::Invalid("That does not compile.".into());
        return Ok(Graded::new(judgement, vec![Exhibit::ending(&visible.answer.measurement)]));
    }
    if let Some(objection) = visible.objection()? {
        return Ok(objection.in_public());
    }
    let hidden = task.hidden.as_ref().map(|driver| Hearing::new(posed, task, &answer, driver));
    let hidden = hidden.transpose()?;
    if let Some(objection) = hidden.as_ref().map(Hearing::objection).transpose()?.flatten() {
        return Ok(objection.in_private(&answer));
    }

    let mut outcomes = Vec::new();
    for condition in &task.conditions {
        outcomes.push(Outcome::of(
            condition,
            visible.builds(),
            hidden.as_ref().map(Hearing::builds),
        )?);
    }
    let is_unchanged =
        answer.text.split_whitespace().eq(posed.variant.subject.text.split_whitespace());
    let judgement = match outcomes.iter().find_map(|outcome| outcome.failure.as_ref()) {
        None => Judgement::Correct,
        Some(why) if is_unchanged => {
            Judgement::Incorrect(Some(format!("That is the original. {why}")))
        }
        Some(why) => Judgement::Incorrect(Some(why.clone())),
    };
    let tables = evidence(&posed.question.facts(), &visible.answer, Detail::Full);
    Ok(Graded::new(judgement, [checklist(&outcomes)].into_iter().chain(tables).collect()))
}

/// How an answer fares on one condition.
struct Outcome<'a> {
    condition: &'a Condition,
    measured: String,
    failure: Option<String>,
}

impl<'a> Outcome<'a> {
    /// Fails if the condition itself makes no sense.
    fn of(
        condition: &'a Condition,
        visible: Builds,
        hidden: Option<Builds>,
    ) -> Result<Outcome<'a>> {
        let Condition { fact, text, .. } = condition;
        let (value, note) = match visible.charged(fact) {
            Ok(charged) => charged,
            Err(why) => {
                let failure = Some(format!("`{text}` cannot be measured: {why}."));
                return Ok(Outcome { condition, measured: String::new(), failure });
            }
        };
        let measured = excerpt(&value.to_string());
        let failure = if !value.meets(condition).map_err(Error::msg)? {
            let note = note.map(|note| format!(", {note}")).unwrap_or_default();
            Some(format!("The task needs `{text}`, and yours gives `{measured}`{note}."))
        } else if hidden.is_some_and(|hidden| is_no_better(condition, hidden)) {
            Some(format!(
                "`{text}` holds only for the driver that you can see. With other inputs, yours is \
                 no better than the original."
            ))
        } else {
            None
        };
        Ok(Outcome { condition, measured, failure })
    }
}

fn is_no_better(condition: &Condition, builds: Builds) -> bool {
    let Condition { fact, relation, .. } = condition;
    let cost = |run: &Run| Value::number(&Builds { answer: run, ..builds }.charged(fact).ok()?.0);
    let costs = [Some(builds.answer), Some(builds.starter), builds.solution].map(|run| cost(run?));
    let [Some(answer), Some(starter), Some(solution)] = costs else { return false };
    let meets = |cost| Value::Mean(cost).meets(condition) == Ok(true);
    // A mean does not grow with the input, so the condition itself carries over.
    let is_gain_clear = match Value::of(fact, builds.starter) {
        Ok(Value::Mean(_)) => meets(solution),
        _ => starter > CLEAR_GAIN * solution.max(builds.entries(fact) as f64).max(1.0),
    };
    matches!(relation, Relation::Less | Relation::AtMost | Relation::Equal)
        && fact.depends_on_run()
        && is_gain_clear
        && !meets(answer)
        && starter - answer < starter / CLEAR_GAIN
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
