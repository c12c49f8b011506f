//! Predictions: the answer is the value of one measured fact.

mod slips;

use super::Keys;
use crate::bench::Run;
use crate::diagnosis;
use crate::fact::{AliasAspect, Fact, Metric, StaticAspect};
use crate::format::Fault;
use crate::format::values::Text;
use crate::grade::assembly::Assembly;
use crate::grade::evidence::words;
use crate::grade::{Exhibit, Graded, Judgement, Row, Value};
use crate::peers::PeerRun;
use crate::question::{
    AnswerField, Comparison, Filler, Key, Posed, QuestionKind, ValidAnswer, Validation,
};
use crate::text::{excerpt, pattern};
use anyhow::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use std::ops::Range;
use std::sync::Arc;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct PredictionKeys {
    /// The fact to predict, such as `fill.loads[*step]`.
    #[schemars(with = "Option<String>")]
    measure: Text,
    /// For `F.asm`: only the emitted instructions are right, and not others that do the same.
    #[serde(default)]
    exact: bool,
}

impl Keys for PredictionKeys {
    fn fill(&self, filler: &Filler, _: Range<usize>) -> Result<Arc<dyn QuestionKind>, Fault> {
        let fact = filler.parse(&self.measure)?;
        if self.exact && !matches!(fact, Fact::Function(_, Metric::Asm)) {
            return Err(
                filler.fault(self.measure.span(), "`exact` is for a question about `F.asm`")
            );
        }
        Ok(Arc::new(Prediction { fact, is_exact: self.exact }))
    }

    fn span(&self) -> Option<Range<usize>> {
        Some(self.measure.span())
    }
}

#[derive(Debug)]
struct Prediction {
    fact: Fact,
    is_exact: bool,
}

impl QuestionKind for Prediction {
    fn name(&self) -> &'static str {
        "prediction"
    }

    fn field(&self) -> AnswerField<'_> {
        match self.fact {
            Fact::Stdout | Fact::Function(_, Metric::Asm) => AnswerField::Lines,
            _ => AnswerField::Line,
        }
    }

    fn instructions(&self) -> &'static str {
        match self.fact {
            Fact::Stdout => "The text that is printed, or “nothing”",
            Fact::Status => "exited, signal, timeout, limit or compile-error",
            Fact::Function(_, Metric::Asm) if self.is_exact => {
                "Exactly the instructions that asif emits, in AT&T or Intel syntax, with ; between them"
            }
            Fact::Function(_, Metric::Asm) => {
                "Instructions in AT&T or Intel syntax, with ; between them"
            }
            Fact::Function(_, Metric::Location(_)) => "stack, register, constant or optimized-out",
            Fact::Function(_, Metric::Alias(.., AliasAspect::Verdict)) => {
                "no, may, partial or must"
            }
            Fact::Function(_, Metric::Alias(..)) => "The name of the rule, such as different-types",
            Fact::Static(_, StaticAspect::Section) => ".data, .bss, .rodata or none",
            Fact::Static(_, StaticAspect::Guard) => "yes or no",
            Fact::Static(_, StaticAspect::Bytes) => "Bytes in hexadecimal, such as 2a 00",
            Fact::Undefined => "A kind, such as out-of-bounds, or “none”",
            _ => "A number",
        }
    }

    fn facts(&self) -> Vec<&Fact> {
        vec![&self.fact]
    }

    fn validate<'a>(&'a self, posed: Posed<'a>, text: &str) -> Result<Validation<'a>> {
        let run = posed.measured()?;
        let value = Value::of(&self.fact, &run).map_err(Error::msg)?;
        let flaw = match &value {
            // Judging would also refuse a variable that the right instructions do not name.
            Value::Code(_) => Assembly::syntax_error(text),
            _ if let Judgement::Invalid(why) = value.judge(text) => Some(why),
            _ => None,
        };
        Ok(match flaw {
            Some(why) => Validation::Invalid(Graded::invalid(why)),
            None => Validation::Valid(Box::new(Predicted {
                posed,
                prediction: self,
                value,
                run,
                text: text.into(),
            })),
        })
    }

    fn key(&self, _: Posed, run: &Run) -> Result<Box<dyn Key>> {
        Ok(Box::new(Value::of(&self.fact, run).map_err(Error::msg)?))
    }

    fn share_under(&self, peer: &[PeerRun], answer: &str) -> f64 {
        f64::from(
            peer[0].value(&self.fact).is_ok_and(|value| value.judge(answer) == Judgement::Correct),
        )
    }

    fn advice(&self, posed: Posed) -> Option<&'static str> {
        let value = Value::of(&self.fact, &*posed.measured().ok()?).ok()?;
        matches!(value, Value::Code(code) if !self.is_exact && !code.admits_others()).then_some(
            "is about code that asif cannot run in full, so only its own instructions can be right; add `exact = true` to tell learners so",
        )
    }

    fn prepare(&self, posed: Posed) -> Result<()> {
        diagnosis::prepare(posed)
    }

    fn comparisons(&self, posed: Posed) -> Vec<Comparison> {
        vec![Comparison { job: posed.job(), build: None, facts: vec![(self.fact.clone(), None)] }]
    }
}

struct Predicted<'a> {
    posed: Posed<'a>,
    prediction: &'a Prediction,
    /// What was measured, and in which run.
    value: Value,
    run: Arc<Run>,
    text: String,
}

impl ValidAnswer for Predicted<'_> {
    fn judge(&self) -> Result<Graded> {
        let judgement = self.value.judge(&self.text);
        let by_effect =
            matches!(judgement, Judgement::Incorrect(_)).then(|| self.judge_by_effect());
        Ok(by_effect.flatten().unwrap_or_else(|| self.posed.evidenced(judgement, &self.run)))
    }

    fn diagnose(&self, graded: Graded) -> Result<Graded> {
        let is_number = pattern!(r"^[\d,.]+$").is_match(self.text.trim());
        let echo = if is_number { excerpt(self.text.trim()) } else { "That".into() };
        diagnosis::add_to(graded, || {
            // No assumption of the optimizer's changes a layout.
            let belief = match self.prediction.fact {
                Fact::Layout(..) => None,
                _ => diagnosis::belief(self.posed, &self.run, &self.text, &echo)?,
            };
            Ok(belief.or_else(|| slips::find(&self.prediction.fact, &self.run, &self.text)))
        })
    }
}

impl Predicted<'_> {
    /// For instructions other than the emitted ones, if running them can tell.
    fn judge_by_effect(&self) -> Option<Graded> {
        let Prediction { fact: Fact::Function(name, _), is_exact: false } = self.prediction else {
            return None;
        };
        let Value::Code(code) = &self.value else { return None };
        let judgement = code.judge_by_effect(&self.text, &self.posed.peers_listings(name))?;
        let mut graded = self.posed.evidenced(judgement, &self.run);
        if graded.judgement == Judgement::Correct {
            let rows = code
                .beside(&self.text)
                .into_iter()
                .map(|(cells, marked)| Row { cells: cells.into(), marked });
            let title =
                "Yours does the same work as what asif emitted, in other instructions.".into();
            graded.evidence.insert(0, Exhibit::new(title, &["yours", "asif"].map(words), rows));
        }
        Some(graded)
    }
}
