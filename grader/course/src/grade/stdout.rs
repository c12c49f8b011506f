//! Predictions of what a program prints.

use super::{Judgement, bare, number};
use crate::text::plain_punctuation;

/// How to say that nothing is printed.
pub const NOTHING: &str = "nothing";

/// White space is compared loosely, since a line of input cannot hold it all. Letter case matters.
pub fn judge(printed: &str, answer: &str) -> Judgement {
    let plain = plain_punctuation(printed);
    let is_like =
        |answer: &str| plain_punctuation(answer).split_whitespace().eq(plain.split_whitespace());
    // A phone makes one long dash of two hyphens.
    let same = |answer: &str| is_like(answer) || is_like(&answer.replace(['–', '—'], "--"));
    let unescaped = unquoted(answer.trim()).replace("\\n", "\n").replace("\\t", "\t");
    let says_nothing =
        || [NOTHING, "(nothing)", "no output"].contains(&&*bare(answer).to_lowercase());
    let is_silence = same("") && says_nothing();
    if same(answer) || same(&unescaped) || is_silence || is_same_integer(printed.trim(), answer) {
        Judgement::Correct
    } else if answer.trim().is_empty() {
        Judgement::Invalid(format!("Give the text that is printed, or `{NOTHING}`."))
    } else {
        Judgement::Incorrect(None)
    }
}

/// A lone integer may be grouped or given in hexadecimal. `007` and `7.0` also equal 7, but whoever
/// predicts them has mistaken the format.
fn is_same_integer(printed: &str, answer: &str) -> bool {
    // Past 2^53 a floating-point comparison could not tell neighbours apart.
    let is_plain = |number: &i128| number.to_string() == printed && number.abs() < 1 << 53;
    let digits: String =
        plain_punctuation(answer).to_lowercase().matches(|c| !",_ ".contains(c)).collect();
    let is_respelled = digits.trim() == printed || digits.trim().starts_with("0x");
    let is_equal = |number| number::judge_count(number, answer) == Judgement::Correct;
    is_respelled
        && printed.parse::<i64>().ok().map(i128::from).filter(is_plain).is_some_and(is_equal)
}

fn unquoted(text: &str) -> &str {
    let pairs = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];
    let inner = |&(open, close): &(char, char)| text.strip_prefix(open)?.strip_suffix(close);
    pairs.iter().find_map(inner).unwrap_or(text)
}
