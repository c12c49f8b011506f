//! `exercise.toml` as its author wrote it, before any parameter is filled in. The comments on the keys
//! are also its JSON Schema's.

use super::schema::{AnyOption, Scalar, Scalars};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::{Spanned, Value};

pub type Text = Spanned<String>;

/// An exercise of an asif course.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "asif exercise")]
pub struct ExerciseFile {
    /// The version of this format: 1.
    #[serde(rename = "version")]
    _version: Option<i64>,
    /// Letters, digits, `-`, `_` and `.`. Progress is kept under it.
    #[schemars(with = "String")]
    pub id: Text,
    /// Plain text.
    pub title: String,
    /// Markdown, shown above the source.
    #[schemars(with = "Option<String>")]
    pub intro: Option<Text>,
    /// Compiler flags. The default is `-O0`.
    #[schemars(with = "Option<String>")]
    pub flags: Option<Text>,
    /// Seconds that the program may run. The default is 3.
    #[schemars(with = "Option<f64>")]
    pub timeout: Option<Spanned<f64>>,
    /// The kind of undefined behaviour that it has on purpose, or a list of kinds.
    #[schemars(with = "Option<Scalars>")]
    pub undefined: Option<Spanned<Value>>,
    /// Lists of values, of which each learner draws one. `{{name}}` stands for it.
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<BTreeMap<String, Vec<Scalar>>>")]
    pub parameters: BTreeMap<String, Spanned<Vec<Value>>>,
    #[serde(default)]
    pub questions: Vec<QuestionEntry>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct QuestionEntry {
    /// Its name within the exercise.
    #[schemars(with = "String")]
    pub id: Text,
    /// Markdown.
    #[schemars(with = "String")]
    pub ask: Text,
    /// Replaces the exercise's flags.
    #[schemars(with = "Option<String>")]
    pub flags: Option<Text>,
    /// The default is 1.
    #[schemars(with = "Option<f64>")]
    pub points: Option<Points>,
    /// Given one at a time, and never in a quiz.
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<Vec<String>>")]
    pub hints: Vec<Text>,
    /// Markdown, shown once the question is settled.
    #[schemars(with = "Option<String>")]
    pub explain: Option<Text>,
    /// `asif lab check` fails unless this would be graded correct.
    #[schemars(with = "Option<Scalars>")]
    pub expect: Option<Spanned<Value>>,
    /// The fact to predict, such as `fill.loads[*step]`.
    #[schemars(with = "Option<String>")]
    pub measure: Option<Text>,
    /// Makes a choice question.
    #[schemars(with = "Option<Vec<AnyOption>>")]
    pub options: Option<Spanned<Vec<Spanned<Value>>>>,
    /// Whether more than one option may be right.
    #[serde(default)]
    pub several: bool,
    /// Makes a rewrite question: conditions such as `fill.loads <= 1`.
    #[schemars(with = "Option<Vec<String>>")]
    pub require: Option<Vec<Text>>,
    /// For a rewrite, what it may not use: a name, keyword, operator or attribute, `loop` or `branch`.
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<Vec<String>>")]
    pub forbid: Vec<Text>,
    /// For a rewrite, what it must use, written as in `forbid`.
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<Vec<String>>")]
    pub must_use: Vec<Text>,
    /// For a rewrite, the structs, functions and globals whose types it may not change.
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<Vec<String>>")]
    pub keep: Vec<Text>,
    /// For a rewrite, a file that passes.
    #[schemars(with = "Option<String>")]
    pub solution: Option<Text>,
    /// For a rewrite, a second driver that is never shown.
    #[schemars(with = "Option<String>")]
    pub hidden: Option<Text>,
    /// Makes a witness question: a driver with `{{call}}` where the answer goes.
    #[schemars(with = "Option<String>")]
    pub witness: Option<Text>,
    /// For a witness, the other build's flags. The default is `-O0`.
    #[schemars(with = "Option<String>")]
    pub against: Option<Text>,
    /// For a witness, one call that works.
    #[schemars(with = "Option<String>")]
    pub call: Option<Text>,
}

/// An option written as a table. One written as a string has only its text.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OptionEntry {
    /// Markdown.
    pub text: String,
    /// The condition under which it is right.
    pub when: Option<String>,
    /// Right, whatever is measured.
    #[serde(default)]
    pub correct: bool,
    /// For a learner who picks it wrongly.
    pub why: Option<String>,
}

/// What a question is worth.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Points(pub f64);

impl TryFrom<f64> for Points {
    type Error = &'static str;

    fn try_from(points: f64) -> Result<Points, Self::Error> {
        let is_sound = points.is_finite() && points >= 0.0;
        is_sound.then_some(Points(points)).ok_or("points are a number, zero or more")
    }
}

/// A single value as it would be written in a source or an answer.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Integer(_) | Value::Float(_) | Value::Boolean(_) => Some(value.to_string()),
        _ => None,
    }
}
