//! Small jobs on a user's text.

/// A regular expression that is compiled once, on first use, by a crate that has `regex`.
#[macro_export]
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}
pub use pattern;

/// Undoes what a phone or a word processor does to quotes, dashes and dots.
pub fn plain_punctuation(text: &str) -> String {
    let mut plain = String::new();
    for character in text.chars() {
        match character {
            '‘' | '’' | '‚' | '′' => plain.push('\''),
            '“' | '”' | '„' | '″' => plain.push('"'),
            '‐'..='―' | '−' => plain.push('-'),
            '×' | '∗' => plain.push('*'),
            '…' => plain.push_str("..."),
            '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => {}
            // The full-width forms of ASCII.
            '！'..='～' => plain.extend(char::from_u32(u32::from(character) - 0xfee0)),
            _ => plain.push(character),
        }
    }
    plain
}

/// Enough of a user's text to recognize it in a message.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARACTERS: usize = 60;
    shortened(text, MAX_CHARACTERS).replace(|c: char| c.is_control() || c == '`', " ")
}

/// The first so many `characters`, and an ellipsis if there were more.
pub fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `1 load`, `2 loads`.
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
