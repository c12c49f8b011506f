//! `asif class assign`, `extend`, `late` and `accept`: who has until when, and what came after that.

use super::FAILURE;
use super::class::{find, say};
use super::terminal::complain;
use crate::class::{Assignment, Barrier, Class, Drift, Extension, Grant, GrantEffect, Seat};
use crate::quiz::{local_time, now, time_span};
use anyhow::{Result, bail, ensure};
use clap::Args;
use course::content::Schedule;
use course::content::quiz::MOST_MINUTES;
use course::text::{counted, shortened};
use jiff::{Timestamp, ZonedDateTime, civil::DateTime, tz::TimeZone};
use std::path::PathBuf;

#[derive(Args)]
pub struct ExtendOptions {
    /// The class's file
    pub class: PathBuf,
    /// The student's ID, login or email address
    student: String,
    /// Minutes, or a share of the time limit such as 50%; it replaces what they had
    #[arg(value_parser = extension, required_unless_present_any = ["closes", "reopen"])]
    extra: Option<Extension>,
    /// For this quiz only
    #[arg(long)]
    quiz: Option<String>,
    /// A later closing time of their own, with the usual time limit
    #[arg(long, value_name = "TIME", value_parser = moment, requires = "quiz")]
    closes: Option<Timestamp>,
    /// Let them change their answers even if they have handed in or been shown the key
    #[arg(long)]
    reopen: bool,
}

/// Returns what there is to say of the terms that the quiz now has.
pub fn assign(class: &Class, quiz: &str, times: Schedule, reopen: bool) -> Result<String> {
    if let Some(drift) = class.assign(quiz, times)? {
        report_drift(quiz, &drift);
    }
    let assignment = class.assignment(quiz)?;
    let mut report = format!("`{quiz}` {}.", described(assignment.schedule));
    let mut barred = class.seats(&assignment)?;
    barred.retain(|seat| seat.obstacle(now()) == Some(Barrier::Shown) && !seat.is_handed_in());
    if !barred.is_empty() {
        let who =
            format!("{} who ran out of time and saw the answers", counted(barred.len(), "student"));
        report += &if reopen {
            format!("\nIt is open again for {who}.")
        } else {
            format!("\nIt stays closed for {who}; --reopen lets them change theirs.")
        };
    }
    for seat in barred.iter().filter(|_| reopen) {
        class.reopen(&assignment, seat)?;
    }
    Ok(report)
}

fn described(Schedule { opens, closes, minutes }: Schedule) -> String {
    if let Some(closes) = closes.filter(|&closes| closes <= now()) {
        return format!("closed on {}", local_time(closes));
    }
    let opens = opens.map_or("is open".into(), |at| format!("opens on {}", local_time(at)));
    let closes = closes.map_or("never closes".into(), |at| format!("closes on {}", local_time(at)));
    let limit =
        minutes.map_or("no time limit".into(), |it| format!("a limit of {}", time_span(it)));
    format!("{opens}, {closes}, and has {limit}")
}

/// Tells of what a regrading brings from the quiz's file besides its questions.
pub fn report_new_terms(kept: &Assignment, proposed: &Assignment) {
    let [was, is] = [kept, proposed].map(|it| described(it.schedule));
    if was != is {
        complain(format!(
            "note: the quiz's file also changes its times. Before: it {was}. After: it {is}"
        ));
    }
    if kept.quiz().feedback != proposed.quiz().feedback {
        complain(
            "note: the quiz's file also changes `feedback`, and so when students see the answers",
        );
    }
}

pub fn report_drift(quiz: &str, drift: &Drift) {
    complain(match drift {
        Drift::Edited => format!(
            "note: `{quiz}` has been edited since a student started it. The class keeps the version \
             that it was shown, until `asif class regrade` with --apply"
        ),
        Drift::Unreadable(why) => {
            format!("note: the class's own copy of `{quiz}` is used: {why:#}")
        }
    });
}

/// Returns the exit status, which tells of an extension that helps with no quiz.
pub fn extend(class: &Class, options: &ExtendOptions) -> Result<u8> {
    let (enrolled, quiz) = (find(&class.records, &options.student)?, options.quiz.as_deref());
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
        if *reopen && is_useful {
            let seat = class.seat(assignment, enrolled.clone())?;
            seat.sheet().map(|_| class.reopen(assignment, &seat)).transpose()?;
        }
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
    lines.iter().try_for_each(say)?;
    Ok(if is_useful { 0 } else { FAILURE })
}

fn effect(class: &Class, assignment: &Assignment, seat: &Seat) -> Result<String> {
    let mut effect = format!("{} extra", time_span(seat.clock.extra_minutes));
    if let Some(end) = seat.end() {
        effect += &format!(", until {}", local_time(end));
    }
    let shown = class.seats(assignment)?.iter().filter(|other| other.shown().is_some()).count();
    if shown > 0 && seat.obstacle(now()).is_none() {
        effect += &format!(". Others who have seen the answers: {shown}");
    }
    Ok(effect)
}

pub fn list_late(class: &Class, quiz: &str) -> Result<()> {
    let (assignment, mut count) = (class.assignment(quiz)?, 0);
    for seat in class.seats(&assignment)? {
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
    class: &Class,
    quiz: &str,
    student: &str,
    question: Option<&str>,
    after_key: bool,
) -> Result<u8> {
    let assignment = class.assignment(quiz)?;
    let seat = class.seat(&assignment, find(&class.records, student)?)?;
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
            class.accept(&assignment, &seat, &late)?;
            say(format!("Accepted the answer to {}.", late.question))?;
        }
    }
    Ok(status)
}

pub fn moment(text: &str) -> Result<Timestamp, String> {
    let text = text.trim();
    let usage = "give `now`, or a date and a time such as '2027-03-02 09:00'";
    if text == "now" {
        return Ok(now());
    }
    if !text.contains(':') {
        return Err(usage.into());
    }
    if text.contains('[') {
        return text.parse::<ZonedDateTime>().map(|it| it.timestamp()).map_err(|it| it.to_string());
    }
    text.parse().or_else(|_| {
        let time: DateTime = text.parse().map_err(|_| usage)?;
        let unclear = "the clocks change then; add the offset, as in '2027-11-07 01:30-05:00'";
        Ok(TimeZone::system().to_ambiguous_timestamp(time).unambiguous().map_err(|_| unclear)?)
    })
}

fn extension(text: &str) -> Result<Extension, String> {
    let number = |text: &str| text.parse().ok().filter(|&number| number <= MOST_MINUTES);
    let extension = match text.strip_suffix('%') {
        Some(share) => number(share).map(|percent| Extension { percent, minutes: 0 }),
        None => number(text).map(|minutes| Extension { minutes, percent: 0 }),
    };
    extension.ok_or(format!("give up to {MOST_MINUTES} minutes, or a share such as 50%"))
}
