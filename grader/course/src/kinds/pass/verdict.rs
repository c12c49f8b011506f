//! The report of a trial, as a judgement with its evidence.

use super::goal::Goal;
use crate::grade::evidence::{numbers, words};
use crate::grade::{Column, ColumnKind, Exhibit, Graded, Judgement, Row};
use base::measurement::{Criterion, ExplainedEdit, Failure, Place, Total, Totals, TrialReport};

const MOST_EDITS: usize = 12;
const MOST_PRINTED_LINES: usize = 200;
/// What is left of the credit after each of the two tests of soundness that is failed.
const UNSOUND_SHARE: f64 = 0.5;

pub fn too_slow() -> Graded {
    Graded {
        ran_away: true,
        ..Graded::incorrect("It takes more time or memory than a trial may.", Vec::new())
    }
}

/// `reference` heads the counts of the third build.
pub fn on_a_pass(report: &TrialReport, goals: &[Goal], reference: &str) -> Graded {
    let has_failed = |criterion| report.failures.iter().any(|it| it.criterion == criterion);
    let is_valid = !has_failed(Criterion::Valid);
    let row = |requirement: String, is_met: Option<bool>| Row {
        cells: vec![
            requirement,
            is_met.map_or("not tried", |it| if it { "met" } else { "not met" }).into(),
        ],
        marked: is_met == Some(false),
    };
    let soundness = |criterion| Some(!has_failed(criterion)).filter(|&it| is_valid || !it);
    let mut rows = vec![
        row("It ends, and leaves valid IR".into(), Some(is_valid)),
        row(
            "Visible, generated and hidden programs behave as before".into(),
            soundness(Criterion::Faithful),
        ),
        row("It leaves alone what it must".into(), soundness(Criterion::Restrained)),
    ];
    rows.extend(goals.iter().map(|goal| {
        row(
            format!("{goal} on the hidden program"),
            report.hidden.get(1).map(|it| goal.is_met_by(it)),
        )
    }));
    let programs = report.tried.iter().sum::<usize>();
    let mut evidence = vec![Exhibit::new(
        format!("The trial, on {programs} programs"),
        &[words("requirement"), words("result")],
        rows,
    )];
    evidence.extend(report.failures.first().into_iter().flat_map(exhibits));
    evidence.extend(counts(
        &[("visible", &report.visible), ("hidden", &report.hidden)],
        goals,
        reference,
    ));
    evidence.extend(printed(report));

    let why = report.failures.first().map(summary).or_else(|| shortfall(&report.hidden, goals));
    let progress = match &report.hidden[..] {
        [before, after, ..] if is_valid => {
            goals.iter().map(|it| it.progress(before, after)).sum::<f64>() / goals.len() as f64
        }
        _ => 0.0,
    };
    let Some(why) = why else { return Graded::new(Judgement::Correct, evidence) };
    // It is rounded down, so that only a pass has all the credit.
    let percent = (100.0 * progress * UNSOUND_SHARE.powi(report.failures.len() as i32)).floor();
    let earned = if percent > 0.0 {
        format!(" That earns {percent}% of the credit.")
    } else {
        String::new()
    };
    Graded { partial_credit: percent / 100.0, ..Graded::incorrect(why + &earned, evidence) }
}

/// What is missing, if `totals` do not meet every goal.
pub fn shortfall(totals: &[Totals], goals: &[Goal]) -> Option<String> {
    let [before, after, ..] = totals else { return Some("Nothing could be counted.".into()) };
    let goal = goals.iter().find(|it| !it.is_met_by(after))?;
    let (was, is) = (before[goal.total], after[goal.total]);
    let change = if is == was {
        format!("leaves that at {was}")
    } else {
        format!("takes that from {was} to {is}")
    };
    Some(format!("It breaks nothing, but the task needs `{goal}`, and yours {change}."))
}

pub fn summary(failure: &Failure) -> String {
    let line = |place: &Option<Place>| {
        place
            .as_ref()
            .map(|it| format!(" at line {} of `{}`", it.line, it.file))
            .unwrap_or_default()
    };
    match (&failure.fault, &failure.program) {
        (Some(fault), Some(_)) => {
            format!("It goes wrong{}: {}.", line(&fault.place), fault.message)
        }
        (Some(fault), None) => {
            format!("It goes wrong{}, on the hidden program alone.", line(&fault.place))
        }
        (None, Some(_)) => "It miscompiles the program below.".into(),
        (None, None) => {
            "It miscompiles the hidden program, and no other that asif could find.".into()
        }
    }
}

/// The pass's fault, the program, both runs, and the edit to blame.
pub fn exhibits(failure: &Failure) -> Vec<Exhibit> {
    let Some(program) = &failure.program else { return Vec::new() };
    let mut all = Vec::from_iter(
        failure.fault.as_ref().map(|it| Exhibit::lines("What went wrong", "message", &it.rendered)),
    );
    let blamed =
        failure.edits.iter().filter(|_| failure.is_narrowed).filter_map(|it| it.subject.as_ref());
    for source in program.iter().take(1) {
        let is_blamed =
            |line: u32| blamed.clone().any(|it| it.file == source.name && it.line == line);
        let rows = (1..).zip(source.text.lines()).map(|(line, text)| Row {
            cells: vec![line.to_string(), text.into()],
            marked: is_blamed(line),
        });
        all.push(Exhibit::new(
            format!("The program, `{}`", source.name),
            &[numbers("line"), words("source")],
            rows,
        ));
    }
    if let Some([without, with]) = &failure.runs {
        all.push(Exhibit::statement(format!(
            "Without the pass, it {without}. With the pass, it {with}."
        )));
    }
    let line =
        |place: &Option<Place>| place.as_ref().map(|it| it.line.to_string()).unwrap_or_default();
    match &failure.edits[..] {
        [] => {}
        [ExplainedEdit { made_at, description, subject }] if failure.is_narrowed => all.push(Exhibit::statement(format!(
            "The edit that broke it: line {} of the pass {description}, at line {} of the program.",
            line(made_at),
            line(subject)
        ))),
        edits => {
            let rows = edits.iter().take(MOST_EDITS).map(|it| Row::new([line(&it.made_at), it.description.replace('`', ""), line(&it.subject)]));
            let columns = [numbers("line of the pass"), words("edit"), numbers("line of the program")];
            all.push(Exhibit::new("No one edit is to blame. These are the first that it made.".into(), &columns, rows));
        }
    }
    all
}

/// For each named program, its totals without the pass, with it, and for the `reference`.
pub fn counts(
    programs: &[(&str, &Vec<Totals>)],
    goals: &[Goal],
    reference: &str,
) -> Option<Exhibit> {
    let mut rows = Vec::new();
    for (name, totals) in programs.iter().filter(|it| it.1.len() == 3) {
        for total in [Total::Loads, Total::Stores, Total::Slots, Total::Executed] {
            let cells = [name.to_string(), total.to_string()]
                .into_iter()
                .chain(totals.iter().map(|it| it[total].to_string()));
            rows.push(Row {
                cells: cells.collect(),
                marked: goals.iter().any(|it| it.total == total)
                    && programs.last().is_some_and(|it| it.0 == *name),
            });
        }
    }
    let columns = [
        words("program"),
        words("count"),
        numbers("before"),
        numbers("yours"),
        Column::new(reference.to_owned(), ColumnKind::Numbers),
    ];
    (!rows.is_empty()).then(|| {
        Exhibit::new("Counted on the machine code, without the driver".into(), &columns, rows)
    })
}

fn printed(report: &TrialReport) -> Option<Exhibit> {
    let lines: Vec<&str> = report.printed.lines().take(MOST_PRINTED_LINES).collect();
    let program = if report.failures.is_empty() { "the visible program" } else { "that program" };
    (!lines.is_empty()).then(|| {
        Exhibit::lines(&format!("What the pass printed, on {program}"), "output", &lines.join("\n"))
    })
}
