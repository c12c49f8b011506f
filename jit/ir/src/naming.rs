//! Gives symbols the names that the source uses, wherever that leaves no doubt.
//!
//! A language with overloading links by a name that spells out the parameters, such as
//! `Holder::log(int) const`. If the whole program has only one `Holder::log`, then that is what
//! facts, remarks and listings call it.

use super::Module;
use base::source::Name;
use rustc_hash::{FxHashMap, FxHashSet};

/// `is_reserved` tells which names mean something outside the program.
pub fn shorten_names(modules: &mut [Module], is_reserved: fn(&str) -> bool) {
    let offers: FxHashSet<(Name, Name)> =
        modules.iter_mut().flat_map(|module| module.short_names.drain(..)).collect();
    if offers.is_empty() {
        return;
    }
    let mut claims = FxHashMap::<&Name, u32>::default();
    let in_use = modules.iter().flat_map(|module| module.symbols.values().map(|it| &it.name));
    for name in offers.iter().map(|(_, short)| short).chain(in_use) {
        *claims.entry(name).or_default() += 1;
    }
    let chosen = offers.iter().filter(|(_, short)| claims[short] == 1 && !is_reserved(short));
    let chosen: FxHashMap<Name, Name> = chosen.cloned().collect();
    for global in modules.iter_mut().flat_map(|module| module.symbols.values_mut()) {
        // A function's statics have its name, a dot, and then their own.
        let name = global.name.clone();
        let ends = name.match_indices('.').map(|(at, _)| at).chain([name.len()]);
        if let Some((short, end)) =
            ends.filter_map(|end| Some((chosen.get(&name[..end])?, end))).next_back()
        {
            global.name = format!("{short}{}", &name[end..]).into();
        }
    }
}
