//! Reads the static objects of a peer's linked program.

use super::source_name;
use base::measurement::StaticFacts;
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};
use std::collections::BTreeMap;

pub fn read(elf: &[u8]) -> object::Result<BTreeMap<String, StaticFacts>> {
    let (file, mut all) = (object::File::parse(elf)?, BTreeMap::<String, StaticFacts>::new());
    for symbol in file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Data) {
        let Some(index) = symbol.section_index() else { continue };
        // clang calls a local static of C `function.name`, as asif does.
        let spelled = symbol.name()?;
        let name = if spelled.starts_with("_Z") { source_name(spelled) } else { spelled.into() };
        if let Some(guarded) = name.strip_suffix(".guard") {
            all.entry(guarded.into()).or_default().has_guard = true;
        }
        let (section, facts) = (file.section_by_index(index)?, all.entry(name).or_default());
        let kept = symbol.size().min(StaticFacts::BYTES_KEPT as u64);
        facts.bytes =
            section.data_range(symbol.address(), kept)?.map_or(vec![0; kept as usize], Vec::from);
        facts.section = Some(section.name()?.replace(".data.rel.ro", ".rodata"));
        facts.size = symbol.size();
    }
    Ok(all)
}
