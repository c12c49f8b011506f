//! The forms of the desk. Each names an order, which `server::orders` carries out.

use super::DeskPage;
use crate::class::rulings::Ruling;
use crate::class::term::Term;
use crate::class::{Assigned, EnrolledStudent};
use anyhow::Result;
use maud::{Markup, html};

impl DeskPage<'_> {
    /// A form that is folded away under its `title`. Its button has the same words.
    fn form(&self, order: &str, title: &str, fixed: &[(&str, &str)], fields: Markup) -> Markup {
        html! {
            details.order data-order=(order) {
                summary { (title) }
                (self.bare_form(order, fixed, html! { (fields) button.primary { (title) } }))
            }
        }
    }

    fn bare_form(&self, order: &str, fixed: &[(&str, &str)], controls: Markup) -> Markup {
        html! {
            form.order method="post" action=(self.link(&format!("~/do/{order}"))) autocomplete="off" {
                @for (name, value) in fixed { input type="hidden" name=(name) value=(value); }
                (controls)
                pre.outcome role="status" {}
            }
        }
    }

    fn sections(&self, legend: &str) -> Result<Markup> {
        let sections = self.desk.sections()?;
        Ok(html! {
            @if !sections.is_empty() {
                fieldset {
                    legend { (legend) }
                    @for section in sections { label.choice { input type="checkbox" name="section" value=(section); (section) } }
                }
            }
        })
    }

    pub(super) fn assigning_forms(&self) -> Result<Markup> {
        let (course, whom) = (self.desk.class.folder().unwrap_or_default(), self.sections(WHOM)?);
        let quizzes = || course.quizzes.iter().map(|it| (it.id.clone(), it.title.clone()));
        let chapters =
            self.desk.chapters().unwrap_or_default().into_iter().map(|it| (it.folder, it.title));
        let homework = html! {
            label { "What" select name="subject" {
                optgroup label="A chapter" { @for (id, title) in chapters { option value={ "chapter/" (id) } { (title) } } }
                optgroup label="A quiz's questions" { @for (id, title) in quizzes() { option value={ "homework/" (id) } { (title) } } }
                option value="exercises/" { "The exercises named below" }
            } }
            (text("exercises", "Exercises, if you name them", "one-id another-id"))
            (text("id", "An ID for those", "week-3"))
            (homework_terms()) (whom)
        };
        let quiz = html! {
            label { "What" select name="subject" { @for (id, title) in quizzes() { option value={ "quiz/" (id) } { (title) } } } }
            (quiz_terms()) (whom)
        };
        Ok(html! { div.orders {
            (self.form("assign", "Assign homework", &[], homework))
            @if !course.quizzes.is_empty() { (self.form("assign", "Assign a quiz", &[], quiz)) }
        } })
    }

    pub(super) fn assignment_forms(&self, assigned: &Assigned) -> Result<Markup> {
        let (id, is_quiz) = (assigned.id(), matches!(assigned, Assigned::Quiz(_)));
        let (named, fixed) = (format!("named/{id}"), [("assignment", id)]);
        let terms = html! {
            p.note { "A field that is left empty keeps its value." }
            @if is_quiz { (quiz_terms()) } @else {
                (homework_terms()) (text("exercises", "Add exercises", "one-id another-id")) (text("drop", "Drop", "an-exercise/a-question"))
            }
            (self.sections("The times are for these sections, or with none for all who have it")?)
            @if assigned.schedules().iter().all(|it| it.0.is_some()) {
                label.choice { input type="checkbox" name="everybody"; "Give it to the whole class" }
            }
        };
        let release = html! {
            @if is_quiz { label.choice { input type="checkbox" name="scores" checked; "Only the scores, without the answers" } }
            p.note { "What students have been shown cannot be taken back." }
        };
        let regrade = html! {
            p.note { "Judges the work again, against the course as its folder now has it." }
            button name="preview" value="on" { "Preview" }
            button.primary name="apply" value="on" { "Apply" }
        };
        Ok(html! { div.orders {
            (self.form("assign", "Change the terms", &[("subject", &named)], terms))
            (self.form("release", if is_quiz { "Release" } else { "Release the answers" }, &fixed, release))
            details.order data-order="regrade" { summary { "Regrade" } (self.bare_form("regrade", &fixed, regrade)) }
            (self.form("unassign", "Withdraw", &fixed, self.sections("From these sections, or with none from everybody")?))
        } })
    }

    pub(super) fn ruling_forms(&self, assigned: &Assigned, enrolled: &EnrolledStudent) -> Markup {
        let (key, is_quiz) = (enrolled.key.to_string(), matches!(assigned, Assigned::Quiz(_)));
        let fixed = [("assignment", assigned.id()), ("student", &key)];
        let form = |order, title, fields: Markup| {
            self.form(order, title, &fixed, html! { (fields) (reason()) })
        };
        let points = html! { label { "Points, out of " (assigned.possible()) input name="points" inputmode="decimal" required; } label.choice { input type="checkbox" name="extra"; "More than that is extra credit" } };
        let extension = html! {
            (text("later", "Later by", "2d, 12h or 45m")) (moment("due", "Or until"))
            @if is_quiz { (text("limit", "Time limit longer by", "15m, or 50%")) }
        };
        let afresh = html! {
            (moment("due", "Until, if it needs a later date"))
            @if !is_quiz { (text("exercises", "Only these exercises", "one-id another-id")) }
        };
        html! { div.orders {
            (form("override", "Set the score", points))
            (form("excuse", "Excuse", html! {}))
            @if is_quiz { (form("reopen", "Reopen", text("for", "For at least, if their time is up", "30m"))) }
            (form("fresh", "Grant a fresh attempt", afresh))
            (form("extend", "Give more time", extension))
        } }
    }

    pub(super) fn accommodation_form(&self, enrolled: &EnrolledStudent) -> Markup {
        let fields = html! {
            (text("later", "All homework later by", "2d"))
            (text("limit", "Every time limit longer by", "15m, or 50%"))
            (reason())
        };
        html! { div.orders { (self.form("extend", "Give more time on everything", &[("student", &enrolled.key.to_string())], fields)) } }
    }

    pub(super) fn undo_form(&self, ruling: &Ruling) -> Markup {
        self.form("undo", "Undo", &[("number", &ruling.id.to_string())], reason())
    }

    pub(super) fn gradebook_forms(&self, term: &Term) -> Markup {
        let category = html! {
            label { "Category" input name="category" list="categories" required; }
            datalist #categories { @for category in &term.categories { option value=(category.name) {} } }
            (text("weight", "Weight", "40")) (text("drop", "Lowest scores to drop", "1"))
        };
        html! { div.orders {
            (self.form("weigh", "Weigh a category", &[], category))
            (self.form("slip", "Set the slip days", &[], text("days", "For each student, for the whole term", "3")))
        } }
    }

    pub(super) fn settings_forms(&self) -> Result<Markup> {
        let chapters = html! {
            fieldset.chapters { @for chapter in self.desk.chapters()? {
                label.choice {
                    input type="checkbox" name="open" value=(chapter.folder) checked[chapter.is_chosen];
                    (chapter.title) @if chapter.is_open && !chapter.is_chosen { " " span.note { "open, as homework" } }
                }
            } }
            button.primary { "Open only these" }
        };
        let preview = html! {
            label { "In the section" select name="section" {
                option value="" { "none" }
                @for section in self.desk.sections()? { option { (section) } }
            } }
            button.primary { "Make a stand-in" }
        };
        let appoint = html! {
            label { "Name" input name="name" required; }
            (self.sections("Limited to these sections, if any")?)
            label.choice { input type="checkbox" name="instructor"; "An instructor, who can do all that you can" }
        };
        let staff = self.desk.class.records.staff()?;
        Ok(html! {
            h2 { "See the class as a student" }
            p { "A stand-in has a link like any student's, and begins with nothing done. Their work is in no gradebook." }
            div #preview { (self.bare_form("preview", &[], preview)) }
            h2 { "Open chapters" }
            div #chapters { (self.bare_form("chapters", &[], chapters)) }
            h2 { "Staff" }
            table.list #staff { tbody { @for (member, token) in &staff { tr {
                td { (member.name) div.note { (member.post()) } }
                td { a href={ ("../".repeat(self.depth)) "i/" (token) } { "Their link" } }
                td { (self.bare_form("revoke", &[("name", &member.name)], html! { button { "Revoke" } })) }
            } } } }
            div.orders { (self.form("appoint", "Add to the staff", &[], appoint)) }
        })
    }
}

const WHOM: &str = "For these sections, or with none for the whole class";

fn text(name: &str, label: &str, example: &str) -> Markup {
    html! { label { (label) input name=(name) placeholder=(example); } }
}

fn moment(name: &str, label: &str) -> Markup {
    html! { label { (label) input type="datetime-local" name=(name); } }
}

fn reason() -> Markup {
    html! { label.wide { "Why, for the log" input name="reason" required; } }
}

fn homework_terms() -> Markup {
    html! {
        (moment("opens", "Opens")) (moment("due", "Due"))
        (text("attempts", "Attempts", "3, or unlimited"))
        (text("late", "Late window", "2d")) (text("penalty", "Penalty", "20%, or 10%/day"))
        (text("title", "Title", "")) (text("category", "Category", "homework"))
    }
}

fn quiz_terms() -> Markup {
    html! {
        (moment("opens", "Opens")) (moment("closes", "Closes"))
        (text("minutes", "Time limit", "45m")) (text("category", "Category", "quizzes"))
        label { "The book, meanwhile" select name="book" {
            option value="" { "as it is; at first closed" } option { "closed" } option { "open" }
        } }
    }
}
