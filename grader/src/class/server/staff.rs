//! The instructor's requests.

use super::{ClassServer, ClassState, Handled, assigned, in_background, page, unknown};
use crate::class::{Assignment, Class, Seat, instructor_page};
use crate::gradebook::{self, Format};
use crate::http::Refused;
use crate::quiz::Pending;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use clap::ValueEnum;
use indicatif::ProgressBar;
use sha2::{Digest, Sha256};
use std::sync::Arc;

const CSV: &str = "text/csv; charset=utf-8";

pub async fn overview(app: ClassState, Path(secret): Path<String>) -> Handled<Html<String>> {
    app.blocking(move |class| {
        check_secret(class, &secret)?;
        Ok(page(instructor_page::overview(class)?))
    })
    .await
}

pub async fn results(
    app: ClassState,
    Path((secret, quiz)): Path<(String, String)>,
) -> Handled<Html<String>> {
    app.instructing(secret, quiz, |class, assignment| {
        Ok(page(instructor_page::results(class, &assignment)?))
    })
    .await
}

pub async fn work(
    app: ClassState,
    Path((secret, quiz, key)): Path<(String, String, String)>,
) -> Handled<Html<String>> {
    app.instructing(secret, quiz, move |class, assignment| {
        Ok(page(instructor_page::work(class, &assignment, &seat(class, &assignment, &key)?)?))
    })
    .await
}

/// An answer that has been accepted or replaced since the page was drawn is passed over.
pub async fn accept(
    app: ClassState,
    Path((secret, quiz, key, id)): Path<(String, String, String, String)>,
) -> Handled<Redirect> {
    app.instructing(secret, quiz, move |class, assignment| {
        let seat = seat(class, &assignment, &key)?;
        if let Some(late) =
            class.undecided(&assignment, &seat)?.iter().find(|it| it.id.to_string() == id)
        {
            class.accept(&assignment, &seat, late).map_err(conflict)?;
        }
        Ok(Redirect::to(&format!("../../{}", seat.enrolled.key)))
    })
    .await
}

/// Waits for the marking, and gives no file while a finished student lacks a score.
pub async fn export(
    app: ClassState,
    Path((secret, quiz, format)): Path<(String, String, String)>,
) -> Handled<Response> {
    let assignment = app.instructing(secret, quiz, |_, assignment| Ok(assignment)).await?;
    let format = Format::from_str(&format, true).map_err(|_| unknown())?;
    let (kind, ending) = match format {
        Format::Json => ("application/json", ".json"),
        Format::Csv => (CSV, ".csv"),
        Format::Canvas => (CSV, "-canvas.csv"),
        Format::Moodle => (CSV, "-moodle.csv"),
    };
    let name = format!("attachment; filename=\"{}{ending}\"", assignment.quiz().id);
    let text = in_background(move || {
        let (class, quiz) = (&app.class, assignment.quiz());
        let grades = class.marked_grades(&assignment, &ProgressBar::hidden())?;
        if let Some(grade) = grades.iter().find(|it| it.pending == Some(Pending::Unmarked)) {
            return Err(conflict(anyhow::anyhow!(
                "The work of {} could not be marked, so there is no file yet. The quiz's page says \
                 why, and `asif class export` writes the other students' grades.",
                grade.student
            )));
        }
        gradebook::export(format, &quiz.id, &quiz.title, &grades).map_err(conflict)
    });
    let text = text.await.map_err(anyhow::Error::from)??;
    Ok(([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, &name)], text).into_response())
}

impl ClassServer {
    async fn instructing<T: Send + 'static>(
        self: &Arc<ClassServer>,
        secret: String,
        quiz: String,
        work: impl FnOnce(&Class, Assignment) -> Handled<T> + Send + 'static,
    ) -> Handled<T> {
        self.blocking(move |class| {
            check_secret(class, &secret)?;
            work(class, assigned(class, &quiz)?)
        })
        .await
    }
}

fn seat(class: &Class, assignment: &Assignment, key: &str) -> Handled<Seat> {
    let enrolled = class.records.enrolled(key.parse().map_err(|_| unknown())?)?;
    Ok(class.seat(assignment, enrolled.ok_or_else(unknown)?)?)
}

fn conflict(error: anyhow::Error) -> Refused {
    Refused::new(StatusCode::CONFLICT, format!("{error:#}"))
}

/// Compares hashes, so that the time it takes says nothing of the secret.
fn check_secret(class: &Class, secret: &str) -> Handled<()> {
    let is_right = Sha256::digest(class.records.about()?.secret) == Sha256::digest(secret);
    is_right.then_some(()).ok_or_else(unknown)
}
