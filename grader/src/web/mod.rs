//! `asif serve`: the live book, and the requests that its pages make.
//!
//! The site is served from memory, so no URL can name a file on disk.

mod guard;
mod reload;

use crate::book::{BookKind, Publisher, scripts};
use crate::http::Refused;
use crate::learner::Learner;
use anyhow::{Context, Result};
use axum::body::Bytes;
use axum::extract::{Path, Request, State};
use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use axum::{Router, middleware};
use course::api::{Homes, MAX_BODY_BYTES, Route};
use course::files::Files;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use tokio::{runtime::Runtime, sync::Semaphore};

const USUAL_PORT: u16 = 2743;
/// More requests than this wait their turn, so that a burst cannot start a crowd of workers.
static GRADING_LANES: Semaphore = Semaphore::const_new(8);

pub struct Server {
    listener: TcpListener,
    live: reload::Live,
}

struct BookServer {
    learner: Learner,
    site: Files,
    homes: Homes,
}

type BookState = State<Arc<BookServer>>;

impl BookServer {
    fn new(learner: Learner) -> Result<BookServer> {
        let edition = BookKind::Live(&learner.seeds);
        let mut site = Publisher { course: &learner.course, lab: &learner.lab, edition }.build()?;
        scripts::add_for_a_server(&mut site);
        Ok(BookServer { homes: Homes::of(&site), learner, site })
    }
}

impl Server {
    /// Without a `port` it takes the usual one, or any if that is busy.
    pub fn bind(learner: Learner, port: Option<u16>) -> Result<Server> {
        let live = reload::Live::new(BookServer::new(learner)?);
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
            .route("/api/{*path}", any(api))
            .route("/api/edition", get(reload::edition))
            .route("/", get(|app| page(app, Path(String::new()))))
            .route("/{*path}", get(page))
            .layer(middleware::from_fn_with_state(self.live.clone(), reload::refresh))
            .layer(middleware::from_fn(guard::same_origin_only))
            .with_state(self.live);
        Ok(Runtime::new()?.block_on(crate::http::serve(self.listener, router, body_limit))?)
    }
}

async fn page(State(app): BookState, Path(mut path): Path<String>) -> Response {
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

/// Only the server's own pages may have it hold more than a little.
fn body_limit(request: &Request) -> usize {
    let path = request.uri().path().strip_prefix("/api/");
    let path = path.filter(|_| guard::is_own(request.headers()));
    let route = path.and_then(|path| Route::find(request.method(), path).ok());
    route.map_or(MAX_BODY_BYTES, |route| route.most_bytes())
}

/// Answers on a thread that may wait.
async fn api(
    State(app): BookState,
    method: Method,
    uri: Uri,
    body: Bytes,
) -> Result<Response, Refused> {
    let route = Route::find(&method, &uri.path()["/api/".len()..]).map_err(Refused)?;
    let lane = if route.is_urgent() { None } else { GRADING_LANES.acquire().await.ok() };
    let work = move || {
        let _lane = lane;
        route.answer(&app.learner.tutor(), &app.homes, &body)
    };
    let bug =
        |panic| Refused::new(StatusCode::INTERNAL_SERVER_ERROR, format!("asif has a bug: {panic}"));
    let json = tokio::task::spawn_blocking(work).await.map_err(bug)?.map_err(Refused)?;
    Ok(([(header::CONTENT_TYPE, "application/json")], json).into_response())
}
