//! The values that make one learner's exercise differ from another's.

use crate::text::pattern;
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;

/// Each parameter's possible values. No list is empty.
#[derive(Debug)]
pub struct Parameters(pub BTreeMap<String, Vec<String>>);

/// One value for each parameter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draw(BTreeMap<String, String>);

impl Parameters {
    /// Recorded attempts name only their seed, so this algorithm must never change. Each parameter is
    /// drawn on its own, so that adding one leaves the others as they were.
    pub fn draw(&self, exercise: &str, seed: u64) -> Draw {
        self.pick(|name, count| (lot(&format!("{seed}/{exercise}/{name}")) % count as u64) as usize)
    }

    /// How many different draws there are.
    pub fn combinations(&self) -> usize {
        self.0.values().fold(1, |product, values| product.saturating_mul(values.len()))
    }

    /// Every draw if there are at most `limit`, or else that many: first some that between them use
    /// as many values as they can, then those of the lowest seeds.
    pub fn sample(&self, exercise: &str, limit: usize) -> Vec<Draw> {
        if self.combinations() <= limit {
            return (0..self.combinations()).map(|index| self.nth(index)).collect();
        }
        let longest = self.0.values().map(Vec::len).max().unwrap_or(1);
        let covering = (0..longest).map(|index| self.pick(|_, count| index % count));
        covering.chain((0..).map(|seed| self.draw(exercise, seed))).take(limit).collect()
    }

    fn nth(&self, mut index: usize) -> Draw {
        self.pick(|_, count| {
            let digit = index % count;
            index /= count;
            digit
        })
    }

    fn pick(&self, mut choose: impl FnMut(&str, usize) -> usize) -> Draw {
        let pick = |(name, values): (&String, &Vec<String>)| {
            (name.clone(), values[choose(name, values.len())].clone())
        };
        Draw(self.0.iter().map(pick).collect())
    }
}

/// A number that is as good as random, and always the same for the same text.
pub fn lot(text: &str) -> u64 {
    Sha256::digest(text)[..8].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

/// Matches `{{name}}`.
pub fn placeholder() -> &'static Regex {
    pattern!(r"\{\{ *([A-Za-z_][A-Za-z0-9_-]*) *\}\}")
}

impl Draw {
    /// With the values of an earlier draw, for the parameters that it had too.
    pub fn keeping(mut self, earlier: Option<&Draw>) -> Draw {
        for (name, value) in &mut self.0 {
            if let Some(kept) = earlier.and_then(|earlier| earlier.0.get(name)) {
                value.clone_from(kept);
            }
        }
        self
    }

    /// Fills in the parameters. Other double braces are C's own, and stay.
    pub fn fill(&self, template: &str) -> String {
        let value = |found: &Captures| self.0.get(&found[1]).map_or(&found[0], |v| v).to_owned();
        placeholder().replace_all(template, value).into_owned()
    }

    /// `n = 500, type = int`, or `None` for an exercise without parameters.
    pub fn describe(&self) -> Option<String> {
        let pairs = self.0.iter().map(|(name, value)| format!("{name} = {value}"));
        pairs.reduce(|list, pair| format!("{list}, {pair}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parameters(lists: &[(&str, &[&str])]) -> Parameters {
        let owned = |values: &[&str]| values.iter().map(ToString::to_string).collect();
        Parameters(lists.iter().map(|(name, values)| (name.to_string(), owned(values))).collect())
    }

    #[test]
    fn the_draw_is_the_same_in_every_release() {
        let digits = parameters(&[("n", &["0", "1", "2", "3", "4", "5", "6"])]);
        let drawn: String = (0..8).map(|seed| digits.draw("loop", seed).fill("{{n}}")).collect();
        assert_eq!(drawn, "15402546");
    }

    #[test]
    fn braces_of_c_are_left_alone() {
        let draw = parameters(&[("n", &["7"])]).nth(0);
        assert_eq!(draw.fill("{{0}} {{1, 2}} {{x}} {{{n}}} {{ n }}"), "{{0}} {{1, 2}} {{x}} {7} 7");
    }

    #[test]
    fn a_small_exercise_is_sampled_in_full() {
        let draws = parameters(&[("a", &["1", "2"]), ("b", &["x", "y"])]).sample("e", 32);
        let filled: Vec<_> = draws.iter().map(|draw| draw.fill("{{a}}{{b}}")).collect();
        assert_eq!(filled, ["1x", "2x", "1y", "2y"]);
    }
}
