//! The ways to write a number other than in digits: `'a'`, `$(4 * 8)`, and a name given by `=` or `.equ`.

use crate::formula;
use base::text::pattern;
use regex::Captures;
use std::collections::BTreeMap;

/// It comes before comments are dropped, since `'#'` opens none.
pub fn without_characters(text: &str) -> String {
    let in_digits = |found: &Captures| match found.get(1).map(|it| it.as_str().as_bytes()) {
        None => found[0].to_owned(),
        Some([b'\\', b'n']) => "10".into(),
        Some([b'\\', b't']) => "9".into(),
        Some([b'\\', b'r']) => "13".into(),
        Some([b'\\', b'0']) => "0".into(),
        Some(other) => other[other.len() - 1].to_string(),
    };
    pattern!(r#""(?:\\.|[^"\\\n])*"|'(\\[ntr0\\'"]|[ -&(-\[\]-~])'"#)
        .replace_all(text, in_digits)
        .into_owned()
}

/// Every line keeps its number.
pub fn worked_out(text: &str) -> String {
    let mut values = BTreeMap::<String, String>::new();
    let mut result = String::new();
    for line in text.split_inclusive('\n') {
        let (label, line) =
            line.split_at(pattern!(r"^\s*[\w.]+:").find(line).map_or(0, |it| it.end()));
        result += label;
        let value_of =
            |text: &str| formula::evaluate(text, |name| values.get(name).map(String::as_str)).ok();
        let definition =
            pattern!(r"(?i)^\s*(?:\.(?:equ|set)\s+(\w+)\s*,|(\w+)\s*(?:=|\sequ\s))(.*)")
                .captures(line);
        let named =
            definition.and_then(|it| Some((it.get(1).or(it.get(2))?.as_str(), value_of(&it[3])?)));
        if let Some((name, value)) = named {
            values.insert(name.into(), value.to_string());
            result.push('\n');
            continue;
        }
        let replaced = |found: &Captures| match found.get(1).and_then(|it| value_of(it.as_str())) {
            Some(value) => format!("${value}"),
            None => values.get(&found[0]).map_or(&found[0], String::as_str).to_owned(),
        };
        result += &pattern!(
            r#""(?:\\.|[^"\\])*"|\$(\([^,;%]*\)|\w+(?:\s*(?:[*/|&]|<<|>>)\s*\w+)+)|[%.]?\w+"#
        )
        .replace_all(line, replaced);
    }
    result
}
