//! JSON Schemas of the files that authors write, made from the types that read them.

use crate::format::exercise::ExerciseFile;
use crate::format::quiz::QuizFile;
use crate::kinds;
use schemars::{Schema, SchemaGenerator, generate::SchemaSettings};
use serde_json::Value;

pub fn of_exercise() -> String {
    let mut generator = generator();
    let keys = kinds::properties(&mut generator);
    let mut schema = generator.into_root_schema_for::<ExerciseFile>();
    let common = schema.pointer_mut("/definitions/QuestionEntry/properties");
    common.and_then(Value::as_object_mut).expect("a question has keys").extend(keys);
    text(&schema)
}

pub fn of_quiz() -> String {
    text(&generator().into_root_schema_for::<QuizFile>())
}

/// For draft 7, which every editor of TOML knows.
fn generator() -> SchemaGenerator {
    SchemaSettings::draft07().into_generator()
}

fn text(schema: &Schema) -> String {
    serde_json::to_string_pretty(schema).expect("a schema is JSON") + "\n"
}
