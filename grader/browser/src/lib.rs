//! The engine of a static site: the course's request handler, with the emulator for its `bench` and the
//! page's storage for its `progress`. Built for WebAssembly, it has the `exports` that a worker calls.
//!
//! The engine keeps nothing that matters. A request comes with what has changed in storage, and its
//! response says what to write there. So a worker can be stopped at any moment.
#![cfg_attr(not(test), deny(clippy::disallowed_methods, clippy::disallowed_types))]

mod bench;
#[cfg(target_arch = "wasm32")]
mod exports;
pub mod progress;
#[cfg(test)]
mod tests;

use anyhow::Result;
use bench::{EmulatedBench, OutOfTurns};
use course::api::{Homes, Refusal, Route};
use course::content::Course;
use course::progress::{Progress, QuestionId};
use course::tutor::Tutor;
use http::{Method, StatusCode};
use progress::{Entries, StoredProgress};
use serde::{Deserialize, Serialize};

pub struct Engine {
    course: Course,
    homes: Homes,
    bench: EmulatedBench,
    /// A copy of what is in storage.
    entries: Entries,
}

#[derive(Deserialize)]
pub struct Request {
    pub work: Work,
    /// The entries that have been written since this engine's last request.
    pub changed: Entries,
    /// In seconds since 1970.
    pub now: i64,
    /// For a learner who has none yet.
    pub seed: u64,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Work {
    /// What `asif serve` would be sent. With a body it is a POST.
    Api { path: String, body: Option<String> },
    /// One more step towards being ready to grade `EXERCISE/QUESTION`. The reply is `true` at the last.
    Prepare { question: String },
}

#[derive(Serialize)]
pub struct Response {
    pub status: u16,
    pub body: String,
    /// These must be stored before the body is shown.
    pub writes: Entries,
}

impl Engine {
    pub fn open(bundle: &str) -> Result<Engine> {
        let (course, homes) = course::bundle::unpack(bundle)?;
        Ok(Engine { course, homes, bench: EmulatedBench::default(), entries: Entries::new() })
    }

    pub fn respond(&mut self, Request { work, changed, now, seed }: Request) -> Response {
        self.entries.extend(changed);
        let progress = StoredProgress::new(&self.entries, now, seed);
        match self.carry_out(work, &progress) {
            Ok(body) => {
                Response { status: StatusCode::OK.as_u16(), body, writes: progress.writes() }
            }
            Err(Refusal(status, body)) => {
                Response { status: status.as_u16(), body, writes: Entries::new() }
            }
        }
    }

    fn carry_out(&self, work: Work, progress: &StoredProgress) -> Result<String, Refusal> {
        let seeds = &progress.seeds()?;
        let tutor = Tutor { course: &self.course, bench: &self.bench, progress, seeds };
        match work {
            Work::Api { path, body } => {
                let method = if body.is_some() { Method::POST } else { Method::GET };
                let body = body.unwrap_or_default();
                Route::find(&method, &path)?.answer(&tutor, &self.homes, body.as_bytes())
            }
            Work::Prepare { question } => Ok(self.prepare(&tutor, &question)?.to_string()),
        }
    }

    /// Does one job at most, so that a learner's own request never waits for more.
    fn prepare(&self, tutor: &Tutor, name: &str) -> Result<bool> {
        let Some(QuestionId(exercise, question)) = QuestionId::from_name(name) else {
            anyhow::bail!("`{name}` is not EXERCISE/QUESTION");
        };
        let variant = tutor.variant(exercise)?;
        let posed = tutor.pose(&variant, variant.question(question)?);
        match self.bench.with_one_turn(|| posed.prepare()) {
            Err(error) if error.is::<OutOfTurns>() => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }
}
