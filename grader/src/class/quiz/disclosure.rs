//! How much a student may be told of how they did, and when.

use super::{Assignment, Seat};
use crate::class::Class;
use crate::class::rulings::Award;
use crate::quiz::{Clock, Phase, Review};
use anyhow::Result;
use jiff::Timestamp;
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disclosure {
    Nothing,
    /// The scores are out, but the answers are not, or somebody could still use them.
    Score,
    Answers,
}

impl Class {
    /// What is due to the students of a section who have finished.
    pub fn disclosure(
        &self,
        assignment: &Assignment,
        section: &str,
        now: Timestamp,
    ) -> Result<Disclosure> {
        let usual = Clock::new(assignment.schedule_of(section), 0);
        Ok(match usual.review(assignment.quiz().feedback) {
            _ if assignment.is_released => Disclosure::Answers,
            Review::Finishing => Disclosure::Answers,
            Review::Closing(closes) if closes <= now && self.has_ended(assignment, now)? => {
                Disclosure::Answers
            }
            Review::Closing(closes) if closes <= now => Disclosure::Score,
            _ if assignment.policy.are_scores_released => Disclosure::Score,
            Review::Closing(_) | Review::Release => Disclosure::Nothing,
        })
    }

    /// What was once shown to a student is not taken back, unless they are about to start afresh.
    pub fn disclosure_to(
        &self,
        assignment: &Assignment,
        seat: &Seat,
        now: Timestamp,
    ) -> Result<Disclosure> {
        let due = match seat.phase(now) {
            Phase::Finished if seat.shown().is_some() => Disclosure::Answers,
            Phase::Finished => {
                self.disclosure(assignment, assignment.section_of(&seat.enrolled), now)?
            }
            _ => Disclosure::Nothing,
        };
        let is_offered = assignment.offer(&seat.enrolled, now).is_some();
        Ok(if due == Disclosure::Answers && is_offered { Disclosure::Score } else { due })
    }

    /// Whether the answers are no longer a secret from any student.
    pub fn are_quiz_answers_out(&self, assignment: &Assignment, now: Timestamp) -> Result<bool> {
        for (enrolled, phase) in self.takers(assignment, now)? {
            if !matches!(phase, Phase::Finished | Phase::Missed)
                || assignment.offer(&enrolled, now).is_some()
            {
                return Ok(false);
            }
        }
        Ok(self.disclosure(assignment, "", now)? == Disclosure::Answers)
    }

    /// Whether it has closed for every section, and everybody with more time has finished.
    pub fn has_ended(&self, assignment: &Assignment, now: Timestamp) -> Result<bool> {
        let audience = &assignment.policy.audience;
        if !audience.sections.is_empty() {
            let sections = self.records.sections()?;
            let mut schedules =
                sections.iter().filter_map(|it| audience.schedule(assignment.schedule, it));
            if schedules.any(|it| it.closes.is_none_or(|closes| now < closes)) {
                return Ok(false);
            }
        }
        let extended = assignment.extensions.keys().chain(assignment.closings.keys()).copied();
        for key in extended.chain(assignment.rulings.students()).collect::<BTreeSet<_>>() {
            let is_excused = assignment.rulings.on(key).award() == Some(Award::Excused);
            let Some(enrolled) = self.records.enrolled(key)? else { continue };
            let Some((phase, _)) = self.place(assignment, &enrolled, now)? else { continue };
            if is_excused && !matches!(phase, Phase::Running { .. }) {
                continue;
            }
            if !matches!(phase, Phase::Finished | Phase::Missed)
                || assignment.offer(&enrolled, now).is_some()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
