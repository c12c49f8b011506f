//! `asif serve`: the live book, and the requests that its pages make.
//!
//! The site is served from memory, so no URL can name a file on disk. Its pages hold no answers:
//! whatever a learner sees of one comes from the tutor, in reply to a request.

mod draft;
mod guard;
mod inspector;
mod program;
mod progress;
mod question;
mod reload;

use crate::book::{Edition, Publisher};
use crate::course::Files;
use crate::tutor::Tutor;
use anyhow::{Context, Result};
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use include_dir::{Dir, include_dir};
use serde::Serialize;
use std::collections::HashMap;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use tokio::{runtime::Runtime, sync::Semaphore};

const USUAL_PORT: u16 = 2743;
/// More requests than this wait their turn, so that a burst cannot start a crowd of workers.
static GRADING_LANES: Semaphore = Semaphore::const_new(8);
static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

pub struct Server {
    listener: TcpListener,
    live: reload::Live,
}

struct App {
    tutor: Tutor,
    site: Files,
    /// The page that each exercise is on.
    homes: HashMap<String, progress::Home>,
}

type Shared = State<Arc<App>>;

impl App {
    fn new(tutor: Tutor) -> Result<App> {
        let edition = Edition::Live { seed: tutor.seed };
        let mut site = Publisher { course: &tutor.course, lab: &tutor.lab, edition }.build()?;
        site.add_embedded(&ASSETS);
        let homes = progress::homes(&site);
        Ok(App { tutor, site, homes })
    }
}

impl Server {
    /// Without a `port` it takes the usual one, or any if that is busy.
    pub fn bind(tutor: Tutor, port: Option<u16>) -> Result<Server> {
        let live = reload::Live::new(App::new(tutor)?);
        let listen = |port| {
            TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| {
                format!("cannot listen on port {port}; `--port 0` picks a free one")
            })
        };
        let listener = port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen)?;
        Ok(Server { listener, live })
    }

    pub fn url(&self) -> Result<String> {
        Ok(format!("http://{}/", self.listener.local_addr()?))
    }

    pub fn run(self) -> Result<()> {
        let router = Router::new()
            .route("/api/{exercise}/{question}", get(question::recall))
            .route("/api/{exercise}/{question}/answer", post(question::answer))
            .route("/api/{exercise}/{question}/hint", post(question::hint))
            .route("/api/{exercise}/{question}/reveal", post(question::reveal))
            .route("/api/{exercise}/{question}/program", post(question::program))
            .route("/api/{exercise}/{question}/notes", post(question::notes))
            .route("/api/{exercise}/{question}/faults", post(question::faults))
            .route("/api/inspect", post(inspector::inspect))
            .route("/api/draft", post(draft::exchange))
            .route("/api/progress", get(progress::show))
            .route("/api/reset", post(progress::reset))
            .route("/api/edition", get(reload::edition))
            .route("/", get(|app| page(app, Path(String::new()))))
            .route("/{*path}", get(page))
            .layer(middleware::from_fn_with_state(self.live.clone(), reload::refresh))
            .layer(middleware::from_fn(guard::same_origin_only))
            .with_state(self.live);
        Ok(Runtime::new()?.block_on(crate::http::serve(self.listener, router))?)
    }
}

async fn page(State(app): Shared, Path(mut path): Path<String>) -> Response {
    if path.is_empty() || path.ends_with('/') {
        path += "index.html";
    }
    let (status, path) = match app.site.bytes(&path) {
        Some(_) => (StatusCode::OK, path.as_str()),
        None => (StatusCode::NOT_FOUND, "404.html"),
    };
    let media_type = mime_guess::from_path(path).first_or_octet_stream().to_string();
    let body = app.site.bytes(path).unwrap_or_default().to_vec();
    (status, [(header::CONTENT_TYPE, media_type)], body).into_response()
}

/// Does `work` on a thread that may wait, and replies with its result as JSON.
async fn blocking<T: Serialize + Send + 'static>(
    State(app): Shared,
    work: impl FnOnce(&App) -> Result<T, Refusal> + Send + 'static,
) -> Response {
    let lane = GRADING_LANES.acquire().await;
    let work = move || {
        let _lane = lane;
        work(&app)
    };
    match tokio::task::spawn_blocking(work).await {
        Ok(Ok(result)) => Json(result).into_response(),
        Ok(Err(refusal)) => refusal.into_response(),
        Err(panic) => {
            (StatusCode::INTERNAL_SERVER_ERROR, format!("asif has a bug: {panic}")).into_response()
        }
    }
}

/// Why a request was not met, in plain text for the page to show.
struct Refusal(StatusCode, String);

impl Refusal {
    fn new(status: StatusCode, error: anyhow::Error) -> Refusal {
        Refusal(status, format!("{error:#}"))
    }

    fn not_found(error: anyhow::Error) -> Refusal {
        Refusal::new(StatusCode::NOT_FOUND, error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Refusal {
        Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error)
    }
}
