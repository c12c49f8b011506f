//! The source, the optimized IR and the assembly, each with how often its lines ran.

use super::Build;
use super::rows::{ListingRow, Palette, listing};
use crate::grade::access_verb;
use crate::html::graph::link;
use crate::html::tokens::coloured;
use crate::text;
use base::Source;
use base::measurement::{ListedInstruction, Place};
use maud::{Markup, html};
use std::collections::HashMap;

/// A line's count is that of the busiest instruction that came from it. Two builds would disagree,
/// so then there are none.
pub fn source(files: &[Source], builds: &[Build], palette: &Palette) -> Markup {
    let mut counts = HashMap::<String, u64>::new();
    let counted = builds[0].counted().filter(|_| builds.len() == 1);
    for listed in counted.iter().flat_map(|facts| &facts.listing) {
        if let Some(place) = &listed.place {
            let count = counts.entry(link(place)).or_default();
            *count = listed.executions.max(*count);
        }
    }
    let most = counts.values().copied().max();
    let start = builds[0].anatomy.chosen.as_ref().map(|chosen| link(&chosen.entry.place));
    let row = |file: &Source, text: &str, line: u32| {
        let place = Place { file: file.name.clone(), line, column: 1 };
        let row = ListingRow {
            place: Some(&place),
            count: counts.get(&link(&place)).copied().zip(most),
            class: (start == Some(link(&place))).then_some("asif-start"),
            margin: html! { (line) },
            text: html! { (text) },
            ..ListingRow::default()
        };
        row.draw(palette)
    };
    let rows = html! {
        @for file in files {
            div.asif-unit role="group" aria-label=(file.name) {
                div.asif-unit-name aria-hidden="true" { (file.name) }
                @for (text, line) in text::decode(file.text.as_bytes()).lines().zip(1..) { (row(file, text, line)) }
            }
        }
    };
    listing("Source", most, rows)
}

pub fn ir(build: &Build, palette: &Palette) -> Markup {
    build.with_code(|code| {
        let most = code.blocks.iter().filter_map(|block| build.entries(block)).max();
        let steps = build.anatomy.chosen.iter().flat_map(|chosen| &chosen.story.steps);
        let heading = steps.last().and_then(|step| step.lines.first());
        let heading = heading.map(|line| line.text.trim_end_matches(" {")).unwrap_or_default();
        let rows = html! {
            (ListingRow { text: coloured(heading), ..ListingRow::default() }.draw(palette))
            @for block in &code.blocks {
                (label(&block.name, build.entries(block).zip(most)).draw(palette))
                @for line in &block.lines {
                    @let text = html! { "  " (coloured(&line.text)) };
                    (ListingRow { place: line.place.as_ref(), text, ..ListingRow::default() }.draw(palette))
                }
            }
        };
        listing("IR", most, rows)
    })
}

pub fn assembly(build: &Build, palette: &Palette) -> Markup {
    build.with_code(|code| {
        let instructions = &build.facts().unwrap_or(&code.facts).listing;
        let most = build.counted().and(instructions.iter().map(|it| it.executions).max());
        let rows = html! {
            @for listed in instructions {
                @if let Some(name) = &listed.label { (label(name, None).draw(palette)) }
                (instruction(listed, most).draw(palette))
            }
            @for table in &code.facts.jump_tables {
                (label(&table.name, None).draw(palette))
                @for entry in table.entries() {
                    (ListingRow { text: coloured(&format!("  {entry}")), ..ListingRow::default() }.draw(palette))
                }
            }
        };
        html! { (crate::html::syntax_switch()) (listing("Assembly", most, rows)) }
    })
}

fn label(name: &str, count: Option<(u64, u64)>) -> ListingRow<'static> {
    let text = html! { span.asif-value { (name) } ":" };
    ListingRow { count, class: Some("asif-label"), text, ..ListingRow::default() }
}

fn instruction(listed: &ListedInstruction, most: Option<u64>) -> ListingRow<'_> {
    let aligned = |text: &str| {
        let (mnemonic, operands) = text.split_once(' ').unwrap_or((text, ""));
        coloured(&format!("  {mnemonic:<6} {operands}"))
    };
    ListingRow {
        place: listed.place.as_ref(),
        count: most.map(|most| (listed.executions, most)),
        text: crate::html::in_either_syntax(&listed.text, aligned),
        aside: html! { @if let Some(access) = access_verb(listed) {
            span.asif-access.asif-writes[listed.writes] {
                b { (access) } @if let Some(expression) = &listed.expression { " " (text::excerpt(expression)) }
            }
        } },
        ..ListingRow::default()
    }
}
