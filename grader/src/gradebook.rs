//! Grades as the files that gradebooks import.

use crate::quiz::Grade;
use crate::text::{self, pattern};
use anyhow::Result;
use serde_json::json;
use std::collections::BTreeSet;

const JSON: text::Format = text::Format { name: "asif-export", version: 1 };

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For Canvas's gradebook import
    Canvas,
    /// For Moodle's grade import
    Moodle,
    /// A spreadsheet with a column for each question
    Csv,
    /// Everything, with each answer and its diagnosis
    Json,
}

/// A student without a score gets an empty cell, which no gradebook reads as zero.
pub fn export(format: Format, quiz: &str, title: &str, grades: &[Grade]) -> Result<String> {
    let score = |grade: &Grade| grade.score.map(|score| score.to_string()).unwrap_or_default();
    let possible = grades.first().map(|grade| grade.possible.to_string()).unwrap_or_default();
    let mut rows = Vec::new();
    let mut add = |cells: &[&str]| rows.push(cells.iter().map(ToString::to_string).collect());
    match format {
        Format::Json => {
            return JSON.print(&json!({ "quiz": quiz, "title": title, "grades": grades }));
        }
        Format::Canvas => {
            add(&[
                "Student",
                "ID",
                "SIS User ID",
                "SIS Login ID",
                "Section",
                &canvas_heading(title),
            ]);
            add(&["    Points Possible", "", "", "", "", &possible]);
            for grade @ Grade { student: it, .. } in grades {
                let login = if it.login.is_empty() { &it.email } else { &it.login };
                add(&[&it.name, &it.canvas_id, &it.number, login, &it.section, &score(grade)]);
            }
        }
        Format::Moodle => {
            add(&["Name", "ID number", "Username", "Email address", title]);
            for grade @ Grade { student: it, .. } in grades {
                add(&[&it.name, &it.number, &it.login, &it.email, &score(grade)]);
            }
        }
        Format::Csv => {
            let mut seen = BTreeSet::new();
            let questions = grades.iter().flat_map(|grade| &grade.marks).map(|it| &*it.question);
            let questions: Vec<_> = questions.filter(|name| seen.insert(*name)).collect();
            add(&[&["Name", "ID", "Email", "Section", "Score", "Possible"], &questions[..]]
                .concat());
            for grade @ Grade { student: it, marks, .. } in grades {
                let points = questions.iter().map(|name| {
                    let mark = marks.iter().find(|mark| mark.question == *name);
                    mark.map(|mark| mark.points.to_string()).unwrap_or_default()
                });
                let cells: Vec<_> =
                    [score(grade), grade.possible.to_string()].into_iter().chain(points).collect();
                let all = [&it.name, &it.id, &it.email, &it.section].into_iter().chain(&cells);
                add(&all.map(String::as_str).collect::<Vec<_>>());
            }
        }
    }
    spreadsheet(rows)
}

/// Canvas ignores a column that it takes for one of its own totals.
fn canvas_heading(title: &str) -> String {
    pattern!(r"(?i)\b(current|final) (score|points|grade)").replace_all(title, "$1 quiz $2").into()
}

/// CSV in which a cell that a spreadsheet would run as a formula stays text.
pub fn spreadsheet(rows: impl IntoIterator<Item = Vec<String>>) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        let guard = |cell: String| match cell.trim_start().starts_with(['=', '+', '-', '@']) {
            true => format!("'{cell}"),
            false => cell,
        };
        writer.write_record(row.into_iter().map(guard))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}
