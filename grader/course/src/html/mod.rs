//! Exercises, verdicts and evidence as HTML, for the book and for the server's replies.
//!
//! maud escapes all that is put into it, and Markdown is rendered with its raw HTML as text. Only an
//! author's Markdown may have links: whatever can quote a learner or a program is a [`sentence`].

pub mod fields;
pub mod graph;
mod markdown;
pub mod stepper;
pub mod tokens;
pub mod unsearchable;

pub use markdown::{inline, markdown, sentence};

use crate::fact::Fact;
use crate::grade::Exhibit;
use crate::progress::State;
use crate::question::{AnswerField, Question, Terms, Variant, letter};
use crate::tutor::{Reply, Verdict};
use base::Source;
use base::job::Language;
use maud::{Markup, html};

/// How an exercise stands in a page.
#[derive(Clone, Copy)]
pub enum ExerciseMode<'a> {
    /// Without forms. There is a reply for each question, behind a reveal.
    Static(&'a [Reply]),
    /// The variant that `seed` draws, to be answered.
    Live { seed: u64 },
    /// To be read until the page has drawn the learner's own variant, unless there is only one.
    Provisional,
}

pub fn exercise(variant: &Variant, mode: ExerciseMode) -> Markup {
    let varies = variant.draw.describe().is_some();
    let (revealed, seed, is_provisional) = match mode {
        ExerciseMode::Static(replies) => (Some(replies), None, false),
        ExerciseMode::Live { seed } => (None, varies.then_some(seed), false),
        ExerciseMode::Provisional => (None, None, varies),
    };
    html! {
        section.asif-exercise.asif-provisional[is_provisional] id={ "exercise-" (variant.id) }
            data-exercise=(variant.id) data-seed=[seed] aria-label={ "Exercise: " (variant.title) }
        {
            header {
                span.asif-kicker { "Exercise" }
                span.asif-title role="heading" aria-level="3" { (variant.title) }
                span.asif-score { @if is_provisional { "Drawing your own numbers…" } }
            }
            @if let Some(intro) = &variant.intro { (markdown(intro)) }
            @for file in variant.files() {
                details.asif-file open[*file != variant.driver || is_driver_needed(variant)] { (source(file)) }
            }
            @for (index, each) in variant.questions.iter().enumerate() {
                (question(variant, each, index + 1, revealed.map(|replies| &replies[index])))
            }
        }
    }
}

/// A question about the run cannot be answered without seeing how the subject is called.
fn is_driver_needed(variant: &Variant) -> bool {
    variant.questions.iter().flat_map(Question::facts).any(Fact::depends_on_run)
}

pub fn source(source: &Source) -> Markup {
    let language = match source.language() {
        Language::C if source.name.ends_with(".c") => "language-c",
        Language::C | Language::Cxx => "language-cpp",
        Language::Ir | Language::Assembly => "language-plaintext",
    };
    html! { summary { (source.name) } (numbered(&source.text, language)) }
}

fn numbered(text: &str, language: &str) -> Markup {
    let text = text.trim_end();
    html! {
        div.asif-source {
            div.asif-gutter aria-hidden="true" { @for line in 1..=text.lines().count() { (line) "\n" } }
            pre { code class=(language) tabindex="0" { (text) } }
        }
    }
}

fn question(
    variant: &Variant,
    question: &Question,
    number: usize,
    revealed: Option<&Reply>,
) -> Markup {
    let name = format!("{}/{}", variant.id, question.id);
    let is_live = revealed.is_none();
    html! {
        div.asif-question data-question=[is_live.then_some(&question.id)] {
            (statement(question, &name, number, ""))
            @if let Some(reply) = revealed {
                (reveals(question, reply))
            } @else {
                (form(question, &name))
                div.asif-hints aria-live="polite" {}
                div.asif-verdict role="status" {}
                div.asif-result {}
            }
        }
    }
}

/// All that is asked. `name` is `EXERCISE/QUESTION`, and `state` stands at the end of the heading.
pub fn statement(question: &Question, name: &str, number: usize, state: &str) -> Markup {
    let Terms { requirements, against, harness } = question.kind.terms();
    html! {
        div.asif-heading {
            span.asif-number { "Question " (number) }
            span.asif-flags title="Compiler flags" { (question.flags_text) }
            span.asif-state { (state) }
        }
        div id={ "ask-" (name) } {
            (markdown(&question.ask))
            // Blanks are drawn where they are filled in.
            @if !question.has_blanks() { (markdown(&question.supplement)) }
        }
        @if !requirements.is_empty() {
            p.asif-terms { "Required: " (inline(&requirements.join("; "))) }
        }
        @if let Some(against) = against {
            p.asif-terms {
                "The two builds are " code { (against) } " and " code { (question.flags_text) } "."
            }
        }
        @if let Some(harness) = &harness { details.asif-file open { (source(harness)) } }
    }
}

fn form(question: &Question, name: &str) -> Markup {
    let (ask, note) = (format!("ask-{name}"), format!("note-{name}"));
    let field = question.kind.field();
    let (is_file, is_long) = (question.starter().is_some(), field == AnswerField::Lines);
    html! {
        form autocomplete="off" {
            @if let AnswerField::Options { texts, several } = field {
                fieldset aria-labelledby=(ask) aria-describedby=(note) {
                    @for (index, text) in texts.iter().enumerate() {
                        label {
                            input type=(if several { "checkbox" } else { "radio" }) name="answer"
                                value=(letter(index));
                            span.asif-letter { (letter(index)) }
                            span { (inline(text)) }
                        }
                    }
                }
            } @else if let AnswerField::Blanks(count) = field {
                (fields::blanks(question, count, "", &ask))
            } @else if let AnswerField::SourceLine(file) = field {
                (fields::lines(file, "", &ask))
            } @else if let AnswerField::File(starter) = field {
                // The marks of a search break up the text of a text area, but not an attribute.
                div.asif-editor data-file=(starter.name) data-original=(starter.text) {
                    // A parser drops the first new line of a text area.
                    textarea name="answer" wrap="off" spellcheck="false" autocapitalize="off"
                        aria-labelledby=(ask) aria-describedby=(note) { "\n" (starter.text) }
                }
            } @else if is_long {
                textarea name="answer" rows="3" spellcheck="false" autocapitalize="off"
                    aria-labelledby=(ask) aria-describedby=(note) {}
            } @else {
                input.asif-wide[field == AnswerField::WideLine] type="text" name="answer" spellcheck="false" autocapitalize="off"
                    aria-labelledby=(ask) aria-describedby=(note);
            }
            div.asif-buttons {
                button type="submit" { "Check" }
                button type="button" data-action="hint" hidden[question.hints.is_empty()] { "Hint" }
                @if is_file { button type="reset" { "Start again" } }
                button type="button" data-action="reveal" hidden { "Show the answer" }
                button type="button" data-action="inspect" aria-haspopup="dialog" hidden { "Open the inspector" }
            }
            p.asif-form-note id=(note) {
                (question.kind.instructions()) "." @if is_long { " New lines work too; Ctrl+Enter checks." }
                @if is_file { " Ctrl+Enter checks." }
            }
        }
    }
}

fn reveals(question: &Question, reply: &Reply) -> Markup {
    html! {
        (fields::unfilled(question))
        @if !question.options().is_empty() {
            (lettered(question.options()))
            p.asif-form-note { (question.kind.instructions()) "." }
        }
        @for (hint, number) in reply.hints.iter().zip(1..) {
            details.asif-reveal { summary { "Hint " (number) } (unsearchable::wrap(markdown(hint))) }
        }
        details.asif-reveal { summary { "Show the answer" } (unsearchable::wrap(result(reply))) }
    }
}

pub fn lettered(options: &[String]) -> Markup {
    html! { ol type="a" { @for option in options { li { (inline(option)) } } } }
}

pub fn hints(reply: &Reply) -> Markup {
    html! {
        @for (hint, number) in reply.hints.iter().zip(1..) {
            div.asif-hint { strong { "Hint " (number) } (markdown(hint)) }
        }
    }
}

/// The one line that a screen reader announces.
pub fn verdict(reply: &Reply) -> Markup {
    let (class, headline) = match (reply.verdict, reply.state) {
        (Some(Verdict::Correct), _) | (None, State::Solved) => ("asif-correct", "Correct."),
        (Some(Verdict::Incorrect), _) | (None, State::Missed) => ("asif-incorrect", "Not quite."),
        (Some(Verdict::Invalid), _) => ("asif-invalid", "Not graded, and no attempt spent."),
        (None, State::Revealed) => ("asif-invalid", "Here is the answer."),
        (None, State::New) => return html! {},
    };
    html! {
        p class=(class) {
            strong { (headline) } " "
            @if let Some(message) = &reply.message { (sentence(message)) }
            @else if class == "asif-incorrect" && !reply.evidence.is_empty() { "Read the code that ran, and try again." }
        }
    }
}

/// As much of the answer, the explanation and the evidence as `reply` holds.
pub fn result(reply: &Reply) -> Markup {
    html! {
        @if let Some(answer) = &reply.measured {
            div.asif-answer { strong { "Answer" } samp {
                @if reply.is_code { (in_either_syntax(answer, |text| html! { (text) })) } @else { (answer) }
            } }
        }
        @if let Some(solution) = &reply.solution {
            @if solution.trim_end().contains('\n') {
                p { strong { "One answer" } }
                (numbered(solution, "language-cpp"))
            } @else {
                div.asif-answer { strong { "One answer" } samp { (solution.trim_end()) } }
            }
        }
        @if let Some(explanation) = &reply.explanation { (markdown(explanation)) }
        (exhibits(&reply.evidence))
    }
}

pub fn exhibits(exhibits: &[Exhibit]) -> Markup {
    html! {
        @for exhibit in exhibits {
            figure.asif-exhibit {
                figcaption {
                    @if exhibit.columns.iter().any(|it| it.is_code) { (syntax_switch()) }
                    (sentence(&exhibit.title))
                }
                @if !exhibit.rows.is_empty() { div tabindex="0" { (table(exhibit)) } }
            }
        }
    }
}

/// An instruction in both syntaxes. The page shows the one that its reader has chosen.
pub(crate) fn in_either_syntax(instruction: &str, draw: impl Fn(&str) -> Markup) -> Markup {
    let intel = base::intel::respell(instruction);
    html! {
        @if intel == instruction { (draw(instruction)) }
        @else { span.asif-att { (draw(instruction)) } span.asif-intel { (draw(&intel)) } }
    }
}

pub fn syntax_switch() -> Markup {
    html! { button.asif-syntax type="button" { span.asif-att { "Show Intel syntax" } span.asif-intel { "Show AT&T syntax" } } }
}

fn table(exhibit: &Exhibit) -> Markup {
    html! {
        table {
            thead { tr {
                @for column in &exhibit.columns {
                    @if column.name.is_empty() { td {} }
                    @else { th.asif-numeric[column.numeric] scope="col" { (column.name) } }
                }
            } }
            tbody { @for row in &exhibit.rows {
                tr.asif-marked[row.marked] {
                    @for (cell, column) in row.cells.iter().zip(&exhibit.columns) {
                        td.asif-numeric[column.numeric] data-column=(column.name) {
                            @if column.is_code { (in_either_syntax(cell, |text| html! { (text) })) } @else { (cell) }
                        }
                    }
                }
            } }
        }
    }
}
