//! What staff ask to see. A student of another's section is as unknown as a wrong link.

use super::{ClassServer, ClassState, Handled, page, unknown};
use crate::class::desk::Desk;
use crate::class::export as term_file;
use crate::class::pages::desk::DeskPage;
use crate::class::pages::layout::encoded;
use crate::class::{Assigned, EnrolledStudent};
use crate::gradebook::{self, Format};
use crate::http::Refused;
use crate::quiz::Pending;
use crate::roster::Student;
use axum::body::Body;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use clap::ValueEnum;
use indicatif::ProgressBar;
use maud::Markup;
use std::fs::File;
use std::io::{BufWriter, Seek};
use std::sync::Arc;
use tokio_util::io::ReaderStream;

const CSV: &str = "text/csv; charset=utf-8";

type Page = Handled<Html<String>>;

pub async fn overview(app: ClassState, Path(secret): Path<String>) -> Page {
    app.draw(secret, 1, |page| Ok(page.overview()?)).await
}

pub async fn survey(app: ClassState, Path((secret, name)): Path<(String, String)>) -> Page {
    app.draw(secret, 3, move |page| {
        Ok(match &*name {
            "gradebook" => page.gradebook(),
            "trouble" => page.trouble(),
            "log" => page.log(),
            "settings" if page.desk.staff.is_instructor() => page.settings(),
            _ => return Err(unknown()),
        }?)
    })
    .await
}

pub async fn student(app: ClassState, Path((secret, key)): Path<(String, String)>) -> Page {
    app.draw(secret, 4, move |page| Ok(page.student(&own_student(&page.desk, &key)?)?)).await
}

pub async fn assignment(app: ClassState, Path((secret, id)): Path<(String, String)>) -> Page {
    app.draw(secret, 2, move |page| Ok(page.assignment(&assigned(&page.desk, &id)?)?)).await
}

pub async fn alike(app: ClassState, Path((secret, id)): Path<(String, String)>) -> Page {
    app.draw(secret, 3, move |page| page.alike(&assigned(&page.desk, &id)?).map_err(conflict)).await
}

pub async fn work(
    app: ClassState,
    Path((secret, id, key)): Path<(String, String, String)>,
) -> Page {
    app.draw(secret, 4, move |page| {
        Ok(page.work(&assigned(&page.desk, &id)?, &own_student(&page.desk, &key)?)?)
    })
    .await
}

/// An answer that has been accepted or replaced since the page was drawn is passed over.
pub async fn accept(
    app: ClassState,
    Path((secret, quiz, key, id)): Path<(String, String, String, String)>,
) -> Handled<Redirect> {
    app.at_the_desk(secret, move |desk| {
        let Assigned::Quiz(assignment) = assigned(&desk, &quiz)? else { return Err(unknown()) };
        let seat = desk.class.seat(&assignment, own_student(&desk, &key)?)?;
        if let Some(late) =
            desk.class.undecided(&assignment, &seat)?.iter().find(|it| it.id.to_string() == id)
        {
            desk.accept(&assignment, &seat, late).map_err(conflict)?;
        }
        Ok(Redirect::to(&format!("../../{}", seat.enrolled.key)))
    })
    .await
}

/// Waits for the marking, and gives no file while a finished student lacks a score.
pub async fn export(
    app: ClassState,
    Path((secret, id, format)): Path<(String, String, String)>,
) -> Handled<Response> {
    app.at_the_desk(secret, move |desk| {
        let (assigned, format) = (assigned(&desk, &id)?, format_named(&format)?);
        let grades = desk.grades(&assigned, &ProgressBar::hidden())?;
        if let Some(grade) = grades.iter().find(|it| it.pending == Some(Pending::Unmarked)) {
            return Err(not_marked(&grade.student));
        }
        let body = match format {
            Format::Json => {
                spooled(|out| gradebook::write_json(out, &id, assigned.title(), &grades))?
            }
            _ => {
                gradebook::export(format, &id, assigned.title(), &grades).map_err(conflict)?.into()
            }
        };
        Ok(download(&id, format, body))
    })
    .await
}

pub async fn export_all(
    app: ClassState,
    Path((secret, format)): Path<(String, String)>,
) -> Handled<Response> {
    app.at_the_desk(secret, move |desk| {
        let format = format_named(&format)?;
        let (term, reports) = desk.gradebook(&ProgressBar::hidden())?;
        if let Some((student, _)) = term_file::unmarked(&term, &reports).first() {
            return Err(not_marked(student));
        }
        let text = term_file::export(format, &term, &reports).map_err(conflict)?;
        Ok(download("gradebook", format, text.into()))
    })
    .await
}

impl ClassServer {
    pub(super) async fn at_the_desk<T: Send + 'static>(
        self: &Arc<ClassServer>,
        secret: String,
        work: impl FnOnce(Desk) -> Handled<T> + Send + 'static,
    ) -> Handled<T> {
        let staff =
            self.blocking(move |class| class.staff_with(&secret)?.ok_or_else(unknown)).await?;
        let lane = self.desk_lanes.clone().acquire_owned().await.map_err(anyhow::Error::from)?;
        let server = self.clone();
        let done = self.desk_threads.run(move || {
            let _lane = lane;
            work(Desk { class: &server.class, staff })
        });
        done.await.map_err(anyhow::Error::from)?
    }

    /// A page that lies `depth` folders down.
    async fn draw(
        self: &Arc<ClassServer>,
        secret: String,
        depth: usize,
        draw: impl FnOnce(DeskPage) -> Handled<Markup> + Send + 'static,
    ) -> Page {
        self.at_the_desk(secret.clone(), move |desk| {
            draw(DeskPage { desk, secret: &secret, depth }).map(page)
        })
        .await
    }
}

fn assigned(desk: &Desk, id: &str) -> Handled<Assigned> {
    desk.class.find(id)?.ok_or_else(unknown)
}

pub fn own_student(desk: &Desk, key: &str) -> Handled<EnrolledStudent> {
    let enrolled = desk.class.records.enrolled(key.parse().map_err(|_| unknown())?)?;
    enrolled.filter(|it| desk.staff.oversees(it)).ok_or_else(unknown)
}

fn format_named(name: &str) -> Handled<Format> {
    Format::from_str(name, true).map_err(|_| unknown())
}

/// A body that waits on the disk. Every answer of a large class comes to tens of megabytes.
fn spooled(write: impl FnOnce(BufWriter<&File>) -> anyhow::Result<()>) -> anyhow::Result<Body> {
    let mut file = tempfile::tempfile()?;
    write(BufWriter::new(&file))?;
    file.rewind()?;
    Ok(Body::from_stream(ReaderStream::new(tokio::fs::File::from_std(file))))
}

fn download(name: &str, format: Format, body: Body) -> Response {
    let (kind, ending) = match format {
        Format::Json => ("application/json", ".json"),
        Format::Csv => (CSV, ".csv"),
        Format::Canvas => (CSV, "-canvas.csv"),
        Format::Moodle => (CSV, "-moodle.csv"),
    };
    let name = format!("attachment; filename=\"{}{ending}\"", encoded(name));
    ([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, &name)], body).into_response()
}

fn not_marked(student: &Student) -> Refused {
    conflict(anyhow::anyhow!(
        "The work of {student} could not be marked, so there is no file yet. The quiz's page says why, and \
         `asif class export` writes the other students' grades."
    ))
}

fn conflict(error: anyhow::Error) -> Refused {
    Refused::new(StatusCode::CONFLICT, format!("{error:#}"))
}
