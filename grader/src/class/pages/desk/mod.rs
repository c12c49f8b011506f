//! The staff's pages, and what they have in common: the bar, links, and forms that change things.

mod forms;
mod homework;
mod quiz;
mod student;
mod surveys;

use super::layout::{self, encoded, figure};
use crate::class::desk::Desk;
use crate::class::{Assigned, EnrolledStudent};
use anyhow::Result;
use maud::{Markup, html};

/// The pages about the whole class, each with its name in an address.
pub const SURVEYS: [(&str, &str); 4] = [
    ("gradebook", "Gradebook"),
    ("trouble", "Who needs help"),
    ("log", "Log"),
    ("settings", "Settings"),
];

const EXPORTS: [(&str, &str); 4] =
    [("canvas", "Canvas"), ("moodle", "Moodle"), ("csv", "Spreadsheet"), ("json", "JSON")];

const STUDENTS_A_SECOND: u32 = 100;

/// One page, being drawn for one member of staff.
pub struct DeskPage<'a> {
    pub desk: Desk<'a>,
    pub secret: &'a str,
    /// How many folders down it lies.
    pub depth: usize,
}

impl DeskPage<'_> {
    pub fn assignment(&self, assigned: &Assigned) -> Result<Markup> {
        let results = match assigned {
            Assigned::Quiz(assignment) => self.quiz_results(assigned, assignment)?,
            Assigned::Homework(homework) => self.homework_results(assigned, homework)?,
        };
        let id = encoded(assigned.id());
        self.framed(assigned.title(), html! {
            @if self.desk.staff.is_instructor() { (self.assignment_forms(assigned)?) }
            (self.exports(&format!("{id}/export")))
            p.note {
                "Before you import into Canvas or Moodle, give the column there a maximum of " (assigned.possible())
                ". Those files leave out students who have no score."
            }
            @if self.desk.may_see_answers(assigned)? {
                p { a #alike href=(self.link(&format!("{id}/alike"))) { "Look for code that is suspiciously alike" } }
            }
            (results)
        })
    }

    /// The address of `path`, which follows the secret.
    fn link(&self, path: &str) -> String {
        let slash = if path.is_empty() { "" } else { "/" };
        format!("{}i/{}{slash}{path}", "../".repeat(self.depth), self.secret)
    }

    fn work_link(&self, assigned: &Assigned, enrolled: &EnrolledStudent) -> String {
        self.link(&format!("{}/students/{}", encoded(assigned.id()), enrolled.key))
    }

    fn student_link(&self, enrolled: &EnrolledStudent) -> Markup {
        html! { a href=(self.link(&format!("~/students/{}", enrolled.key))) { (enrolled.student.name) } }
    }

    fn exports(&self, folder: &str) -> Markup {
        html! {
            p.exports {
                "Download the grades:"
                @for (format, label) in EXPORTS { " " a href=(self.link(&format!("{folder}/{format}"))) { (label) } }
            }
        }
    }

    fn framed(&self, title: &str, body: Markup) -> Result<Markup> {
        let staff = &self.desk.staff;
        let bar = html! {
            a href=(self.link("")) { (self.desk.class.records.about()?.title) }
            @for (name, label) in SURVEYS.into_iter().filter(|it| it.0 != "settings" || staff.is_instructor()) {
                a href=(self.link(&format!("~/{name}"))) { (label) }
            }
            span.who { (staff.name) @if !staff.is_instructor() { ", " (staff.post()) } }
        };
        Ok(layout::page(title, self.depth, bar, html! { pre #receipt role="status" {} (body) }))
    }
}

/// The mean and the median of the scores, if there are any.
fn averages(mut scores: Vec<f64>, total: f64) -> Markup {
    if scores.is_empty() {
        return html! {};
    }
    scores.sort_by(f64::total_cmp);
    let mean = scores.iter().sum::<f64>() / scores.len() as f64;
    let median = scores[scores.len() / 2].midpoint(scores[(scores.len() - 1) / 2]);
    html! { (figure("Mean", format!("{mean:.1}/{total}"))) (figure("Median", format!("{median:.1}/{total}"))) }
}

/// The more `students` a part of a page tells of, the less often it is fetched again.
fn refreshed(body: Markup, students: usize, seconds: u32) -> Markup {
    layout::refreshed(body, seconds.max(students as u32 / STUDENTS_A_SECOND))
}
