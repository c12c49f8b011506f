//! A function's way through the optimizer: a step for each pass that changed it.

use super::rows::{ListingRow, Palette, listing};
use crate::html::graph::link;
use crate::html::sentence;
use crate::html::tokens::coloured;
use base::measurement::Remark;
use compiler::anatomy::{Line, Specimen, Step};
use maud::{Markup, html};
use similar::algorithms::{Capture, Compact, Replace, patience};
use similar::{ChangeTag, DiffOp, group_diff_ops};

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 10;

/// `column` tells this build's buttons from those of the one beside it.
pub fn draw(chosen: &Specimen, column: usize, palette: &Palette) -> Markup {
    let story = &chosen.story;
    let mut pages = Vec::new();
    for (index, step) in story.steps.iter().enumerate() {
        pages.push(match &step.pass {
            Some(pass) => change(pass, &story.steps[index - 1].lines, step, palette),
            None => beginning(step, story.steps.len() == 1, palette),
        });
    }
    if !story.missed.is_empty() {
        let chip = html! { "missed " small { (story.missed.len()) } };
        pages.push((
            chip,
            html! { p { "What the passes could not do, and why:" } (remarks(&story.missed, true)) },
        ));
    }
    html! {
        div.asif-passes {
            div.asif-steps role="radiogroup" aria-label="Pass" {
                button type="button" data-step="-1" aria-label="Previous pass" { "←" }
                button type="button" data-step="1" aria-label="Next pass" { "→" }
                @for (index, (chip, _)) in pages.iter().enumerate() {
                    label { input type="radio" name={ "step-" (column) } value=(index) checked[index == 0]; (chip) }
                }
            }
            @for (index, (_, page)) in pages.iter().enumerate() { div.asif-step hidden[index > 0] { (page) } }
        }
    }
}

fn beginning(step: &Step, is_all: bool, palette: &Palette) -> (Markup, Markup) {
    let rows = html! { @for line in &step.lines { (row(line, ChangeTag::Equal, palette)) } };
    let page = html! {
        p { "The IR as the front end wrote it." @if is_all { " Under these flags no pass changes it." } }
        (listing("The IR before any pass", None, rows))
    };
    (html! { "start" }, page)
}

fn change(pass: &str, before: &[Line], step: &Step, palette: &Palette) -> (Markup, Markup) {
    let [old, new] =
        [before, &step.lines].map(|it| it.iter().map(|line| &line.text).collect::<Vec<_>>());
    // Naming the algorithm at run time would put all of them in a site's engine.
    let mut edits = Compact::new(Replace::new(Capture::new()), &old, &new);
    let Ok(()) = patience::diff(&mut edits, &old, 0..old.len(), &new, 0..new.len());
    let hunks = group_diff_ops(edits.into_inner().into_inner().into_ops(), CONTEXT);
    let lines = |hunk: &Vec<DiffOp>| -> Vec<(ChangeTag, &Line)> {
        let changes = hunk.iter().flat_map(|op| op.iter_changes(&old, &new));
        let line = |old: Option<usize>, new: Option<usize>| {
            new.map(|at| &step.lines[at]).or(old.map(|at| &before[at]))
        };
        changes.filter_map(|it| Some((it.tag(), line(it.old_index(), it.new_index())?))).collect()
    };
    let hunks: Vec<_> = hunks.iter().map(lines).collect();
    let count = |tag| hunks.iter().flatten().filter(|line| line.0 == tag).count();
    let chip = html! {
        (pass)
        @for (tag, class, sign) in [(ChangeTag::Insert, "asif-more", "+"), (ChangeTag::Delete, "asif-fewer", "−")] {
            @if count(tag) > 0 { " " small class=(class) { (sign) (count(tag)) } }
        }
    };
    let rows = html! {
        @for (index, hunk) in hunks.iter().enumerate() {
            @if index > 0 { div.asif-gap aria-hidden="true" { "⋯" } }
            @for &(tag, line) in hunk { (row(line, tag, palette)) }
        }
    };
    let page = html! {
        p { strong { (pass) } " " (sentence(base::pass_job(pass).unwrap_or_default())) "." }
        (remarks(&step.remarks, false))
        (listing(&format!("What {pass} changed"), None, rows))
    };
    (chip, page)
}

fn row(line: &Line, tag: ChangeTag, palette: &Palette) -> Markup {
    let (class, sign) = match tag {
        ChangeTag::Equal => (None, ""),
        ChangeTag::Delete => (Some("asif-removed"), "−"),
        ChangeTag::Insert => (Some("asif-added"), "+"),
    };
    let (place, text) = (line.place.as_ref(), coloured(&line.text));
    ListingRow { place, class, margin: html! { (sign) }, text, ..ListingRow::default() }
        .draw(palette)
}

fn remarks(remarks: &[Remark], names_pass: bool) -> Markup {
    html! {
        @if !remarks.is_empty() {
            ul.asif-remarks {
                @for remark in remarks {
                    li data-place=(link(&remark.place)) {
                        span.asif-where { "line " (remark.place.line) @if names_pass { ", " (remark.pass) } }
                        span {
                            (sentence(&remark.message))
                            @if let Some(licence) = remark.licence { " " span.asif-licence { "licence: " (licence) } }
                        }
                    }
                }
            }
        }
    }
}
