//! Numbers as people write them.
//!
//! Nothing is guessed: `1,00` and, for a count, `1.000` could each be read in two ways, so they are
//! refused, which costs no attempt.

use super::{Judgement, bare};
use crate::text::{excerpt, pattern, plain_punctuation};

const WORDS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];

/// A number as it was written.
#[derive(Debug, PartialEq)]
struct Numeral {
    value: f64,
    /// The digits after the point, which say how far it may have been rounded.
    decimals: usize,
}

pub fn judge_count(measured: i128, answer: &str) -> Judgement {
    let text = tidy(answer);
    if pattern!(r"^[1-9][0-9]{0,2}\.[0-9]{3}$").is_match(&text) {
        let thousands = text.replace('.', "");
        return Judgement::Invalid(format!(
            "`{text}` can be read in two ways. Write `{thousands}`, or leave out the decimals."
        ));
    }
    judge(answer, |numeral| numeral.value == measured as f64)
}

/// A mean that is not whole may be rounded, to two decimals or more.
pub fn judge_mean(measured: f64, answer: &str) -> Judgement {
    judge(answer, |Numeral { value, decimals }| {
        let may_be_rounded = decimals >= 2 && measured.fract() != 0.0;
        let rounding = if may_be_rounded { 0.5 / 10f64.powf(decimals as f64) } else { 0.0 };
        (value - measured).abs() <= rounding + measured * 1e-12
    })
}

/// The number that an answer spells, in whatever way.
pub fn plain_number(answer: &str) -> Option<f64> {
    numeral(answer).map(|numeral| numeral.value)
}

fn numeral(answer: &str) -> Option<Numeral> {
    let text = tidy(answer);
    read(&text).or_else(|| worked_out(&text))
}

fn judge(answer: &str, is_right: impl Fn(Numeral) -> bool) -> Judgement {
    match numeral(answer) {
        Some(numeral) => Judgement::of(is_right(numeral)),
        None if answer.trim().is_empty() => Judgement::Invalid("Give a number.".into()),
        None => Judgement::Invalid(format!(
            "`{}` is not a number. Write one such as `1000`, `1,000` or `0x3E8`.",
            excerpt(answer.trim())
        )),
    }
}

/// A learner's arithmetic, with or without its result: `300+1`, `2 x (50 - 1) = 98`.
fn worked_out(text: &str) -> Option<Numeral> {
    let text = pattern!(r"([1-9)]|[0-9]{2}|\s)x([\s(0-9])").replace_all(text, "$1*$2");
    // `3-5` is more likely a range, and `1.000` may be a thousand.
    let mut sides =
        text.split('=').map(|side| evaluate(side).filter(|it| *it >= 0.0 && !side.contains('.')));
    let value = sides.next()??;
    sides.all(|side| side == Some(value)).then_some(Numeral { value, decimals: 0 })
}

/// The value of a sum of products, such as `2 * (500 + 1)`.
pub fn evaluate(formula: &str) -> Option<f64> {
    const LONGEST: usize = 200;
    let mut formula = Some(formula).filter(|it| it.len() <= LONGEST)?.to_owned();
    while let Some(group) =
        pattern!(r"(?:^|[-+*(])\s*(\(([^()]*)\))\s*(?:$|[-+*)])").captures(&formula)
    {
        let (range, value) =
            (group.get(1)?.range(), sum_of_products(&group[2]).filter(|it| *it >= 0.0)?);
        formula.replace_range(range, &value.to_string());
    }
    sum_of_products(&formula)
}

fn sum_of_products(formula: &str) -> Option<f64> {
    let product = |term: &str| {
        let factors = term.split('*').map(|factor| Some(read(&tidy(factor))?.value));
        factors.product::<Option<f64>>()
    };
    let difference = |terms: &str| {
        product(terms).or_else(|| terms.split('-').map(product).reduce(|a, b| Some(a? - b?))?)
    };
    formula.split('+').map(difference).sum()
}

/// Lower case, with plain punctuation, and without a unit or the word "line".
fn tidy(answer: &str) -> String {
    let text = plain_punctuation(bare(answer)).to_lowercase();
    let label = pattern!(
        r"(?x) ^ (?: (?:on|at)\s+ )? line \s* [:\#]? \s* | ^ \w+\.(?:c|cc|cpp|h): | ^ (?:exit\s+)? (?:code|status) \s+
          | \s* (time|load|read|store|write|slot|byte|call|iteration)s? (\s+per\s+iteration|\s+in\s+(all|total))? $"
    );
    label.replace_all(&text, "").into_owned()
}

fn read(text: &str) -> Option<Numeral> {
    let whole = |value: f64| Numeral { value, decimals: 0 };
    if let Some((above, below)) = text.split_once('/') {
        let quotient = signed(above.trim())?.value / signed(below.trim())?.value;
        return quotient.is_finite().then_some(whole(quotient));
    }
    let word = match text {
        "none" | "never" => Some(0),
        "once" => Some(1),
        "twice" => Some(2),
        _ => WORDS.iter().position(|word| *word == text),
    };
    word.map(|value| whole(value as f64)).or_else(|| signed(text))
}

fn signed(text: &str) -> Option<Numeral> {
    match text.strip_prefix('-') {
        Some(rest) => unsigned(rest).map(|numeral| Numeral { value: -numeral.value, ..numeral }),
        None => unsigned(text.strip_prefix('+').unwrap_or(text)),
    }
}

fn unsigned(text: &str) -> Option<Numeral> {
    if let Some(parts) = pattern!("^0(?:x([0-9a-f][0-9a-f_]*)|b([01][01_]*))$").captures(text) {
        let radix = if parts.get(1).is_some() { 16 } else { 2 };
        let digits = text[2..].chars().filter_map(|digit| digit.to_digit(radix));
        let value = digits.fold(0.0, |sum, digit| sum * f64::from(radix) + f64::from(digit));
        return Some(Numeral { value, decimals: 0 });
    }
    let decimal = pattern!(
        r"^(?:[0-9]*|[1-9][0-9]{0,2}(?:[,_'’\p{Zs}][0-9]{3})+)(?:\.([0-9]+))?(e[+-]?[0-9]+)?$"
    );
    let parts = decimal.captures(text)?;
    let plain: String = text.matches(|c: char| c.is_ascii_digit() || ".e+-".contains(c)).collect();
    let decimals = parts.get(1).filter(|_| parts.get(2).is_none()).map_or(0, |digits| digits.len());
    Some(Numeral { value: plain.parse().ok()?, decimals })
}
