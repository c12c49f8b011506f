//! Homework at the desk: how far each student has got, and with which questions they struggle.

use super::DeskPage;
use crate::class::homework::HomeworkScore;
use crate::class::moment::time;
use crate::class::pages::home;
use crate::class::pages::layout::figure;
use crate::class::term::{Entry, Report, Status};
use crate::class::{Assigned, EnrolledStudent, Homework};
use crate::quiz::{PaperQuestion, now};
use anyhow::Result;
use course::content::quiz::split_name;
use course::html;
use maud::{Markup, html};

impl DeskPage<'_> {
    pub(super) fn homework_results(
        &self,
        assigned: &Assigned,
        homework: &Homework,
    ) -> Result<Markup> {
        let (class, id) = (self.desk.class, assigned.id());
        let term = class.term(now())?;
        let place = term.assigned.iter().position(|it| it.id() == id).unwrap_or_default();
        let reports =
            term.reports(Some(id), |it| self.desk.staff.oversees(it) && homework.includes(it))?;
        let entries =
            || reports.iter().filter_map(|it| Some((it, it.entries.get(place)?.as_ref()?)));
        let scores: Vec<_> = reports.iter().filter_map(|it| it.homework.get(id)).collect();
        let body = html! {
            (self.homework_summary(homework, term.slip_days, entries().map(|it| it.1)))
            h2 { "Questions" }
            table.list #questions {
                thead { tr { th { "Question" } th.number { "Tried" } th.number { "Solved" } th.number { "Attempts each" } } }
                tbody { @for name in homework.terms.questions() { (difficulty(name, &scores)) } }
            }
            h2 { "Students" }
            table.list #students {
                thead { tr { th { "Name" } th { "ID" } th { "State" } th.number { "Untried" } th.number { "Score" } } }
                tbody { @for (Report { enrolled, .. }, entry) in entries() { tr {
                    td { a href=(self.work_link(assigned, enrolled)) { (enrolled.student.name) } }
                    td { (enrolled.student.known_as()) }
                    td { (home::state(assigned, entry)) }
                    td.number data-label="Untried" { (entry.untried) }
                    td.number data-label="Score" { (home::score(assigned, entry)) }
                } } }
            }
        };
        Ok(super::refreshed(body, reports.len(), 10))
    }

    pub(super) fn homework_summary<'a>(
        &self,
        homework: &Homework,
        slip_days: u32,
        entries: impl Iterator<Item = &'a Entry>,
    ) -> Markup {
        let (terms, entries) = (&homework.terms, entries.collect::<Vec<_>>());
        let questions: usize = terms.pools.iter().map(|it| it.draw).sum();
        let done = entries.iter().filter(|it| it.status == Status::Done).count();
        let waiting = entries
            .iter()
            .filter(|it| it.status != Status::Done && it.untried + terms.free.len() >= questions)
            .count();
        html! {
            @for (section, schedule) in terms.audience.schedules(terms.schedule) {
                p.note {
                    @if let Some(section) = section { strong { (section) ". " } }
                    @if let Some(opens) = schedule.opens { "Opens on " (time(opens)) ". " }
                    @if let Some(due) = schedule.closes { "Due on " (time(due)) "." } @else { "It has no due date." }
                }
            }
            p.note { (terms.rules(slip_days).join(" ")) }
            dl.figures {
                (figure("Not started", waiting)) (figure("Part done", entries.len() - waiting - done)) (figure("Done", done))
                (super::averages(entries.iter().filter_map(|it| it.score).collect(), terms.possible()))
            }
        }
    }

    /// One student's attempts at each question.
    pub(super) fn attempts(
        &self,
        assigned: &Assigned,
        score: &HomeworkScore,
        enrolled: &EnrolledStudent,
    ) -> Result<Markup> {
        let (class, mut parts) = (self.desk.class, Vec::new());
        let (book, may_see_answers) = (class.book()?, self.desk.may_see_answers(assigned)?);
        for question in &score.questions {
            let (exercise, id) = split_name(&question.name);
            let mut attempts = Vec::new();
            for attempt in class.records.attempts(enrolled.key, &question.name)? {
                let item = PaperQuestion::unshuffled(
                    book.course.any_exercise(exercise)?.variant(attempt.seed)?,
                    id,
                )?;
                let outcome = attempt.outcome;
                attempts.push(html! { li {
                    (time(outcome.time)) ": "
                    @if outcome.is_correct { span.asif-correct { "right" } } @else { span.asif-incorrect { "wrong" } }
                    @if outcome.is_practice || score.deadline.has_closed(outcome.time) { ", as practice" }
                    @if outcome.round != 0 { ", in a fresh attempt" }
                    @if may_see_answers {
                        @if let Some(values) = item.variant.draw.describe() { ", where " (values) }
                        div.asif-answer { strong { "Given" } samp { (item.spelled(&attempt.answer).trim_end()) } }
                        @if let Some(sentence) = &attempt.diagnosis { p.note { (html::sentence(sentence)) } }
                    }
                } });
            }
            parts.push(html! {
                h3 { (question.name) " " span.note { (question.points) "/" (question.possible) } }
                @if attempts.is_empty() { p.note { "Not tried." } } @else { ol.attempts { @for attempt in attempts { (attempt) } } }
            });
        }
        Ok(html! {
            @if !may_see_answers { p.note { "An assistant sees what was answered once every student may see the answers." } }
            @for part in parts { (part) }
        })
    }
}

fn difficulty(name: &str, scores: &[&HomeworkScore]) -> Markup {
    let own = scores.iter().filter_map(|score| score.questions.iter().find(|it| it.name == name));
    let tried: Vec<_> = own.filter(|it| it.attempts > 0).collect();
    let attempts: u32 = tried.iter().map(|it| it.attempts).sum();
    html! { tr {
        td { (name) }
        td.number data-label="Tried" { (tried.len()) }
        td.number data-label="Solved" { (tried.iter().filter(|it| it.solved.is_some()).count()) }
        td.number data-label="Attempts each" { @if attempts > 0 { (format!("{:.1}", f64::from(attempts) / tried.len() as f64)) } }
    } }
}
