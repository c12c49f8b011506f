//! The book in the class: its pages, and the requests that they make.
//!
//! Each kind of request has lanes of its own, so a class that is exploring cannot keep an answer from
//! being judged, and neither can keep a quiz from being saved or marked.

use super::lanes::{Lane, Lanes, Priority};
use super::looking::{OVERHEAD, rest_of};
use super::{ClassServer, ClassState, Handled, unknown};
use crate::class::pages::{book, layout};
use crate::class::study::Study;
use crate::class::{Class, EnrolledStudent};
use crate::http::Refused;
use crate::lab::Lab;
use crate::quiz::now;
use axum::body::Bytes;
use axum::extract::{Path, Query};
use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use course::api::{Action, Refusal, Route};
use course::progress::QuestionId;
use course::question::Validation;
use jiff::Timestamp;
use maud::html;
use serde::Deserialize;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// For one student, of answers and again of drafts.
const MOST_MEBIBYTES: u32 = 16;
/// Between two changes to a student's drafts. A page sends only the newest of those that wait.
const DRAFT_PAUSE: Duration = Duration::from_millis(150);
/// How many runs are remembered: of the course's programs, and of those that students explore.
const REMEMBERED: [usize; 2] = [2048, 64];
/// Some of the book's files have no digest in their names, and an upgrade changes them.
const CACHING: &str = "private, max-age=600";

pub struct BookServer {
    lab: Lab,
    exploring_lab: Lab,
    pages: Lanes,
    /// For what runs only the author's programs, and so soon runs nothing.
    predictions: Lanes,
    tasks: Lanes,
    drafts: Lanes,
    exploring: Lanes,
}

#[derive(Deserialize)]
pub struct Chosen {
    /// That of some homework.
    id: Option<String>,
}

#[derive(Default, Deserialize)]
struct SentAnswer {
    answer: String,
    /// Of the exercise as the page shows it.
    digest: Option<String>,
}

impl BookServer {
    pub fn new(cores: usize) -> BookServer {
        BookServer {
            lab: Lab::for_a_class(REMEMBERED[0]),
            exploring_lab: Lab::remembering(REMEMBERED[1]),
            pages: Lanes::new(2 * cores, Priority::Marking),
            predictions: Lanes::new(4 * cores, Priority::Marking),
            tasks: Lanes::new(cores, Priority::Marking),
            drafts: Lanes::new(4 * cores, Priority::Desk),
            exploring: Lanes::new(cores, Priority::Exploring),
        }
    }
}

pub async fn front_page(
    app: ClassState,
    Path(token): Path<String>,
    chosen: Query<Chosen>,
) -> Handled<Response> {
    page(app, Path((token, "index.html".into())), chosen).await
}

pub async fn page(
    app: ClassState,
    Path((token, path)): Path<(String, String)>,
    Query(chosen): Query<Chosen>,
) -> Handled<Response> {
    let (enrolled, server) = (app.student(token).await?, app.0.clone());
    let key = enrolled.key;
    let work = move |_: &mut Lane| {
        let (class, lab, depth) = (&server.class, &server.book.lab, path.matches('/').count());
        if let Some(quiz) = class.quiz_in_hand(&enrolled, now())? {
            let back = html! { a href={ ("../".repeat(depth + 2)) "s/" (enrolled.token) } { (class.records.about()?.title) } };
            let page = layout::page(
                "The book is closed",
                depth + 2,
                back,
                html! { p { (closed_for(&quiz)) } },
            );
            return Ok((StatusCode::FORBIDDEN, Html(page.into_string())).into_response());
        }
        let site = class.book()?.site(lab, &class.closed_chapters(&class.homework()?, now())?)?;
        let bytes = site.files.bytes(&path).ok_or_else(unknown)?;
        let policy = (header::CONTENT_SECURITY_POLICY, crate::book::CONTENT_POLICY);
        if path.ends_with(".html") {
            let (study, text) = (class.study(&enrolled, now())?, String::from_utf8_lossy(bytes));
            return Ok((
                [policy],
                Html(book::filled(&study, lab, &text, depth, chosen.id.as_deref())?),
            )
                .into_response());
        }
        let kind = mime_guess::from_path(&path).first_or_octet_stream().to_string();
        Ok((
            [(header::CONTENT_TYPE, &*kind), (header::CACHE_CONTROL, CACHING), policy],
            bytes.to_vec(),
        )
            .into_response())
    };
    app.book.pages.run(key, work).await
}

pub async fn tally(
    app: ClassState,
    Path((token, id)): Path<(String, String)>,
) -> Handled<Html<String>> {
    let (enrolled, server) = (app.student(token).await?, app.0.clone());
    let key = enrolled.key;
    let work = move |_: &mut Lane| {
        let study = open(&server.class, &enrolled, now())?;
        let homework = study.opened_homework().find(|it| it.terms.id == id).ok_or_else(unknown)?;
        Ok(super::page(book::tally(&study, homework)?))
    };
    app.book.pages.run(key, work).await
}

pub async fn api(
    app: ClassState,
    Path((token, _)): Path<(String, String)>,
    method: Method,
    uri: Uri,
    body: Bytes,
) -> Handled<Response> {
    let arrived = now();
    let (enrolled, server) = (app.student(token).await?, app.0.clone());
    let path = uri.path().split_once("/api/").ok_or_else(unknown)?.1;
    let route = Route::find(&method, path).map_err(Refused)?;
    let (lanes, key) = (app.lanes_for(&route).await?, enrolled.key);
    let work = move |lane: &mut Lane| {
        answer(&open(&server.class, &enrolled, arrived)?, &server.book, &route, &body, lane)
    };
    Ok(([(header::CONTENT_TYPE, "application/json")], lanes.run(key, work).await?).into_response())
}

impl ClassServer {
    /// All that changes the record of one question goes by the same lanes, and so one at a time for a student.
    async fn lanes_for(self: &Arc<ClassServer>, route: &Route) -> Handled<&Lanes> {
        let book = &self.book;
        Ok(match route {
            Route::Draft => &book.drafts,
            _ if is_exploring(route) => &book.exploring,
            Route::Question {
                action: Action::Standing | Action::Hint | Action::Program, ..
            } => &book.predictions,
            Route::Question { exercise, question, .. } => {
                let (exercise, question) = (exercise.clone(), question.clone());
                let is_task = self.blocking(move |class| {
                    let book = class.book()?;
                    let exercise = book.course.any_exercise(&exercise).ok();
                    let variant = exercise.and_then(|it| it.shared(it.draw(0)).ok());
                    Ok(variant
                        .is_some_and(|it| it.question(&question).is_ok_and(|it| it.is_task())))
                });
                if is_task.await? { &book.tasks } else { &book.predictions }
            }
            _ => &book.pages,
        })
    }
}

/// Whether it runs whatever a student likes, and counts for nothing.
fn is_exploring(route: &Route) -> bool {
    matches!(
        route,
        Route::Inspect
            | Route::Step
            | Route::Question { action: Action::Notes | Action::Faults, .. }
    )
}

fn open<'a>(class: &'a Class, enrolled: &'a EnrolledStudent, now: Timestamp) -> Handled<Study<'a>> {
    match class.quiz_in_hand(enrolled, now)? {
        Some(quiz) => Err(Refused::new(StatusCode::FORBIDDEN, closed_for(&quiz))),
        None => Ok(class.study(enrolled, now)?),
    }
}

fn answer(
    study: &Study,
    server: &BookServer,
    route: &Route,
    body: &[u8],
    lane: &mut Lane,
) -> Handled<String> {
    let lab = if is_exploring(route) { &server.exploring_lab } else { &server.lab };
    let (tutor, records, key) = (study.tutor(lab), &study.class.records, study.enrolled.key);
    let is_full = |bytes: f64| bytes > f64::from(MOST_MEBIBYTES << 20);
    let full = |what: &str| {
        let why = format!(
            "A class keeps {MOST_MEBIBYTES} MiB of {what} for each student, and you have used that up."
        );
        Refused::new(StatusCode::INSUFFICIENT_STORAGE, why)
    };
    let reply = match route {
        Route::Question { exercise, question, action } => {
            let denied = |why: String| Refused::new(StatusCode::NOT_FOUND, why);
            let variant = study
                .variant(&server.lab, exercise)?
                .map_err(|denial| denied(denial.to_string()))?;
            let question = variant.question(question).map_err(|error| denied(error.to_string()))?;
            let is_attempt = matches!(action, Action::Answer | Action::Judge);
            if is_attempt && is_full(records.bytes_of_answers(key)?) {
                return Err(full("answers"));
            }
            let SentAnswer { answer, digest } = serde_json::from_slice(body).unwrap_or_default();
            if is_attempt && digest.is_some_and(|shown| shown != book::digest(study, exercise)) {
                let why = "This exercise has been edited since the page was opened. Reload it; no attempt was spent.";
                return Err(Refused::new(StatusCode::CONFLICT, why));
            }
            if is_attempt || matches!(action, Action::Reveal) {
                study.note_key_in_reach(exercise)?;
            }
            // As in a quiz, how long an answer ran could tell its author what a hidden driver passed to it. So
            // it is run now, and judged from the remembered runs after a delay.
            let is_counted = study
                .attempts_left(QuestionId(exercise, &question.id))?
                .is_some_and(|left| left > 0);
            if is_attempt && is_counted && question.kind.has_hidden_input() {
                let began = Instant::now();
                if let Validation::Valid(valid) =
                    tutor.pose(&variant, question).validate(&answer)?
                {
                    valid.judge()?;
                    lane.rest(rest_of(variant.timeout + OVERHEAD, began));
                }
            }
            action.take(&tutor, &variant, question, body)
        }
        Route::Draft => {
            let is_change = serde_json::from_slice::<serde_json::Value>(body)
                .is_ok_and(|it| it["change"].is_object());
            if is_change && is_full(records.bytes_of_drafts(key)?) {
                return Err(full("drafts"));
            }
            let reply = route.answer(&tutor, &Default::default(), body);
            lane.rest(if is_change { DRAFT_PAUSE } else { Duration::ZERO });
            reply
        }
        Route::Progress => {
            route.answer(&tutor, &study.book.site(&server.lab, &study.closed)?.homes, body)
        }
        Route::Inspect | Route::Step | Route::Export | Route::Review => {
            route.answer(&tutor, &Default::default(), body)
        }
        Route::Reset | Route::Import | Route::Draw { .. } => {
            let why = "In a class, progress is only what the server has judged. It cannot be reset or brought in.";
            return Err(Refused::new(StatusCode::FORBIDDEN, why));
        }
    };
    reply.map_err(|refusal| match refusal {
        Refusal(StatusCode::INTERNAL_SERVER_ERROR, why)
            if matches!(route, Route::Question { .. }) =>
        {
            anyhow::anyhow!(why).into()
        }
        refusal => Refused(refusal),
    })
}

fn closed_for(quiz: &str) -> String {
    format!("The book is closed to you until you hand in “{quiz}”.")
}
