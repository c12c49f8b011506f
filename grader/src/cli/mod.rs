//! The command line: one function a command, each a thin layer over the compiler or the tutor.

mod agreement;
mod arguments;
mod author;
mod cc;
mod class;
mod compiler;
mod draft;
mod investigate;
mod learner;
mod progress;
mod quiz;
mod side_by_side;
mod study;
mod take;
mod terminal;
mod trace;

use crate::disk;
use crate::learner::Learner;
use anyhow::{Result, anyhow};
use arguments::{Arguments, BookCommand, Command, LabCommand, ProgressCommand};
use asif_jit::Flags;
use clap::{CommandFactory, Parser};
use course::content::Course;
use std::sync::atomic::Ordering;
use std::{io, io::Write, path::Path, process::ExitCode};
use terminal::{BAD, complain};

/// The exit status for a wrong answer, a faulty course or a program that does not compile.
const FAILURE: u8 = 1;
/// The exit status when asif could not do what was asked.
const TROUBLE: u8 = 2;
/// What a shell reports for a process that wrote to a closed pipe.
const CLOSED_PIPE: u8 = 141;

/// Runs the command that this process was given.
pub fn main() -> ExitCode {
    ExitCode::from(dispatch().unwrap_or_else(|error| {
        if error.downcast_ref().is_some_and(|it: &io::Error| it.kind() == io::ErrorKind::BrokenPipe)
        {
            return CLOSED_PIPE;
        }
        if let Some(rendered @ asif_jit::Error::Compile(_)) = error.downcast_ref() {
            complain(rendered);
            return FAILURE;
        }
        complain(describe(&error));
        TROUBLE
    }))
}

/// An error and its causes. A fault in a course already begins with the word.
fn describe(error: &anyhow::Error) -> String {
    format!("{BAD}error:{BAD:#} {}", format!("{error:#}").trim_start_matches("error: "))
}

fn dispatch() -> Result<u8> {
    let words = std::env::args_os().map(|word| word.into_string());
    let words = words.collect::<Result<Vec<_>, _>>();
    let words = words.map_err(|word| anyhow!("the argument {} is not UTF-8", word.display()))?;
    let name = command_name(&words).map(str::to_owned);
    let (request, words) = match name.as_deref() {
        Some("cc") => cc::Request::extract(words)?,
        _ => (cc::Request::default(), words),
    };
    let (flags, words) = match name.as_deref() {
        Some("run" | "show" | "measure" | "check" | "why" | "compare" | "cc" | "trace") => {
            Flags::extract(words)?
        }
        _ => {
            let (syntaxes, others): (Vec<_>, _) =
                words.into_iter().partition(|it| it.starts_with("-masm="));
            (syntaxes.join(" ").parse()?, others)
        }
    };
    terminal::WANTS_INTEL.store(flags.intel_syntax, Ordering::Relaxed);
    let Arguments { course, executor, command } = Arguments::parse_from(words);
    asif_jit::executor::prefer(executor, || {
        complain(
            "asif: this kernel has no seccomp for the sandbox, so programs run on the emulator",
        );
    });
    let root = course.as_deref();
    match command {
        None => learner::status(&open_learner(root, None)?.tutor()),
        Some(Command::Run(options)) => compiler::run(options, flags),
        Some(Command::Show(options)) => compiler::show(options, flags),
        Some(Command::Measure(options)) => compiler::measure(options, flags),
        Some(Command::Trace(options)) => trace::trace(options, flags),
        Some(Command::Check(options)) => investigate::check(options, flags),
        Some(Command::Cc { files }) => request.run(&files, &flags),
        Some(Command::Why { experiment, with }) => {
            investigate::why(experiment, with.as_deref(), flags)
        }
        Some(Command::Compare { experiment, with }) => {
            investigate::compare(experiment, &with, flags)
        }
        Some(Command::List { json }) => learner::list(&open_learner(root, None)?.tutor(), json),
        Some(Command::Answer { target, answer }) => learner::answer(root, &target, &answer),
        Some(Command::Hint(target)) => learner::hint(root, &target),
        Some(Command::Reveal(target)) => learner::reveal(root, &target),
        Some(Command::Study { exercise, seed }) => {
            study::study(&open_learner(root, seed)?, exercise)
        }
        Some(Command::Review { now }) => study::review(&open_learner(root, None)?, now),
        Some(Command::Serve { port, no_open }) => {
            learner::serve(open_learner(root, None)?, port, !no_open)
        }
        Some(Command::Progress(ProgressCommand::Export { file })) => {
            progress::export(&disk::course(root)?, &file)
        }
        Some(Command::Progress(ProgressCommand::Import { file })) => {
            progress::import(&disk::course(root)?, &file)
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "asif", &mut script);
            Ok(io::stdout().write_all(&script).map(|()| 0)?)
        }
        Some(Command::Class(command)) => class::run(root, command),
        Some(Command::Quiz(command)) => quiz::run(root, command),
        Some(Command::Lab(LabCommand::New { name, kind })) => author::new(root, &name, kind),
        Some(Command::Lab(LabCommand::Schema { file })) => {
            quiz::emit(&file.json(), None).map(|()| 0)
        }
        Some(Command::Lab(LabCommand::Check { only, compare, record, with })) => {
            let compare = (compare || record || !with.is_empty())
                .then_some(agreement::Request { names: with, record });
            author::check(root, &only, compare)
        }
        Some(Command::Book(BookCommand::Build { out, engine, reveals })) => {
            author::build(root, &out, engine.as_deref(), reveals)
        }
        Some(Command::Book(BookCommand::Preprocess { query })) => author::preprocess(root, &query),
    }
}

/// Finds the command before clap has run, since compiler flags may precede it and must be taken out.
fn command_name(words: &[String]) -> Option<&str> {
    let takes_value = |word: &str| {
        [
            "--course",
            "--executor",
            "-D",
            "-U",
            "-I",
            "--cache",
            "--passes",
            "--disable-pass",
            "--disable-alias-rule",
        ]
        .contains(&word)
    };
    let pair = words.windows(2).find(|pair| !pair[1].starts_with('-') && !takes_value(&pair[0]));
    pair.map(|pair| pair[1].as_str())
}

/// Opens a course for use, saying what had to be left out of it.
fn open_course(root: Option<&Path>) -> Result<Course> {
    let course = disk::course(root)?;
    for fault in &course.faults {
        complain(format!("{fault}\n"));
    }
    anyhow::ensure!(!course.exercises.is_empty(), "the course has no exercise that can be used");
    Ok(course)
}

fn open_learner(root: Option<&Path>, seed: Option<u64>) -> Result<Learner> {
    Learner::new(open_course(root)?, seed)
}
