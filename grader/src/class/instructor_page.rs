//! The instructor's pages: who has done what, and where the class went wrong.

use super::layout::{self, time};
use super::statistics::{CommonError, Difficulty, averages};
use super::{Assignment, Class, Seat};
use crate::book::html;
use crate::course::quiz::split_name;
use crate::quiz::{Grade, Phase, now};
use crate::text::{counted, excerpt};
use anyhow::Result;
use maud::{Markup, html};

const EXPORTS: [(&str, &str, &str); 4] = [
    ("canvas", "Canvas", "-canvas.csv"),
    ("moodle", "Moodle", "-moodle.csv"),
    ("csv", "Spreadsheet", ".csv"),
    ("json", "JSON", ".json"),
];

pub fn overview(class: &Class) -> Result<Markup> {
    let (about, edition) = (class.records.about()?, class.edition()?);
    let assignments = class.assignments(&edition)?;
    let body = html! {
        p { (counted(class.records.pupils()?.len(), "student")) "." }
        @if assignments.is_empty() { p { "No quiz is assigned. " code { "asif class assign" } " sets one." } }
        @for assignment in &assignments {
            h2 { a href={ (about.secret) "/" (assignment.quiz.id) } { (assignment.quiz.title) } }
            (summary(assignment, &class.seats(assignment)?, &class.grades(assignment, None)?))
        }
    };
    Ok(layout::page(&about.title, 1, html! { span { "Instructor" } }, body))
}

pub fn results(class: &Class, assignment: &Assignment) -> Result<Markup> {
    let (about, quiz) = (class.records.about()?, assignment.quiz);
    let (seats, grades) = (class.seats(assignment)?, class.grades(assignment, None)?);
    let body = html! {
        (summary(assignment, &seats, &grades))
        @for grade in &grades {
            @for problem in grade.problems() { p.asif-invalid { strong { (grade.student) } ": " (problem) } }
        }
        p.exports {
            "Download the grades:"
            @for (format, label, ending) in EXPORTS {
                " " a href={ (quiz.id) "/export/" (format) } download={ (quiz.id) (ending) } { (label) }
            }
        }
        h2 { "Questions" }
        table.list #questions {
            thead { tr { th { "Question" } th.number { "Marked" } th.number { "Right" } th.number { "Blank" } th { "Points earned" } } }
            @for name in quiz.questions() { (question(assignment, name, &grades)?) }
        }
        h2 { "Students" }
        table.list #students {
            thead { tr { th { "Name" } th { "ID" } th { "State" } th.number { "Answered" } th.number { "Score" } } }
            tbody { @for (seat, grade) in seats.iter().zip(&grades) { (student(assignment, seat, grade)) } }
        }
    };
    let bar = html! { a href={ "../" (about.secret) } { (about.title) } span { "Instructor" } };
    Ok(layout::page(&quiz.title, 2, bar, body))
}

/// One student's paper: marked if it has been, and otherwise as it stands.
pub fn work(class: &Class, assignment: &Assignment, seat: &Seat) -> Result<Markup> {
    let paper = assignment.paper(seat)?;
    let body = match class.grade(assignment, seat, now())? {
        Some(grade) => layout::review(class, &paper, &grade),
        None => layout::questions(&paper, |item| {
            let last = seat.sheet.as_ref().and_then(|sheet| sheet.answers_to(item).last());
            html! { @if let Some(last) = last { div.asif-answer { strong { "Given" } samp { (item.spelled(&last.canonical(item))) } } } }
        }),
    };
    let bar =
        html! { a href={ "../../" (paper.quiz.id) } { (paper.quiz.title) } span { "Instructor" } };
    Ok(layout::page(&seat.pupil.student.to_string(), 4, bar, body))
}

fn summary(assignment: &Assignment, seats: &[Seat], grades: &[Grade]) -> Markup {
    let (schedule, now) = (assignment.schedule, now());
    let count =
        |wanted: fn(Phase) -> bool| seats.iter().filter(|seat| wanted(seat.phase(now))).count();
    let working = count(|phase| matches!(phase, Phase::Running { .. }));
    let finished = count(|phase| phase == Phase::Finished);
    let unmarked = finished.saturating_sub(grades.iter().filter(|it| !it.marks.is_empty()).count());
    let total = assignment.quiz.total();
    let figure = |label: &str, value: String| html! { div { dt { (label) } dd { (value) } } };
    html! {
        p.note {
            @if let Some(opens) = schedule.opens { "Opens on " (time(opens)) ". " }
            @if let Some(closes) = schedule.closes { "Closes on " (time(closes)) ". " }
            @if let Some(minutes) = schedule.minutes { (counted(minutes, "minute")) ". " }
            "Students who have finished "
            @if assignment.allows_review(now) { "can" } @else { "cannot yet" } " see the answers."
        }
        dl.figures {
            (figure("Not started", (seats.len() - working - finished).to_string()))
            (figure("Working", working.to_string()))
            (figure("Finished", finished.to_string()))
            @if let Some((mean, median)) = averages(grades) {
                (figure("Mean", format!("{mean:.1}/{total}")))
                (figure("Median", format!("{median:.1}/{total}")))
            }
        }
        @if unmarked > 0 { p.asif-invalid data-reload-in="2" { "Still being marked: " (unmarked) "." } }
    }
}

fn question(assignment: &Assignment, name: &str, grades: &[Grade]) -> Result<Markup> {
    let (exercise, id) = split_name(name);
    let variant = assignment.course.any_exercise(exercise)?.variant(0)?;
    let question = variant.question(id)?;
    let Difficulty { asked, correct, unanswered, earned, errors } =
        Difficulty::of(name, question.is_task(), grades);
    Ok(html! {
        tbody data-question=(name) {
            tr {
                td {
                    (html::inline(&question.ask))
                    div.note { (name) @if assignment.quiz.dropped.contains(name) { ", dropped" } }
                }
                td.number { (asked) } td.number { (correct) } td.number { (unanswered) }
                td.earned { @if let Some(share) = earned {
                    meter value=(share) low="0.4" high="0.7" optimum="1" {} (format!(" {:.0}%", share * 100.0))
                } }
            }
            @for CommonError { count, example } in errors {
                tr.error { td colspan="5" {
                    strong { (counted(count, "student")) }
                    @if question.is_task() { ": " } @else {
                        " gave "
                        samp { (excerpt(&example.answer.as_deref().unwrap_or_default().replace('\n', "; "))) } ". "
                    }
                    @if let Some(message) = &example.message { (html::sentence(message)) }
                    @if let Some(flags) = &example.misconception { " " span.asif-flags { (flags) } }
                } }
            }
        }
    })
}

fn student(assignment: &Assignment, seat: &Seat, grade: &Grade) -> Markup {
    let (student, extra) = (&seat.pupil.student, seat.clock.extra_minutes);
    let state = match (seat.phase(now()), &seat.sheet) {
        (_, None) => "Not started",
        (Phase::Running { .. }, _) => "Working",
        (_, Some(sheet)) if sheet.handed_in.is_some() => "Handed in",
        _ => "Out of time",
    };
    html! {
        tr {
            td { a href={ (assignment.quiz.id) "/students/" (seat.pupil.key) } { (student.name) } }
            td { (student.id) }
            td { (state) @if extra > 0 { span.note { " +" (extra) " min" } } }
            td.number { @if let Some(sheet) = &seat.sheet { (sheet.answered()) } }
            td.number { @if !grade.marks.is_empty() { (grade.fraction()) } }
        }
    }
}
