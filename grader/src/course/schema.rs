//! JSON Schemas of the files that authors write, made from the types that read them.

use super::format::{ExerciseFile, OptionEntry};
use super::quiz_format::QuizFile;
use schemars::{JsonSchema, generate::SchemaSettings};

#[derive(Clone, Copy, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Schema {
    /// exercise.toml
    Exercise,
    /// A file in quizzes/
    Quiz,
}

impl Schema {
    /// In draft 7, which every editor of TOML knows.
    pub fn json(self) -> String {
        let generator = SchemaSettings::draft07().into_generator();
        let schema = match self {
            Schema::Exercise => generator.into_root_schema_for::<ExerciseFile>(),
            Schema::Quiz => generator.into_root_schema_for::<QuizFile>(),
        };
        serde_json::to_string_pretty(&schema).expect("a schema is JSON") + "\n"
    }
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes a key that is read as any TOML value")]
pub enum Scalar {
    Text(String),
    Number(f64),
    Truth(bool),
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "as above")]
pub enum Scalars {
    One(Scalar),
    Several(Vec<Scalar>),
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "as above")]
pub enum AnyOption {
    Text(Scalar),
    Table(OptionEntry),
}
