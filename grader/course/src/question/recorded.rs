//! A question's answers as gcc and clang would have them.
//!
//! A learner who checks an answer on a real compiler must not be told that it is simply wrong.

use super::{Comparison, Posed};
use crate::peers::PeerRun;
use crate::peers::record::{self, Readings, Record};
use anyhow::Result;

impl<'a> Posed<'a> {
    /// The exercise's record, and what each compiler made of the program, if it was recorded.
    pub fn recorded(self, comparison: &Comparison) -> Option<(&'a Record, &'a [Readings])> {
        let record = self.variant.record.as_ref()?.read().ok()?;
        Some((record, record.builds.get(&self.fingerprint(comparison))?))
    }

    pub fn fingerprint(self, comparison: &Comparison) -> String {
        record::fingerprint(
            &comparison.job,
            comparison.build.as_ref().unwrap_or(&self.question.flags_text),
        )
    }

    /// Their code for a function of the question's own program.
    pub fn peers_listings(self, function: &str) -> Vec<&'a str> {
        let comparisons = self.question.kind.comparisons(self);
        let Some((record, all)) = comparisons.first().and_then(|it| self.recorded(it)) else {
            return Vec::new();
        };
        all.iter()
            .filter_map(|it| Some(record.listings.get(*it.code.get(function)?)?.as_str()))
            .collect()
    }

    /// The compilers that `answer` is true of, as a phrase, if there are any.
    pub fn true_of(self, answer: &str) -> Result<Option<String>> {
        let names = self.peers_where(|peer| self.question.kind.holds_for(peer, answer))?;
        Ok((!names.is_empty()).then(|| names.join(" and ")))
    }

    /// The compilers for which the question has another answer than asif's.
    pub fn dissenters(self) -> Result<Vec<&'a str>> {
        if self.question.is_task() {
            return Ok(Vec::new());
        }
        let key = self.solution()?;
        self.peers_where(|peer| !self.question.kind.holds_for(peer, &key))
    }

    fn peers_where(self, suits: impl Fn(PeerRun) -> bool) -> Result<Vec<&'a str>> {
        let comparisons =
            if self.question.is_task() { Vec::new() } else { self.question.kind.comparisons(self) };
        let Some((record, all)) = comparisons.first().and_then(|it| self.recorded(it)) else {
            return Ok(Vec::new());
        };
        let ours = &*self.measured()?;
        let suited =
            record.compilers.iter().zip(all).filter(|it| suits(PeerRun { ours, theirs: it.1 }));
        Ok(suited.map(|it| it.0.as_str()).collect())
    }
}
