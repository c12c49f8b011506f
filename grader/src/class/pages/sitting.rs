//! A student's page of one quiz. Questions appear only once the clock has started, and a key only in a review.

use super::layout;
use super::snapshot::Snapshot;
use crate::class::moment::time;
use crate::class::quiz::Disclosure;
use crate::class::{Assignment, Class, Seat};
use crate::quiz::{Grade, Paper, PaperQuestion, Pending, Phase, Sheet, now, rules};
use anyhow::Result;
use course::format::Feedback;
use course::html;
use course::question::{AnswerField, letter};
use course::text::counted;
use course::tutor::Verdict;
use jiff::Timestamp;
use maud::{Markup, html};

/// A starter in assembly may have only two lines.
const FEWEST_ROWS: usize = 10;

fn state(seat: &Seat, phase: Phase) -> Markup {
    html! {
        @match phase {
            Phase::Early { opens } => { "Opens on " (time(opens)) }
            Phase::Ready => { "Open" @if let Some(closes) = seat.clock.closes() { " until " (time(closes)) } }
            Phase::Running { deadline } => { "Started" @if let Some(ends) = deadline { ", and ends on " (time(ends)) } }
            Phase::Finished => { @if seat.is_handed_in() { "Handed in" } @else { "Time is up" } }
            Phase::Missed => { "Closed" }
        }
    }
}

pub fn terms(assignment: &Assignment, seat: &Seat, now: Timestamp) -> Markup {
    let (quiz, start) = (assignment.quiz(), seat.sheet().map_or(now, |sheet| sheet.started));
    html! {
        @if let Some(intro) = &quiz.intro { (html::markdown(intro)) }
        ul {
            @for rule in rules(quiz, &seat.clock, start) { li { (rule) } }
            li { "The book " @if assignment.policy.is_open_book { "stays open" } @else { "is closed to you" } " until you hand in." }
        }
    }
}

pub fn quiz(class: &Class, assignment: &Assignment, seat: &Seat) -> Result<Markup> {
    let (quiz, now) = (assignment.quiz(), now());
    // Taken first, so that whatever changes while the page is drawn makes it out of date.
    let snapshot = serde_json::to_string(&Snapshot::new(class, assignment, seat, None, now)?)?;
    let phase = seat.phase(now);
    let terms = html! { div #rules { (terms(assignment, seat, now)) } };
    let body = match (phase, seat.sheet()) {
        (Phase::Running { .. }, Some(sheet)) => html! {
            details { summary { "The rules" } (terms) }
            (sitting(&assignment.marker().shown(assignment.paper(seat)?)?, sheet))
        },
        (Phase::Finished, Some(sheet)) => html! {
            @if assignment.offer(&seat.enrolled, now).is_some() {
                form #afresh method="post" action={ (quiz.id) "/start" } {
                    p { "You have been given a fresh attempt. Once you start it, it replaces the one below." }
                    button.primary #start { "Start afresh" }
                }
            }
            (outcome(class, assignment, seat, sheet, now)?)
            details { summary { "The rules" } (terms) }
        },
        (Phase::Ready, _) => html! {
            (terms)
            form method="post" action={ (quiz.id) "/start" } { button.primary #start { "Start the quiz" } }
        },
        _ => html! { p.score { (state(seat, phase)) "." } },
    };
    // It names what the browser keeps for this sheet, and is no secret.
    let sheet = seat
        .sheet()
        .map(|it| format!("{}/{}/{}", quiz.id, seat.enrolled.key, it.started.as_second()));
    let body = html! {
        div #quiz data-url=(quiz.id) data-sheet=[sheet] data-snapshot=(snapshot) {
            (late(class, assignment, seat)?)
            (body)
        }
    };
    let bar = html! {
        a href={ "../" (seat.enrolled.token) } { (class.records.about()?.title) }
        span { (seat.enrolled.student) }
        span #progress role="status" {}
        @if let Phase::Running { .. } = phase { span #timer role="timer" {} }
    };
    Ok(layout::page(&quiz.title, 2, bar, body))
}

fn outcome(
    class: &Class,
    assignment: &Assignment,
    seat: &Seat,
    sheet: &Sheet,
    now: Timestamp,
) -> Result<Markup> {
    let (paper, ending) =
        (assignment.marker().shown(assignment.paper(seat)?)?, state(seat, Phase::Finished));
    Ok(match (class.disclosure_to(assignment, seat, now)?, class.grade(assignment, seat, now)?) {
        (Disclosure::Nothing, _) => html! {
            p.score { (ending) "." }
            p { "You answered " (sheet.answered(paper.quiz)) " of " (counted(paper.asked().len(), "question")) ". Your score will be here." }
            (layout::dropped(&paper))
        },
        (_, None) => html! { p.score { (ending) ", and being marked…" } },
        (_, Some(Grade { pending: Some(Pending::Unmarked), .. })) => html! {
            p.score { (ending) "." }
            p { "Your answers are safe, but could not be marked yet. That is no fault of yours, and your instructor's page shows it." }
        },
        (Disclosure::Score, Some(grade)) => html! {
            (layout::score(&grade))
            (layout::dropped(&paper))
            @if seat.clock.allows_review(paper.quiz.feedback, now) {
                p { "The answers will be here once everybody has finished." }
            } @else {
                p { "The answers have not been given out yet." }
            }
        },
        (Disclosure::Answers, Some(grade)) => {
            class.note_shown(assignment, seat)?;
            layout::review(assignment, &paper, &grade)
        }
    })
}

fn late(class: &Class, assignment: &Assignment, seat: &Seat) -> Result<Markup> {
    let all = class.late_answers(assignment, seat)?;
    Ok(html! {
        @if !all.is_empty() {
            section #late {
                h2 { "Answers that arrived late" }
                p { "These reached the server after the quiz had ended for you. They are kept, and your instructor can accept them." }
                @for late in &all {
                    (layout::late_answer(assignment, seat, late)?)
                    p.note { @if late.is_accepted { "Accepted." } @else { "Not accepted so far." } }
                }
            }
        }
    })
}

fn sitting(paper: &Paper, sheet: &Sheet) -> Markup {
    let is_immediate = paper.quiz.feedback == Feedback::Immediate;
    let form = |item: &PaperQuestion| {
        let saved = sheet.answers_to(item).last().map(|answer| answer.as_shown(item));
        html! {
            form.answer autocomplete="off" data-url={ (paper.quiz.id) "/answers/" (item.name) } data-name=(item.name) data-immediate[is_immediate]
                data-blank=[item.question.starter().map(|it| &it.text)]
            {
                (field(item, saved.as_deref()))
                button type="submit" { @if is_immediate { "Check" } @else { "Save" } }
                p.asif-form-note {
                    (item.question.kind.instructions()) "."
                    @if is_immediate { " You have " (counted(item.attempts, "attempt")) " in all." }
                }
                div.status role="status" {}
            }
        }
    };
    html! {
        noscript { p.asif-incorrect { "Answers cannot be saved unless JavaScript is on." } }
        (layout::dropped(paper))
        (layout::questions(paper, form))
        form #submit method="post" action={ (paper.quiz.id) "/submit" } {
            button.primary { "Hand in" }
            p.note { "If your time runs out, the answers that are saved are handed in for you."
                @if is_immediate { " An answer that you have not checked by the end counts as your last attempt." }
            }
        }
    }
}

fn field(item: &PaperQuestion, saved: Option<&str>) -> Markup {
    let ask = format!("ask-{}", item.name);
    // A parser drops the first new line of a text area.
    let area = |text: &str, rows: usize| {
        html! {
            textarea name="answer" rows=(rows) wrap="off" spellcheck="false" autocapitalize="off"
                aria-labelledby=(ask) { "\n" (text) }
        }
    };
    match item.question.kind.field() {
        AnswerField::Options { several, .. } => {
            let is_chosen = |index| saved.is_some_and(|it| it.contains(letter(index)));
            html! {
                fieldset aria-labelledby=(ask) {
                    @for (index, option) in item.options.iter().enumerate() {
                        label {
                            input name="answer" value=(letter(index)) checked[is_chosen(index)]
                                type=(if several { "checkbox" } else { "radio" });
                            span { (html::inline(option)) }
                        }
                    }
                }
            }
        }
        AnswerField::Blanks(count) => {
            html::fields::blanks(&item.question, count, saved.unwrap_or_default(), &ask)
        }
        AnswerField::SourceLine(file) => html::fields::lines(file, saved.unwrap_or_default(), &ask),
        AnswerField::File(starter) => {
            let text = saved.unwrap_or(&starter.text);
            area(text, text.lines().count().max(FEWEST_ROWS) + 2)
        }
        AnswerField::Lines => area(saved.unwrap_or_default(), 3),
        field @ (AnswerField::Line | AnswerField::WideLine) => html! {
            input.asif-wide[field == AnswerField::WideLine] name="answer" type="text" value=[saved]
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
