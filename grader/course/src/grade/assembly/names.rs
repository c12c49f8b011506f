//! The ways in which an answer may spell a symbol of the source.

use crate::text::pattern;

/// Whether `given` is a spelling of `real`. Text that is all in capitals `ignores_case`.
pub fn spells(real: &str, given: &str, ignores_case: bool) -> bool {
    let is_same = |real: &str, given: &str| {
        let matches = |given: &str| given == real || (ignores_case && given == real.to_uppercase());
        // On macOS every symbol begins with an underscore.
        matches(given) || given.strip_prefix('_').is_some_and(matches)
    };
    is_same(real, given) || local_name(real).is_some_and(|it| is_same(&it, &unnumbered(given)))
}

/// What asif and clang call `f.count` is `count.0` to gcc, and `count` to its author.
fn local_name(real: &str) -> Option<String> {
    let (function, own) = unnumbered(real).split_once('.').map(|it| (it.0.len(), it.1.into()))?;
    (function > 0).then_some(own)
}

fn unnumbered(name: &str) -> String {
    pattern!(r"\.[0-9]+$").replace(name, "").into_owned()
}
