//! The steps by which a function in assembly is judged, in order. The first that objects has the last word.

use super::{AssemblyTask, FILE, written};
use crate::bench::{Bench, Run};
use crate::fact::{Condition, Fact, Metric, Relation};
use crate::grade::evidence::words;
use crate::grade::{Detail, Exhibit, Graded, Judgement, Row, Value, evaluate, evidence};
use crate::kinds::objection::Objection;
use crate::question::{Posed, ValidAnswer, ensure_built};
use crate::text::counted;
use anyhow::{Error, Result, ensure};
use base::measurement::Status;
use base::{Behaviour, Source};
use std::sync::Arc;

/// Under the hidden driver a cost may be this many times what it would be in proportion.
const LEEWAY: f64 = 1.25;

/// An answer that assembles.
pub struct ValidAssembly<'a> {
    pub posed: Posed<'a>,
    pub task: &'a AssemblyTask,
    pub text: String,
    /// Where it is run.
    pub bench: &'a dyn Bench,
    pub built: Arc<Run>,
}

enum Conduct {
    Sound(Arc<Run>),
    /// It breaks the calling convention, as this says. That tells nothing of a driver.
    Breach(Graded),
    Wrong(Objection),
}

impl ValidAnswer for ValidAssembly<'_> {
    fn judge(&self) -> Result<Graded> {
        if let Some(why) = self.broken_term() {
            return Ok(Graded::incorrect(why, Vec::new()));
        }
        let visible = match self.try_under(&self.posed.variant.driver)? {
            Conduct::Sound(run) => run,
            Conduct::Breach(graded) => return Ok(graded),
            Conduct::Wrong(objection) => return Ok(objection.in_public()),
        };
        if let Some(usage) = self.task.demanded.iter().find(|it| !it.was_run(&visible)) {
            let why = format!(
                "The task asks you to use {}, and no such instruction of yours runs.",
                usage.markdown()
            );
            return Ok(Graded::incorrect(why, Vec::new()));
        }
        let hidden = match self.task.hidden.as_ref().map(|it| self.try_under(it)).transpose()? {
            Some(Conduct::Sound(run)) => Some(run),
            Some(Conduct::Breach(graded)) => return Ok(graded),
            Some(Conduct::Wrong(objection)) => return Ok(objection.in_private(FILE)),
            None => None,
        };
        let (mut rows, mut failure) = (Vec::new(), None);
        for condition in &self.task.costs {
            let (cost, text) = (cost(&condition.fact, &visible)?, &condition.text);
            let why = if !cost.meets(condition).map_err(Error::msg)? {
                Some(format!("It works, but the task needs `{text}`, and yours gives `{cost}`."))
            } else if let Some(hidden) = &hidden
                && self.is_dearer_elsewhere(condition, hidden)?
            {
                Some(format!(
                    "It works, but `{text}` holds only for the driver that you can see. With other inputs, yours costs much more."
                ))
            } else {
                None
            };
            let result = if why.is_some() { "not met" } else { "met" };
            rows.push(Row {
                cells: vec![text.clone(), cost.to_string(), result.into()],
                marked: why.is_some(),
            });
            failure = failure.or(why);
        }
        let title = "This behaves as the C does, and keeps to the calling convention.";
        let checklist =
            Exhibit::new(title.into(), &["requirement", "measured", "result"].map(words), rows);
        let listings: Vec<Fact> =
            written(&visible).map(|it| Fact::Function(it.0.clone(), Metric::Asm)).collect();
        let facts: Vec<&Fact> = self.posed.question.facts().into_iter().chain(&listings).collect();
        let evidence =
            [checklist].into_iter().chain(evidence(&facts, &visible, Detail::Full)).collect();
        Ok(Graded::new(
            failure.map_or(Judgement::Correct, |why| Judgement::Incorrect(Some(why))),
            evidence,
        ))
    }
}

impl ValidAssembly<'_> {
    fn broken_term(&self) -> Option<String> {
        let AssemblyTask { forbidden, most_instructions, .. } = self.task;
        let instructions = || written(&self.built).flat_map(|it| &it.1.instructions);
        if let Some((usage, instruction)) = forbidden
            .iter()
            .find_map(|usage| Some((usage, instructions().find(|it| usage.is_in(it))?)))
        {
            return Some(format!(
                "It uses {}, which the task forbids: `{instruction}`.",
                usage.markdown()
            ));
        }
        let (length, most) = (instructions().count(), most_instructions.unwrap_or(usize::MAX));
        (length > most).then(|| {
            format!("It has {}, and the task allows {most}.", counted(length, "instruction"))
        })
    }

    fn try_under(&self, driver: &Source) -> Result<Conduct> {
        let model = self.posed.bench.run(self.task.model(self.posed, driver))?;
        ensure_built(&model, "the subject")?;
        ensure!(
            model.measurement.status == Status::Exited,
            "the program in C does not run to its end under `{}`",
            driver.name
        );
        let (run, model) = (
            self.bench.run(self.task.job(self.posed, &self.text, driver))?,
            Behaviour::from(&model.measurement),
        );
        if let Some(breach) = &run.measurement.breach {
            let line =
                breach.place.as_ref().map(|it| format!(" on line {}", it.line)).unwrap_or_default();
            let why = format!("It breaks the calling convention{line}: {}.", breach.message);
            return Ok(Conduct::Breach(Graded {
                ran_away: run.was_stopped(),
                ..Graded::incorrect(why, Vec::new())
            }));
        }
        Ok(if Behaviour::from(&run.measurement) == model {
            Conduct::Sound(run)
        } else {
            Conduct::Wrong(Objection::Differs { run, model })
        })
    }

    /// The bound is for the visible driver. For the hidden one it grows as the solution's cost does.
    fn is_dearer_elsewhere(
        &self,
        Condition { fact, relation, value, .. }: &Condition,
        hidden: &Run,
    ) -> Result<bool> {
        let (Relation::Less | Relation::AtMost | Relation::Equal, Some(bound)) =
            (relation, evaluate(value))
        else {
            return Ok(false);
        };
        let number = |run: &Run| anyhow::Ok(cost(fact, run)?.number().unwrap_or_default());
        let solved = |driver| {
            number(&*self.posed.bench.run(self.task.job(
                self.posed,
                &self.task.solution,
                driver,
            ))?)
        };
        let (here, there) = (solved(&self.posed.variant.driver)?, solved(&hidden.job.sources[1])?);
        // From a cost of nothing there is no proportion to take, unless nothing is allowed.
        let allowed = if here > 0.0 {
            LEEWAY * there * bound / here
        } else if bound == 0.0 {
            there
        } else {
            f64::INFINITY
        };
        Ok(number(hidden)? > allowed)
    }
}

/// A function's cost includes that of the helpers in its file.
fn cost(fact: &Fact, run: &Run) -> Result<Value> {
    let Fact::Function(_, metric) = fact else { return Value::of(fact, run).map_err(Error::msg) };
    let mut total = 0;
    for (name, _) in written(run) {
        if let Value::Count(count) =
            Value::of(&Fact::Function(name.clone(), metric.clone()), run).map_err(Error::msg)?
        {
            total += count;
        }
    }
    Ok(Value::Count(total))
}
