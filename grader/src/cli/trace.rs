//! `asif trace`: a run, one instruction to a line. Steps are printed as they are made.

use super::arguments::TraceOptions;
use super::compiler::job;
use super::terminal::{self, BOLD, FAINT};
use anyhow::Result;
use asif_jit::measurement::Place;
use asif_jit::{Flags, Job, NamedAccess, Source, Step};
use course::text::{counted, grouped};
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;

pub fn trace(options: TraceOptions, flags: Flags) -> Result<u8> {
    let TraceOptions { invocation, function, json } = options;
    let job = Job { arguments: invocation.arguments, ..job(&invocation.files, flags)? };
    let mut out = BufWriter::new(anstream::stdout().lock());
    let (mut is_first, mut heading, mut written) = (true, None, Ok(()));
    let end = asif_jit::trace(&job, function.as_deref(), &mut |step| {
        written = if json {
            write_json(&mut out, &step, is_first)
        } else {
            write_line(&mut out, &step, &mut heading, &job.sources)
        };
        is_first = false;
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    written?;
    if json {
        let opening = if is_first { "{\"steps\":[" } else { "" };
        // The ending's own fields go on in the same object.
        writeln!(out, "{opening}],\n{}", &serde_json::to_string(&end)?[1..])?;
    } else {
        let ending = end
            .stop
            .unwrap_or(format!("it exited with code {}", end.exit_code.unwrap_or_default()));
        writeln!(
            out,
            "\nAfter {} of the program's own, {ending}.",
            counted(grouped(end.executed), "instruction")
        )?;
        end.stdout.lines().try_for_each(|line| writeln!(out, "{FAINT}printed:{FAINT:#} {line}"))?;
    }
    Ok(out.flush().map(|()| 0)?)
}

fn write_json(out: &mut impl Write, step: &Step, is_first: bool) -> io::Result<()> {
    write!(out, "{}\n{}", if is_first { "{\"steps\":[" } else { "," }, serde_json::to_string(step)?)
}

/// `heading` is the file and the line that were last shown.
fn write_line(
    out: &mut impl Write,
    step: &Step,
    heading: &mut Option<(String, u32)>,
    sources: &[Source],
) -> io::Result<()> {
    if let Some(Place { file, line, .. }) = &step.place
        && heading.replace((file.clone(), *line)) != *heading
    {
        let text = sources
            .iter()
            .find(|it| it.name == *file)
            .and_then(|it| it.text.lines().nth(*line as usize - 1));
        writeln!(
            out,
            "{BOLD}{}{BOLD:#} {FAINT}{file}:{line}{FAINT:#}  {}",
            step.function,
            text.unwrap_or_default().trim()
        )?;
    }
    // A call of the library changes too many registers for them to be worth reading.
    let is_worth_showing = |name: &&String| step.registers.len() <= 3 || *name == "rax";
    let registers = step
        .registers
        .iter()
        .filter(|it| is_worth_showing(&it.0))
        .map(|(name, value)| format!("{name} = {}", number(*value)));
    let effects: Vec<String> = step.accesses.iter().flat_map(access).chain(registers).collect();
    let line = format!(
        "{:>9}  {:<34}{}",
        step.number,
        terminal::instruction(&step.instruction),
        effects.join(", ")
    );
    writeln!(out, "{}", line.trim_end())
}

fn access(NamedAccess { address, object, offset, loaded, stored }: &NamedAccess) -> Vec<String> {
    let place = match (object, offset) {
        (None, _) => format!("{address:#x}"),
        (Some(object), 0) => object.clone(),
        (Some(object), offset) => format!("{object}+{offset}"),
    };
    let value = |bytes: &Vec<u8>| match bytes.len() {
        ..=8 => number(bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte))),
        _ => course::grade::statics::spell(bytes),
    };
    let loaded = loaded.as_ref().map(|it| format!("load {} from {place}", value(it)));
    loaded
        .into_iter()
        .chain(stored.as_ref().map(|it| format!("store {} to {place}", value(it))))
        .collect()
}

fn number(value: u64) -> String {
    if value < 1 << 16 { value.to_string() } else { format!("{value:#x}") }
}
