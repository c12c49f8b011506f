//! Grades as the files that gradebooks import.
//!
//! To Canvas and Moodle a blank cell means "erase the grade", so their files have a row only for a
//! student who has a score.

use crate::quiz::{Grade, Outcome, Pending};
use crate::roster::Student;
use anyhow::{Result, bail};
use course::content::quiz::rounded;
use course::text::{self, pattern};
use serde::Serialize;
use std::collections::BTreeSet;
use std::io::Write;

const JSON: text::JsonFormat = text::JsonFormat { name: "asif-export", version: 1 };
/// Only a program will read more grades than this, and indentation would nearly double their size.
const MOST_TO_READ: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For Canvas's gradebook import
    Canvas,
    /// For Moodle's grade import
    Moodle,
    /// A spreadsheet with a column for each question, or for each assignment
    Csv,
    /// Everything, with each answer and its diagnosis
    Json,
}

type Rows = Vec<Vec<String>>;

impl Format {
    pub fn is_for_import(self) -> bool {
        matches!(self, Format::Canvas | Format::Moodle)
    }
}

pub fn export(format: Format, quiz: &str, title: &str, grades: &[Grade]) -> Result<String> {
    let column =
        Column { title: title.into(), possible: grades.first().map_or(0.0, |it| it.possible) };
    let cells = |grade: &Grade| {
        vec![import_cell(format, grade.score, grade.pending == Some(Pending::Excused))]
    };
    match format {
        Format::Json => {
            let mut json = Vec::new();
            write_json(&mut json, quiz, title, grades)?;
            Ok(String::from_utf8(json)?)
        }
        Format::Csv => spreadsheet(by_question(grades)),
        _ => for_import(
            format,
            &[column],
            grades.iter().map(|it| (&it.student, cells(it))).collect(),
        ),
    }
}

pub fn write_json(mut out: impl Write, quiz: &str, title: &str, grades: &[Grade]) -> Result<()> {
    #[derive(Serialize)]
    struct Export<'a> {
        grades: &'a [Grade],
        quiz: &'a str,
        title: &'a str,
    }
    let export = JSON.labelled(Export { quiz, title, grades });
    if grades.len() > MOST_TO_READ {
        serde_json::to_writer(&mut out, &export)?;
    } else {
        serde_json::to_writer_pretty(&mut out, &export)?;
    }
    writeln!(out)?;
    Ok(out.flush()?)
}

pub struct Column {
    pub title: String,
    pub possible: f64,
}

/// A student, and a cell for each column.
pub type Scored<'a> = (&'a Student, Vec<String>);

/// Moodle has no way to say that a student is excused, but for the lack of a grade.
pub fn import_cell(format: Format, score: Option<f64>, is_excused: bool) -> String {
    let none = if is_excused && format == Format::Canvas { "EX" } else { "" };
    score.map_or(none.into(), |score| score.to_string())
}

pub fn for_import(format: Format, columns: &[Column], mut scored: Vec<Scored>) -> Result<String> {
    scored.retain(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()));
    spreadsheet(if format == Format::Canvas {
        canvas(columns, scored)
    } else {
        moodle(columns, scored)?
    })
}

/// The same grades, for a gradebook's column whose maximum is `most`.
pub fn scaled(mut grades: Vec<Grade>, most: f64) -> Vec<Grade> {
    for grade in &mut grades {
        let factor = if grade.possible > 0.0 { most / grade.possible } else { 0.0 };
        grade.score = grade.score.map(|score| rounded(score * factor));
        grade.possible = most;
        for mark in &mut grade.marks {
            (mark.points, mark.possible) =
                (rounded(mark.points * factor), rounded(mark.possible * factor));
        }
    }
    grades
}

fn canvas(columns: &[Column], scored: Vec<Scored>) -> Rows {
    let mut headings = row(&["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]);
    headings.extend(columns.iter().map(|it| canvas_heading(&it.title)));
    let mut maxima = row(&["    Points Possible", "", "", "", ""]);
    maxima.extend(columns.iter().map(|it| it.possible.to_string()));
    let mut rows = vec![headings, maxima];
    for (it, cells) in scored {
        let login = if it.login.is_empty() { &it.email } else { &it.login };
        rows.push(
            [row(&[&it.name, &it.canvas_id, &it.number, login, &it.section]), cells].concat(),
        );
    }
    rows
}

/// Canvas ignores a column that it takes for one of its own totals, and reads a number in
/// parentheses as the ID of the assignment to fill.
fn canvas_heading(title: &str) -> String {
    let total = pattern!(r"(?i)\b(current|final|override) (score|points|grade|status)");
    let title = total.replace_all(title.trim(), "$1 quiz $2");
    pattern!(r"\((\d+)\)").replace_all(&title, "[$1]").into()
}

/// Moodle files a row whose identifier is blank under another student, or gives up. So only the kinds
/// of identifier that everybody has are offered.
fn moodle(columns: &[Column], scored: Vec<Scored>) -> Result<Rows> {
    type Identifier = fn(&Student) -> &str;
    let kinds: [(&str, Identifier); 3] = [
        ("ID number", |it| &it.number),
        ("Username", |it| &it.login),
        ("Email address", |it| &it.email),
    ];
    let (mut whole, mut gaps) = (Vec::new(), Vec::new());
    for (heading, of) in kinds {
        match scored.iter().find(|it| of(it.0).is_empty()) {
            Some((student, _)) => gaps.push(format!("{student} has no {heading}")),
            None => whole.push((heading, of)),
        }
    }
    if whole.is_empty() {
        bail!(
            "Moodle needs one kind of identifier that every student has, but {}. Complete the roster",
            gaps.join("; ")
        );
    }
    let headings: Vec<_> = whole.iter().map(|kind| kind.0).collect();
    let titles: Vec<_> = columns.iter().map(|it| it.title.as_str()).collect();
    let mut rows = vec![row(&[&["Name"], &headings[..], &titles[..]].concat())];
    for (student, cells) in scored {
        let identifiers: Vec<_> = whole.iter().map(|kind| kind.1(student)).collect();
        rows.push([row(&[&student.name]), row(&identifiers), cells].concat());
    }
    Ok(rows)
}

/// Only a student who has done nothing gets an empty score.
fn by_question(grades: &[Grade]) -> Rows {
    let mut seen = BTreeSet::new();
    let questions = grades.iter().flat_map(|grade| &grade.marks).map(|it| &*it.question);
    let questions: Vec<_> = questions.filter(|name| seen.insert(*name)).collect();
    let headings = ["Name", "ID", "Email", "Section", "Score", "Possible"];
    let mut rows = vec![row(&[&headings, &questions[..]].concat())];
    for Grade { student: it, score, possible, marks, pending, .. } in grades {
        let score = score.map(|it| it.to_string()).or(pending.map(|it| it.to_string()));
        let score = score.unwrap_or_default();
        let mut cells =
            row(&[&it.name, &it.id, &it.email, &it.section, &score, &possible.to_string()]);
        for name in &questions {
            cells.push(match marks.iter().find(|mark| mark.question == *name) {
                Some(mark) if mark.outcome == Outcome::Ungraded => Pending::Unmarked.to_string(),
                Some(mark) => mark.points.to_string(),
                None => String::new(),
            });
        }
        rows.push(cells);
    }
    rows
}

pub fn row(cells: &[&str]) -> Vec<String> {
    cells.iter().map(ToString::to_string).collect()
}

/// CSV in which a cell that a spreadsheet would run as a formula stays text.
pub fn spreadsheet(rows: impl IntoIterator<Item = Vec<String>>) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        let guard = |cell: String| {
            if cell.trim_start().starts_with(['=', '+', '-', '@']) {
                format!("'{cell}")
            } else {
                cell
            }
        };
        writer.write_record(row.into_iter().map(guard))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}
