//! Whether an answer can be read, told in a way that says nothing of whether it is right.
//!
//! A quiz tells a student this for free and at once. So it must not depend on the key, on a hidden
//! driver, or on anything that the student's program does when it runs.

use super::assembly::Assembly;
use super::{Bench, Graded, Judgement, Key, Posed, Run, Value};
use anyhow::Result;
use asif_jit::{Job, checking::Checked};
use std::sync::Arc;

impl Posed<'_> {
    /// An invalid judgement, with any messages from the compiler, if `answer` is malformed.
    pub fn flaw(self, answer: &str) -> Result<Option<Graded>> {
        if answer.trim().is_empty() {
            return Ok(Some(Graded::invalid("The answer is empty.")));
        }
        if self.question.is_task() {
            return match (Posed { bench: &CompilerOnly(self.bench), ..self }).grade(answer) {
                Err(error) if error.is::<Compiles>() => Ok(None),
                graded => graded.map(Some),
            };
        }
        let why = match self.key()?.0 {
            // The key would also refuse a variable that the right instructions do not name.
            Key::Prediction(Value::Code(_)) => Assembly::syntax_error(answer),
            key => match key.judge(answer) {
                Judgement::Invalid(why) => Some(why),
                _ => None,
            },
        };
        Ok(why.map(Graded::invalid))
    }
}

/// Cuts the grading of a task short. Every task refuses a malformed answer before it first asks for
/// the abstract machine, and judges none until it has.
struct CompilerOnly<'a>(&'a dyn Bench);

#[derive(Debug, thiserror::Error)]
#[error("the answer compiles")]
struct Compiles;

impl Bench for CompilerOnly<'_> {
    fn run(&self, job: Job) -> Result<Arc<Run>> {
        self.0.run(job)
    }

    fn run_afresh(&self, _: Job) -> Result<Run> {
        Err(Compiles.into())
    }

    fn check(&self, _: Job) -> Result<Arc<Checked>> {
        Err(Compiles.into())
    }
}
