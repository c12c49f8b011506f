//! A unit's static objects, by section, with the bytes that they start with.

use super::anatomy::Static;
use super::{counted, table};
use base::source::SourceMap;
use ir::{Global, Module};
use x64::Section;

const BYTES_SHOWN: usize = 32;
const ADDRESSES_SHOWN: usize = 4;

/// With `function`, only that function's own statics.
pub fn show(module: &Module, function: Option<&str>, sources: &SourceMap) -> String {
    let mut statics = statics(module, sources);
    statics.retain(|object| {
        function.is_none_or(|owner| {
            object.name.strip_prefix(owner).is_some_and(|rest| rest.starts_with('.'))
        })
    });
    let row = |object: &Static| {
        let each = if object.is_thread_local { " (each thread)" } else { "" };
        [format!("{}{each}", object.name), counted(object.size, "byte"), initial_value(object)]
    };
    let sections = statics.chunk_by(|one, next| one.section == next.section).map(|objects| {
        format!("{}\n{}", objects[0].section, table(&objects.iter().map(row).collect::<Vec<_>>()))
    });
    if statics.is_empty() { "no static objects\n".into() } else { sections.collect() }
}

/// The objects that `module` defines, a section at a time.
pub fn statics(module: &Module, sources: &SourceMap) -> Vec<Static> {
    let describe = |global: &Global, section: Section| {
        let object = global.object().filter(|object| Section::of(object) == section)?;
        let (contents, size) = (object.contents.as_ref()?, object.layout.size);
        let start = contents.first_bytes(BYTES_SHOWN.min(size as usize));
        let addresses = contents.addresses.iter().take(ADDRESSES_SHOWN).map(|to| {
            let addend = if to.addend == 0 { String::new() } else { format!("{:+}", to.addend) };
            (to.offset, format!("&{}{addend}", module.symbols[to.symbol].name))
        });
        Some(Static {
            name: global.name.to_string(),
            section: section.to_string(),
            place: sources.place(global.span),
            size,
            is_thread_local: object.thread_local,
            text: as_text(&start, size),
            start,
            addresses: addresses.collect(),
            is_zero: contents.is_zero(),
        })
    };
    let sections = [Section::Data, Section::Zeroed, Section::ReadOnly].into_iter();
    sections
        .flat_map(|section| module.symbols.values().filter_map(move |it| describe(it, section)))
        .collect()
}

fn as_text(start: &[u8], size: u64) -> Option<String> {
    let text = start.strip_suffix(&[0]).filter(|_| start.len() as u64 == size).unwrap_or(start);
    let is_text = text.len() > 1
        && text.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    is_text.then(|| format!("\"{}\"", text.escape_ascii()))
}

fn initial_value(object: &Static) -> String {
    if object.is_zero {
        return "zeros".into();
    }
    let mut parts = match &object.text {
        Some(text) => vec![text.clone()],
        None => object.start.iter().map(|byte| format!("{byte:02x}")).collect(),
    };
    parts.extend(((object.start.len() as u64) < object.size).then(|| "...".into()));
    parts.extend(object.addresses.iter().map(|(offset, to)| format!("[at {offset}: {to}]")));
    parts.join(" ")
}
