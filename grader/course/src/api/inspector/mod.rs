//! The inspector: one function of a program, under one or two sets of flags, drawn as HTML.
//!
//! Nothing is kept between requests but the bench's memory of runs. Every view is the source
//! and then a pane or two for each build, and whatever came from a line of source says so in its
//! `data-place`, by which the page links them.

mod code;
mod data;
mod frame;
mod passes;
mod rows;
mod run;

use super::program::{EditedProgram, Note};
use super::{Refusal, Stepped};
use crate::bench::{Bench, Run};
use crate::html::graph::graph;
use crate::text::grouped;
use anyhow::Result;
use base::checking::Checked;
use base::measurement::{FunctionFacts, Message, Status};
use base::{Error, Job};
use compiler::anatomy::{Anatomy, Block, Code, Entry, Specimen};
use http::StatusCode;
use maud::{Markup, html};
use rows::{Palette, pane};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Deserialize, Serialize)]
pub struct InspectorRequest {
    #[serde(flatten)]
    pub program: EditedProgram,
    pub function: Option<String>,
    pub view: InspectorView,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum InspectorView {
    Code,
    Passes,
    Frame,
    Graph,
    Data,
    Run,
    Step,
}

#[derive(Default, Serialize)]
pub struct Drawing {
    /// Empty when the program does not compile.
    functions: Vec<Entry>,
    function: Option<String>,
    notes: Vec<Note>,
    summary_html: String,
    source_html: String,
    panes_html: String,
}

pub fn inspect(bench: &dyn Bench, request: &InspectorRequest) -> Result<Drawing, Refusal> {
    let InspectorRequest { program, function, view } = request;
    let mut builds: Vec<Build> = Vec::new();
    for flags in program.builds() {
        let unusable = |error| Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, error);
        let job = program.job(flags).map_err(unusable)?;
        let wanted = builds.first().map_or(function.as_deref(), Build::key);
        let mut anatomy = match bench.dissect(&job, wanted) {
            Err(Error::Compile(messages)) => return Ok(failure(&messages)),
            other => other.map_err(anyhow::Error::from)?,
        };
        // A macro can keep a function out of one build.
        anatomy.chosen.take_if(|it| !builds.is_empty() && Some(&*it.entry.key) != wanted);
        builds.push(Build::new(flags, job, anatomy, bench)?);
    }
    Ok(draw(program, &builds, *view)?)
}

/// A program under one set of flags.
struct Build<'a> {
    flags: &'a str,
    anatomy: Anatomy,
    run: Arc<Run>,
    /// What the abstract machine made of it, if it is a whole program.
    checked: Option<Result<Arc<Checked>>>,
}

impl<'a> Build<'a> {
    fn new(flags: &'a str, job: Job, anatomy: Anatomy, bench: &dyn Bench) -> Result<Build<'a>> {
        let mut build = Build { flags, anatomy, run: bench.run(job.clone())?, checked: None };
        build.checked = build.has_run().then(|| bench.check(job));
        Ok(build)
    }

    fn finished_check(&self) -> Option<&Checked> {
        self.checked.as_ref()?.as_deref().ok()
    }

    fn key(&self) -> Option<&str> {
        self.anatomy.chosen.as_ref().map(|chosen| chosen.entry.key.as_str())
    }

    fn code(&self) -> Option<&Code> {
        self.anatomy.chosen.as_ref()?.code.as_ref()
    }

    /// A program that lacks `main`, or a function that it calls, compiles and cannot run.
    fn has_run(&self) -> bool {
        self.run.measurement.status != Status::CompileError
    }

    /// The function's facts with their counts, if the program ran.
    fn counted(&self) -> Option<&FunctionFacts> {
        self.run.measurement.functions.get(self.key()?)
    }

    fn facts(&self) -> Option<&FunctionFacts> {
        self.counted().or(self.code().map(|code| &code.facts))
    }

    /// How often a block was entered. That is known only if it left some machine code.
    fn entries(&self, block: &Block) -> Option<u64> {
        let listing = &self.counted().filter(|_| !block.starts.is_empty())?.listing;
        block.starts.iter().map(|&start| Some(listing.get(start)?.executions)).sum()
    }

    /// Draws the function's code, or says why it has none.
    fn with_code(&self, draw: impl FnOnce(&Code) -> Markup) -> Markup {
        self.with_function(|chosen| match &chosen.code {
            Some(code) => draw(code),
            None => html! { p.asif-empty {
                "The optimizer deleted " code { (chosen.entry.key) } ", since nothing calls it any "
                "more. If it was inlined, its code is in its callers."
            } },
        })
    }

    fn with_function(&self, draw: impl FnOnce(&Specimen) -> Markup) -> Markup {
        let absent = || html! { p.asif-empty { "There is no function to show." } };
        self.anatomy.chosen.as_ref().map_or_else(absent, draw)
    }
}

fn failure(messages: &[Message]) -> Drawing {
    let report = html! { div.asif-run {
        p.asif-incorrect { strong { "That does not compile." } }
        (run::messages(messages))
    } };
    let panes_html = pane("Errors", "", report).into_string();
    Drawing { notes: Note::of_messages(messages), panes_html, ..Drawing::default() }
}

fn draw(program: &EditedProgram, builds: &[Build], view: InspectorView) -> Result<Drawing> {
    let first = &builds[0];
    let palette = Palette::new(builds);
    let panes = builds.iter().enumerate().map(|(index, build)| {
        let (title, body) = match view {
            InspectorView::Code => ("Assembly", code::assembly(build, &palette)),
            InspectorView::Passes => {
                ("Passes", build.with_function(|it| passes::draw(it, index, &palette)))
            }
            InspectorView::Frame => ("Frame", build.with_code(frame::draw)),
            InspectorView::Graph => ("Control flow", build.with_code(|code| flow(build, code))),
            InspectorView::Data => ("Data segment", data::draw(&build.anatomy.statics)),
            InspectorView::Run | InspectorView::Step => ("Run", run::draw(build)),
        };
        pane(title, build.flags, body)
    });
    let panes = html! {
        // What cannot run has the reason shown in the stepper's place.
        @if view == InspectorView::Step && builds.iter().all(Build::has_run) {
            @let stepped = Stepped { program: program.clone(), function: first.key().map(str::to_owned) };
            (pane("Stepper", "", stepped.empty()?))
        } @else {
            @if view == InspectorView::Code && builds.len() == 1 { (pane("IR", first.flags, code::ir(first, &palette))) }
            @for pane in panes { (pane) }
        }
    };
    let mut notes = Note::of_messages(&first.anatomy.warnings);
    notes.extend(builds.iter().find_map(|build| Note::of_check(build.finished_check()?)));
    Ok(Drawing {
        functions: first.anatomy.functions.clone(),
        function: first.key().map(str::to_owned),
        notes,
        summary_html: summary(builds).into_string(),
        source_html: pane("Source", "", code::source(&program.files, builds, &palette))
            .into_string(),
        panes_html: panes.into_string(),
    })
}

fn flow(build: &Build, code: &Code) -> Markup {
    let counts: Vec<_> = code.blocks.iter().map(|block| build.entries(block)).collect();
    graph(build.key().unwrap_or_default(), &code.blocks, &counts)
}

/// The function's figures, a row for each build.
fn summary(builds: &[Build]) -> Markup {
    const NAMES: [&str; 6] = ["instructions", "slots", "slot bytes", "calls", "loads", "stores"];
    let figures = |build: &Build| {
        let (fixed, counted) = (build.facts(), build.counted());
        [
            fixed.map(|facts| facts.listing.len() as u64),
            fixed.map(|facts| facts.slots),
            fixed.map(|facts| facts.slot_bytes),
            counted.map(|facts| facts.calls),
            counted.map(|facts| facts.loads),
            counted.map(|facts| facts.stores),
        ]
    };
    let rows: Vec<_> = builds.iter().map(figures).collect();
    html! {
            @for (build, row) in builds.iter().zip(&rows) {
                p {
                    span.asif-flags { (build.flags) }
                    @for (index, figure) in row.iter().enumerate() {
                        @if let Some(figure) = *figure {
                            @let name = NAMES[index];
                            span.asif-differs[rows.iter().any(|other| other[index] != row[index])] {
                                strong { (grouped(figure)) } " "
                                (if figure == 1 { name.trim_end_matches('s') } else { name })
                            }
                        }
                    }
                    span.asif-ending {
                        (run::ending(build))
                        @if let Some(undefined) = build.finished_check().and_then(|it| it.undefined.as_ref()) {
                            ", " b.asif-incorrect title=(undefined.message) {
                                "undefined behaviour at " (undefined.file) ":" (undefined.line)
                            }
                        }
                    }
                }
        }
    }
}
