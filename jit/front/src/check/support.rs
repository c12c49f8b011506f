//! The answers to `__has_builtin` and `__has_attribute`.
//!
//! Each tries the name on a fresh checker, so that there is no second list to fall out of date.

use super::{Checker, attribute, library};
use crate::syntax::{Attribute, Identifier};
use base::flags::Flags;
use base::source::{SourceMap, Span};

/// These take a type, so they are the parser's.
const SYNTAX: [&str; 3] = ["va_arg", "offsetof", "types_compatible_p"];

pub fn has_builtin(name: &str, span: Span, sources: &SourceMap) -> bool {
    let stem = name.strip_prefix("__builtin_");
    if stem.is_some_and(|stem| SYNTAX.contains(&stem) || library::signature(stem).is_some()) {
        return true;
    }
    // A complaint about the arguments also shows that the name is known.
    Checker::new(span, &Flags::default(), sources, &mut Vec::new()).is_ok_and(|mut checker| {
        checker.is_builtin(name) && !matches!(checker.builtin(name, &[], span), Ok(None))
    })
}

pub fn has_attribute(name: &str, span: Span, sources: &SourceMap) -> bool {
    let name = name.trim_start_matches("gnu::").trim_matches('_');
    let bare = Attribute { name: Identifier { name: name.into(), span }, arguments: Vec::new() };
    let mut warnings = Vec::new();
    if let Ok(mut checker) = Checker::new(span, &Flags::default(), sources, &mut warnings) {
        // Only an unknown attribute is warned of.
        checker.attributes([&bare]).ok();
    }
    warnings.is_empty() && !attribute::is_refused(name)
}
