//! The kinds of value that keys take.

use schemars::JsonSchema;
use serde::Deserialize;
use toml::{Spanned, Value};

pub type Text = Spanned<String>;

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

// These two only describe keys that are read as any TOML value.

#[derive(JsonSchema)]
#[serde(untagged)]
pub enum Scalar {
    Text(String),
    Number(f64),
    Truth(bool),
}

#[derive(JsonSchema)]
#[serde(untagged)]
pub enum Scalars {
    One(Scalar),
    Several(Vec<Scalar>),
}
