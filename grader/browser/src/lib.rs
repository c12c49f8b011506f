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
use course::api::{Refusal, Route, Scope};
use course::bundle::Bundle;
use course::content::Course;
use course::progress::Progress;
use course::tutor::Tutor;
use http::{Method, StatusCode};
use progress::{Entries, StoredProgress};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub struct Engine {
    bundle: Bundle,
    /// The parts of it that have been needed so far.
    loaded: BTreeMap<Scope, Course>,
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
    /// One more step towards being ready to grade a question. The reply is `true` at the last.
    Prepare { exercise: String, question: String, stage: Stage },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Verdict,
    Diagnosis,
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
        let (loaded, bench, entries) = Default::default();
        Ok(Engine { bundle: Bundle::parse(bundle)?, loaded, bench, entries })
    }

    pub fn respond(&mut self, request: Request) -> Response {
        self.carry_out(request).unwrap_or_else(|Refusal(status, body)| Response {
            status: status.as_u16(),
            body,
            writes: Entries::new(),
        })
    }

    fn carry_out(
        &mut self,
        Request { work, changed, now, seed }: Request,
    ) -> Result<Response, Refusal> {
        let Engine { bundle, loaded, bench, entries } = self;
        entries.extend(changed);
        let progress = &StoredProgress::new(entries, now, seed);
        let seeds = &progress.seeds()?;
        let body = match work {
            Work::Api { path, body } => {
                let method = if body.is_some() { Method::POST } else { Method::GET };
                let route = Route::find(&method, &path)?;
                let course = loaded.entry(route.scope()).or_insert_with_key(|it| bundle.load(it));
                let tutor = Tutor { course, bench, progress, seeds, supervisor: None };
                route.answer(&tutor, &bundle.homes, body.unwrap_or_default().as_bytes())?
            }
            Work::Prepare { exercise, question, stage } => {
                let scope = Scope::One(course::review::original(&exercise).into());
                let course = loaded.entry(scope).or_insert_with_key(|it| bundle.load(it));
                let tutor = Tutor { course, bench, progress, seeds, supervisor: None };
                let variant = tutor.variant(&exercise)?;
                let posed = tutor.pose(&variant, variant.question(&question)?);
                // One job at a time, so that a learner's own request never waits for more.
                let prepare = || match stage {
                    Stage::Verdict => posed.prepare_verdict(),
                    Stage::Diagnosis => posed.prepare_diagnosis(),
                };
                match bench.with_one_turn(prepare) {
                    Err(error) if error.is::<OutOfTurns>() => false.to_string(),
                    outcome => outcome.map(|()| true.to_string())?,
                }
            }
        };
        Ok(Response { status: StatusCode::OK.as_u16(), body, writes: progress.writes() })
    }
}
