//! The line under a question in the book that says what it counts for.

use super::Study;
use crate::class::homework::Homework;
use crate::class::moment::time;
use anyhow::Result;
use course::progress::{Progress, QuestionId, State};
use course::review;
use course::text::counted;
use jiff::Timestamp;
use maud::{Markup, html};

/// Of two homeworks that have it, the later speaks.
pub fn account(study: &Study, id: QuestionId) -> Result<Markup> {
    let (name, state) = (id.name(), study.of(id)?.state);
    let closing = |it: &&Homework| it.deadline(study.enrolled).closes.unwrap_or(Timestamp::MAX);
    let Some(homework) = study.homework_with(&name).max_by_key(closing) else {
        return Ok(html! { @if state == State::Missed {
            @if study.is_key_withheld(id.0)? { "This exercise can still earn points, so its answer is not shown yet." }
            @else if review::original(id.0) == id.0 { "Once you have been shown the answer, this earns nothing if it is set as homework later." }
        } });
    };
    let scores = study.scores()?;
    let score = &scores.homework[&homework.terms.id];
    let question = score.questions.iter().find(|it| it.name == name).expect("it was drawn");
    let (worth, deadline) = (
        counted(question.possible, "point"),
        homework.deadline_in(study.enrolled, study.round(id)),
    );
    let is_open = question.solved.is_none() && state != State::Revealed;
    Ok(html! {
        "Homework. "
        @match (question.solved, deadline.due.zip(deadline.closes)) {
            _ if question.is_free => { "It has been dropped, and you have its " (worth) "." }
            _ if question.days_late > 0 => { "Solved late, for " (question.points) " of " (worth) "." }
            (Some(_), _) => { "You have earned " (worth) "." }
            _ if deadline.has_closed(study.now) => "It has closed, so an answer earns nothing unless you are given more time.",
            _ if state == State::Revealed => "You were shown the answer, so it earns nothing.",
            (None, Some((due, closes))) if due < study.now => { "Worth " (worth) ", and late. It closes on " (time(closes)) "." }
            (None, Some((due, _))) => { "Worth " (worth) ", and due on " (time(due)) "." }
            (None, None) => { "Worth " (worth) "." }
        }
        @match study.attempts_left(id)?.filter(|_| is_open) {
            Some(0) => " No attempt is left.",
            Some(left) => { " " (counted(left, "attempt")) " left." }
            None => {}
        }
    })
}
