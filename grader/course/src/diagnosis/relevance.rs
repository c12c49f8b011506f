//! Whether a changed assumption bears on what was asked.
//!
//! Leave out any part of an optimizer, and a small count may become any other small count. That the
//! numbers agree is then an accident. It is a belief only if the count moves the way that the
//! assumption suggests, and the compiler's own remarks tie the assumption to the very access.

use crate::bench::Run;
use crate::fact::{Fact, LoopMetric, Metric};
use crate::grade::Value;
use crate::question::Question;
use base::PassId;
use base::measurement::{Cited, CitedKind, Location, Remark, RemarkKind, spelling};

/// What an assumption does to the optimizer.
#[derive(Clone, Copy)]
pub enum Effect {
    /// More work survives.
    Weakens,
    Strengthens,
    Either,
    /// It weakens it by this pass.
    Omits(PassId),
    /// It strengthens it by keeping pointers apart.
    Separates,
}

/// A program as it is, and as it would be under an assumption.
pub struct Experiment<'a> {
    pub question: &'a Question,
    pub real: &'a Run,
    pub supposed: &'a Run,
    /// The remarks about the real one.
    pub said: &'a [Remark],
}

impl<'a> Experiment<'a> {
    /// The facts in question that the assumption changes.
    fn changed(&self) -> impl Iterator<Item = &'a Fact> {
        let text = |fact: &Fact, run| Value::of(fact, run).ok().map(|it| it.to_string());
        let differs = move |fact: &&Fact| text(fact, self.real) != text(fact, self.supposed);
        self.question.facts().into_iter().filter(differs)
    }

    /// Whether every count of work that changes grows under a weaker optimizer, or shrinks under a
    /// stronger. Calls can go either way: a pass may make one as well as remove one.
    pub fn goes_the_way_of(&self, effect: Effect) -> bool {
        self.changed().all(|fact| {
            let amount = |run| match fact {
                Fact::Function(_, Metric::Callee(_) | Metric::Ir { .. }) => None,
                Fact::Function(..) => Value::of(fact, run).ok()?.number(),
                _ => None,
            };
            match (amount(self.real).zip(amount(self.supposed)), effect) {
                (None, _) | (_, Effect::Either) => true,
                (Some((real, supposed)), Effect::Weakens | Effect::Omits(_)) => supposed > real,
                (Some((real, supposed)), Effect::Strengthens | Effect::Separates) => {
                    supposed < real
                }
            }
        })
    }

    /// A line on which `pass` acts on what is in question.
    pub fn act_of(&self, pass: PassId) -> Option<u32> {
        let mut acts =
            self.said.iter().filter(|it| it.is_from(pass) && it.kind == RemarkKind::Passed);
        Some(acts.find(|remark| self.changed().any(|fact| self.is_about(remark, fact)))?.place.line)
    }

    /// The access in question that only a possible overlap holds back, and the access that it may
    /// overlap. `supposed` are the remarks with the pointers kept apart.
    pub fn overlap(&self, supposed: &[Remark]) -> Option<(&'a Cited, &'a Cited)> {
        let is_lifted = |it: &&Remark| it.kind == RemarkKind::Missed && !supposed.contains(it);
        let lifted = self.said.iter().rev().filter(is_lifted);
        let relevant =
            lifted.filter(|remark| self.changed().any(|fact| self.is_about(remark, fact)));
        let mut pairs =
            relevant.filter_map(|remark| remark.subject.as_ref().zip(remark.blocker.as_ref()));
        pairs.find(|(access, other)| {
            matches!(other.kind, CitedKind::Load | CitedKind::Store) && access.text != other.text
        })
    }

    fn is_about(&self, remark: &Remark, fact: &Fact) -> bool {
        let Fact::Function(name, metric) = fact else { return true };
        let Some(subject) = &remark.subject else {
            return remark.function == *name && *metric == Metric::Calls;
        };
        let is_memory =
            matches!(subject.kind, CitedKind::Load | CitedKind::Store | CitedKind::Slot);
        match metric {
            Metric::Calls => {
                subject.kind == CitedKind::Call && subject.text.contains(name.as_str())
            }
            _ if remark.function != *name => false,
            Metric::Asm
            | Metric::Executed
            | Metric::Ir { .. }
            | Metric::Alias(..)
            | Metric::Loop(_, LoopMetric::Iterations | LoopMetric::Executed) => true,
            Metric::Callee(callee) => {
                subject.kind == CitedKind::Store || subject.text.contains(callee.as_str())
            }
            Metric::Slots | Metric::SlotBytes | Metric::FrameBytes => {
                subject.kind == CitedKind::Slot
            }
            Metric::AutoInitBytes => matches!(subject.kind, CitedKind::Store | CitedKind::Slot),
            Metric::Location(variable) => self.moves(name, variable, subject),
            Metric::Traffic(_, Some(asked)) | Metric::CacheMisses(Some(asked)) => {
                is_memory && names_all_or_part(subject, asked)
            }
            Metric::Traffic(_, None) | Metric::CacheMisses(None) | Metric::Loop(..) => {
                is_memory && self.traffic_changes(name, subject)
            }
        }
    }

    /// A pass that takes a variable out of its slot explains only the belief that it is in one.
    fn moves(&self, function: &str, variable: &str, subject: &Cited) -> bool {
        let variables = self.supposed.measurement.functions.get(function).map(|it| &it.variables);
        let Some(supposed) = variables.into_iter().flatten().find(|it| it.name == variable) else {
            return false;
        };
        match subject.kind {
            CitedKind::Slot => subject.text == variable && supposed.location == Location::Stack,
            _ => subject.line == supposed.line,
        }
    }

    fn traffic_changes(&self, function: &str, subject: &Cited) -> bool {
        let [real, supposed] = [self.real, self.supposed].map(|run| {
            let all =
                run.measurement.functions.get(function).into_iter().flat_map(|it| &it.expressions);
            let own = all.filter(|it| names_all_or_part(subject, &it.expression));
            own.map(|it| (it.loads, it.stores)).collect::<Vec<_>>()
        });
        // A fill or a copy is counted under no expression of its own spelling.
        real != supposed || (real.is_empty() && subject.kind == CitedKind::Store)
    }
}

/// Whether `expression` is what was cited, or a member or an element of the cited variable.
fn names_all_or_part(cited: &Cited, expression: &str) -> bool {
    let expression = spelling(expression);
    let rest = expression.strip_prefix(&spelling(&cited.text));
    rest.is_some_and(|rest| {
        rest.is_empty() || (cited.kind == CitedKind::Slot && rest.starts_with(['.', '[']))
    })
}
