//! An exercise with its parameters filled in.

use super::Question;
use crate::fact::Fact;
use crate::format::Draw;
use crate::peers::record::RecordFile;
use crate::text::suggest;
use anyhow::anyhow;
use base::{Flags, Includes, Job, Source};
use std::sync::Arc;
use std::time::Duration;

/// How far the abstract machine follows an exercise: about a second's work.
const STEPS: u64 = 50_000_000;

// An answer may be anybody's. The author's programs get the same limits, on every host, so a task
// that passes `lab check` can be marked.
const TASK_MEMORY_BYTES: u64 = 512 << 20;
const TASK_COMPILER_SECONDS: u64 = 20;

#[derive(Clone, Debug)]
pub struct Variant {
    pub id: String,
    pub title: String,
    pub intro: Option<String>,
    /// Those of the whole exercise, as the author spelled them.
    pub flags_text: String,
    pub draw: Draw,
    pub subject: Source,
    pub driver: Source,
    /// The other files that are compiled.
    pub others: Vec<Source>,
    pub headers: Vec<Source>,
    /// The files that only its questions name, which a learner is not shown.
    pub extras: Vec<Source>,
    pub borrowed: Vec<Borrowed>,
    pub questions: Vec<Question>,
    pub timeout: Duration,
    /// What other compilers made of the exercise.
    pub record: Option<Arc<RecordFile>>,
}

/// An answer to a question of another exercise, which this one builds on.
#[derive(Clone, Debug)]
pub struct Borrowed {
    pub file: Source,
    pub exercise: String,
    pub question: String,
    /// Of that exercise's files, which must go wherever this one's do.
    pub paths: Vec<String>,
    /// Whether it is the learner's, and not the author's.
    pub is_own: bool,
}

impl Variant {
    pub fn question(&self, id: &str) -> anyhow::Result<&Question> {
        self.questions.iter().find(|question| question.id == id).ok_or_else(|| {
            let known = self.questions.iter().map(|question| &question.id);
            anyhow!("`{}` has no question `{id}`{}", self.id, suggest(id, known))
        })
    }

    /// The program whose run answers `question`.
    pub fn job(&self, question: &Question) -> Job {
        self.job_of(question, &self.subject, &self.driver)
    }

    /// The same with another driver, and with `subject` first. That takes the place of the file of its
    /// name, if there is one.
    pub fn job_of(&self, question: &Question, subject: &Source, driver: &Source) -> Job {
        let mut job = self.program(question.flags.clone(), subject, driver);
        job.flags.trace_facts |= question.facts().into_iter().any(Fact::needs_trace);
        if question.is_task() {
            job.limits.memory_bytes = TASK_MEMORY_BYTES;
            job.limits.compiler_seconds = TASK_COMPILER_SECONDS;
        }
        job.probes = question.facts().into_iter().filter_map(Fact::probe).collect();
        job
    }

    pub(super) fn program(&self, flags: Flags, subject: &Source, driver: &Source) -> Job {
        let rest =
            [&self.subject].into_iter().chain(&self.others).filter(|it| it.name != subject.name);
        let mut job = Job::new([subject, driver].into_iter().chain(rest).cloned().collect(), flags);
        job.includes = Includes::Only(self.headers.clone());
        job.limits.steps = STEPS;
        job.limits.time = Some(self.timeout);
        job
    }

    /// What a learner is shown, with the subject first and the driver last.
    pub fn files(&self) -> impl DoubleEndedIterator<Item = &Source> {
        [&self.subject].into_iter().chain(&self.others).chain(&self.headers).chain([&self.driver])
    }
}
