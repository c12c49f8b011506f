//! A student's pages. Questions appear only once the clock has started, and a key only in a review.

use super::layout::{self, time};
use super::{Assignment, Class, Pupil, Seat};
use crate::book::html;
use crate::course::{Choice, Feedback, Kind};
use crate::grade::picks;
use crate::quiz::{Item, Paper, Phase, Sheet, now, rules};
use crate::text::counted;
use crate::tutor::Verdict;
use anyhow::Result;
use maud::{Markup, html};

pub fn home(class: &Class, pupil: &Pupil) -> Result<Markup> {
    let (edition, now) = (class.edition()?, now());
    let mut rows = Vec::new();
    for assignment in class.assignments(&edition)? {
        let (quiz, seat) = (assignment.quiz, class.seat(&assignment, pupil.clone())?);
        let grade = class.grade(&assignment, &seat, now)?.filter(|_| assignment.allows_review(now));
        rows.push(html! {
            tr {
                td { a href={ (pupil.token) "/" (quiz.id) } { (quiz.title) } }
                td { (state(&seat, seat.phase(now))) }
                td.number { @if let Some(grade) = grade { (grade.fraction()) } }
            }
        });
    }
    let body = html! {
        @if rows.is_empty() { p { "No quiz has been set yet." } } @else {
            table.list {
                thead { tr { th { "Quiz" } th { "State" } th.number { "Score" } } }
                tbody { @for row in rows { (row) } }
            }
        }
        p.note { "This link is yours alone. Anybody who has it can answer as you." }
    };
    Ok(layout::page(&class.records.about()?.title, 1, html! { span { (pupil.student) } }, body))
}

fn state(seat: &Seat, phase: Phase) -> Markup {
    let is_handed_in = seat.sheet.as_ref().is_some_and(|sheet| sheet.handed_in.is_some());
    html! {
        @match phase {
            Phase::Early { opens } => { "Opens on " (time(opens)) }
            Phase::Ready => { "Open" @if let Some(closes) = seat.clock.closes() { " until " (time(closes)) } }
            Phase::Running { deadline } => { "Started" @if let Some(ends) = deadline { ", and ends on " (time(ends)) } }
            Phase::Finished => { @if is_handed_in { "Handed in" } @else { "Time is up" } }
            Phase::Missed => { "Closed" }
        }
    }
}

pub fn quiz(class: &Class, assignment: &Assignment, seat: &Seat) -> Result<Markup> {
    let (quiz, now) = (assignment.quiz, now());
    let phase = seat.phase(now);
    let terms = html! {
        @if let Some(intro) = &quiz.intro { (html::markdown(intro)) }
        ul { @for rule in rules(quiz, &seat.clock) { li { (rule) } } }
    };
    let body = match (phase, &seat.sheet) {
        (Phase::Running { .. }, Some(sheet)) => html! {
            details { summary { "The rules" } (terms) }
            (sitting(&assignment.paper(seat)?, sheet))
        },
        (Phase::Finished, Some(sheet)) => match class.grade(assignment, seat, now)? {
            _ if !assignment.allows_review(now) => html! {
                p.score { (state(seat, phase)) "." }
                p { "You answered " (sheet.answered()) " of " (counted(assignment.paper(seat)?.asked().len(), "question")) ". Your score will be here." }
                details { summary { "The rules" } (terms) }
            },
            Some(grade) => layout::review(class, &assignment.paper(seat)?, &grade),
            None => {
                html! { p.score data-reload-in="2" { (state(seat, phase)) ", and being marked…" } }
            }
        },
        (Phase::Ready, _) => html! {
            (terms)
            form method="post" action={ (quiz.id) "/start" } { button.primary #start { "Start the quiz" } }
        },
        (Phase::Early { opens }, _) => html! {
            p.score data-reload-in=(opens.duration_since(now).as_secs() + 1) { (state(seat, phase)) "." }
        },
        _ => html! { p.score { (state(seat, phase)) "." } },
    };
    let bar = html! {
        a href={ "../" (seat.pupil.token) } { (class.records.about()?.title) }
        span { (seat.pupil.student) }
        @if let Phase::Running { deadline } = phase {
            span #progress role="status" {}
            @if let Some(deadline) = deadline {
                span #timer role="timer" data-seconds=(deadline.duration_since(now).as_secs()) {}
            }
        }
    };
    Ok(layout::page(&quiz.title, 2, bar, body))
}

fn sitting(paper: &Paper, sheet: &Sheet) -> Markup {
    let is_immediate = paper.quiz.feedback == Feedback::Immediate;
    let form = |item: &Item| {
        let saved = sheet.answers_to(item).last().map(|answer| answer.canonical(item));
        html! {
            form.answer autocomplete="off" data-url={ (paper.quiz.id) "/answers/" (item.name) }
                data-immediate[is_immediate] data-saved[saved.is_some()]
            {
                (field(item, saved.as_deref()))
                button type="submit" { @if is_immediate { "Check" } @else { "Save" } }
                p.asif-form-note {
                    (item.question.answer_form()) "."
                    @if is_immediate { " You have " (counted(item.attempts, "attempt")) " in all." }
                }
                div.status role="status" {}
            }
        }
    };
    html! {
        noscript { p.asif-incorrect { "Answers cannot be saved unless JavaScript is on." } }
        (layout::questions(paper, form))
        form #submit method="post" action={ (paper.quiz.id) "/submit" } {
            button.primary { "Hand in" }
            p.note { "If your time runs out, the answers that are saved are handed in for you." }
        }
    }
}

fn field(item: &Item, saved: Option<&str>) -> Markup {
    let ask = format!("ask-{}", item.name);
    // A parser drops the first new line of a text area.
    let area = |text: &str, rows: usize| {
        html! {
            textarea name="answer" rows=(rows) wrap="off" spellcheck="false" autocapitalize="off"
                aria-labelledby=(ask) { "\n" (text) }
        }
    };
    match &item.shown.kind {
        Kind::Choice { options, several } => {
            // Its letters are in the author's order.
            let chosen = saved.and_then(|saved| picks(options, saved)).unwrap_or_default();
            html! {
                fieldset aria-labelledby=(ask) {
                    @for (index, option) in options.iter().enumerate() {
                        label {
                            input name="answer" value=(Choice::letter(index)) checked[chosen.contains(&item.order[index])]
                                type=(if *several { "checkbox" } else { "radio" });
                            span { (html::inline(&option.text)) }
                        }
                    }
                }
            }
        }
        Kind::Rewrite(_) => {
            let text = saved.unwrap_or(&item.variant.subject.text);
            area(text, text.lines().count() + 2)
        }
        _ if item.question.predicts_lines() => area(saved.unwrap_or_default(), 3),
        _ => html! {
            input.asif-wide[item.question.is_task()] name="answer" type="text" value=[saved]
                aria-labelledby=(ask) autocapitalize="off" spellcheck="false";
        },
    }
}

/// What is said of an answer while the quiz runs.
pub fn status(verdict: Option<Verdict>, line: &str, messages: Option<Markup>) -> Markup {
    let class = match verdict {
        None => "saved",
        Some(Verdict::Correct) => "asif-correct",
        Some(Verdict::Incorrect) => "asif-incorrect",
        Some(Verdict::Invalid) => "asif-invalid",
    };
    html! { p class=(class) { (html::sentence(line)) } (messages.unwrap_or_default()) }
}
