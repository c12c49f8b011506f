//! The instructor's pages: who has done what, and where the class went wrong.

use super::layout::{self, time};
use super::statistics::{CommonError, Difficulty, averages};
use super::{Assignment, Class, Disclosure, Late, Seat};
use crate::quiz::{Grade, Pending, Phase, now, time_span};
use anyhow::Result;
use course::content::quiz::split_name;
use course::html;
use course::text::{counted, excerpt};
use maud::{Markup, html};

/// A question's other wrong answers are folded away.
const COMMONEST: usize = 4;

const EXPORTS: [(&str, &str); 4] =
    [("canvas", "Canvas"), ("moodle", "Moodle"), ("csv", "Spreadsheet"), ("json", "JSON")];

pub fn overview(class: &Class) -> Result<Markup> {
    let (about, assignments) = (class.records.about()?, class.assignments()?);
    let body = html! {
        p { (counted(class.records.enrolled_students()?.len(), "student")) "." }
        @if assignments.is_empty() { p { "No quiz is assigned. " code { "asif class assign" } " sets one." } }
        @for assignment in &assignments {
            h2 { a href={ (about.secret) "/" (assignment.quiz().id) } { (assignment.quiz().title) } }
            (summary(class, assignment, &class.seats(assignment)?, &class.grades(assignment, None)?)?)
        }
    };
    Ok(layout::page(&about.title, 1, html! { span { "Instructor" } }, layout::refreshed(body, 10)))
}

pub fn results(class: &Class, assignment: &Assignment) -> Result<Markup> {
    let (about, quiz) = (class.records.about()?, assignment.quiz());
    let (seats, grades) = (class.seats(assignment)?, class.grades(assignment, None)?);
    let is_marking = grades.iter().any(Grade::is_untried);
    let body = html! {
        (summary(class, assignment, &seats, &grades)?)
        @for grade in &grades {
            @for problem in grade.problems() { p.asif-invalid { strong { (grade.student) } ": " (problem) } }
        }
        p.exports {
            "Download the grades:"
            @for (format, label) in EXPORTS {
                " " a href={ (quiz.id) "/export/" (format) } { (label) }
            }
        }
        p.note {
            "Before you import into Canvas or Moodle, give the column there a maximum of " (quiz.total())
            ". Those files leave out students who have no score."
        }
        h2 { "Questions" }
        table.list #questions {
            thead { tr { th { "Question" } th.number { "Marked" } th.number { "Right" } th.number { "Blank" } th { "Points earned" } } }
            @for name in quiz.questions() { (question(assignment, name, &grades)?) }
        }
        h2 { "Students" }
        table.list #students {
            thead { tr { th { "Name" } th { "ID" } th { "State" } th.number { "Answered" } th.number { "Score" } } }
            tbody { @for (seat, grade) in seats.iter().zip(&grades) { (student(class, assignment, seat, grade)?) } }
        }
    };
    let bar = html! { a href={ "../" (about.secret) } { (about.title) } span { "Instructor" } };
    Ok(layout::page(&quiz.title, 2, bar, layout::refreshed(body, if is_marking { 2 } else { 10 })))
}

/// One student's paper: marked if it has been, and otherwise as it stands.
pub fn work(class: &Class, assignment: &Assignment, seat: &Seat) -> Result<Markup> {
    let paper = class.marker.shown(assignment.paper(seat)?)?;
    let body = match class.grade(assignment, seat, now())? {
        Some(grade) => layout::review(class, &paper, &grade),
        None => layout::questions(&paper, |item| {
            let last = seat.sheet().and_then(|sheet| sheet.answers_to(item).last());
            html! { (course::html::fields::unfilled(&item.question)) @if let Some(last) = last { div.asif-answer { strong { "Given" } samp { (item.spelled(&last.canonical(item))) } } } }
        }),
    };
    let late = class.late_answers(assignment, seat)?;
    let body = html! {
        @if !late.is_empty() {
            section #late {
                h2 { "Answers that arrived late" }
                @for late in &late { (layout::late_answer(assignment, seat, late)?) (decision(seat, late)) }
            }
        }
        (body)
    };
    let bar =
        html! { a href={ "../../" (paper.quiz.id) } { (paper.quiz.title) } span { "Instructor" } };
    Ok(layout::page(&seat.enrolled.student.to_string(), 4, bar, layout::refreshed(body, 5)))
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

fn summary(
    class: &Class,
    assignment: &Assignment,
    seats: &[Seat],
    grades: &[Grade],
) -> Result<Markup> {
    let mut late = 0;
    for seat in seats {
        late += usize::from(!class.undecided(assignment, seat)?.is_empty());
    }
    let (schedule, now) = (assignment.schedule, now());
    let count =
        |wanted: fn(Phase) -> bool| seats.iter().filter(|seat| wanted(seat.phase(now))).count();
    let working = count(|phase| matches!(phase, Phase::Running { .. }));
    let finished = count(|phase| phase == Phase::Finished);
    let unmarked = grades.iter().filter(|grade| grade.is_untried()).count();
    let total = assignment.quiz().total();
    let figure = |label: &str, value: String| html! { div { dt { (label) } dd { (value) } } };
    Ok(html! {
        p.note {
            @if let Some(opens) = schedule.opens { "Opens on " (time(opens)) ". " }
            @if let Some(closes) = schedule.closes { "Closes on " (time(closes)) ". " }
            @if let Some(minutes) = schedule.minutes { (time_span(minutes)) ". " }
            "Students who have finished "
            @match class.disclosure(assignment, now)? {
                Disclosure::Nothing => "cannot yet see their scores or the answers.",
                Disclosure::Score => "can see their scores. The answers wait for those who have more time.",
                Disclosure::Answers => "can see their scores and the answers.",
            }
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
        @if unmarked > 0 { p.asif-invalid { "Still being marked: " (unmarked) "." } }
        @if late > 0 { p.asif-invalid { "Answers arrived late from " (counted(late, "student")) ". You can accept them on their papers." } }
    })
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
                    @for error in rest { div { (wrong_answer(error, question.is_task())) } }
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

fn student(class: &Class, assignment: &Assignment, seat: &Seat, grade: &Grade) -> Result<Markup> {
    let (student, extra) = (&seat.enrolled.student, seat.clock.extra_minutes);
    let state = match (seat.phase(now()), seat.sheet()) {
        (_, None) => "Not started",
        (Phase::Running { .. }, _) => "Working",
        _ if seat.is_handed_in() => "Handed in",
        _ => "Out of time",
    };
    let late = class.undecided(assignment, seat)?.len();
    Ok(html! {
        tr {
            td { a href={ (assignment.quiz().id) "/students/" (seat.enrolled.key) } { (student.name) } }
            td { (student.known_as()) }
            td {
                (state) @if extra > 0 { span.note { " +" (time_span(extra)) } }
                @if late > 0 { ", " strong { (counted(late, "late answer")) } }
            }
            td.number data-label="Answered" { @if let Some(sheet) = seat.sheet() { (sheet.answered(assignment.quiz())) } }
            td.number data-label="Score" {
                @if grade.score.is_some() { (grade.fraction()) }
                @else if grade.pending == Some(Pending::Unmarked) { (Pending::Unmarked) }
            }
        }
    })
}
