//! Whether more time is of any use to a student, and what the instructor must say to make it so.

use super::{Assignment, Seat};
use crate::class::{Class, Extension};
use crate::quiz::{Phase, Sheet, local_time, now};
use anyhow::Result;
use jiff::Timestamp;
use std::convert::Infallible;

/// What keeps a student from answering.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Barrier {
    /// Their time, as it now is, ended then.
    Ended(Timestamp),
    /// They have time left, but have been shown the answers.
    Shown,
    /// They have time left, but have handed in.
    HandedIn,
}

/// What an instructor would give one student.
pub struct Grant {
    pub extension: Option<Extension>,
    /// Whether the extension is for every quiz.
    pub is_general: bool,
    pub closes: Option<Timestamp>,
    pub reopens: bool,
}

/// What a grant would do on one quiz.
pub enum GrantEffect {
    More,
    /// A smaller extension replaces a larger.
    Less,
    /// It would take time away, which cannot be what was meant.
    Harm(String),
    Nothing(String),
}

impl Seat {
    /// When their time ends, if that is known yet.
    pub fn end(&self) -> Option<Timestamp> {
        self.sheet().map_or(self.clock.closes(), |sheet| self.clock.deadline(sheet))
    }

    pub fn is_handed_in(&self) -> bool {
        matches!(self.sheet(), Some(Sheet { handed_in: Some(_), .. }))
    }

    pub fn obstacle(&self, now: Timestamp) -> Option<Barrier> {
        match self.end() {
            Some(end) if end <= now => Some(Barrier::Ended(end)),
            _ if self.shown().is_some() => Some(Barrier::Shown),
            _ if self.phase(now) == Phase::Finished => Some(Barrier::HandedIn),
            _ => None,
        }
    }
}

impl Class {
    /// Records nothing.
    pub fn weigh(
        &self,
        assignment: &Assignment,
        before: &Seat,
        grant: &Grant,
    ) -> Result<GrantEffect> {
        let (key, now) = (before.enrolled.key, now());
        let nothing = |why: &str| Ok(GrantEffect::Nothing(why.into()));
        let is_overruled =
            grant.is_general && self.records.is_extended_alone(key, &assignment.quiz().id)?;
        if is_overruled && grant.extension.is_some() && !grant.reopens {
            return nothing("they have an extension for this quiz alone; --quiz replaces it");
        }
        let clock = assignment.clock_with(
            &before.enrolled,
            grant.extension.filter(|_| !is_overruled),
            grant.closes,
        );
        let after = Seat { clock, ..before.clone() };
        let is_void_share =
            grant.extension.is_some_and(|it| it.percent > 0) && clock.minutes().is_none();
        let void_share = "it has no time limit to take a share of";
        // Before the start, the limit matters as well as the end.
        let time =
            |seat: &Seat| (seat.end(), seat.clock.minutes().filter(|_| seat.sheet().is_none()));
        let (was, is) = (time(before), time(&after));
        if before.obstacle(now).is_none() && (is.0 < was.0 || is.1 < was.1) {
            return Ok(match grant.closes {
                _ if is_void_share => GrantEffect::Harm(void_share.into()),
                Some(closes) if closes <= now => {
                    GrantEffect::Harm("that closing time has passed".into())
                }
                _ => GrantEffect::Less,
            });
        }
        match after.obstacle(now) {
            Some(Barrier::Shown | Barrier::HandedIn) if grant.reopens => Ok(GrantEffect::More),
            Some(Barrier::Shown) => nothing(
                "they have been shown the answers; --reopen lets them change theirs all the same",
            ),
            _ if after.is_handed_in() && !grant.reopens => {
                nothing("they have handed in; --reopen takes that back")
            }
            _ if is_void_share => nothing(void_share),
            Some(Barrier::Ended(end)) => {
                nothing(&format!("even so their time ended on {}", local_time(end)))
            }
            _ if is != was => Ok(GrantEffect::More),
            _ if is.0.is_none() && clock.minutes().is_none() => {
                nothing("it has no time limit and never closes")
            }
            _ => nothing("their time would end just as it does now"),
        }
    }

    /// To be called before a student is sent the answers.
    pub fn note_shown(&self, assignment: &Assignment, seat: &Seat) -> Result<()> {
        if seat.shown().is_none() {
            let Ok(()) = self.records.amend(seat.enrolled.key, &assignment.quiz().id, |work| {
                work.shown.get_or_insert(now());
                work.is_reopened = false;
                Ok::<_, Infallible>(())
            })?;
        }
        Ok(())
    }
}
