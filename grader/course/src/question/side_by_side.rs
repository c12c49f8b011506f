//! The evidence that sets asif, gcc and clang side by side.

use super::{Comparison, Posed};
use crate::bench::Run;
use crate::fact::{Fact, Metric};
use crate::grade::evidence::functions_to_show;
use crate::grade::{Column, ColumnKind, Exhibit, Row, Value};
use crate::peers::Reading;
use crate::peers::record::{Readings, Record};
use anyhow::Result;

const MOST_LISTINGS: usize = 2;
/// How many lines of one value are shown, such as those of a program's output.
const MOST_LINES: usize = 12;

/// The functions whose code is worth comparing for these facts.
pub fn listed_functions<'a>(comparison: &'a Comparison, run: &'a Run) -> Vec<&'a str> {
    let facts: Vec<&Fact> = comparison.facts.iter().map(|it| &it.0).collect();
    let subject = run.job.sources.first().filter(|_| facts.iter().any(|it| it.is_of_whole_run()));
    functions_to_show(&facts, &run.measurement, subject).into_iter().take(MOST_LISTINGS).collect()
}

impl Posed<'_> {
    /// For a question that is settled, since it holds the answer.
    pub fn beside_peers(self) -> Result<Vec<Exhibit>> {
        let mut exhibits = Vec::new();
        for comparison in self.question.kind.comparisons(self) {
            let Some((record, peers)) =
                self.recorded(&comparison).filter(|_| !comparison.facts.is_empty())
            else {
                continue;
            };
            let run = self.bench.run(comparison.job.clone())?;
            let whose = if self.question.is_task() { ", for the author's answer" } else { "" };
            let flags = comparison.build.as_ref().unwrap_or(&self.question.flags_text);
            let rows = fact_rows(&comparison, &run, peers);
            let title = format!("Beside other compilers at `{flags}`{whose}");
            let columns =
                [vec![Column::new("fact", ColumnKind::Words)], columns(record, ColumnKind::Words)]
                    .concat();
            exhibits.extend((!rows.is_empty()).then_some(Exhibit {
                title,
                columns,
                rows,
                listing_of: None,
            }));
            for name in listed_functions(&comparison, &run) {
                let title = format!("`{name}` from each compiler at `{flags}`{whose}");
                exhibits.push(listings(title, name, &run, record, peers));
            }
        }
        Ok(exhibits)
    }
}

fn columns(record: &Record, kind: ColumnKind) -> Vec<Column> {
    ["asif".to_owned()]
        .into_iter()
        .chain(record.compilers.clone())
        .map(|name| Column::new(name, kind))
        .collect()
}

fn fact_rows(comparison: &Comparison, run: &Run, peers: &[Readings]) -> Vec<Row> {
    let (mut rows, mut shown) = (Vec::new(), Vec::new());
    for (fact, _) in &comparison.facts {
        let is_listed = matches!(fact, Fact::Function(_, Metric::Asm));
        let Some(ours) = Value::of(fact, run).ok().filter(|_| !is_listed && !shown.contains(&fact))
        else {
            continue;
        };
        shown.push(fact);
        let readings = peers
            .iter()
            .map(|it| Some(Reading::new(&ours, it.facts.get(&fact.to_string())?.clone()?, None)));
        let readings: Vec<Option<Reading>> = readings.collect();
        let differs = readings.iter().flatten().any(|it| !it.agrees);
        let theirs = readings.into_iter().map(|it| it.map_or("cannot tell".into(), |it| it.value));
        let cells: Vec<String> =
            [fact.to_string(), ours.to_string()].into_iter().chain(theirs).collect();
        rows.extend(
            Row::spread(&cells, MOST_LINES).into_iter().map(|row| Row { marked: differs, ..row }),
        );
    }
    rows
}

fn listings(title: String, name: &str, run: &Run, record: &Record, peers: &[Readings]) -> Exhibit {
    let ours = run.measurement.functions.get(name).map(|it| it.labelled_instructions());
    let theirs = peers.iter().map(|it| record.listings.get(*it.code.get(name)?).cloned());
    let cells: Vec<String> = [ours]
        .into_iter()
        .chain(theirs)
        .map(|it| it.unwrap_or("(no code of its own)".into()))
        .collect();
    let (columns, rows) =
        (columns(record, ColumnKind::Instructions), Row::spread(&cells, usize::MAX));
    Exhibit { title, columns, rows, listing_of: Some(name.into()) }
}
