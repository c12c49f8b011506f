//! The registers and the bytes of one moment.

use super::Pose;
use crate::text::{counted, grouped};
use compiler::replay::{Byte, Contents, Mark, RegisterScene, Scene};
use maud::{Markup, html};

pub fn registers(scene: &Scene) -> Markup {
    html! {
        div.asif-registers {
            h4 { "Registers" }
            dl { @for register in &scene.registers {
                div.asif-changed[register.has_changed] {
                    dt { (register.name) }
                    dd {
                        @if let Some(variable) = register.variable { b { (variable) } " = " }
                        (register_value(register, scene))
                        @if register.has_changed { span.asif-unseen { ", just changed" } }
                    }
                }
            } }
        }
    }
}

/// A variable in a vector register is a `float` or a `double`, and a `float` leaves the upper half clear.
fn register_value(register: &RegisterScene, scene: &Scene) -> String {
    let value = register.value;
    match u32::try_from(value) {
        _ if !register.name.starts_with("xmm") => {
            number(value, if value >> 32 == 0 { 4 } else { 8 }, scene)
        }
        _ if register.variable.is_none() => format!("{value:#x}"),
        Ok(low) => format!("{:?}", f32::from_bits(low)),
        Err(_) => format!("{:?}", f64::from_bits(value)),
    }
}

/// As a pointer if it is one, in decimal if it is small, and otherwise in hexadecimal.
fn number(value: u64, bytes: u64, scene: &Scene) -> String {
    let unused_bits = 64 - 8 * bytes;
    let signed = (value << unused_bits).cast_signed() >> unused_bits;
    match scene.pointee(value) {
        Some((name, offset)) => format!("→ {}", inside(name, offset)),
        None if (-(1 << 16)..1 << 24).contains(&signed) => signed.to_string(),
        None => format!("{value:#x}"),
    }
}

pub fn inside(name: &str, offset: u64) -> String {
    if offset == 0 { name.into() } else { format!("{name}+{offset}") }
}

pub fn objects(pose: &Pose, scene: &Scene) -> Markup {
    let list = |all: &[Contents]| html! { @for it in all { (contents(it, pose, scene)) } };
    let more = |count: usize, noun: &str| {
        html! { @if count > 0 { small { "and " (counted(grouped(count as u64), noun)) } } }
    };
    html! {
        div.asif-memory {
            @for (index, frame) in scene.frames.iter().enumerate() {
                div.asif-stale[frame.has_returned] {
                    h4 {
                        @if frame.has_returned { "Left on the stack by " } @else { "Frame of " }
                        code { (frame.function) }
                        @if index == 0 { (more(scene.outer_calls, "outer call")) }
                    }
                    (list(&frame.cells))
                }
            }
            @if !scene.statics.is_empty() {
                div { h4 { "Statics" (more(scene.other_statics, "other")) } (list(&scene.statics)) }
            }
            @if !scene.blocks.is_empty() {
                div { h4 { "Heap" (more(scene.other_blocks, "other block")) } (list(&scene.blocks)) }
            }
        }
    }
}

fn contents(contents: &Contents, pose: &Pose, scene: &Scene) -> Markup {
    let Contents { name, object, size, is_freed, start, bytes, .. } = contents;
    let key = object.map(|it| pose.recording.objects[it as usize].key());
    let is_stored = bytes.iter().any(|it| it.mark == Some(Mark::Stored));
    html! {
        div.asif-object.asif-stale[*is_freed].asif-chosen[object.is_some() && *object == pose.followed]
            .asif-linkage[object.is_none()] data-object=[key]
        {
            div {
                b { (name) }
                @if *is_freed { em { "freed" } }
                @if let Some(value) = contents.value() { samp.asif-changed[is_stored] { (number(value, *size, scene)) } }
                @if (bytes.len() as u64) < *size {
                    small { "bytes " (grouped(*start)) " to " (grouped(start + bytes.len() as u64 - 1)) " of " (grouped(*size)) }
                }
            }
            @if object.is_some() { div.asif-hex { @for row in bytes.chunks(8) { (hexadecimal(row, *size > 8 || holds_text(row))) } } }
        }
    }
}

fn is_printable(byte: &Byte) -> bool {
    (b' '..=b'~').contains(&byte.value)
}

/// A number seldom has three letters at its start.
fn holds_text(row: &[Byte]) -> bool {
    row.iter().take_while(|it| is_printable(it)).count() >= 3
}

fn hexadecimal(row: &[Byte], with_text: bool) -> Markup {
    let spelled = |run: &[Byte]| {
        run.iter().map(|it| format!("{:02x}", it.value)).collect::<Vec<_>>().join(" ")
    };
    html! {
        span {
            @for run in row.chunk_by(|one, other| one.mark == other.mark) {
                @match run[0].mark {
                    Some(Mark::Stored) => mark { (spelled(run)) },
                    Some(Mark::Loaded) => u { (spelled(run)) },
                    None => (spelled(run)),
                }
                " "
            }
            @if with_text { i { @for byte in row { (if is_printable(byte) { char::from(byte.value) } else { '·' }) } } }
        }
    }
}
