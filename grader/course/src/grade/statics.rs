//! The facts about a static object, and their evidence.

use super::evidence::{Exhibit, Row, words};
use super::{Judgement, Value, bare, term};
use crate::fact::{Fact, StaticAspect};
use crate::text::{counted, excerpt, suggest};
use base::measurement::StaticFacts;
use std::collections::BTreeMap;

type Statics = BTreeMap<String, StaticFacts>;

pub fn value(name: &str, aspect: StaticAspect, all: &Statics) -> Result<Value, String> {
    let missing = || format!("the program has no static `{name}`{}", suggest(name, all.keys()));
    let facts = all.get(name).ok_or_else(missing)?;
    Ok(match aspect {
        StaticAspect::Section => {
            Value::Term(term::SECTIONS, facts.section.clone().unwrap_or("none".into()))
        }
        StaticAspect::Guard => {
            Value::Term(term::YES_OR_NO, if facts.has_guard { "yes" } else { "no" }.into())
        }
        StaticAspect::Size => Value::Count(facts.size.into()),
        StaticAspect::Bytes if facts.section.is_none() => {
            return Err(format!("`{name}` was removed, so it has no bytes"));
        }
        StaticAspect::Bytes if facts.size > facts.bytes.len() as u64 => {
            return Err(format!(
                "only an object of up to {} bytes can be asked for whole",
                StaticFacts::BYTES_KEPT
            ));
        }
        StaticAspect::Bytes => Value::Bytes(facts.bytes.clone()),
    })
}

pub fn spell(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
}

/// Takes `04 05`, `0x4, 0x5` and `0405` alike.
pub fn judge_bytes(bytes: &[u8], answer: &str) -> Judgement {
    let text = bare(answer).to_lowercase();
    let words = text.split([' ', '\t', '\n', ',', '{', '}', '[', ']']).filter(|it| !it.is_empty());
    let pairs = words.flat_map(|word| word.trim_start_matches("0x").as_bytes().chunks(2));
    let given: Option<Vec<u8>> =
        pairs.map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok()).collect();
    match given.filter(|given| !given.is_empty()) {
        Some(given) => Judgement::of(given == bytes),
        None => Judgement::Invalid(format!(
            "`{}` is not bytes in hexadecimal, such as `2a 00`.",
            excerpt(answer)
        )),
    }
}

/// The objects that `facts` ask about, each with its guard.
pub(super) fn exhibit(facts: &[&Fact], all: &Statics) -> Option<Exhibit> {
    let is_asked = |name: &str| {
        facts.iter().any(|fact| matches!(fact, Fact::Static(asked, _) if asked == name))
    };
    let shown = all.iter().filter(|(name, _)| is_asked(name.trim_end_matches(".guard")));
    let row = |(name, it): (&String, &StaticFacts)| Row {
        marked: is_asked(name),
        ..match &it.section {
            Some(section) => Row::new([
                name.clone(),
                section.clone(),
                counted(it.size as usize, "byte"),
                spell(&it.bytes),
            ]),
            None => Row::new([name.clone(), "removed".into(), String::new(), String::new()]),
        }
    };
    let columns = ["object", "section", "size", "begins as"].map(words);
    Some(Exhibit::new("Static objects, before the program starts".into(), &columns, shown.map(row)))
        .filter(|it| !it.rows.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_are_read_however_they_are_written() {
        for answer in ["04 05 1f", "4, 5, 1F", "{0x04, 0x05, 0x1f}", "`04051f`"] {
            assert_eq!(judge_bytes(&[4, 5, 31], answer), Judgement::Correct, "{answer}");
        }
        assert_eq!(judge_bytes(&[4, 5, 31], "04 05"), Judgement::Incorrect(None));
        assert!(matches!(judge_bytes(&[4], "four"), Judgement::Invalid(_)));
    }
}
