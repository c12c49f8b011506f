//! What a page or a terminal needs to know to put a question, whatever its kind.

use crate::grade::{bare, plain_number};
use crate::text::{counted, excerpt, pattern, plain_punctuation};
use base::Source;
use std::collections::BTreeSet;

/// Where an answer goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AnswerField<'a> {
    Line,
    /// One line, with room for code.
    WideLine,
    Lines,
    /// An editor that starts with this.
    File(&'a Source),
    /// So many short answers, each at a [`gap`] in the question's supplement.
    Blanks(usize),
    /// One line of this, by its number.
    SourceLine(&'a Source),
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

/// What stands in a text for the blank at `index`.
pub fn gap(index: usize) -> String {
    format!("⟦{}⟧", letter(index))
}

/// What an answer puts in each of `count` blanks, which may be nothing. An error is a sentence.
pub fn filled_blanks(count: usize, answer: &str) -> Result<Vec<String>, String> {
    let answer = plain_punctuation(answer);
    let pieces = |separator: &regex::Regex| -> Vec<&str> {
        separator.split(answer.trim()).map(str::trim).collect()
    };
    let mut values = pieces(pattern!(r";[ \t]*\r?\n|[;|\t\n]"));
    let labelled = |value: &str| {
        let parts = pattern!(r"^[(\[⟦]?([a-zA-Z])\s*[=:)\]⟧]\s*=?(.*)$").captures(value)?;
        Some((
            usize::from(parts[1].to_ascii_lowercase().as_bytes()[0] - b'a'),
            parts[2].trim().to_owned(),
        ))
    };
    if values.len() == 1 && count > 1 {
        // With no better separator, commas or spaces will do if they give the right number.
        let loose = [pattern!(r"\s*,\s+"), pattern!(r"\s+"), pattern!(",")].map(pieces);
        // After a name, though, they belong to its value, unless the next has a name too.
        let is_named = labelled(values[0]).is_some();
        let fits = |it: &Vec<&str>| {
            if is_named {
                it.len() > 1 && it.iter().all(|it| labelled(it).is_some())
            } else {
                it.len() == count
            }
        };
        values = loose.into_iter().find(fits).unwrap_or(values);
    }
    let given = || values.iter().filter(|it| !it.is_empty());
    if given().next().is_none() {
        return Err("Fill in at least one blank.".into());
    }
    if let Some(labelled) = given().map(|it| labelled(it)).collect::<Option<Vec<_>>>() {
        let mut filled = vec![String::new(); count];
        for (index, value) in labelled {
            let blank = filled.get_mut(index).filter(|it| it.is_empty());
            *blank.ok_or(format!("Give one answer for each of a to {}.", letter(count - 1)))? =
                value;
        }
        return Ok(filled);
    }
    if values.len() > count {
        values.pop_if(|last| last.is_empty());
    }
    if values.len() != count {
        let (given, wanted) = (counted(values.len(), "answer"), counted(count, "blank"));
        return Err(format!(
            "That is {given} for {wanted}. Put `;` between them, or name each, as in `a = 4; c = 0`."
        ));
    }
    Ok(values
        .into_iter()
        .map(|it| if ["?", "-", "_"].contains(&it) { "" } else { it }.to_owned())
        .collect())
}

/// The line that an answer names, by its number or by its text. An error is a sentence.
pub fn line_named(source: &Source, answer: &str) -> Result<usize, String> {
    let (name, count) = (&source.name, source.text.trim_end().lines().count());
    if let Some(other) = pattern!(r"^\s*([\w-]+\.\w+):\d")
        .captures(answer)
        .filter(|it| !it[1].eq_ignore_ascii_case(name))
    {
        return Err(format!("Name a line of `{name}`, not of `{}`.", excerpt(&other[1])));
    }
    if let Some(number) = plain_number(answer) {
        let is_a_line = number.fract() == 0.0 && (1.0..=count as f64).contains(&number);
        return is_a_line
            .then_some(number as usize)
            .ok_or(format!("`{name}` has lines 1 to {count}."));
    }
    let plain = |text: &str| {
        let code = pattern!(r"/\*.*?\*/|//.*").replace_all(text, "");
        plain_punctuation(&code).replace(|c: char| c.is_whitespace() || "`;".contains(c), "")
    };
    let wanted = plain(answer);
    let found: Vec<usize> = (1..)
        .zip(source.text.lines())
        .filter(|it| !wanted.is_empty() && plain(it.1) == wanted)
        .map(|it| it.0)
        .collect();
    match found[..] {
        [only] => Ok(only),
        [] => Err(format!("Give the number of a line of `{name}`.")),
        _ => Err("Several lines read so. Give the number of one.".into()),
    }
}
