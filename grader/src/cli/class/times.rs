//! `asif class extend`, `late` and `accept`: who has until when, and what came after that.

use super::{say, tell};
use crate::class::desk::Desk;
use crate::class::desk::typed::{extension, moment, postponement};
use crate::class::rulings::Postponement;
use crate::class::{Assigned, Assignment, Class, Extension, Grant, GrantEffect, Seat};
use crate::cli::FAILURE;
use crate::cli::terminal::complain;
use crate::quiz::{Phase, local_time, now, time_span};
use anyhow::{Result, bail, ensure};
use clap::Args;
use course::text::{counted, shortened};
use jiff::Timestamp;
use std::path::PathBuf;

#[derive(Args)]
pub struct ExtendOptions {
    /// The class's file
    pub class: PathBuf,
    /// The student's ID, login or email address
    student: String,
    /// Minutes, or a share such as 50%, on both a quiz's time limit and its closing; it replaces what they had
    #[arg(value_parser = extension, required_unless_present_any = ["closes", "reopen", "due", "limit"])]
    extra: Option<Extension>,
    /// For this quiz or homework only
    #[arg(long)]
    quiz: Option<String>,
    /// A later closing time of their own, with the usual time limit
    #[arg(long, value_name = "TIME", value_parser = moment, requires = "quiz")]
    closes: Option<Timestamp>,
    /// Let them change their answers even if they have handed in or been shown the key
    #[arg(long)]
    reopen: bool,
    /// Move only their date, by a span such as 2d or to a TIME; without --quiz, that of all homework
    #[arg(long, value_name = "SPAN", value_parser = postponement, conflicts_with_all = ["extra", "closes", "reopen"])]
    due: Option<Postponement>,
    /// Lengthen only their time limit, by a span such as 15m or a share; without --quiz, on every quiz
    #[arg(long, value_name = "SPAN", value_parser = extension, conflicts_with_all = ["extra", "closes", "reopen"])]
    limit: Option<Extension>,
    /// Why, for the log
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    reason: String,
}

/// Returns the exit status, which tells of an extension that helps with no quiz.
pub fn extend(desk: &Desk, options: &ExtendOptions) -> Result<u8> {
    let (class, enrolled, quiz) =
        (desk.class, desk.student(&options.student)?, options.quiz.as_deref());
    if options.due.is_some() || options.limit.is_some() {
        return tell(desk.extend(quiz, &enrolled, options.due, options.limit, &options.reason)?);
    } else if let Some(Assigned::Homework(homework)) =
        quiz.map(|id| class.assigned(id)).transpose()?
    {
        bail!("`{}` is homework; --due moves a student's date, as in --due 2d", homework.terms.id);
    }
    let concerned =
        || quiz.map_or_else(|| class.assignments(), |it| Ok(vec![class.assignment(it)?]));
    let (assignments, ExtendOptions { extra, closes, reopen, .. }) = (concerned()?, options);
    ensure!(!reopen || assignments.len() == 1, "say with --quiz which quiz to reopen");
    let grant =
        Grant { extension: *extra, is_general: quiz.is_none(), closes: *closes, reopens: *reopen };
    let mut effects = Vec::new();
    for assignment in &assignments {
        let effect = class.weigh(assignment, &class.seat(assignment, enrolled.clone())?, &grant)?;
        if let GrantEffect::Harm(why) = effect {
            bail!(
                "nothing was changed: that would take time away on `{}`, because {why}",
                assignment.quiz().id
            );
        }
        effects.push(effect);
    }
    let is_useful =
        effects.is_empty() || effects.iter().any(|it| !matches!(it, GrantEffect::Nothing(_)));
    if let Some(extra) = extra.filter(|_| is_useful || grant.is_general) {
        class.records.extend(enrolled.key, quiz, extra)?;
    }
    if let Some((quiz, closes)) = quiz.zip(*closes).filter(|_| is_useful) {
        class.records.close_later(enrolled.key, quiz, closes)?;
    }
    let mut lines = vec![format!(
        "{} for {}:",
        if is_useful { "Extra time" } else { "No more time" },
        enrolled.student
    )];
    for (assignment, outcome) in concerned()?.iter().zip(effects) {
        if *reopen
            && is_useful
            && class.seat(assignment, enrolled.clone())?.phase(now()) == Phase::Finished
        {
            desk.reopen(&assignment.quiz().id, &enrolled, None, &options.reason)?;
        }
        let assignment = &class.assignment(&assignment.quiz().id)?;
        let seat = class.seat(assignment, enrolled.clone())?;
        let line = match outcome {
            GrantEffect::More => effect(class, assignment, &seat)?,
            GrantEffect::Less => {
                format!("{}. That is less than they had", effect(class, assignment, &seat)?)
            }
            GrantEffect::Nothing(why) | GrantEffect::Harm(why) => {
                format!("nothing changes, because {why}")
            }
        };
        lines.push(format!("  {}: {line}", assignment.quiz().id));
    }
    if grant.is_general && extra.is_some_and(|extra| extra != Extension::default()) {
        lines.push("It is kept for the quizzes that you assign later.".into());
    }
    if (is_useful || grant.is_general) && (extra.is_some() || closes.is_some()) {
        let reason = Some(&options.reason).filter(|it| !it.is_empty()).map(|it| format!(" ({it})"));
        let text =
            format!("gave extra time{}.{}", reason.unwrap_or_default(), lines[1..].join(";"));
        desk.note(
            quiz.unwrap_or_default(),
            Some(enrolled.key),
            text.replace(char::is_control, " "),
        )?;
    }
    say(lines.join("\n"))?;
    Ok(if is_useful { 0 } else { FAILURE })
}

fn effect(class: &Class, assignment: &Assignment, seat: &Seat) -> Result<String> {
    let mut effect = format!("{} extra", time_span(seat.clock.extra_minutes));
    if let Some(end) = seat.end() {
        effect += &format!(", until {}", local_time(end));
    }
    let mut shown = 0;
    for other in class.seats(assignment)? {
        shown += usize::from(other?.shown().is_some());
    }
    if shown > 0 && seat.obstacle(now()).is_none() {
        effect += &format!(". Others who have seen the answers: {shown}");
    }
    Ok(effect)
}

pub fn list_late(class: &Class, quiz: &str) -> Result<u8> {
    let (assignment, mut count) = (class.assignment(quiz)?, 0);
    for seat in class.seats(&assignment)? {
        let seat = seat?;
        for late in class.undecided(&assignment, &seat)? {
            let answer =
                shortened(&assignment.spelled(&seat, &late)?.replace(char::is_control, " "), 200);
            say(format!(
                "{}, {}: {answer}\n    {}",
                seat.enrolled.student,
                late.question,
                seat.account_of(&late)
            ))?;
            count += 1;
        }
    }
    say(format!("{} to decide on.", counted(count, "late answer")))
}

pub fn accept(
    desk: &Desk,
    quiz: &str,
    student: &str,
    question: Option<&str>,
    after_key: bool,
) -> Result<u8> {
    let (class, assignment) = (desk.class, desk.class.assignment(quiz)?);
    let seat = class.seat(&assignment, desk.student(student)?)?;
    let mut all = class.undecided(&assignment, &seat)?;
    all.retain(|late| question.is_none_or(|it| it == late.question));
    ensure!(
        !all.is_empty(),
        "{} has no such late answer; `asif class late` lists them",
        seat.enrolled.student
    );
    let mut status = 0;
    for late in all {
        if late.is_after_key && !after_key {
            complain(format!(
                "{} is not accepted: it arrived when they had been shown the answers. \
                 --even-after-key accepts it all the same",
                late.question
            ));
            status = FAILURE;
        } else {
            desk.accept(&assignment, &seat, &late)?;
            say(format!("Accepted the answer to {}.", late.question))?;
        }
    }
    Ok(status)
}
