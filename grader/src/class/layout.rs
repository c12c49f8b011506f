//! What the student's pages and the instructor's have in common.

use super::Class;
use crate::book::html;
use crate::course::{Kind, quiz::rounded};
use crate::quiz::{Grade, Item, Mark, Outcome, Paper, local_time};
use crate::text::counted;
use jiff::Timestamp;
use maud::{DOCTYPE, Markup, html};

/// A page that lies `depth` folders down. Every link is relative, so a proxy may add a prefix.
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
                header.bar { (bar) }
                main { h1 { (title) } (body) }
            }
        }
    }
}

/// The script respells it in the reader's time zone.
pub fn time(moment: Timestamp) -> Markup {
    html! { time datetime=(moment) { (local_time(moment)) } }
}

/// The paper's exercises, each with its sources and then its questions, which `rest` completes.
pub fn questions(paper: &Paper, rest: impl Fn(&Item) -> Markup) -> Markup {
    let numbered: Vec<_> = paper.asked().into_iter().zip(1..).collect();
    html! {
        @for group in numbered.chunk_by(|one, next| one.0.variant.id == next.0.variant.id) {
            @let variant = &group[0].0.variant;
            section.asif-exercise {
                header { h2.asif-title { (variant.title) } }
                @if let Some(intro) = &variant.intro { (html::markdown(intro)) }
                @for source in [&variant.subject].into_iter().chain(&variant.headers).chain([&variant.driver]) {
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
pub fn review(class: &Class, paper: &Paper, grade: &Grade) -> Markup {
    let marked = |item: &Item| match grade.marks.iter().find(|mark| mark.question == item.name) {
        // What keeps a question from being graded may quote a hidden driver.
        Some(mark) if mark.outcome != Outcome::Ungraded => html! {
            (verdict(item, mark))
            @if let Ok(reply) = class.marker.review(item) {
                details.asif-reveal open[mark.outcome != Outcome::Correct] {
                    summary { "The answer, and why" }
                    (html::result(&reply))
                }
            }
        },
        _ => html! { p.asif-invalid { "This question has not been graded." } },
    };
    let free = rounded(paper.items.iter().filter(|it| it.is_dropped).map(|it| it.points).sum());
    html! {
        p.score { "Score: " strong { (grade.fraction()) } }
        @if free > 0.0 { p { "That includes " (counted(free, "point")) " for what was dropped." } }
        (questions(paper, marked))
    }
}

fn verdict(item: &Item, mark: &Mark) -> Markup {
    let (class, headline) = match mark.outcome {
        Outcome::Correct => ("asif-correct", "Correct"),
        Outcome::Partial => ("asif-invalid", "Partly right"),
        Outcome::Unanswered => ("asif-invalid", "Not answered"),
        Outcome::Unreadable => ("asif-incorrect", "Could not be read"),
        _ => ("asif-incorrect", "Incorrect"),
    };
    html! {
        @if let Kind::Choice { options, .. } = &item.shown.kind { (html::lettered(options)) }
        @if let Some(answer) = &mark.answer {
            div.asif-answer { strong { "Given" } samp { (answer.trim_end()) } }
        }
        p class=(class) {
            strong { (headline) ": " (mark.points) " of " (mark.possible) "." } " "
            @if let Some(message) = &mark.message { (html::sentence(message)) }
        }
    }
}
