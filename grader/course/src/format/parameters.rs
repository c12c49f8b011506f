//! The values that make one learner's exercise differ from another's.

use super::values::scalar;
use super::{Document, Fault};
use crate::text::{pattern, suggest};
use asm::formula;
use litemap::LiteMap;
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::sync::Arc;
use toml::{Spanned, Value};

#[derive(Debug, Default)]
pub struct Parameters {
    /// The rows of which each learner draws one. A plain list's rows have one value, under the list's
    /// own name. No list is empty, and all its rows have the same names.
    lists: BTreeMap<String, Vec<Draw>>,
    /// Each with its formula, after those that the formula names.
    derived: Vec<(String, Spanned<String>)>,
}

/// One value for each parameter. A class holds many of these, and a tree would take five times the room.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Draw(Arc<LiteMap<String, String>>);

impl Parameters {
    /// From the table `[parameters]`.
    pub fn read(
        document: &Document,
        table: &BTreeMap<String, Spanned<Value>>,
    ) -> Result<Parameters, Fault> {
        let (mut parameters, mut formulas) = (Parameters::default(), Vec::new());
        for (name, entry) in table {
            if let Value::String(formula) = entry.get_ref() {
                formulas.push((name.clone(), Spanned::new(entry.span(), formula.clone())));
                continue;
            }
            let rows =
                rows(name, entry.get_ref()).map_err(|why| document.fault(entry.span(), &why))?;
            let is_taken =
                |it: &&String| *it != name && table.contains_key(*it) || parameters.has(it);
            if let Some(twin) = rows[0].0.keys().find(is_taken) {
                return Err(
                    document.fault(entry.span(), &format!("two parameters are called `{twin}`"))
                );
            }
            parameters.lists.insert(name.clone(), rows);
        }
        while let Some((_, stuck)) = formulas.first().cloned() {
            let unknown = |formula: &str| {
                formula::names(formula).find(|it| !parameters.has(it)).map(str::to_owned)
            };
            let Some(ready) = formulas.iter().position(|it| unknown(it.1.get_ref()).is_none())
            else {
                let name = unknown(stuck.get_ref()).unwrap_or_default();
                let why = if formulas.iter().any(|it| it.0 == name) {
                    format!(
                        "`{name}` cannot be worked out: its formula is wrong, or depends on itself"
                    )
                } else {
                    format!(
                        "a string here is a formula, and `{name}` is no parameter{}",
                        suggest(&name, parameters.names())
                    )
                };
                return Err(document.fault(stuck.span(), &why));
            };
            parameters.derived.push(formulas.remove(ready));
        }
        Ok(parameters)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        let drawn = self.lists.values().flat_map(|rows| rows[0].0.keys());
        drawn.chain(self.derived.iter().map(|it| &it.0))
    }

    fn has(&self, name: &str) -> bool {
        self.names().any(|it| it == name)
    }

    /// Adds the parameters that are derived from those of `draw`.
    pub fn complete(&self, document: &Document, draw: &Draw) -> Result<Draw, Fault> {
        let mut whole = draw.clone();
        for (name, formula) in &self.derived {
            let value =
                formula::evaluate(formula.get_ref(), |it| whole.0.get(it).map(String::as_str))
                    .map_err(|why| {
                        let when =
                            draw.describe().map(|it| format!("with {it}, ")).unwrap_or_default();
                        document.fault(formula.span(), &format!("{when}{why}"))
                    })?;
            Arc::make_mut(&mut whole.0).insert(name.clone(), value.to_string());
        }
        Ok(whole)
    }

    /// `draw` with the values of an earlier one. A name that a row has gained since comes from that row.
    pub fn keeping(&self, mut draw: Draw, earlier: Option<&Draw>) -> Draw {
        let Some(earlier) = earlier else { return draw };
        for rows in
            self.lists.values().filter(|rows| rows[0].0.keys().any(|it| earlier.0.contains_key(it)))
        {
            let same = rows.iter().find(|&row| row.clone().keeping(Some(earlier)) == *row);
            Arc::make_mut(&mut draw.0).extend(same.into_iter().flat_map(Draw::pairs));
        }
        draw.keeping(Some(earlier))
    }

    /// Recorded attempts name only their seed, so this algorithm must never change. Each parameter is
    /// drawn on its own, so that adding one leaves the others as they were.
    pub fn draw(&self, exercise: &str, seed: u64) -> Draw {
        self.pick(|name, count| (lot(&format!("{seed}/{exercise}/{name}")) % count as u64) as usize)
    }

    /// How many different draws there are.
    pub fn combinations(&self) -> usize {
        self.lists.values().fold(1, |product, values| product.saturating_mul(values.len()))
    }

    /// Every draw if there are at most `limit`, or else that many: first some that between them use
    /// as many values as they can, then those of the lowest seeds.
    pub fn sample(&self, exercise: &str, limit: usize) -> Vec<Draw> {
        if self.combinations() <= limit {
            return (0..self.combinations()).map(|index| self.nth(index)).collect();
        }
        let longest = self.lists.values().map(Vec::len).max().unwrap_or(1);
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
        let pick = |(name, rows): (&String, &Vec<Draw>)| rows[choose(name, rows.len())].pairs();
        Draw(Arc::new(self.lists.iter().flat_map(pick).collect()))
    }
}

fn rows(name: &str, list: &Value) -> Result<Vec<Draw>, String> {
    let row = |value: &Value| match value {
        Value::Table(table) => {
            table.iter().map(|(key, value)| Some((key.clone(), scalar(value)?))).collect()
        }
        single => Some(LiteMap::from_iter([(name.to_owned(), scalar(single)?)])),
    };
    let rows: Option<Vec<_>> = list
        .as_array()
        .and_then(|it| it.iter().map(|value| row(value).map(Arc::new).map(Draw)).collect());
    let Some(rows) = rows.filter(|it| !it.is_empty()) else {
        return Err(format!(
            "the parameter `{name}` needs a list of one or more numbers or strings, a list of tables of them, or a formula"
        ));
    };
    if rows.iter().any(|row| !row.0.keys().eq(rows[0].0.keys())) {
        return Err(format!("each row of `{name}` needs the same names"));
    }
    Ok(rows)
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
    fn pairs(&self) -> LiteMap<String, String> {
        LiteMap::clone(&self.0)
    }

    /// With the values of an earlier draw, for the parameters that it had too.
    pub fn keeping(mut self, earlier: Option<&Draw>) -> Draw {
        for (name, value) in Arc::make_mut(&mut self.0).iter_mut() {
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
        let list = |(name, values): &(&str, &[&str])| {
            (name.to_string(), rows(name, &values.to_vec().into()).unwrap())
        };
        Parameters { lists: lists.iter().map(list).collect(), derived: Vec::new() }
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
