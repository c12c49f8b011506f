//! What became of the run, what the compiler said, and what the abstract machine made of it.

use super::Build;
use crate::html::graph::link;
use crate::html::sentence;
use anyhow::Result;
use base::checking::Checked;
use base::measurement::{Measurement, Message, Status};
use maud::{Markup, html};
use std::sync::Arc;

const MOST_CHARACTERS: usize = 20_000;

/// In a few words.
pub fn ending(build: &Build) -> String {
    let Measurement { status, exit_code, .. } = &build.run.measurement;
    match status {
        Status::Exited => format!("exit code {}", exit_code.unwrap_or_default()),
        Status::Signal => "crashed".into(),
        Status::Timeout => "stopped: out of time".into(),
        Status::Limit => "stopped at a limit".into(),
        Status::CompileError | Status::NotRun => "not run, so no counts".into(),
    }
}

pub fn draw(build: &Build) -> Markup {
    let run = &build.run.measurement;
    let remarks: String = run.remarks.iter().map(|remark| format!("{remark}\n")).collect();
    html! {
        div.asif-run {
            @if !build.has_run() {
                p.asif-invalid { strong { "This compiles, but it is not a whole program." } }
            } @else if let Some(stop) = &run.stop {
                p.asif-incorrect data-place=[stop.place.as_ref().map(link)] {
                    strong { "The run ended in " code { (run.status) } }
                    @if let Some(place) = &stop.place { " at line " (place.line) " of " (place.file) }
                    ": " (sentence(&stop.message))
                }
            } @else {
                p { strong { "The program exited with code " (run.exit_code.unwrap_or_default()) "." }
                    @if run.stdout.is_empty() { " It printed nothing." } }
            }
            (printed("Output", &run.stdout))
            (printed("Standard error", &run.stderr))
            @if !run.diagnostics.is_empty() { h3 { "From the compiler" } (messages(&run.diagnostics)) }
            (printed("Remarks", &remarks))
            @if let Some(checked) = &build.checked { h3 { "On the abstract machine" } (verdict(checked)) }
        }
    }
}

pub fn messages(messages: &[Message]) -> Markup {
    html! { @for it in messages { pre tabindex="0" data-place=[it.place.as_ref().map(link)] { (it.rendered) } } }
}

fn printed(title: &str, text: &str) -> Markup {
    let end = text.char_indices().nth(MOST_CHARACTERS).map_or(text.len(), |(end, _)| end);
    html! {
        @if !text.is_empty() {
            h3 { (title) @if end < text.len() { ", as far as " (MOST_CHARACTERS) " characters" } }
            // A parser drops the first new line of a `pre`.
            pre tabindex="0" { "\n" (text[..end]) }
        }
    }
}

fn verdict(checked: &Result<Arc<Checked>>) -> Markup {
    html! {
        @match checked {
            Ok(checked) if checked.exit_code.is_some() => p { (checked.to_string()) },
            Ok(checked) => {
                @let place = checked.undefined.as_ref().map(|it| format!("{}:{}", it.file, it.line));
                pre.asif-undefined[place.is_some()] tabindex="0" data-place=[&place] { (checked.to_string()) }
            }
            Err(error) => pre tabindex="0" { (format!("{error:#}")) },
        }
    }
}
