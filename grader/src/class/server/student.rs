//! A student's requests about their home page and their quizzes. Saving an answer only writes it down, so that no program, however slow,
//! stands between a student and a saved answer.

use super::{ClassState, Handled, hasty, page, unknown};
use crate::class::pages::snapshot::Snapshot;
use crate::class::pages::{home, sitting};
use crate::class::quiz::{Disclosure, Rejection, SavedAnswer};
use crate::class::{Assignment, Class, Seat};
use crate::http::Refused;
use crate::quiz::now;
use axum::Json;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::response::{Html, Redirect};
use serde::Deserialize;

/// A token, and a quiz's ID.
type QuizPath = Path<(String, String)>;

#[derive(Deserialize)]
pub struct Seen {
    /// The revision of the sheet that the page shows.
    revision: Option<i64>,
}

pub async fn home(app: ClassState, Path(token): Path<String>) -> Handled<Html<String>> {
    let enrolled = app.student(token).await?;
    if !app.throttle.admits(enrolled.key) {
        return Err(hasty());
    }
    app.blocking(move |class| Ok(page(home::home(class, &enrolled)?))).await
}

pub async fn quiz(app: ClassState, Path((token, quiz)): QuizPath) -> Handled<Html<String>> {
    let draw = |class: &Class, assignment: Assignment, seat: Seat| {
        Ok(page(sitting::quiz(class, &assignment, &seat)?))
    };
    let unless_a_review = move |class: &Class, assignment: Assignment, seat: Seat| {
        let is_review = class.disclosure_to(&assignment, &seat, now())? == Disclosure::Answers;
        (!is_review).then(|| draw(class, assignment, seat)).transpose()
    };
    if let Some(drawn) = app.seated(token.clone(), quiz.clone(), unless_a_review).await? {
        return Ok(drawn);
    }
    let _lane = app.review_lanes.acquire().await;
    app.seated(token, quiz, draw).await
}

pub async fn snapshot(
    app: ClassState,
    Path((token, quiz)): QuizPath,
    Query(seen): Query<Seen>,
) -> Handled<Json<Snapshot>> {
    app.seated(token, quiz, move |class, assignment, seat| {
        Ok(Json(Snapshot::new(class, &assignment, &seat, seen.revision, now())?))
    })
    .await
}

pub async fn start(app: ClassState, Path((token, quiz)): QuizPath) -> Handled<Redirect> {
    app.seated(token, quiz, |class, assignment, seat| {
        class.start(&assignment, &seat)?;
        Ok(back_to(&assignment))
    })
    .await
}

pub async fn submit(
    app: ClassState,
    Path((token, quiz)): QuizPath,
    Query(seen): Query<Seen>,
) -> Handled<Redirect> {
    app.seated(token, quiz, move |class, assignment, seat| {
        class.hand_in(&assignment, &seat, seen.revision)??;
        Ok(back_to(&assignment))
    })
    .await
}

pub async fn save(
    app: ClassState,
    Path((token, quiz, question)): Path<(String, String, String)>,
    Json(given): Json<SavedAnswer>,
) -> Handled<StatusCode> {
    let arrived = now();
    app.seated(token, quiz, move |class, assignment, seat| {
        class.save(&assignment, &seat, &question, given, arrived)??;
        Ok(StatusCode::NO_CONTENT)
    })
    .await
}

fn back_to(assignment: &Assignment) -> Redirect {
    Redirect::to(&format!("../{}", assignment.quiz().id))
}

impl From<Rejection> for Refused {
    fn from(rejection: Rejection) -> Refused {
        match rejection {
            Rejection::NotAsked => unknown(),
            Rejection::Superseded => Refused::new(
                StatusCode::PRECONDITION_FAILED,
                "Another page has saved a newer answer.",
            ),
            Rejection::Late => {
                let fate =
                    "The quiz has ended. A late answer is kept for your instructor to accept.";
                Refused::new(StatusCode::CONFLICT, fate)
            }
            Rejection::Unfit(why) => Refused::new(StatusCode::UNPROCESSABLE_ENTITY, why),
        }
    }
}
