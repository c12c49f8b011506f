//! Claims about facts, as an author writes them.

use super::{Fact, is_balanced};
use crate::text::pattern;
use std::str::FromStr;
use strum::EnumString;

/// A claim about a fact, such as `fill.loads <= 1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    pub fact: Fact,
    pub relation: Relation,
    pub value: String,
    /// All of it, as its author wrote it.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
pub enum Relation {
    #[strum(serialize = "==", serialize = "=")]
    Equal,
    #[strum(serialize = "!=")]
    Unequal,
    #[strum(serialize = "<")]
    Less,
    #[strum(serialize = "<=")]
    AtMost,
    #[strum(serialize = ">")]
    Greater,
    #[strum(serialize = ">=")]
    AtLeast,
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Condition, String> {
        // The `>` of `f.loads[p->next]` is not the relation, and nor is that of `larger<int>.loads`.
        let name = pattern!(r"^[^.]*\.(?:callees\.[\w:]+<.*>[\w:~]*\s)?")
            .find(text)
            .map_or(0, |it| it.end());
        let name = if pattern!(
            r"^\s*(stdout|status|exit_code|stack_bytes|undefined|sizeof|offsetof|padding)\b"
        )
        .is_match(text)
        {
            0
        } else {
            name
        };
        let is_relation =
            |it: &regex::Match| it.start() >= name && is_balanced(&text[..it.start()]);
        let found = pattern!("[<>=!]=|[<>=]").find_iter(text).find(is_relation);
        let shape = || format!("`{text}` is not a condition such as `fill.loads <= 1`");
        let found = found.filter(|found| !text[found.end()..].trim().is_empty());
        let found = found.ok_or_else(shape)?;
        Ok(Condition {
            fact: text[..found.start()].parse()?,
            relation: found.as_str().parse().map_err(|_| shape())?,
            value: text[found.end()..].trim().to_owned(),
            text: text.trim().to_owned(),
        })
    }
}
