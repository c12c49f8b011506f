//! A whole term in one file: every assignment, and the total.

use super::Assigned;
use super::term::{Entry, Report, Status, Term};
use crate::gradebook::{Column, Format, for_import, import_cell, row, spreadsheet};
use crate::roster::Student;
use anyhow::Result;
use course::text::JsonFormat;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

const JSON: JsonFormat = JsonFormat { name: "asif-gradebook", version: 1 };
const TOTAL: &str = "Total";

pub fn export(format: Format, term: &Term, reports: &[Report]) -> Result<String> {
    let mut columns = columns(term);
    match format {
        Format::Json => as_json(term, reports),
        Format::Csv => {
            let mut headings = row(&["Name", "ID", "Email", "Section"]);
            headings
                .extend(columns.iter().map(|it| format!("{} (out of {})", it.title, it.possible)));
            headings.extend(term.categories.iter().map(|it| format!("{} (%)", it.name)));
            headings.push(format!("{TOTAL} (%)"));
            spreadsheet([headings].into_iter().chain(reports.iter().map(spreadsheet_row)))
        }
        Format::Canvas | Format::Moodle => {
            columns.push(Column { title: TOTAL.into(), possible: 100.0 });
            let scored = reports
                .iter()
                .map(|report| (&report.enrolled.student, import_cells(format, report)));
            for_import(format, &columns, scored.collect())
        }
    }
}

/// How many cells would erase a grade on being imported.
pub fn blanks(format: Format, reports: &[Report]) -> usize {
    let rows = reports.iter().map(|report| import_cells(format, report));
    rows.filter(|cells| cells.iter().any(|it| !it.is_empty()))
        .flatten()
        .filter(String::is_empty)
        .count()
}

/// Each student with finished work that has no score, and that assignment's ID.
pub fn unmarked<'a>(term: &'a Term, reports: &'a [Report]) -> Vec<(&'a Student, &'a str)> {
    let mut found = Vec::new();
    for report in reports {
        for (assigned, entry) in term.assigned.iter().zip(&report.entries) {
            if entry.as_ref().is_some_and(|it| it.status == Status::Unmarked) {
                found.push((&report.enrolled.student, assigned.id()));
            }
        }
    }
    found
}

/// A gradebook knows a column by its title, so no two may have the same.
fn columns(term: &Term) -> Vec<Column> {
    let column = |assigned: &Assigned| {
        let (id, title) = (assigned.id(), assigned.title());
        let is_shared =
            title == TOTAL || term.assigned.iter().any(|it| it.title() == title && it.id() != id);
        Column {
            title: if is_shared { format!("{title} [{id}]") } else { title.into() },
            possible: assigned.possible(),
        }
    };
    term.assigned.iter().map(column).collect()
}

fn import_cells(format: Format, report: &Report) -> Vec<String> {
    let cell = |entry: &Entry| import_cell(format, entry.score, entry.status == Status::Excused);
    let cells = report.entries.iter().map(|entry| entry.as_ref().map(cell).unwrap_or_default());
    cells.chain([import_cell(format, report.total, false)]).collect()
}

fn spreadsheet_row(report: &Report) -> Vec<String> {
    let student = &report.enrolled.student;
    let mut cells = row(&[&student.name, student.known_as(), &student.email, &student.section]);
    for entry in &report.entries {
        cells.push(match entry.as_ref().map(|it| (it.score, it.status)) {
            Some((Some(score), _)) => score.to_string(),
            Some((_, Status::Excused)) => "excused".into(),
            Some((_, Status::Working)) => "still working".into(),
            Some((_, Status::Unmarked)) => "not marked".into(),
            _ => String::new(),
        });
    }
    let shares = report.categories.iter().chain([&report.total]);
    cells.extend(shares.map(|share| share.map(|it| it.to_string()).unwrap_or_default()));
    cells
}

fn as_json(term: &Term, reports: &[Report]) -> Result<String> {
    #[derive(Serialize)]
    struct Gradebook<'a> {
        title: &'a str,
        assignments: Vec<Value>,
        categories: Value,
        slip_days: u32,
        students: Vec<Line<'a>>,
    }
    #[derive(Serialize)]
    struct Line<'a> {
        id: &'a str,
        student: &'a Student,
        assignments: BTreeMap<&'a str, &'a Entry>,
        categories: BTreeMap<&'a str, Option<f64>>,
        total: Option<f64>,
        slip_days_left: u32,
    }
    let mut assignments = Vec::new();
    for it in &term.assigned {
        let kind = if matches!(it, Assigned::Quiz(_)) { "quiz" } else { "homework" };
        assignments.push(json!({
            "id": it.id(), "title": it.title(), "kind": kind, "category": it.category(), "possible": it.possible(),
        }));
    }
    let mut students = Vec::new();
    for Report { enrolled, entries, categories, total, slip_days_left, .. } in reports {
        let entries = term.assigned.iter().zip(entries);
        students.push(Line {
            id: enrolled.student.known_as(),
            student: &enrolled.student,
            assignments: entries
                .filter_map(|(assigned, entry)| Some((assigned.id(), entry.as_ref()?)))
                .collect(),
            categories: term
                .categories
                .iter()
                .map(|it| it.name.as_str())
                .zip(categories.iter().copied())
                .collect(),
            total: *total,
            slip_days_left: *slip_days_left,
        });
    }
    let (title, categories, slip_days) = (&term.title, json!(term.categories), term.slip_days);
    JSON.print(&Gradebook { title, assignments, categories, slip_days, students })
}
