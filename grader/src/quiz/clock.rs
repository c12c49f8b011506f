//! What a student may do, and may see, at each moment.

use super::Sheet;
use course::content::Schedule;
use course::format::Feedback;
use course::text::counted;
use jiff::{SignedDuration, Timestamp, tz::TimeZone};

/// A quiz's schedule for one student.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    pub schedule: Schedule,
    /// Added both to the time limit and to the closing time.
    pub extra_minutes: u32,
    /// A sheet that was reopened runs at least until then.
    pub reprieve: Option<Timestamp>,
}

/// All that the clock needs to know of a sheet.
#[derive(Clone, Copy)]
pub struct Sitting {
    pub started: Timestamp,
    pub is_handed_in: bool,
}

impl Sheet {
    pub fn sitting(&self) -> Sitting {
        Sitting { started: self.started, is_handed_in: self.handed_in.is_some() }
    }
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
pub enum Review {
    Finishing,
    Closing(Timestamp),
    Release,
}

impl Clock {
    pub fn new(schedule: Schedule, extra_minutes: u32) -> Clock {
        Clock { schedule, extra_minutes, reprieve: None }
    }

    pub fn minutes(&self) -> Option<u32> {
        self.schedule.minutes.map(|minutes| minutes.saturating_add(self.extra_minutes))
    }

    pub fn closes(&self) -> Option<Timestamp> {
        self.schedule.closes.map(|closes| later(closes, self.extra_minutes))
    }

    pub fn deadline(&self, sheet: &Sheet) -> Option<Timestamp> {
        self.deadline_from(sheet.started)
    }

    pub fn deadline_from(&self, start: Timestamp) -> Option<Timestamp> {
        let limit = self.minutes().map(|minutes| later(start, minutes));
        let usual = limit.into_iter().chain(self.closes()).min();
        usual.and(usual.max(self.reprieve))
    }

    pub fn phase(&self, sitting: Option<Sitting>, now: Timestamp) -> Phase {
        let has_passed = |moment: Option<Timestamp>| moment.is_some_and(|moment| moment <= now);
        let deadline = sitting.and_then(|it| self.deadline_from(it.started));
        match (sitting, self.schedule.opens) {
            (Some(sitting), _) if sitting.is_handed_in || has_passed(deadline) => Phase::Finished,
            (Some(_), _) => Phase::Running { deadline },
            (None, Some(opens)) if now < opens => Phase::Early { opens },
            (None, _) if has_passed(self.closes()) => Phase::Missed,
            (None, _) => Phase::Ready,
        }
    }

    /// Whether the time has come for those who have finished to learn how they did.
    pub fn allows_review(&self, feedback: Feedback, now: Timestamp) -> bool {
        match self.review(feedback) {
            Review::Finishing => true,
            Review::Closing(closes) => closes <= now,
            Review::Release => false,
        }
    }

    pub fn review(&self, feedback: Feedback) -> Review {
        match (feedback, self.closes()) {
            (Feedback::AfterSubmit, _) | (Feedback::Immediate, None) => Review::Finishing,
            (Feedback::AfterClose | Feedback::Immediate, Some(closes)) => Review::Closing(closes),
            (Feedback::AfterClose, None) | (Feedback::Never, _) => Review::Release,
        }
    }
}

pub fn later(moment: Timestamp, minutes: u32) -> Timestamp {
    moment.checked_add(SignedDuration::from_mins(minutes.into())).unwrap_or(Timestamp::MAX)
}

/// The present, to the millisecond.
pub fn now() -> Timestamp {
    Timestamp::from_millisecond(Timestamp::now().as_millisecond())
        .expect("the present can be represented")
}

/// `90 minutes`, or `2 days and 25 minutes`.
pub fn time_span(minutes: u32) -> String {
    if minutes <= 180 {
        return counted(minutes, "minute");
    }
    let parts = [(minutes / 1440, "day"), (minutes / 60 % 24, "hour"), (minutes % 60, "minute")];
    let parts = parts.iter().filter(|part| part.0 > 0).map(|(count, unit)| counted(count, unit));
    parts.collect::<Vec<_>>().join(" and ")
}

/// `Tue 2 Mar 2027 at 09:00 EST`.
pub fn local_time(moment: Timestamp) -> String {
    moment.to_zoned_datetime(TimeZone::system()).strftime("%a %-d %b %Y at %H:%M %Z").to_string()
}
