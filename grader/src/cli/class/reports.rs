//! What the commands tell of a class: grades, the log, and where it is in trouble.

use super::{note, say};
use crate::class::Assigned;
use crate::class::desk::Desk;
use crate::class::export;
use crate::class::insight::{Misconception, Resemblance, Straggler};
use crate::class::term::{Entry, Reader};
use crate::cli::FAILURE;
use crate::cli::quiz::{ExportOptions, emit, progress_bar};
use crate::cli::terminal::{NOTICE, complain, print_json};
use crate::quiz::{Grade, GradeChange, local_time, now};
use anyhow::{Result, ensure};
use course::text::{counted, shortened};
use serde_json::json;

/// Of each of two answers that stand side by side.
const COLUMN_WIDTH: usize = 58;

pub fn regrade(desk: &Desk, id: &str, apply: bool, json: bool) -> Result<u8> {
    let regrading = desk.regrade(id, apply, &progress_bar())?;
    regrading.notes.iter().for_each(|it| note(it));
    report_problems(&regrading.grades);
    let grading = match desk.class.assigned(id)? {
        Assigned::Quiz(assignment) if apply => Some(assignment.grading),
        _ => None,
    };
    if json {
        let (grades, changes) = (regrading.grades, regrading.changes);
        return print_json(
            &json!({ "quiz": id, "grading": grading, "grades": grades, "changes": changes }),
        )
        .map(|()| 0);
    }
    say(GradeChange::told(&regrading.changes).join("\n"))?;
    say(match grading {
        Some(number) => format!("This is grading {number}."),
        None if apply => "It is applied.".into(),
        None => "Nothing was recorded; --apply does that.".into(),
    })
}

pub fn export(desk: &Desk, id: &str, options: &ExportOptions, sections: &[String]) -> Result<u8> {
    let (class, assigned) = (desk.class, desk.class.assigned(id)?);
    let is_wanted = desk.within(sections)?;
    let mut grades = match &assigned {
        Assigned::Quiz(assignment) if options.pick(assignment.grading)? < assignment.grading => {
            class.grades(assignment, options.grading)?
        }
        Assigned::Quiz(_) => desk.grades(&assigned, &progress_bar())?,
        Assigned::Homework(_) => {
            ensure!(options.grading.is_none(), "only a quiz has earlier gradings");
            desk.grades(&assigned, &progress_bar())?
        }
    };
    grades.retain(|grade| is_wanted(&grade.student));
    report_problems(&grades);
    report_late_answers(desk, &assigned)?;
    options.write(id, assigned.title(), grades)
}

pub fn export_all(desk: &Desk, options: &ExportOptions, sections: &[String]) -> Result<u8> {
    let is_wanted = desk.within(sections)?;
    let (term, mut reports) = desk.gradebook(&progress_bar())?;
    reports.retain(|report| is_wanted(&report.enrolled.student));
    let text = export::export(options.format, &term, &reports)?;
    let unmarked = export::unmarked(&term, &reports);
    for (student, id) in &unmarked {
        complain(format!(
            "{NOTICE}problem:{NOTICE:#} {student} has no total: their work on `{id}` is not marked"
        ));
    }
    term.assigned.iter().try_for_each(|assigned| report_late_answers(desk, assigned))?;
    let blanks = export::blanks(options.format, &reports);
    if options.format.is_for_import() && blanks > 0 {
        note(&format!(
            "the file has {}, which erase on import any grade that is there. Enter such grades here, with `asif class override`",
            counted(blanks, "empty cell")
        ));
    }
    emit(&text, options.out.as_deref()).map(|()| if unmarked.is_empty() { 0 } else { FAILURE })
}

fn report_problems(grades: &[Grade]) {
    for grade in grades {
        let student = &grade.student;
        grade
            .problems()
            .for_each(|it| complain(format!("{NOTICE}problem:{NOTICE:#} {student}: {it}")));
    }
}

fn report_late_answers(desk: &Desk, assigned: &Assigned) -> Result<()> {
    let (class, Assigned::Quiz(assignment)) = (desk.class, assigned) else { return Ok(()) };
    for key in class.records.latecomers(assigned.id())? {
        let Some(enrolled) = class.records.enrolled(key)? else { continue };
        let seat = class.seat(assignment, enrolled)?;
        if !class.undecided(assignment, &seat)?.is_empty() {
            note(&format!(
                "{} has late answers, which `asif class late` lists",
                seat.enrolled.student
            ));
        }
    }
    Ok(())
}

pub fn view(desk: &Desk, student: &str) -> Result<u8> {
    let term = desk.class.term(now())?;
    let report = term.report(desk.student(student)?, Reader::Student)?;
    say(&report.enrolled.student)?;
    for (assigned, entry) in term.assigned.iter().zip(&report.entries) {
        let Some(entry) = entry else { continue };
        let due = entry.due.map(|due| format!(", due on {}", local_time(due))).unwrap_or_default();
        say(format!("  {}: {}{due}", standing(assigned, entry), entry.status))?;
    }
    if term.slip_days > 0 {
        say(format!("Slip days left: {}", report.slip_days_left))?;
    }
    say(format!(
        "Total so far: {}",
        report.total.map_or("none".into(), |total| format!("{total}%"))
    ))
}

/// `lab1 2/3`.
fn standing(assigned: &Assigned, entry: &Entry) -> String {
    let score =
        entry.score.map(|score| format!(" {score}/{}", assigned.possible())).unwrap_or_default();
    format!("{}{score}{}", assigned.id(), if entry.dropped { " (dropped)" } else { "" })
}

pub fn log(desk: &Desk, json: bool) -> Result<u8> {
    let log = desk.log()?.into_iter().rev();
    if json {
        let entry = |(ruling, enrolled): (_, Option<crate::class::EnrolledStudent>)| {
            let mut entry = json!(ruling);
            entry["student"] = json!(enrolled.map(|it| it.student));
            entry
        };
        return print_json(&log.map(entry).collect::<Vec<_>>()).map(|()| 0);
    }
    for (ruling, enrolled) in log {
        let scope = Some(&ruling.assignment)
            .filter(|it| !it.is_empty())
            .map(|it| format!(", `{it}`"))
            .unwrap_or_default();
        let about = enrolled.map(|it| format!("{}{scope}: ", it.student)).unwrap_or_default();
        let undone = if ruling.is_undone { " (undone)" } else { "" };
        say(format!(
            "{}. {}, by {}{undone}\n    {about}{}",
            ruling.id,
            local_time(ruling.time),
            ruling.who,
            ruling.act
        ))?;
        if !ruling.reason.is_empty() {
            say(format!("    Why: {}", ruling.reason))?;
        }
    }
    Ok(0)
}

pub fn chapters(desk: &Desk) -> Result<u8> {
    for chapter in desk.chapters()? {
        let state = match (chapter.is_open, chapter.is_chosen) {
            (true, true) => "open",
            (true, false) => "open, as homework",
            (false, _) => "closed",
        };
        say(format!("{}: {state}", chapter.folder))?;
    }
    Ok(0)
}

pub fn behind(desk: &Desk) -> Result<u8> {
    let term = desk.class.term(now())?;
    let stragglers = desk.behind(&term)?;
    for Straggler { report, arrears } in &stragglers {
        let arrears = arrears.iter().filter_map(|&place| {
            Some(standing(&term.assigned[place], report.entries[place].as_ref()?))
        });
        let seen = report.last_active.map_or("never".into(), local_time);
        say(format!(
            "{}: {}; last seen {seen}",
            report.enrolled.student,
            arrears.collect::<Vec<_>>().join(", ")
        ))?;
    }
    say(format!("Behind: {}.", counted(stragglers.len(), "student")))
}

pub fn misconceptions(desk: &Desk) -> Result<u8> {
    let chapters = desk.misconceptions()?;
    for (title, found) in &chapters {
        say(title)?;
        for Misconception { name, students, question, example } in found {
            say(format!("  {}: {name}, most often in {question}", counted(students, "student")))?;
            example
                .as_ref()
                .map(|it| say(format!("      {}", it.replace(char::is_control, " "))))
                .transpose()?;
        }
    }
    if chapters.is_empty() { say("No misconception has been seen in the book yet.") } else { Ok(0) }
}

pub fn alike(desk: &Desk, id: &str) -> Result<u8> {
    let found = desk.alike(&desk.class.assigned(id)?)?;
    let cell = |line: &str| shortened(&line.replace(char::is_control, " "), COLUMN_WIDTH - 1);
    for Resemblance { question, students: [one, other], answers, likeness } in &found {
        say(format!(
            "{question}: {:.0}% alike\n  {:COLUMN_WIDTH$} | {}",
            likeness.share * 100.0,
            one.student,
            other.student
        ))?;
        let [left, right] = answers.each_ref().map(|it| it.trim_end().lines().collect::<Vec<_>>());
        for number in 0..left.len().max(right.len()) {
            let [left, right] = [&left, &right].map(|lines| cell(lines.get(number).unwrap_or(&"")));
            say(format!("  {left:COLUMN_WIDTH$} | {right}").trim_end())?;
        }
    }
    say(format!("Suspiciously alike: {}.", counted(found.len(), "pair")))
}
