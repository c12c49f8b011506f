//! The term as a whole: how each student stands with every assignment, and what that adds up to.

use super::homework::{HomeworkScore, Scores};
use super::quiz::Disclosure;
use super::rulings::Award;
use super::settings::{Category, Settings};
use super::{Assigned, Assignment, Class, EnrolledStudent, Homework};
use crate::quiz::Phase;
use anyhow::Result;
use course::content::quiz::rounded;
use jiff::Timestamp;
use serde::Serialize;
use std::collections::BTreeMap;

pub struct Term<'a> {
    class: &'a Class,
    pub title: String,
    pub assigned: Vec<Assigned>,
    /// Those that have a weight or an assignment.
    pub categories: Vec<Category>,
    pub slip_days: u32,
    pub now: Timestamp,
}

/// Whose eyes a report is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Staff,
    /// A quiz's score is left out, of the total too, until its time has come.
    Student,
}

/// One student's term.
pub struct Report {
    pub enrolled: EnrolledStudent,
    /// One for each assignment, unless they have not been given it.
    pub entries: Vec<Option<Entry>>,
    /// By ID, the detail of each homework that they have.
    pub homework: BTreeMap<String, HomeworkScore>,
    /// A percentage for each category in which something counts.
    pub categories: Vec<Option<f64>>,
    pub total: Option<f64>,
    pub slip_days_left: u32,
    pub last_active: Option<Timestamp>,
}

#[derive(Clone, Default, Serialize)]
pub struct Entry {
    pub status: Status,
    pub score: Option<f64>,
    /// Whether the score is in the total.
    pub counts: bool,
    /// Whether it would be, but is among the lowest of its category.
    pub dropped: bool,
    pub overridden: bool,
    pub handed_in: bool,
    /// Whether some of the work came after the due date.
    pub late: bool,
    pub slip_days: u32,
    /// How many of homework's questions have no attempt.
    pub untried: usize,
    pub opens: Option<Timestamp>,
    pub due: Option<Timestamp>,
    /// When the late window ends, or the clock of a quiz that has been started.
    pub closes: Option<Timestamp>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Upcoming,
    #[default]
    Open,
    /// Homework that is past its due date, and can still earn points.
    Overdue,
    /// A quiz whose clock is running.
    Working,
    /// A quiz that is finished, with a fresh attempt to be taken.
    Offered,
    /// A quiz that is finished, and has no score yet.
    Unmarked,
    Done,
    /// Homework that closed with some of it unsolved.
    Closed,
    /// Closed, and never begun.
    Missed,
    Excused,
}

impl Class {
    pub fn term(&self, now: Timestamp) -> Result<Term<'_>> {
        let (about, assigned) = (self.records.about()?, self.all_assigned()?);
        let Settings { mut categories, slip_days, .. } = about.settings;
        for name in assigned.iter().map(Assigned::category) {
            if categories.iter().all(|it| it.name != name) {
                categories.push(Category { name: name.into(), ..Category::default() });
            }
        }
        Ok(Term { class: self, title: about.title, assigned, categories, slip_days, now })
    }
}

impl Term<'_> {
    pub fn homework(&self) -> impl Iterator<Item = &Homework> {
        self.assigned.iter().filter_map(|it| {
            if let Assigned::Homework(homework) = it { Some(homework) } else { None }
        })
    }

    pub fn is_weighted(&self) -> bool {
        self.categories.iter().any(|it| it.weight.is_some())
    }

    /// For staff, in the roster's order. The detail of homework is kept only for that with the ID `detailed`.
    pub fn reports(
        &self,
        detailed: Option<&str>,
        wanted: impl Fn(&EnrolledStudent) -> bool,
    ) -> Result<Vec<Report>> {
        let mut reports = Vec::new();
        for enrolled in self.class.records.enrolled_students()?.into_iter().filter(wanted) {
            let mut report = self.report(enrolled, Reader::Staff)?;
            report.homework.retain(|id, _| Some(id.as_str()) == detailed);
            reports.push(report);
        }
        Ok(reports)
    }

    pub fn report(&self, enrolled: EnrolledStudent, reader: Reader) -> Result<Report> {
        let Scores { homework, slip_days_left, last_attempt: mut last_active } =
            self.class.scores(self.homework(), &enrolled, self.slip_days)?;
        let mut entries = Vec::new();
        for assigned in &self.assigned {
            let award = assigned.rulings().on(enrolled.key).award();
            entries.push(match assigned {
                Assigned::Homework(it) => {
                    homework.get(&it.terms.id).map(|score| self.homework_entry(score).with(award))
                }
                Assigned::Quiz(it) => self.quiz_entry(it, &enrolled, reader, &mut last_active)?,
            });
        }
        let mut sums = Vec::new();
        for category in &self.categories {
            let own = self
                .assigned
                .iter()
                .zip(&mut entries)
                .filter(|it| it.0.category() == category.name);
            let counted = own.filter_map(|(assigned, entry)| {
                Some((entry.as_mut().filter(|it| it.counts)?, assigned.possible()))
            });
            sums.push(sum_dropping(counted.collect(), category.drop));
        }
        // Staff are never given a total that lacks work which has been handed in.
        let is_whole = reader == Reader::Student
            || entries.iter().flatten().all(|it| it.status != Status::Unmarked);
        let total = self.total(&sums).filter(|_| is_whole).map(percentage);
        let categories = sums.into_iter().map(|sum| sum.share().map(percentage)).collect();
        Ok(Report { enrolled, entries, homework, categories, total, slip_days_left, last_active })
    }

    /// A category in which nothing counts yet leaves its weight to the others.
    fn total(&self, sums: &[Sum]) -> Option<f64> {
        let mut total = Sum::default();
        for (category, sum) in self.categories.iter().zip(sums) {
            let Some(share) = sum.share() else { continue };
            let weight =
                if self.is_weighted() { category.weight.unwrap_or(0.0) } else { sum.possible };
            total.points += share * weight;
            total.possible += weight;
        }
        total.share()
    }

    fn homework_entry(&self, score: &HomeworkScore) -> Entry {
        let deadline = score.deadline;
        let is_due = deadline.due.is_some_and(|due| due < self.now);
        let status = match () {
            _ if !deadline.has_opened(self.now) => Status::Upcoming,
            _ if score.is_complete() => Status::Done,
            _ if deadline.has_closed(self.now) && score.is_begun() => Status::Closed,
            _ if deadline.has_closed(self.now) => Status::Missed,
            _ if is_due => Status::Overdue,
            _ => Status::Open,
        };
        Entry {
            status,
            score: (score.is_begun() || is_due).then(|| score.points()),
            counts: is_due
                || score.is_begun() && (status == Status::Done || deadline.due.is_none()),
            late: score.is_late(),
            slip_days: score.slip_days,
            untried: score.untried(),
            opens: deadline.opens,
            due: deadline.due,
            closes: deadline.closes,
            ..Entry::default()
        }
    }

    fn quiz_entry(
        &self,
        assignment: &Assignment,
        enrolled: &EnrolledStudent,
        reader: Reader,
        last_active: &mut Option<Timestamp>,
    ) -> Result<Option<Entry>> {
        let Some((phase, sheet)) = self.class.place(assignment, enrolled, self.now)? else {
            return Ok(None);
        };
        *last_active = sheet.map(|it| it.sitting.started).max(*last_active);
        let (clock, score) = (assignment.clock(enrolled), sheet.and_then(|it| it.score));
        let (status, score) = match phase {
            Phase::Early { .. } => (Status::Upcoming, None),
            Phase::Ready => (Status::Open, None),
            Phase::Running { .. } => (Status::Working, None),
            Phase::Finished if score.is_none() => (Status::Unmarked, None),
            Phase::Finished if assignment.offer(enrolled, self.now).is_some() => {
                (Status::Offered, score)
            }
            Phase::Finished => (Status::Done, score),
            Phase::Missed => (Status::Missed, Some(0.0)),
        };
        let entry = Entry {
            status,
            score,
            counts: score.is_some(),
            handed_in: sheet.is_some_and(|it| it.sitting.is_handed_in),
            opens: clock.schedule.opens,
            due: clock.closes(),
            closes: sheet.map_or(clock.closes(), |it| clock.deadline_from(it.sitting.started)),
            ..Entry::default()
        };
        let entry = entry.with(assignment.rulings.on(enrolled.key).award());
        let is_secret = reader == Reader::Student
            && sheet.is_some_and(|it| it.shown.is_none())
            && (phase != Phase::Finished
                || self.class.disclosure(assignment, assignment.section_of(enrolled), self.now)?
                    == Disclosure::Nothing);
        Ok(Some(if is_secret {
            Entry { score: None, counts: false, overridden: false, ..entry }
        } else {
            entry
        }))
    }
}

impl Entry {
    fn with(self, award: Option<Award>) -> Entry {
        match award {
            Some(Award::Points(points)) => {
                let status =
                    if self.status == Status::Unmarked { Status::Done } else { self.status };
                Entry { status, score: Some(points), counts: true, overridden: true, ..self }
            }
            Some(Award::Excused) => {
                Entry { status: Status::Excused, score: None, counts: false, ..self }
            }
            None => self,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Sum {
    points: f64,
    possible: f64,
}

impl Sum {
    fn share(self) -> Option<f64> {
        (self.possible > 0.0).then(|| self.points / self.possible)
    }
}

/// Adds up entries, each with what was possible, once so many with the lowest shares are dropped. Of two
/// with one share the larger goes first, and the last is never dropped.
fn sum_dropping(mut counted: Vec<(&mut Entry, f64)>, drop: usize) -> Sum {
    counted.retain(|(_, possible)| *possible > 0.0);
    let share = |(entry, possible): &(&mut Entry, f64)| {
        rounded(entry.score.unwrap_or(0.0) * 100.0 / possible)
    };
    counted
        .sort_by(|one, other| share(one).total_cmp(&share(other)).then(other.1.total_cmp(&one.1)));
    let (drop, mut sum) = (drop.min(counted.len().saturating_sub(1)), Sum::default());
    for (place, (entry, possible)) in counted.into_iter().enumerate() {
        if place < drop {
            (entry.dropped, entry.counts) = (true, false);
        } else {
            sum.points += entry.score.unwrap_or(0.0);
            sum.possible += possible;
        }
    }
    sum
}

/// To two decimals.
fn percentage(share: f64) -> f64 {
    rounded(share * 10_000.0).round() / 100.0
}
