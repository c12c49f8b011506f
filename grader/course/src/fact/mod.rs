//! The vocabulary in which authors name what is measured: `fill.loop[1].loads`, `stdout`.

mod condition;

pub use condition::{Condition, Relation};

use crate::text::{pattern, suggest};
use base::measurement::Probe;
use std::{fmt, str::FromStr};
use strum::{Display, EnumString, VariantNames};

/// One thing that can be read off a measurement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    Stdout,
    ExitCode,
    Status,
    /// The deepest that the program's own frames went.
    StackBytes,
    /// The kind of the first undefined behaviour on the abstract machine, and its line.
    Undefined,
    UndefinedLine,
    Function(String, Metric),
    /// A global, or a local static named as `function.variable`.
    Static(String, StaticAspect),
    /// Of a type, as the subject would spell it.
    Layout(String, LayoutAspect),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LayoutAspect {
    Size,
    Offset(String),
    /// The bytes that belong to no member.
    Padding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum StaticAspect {
    Section,
    Size,
    /// What it holds before the program starts.
    Bytes,
    Guard,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Metric {
    Slots,
    SlotBytes,
    FrameBytes,
    Executed,
    /// In the simulated cache: all of the function's, or those of one source expression.
    CacheMisses(Option<String>),
    Asm,
    Calls,
    Callee(String),
    /// Where a variable went.
    Location(String),
    AutoInitBytes,
    /// How many IR instructions of one operation there are after a pass, or before any.
    Ir {
        after: Option<String>,
        operation: String,
    },
    Alias(String, String, AliasAspect),
    /// All of the function's accesses, or those of one source expression.
    Traffic(Access, Option<String>),
    /// Loops are numbered from 1.
    Loop(usize, LoopMetric),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Access {
    Loads,
    Stores,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum LoopMetric {
    Iterations,
    Loads,
    Stores,
    LoadsPerIteration,
    StoresPerIteration,
    Executed,
    CacheMisses,
}

impl LoopMetric {
    /// The accesses that it counts, if it counts loads or stores.
    pub fn access(self) -> Option<Access> {
        match self {
            LoopMetric::Iterations | LoopMetric::Executed | LoopMetric::CacheMisses => None,
            LoopMetric::Loads | LoopMetric::LoadsPerIteration => Some(Access::Loads),
            LoopMetric::Stores | LoopMetric::StoresPerIteration => Some(Access::Stores),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AliasAspect {
    Verdict,
    Reason,
}

/// The IR operations that can be counted. One that is absent counts zero, so a slip must not get by.
const OPERATIONS: [&str; 13] = [
    "alloca", "load", "store", "phi", "call", "br", "switch", "select", "ret", "icmp", "add",
    "sub", "mul",
];

impl Fact {
    /// What the optimizer must be asked while it works, if the machine code cannot tell.
    pub fn probe(&self) -> Option<Probe> {
        match self.clone() {
            Fact::Function(function, Metric::Ir { after, .. }) => {
                Some(Probe::Instructions { function, pass: after })
            }
            Fact::Function(function, Metric::Alias(first, second, _)) => {
                Some(Probe::Alias { function, first, second })
            }
            Fact::Undefined | Fact::UndefinedLine => Some(Probe::Check),
            Fact::Layout(of, LayoutAspect::Offset(member)) => {
                Some(Probe::Layout { of, member: Some(member) })
            }
            Fact::Layout(of, _) => Some(Probe::Layout { of, member: None }),
            _ => None,
        }
    }

    /// Whether it takes a run that is followed instruction by instruction.
    pub fn needs_trace(&self) -> bool {
        matches!(
            self,
            Fact::StackBytes
                | Fact::Function(
                    _,
                    Metric::CacheMisses(_) | Metric::Loop(_, LoopMetric::CacheMisses)
                )
        )
    }

    /// Whether the fact is about how the program behaves, and not about one function or object.
    pub fn is_of_whole_run(&self) -> bool {
        !matches!(self, Fact::Function(..) | Fact::Static(..) | Fact::Layout(..))
    }

    pub fn counts_calls_of(&self, function: &str) -> bool {
        matches!(self, Fact::Function(name, Metric::Calls) | Fact::Function(_, Metric::Callee(name)) if name == function)
    }

    /// Whether the fact is about the run, and not about the code alone.
    pub fn depends_on_run(&self) -> bool {
        let is_of_code = matches!(
            self,
            Fact::Function(
                _,
                Metric::Slots
                    | Metric::SlotBytes
                    | Metric::FrameBytes
                    | Metric::Asm
                    | Metric::Location(_)
            ) | Fact::Static(..)
        );
        !is_of_code && self.probe().is_none()
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (name, metric) = match self {
            Fact::Stdout => return out.write_str("stdout"),
            Fact::ExitCode => return out.write_str("exit_code"),
            Fact::Status => return out.write_str("status"),
            Fact::StackBytes => return out.write_str("stack_bytes"),
            Fact::Undefined => return out.write_str("undefined"),
            Fact::UndefinedLine => return out.write_str("undefined.line"),
            Fact::Static(name, aspect) => return write!(out, "static[{name}].{aspect}"),
            Fact::Layout(of, LayoutAspect::Size) => return write!(out, "sizeof[{of}]"),
            Fact::Layout(of, LayoutAspect::Offset(member)) => {
                return write!(out, "offsetof[{of}, {member}]");
            }
            Fact::Layout(of, LayoutAspect::Padding) => return write!(out, "padding[{of}]"),
            Fact::Function(name, metric) => (name, metric),
        };
        write!(out, "{name}.")?;
        match metric {
            Metric::Slots => out.write_str("slots"),
            Metric::SlotBytes => out.write_str("slot_bytes"),
            Metric::FrameBytes => out.write_str("frame_bytes"),
            Metric::Executed => out.write_str("executed"),
            Metric::CacheMisses(None) => out.write_str("cache_misses"),
            Metric::CacheMisses(Some(expression)) => write!(out, "cache_misses[{expression}]"),
            Metric::Asm => out.write_str("asm"),
            Metric::Calls => out.write_str("calls"),
            Metric::AutoInitBytes => out.write_str("auto_init_bytes"),
            Metric::Callee(callee) => write!(out, "callees.{callee}"),
            Metric::Location(variable) => write!(out, "location[{variable}]"),
            Metric::Ir { after: None, operation } => write!(out, "ir.{operation}"),
            Metric::Ir { after: Some(pass), operation } => write!(out, "ir[{pass}].{operation}"),
            Metric::Alias(one, other, AliasAspect::Verdict) => write!(out, "alias[{one}, {other}]"),
            Metric::Alias(one, other, _) => write!(out, "alias[{one}, {other}].reason"),
            Metric::Traffic(access, None) => write!(out, "{access}"),
            Metric::Traffic(access, Some(expression)) => write!(out, "{access}[{expression}]"),
            Metric::Loop(number, metric) => write!(out, "loop[{number}].{metric}"),
        }
    }
}

impl FromStr for Fact {
    type Err = String;

    fn from_str(text: &str) -> Result<Fact, String> {
        match text.trim() {
            "stdout" => Ok(Fact::Stdout),
            "exit_code" => Ok(Fact::ExitCode),
            "status" => Ok(Fact::Status),
            "stack_bytes" => Ok(Fact::StackBytes),
            "undefined" => Ok(Fact::Undefined),
            "undefined.line" => Ok(Fact::UndefinedLine),
            text if let Some(parts) =
                pattern!(r"^(sizeof|offsetof|padding)\s*[\[(]\s*(.+?)\s*[\])]$").captures(text) =>
            {
                layout_fact(&parts[1], &parts[2])
            }
            text if let Some(parts) =
                pattern!(r"^static\[\s*(.+?)\s*\]\.(\w*)$").captures(text) =>
            {
                let (name, aspect) = (parts[1].to_owned(), &parts[2]);
                let advice = suggest(aspect, StaticAspect::VARIANTS);
                let aspect =
                    aspect.parse().map_err(|_| format!("a static has no `{aspect}`{advice}"))?;
                Ok(Fact::Static(name, aspect))
            }
            text => match pattern!(r"^((?:[^.@]|\.\.\.)+(?:@[^.]+\.\w+)?)\.(.+)$").captures(text) {
                Some(parts) => Ok(Fact::Function(parts[1].to_owned(), parts[2].parse()?)),
                None => {
                    let known = [
                        "stdout",
                        "exit_code",
                        "status",
                        "stack_bytes",
                        "undefined",
                        "sizeof[TYPE]",
                        "FUNCTION.loads",
                    ];
                    Err(format!("unknown fact `{text}`{}", suggest(text, known)))
                }
            },
        }
    }
}

impl FromStr for Metric {
    type Err = String;

    fn from_str(text: &str) -> Result<Metric, String> {
        let name_end = text.find(['.', '[']).unwrap_or(text.len());
        let (name, rest) = text.split_at(name_end);
        let bracketed = || Some(rest.strip_prefix('[')?.strip_suffix(']')?.trim().to_owned());
        match (name, name.parse(), rest) {
            ("slots", _, "") => Ok(Metric::Slots),
            ("slot_bytes", _, "") => Ok(Metric::SlotBytes),
            ("frame_bytes", _, "") => Ok(Metric::FrameBytes),
            ("executed", _, "") => Ok(Metric::Executed),
            ("cache_misses", _, "") => Ok(Metric::CacheMisses(None)),
            ("cache_misses", ..) => bracketed()
                .map(|it| Metric::CacheMisses(Some(it)))
                .ok_or("write the expression in brackets: `cache_misses[a[i]]`".into()),
            ("asm", _, "") => Ok(Metric::Asm),
            ("calls", _, "") => Ok(Metric::Calls),
            ("auto_init_bytes", _, "") => Ok(Metric::AutoInitBytes),
            ("location", ..) => bracketed()
                .map(Metric::Location)
                .ok_or("write the variable in brackets: `location[sum]`".into()),
            (_, Ok(access), "") => Ok(Metric::Traffic(access, None)),
            (_, Ok(access), _) => match bracketed() {
                Some(expression) => Ok(Metric::Traffic(access, Some(expression))),
                None => Err(format!("write the expression in brackets: `{name}[*p]`")),
            },
            ("callees", ..) => match rest.strip_prefix('.').filter(|callee| !callee.is_empty()) {
                Some(callee) => Ok(Metric::Callee(callee.to_owned())),
                None => Err("name the callee after a dot: `callees.free`".into()),
            },
            ("loop", ..) => loop_metric(rest),
            ("ir", ..) => ir_metric(rest),
            ("alias", ..) => alias_metric(rest).ok_or(
                "name two expressions, as in `alias[*p, q->key]` or `alias[*p, *q].reason`".into(),
            ),
            _ => {
                let known = [
                    "slots",
                    "slot_bytes",
                    "frame_bytes",
                    "executed",
                    "cache_misses",
                    "asm",
                    "loads",
                    "stores",
                    "loop",
                    "calls",
                    "callees",
                    "location",
                    "auto_init_bytes",
                    "ir",
                    "alias",
                ];
                Err(format!("unknown fact `{text}`{}", suggest(name, known)))
            }
        }
    }
}

fn layout_fact(name: &str, inside: &str) -> Result<Fact, String> {
    match (name, inside.rsplit_once(',')) {
        ("sizeof", _) => Ok(Fact::Layout(inside.into(), LayoutAspect::Size)),
        ("padding", _) => Ok(Fact::Layout(inside.into(), LayoutAspect::Padding)),
        (_, Some((of, member))) => {
            Ok(Fact::Layout(of.trim().into(), LayoutAspect::Offset(member.trim().into())))
        }
        (_, None) => Err("name a type and a member, as in `offsetof[struct node, next]`".into()),
    }
}

fn loop_metric(text: &str) -> Result<Metric, String> {
    let parts = pattern!(r"^\[\s*([1-9][0-9]{0,5})\s*\]\.(.*)$").captures(text);
    let parts = parts.ok_or("loops are numbered from 1, as in `loop[1].loads`")?;
    let name = &parts[2];
    let unknown = |_| format!("unknown loop fact `{name}`{}", suggest(name, LoopMetric::VARIANTS));
    Ok(Metric::Loop(parts[1].parse().unwrap_or(1), name.parse().map_err(unknown)?))
}

fn ir_metric(text: &str) -> Result<Metric, String> {
    let parts = pattern!(r"^(?:\[\s*([\w-]+)\s*\])?\.(.*)$").captures(text);
    let parts =
        parts.ok_or("write `ir.alloca`, or `ir[mem2reg].alloca` for the count after a pass")?;
    let operation = parts[2].to_owned();
    if !OPERATIONS.contains(&operation.as_str()) {
        return Err(format!("`{operation}` cannot be counted{}", suggest(&operation, OPERATIONS)));
    }
    Ok(Metric::Ir { after: parts.get(1).map(|pass| pass.as_str().to_owned()), operation })
}

fn alias_metric(text: &str) -> Option<Metric> {
    let (text, aspect) = match text.strip_suffix(".reason") {
        Some(text) => (text, AliasAspect::Reason),
        None => (text, AliasAspect::Verdict),
    };
    let pair = text.strip_prefix('[')?.strip_suffix(']')?;
    let (comma, _) = pair.match_indices(',').find(|&(at, _)| is_balanced(&pair[..at]))?;
    Some(Metric::Alias(pair[..comma].trim().into(), pair[comma + 1..].trim().into(), aspect))
}

fn is_balanced(text: &str) -> bool {
    text.matches(['[', '(']).count() == text.matches([']', ')']).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_from_cxx_may_hold_spaces_and_angle_brackets() {
        for fact in [
            "Stack<int, 4>::push.loads",
            "Holder::log(const char *, ...) const.slots",
            "V::operator<=.stores",
            "main.callees.larger<int>",
            "static[use.local].guard",
        ] {
            let condition: Condition = format!("{fact} <= 1").parse().unwrap();
            assert_eq!((condition.fact.to_string(), condition.value), (fact.into(), "1".into()));
        }
    }

    #[test]
    fn an_expression_may_hold_dots_brackets_and_arrows() {
        let condition: Condition = "f.loads[p->a[i].b]>=2".parse().unwrap();
        let metric = Metric::Traffic(Access::Loads, Some("p->a[i].b".into()));
        assert_eq!(condition.fact, Fact::Function("f".into(), metric));
        assert_eq!((condition.relation, condition.value.as_str()), (Relation::AtLeast, "2"));
    }

    #[test]
    fn a_static_function_is_named_with_its_file() {
        assert_eq!(
            "f@driver.c.calls".parse(),
            Ok(Fact::Function("f@driver.c".into(), Metric::Calls))
        );
    }

    #[test]
    fn a_fact_is_shown_as_it_is_written() {
        for text in ["f.loads[*p]", "f.loop[2].loads_per_iteration", "f.alias[*p, *q].reason"] {
            assert_eq!(text.parse::<Fact>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn slips_get_suggestions() {
        for (slip, advice) in [
            ("f.laods", "did you mean `loads`?"),
            ("f.loops[1].loads", "did you mean `loop`?"),
            ("f.loop[0].loads", "numbered from 1"),
            ("f.loop[1].iteration", "did you mean `iterations`?"),
            ("exitcode", "did you mean `exit_code`?"),
            ("f.ir[sroa].aloca", "did you mean `alloca`?"),
            ("f.alias[*p]", "two expressions"),
        ] {
            let message = slip.parse::<Fact>().unwrap_err();
            assert!(message.contains(advice), "{slip}: {message}");
        }
    }
}
