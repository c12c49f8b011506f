//! A question that is ready to be answered, and the steps that every answer goes through.

use super::{Question, Validation, Variant};
use crate::bench::{Bench, Run};
use crate::grade::{Exhibit, Graded, Judgement};
use anyhow::{Result, bail};
use base::Job;
use base::measurement::{Status, StopCause};

pub const MAX_ANSWER_BYTES: usize = 64 << 10;

/// One question of one learner's variant.
#[derive(Clone, Copy)]
pub struct Posed<'a> {
    pub variant: &'a Variant,
    pub question: &'a Question,
    pub bench: &'a dyn Bench,
}

impl<'a> Posed<'a> {
    pub fn job(self) -> Job {
        self.variant.job(self.question)
    }

    /// Where a program with `answer` in it is run. The author's own is one of the exercise's programs.
    pub(crate) fn bench_for(self, answer: &str, authors: &str) -> &'a dyn Bench {
        if answer == authors { self.bench } else { self.bench.for_answers() }
    }

    /// Whether an answer can be read, told in a way that says nothing of whether it is right.
    pub fn validate(self, answer: &str) -> Result<Validation<'a>> {
        if answer.len() > MAX_ANSWER_BYTES {
            let why = format!("An answer may be up to {} KiB long.", MAX_ANSWER_BYTES >> 10);
            return Ok(Validation::Invalid(Graded::invalid(why)));
        }
        self.question.kind.validate(self, answer)
    }

    /// Validates, judges and diagnoses. An answer to a task is looked at only if the author's own
    /// passes, here and now.
    pub fn grade(self, answer: &str) -> Result<Graded> {
        self.try_authors_answer()?;
        self.grade_on_trust(answer)
    }

    /// The same, for a learner who has no time to wait for a diagnosis.
    pub fn judge(self, answer: &str) -> Result<Graded> {
        self.try_authors_answer()?;
        match self.validate(answer)? {
            Validation::Valid(answer) => answer.judge(),
            Validation::Invalid(graded) => Ok(graded),
        }
    }

    /// [`Posed::grade`], without trying the author's answer.
    pub(crate) fn grade_on_trust(self, answer: &str) -> Result<Graded> {
        match self.validate(answer)? {
            Validation::Valid(answer) => answer.diagnose(answer.judge()?),
            Validation::Invalid(graded) => Ok(graded),
        }
    }

    /// For a learner, who cannot be shown the hidden input that `answer` failed on.
    pub fn with_a_failing_input(self, mut graded: Graded, answer: &str) -> Result<Graded> {
        if graded.failed_in_private {
            graded.evidence.extend(self.question.kind.failing_input(self, answer)?);
        }
        Ok(graded)
    }

    /// Fails unless answers can be marked. Otherwise it says what was established.
    pub fn vet(self) -> Result<String> {
        self.try_authors_answer()?;
        self.question.kind.vet(self)
    }

    /// Has the bench do whatever a verdict will need whichever answer is given, so that it is ready.
    pub fn prepare_verdict(self) -> Result<()> {
        self.judge(&self.solution()?).map(drop)
    }

    /// The same for the diagnosis of a wrong answer.
    pub fn prepare_diagnosis(self) -> Result<()> {
        self.question.kind.prepare(self)
    }

    /// A right answer: the measured one, or for a task the author's own.
    pub fn solution(self) -> Result<String> {
        self.question.kind.solution(self)
    }

    fn try_authors_answer(self) -> Result<()> {
        self.question
            .kind
            .authors_answer()
            .map_or(Ok(()), |(name, answer)| self.try_as_authors(name, answer))
    }

    /// Fails unless `answer` is correct. `name` is the author's key for it.
    pub(crate) fn try_as_authors(self, name: &str, answer: &str) -> Result<()> {
        let Graded { judgement, evidence, .. } = self.grade_on_trust(answer)?;
        let mut detail = match judgement {
            Judgement::Correct => return Ok(()),
            Judgement::Incorrect(why) => why.unwrap_or_default(),
            Judgement::Invalid(why) => why,
        };
        for report in evidence.iter().filter(|exhibit| exhibit.columns.len() == 1) {
            detail.extend(report.rows.iter().map(|row| format!("\n{}", row.cells[0])));
        }
        bail!(AuthorsFault { summary: format!("the `{name}` fails"), detail })
    }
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
