//! `exercise.toml` as its author wrote it, before any parameter is filled in.

use serde::Deserialize;
use std::collections::BTreeMap;
use toml::{Spanned, Value};

pub type Text = Spanned<String>;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExerciseFile {
    #[serde(rename = "version")]
    _version: Option<i64>,
    pub id: Text,
    pub title: String,
    pub intro: Option<Text>,
    pub flags: Option<Text>,
    pub timeout: Option<Spanned<f64>>,
    pub undefined: Option<Spanned<Value>>,
    #[serde(default)]
    pub parameters: BTreeMap<String, Spanned<Vec<Value>>>,
    #[serde(default)]
    pub questions: Vec<QuestionEntry>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QuestionEntry {
    pub id: Text,
    pub ask: Text,
    pub flags: Option<Text>,
    pub points: Option<Points>,
    #[serde(default)]
    pub hints: Vec<Text>,
    pub explain: Option<Text>,
    pub expect: Option<Spanned<Value>>,
    pub measure: Option<Text>,
    pub options: Option<Spanned<Vec<Spanned<Value>>>>,
    #[serde(default)]
    pub several: bool,
    pub require: Option<Vec<Text>>,
    pub solution: Option<Text>,
    pub hidden: Option<Text>,
    pub witness: Option<Text>,
    pub against: Option<Text>,
    pub call: Option<Text>,
}

/// An option written as a table. One written as a string has only its text.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OptionEntry {
    pub text: String,
    pub when: Option<String>,
    #[serde(default)]
    pub correct: bool,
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
