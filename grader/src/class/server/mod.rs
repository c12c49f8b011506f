//! The class's routes. Every one but the assets begins with a secret, and names no file.

mod book;
mod guard;
mod lanes;
mod looking;
mod orders;
mod staff;
mod student;
mod throttle;

use super::{Assigned, Assignment, Class, EnrolledStudent, Seat};
use crate::http::Refused;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{any, get, post};
use axum::{Router, middleware};
use include_dir::{Dir, include_dir};
use lanes::{DeskThreads, Priority, at_priority};
use maud::Markup;
use std::{net::TcpListener, sync::Arc, thread};
use throttle::Throttle;
use tokio::signal;
use tokio::sync::Semaphore;

/// Requests past this many wait without a thread of their own.
const MAX_THREADS: usize = 64;
const DESK_LANES: usize = 2;
static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/class");

struct ClassServer {
    class: Class,
    throttle: Throttle,
    verdicts: looking::Verdicts,
    /// Turns at whatever may start a worker: running submitted code, measuring a key, and gathering
    /// a review's evidence. None waits for another, and together they leave threads for saving.
    code_lanes: Arc<Semaphore>,
    key_lanes: Semaphore,
    review_lanes: Semaphore,
    /// Turns at a page of the desk, which may read everybody's work.
    desk_lanes: Arc<Semaphore>,
    desk_threads: DeskThreads,
    book: book::BookServer,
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
        desk_lanes: Arc::new(Semaphore::new(DESK_LANES)),
        desk_threads: DeskThreads::default(),
        book: book::BookServer::new(lanes),
    });
    let marker = app.clone();
    drop(at_priority(Priority::Marking, move || {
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
    let script =
        |text: &'static str| get(async move || ([(header::CONTENT_TYPE, "text/javascript")], text));
    Router::new()
        .route("/asif/fields.js", script(include_str!("../../../assets/asif/fields.js")))
        .route("/asif/times.js", script(include_str!("../../../assets/asif/times.js")))
        .route("/s/{token}", get(student::home))
        .route("/s/{token}/{quiz}", get(student::quiz))
        .route("/s/{token}/{quiz}/state", get(student::snapshot))
        .route("/s/{token}/{quiz}/start", post(student::start))
        .route("/s/{token}/{quiz}/submit", post(student::submit))
        .route("/s/{token}/{quiz}/answers/{*question}", get(looking::look).post(student::save))
        .route("/b/{token}/", get(book::front_page))
        .route("/b/{token}/api/{*request}", any(book::api))
        .route("/b/{token}/~/{quiz}", get(book::tally))
        .route("/b/{token}/{*page}", get(book::page))
        .route("/i/{secret}", get(staff::overview))
        .route("/i/{secret}/~/{survey}", get(staff::survey))
        .route("/i/{secret}/~/students/{key}", get(staff::student))
        .route("/i/{secret}/~/export/{format}", get(staff::export_all))
        .route("/i/{secret}/~/do/{order}", post(orders::carry_out))
        .route("/i/{secret}/{quiz}", get(staff::assignment))
        .route("/i/{secret}/{quiz}/alike", get(staff::alike))
        .route("/i/{secret}/{quiz}/students/{key}", get(staff::work))
        .route("/i/{secret}/{quiz}/students/{key}/accept/{late}", post(staff::accept))
        .route("/i/{secret}/{quiz}/export/{format}", get(staff::export))
        .route("/asif.css", get(async move || book_style))
        .route("/{asset}", get(asset))
        .fallback(async || unknown())
        .layer(middleware::from_fn(guard::guard))
        .with_state(app)
}

async fn asset(Path(name): Path<String>) -> Handled<Response> {
    let file = ASSETS.get_file(&name).ok_or_else(unknown)?;
    let kind = mime_guess::from_path(&name).first_or_octet_stream().to_string();
    Ok(([(header::CONTENT_TYPE, kind)], file.contents()).into_response())
}

impl ClassServer {
    async fn student(self: &Arc<ClassServer>, token: String) -> Handled<EnrolledStudent> {
        self.blocking(move |class| class.records.student_with(&token)?.ok_or_else(unknown)).await
    }

    async fn seated<T: Send + 'static>(
        self: &Arc<ClassServer>,
        token: String,
        quiz: String,
        work: impl FnOnce(&Class, Assignment, Seat) -> Handled<T> + Send + 'static,
    ) -> Handled<T> {
        let throttle = self.throttle.clone();
        self.blocking(move |class| {
            let enrolled = class.records.student_with(&token)?.ok_or_else(unknown)?;
            if !throttle.admits(enrolled.key) {
                return Err(hasty());
            }
            let Some(Assigned::Quiz(assignment)) = class.find(&quiz)? else {
                return Err(unknown());
            };
            let seat = class.seat(&assignment, enrolled)?;
            if !assignment.admits(&seat.enrolled, seat.sheet().is_some()) {
                return Err(unknown());
            }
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
