//! The stepper: its controls, and one moment of a recorded run.

mod memory;
mod strip;

use super::tokens::coloured;
use super::{in_either_syntax, sentence, syntax_switch};
use crate::text::{counted, grouped};
use base::Source;
use compiler::replay::{ObjectId, RecordedSite, Recording, Time, Touch, TouchKind};
use maud::{Markup, html};
use strip::strip;

/// How many lines and instructions are shown on each side of the next one.
const LINES_AROUND: u32 = 1;
const INSTRUCTIONS_AROUND: u32 = 2;
const MOST_OUTPUT_LINES: usize = 4;
const MOST_OUTPUT_BYTES: usize = 400;

/// Each stride, with the keys that go back and on by it.
const STRIDES: [(&str, [&str; 2]); 4] = [
    ("instruction", ["ArrowLeft", "ArrowRight"]),
    ("line", ["ArrowUp", "ArrowDown"]),
    ("iteration", ["Shift+ArrowLeft", "Shift+ArrowRight"]),
    ("access", ["Shift+ArrowUp", "Shift+ArrowDown"]),
];

/// One build at one moment.
pub struct Pose<'a> {
    pub recording: &'a Recording,
    pub time: Time,
    pub followed: Option<ObjectId>,
}

/// The parts that stay while the moments change. `request` is the JSON that asks for the first of
/// them, and each build has its flags and what to show until that has been answered.
pub fn frame(request: &str, builds: &[(&str, Markup)]) -> Markup {
    let button = |stride: &str, direction: &str, key: &str, label: &str, sign: &str| {
        html! {
            button type="button" data-step=(direction) value=(stride) aria-label=(label)
                aria-keyshortcuts=(key) title={ (label) " (" (key.replace("Arrow", "")) ")" } { (sign) }
        }
    };
    html! {
        div.asif-stepper data-request=(request) role="group" aria-label="Stepper" tabindex="0" {
            div.asif-strides {
                @for (stride, [back, on]) in STRIDES {
                    div {
                        (button(stride, "backwards", back, &format!("Previous {stride}"), "‹"))
                        @if stride == "access" {
                            select aria-label="The object whose accesses to go to" { option value="" { "access of…" } }
                        } @else { span { (stride) } }
                        (button(stride, "forwards", on, &format!("Next {stride}"), "›"))
                    }
                }
                div {
                    (button("all", "backwards", "Home", "Go to the start", "Start"))
                    (button("all", "forwards", "End", "Go to the end", "End"))
                }
                @if builds.len() > 1 {
                    div { (button("parting", "forwards", "P", "Go to where the builds part", "Where they part")) }
                }
                (syntax_switch())
            }
            p.asif-said role="status" {}
            div.asif-builds {
                @for (flags, still) in builds {
                    section aria-label={ "The build at " (flags) } {
                        header {
                            span.asif-flags { (flags) }
                            input type="range" min="0" max="0" value="0" aria-label={ "Instruction of the run at " (flags) };
                        }
                        div.asif-moment { (still) }
                    }
                }
            }
        }
    }
}

/// `files` hold the source.
pub fn moment(pose: &Pose, files: &[Source]) -> Markup {
    let Pose { recording, time, followed } = *pose;
    let (site, scene) = (recording.site(time), recording.scene(time, followed));
    html! {
        p.asif-latest { (sentence(&account(pose))) }
        div.asif-scene {
            div.asif-code {
                h4 { (recording.functions[site.function as usize].key) small { (site.place.file) } }
                (source(site, files))
                (instructions(recording, time))
                (output(recording.output(time)))
            }
            (memory::registers(&scene))
            (memory::objects(pose, &scene))
        }
        (strip(pose))
    }
}

/// Where the run is, and what the last instruction did to memory, in Markdown.
pub fn account(&Pose { recording, time, .. }: &Pose) -> String {
    let describe = |touch: &Touch| {
        let verb = match touch.kind {
            TouchKind::Load => "Loaded {} from",
            TouchKind::Store => "Stored {} to",
            TouchKind::LibraryStore => "The library stored {} to",
        };
        let place = match touch.object.map(|it| &recording.objects[it as usize].name) {
            Some(name) => memory::inside(name, touch.offset.into()),
            None => format!("{:#x}", touch.address),
        };
        format!("{} `{place}`.", verb.replace("{}", &counted(grouped(touch.bytes.into()), "byte")))
    };
    let count = |time: Time| grouped(u64::from(time) + 1);
    let mut parts = vec![format!("Instruction {} of {}.", count(time), count(recording.last()))];
    parts.extend(recording.touches_in(time.saturating_sub(1)..time).iter().take(3).map(describe));
    parts.extend((time == recording.last()).then(|| recording.ending.clone()));
    parts.join(" ")
}

fn source(site: &RecordedSite, files: &[Source]) -> Markup {
    let Some(file) = files.iter().find(|it| it.name == site.place.file) else {
        return html! { div.asif-lines { div { "Line " (site.place.line) " of a built-in header" } } };
    };
    let first = site.place.line.saturating_sub(LINES_AROUND).max(1);
    let lines =
        (1..).zip(file.text.lines()).skip(first as usize - 1).take(2 * LINES_AROUND as usize + 1);
    html! {
        div.asif-lines tabindex="-1" {
            @for (number, text) in lines {
                div.asif-next[number == site.place.line] { span { (number) } (text) }
            }
        }
    }
}

fn instructions(recording: &Recording, time: Time) -> Markup {
    let next = recording.steps[time as usize];
    let previous = time.checked_sub(1).map(|it| recording.steps[it as usize]);
    let all = &recording.functions[recording.site(time).function as usize].sites;
    let count = 2 * INSTRUCTIONS_AROUND + 1;
    let first =
        next.saturating_sub(INSTRUCTIONS_AROUND).min(all.end.saturating_sub(count)).max(all.start);
    html! {
        div.asif-lines.asif-instructions tabindex="-1" {
            @for number in first..all.end.min(first + count) {
                @let site = &recording.sites[number as usize];
                div.asif-next[number == next].asif-ran[Some(number) == previous] {
                    span { @if let Some(label) = &site.label { (label) } }
                    (in_either_syntax(&site.text, coloured))
                }
            }
        }
    }
}

/// The end of what has been printed.
fn output(printed: &[u8]) -> Markup {
    let text = String::from_utf8_lossy(&printed[printed.len().saturating_sub(MOST_OUTPUT_BYTES)..]);
    let lines: Vec<&str> = text.lines().collect();
    html! {
        @if !lines.is_empty() {
            h4 { "Output" }
            div.asif-lines.asif-output tabindex="-1" {
                @for line in &lines[lines.len().saturating_sub(MOST_OUTPUT_LINES)..] { div { (line) } }
            }
        }
    }
}
