//! A student's progress through the book, kept in the class's file.
//!
//! It is also the record that homework is scored from. So nothing in it can be reset, and nothing can
//! be brought in from elsewhere.

use super::Study;
use crate::class::records::{BookAttempt, Help, Try};
use anyhow::{Result, bail};
use course::progress::drafts::{Draft, DraftChange};
use course::progress::history::{Attempt, STANDING};
use course::progress::{
    History, Merged, Progress, QuestionId, QuestionProgress, Record, Seeds, State,
};

impl Study<'_> {
    pub fn round(&self, id: QuestionId) -> i64 {
        self.rounds.get(id.0).copied().unwrap_or(0)
    }

    /// Those since the exercise was last given afresh.
    pub fn attempts(&self, id: QuestionId) -> Result<Vec<BookAttempt>> {
        let mut attempts = self.class.records.attempts(self.enrolled.key, &id.name())?;
        attempts.retain(|it| it.outcome.round == self.round(id));
        Ok(attempts)
    }

    pub(super) fn help(&self, id: QuestionId) -> Result<Help> {
        self.class.records.help(self.enrolled.key, &id.name(), self.round(id))
    }

    fn add_help(&self, id: QuestionId, help: Help) -> Result<()> {
        self.class.records.add_help(self.enrolled.key, &id.name(), self.round(id), help)
    }

    fn history(&self, id: QuestionId) -> Result<History> {
        let (attempts, Help { hints, is_revealed }) = (self.attempts(id)?, self.help(id)?);
        // A regrading may find that an answer was right which came before the key was shown.
        let is_found = attempts.iter().any(|it| it.outcome.is_correct && !it.outcome.is_practice);
        let attempts =
            attempts.into_iter().map(|BookAttempt { outcome, seed, answer, .. }| Attempt {
                seed,
                answer,
                correct: outcome.is_correct,
                time: outcome.time.as_second(),
                retired: STANDING,
            });
        Ok(History { attempts: attempts.collect(), hints, revealed: is_revealed && !is_found })
    }
}

impl Progress for Study<'_> {
    fn seeds(&self) -> Result<Seeds> {
        Ok(self.seeds.clone())
    }

    fn now(&self) -> i64 {
        self.now.as_second()
    }

    fn of(&self, id: QuestionId) -> Result<QuestionProgress> {
        Ok(self.history(id)?.progress())
    }

    /// The same answer twice running is one attempt, so a request whose reply was lost can be repeated.
    fn record_attempt(&self, id: QuestionId, seed: u64, answer: &str, correct: bool) -> Result<()> {
        let is_practice = self.help(id)?.is_revealed || self.attempts_left(id)? == Some(0);
        let is_repeated = |last: BookAttempt| {
            // What was only practice then may count now.
            last.answer == answer
                && last.outcome.is_correct == correct
                && (is_practice || !last.outcome.is_practice)
        };
        if self.attempts(id)?.pop().is_some_and(is_repeated) {
            return Ok(());
        }
        let outcome =
            Try { round: self.round(id), time: self.now, is_correct: correct, is_practice };
        self.class.records.add_attempt(self.enrolled.key, &id.name(), outcome, seed, answer)
    }

    fn take_hint(&self, id: QuestionId, available: u32) -> Result<()> {
        self.add_help(
            id,
            Help { hints: available.min(self.help(id)?.hints + 1), is_revealed: false },
        )
    }

    fn record_reveal(&self, id: QuestionId) -> Result<()> {
        self.add_help(id, Help { hints: 0, is_revealed: self.of(id)?.state != State::Solved })
    }

    fn latest_exercise(&self) -> Result<Option<String>> {
        let tries = self.class.records.tries(self.enrolled.key)?;
        let latest = tries.iter().max_by_key(|(_, tries)| tries.last().map(|it| it.time));
        Ok(latest.and_then(|(name, _)| QuestionId::from_name(name)).map(|id| id.0.to_owned()))
    }

    fn reset(&self, _: &[QuestionId]) -> Result<()> {
        bail!("nothing is reset in a class")
    }

    fn latest_reset(&self) -> Result<Option<(i64, u32)>> {
        Ok(None)
    }

    fn undo_reset(&self, _: i64) -> Result<()> {
        self.reset(&[])
    }

    fn draft(&self, name: &str, change: Option<DraftChange>) -> Result<Draft> {
        let (records, key) = (&self.class.records, self.enrolled.key);
        if let Some(change) = change {
            records.change_draft(key, name, change, self.now)?;
        }
        Ok(records.draft(key, name)?.draft())
    }

    fn record(&self) -> Result<Record> {
        let (records, key) = (&self.class.records, self.enrolled.key);
        let mut record = Record { seeds: self.seeds.clone(), ..Record::default() };
        for name in records.tries(key)?.into_keys().chain(records.helped_questions(key)?) {
            let history = QuestionId::from_name(&name).map(|id| self.history(id)).transpose()?;
            record.questions.extend(history.map(|history| (name, history)));
        }
        for name in records.draft_names(key)? {
            record.drafts.insert(name.clone(), records.draft(key, &name)?);
        }
        Ok(record)
    }

    fn merge(&self, _: &Record) -> Result<Merged> {
        bail!("nothing is brought into a class")
    }
}
