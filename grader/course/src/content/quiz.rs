//! A quiz: which of the course's questions it asks, what they are worth, and on what terms.

use super::Course;
use crate::format::quiz::{EntryFile, Feedback, QuizFile};
use crate::format::values::{Points, Text};
use crate::format::{Document, Fault};
use crate::text::suggest;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use toml::{Spanned, Value};

pub const MOST_ATTEMPTS: u32 = 10;
/// A week.
pub const MOST_MINUTES: u32 = 10_080;

#[derive(Debug)]
pub struct Quiz {
    pub id: String,
    pub title: String,
    pub intro: Option<String>,
    pub schedule: Schedule,
    pub feedback: Feedback,
    /// The share of a question's points that each wrong attempt costs.
    pub penalty: f64,
    pub partial_credit: bool,
    pub accept_real_compilers: bool,
    pub entries: Vec<Pool>,
    /// Questions that no longer count. They are still drawn, so that nobody's draw changes.
    pub dropped: BTreeSet<String>,
    pub document: Document,
}

/// When a quiz may be taken, and for how long.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schedule {
    pub opens: Option<Timestamp>,
    pub closes: Option<Timestamp>,
    pub minutes: Option<u32>,
}

/// A pool from which each student draws. A single question is a pool of one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pool {
    /// Each is `EXERCISE/QUESTION`.
    pub pool: Vec<String>,
    pub draw: usize,
    /// For each question that is drawn.
    pub points: f64,
    pub attempts: u32,
    pub shuffle: bool,
}

impl Pool {
    /// Whether some students get a question of it that others do not.
    pub fn is_lottery(&self) -> bool {
        self.draw < self.pool.len()
    }
}

impl Schedule {
    /// With whatever it leaves unsaid taken from `other`.
    pub fn or(self, other: Schedule) -> Schedule {
        let (opens, closes) = (self.opens.or(other.opens), self.closes.or(other.closes));
        Schedule { opens, closes, minutes: self.minutes.or(other.minutes) }
    }

    pub fn is_backwards(&self) -> bool {
        self.opens.zip(self.closes).is_some_and(|(opens, closes)| closes <= opens)
    }
}

impl Quiz {
    pub(super) fn load(document: Document, course: &Course) -> Result<Quiz, Fault> {
        let file: QuizFile = document.read(&document.table()?)?;
        document.check_id(&file.id)?;
        if course.quizzes.iter().any(|quiz| quiz.id == *file.id.get_ref()) {
            return Err(document.fault(file.id.span(), &format!("duplicate quiz ID `{}`", file.id)));
        }
        if file.questions.is_empty() {
            return Err(document.fault(file.id.span(), "this quiz has no questions"));
        }
        let mut reader =
            QuizReader { document: &document, course, file: &file, asked: BTreeSet::new() };
        let entries = file.questions.iter().map(|entry| reader.entry(entry));
        Ok(Quiz {
            entries: entries.collect::<Result<_, _>>()?,
            dropped: file.drop.iter().map(|name| reader.dropped(name)).collect::<Result<_, _>>()?,
            schedule: reader.schedule()?,
            penalty: reader.within(&file.penalty, 0.0..=1.0)?.unwrap_or(0.0),
            feedback: file.feedback,
            partial_credit: file.partial_credit,
            accept_real_compilers: file.accept_real_compilers,
            id: file.id.into_inner(),
            title: file.title,
            intro: file.intro,
            document,
        })
    }

    /// Every question that some student may be asked.
    pub fn questions(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().flat_map(|entry| &entry.pool).map(String::as_str)
    }

    pub fn uses(&self, exercise: &str) -> bool {
        self.questions().any(|name| split_name(name).0 == exercise)
    }

    /// How many questions each student gets.
    pub fn length(&self) -> usize {
        self.entries.iter().map(|entry| entry.draw).sum()
    }

    /// What one of an entry's questions adds to the total. One that is dropped from a lottery stays
    /// in it, so that everybody has the same total.
    pub fn worth(&self, entry: &Pool, name: &str) -> f64 {
        if self.dropped.contains(name) && !entry.is_lottery() { 0.0 } else { entry.points }
    }

    pub fn total(&self) -> f64 {
        let drawn = self.entries.iter().flat_map(|entry| {
            entry.pool.iter().take(entry.draw).map(|name| self.worth(entry, name))
        });
        rounded(drawn.sum())
    }
}

/// The IDs in `EXERCISE/QUESTION`.
pub fn split_name(name: &str) -> (&str, &str) {
    name.split_once('/').unwrap_or((name, ""))
}

/// Points without the dust of binary fractions, or a negative zero.
pub fn rounded(points: f64) -> f64 {
    (points * 1e4).round() / 1e4 + 0.0
}

struct QuizReader<'a> {
    document: &'a Document,
    course: &'a Course,
    file: &'a QuizFile,
    asked: BTreeSet<String>,
}

impl QuizReader<'_> {
    fn entry(&mut self, spanned: &Spanned<EntryFile>) -> Result<Pool, Fault> {
        let entry = spanned.get_ref();
        let members: Vec<(String, f64)> = match (&entry.exercise, &entry.question, &entry.pool[..])
        {
            (Some(exercise), Some(question), []) => vec![self.member(exercise, question)?],
            (None, None, pool @ [_, ..]) => {
                pool.iter().map(|name| self.pool_member(name)).collect::<Result<_, _>>()?
            }
            _ => {
                let message = "give either `exercise` and `question`, or a `pool`";
                return Err(self.fault(spanned.span(), message));
            }
        };
        let own_points = members[0].1;
        if entry.points.is_none() && members.iter().any(|member| member.1 != own_points) {
            let message = "the questions of this pool differ in points, so give it `points`";
            return Err(self.fault(spanned.span(), message));
        }
        let attempts = entry.attempts.clone().or(self.file.attempts.clone());
        if let Some(attempts) = attempts.as_ref().filter(|it| *it.get_ref() > 1)
            && self.file.feedback != Feedback::Immediate
        {
            let message = "several attempts need `feedback = \"immediate\"`; without it, an answer \
                           can be changed freely until it is handed in";
            return Err(self.fault(attempts.span(), message));
        }
        Ok(Pool {
            draw: self.within(&entry.draw, 1..=members.len())?.unwrap_or(1),
            points: entry.points.map_or(own_points, |Points(points)| points),
            attempts: self.within(&attempts, 1..=MOST_ATTEMPTS)?.unwrap_or(1),
            shuffle: entry.shuffle.or(self.file.shuffle).unwrap_or(true),
            pool: members.into_iter().map(|member| member.0).collect(),
        })
    }

    fn pool_member(&mut self, name: &Text) -> Result<(String, f64), Fault> {
        let Some((exercise, question)) = name.get_ref().split_once('/') else {
            return Err(self.fault(name.span(), "name a question as `EXERCISE/QUESTION`"));
        };
        let part = |text: &str| Spanned::new(name.span(), text.to_owned());
        self.member(&part(exercise), &part(question))
    }

    /// A question's full name, and its own points.
    fn member(&mut self, exercise: &Text, question: &Text) -> Result<(String, f64), Fault> {
        let found = self.course.any_exercise(exercise.get_ref());
        let variant = found.map_err(|error| self.fault(exercise.span(), error))?.variant(0)?;
        let found = variant.question(question.get_ref());
        let points = found.map_err(|error| self.fault(question.span(), error))?.points;
        let name = format!("{exercise}/{question}");
        if !self.asked.insert(name.clone()) {
            return Err(self.fault(question.span(), "the quiz asks this twice"));
        }
        Ok((name, points))
    }

    fn dropped(&self, name: &Text) -> Result<String, Fault> {
        self.asked.get(name.get_ref()).cloned().ok_or_else(|| {
            let advice = suggest(name.get_ref(), &self.asked);
            self.fault(name.span(), format!("the quiz does not ask `{name}`{advice}"))
        })
    }

    fn schedule(&self) -> Result<Schedule, Fault> {
        let QuizFile { opens, closes, minutes, .. } = self.file;
        let moment = |value: &Option<_>| value.as_ref().map(|it| self.moment(it)).transpose();
        let minutes = self.within(minutes, 1..=MOST_MINUTES)?;
        let schedule = Schedule { opens: moment(opens)?, closes: moment(closes)?, minutes };
        match closes.as_ref().filter(|_| schedule.is_backwards()) {
            Some(closes) => Err(self.fault(closes.span(), "the quiz closes before it opens")),
            None => Ok(schedule),
        }
    }

    /// A time without an offset would mean something else on each student's machine.
    fn moment(&self, value: &Spanned<Value>) -> Result<Timestamp, Fault> {
        let text = match value.get_ref() {
            Value::Datetime(moment) => moment.to_string(),
            other => other.as_str().unwrap_or_default().to_owned(),
        };
        let message = "give a date, a time and its offset from UTC: `2027-03-02T09:00:00-05:00`";
        text.parse().map_err(|_| self.fault(value.span(), message))
    }

    fn within<T: Copy + PartialOrd + Display>(
        &self,
        value: &Option<Spanned<T>>,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, Fault> {
        match value {
            Some(value) if !range.contains(value.get_ref()) => {
                let (least, most) = range.into_inner();
                Err(self.fault(value.span(), format!("give a number from {least} to {most}")))
            }
            _ => Ok(value.as_ref().map(|value| *value.get_ref())),
        }
    }

    fn fault(&self, span: Range<usize>, message: impl Display) -> Fault {
        self.document.fault(span, &message.to_string())
    }
}
