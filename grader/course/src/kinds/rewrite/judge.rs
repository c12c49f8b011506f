//! The steps by which a rewrite is judged, in order. The first that objects has the last word.

use super::gain::ConditionResult;
use super::trial::{Setting, Subjects, Trial};
use super::{Rewrite, conduct, terms};
use crate::fact::{Fact, Metric};
use crate::grade::evidence::{Row, words};
use crate::grade::{Detail, Exhibit, Graded, Judgement, evidence};
use crate::question::{Posed, ValidAnswer};
use anyhow::Result;
use base::Source;

/// An answer that compiles, beside the author's versions.
pub struct ValidRewrite<'a> {
    pub posed: Posed<'a>,
    pub task: &'a Rewrite,
    pub subjects: Subjects<'a>,
    pub is_unchanged: bool,
}

impl ValidAnswer for ValidRewrite<'_> {
    fn judge(&self) -> Result<Graded> {
        let &ValidRewrite { posed, task, ref subjects, is_unchanged } = self;
        let incorrect = |why: &str| {
            let remark = if is_unchanged { "That is the original. " } else { "" };
            Judgement::Incorrect(Some(format!("{remark}{why}")))
        };
        if let Some(why) = terms::breach(task, subjects)? {
            return Ok(Graded::new(incorrect(&why), Vec::new()));
        }
        let try_under =
            |driver: &Source| conduct::examine(task, &Setting::new(posed, subjects, driver)?);
        let visible = match try_under(&posed.variant.driver)? {
            Ok(trial) => trial,
            Err(objection) => return Ok(objection.in_public()),
        };
        if let Some(why) = terms::breach_when_run(task, &visible) {
            return Ok(Graded::new(incorrect(&why), Vec::new()));
        }
        let outcomes_with = |hidden: Option<&Trial>| -> Result<Vec<_>> {
            task.conditions.iter().map(|it| ConditionResult::of(it, &visible, hidden)).collect()
        };
        let mut outcomes = outcomes_with(None)?;
        let is_hidden_spared = task.hidden.is_some() && is_past_saving(&outcomes);
        let driver = task.hidden.as_ref().filter(|_| !is_hidden_spared);
        let hidden = match driver.map(try_under).transpose()?.transpose() {
            Ok(trial) => trial,
            Err(objection) => return Ok(objection.in_private(&task.starter.name)),
        };
        if let Some(objection) = conduct::skipped_calls(posed.question, &visible)? {
            return Ok(objection.in_public());
        }
        if let Some(hidden) = &hidden
            && let Some(objection) = conduct::skipped_calls(posed.question, hidden)?
        {
            return Ok(objection.in_private(&task.starter.name));
        }

        if hidden.is_some() {
            outcomes = outcomes_with(hidden.as_ref())?;
        }
        let title = if is_hidden_spared {
            "With the driver that you can see, this version behaves as it should."
        } else {
            "This version behaves as it should, with no undefined behaviour of its own."
        };
        let failure = outcomes.iter().find_map(|outcome| outcome.failure.as_deref());
        let listed = task.listing.as_ref().map(|it| Fact::Function(it.clone(), Metric::Asm));
        let facts: Vec<&Fact> = posed.question.facts().into_iter().chain(&listed).collect();
        let tables = evidence(&facts, &visible.answer.run, Detail::Full);
        let evidence = [checklist(title, &outcomes)].into_iter().chain(tables).collect();
        Ok(Graded::new(failure.map_or(Judgement::Correct, incorrect), evidence))
    }
}

/// Whether the answer fails a condition whatever it does under the hidden driver.
fn is_past_saving(outcomes: &[ConditionResult]) -> bool {
    outcomes.iter().any(|it| it.failure.is_some())
        && !outcomes.iter().any(|it| it.counts_moved_work)
}

fn checklist(title: &str, outcomes: &[ConditionResult]) -> Exhibit {
    let rows = outcomes.iter().map(|ConditionResult { condition, measured, failure, .. }| {
        let result = if failure.is_some() { "not met" } else { "met" };
        let cells = vec![condition.text.clone(), measured.clone(), result.into()];
        Row { cells, marked: failure.is_some() }
    });
    Exhibit::new(title.into(), &["requirement", "measured", "result"].map(words), rows)
}
