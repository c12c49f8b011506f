//! Choice questions. An answer is letters or an option's text, never a position, since options are
//! often numbers themselves.

use super::{Judgement, Run, Value, bare};
use crate::course::{Choice, Truth};
use crate::text::{excerpt, plain_punctuation};
use std::collections::BTreeSet;

pub struct ChoiceKey {
    options: Vec<Choice>,
    several: bool,
    right: BTreeSet<usize>,
}

impl ChoiceKey {
    pub fn new(options: &[Choice], several: bool, run: &Run) -> Result<ChoiceKey, String> {
        let mut right = BTreeSet::new();
        for (index, option) in options.iter().enumerate() {
            let is_right = match &option.truth {
                Truth::Stated(is_right) => *is_right,
                Truth::Measured(condition) => Value::of(&condition.fact, run)?.meets(condition)?,
            };
            right.extend(is_right.then_some(index));
        }
        let key = ChoiceKey { options: options.to_vec(), several, right };
        match key.right.len() {
            0 => Err("no option is right".into()),
            2.. if !several => {
                Err(format!("options {} are all right, but `several` is not set", key.text()))
            }
            _ => Ok(key),
        }
    }

    pub fn judge(&self, answer: &str) -> Judgement {
        let Some(picked) = picks(&self.options, answer) else {
            let (answer, last) = (excerpt(answer.trim()), Choice::letter(self.options.len() - 1));
            let problem = if answer.is_empty() { "Nothing".into() } else { format!("`{answer}`") };
            return Judgement::Invalid(format!(
                "{problem} names no option. Choose from a to {last}."
            ));
        };
        if picked.len() > 1 && !self.several {
            return Judgement::Invalid("Choose one option.".into());
        }
        if picked == self.right {
            return Judgement::Correct;
        }
        let why = picked.difference(&self.right).find_map(|&index| self.options[index].why.clone());
        let partly = picked.is_subset(&self.right).then(|| "That is not all of them.".to_owned());
        Judgement::Incorrect(why.or(partly))
    }

    pub fn text(&self) -> String {
        let letters: Vec<_> = self.right.iter().map(|&i| Choice::letter(i).to_string()).collect();
        letters.join(", ")
    }
}

/// The options that an answer names.
pub fn picks(options: &[Choice], answer: &str) -> Option<BTreeSet<usize>> {
    letters(options, answer).or_else(|| by_text(options, answer))
}

/// Reads `b`, `(B)`, `a, c` and `a and c`, or `ac` unless it is also an option's text.
fn letters(options: &[Choice], answer: &str) -> Option<BTreeSet<usize>> {
    let lower = plain_punctuation(bare(answer)).to_lowercase();
    let words = lower.split(|c: char| c.is_whitespace() || ",;&+()".contains(c));
    let words: Vec<&str> = words.filter(|word| !["", "and"].contains(word)).collect();
    let is_run = |word: &&str| word.as_bytes().is_sorted_by(|a, b| a < b);
    let is_text = lower.len() > 1 && by_text(options, answer).is_some();
    if words.is_empty() || is_text || !words.iter().all(is_run) {
        return None;
    }
    let index = |letter| (0..options.len()).find(|&i| Choice::letter(i) == letter);
    words.concat().chars().map(index).collect()
}

fn by_text(options: &[Choice], answer: &str) -> Option<BTreeSet<usize>> {
    let plain = |text: &str| -> Vec<String> {
        plain_punctuation(bare(text))
            .replace('`', "")
            .split_whitespace()
            .map(str::to_lowercase)
            .collect()
    };
    let wanted = plain(answer);
    let found = (0..options.len()).filter(|&i| plain(&options[i].text) == wanted);
    Some(found.collect()).filter(|found: &BTreeSet<_>| found.len() == 1)
}
