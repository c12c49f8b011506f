//! All that a learner has done with one question.

use super::{QuestionProgress, State};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The [`Attempt::retired`] of one that still counts, and of one whose reset cannot be undone here.
pub const STANDING: i64 = 0;
pub const RETIRED_FOR_GOOD: i64 = 1;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct History {
    /// Oldest first.
    pub attempts: Vec<Attempt>,
    pub hints: u32,
    /// Whether the answer was shown before it was found.
    pub revealed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempt {
    pub seed: u64,
    pub answer: String,
    pub correct: bool,
    /// In seconds since 1970.
    pub time: i64,
    /// The number of the reset that set it aside.
    pub retired: i64,
}

impl Attempt {
    /// What is the same about it wherever it has been carried.
    fn identity(&self) -> (i64, u64, bool, String) {
        (self.time, self.seed, self.correct, self.answer.clone())
    }
}

impl History {
    pub fn standing(&self) -> impl Iterator<Item = &Attempt> {
        self.attempts.iter().filter(|attempt| attempt.retired == STANDING)
    }

    pub fn progress(&self) -> QuestionProgress {
        // Of equals, this takes the last.
        let best = self.standing().max_by_key(|attempt| attempt.correct);
        let state = match best {
            _ if self.revealed => State::Revealed,
            Some(attempt) if attempt.correct => State::Solved,
            Some(_) => State::Missed,
            None => State::New,
        };
        QuestionProgress {
            attempts: self.standing().count() as u32,
            hints: self.hints,
            state,
            answer: best.map(|attempt| attempt.answer.clone()),
        }
    }

    /// Takes in the help that another history had, before its attempts join this one's. A question
    /// that was solved in either is solved.
    pub fn merge_help(&mut self, hints: u32, state: State) {
        let states = [self.progress().state, state];
        self.revealed = states.contains(&State::Revealed) && !states.contains(&State::Solved);
        self.hints = self.hints.max(hints);
    }

    /// An attempt that both have is kept once, and counts if it does in either.
    pub fn merge(&mut self, other: &History) {
        self.merge_help(other.hints, other.progress().state);
        let mut unmatched: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, attempt) in self.attempts.iter().enumerate() {
            unmatched.entry(attempt.identity()).or_default().push(index);
        }
        let known = self.attempts.len();
        // A reset retires the earlier of two twins, so the later ones are paired first.
        let mut added = Vec::new();
        for attempt in other.attempts.iter().rev() {
            let retired = if attempt.retired == STANDING { STANDING } else { RETIRED_FOR_GOOD };
            match unmatched.get_mut(&attempt.identity()).and_then(Vec::pop) {
                Some(twin) if retired == STANDING => self.attempts[twin].retired = STANDING,
                Some(_) => {}
                None => added.push(Attempt { retired, ..attempt.clone() }),
            }
        }
        self.attempts.extend(added.into_iter().rev());
        if self.attempts.len() > known {
            self.attempts.sort_by_key(|attempt| (attempt.time, attempt.retired == STANDING));
        }
    }
}
