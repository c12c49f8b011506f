//! `exercise.toml` as its author wrote it, before any parameter is filled in. The comments on the keys
//! are also its JSON Schema's.

use super::values::{Points, Scalar, Scalars, Text};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::{Spanned, Value};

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
    /// More files to compile, each on its own, beside the subject and the driver.
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<Vec<String>>")]
    pub sources: Vec<Text>,
    /// Lists of values or of tables, of which each learner draws one, and formulas over them. `{{name}}` stands for a value.
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<BTreeMap<String, AnyParameter>>")]
    pub parameters: BTreeMap<String, Spanned<Value>>,
    #[serde(default)]
    pub questions: Vec<QuestionEntry>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes a key that is read as any TOML value")]
enum AnyParameter {
    Values(Vec<Scalar>),
    Rows(Vec<BTreeMap<String, Scalar>>),
    Formula(String),
}

// The keys of every question. Its kind reads the others.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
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
}
