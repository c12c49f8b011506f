//! Whether more time is of any use to a student, and what the instructor must say to make it so.

use super::{Assignment, Class, Seat};
use crate::quiz::{Phase, Sheet, now};
use anyhow::Result;
use jiff::Timestamp;
use std::convert::Infallible;

/// What keeps a student from answering.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    /// Their time, as it now is, ended then.
    Ended(Timestamp),
    /// They have time left, but have been shown the answers.
    Shown,
    /// They have time left, but have handed in.
    HandedIn,
}

impl Seat {
    /// When their time ends, if that is known yet.
    pub fn end(&self) -> Option<Timestamp> {
        self.sheet().map_or(self.clock.closes(), |sheet| self.clock.deadline(sheet))
    }

    pub fn is_handed_in(&self) -> bool {
        matches!(self.sheet(), Some(Sheet { handed_in: Some(_), .. }))
    }

    pub fn obstacle(&self, now: Timestamp) -> Option<Obstacle> {
        match self.end() {
            Some(end) if end <= now => Some(Obstacle::Ended(end)),
            _ if self.shown().is_some() => Some(Obstacle::Shown),
            _ if self.phase(now) == Phase::Finished => Some(Obstacle::HandedIn),
            _ => None,
        }
    }
}

impl Class {
    /// Lets a student who has handed in, or been shown the answers, use the time that they have left.
    pub fn reopen(&self, assignment: &Assignment, seat: &Seat) -> Result<()> {
        let Ok(()) = self.records.amend(seat.pupil.key, &assignment.quiz().id, |work| {
            (work.shown, work.sheet.handed_in) = (None, None);
            Ok::<_, Infallible>(())
        })?;
        Ok(())
    }

    /// To be called before a student is sent the answers.
    pub(super) fn note_shown(&self, assignment: &Assignment, seat: &Seat) -> Result<()> {
        if seat.shown().is_none() {
            let Ok(()) = self.records.amend(seat.pupil.key, &assignment.quiz().id, |work| {
                work.shown.get_or_insert(now());
                Ok::<_, Infallible>(())
            })?;
        }
        Ok(())
    }
}
