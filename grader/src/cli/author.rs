//! The author's commands: checking a course and building its book.

use super::FAILURE;
use super::terminal::{BAD, BOLD, FAINT, GOOD, complain, print_json};
use crate::book::{Edition, Publisher};
use crate::course::{Course, Exercise};
use crate::lab::{Checked, Lab};
use crate::text::counted;
use anyhow::{Result, ensure};
use std::{io::Write, path::Path};

pub fn check(root: Option<&Path>, only: &[String]) -> Result<u8> {
    let (course, lab) = (Course::open(root)?, Lab::default());
    let mut out = anstream::stdout().lock();
    let mut faults: Vec<String> = course.faults.iter().map(ToString::to_string).collect();
    let is_wanted = |id: &str| only.is_empty() || only.iter().any(|wanted| wanted == id);
    // An ID that is missing because its file has a fault needs no second message.
    for id in only.iter().filter(|_| course.faults.is_empty()) {
        if course.quizzes.iter().all(|quiz| quiz.id != *id) {
            faults.extend(course.exercise(id).err().map(|error| super::describe(&error)));
        }
    }
    let exercises: Vec<_> = course.exercises.iter().filter(|it| is_wanted(it.id())).collect();
    for exercise in &exercises {
        let checked = lab.check(exercise);
        report(&mut out, exercise, &checked)?;
        faults.extend(checked.faults.iter().map(ToString::to_string));
    }
    for quiz in course.quizzes.iter().filter(|quiz| is_wanted(&quiz.id)) {
        let (questions, points) =
            (counted(quiz.points.len(), "question"), quiz.points.iter().sum::<f64>());
        let summary = format!("quiz “{}”: {questions}, {}", quiz.title, counted(points, "point"));
        writeln!(
            out,
            "{GOOD}ok{GOOD:#}     {BOLD}{}{BOLD:#} {FAINT}({summary}){FAINT:#}",
            quiz.id
        )?;
    }
    if only.is_empty() {
        // The live edition measures no exercise, so it does not repeat the faults found above.
        let book =
            Publisher { course: &course, lab: &lab, edition: Edition::Live { seed: 0 } }.build();
        faults.extend(book.err().map(|error| super::describe(&error)));
    }
    faults.iter().for_each(|fault| complain(format!("\n{fault}")));
    let found = if faults.is_empty() { "no faults".into() } else { counted(faults.len(), "fault") };
    writeln!(out, "\nChecked {}: {found}.", counted(exercises.len(), "exercise"))?;
    Ok(if faults.is_empty() { 0 } else { FAILURE })
}

fn report(out: &mut impl Write, exercise: &Exercise, checked: &Checked) -> Result<()> {
    let (style, word) = if checked.faults.is_empty() { (GOOD, "ok") } else { (BAD, "FAULT") };
    let variants = match exercise.parameters.combinations() {
        all if all == checked.variants => counted(all, "variant"),
        all => format!("{} of {}", checked.variants, counted(all, "variant")),
    };
    writeln!(
        out,
        "{style}{word:<6}{style:#} {BOLD}{}{BOLD:#} {FAINT}({variants}){FAINT:#}",
        exercise.id()
    )?;
    for (question, answers) in checked.answers.iter().filter(|(_, answers)| !answers.is_empty()) {
        writeln!(out, "         {question}: {}", answers.join(" | "))?;
    }
    Ok(())
}

pub fn build(root: Option<&Path>, folder: &Path) -> Result<u8> {
    let course = super::open_course(root)?;
    ensure!(course.faults.is_empty(), "the book was not built, because the course has faults");
    let publisher = Publisher { course: &course, lab: &Lab::default(), edition: Edition::Static };
    publisher.build()?.write_to(folder)?;
    writeln!(anstream::stdout(), "The book is at {}", folder.join("index.html").display())?;
    Ok(0)
}

/// mdBook first asks `supports RENDERER`, then sends the book on stdin and reads it back.
pub fn preprocess(root: Option<&Path>, query: &[String]) -> Result<u8> {
    if !query.is_empty() {
        return Ok(0);
    }
    let (context, book) = mdbook_preprocessor::parse_input(std::io::stdin().lock())?;
    let beside = std::path::absolute(&context.root)?.join("..");
    let beside = Some(beside.as_path()).filter(|folder| folder.join("exercises").is_dir());
    let course = super::open_course(root.or(beside))?;
    let publisher = Publisher { course: &course, lab: &Lab::default(), edition: Edition::Static };
    print_json(&publisher.expand(&context, book)?).map(|()| 0)
}
