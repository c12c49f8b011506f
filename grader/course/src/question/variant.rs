//! An exercise with its parameters filled in.

use super::Question;
use crate::fact::Fact;
use crate::format::Draw;
use crate::peers::record::RecordFile;
use crate::text::suggest;
use anyhow::anyhow;
use base::{Includes, Job, Source};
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
    pub draw: Draw,
    pub subject: Source,
    pub driver: Source,
    pub headers: Vec<Source>,
    pub questions: Vec<Question>,
    pub timeout: Duration,
    /// What other compilers made of the exercise.
    pub record: Option<Arc<RecordFile>>,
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

    /// The same with another subject or driver.
    pub fn job_of(&self, question: &Question, subject: &Source, driver: &Source) -> Job {
        let mut job = Job::new(vec![subject.clone(), driver.clone()], question.flags.clone());
        job.flags.trace_facts |= question.facts().into_iter().any(Fact::needs_trace);
        job.limits.steps = STEPS;
        if question.is_task() {
            job.limits.memory_bytes = TASK_MEMORY_BYTES;
            job.limits.compiler_seconds = TASK_COMPILER_SECONDS;
        }
        job.includes = Includes::Only(self.headers.clone());
        job.limits.time = Some(self.timeout);
        job.probes = question.facts().into_iter().filter_map(Fact::probe).collect();
        job
    }
}
