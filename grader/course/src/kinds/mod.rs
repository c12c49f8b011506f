//! The kinds of question. Each is one module, and nothing outside this folder knows one from another.
//!
//! To add a kind, write a module with a type for its [`Keys`] in `exercise.toml` and one that is a
//! [`QuestionKind`], and list it in [`KINDS`].

mod assembly;
mod blanks;
pub mod choice;
mod objection;
mod pass;
mod pointing;
mod prediction;
mod rewrite;
mod witness;

use crate::format::exercise::QuestionEntry;
use crate::format::values::Text;
use crate::format::{Document, Fault};
use crate::grade::Graded;
use crate::question::{Filler, QuestionKind};
use crate::text::{pattern, suggest};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use std::fmt::Debug;
use std::ops::Range;
use std::sync::{Arc, LazyLock};
use toml::{Spanned, de::DeValue};

/// The refusal of an answer that should be `wanted`, a whole file, and is nothing or only a file's name.
fn not_a_text(answer: &str, wanted: &str) -> Option<Graded> {
    let is_a_name = pattern!(r"^(\S+\.(c|cc|cpp|ir|s|S))?$").is_match(answer.trim());
    is_a_name.then(|| Graded::invalid(format!("Give {wanted}. In a terminal, write `@FILE`.")))
}

/// Each kind, with the keys that make a question one of it. A question with those of two is of the
/// later, which must then have a use for the earlier's first.
const KINDS: &[KindEntry] = &[
    listing::<prediction::PredictionKeys>(&["measure"]),
    listing::<choice::ChoiceKeys>(&["options"]),
    listing::<pointing::PointingKeys>(&["point_at"]),
    listing::<blanks::BlanksKeys>(&["blanks"]),
    listing::<rewrite::RewriteKeys>(&["require", "forbid", "must_use", "keep", "listing"]),
    listing::<assembly::AssemblyKeys>(&["assembly"]),
    listing::<witness::WitnessKeys>(&["witness"]),
    listing::<pass::PassKeys>(&["pass"]),
    listing::<pass::ConvictionKeys>(&["convict"]),
    listing::<pass::ChainKeys>(&["chain"]),
];

/// What an author wrote for one kind of question. The comments on its fields are its JSON Schema's.
pub trait Keys: Debug + Send + Sync {
    /// The question for one draw of the parameters. `id` is where its ID is written.
    fn fill(&self, filler: &Filler, id: Range<usize>) -> Result<Arc<dyn QuestionKind>, Fault>;

    /// The files that it names.
    fn files(&self) -> Vec<&Text> {
        Vec::new()
    }

    /// The files that other exercises lend it, each with the ID of one.
    fn borrows(&self) -> Vec<(String, &Text)> {
        Vec::new()
    }

    /// What to blame when the answer cannot be measured, if not the ID.
    fn span(&self) -> Option<Range<usize>> {
        None
    }
}

type Table<'a> = Spanned<DeValue<'a>>;
type ReadKeys = fn(&Document, &Table) -> Result<Box<dyn Keys>, Fault>;

struct KindEntry {
    marks: &'static [&'static str],
    read: ReadKeys,
    schema: fn(&mut SchemaGenerator) -> Schema,
}

const fn listing<K: Keys + DeserializeOwned + JsonSchema + 'static>(
    marks: &'static [&'static str],
) -> KindEntry {
    KindEntry {
        marks,
        read: |document, table| Ok(Box::new(document.read::<K>(table)?)),
        schema: K::json_schema,
    }
}

impl KindEntry {
    /// An empty list under any but its first mark says nothing.
    fn is_marked(&self, question: &DeValue) -> bool {
        let says_something = |key: &&str| {
            question
                .get(*key)
                .is_some_and(|it| it.get_ref().as_array().is_none_or(|list| !list.is_empty()))
        };
        question.get(self.marks[0]).is_some() || self.marks.iter().any(says_something)
    }

    fn takes(&self, key: &str) -> bool {
        properties_of((self.schema)(&mut SchemaGenerator::default())).contains_key(key)
    }
}

/// Reads a question's keys as the kind that they make it. `id` is where its ID is written.
pub fn read(
    document: &Document,
    question: &Table,
    id: Range<usize>,
) -> Result<Box<dyn Keys>, Fault> {
    let mut marked = KINDS.iter().rev().filter(|kind| kind.is_marked(question.get_ref()));
    let Some(kind) = marked.next() else { return Err(document.fault(id, &needs_one_kind())) };
    let mut others =
        marked.map(|other| other.marks[0]).filter(|&key| question.get_ref().get(key).is_some());
    if others.any(|key| !kind.takes(key)) {
        return Err(document.fault(id, &needs_one_kind()));
    }
    (kind.read)(document, question)
}

fn needs_one_kind() -> String {
    let mut marks: Vec<_> = KINDS.iter().map(|kind| format!("`{}`", kind.marks[0])).collect();
    let last = marks.pop().unwrap_or_default();
    format!("a question needs either {} or {last}", marks.join(", "))
}

/// Fails if a question has a key that no question takes.
pub fn check_keys(document: &Document, question: &Table) -> Result<(), Fault> {
    static KNOWN: LazyLock<Map<String, Value>> = LazyLock::new(|| {
        let mut generator = SchemaGenerator::default();
        let mut known = properties_of(QuestionEntry::json_schema(&mut generator));
        known.extend(properties(&mut generator));
        known
    });
    let keys = question.get_ref().as_table().into_iter().flat_map(|table| table.keys());
    let unknown = keys.filter(|key| !KNOWN.contains_key(&**key.get_ref()));
    let Some(key) = unknown.min_by_key(|key| key.span().start) else { return Ok(()) };
    let message = format!("unknown key `{key}`{}", suggest(key.get_ref(), KNOWN.keys()));
    Err(document.fault(key.span(), &message))
}

/// The JSON Schema of each key of each kind. One that several have is described by the first.
pub fn properties(generator: &mut SchemaGenerator) -> Map<String, Value> {
    KINDS.iter().rev().flat_map(|kind| properties_of((kind.schema)(generator))).collect()
}

fn properties_of(schema: Schema) -> Map<String, Value> {
    schema.get("properties").and_then(Value::as_object).cloned().unwrap_or_default()
}
