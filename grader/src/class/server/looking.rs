//! Looking at a saved answer while the quiz runs: whether it can be read and, with immediate
//! feedback, whether it is right.

use super::lanes::{Priority, at_priority};
use super::{ClassState, Handled, hasty, unknown};
use crate::class::pages::sitting;
use crate::class::{Assignment, Seat};
use crate::quiz::{Answer, PaperQuestion, Sheet};
use axum::Json;
use axum::extract::Path;
use course::format::Feedback;
use course::html;
use course::tutor::Verdict;
use serde::Serialize;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Added to a task's time limit, for compiling and checking an answer.
pub const OVERHEAD: Duration = Duration::from_secs(1);

#[derive(Clone, Serialize)]
pub struct AnswerStatus {
    /// The answer that this is about, as the page holds it.
    answer: Option<String>,
    verdict: Option<Verdict>,
    attempts_left: Option<u32>,
    html: String,
}

/// What was last told of each student's tasks, so that asking again runs nothing.
#[derive(Default)]
pub struct Verdicts(Mutex<HashMap<VerdictKey, (Vec<Answer>, AnswerStatus)>>);

/// A student's key, an edition, and a question.
type VerdictKey = (i64, i64, String);

/// One question of one sheet.
struct SavedQuestion {
    assignment: Assignment,
    item: PaperQuestion,
    sheet: Sheet,
}

pub async fn look(
    app: ClassState,
    Path((token, quiz, question)): Path<(String, String, String)>,
) -> Handled<Json<AnswerStatus>> {
    let find = move |_: &_, assignment, seat: Seat| {
        Ok((seat.enrolled.key, SavedQuestion::new(assignment, &seat, &question)?))
    };
    let (key, case) = app.seated(token, quiz, find).await?;
    if !case.item.question.is_task() {
        let _lane = app.key_lanes.acquire().await;
        return app.blocking(move |_| case.tell().map(Json)).await;
    }
    let place = (key, case.assignment.edition.number, case.item.name.clone());
    if let Some((_, told)) = app.verdicts.lock().get(&place).filter(|it| it.0 == case.checked()) {
        return Ok(Json(told.clone()));
    }
    let mut turn = app.throttle.turn(key).ok_or_else(hasty)?;
    let lane = app.code_lanes.clone().acquire_owned().await.map_err(anyhow::Error::from)?;
    // The thread keeps the turn and the lane, so that hanging up does not free them.
    let told = at_priority(Priority::Marking, move || {
        let (began, delay) = (Instant::now(), case.delay());
        turn.begin(delay);
        let would_run = case.assignment.marker().would_run_any(&case.item, case.checked())?;
        let told = case.tell()?;
        drop(lane);
        // Answers that are not fit to run have met no hidden input.
        if !delay.is_zero() && would_run {
            std::thread::sleep(rest_of(delay, began));
        }
        app.verdicts.lock().insert(place, (case.checked().to_vec(), told.clone()));
        drop(turn);
        Ok(Json(told))
    });
    told.await.map_err(anyhow::Error::from)?
}

/// What is left of `delay`, or of twice that, and so on.
pub fn rest_of(mut delay: Duration, began: Instant) -> Duration {
    while delay < began.elapsed() {
        delay *= 2;
    }
    delay.saturating_sub(began.elapsed())
}

impl SavedQuestion {
    fn new(assignment: Assignment, seat: &Seat, question: &str) -> Handled<SavedQuestion> {
        let item = assignment.edition.item(seat, question)?.filter(|item| !item.is_dropped);
        let (item, sheet) = item.zip(seat.sheet().cloned()).ok_or_else(unknown)?;
        Ok(SavedQuestion { assignment, item, sheet })
    }

    fn checked(&self) -> &[Answer] {
        self.sheet.checked_answers_to(self.assignment.quiz().feedback, &self.item)
    }

    /// How long an answer takes beside a hidden driver could tell its author what that driver passes
    /// to it. So the verdict comes after this long, or after twice as long, and so on.
    fn delay(&self) -> Duration {
        let PaperQuestion { variant, question, .. } = &self.item;
        let is_told = self.assignment.quiz().feedback == Feedback::Immediate;
        if is_told && question.kind.has_hidden_input() {
            variant.timeout + OVERHEAD
        } else {
            Duration::ZERO
        }
    }

    fn tell(&self) -> Handled<AnswerStatus> {
        let standing =
            self.assignment.marker().standing(self.assignment.quiz(), &self.item, &self.sheet)?;
        let messages = standing.flaw.as_ref().map(|flaw| html::exhibits(&flaw.1));
        let html = sitting::status(standing.verdict, &standing.describe(), messages);
        let answer = self.checked()[..standing.looked_at].last();
        Ok(AnswerStatus {
            answer: answer.map(|answer| answer.as_shown(&self.item)),
            verdict: standing.verdict,
            attempts_left: standing.attempts_left,
            html: html.into_string(),
        })
    }
}

impl Verdicts {
    fn lock(&self) -> MutexGuard<'_, HashMap<VerdictKey, (Vec<Answer>, AnswerStatus)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
