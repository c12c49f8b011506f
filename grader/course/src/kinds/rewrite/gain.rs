//! The rule for a condition: an answer must earn its gain, under both drivers.
//!
//! The *gain* is how much better the solution is than the starter. Under the visible driver the
//! answer must meet the condition. Under the hidden one it must be as near to the solution as it was
//! there. Work that has [moved](super::moved) counts under both. A tenth of the larger gain is spared,
//! but never more than half of a driver's own.

use super::moved::{Moved, moved};
use super::trial::{Trial, Version};
use crate::fact::{Condition, Fact, Metric, Relation};
use crate::grade::Value;
use crate::text::excerpt;
use anyhow::{Error, Result};

const SPARED: f64 = 0.1;
/// A large hidden driver must not excuse all the work of a small visible one.
const MOST_SPARED: f64 = 0.5;

/// How an answer fares on one condition.
pub struct ConditionResult<'a> {
    pub condition: &'a Condition,
    pub measured: String,
    pub failure: Option<String>,
    /// How much of that is spared depends on the hidden driver.
    pub counts_moved_work: bool,
}

impl<'a> ConditionResult<'a> {
    /// Fails if the condition itself makes no sense.
    pub fn of(
        condition: &'a Condition,
        visible: &Trial,
        hidden: Option<&Trial>,
    ) -> Result<ConditionResult<'a>> {
        let Condition { fact, text, .. } = condition;
        let plain = match own_value(fact, &visible.answer, visible) {
            Ok(value) => value,
            Err(why) => {
                let failure = Some(format!("`{text}` cannot be measured: {why}."));
                return Ok(ConditionResult {
                    condition,
                    measured: String::new(),
                    failure,
                    counts_moved_work: false,
                });
            }
        };
        let scale = Scale::new(condition, visible, hidden);
        let Moved { amount, to } = scale.moved(visible);
        let charged = match plain {
            Value::Count(count) => Some(Value::Count(count + amount.ceil() as i128)),
            Value::Mean(mean) => Some(Value::Mean(mean + amount)),
            _ => None,
        };
        let charged = charged.filter(|_| amount > 0.0);
        let meets = |value: &Value| value.meets(condition).map_err(Error::msg);
        let measured = excerpt(&charged.as_ref().unwrap_or(&plain).to_string());
        let needs = format!("The task needs `{text}`, and yours gives");
        let failure = if let Some(charged) = &charged
            && !meets(charged)?
        {
            Some(format!("{needs} `{measured}`, counting the work that has only moved {to}."))
        } else if !meets(&plain)? {
            Some(format!("{needs} `{}`.", excerpt(&plain.to_string())))
        } else if amount > 0.0 && charged.is_none() {
            Some(format!("`{text}` holds, but the work has only moved {to}."))
        } else if hidden.is_some_and(|hidden| scale.falls_short(visible, hidden) == Some(true)) {
            Some(format!(
                "`{text}` holds only for the driver that you can see. With other inputs, yours loses \
                 the gain or only moves the work."
            ))
        } else {
            None
        };
        Ok(ConditionResult { condition, measured, failure, counts_moved_work: amount > 0.0 })
    }
}

/// The fact as it is measured, but an expression or a loop that has gone counts zero.
fn own_value(fact: &Fact, version: &Version, trial: &Trial) -> Result<Value, String> {
    let value = Value::of(fact, &version.run);
    let Fact::Function(name, metric) = fact else { return value };
    let runs = |it: &Version| it.run.measurement.functions.get(name).is_some_and(|it| it.calls > 0);
    if *metric != Metric::Calls && !runs(version) && trial.authors().all(runs) {
        return Err(format!("`{name}` no longer runs as a function of its own"));
    }
    let is_part = matches!(metric, Metric::Traffic(_, Some(_)) | Metric::Loop(..));
    // What neither of the author's versions has is the author's slip, and must not pass as zero.
    let usual = trial.authors().find_map(|it| Value::of(fact, &it.run).ok());
    match (value, usual) {
        (Err(_), Some(Value::Mean(_))) if is_part && version.exits() => Ok(Value::Mean(0.0)),
        (Err(_), Some(_)) if is_part && version.exits() => Ok(Value::Count(0)),
        (value, _) => value,
    }
}

/// How one condition ranks the versions.
struct Scale<'a> {
    fact: &'a Fact,
    /// 1 if less is better, -1 if more is, and 0 if neither.
    direction: f64,
    /// Moved work up to this much is overlooked.
    spared: f64,
}

impl<'a> Scale<'a> {
    fn new(condition: &'a Condition, visible: &Trial, hidden: Option<&Trial>) -> Scale<'a> {
        let mut scale = Scale { fact: &condition.fact, direction: 1.0, spared: 0.0 };
        let is_number = scale.count(&visible.answer, visible).is_some();
        scale.direction = match condition.relation {
            Relation::Greater | Relation::AtLeast => -1.0,
            Relation::Equal if scale.gain(visible).is_some_and(|gain| gain < 0.0) => -1.0,
            Relation::Unequal if is_number => 0.0,
            _ => 1.0,
        };
        for trial in [visible].into_iter().chain(hidden) {
            scale.spared = scale.spared.max(SPARED * scale.at_stake(trial));
        }
        scale
    }

    /// The gain. A condition that the starter meets has none, and only keeps a count from growing.
    fn at_stake(&self, trial: &Trial) -> f64 {
        let gain = self.gain(trial).filter(|&gain| gain > 0.0);
        gain.or_else(|| self.count(&trial.starter, trial)).unwrap_or(0.0)
    }

    fn count(&self, version: &Version, trial: &Trial) -> Option<f64> {
        own_value(self.fact, version, trial).ok()?.number()
    }

    fn gain(&self, trial: &Trial) -> Option<f64> {
        let solution = self.count(trial.solution.as_ref()?, trial)?;
        Some(self.direction * (self.count(&trial.starter, trial)? - solution))
    }

    /// What the answer has moved, if that is enough to count. Where more is better, none does.
    fn moved(&self, trial: &Trial) -> Moved {
        let moved = moved(self.fact, &trial.answer, trial);
        let spared = self.spared.min(MOST_SPARED * self.at_stake(trial));
        if self.direction > 0.0 && moved.amount > spared { moved } else { Moved::default() }
    }

    /// How much worse than the solution the answer is.
    fn lag(&self, trial: &Trial) -> Option<f64> {
        let answer = self.count(&trial.answer, trial)? + self.moved(trial).amount;
        Some(self.direction * (answer - self.count(trial.solution.as_ref()?, trial)?))
    }

    /// `None` if the hidden driver shows no gain to be earned.
    fn falls_short(&self, visible: &Trial, hidden: &Trial) -> Option<bool> {
        let gain = self.gain(hidden).filter(|&gain| gain > 0.0 && self.fact.depends_on_run())?;
        let accepted = self.lag(visible)?.max(0.0) * self.growth(visible, hidden);
        Some(self.lag(hidden)? > accepted + SPARED * gain)
    }

    /// How many times as much there is to do under the hidden driver: in the starter's count, or
    /// in calls if that is more. A mean does not grow.
    fn growth(&self, visible: &Trial, hidden: &Trial) -> f64 {
        let Fact::Function(name, _) = self.fact else { return 1.0 };
        if let Ok(Value::Mean(_)) = Value::of(self.fact, &visible.starter.run) {
            return 1.0;
        }
        let ratio = |amount: &dyn Fn(&Trial) -> Option<f64>| {
            amount(hidden)
                .zip(amount(visible))
                .map_or(1.0, |(hidden, visible)| hidden / visible.max(1.0))
        };
        let calls = |it: &Trial| Some(it.starter.run.measurement.functions.get(name)?.calls as f64);
        ratio(&calls).max(ratio(&|it| self.count(&it.starter, it)))
    }
}
