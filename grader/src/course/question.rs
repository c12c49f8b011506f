//! A question as one learner meets it.

use super::fact::StaticAspect;
use super::{Condition, Construct, Fact, fact::AliasAspect, fact::Metric};
use asif_jit::{Flags, Source};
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
    Choice { options: Vec<Choice>, several: bool },
    Rewrite(Rewrite),
    Witness(Box<Witness>),
}

/// Asks for a new subject that behaves like the old one and meets some conditions.
#[derive(Clone, Debug)]
pub struct Rewrite {
    pub conditions: Vec<Condition>,
    pub forbidden: Vec<Construct>,
    pub demanded: Vec<Construct>,
    /// The structs, functions and globals whose types must stay.
    pub kept: Vec<String>,
    /// One answer that passes, under the subject's name.
    pub solution: Option<Source>,
    /// A second driver. Nothing of it, or of what it prints, may reach a learner.
    pub hidden: Option<Source>,
}

impl Rewrite {
    /// Each thing that an answer must do, in Markdown.
    pub fn requirements(&self) -> Vec<String> {
        let mut all: Vec<_> = self.conditions.iter().map(|it| format!("`{}`", it.text)).collect();
        all.extend(self.demanded.iter().map(|it| format!("use {it}")));
        all.extend(self.forbidden.iter().map(|it| format!("do without {it}")));
        all.extend(self.kept.iter().map(|name| format!("keep the types in `{name}`")));
        all
    }
}

/// Asks for a call that makes the question's build and another behave differently.
#[derive(Clone, Debug)]
pub struct Witness {
    /// A driver with [`Witness::GAP`] where the call goes.
    pub harness: Source,
    /// The other build's flags, and their spelling.
    pub against: (Flags, String),
    /// One call that works.
    pub call: String,
}

impl Witness {
    pub const GAP: &str = "{{call}}";

    pub fn driver(&self, call: &str) -> Source {
        Source::new(&self.harness.name, self.harness.text.replace(Witness::GAP, call))
    }

    /// The harness as the learner sees it.
    pub fn blank(&self) -> Source {
        self.driver("/* your call */")
    }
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
    /// Whether the answer is code to be run, and not a claim to be checked.
    pub fn is_task(&self) -> bool {
        matches!(self.kind, Kind::Rewrite(_) | Kind::Witness(_))
    }

    pub fn is_rewrite(&self) -> bool {
        matches!(self.kind, Kind::Rewrite(_))
    }

    /// The function whose instructions are the answer.
    pub fn asks_for_code(&self) -> Option<&str> {
        self.facts().into_iter().filter(|_| !self.is_task()).find_map(|fact| match fact {
            Fact::Function(name, Metric::Asm) => Some(name.as_str()),
            _ => None,
        })
    }

    /// Whether it is a prediction whose answer may take several lines.
    pub fn predicts_lines(&self) -> bool {
        matches!(self.kind, Kind::Prediction(Fact::Stdout | Fact::Function(_, Metric::Asm)))
    }

    /// The facts that the answer rests on.
    pub fn facts(&self) -> Vec<&Fact> {
        match &self.kind {
            Kind::Prediction(fact) => vec![fact],
            _ => self.conditions().into_iter().map(|condition| &condition.fact).collect(),
        }
    }

    /// What a rewrite must meet, or what makes options right.
    pub fn conditions(&self) -> Vec<&Condition> {
        match &self.kind {
            Kind::Prediction(_) | Kind::Witness(_) => Vec::new(),
            Kind::Rewrite(task) => task.conditions.iter().collect(),
            Kind::Choice { options, .. } => options
                .iter()
                .filter_map(|option| match &option.truth {
                    Truth::Measured(condition) => Some(condition),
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
            Kind::Prediction(Fact::Static(_, StaticAspect::Section)) => {
                ".data, .bss, .rodata or none"
            }
            Kind::Prediction(Fact::Static(_, StaticAspect::Guard)) => "yes or no",
            Kind::Prediction(Fact::Static(_, StaticAspect::Bytes)) => {
                "Bytes in hexadecimal, such as 2a 00"
            }
            Kind::Prediction(Fact::Undefined) => "A kind, such as out-of-bounds, or “none”",
            Kind::Prediction(_) => "A number",
            Kind::Choice { several: false, .. } => "Choose one",
            Kind::Choice { several: true, .. } => "Choose all that apply",
            Kind::Rewrite(_) => "The whole file, which must still do what it was written to do",
            Kind::Witness(_) => "One call, to take the place of “your call”",
        }
    }
}
