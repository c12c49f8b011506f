//! The interface between a kind of question and everything else.

use super::{AnswerField, Key, Posed, Terms};
use crate::bench::Run;
use crate::fact::{Condition, Fact};
use crate::grade::{Detail, Exhibit, Graded, evidence};
use crate::peers::PeerRun;
use anyhow::Result;
use base::{Job, Source};
use std::fmt::Debug;

/// A question either has a [`Key`], which is measured, or is a task, whose answers are run. The
/// methods that have a body suit one with a key.
pub trait QuestionKind: Debug + Send + Sync {
    /// As `asif list --json` has it.
    fn name(&self) -> &'static str;

    /// How the answer is given.
    fn field(&self) -> AnswerField<'_>;

    /// The same in words, for someone about to give it.
    fn instructions(&self) -> &'static str;

    fn facts(&self) -> Vec<&Fact>;

    /// Whether `text` can be read as an answer. A quiz tells a student this for free and at once, so
    /// it must not depend on the key's value, on a hidden input, or on what an answer computes.
    fn validate<'a>(&'a self, posed: Posed<'a>, text: &str) -> Result<Validation<'a>>;

    /// The right answer, as `run` has it. An error is the author's fault and never the learner's.
    fn key(&self, _posed: Posed, _run: &Run) -> Result<Box<dyn Key>> {
        anyhow::bail!("a task has many right answers")
    }

    /// The share of `answer` that would be right if the facts were another compiler's. `peer` has its
    /// version of each of the [comparisons](QuestionKind::comparisons), of which there is at least one.
    fn share_under(&self, _peer: &[PeerRun], _answer: &str) -> f64 {
        0.0
    }

    /// Markdown to follow what the author asks. It may have directives.
    fn supplement(&self, _posed: Posed) -> Result<String> {
        Ok(String::new())
    }

    /// One right answer.
    fn solution(&self, posed: Posed) -> Result<String> {
        Ok(posed.key()?.0.text())
    }

    /// All the evidence for the solution.
    fn proof(&self, posed: Posed) -> Result<Vec<Exhibit>> {
        if self.is_task() {
            return Ok(posed.grade(&self.solution(posed)?)?.evidence);
        }
        Ok(evidence(&self.facts(), &posed.key()?.1, Detail::Full))
    }

    /// Whether the answer is code to be run, and not a claim to be checked.
    fn is_task(&self) -> bool {
        false
    }

    /// Whether a part of an answer earns its share even in a quiz without partial credit.
    fn always_earns_its_share(&self) -> bool {
        matches!(self.field(), AnswerField::Blanks(_))
    }

    /// The author's answer, if another exercise can be built on an answer to this one.
    fn lends(&self) -> Option<&str> {
        None
    }

    /// What is shown under the question.
    fn terms(&self) -> Terms<'_> {
        Terms::default()
    }

    /// An answer that must pass before any other is judged, and the author's name for it.
    fn authors_answer(&self) -> Option<(&'static str, &str)> {
        None
    }

    /// Fails unless answers can be marked. Otherwise it says what was established.
    fn vet(&self, posed: Posed) -> Result<String> {
        self.solution(posed)
    }

    /// Runs the programs that diagnosing any answer would.
    fn prepare(&self, _posed: Posed) -> Result<()> {
        Ok(())
    }

    /// What the author should know, though it is no fault. It follows the question's name.
    fn advice(&self, _posed: Posed) -> Option<&'static str> {
        None
    }

    /// Whether an answer meets input that its author must not learn of.
    fn has_hidden_input(&self) -> bool {
        false
    }

    /// An input on which `answer` goes wrong, if one can be found without looking at the hidden ones.
    fn failing_input(&self, _posed: Posed, _answer: &str) -> Result<Vec<Exhibit>> {
        Ok(Vec::new())
    }

    /// Whether undefined behaviour is what an answer is meant to have.
    fn invites_undefined_behaviour(&self) -> bool {
        false
    }

    /// The author's subjects and drivers, whose undefined behaviour an exercise must declare.
    fn authors_programs<'a>(&'a self, posed: Posed<'a>) -> Vec<(&'a Source, &'a Source)> {
        vec![(&posed.variant.subject, &posed.variant.driver)]
    }

    /// The program to inspect, once a learner has given `answer`.
    fn program(&self, posed: Posed, _answer: &str) -> Job {
        posed.job()
    }

    /// The flags of that program, as they are written.
    fn program_flags(&self, posed: Posed, _answer: &str) -> String {
        posed.question.flags_text.clone()
    }

    /// What to ask of other compilers.
    fn comparisons(&self, posed: Posed) -> Vec<Comparison>;
}

pub enum Validation<'a> {
    Valid(Box<dyn ValidAnswer + 'a>),
    /// An invalid judgement, with any messages from the compiler.
    Invalid(Graded),
}

/// An answer that can be read. Only validating makes one, and only one can be judged.
pub trait ValidAnswer {
    fn judge(&self) -> Result<Graded>;

    /// Adds to a wrong answer's judgement what the learner may have believed. That takes many runs.
    fn diagnose(&self, graded: Graded) -> Result<Graded> {
        Ok(graded)
    }
}

/// Facts of one program that a question's grade rests on.
pub struct Comparison {
    pub job: Job,
    /// The job's flags, where a question has several builds.
    pub build: Option<String>,
    /// Under a condition, it is enough that the condition comes out the same.
    pub facts: Vec<(Fact, Option<Condition>)>,
}

impl Comparison {
    pub fn of_conditions<'a>(
        job: Job,
        conditions: impl Iterator<Item = &'a Condition>,
    ) -> Comparison {
        let facts = conditions.map(|it| (it.fact.clone(), Some(it.clone()))).collect();
        Comparison { job, build: None, facts }
    }
}
