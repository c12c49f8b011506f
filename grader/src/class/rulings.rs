//! What staff have decided about one student's work.
//!
//! A ruling changes no answer and no mark. It is laid over them whenever a score or a time is worked
//! out, so it survives a regrading, and undoing it leaves things as they were.

use super::Extension;
use crate::quiz::{Grade, Pending, later, local_time, time_span};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::fmt;

/// An entry of the log.
#[derive(Clone, Serialize)]
pub struct Ruling {
    pub id: i64,
    pub time: Timestamp,
    pub who: String,
    #[serde(skip)]
    pub is_by_assistant: bool,
    pub reason: String,
    /// Empty for every assignment.
    pub assignment: String,
    #[serde(skip)]
    pub student: Option<i64>,
    #[serde(flatten)]
    pub act: Act,
    #[serde(rename = "undone")]
    pub is_undone: bool,
    #[serde(skip)]
    pub has_displaced_a_sheet: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "act", rename_all = "kebab-case")]
pub enum Act {
    Override {
        points: f64,
    },
    Excuse,
    /// Takes back a hand-in. The sheet may be given until some later time.
    Reopen {
        until: Option<Timestamp>,
    },
    /// Another attempt, perhaps by a later date. For homework, `seeds` draw the new variants.
    Fresh {
        due: Option<Timestamp>,
        seeds: BTreeMap<String, u64>,
    },
    /// Moves the due date of homework, or the closing of a quiz.
    Due {
        to: Postponement,
    },
    /// Lengthens a quiz's time limit.
    Limit {
        by: Extension,
    },
    Undo {
        of: i64,
    },
    /// Anything else, which is only told.
    Note {
        text: String,
    },
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Postponement {
    Minutes(u32),
    Until(Timestamp),
}

/// The rulings that stand on one assignment, by the student's key.
#[derive(Clone, Default)]
pub struct Rulings(HashMap<i64, Vec<Ruling>>);

/// Those on one student, oldest first.
#[derive(Clone, Copy)]
pub struct OwnRulings<'a>(pub &'a [Ruling]);

/// A score that staff have set.
#[derive(Clone, Copy, PartialEq)]
pub enum Award {
    Points(f64),
    Excused,
}

impl Award {
    pub fn points(self) -> Option<f64> {
        if let Award::Points(points) = self { Some(points) } else { None }
    }
}

impl Rulings {
    pub fn new(standing: impl IntoIterator<Item = Ruling>) -> Rulings {
        let mut all = Rulings::default();
        for ruling in standing {
            let is_in_force = !matches!(ruling.act, Act::Undo { .. } | Act::Note { .. });
            if let Some(student) = ruling.student.filter(|_| is_in_force) {
                all.0.entry(student).or_default().push(ruling);
            }
        }
        all
    }

    pub fn on(&self, student: i64) -> OwnRulings<'_> {
        OwnRulings(self.0.get(&student).map_or(&[], Vec::as_slice))
    }

    pub fn students(&self) -> impl Iterator<Item = i64> {
        self.0.keys().copied()
    }
}

impl<'a> OwnRulings<'a> {
    /// What the latest ruling that `pick` takes says. One on this assignment alone goes before one on all.
    fn latest<T>(self, pick: impl Fn(&Act) -> Option<T>) -> Option<T> {
        let picked =
            self.0.iter().filter_map(|it| Some((!it.assignment.is_empty(), pick(&it.act)?)));
        picked.max_by_key(|(is_particular, _)| *is_particular).map(|(_, said)| said)
    }

    pub fn award(self) -> Option<Award> {
        self.latest(|act| match act {
            Act::Override { points } => Some(Award::Points(*points)),
            Act::Excuse => Some(Award::Excused),
            _ => None,
        })
    }

    /// Whether the student has a date of their own, which gives them an assignment that their section lacks.
    pub fn has_own_date(self) -> bool {
        self.0.iter().any(|it| matches!(it.act, Act::Due { .. }) && !it.assignment.is_empty())
    }

    /// Never earlier than the `usual`.
    pub fn due(self, usual: Timestamp) -> Timestamp {
        self.due_in(usual, |_| true)
    }

    /// The same with only some fresh attempts, which are `wanted` by their numbers.
    pub fn due_in(self, usual: Timestamp, wanted: impl Fn(i64) -> bool) -> Timestamp {
        let moved =
            match self.latest(|act| if let Act::Due { to } = act { Some(*to) } else { None }) {
                Some(Postponement::Minutes(minutes)) => later(usual, minutes),
                Some(Postponement::Until(moment)) => moment.max(usual),
                None => usual,
            };
        let afresh = self.0.iter().filter(|it| wanted(it.id));
        afresh
            .filter_map(|it| if let Act::Fresh { due, .. } = it.act { due } else { None })
            .fold(moved, Timestamp::max)
    }

    pub fn limit(self, usual: u32) -> u32 {
        let more = self.latest(|act| if let Act::Limit { by } = act { Some(*by) } else { None });
        usual + more.unwrap_or_default().minutes(Some(usual))
    }

    /// Until when the sheet that is in force was reopened.
    pub fn reprieve(self) -> Option<Timestamp> {
        match self.0.iter().rfind(|it| it.has_displaced_a_sheet)?.act {
            Act::Reopen { until } => until,
            _ => None,
        }
    }

    /// Oldest first.
    pub fn fresh_attempts(self) -> impl DoubleEndedIterator<Item = &'a Ruling> {
        self.0.iter().filter(|it| matches!(it.act, Act::Fresh { .. }))
    }

    /// `grade`, with the score that staff have set, if they have.
    pub fn applied_to(self, grade: Grade) -> Grade {
        match self.award() {
            Some(Award::Points(points)) => {
                Grade { score: Some(points), pending: None, overridden: true, ..grade }
            }
            Some(Award::Excused) => Grade { score: None, pending: Some(Pending::Excused), ..grade },
            None => grade,
        }
    }
}

impl Ruling {
    pub fn can_be_undone(&self) -> bool {
        !self.is_undone && !matches!(self.act, Act::Undo { .. } | Act::Note { .. })
    }
}

impl Act {
    /// Whether the later of the two takes the place of the earlier.
    pub fn is_like(&self, other: &Act) -> bool {
        let is_award = |act: &Act| matches!(act, Act::Override { .. } | Act::Excuse);
        is_award(self) && is_award(other)
            || std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}

impl fmt::Display for Act {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let until = |moment: &Option<Timestamp>| {
            moment.map(|it| format!(" until {}", local_time(it))).unwrap_or_default()
        };
        match self {
            Act::Override { points } => write!(out, "set the score to {points}"),
            Act::Excuse => write!(out, "excused"),
            Act::Reopen { until: end } => write!(out, "reopened{}", until(end)),
            Act::Fresh { due, .. } => write!(out, "granted a fresh attempt{}", until(due)),
            Act::Due { to: Postponement::Minutes(minutes) } => {
                write!(out, "put the date off by {}", time_span(*minutes))
            }
            Act::Due { to: Postponement::Until(moment) } => {
                write!(out, "put the date off{}", until(&Some(*moment)))
            }
            Act::Limit { by: Extension { minutes, percent: 0 } } => {
                write!(out, "lengthened the time limit by {}", time_span(*minutes))
            }
            Act::Limit { by } => write!(out, "lengthened the time limit by {}%", by.percent),
            Act::Undo { of } => write!(out, "undid number {of}"),
            Act::Note { text } => out.write_str(text),
        }
    }
}
