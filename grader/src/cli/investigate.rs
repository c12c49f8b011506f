//! `check`, `why` and `compare`: the commands that ask what a program means, and who agrees.

use super::arguments::{CheckOptions, ExperimentOptions, FilesAndArguments};
use super::compiler::job;
use super::terminal::{complain, print_json};
use super::{FAILURE, TROUBLE, side_by_side};
use crate::comparison::Peers;
use anyhow::{Context, Result};
use asif_jit::checking::Status;
use asif_jit::peers::Peer;
use asif_jit::{Error, Flags, Job, measurement, why, worker};
use course::bench::Run;
use course::text::counted;
use std::io::Write;

pub fn check(options: CheckOptions, flags: Flags) -> Result<u8> {
    let mut job = options.invocation.job(flags)?;
    job.limits.steps = options.steps;
    let checked = match asif_jit::check(&job) {
        // Status 1 would claim undefined behaviour.
        Err(error @ Error::Compile(_)) => {
            complain(error);
            return Ok(TROUBLE);
        }
        checked => checked?,
    };
    if options.json {
        print_json(&checked)?;
    } else {
        let mut out = anstream::stdout().lock();
        checked.stdout.lines().try_for_each(|line| writeln!(out, "{line}"))?;
        complain(&checked.stderr);
        writeln!(out, "{checked}")?;
    }
    Ok(match checked.status {
        Status::Clean => 0,
        Status::Undefined => FAILURE,
        Status::Incomplete => TROUBLE,
    })
}

pub fn why(experiment: ExperimentOptions, with: Option<&str>, flags: Flags) -> Result<u8> {
    let job = experiment.job(flags)?;
    let explanation = match with {
        Some(name) => why::peer::explain(
            &job,
            &Peer::find(name).with_context(|| format!("`{name}` is not installed"))?,
        )?,
        None => why::explain_aloud(&job, |it| complain(it))?,
    };
    if experiment.json {
        print_json(&explanation)?
    } else {
        writeln!(anstream::stdout(), "{explanation}")?
    }
    Ok(0)
}

pub fn compare(experiment: ExperimentOptions, with: &[String], flags: Flags) -> Result<u8> {
    let job = experiment.job(flags)?;
    let mut run = Run { measurement: worker::compile(&job)?, job };
    // Without a `main` there is still the code to compare.
    if run.measurement.functions.contains_key("main") {
        run.measurement = worker::measure(&run.job)?;
    }
    if run.measurement.status == measurement::Status::CompileError {
        return Err(Error::Compile(run.measurement.diagnostics).into());
    }
    let peers = Peers::find(with);
    let (lines, notes, peers) = (peers.everything(&run)?, peers.notes(), peers.found);
    if experiment.json {
        let report = serde_json::json!({ "peers": peers, "facts": lines, "notes": notes });
        return print_json(&report).map(|()| 0);
    }
    let mut out = anstream::stdout().lock();
    side_by_side::table(&mut out, &peers, &lines)?;
    writeln!(out)?;
    if !peers.is_empty() {
        let differing = lines.iter().filter(|line| line.parts()).count();
        let facts = counted(lines.len(), "fact");
        writeln!(out, "They differ from asif (≠) on {differing} of {facts}. A dash is not known.")?;
    }
    notes.iter().try_for_each(|note| writeln!(out, "note: {note}"))?;
    Ok(0)
}

impl FilesAndArguments {
    fn job(&self, flags: Flags) -> Result<Job> {
        Ok(Job { arguments: self.arguments.clone(), ..job(&self.files, flags)? })
    }
}

impl ExperimentOptions {
    fn job(&self, flags: Flags) -> Result<Job> {
        let mut job = self.invocation.job(flags)?;
        job.limits.time = self.timeout.or(job.limits.time);
        Ok(job)
    }
}
