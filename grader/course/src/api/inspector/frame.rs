//! A picture of a function's frame, and where each of its variables went.

use crate::text::{counted, grouped};
use base::measurement::{Location, VariableFacts};
use compiler::anatomy::{Cell, Code, Holding};
use maud::{Markup, html};

pub fn draw(code: &Code) -> Markup {
    let Code { facts, frame, .. } = code;
    let place = |line: u32| format!("{}:{line}", facts.file);
    let (above, below): (Vec<&Cell>, Vec<&Cell>) = frame.iter().partition(|it| !it.is_in_red_zone);
    html! {
        div.asif-frame {
            div.asif-stack {
                p.asif-caller { "the caller's frame, at higher addresses" }
                ol aria-label="The frame, from the top down" { @for it in above { (cell(it, place)) } }
                p.asif-pointer { span { "%rsp" } }
                @if !below.is_empty() {
                    ol aria-label="The red zone" { @for it in below { (cell(it, place)) } }
                    p.asif-caller { "the red zone: a function that calls nothing may use 128 bytes below " code { "%rsp" } }
                }
            }
            @if !facts.variables.is_empty() {
                ul.asif-variables aria-label="Where each variable went" {
                    @for VariableFacts { name, line, location } in &facts.variables {
                        li data-place=(place(*line)) { code { (name) } " " span data-location=(location) { (words(*location)) } }
                    }
                }
            }
        }
    }
}

fn cell(cell: &Cell, place: impl Fn(u32) -> String) -> Markup {
    let (kind, name, line) = match &cell.holds {
        Holding::ReturnAddress => ("linkage".into(), "return address".into(), None),
        Holding::SavedRegister(name) => ("linkage".into(), format!("saved %{name}"), None),
        Holding::Padding => ("padding".into(), "padding".into(), None),
        Holding::Slot(slot) => {
            let kind = slot.kind.to_string();
            (kind.clone(), slot.name.clone().unwrap_or(kind), slot.line)
        }
    };
    let size = if cell.address.is_empty() {
        "sized at run time".into()
    } else {
        counted(grouped(cell.bytes), "byte")
    };
    // Heights go by the logarithm of the size, so that a buffer and a `char` fit in one picture.
    let scale = cell.bytes.max(1).ilog2().min(10);
    html! {
        li data-kind=(kind) data-place=[line.map(place)] style={ "--scale: " (scale) } {
            span.asif-address { (cell.address) }
            span.asif-cell { b { (name) } " " small { @if line.is_some() { (kind) ", " } (size) } }
        }
    }
}

fn words(location: Location) -> &'static str {
    match location {
        Location::Stack => "on the stack",
        Location::Register => "in a register",
        Location::Constant => "a constant",
        Location::OptimizedOut => "optimized out",
    }
}
