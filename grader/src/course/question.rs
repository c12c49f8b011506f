//! A question as one learner meets it.

use super::{Condition, Fact, fact::AliasAspect, fact::Metric};
use asif_jit::Flags;
use std::ops::Range;
use toml::Spanned;

#[derive(Clone, Debug)]
pub struct Question {
    pub id: String,
    pub ask: String,
    pub kind: Kind,
    pub flags: Flags,
    /// The flags as the author spelled them.
    pub flags_text: String,
    pub points: f64,
    pub hints: Vec<String>,
    pub explanation: Option<String>,
    /// An answer that the author believes to be correct. It never grades a learner.
    pub expect: Option<Spanned<String>>,
    /// The part of `exercise.toml` to blame when the answer cannot be measured.
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Prediction(Fact),
    Choice {
        options: Vec<Choice>,
        several: bool,
    },
    /// Asks for a new subject that meets these conditions.
    Rewrite(Vec<Condition>),
}

#[derive(Clone, Debug)]
pub struct Choice {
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

impl Choice {
    /// The letter of the option at `index`.
    pub fn letter(index: usize) -> char {
        ('a'..='z').nth(index).unwrap_or('?')
    }
}

impl Question {
    pub fn is_graded(&self) -> bool {
        !matches!(self.kind, Kind::Rewrite(_))
    }

    /// The facts that the answer rests on.
    pub fn facts(&self) -> Vec<&Fact> {
        match &self.kind {
            Kind::Prediction(fact) => vec![fact],
            Kind::Rewrite(conditions) => conditions.iter().map(|each| &each.fact).collect(),
            Kind::Choice { options, .. } => options
                .iter()
                .filter_map(|option| match &option.truth {
                    Truth::Measured(condition) => Some(&condition.fact),
                    Truth::Stated(_) => None,
                })
                .collect(),
        }
    }

    /// What form the answer takes, for someone about to give it.
    pub fn answer_form(&self) -> &'static str {
        match &self.kind {
            Kind::Prediction(Fact::Stdout) => "The text that is printed, or “nothing”",
            Kind::Prediction(Fact::Status) => "exited, signal, timeout, limit or compile-error",
            Kind::Prediction(Fact::Function(_, Metric::Asm)) => {
                "Instructions in AT&T or Intel syntax, with ; between them"
            }
            Kind::Prediction(Fact::Function(_, Metric::Location(_))) => {
                "stack, register, constant or optimized-out"
            }
            Kind::Prediction(Fact::Function(_, Metric::Alias(.., AliasAspect::Verdict))) => {
                "no, may, partial or must"
            }
            Kind::Prediction(Fact::Function(_, Metric::Alias(..))) => {
                "The name of the rule, such as different-types"
            }
            Kind::Prediction(_) => "A number",
            Kind::Choice { several: false, .. } => "Choose one",
            Kind::Choice { several: true, .. } => "Choose all that apply",
            Kind::Rewrite(_) => "Rewrite questions are not graded by this version of asif",
        }
    }
}
