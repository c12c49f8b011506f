//! What a page or a terminal needs to know to put a question, whatever its kind.

use crate::grade::bare;
use crate::text::plain_punctuation;
use base::Source;
use std::collections::BTreeSet;

/// Where an answer goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AnswerField<'a> {
    Line,
    /// One line, with room for code.
    WideLine,
    Lines,
    /// An editor that starts with the subject.
    File,
    /// The answer is letters or an option's text, never a position, since options are often numbers.
    Options {
        texts: &'a [String],
        several: bool,
    },
}

/// What a question says besides what its author asks.
#[derive(Default)]
pub struct Terms<'a> {
    /// Each thing that an answer must do, in Markdown.
    pub requirements: Vec<String>,
    /// The flags of a second build, which is set against the question's own.
    pub against: Option<&'a str>,
    /// A file that the answer goes into.
    pub harness: Option<Source>,
}

/// The letter of the option at `index`.
pub fn letter(index: usize) -> char {
    ('a'..='z').nth(index).unwrap_or('?')
}

/// `a, c`.
pub fn letters(indices: impl IntoIterator<Item = usize>) -> String {
    indices.into_iter().map(|index| letter(index).to_string()).collect::<Vec<_>>().join(", ")
}

/// The options that an answer names.
pub fn picks(options: &[String], answer: &str) -> Option<BTreeSet<usize>> {
    by_letter(options, answer).or_else(|| by_text(options, answer))
}

/// Reads `b`, `(B)`, `a, c` and `a and c`, or `ac` unless it is also an option's text.
fn by_letter(options: &[String], answer: &str) -> Option<BTreeSet<usize>> {
    let lower = plain_punctuation(bare(answer)).to_lowercase();
    let words = lower.split(|c: char| c.is_whitespace() || ",;&+()".contains(c));
    let words: Vec<&str> = words.filter(|word| !["", "and"].contains(word)).collect();
    let is_run = |word: &&str| word.as_bytes().is_sorted_by(|a, b| a < b);
    let is_text = lower.len() > 1 && by_text(options, answer).is_some();
    if words.is_empty() || is_text || !words.iter().all(is_run) {
        return None;
    }
    let index = |given| (0..options.len()).find(|&i| letter(i) == given);
    words.concat().chars().map(index).collect()
}

fn by_text(options: &[String], answer: &str) -> Option<BTreeSet<usize>> {
    let plain = |text: &str| -> Vec<String> {
        plain_punctuation(bare(text))
            .replace('`', "")
            .split_whitespace()
            .map(str::to_lowercase)
            .collect()
    };
    let wanted = plain(answer);
    let found = (0..options.len()).filter(|&i| plain(&options[i]) == wanted);
    Some(found.collect()).filter(|found: &BTreeSet<_>| found.len() == 1)
}
