//! Sorts the words of a line of IR or assembly, so that they can be coloured and followed.

use crate::text::pattern;
use maud::{Markup, html};

/// The pieces of `line`, each with its CSS class if it has one.
pub fn tokens(line: &str) -> Vec<(&str, Option<&'static str>)> {
    let words = pattern!(
        r#"(?x) (?<value> %(?:"[^"]*"|[\w.]+) | \.L\d+ )
              | (?<symbol> @(?:"[^"]*"|[\w.]+) )
              | (?<note> ![\w-]+(?:\([^)]*\))? )
              | (?<type> \b(?:[if]\d+|ptr|void|label)\b )
              | (?<word> [A-Za-z_][\w.-]* )
              | (?<number> \$?-?\d[\w.]* )"#
    );
    let (mut pieces, mut copied, mut is_operation) = (Vec::new(), 0, !line.ends_with(':'));
    for found in words.captures_iter(line) {
        let is = |group| found.name(group).is_some();
        let class = match () {
            () if is("value") => "asif-value",
            () if is("symbol") => "asif-symbol",
            () if is("note") => "asif-note",
            () if is("type") => "asif-type",
            () if is("number") => "asif-constant",
            () if std::mem::take(&mut is_operation) => "asif-operation",
            () => continue,
        };
        let word = found.get_match();
        pieces.extend([(&line[copied..word.start()], None), (word.as_str(), Some(class))]);
        copied = word.end();
    }
    pieces.push((&line[copied..], None));
    pieces
}

/// A line of IR or assembly, in colour.
pub fn coloured(line: &str) -> Markup {
    html! {
        @for (piece, class) in tokens(line) {
            @if let Some(class) = class { span class=(class) { (piece) } } @else { (piece) }
        }
    }
}
