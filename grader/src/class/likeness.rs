//! Which answers to one question are more alike than honest work would be.
//!
//! An answer is read as tokens, without its comments, braces and layout, and with every name and number
//! made the same. Each run of a few tokens is a *phrase*. A phrase says nothing if the author supplied
//! it, or if many students wrote it. Two answers are alike if they share most of their other phrases,
//! and those are not few.

use course::text::pattern;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

const PHRASE_TOKENS: usize = 6;
/// A change of one or two statements makes fewer, and honest students often make the same one.
const FEWEST_SHARED: usize = 30;
/// Of the telling phrases of the answer that has fewer.
const LEAST_SHARE: f64 = 0.75;

const KEYWORDS: &str = "bool break case char class const constexpr continue default do double else enum extern \
    float for goto if inline int long new restrict return short signed sizeof static struct switch template \
    typedef union unsigned void volatile while";

/// Two answers, by their places among those that were compared.
pub struct Likeness {
    pub pair: [usize; 2],
    pub share: f64,
    /// The lines of each, from 0, on which the phrases that they share lie.
    pub lines: [BTreeSet<usize>; 2],
}

/// A phrase's hash, and the lines on which it begins and ends.
type Phrase = (u64, usize, usize);

/// The `most` pairs that are likest, the likest first. `supplied` is what the author wrote.
pub fn alike(answers: &[&str], supplied: &[&str], is_assembly: bool, most: usize) -> Vec<Likeness> {
    let phrases = |text: &&str| phrases(text, is_assembly);
    let supplied: HashSet<_> = supplied.iter().flat_map(phrases).map(|it| it.0).collect();
    let answers: Vec<_> = answers.iter().map(phrases).collect();
    let mut writers: HashMap<u64, Vec<usize>> = HashMap::new();
    for (place, answer) in answers.iter().enumerate() {
        for phrase in
            answer.iter().map(|it| it.0).filter(|it| !supplied.contains(it)).collect::<HashSet<_>>()
        {
            writers.entry(phrase).or_default().push(place);
        }
    }
    // Copying spreads among friends, and a natural answer through the whole class.
    let many = (answers.len() as f64).sqrt().ceil() as usize;
    writers.retain(|_, writers| writers.len() <= many && writers.len() < answers.len().max(3));
    let telling: Vec<HashSet<u64>> = answers
        .iter()
        .map(|answer| answer.iter().map(|it| it.0).filter(|it| writers.contains_key(it)).collect())
        .collect();

    let mut found = Vec::new();
    for (one, own) in telling.iter().enumerate() {
        let mut shared: HashMap<usize, usize> = HashMap::new();
        for &other in own.iter().flat_map(|phrase| &writers[phrase]).filter(|&&other| other > one) {
            *shared.entry(other).or_default() += 1;
        }
        for (other, count) in shared {
            let share = count as f64 / own.len().min(telling[other].len()) as f64;
            if count >= FEWEST_SHARED && share >= LEAST_SHARE {
                found.push((share, count, [one, other]));
            }
        }
    }
    found.sort_by(|one, other| {
        other.0.total_cmp(&one.0).then((other.1, one.2).cmp(&(one.1, other.2)))
    });
    let lines = |own: usize, other: usize| {
        answers[own]
            .iter()
            .filter(|it| telling[other].contains(&it.0))
            .flat_map(|it| it.1..=it.2)
            .collect()
    };
    let likeness = |(share, _, pair @ [one, other]): (f64, usize, [usize; 2])| Likeness {
        pair,
        share,
        lines: [lines(one, other), lines(other, one)],
    };
    found.into_iter().take(most).map(likeness).collect()
}

fn phrases(text: &str, is_assembly: bool) -> Vec<Phrase> {
    let token = if is_assembly {
        pattern!(r"(?s)/\*.*?\*/|//[^\n]*|#[^\n]*|([\w.]+:?|\S)")
    } else {
        pattern!(
            r#"(?s)/\*.*?\*/|//[^\n]*|#\s*include[^\n]*|[{}]|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+|\S)"#
        )
    };
    let mut tokens: Vec<(&str, usize)> = Vec::new();
    let (mut line, mut read) = (0, 0);
    for found in token.captures_iter(text).filter_map(|it| it.get(1)) {
        let breaks = text[read..found.start()].matches('\n').count();
        let is_first = breaks > 0 || tokens.last().is_none_or(|(last, _)| *last == ":");
        (line, read) = (line + breaks, found.start());
        let word = found.as_str();
        let is_kept = if is_assembly { is_first } else { KEYWORDS.split(' ').any(|it| it == word) };
        let plain = match word.chars().next() {
            _ if word.ends_with(':') => ":",
            Some('0'..='9' | '"' | '\'') => "0",
            Some(first)
                if (first.is_alphabetic() || "_.".contains(first)) && word != "." && !is_kept =>
            {
                "x"
            }
            _ => word,
        };
        tokens.push((plain, line));
    }
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let phrase = |run: &[(&str, usize)]| {
        (
            hasher.hash_one(run.iter().map(|it| it.0).collect::<Vec<_>>()),
            run[0].1,
            run[run.len() - 1].1,
        )
    };
    tokens.windows(PHRASE_TOKENS).map(phrase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const STARTER: &str = "int total(const int *bias, int n) {
        int sum = 0; for (int i = 0; i < n; i++) sum += *bias; return sum; }";
    const HOISTED: &str = "int total(const int *bias, int n) {
        int sum = 0; int each = *bias; for (int i = 0; i < n; i++) sum += each; return sum; }";
    const DOUBLING: &str = "int total(const int *bias, int n) {
        unsigned step = (unsigned)bias[0], sum = 0;
        while (n > 0) { if ((n & 1) != 0) { sum = sum + step; }
            step <<= 1; n = n / 2; }
        return (int)sum; }";
    const DISGUISED: &str = "// My own work.\nint total(const int *b, int count)\n{
        unsigned s = (unsigned) b[0], /* the result */ r = 0;
        while (count > 0) { if ((count & 1) != 0) r = r + s;\n s <<= 1;\n count = count / 2; }
        return (int) r;\n}";

    fn pairs(answers: &[&str]) -> Vec<[usize; 2]> {
        alike(answers, &[STARTER], false, 10).iter().map(|it| it.pair).collect()
    }

    #[test]
    fn names_comments_and_layout_hide_nothing() {
        assert_eq!(pairs(&[HOISTED, DOUBLING, STARTER, DISGUISED, STARTER]), [[1, 3]]);
    }

    #[test]
    fn a_small_change_that_two_students_make_is_no_evidence() {
        assert!(pairs(&[HOISTED, HOISTED, DOUBLING, STARTER]).is_empty());
    }

    #[test]
    fn what_everybody_or_the_author_wrote_is_no_evidence() {
        assert!(pairs(&[DOUBLING, DISGUISED, DOUBLING]).is_empty());
        assert!(pairs(&[[DOUBLING; 12], [HOISTED; 12], [STARTER; 12]].concat()).is_empty());
        assert!(alike(&[DOUBLING, DISGUISED, HOISTED], &[DOUBLING], false, 10).is_empty());
    }
}
