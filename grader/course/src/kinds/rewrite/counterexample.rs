//! Looks for a small call on which an answer goes wrong. It knows nothing of the hidden driver.
//!
//! The [calls](super::inputs) take the place of the visible driver's `main`, and run on the abstract machine.

use super::inputs::{Call, calls};
use super::trial::{Subject, Subjects};
use crate::grade::evidence::words;
use crate::grade::{Exhibit, Row};
use crate::question::Posed;
use anyhow::Result;
use base::Source;

/// Printed after each call.
const END_OF_CALL: char = '\u{1e}';
/// For all the calls of one run.
const STEPS: u64 = 400_000;
/// A call that goes wrong ends its run, and the rest need another.
const MOST_RUNS: usize = 12;
const MOST_FUNCTIONS: usize = 3;

#[derive(Clone, PartialEq)]
enum Outcome {
    /// With what it printed, returned and left in its arrays.
    Returned(String),
    /// Its kind, and its line if that is in the subject.
    Undefined(String),
    Unknown,
}

/// A stub is no guide to what is right.
pub fn find(posed: Posed, subjects: &Subjects, is_starter_a_stub: bool) -> Result<Vec<Exhibit>> {
    let Subjects { answer, starter, solution } = subjects;
    let (model, driver) = (solution.as_ref().unwrap_or(starter), &posed.variant.driver);
    let built = &starter.built.measurement.functions;
    let is_called = |name: &String| {
        built.values().any(|it| it.file == driver.name && it.references.contains(name))
    };
    let is_own = |name: &String| built.get(name).is_some_and(|it| it.file == starter.source().name);
    let functions =
        starter.outline().types.iter().filter(|(name, _)| is_own(name) && is_called(name));
    let all = functions.map(|(name, ty)| calls(name, ty)).filter(|calls| !calls.is_empty());
    for calls in all.take(MOST_FUNCTIONS) {
        let [wanted, given] = [outcomes(posed, model, &calls)?, outcomes(posed, answer, &calls)?];
        let originals =
            if is_starter_a_stub { wanted.clone() } else { outcomes(posed, starter, &calls)? };
        let mut suspects: Vec<_> =
            (0..calls.len()).filter(|&it| differ(&wanted[it], &given[it])).collect();
        // Where the original is sound, it says what is right. Elsewhere only the solution does, so those come last.
        suspects.retain(|&it| {
            originals[it] == wanted[it] || !matches!(originals[it], Outcome::Returned(_))
        });
        suspects.sort_by_key(|&it| originals[it] != wanted[it]);
        for &suspect in suspects.iter().take(MOST_RUNS / 4) {
            // Alone, in case the earlier calls had left something behind.
            let call = &calls[suspect..=suspect];
            let [wanted, given] = [outcomes(posed, model, call)?, outcomes(posed, answer, call)?];
            if differ(&wanted[0], &given[0]) {
                return Ok(exhibits(&call[0], &wanted[0], &given[0]));
            }
        }
    }
    Ok(Vec::new())
}

fn differ(wanted: &Outcome, given: &Outcome) -> bool {
    matches!(wanted, Outcome::Returned(_)) && *given != Outcome::Unknown && wanted != given
}

fn outcomes(posed: Posed, subject: &Subject, calls: &[Call]) -> Result<Vec<Outcome>> {
    let (driver, mut outcomes) = (&posed.variant.driver, Vec::new());
    for _ in 0..MOST_RUNS {
        let rest = calls.get(outcomes.len()..).unwrap_or_default();
        if rest.is_empty() {
            break;
        }
        let body: String = rest
            .iter()
            .map(|it| format!("{{ {} putchar({}); }}\n", it.statements, END_OF_CALL as u8))
            .collect();
        let text = format!(
            "#include <stdio.h>\n#define main shown_main\n{}\n#undef main\nint main(void) {{\n{body}return 0;\n}}\n",
            driver.text
        );
        let mut job = posed.variant.job_of(
            posed.question,
            subject.source(),
            &Source::new(&driver.name, text),
        );
        job.limits.steps = STEPS;
        // It may not compile, as when the driver declares the function inside its `main`.
        let Ok(checked) = posed.bench.for_answers().check(job) else { break };
        let mut printed: Vec<_> = checked.stdout.split(END_OF_CALL).collect();
        printed.pop();
        outcomes.extend(printed.iter().map(|it| Outcome::Returned(it.trim().to_owned())));
        outcomes.push(checked.undefined.as_ref().map_or(Outcome::Unknown, |it| {
            let place = if it.file == subject.source().name {
                format!(" on line {}", it.line)
            } else {
                String::new()
            };
            Outcome::Undefined(format!("has undefined behaviour ({}){place}", it.kind))
        }));
    }
    outcomes.resize(calls.len(), Outcome::Unknown);
    Ok(outcomes)
}

fn exhibits(call: &Call, wanted: &Outcome, given: &Outcome) -> Vec<Exhibit> {
    const MOST_LINES: usize = 12;
    let lines = |outcome: &Outcome| match outcome {
        Outcome::Returned(text) | Outcome::Undefined(text) => {
            text.lines().map(String::from).collect()
        }
        Outcome::Unknown => Vec::new(),
    };
    let (wanted, given) = (lines(wanted), lines(given));
    let row = |number: usize| {
        let cells = [&given, &wanted].map(|lines| lines.get(number).cloned().unwrap_or_default());
        Row { marked: cells[0] != cells[1], cells: cells.into() }
    };
    let rows = (0..wanted.len().max(given.len())).map(row).collect::<Vec<_>>();
    let first = rows.iter().position(|it| it.marked).unwrap_or(0).saturating_sub(MOST_LINES / 2);
    vec![
        Exhibit::lines(
            "asif looked for a small call on which yours goes wrong, and found this one.",
            "call",
            &call.shown,
        ),
        Exhibit::new(
            "What comes of it".into(),
            &["yours", "a right one"].map(words),
            rows.into_iter().skip(first).take(MOST_LINES),
        ),
    ]
}
