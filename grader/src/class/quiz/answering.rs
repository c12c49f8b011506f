//! What becomes of an answer that a student sends: it goes on their sheet, gives way to a newer one,
//! or is kept as late for the instructor to accept.

use super::{Assignment, Seat, phase};
use crate::class::records::Work;
use crate::class::{Class, Late};
use crate::quiz::{Answer, Deal, Paper, PaperQuestion, Phase, Sheet, now, time_span};
use anyhow::{Error, Result, ensure};
use course::format::Feedback;
use course::text::counted;
use jiff::Timestamp;
use serde::Deserialize;

/// What a page sends.
#[derive(Deserialize)]
pub struct SavedAnswer {
    answer: String,
    /// The millisecond at which it was typed, by the server's clock. Without one, it is as new as can be.
    typed: Option<i64>,
    /// With immediate feedback, whether the student has yet to ask for the verdict.
    #[serde(default)]
    is_unchecked: bool,
    /// The edition whose options its letters name.
    edition: Option<i64>,
    /// The millisecond at which the sheet that it is meant for was started.
    started: Option<i64>,
}

/// Why an answer is not on the sheet.
pub enum Rejection {
    NotAsked,
    /// Another page has saved a newer one.
    Superseded,
    Late,
    Unfit(String),
}

impl Class {
    pub fn start(&self, assignment: &Assignment, seat: &Seat) -> Result<()> {
        if let (Phase::Finished, Some(offer)) =
            (seat.phase(now()), assignment.offer(&seat.enrolled, now()))
        {
            return self.records.start_afresh(
                offer,
                seat.enrolled.key,
                assignment.fresh_sheet(seat, offer)?,
            );
        }
        if seat.phase(now()) != Phase::Ready {
            return Ok(());
        }
        let sheet = Sheet::new(&assignment.paper(seat)?, &seat.enrolled.student.id, now());
        self.records.start(seat.enrolled.key, &sheet, assignment.edition.number)
    }

    /// An answer counts from when it `arrived`, however long the server then takes.
    pub fn save(
        &self,
        assignment: &Assignment,
        seat: &Seat,
        question: &str,
        given: SavedAnswer,
        arrived: Timestamp,
    ) -> Result<Result<(), Rejection>> {
        let (quiz, key) = (assignment.quiz(), seat.enrolled.key);
        let seen = given.edition.and_then(|number| self.edition(&quiz.id, number).ok());
        let Some(item) = seen.as_ref().unwrap_or(&assignment.edition).item(seat, question)? else {
            return Ok(Err(Rejection::NotAsked));
        };
        let is_unchecked = given.is_unchecked && quiz.feedback == Feedback::Immediate;
        let answer = match Answer::new(&item, &given.answer, arrived) {
            Ok(answer) => Answer { is_unchecked, ..answer },
            Err(why) => return Ok(Err(Rejection::Unfit(why))),
        };
        // A page whose clock is ahead must not outrank what is typed after it.
        let typed = given.typed.unwrap_or(i64::MAX).clamp(0, arrived.as_millisecond());
        let (mut late, mut is_saved) = (None, false);
        let outcome = self.records.amend(key, &quiz.id, |work| {
            let is_for_another_sheet =
                given.started.is_some_and(|it| it != work.sheet.started.as_millisecond());
            if is_for_another_sheet || given.typed.is_some() && work.has_newer(question, typed) {
                return Err(Rejection::Superseded);
            }
            if phase(seat.clock, Some(work.state()), arrived) != Phase::Finished {
                return work
                    .record(quiz.feedback, question, answer, typed)
                    .map_err(Rejection::Unfit);
            }
            is_saved = work.sheet.answers_to(&item).last().is_some_and(|it| it.repeats(&answer));
            if !is_saved && !answer.text.trim().is_empty() {
                let is_after_key = work.shown.is_some_and(|shown| shown <= arrived);
                let question = question.to_owned();
                late =
                    Some(Late { id: 0, question, answer, typed, is_after_key, is_accepted: false });
            }
            Err(Rejection::Late)
        })?;
        if let Some(late) = late {
            self.records.keep_late(key, &quiz.id, &late)?;
        } else if is_saved {
            self.records.withdraw_late(key, &quiz.id, question, typed)?;
        }
        Ok(outcome)
    }

    /// Refuses if the sheet has changed since the `revision` that the student is looking at.
    pub fn hand_in(
        &self,
        assignment: &Assignment,
        seat: &Seat,
        revision: Option<i64>,
    ) -> Result<Result<(), Rejection>> {
        if !matches!(seat.phase(now()), Phase::Running { .. }) {
            return Ok(Ok(()));
        }
        self.records.amend(seat.enrolled.key, &assignment.quiz().id, |work| {
            if work.sheet.handed_in.is_none() && revision.is_some_and(|seen| seen != work.revision)
            {
                return Err(Rejection::Superseded);
            }
            work.sheet.handed_in.get_or_insert(now());
            Ok(())
        })
    }

    /// Those that were accepted, and those that no newer answer has replaced.
    pub fn late_answers(&self, assignment: &Assignment, seat: &Seat) -> Result<Vec<Late>> {
        let Some(work) = &seat.work else { return Ok(Vec::new()) };
        let mut all = self.records.late_answers(seat.enrolled.key, &assignment.quiz().id)?;
        all.retain(|late| late.is_accepted || !work.has_newer(&late.question, late.typed));
        Ok(all)
    }

    /// The late answers on which the instructor has yet to decide.
    pub fn undecided(&self, assignment: &Assignment, seat: &Seat) -> Result<Vec<Late>> {
        Ok(self.late_answers(assignment, seat)?.into_iter().filter(|it| !it.is_accepted).collect())
    }

    /// Puts a late answer on the sheet, which is then marked again.
    pub fn accept(&self, assignment: &Assignment, seat: &Seat, late: &Late) -> Result<()> {
        let (quiz, Late { question, answer, typed, .. }) = (assignment.quiz(), late);
        if let Some((item, sheet)) = assignment.edition.item(seat, question)?.zip(seat.sheet()) {
            let is_spent = quiz.feedback == Feedback::Immediate
                && assignment.marker().standing(quiz, &item, sheet)?.attempts_left == Some(0);
            ensure!(
                !is_spent,
                "the late answer to {question} cannot count: they had no attempt left"
            );
        }
        self.records.accept(seat.enrolled.key, &quiz.id, late, |work| {
            ensure!(
                !work.has_newer(question, *typed),
                "a newer answer to {question} has been saved"
            );
            work.record(quiz.feedback, question, answer.clone(), *typed).map_err(Error::msg)
        })
    }
}

impl Work {
    fn has_newer(&self, question: &str, typed: i64) -> bool {
        self.sheet.typed.get(question).is_some_and(|&saved| saved > typed)
    }

    fn record(
        &mut self,
        feedback: Feedback,
        question: &str,
        answer: Answer,
        typed: i64,
    ) -> Result<(), String> {
        self.sheet.typed.insert(question.to_owned(), typed);
        self.sheet.record(feedback, question, answer)
    }
}

impl super::QuizEdition {
    /// Before the start, and of a question that they did not draw, a student learns nothing.
    pub fn item(&self, seat: &Seat, name: &str) -> Result<Option<PaperQuestion>> {
        let Some(sheet) = seat.sheet() else { return Ok(None) };
        let is_wanted = |it: &str| it == name;
        Ok(Paper::part(&self.course, self.quiz(), &sheet.student, &sheet.dealt, is_wanted)?
            .items
            .pop())
    }
}

impl Seat {
    /// What the instructor needs to know to decide on a late answer.
    pub fn account_of(&self, late: &Late) -> String {
        let handed_in = self.sheet().and_then(|sheet| sheet.handed_in);
        let (end, event) = match (handed_in, self.end()) {
            (Some(handed_in), _) => (handed_in, "they handed in"),
            (None, end) => (end.unwrap_or(late.answer.at), "the end of their time"),
        };
        let from_end = |millisecond: i64| {
            let seconds = (millisecond - end.as_millisecond()) / 1000;
            let span = match u32::try_from(seconds.abs()).unwrap_or(u32::MAX) {
                short @ ..120 => counted(short, "second"),
                long => time_span(long / 60),
            };
            format!(
                "{span} {}",
                if millisecond < end.as_millisecond() { "before" } else { "after" }
            )
        };
        let key = if late.is_after_key { ", when they had been shown the answers" } else { "" };
        format!(
            "It arrived {} {event}{key}. Their browser says that it was typed {}.",
            from_end(late.answer.at.as_millisecond()),
            from_end(late.typed)
        )
    }
}

impl Assignment {
    /// Of some papers that the ruling `offer` could deal, that which differs most from the student's last.
    fn fresh_sheet(&self, seat: &Seat, offer: i64) -> Result<Sheet> {
        const CANDIDATES: usize = 16;
        let last = self.paper(seat)?.deal();
        let mut sheets = Vec::new();
        for candidate in 0..CANDIDATES {
            let name = format!("{}#{offer}.{candidate}", seat.enrolled.student.id);
            let paper = Paper::new(&self.edition.course, self.quiz(), &name, &Deal::default())?;
            sheets.push(Sheet::new(&paper, &name, now()));
        }
        let repeats = |sheet: &Sheet| {
            sheet.dealt.0.iter().filter(|(name, draw)| last.0.get(*name) == Some(draw)).count()
        };
        Ok(sheets.into_iter().min_by_key(repeats).expect("there are candidates"))
    }

    /// A late answer as people are told it.
    pub fn spelled(&self, seat: &Seat, late: &Late) -> Result<String> {
        let item = self.edition.item(seat, &late.question)?;
        Ok(item
            .map_or(late.answer.text.clone(), |item| item.spelled(&late.answer.canonical(&item))))
    }
}
