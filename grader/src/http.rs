//! What the book's server and the class's share: accepting connections so that idle ones lock nobody
//! out, and refusing a request.

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use course::api::Refusal;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::SockRef;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

/// How long a connection may go without sending the whole head of a request.
const IDLE_TIME: Duration = Duration::from_secs(10);
/// How long a body may take to arrive, and a reply may lie unread.
const TRANSFER_TIME: Duration = Duration::from_secs(60);
const BACKLOG: i32 = 4096;
const MOST_FILES: u64 = 65_536;
const TIME_BETWEEN_WARNINGS: Duration = Duration::from_secs(60);

/// How many bytes the body of a request may have.
pub type BodyLimit = fn(&Request) -> usize;

/// Serves for ever. A quarter of the files that the process may open are kept for grading.
pub async fn serve(
    listener: std::net::TcpListener,
    router: Router,
    limit: BodyLimit,
) -> io::Result<()> {
    let files = rlimit::increase_nofile_limit(MOST_FILES)?.min(MOST_FILES);
    let most_connections = (files - files / 4) as usize;
    let places = Arc::new(Semaphore::new(most_connections));
    SockRef::from(&listener).listen(BACKLOG)?;
    #[cfg(target_os = "linux")]
    SockRef::from(&listener).set_tcp_user_timeout(Some(TRANSFER_TIME))?;
    listener.set_nonblocking(true)?;
    let listener = TcpListener::from_std(listener)?;
    let router = router.layer(DefaultBodyLimit::disable());
    let service =
        TowerToHyperService::new(router.layer(middleware::from_fn_with_state(limit, gather_body)));
    let mut protocol = http1::Builder::new();
    protocol.timer(TokioTimer::new()).header_read_timeout(IDLE_TIME);
    let mut warned: Option<Instant> = None;
    let mut warn = |what: String| {
        if warned.is_none_or(|at| at.elapsed() > TIME_BETWEEN_WARNINGS) {
            warned = Some(Instant::now());
            _ = writeln!(io::stderr(), "warning: {what}");
        }
    };
    loop {
        if places.available_permits() == 0 {
            warn(format!(
                "{most_connections} connections are open, and new ones must wait; a higher \
                 `ulimit -Hn` allows more"
            ));
        }
        let place = places.clone().acquire_owned().await.map_err(io::Error::other)?;
        match listener.accept().await {
            Ok((stream, _)) => {
                let connection = protocol.serve_connection(TokioIo::new(stream), service.clone());
                tokio::spawn(async move { drop((connection.await, place)) });
            }
            Err(error) => {
                warn(format!("cannot accept a connection: {error}"));
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

async fn gather_body(State(limit): State<BodyLimit>, request: Request, next: Next) -> Response {
    let most_bytes = limit(&request);
    let (head, body) = request.into_parts();
    match timeout(TRANSFER_TIME, to_bytes(body, most_bytes)).await {
        Ok(Ok(bytes)) => next.run(Request::from_parts(head, Body::from(bytes))).await,
        Ok(Err(_)) => Refused(Refusal::too_large(most_bytes)).into_response(),
        Err(_) => StatusCode::REQUEST_TIMEOUT.into_response(),
    }
}

/// A [`Refusal`] as a response.
pub struct Refused(pub Refusal);

impl Refused {
    pub fn new(status: StatusCode, why: impl Into<String>) -> Refused {
        Refused(Refusal(status, why.into()))
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let Refusal(status, why) = self.0;
        (status, why).into_response()
    }
}

/// The cause may quote a key or a hidden driver, so it goes only to the server's terminal.
impl From<anyhow::Error> for Refused {
    fn from(error: anyhow::Error) -> Refused {
        log(&error);
        let apology =
            "Something went wrong on the server. Saved answers are safe; tell your instructor.";
        Refused::new(StatusCode::INTERNAL_SERVER_ERROR, apology)
    }
}

pub fn log(error: &anyhow::Error) {
    _ = writeln!(io::stderr(), "error: {error:#}");
}
