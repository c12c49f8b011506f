//! `asif quiz`: graded runs without a server.

use super::take::{self, TakeOptions};
use super::terminal::{BOLD, FAINT, NOTICE, complain, print_json};
use super::{FAILURE, open_course};
use crate::disk;
use crate::gradebook::{self, Format};
use crate::quiz::folder::{FolderGrader, Problem};
use crate::quiz::{self, Grade, GradeChange, Ledger, Marker, Pending, gradescope, local_time};
use crate::roster::{NamedColumn, Roster};
use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use course::content::Course;
use course::text::{self, counted, pattern};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum QuizCommand {
    /// List the course's quizzes
    #[command(after_help = "Example:\n  asif quiz list --json")]
    List {
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Take a quiz, or resume it, and write a submission file
    #[command(after_help = "Example:\n  asif quiz take warm-up --student 00123")]
    Take(TakeOptions),
    /// Grade a folder of submissions, and record the grades
    #[command(after_help = "Exit status: 0, or 1 if a submission was reported.\n\n\
                            Example:\n  asif quiz grade warm-up submissions --roster roster.csv")]
    Grade(GradeOptions),
    /// Show whose grade the quiz as it is now would change, and why
    #[command(after_help = "Example:\n  asif quiz regrade warm-up submissions --apply")]
    Regrade {
        #[command(flatten)]
        options: GradeOptions,
        /// Record the new grades; the earlier ones are kept
        #[arg(long)]
        apply: bool,
    },
    /// Write recorded grades for a gradebook
    #[command(after_help = "Example:\n  asif quiz export warm-up --format canvas --out grades.csv")]
    Export {
        #[command(flatten)]
        record: QuizGrades,
        #[command(flatten)]
        options: ExportOptions,
    },
    /// Build an autograder for Gradescope
    #[command(after_help = "Example:\n  asif quiz gradescope warm-up --out autograder.zip")]
    Gradescope {
        /// The quiz's ID
        quiz: String,
        /// The zip file to write
        #[arg(long, value_name = "FILE", default_value = "autograder.zip")]
        out: PathBuf,
    },
    /// What the autograder runs, given Gradescope's folder
    #[command(hide = true)]
    Autograde { quiz: String, root: PathBuf },
}

#[derive(Args)]
pub struct QuizGrades {
    /// The quiz's ID
    quiz: String,
    /// The file that keeps every grading [default: QUIZ-grades.json]
    #[arg(long, value_name = "FILE")]
    grades: Option<PathBuf>,
}

#[derive(Args)]
pub struct GradeOptions {
    #[command(flatten)]
    record: QuizGrades,
    /// The folder of submission files, which may have folders within it
    folder: PathBuf,
    /// A roster from Canvas, Moodle or a spreadsheet [default: that of the last grading]
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    #[command(flatten)]
    columns: Columns,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct Columns {
    /// Say which of the roster's columns is the id, login, email, name, first-name, last-name,
    /// section or canvas-id; may be repeated
    #[arg(long = "column", value_name = "FIELD=HEADING", requires = "roster")]
    pub named: Vec<NamedColumn>,
}

#[derive(Args)]
pub struct ExportOptions {
    /// What the file is for
    #[arg(long, value_enum, default_value = "csv")]
    pub format: Format,
    /// The file to write, in place of standard output
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Export an earlier grading; the first is 1
    #[arg(long, value_name = "N")]
    pub grading: Option<usize>,
    /// Scale the scores to this maximum, for a gradebook's column that already has one
    #[arg(long, value_name = "POINTS", value_parser = maximum)]
    pub out_of: Option<f64>,
}

pub fn run(root: Option<&Path>, command: QuizCommand) -> Result<u8> {
    let course = || open_course(root);
    match command {
        QuizCommand::List { json } => list(&course()?, json)?,
        QuizCommand::Take(options) => take::take(&course()?, options)?,
        QuizCommand::Grade(options) => return grade(&course()?, options, true),
        QuizCommand::Regrade { options, apply } => {
            let path = options.record.path();
            ensure!(path.exists(), "there are no grades in {} yet; grade first", path.display());
            return grade(&course()?, options, apply);
        }
        QuizCommand::Export { record, options } => {
            let Ledger { quiz, title, gradings, .. } = record.read()?;
            let grading = &gradings[options.pick(gradings.len())? - 1];
            let grades = grading.grades.iter().cloned().map(Grade::settled);
            let mut status = options.write(&quiz, &title, grades.collect())?;
            for file in &grading.unread {
                let file = file.replace(char::is_control, " ");
                complain(format!(
                    "{NOTICE}problem:{NOTICE:#} {file} was not graded, and may be the work of a student without a score"
                ));
                status = FAILURE;
            }
            return Ok(status);
        }
        QuizCommand::Gradescope { quiz, out } => {
            let course = course()?;
            ensure!(
                course.faults.is_empty(),
                "the zip was not built, because the course has faults"
            );
            let quiz = course.quiz(&quiz)?;
            Marker::default().vet(&course, quiz, &[])?;
            write_sparing_records(&out, &gradescope::archive(&course, quiz)?)?;
            let advice = "It holds the answers, so upload it to Gradescope and nowhere else.";
            writeln!(anstream::stdout(), "Wrote {}. {advice}", out.display())?;
        }
        QuizCommand::Autograde { quiz, root } => {
            let course = course()?;
            gradescope::autograde(&course, course.quiz(&quiz)?, &root)?;
        }
    }
    Ok(0)
}

fn list(course: &Course, json: bool) -> Result<()> {
    if json {
        let listed = course.quizzes.iter().map(|quiz| {
            let course::content::Schedule { opens, closes, minutes } = quiz.schedule;
            json!({
                "id": quiz.id, "title": quiz.title, "questions": quiz.length(),
                "points": quiz.total(), "minutes": minutes, "opens": opens, "closes": closes,
            })
        });
        return print_json(&listed.collect::<Vec<_>>());
    }
    let mut out = anstream::stdout().lock();
    let width =
        course.quizzes.iter().map(|quiz| quiz.id.len()).max().context("the course has no quiz")?;
    for quiz in &course.quizzes {
        let mut terms = vec![counted(quiz.length(), "question"), counted(quiz.total(), "point")];
        terms.extend(quiz.schedule.minutes.map(|minutes| counted(minutes, "minute")));
        terms.extend(quiz.schedule.opens.map(|at| format!("opens {}", local_time(at))));
        terms.extend(quiz.schedule.closes.map(|at| format!("closes {}", local_time(at))));
        let (id, title, terms) = (&quiz.id, &quiz.title, terms.join(", "));
        writeln!(out, "{BOLD}{id:<width$}{BOLD:#}  {title} {FAINT}({terms}){FAINT:#}")?;
    }
    Ok(())
}

impl QuizGrades {
    fn path(&self) -> PathBuf {
        self.grades.clone().unwrap_or_else(|| format!("{}-grades.json", self.quiz).into())
    }

    fn read(&self) -> Result<Ledger> {
        let (path, wanted) = (self.path(), &self.quiz);
        let ledger = Ledger::read(&path)?;
        ensure!(ledger.quiz == *wanted, "{} holds the grades of `{}`", path.display(), ledger.quiz);
        Ok(ledger)
    }
}

fn grade(course: &Course, options: GradeOptions, records: bool) -> Result<u8> {
    let (quiz, path) = (course.quiz(&options.record.quiz)?, options.record.path());
    let mut ledger = if path.exists() { options.record.read()? } else { Ledger::default() };
    let roster = match &options.roster {
        Some(roster) => Some(Roster::read(roster, &options.columns.named)?),
        None => ledger.roster(),
    };
    let examiner = FolderGrader { course, quiz, roster: roster.as_ref(), ledger: (&ledger, &path) };
    let (grades, problems) = examiner.grade(&options.folder, &progress_bar())?;
    let graded = grades.iter().filter(|grade| !grade.marks.is_empty()).count();
    ensure!(graded + problems.len() > 0, "{} holds no file", options.folder.display());
    let (changes, is_first) = (quiz::changes(ledger.latest(), &grades), ledger.gradings.is_empty());
    // A run in which nothing could be graded is a slip, and must not bury the grades on record.
    let records = records && graded > 0;
    if records {
        (ledger.quiz, ledger.title) = (quiz.id.clone(), quiz.title.clone());
        let unread = problems.iter().filter(|it| it.is_unread).map(|it| it.file.clone());
        ledger.record(grades.clone(), unread.collect(), roster.is_some(), &path)?;
    }
    let status = if problems.is_empty() { 0 } else { FAILURE };
    if options.json {
        let grading = records.then_some(ledger.gradings.len());
        let report = json!({
            "quiz": quiz.id, "grading": grading, "grades": grades, "changes": changes,
            "problems": problems,
        });
        return print_json(&report).map(|()| status);
    }
    let mut out = anstream::stdout().lock();
    if is_first {
        print_grades(&mut out, &grades)?
    } else {
        writeln!(out, "{}", GradeChange::told(&changes).join("\n"))?
    }
    for Problem { file, message, .. } in &problems {
        let line = format!("{file}: {message}").replace(|c: char| c.is_control() && c != '\n', " ");
        complain(format!("{NOTICE}problem:{NOTICE:#} {line}"));
    }
    let (submissions, problems) =
        (counted(graded, "submission"), counted(problems.len(), "problem"));
    let fate = match records {
        true => format!("This is grading {} in {}.", ledger.gradings.len(), path.display()),
        false if graded == 0 => "Nothing was recorded.".into(),
        false => "Nothing was recorded; --apply does that.".into(),
    };
    writeln!(out, "\nGraded {submissions}, with {problems}. {fate}")?;
    Ok(status)
}

/// Drawn on standard error, if that is a terminal.
pub fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("Grading {wide_bar} {pos}/{len}, {eta} left");
    let style = style.expect("the template is valid");
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}

fn print_grades(out: &mut impl Write, grades: &[Grade]) -> Result<()> {
    Ok(grades.iter().try_for_each(|it| writeln!(out, "{:>12}  {}", it.fraction(), it.student))?)
}

impl ExportOptions {
    /// The number of the grading to export, of so many.
    pub fn pick(&self, gradings: usize) -> Result<usize> {
        let number = self.grading.unwrap_or(gradings);
        let known = counted(gradings, "grading");
        ensure!((1..=gradings).contains(&number), "there is no grading {number}, of {known}");
        Ok(number)
    }

    /// Returns the exit status, which tells of finished work that has no score.
    pub fn write(&self, quiz: &str, title: &str, mut grades: Vec<Grade>) -> Result<u8> {
        if let Some(most) = self.out_of {
            grades = gradebook::scaled(grades, most);
        }
        let text = gradebook::export(self.format, quiz, title, &grades)?;
        let fate = if self.format.is_for_import() { "left out" } else { "without a score" };
        let (mut absent, mut working, mut status) = (0, 0, 0);
        for grade in grades.iter().filter(|grade| grade.score.is_none()) {
            match grade.pending {
                None => absent += 1,
                Some(Pending::Working | Pending::Later) => working += 1,
                Some(Pending::Excused) => {}
                Some(Pending::Unmarked) => {
                    let student = &grade.student;
                    complain(format!(
                        "{NOTICE}problem:{NOTICE:#} {student} is {fate}: their work is not marked"
                    ));
                    status = FAILURE;
                }
            }
        }
        for (count, why) in
            [(absent, "with no work on record"), (working, "still working at the time")]
        {
            if count > 0 {
                complain(format!("note: {fate}, {why}: {}", counted(count, "student")));
            }
        }
        if let Some(grade) = grades.first().filter(|_| self.format.is_for_import()) {
            complain(format!(
                "note: the scores are out of {}. Give the gradebook's column that maximum before \
                 you import, or match its own with --out-of",
                grade.possible
            ));
        }
        emit(&text, self.out.as_deref()).map(|()| status)
    }
}

fn maximum(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|most| (0.01..=1e6).contains(most)).ok_or("give a number such as 100")
}

/// To a file, or else to standard output.
pub fn emit(text: &str, path: Option<&Path>) -> Result<()> {
    let Some(path) = path else { return Ok(std::io::stdout().write_all(text.as_bytes())?) };
    write_sparing_records(path, text.as_bytes())?;
    Ok(writeln!(anstream::stdout(), "Wrote {}.", path.display())?)
}

/// A slip of the name must not cost a class or its grades.
fn write_sparing_records(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)?.take(64).read_to_end(&mut start)?;
    }
    let record = pattern!(r#"^SQLite format|"format": "asif-(grades|submission)""#);
    let is_record = record.is_match(&text::decode(&start));
    ensure!(!is_record, "{} holds records that asif keeps; choose another name", path.display());
    disk::write(path, bytes)
}
