//! A fact as it counts against a rewrite. Work that has only been moved still counts.
//!
//! A count over a function takes in the helpers that it calls, and any flood of library calls. A
//! count over one expression or one loop takes in whatever the rest of the function has gained, so
//! that respelling the expression or renumbering the loops achieves nothing. A gain is measured from
//! the starter or the author's solution, whichever does more.

use crate::course::fact::{Access, Fact, LoopMetric, Metric};
use crate::grade::{Run, Value};
use asif_jit::Measurement;
use asif_jit::measurement::{FunctionFacts, Status};
use std::collections::BTreeSet;

/// An honest rewrite may do this many more accesses on each call, outside the part in question.
const SET_UP: u64 = 8;

/// Three subjects under one driver.
#[derive(Clone, Copy)]
pub struct Builds<'a> {
    pub answer: &'a Run,
    pub starter: &'a Run,
    pub solution: Option<&'a Run>,
}

impl Builds<'_> {
    /// The value, and a phrase about anything in it that a plain measurement would leave out.
    pub fn charged(self, fact: &Fact) -> Result<(Value, Option<String>), String> {
        let plain = || Ok((Value::of(fact, self.answer)?, None));
        let Fact::Function(name, metric) = fact else { return plain() };
        let runs = |run: &Run| run.measurement.functions.get(name).is_some_and(|it| it.calls > 0);
        if *metric != Metric::Calls && !runs(self.answer) && self.models().all(runs) {
            return Err(format!("`{name}` no longer runs as a function of its own"));
        }
        let is_finished = self.answer.measurement.status == Status::Exited;
        let own = self.answer.measurement.functions.get(name).filter(|_| is_finished);
        let Some(own) = own.filter(|own| whole(own, metric).is_some()) else { return plain() };
        // What neither of the author's versions has is the author's slip, and must not pass as zero.
        if self.models().all(|model| Value::of(fact, model).is_err()) {
            return plain();
        }
        let account = Account { builds: self, name, metric };
        let (moved, whither) = account.moved(own);
        let counted = part(own, metric) + moved;
        let value = match metric {
            Metric::Loop(
                number,
                LoopMetric::LoadsPerIteration | LoopMetric::StoresPerIteration,
            ) => {
                let mean = Value::of(fact, self.answer).ok().and_then(|it| it.number());
                let added = (moved as f64 / account.iterations(*number) as f64).round();
                Value::Mean(mean.unwrap_or(0.0) + added)
            }
            _ => Value::Count(counted.into()),
        };
        Ok((value, (moved > 0).then(|| format!("counting the work that has only moved {whither}"))))
    }

    /// How often the answer's function that `fact` is about was entered.
    pub fn entries(self, fact: &Fact) -> u64 {
        let Fact::Function(name, _) = fact else { return 0 };
        self.answer.measurement.functions.get(name).map_or(0, |function| function.calls)
    }

    fn models(&self) -> impl Iterator<Item = &Run> {
        [self.starter].into_iter().chain(self.solution)
    }

    /// The most that either of the author's versions has of something.
    fn allowance(self, amount: impl Fn(&Measurement) -> u64) -> u64 {
        // How far a run had got when it was cut short depends on the machine.
        let steady = self.models().filter(|run| run.measurement.status != Status::Timeout);
        steady.map(|run| amount(&run.measurement)).max().unwrap_or(0)
    }
}

/// One metric of one function.
struct Account<'a> {
    builds: Builds<'a>,
    name: &'a str,
    metric: &'a Metric,
}

impl Account<'_> {
    /// How much work has left the part in question without going away, and where to.
    fn moved(&self, own: &FunctionFacts) -> (u64, String) {
        let answer = &self.builds.answer.measurement;
        let gain = |amount: &dyn Fn(&Measurement) -> u64| {
            amount(answer).saturating_sub(self.builds.allowance(amount))
        };
        // Each call that the library is given is at least one access, but one a call is fair.
        let is_traffic = access(self.metric).is_some();
        let calls = gain(&|run| self.library_calls(run)).saturating_sub(own.calls);
        let calls = if is_traffic { calls } else { 0 };
        let helpers = self.helpers(answer);
        let whither = match helpers.iter().find(|name| self.burden(name) > 0) {
            Some(helper) => format!("into `{helper}`"),
            None if calls > 0 => "into the library".into(),
            None => "within the function".into(),
        };
        if !matches!(self.metric, Metric::Traffic(_, Some(_)) | Metric::Loop(..)) {
            return (calls + helpers.iter().map(|name| self.burden(name)).sum::<u64>(), whither);
        }
        let gained = calls + gain(&|run| self.rest(run));
        let is_respelled =
            matches!(self.metric, Metric::Traffic(..)) && part(own, self.metric) == 0;
        (if is_respelled || gained > SET_UP * own.calls { gained } else { 0 }, whither)
    }

    /// What a helper adds: all that it does, unless the starter had it and it did as much there.
    fn burden(&self, helper: &str) -> u64 {
        let amount = |run: &Measurement| {
            run.functions.get(helper).and_then(|it| whole(it, self.metric)).unwrap_or(0)
        };
        let is_old = self.builds.starter.measurement.functions.contains_key(helper);
        let allowance = if is_old { self.builds.allowance(amount) } else { 0 };
        amount(&self.builds.answer.measurement).saturating_sub(allowance)
    }

    /// What the function and its helpers do outside the part in question.
    fn rest(&self, run: &Measurement) -> u64 {
        let all = self.team(run).map(|function| {
            let variables = function.variables.iter().map(|variable| variable.name.as_str());
            // A copy in a local variable is the usual cure, and at -O0 reading it is a load.
            let locals =
                variables.collect::<BTreeSet<_>>().into_iter().map(|name| match self.metric {
                    Metric::Traffic(access, Some(asked)) if asked != name => {
                        traffic(function, *access, name)
                    }
                    _ => 0,
                });
            whole(function, self.metric).unwrap_or(0).saturating_sub(locals.sum())
        });
        let own = run.functions.get(self.name).map_or(0, |it| part(it, self.metric));
        all.sum::<u64>().saturating_sub(own)
    }

    fn library_calls(&self, run: &Measurement) -> u64 {
        let calls = self.team(run).flat_map(|function| &function.callees);
        calls.filter(|(callee, _)| !run.functions.contains_key(*callee)).map(|it| it.1).sum()
    }

    /// The function and its helpers.
    fn team<'m>(&self, run: &'m Measurement) -> impl Iterator<Item = &'m FunctionFacts> {
        let own = run.functions.get(self.name);
        own.into_iter().chain(self.helpers(run).into_iter().map(|name| &run.functions[name]))
    }

    /// The functions that this one calls at any remove, and any new one that runs without being
    /// called by the program: a thread, a constructor, a callback.
    fn helpers<'m>(&self, run: &'m Measurement) -> BTreeSet<&'m str> {
        let called =
            |name: &str| run.functions.values().filter_map(|it| it.callees.get(name)).sum();
        let is_new = |name: &str| !self.builds.starter.measurement.functions.contains_key(name);
        let roots = run.functions.iter().filter(|(name, function)| {
            *name == self.name || (is_new(name) && function.calls > called(name))
        });
        let (mut pending, mut found): (Vec<_>, _) = (roots.collect(), BTreeSet::new());
        while let Some((name, function)) = pending.pop() {
            if found.insert(name.as_str()) {
                let callees = function.callees.iter().filter(|(_, calls)| **calls > 0);
                pending
                    .extend(callees.filter_map(|(callee, _)| run.functions.get_key_value(callee)));
            }
        }
        found.remove(self.name);
        found
    }

    fn iterations(&self, number: usize) -> u64 {
        let of = |run: &Measurement| {
            Some(run.functions.get(self.name)?.loops.get(number - 1)?.iterations)
        };
        self.builds.allowance(|run| of(run).unwrap_or(0)).max(1)
    }
}

fn access(metric: &Metric) -> Option<Access> {
    match metric {
        Metric::Traffic(access, _) => Some(*access),
        Metric::Loop(_, metric) => metric.access(),
        _ => None,
    }
}

/// How much of what `metric` counts is in all of `function`, if that is a kind of work.
fn whole(function: &FunctionFacts, metric: &Metric) -> Option<u64> {
    match (metric, access(metric)) {
        (_, Some(Access::Loads)) => Some(function.loads),
        (_, Some(Access::Stores)) => Some(function.stores),
        (Metric::Loop(..), None) => Some(function.loops.iter().map(|it| it.iterations).sum()),
        (Metric::Slots, _) => Some(function.slots),
        (Metric::SlotBytes, _) => Some(function.slot_bytes),
        (Metric::AutoInitBytes, _) => function.auto_init_bytes,
        (Metric::Callee(callee), _) => Some(function.callees.get(callee).copied().unwrap_or(0)),
        _ => None,
    }
}

/// How much is in the part that `metric` names. An expression or a loop that has gone has none.
fn part(function: &FunctionFacts, metric: &Metric) -> u64 {
    match metric {
        Metric::Traffic(access, Some(expression)) => traffic(function, *access, expression),
        Metric::Loop(number, metric) => {
            function.loops.get(number - 1).map_or(0, |it| match metric.access() {
                Some(Access::Loads) => it.loads,
                Some(Access::Stores) => it.stores,
                None => it.iterations,
            })
        }
        _ => whole(function, metric).unwrap_or(0),
    }
}

fn traffic(function: &FunctionFacts, access: Access, expression: &str) -> u64 {
    let (loads, stores) = function.traffic_of(expression).unwrap_or_default();
    if access == Access::Loads { loads } else { stores }
}
