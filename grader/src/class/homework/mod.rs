//! Homework: questions that are answered in the book, as in self-study, for points and by a date.
//!
//! It holds no answers of its own. A score is worked out from the student's attempts in the book,
//! whenever they were made, so work that was done before it was assigned counts.

mod regrading;
mod scoring;

pub use scoring::{HomeworkScore, Scores};

use super::audience::is_within;
use super::homework_terms::HomeworkTerms;
use super::rulings::Rulings;
use super::{Class, EnrolledStudent};
use crate::quiz::{Deal, drawn};
use anyhow::Result;
use course::content::Schedule;
use jiff::Timestamp;
use std::collections::BTreeMap;

pub struct Homework {
    pub terms: HomeworkTerms,
    pub(super) rulings: Rulings,
}

/// One student's dates.
#[derive(Clone, Copy)]
pub struct Deadline {
    pub opens: Option<Timestamp>,
    pub due: Option<Timestamp>,
    /// The end of the late window.
    pub closes: Option<Timestamp>,
}

impl Class {
    pub fn homework(&self) -> Result<Vec<Homework>> {
        self.records.homework()?.into_iter().map(|terms| self.homework_of(terms)).collect()
    }

    pub(super) fn homework_of(&self, terms: HomeworkTerms) -> Result<Homework> {
        Ok(Homework { rulings: Rulings::new(self.records.rulings(&terms.id)?), terms })
    }

    /// Whether it has closed for every section and every student. With no date, that is once it is released.
    pub(super) fn has_closed_for_all(&self, homework: &Homework, now: Timestamp) -> Result<bool> {
        let terms = &homework.terms;
        let is_open =
            |closes: Option<Timestamp>| closes.map_or(!terms.is_released, |closes| now <= closes);
        for section in self.records.sections()? {
            let Some(schedule) = terms.audience.schedule(terms.schedule, &section) else {
                continue;
            };
            if is_open(schedule.closes.map(|due| terms.closing(due))) {
                return Ok(false);
            }
        }
        for key in homework.rulings.students() {
            let Some(enrolled) = self.records.enrolled(key)? else { continue };
            if homework.includes(&enrolled) && is_open(homework.deadline(&enrolled).closes) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Homework {
    pub fn includes(&self, enrolled: &EnrolledStudent) -> bool {
        let HomeworkTerms { audience, schedule, .. } = &self.terms;
        audience.schedule(*schedule, audience.section_of(*schedule, enrolled)).is_some()
            || self.rulings.on(enrolled.key).has_own_date()
    }

    /// With any later date of a fresh attempt.
    pub fn deadline(&self, enrolled: &EnrolledStudent) -> Deadline {
        self.deadline_with(enrolled, |_| true)
    }

    /// For the attempts of one round. The date of a fresh attempt is for that attempt alone.
    pub fn deadline_in(&self, enrolled: &EnrolledStudent, round: i64) -> Deadline {
        self.deadline_with(enrolled, |ruling| ruling == round)
    }

    fn deadline_with(&self, enrolled: &EnrolledStudent, afresh: impl Fn(i64) -> bool) -> Deadline {
        let usual = self.usual_times(enrolled);
        let due = usual.closes.map(|usual| self.rulings.on(enrolled.key).due_in(usual, afresh));
        Deadline { opens: usual.opens, due, closes: due.map(|due| self.terms.closing(due)) }
    }

    /// Those of the student's section.
    pub fn usual_times(&self, enrolled: &EnrolledStudent) -> Schedule {
        let HomeworkTerms { audience, schedule, .. } = &self.terms;
        audience.schedule_or_earliest(*schedule, audience.section_of(*schedule, enrolled))
    }

    /// The questions that a student has drawn, each with its points.
    pub fn drawn(&self, enrolled: &EnrolledStudent) -> Vec<(&str, f64)> {
        static NONE: Deal = Deal(BTreeMap::new());
        let mut all = Vec::new();
        for pool in &self.terms.pools {
            all.extend(drawn(pool, enrolled.seed, &NONE).map(|name| (name.as_str(), pool.points)));
        }
        all
    }

    /// From when a student's attempts are counted against the limit.
    pub(super) fn given_to(&self, enrolled: &EnrolledStudent, question: &str) -> Timestamp {
        let given = &self.terms.given;
        let own = given
            .iter()
            .filter(|(name, _)| name.is_empty() || is_within(&enrolled.student.section, name));
        let given = own.map(|it| *it.1).min().or(given.values().copied().max());
        given.max(self.terms.added.get(question).copied()).unwrap_or_default()
    }
}

impl Deadline {
    pub fn has_opened(self, now: Timestamp) -> bool {
        self.opens.is_none_or(|opens| opens <= now)
    }

    pub fn has_closed(self, now: Timestamp) -> bool {
        self.closes.is_some_and(|closes| closes < now)
    }
}
