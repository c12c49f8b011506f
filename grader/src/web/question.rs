//! The requests that a page makes about one question.

use super::inspector::{Request, View};
use super::program::{Note, Program};
use super::{App, Refusal, Shared, blocking};
use crate::book::html;
use crate::course::fact::{Metric, StaticAspect};
use crate::course::{Choice, Fact, Kind, Question, Variant};
use crate::grade::{Bench, picks};
use crate::store::State as Progress;
use crate::tutor::{Reply, Tutor, Verdict};
use anyhow::Result;
use asif_jit::{Error, Job, worker};
use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};

/// The IDs of an exercise and a question, from the URL.
type Ids = Path<(String, String)>;

#[derive(Deserialize)]
pub struct Attempt {
    answer: String,
}

pub async fn recall(app: Shared, ids: Ids) -> Response {
    consult(app, ids, Tutor::recall).await
}

pub async fn answer(app: Shared, ids: Ids, Json(attempt): Json<Attempt>) -> Response {
    consult(app, ids, move |tutor, variant, question| {
        tutor.answer(variant, question, &attempt.answer)
    })
    .await
}

pub async fn hint(app: Shared, ids: Ids) -> Response {
    consult(app, ids, Tutor::hint).await
}

pub async fn reveal(app: Shared, ids: Ids) -> Response {
    consult(app, ids, Tutor::reveal).await
}

/// What the inspector should open on.
pub async fn program(app: Shared, ids: Ids, Json(attempt): Json<Attempt>) -> Response {
    about(app, ids, move |tutor, variant, question| {
        let Some(job) = tutor.inspectable(variant, question, &attempt.answer)? else {
            return Err(Refusal(StatusCode::FORBIDDEN, "Answer the question first.".into()));
        };
        let mut program = Program::of(job, &question.flags_text);
        if let Kind::Witness(task) = &question.kind {
            program.against = Some(task.against.1.clone());
        }
        let (function, view) = opening(question);
        Ok(Request { program, function: function.map(str::to_owned), view })
    })
    .await
}

/// The function and the view that show what `question` asked about.
fn opening(question: &Question) -> (Option<&str>, View) {
    match question.facts().first().copied() {
        Some(Fact::Function(name, Metric::Slots | Metric::SlotBytes | Metric::Location(_))) => {
            (Some(name), View::Frame)
        }
        Some(Fact::Function(name, Metric::Ir { .. })) => (Some(name), View::Passes),
        Some(Fact::Function(name, _)) => (Some(name), View::Code),
        Some(Fact::Static(name, aspect)) => {
            let owner = name.rsplit_once('.').map(|(function, _)| function);
            (owner, if *aspect == StaticAspect::Guard { View::Graph } else { View::Data })
        }
        Some(Fact::Undefined | Fact::UndefinedLine) => (None, View::Run),
        _ if matches!(question.kind, Kind::Witness(_)) => (None, View::Run),
        _ => (None, View::Code),
    }
}

/// The compiler's errors and warnings about a rewrite that is still being typed. Nothing is run.
pub async fn notes(app: Shared, ids: Ids, Json(attempt): Json<Attempt>) -> Response {
    about(app, ids, move |_, variant, question| {
        match worker::dissect(&rewritten(variant, question, &attempt.answer), None) {
            Ok(anatomy) => Ok(Note::of_messages(&anatomy.warnings)),
            Err(Error::Compile(messages)) => Ok(Note::of_messages(&messages)),
            Err(error) => Err(anyhow::Error::from(error).into()),
        }
    })
    .await
}

/// The same for a rewrite that was graded, with the line at which it did something undefined.
pub async fn faults(app: Shared, ids: Ids, Json(attempt): Json<Attempt>) -> Response {
    about(app, ids, move |tutor, variant, question| {
        let Some(job) = tutor.inspectable(variant, question, &attempt.answer)? else {
            return Ok(Vec::new());
        };
        let mut notes = Note::of_messages(&tutor.lab.run(job.clone())?.measurement.diagnostics);
        notes.extend(tutor.lab.check(job).ok().and_then(|checked| Note::of_check(&checked)));
        Ok(notes)
    })
    .await
}

fn rewritten(variant: &Variant, question: &Question, text: &str) -> Job {
    variant.job_of(question, &variant.rewritten(text), &variant.driver)
}

async fn consult(
    app: Shared,
    ids: Ids,
    request: impl FnOnce(&Tutor, &Variant, &Question) -> Result<Reply> + Send + 'static,
) -> Response {
    about(app, ids, |tutor, variant, question| {
        Ok(Update::new(request(tutor, variant, question)?, question))
    })
    .await
}

async fn about<T: Serialize + Send + 'static>(
    app: Shared,
    Path((exercise, question)): Ids,
    work: impl FnOnce(&Tutor, &Variant, &Question) -> Result<T, Refusal> + Send + 'static,
) -> Response {
    blocking(app, move |App { tutor, .. }| {
        let variant = tutor.variant(&exercise).map_err(Refusal::not_found)?;
        work(tutor, &variant, variant.question(&question).map_err(Refusal::not_found)?)
    })
    .await
}

/// A reply, drawn for the page.
#[derive(Serialize)]
struct Update {
    verdict: Option<Verdict>,
    state: Progress,
    answer: Option<String>,
    hints_left: usize,
    may_inspect: bool,
    hints_html: String,
    verdict_html: String,
    result_html: String,
}

impl Update {
    fn new(reply: Reply, question: &Question) -> Update {
        Update {
            hints_html: html::hints(&reply).into_string(),
            verdict_html: html::verdict(&reply).into_string(),
            result_html: html::result(&reply).into_string(),
            may_inspect: reply.may_inspect(question),
            verdict: reply.verdict,
            state: reply.state,
            answer: reply.answer.map(|answer| as_in_the_form(question, answer)),
            hints_left: reply.hints_left,
        }
    }
}

/// In the terminal, a choice may have been given by its text.
fn as_in_the_form(question: &Question, answer: String) -> String {
    let Kind::Choice { options, .. } = &question.kind else { return answer };
    let letters =
        picks(options, &answer).into_iter().flatten().map(|at| Choice::letter(at).to_string());
    letters.collect::<Vec<_>>().join(", ")
}
