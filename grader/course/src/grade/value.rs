//! Reading one fact off a measurement.
//!
//! A zero must mean that nothing happened. So a function, loop or expression that the source lacks
//! is an error, as is a count that was cut short at a moment that depends on the machine.

use super::term::{self, Vocabulary};
use super::{Judgement, assembly::Assembly, layout, number, statics, stdout};
use crate::bench::Run;
use crate::fact::{Access, AliasAspect, Condition, Fact, LoopMetric, Metric, Relation};
use crate::text::{counted, grouped, suggest};
use base::measurement::{Finding, FunctionFacts, LoopFacts, Measurement, Severity, Status};
use std::fmt;

pub enum Value {
    Count(i128),
    Mean(f64),
    Stdout(String),
    Term(Vocabulary, String),
    Code(Assembly),
    Bytes(Vec<u8>),
}

impl Value {
    pub fn of(fact: &Fact, run: &Run) -> Result<Value, String> {
        let measurement = &run.measurement;
        match (fact, measurement.status) {
            (Fact::Status, status) => Ok(Value::Term(term::STATUSES, status.to_string())),
            (_, Status::CompileError) => Err(compile_errors(measurement)),
            (_, Status::Timeout | Status::Limit) if fact.depends_on_run() => {
                Err(format!("this cannot be graded, because {}", ending(measurement)))
            }
            (_, Status::NotRun) if fact.depends_on_run() => Err("the program was not run".into()),
            (Fact::Undefined | Fact::UndefinedLine, _) => of_check(fact, run.finding(fact)),
            _ if fact.needs_trace() && measurement.stack_bytes.is_none() => Err(format!(
                "the run is longer than the {} instructions that can be followed",
                grouped(Measurement::MOST_TRACED)
            )),
            (Fact::StackBytes, _) => {
                Ok(Value::Count(measurement.stack_bytes.unwrap_or_default().into()))
            }
            (Fact::Stdout, _) => Ok(Value::Stdout(measurement.stdout.clone())),
            (Fact::ExitCode, _) => (measurement.exit_code.map(|code| Value::Count(code.into())))
                .ok_or_else(|| format!("there is no exit code, because {}", ending(measurement))),
            (Fact::Layout(_, aspect), _) => layout::value(aspect, run.finding(fact)),
            (Fact::Static(name, aspect), _) => statics::value(name, *aspect, &measurement.statics),
            (Fact::Function(_, metric), _) if fact.probe().is_some() => {
                of_finding(metric, run.finding(fact))
            }
            (Fact::Function(name, metric), _) => match measurement.functions.get(name) {
                Some(function) => of_function(name, function, measurement, metric),
                None => of_absent_function(name, measurement, metric),
            },
        }
    }

    /// Another compiler's value for the same fact, from its text.
    pub fn like(&self, text: &str) -> Result<Value, String> {
        let unreadable = || format!("`{text}` is no such value");
        Ok(match self {
            Value::Count(_) => Value::Count(text.parse().map_err(|_| unreadable())?),
            Value::Mean(_) => Value::Mean(text.parse().map_err(|_| unreadable())?),
            Value::Stdout(_) => {
                Value::Stdout(if text == stdout::NOTHING { "" } else { text }.into())
            }
            Value::Term(vocabulary, _) => Value::Term(vocabulary, text.into()),
            Value::Code(ours) => Value::Code(ours.like(text)?),
            Value::Bytes(_) => {
                let bytes =
                    text.split(' ').map(|it| u8::from_str_radix(it, 16).map_err(|_| unreadable()));
                Value::Bytes(bytes.collect::<Result<_, _>>()?)
            }
        })
    }

    /// `None` for what only the function's listing can tell.
    pub fn of_loop(facts: &LoopFacts, metric: LoopMetric) -> Option<Value> {
        Some(match metric {
            LoopMetric::CacheMisses => return None,
            LoopMetric::Executed => Value::Count(facts.executed.into()),
            LoopMetric::Iterations => Value::Count(facts.iterations.into()),
            LoopMetric::Loads => Value::Count(facts.loads.into()),
            LoopMetric::Stores => Value::Count(facts.stores.into()),
            LoopMetric::LoadsPerIteration => Value::Mean(facts.loads_per_iteration),
            LoopMetric::StoresPerIteration => Value::Mean(facts.stores_per_iteration),
        })
    }

    pub fn judge(&self, answer: &str) -> Judgement {
        match self {
            Value::Count(count) => number::judge_count(*count, answer),
            Value::Mean(mean) => number::judge_mean(*mean, answer),
            Value::Stdout(printed) => stdout::judge(printed, answer),
            Value::Term(vocabulary, name) => term::judge(vocabulary, name, answer),
            Value::Code(code) => code.judge(answer),
            Value::Bytes(bytes) => statics::judge_bytes(bytes, answer),
        }
    }

    pub(crate) fn judge_formula(&self, text: &str) -> Judgement {
        match (self.judge(text), self.number(), number::evaluate(text)) {
            (Judgement::Invalid(_), Some(value), Some(result)) => Judgement::of(value == result),
            (judgement, ..) => judgement,
        }
    }

    pub fn meets(&self, condition: &Condition) -> Result<bool, String> {
        let text = &condition.value;
        let is_equal = || match self.judge_formula(text) {
            Judgement::Invalid(why) => Err(why),
            judgement => Ok(judgement == Judgement::Correct),
        };
        let order = || -> Result<_, String> {
            let value = self.number().ok_or("only numbers can be compared with `<` and `>`")?;
            let bound = number::evaluate(text).ok_or(format!("`{text}` is not a number"))?;
            Ok(value.total_cmp(&bound))
        };
        Ok(match condition.relation {
            Relation::Equal => is_equal()?,
            Relation::Unequal => !is_equal()?,
            Relation::Less => order()?.is_lt(),
            Relation::AtMost => order()?.is_le(),
            Relation::Greater => order()?.is_gt(),
            Relation::AtLeast => order()?.is_ge(),
        })
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Value::Count(count) => Some(*count as f64),
            Value::Mean(mean) => Some(*mean),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Count(count) => count.fmt(out),
            Value::Mean(mean) if (mean * 100.0).fract() == 0.0 => mean.fmt(out),
            Value::Mean(mean) => write!(out, "{mean:.3}"),
            Value::Stdout(printed) if printed.trim().is_empty() => stdout::NOTHING.fmt(out),
            Value::Stdout(printed) => printed.trim_end().fmt(out),
            Value::Term(_, name) => name.fmt(out),
            Value::Code(code) => code.fmt(out),
            Value::Bytes(bytes) => statics::spell(bytes).fmt(out),
        }
    }
}

fn of_function(
    name: &str,
    function: &FunctionFacts,
    measurement: &Measurement,
    metric: &Metric,
) -> Result<Value, String> {
    let count = match metric {
        Metric::Asm => return Assembly::new(function, measurement).map(Value::Code),
        Metric::Loop(number, metric) => return of_loop(name, function, *number, *metric),
        Metric::Location(variable) => return location(name, function, variable),
        Metric::Ir { .. } | Metric::Alias(..) => return of_finding(metric, None),
        Metric::Slots => function.slots,
        Metric::AutoInitBytes => function.auto_init_bytes.ok_or_else(|| {
            format!("`{name}` initializes an object whose size is known only at run time")
        })?,
        Metric::SlotBytes => function.slot_bytes,
        Metric::FrameBytes => function.frame_bytes,
        Metric::Executed => function.executed,
        Metric::CacheMisses(None) => function.cache_misses.unwrap_or_default(),
        Metric::CacheMisses(Some(expression)) => {
            // An expression that the source lacks is an error here too.
            of_function(
                name,
                function,
                measurement,
                &Metric::Traffic(Access::Loads, Some(expression.clone())),
            )?;
            function.listing.iter().filter(|it| it.is_for(expression)).map(|it| it.misses()).sum()
        }
        Metric::Calls => function.calls,
        Metric::Callee(callee) => function.callees.get(callee).copied().unwrap_or(0),
        Metric::Traffic(access, expression) => {
            let (loads, stores) = match expression {
                None => (function.loads, function.stores),
                Some(expression) => function.traffic_of(expression).ok_or_else(|| {
                    let known = function.expressions.iter().map(|facts| &facts.expression);
                    let advice = suggest(expression, known);
                    format!("`{name}` never reads or writes `{expression}`{advice}")
                })?,
            };
            if *access == Access::Loads { loads } else { stores }
        }
    };
    Ok(Value::Count(count.into()))
}

fn of_finding(metric: &Metric, finding: Option<&Finding>) -> Result<Value, String> {
    match (metric, finding) {
        (Metric::Ir { operation, .. }, Some(Finding::Instructions(counts))) => {
            Ok(Value::Count(counts.get(operation).copied().unwrap_or(0).into()))
        }
        (Metric::Alias(.., aspect), Some(Finding::Alias { verdict, reason })) => Ok(match aspect {
            AliasAspect::Verdict => Value::Term(term::ALIAS_VERDICTS, verdict.to_string()),
            AliasAspect::Reason => Value::Term(term::ALIAS_REASONS, reason.to_string()),
        }),
        (_, Some(Finding::Unanswered(why))) => Err(why.clone()),
        _ => Err("the optimizer gave no answer to this".into()),
    }
}

fn of_check(fact: &Fact, finding: Option<&Finding>) -> Result<Value, String> {
    let checked = match finding {
        Some(Finding::Checked(checked)) if checked.incomplete.is_none() => checked,
        Some(Finding::Checked(unfinished)) => return Err(unfinished.to_string()),
        Some(Finding::Unanswered(why)) => return Err(why.clone()),
        _ => return Err("the abstract machine gave no answer to this".into()),
    };
    match (fact, &checked.undefined) {
        (Fact::UndefinedLine, Some(undefined)) => Ok(Value::Count(undefined.line.into())),
        (Fact::UndefinedLine, None) => Err("the program has no undefined behaviour".into()),
        (_, undefined) => {
            let kind = undefined.as_ref().map_or("none".into(), |it| it.kind.to_string());
            Ok(Value::Term(term::UNDEFINED_BEHAVIOURS, kind))
        }
    }
}

fn location(name: &str, function: &FunctionFacts, variable: &str) -> Result<Value, String> {
    let mut namesakes = function.variables.iter().filter(|facts| facts.name == variable);
    let Some(first) = namesakes.next() else {
        let advice = suggest(variable, function.variables.iter().map(|facts| &facts.name));
        return Err(format!("`{name}` has no variable `{variable}`{advice}"));
    };
    if namesakes.any(|other| other.location != first.location) {
        return Err(format!("`{name}` has several variables called `{variable}`; rename one"));
    }
    Ok(Value::Term(term::LOCATIONS, first.location.to_string()))
}

fn of_loop(
    name: &str,
    function: &FunctionFacts,
    number: usize,
    metric: LoopMetric,
) -> Result<Value, String> {
    let facts = function.loops.get(number - 1).ok_or_else(|| {
        format!("there is no loop {number}: `{name}` has {}", counted(function.loops.len(), "loop"))
    })?;
    let inside = function.listing.iter().filter(|it| it.loops.contains(&(number as u32)));
    Ok(Value::of_loop(facts, metric)
        .unwrap_or_else(|| Value::Count(inside.map(|it| it.misses()).sum::<u64>().into())))
}

fn of_absent_function(name: &str, run: &Measurement, metric: &Metric) -> Result<Value, String> {
    if !run.removed_functions.iter().any(|removed| removed == name) {
        let known = run.functions.keys().chain(&run.removed_functions);
        return Err(format!("the program defines no function `{name}`{}", suggest(name, known)));
    }
    match metric {
        Metric::Asm | Metric::Location(_) => {
            Err(format!("the optimizer deleted `{name}`, so it has no code to ask about"))
        }
        _ => Ok(Value::Count(0)),
    }
}

fn ending(measurement: &Measurement) -> String {
    let detail = measurement.stop.as_ref().map(|stop| format!(": {}", stop.message));
    format!("the run ended in `{}`{}", measurement.status, detail.unwrap_or_default())
}

fn compile_errors(measurement: &Measurement) -> String {
    let errors = measurement.diagnostics.iter().filter(|each| each.severity == Severity::Error);
    errors.fold("the program does not compile".into(), |all, error| all + "\n" + &error.rendered)
}
