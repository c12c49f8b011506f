//! Bringing a missed question back later, with other numbers.
//!
//! Each return is a *round*. It is kept in the learner's progress as an exercise of its own, whose ID is the
//! original's, a `~` and the round's number. So it changes no points, and is carried and merged like the rest.

use crate::content::Exercise;
use crate::format::{Draw, lot};
use crate::progress::{History, QuestionId, Record};
use crate::question::Variant;
use crate::tutor::Tutor;
use anyhow::{Context, Result};

const DAY_SECONDS: i64 = 24 * 60 * 60;
/// From the last attempt to the first round, and to each later one.
const WAITS: [i64; 2] = [DAY_SECONDS, 3 * DAY_SECONDS];
const MOST_ROUNDS: u32 = 100;
/// How many seeds are tried in search of other numbers.
const CANDIDATES: u32 = 16;

/// Questions of one exercise that come back together.
pub struct Round {
    pub id: String,
    pub questions: Vec<String>,
    /// In seconds since 1970.
    pub due: i64,
}

/// The exercise that an ID is, or is a round of.
pub fn original(id: &str) -> &str {
    id.split_once('~').map_or(id, |(original, _)| original)
}

impl Tutor<'_> {
    /// The rounds that are due or to come, the soonest first. A task is not set again.
    pub fn rounds(&self) -> Result<Vec<Round>> {
        let (record, mut rounds) = (self.progress.record()?, Vec::<Round>::new());
        for exercise in self.course.exercises.iter().filter(|it| self.offers(it)) {
            for question in exercise.variant(0)?.questions.iter().filter(|it| !it.is_task()) {
                let Some((id, due)) = next_round(&record, QuestionId(exercise.id(), &question.id))
                else {
                    continue;
                };
                if self.conditions(QuestionId(exercise.id(), &question.id))?.is_key_withheld {
                    continue;
                }
                match rounds.iter_mut().find(|it| it.id == id) {
                    Some(round) => {
                        round.questions.push(question.id.clone());
                        round.due = round.due.min(due);
                    }
                    None => rounds.push(Round { id, questions: vec![question.id.clone()], due }),
                }
            }
        }
        rounds.sort_by_key(|round| round.due);
        Ok(rounds)
    }

    /// The variant with only the round's questions.
    pub fn round_variant(&self, round: &Round) -> Result<Variant> {
        let mut variant = self.variant(&round.id)?;
        variant.questions.retain(|question| round.questions.contains(&question.id));
        Ok(variant)
    }

    /// Each round has other values than the one before it, if the exercise has any.
    pub(crate) fn draw_for_review(&self, exercise: &Exercise, id: &str) -> Result<Variant> {
        let round = id[exercise.id().len() + 1..]
            .parse()
            .ok()
            .filter(|round| (1..=MOST_ROUNDS).contains(round));
        let seed = self.seeds.of(exercise.id());
        let mut draw = exercise.draw(seed);
        for round in 1..=round.context("there is no such round of review")? {
            let drawn = |number| exercise.draw(lot(&format!("{seed}/{round}/{number}")));
            draw = (0..CANDIDATES).map(drawn).find(|other: &Draw| *other != draw).unwrap_or(draw);
        }
        let mut variant = exercise.instantiate(draw)?;
        variant.id = id.into();
        variant.questions.retain(|question| !question.is_task());
        Ok(variant)
    }
}

/// The ID of a question's next round and when it is due, unless it was last answered at the first try.
fn next_round(
    record: &Record,
    QuestionId(exercise, question): QuestionId,
) -> Option<(String, i64)> {
    let history = |id: &str| record.questions.get(&QuestionId(id, question).name());
    let mut last = history(exercise)?;
    for round in 1..=MOST_ROUNDS {
        let (id, latest) = (format!("{exercise}~{round}"), last.standing().last()?.time);
        if !was_missed(last) {
            return None;
        }
        match history(&id).filter(|it| it.progress().state.is_settled()) {
            Some(settled) => last = settled,
            None => return Some((id, latest + WAITS[usize::from(round > 1)])),
        }
    }
    None
}

fn was_missed(history: &History) -> bool {
    history.revealed || history.standing().next().is_some_and(|first| !first.correct)
}
