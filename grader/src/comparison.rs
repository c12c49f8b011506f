//! Lays asif's facts beside those of production compilers.
//!
//! A peer has no source expressions, loops or passes to ask about. For a count over one expression or
//! one loop, the function's whole count is compared in its place, and is named as such.

use anyhow::Result;
use asif_jit::Job;
use asif_jit::measurement::Status;
use asif_jit::peers::{Observation, Observed, Peer};
use course::bench::Run;
use course::fact::{Access, Condition, Fact, Metric, StaticAspect};
use course::grade::{Judgement, Value, statics};
use course::question::{Comparison, Posed};
use serde::Serialize;
use std::collections::{BTreeSet, HashMap, hash_map::Entry};

const USUAL_PEERS: [&str; 2] = ["gcc", "clang"];

/// One fact, as each compiler has it. This is also JSON of `asif compare`.
#[derive(Serialize)]
pub struct ComparedFact {
    pub fact: String,
    pub asif: String,
    /// One for each peer, in order. `None` where that peer cannot tell.
    pub peers: Vec<Option<Reading>>,
}

#[derive(Serialize)]
pub struct Reading {
    pub value: String,
    pub agrees: bool,
}

impl ComparedFact {
    pub fn parts(&self) -> bool {
        self.peers.iter().flatten().any(|reading| !reading.agrees)
    }
}

/// The other compilers, and what they have already been asked.
pub struct Peers {
    pub found: Vec<Peer>,
    /// What is missing, and why, each said once.
    pub notes: BTreeSet<String>,
    /// By the job's JSON, and whether it was counted.
    seen: HashMap<(String, bool), Vec<Observation>>,
}

impl Peers {
    /// Those with these `names`, or without any the usual ones.
    pub fn find(names: &[String]) -> Peers {
        let names = if names.is_empty() { &USUAL_PEERS.map(String::from)[..] } else { names };
        let (mut found, mut notes) = (Vec::new(), BTreeSet::new());
        for name in names {
            match Peer::find(name) {
                Some(peer) => found.push(peer),
                None => drop(notes.insert(format!("`{name}` is not installed, so it is left out"))),
            }
        }
        Peers { found, notes, seen: HashMap::new() }
    }

    /// Has them build and run what asif has. `counting` is much slower.
    pub fn observe<'a>(&'a mut self, run: &'a Run, counting: bool) -> Result<PeerResults<'a>> {
        let job = Job { probes: Vec::new(), ..run.job.clone() };
        let observations = match self.seen.entry((serde_json::to_string(&job)?, counting)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let observations = self.found.iter().map(|peer| peer.observe(&job, counting));
                unknown.insert(observations.collect::<Result<_, _>>()?)
            }
        };
        for (peer, seen) in self.found.iter().zip(&*observations) {
            self.notes.extend(seen.notes.iter().map(|note| format!("{}: {note}", peer.name)));
        }
        Ok(PeerResults { run, observations })
    }
}

/// What the peers make of the program that asif has run.
pub struct PeerResults<'a> {
    run: &'a Run,
    observations: &'a [Observation],
}

impl PeerResults<'_> {
    /// Every fact that a peer can have, with the functions in source order.
    pub fn everything(&self) -> Vec<ComparedFact> {
        let Run { job, measurement } = self.run;
        let mut functions: Vec<_> = measurement.functions.iter().collect();
        let unit = |file: &str| job.sources.iter().position(|source| source.name == file);
        functions.sort_by_key(|(_, function)| (unit(&function.file), function.line));
        let mut facts = vec![Fact::Status, Fact::ExitCode, Fact::Stdout];
        for name in functions.into_iter().map(|it| it.0).chain(&measurement.removed_functions) {
            let theirs = self.observations.iter().filter_map(|seen| seen.functions.get(name));
            let ours = measurement.functions.get(name).map(|function| &function.callees);
            let callees = theirs.map(|function| &function.callees).chain(ours).flatten();
            let callees: BTreeSet<_> =
                callees.filter(|it| *it.1 > 0).map(|it| it.0.clone()).collect();
            let traffic = [Access::Loads, Access::Stores].map(|it| Metric::Traffic(it, None));
            let metrics = [Metric::Calls, Metric::Slots].into_iter().chain(traffic);
            let metrics =
                metrics.chain(callees.into_iter().map(Metric::Callee)).chain([Metric::Asm]);
            facts.extend(metrics.map(|metric| Fact::Function(name.clone(), metric)));
        }
        for name in measurement.statics.keys().filter(|name| !name.ends_with(".guard")) {
            facts.extend(
                [StaticAspect::Section, StaticAspect::Guard]
                    .map(|it| Fact::Static(name.clone(), it)),
            );
        }
        facts.iter().filter_map(|fact| self.line(fact)).collect()
    }

    /// `None` if asif itself has no value for the fact.
    fn line(&self, fact: &Fact) -> Option<ComparedFact> {
        let ours = Value::of(fact, self.run).ok()?;
        let reading = |seen| {
            let value = their_value(fact, seen)?;
            Some(Reading { agrees: ours.judge(&value) == Judgement::Correct, value })
        };
        let peers = self.observations.iter().map(reading).collect();
        Some(ComparedFact { fact: fact.to_string(), asif: ours.to_string(), peers })
    }

    /// The line for a fact or for what stands in for it. Under a `condition`, a peer agrees if the
    /// condition comes out the same.
    fn graded(&self, fact: &Fact, condition: Option<&Condition>) -> Option<ComparedFact> {
        if let Some(whole) = stand_in(fact) {
            let line = self.line(&whole)?;
            return Some(ComparedFact { fact: format!("{whole}, in place of {fact}"), ..line });
        }
        let mut line = self.line(fact)?;
        let Some(condition) = condition else { return Some(line) };
        let ours = Value::of(fact, self.run).ok()?;
        for reading in line.peers.iter_mut().flatten().filter(|_| ours.number().is_some()) {
            let theirs = Value::Count(reading.value.parse().ok()?);
            reading.agrees = theirs.meets(condition) == ours.meets(condition);
        }
        Some(line)
    }
}

/// The facts that a question is graded on.
pub fn of_question(posed: Posed, peers: &mut Peers) -> Result<Vec<ComparedFact>> {
    let mut lines = Vec::<ComparedFact>::new();
    for Comparison { job, build, facts } in posed.question.kind.comparisons(posed) {
        if facts.is_empty() {
            continue;
        }
        let run = posed.bench.run(job)?;
        let is_count = |fact: &Fact| matches!(fact, Fact::Function(..)) && fact.depends_on_run();
        let results = peers.observe(&run, facts.iter().any(|(fact, _)| is_count(fact)))?;
        for mut line in
            facts.iter().filter_map(|(fact, condition)| results.graded(fact, condition.as_ref()))
        {
            if let Some(flags) = &build {
                line.fact += &format!(" at {flags}");
            }
            match lines.iter_mut().find(|earlier| earlier.fact == line.fact) {
                Some(earlier) => {
                    for (earlier, later) in
                        earlier.peers.iter_mut().flatten().zip(line.peers.iter().flatten())
                    {
                        earlier.agrees &= later.agrees;
                    }
                }
                None => lines.push(line),
            }
        }
    }
    Ok(lines)
}

fn stand_in(fact: &Fact) -> Option<Fact> {
    let (name, access) = match fact {
        Fact::Function(name, Metric::Traffic(access, Some(_))) => (name, *access),
        Fact::Function(name, Metric::Loop(_, metric)) => (name, metric.access()?),
        _ => return None,
    };
    Some(Fact::Function(name.clone(), Metric::Traffic(access, None)))
}

/// Written as a learner would answer it.
fn their_value(fact: &Fact, seen: &Observation) -> Option<String> {
    let is_finished = matches!(seen.status, Status::Exited | Status::Signal);
    let (name, metric) = match fact {
        Fact::Status => return Some(seen.status.to_string()),
        Fact::ExitCode => return seen.exit_code.map(|code| code.to_string()),
        Fact::Stdout => return is_finished.then(|| Value::Stdout(seen.stdout.clone()).to_string()),
        Fact::Undefined | Fact::UndefinedLine => return None,
        Fact::Static(name, aspect) => {
            // gcc numbers the local statics of C, so one that is not found may yet be there.
            let value = statics::value(name, *aspect, &seen.statics).ok();
            return value.map(|value| value.to_string());
        }
        Fact::Function(name, metric) => (name, metric),
    };
    let deleted = Observed::default();
    let function = seen.functions.get(name).or(seen.is_counted.then_some(&deleted))?;
    let count = match metric {
        Metric::Asm if function.instructions.is_empty() => return Some("(deleted)".into()),
        Metric::Asm => {
            let lines = function.instructions.iter().map(|(label, text)| match label {
                Some(label) => format!("{label}:\n{text}"),
                None => text.clone(),
            });
            return Some(lines.collect::<Vec<_>>().join("\n"));
        }
        Metric::Slots => return function.slots.map(|slots| slots.to_string()),
        Metric::Calls => function.calls,
        Metric::Callee(callee) => function.callees.get(callee).copied().unwrap_or(0),
        Metric::Traffic(Access::Loads, None) => function.loads,
        Metric::Traffic(Access::Stores, None) => function.stores,
        _ => return None,
    };
    seen.is_counted.then(|| count.to_string())
}
