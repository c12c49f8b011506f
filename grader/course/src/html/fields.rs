//! The fields that lie within a question's own text, for the book's forms and a class's alike.

use super::markdown;
use crate::question::{AnswerField, Question, filled_blanks, gap, letter, line_named};
use base::Source;
use maud::{Markup, PreEscaped, html};

/// `saved` is the answer so far, and `ask` the ID of the question's text.
pub fn blanks(question: &Question, count: usize, saved: &str, ask: &str) -> Markup {
    let values = filled_blanks(count, saved).unwrap_or_default();
    let field = |index: usize| {
        html! { label.asif-blank {
            span.asif-letter { span.asif-unseen { "Blank " } (letter(index)) }
            input type="text" name="answer" data-blank value=[values.get(index)] spellcheck="false" autocapitalize="off";
        } }
    };
    html! { div.asif-blanks role="group" aria-labelledby=(ask) { (with_gaps(question, count, field)) } }
}

/// The table or the listing of a question with blanks, where nothing can be typed.
pub fn unfilled(question: &Question) -> Markup {
    let AnswerField::Blanks(count) = question.kind.field() else { return html! {} };
    html! { div.asif-blanks { (with_gaps(question, count, |index| html! { span.asif-gap-mark { (letter(index)) } })) } }
}

fn with_gaps(question: &Question, count: usize, draw: impl Fn(usize) -> Markup) -> Markup {
    let mut text = markdown(&question.supplement).into_string();
    for index in 0..count {
        text = text.replacen(&gap(index), &draw(index).into_string(), 1);
    }
    PreEscaped(text)
}

/// A file, any line of which can be chosen.
pub fn lines(file: &Source, saved: &str, ask: &str) -> Markup {
    let chosen = line_named(file, saved).ok();
    html! {
        fieldset.asif-pointing aria-labelledby=(ask) {
            legend { (file.name) }
            div { @for (text, number) in file.text.trim_end().lines().zip(1..) {
                label {
                    input type="radio" name="answer" value=(number) checked[chosen == Some(number)] disabled[text.trim().is_empty()];
                    span.asif-letter { (number) } span { (text) }
                }
            } }
        }
    }
}
