//! The class's routes. Every one but the three assets begins with a secret, and names no file.
//!
//! Saving an answer only writes it down. Looking at it is a request of its own, so that no program,
//! however slow, stands between a student and a saved answer.

use super::throttle::Throttle;
use super::{Assignment, Class, Pupil, Seat, instructor_page, student_page};
use crate::book::html;
use crate::gradebook::{self, Format};
use crate::quiz::{Item, Paper, Phase, Sheet, now};
use crate::tutor::Verdict;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use clap::ValueEnum;
use maud::Markup;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::{io::Write, net::TcpListener, sync::Arc, thread};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{Semaphore, oneshot};

const MAX_BODY_BYTES: usize = 256 << 10;
/// Requests past this many wait without a thread of their own.
const MAX_THREADS: usize = 64;
/// How far submitted code yields the processor to the server.
const NICENESS: i32 = 10;

const HEADERS: [(header::HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, "default-src 'self'; img-src data:; frame-ancestors 'none'"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // The address is the student's secret.
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
];

struct App {
    class: Class,
    throttle: Throttle,
    /// Turns at whatever may start a worker: running submitted code, measuring a key, and gathering
    /// a review's evidence. None waits for another, and together they leave threads for saving.
    code_lanes: Arc<Semaphore>,
    key_lanes: Semaphore,
    review_lanes: Semaphore,
}

type Shared = State<Arc<App>>;
type Reply<T> = Result<T, Refusal>;

/// Serves until the process is told to stop.
pub fn serve(class: Class, listener: TcpListener) -> anyhow::Result<()> {
    let lanes = thread::available_parallelism().map_or(2, usize::from).clamp(2, MAX_THREADS / 8);
    let app = Arc::new(App {
        class,
        throttle: Throttle::default(),
        code_lanes: Arc::new(Semaphore::new(lanes)),
        key_lanes: Semaphore::new(MAX_THREADS / 2),
        review_lanes: Semaphore::new(lanes),
    });
    let marker = app.clone();
    in_background(move || {
        marker.class.prepare().unwrap_or_else(|error| log(&error));
        marker.class.mark_for_ever(lanes);
    });
    listener.set_nonblocking(true)?;
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.max_blocking_threads(MAX_THREADS).enable_all().build()?;
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let mut terminated = signal(SignalKind::terminate())?;
        tokio::select! {
            failure = axum::serve(listener, router(app.clone())) => failure,
            interrupted = tokio::signal::ctrl_c() => interrupted,
            _ = terminated.recv() => Ok(()),
        }
    })?;
    runtime.shutdown_background();
    app.class.records.checkpoint()
}

fn router(app: Arc<App>) -> Router {
    let asset = |kind, text| get(async move || ([(header::CONTENT_TYPE, kind)], text));
    let secure = async |mut response: Response| {
        let headers = HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value)));
        response.headers_mut().extend(headers);
        response
    };
    Router::new()
        .route("/s/{token}", get(home))
        .route("/s/{token}/{quiz}", get(quiz))
        .route("/s/{token}/{quiz}/start", post(start))
        .route("/s/{token}/{quiz}/submit", post(submit))
        .route("/s/{token}/{quiz}/answers/{*question}", get(standing).post(save))
        .route("/i/{secret}", get(overview))
        .route("/i/{secret}/{quiz}", get(results))
        .route("/i/{secret}/{quiz}/students/{key}", get(work))
        .route("/i/{secret}/{quiz}/export/{format}", get(export))
        .route("/asif.css", asset("text/css", include_str!("../../assets/asif.css")))
        .route("/class.css", asset("text/css", include_str!("../../assets/class/class.css")))
        .route("/class.js", asset("text/javascript", include_str!("../../assets/class/class.js")))
        .fallback(async || Refusal::unknown())
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::map_response(secure))
        .with_state(app)
}

async fn home(State(app): Shared, Path(token): Path<String>) -> Reply<Html<String>> {
    let pupil = app.admit(token).await?;
    app.blocking(move |class| Ok(page(student_page::home(class, &pupil)?))).await
}

async fn quiz(
    State(app): Shared,
    Path((token, quiz)): Path<(String, String)>,
) -> Reply<Html<String>> {
    let pupil = app.admit(token).await?;
    let is_review = |_: &Class, assignment: &Assignment, seat: Seat| {
        Ok(seat.phase(now()) == Phase::Finished && assignment.allows_review(now()))
    };
    let _lane = match app.seated(pupil.clone(), quiz.clone(), is_review).await? {
        true => app.review_lanes.acquire().await.ok(),
        false => None,
    };
    let draw = |class: &Class, assignment: &Assignment, seat: Seat| {
        Ok(page(student_page::quiz(class, assignment, &seat)?))
    };
    app.seated(pupil, quiz, draw).await
}

async fn start(State(app): Shared, Path((token, quiz)): Path<(String, String)>) -> Reply<Redirect> {
    app.seated(app.admit(token).await?, quiz, |class, assignment, seat| {
        if seat.phase(now()) == Phase::Ready {
            let sheet = Sheet::new(&assignment.paper(&seat)?, &seat.pupil.student.id, now());
            class.records.start(seat.pupil.key, &sheet)?;
        }
        Ok(back_to(assignment))
    })
    .await
}

async fn submit(
    State(app): Shared,
    Path((token, quiz)): Path<(String, String)>,
) -> Reply<Redirect> {
    app.seated(app.admit(token).await?, quiz, |class, assignment, seat| {
        if matches!(seat.phase(now()), Phase::Running { .. }) {
            class.records.amend(seat.pupil.key, &assignment.quiz.id, |sheet| {
                sheet.handed_in.get_or_insert(now());
                Ok::<_, Refusal>(())
            })??;
        }
        Ok(back_to(assignment))
    })
    .await
}

/// A token, a quiz's ID, and `EXERCISE/QUESTION`.
type Address = Path<(String, String, String)>;

#[derive(Deserialize)]
struct Given {
    answer: String,
}

/// An answer counts from when it arrived, however long the server then takes.
async fn save(
    State(app): Shared,
    Path((token, quiz, question)): Address,
    Json(Given { answer }): Json<Given>,
) -> Reply<StatusCode> {
    let arrived = now();
    app.seated(app.admit(token).await?, quiz, move |class, assignment, seat| {
        let (item, _) = asked(assignment, &seat, &question)?;
        class.records.amend(seat.pupil.key, &assignment.quiz.id, |sheet| {
            if seat.clock.phase(Some(sheet), arrived) == Phase::Finished {
                return Err(Refusal(StatusCode::CONFLICT, "The quiz has ended.".into()));
            }
            let recorded = sheet.record(assignment.quiz.feedback, &item, &answer, arrived);
            recorded.map_err(|why| Refusal(StatusCode::UNPROCESSABLE_ENTITY, why))
        })??;
        Ok(StatusCode::NO_CONTENT)
    })
    .await
}

#[derive(Serialize)]
struct Told {
    verdict: Option<Verdict>,
    attempts_left: Option<u32>,
    html: String,
}

async fn standing(State(app): Shared, Path((token, quiz, question)): Address) -> Reply<Json<Told>> {
    let pupil = app.admit(token).await?;
    let name = question.clone();
    let is_task = app.seated(pupil.clone(), quiz.clone(), move |_, assignment, seat| {
        Ok(asked(assignment, &seat, &name)?.0.question.is_task())
    });
    let tell = move |class: &Class, assignment: &Assignment, seat: Seat| {
        let (item, sheet) = asked(assignment, &seat, &question)?;
        let standing = class.marker.standing(assignment.quiz, &item, sheet)?;
        let messages = standing.flaw.as_ref().map(|flaw| html::exhibits(&flaw.1));
        let html = student_page::status(standing.verdict, &standing.describe(), messages);
        let (verdict, attempts_left) = (standing.verdict, standing.attempts_left);
        Ok(Json(Told { verdict, attempts_left, html: html.into_string() }))
    };
    if !is_task.await? {
        let _lane = app.key_lanes.acquire().await;
        return app.seated(pupil, quiz, tell).await;
    }
    let mut turn = app.throttle.turn(pupil.key).ok_or_else(Refusal::hasty)?;
    let lane = app.code_lanes.clone().acquire_owned().await.map_err(anyhow::Error::from)?;
    let (sender, receiver) = oneshot::channel();
    // The thread keeps the turn and the lane, so that hanging up does not free them.
    in_background(move || {
        turn.begin();
        let told = with_seat(&app.class, pupil, &quiz, tell);
        drop((turn, lane));
        _ = sender.send(told);
    });
    receiver.await.map_err(anyhow::Error::from)?
}

async fn overview(State(app): Shared, Path(secret): Path<String>) -> Reply<Html<String>> {
    app.blocking(move |class| {
        check_secret(class, &secret)?;
        Ok(page(instructor_page::overview(class)?))
    })
    .await
}

async fn results(
    State(app): Shared,
    Path((secret, quiz)): Path<(String, String)>,
) -> Reply<Html<String>> {
    app.instructing(secret, quiz, |class, assignment| {
        Ok(page(instructor_page::results(class, assignment)?))
    })
    .await
}

async fn work(
    State(app): Shared,
    Path((secret, quiz, key)): Path<(String, String, String)>,
) -> Reply<Html<String>> {
    app.instructing(secret, quiz, move |class, assignment| {
        let pupil = class.records.pupils()?.into_iter().find(|it| it.key.to_string() == key);
        let seat = class.seat(assignment, pupil.ok_or_else(Refusal::unknown)?)?;
        Ok(page(instructor_page::work(class, assignment, &seat)?))
    })
    .await
}

async fn export(
    State(app): Shared,
    Path((secret, quiz, format)): Path<(String, String, String)>,
) -> Reply<Response> {
    app.instructing(secret, quiz, move |class, assignment| {
        let format = Format::from_str(&format, true).map_err(|_| Refusal::unknown())?;
        let (quiz, grades) = (assignment.quiz, class.grades(assignment, None)?);
        let kind =
            if format == Format::Json { "application/json" } else { "text/csv; charset=utf-8" };
        let text = gradebook::export(format, &quiz.id, &quiz.title, &grades)?;
        Ok(([(header::CONTENT_TYPE, kind)], text).into_response())
    })
    .await
}

impl App {
    async fn admit(self: &Arc<App>, token: String) -> Reply<Pupil> {
        let pupil = self.blocking(move |class| Ok(class.records.pupil_with(&token)?)).await?;
        let pupil = pupil.ok_or_else(Refusal::unknown)?;
        if self.throttle.admits(pupil.key) { Ok(pupil) } else { Err(Refusal::hasty()) }
    }

    async fn seated<T: Send + 'static>(
        self: &Arc<App>,
        pupil: Pupil,
        quiz: String,
        work: impl FnOnce(&Class, &Assignment, Seat) -> Reply<T> + Send + 'static,
    ) -> Reply<T> {
        self.blocking(move |class| with_seat(class, pupil, &quiz, work)).await
    }

    async fn instructing<T: Send + 'static>(
        self: &Arc<App>,
        secret: String,
        quiz: String,
        work: impl FnOnce(&Class, &Assignment) -> Reply<T> + Send + 'static,
    ) -> Reply<T> {
        self.blocking(move |class| {
            check_secret(class, &secret)?;
            with_assignment(class, &quiz, |assignment| work(class, assignment))
        })
        .await
    }

    async fn blocking<T: Send + 'static>(
        self: &Arc<App>,
        work: impl FnOnce(&Class) -> Reply<T> + Send + 'static,
    ) -> Reply<T> {
        let app = self.clone();
        tokio::task::spawn_blocking(move || work(&app.class)).await.map_err(anyhow::Error::from)?
    }
}

fn with_assignment<T>(
    class: &Class,
    quiz: &str,
    work: impl FnOnce(&Assignment) -> Reply<T>,
) -> Reply<T> {
    class.records.terms(quiz)?.ok_or_else(Refusal::unknown)?;
    work(&class.assignment(&class.edition()?, quiz)?)
}

fn with_seat<T>(
    class: &Class,
    pupil: Pupil,
    quiz: &str,
    work: impl FnOnce(&Class, &Assignment, Seat) -> Reply<T>,
) -> Reply<T> {
    with_assignment(class, quiz, |assignment| {
        work(class, assignment, class.seat(assignment, pupil)?)
    })
}

/// Before the start, and of a question that they did not draw, a student learns nothing.
fn asked<'a>(assignment: &Assignment, seat: &'a Seat, name: &str) -> Reply<(Item, &'a Sheet)> {
    let sheet = seat.sheet.as_ref().ok_or_else(Refusal::unknown)?;
    let Assignment { course, quiz, .. } = assignment;
    let mut part = Paper::part(course, quiz, &sheet.student, &sheet.dealt, |it| it == name)?;
    Ok((part.items.pop().filter(|item| !item.is_dropped).ok_or_else(Refusal::unknown)?, sheet))
}

/// Compares hashes, so that the time it takes says nothing of the secret.
fn check_secret(class: &Class, secret: &str) -> Reply<()> {
    let is_right = Sha256::digest(class.records.about()?.secret) == Sha256::digest(secret);
    is_right.then_some(()).ok_or_else(Refusal::unknown)
}

/// On a thread whose workers give way to the server's own. On Linux, niceness is a thread's.
fn in_background(work: impl FnOnce() + Send + 'static) {
    thread::spawn(|| {
        _ = rustix::process::nice(NICENESS);
        work();
    });
}

fn page(markup: Markup) -> Html<String> {
    Html(markup.into_string())
}

fn back_to(assignment: &Assignment) -> Redirect {
    Redirect::to(&format!("../{}", assignment.quiz.id))
}

pub fn log(error: &anyhow::Error) {
    _ = writeln!(std::io::stderr(), "error: {error:#}");
}

/// Why a request was not met, in plain text.
struct Refusal(StatusCode, String);

impl Refusal {
    /// One reply for a wrong link, quiz or question, so that none can be told from another.
    fn unknown() -> Refusal {
        let advice = "There is nothing here. Use the whole of the latest link that you were given.";
        Refusal(StatusCode::NOT_FOUND, advice.into())
    }

    fn hasty() -> Refusal {
        Refusal(StatusCode::TOO_MANY_REQUESTS, "Too many requests. Try again in a moment.".into())
    }
}

/// The cause may quote a key or a hidden driver, so it goes only to the instructor's terminal.
impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Refusal {
        log(&error);
        let apology =
            "Something went wrong on the server. Saved answers are safe; tell your instructor.";
        Refusal(StatusCode::INTERNAL_SERVER_ERROR, apology.into())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}
