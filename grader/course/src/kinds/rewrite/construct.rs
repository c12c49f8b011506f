//! What an author can forbid in a rewrite, or ask for: a name, a keyword, an operator or an attribute.

use crate::text::pattern;
use base::measurement::Outline;
use std::{fmt, str::FromStr};

/// These are taken for attributes even when written bare, so a variable may still have the name.
const ATTRIBUTES: [&str; 8] = [
    "packed",
    "aligned",
    "uninitialized",
    "pure",
    "noinline",
    "always_inline",
    "may_alias",
    "used",
];
const LOOPS: [&str; 4] = ["for", "while", "do", "goto"];
const BRANCHES: [&str; 5] = ["if", "switch", "?", "&&", "||"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Construct {
    /// A name, a keyword or an operator.
    Word(String),
    Attribute(String),
    Loop,
    Branch,
}

impl Construct {
    pub fn is_in(&self, outline: &Outline) -> bool {
        let has_any = |words: &[&str]| words.iter().any(|word| outline.words.contains(*word));
        match self {
            Construct::Word(word) => has_any(&[word]),
            Construct::Attribute(name) => outline.attributes.contains(name),
            Construct::Loop => has_any(&LOOPS),
            Construct::Branch => has_any(&BRANCHES) || has_any(&LOOPS),
        }
    }
}

impl FromStr for Construct {
    type Err = String;

    fn from_str(text: &str) -> Result<Construct, String> {
        let attribute =
            pattern!(r"^(?:__attribute__\s*\(\(|\[\[(?:\w+::)?)\s*_*(\w+?)_*\s*(?:\)\)|\]\])$");
        let word = pattern!(r"^(?:[A-Za-z_]\w*|[-+*/%&|^<>=!~?\[.]|[-+&|<>]{2}|[<>=!]=|->)$");
        match text.trim_end_matches("()") {
            "loop" => Ok(Construct::Loop),
            "branch" => Ok(Construct::Branch),
            name if ATTRIBUTES.contains(&name) => Ok(Construct::Attribute(name.into())),
            text if let Some(parts) = attribute.captures(text) => {
                Ok(Construct::Attribute(parts[1].into()))
            }
            text if word.is_match(text) => Ok(Construct::Word(text.into())),
            _ => Err(format!(
                "`{text}` is not one name, keyword or operator, an attribute such as \
                 `__attribute__((const))`, `loop` or `branch`"
            )),
        }
    }
}

/// Markdown.
impl fmt::Display for Construct {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Construct::Word(word) => write!(out, "`{word}`"),
            Construct::Attribute(name) => write!(out, "the attribute `{name}`"),
            Construct::Loop => out.write_str("a loop"),
            Construct::Branch => out.write_str("a branch"),
        }
    }
}
