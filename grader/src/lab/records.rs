//! Making an exercise's record of gcc and clang, and holding it against the exercise.

use super::Lab;
use crate::comparison::{ComparedFact, Peers, listing, their_value};
use anyhow::Result;
use base::job::Language;
use course::bench::Bench;
use course::content::quiz::split_name;
use course::content::{Course, Exercise, Quiz};
use course::format::Fault;
use course::peers::record::{self, Readings, Record};
use course::question::{Comparison, Posed, Variant, listed_functions};

/// How many variants of one exercise a record holds.
const MOST_RECORDED: usize = 256;

fn recorded_variants(exercise: &Exercise) -> Result<Vec<Variant>, Fault> {
    let draws = exercise.parameters.sample(exercise.id(), MOST_RECORDED);
    draws.into_iter().map(|draw| exercise.instantiate(draw)).collect()
}

/// Those that have a fact to compare, in a language that other compilers read.
fn comparisons(posed: Posed) -> impl Iterator<Item = Comparison> {
    let has_ir =
        |it: &Comparison| it.job.sources.iter().any(|source| source.language() == Language::Ir);
    posed
        .question
        .kind
        .comparisons(posed)
        .into_iter()
        .filter(move |it| !it.facts.is_empty() && !has_ir(it))
}

impl Lab {
    /// Asks the peers about every variant, or else only about the one that the static book shows.
    pub fn record(&self, exercise: &Exercise, peers: &Peers, is_whole: bool) -> Result<Record> {
        // A peer may have been asked for by a path, which means nothing to a learner.
        let name = |peer: &asif_jit::peers::Peer| {
            format!("{} {}", if peer.is_clang { "clang" } else { "gcc" }, peer.version)
        };
        let mut record =
            Record { compilers: peers.found.iter().map(name).collect(), ..Record::default() };
        let others = if is_whole { recorded_variants(exercise)? } else { Vec::new() };
        for variant in others.iter().chain([&exercise.variant(0)?]) {
            for posed in variant.questions.iter().map(|question| self.pose(variant, question)) {
                for comparison in comparisons(posed) {
                    self.add_build(
                        &mut record,
                        posed.fingerprint(&comparison),
                        &comparison,
                        peers,
                    )?;
                }
            }
        }
        Ok(record)
    }

    fn add_build(
        &self,
        record: &mut Record,
        fingerprint: String,
        comparison: &Comparison,
        peers: &Peers,
    ) -> Result<()> {
        let (run, facts) =
            (self.run(comparison.job.clone())?, comparison.facts.iter().map(|it| &it.0));
        let mut all = record
            .builds
            .remove(&fingerprint)
            .unwrap_or_else(|| vec![Readings::default(); peers.found.len()]);
        for (readings, seen) in all.iter_mut().zip(&*peers.observe(&run, facts.clone())?) {
            readings.facts.extend(
                facts.clone().map(|fact| (fact.to_string(), their_value(fact, seen, &run))),
            );
            for name in listed_functions(comparison, &run) {
                let place =
                    seen.functions.get(name).map(|function| record.add_listing(listing(function)));
                readings.code.extend(place.map(|it| (name.to_owned(), it)));
            }
        }
        record.builds.insert(fingerprint, all);
        Ok(())
    }

    /// The graded facts of the variant that the static book shows, as `record` has them.
    pub fn compared(&self, exercise: &Exercise, record: &Record) -> Result<Vec<ComparedFact>> {
        let (variant, mut lines) = (exercise.variant(0)?, Vec::<ComparedFact>::new());
        for posed in variant.questions.iter().map(|question| self.pose(&variant, question)) {
            for comparison in comparisons(posed) {
                let (run, peers) = (
                    self.run(comparison.job.clone())?,
                    &record.builds[&posed.fingerprint(&comparison)],
                );
                let at = comparison
                    .build
                    .as_ref()
                    .map(|flags| format!(" at {flags}"))
                    .unwrap_or_default();
                for (fact, condition) in &comparison.facts {
                    let theirs = peers.iter().map(|it| it.facts.get(&fact.to_string())?.clone());
                    let Some(mut line) = ComparedFact::new(fact, condition.as_ref(), &run, theirs)
                    else {
                        continue;
                    };
                    line.fact = format!("{}: {fact}{at}", posed.question.id);
                    let Some(earlier) = lines.iter_mut().find(|earlier| earlier.fact == line.fact)
                    else {
                        lines.push(line);
                        continue;
                    };
                    let both = earlier.peers.iter_mut().flatten().zip(line.peers.iter().flatten());
                    both.for_each(|(earlier, later)| earlier.agrees &= later.agrees);
                }
            }
        }
        Ok(lines)
    }

    /// A record must speak of the exercise as it is now. To have none is no fault.
    pub fn check_record(&self, course: &Course, exercise: &Exercise) -> Option<Fault> {
        let variants = recorded_variants(exercise).ok()?;
        let fault = |problem: &str| {
            let cure =
                format!("`asif lab check {} --compare --record` writes it afresh", exercise.id());
            Some(Fault::of(
                &course.shown_path(&exercise.path_of(record::FILE)),
                &format!("{problem}; {cure}"),
            ))
        };
        if let Err(why) = variants[0].record.as_ref()?.read() {
            return fault(why);
        }
        for variant in &variants {
            for posed in variant.questions.iter().map(|question| self.pose(variant, question)) {
                let is_recorded = |comparison: Comparison| {
                    let has_all = |it: &Readings| {
                        comparison
                            .facts
                            .iter()
                            .all(|fact| it.facts.contains_key(&fact.0.to_string()))
                    };
                    posed.recorded(&comparison).is_some_and(|(_, peers)| peers.iter().all(has_all))
                };
                if !comparisons(posed).all(is_recorded) {
                    return fault(&format!(
                        "this record no longer matches question `{}`",
                        posed.question.id
                    ));
                }
            }
        }
        None
    }

    /// What the author should know about answers to a quiz that are true of another compiler.
    pub fn notes_on_peers(&self, course: &Course, quiz: &Quiz) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        for name in quiz.questions().filter(|name| !quiz.dropped.contains(*name)) {
            let exercise = course.any_exercise(split_name(name).0)?;
            let (mut dissenters, mut is_recorded) =
                (Vec::new(), exercise.parameters.combinations() <= MOST_RECORDED);
            for variant in &recorded_variants(exercise)? {
                let posed = self.pose(variant, variant.question(split_name(name).1)?);
                is_recorded &= posed.question.is_task()
                    || comparisons(posed).all(|it| posed.recorded(&it).is_some());
                if dissenters.is_empty() && !quiz.accept_real_compilers {
                    dissenters = posed.dissenters()?.into_iter().map(str::to_owned).collect();
                }
            }
            if !dissenters.is_empty() {
                let peers = dissenters.join(" and ");
                notes.push(format!("`{name}` would take points for an answer that is true of {peers}; `accept_real_compilers = true` gives them"));
            } else if quiz.accept_real_compilers && !is_recorded {
                notes.push(format!("`{name}` has variants with no record of other compilers, so there only asif's answer counts"));
            }
        }
        Ok(notes)
    }
}
