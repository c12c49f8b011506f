//! What a verdict rests on, as plain tables that a page or a terminal can draw.

use super::{costs, layout, statics};
use crate::bench::Run;
use crate::fact::{Access, Fact, LoopMetric, Metric};
use crate::text::counted;
use base::Source;
use base::checking::Checked;
use base::measurement::{Finding, FunctionFacts, ListedInstruction, Measurement, Place, Status};
use serde::Serialize;
use std::borrow::Cow;

const MAX_OUTPUT_LINES: usize = 40;
/// A fact about the whole run shows this many of the subject's functions at most.
const MAX_FUNCTIONS: usize = 4;

/// A titled table. One without rows is just a statement.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Exhibit {
    /// Markdown.
    pub title: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// The function whose instructions it lists.
    #[serde(skip)]
    pub listing_of: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Column {
    pub name: Cow<'static, str>,
    pub numeric: bool,
    /// Whether it holds instructions, which a reader may want in Intel syntax.
    #[serde(skip)]
    pub is_code: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ColumnKind {
    Words,
    Numbers,
    Instructions,
}

impl Column {
    pub fn new(name: impl Into<Cow<'static, str>>, kind: ColumnKind) -> Column {
        Column {
            name: name.into(),
            numeric: kind == ColumnKind::Numbers,
            is_code: kind == ColumnKind::Instructions,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    pub cells: Vec<String>,
    /// Whether the row counts toward the fact in question.
    pub marked: bool,
}

/// How much a learner has earned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// After a wrong attempt: code to reason from, and no answer.
    Clue,
    Full,
}

pub(crate) fn words(name: &'static str) -> Column {
    Column::new(name, ColumnKind::Words)
}

pub(crate) fn numbers(name: &'static str) -> Column {
    Column::new(name, ColumnKind::Numbers)
}

impl Exhibit {
    /// How the run ended, and what it printed.
    pub fn ending(run: &Measurement) -> Exhibit {
        if run.status == Status::CompileError {
            let messages: Vec<_> = run.diagnostics.iter().map(|it| it.rendered.as_str()).collect();
            return Exhibit::lines("The program did not compile.", "message", &messages.join("\n"));
        }
        let mut title = match (&run.stop, run.exit_code) {
            (Some(stop), _) => {
                let place =
                    stop.place.as_ref().map(|at| format!(" at line {} of {}", at.line, at.file));
                let message = stop.message.trim_end_matches('.');
                format!(
                    "The run ended in `{}`{}: {message}.",
                    run.status,
                    place.unwrap_or_default()
                )
            }
            (None, code) => format!("The program exited with code {}.", code.unwrap_or_default()),
        };
        title += &match run.stdout.lines().count() {
            0 => " It printed nothing.".to_owned(),
            1..=MAX_OUTPUT_LINES => String::new(),
            lines => format!(" These are the first {MAX_OUTPUT_LINES} of its {lines} lines."),
        };
        let rows =
            run.stdout.lines().take(MAX_OUTPUT_LINES).map(|line| Row::new([line.to_owned()]));
        Exhibit::new(title, &[words("output")], rows)
    }

    /// Just a sentence.
    pub fn statement(title: String) -> Exhibit {
        Exhibit::new(title, &[], [])
    }

    /// Whether it lists these instructions of this function.
    pub fn lists(&self, function: &str, instructions: &[String]) -> bool {
        let first = self.columns.iter().position(|it| it.is_code);
        let ours = first.into_iter().flat_map(|at| self.rows.iter().map(move |row| &row.cells[at]));
        self.listing_of.as_deref() == Some(function)
            && ours.filter(|it| !it.is_empty() && !it.ends_with(':')).eq(instructions)
    }

    pub(crate) fn checked(checked: &Checked) -> Exhibit {
        Exhibit::lines("On the abstract machine", "report", &checked.to_string())
    }

    pub(crate) fn lines(title: &str, column: &'static str, text: &str) -> Exhibit {
        let rows = text.lines().map(|line| Row::new([line.to_owned()]));
        Exhibit::new(title.into(), &[words(column)], rows)
    }

    fn finding(fact: &Fact, finding: &Finding) -> Option<Exhibit> {
        match (fact, finding) {
            (
                Fact::Function(name, Metric::Ir { after, operation }),
                Finding::Instructions(counts),
            ) => {
                let when = after
                    .as_ref()
                    .map_or("before any pass".into(), |pass| format!("after `{pass}`"));
                let mut counts = counts.clone();
                counts.entry(operation.clone()).or_default();
                let rows = counts.iter().map(|(name, count)| Row {
                    cells: vec![name.clone(), count.to_string()],
                    marked: name == operation,
                });
                Some(Exhibit::new(
                    format!("The IR of `{name}` {when}"),
                    &[words("operation"), numbers("count")],
                    rows,
                ))
            }
            (
                Fact::Function(_, Metric::Alias(first, second, _)),
                Finding::Alias { verdict, reason },
            ) => {
                let because = reason.explanation();
                let title = format!(
                    "Alias analysis says `{verdict}` of `{first}` and `{second}`: {because} (`{reason}`)."
                );
                Some(Exhibit::new(title, &[], []))
            }
            (Fact::Layout(of, _), Finding::Layout(found)) => Some(layout::exhibit(of, found)),
            (_, Finding::Checked(checked)) => Some(Exhibit::checked(checked)),
            _ => None,
        }
    }

    /// Columns with nothing in them are left out.
    pub(crate) fn new(
        title: String,
        columns: &[Column],
        rows: impl IntoIterator<Item = Row>,
    ) -> Exhibit {
        let (mut columns, mut rows) = (columns.to_vec(), Vec::from_iter(rows));
        for index in (0..columns.len()).rev() {
            if rows.iter().all(|row| row.cells[index].is_empty()) {
                columns.remove(index);
                for row in &mut rows {
                    drop(row.cells.remove(index));
                }
            }
        }
        Exhibit { title, columns, rows, listing_of: None }
    }
}

impl Row {
    /// Values of several lines, side by side in as many rows, each cut after `most` lines.
    pub fn spread(values: &[String], most: usize) -> Vec<Row> {
        let cut = |value: &String| -> Vec<String> {
            value
                .lines()
                .take(most)
                .chain(value.lines().nth(most).map(|_| "…"))
                .map(str::to_owned)
                .collect()
        };
        let columns: Vec<_> = values.iter().map(cut).collect();
        let row = |at: usize| {
            Row::new(
                columns
                    .iter()
                    .map(|it| it.get(at).cloned().unwrap_or_default())
                    .collect::<Vec<String>>(),
            )
        };
        (0..columns.iter().map(Vec::len).max().unwrap_or(0)).map(row).collect()
    }

    pub(crate) fn new(cells: impl Into<Vec<String>>) -> Row {
        Row { cells: cells.into(), marked: false }
    }
}

/// The evidence for `facts`. The first of the job's sources is the subject.
pub fn evidence(facts: &[&Fact], run: &Run, detail: Detail) -> Vec<Exhibit> {
    let (probed, facts): (Vec<&Fact>, Vec<&Fact>) =
        facts.iter().partition(|fact| fact.probe().is_some());
    let findings = probed.into_iter().filter(|_| detail == Detail::Full);
    let mut exhibits: Vec<_> =
        findings.filter_map(|fact| Exhibit::finding(fact, run.finding(fact)?)).collect();
    exhibits.dedup();
    exhibits.extend(machine_evidence(&facts, &run.measurement, &run.job.sources, detail));
    exhibits
}

fn machine_evidence(
    facts: &[&Fact],
    run: &Measurement,
    sources: &[Source],
    detail: Detail,
) -> Vec<Exhibit> {
    let asks_for_code =
        facts.iter().any(|fact| matches!(fact, Fact::Function(_, Metric::Asm) | Fact::Static(..)));
    if detail == Detail::Clue && asks_for_code {
        return Vec::new();
    }
    let mut exhibits = Vec::new();
    let about_run = facts.iter().any(|fact| fact.is_of_whole_run());
    exhibits.extend(statics::exhibit(facts, &run.statics).filter(|_| detail == Detail::Full));
    if facts.contains(&&Fact::StackBytes) && detail == Detail::Full {
        exhibits.push(costs::stack(run));
    } else if about_run && detail == Detail::Full {
        exhibits.push(Exhibit::ending(run));
    }
    for name in functions_to_show(facts, run, sources.first().filter(|_| about_run)) {
        let metrics = facts.iter().filter_map(|fact| match fact {
            Fact::Function(function, metric) if function == name => Some(metric),
            _ => None,
        });
        if let Some(facts) = run.functions.get(name) {
            // Counts that a timeout cut short would differ from run to run.
            let is_counted = detail == Detail::Full && run.status != Status::Timeout;
            let function = AskedFunction { name, facts, metrics: metrics.collect(), sources };
            exhibits.extend(function.tables().filter(|_| detail == Detail::Full));
            exhibits.push(function.listing(is_counted));
        } else if detail == Detail::Full {
            let title = format!("The optimizer deleted `{name}`: no code of its own is left.");
            exhibits.push(Exhibit::new(title, &[], []));
        }
    }
    exhibits
}

/// Everything about one function.
pub fn listing_and_frame(name: &str, facts: &FunctionFacts, sources: &[Source]) -> Vec<Exhibit> {
    let function = AskedFunction { name, facts, metrics: Vec::new(), sources };
    let tables = [function.frame(), function.loops(), function.expressions(), function.callees()];
    let tables = tables.into_iter().filter(|table| !table.rows.is_empty());
    let misses = facts.cache_misses.map(|_| costs::misses(name, facts, |_| false));
    [function.listing(true)].into_iter().chain(tables).chain(misses).collect()
}

pub(crate) fn functions_to_show<'a>(
    facts: &[&'a Fact],
    run: &'a Measurement,
    subject: Option<&Source>,
) -> Vec<&'a str> {
    let mut names = Vec::new();
    for fact in facts {
        let name = match fact {
            Fact::Function(name, _) => Some(name.as_str()),
            Fact::Static(name, _) => name.rsplit_once('.').map(|(function, _)| function),
            _ => None,
        };
        names.extend(name.filter(|name| !names.contains(name)));
    }
    if let Some(subject) = subject.filter(|_| names.is_empty()) {
        let mut own: Vec<_> =
            run.functions.iter().filter(|(_, f)| f.file == subject.name).collect();
        own.sort_by_key(|(_, function)| function.line);
        names.extend(own.iter().take(MAX_FUNCTIONS).map(|(name, _)| name.as_str()));
    }
    names
}

/// A function, and what was asked about it.
struct AskedFunction<'a> {
    name: &'a str,
    facts: &'a FunctionFacts,
    metrics: Vec<&'a Metric>,
    sources: &'a [Source],
}

impl AskedFunction<'_> {
    fn tables(&self) -> impl Iterator<Item = Exhibit> {
        let mut tables = Vec::new();
        for metric in &self.metrics {
            let table = match metric {
                Metric::Slots | Metric::SlotBytes => self.frame(),
                Metric::FrameBytes => {
                    tables.push(costs::frame_bytes(self.name, self.facts));
                    self.frame()
                }
                Metric::Executed | Metric::Loop(_, LoopMetric::Executed) => {
                    costs::executed(self.name, self.facts)
                }
                Metric::CacheMisses(_) | Metric::Loop(_, LoopMetric::CacheMisses) => {
                    costs::misses(self.name, self.facts, |it| counts_toward(it, metric))
                }
                Metric::Loop(..) => self.loops(),
                Metric::Location(_) => self.variables(),
                Metric::AutoInitBytes => self.auto_init(),
                Metric::Traffic(..) if !self.facts.expressions.is_empty() => self.expressions(),
                Metric::Calls | Metric::Callee(_) => self.callees(),
                _ => continue,
            };
            if !tables.contains(&table) {
                tables.push(table);
            }
        }
        tables.into_iter()
    }

    fn frame(&self) -> Exhibit {
        let (name, slots, bytes) = (self.name, self.facts.slots, self.facts.slot_bytes);
        let title = match slots {
            0 => format!("The frame of `{name}` has no slots."),
            _ => format!(
                "The frame of `{name}` has {}, {} in all.",
                counted(slots, "slot"),
                counted(bytes, "byte")
            ),
        };
        let columns =
            [words("address"), words("holds"), words("kind"), numbers("bytes"), numbers("line")];
        let rows = self.facts.frame.iter().map(|slot| {
            let (holds, line) = (slot.name.clone().unwrap_or_default(), or_blank(slot.line));
            Row::new([
                slot.address.clone(),
                holds,
                slot.kind.to_string(),
                slot.bytes.to_string(),
                line,
            ])
        });
        Exhibit::new(title, &columns, rows)
    }

    fn variables(&self) -> Exhibit {
        let rows = self.facts.variables.iter().map(|facts| Row {
            cells: vec![facts.name.clone(), facts.line.to_string(), facts.location.to_string()],
            marked: self.metrics.contains(&&Metric::Location(facts.name.clone())),
        });
        let columns = [words("variable"), numbers("line"), words("location")];
        Exhibit::new(format!("Where the variables of `{}` went", self.name), &columns, rows)
    }

    fn auto_init(&self) -> Exhibit {
        let bytes = counted(self.facts.auto_init_bytes.unwrap_or_default(), "byte");
        let calls = counted(self.facts.calls, "call");
        Exhibit::new(
            format!("Automatic initialization wrote {bytes} in {calls} of `{}`.", self.name),
            &[],
            [],
        )
    }

    fn loops(&self) -> Exhibit {
        let columns = ["loop", "line", "iterations", "loads", "stores"].map(numbers);
        let rows = self.facts.loops.iter().zip(1..).map(|(facts, number)| Row {
            cells: [number as u64, facts.line.into(), facts.iterations, facts.loads, facts.stores]
                .map(|count| count.to_string())
                .into(),
            marked: self.metrics.iter().any(|it| matches!(it, Metric::Loop(n, _) if *n == number)),
        });
        Exhibit::new(format!("The loops of `{}`", self.name), &columns, rows)
    }

    fn expressions(&self) -> Exhibit {
        let (loads, stores) =
            (counted(self.facts.loads, "load"), counted(self.facts.stores, "store"));
        let columns = [words("expression"), numbers("line"), numbers("loads"), numbers("stores")];
        // At -O2 most variables never touch memory, and a row for each would bury the rest. The `this`
        // of an inlined member function is one of them, and goes by the function's name.
        let rows = self.facts.expressions.iter().filter_map(|facts| {
            let counts = [facts.line.into(), facts.loads, facts.stores].map(|n| n.to_string());
            let cells = [facts.expression.clone()].into_iter().chain(counts).collect();
            let marked = self.metrics.iter().any(|metric| {
                matches!(metric, Metric::Traffic(_, Some(asked)) if same(asked, &facts.expression))
            });
            let is_informative = facts.loads + facts.stores > 0 || !is_name(&facts.expression);
            (marked || is_informative).then_some(Row { cells, marked })
        });
        Exhibit::new(format!("`{}` ran {loads} and {stores}.", self.name), &columns, rows)
    }

    fn callees(&self) -> Exhibit {
        let rows = self.facts.callees.iter().map(|(callee, calls)| Row {
            cells: vec![callee.clone(), calls.to_string()],
            marked: self.metrics.contains(&&Metric::Callee(callee.clone())),
        });
        let title = format!(
            "`{}` was entered {} and made {}.",
            self.name,
            counted(self.facts.calls, "time"),
            counted(self.facts.callees.values().sum::<u64>(), "call")
        );
        Exhibit::new(title, &[words("callee"), numbers("calls")], rows)
    }

    fn listing(&self, is_counted: bool) -> Exhibit {
        let columns = [
            numbers("runs"),
            words(""),
            Column::new("instruction", ColumnKind::Instructions),
            words("memory"),
            numbers("line"),
            words("source"),
        ];
        let lines: Vec<(&str, Vec<&str>)> =
            self.sources.iter().map(|it| (it.name.as_str(), it.text.lines().collect())).collect();
        let source_line = |place: &Place| {
            let (_, lines) = lines.iter().find(|(name, _)| *name == place.file)?;
            Some(lines.get((place.line as usize).checked_sub(1)?)?.trim().to_owned())
        };
        let mut previous = None;
        let rows = self.facts.listing.iter().map(|instruction| {
            let place = instruction.place.as_ref();
            let line = place.map(|place| (&place.file, place.line));
            let is_new_line = std::mem::replace(&mut previous, line) != line;
            let cells = vec![
                or_blank(is_counted.then_some(instruction.executions)),
                or_blank(instruction.label.as_ref().map(|label| format!("{label}:"))),
                instruction.text.clone(),
                access(instruction),
                or_blank(place.map(|place| place.line)),
                or_blank(place.filter(|_| is_new_line).and_then(source_line)),
            ];
            Row {
                cells,
                marked: self.metrics.iter().any(|metric| counts_toward(instruction, metric)),
            }
        });
        let rows: Vec<Row> = rows.collect();
        let legend =
            if rows.iter().any(|row| row.marked) { ", with those in question marked" } else { "" };
        let title = format!("The instructions of `{}`{legend}", self.name);
        Exhibit { listing_of: Some(self.name.into()), ..Exhibit::new(title, &columns, rows) }
    }
}

fn counts_toward(instruction: &ListedInstruction, metric: &Metric) -> bool {
    let does = |access| match access {
        Access::Loads => instruction.reads,
        Access::Stores => instruction.writes,
    };
    match metric {
        Metric::Traffic(access, asked) => {
            does(*access) && asked.as_ref().is_none_or(|it| instruction.is_for(it))
        }
        Metric::CacheMisses(Some(asked)) => instruction.is_for(asked),
        Metric::Loop(number, metric) => {
            metric.access().is_none_or(does) && instruction.loops.contains(&(*number as u32))
        }
        Metric::Callee(callee) => instruction.text.split(' ').nth(1) == Some(callee),
        _ => false,
    }
}

/// What an instruction does to memory, if anything.
pub fn access_verb(instruction: &ListedInstruction) -> Option<&'static str> {
    match (instruction.reads, instruction.writes) {
        (true, true) => Some("load, store"),
        (true, false) => Some("load"),
        (false, true) => Some("store"),
        (false, false) => None,
    }
}

fn access(instruction: &ListedInstruction) -> String {
    let Some(verb) = access_verb(instruction) else { return String::new() };
    format!("{verb} {}", or_blank(instruction.expression.as_ref())).trim_end().to_owned()
}

fn same(one: &str, other: &str) -> bool {
    base::measurement::spelling(one) == base::measurement::spelling(other)
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Whether `expression` only names a variable, a function, a destructor or an operator. A regular
/// expression for this would take longer to compile than a snippet does.
fn is_name(expression: &str) -> bool {
    let is_letter = |it: char| it.is_ascii_alphanumeric() || it == '_' || !it.is_ascii();
    let rest = expression.strip_prefix('~').unwrap_or(expression);
    rest.chars().all(is_letter) || expression.split(|it| !is_letter(it)).next() == Some("operator")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_is_told_from_an_access() {
        let names = ["total", "größe", "~Holder", "operator[]", "operator new", "operators"];
        assert!(names.into_iter().all(super::is_name));
        assert!(!["*p", "p->x", "operators[0]", "a.operator_"].into_iter().any(super::is_name));
    }
}
