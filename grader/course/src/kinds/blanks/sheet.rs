//! The measured values of a question's blanks, and the judging of what is put in them.

use super::template::{Blank, Piece, Template};
use crate::bench::Run;
use crate::grade::assembly::Assembly;
use crate::grade::{Judgement, Value};
use crate::question::{Key, filled_blanks, letter};
use crate::text::counted;
use base::measurement::FunctionFacts;
use std::sync::Arc;

pub struct AnswerSheet {
    template: Arc<Template>,
    /// One for each blank.
    measured: Vec<Measured>,
}

struct Measured {
    value: Value,
    /// For an instruction, the function that it is in.
    function: Option<FunctionFacts>,
    text: String,
}

impl AnswerSheet {
    /// There is a run for each of the template's builds. `value` gives a blank's, where it is no instruction.
    pub fn new(
        template: &Arc<Template>,
        runs: &[&Run],
        value: impl Fn(&Blank) -> Result<Value, String>,
    ) -> Result<AnswerSheet, String> {
        let measure = |blank: &Blank| {
            let Some((name, index)) = blank.listed_function().zip(blank.instruction) else {
                let value = value(blank)?;
                let text = value.to_string();
                if text.contains(['\n', '\t', ';', '|']) {
                    return Err(format!(
                        "`{}` does not fit a blank, which takes one line without `;` or `|`",
                        blank.fact
                    ));
                }
                return Ok(Measured { value, function: None, text });
            };
            let run = runs[blank.build];
            let (value, function) =
                (Value::of(&blank.fact, run)?, &run.measurement.functions[name]);
            let too_few = || {
                format!("`{name}` has only {}", counted(function.instructions.len(), "instruction"))
            };
            let text = function.instructions.get(index).ok_or_else(too_few)?.clone();
            Ok(Measured { value, function: Some(function.clone()), text })
        };
        let measured = template.blanks.iter().map(measure).collect::<Result<_, _>>()?;
        Ok(AnswerSheet { template: template.clone(), measured })
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.measured.iter().map(|it| it.text.as_str())
    }

    /// What is put in each blank, unless something there cannot be read.
    pub fn read(&self, answer: &str) -> Result<Vec<String>, String> {
        let given = filled_blanks(self.measured.len(), answer)?;
        for (index, (text, measured)) in
            given.iter().zip(&self.measured).enumerate().filter(|it| !it.1.0.is_empty())
        {
            let flaw = match &measured.value {
                Value::Code(_) => Assembly::flaw_of_one(text),
                value if let Judgement::Invalid(why) = value.judge(text) => Some(why),
                _ => None,
            };
            if let Some(why) = flaw {
                return Err(format!("Blank {}: {why}", letter(index)));
            }
        }
        Ok(given)
    }

    /// Whether each is right.
    pub fn marks(&self, given: &[String]) -> Vec<bool> {
        let is_right = |(text, it): (&String, &Measured)| {
            !text.is_empty() && it.value.judge(text) == Judgement::Correct
        };
        let mut marks: Vec<bool> = given
            .iter()
            .zip(&self.measured)
            .map(|it| it.1.function.is_none() && is_right(it))
            .collect();
        for piece in &self.template.pieces {
            let Piece::Listing(blanks) = piece else { continue };
            // Instructions may be right only together, as when two have changed places.
            let are_all_right = self.completes(blanks.clone(), given);
            for index in blanks.clone() {
                marks[index] = are_all_right || self.completes(index..index + 1, given);
            }
        }
        marks
    }

    /// Whether the function is right with what is given for these of its blanks, and its own instructions elsewhere.
    fn completes(&self, blanks: std::ops::Range<usize>, given: &[String]) -> bool {
        let Measured { value: Value::Code(code), function: Some(function), .. } =
            &self.measured[blanks.start]
        else {
            return false;
        };
        let replacements = blanks.map(|it| {
            Some((self.template.blanks[it].instruction?, given[it].as_str()))
                .filter(|it| !it.1.is_empty())
        });
        replacements.collect::<Option<Vec<_>>>().is_some_and(|it| code.allows(function, &it))
    }
}

impl Key for AnswerSheet {
    fn judge(&self, answer: &str) -> Judgement {
        self.read(answer).map_or_else(Judgement::Invalid, |given| {
            Judgement::of(!self.marks(&given).contains(&false))
        })
    }

    fn text(&self) -> String {
        self.texts().collect::<Vec<_>>().join("; ")
    }
}
