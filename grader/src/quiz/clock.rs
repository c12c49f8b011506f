//! What a student may do, and may see, at each moment.

use super::Sheet;
use crate::course::{Feedback, Schedule};
use jiff::{SignedDuration, Timestamp, tz::TimeZone};

/// A quiz's schedule for one student.
#[derive(Clone, Copy)]
pub struct Clock {
    pub schedule: Schedule,
    /// Added both to the time limit and to the closing time.
    pub extra_minutes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Early {
        opens: Timestamp,
    },
    Ready,
    Running {
        deadline: Option<Timestamp>,
    },
    /// Handed in, or out of time.
    Finished,
    /// Closed, and never started.
    Missed,
}

/// What the scores and the answers wait for.
pub(super) enum Review {
    Finishing,
    Closing(Timestamp),
    Release,
}

impl Clock {
    pub fn minutes(&self) -> Option<u32> {
        self.schedule.minutes.map(|minutes| minutes.saturating_add(self.extra_minutes))
    }

    pub fn closes(&self) -> Option<Timestamp> {
        self.schedule.closes.map(|closes| later(closes, self.extra_minutes))
    }

    pub fn deadline(&self, sheet: &Sheet) -> Option<Timestamp> {
        let limit = self.minutes().map(|minutes| later(sheet.started, minutes));
        limit.into_iter().chain(self.closes()).min()
    }

    pub fn phase(&self, sheet: Option<&Sheet>, now: Timestamp) -> Phase {
        let has_passed = |moment: Option<Timestamp>| moment.is_some_and(|moment| moment <= now);
        match (sheet, self.schedule.opens) {
            (Some(sheet), _) if sheet.handed_in.is_some() || has_passed(self.deadline(sheet)) => {
                Phase::Finished
            }
            (Some(sheet), _) => Phase::Running { deadline: self.deadline(sheet) },
            (None, Some(opens)) if now < opens => Phase::Early { opens },
            (None, _) if has_passed(self.closes()) => Phase::Missed,
            (None, _) => Phase::Ready,
        }
    }

    /// Whether students who have finished may see the answers. This must be the clock of whoever has
    /// the most extra time.
    pub fn allows_review(&self, feedback: Feedback, now: Timestamp) -> bool {
        match self.review(feedback) {
            Review::Finishing => true,
            Review::Closing(closes) => closes <= now,
            Review::Release => false,
        }
    }

    pub(super) fn review(&self, feedback: Feedback) -> Review {
        match (feedback, self.closes()) {
            (Feedback::AfterSubmit, _) | (Feedback::Immediate, None) => Review::Finishing,
            (Feedback::AfterClose | Feedback::Immediate, Some(closes)) => Review::Closing(closes),
            (Feedback::AfterClose, None) | (Feedback::Never, _) => Review::Release,
        }
    }
}

fn later(moment: Timestamp, minutes: u32) -> Timestamp {
    moment.checked_add(SignedDuration::from_mins(minutes.into())).unwrap_or(Timestamp::MAX)
}

/// The present, to the second.
pub fn now() -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).expect("the present can be represented")
}

/// `Tue 2 Mar 2027 at 09:00 EST`.
pub fn local_time(moment: Timestamp) -> String {
    moment.to_zoned_datetime(TimeZone::system()).strftime("%a %-d %b %Y at %H:%M %Z").to_string()
}
