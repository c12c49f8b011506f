//! Right counts of the wrong thing: one call or one iteration for the whole run, or the reverse, or a
//! struct without its padding.

use crate::bench::Run;
use crate::diagnosis::Diagnosis;
use crate::fact::{Access, Fact, LayoutAspect, LoopMetric, Metric};
use crate::grade::{Judgement, Value};
use base::measurement::{Finding, FunctionFacts, LoopFacts, spelling};

const WHOLE_RUN: &str = "The question asks for the whole run.";

pub fn find(fact: &Fact, real: &Run, answer: &str) -> Option<Diagnosis> {
    if let Fact::Layout(_, aspect) = fact {
        return without_padding(aspect, real.finding(fact)?, answer);
    }
    let Fact::Function(name, metric) = fact else { return None };
    let function = real.measurement.functions.get(name).filter(|_| fact.depends_on_run())?;
    let total = Value::of(fact, real).ok()?.number().filter(|&total| total > 0.0)?;
    let is_given = |count: f64| {
        count >= 1.0
            && count.fract() == 0.0
            && Value::Count(count as i128).judge(answer) == Judgement::Correct
    };
    let (misconception, sentence) = match metric {
        Metric::Calls => return None,
        Metric::Loop(
            number,
            mean @ (LoopMetric::LoadsPerIteration | LoopMetric::StoresPerIteration),
        ) => {
            let facts = function.loops.get(number - 1)?;
            let all = if mean.access() == Some(Access::Loads) { facts.loads } else { facts.stores };
            if !is_given(all as f64) && !is_given(total * facts.iterations as f64) {
                return None;
            }
            (
                "whole-run",
                "That is the count for the whole run. The question asks for one iteration.".into(),
            )
        }
        _ if is_given(total / function.calls as f64) => {
            ("per-call", format!("That is the count for one call of `{name}`. {WHOLE_RUN}"))
        }
        _ if function
            .loops
            .iter()
            .zip(1..)
            .any(|(it, number)| is_given(per_iteration(function, it, number, metric))) =>
        {
            ("per-iteration", format!("That is the count for one iteration. {WHOLE_RUN}"))
        }
        _ => return None,
    };
    Some(Diagnosis { misconception: misconception.into(), sentence })
}

/// How much of what `metric` counts one iteration of a loop does. Zero if the loop has no part in it.
fn per_iteration(function: &FunctionFacts, facts: &LoopFacts, number: u32, metric: &Metric) -> f64 {
    let mean = |access| {
        if access == Access::Loads { facts.loads_per_iteration } else { facts.stores_per_iteration }
    };
    let inside = function.listing.iter().filter(|it| it.loops.contains(&number));
    let share =
        |executions: u64| executions.min(facts.iterations) as f64 / facts.iterations.max(1) as f64;
    match metric {
        _ if facts.iterations < 2 => 0.0,
        Metric::Traffic(access, None) => mean(*access),
        Metric::Loop(asked, counted) if *asked as u32 == number => {
            counted.access().map_or(0.0, mean)
        }
        Metric::Traffic(access, Some(asked)) => inside
            .filter(|it| if *access == Access::Loads { it.reads } else { it.writes })
            .filter(|it| it.expression.as_ref().is_some_and(|it| spelling(it) == spelling(asked)))
            .map(|it| share(it.executions))
            .sum(),
        Metric::Callee(callee) => function
            .callees
            .get(callee)
            .map_or(0.0, |&calls| calls as f64 / facts.iterations as f64),
        Metric::AutoInitBytes => {
            function.auto_init_bytes.unwrap_or(0) as f64 / facts.iterations as f64
        }
        _ => 0.0,
    }
}

fn without_padding(aspect: &LayoutAspect, finding: &Finding, answer: &str) -> Option<Diagnosis> {
    let Finding::Layout(layout) = finding else { return None };
    let end = if *aspect == LayoutAspect::Size { layout.size } else { layout.offset? };
    let holes: Vec<_> = layout.holes().into_iter().filter(|it| it.end <= end).collect();
    let is_given = |bytes: u64| Value::Count(bytes.into()).judge(answer) == Judgement::Correct;
    let (misconception, sentence) = if layout.members.is_empty() {
        return None;
    } else if is_given(end - holes.iter().map(|it| it.end - it.start).sum::<u64>()) {
        ("no-padding", "That would be right if the members lay end to end. Each must be aligned.")
    } else if *aspect == LayoutAspect::Size
        && holes.last().is_some_and(|it| it.end == end && is_given(it.start))
    {
        (
            "no-tail-padding",
            "That is where the last member ends. In an array, the next element must be aligned too.",
        )
    } else {
        return None;
    };
    Some(Diagnosis { misconception: misconception.into(), sentence: sentence.into() })
}
