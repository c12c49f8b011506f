//! The author's commands: starting a course, checking it and building its book.

use super::terminal::{BAD, BOLD, FAINT, GOOD, NOTICE, complain, print_json};
use super::{FAILURE, side_by_side};
use crate::book::site::{self, Engine};
use crate::book::{BookKind, Publisher};
use crate::comparison::{self, ComparedFact, Peers};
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

/// With `compare`, which may be empty, it names the compilers to compare with.
pub fn check(root: Option<&Path>, only: &[String], compare: Option<&[String]>) -> Result<u8> {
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
    let mut tally = compare.map(|names| Agreement {
        peers: Peers::find(names),
        agreed: 0,
        differing: 0,
        unknown: 0,
    });
    let show = |audits: &mut dyn Iterator<Item = ExerciseReport>| {
        for (exercise, audit) in exercises.iter().zip(audits) {
            report(&mut out, exercise, &audit)?;
            if let Some(tally) = tally.as_mut().filter(|_| audit.faults.is_empty()) {
                tally.compare(&mut out, &lab, exercise)?;
            }
            faults.extend(audit.faults.iter().map(ToString::to_string));
        }
        anyhow::Ok(())
    };
    as_they_come(&exercises, |exercise| lab.audit(exercise), show)?;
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
    }
    if only.is_empty() {
        faults.extend(course.orphans().iter().map(ToString::to_string));
        // A site's pages measure no exercise, so they do not repeat the faults found above.
        let book = Publisher { course: &course, lab: &lab, edition: BookKind::Site }.build();
        faults.extend(book.err().map(|error| super::describe(&error)));
    }
    if let Some(tally) = tally {
        tally.summarize(&mut out)?;
    }
    for fault in &faults {
        complain(format!("\n{fault}"));
    }
    let found = if faults.is_empty() { "no faults".into() } else { counted(faults.len(), "fault") };
    writeln!(out, "\nChecked {}: {found}.", counted(exercises.len(), "exercise"))?;
    Ok(if faults.is_empty() { 0 } else { FAILURE })
}

/// The graded facts so far, by what the other compilers say of them.
struct Agreement {
    peers: Peers,
    agreed: usize,
    differing: usize,
    unknown: usize,
}

impl Agreement {
    /// Compares the variant that the static book shows.
    fn compare(&mut self, out: &mut impl Write, lab: &Lab, exercise: &Exercise) -> Result<()> {
        let (variant, mut lines) = (exercise.variant(0)?, Vec::new());
        for question in &variant.questions {
            let own = comparison::of_question(lab.pose(&variant, question), &mut self.peers)?;
            let named = |line: ComparedFact| ComparedFact {
                fact: format!("{}: {}", question.id, line.fact),
                ..line
            };
            lines.extend(own.into_iter().map(named));
        }
        for line in &lines {
            *match line.peers.iter().flatten().next() {
                None => &mut self.unknown,
                Some(_) if line.parts() => &mut self.differing,
                Some(_) => &mut self.agreed,
            } += 1;
        }
        if !lines.is_empty() {
            writeln!(out)?;
            side_by_side::table(out, &self.peers.found, &lines)?;
            writeln!(out)?;
        }
        Ok(())
    }

    fn summarize(&self, out: &mut impl Write) -> Result<()> {
        let Agreement { agreed, differing, unknown, peers } = self;
        writeln!(
            out,
            "\nOf the graded facts, other compilers agree on {agreed}, differ (≠) on {differing}, and \
             cannot tell {unknown}."
        )?;
        Ok(peers.notes.iter().try_for_each(|note| writeln!(out, "note: {note}"))?)
    }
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
