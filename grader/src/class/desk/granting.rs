//! Rulings on one student's work, and undoing them. To give the same one twice running changes nothing.

use super::{Desk, Receipt};
use crate::class::rulings::{Act, Award, Postponement, Ruling};
use crate::class::{Assigned, Assignment, EnrolledStudent, Extension, Homework, Late, Seat};
use crate::quiz::{Phase, later, local_time, now, time_span};
use anyhow::{Context, Result, bail, ensure};
use course::content::Schedule;
use course::content::quiz::rounded;
use course::format::lot;
use course::progress::{Progress, QuestionId, State};
use course::text::{counted, suggest};
use jiff::Timestamp;
use std::collections::BTreeMap;

/// How many seeds are tried in search of other numbers.
const CANDIDATES: usize = 64;

impl Desk<'_> {
    pub fn override_score(
        &self,
        id: &str,
        enrolled: &EnrolledStudent,
        points: f64,
        is_extra_credit: bool,
        reason: &str,
    ) -> Result<Receipt> {
        let (assigned, points) = (self.assigned_to(id, enrolled)?, rounded(points));
        let possible = assigned.possible();
        ensure!(
            points <= possible || is_extra_credit,
            "`{id}` is worth {}, and {points} is more; say so if that is extra credit (--extra-credit)",
            counted(possible, "point")
        );
        let line = format!(
            "{} has {points}/{possible} on `{id}`, whatever their work earns.",
            enrolled.student
        );
        self.rule(id, enrolled, Act::Override { points }, required(reason)?, line)
    }

    pub fn excuse(&self, id: &str, enrolled: &EnrolledStudent, reason: &str) -> Result<Receipt> {
        self.assigned_to(id, enrolled)?;
        let line = format!(
            "{} is excused from `{id}`, which is left out of their total.",
            enrolled.student
        );
        self.rule(id, enrolled, Act::Excuse, required(reason)?, line)
    }

    /// Takes back a hand-in. With `minutes`, they have at least so long from now.
    pub fn reopen(
        &self,
        id: &str,
        enrolled: &EnrolledStudent,
        minutes: Option<u32>,
        reason: &str,
    ) -> Result<Receipt> {
        let Assigned::Quiz(assignment) = self.assigned_to(id, enrolled)? else {
            bail!(
                "homework is not handed in; move the student's due date, or grant a fresh attempt"
            );
        };
        let (seat, student) = (self.class.seat(&assignment, enrolled.clone())?, &enrolled.student);
        ensure!(
            seat.sheet().is_some(),
            "{student} has not started `{id}`; to give them time, move their date"
        );
        if seat.phase(now()) != Phase::Finished {
            return Ok(
                format!("{student} is still working on `{id}`, so nothing has changed.").into()
            );
        }
        let until = minutes.map(|minutes| later(now(), minutes)).max(seat.clock.reprieve);
        let end = seat.end().and(seat.end().max(until));
        if let Some(end) = end.filter(|&end| end <= now()) {
            bail!(
                "the time of {student} ended on {}; say how long they have from now (--for 30m)",
                local_time(end)
            );
        }
        let end = end.map(|end| format!(", until {}", local_time(end))).unwrap_or_default();
        let ruling = self.ruling(id, Some(enrolled.key), Act::Reopen { until }, reason)?;
        let number = self.class.records.rule(&ruling)?;
        let mut receipt =
            logged(format!("{student} can change their answers to `{id}` again{end}."), number);
        if seat.shown().is_some() {
            receipt.notes.push(
                "they have been shown the answers; a fresh attempt would give them other numbers"
                    .into(),
            );
        }
        Ok(with_award(receipt, assignment.rulings.on(enrolled.key).award()))
    }

    /// Of homework, only these `exercises` are given afresh, if some are named.
    pub fn grant_afresh(
        &self,
        id: &str,
        enrolled: &EnrolledStudent,
        exercises: &[String],
        due: Option<Timestamp>,
        reason: &str,
    ) -> Result<Receipt> {
        let (assigned, reason) = (self.assigned_to(id, enrolled)?, required(reason)?);
        ensure!(due.is_none_or(|due| due > now()), "that date has passed");
        let receipt = match &assigned {
            Assigned::Quiz(_) if !exercises.is_empty() => {
                bail!("a quiz is given afresh as a whole")
            }
            Assigned::Quiz(assignment) => self.fresh_quiz(assignment, enrolled, due, reason)?,
            Assigned::Homework(homework) => {
                self.fresh_homework(homework, enrolled, exercises, due, reason)?
            }
        };
        Ok(with_award(receipt, assigned.rulings().on(enrolled.key).award()))
    }

    fn fresh_quiz(
        &self,
        assignment: &Assignment,
        enrolled: &EnrolledStudent,
        due: Option<Timestamp>,
        reason: &str,
    ) -> Result<Receipt> {
        let (id, student) = (&assignment.quiz().id, &enrolled.student);
        let seat = self.class.seat(assignment, enrolled.clone())?;
        match seat.phase(now()) {
            Phase::Finished => {}
            Phase::Running { .. } => bail!("{student} is still working on `{id}`"),
            _ => bail!("{student} has not started `{id}`; to give them time, move their date"),
        }
        let closes = seat.clock.closes().and(seat.clock.closes().max(due));
        if let Some(closes) = closes.filter(|&closes| closes <= now()) {
            bail!(
                "`{id}` closed for {student} on {}; give them a later date (--due)",
                local_time(closes)
            );
        }
        if assignment.offer(enrolled, now()).is_some() && closes == seat.clock.closes() {
            return Ok(format!(
                "{student} has a fresh attempt at `{id}` still to take, so nothing has changed."
            )
            .into());
        }
        let until = closes.map(|it| format!(" until {}", local_time(it))).unwrap_or_default();
        let line = format!(
            "{student} can start `{id}` again{until}. Once they do, it replaces their earlier attempt."
        );
        let act = Act::Fresh { due, seeds: BTreeMap::new() };
        let mut receipt = logged(
            line,
            self.class.records.rule(&self.ruling(id, Some(enrolled.key), act, reason)?)?,
        );
        let varies = assignment.quiz().entries.iter().any(|it| it.is_lottery())
            || assignment.edition.course.all_exercises().any(|it| it.parameters.combinations() > 1);
        if !varies {
            receipt.notes.push(format!(
                "`{id}` has no pools or parameters, so its questions will be the same"
            ));
        }
        Ok(receipt)
    }

    fn fresh_homework(
        &self,
        homework: &Homework,
        enrolled: &EnrolledStudent,
        named: &[String],
        due: Option<Timestamp>,
        reason: &str,
    ) -> Result<Receipt> {
        let (id, student, mut exercises) =
            (&homework.terms.id, &enrolled.student, homework.terms.exercises());
        if let Some(name) = named.iter().find(|name| !exercises.contains(name.as_str())) {
            bail!(
                "`{id}` has no exercise `{}`{}",
                course::text::excerpt(name),
                suggest(name, exercises)
            );
        }
        exercises.retain(|exercise| named.is_empty() || named.iter().any(|name| name == exercise));
        if let Some(closes) =
            homework.deadline(enrolled).closes.filter(|&closes| closes < now() && due.is_none())
        {
            bail!(
                "`{id}` closed for {student} on {}; give them a later date (--due)",
                local_time(closes)
            );
        }
        let (study, tries) =
            (self.class.study(enrolled, now())?, self.class.records.tries(enrolled.key)?);
        let is_unused = |round: i64| tries.values().flatten().all(|it| it.round != round);
        if let Some(last) = homework.rulings.on(enrolled.key).fresh_attempts().next_back()
            && matches!(&last.act, Act::Fresh { due: same, seeds } if *same == due && seeds.keys().eq(&exercises))
            && is_unused(last.id)
        {
            return Ok(format!(
                "{student} has a fresh attempt at `{id}` still to take, so nothing has changed."
            )
            .into());
        }
        let (mut seeds, mut varied) = (BTreeMap::new(), 0);
        for name in exercises {
            let Ok(exercise) = study.book.course.any_exercise(name) else { continue };
            let (draw, last) = (|seed| exercise.parameters.draw(name, seed), study.seed(name));
            // Under 2^31, as a first seed is, so that any reader of JSON keeps it whole.
            let candidates = (0..CANDIDATES).map(|number| lot(&format!("{last}/{number}")) >> 33);
            let best = candidates
                .min_by_key(|&seed| (draw(seed) == draw(last), draw(seed) == draw(enrolled.seed)));
            let seed = best.expect("there are candidates");
            varied += usize::from(draw(seed) != draw(last));
            seeds.insert(name.to_owned(), seed);
        }
        let line = format!(
            "{student} has {} of `{id}` afresh, {varied} with other numbers. Each question counts at its best.",
            counted(seeds.len(), "exercise")
        );
        Ok(logged(
            line,
            self.class.records.rule(&self.ruling(
                id,
                Some(enrolled.key),
                Act::Fresh { due, seeds },
                reason,
            )?)?,
        ))
    }

    /// Moves a student's date, or lengthens their time limit, or both. Without an `id` the date is that of
    /// all homework, and the limit that of every quiz.
    pub fn extend(
        &self,
        id: Option<&str>,
        enrolled: &EnrolledStudent,
        due: Option<Postponement>,
        limit: Option<Extension>,
        reason: &str,
    ) -> Result<Receipt> {
        ensure!(due.is_some() || limit.is_some(), "give a later date, or a longer time limit");
        match id.map(|id| self.class.assigned(id)).transpose()? {
            Some(assigned) => check_extension(&assigned, enrolled, due, limit)?,
            None if matches!(due, Some(Postponement::Until(_))) => {
                bail!("a date is for one assignment; name it (--quiz)")
            }
            None => {}
        }
        let (mut receipt, student) = (Receipt::default(), &enrolled.student);
        for act in
            due.map(|to| Act::Due { to }).into_iter().chain(limit.map(|by| Act::Limit { by }))
        {
            let scope = match (id, &act) {
                (Some(id), _) => format!("`{id}`"),
                (None, Act::Due { .. }) => "all homework".into(),
                (None, _) => "every quiz".into(),
            };
            let line = format!("For {student}, on {scope}: {act}.");
            receipt
                .lines
                .extend(self.rule(id.unwrap_or_default(), enrolled, act, reason, line)?.lines);
        }
        match id.map(|id| self.class.assigned(id)).transpose()? {
            Some(Assigned::Homework(homework)) => {
                let due = homework.deadline(enrolled).due;
                receipt.lines.extend(due.map(|due| format!("It is due on {}.", local_time(due))));
                let (study, mut spent) = (self.class.study(enrolled, now())?, 0);
                for id in homework
                    .drawn(enrolled)
                    .into_iter()
                    .filter_map(|it| QuestionId::from_name(it.0))
                {
                    spent += usize::from(
                        study.attempts_left(id)? == Some(0)
                            || study.of(id)?.state == State::Revealed,
                    );
                }
                if spent > 0 {
                    let spent = counted(spent, "question");
                    receipt.notes.push(format!("on {spent} they have no attempt left, or were shown the answer; a fresh attempt gives those back"));
                }
            }
            Some(Assigned::Quiz(assignment)) => {
                let seat = self.class.seat(&assignment, enrolled.clone())?;
                receipt.lines.extend(
                    seat.clock.closes().map(|it| format!("It closes on {}.", local_time(it))),
                );
                receipt.lines.extend(
                    seat.clock.minutes().map(|it| format!("The time limit is {}.", time_span(it))),
                );
                if matches!(seat.phase(now()), Phase::Finished | Phase::Missed) {
                    let remedy = if seat.sheet().is_some() {
                        "reopen it, or grant a fresh attempt"
                    } else {
                        "move their date further"
                    };
                    receipt.notes.push(format!("the quiz is still over for them; {remedy}"));
                }
            }
            None => return Ok(receipt),
        }
        Ok(with_award(
            receipt,
            self.class.assigned(id.unwrap_or_default())?.rulings().on(enrolled.key).award(),
        ))
    }

    pub fn accept(&self, assignment: &Assignment, seat: &Seat, late: &Late) -> Result<()> {
        self.class.accept(assignment, seat, late)?;
        self.note(
            &assignment.quiz().id,
            Some(seat.enrolled.key),
            format!("accepted the late answer to {}", late.question),
        )
    }

    pub fn undo(&self, number: i64, reason: &str) -> Result<Receipt> {
        let log = self.log()?;
        let found = log.iter().find(|(ruling, _)| ruling.id == number);
        let (ruling, enrolled) =
            found.with_context(|| format!("the log has no number {number}"))?;
        if ruling.is_undone {
            return Ok(format!("Number {number} has been undone already.").into());
        }
        let enrolled = enrolled.as_ref().filter(|_| ruling.can_be_undone());
        let enrolled = enrolled.with_context(|| {
            format!("number {number} cannot be undone; make the opposite change")
        })?;
        self.defer_to(ruling)?;
        let mut later =
            log.iter().map(|it| &it.0).filter(|it| it.id > number && it.can_be_undone());
        let is_in_the_way = |it: &&Ruling| {
            (it.student, &it.assignment) == (ruling.student, &ruling.assignment)
                && it.has_displaced_a_sheet
        };
        if let Some(later) = later.find(is_in_the_way).filter(|_| ruling.has_displaced_a_sheet) {
            bail!("the sheet has changed again since; undo number {} first", later.id);
        }
        self.class.records.undo(&self.ruling(
            &ruling.assignment,
            ruling.student,
            Act::Undo { of: number },
            reason,
        )?)?;
        let mut receipt =
            Receipt::from(format!("Undone, for {}: {}.", enrolled.student, ruling.act));
        if ruling.has_displaced_a_sheet {
            receipt.lines.push("Their sheet is as it was before.".into());
        }
        Ok(receipt)
    }

    fn defer_to(&self, ruling: &Ruling) -> Result<()> {
        let may = self.staff.is_instructor() || ruling.is_by_assistant;
        ensure!(
            may,
            "an instructor has ruled on that, in number {}, and only an instructor can change it",
            ruling.id
        );
        Ok(())
    }

    fn assigned_to(&self, id: &str, enrolled: &EnrolledStudent) -> Result<Assigned> {
        let assigned = self.class.assigned(id)?;
        let is_theirs = assigned.includes(enrolled)
            || self.class.records.sheet_state(enrolled.key, id)?.is_some();
        ensure!(
            is_theirs,
            "{} has not been given `{id}`; a date of their own would give it to them",
            enrolled.student
        );
        Ok(assigned)
    }

    /// Records a ruling, unless it repeats the student's last one on the assignment.
    fn rule(
        &self,
        id: &str,
        enrolled: &EnrolledStudent,
        act: Act,
        reason: &str,
        line: String,
    ) -> Result<Receipt> {
        let ruling = self.ruling(id, Some(enrolled.key), act, reason)?;
        let mut standing = self.class.records.rulings(id)?.into_iter();
        let last = standing.rfind(|it| {
            it.student == ruling.student && it.assignment == id && it.act.is_like(&ruling.act)
        });
        last.iter().try_for_each(|last| self.defer_to(last))?;
        let repeated = last.filter(|last| {
            (&last.act, &last.reason, &last.who) == (&ruling.act, &ruling.reason, &ruling.who)
        });
        Ok(logged(line, repeated.map_or_else(|| self.class.records.rule(&ruling), |it| Ok(it.id))?))
    }
}

fn check_extension(
    assigned: &Assigned,
    enrolled: &EnrolledStudent,
    due: Option<Postponement>,
    limit: Option<Extension>,
) -> Result<()> {
    let id = assigned.id();
    let Schedule { closes: usual, minutes, .. } = match assigned {
        Assigned::Quiz(it) => it.schedule_of(it.section_of(enrolled)),
        Assigned::Homework(it) => it.usual_times(enrolled),
    };
    ensure!(limit.is_none() || minutes.is_some(), "`{id}` has no time limit to lengthen");
    match (due, usual) {
        (Some(_), None) if assigned.includes(enrolled) => bail!("`{id}` has no date to move"),
        (Some(Postponement::Until(due)), Some(usual)) if due < usual => {
            bail!("that is before the usual date, {}", local_time(usual))
        }
        _ => Ok(()),
    }
}

fn required(reason: &str) -> Result<&str> {
    ensure!(!reason.trim().is_empty(), "give a reason, for the log");
    Ok(reason)
}

fn logged(line: String, number: i64) -> Receipt {
    format!("{line} This is number {number} in the log.").into()
}

fn with_award(mut receipt: Receipt, award: Option<Award>) -> Receipt {
    receipt.notes.extend(award.map(|award| match award {
        Award::Points(points) => {
            format!("their score stays at {points} until that override is undone")
        }
        Award::Excused => "they stay excused until that is undone".into(),
    }));
    receipt
}
