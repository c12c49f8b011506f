//! `check`, `why` and `compare`: the commands that ask what a program means, and who agrees.

use super::arguments::CheckOptions;
use super::compiler::job;
use super::terminal::{complain, print_json};
use super::{FAILURE, TROUBLE};
use anyhow::Result;
use asif_jit::checking::Status;
use asif_jit::{Error, Flags};
use std::io::Write;

pub fn check(options: CheckOptions, flags: Flags) -> Result<u8> {
    let mut job = job(&options.files, flags)?;
    job.arguments = options.arguments;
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
