//! From attempts to points: lateness, penalties and slip days.

use super::{Deadline, Homework};
use crate::class::homework_terms::Penalty;
use crate::class::records::Try;
use crate::class::rulings::OwnRulings;
use crate::class::{Class, EnrolledStudent};
use crate::quiz::{Grade, Mark, Outcome};
use anyhow::Result;
use course::content::quiz::rounded;
use jiff::Timestamp;
use std::collections::BTreeMap;

const DAY_MILLISECONDS: u64 = 24 * 60 * 60 * 1000;

/// One student's.
pub struct Scores {
    /// By the ID of each homework that they have.
    pub homework: BTreeMap<String, HomeworkScore>,
    pub slip_days_left: u32,
    pub last_attempt: Option<Timestamp>,
}

pub struct HomeworkScore {
    pub deadline: Deadline,
    pub questions: Vec<QuestionScore>,
    /// How many it has used.
    pub slip_days: u32,
}

pub struct QuestionScore {
    /// `EXERCISE/QUESTION`.
    pub name: String,
    pub possible: f64,
    pub points: f64,
    /// Those that arrived before it closed.
    pub attempts: u32,
    /// When the first right one did.
    pub solved: Option<Timestamp>,
    /// A part of one counts as a whole.
    pub days_late: u32,
    pub is_free: bool,
}

impl Class {
    pub fn scores<'a>(
        &self,
        homework: impl IntoIterator<Item = &'a Homework>,
        enrolled: &EnrolledStudent,
        slip_days: u32,
    ) -> Result<Scores> {
        Ok(scores(homework, enrolled, &self.records.tries(enrolled.key)?, slip_days))
    }

    /// A grade for everybody who has it, in the roster's order.
    pub fn homework_grades(&self, homework: &Homework) -> Result<Vec<Grade>> {
        let (all, slip_days) = (self.homework()?, self.records.about()?.settings.slip_days);
        let mut grades = Vec::new();
        for enrolled in self.records.enrolled_students()? {
            let scores = self.scores(&all, &enrolled, slip_days)?;
            grades.extend(
                scores.homework.get(&homework.terms.id).map(|it| it.grade(homework, &enrolled)),
            );
        }
        Ok(grades)
    }
}

pub(super) fn scores<'a>(
    homework: impl IntoIterator<Item = &'a Homework>,
    enrolled: &EnrolledStudent,
    tries: &BTreeMap<String, Vec<Try>>,
    slip_days: u32,
) -> Scores {
    let own: Vec<_> = homework.into_iter().filter(|it| it.includes(enrolled)).collect();
    // A fresh attempt on one homework is also made on any other that has the same exercise.
    let rulings = || own.iter().map(|it| it.rulings.on(enrolled.key));
    let rounds: Vec<_> =
        rulings().flat_map(OwnRulings::fresh_attempts).map(|it| it.id).chain([0]).collect();
    let mut scores: Vec<_> =
        own.iter().map(|it| as_if_on_time(it, enrolled, tries, &rounds)).collect();

    // Slip days go to late answers in the order in which they came, so later work never lowers a score.
    let mut late = Vec::new();
    for (place, score) in scores.iter().enumerate() {
        for (number, question) in score.questions.iter().enumerate() {
            late.extend((question.days_late > 0).then_some((
                question.solved,
                place,
                number,
                question.days_late,
            )));
        }
    }
    late.sort();
    let mut slip_days_left = slip_days;
    for (_, place, number, days) in late {
        let (homework, score) = (own[place], &mut scores[place]);
        let penalty = homework.terms.late.expect("only a late window lets it count").penalty;
        let is_ruled_on = homework.rulings.on(enrolled.key).award().is_some();
        let uncovered = days.saturating_sub(score.slip_days);
        let offered = if is_ruled_on { 0 } else { uncovered.min(slip_days_left) };
        if penalty.share_kept(uncovered - offered) > penalty.share_kept(uncovered) {
            score.slip_days += offered;
            slip_days_left -= offered;
        }
        let question = &mut score.questions[number];
        question.points =
            rounded(question.possible * penalty.share_kept(days.saturating_sub(score.slip_days)));
    }
    Scores {
        homework: own.iter().map(|it| it.terms.id.clone()).zip(scores).collect(),
        slip_days_left,
        last_attempt: tries.values().flatten().map(|it| it.time).max(),
    }
}

/// Each question counts at its best, over the `rounds` that stand.
fn as_if_on_time(
    homework: &Homework,
    enrolled: &EnrolledStudent,
    tries: &BTreeMap<String, Vec<Try>>,
    rounds: &[i64],
) -> HomeworkScore {
    let (deadline, mut questions) =
        (|it: &Try| homework.deadline_in(enrolled, it.round), Vec::new());
    for (name, possible) in homework.drawn(enrolled) {
        let counts = |it: &&Try| rounds.contains(&it.round) && !deadline(it).has_closed(it.time);
        let tries: Vec<_> = tries.get(name).into_iter().flatten().filter(counts).collect();
        let is_free = homework.terms.free.contains(name);
        let right = tries.iter().filter(|it| it.is_correct && !it.is_practice && !is_free);
        let lateness = |it: &Try| {
            deadline(it)
                .due
                .filter(|&due| due < it.time)
                .map_or(0, |due| days_between(due, it.time))
        };
        let best = right.map(|it| (lateness(it), it.time)).min();
        questions.push(QuestionScore {
            name: name.into(),
            possible,
            points: if best.is_some() || is_free { possible } else { 0.0 },
            attempts: tries.len() as u32,
            solved: best.map(|it| it.1),
            days_late: best.map_or(0, |it| it.0),
            is_free,
        });
    }
    HomeworkScore { deadline: homework.deadline(enrolled), questions, slip_days: 0 }
}

/// A part of a day counts as a whole one.
fn days_between(due: Timestamp, solved: Timestamp) -> u32 {
    solved.as_millisecond().abs_diff(due.as_millisecond()).div_ceil(DAY_MILLISECONDS) as u32
}

impl Penalty {
    fn share_kept(self, days_late: u32) -> f64 {
        let times = if self.is_daily { days_late } else { days_late.min(1) };
        (1.0 - self.percent / 100.0 * f64::from(times)).max(0.0)
    }
}

impl HomeworkScore {
    pub fn points(&self) -> f64 {
        rounded(self.questions.iter().map(|it| it.points).sum())
    }

    pub fn is_begun(&self) -> bool {
        self.questions.iter().any(|it| it.attempts > 0)
    }

    pub fn is_complete(&self) -> bool {
        self.questions.iter().all(|it| it.solved.is_some() || it.is_free)
    }

    pub fn untried(&self) -> usize {
        self.questions.iter().filter(|it| it.attempts == 0 && !it.is_free).count()
    }

    /// Whether something that counts came after the due date.
    pub fn is_late(&self) -> bool {
        self.questions.iter().any(|it| it.days_late > 0)
    }

    /// There is no score until the student has begun, or the due date has passed.
    pub(super) fn grade(&self, homework: &Homework, enrolled: &EnrolledStudent) -> Grade {
        let mark = |question: &QuestionScore| Mark {
            question: question.name.clone(),
            outcome: match question.solved {
                _ if question.is_free => Outcome::Dropped,
                Some(_) => Outcome::Correct,
                None if question.attempts > 0 => Outcome::Incorrect,
                None => Outcome::Unanswered,
            },
            points: question.points,
            possible: question.possible,
            attempts: question.attempts,
            ..Mark::default()
        };
        let is_due = self.deadline.due.is_some_and(|due| due < crate::quiz::now());
        homework.rulings.on(enrolled.key).applied_to(Grade {
            score: (self.is_begun() || is_due).then(|| self.points()),
            marks: self.questions.iter().map(mark).collect(),
            ..Grade::absent(enrolled.student.clone(), homework.terms.possible())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_begun_is_a_day_late() {
        let due = Timestamp::from_second(1_000_000).unwrap();
        let days = |late: i64| {
            days_between(due, Timestamp::from_millisecond(1_000_000_000 + late).unwrap())
        };
        assert_eq!([1, 86_400_000, 86_400_001].map(days), [1, 1, 2]);
    }

    #[test]
    fn a_penalty_never_takes_more_than_the_points() {
        let [once, daily] = [false, true].map(|is_daily| Penalty { percent: 40.0, is_daily });
        assert_eq!([0, 1, 3].map(|days| rounded(once.share_kept(days))), [1.0, 0.6, 0.6]);
        assert_eq!([0, 1, 2, 3].map(|days| rounded(daily.share_kept(days))), [1.0, 0.6, 0.2, 0.0]);
    }
}
