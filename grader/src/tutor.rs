//! One learner working through one course: what is recorded, and what they have earned a sight of.
//!
//! Every face goes through here, so the rule stands once. Before an attempt there is only the question
//! and the hints taken. A wrong attempt adds a clue. The answer, its explanation and the full evidence
//! come with a right one, or on request after a wrong one.

use crate::course::{Course, Exercise, Question, Variant};
use crate::grade::{Detail, Exhibit, Judgement};
use crate::lab::{Lab, Solution};
use crate::store::{QuestionId, State, Store};
use anyhow::{Context, Result};
use serde::Serialize;

pub struct Tutor {
    pub course: Course,
    pub lab: Lab,
    pub seed: u64,
    store: Store,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Verdict {
    Correct,
    Incorrect,
    Invalid,
}

/// All that a learner may see of one question at one moment. Its text is Markdown. This is also the
/// JSON of `asif answer`, so a field is never renamed or removed.
#[derive(Debug, Default, Serialize)]
pub struct Reply {
    pub verdict: Option<Verdict>,
    pub message: Option<String>,
    pub state: State,
    pub attempts: u32,
    /// The learner's own answer on record.
    pub answer: Option<String>,
    pub hints: Vec<String>,
    pub hints_left: usize,
    pub measured: Option<String>,
    pub explanation: Option<String>,
    pub evidence: Vec<Exhibit>,
}

/// Progress through the graded questions of some exercises.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Tally {
    pub questions: usize,
    pub attempted: usize,
    /// Solved or revealed.
    pub settled: usize,
    pub solved: usize,
    pub points: f64,
    pub points_possible: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Stage {
    New,
    Started,
    Done,
}

impl Tally {
    pub fn stage(&self) -> Stage {
        match self.attempted {
            0 => Stage::New,
            _ if self.settled == self.questions => Stage::Done,
            _ => Stage::Started,
        }
    }
}

impl Reply {
    /// An answer that was not graded.
    pub fn invalid(self, why: String) -> Reply {
        Reply { verdict: Some(Verdict::Invalid), message: Some(why), ..self }
    }

    /// Adds as much of the solution as `detail` allows.
    pub fn showing(mut self, question: &Question, solution: &Solution, detail: Detail) -> Reply {
        if detail == Detail::Full {
            self.measured = Some(solution.key.text());
            self.explanation = question.explanation.clone();
        }
        Reply { evidence: solution.evidence(detail), ..self }
    }
}

impl Tutor {
    /// Without a `seed`, the learner's own is used.
    pub fn new(course: Course, seed: Option<u64>) -> Result<Tutor> {
        let store = Store::open_default()?;
        let seed = seed.map_or_else(|| store.seed(), Ok)?;
        Ok(Tutor { course, lab: Lab::default(), seed, store })
    }

    pub fn variant(&self, exercise: &str) -> Result<Variant> {
        Ok(self.course.exercise(exercise)?.variant(self.seed)?)
    }

    /// Grades an answer, and records it before the verdict can be shown.
    pub fn answer(&self, variant: &Variant, question: &Question, answer: &str) -> Result<Reply> {
        if !question.is_graded() {
            return Ok(self
                .standing(variant, question)?
                .invalid(format!("{}.", question.answer_form())));
        }
        let solution = self.solve(variant, question)?;
        let (verdict, message, detail) = match solution.key.judge(answer) {
            Judgement::Invalid(why) => return Ok(self.standing(variant, question)?.invalid(why)),
            Judgement::Incorrect(message) => (Verdict::Incorrect, message, Detail::Clue),
            Judgement::Correct => (Verdict::Correct, None, Detail::Full),
        };
        let correct = verdict == Verdict::Correct;
        self.store.record_attempt(id(variant, question), self.seed, answer.trim(), correct)?;
        let reply = Reply { verdict: Some(verdict), message, ..self.standing(variant, question)? };
        Ok(reply.showing(question, &solution, detail))
    }

    pub fn hint(&self, variant: &Variant, question: &Question) -> Result<Reply> {
        self.store.take_hint(id(variant, question), question.hints.len() as u32)?;
        self.standing(variant, question)
    }

    pub fn reveal(&self, variant: &Variant, question: &Question) -> Result<Reply> {
        let standing = self.standing(variant, question)?;
        if standing.attempts == 0 {
            return Ok(standing.invalid("Make a prediction first: even a guess will do.".into()));
        }
        let solution = self.solve(variant, question)?;
        self.store.record_reveal(id(variant, question))?;
        Ok(self.standing(variant, question)?.showing(question, &solution, Detail::Full))
    }

    /// What the learner had earned when they last left the question.
    pub fn recall(&self, variant: &Variant, question: &Question) -> Result<Reply> {
        let standing = self.standing(variant, question)?;
        if standing.state == State::New || !question.is_graded() {
            return Ok(standing);
        }
        let detail = if standing.state.is_settled() { Detail::Full } else { Detail::Clue };
        Ok(standing.showing(question, &self.solve(variant, question)?, detail))
    }

    /// The record alone, which needs no measurement.
    pub fn standing(&self, variant: &Variant, question: &Question) -> Result<Reply> {
        let progress = self.store.progress(id(variant, question))?;
        let hints: Vec<_> = question.hints.iter().take(progress.hints as usize).cloned().collect();
        Ok(Reply {
            state: progress.state,
            attempts: progress.attempts,
            answer: progress.answer,
            hints_left: question.hints.len() - hints.len(),
            hints,
            ..Reply::default()
        })
    }

    pub fn tally<'a>(&self, exercises: impl IntoIterator<Item = &'a Exercise>) -> Result<Tally> {
        let mut tally = Tally::default();
        for exercise in exercises {
            let variant = exercise.variant(self.seed)?;
            for question in variant.questions.iter().filter(|question| question.is_graded()) {
                let state = self.store.progress(id(&variant, question))?.state;
                tally.questions += 1;
                tally.attempted += usize::from(state != State::New);
                tally.settled += usize::from(state.is_settled());
                tally.solved += usize::from(state == State::Solved);
                tally.points += if state == State::Solved { question.points } else { 0.0 };
                tally.points_possible += question.points;
            }
        }
        Ok(tally)
    }

    /// The exercises that still have an open question, in the course's order.
    pub fn unfinished(&self) -> Result<Vec<&Exercise>> {
        let mut unfinished = Vec::new();
        for exercise in &self.course.exercises {
            let tally = self.tally([exercise])?;
            unfinished.extend((tally.settled < tally.questions).then_some(exercise));
        }
        Ok(unfinished)
    }

    fn solve<'a>(&self, variant: &Variant, question: &'a Question) -> Result<Solution<'a>> {
        self.lab.solve(variant, question).with_context(|| {
            let (question, exercise) = (&question.id, &variant.id);
            format!(
                "question `{question}` of `{exercise}` cannot be graded, through no fault of yours"
            )
        })
    }
}

fn id<'a>(variant: &'a Variant, question: &'a Question) -> QuestionId<'a> {
    QuestionId(&variant.id, &question.id)
}
