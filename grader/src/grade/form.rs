//! Whether an answer can be read, told in a way that says nothing of whether it is right.
//!
//! A quiz tells a student this for free and at once. So it must not depend on the key, on a hidden
//! driver, or on what the student's program computes.

use super::assembly::Assembly;
use super::{
    Exhibit, Graded, Judgement, Key, MAX_ANSWER_BYTES, Posed, Run, Value, rewrite, witness,
};
use crate::course::Kind;
use anyhow::{Result, bail};
use asif_jit::measurement::{Status, StopCause};

impl Posed<'_> {
    /// An invalid judgement, with any messages from the compiler, if `answer` is malformed.
    pub fn flaw(self, answer: &str) -> Result<Option<Graded>> {
        if answer.trim().is_empty() {
            return Ok(Some(Graded::invalid("The answer is empty.")));
        }
        if let Some(refusal) = too_long(answer) {
            return Ok(Some(refusal));
        }
        let why = match &self.question.kind {
            Kind::Rewrite(task) => return rewrite::flaw(self, task, answer),
            Kind::Witness(task) => return witness::flaw(self, task, answer),
            Kind::Prediction(_) | Kind::Choice { .. } => match self.key()?.0 {
                // The key would also refuse a variable that the right instructions do not name.
                Key::Prediction(Value::Code(_)) => Assembly::syntax_error(answer),
                key => match key.judge(answer) {
                    Judgement::Invalid(why) => Some(why),
                    _ => None,
                },
            },
        };
        Ok(why.map(Graded::invalid))
    }
}

pub fn too_long(answer: &str) -> Option<Graded> {
    let why = || format!("An answer may be up to {} KiB long.", MAX_ANSWER_BYTES >> 10);
    (answer.len() > MAX_ANSWER_BYTES).then(|| Graded::invalid(why()))
}

/// The judgement on an answer whose program could not be built.
pub fn unbuilt(Run { measurement, .. }: &Run) -> Option<Graded> {
    if measurement.stop.as_ref().is_some_and(|it| it.cause == StopCause::CompilerLimit) {
        return Some(Graded::invalid("It takes too much time or memory to compile."));
    }
    let judgement = Judgement::Invalid("That does not compile.".into());
    (measurement.status == Status::CompileError)
        .then(|| Graded::new(judgement, vec![Exhibit::ending(measurement)]))
}

/// A program of the author's that cannot be built is never held against an answer. The error may
/// reach a learner, so it quotes nothing.
pub fn ensure_built(run: &Run, what: &str) -> Result<()> {
    if unbuilt(run).is_none() {
        return Ok(());
    }
    let messages: Vec<_> =
        run.measurement.diagnostics.iter().map(|it| it.rendered.as_str()).collect();
    let summary = format!("{what} does not compile with `{}`", run.job.sources[1].name);
    bail!(AuthorsFault { summary, detail: messages.join("\n") })
}

/// What is wrong with a task.
#[derive(Debug, thiserror::Error)]
#[error("{summary}")]
pub struct AuthorsFault {
    pub summary: String,
    /// For the author alone, since it may quote a solution or a hidden driver.
    pub detail: String,
}

/// All that an author or an instructor should hear of an error.
pub fn for_author(error: &anyhow::Error) -> String {
    let detail = error.downcast_ref().map_or("", |fault: &AuthorsFault| &fault.detail);
    format!("{error:#}\n{detail}").trim_end().to_owned()
}
