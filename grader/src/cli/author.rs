//! The author's commands: starting a course, checking it and building its book.

use super::FAILURE;
use super::agreement::{self, Agreement, Comparer};
use super::terminal::{BAD, BOLD, FAINT, GOOD, NOTICE, complain, print_json};
use crate::book::site::{self, Engine};
use crate::book::{BookKind, Publisher};
use crate::disk;
use crate::lab::{ExerciseReport, Lab, Scaffold, scaffold};
use crate::parallel::as_they_come;
use anyhow::{Result, ensure};
use course::content::Exercise;
use course::text::counted;
use std::{io::Write, path::Path};

const NO_ENGINE: &str = "\
It shows each answer behind a reveal. To grade, it needs the engine, which this asif lacks.
The asif in a release archive has it. In asif's source, `.ci/engine` builds it for `--engine`.";

/// Without a `kind`, it makes an exercise if there is a course to put it in, and otherwise a course.
pub fn new(root: Option<&Path>, name: &str, kind: Option<Scaffold>) -> Result<u8> {
    let is_in_course = root.is_some() || Path::new("exercises").is_dir();
    let kind = kind.unwrap_or(if is_in_course { Scaffold::Prediction } else { Scaffold::Course });
    let (root, mut out) = (root.unwrap_or(Path::new(".")), anstream::stdout().lock());
    for path in scaffold(kind, name, root)? {
        writeln!(out, "Wrote {}", path.strip_prefix(".").unwrap_or(&path).display())?;
    }
    let course = if kind == Scaffold::Course { Path::new(name) } else { root };
    writeln!(out, "Next: asif lab check --course {}", course.display())?;
    Ok(0)
}

pub fn check(
    root: Option<&Path>,
    only: &[String],
    compare: Option<agreement::Request>,
) -> Result<u8> {
    let (course, lab) = (disk::course(root)?, Lab::default());
    let mut out = anstream::stdout().lock();
    let mut faults: Vec<String> = course.faults.iter().map(ToString::to_string).collect();
    let is_wanted = |id: &str| only.is_empty() || only.iter().any(|wanted| wanted == id);
    // An ID that is missing because its file has a fault needs no second message.
    for id in only.iter().filter(|_| course.faults.is_empty()) {
        if course.quizzes.iter().all(|quiz| quiz.id != *id) {
            faults.extend(course.any_exercise(id).err().map(|error| super::describe(&error)));
        }
    }
    let quizzes: Vec<_> = course.quizzes.iter().filter(|quiz| is_wanted(&quiz.id)).collect();
    let is_needed = |id: &str| is_wanted(id) || quizzes.iter().any(|quiz| quiz.uses(id));
    let exercises: Vec<_> = course.all_exercises().filter(|it| is_needed(it.id())).collect();
    let comparer = compare.map(|request| Comparer::new(&request, &course)).transpose()?;
    let examine = |exercise: &&Exercise| {
        let mut audit = lab.audit(exercise);
        let comparer = comparer.as_ref().filter(|_| audit.faults.is_empty());
        if audit.faults.is_empty() && !comparer.is_some_and(Comparer::records) {
            audit.faults.extend(lab.check_record(&course, exercise));
        }
        (audit, comparer.map(|it| it.compare(&lab, exercise)))
    };
    let mut tally = Agreement::default();
    as_they_come(&exercises, examine, |results| {
        for (exercise, (audit, compared)) in exercises.iter().zip(results) {
            report(&mut out, exercise, &audit)?;
            if let Some((comparer, lines)) = comparer.as_ref().zip(compared) {
                comparer.show(&mut out, &lines?, &mut tally)?;
            }
            faults.extend(audit.faults.iter().map(ToString::to_string));
        }
        anyhow::Ok(())
    })?;
    // The quizzes are judged by any records that have just been written.
    let recorded =
        comparer.as_ref().filter(|it| it.records()).map(|_| disk::course(root)).transpose()?;
    for quiz in quizzes {
        faults
            .extend(quiz.document.unfilled_braces(&[], |_| false).iter().map(ToString::to_string));
        let (questions, points) = (counted(quiz.length(), "question"), quiz.total());
        let summary = format!("quiz “{}”: {questions}, {}", quiz.title, counted(points, "point"));
        writeln!(
            out,
            "{GOOD}ok{GOOD:#}     {BOLD}{}{BOLD:#} {FAINT}({summary}){FAINT:#}",
            quiz.id
        )?;
        // A question that cannot be measured has been reported above.
        for note in
            lab.notes_on_peers(recorded.as_ref().unwrap_or(&course), quiz).unwrap_or_default()
        {
            writeln!(out, "         {NOTICE}note:{NOTICE:#} {note}")?;
        }
    }
    if only.is_empty() {
        faults.extend(course.orphans().iter().map(ToString::to_string));
        // A site's pages measure no exercise, so they do not repeat the faults found above.
        let book = Publisher { course: &course, lab: &lab, edition: BookKind::Site }.build();
        faults.extend(book.err().map(|error| super::describe(&error)));
    }
    if let Some(comparer) = &comparer {
        comparer.summarize(&mut out, &tally)?;
    }
    for fault in &faults {
        complain(format!("\n{fault}"));
    }
    let found = if faults.is_empty() { "no faults".into() } else { counted(faults.len(), "fault") };
    writeln!(out, "\nChecked {}: {found}.", counted(exercises.len(), "exercise"))?;
    Ok(if faults.is_empty() { 0 } else { FAILURE })
}

fn report(out: &mut impl Write, exercise: &Exercise, audit: &ExerciseReport) -> Result<()> {
    let (style, word) = if audit.faults.is_empty() { (GOOD, "ok") } else { (BAD, "FAULT") };
    let variants = match exercise.parameters.combinations() {
        all if all == audit.variants => counted(all, "variant"),
        all => format!("{} of {}", audit.variants, counted(all, "variant")),
    };
    writeln!(
        out,
        "{style}{word:<6}{style:#} {BOLD}{}{BOLD:#} {FAINT}({variants}){FAINT:#}",
        exercise.id()
    )?;
    for (question, answers) in audit.answers.iter().filter(|(_, answers)| !answers.is_empty()) {
        writeln!(out, "         {question}: {}", answers.join(" | "))?;
    }
    for note in &audit.notes {
        writeln!(out, "         {NOTICE}note:{NOTICE:#} {note}")?;
    }
    Ok(())
}

pub fn build(
    root: Option<&Path>,
    folder: &Path,
    engine: Option<&Path>,
    reveals: bool,
) -> Result<u8> {
    let course = super::open_course(root)?;
    ensure!(course.faults.is_empty(), "the book was not built, because the course has faults");
    let engine = match engine {
        Some(file) => Some(Engine::read(file)?),
        None if reveals => None,
        None => Engine::built_in()?,
    };
    let mut out = anstream::stdout();
    if let Some(engine) = engine {
        site::write(&site::build(&course, &engine)?, folder)?;
        writeln!(out, "The site is in {}. Put that folder on any web server.", folder.display())?;
        writeln!(out, "It grades by itself and so holds its own answers: it is for study.")?;
        return Ok(0);
    }
    let publisher = Publisher { course: &course, lab: &Lab::default(), edition: BookKind::Static };
    site::write(&publisher.build()?, folder)?;
    writeln!(out, "The book is at {}", folder.join("index.html").display())?;
    if !reveals {
        writeln!(out, "{NO_ENGINE}")?;
    }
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
    let publisher = Publisher { course: &course, lab: &Lab::default(), edition: BookKind::Static };
    print_json(&publisher.expand(&context, book)?).map(|()| 0)
}
