//! A unit's static objects, by section, with the bytes that they start with.

use super::{counted, table};
use crate::ir::{Contents, Global, Module, Object, Symbols};
use crate::x64::Section;

const BYTES_SHOWN: usize = 32;
const ADDRESSES_SHOWN: usize = 4;

/// With `function`, only that function's own statics.
pub fn show(module: &Module, function: Option<&str>) -> String {
    let is_wanted = |global: &&Global| {
        function.is_none_or(|owner| {
            global.name.strip_prefix(owner).is_some_and(|rest| rest.starts_with('.'))
        })
    };
    let mut text = String::new();
    for section in [Section::Data, Section::Zeroed, Section::ReadOnly] {
        let rows = module.symbols.values().filter(is_wanted).filter_map(|global| {
            let object = global.object().filter(|object| Section::of(object) == section)?;
            let start = initial_value(object, object.contents.as_ref()?, &module.symbols);
            let name = format!(
                "{}{}",
                global.name,
                if object.thread_local { " (each thread)" } else { "" }
            );
            Some([name, counted(object.layout.size, "byte"), start])
        });
        let rows: Vec<_> = rows.collect();
        if !rows.is_empty() {
            text += &format!("{section}\n{}", table(&rows));
        }
    }
    if text.is_empty() { "no static objects\n".into() } else { text }
}

fn initial_value(object: &Object, contents: &Contents, symbols: &Symbols) -> String {
    if contents.is_zero() {
        return "zeros".into();
    }
    let bytes = contents.first_bytes(BYTES_SHOWN.min(object.layout.size as usize));
    let is_whole = bytes.len() as u64 == object.layout.size;
    let text = bytes.strip_suffix(&[0]).filter(|_| is_whole).unwrap_or(&bytes);
    let is_text = text.len() > 1
        && text.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    let mut parts = match is_text {
        true => vec![format!("\"{}\"", text.escape_ascii())],
        false => bytes.iter().map(|byte| format!("{byte:02x}")).collect(),
    };
    parts.extend((!is_whole).then(|| "...".into()));
    parts.extend(contents.addresses.iter().take(ADDRESSES_SHOWN).map(|to| {
        let addend = if to.addend == 0 { String::new() } else { format!("{:+}", to.addend) };
        format!("[at {}: &{}{addend}]", to.offset, symbols[to.symbol].name)
    }));
    parts.join(" ")
}
