//! `run`, `show` and `measure`. They touch neither the course nor the store and start no thread, so
//! they start fast and the compiler is free to fork.

use super::FAILURE;
use super::arguments::{MeasureOptions, RunOptions, ShowOptions};
use super::terminal::{self, BAD, BOLD, complain};
use crate::disk;
use anyhow::Result;
use asif_jit::measurement::{Message, Severity, Status};
use asif_jit::{Flags, Includes, Job, Measurement, Source};
use course::grade::{Exhibit, listing_and_frame};
use course::text;
use std::{io::Write, path::PathBuf};

pub fn run(program: RunOptions, flags: Flags) -> Result<u8> {
    let timeout = program.timeout;
    let mut job = job_to_run(program, flags)?;
    job.limits.time = timeout;
    let ending = asif_jit::run(&job, |message| complain(message))?;
    if let Some(stop) = ending.stop {
        let place = stop.place.map(|place| format!("{}:{}: ", place.file, place.line));
        complain(format!("{BAD}asif:{BAD:#} {}{}", place.unwrap_or_default(), stop.message));
    }
    Ok(ending.exit_code as u8)
}

pub fn show(options: ShowOptions, flags: Flags) -> Result<u8> {
    let job = job(&[options.file], flags)?;
    let shown = asif_jit::show(&job, options.emit, options.function.as_deref())?;
    complain(shown.messages);
    std::io::stdout().write_all(shown.text.as_bytes())?;
    Ok(0)
}

pub fn measure(options: MeasureOptions, flags: Flags) -> Result<u8> {
    let measured =
        job_to_run(options.program, flags).and_then(|job| Ok((asif_jit::measure(&job)?, job)));
    let (measurement, job) = match measured {
        Err(error) if options.json => {
            terminal::print_json(&unmeasured(&error))?;
            return Err(error);
        }
        measured => measured?,
    };
    for message in &measurement.diagnostics {
        complain(&message.rendered);
    }
    measurement.remarks.iter().for_each(complain);
    let compiled = measurement.status != Status::CompileError;
    if options.json {
        terminal::print_json(&measurement)?;
    } else if compiled {
        report(&measurement, &job.sources)?;
    }
    Ok(if compiled { 0 } else { FAILURE })
}

fn report(measurement: &Measurement, sources: &[Source]) -> Result<()> {
    let mut out = Vec::new();
    let mut functions: Vec<_> = measurement.functions.iter().collect();
    let unit = |file: &str| sources.iter().position(|source| source.name == file);
    functions.sort_by_key(|(_, facts)| (unit(&facts.file), facts.line));
    for (name, facts) in functions {
        let counts = [
            (facts.calls, "call"),
            (facts.slots, "slot"),
            (facts.loads, "load"),
            (facts.stores, "store"),
        ];
        let counts = counts.map(|(count, noun)| text::counted(count, noun)).join(", ");
        writeln!(out, "{BOLD}{name}{BOLD:#} ({}:{}): {counts}\n", facts.file, facts.line)?;
        terminal::exhibits(&mut out, &listing_and_frame(name, facts, sources))?;
    }
    if let Some(bytes) = measurement.stack_bytes {
        writeln!(out, "At their deepest, the program's frames took {bytes} bytes.\n")?;
    }
    for name in &measurement.removed_functions {
        writeln!(out, "{BOLD}{name}{BOLD:#}: deleted by the optimizer\n")?;
    }
    anstream::stdout().write_all(&out)?;
    complain(&measurement.stderr);
    Ok(terminal::exhibits(&mut anstream::stdout(), &[Exhibit::ending(measurement)])?)
}

/// What `measure --json` prints when the compiler was never reached.
fn unmeasured(error: &anyhow::Error) -> Measurement {
    let message = format!("{error:#}");
    let rendered = format!("error: {message}");
    let diagnostics = vec![Message { severity: Severity::Error, message, place: None, rendered }];
    Measurement { status: Status::CompileError, diagnostics, ..Measurement::default() }
}

fn job_to_run(program: RunOptions, flags: Flags) -> Result<Job> {
    let mut job = job(&program.invocation.files, flags)?;
    job.arguments = program.invocation.arguments;
    job.limits.sandbox = !program.no_sandbox;
    job.limits.time = program.timeout.or(job.limits.time);
    Ok(job)
}

pub fn job(files: &[PathBuf], flags: Flags) -> Result<Job> {
    let source =
        |path: &PathBuf| Ok(Source::new(path.to_string_lossy(), text::decode(&disk::read(path)?)));
    let sources = files.iter().map(source).collect::<Result<_>>()?;
    Ok(Job { includes: Includes::FileSystem, ..Job::new(sources, flags) })
}
