//! From a peer's symbols to the names that asif's facts use.

use cpp_demangle::{DemangleOptions, Symbol};

/// The source's name for a symbol such as `fill.constprop.0`, `fill.cold` or `_ZN6Holder3logEv`.
/// Overloads share one. A local static is `function.name`, and its guard `function.name.guard`.
pub fn source_name(symbol: &str) -> String {
    let symbol = symbol.split('.').next().unwrap_or(symbol);
    let options = DemangleOptions::new().no_params().no_return_type();
    let parsed = Symbol::new(symbol).ok().filter(|_| symbol.starts_with("_Z"));
    let Some(name) = parsed.and_then(|it| it.demangle_with_options(&options).ok()) else {
        return symbol.into();
    };
    let name = name.replace("(anonymous namespace)::", "");
    let guarded = name.strip_prefix("guard variable for ").map(|name| format!("{name}.guard"));
    let name = guarded.unwrap_or(name);
    let is_local = symbol.starts_with("_ZZ") || symbol.starts_with("_ZGVZ");
    match name.rsplit_once("::").filter(|_| is_local) {
        Some((function, local)) => {
            format!("{}.{local}", function.split('(').next().unwrap_or(function))
        }
        None => name,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn symbols_get_the_names_that_the_source_uses() {
        for (symbol, name) in [
            ("fill.constprop.0", "fill"),
            ("_ZNK6Holder3logEi.isra.0", "Holder::log"),
            ("_ZZ3useiE5local", "use.local"),
            ("_ZGVZ7guardedE1u", "guarded.u.guard"),
            ("_ZL5table", "table"),
        ] {
            assert_eq!(super::source_name(symbol), name);
        }
    }
}
