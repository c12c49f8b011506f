//! A quiz in a class: its terms, and each student's place in it.

mod answering;
mod disclosure;
mod editions;
mod grades;
mod marking;
mod reopening;
pub mod statistics;

pub use answering::{Rejection, SavedAnswer};
pub use disclosure::Disclosure;
pub use editions::{Drift, QuizEdition, faults};
pub use reopening::{Barrier, Grant, GrantEffect};

use super::records::{AssignmentTerms, QuizPolicy, SheetState, Work};
use super::rulings::{Act, Rulings};
use super::{Class, EnrolledStudent, Extension};
use crate::quiz::{Clock, Deal, Paper, Phase, Sheet};
use anyhow::Result;
use course::content::{Quiz, Schedule};
use jiff::Timestamp;
use std::collections::HashMap;
use std::sync::Arc;

/// A quiz on the terms that this class has.
pub struct Assignment {
    pub(super) edition: Arc<QuizEdition>,
    /// Sections may have their own.
    pub schedule: Schedule,
    pub grading: usize,
    pub(super) policy: QuizPolicy,
    pub(super) rulings: Rulings,
    pub(super) is_released: bool,
    extensions: HashMap<i64, Extension>,
    closings: HashMap<i64, Timestamp>,
}

/// One student's place in one quiz.
#[derive(Clone)]
pub struct Seat {
    pub enrolled: EnrolledStudent,
    pub clock: Clock,
    work: Option<Work>,
}

impl Class {
    /// Without those that have been withdrawn.
    pub fn assignments(&self) -> Result<Vec<Assignment>> {
        let all = self.records.assigned()?.into_iter().map(|quiz| self.assignment(&quiz));
        let mut all = all.collect::<Result<Vec<_>>>()?;
        all.retain(|it| !it.policy.audience.is_nobody());
        Ok(all)
    }

    pub fn assignment(&self, quiz: &str) -> Result<Assignment> {
        self.assignment_on(quiz, self.terms(quiz)?)
    }

    pub(super) fn assignment_on(
        &self,
        quiz: &str,
        mut terms: AssignmentTerms,
    ) -> Result<Assignment> {
        if terms.edition == 0 {
            self.finish_migration(quiz)?;
            terms = self.terms(quiz)?;
        }
        self.assignment_of(self.edition(quiz, terms.edition)?, terms)
    }

    pub(super) fn terms(&self, quiz: &str) -> Result<AssignmentTerms> {
        match self.records.terms(quiz)? {
            Some(terms) => Ok(terms),
            None if self.find(quiz)?.is_some() => {
                anyhow::bail!("`{quiz}` is homework, and this is for a quiz")
            }
            None => Err(self.unassigned(quiz)),
        }
    }

    fn assignment_of(
        &self,
        edition: Arc<QuizEdition>,
        terms: AssignmentTerms,
    ) -> Result<Assignment> {
        let quiz = edition.quiz();
        let mut rulings = self.records.rulings(&quiz.id)?;
        // A date that is moved for every assignment is that of homework.
        rulings.retain(|it| !(it.assignment.is_empty() && matches!(it.act, Act::Due { .. })));
        Ok(Assignment {
            schedule: terms.schedule.or(quiz.schedule),
            grading: terms.grading,
            policy: terms.policy,
            rulings: Rulings::new(rulings),
            is_released: terms.is_released,
            extensions: self.records.extensions(&quiz.id)?.into_iter().collect(),
            closings: self.records.closings(&quiz.id)?.into_iter().collect(),
            edition,
        })
    }

    pub fn seat(&self, assignment: &Assignment, enrolled: EnrolledStudent) -> Result<Seat> {
        let work = self.records.work(enrolled.key, &assignment.quiz().id)?;
        Ok(Seat { clock: assignment.clock(&enrolled), work, enrolled })
    }

    /// A student's phase, and the state of their sheet if they have one. It is absent if they have not
    /// been given the quiz.
    pub(super) fn place(
        &self,
        assignment: &Assignment,
        enrolled: &EnrolledStudent,
        now: Timestamp,
    ) -> Result<Option<(Phase, Option<SheetState>)>> {
        let state = self.records.sheet_state(enrolled.key, &assignment.quiz().id)?;
        let is_theirs = assignment.admits(enrolled, state.is_some());
        Ok(is_theirs.then(|| (phase(assignment.clock(enrolled), state, now), state)))
    }

    /// Those who have been given the quiz or have started it, with their phases, in the roster's order.
    pub fn takers(
        &self,
        assignment: &Assignment,
        now: Timestamp,
    ) -> Result<Vec<(EnrolledStudent, Phase)>> {
        let mut takers = Vec::new();
        for enrolled in self.records.enrolled_students()? {
            let state = self.records.sheet_state(enrolled.key, &assignment.quiz().id)?;
            if assignment.includes(&enrolled) || state.is_some() {
                let phase = phase(assignment.clock(&enrolled), state, now);
                takers.push((enrolled, phase));
            }
        }
        Ok(takers)
    }

    /// The seats of the same students, each read when its turn comes.
    pub fn seats(&self, assignment: &Assignment) -> Result<impl Iterator<Item = Result<Seat>>> {
        let takers = self.takers(assignment, crate::quiz::now())?;
        Ok(takers.into_iter().map(|(enrolled, _)| self.seat(assignment, enrolled)))
    }
}

impl Assignment {
    pub fn quiz(&self) -> &Quiz {
        self.edition.quiz()
    }

    pub(super) fn includes(&self, enrolled: &EnrolledStudent) -> bool {
        let audience = &self.policy.audience;
        audience.schedule(self.schedule, self.section_of(enrolled)).is_some()
            || self.rulings.on(enrolled.key).has_own_date() && !audience.is_nobody()
    }

    /// One who has started it keeps it, whatever becomes of their section.
    pub(super) fn admits(&self, enrolled: &EnrolledStudent, has_started: bool) -> bool {
        self.includes(enrolled) || has_started && !self.policy.audience.is_nobody()
    }

    pub(super) fn section_of<'a>(&self, enrolled: &'a EnrolledStudent) -> &'a str {
        self.policy.audience.section_of(self.schedule, enrolled)
    }

    pub(super) fn schedule_of(&self, section: &str) -> Schedule {
        self.policy.audience.schedule_or_earliest(self.schedule, section)
    }

    pub(super) fn clock(&self, enrolled: &EnrolledStudent) -> Clock {
        self.clock_with(enrolled, None, None)
    }

    /// A student's clock, if their extension or their own closing time were another.
    fn clock_with(
        &self,
        enrolled @ EnrolledStudent { key, .. }: &EnrolledStudent,
        extension: Option<Extension>,
        closes: Option<Timestamp>,
    ) -> Clock {
        let (usual, own) = (self.schedule_of(self.section_of(enrolled)), self.rulings.on(*key));
        let closes = closes.or(self.closings.get(key).copied());
        let extension = extension.or(self.extensions.get(key).copied()).unwrap_or_default();
        let schedule = Schedule {
            opens: usual.opens,
            closes: usual.closes.and_then(|usual| Some(own.due(usual)).max(closes)),
            minutes: usual.minutes.map(|usual| own.limit(usual)),
        };
        Clock {
            schedule,
            extra_minutes: extension.minutes(usual.minutes),
            reprieve: own.reprieve(),
        }
    }

    /// The ruling that lets a student start again, if they have yet to and there is still time.
    pub(super) fn offer(&self, enrolled: &EnrolledStudent, now: Timestamp) -> Option<i64> {
        let ruling = self.rulings.on(enrolled.key).fresh_attempts().next_back()?;
        let is_open = self.clock(enrolled).phase(None, now) == Phase::Ready;
        (is_open && !ruling.has_displaced_a_sheet).then_some(ruling.id)
    }

    pub fn paper(&self, seat: &Seat) -> Result<Paper<'_>> {
        let (course, quiz) = (&self.edition.course, self.quiz());
        match seat.sheet() {
            Some(sheet) => Paper::new(course, quiz, &sheet.student, &sheet.dealt),
            None => Paper::new(course, quiz, &seat.enrolled.student.id, &Deal::default()),
        }
    }
}

impl Seat {
    pub fn sheet(&self) -> Option<&Sheet> {
        self.work.as_ref().map(|work| &work.sheet)
    }

    /// When the student was shown the answers, unless the instructor has let them go on since.
    pub fn shown(&self) -> Option<Timestamp> {
        self.work.as_ref()?.state().shown
    }

    pub(super) fn revision(&self) -> i64 {
        self.work.as_ref().map_or(0, |work| work.revision)
    }

    pub fn phase(&self, now: Timestamp) -> Phase {
        phase(self.clock, self.work.as_ref().map(Work::state), now)
    }
}

impl Work {
    fn state(&self) -> SheetState {
        let shown = self.shown.filter(|_| !self.is_reopened);
        SheetState { sitting: self.sheet.sitting(), revision: self.revision, shown, score: None }
    }
}

/// For one who has been shown the answers the quiz is over, whatever becomes of its times.
fn phase(clock: Clock, sheet: Option<SheetState>, now: Timestamp) -> Phase {
    match sheet.and_then(|it| it.shown) {
        Some(shown) if shown <= now => Phase::Finished,
        _ => clock.phase(sheet.map(|it| it.sitting), now),
    }
}
