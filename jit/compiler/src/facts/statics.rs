//! The facts about static objects.

use base::measurement::StaticFacts;
use ir::{Linkage, Module};
use std::collections::BTreeMap;
use x64::Section;

pub fn facts(modules: &[Module]) -> BTreeMap<String, StaticFacts> {
    let mut all = BTreeMap::<String, StaticFacts>::new();
    for global in modules.iter().flat_map(|module| module.symbols.values()) {
        let is_own = |defined: bool| defined || global.linkage != Linkage::External;
        let object = global.object().filter(|it| is_own(it.contents.is_some()));
        let Some(object) = object.filter(|_| !global.name.starts_with('.')) else { continue };
        let facts = all.entry(global.name.to_string()).or_default();
        // Of two units' objects of one name, the first speaks.
        if let (None, Some(contents)) = (&facts.section, &object.contents) {
            (facts.section, facts.size) =
                (Some(Section::of(object).to_string()), object.layout.size);
            facts.bytes = contents.first_bytes(StaticFacts::BYTES_KEPT.min(facts.size as usize));
        }
    }
    let guards = all.iter().filter(|(_, facts)| facts.section.is_some());
    let guarded: Vec<_> =
        guards.filter_map(|(name, _)| name.strip_suffix(".guard").map(String::from)).collect();
    for name in guarded {
        all.entry(name).and_modify(|facts| facts.has_guard = true);
    }
    all
}
