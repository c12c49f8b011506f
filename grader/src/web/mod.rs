//! `asif serve`: the live book, and the four requests that its exercises make.
//!
//! The site is served from memory, so no URL can name a file on disk. Its pages hold no answers:
//! whatever a learner sees of one comes from the tutor, in reply to a request.

mod guard;

use crate::book::{Edition, Publisher, html};
use crate::course::{Files, Question, Variant};
use crate::store::State as Progress;
use crate::tutor::{Reply, Tutor};
use anyhow::{Context, Result};
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::{Deserialize, Serialize};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

const USUAL_PORT: u16 = 2743;
const MAX_BODY_BYTES: usize = 256 << 10;
/// More requests than this wait their turn, so that a burst cannot start a crowd of workers.
const MAX_GRADING_THREADS: usize = 8;
const SCRIPT: &[u8] = include_bytes!("../../assets/asif.js");

pub struct Server {
    listener: TcpListener,
    app: Arc<App>,
}

struct App {
    tutor: Tutor,
    site: Files,
}

impl Server {
    /// Without a `port` it takes the usual one, or any if that is busy.
    pub fn bind(tutor: Tutor, port: Option<u16>) -> Result<Server> {
        let edition = Edition::Live { seed: tutor.seed };
        let mut site = Publisher { course: &tutor.course, lab: &tutor.lab, edition }.build()?;
        site.insert("asif.js", SCRIPT);
        let listen = |port| {
            TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| {
                format!("cannot listen on port {port}; `--port 0` picks a free one")
            })
        };
        let listener = port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen)?;
        Ok(Server { listener, app: Arc::new(App { tutor, site }) })
    }

    pub fn url(&self) -> Result<String> {
        Ok(format!("http://{}/", self.listener.local_addr()?))
    }

    pub fn run(self) -> Result<()> {
        let router = Router::new()
            .route("/api/{exercise}/{question}", get(recall))
            .route("/api/{exercise}/{question}/answer", post(answer))
            .route("/api/{exercise}/{question}/hint", post(hint))
            .route("/api/{exercise}/{question}/reveal", post(reveal))
            .route("/", get(|app| page(app, Path(String::new()))))
            .route("/{*path}", get(page))
            .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
            .layer(middleware::from_fn(guard::same_origin_only))
            .with_state(self.app);
        self.listener.set_nonblocking(true)?;
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        runtime.max_blocking_threads(MAX_GRADING_THREADS).enable_all().build()?.block_on(async {
            Ok(axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await?)
        })
    }
}

async fn page(State(app): State<Arc<App>>, Path(mut path): Path<String>) -> Response {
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

/// The IDs of an exercise and a question, from the URL.
type Ids = Path<(String, String)>;

#[derive(Deserialize)]
struct Attempt {
    answer: String,
}

async fn recall(app: State<Arc<App>>, ids: Ids) -> Response {
    consult(app, ids, Tutor::recall).await
}

async fn answer(app: State<Arc<App>>, ids: Ids, Json(attempt): Json<Attempt>) -> Response {
    consult(app, ids, move |tutor, variant, question| {
        tutor.answer(variant, question, &attempt.answer)
    })
    .await
}

async fn hint(app: State<Arc<App>>, ids: Ids) -> Response {
    consult(app, ids, Tutor::hint).await
}

async fn reveal(app: State<Arc<App>>, ids: Ids) -> Response {
    consult(app, ids, Tutor::reveal).await
}

async fn consult(
    State(app): State<Arc<App>>,
    Path((exercise, question)): Ids,
    request: impl FnOnce(&Tutor, &Variant, &Question) -> Result<Reply> + Send + 'static,
) -> Response {
    let failure = |status| move |error: anyhow::Error| (status, format!("{error:#}"));
    let work = tokio::task::spawn_blocking(move || {
        let variant = app.tutor.variant(&exercise).map_err(failure(StatusCode::NOT_FOUND))?;
        let question = variant.question(&question).map_err(failure(StatusCode::NOT_FOUND))?;
        let reply = request(&app.tutor, &variant, question);
        reply
            .map(|reply| Json(Update::from(reply)))
            .map_err(failure(StatusCode::INTERNAL_SERVER_ERROR))
    });
    work.await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR).into_response()
}

/// A reply, drawn for the page.
#[derive(Serialize)]
struct Update {
    verdict: Option<crate::tutor::Verdict>,
    state: Progress,
    answer: Option<String>,
    hints_left: usize,
    hints_html: String,
    verdict_html: String,
    result_html: String,
}

impl From<Reply> for Update {
    fn from(reply: Reply) -> Update {
        Update {
            hints_html: html::hints(&reply).into_string(),
            verdict_html: html::verdict(&reply).into_string(),
            result_html: html::result(&reply).into_string(),
            verdict: reply.verdict,
            state: reply.state,
            answer: reply.answer,
            hints_left: reply.hints_left,
        }
    }
}
