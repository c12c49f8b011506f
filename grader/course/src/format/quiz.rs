//! A quiz's file as its author wrote it. The comments on the keys are also its JSON Schema's.

use super::values::{Points, Text};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::{Spanned, Value};

/// A quiz of an asif course.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "asif quiz")]
pub struct QuizFile {
    /// The version of this format: 1.
    #[serde(rename = "version")]
    _version: i64,
    /// Letters, digits, `-`, `_` and `.`. Submissions and grades are kept under it.
    #[schemars(with = "String")]
    pub id: Text,
    /// Plain text. It also names the gradebook's column.
    pub title: String,
    /// Markdown, shown before the student starts.
    pub intro: Option<String>,
    /// The time limit, from the moment a student starts.
    #[schemars(with = "Option<u32>")]
    pub minutes: Option<Spanned<u32>>,
    /// A date and time with its offset from UTC.
    #[schemars(with = "Option<String>")]
    pub opens: Option<Spanned<Value>>,
    /// A date and time with its offset from UTC.
    #[schemars(with = "Option<String>")]
    pub closes: Option<Spanned<Value>>,
    #[serde(default)]
    pub feedback: Feedback,
    /// With immediate feedback, how many answers each question takes. The default is 1.
    #[schemars(with = "Option<u32>")]
    pub attempts: Option<Spanned<u32>>,
    /// The share of a question's points, from 0 to 1, that each wrong attempt costs.
    #[schemars(with = "Option<f64>")]
    pub penalty: Option<Spanned<f64>>,
    /// Whether a question with several right options gives credit for some of them.
    #[serde(default)]
    pub partial_credit: bool,
    /// Whether an answer that is true of gcc or clang, as the exercise's record has them, earns the points.
    #[serde(default)]
    pub accept_real_compilers: bool,
    /// Whether each student gets the options in an order of their own. The default is true.
    pub shuffle: Option<bool>,
    /// Questions that no longer count, each as `EXERCISE/QUESTION`.
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<Vec<String>>")]
    pub drop: Vec<Text>,
    #[schemars(with = "Vec<EntryFile>")]
    pub questions: Vec<Spanned<EntryFile>>,
}

/// One question, or a pool of them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EntryFile {
    /// An exercise's ID.
    #[schemars(with = "Option<String>")]
    pub exercise: Option<Text>,
    /// The ID of one of that exercise's questions.
    #[schemars(with = "Option<String>")]
    pub question: Option<Text>,
    /// Questions to draw from, each as `EXERCISE/QUESTION`.
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<Vec<String>>")]
    pub pool: Vec<Text>,
    /// How many of the pool each student gets. The default is 1.
    #[schemars(with = "Option<usize>")]
    pub draw: Option<Spanned<usize>>,
    /// What each question is worth, in place of its own points.
    #[schemars(with = "Option<f64>")]
    pub points: Option<Points>,
    /// Replaces the quiz's `attempts`.
    #[schemars(with = "Option<u32>")]
    pub attempts: Option<Spanned<u32>>,
    /// Replaces the quiz's `shuffle`.
    pub shuffle: Option<bool>,
}

/// When students learn how they did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Feedback {
    /// Right or wrong at once. The answers come once the quiz has closed or, if it never does, once
    /// it is handed in.
    Immediate,
    /// The score and the answers, once the student has handed in.
    AfterSubmit,
    /// The score and the answers, once the quiz has closed for everybody.
    #[default]
    AfterClose,
    /// Nothing, unless the instructor releases it.
    Never,
}
