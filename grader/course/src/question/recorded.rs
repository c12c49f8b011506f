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

    /// The same, unless the question is about flags that the other compilers could not be given.
    fn as_asked(self, comparison: &Comparison) -> Option<(&'a Record, &'a [Readings])> {
        self.recorded(comparison).filter(|_| !comparison.job.flags.tailor_the_optimizer())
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
        let Some((record, all)) = comparisons.first().and_then(|it| self.as_asked(it)) else {
            return Vec::new();
        };
        all.iter()
            .filter_map(|it| Some(record.listings.get(*it.code.get(function)?)?.as_str()))
            .collect()
    }

    /// The compilers that `answer` is true of, as a phrase, if there are any.
    pub fn true_of(self, answer: &str) -> Result<Option<String>> {
        let names: Vec<_> =
            self.shares(answer)?.into_iter().filter(|it| it.1 == 1.0).map(|it| it.0).collect();
        Ok((!names.is_empty()).then(|| names.join(" and ")))
    }

    /// The most of `answer` that is true of any one of them, from 0 to 1.
    pub fn share_under_peers(self, answer: &str) -> Result<f64> {
        Ok(self.shares(answer)?.into_iter().map(|it| it.1).fold(0.0, f64::max))
    }

    /// The compilers for which the question has another answer than asif's.
    pub fn dissenters(self) -> Result<Vec<&'a str>> {
        if self.question.is_task() {
            return Ok(Vec::new());
        }
        Ok(self
            .shares(&self.solution()?)?
            .into_iter()
            .filter(|it| it.1 < 1.0)
            .map(|it| it.0)
            .collect())
    }

    /// Each compiler on record, with the share of `answer` that is true of it.
    fn shares(self, answer: &str) -> Result<Vec<(&'a str, f64)>> {
        let (kind, mut builds) = (&self.question.kind, Vec::new());
        for comparison in
            kind.comparisons(self).into_iter().filter(|it| !kind.is_task() && !it.facts.is_empty())
        {
            let Some((record, readings)) = self.as_asked(&comparison) else {
                return Ok(Vec::new());
            };
            builds.push((record, readings, self.bench.run(comparison.job)?));
        }
        let compilers = builds.first().map_or(&[][..], |it| &it.0.compilers);
        let share = |(index, name): (usize, &'a String)| {
            let peer = builds
                .iter()
                .map(|(_, readings, ours)| Some(PeerRun { ours, theirs: readings.get(index)? }));
            Some((name.as_str(), kind.share_under(&peer.collect::<Option<Vec<_>>>()?, answer)))
        };
        Ok(compilers.iter().enumerate().filter_map(share).collect())
    }
}
