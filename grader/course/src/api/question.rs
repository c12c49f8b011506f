//! The requests that a page makes about one question.

use super::inspector::{InspectorRequest, InspectorView};
use super::program::{EditedProgram, Note};
use super::{Refusal, json, parsed};
use crate::fact::{Fact, Metric, StaticAspect};
use crate::html;
use crate::progress::{QuestionId, State};
use crate::question::{Question, Variant};
use crate::tutor::{Reply, Tutor, Verdict};
use anyhow::Result;
use base::{Error, Job};
use http::StatusCode;
use serde::{Deserialize, Serialize};

const OTHER_NUMBERS: &str =
    "Your numbers for this exercise have changed since this page was opened. Reload it.";

#[derive(Clone, Copy, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Action {
    /// What the learner had earned when they last left it.
    #[strum(disabled)]
    Recall,
    /// The record alone, which runs nothing.
    Standing,
    Answer,
    /// The same without the diagnosis of a wrong one, and then that diagnosis.
    Judge,
    Diagnose,
    Hint,
    Reveal,
    /// What the inspector should open on.
    Program,
    /// The compiler's errors and warnings about an answer that is still being typed. Nothing is run.
    Notes,
    /// The same for one that was graded, with the line at which it did something undefined.
    Faults,
}

#[derive(Deserialize)]
struct GivenAnswer {
    answer: String,
    /// That of the variant which the page shows, if the exercise has several.
    seed: Option<String>,
}

impl Action {
    pub fn take(
        self,
        tutor: &Tutor,
        variant: &Variant,
        question: &Question,
        body: &[u8],
    ) -> Result<String, Refusal> {
        let seed = tutor.seeds.of(&variant.id).to_string();
        let answer = || {
            let given: GivenAnswer = parsed(body)?;
            if given.seed.is_some_and(|shown| shown != seed) {
                return Err(Refusal(StatusCode::CONFLICT, OTHER_NUMBERS.into()));
            }
            Ok(given.answer)
        };
        let update = |reply| json(DrawnReply::new(reply, tutor, variant, question)?);
        match self {
            Action::Recall => update(tutor.recall(variant, question)?),
            Action::Standing => update(tutor.standing(variant, question)?),
            Action::Answer => update(tutor.answer(variant, question, &answer()?)?),
            Action::Judge => update(tutor.answer_at_once(variant, question, &answer()?)?),
            Action::Diagnose => update(tutor.diagnose(variant, question, &answer()?)?),
            Action::Hint => update(tutor.hint(variant, question)?),
            Action::Reveal => update(tutor.reveal(variant, question)?),
            Action::Program => match tutor.inspectable(variant, question, &answer()?)? {
                Some(job) => json(inspection(
                    job,
                    question,
                    &question.kind.program_flags(tutor.pose(variant, question), &answer()?),
                )),
                None => Err(Refusal(StatusCode::FORBIDDEN, "Answer the question first.".into())),
            },
            Action::Notes => json(notes(
                tutor,
                &question.kind.program(tutor.pose(variant, question), &answer()?),
            )?),
            Action::Faults => match tutor.inspectable(variant, question, &answer()?)? {
                Some(job) => json(faults(tutor, job)?),
                None => json(Vec::<Note>::new()),
            },
        }
    }
}

fn inspection(job: Job, question: &Question, flags: &str) -> InspectorRequest {
    let against = question.kind.terms().against.map(str::to_owned);
    let (function, view) = if against.is_some() {
        (None, InspectorView::Run)
    } else if job.flags.plugins.is_empty() {
        opening(question)
    } else {
        (None, InspectorView::Passes)
    };
    let program = EditedProgram { against, ..EditedProgram::of(job, flags) };
    InspectorRequest { program, function: function.map(str::to_owned), view }
}

/// The function and the view that show what `question` asked about.
fn opening(question: &Question) -> (Option<&str>, InspectorView) {
    match question.facts().first().copied() {
        Some(Fact::Function(
            name,
            Metric::Slots | Metric::SlotBytes | Metric::FrameBytes | Metric::Location(_),
        )) => (Some(name), InspectorView::Frame),
        Some(Fact::Function(name, Metric::Ir { .. })) => (Some(name), InspectorView::Passes),
        Some(Fact::Function(name, _)) => (Some(name), InspectorView::Code),
        Some(Fact::Static(name, aspect)) => {
            let owner = name.rsplit_once('.').map(|(function, _)| function);
            (
                owner,
                if *aspect == StaticAspect::Guard {
                    InspectorView::Graph
                } else {
                    InspectorView::Data
                },
            )
        }
        Some(Fact::Undefined | Fact::UndefinedLine) => (None, InspectorView::Run),
        _ => (None, InspectorView::Code),
    }
}

fn notes(tutor: &Tutor, job: &Job) -> Result<Vec<Note>> {
    match tutor.bench.dissect(job, None) {
        Ok(anatomy) => Ok(Note::of_messages(&anatomy.warnings)),
        Err(Error::Compile(messages)) => Ok(Note::of_messages(&messages)),
        Err(error) => Err(error.into()),
    }
}

fn faults(tutor: &Tutor, job: Job) -> Result<Vec<Note>> {
    let mut notes = Note::of_messages(&tutor.bench.run(job.clone())?.measurement.diagnostics);
    notes.extend(tutor.bench.check(job).ok().and_then(|checked| Note::of_check(&checked)));
    Ok(notes)
}

/// A reply, drawn for the page.
#[derive(Serialize)]
struct DrawnReply {
    /// That of the variant which it is about.
    seed: String,
    verdict: Option<Verdict>,
    state: State,
    answer: Option<String>,
    hints_left: usize,
    may_inspect: bool,
    may_reveal: bool,
    /// In a class, what the question counts for.
    account_html: String,
    hints_html: String,
    verdict_html: String,
    result_html: String,
}

impl DrawnReply {
    fn new(
        reply: Reply,
        tutor: &Tutor,
        variant: &Variant,
        question: &Question,
    ) -> Result<DrawnReply> {
        let id = QuestionId(&variant.id, &question.id);
        Ok(DrawnReply {
            seed: tutor.seeds.of(&variant.id).to_string(),
            may_reveal: reply.state == State::Missed && !tutor.conditions(id)?.is_key_withheld,
            account_html: tutor
                .supervisor
                .map(|it| it.account(id))
                .transpose()?
                .unwrap_or_default()
                .into_string(),
            hints_html: html::hints(&reply).into_string(),
            verdict_html: html::verdict(&reply).into_string(),
            result_html: html::result(&reply).into_string(),
            may_inspect: reply.may_inspect(question) && !tutor.borrows_a_secret(variant)?,
            verdict: reply.verdict,
            state: reply.state,
            answer: reply.answer.map(|answer| question.as_in_the_form(&answer)),
            hints_left: reply.hints_left,
        })
    }
}
