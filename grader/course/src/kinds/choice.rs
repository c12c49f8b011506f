//! Choices: the answer is one or more of some options, which a measurement may decide between.

use super::Keys;
use crate::bench::Run;
use crate::diagnosis;
use crate::fact::{Condition, Fact, Relation};
use crate::format::Fault;
use crate::format::values::{Scalar, Text, scalar};
use crate::grade::{Graded, Judgement, Value};
use crate::peers::PeerRun;
use crate::question::{
    AnswerField, Comparison, Filler, Key, Posed, QuestionKind, ValidAnswer, Validation, letter,
    letters, picks,
};
use crate::text::excerpt;
use anyhow::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;
use toml::Spanned;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct ChoiceKeys {
    /// The fact to predict, such as `fill.loads[*step]`.
    #[schemars(with = "Option<String>")]
    measure: Option<Text>,
    /// Makes a choice question.
    #[schemars(with = "Option<Vec<AnyOption>>")]
    options: Spanned<Vec<Spanned<toml::Value>>>,
    /// Whether more than one option may be right.
    #[serde(default)]
    several: bool,
}

/// An option written as a table. One written as a string has only its text.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OptionEntry {
    /// Markdown.
    text: String,
    /// The condition under which it is right.
    when: Option<String>,
    /// Right, whatever is measured.
    #[serde(default)]
    correct: bool,
    /// For a learner who picks it wrongly.
    why: Option<String>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes a key that is read as any TOML value")]
enum AnyOption {
    Text(Scalar),
    Table(OptionEntry),
}

impl Keys for ChoiceKeys {
    fn fill(&self, filler: &Filler, _: Range<usize>) -> Result<Arc<dyn QuestionKind>, Fault> {
        let fact = self.measure.as_ref().map(|text| filler.parse(text)).transpose()?;
        if !(2..=26).contains(&self.options.get_ref().len()) {
            return Err(filler.fault(self.options.span(), "give from 2 to 26 options"));
        }
        let options = self.options.get_ref().iter().map(|each| option(each, fact.as_ref(), filler));
        Ok(Arc::new(Choice::new(options.collect::<Result<_, _>>()?, self.several)))
    }

    fn span(&self) -> Option<Range<usize>> {
        self.measure.as_ref().map(Spanned::span)
    }
}

fn option(
    value: &Spanned<toml::Value>,
    measured: Option<&Fact>,
    filler: &Filler,
) -> Result<Alternative, Fault> {
    let entry: OptionEntry = match scalar(value.get_ref()) {
        Some(text) => OptionEntry { text, ..OptionEntry::default() },
        None => (value.get_ref().clone().try_into())
            .map_err(|error: toml::de::Error| filler.fault(value.span(), error.message()))?,
    };
    let spanned = |text: String| Spanned::new(value.span(), text);
    let text = filler.text(&spanned(entry.text))?;
    let truth = match (entry.when, entry.correct, measured) {
        (Some(condition), false, _) => Truth::Measured(filler.parse(&spanned(condition))?),
        (None, correct, None) => Truth::Stated(correct),
        (None, false, Some(fact)) => Truth::Measured(Condition {
            fact: fact.clone(),
            relation: Relation::Equal,
            value: text.clone(),
            text: format!("{fact} == {text}"),
        }),
        _ => return Err(filler.fault(value.span(), "a measured option cannot say `correct`")),
    };
    Ok(Alternative { text, truth, why: filler.optional(&entry.why.map(spanned))? })
}

#[derive(Clone, Debug)]
pub struct Alternative {
    pub text: String,
    pub truth: Truth,
    /// For a learner who picks it wrongly.
    pub why: Option<String>,
}

/// What makes an option right.
#[derive(Clone, Debug)]
pub enum Truth {
    Stated(bool),
    Measured(Condition),
}

#[derive(Clone, Debug)]
pub struct Choice {
    options: Vec<Alternative>,
    /// Those of the options.
    texts: Vec<String>,
    several: bool,
}

impl Choice {
    pub fn new(options: Vec<Alternative>, several: bool) -> Choice {
        Choice {
            texts: options.iter().map(|option| option.text.clone()).collect(),
            options,
            several,
        }
    }

    fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.options.iter().filter_map(|option| match &option.truth {
            Truth::Measured(condition) => Some(condition),
            Truth::Stated(_) => None,
        })
    }

    /// The options that `text` names, or why it is no answer.
    fn picked(&self, text: &str) -> Result<BTreeSet<usize>, String> {
        let Some(picked) = picks(&self.texts, text) else {
            let (text, last) = (excerpt(text.trim()), letter(self.options.len() - 1));
            let problem = if text.is_empty() {
                "Nothing is chosen".into()
            } else {
                format!("`{text}` names no option")
            };
            return Err(format!("{problem}. Choose from a to {last}."));
        };
        if picked.len() > 1 && !self.several {
            return Err("Choose one option.".into());
        }
        Ok(picked)
    }

    /// The options that are right if the facts have these values.
    fn true_options(
        &self,
        value: impl Fn(&Fact) -> Result<Value, String>,
    ) -> Result<BTreeSet<usize>, String> {
        let mut right = BTreeSet::new();
        for (index, option) in self.options.iter().enumerate() {
            let is_right = match &option.truth {
                Truth::Stated(is_right) => *is_right,
                Truth::Measured(condition) => value(&condition.fact)?.meets(condition)?,
            };
            right.extend(is_right.then_some(index));
        }
        Ok(right)
    }

    pub fn right_options(&self, run: &Run) -> Result<RightOptions, String> {
        let right = self.true_options(|fact| Value::of(fact, run))?;
        let key = RightOptions { choice: self.clone(), right };
        match key.right.len() {
            0 => Err("no option is right".into()),
            2.. if !self.several => {
                Err(format!("options {} are all right, but `several` is not set", key.text()))
            }
            _ => Ok(key),
        }
    }
}

impl QuestionKind for Choice {
    fn name(&self) -> &'static str {
        "choice"
    }

    fn field(&self) -> AnswerField<'_> {
        AnswerField::Options { texts: &self.texts, several: self.several }
    }

    fn instructions(&self) -> &'static str {
        if self.several { "Choose all that apply" } else { "Choose one" }
    }

    fn facts(&self) -> Vec<&Fact> {
        self.conditions().map(|condition| &condition.fact).collect()
    }

    fn validate<'a>(&'a self, posed: Posed<'a>, text: &str) -> Result<Validation<'a>> {
        Ok(match self.picked(text) {
            Ok(picked) => Validation::Valid(Box::new(Chosen {
                posed,
                choice: self,
                picked,
                text: text.into(),
            })),
            Err(why) => Validation::Invalid(Graded::invalid(why)),
        })
    }

    fn key(&self, _: Posed, run: &Run) -> Result<Box<dyn Key>> {
        Ok(Box::new(self.right_options(run).map_err(anyhow::Error::msg)?))
    }

    fn share_under(&self, peer: &[PeerRun], answer: &str) -> f64 {
        match (self.picked(answer), self.true_options(|fact| peer[0].value(fact))) {
            (Ok(picked), Ok(right)) if !self.several => f64::from(picked.is_subset(&right)),
            (Ok(picked), Ok(right)) if !right.is_empty() => {
                RightOptions { choice: self.clone(), right }.share(&picked)
            }
            _ => 0.0,
        }
    }

    fn prepare(&self, posed: Posed) -> Result<()> {
        diagnosis::prepare(posed)
    }

    fn comparisons(&self, posed: Posed) -> Vec<Comparison> {
        vec![Comparison::of_conditions(posed.job(), self.conditions())]
    }
}

struct Chosen<'a> {
    posed: Posed<'a>,
    choice: &'a Choice,
    picked: BTreeSet<usize>,
    text: String,
}

impl ValidAnswer for Chosen<'_> {
    fn judge(&self) -> Result<Graded> {
        let run = self.posed.measured()?;
        let key = self.choice.right_options(&run).map_err(Error::msg)?;
        let graded = self.posed.evidenced(key.judge_picks(&self.picked), &run);
        Ok(Graded { partial_credit: key.share(&self.picked), ..graded })
    }

    fn diagnose(&self, graded: Graded) -> Result<Graded> {
        diagnosis::add_to(graded, || {
            diagnosis::belief(self.posed, &*self.posed.measured()?, &self.text, "That")
        })
    }
}

pub struct RightOptions {
    choice: Choice,
    right: BTreeSet<usize>,
}

impl RightOptions {
    fn judge_picks(&self, picked: &BTreeSet<usize>) -> Judgement {
        if *picked == self.right {
            return Judgement::Correct;
        }
        let why = picked
            .difference(&self.right)
            .find_map(|&index| self.choice.options[index].why.clone());
        let partly = picked.is_subset(&self.right).then(|| "That is not all of them.".to_owned());
        Judgement::Incorrect(why.or(partly))
    }

    /// The share of the right options that were picked, less that of the wrong ones, so that picking
    /// them all earns nothing.
    fn share(&self, picked: &BTreeSet<usize>) -> f64 {
        let hits = picked.intersection(&self.right).count();
        let (misses, wrong) = (picked.len() - hits, self.choice.options.len() - self.right.len());
        (hits as f64 / self.right.len() as f64 - misses as f64 / wrong.max(1) as f64).max(0.0)
    }
}

impl Key for RightOptions {
    fn judge(&self, answer: &str) -> Judgement {
        self.choice
            .picked(answer)
            .map_or_else(Judgement::Invalid, |picked| self.judge_picks(&picked))
    }

    fn text(&self) -> String {
        letters(self.right.iter().copied())
    }
}
