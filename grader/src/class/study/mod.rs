//! The book as one student has it at one moment: what they can reach, and on what conditions.
//!
//! An exercise is within reach if its chapter is open or it is their homework. While a quiz that asks
//! it has yet to give out its answers, it is not, unless it is their homework too. No key is shown
//! while it could earn any student of the class a point.

mod account;
mod progress;

use super::book::Book;
use super::homework::{Homework, Scores};
use super::quiz::Disclosure;
use super::rulings::Act;
use super::{Assignment, Class, EnrolledStudent};
use crate::lab::Lab;
use crate::quiz::Phase;
use anyhow::Result;
use course::content::Exercise;
use course::content::quiz::split_name;
use course::grade::{Graded, Judgement};
use course::progress::{QuestionId, Seeds};
use course::question::{Variant, picks};
use course::review;
use course::supervision::{Conditions, Supervisor};
use course::tutor::Tutor;
use jiff::Timestamp;
use maud::Markup;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub struct Study<'a> {
    pub class: &'a Class,
    pub enrolled: &'a EnrolledStudent,
    pub book: Arc<Book>,
    /// When the request arrived. An answer counts from then, however long it waits to be judged.
    pub now: Timestamp,
    /// All of the class's, whether or not it is this student's.
    pub homework: Vec<Homework>,
    pub closed: BTreeSet<String>,
    /// Those whose answers this student has yet to be given.
    secret_quizzes: Vec<Assignment>,
    seeds: Seeds,
    /// For each exercise that they have been given afresh, the ruling that did so.
    rounds: BTreeMap<String, i64>,
}

/// Why a student cannot have an exercise.
#[derive(Debug, thiserror::Error)]
pub enum Denial {
    /// It is not there, or they may not know that it is.
    #[error("This exercise is not open to you.")]
    Unknown,
    #[error(
        "This exercise is in the quiz “{0}”. It will be here once the answers to that are out."
    )]
    InQuiz(String),
}

impl Class {
    /// The quiz that keeps a student out of the book, by its title.
    pub(super) fn quiz_in_hand(
        &self,
        enrolled: &EnrolledStudent,
        now: Timestamp,
    ) -> Result<Option<String>> {
        for quiz in self.records.open_sheets(enrolled.key)? {
            let assignment = self.assignment(&quiz)?;
            let is_running =
                matches!(self.place(&assignment, enrolled, now)?, Some((Phase::Running { .. }, _)));
            if is_running && !assignment.policy.is_open_book {
                return Ok(Some(assignment.quiz().title.clone()));
            }
        }
        Ok(None)
    }

    pub(super) fn study<'a>(
        &'a self,
        enrolled: &'a EnrolledStudent,
        now: Timestamp,
    ) -> Result<Study<'a>> {
        let (book, homework) = (self.book()?, self.homework()?);
        let mut secret_quizzes = Vec::new();
        for assignment in self.assignments()? {
            let is_over = match self.place(&assignment, enrolled, now)? {
                Some((Phase::Finished, _)) => assignment.offer(enrolled, now).is_none(),
                None | Some((Phase::Missed, _)) => {
                    assignment.is_released || self.has_ended(&assignment, now)?
                }
                Some(_) => false,
            };
            if !is_over
                || self.disclosure(&assignment, assignment.section_of(enrolled), now)?
                    != Disclosure::Answers
            {
                secret_quizzes.push(assignment);
            }
        }
        let own = homework.iter().filter(|it| it.includes(enrolled));
        let mut afresh: Vec<_> =
            own.flat_map(|it| it.rulings.on(enrolled.key).fresh_attempts()).collect();
        afresh.sort_by_key(|ruling| ruling.id);
        let (mut seeds, mut rounds) = (Seeds::only(enrolled.seed), BTreeMap::new());
        for ruling in afresh {
            let Act::Fresh { seeds: new, .. } = &ruling.act else { continue };
            seeds.exercises.extend(new.clone());
            rounds.extend(new.keys().map(|exercise| (exercise.clone(), ruling.id)));
        }
        let closed = self.closed_chapters(&homework, now)?;
        Ok(Study {
            class: self,
            enrolled,
            book,
            now,
            homework,
            closed,
            secret_quizzes,
            seeds,
            rounds,
        })
    }
}

impl Study<'_> {
    pub fn tutor<'a>(&'a self, lab: &'a Lab) -> Tutor<'a> {
        Tutor {
            course: &self.book.course,
            bench: lab,
            progress: self,
            seeds: &self.seeds,
            supervisor: Some(self),
        }
    }

    pub fn seed(&self, exercise: &str) -> u64 {
        self.seeds.of(exercise)
    }

    /// The student's own homework, once it has opened.
    pub fn opened_homework(&self) -> impl Iterator<Item = &Homework> {
        let has_opened = |it: &&Homework| it.deadline(self.enrolled).has_opened(self.now);
        self.homework.iter().filter(|it| it.includes(self.enrolled)).filter(has_opened)
    }

    pub fn scores(&self) -> Result<Scores> {
        self.class.scores(
            &self.homework,
            self.enrolled,
            self.class.records.about()?.settings.slip_days,
        )
    }

    /// The student's variant as it is read, with only the questions that are within their reach.
    pub fn variant(&self, lab: &Lab, id: &str) -> Result<Result<Variant, Denial>> {
        if review::original(id) != id {
            let is_open =
                self.book.course.exercise(review::original(id)).is_ok_and(|it| self.offers(it))
                    && !self.is_key_withheld(id)?;
            return Ok(self.tutor(lab).variant(id).ok().filter(|_| is_open).ok_or(Denial::Unknown));
        }
        let Ok(exercise) = self.book.course.any_exercise(id) else {
            return Ok(Err(Denial::Unknown));
        };
        let (set, denial) = (self.questions_set(id), self.denial(exercise));
        let mut variant = match denial {
            Some(denial) if set.is_empty() => return Ok(Err(denial)),
            _ => self.tutor(lab).draw(exercise)?,
        };
        if denial.is_some() {
            variant.questions.retain(|question| set.contains(&*question.id));
        }
        variant.shown(lab).map(Ok)
    }

    /// Why the exercise is not in its chapter for all to answer, if it is not.
    fn denial(&self, exercise: &Exercise) -> Option<Denial> {
        let is_reserved = self.book.course.reserved.iter().any(|it| it.id() == exercise.id());
        if is_reserved || self.closed.contains(&exercise.chapter) {
            return Some(Denial::Unknown);
        }
        self.quiz_that_asks(exercise.id()).map(|it| Denial::InQuiz(it.quiz().title.clone()))
    }

    fn quiz_that_asks(&self, exercise: &str) -> Option<&Assignment> {
        self.secret_quizzes.iter().find(|it| it.quiz().uses(exercise))
    }

    /// The IDs of those questions of an exercise that are the student's homework.
    fn questions_set(&self, exercise: &str) -> BTreeSet<&str> {
        let homework = self
            .opened_homework()
            .filter(|it| it.terms.questions().any(|name| split_name(name).0 == exercise));
        let drawn =
            homework.flat_map(|it| it.drawn(self.enrolled)).map(|(name, _)| split_name(name));
        drawn.filter(|(own, _)| *own == exercise).map(|(_, question)| question).collect()
    }

    /// The student's homework that has the question.
    pub fn homework_with<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Homework> {
        let own = self.homework.iter().filter(|it| it.includes(self.enrolled));
        let possible = own.filter(move |it| it.terms.questions().any(|each| each == name));
        possible.filter(move |it| it.drawn(self.enrolled).iter().any(|(each, _)| *each == name))
    }

    /// What is shown for one question of an exercise may answer another, so all are withheld together.
    pub fn is_key_withheld(&self, exercise: &str) -> Result<bool> {
        let exercise = review::original(exercise);
        for homework in self
            .homework
            .iter()
            .filter(|it| it.terms.questions().any(|name| split_name(name).0 == exercise))
        {
            let deadline = homework.deadline(self.enrolled);
            let is_running = homework.includes(self.enrolled)
                && deadline.closes.is_some()
                && !deadline.has_closed(self.now);
            if is_running
                || !homework.terms.is_released
                    && !self.class.has_closed_for_all(homework, self.now)?
            {
                return Ok(true);
            }
        }
        Ok(self.quiz_that_asks(exercise).is_some())
    }

    /// To be called before the book can tell the student a key. It may be that of a quiz which they have finished.
    pub fn note_key_in_reach(&self, exercise: &str) -> Result<()> {
        for assignment in
            self.class.assignments()?.iter().filter(|it| it.quiz().uses(review::original(exercise)))
        {
            let seat = self.class.seat(assignment, self.enrolled.clone())?;
            if self.class.disclosure_to(assignment, &seat, self.now)? == Disclosure::Answers {
                self.class.note_shown(assignment, &seat)?;
            }
        }
        Ok(())
    }

    /// How many more of the student's answers can earn points, if that is limited and it is unsolved.
    /// Of two homeworks with one question, the more generous decides.
    pub fn attempts_left(&self, id: QuestionId) -> Result<Option<u32>> {
        let name = id.name();
        let mut homework: Vec<_> = self.homework_with(&name).collect();
        let is_open = |it: &&Homework| !it.deadline(self.enrolled).has_closed(self.now);
        if homework.iter().any(is_open) {
            homework.retain(is_open);
        }
        if homework.is_empty() || homework.iter().any(|it| it.terms.attempts.is_none()) {
            return Ok(None);
        }
        let attempts = self.attempts(id)?;
        let left = homework.iter().filter_map(|it| {
            let spent = attempts
                .iter()
                .filter(|attempt| attempt.outcome.time >= it.given_to(self.enrolled, &name));
            Some(it.terms.attempts?.saturating_sub(spent.count() as u32))
        });
        let is_solved = attempts.iter().any(|it| it.outcome.is_correct && !it.outcome.is_practice);
        Ok(left.max().filter(|_| !is_solved))
    }
}

impl Supervisor for Study<'_> {
    fn offers(&self, exercise: &Exercise) -> bool {
        match self.denial(exercise) {
            Some(Denial::InQuiz(_)) => !self.questions_set(exercise.id()).is_empty(),
            denial => denial.is_none(),
        }
    }

    fn conditions(&self, id: QuestionId) -> Result<Conditions> {
        let is_key_withheld = self.is_key_withheld(id.0)?;
        Ok(Conditions {
            is_key_withheld,
            is_out_of_attempts: is_key_withheld && self.attempts_left(id)? == Some(0),
        })
    }

    fn account(&self, id: QuestionId) -> Result<Markup> {
        account::account(self, id)
    }

    /// A wrong option is a misconception of its own.
    fn note_diagnosis(&self, id: QuestionId, graded: &Graded) -> Result<()> {
        let (Some(attempt), Judgement::Incorrect(sentence)) =
            (self.attempts(id)?.pop(), &graded.judgement)
        else {
            return Ok(());
        };
        let Ok(exercise) = self.book.course.any_exercise(id.0) else { return Ok(()) };
        let variant = exercise.variant(attempt.seed)?;
        let options = variant.question(id.1)?.options();
        let chosen = picks(options, &attempt.answer).map(|picked| {
            let texts: Vec<_> = picked.into_iter().map(|place| options[place].as_str()).collect();
            format!("“{}”", texts.join("” and “"))
        });
        let misconception =
            graded.misconception.as_ref().map(|flags| format!("`{flags}`")).or(chosen);
        self.class.records.diagnose(attempt.id, misconception.as_deref(), sentence.as_deref())
    }
}
