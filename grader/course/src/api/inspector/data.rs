//! The data segment: each static object under its section, with the bytes that it starts with.

use crate::html::graph::link;
use crate::text::{counted, grouped};
use compiler::anatomy::Static;
use maud::{Markup, html};

const ADDRESS_BYTES: u64 = 8;
const SECTIONS: [(&str, &str); 3] = [
    (".data", "writable, with its first contents stored in the program"),
    (".bss", "writable, and all zeros at first, so the program stores only its size"),
    (".rodata", "read-only"),
];

pub fn draw(statics: &[Static]) -> Markup {
    html! {
        @if statics.is_empty() { p.asif-empty { "The program has no static objects." } }
        @for (section, meaning) in SECTIONS {
            @let objects: Vec<_> = statics.iter().filter(|it| it.section == section).collect();
            @if !objects.is_empty() {
                div.asif-section data-section=(section) {
                    p { b { (section) } " " (meaning) }
                    ul { @for it in objects { (object(it)) } }
                }
            }
        }
    }
}

fn object(object: &Static) -> Markup {
    let is_address = |at: u64| {
        object.addresses.iter().any(|(offset, _)| (*offset..offset + ADDRESS_BYTES).contains(&at))
    };
    html! {
        li data-place=(link(&object.place)) {
            div {
                b { (object.name) } " "
                small { (counted(grouped(object.size), "byte")) @if object.is_thread_local { " in each thread" } }
                @if let Some(text) = &object.text { " " samp { (text) } }
                @for (offset, target) in &object.addresses { " " samp { "at " (offset) ": " (target) } }
            }
            div.asif-bytes {
                @for (byte, at) in object.start.iter().zip(0..) {
                    @if is_address(at) { span.asif-relocated title="Filled in when the program is loaded" { "··" } }
                    @else { span.asif-zero[*byte == 0] { (format!("{byte:02x}")) } }
                }
                @if (object.start.len() as u64) < object.size { "…" }
            }
        }
    }
}
