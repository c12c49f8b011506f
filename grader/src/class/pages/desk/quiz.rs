//! A quiz at the desk: who has done what, where the class went wrong, and each student's paper.

use super::DeskPage;
use crate::class::moment::time;
use crate::class::pages::layout::{self, figure};
use crate::class::quiz::Disclosure;
use crate::class::quiz::statistics::{CommonError, Difficulty};
use crate::class::{Assigned, Assignment, EnrolledStudent, Late, Seat};
use crate::quiz::{Grade, Pending, Phase, now, time_span};
use anyhow::Result;
use course::content::quiz::split_name;
use course::html;
use course::text::{counted, excerpt};
use maud::{Markup, html};
use std::collections::HashSet;

/// A question's other wrong answers are folded away.
const COMMONEST: usize = 4;
/// Past this many of those, they are left to the JSON export.
const MOST_FOLDED: usize = 100;

impl DeskPage<'_> {
    pub(super) fn quiz_results(
        &self,
        assigned: &Assigned,
        assignment: &Assignment,
    ) -> Result<Markup> {
        let (class, mut grades, mut rows) = (self.desk.class, Vec::new(), Vec::new());
        let mut draws = HashSet::new();
        for seat in class.seats(assignment)? {
            let seat = seat?;
            if self.desk.staff.oversees(&seat.enrolled) {
                let mut grade = class.grade_or_why_not(assignment, &seat, None)?;
                grade.dealt.share_with(&mut draws);
                rows.push(self.taker(assigned, assignment, &seat, &grade)?);
                grades.push(grade);
            }
        }
        let body = html! {
            (self.quiz_summary(assignment)?)
            @if self.desk.may_see_answers(assigned)? {
                @for grade in &grades {
                    @for problem in grade.problems().filter(|_| self.desk.staff.is_instructor()) {
                        p.asif-invalid { strong { (grade.student) } ": " (problem) }
                    }
                }
                h2 { "Questions" }
                table.list #questions {
                    thead { tr { th { "Question" } th.number { "Marked" } th.number { "Right" } th.number { "Blank" } th { "Points earned" } } }
                    @for name in assignment.quiz().questions() { (question(assignment, name, &grades)?) }
                }
            }
            h2 { "Students" }
            table.list #students {
                thead { tr { th { "Name" } th { "ID" } th { "State" } th.number { "Answered" } th.number { "Score" } } }
                tbody { @for row in rows { (row) } }
            }
        };
        Ok(super::refreshed(
            body,
            grades.len(),
            if grades.iter().any(Grade::is_untried) { 2 } else { 10 },
        ))
    }

    /// One student's paper: marked if it has been, and otherwise as it stands.
    pub(super) fn paper(
        &self,
        assigned: &Assigned,
        assignment: &Assignment,
        enrolled: &EnrolledStudent,
    ) -> Result<Markup> {
        let (class, seat) = (self.desk.class, self.desk.class.seat(assignment, enrolled.clone())?);
        let (late, may_see_answers) =
            (class.late_answers(assignment, &seat)?, self.desk.may_see_answers(assigned)?);
        let mut paper = html! { p.note { "An assistant sees the paper once every student may see the answers." } };
        if may_see_answers {
            let shown = assignment.marker().shown(assignment.paper(&seat)?)?;
            paper = match class.grade(assignment, &seat, now())? {
                Some(grade) => layout::review(assignment, &shown, &grade),
                None => layout::questions(&shown, |item| {
                    let last = seat.sheet().and_then(|sheet| sheet.answers_to(item).last());
                    html! {
                        (html::fields::unfilled(&item.question))
                        @if let Some(last) = last { div.asif-answer { strong { "Given" } samp { (item.spelled(&last.canonical(item))) } } }
                    }
                }),
            };
        }
        Ok(html! {
            @if !late.is_empty() {
                section #late {
                    h2 { "Answers that arrived late" }
                    @for late in &late {
                        @if may_see_answers { (layout::late_answer(assignment, &seat, late)?) }
                        (decision(&seat, late))
                    }
                }
            }
            (paper)
        })
    }

    pub(super) fn quiz_summary(&self, assignment: &Assignment) -> Result<Markup> {
        let (class, now, id) = (self.desk.class, now(), &assignment.quiz().id);
        let (mut waiting, mut working, mut finished, mut unmarked, mut scores) =
            (0, 0, 0, 0, Vec::new());
        let latecomers = class.records.latecomers(id)?;
        let mut late = 0;
        for enrolled in self.desk.students()? {
            let Some((phase, sheet)) = class.place(assignment, &enrolled, now)? else { continue };
            let score = sheet.and_then(|it| it.score).filter(|_| phase == Phase::Finished);
            match phase {
                Phase::Running { .. } => working += 1,
                Phase::Finished => finished += 1,
                _ => waiting += 1,
            }
            unmarked += usize::from(phase == Phase::Finished && score.is_none());
            scores.extend(
                assignment.rulings.on(enrolled.key).award().map_or(score, |award| award.points()),
            );
            if latecomers.contains(&enrolled.key) {
                late += usize::from(
                    !class.undecided(assignment, &class.seat(assignment, enrolled)?)?.is_empty(),
                );
            }
        }
        let schedules = assignment.policy.audience.schedules(assignment.schedule);
        Ok(html! {
            @for (section, schedule) in schedules {
                p.note {
                    @if let Some(section) = section { strong { (section) ". " } }
                    @if let Some(opens) = schedule.opens { "Opens on " (time(opens)) ". " }
                    @if let Some(closes) = schedule.closes { "Closes on " (time(closes)) ". " }
                    @if let Some(minutes) = schedule.minutes { (time_span(minutes)) ". " }
                    "Students who have finished "
                    @match class.disclosure(assignment, section.unwrap_or_default(), now)? {
                        Disclosure::Nothing => "cannot yet see their scores or the answers.",
                        Disclosure::Score => "can see their scores, but not yet the answers.",
                        Disclosure::Answers => "can see their scores and the answers.",
                    }
                }
            }
            dl.figures {
                (figure("Not started", waiting)) (figure("Working", working)) (figure("Finished", finished))
                (super::averages(scores, assignment.quiz().total()))
            }
            @if unmarked > 0 { p.asif-invalid { "Still being marked: " (unmarked) "." } }
            @if late > 0 { p.asif-invalid { "Answers arrived late from " (counted(late, "student")) ". You can accept them on their papers." } }
        })
    }

    fn taker(
        &self,
        assigned: &Assigned,
        assignment: &Assignment,
        seat: &Seat,
        grade: &Grade,
    ) -> Result<Markup> {
        let (student, extra) = (&seat.enrolled.student, seat.clock.extra_minutes);
        let state = match (seat.phase(now()), seat.sheet()) {
            (_, None) => "Not started",
            (Phase::Running { .. }, _) => "Working",
            _ if seat.is_handed_in() => "Handed in",
            _ => "Out of time",
        };
        let late = self.desk.class.undecided(assignment, seat)?.len();
        Ok(html! {
            tr {
                td { a href=(self.work_link(assigned, &seat.enrolled)) { (student.name) } }
                td { (student.known_as()) }
                td {
                    (state) @if extra > 0 { span.note { " +" (time_span(extra)) } }
                    @if late > 0 { ", " strong { (counted(late, "late answer")) } }
                }
                td.number data-label="Answered" { @if let Some(sheet) = seat.sheet() { (sheet.answered(assignment.quiz())) } }
                td.number data-label="Score" {
                    @if grade.score.is_some() { (grade.fraction()) }
                    @else if let Some(why @ (Pending::Unmarked | Pending::Excused)) = grade.pending { (why) }
                    @if grade.overridden { " " span.note { "set by staff" } }
                }
            }
        })
    }
}

fn decision(seat: &Seat, late: &Late) -> Markup {
    html! {
        p.note { (seat.account_of(late)) }
        @if late.is_accepted { p.asif-correct { "Accepted." } } @else {
            form method="post" action={ (seat.enrolled.key) "/accept/" (late.id) } {
                button.primary { "Accept" @if late.is_after_key { ", though they had been shown the answers" } }
            }
        }
    }
}

fn question(assignment: &Assignment, name: &str, grades: &[Grade]) -> Result<Markup> {
    let (exercise, id) = split_name(name);
    let variant = assignment.edition.course.any_exercise(exercise)?.variant(0)?;
    let question = variant.question(id)?;
    let Difficulty { asked, correct, unanswered, earned, errors } =
        Difficulty::of(name, question.is_task(), grades);
    Ok(html! {
        tbody data-question=(name) {
            tr {
                td {
                    (html::inline(&question.ask))
                    div.note { (name) @if assignment.quiz().dropped.contains(name) { ", dropped" } }
                }
                td.number data-label="Marked" { (asked) }
                td.number data-label="Right" { (correct) }
                td.number data-label="Blank" { (unanswered) }
                td.earned { @if let Some(share) = earned {
                    meter value=(share) low="0.4" high="0.7" optimum="1" {} (format!(" {:.0}%", share * 100.0))
                } }
            }
            @let (commonest, rest) = errors.split_at(errors.len().min(COMMONEST));
            @for error in commonest { tr.error { td colspan="5" { (wrong_answer(error, question.is_task())) } } }
            @if !rest.is_empty() {
                tr.error { td colspan="5" { details id={ "more-" (name) } {
                    summary { (counted(rest.len(), "more wrong answer")) }
                    @for error in rest.iter().take(MOST_FOLDED) { div { (wrong_answer(error, question.is_task())) } }
                    @if rest.len() > MOST_FOLDED { p.note { "The rest are in the JSON export." } }
                } } }
            }
        }
    })
}

fn wrong_answer(
    CommonError { count, alike, example, values }: &CommonError,
    is_task: bool,
) -> Markup {
    html! {
        strong { (counted(count, "student")) }
        @if is_task { ": " } @else {
            @if alike < count { " erred alike; " (alike) " of them" } " gave "
            samp { (excerpt(&example.answer.as_deref().unwrap_or_default().replace('\n', "; "))) }
            @if let Some(values) = values { " where " (values) } ". "
        }
        @if let Some(message) = &example.message { (html::sentence(message)) }
        @if let Some(flags) = &example.misconception { " " span.asif-flags { (flags) } }
    }
}
