//! The class's routes. Every one but the assets begins with a secret, and names no file.

mod instructor;
mod looking;
mod student;
mod throttle;

use super::{Assignment, Class, EnrolledStudent, Seat};
use crate::http::Refused;
use axum::extract::{Path, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Router, middleware};
use include_dir::{Dir, include_dir};
use maud::Markup;
use std::{net::TcpListener, sync::Arc, thread};
use throttle::Throttle;
use tokio::signal;
use tokio::sync::{Semaphore, oneshot};

/// Requests past this many wait without a thread of their own.
const MAX_THREADS: usize = 64;
static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/class");

const HEADERS: [(header::HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, "default-src 'self'; img-src data:; frame-ancestors 'none'"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // The address is the student's secret.
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
];

struct ClassServer {
    class: Class,
    throttle: Throttle,
    verdicts: looking::Verdicts,
    /// Turns at whatever may start a worker: running submitted code, measuring a key, and gathering
    /// a review's evidence. None waits for another, and together they leave threads for saving.
    code_lanes: Arc<Semaphore>,
    key_lanes: Semaphore,
    review_lanes: Semaphore,
}

type ClassState = State<Arc<ClassServer>>;
type Handled<T> = Result<T, Refused>;

/// Serves until the process is told to stop. `meanwhile` is done beside it, before any marking.
pub fn serve(
    class: Class,
    listener: TcpListener,
    meanwhile: impl FnOnce(&Class) + Send + 'static,
) -> anyhow::Result<()> {
    let lanes = thread::available_parallelism().map_or(2, usize::from).clamp(2, MAX_THREADS / 8);
    let app = Arc::new(ClassServer {
        class,
        throttle: Throttle::default(),
        verdicts: looking::Verdicts::default(),
        code_lanes: Arc::new(Semaphore::new(lanes)),
        key_lanes: Semaphore::new(MAX_THREADS / 2),
        review_lanes: Semaphore::new(lanes),
    });
    let marker = app.clone();
    drop(in_background(move || {
        meanwhile(&marker.class);
        marker.class.mark_for_ever(lanes);
    }));
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.max_blocking_threads(MAX_THREADS).enable_all().build()?;
    runtime.block_on(async {
        #[cfg(unix)]
        let mut terminated = signal::unix::signal(signal::unix::SignalKind::terminate())?;
        #[cfg(windows)]
        let mut terminated = signal::windows::ctrl_close()?;
        tokio::select! {
            failure = crate::http::serve(listener, router(app.clone()), |_| course::api::MAX_BODY_BYTES) => failure,
            interrupted = signal::ctrl_c() => interrupted,
            _ = terminated.recv() => Ok(()),
        }
    })?;
    runtime.shutdown_background();
    app.class.records.checkpoint()
}

fn router(app: Arc<ClassServer>) -> Router {
    let book_style =
        ([(header::CONTENT_TYPE, "text/css")], include_str!("../../../assets/asif.css"));
    let fields = (
        [(header::CONTENT_TYPE, "text/javascript")],
        include_str!("../../../assets/asif/fields.js"),
    );
    let secure = async |mut response: Response| {
        let headers = HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value)));
        response.headers_mut().extend(headers);
        response
    };
    Router::new()
        .route("/asif/fields.js", get(async move || fields))
        .route("/s/{token}", get(student::home))
        .route("/s/{token}/{quiz}", get(student::quiz))
        .route("/s/{token}/{quiz}/state", get(student::snapshot))
        .route("/s/{token}/{quiz}/start", post(student::start))
        .route("/s/{token}/{quiz}/submit", post(student::submit))
        .route("/s/{token}/{quiz}/answers/{*question}", get(looking::look).post(student::save))
        .route("/i/{secret}", get(instructor::overview))
        .route("/i/{secret}/{quiz}", get(instructor::results))
        .route("/i/{secret}/{quiz}/students/{key}", get(instructor::work))
        .route("/i/{secret}/{quiz}/students/{key}/accept/{late}", post(instructor::accept))
        .route("/i/{secret}/{quiz}/export/{format}", get(instructor::export))
        .route("/asif.css", get(async move || book_style))
        .route("/{asset}", get(asset))
        .fallback(async || unknown())
        .layer(middleware::map_response(secure))
        .with_state(app)
}

async fn asset(Path(name): Path<String>) -> Handled<Response> {
    let file = ASSETS.get_file(&name).ok_or_else(unknown)?;
    let kind = mime_guess::from_path(&name).first_or_octet_stream().to_string();
    Ok(([(header::CONTENT_TYPE, kind)], file.contents()).into_response())
}

impl ClassServer {
    async fn admit(self: &Arc<ClassServer>, token: String) -> Handled<EnrolledStudent> {
        let enrolled = self.blocking(move |class| Ok(class.records.student_with(&token)?)).await?;
        let enrolled = enrolled.ok_or_else(unknown)?;
        if self.throttle.admits(enrolled.key) { Ok(enrolled) } else { Err(hasty()) }
    }

    async fn seated<T: Send + 'static>(
        self: &Arc<ClassServer>,
        enrolled: EnrolledStudent,
        quiz: String,
        work: impl FnOnce(&Class, Assignment, Seat) -> Handled<T> + Send + 'static,
    ) -> Handled<T> {
        self.blocking(move |class| {
            let assignment = assigned(class, &quiz)?;
            let seat = class.seat(&assignment, enrolled)?;
            work(class, assignment, seat)
        })
        .await
    }

    async fn blocking<T: Send + 'static>(
        self: &Arc<ClassServer>,
        work: impl FnOnce(&Class) -> Handled<T> + Send + 'static,
    ) -> Handled<T> {
        let app = self.clone();
        tokio::task::spawn_blocking(move || work(&app.class)).await.map_err(anyhow::Error::from)?
    }
}

fn assigned(class: &Class, quiz: &str) -> Handled<Assignment> {
    class.records.terms(quiz)?.ok_or_else(unknown)?;
    Ok(class.assignment(quiz)?)
}

/// On a thread whose workers give way to the server's own. Only Linux gives a thread a niceness.
fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> oneshot::Receiver<T> {
    let (sender, receiver) = oneshot::channel();
    thread::spawn(|| {
        #[cfg(target_os = "linux")]
        {
            const NICENESS: i32 = 10;
            _ = rustix::process::nice(NICENESS);
        }
        _ = sender.send(work());
    });
    receiver
}

fn page(markup: Markup) -> Html<String> {
    Html(markup.into_string())
}

/// One reply for a wrong link, quiz or question, so that none can be told from another.
fn unknown() -> Refused {
    let advice = "There is nothing here. Use the whole of the latest link that you were given.";
    Refused::new(StatusCode::NOT_FOUND, advice)
}

fn hasty() -> Refused {
    Refused::new(StatusCode::TOO_MANY_REQUESTS, "Too many requests. Try again in a moment.")
}
