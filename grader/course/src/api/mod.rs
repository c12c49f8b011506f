//! The requests that the book's pages make, and their replies, for every host.
//!
//! A host finds a request's [`Route`], and [`Route::answer`] does the rest. The pages hold no answers:
//! whatever a learner sees of one comes from the tutor, by way of here.

mod inspector;
mod program;
mod progress;
mod question;
mod review;
mod stepper;
mod transfer;

pub use program::EditedProgram;
pub use progress::Homes;
pub use question::Action;
pub use stepper::Stepped;

use crate::html::{self, ExerciseMode};
use crate::progress::drafts::DraftChange;
use crate::progress::record::MAX_FILE_MEBIBYTES;
use crate::tutor::Tutor;
use http::{Method, StatusCode};
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::error::Category;

pub const MAX_BODY_BYTES: usize = 256 << 10;

pub enum Route {
    Question {
        exercise: String,
        question: String,
        action: Action,
    },
    /// The learner's own variant of an exercise, for a page that was made for nobody in particular.
    Draw {
        exercise: String,
    },
    Inspect,
    Step,
    Draft,
    Progress,
    Review,
    Reset,
    Export,
    Import,
}

/// The exercises that a request is about.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    None,
    One(String),
    All,
}

impl Scope {
    pub fn includes(&self, exercise: &str) -> bool {
        *self == Scope::All || matches!(self, Scope::One(id) if id == exercise)
    }
}

#[derive(Serialize)]
struct Drawn {
    html: String,
}

#[derive(Deserialize)]
struct DraftRequest {
    name: String,
    change: Option<DraftChange>,
}

impl Route {
    /// `path` is what follows `/api/` in the address, still encoded.
    pub fn find(method: &Method, path: &str) -> Result<Route, Refusal> {
        let unknown = || Refusal(StatusCode::NOT_FOUND, "asif has no such request.".into());
        let decoded = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let about = |exercise, question, action| Route::Question {
            exercise: decoded(exercise),
            question: decoded(question),
            action,
        };
        let (wanted, route) = match path.split('/').collect::<Vec<_>>()[..] {
            ["inspect"] => (Method::POST, Route::Inspect),
            ["step"] => (Method::POST, Route::Step),
            ["draft"] => (Method::POST, Route::Draft),
            ["progress"] => (Method::GET, Route::Progress),
            ["review"] => (Method::POST, Route::Review),
            ["reset"] => (Method::POST, Route::Reset),
            ["export"] => (Method::GET, Route::Export),
            ["import"] => (Method::POST, Route::Import),
            [exercise, "draw"] if method == Method::POST => {
                (Method::POST, Route::Draw { exercise: decoded(exercise) })
            }
            [exercise, question] => (Method::GET, about(exercise, question, Action::Recall)),
            [exercise, question, action] => {
                (Method::POST, about(exercise, question, action.parse().map_err(|_| unknown())?))
            }
            _ => return Err(unknown()),
        };
        if *method != wanted {
            return Err(Refusal(
                StatusCode::METHOD_NOT_ALLOWED,
                format!("This request is a {wanted}."),
            ));
        }
        Ok(route)
    }

    /// A host should let these pass the others, so that typing is saved while programs run.
    pub fn is_urgent(&self) -> bool {
        matches!(self, Route::Draft)
    }

    pub fn scope(&self) -> Scope {
        match self {
            Route::Question { exercise, .. } | Route::Draw { exercise } => {
                Scope::One(crate::review::original(exercise).into())
            }
            Route::Progress | Route::Review | Route::Reset => Scope::All,
            Route::Inspect | Route::Step | Route::Draft | Route::Export | Route::Import => {
                Scope::None
            }
        }
    }

    /// How long the body may be.
    pub fn most_bytes(&self) -> usize {
        if matches!(self, Route::Import) { MAX_FILE_MEBIBYTES << 20 } else { MAX_BODY_BYTES }
    }

    /// The body and the reply are JSON.
    pub fn answer(&self, tutor: &Tutor, homes: &Homes, body: &[u8]) -> Result<String, Refusal> {
        if body.len() > self.most_bytes() {
            return Err(Refusal::too_large(self.most_bytes()));
        }
        match self {
            Route::Question { exercise, question, action } => {
                let variant = tutor.variant(exercise).map_err(Refusal::not_found)?;
                action.take(
                    tutor,
                    &variant,
                    variant.question(question).map_err(Refusal::not_found)?,
                    body,
                )
            }
            Route::Draw { exercise } => {
                let variant = tutor.variant(exercise).map_err(Refusal::not_found)?;
                let mode = ExerciseMode::Live { seed: tutor.seeds.of(exercise) };
                json(Drawn { html: html::exercise(&variant, mode).into_string() })
            }
            Route::Export => json(transfer::export(tutor)?),
            Route::Import => json(transfer::import(tutor, body)?),
            Route::Inspect => json(inspector::inspect(tutor.bench, &parsed(body)?)?),
            Route::Step => json(stepper::step(tutor.bench, &parsed(body)?)?),
            Route::Draft => {
                let DraftRequest { name, change } = parsed(body)?;
                json(tutor.progress.draft(&name, change)?)
            }
            Route::Progress => json(progress::page(tutor, homes)?),
            Route::Review => json(review::page(tutor, &parsed(body)?)?),
            Route::Reset => {
                progress::reset(tutor, &parsed(body)?)?;
                json(progress::page(tutor, homes)?)
            }
        }
    }
}

fn parsed<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body).map_err(|error| {
        let is_json = error.classify() == Category::Data;
        let status =
            if is_json { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::BAD_REQUEST };
        Refusal(status, format!("The request cannot be read: {error}"))
    })
}

fn json(reply: impl Serialize) -> Result<String, Refusal> {
    Ok(serde_json::to_string(&reply).map_err(anyhow::Error::from)?)
}

/// Why a request was not met, in plain text for the page to show.
#[derive(Debug)]
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    fn new(status: StatusCode, error: anyhow::Error) -> Refusal {
        Refusal(status, format!("{error:#}"))
    }

    pub fn too_large(most_bytes: usize) -> Refusal {
        let limit = match most_bytes >> 20 {
            0 => format!("{} KiB", most_bytes >> 10),
            mebibytes => format!("{mebibytes} MiB"),
        };
        Refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("That is too long: a page may send {limit} at a time."),
        )
    }

    fn not_found(error: anyhow::Error) -> Refusal {
        Refusal::new(StatusCode::NOT_FOUND, error)
    }
}

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Refusal {
        Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error)
    }
}
