//! A student's home page: what is late, what is due, each score and the running total.

use super::layout::{self, encoded, figure, percent};
use crate::class::moment::time;
use crate::class::term::{Entry, Reader, Report, Status, Term};
use crate::class::{Assigned, Class, EnrolledStudent};
use crate::quiz::now;
use anyhow::Result;
use course::text::counted;
use maud::{Markup, html};

const GROUPS: [(&str, &[Status]); 4] = [
    ("Late", &[Status::Overdue]),
    ("Due", &[Status::Working, Status::Open, Status::Offered]),
    ("To come", &[Status::Upcoming]),
    ("Over", &[Status::Unmarked, Status::Done, Status::Closed, Status::Missed, Status::Excused]),
];

pub fn home(class: &Class, enrolled: &EnrolledStudent) -> Result<Markup> {
    let term = class.term(now())?;
    let (report, token) = (term.report(enrolled.clone(), Reader::Student)?, &enrolled.token);
    let address = |assigned: &Assigned| match assigned {
        Assigned::Quiz(_) => format!("{token}/{}", assigned.id()),
        Assigned::Homework(_) => {
            format!("../b/{token}/homework.html?id={}", encoded(assigned.id()))
        }
    };
    let body = html! {
        p { a #book href={ "../b/" (token) "/" } { "Open the book" } }
        (standing(&term, &report, address))
        p.note { "This link is yours alone. Anybody who has it can answer as you." }
    };
    Ok(layout::page(
        &term.title,
        1,
        html! { span { (enrolled.student) } },
        layout::refreshed(body, 10),
    ))
}

/// Staff see this too, with links of their own.
pub fn standing(term: &Term, report: &Report, address: impl Fn(&Assigned) -> String) -> Markup {
    let own: Vec<_> = term
        .assigned
        .iter()
        .zip(&report.entries)
        .filter_map(|it| Some((it.0, it.1.as_ref()?)))
        .collect();
    let weights: f64 = term.categories.iter().filter_map(|it| it.weight).sum();
    html! {
        @if own.is_empty() { p { "Nothing has been set yet." } } @else {
            dl.figures #totals {
                (figure("Total so far", percent(report.total)))
                @for (category, share) in term.categories.iter().zip(&report.categories).filter(|_| term.categories.len() > 1) {
                    @let weight = category.weight.map(|it| format!(", {:.0}% of it", it / weights * 100.0));
                    (figure(&format!("{}{}", category.name, weight.unwrap_or_default()), percent(*share)))
                }
                @if term.slip_days > 0 { (figure("Slip days left", report.slip_days_left)) }
            }
        }
        @for (heading, statuses) in GROUPS {
            @let group: Vec<_> = own.iter().filter(|(_, entry)| statuses.contains(&entry.status)).collect();
            @if !group.is_empty() {
                h2 { (heading) }
                table.list.work data-group=(heading.to_lowercase()) { tbody { @for (assigned, entry) in group {
                    tr {
                        td { a href=(address(assigned)) { (assigned.title()) } " " span.note { (kind(assigned)) } }
                        td { (state(assigned, entry)) }
                        td.number { (score(assigned, entry)) }
                    }
                } } }
            }
        }
    }
}

pub fn kind(assigned: &Assigned) -> &'static str {
    if matches!(assigned, Assigned::Quiz(_)) { "quiz" } else { "homework" }
}

pub fn state(assigned: &Assigned, entry: &Entry) -> Markup {
    let when =
        |words: &str, moment| html! { @if let Some(moment) = moment { (words) (time(moment)) } };
    let is_quiz = matches!(assigned, Assigned::Quiz(_));
    html! {
        @match entry.status {
            Status::Upcoming => (when("Opens on ", entry.opens)),
            Status::Open if is_quiz || entry.due.is_none() => { "Open" (when(" until ", entry.due)) }
            Status::Open => (when("Due on ", entry.due)),
            Status::Overdue => { (when("Was due on ", entry.due)) (when(", and closes on ", entry.closes)) }
            Status::Working => { "Started" (when(", and ends on ", entry.closes)) }
            Status::Offered => { "A fresh attempt is open" (when(" until ", entry.due)) }
            Status::Unmarked | Status::Done if is_quiz => { @if entry.handed_in { "Handed in" } @else { "Time is up" } }
            Status::Unmarked | Status::Done => { "Done" @if entry.late { ", late" } }
            Status::Closed => { "Closed" @if entry.late { ", with late work" } }
            Status::Missed => "Closed, and never begun",
            Status::Excused => "Excused",
        }
        @if entry.slip_days > 0 { ", using " (counted(entry.slip_days, "slip day")) }
    }
}

pub fn score(assigned: &Assigned, entry: &Entry) -> Markup {
    html! {
        @if let Some(score) = entry.score { (score) "/" (assigned.possible()) }
        @if entry.overridden { " " span.note { "set by staff" } }
        @if entry.dropped { " " span.note { "dropped" } }
    }
}
