//! Leaves out the built-in functions that a program never mentions.
//!
//! A snippet calls two or three of the hundreds of functions that its headers declare, and parsing
//! the rest would take longer than compiling the snippet. Built-in text is known to be valid and
//! plainly written, so brackets alone show where each function is. The user's text is never touched.

use super::token::{Token, TokenKind};
use base::source::{Name, SourceMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::Range;

/// Removes the declarations and definitions that nothing leads to, from the rest of `tokens` or from
/// the `wanted` names. Returns the names that are gone.
pub fn remove(tokens: &mut Vec<Token>, sources: &SourceMap, wanted: &[&str]) -> Vec<Name> {
    let mut unmentioned = FxHashMap::<&str, SmallVec<[Range<usize>; 2]>>::default();
    let (mut to_read, mut start) = (Vec::new(), 0);
    let is_built_in = |token: &Token| sources.files[token.span.file].built_in;
    for stretch in tokens.chunk_by(|one, next| is_built_in(one) == is_built_in(next)) {
        let end = start + stretch.len();
        while start < end {
            let rest = &tokens[start..end];
            let (length, name) =
                if is_built_in(&rest[0]) { item(rest) } else { (rest.len(), None) };
            match name {
                Some(name) => unmentioned.entry(name).or_default().push(start..start + length),
                None => to_read.push(start..start + length),
            }
            start += length;
        }
    }

    to_read.extend(wanted.iter().filter_map(|name| unmentioned.remove(name)).flatten());
    while let Some(range) = to_read.pop() {
        for token in tokens[range].iter().filter(|token| token.kind == TokenKind::Identifier) {
            let name = token.text.strip_prefix("__builtin_").unwrap_or(&token.text);
            to_read.extend(unmentioned.remove(name).into_iter().flatten());
        }
    }

    let names = unmentioned.keys().map(Name::new).collect();
    let mut is_gone = vec![false; tokens.len()];
    unmentioned.into_values().flatten().for_each(|range| is_gone[range].fill(true));
    let mut is_gone = is_gone.into_iter();
    tokens.retain(|_| is_gone.next() == Some(false));
    names
}

/// The length of the first declaration or definition, and its name if it is that of one function.
fn item(tokens: &[Token]) -> (usize, Option<&str>) {
    let (mut depth, mut name, mut is_plain) = (0, None, true);
    for (index, token) in tokens.iter().enumerate() {
        match token.text.as_str() {
            "(" if depth == 0 => {
                let before = tokens[..index].last().filter(|it| it.kind == TokenKind::Identifier);
                // In `void (*hook)(int)`, the word before the bracket is no name.
                is_plain &= tokens.get(index + 1).is_some_and(|next| next.text != "*");
                name =
                    name.or(before.map(|it| it.text.as_str()).filter(|&it| it != "__attribute__"));
                depth += 1;
            }
            "(" | "[" | "{" => depth += 1,
            "}" if depth == 1 && name.is_some() && is_plain => return (index + 1, name),
            ")" | "]" | "}" => depth -= 1,
            ";" if depth == 0 => return (index + 1, name.filter(|_| is_plain)),
            "," | "=" | "typedef" | "asm" | "_Alignas" | "_Atomic" | "_Static_assert"
                if depth == 0 =>
            {
                is_plain = false
            }
            _ => {}
        }
    }
    (tokens.len(), None)
}

#[cfg(test)]
mod tests {
    use crate::preprocessor::preprocess;
    use base::source::SourceMap;
    use base::{Flags, Job};

    fn kept(built_in: &str, wanted: &[&str]) -> String {
        let mut sources = SourceMap::default();
        let file = sources.add("library", built_in, true);
        let job = Job::new(Vec::new(), Flags::default());
        let mut tokens =
            preprocess(file, &job, &base::host::Bare, &mut sources, &mut Vec::new()).unwrap();
        super::remove(&mut tokens, &sources, wanted);
        tokens.iter().map(|token| token.text.as_str()).collect()
    }

    #[test]
    fn a_function_stays_if_something_that_stays_mentions_it() {
        let text = "int a(); int b() { return a(); } int c() { return b(); } int d(); void *p = d;";
        assert_eq!(kept(text, &[]), "intd();void*p=d;");
        assert_eq!(kept(text, &["b"]), "inta();intb(){returna();}intd();void*p=d;");
    }

    #[test]
    fn all_but_plain_functions_stay() {
        let text =
            "typedef int f(); int g(), h(); void (*hook)(); struct s { int x; } *p; int n[2];";
        assert_eq!(kept(text, &[]), text.replace(' ', ""));
    }
}
