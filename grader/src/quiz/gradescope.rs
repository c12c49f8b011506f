//! Gradescope's autograder: the zip that an instructor uploads, and what runs inside it.

use super::folder::{check_deal, files, read_sheet};
use super::{Deal, Grade, Mark, Marker, Outcome, Paper};
use crate::disk;
use crate::roster::Student;
use anyhow::{Context, Result, bail, ensure};
use course::content::{Course, Quiz};
use course::format::Feedback;
use course::text::excerpt;
use serde::Deserialize;
use serde_json::{Value, json};
use std::io::{Cursor, Write};
use std::path::Path;
use zip::{ZipWriter, write::SimpleFileOptions};

/// It fails the build of the container, and not each submission, if the binary cannot run there.
const SETUP: &str = r#"#!/bin/sh
set -eu
source="${AUTOGRADER:-/autograder}/source"
chmod +x "$source/asif"
"$source/asif" --course "$source/course" lab check -- QUIZ
"#;

const RUN: &str = r#"#!/bin/sh
set -eu
root="${AUTOGRADER:-/autograder}"
exec "$root/source/asif" --course "$root/source/course" quiz autograde -- QUIZ "$root"
"#;

/// The scripts, this very binary, and the course's exercises and quizzes.
pub fn archive(course: &Course, quiz: &Quiz) -> Result<Vec<u8>> {
    ensure!(
        cfg!(all(target_os = "linux", target_arch = "x86_64")),
        "the autograder holds this very program, and Gradescope runs Linux on x86-64; build it there"
    );
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, mode, bytes: &[u8]| {
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        anyhow::Ok(zip.write_all(bytes)?)
    };
    add("setup.sh", 0o755, SETUP.replace("QUIZ", &quiz.id).as_bytes())?;
    add("run_autograder", 0o755, RUN.replace("QUIZ", &quiz.id).as_bytes())?;
    add("asif", 0o755, &std::fs::read(std::env::current_exe()?)?)?;
    for folder in ["exercises", "quizzes"] {
        for path in course.files.under(folder).map(|name| format!("{folder}/{name}")) {
            add(&format!("course/{path}"), 0o644, course.files.bytes(&path).unwrap_or_default())?;
        }
    }
    Ok(zip.finish()?.into_inner())
}

/// Grades the submission under `root`, and writes its `results.json`.
pub fn autograde(course: &Course, quiz: &Quiz, root: &Path) -> Result<()> {
    let path = root.join("submission_metadata.json");
    let metadata: Metadata = serde_json::from_slice(&disk::read(&path)?)
        .with_context(|| format!("cannot use {}", path.display()))?;
    let results = match grade(course, quiz, root, &metadata) {
        Ok(grade) => results(quiz, &grade)?,
        Err(error) => {
            let output = format!("This submission was not graded: {error:#}.");
            json!({ "score": 0, "output": output, "output_format": "text", "visibility": "visible" })
        }
    };
    disk::write(&root.join("results/results.json"), results.to_string().as_bytes())
}

#[derive(Deserialize)]
struct Metadata {
    users: Vec<User>,
}

#[derive(Deserialize)]
struct User {
    email: String,
    /// The institution's ID, where Gradescope's roster has one.
    sid: Option<String>,
}

fn grade(course: &Course, quiz: &Quiz, root: &Path, metadata: &Metadata) -> Result<Grade> {
    let paths = files(&root.join("submission"))?;
    let (mut sheets, refusals): (Vec<_>, Vec<_>) =
        paths.iter().map(|path| read_sheet(path, quiz)).partition(Result::is_ok);
    ensure!(sheets.len() < 2, "it holds more than one file from `asif quiz take`");
    let sheet = sheets.pop().or(refusals.into_iter().next()).context("it holds no file")??;
    let student = Student::named(&sheet.student, None);
    let mut names = metadata.users.iter().flat_map(|user| user.sid.iter().chain([&user.email]));
    // An instructor's trial of the autograder belongs to nobody.
    if !metadata.users.is_empty() && !names.any(|name| student.answers_to(name)) {
        let (id, own) = (excerpt(&sheet.student), metadata.users.first().map(|user| &user.email));
        bail!("it was taken as `{id}`, and needs `--student {}`", own.map_or("EMAIL", |it| it));
    }
    let paper = Paper::new(course, quiz, &sheet.student, &Deal::default())?;
    check_deal(&paper, &sheet)?;
    Ok(Marker::default().grade(&paper, &sheet, student))
}

/// Fails if a question cannot be graded, so that Gradescope shows a failure and not a low score.
fn results(quiz: &Quiz, grade: &Grade) -> Result<Value> {
    let score = grade.score.with_context(|| grade.problems().collect::<Vec<_>>().join("\n"))?;
    let visibility = match quiz.feedback {
        Feedback::Immediate | Feedback::AfterSubmit => "visible",
        Feedback::AfterClose => "after_due_date",
        Feedback::Never => "after_published",
    };
    // Gradescope lets a student submit again, so a visible result says no more than right or wrong.
    let test = |(mark, number): (&Mark, u32)| {
        let message = mark.message.as_deref().filter(|_| visibility != "visible");
        let has_passed = matches!(mark.outcome, Outcome::Correct | Outcome::Dropped);
        json!({
            "name": mark.question,
            "number": number.to_string(),
            "score": mark.points,
            "max_score": mark.possible,
            "status": if has_passed { "passed" } else { "failed" },
            "output": format!("{}. {}", mark.outcome, message.unwrap_or_default()).trim_end(),
            "output_format": "text",
            "visibility": visibility,
        })
    };
    Ok(json!({
        "score": score,
        "output": format!("{}: graded.", quiz.title),
        "output_format": "text",
        "visibility": visibility,
        "tests": grade.marks.iter().zip(1..).map(test).collect::<Vec<_>>(),
    }))
}
