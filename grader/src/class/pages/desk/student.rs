//! One student at the desk: their term as they see it, their work on one assignment, and the rulings on them.

use super::DeskPage;
use crate::class::pages::home;
use crate::class::pages::layout;
use crate::class::term::Reader;
use crate::class::{Assigned, EnrolledStudent};
use crate::quiz::now;
use anyhow::Result;
use maud::{Markup, html};

impl DeskPage<'_> {
    pub fn student(&self, enrolled: &EnrolledStudent) -> Result<Markup> {
        let term = self.desk.class.term(now())?;
        let report = term.report(enrolled.clone(), Reader::Student)?;
        let student = &enrolled.student;
        let details = [&student.section, &student.email].into_iter().filter(|it| !it.is_empty());
        self.framed(&student.to_string(), html! {
            p.note { @for detail in details { (detail) ". " } "This is what their home page shows them." }
            (home::standing(&term, &report, |assigned| self.work_link(assigned, enrolled)))
            (self.accommodation_form(enrolled))
            (self.log_table(|ruling| ruling.student == Some(enrolled.key))?)
        })
    }

    pub fn work(&self, assigned: &Assigned, enrolled: &EnrolledStudent) -> Result<Markup> {
        let (term, id) = (self.desk.class.term(now())?, assigned.id());
        let report = term.report(enrolled.clone(), Reader::Staff)?;
        let entry = term
            .assigned
            .iter()
            .zip(&report.entries)
            .find(|it| it.0.id() == id)
            .and_then(|it| it.1.as_ref());
        let work = match (assigned, report.homework.get(id)) {
            (Assigned::Quiz(assignment), _) => self.paper(assigned, assignment, enrolled)?,
            (_, Some(score)) => self.attempts(assigned, score, enrolled)?,
            (_, None) => html! {},
        };
        self.framed(&enrolled.student.to_string(), html! {
            p { a href=(self.link(&layout::encoded(id))) { (assigned.title()) } " · " (self.student_link(enrolled)) }
            (self.ruling_forms(assigned, enrolled))
            (self.log_table(|ruling| ruling.student == Some(enrolled.key) && ["", id].contains(&&*ruling.assignment))?)
            (layout::refreshed(html! {
                p #standing {
                    @if let Some(entry) = entry { (home::state(assigned, entry)) ". " strong { (home::score(assigned, entry)) } }
                    @else { "They have not been given it." }
                }
                (work)
            }, 5))
        })
    }
}
