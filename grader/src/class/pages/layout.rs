//! What the student's pages and the instructor's have in common.

use crate::class::{Assignment, Late, Seat};
use crate::quiz::{Grade, Mark, Outcome, Paper, PaperQuestion};
use anyhow::Result;
use course::content::quiz::rounded;
use course::html;
use course::text::counted;
use maud::{DOCTYPE, Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// A page that lies `depth` folders down.
pub fn page(title: &str, depth: usize, bar: Markup, body: Markup) -> Markup {
    let root = "../".repeat(depth);
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="robots" content="noindex";
                title { (title) }
                link rel="icon" href="data:,";
                link rel="stylesheet" href={ (root) "asif.css" };
                link rel="stylesheet" href={ (root) "class.css" };
                script type="module" src={ (root) "class.js" } {}
            }
            body {
                header.bar { (bar) p #notice role="alert" {} }
                main { h1 { (title) } (body) }
            }
        }
    }
}

/// An ID as a part of an address. A chapter's may be any folder's name.
pub fn encoded(id: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(id, RESERVED).to_string()
}

/// One of a row of headline numbers, in a `dl.figures`.
pub fn figure(label: &str, value: impl maud::Render) -> Markup {
    html! { div { dt { (label) } dd { (value) } } }
}

pub fn percent(share: Option<f64>) -> String {
    share.map_or("–".into(), |share| format!("{share}%"))
}

/// A part of a page that the script fetches again every so many seconds.
pub fn refreshed(body: Markup, seconds: u32) -> Markup {
    html! { div #refreshed data-seconds=(seconds) { (body) } }
}

/// The paper's exercises, each with its sources and then its questions, which `rest` completes.
pub fn questions(paper: &Paper, rest: impl Fn(&PaperQuestion) -> Markup) -> Markup {
    let numbered: Vec<_> = paper.asked().into_iter().zip(1..).collect();
    html! {
        @for group in numbered.chunk_by(|one, next| one.0.variant.id == next.0.variant.id) {
            @let variant = &group[0].0.variant;
            section.asif-exercise {
                header { h2.asif-title { (variant.title) } }
                @if let Some(intro) = &variant.intro { (html::markdown(intro)) }
                @for source in variant.files() {
                    details.asif-file open { (html::source(source)) }
                }
                @for (item, number) in group {
                    div.asif-question data-question=(item.name) {
                        (html::statement(&item.question, &item.name, *number, &counted(item.points, "point")))
                        (rest(item))
                    }
                }
            }
        }
    }
}

/// A marked paper, with the answers and their evidence.
pub fn review(assignment: &Assignment, paper: &Paper, grade: &Grade) -> Markup {
    let marked =
        |item: &PaperQuestion| match grade.marks.iter().find(|mark| mark.question == item.name) {
            // What keeps a question from being graded may quote a hidden driver.
            Some(mark) if mark.outcome != Outcome::Ungraded => html! {
                (verdict(item, mark))
                @if let Ok(reply) = assignment.marker().review(item) {
                    details.asif-reveal open[mark.outcome != Outcome::Correct] {
                        summary { "The answer, and why" }
                        (html::result(&reply))
                    }
                }
            },
            _ => html! { p.asif-invalid { "This question has not been graded." } },
        };
    html! {
        (score(grade))
        (dropped(paper))
        (questions(paper, marked))
    }
}

pub fn score(grade: &Grade) -> Markup {
    html! {
        p.score { "Score: " strong { (grade.fraction()) } @if grade.overridden { ", as set by staff" } }
    }
}

pub fn dropped(paper: &Paper) -> Markup {
    let dropped: Vec<_> = paper.items.iter().filter(|item| item.is_dropped).collect();
    let free = rounded(dropped.iter().map(|item| item.points).sum());
    html! {
        @if !dropped.is_empty() {
            p #dropped {
                "The instructor has dropped " (counted(dropped.len(), "question")) ", so answers there do not count."
                @if free > 0.0 { " The score includes " (counted(free, "point")) " for that." }
            }
        }
    }
}

pub fn late_answer(assignment: &Assignment, seat: &Seat, late: &Late) -> Result<Markup> {
    let paper = assignment.paper(seat)?;
    let place = paper.asked().iter().position(|item| item.name == late.question);
    Ok(html! {
        div.asif-answer {
            strong { @if let Some(place) = place { "Question " (place + 1) } @else { "A dropped question" } }
            samp { (assignment.spelled(seat, late)?.trim_end()) }
        }
    })
}

fn verdict(item: &PaperQuestion, mark: &Mark) -> Markup {
    let (class, headline) = match mark.outcome {
        Outcome::Correct => ("asif-correct", "Correct"),
        Outcome::Partial => ("asif-invalid", "Partly right"),
        Outcome::Unanswered => ("asif-invalid", "Not answered"),
        Outcome::Unreadable => ("asif-incorrect", "Could not be read"),
        _ => ("asif-incorrect", "Incorrect"),
    };
    html! {
        (html::fields::unfilled(&item.question))
        @if !item.options.is_empty() { (html::lettered(&item.options)) }
        @if let Some(answer) = &mark.answer {
            div.asif-answer { strong { "Given" } samp { (answer.trim_end()) } }
        }
        p class=(class) {
            strong { (headline) ": " (mark.points) " of " (mark.possible) "." } " "
            @if let Some(message) = &mark.message { (html::sentence(message)) }
        }
    }
}
