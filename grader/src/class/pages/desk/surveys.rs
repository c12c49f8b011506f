//! The desk's pages about the whole class.

use super::DeskPage;
use crate::class::Assigned;
use crate::class::insight::{Resemblance, Straggler};
use crate::class::moment::time;
use crate::class::pages::home;
use crate::class::pages::layout::{encoded, percent};
use crate::class::rulings::Ruling;
use crate::class::term::{Entry, Status};
use crate::quiz::now;
use anyhow::Result;
use course::html;
use course::text::counted;
use maud::{Markup, html};

/// Of each chapter.
const COMMONEST: usize = 8;

impl DeskPage<'_> {
    pub fn overview(&self) -> Result<Markup> {
        let term = self.desk.class.term(now())?;
        let reports = term.reports(None, |it| self.desk.staff.oversees(it))?;
        let body = html! {
            p { (counted(reports.len(), "student")) "." @if term.assigned.is_empty() { " Nothing is assigned yet." } }
            @for (place, assigned) in term.assigned.iter().enumerate() {
                h2 { a href=(self.link(&encoded(assigned.id()))) { (assigned.title()) } " " span.note { (home::kind(assigned)) } }
                @match assigned {
                    Assigned::Quiz(assignment) => (self.quiz_summary(assignment)?),
                    Assigned::Homework(homework) => {
                        (self.homework_summary(homework, term.slip_days, reports.iter().filter_map(|it| it.entries[place].as_ref())))
                    }
                }
            }
        };
        self.framed(
            &term.title,
            html! {
                @if self.desk.staff.is_instructor() { (self.assigning_forms()?) }
                (super::refreshed(body, reports.len(), 10))
            },
        )
    }

    pub fn gradebook(&self) -> Result<Markup> {
        let term = self.desk.class.term(now())?;
        let reports = term.reports(None, |it| self.desk.staff.oversees(it))?;
        self.framed("Gradebook", html! {
            ul.note { @for line in self.desk.policy()?.lines { li { (line) } } }
            @if self.desk.staff.is_instructor() { (self.gradebook_forms(&term)) }
            (self.exports("~/export"))
            p.note {
                "A score in grey is not in the total yet, and one that is struck out is dropped. * was set by staff. "
                "In Canvas and Moodle, an empty cell erases the grade that is there."
            }
            div.broad tabindex="0" { table.list #gradebook {
                thead { tr {
                    th { "Name" } th { "ID" } th.number { "Total" }
                    @for category in &term.categories { th.number { (category.name) } }
                    @for assigned in &term.assigned {
                        th.number { a href=(self.link(&encoded(assigned.id()))) { (assigned.title()) } br; "of " (assigned.possible()) }
                    }
                } }
                tbody { @for report in &reports { tr {
                    td { (self.student_link(&report.enrolled)) }
                    td { (report.enrolled.student.known_as()) }
                    td.number { strong { (percent(report.total)) } }
                    @for share in &report.categories { td.number { (percent(*share)) } }
                    @for (assigned, entry) in term.assigned.iter().zip(&report.entries) {
                        td.number { @if let Some(entry) = entry { a href=(self.work_link(assigned, &report.enrolled)) { (cell(entry)) } } }
                    }
                } } }
            } }
        })
    }

    pub fn trouble(&self) -> Result<Markup> {
        let term = self.desk.class.term(now())?;
        let (stragglers, chapters) = (self.desk.behind(&term)?, self.desk.misconceptions()?);
        self.framed("Who needs help", html! {
            h2 { "Who is behind" }
            p.note { "Those who have work past its date with some of it untried, or with under half of its points." }
            @if stragglers.is_empty() { p { "Nobody." } } @else {
                table.list #behind {
                    thead { tr { th { "Name" } th { "Behind with" } th { "Last seen" } th.number { "Total" } } }
                    tbody { @for Straggler { report, arrears } in &stragglers { tr {
                        td { (self.student_link(&report.enrolled)) div.note { (report.enrolled.student.known_as()) } }
                        td { @for &place in arrears { @if let Some(entry) = &report.entries[place] {
                            @let assigned = &term.assigned[place];
                            div { a href=(self.work_link(assigned, &report.enrolled)) { (assigned.title()) } " " (home::score(assigned, entry)) }
                        } } }
                        td data-label="Last seen" { @if let Some(moment) = report.last_active { (time(moment)) } @else { "never" } }
                        td.number data-label="Total" { (percent(report.total)) }
                    } } }
                }
            }
            h2 { "Misconceptions" }
            p.note { "What wrong answers in the book had in common. Those in a quiz are on its own page." }
            @if chapters.is_empty() { p { "None has been seen yet." } }
            @for (title, found) in &chapters {
                h3 { (title) }
                table.list.misconceptions { tbody { @for misconception in found.iter().take(COMMONEST) { tr {
                    td.earned { (counted(misconception.students, "student")) }
                    td {
                        (html::sentence(&misconception.name)) " " span.note { (misconception.question) }
                        @if let Some(example) = &misconception.example { div.note { (html::sentence(example)) } }
                    }
                } } } }
            }
        })
    }

    pub fn alike(&self, assigned: &Assigned) -> Result<Markup> {
        let found = self.desk.alike(assigned)?;
        self.framed(&format!("Alike in {}", assigned.title()), html! {
            p.note {
                "Names, comments and layout are ignored, and so is whatever the exercise supplied or many students wrote. "
                "A likeness is a reason to ask, and no proof."
            }
            @if found.is_empty() { p { "No two answers are suspiciously alike." } }
            @for Resemblance { question, students, answers, likeness } in &found {
                h2 { (question) " " span.note { (format!("{:.0}% alike", likeness.share * 100.0)) } }
                div.pair.broad { @for side in 0..2 { div {
                    a href=(self.work_link(assigned, &students[side])) { (students[side].student) }
                    pre tabindex="0" { @for (number, line) in answers[side].trim_end().lines().enumerate() {
                        @if likeness.lines[side].contains(&number) { mark { (line) } } @else { (line) } "\n"
                    } }
                } } }
            }
        })
    }

    pub fn log(&self) -> Result<Markup> {
        self.framed("Log", html! { p.note { "What staff have changed, the latest first." } (self.log_table(|_| true)?) })
    }

    pub fn settings(&self) -> Result<Markup> {
        self.framed("Settings", self.settings_forms()?)
    }

    pub(super) fn log_table(&self, wanted: impl Fn(&Ruling) -> bool) -> Result<Markup> {
        let mut log = self.desk.log()?;
        log.retain(|(ruling, _)| wanted(ruling));
        Ok(
            html! { @if !log.is_empty() { table.list #log { tbody { @for (ruling, enrolled) in &log {
                tr.undone[ruling.is_undone] {
                    td { (ruling.id) ". " (ruling.who) div.note { (time(ruling.time)) } }
                    td {
                        @if let Some(enrolled) = enrolled { (self.student_link(enrolled)) @if !ruling.assignment.is_empty() { ", " (ruling.assignment) } ": " }
                        span.act { (html::sentence(&ruling.act.to_string())) }
                        @if !ruling.reason.is_empty() { div.note { (ruling.reason) } }
                    }
                    td { @if ruling.can_be_undone() { (self.undo_form(ruling)) } @else if ruling.is_undone { "Undone" } }
                }
            } } } } },
        )
    }
}

fn cell(entry: &Entry) -> Markup {
    html! {
        @match (entry.score, entry.status) {
            (Some(score), _) if entry.dropped => s { (score) },
            (Some(score), _) => span.note[!entry.counts] { (score) },
            (None, Status::Excused | Status::Working | Status::Unmarked) => span.note { (entry.status) },
            (None, _) => "–",
        }
        @if entry.overridden { "*" }
    }
}
