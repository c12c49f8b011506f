//! Asks the installed gcc and clang for asif's facts, and lays their answers beside its own.

use anyhow::Result;
use asif_jit::Job;
use asif_jit::measurement::{FunctionFacts, Status};
use asif_jit::peers::{Direction, Observation, Observed, Peer, Sanitized, Wanted};
use base::PassId;
use course::bench::Run;
use course::fact::{Access, Condition, Fact, LayoutAspect, LoopMetric, Metric, StaticAspect};
use course::format::lot;
use course::grade::{Value, statics};
use course::memo::Memo;
use course::peers::Reading;
use serde::Serialize;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

const USUAL_PEERS: [&str; 2] = ["gcc", "clang"];
const MOST_REMEMBERED: usize = 64;

/// One fact, as each compiler has it. This is also JSON of `asif compare`.
#[derive(Serialize)]
pub struct ComparedFact {
    pub fact: String,
    pub asif: String,
    /// One for each peer, in order. `None` where that peer cannot tell.
    pub peers: Vec<Option<Reading>>,
}

impl ComparedFact {
    /// `None` if asif itself has no value for the fact.
    pub fn new(
        fact: &Fact,
        condition: Option<&Condition>,
        run: &Run,
        theirs: impl Iterator<Item = Option<String>>,
    ) -> Option<ComparedFact> {
        let ours = Value::of(fact, run).ok()?;
        let peers = theirs.map(|value| Some(Reading::new(&ours, value?, condition))).collect();
        Some(ComparedFact { fact: fact.to_string(), asif: ours.to_string(), peers })
    }

    pub fn parts(&self) -> bool {
        self.peers.iter().flatten().any(|reading| !reading.agrees)
    }
}

/// The other compilers, and what they have already been asked.
pub struct Peers {
    pub found: Vec<Peer>,
    notes: Mutex<BTreeSet<String>>,
    seen: Mutex<HashMap<Wanted, Arc<Memo<Vec<Observation>>>>>,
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
        Peers { found, notes: Mutex::new(notes), seen: Mutex::default() }
    }

    /// What is missing, and why, each said once.
    pub fn notes(&self) -> BTreeSet<String> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Has each of them build what asif has, and do no more than these facts need.
    pub fn observe<'a>(
        &self,
        run: &Run,
        facts: impl Iterator<Item = &'a Fact>,
    ) -> Result<Arc<Vec<Observation>>> {
        let (mut wanted, mut job) =
            (Wanted::default(), Job { probes: Vec::new(), ..run.job.clone() });
        for fact in facts {
            if let Some((name, size)) =
                gauge(fact).filter(|it| !job.sources[0].text.contains(&it.0))
            {
                job.sources[0].text += &format!("\nchar {name}[{size} + 1] = {{1}};\n");
            }
            wanted.behaviour |= fact.depends_on_run();
            match fact {
                Fact::Undefined | Fact::UndefinedLine => wanted.undefined = true,
                Fact::Function(_, Metric::AutoInitBytes) => wanted.auto_init_bytes = true,
                Fact::Function(_, metric) if counts_phis(metric) => wanted.phis = true,
                Fact::Function(..) => wanted.counts |= fact.depends_on_run(),
                _ => {}
            }
        }
        let mut memos = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let memo =
            memos.entry(wanted).or_insert_with(|| Arc::new(Memo::new(MOST_REMEMBERED))).clone();
        drop(memos);
        let observations = memo.recall_or(job, |job| {
            Ok(self
                .found
                .iter()
                .map(|peer| peer.observe(&job, wanted))
                .collect::<Result<Vec<_>, _>>()?)
        })?;
        let mut notes = self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        for (peer, seen) in self.found.iter().zip(&*observations) {
            notes.extend(seen.notes.iter().map(|note| format!("{}: {note}", peer.name)));
        }
        Ok(observations)
    }

    /// Every fact that a peer can have, with the functions in source order.
    pub fn everything(&self, run: &Run) -> Result<Vec<ComparedFact>> {
        let Run { job, measurement } = run;
        let was_run = measurement.status != Status::NotRun;
        let asked = [Fact::Function(String::new(), Metric::Calls)];
        let observations = self.observe(run, asked.iter().filter(|_| was_run))?;
        let mut functions: Vec<_> = measurement.functions.iter().collect();
        let unit = |file: &str| job.sources.iter().position(|source| source.name == file);
        functions.sort_by_key(|(_, function)| (unit(&function.file), function.line));
        let mut facts =
            if was_run { vec![Fact::Status, Fact::ExitCode, Fact::Stdout] } else { Vec::new() };
        for name in functions.into_iter().map(|it| it.0).chain(&measurement.removed_functions) {
            let theirs = observations.iter().filter_map(|seen| seen.functions.get(name));
            let ours = measurement.functions.get(name);
            let callees = theirs
                .map(|function| &function.callees)
                .chain(ours.map(|it| &it.callees))
                .flatten();
            let callees: BTreeSet<_> =
                callees.filter(|it| *it.1 > 0).map(|it| it.0.clone()).collect();
            let traffic = [Access::Loads, Access::Stores].map(|it| Metric::Traffic(it, None));
            let loops = (1..=ours.map_or(0, |it| it.loops.len())).flat_map(|it| {
                [LoopMetric::Loads, LoopMetric::Stores].map(|metric| Metric::Loop(it, metric))
            });
            let metrics = [Metric::Calls, Metric::Slots].into_iter().chain(traffic).chain(loops);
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
        let line = |fact| {
            ComparedFact::new(
                fact,
                None,
                run,
                observations.iter().map(|seen| their_value(fact, seen, run)),
            )
        };
        Ok(facts.iter().filter_map(line).collect())
    }
}

/// A peer tells a size or an offset by making an array one byte longer. This gives the array's name, and
/// the expression.
fn gauge(fact: &Fact) -> Option<(String, String)> {
    let expression = match fact {
        Fact::Layout(of, LayoutAspect::Size) => format!("sizeof({of})"),
        Fact::Layout(of, LayoutAspect::Offset(member)) => {
            format!("__builtin_offsetof({of}, {member})")
        }
        _ => return None,
    };
    Some((format!("asif_gauge_{:x}", lot(&expression)), expression))
}

/// Written as a learner would answer it.
pub fn their_value(fact: &Fact, seen: &Observation, ours: &Run) -> Option<String> {
    let is_finished = matches!(seen.status, Status::Exited | Status::Signal);
    match fact {
        Fact::Status => Some(seen.status.to_string()),
        Fact::StackBytes => None,
        Fact::Layout(..) => Some((seen.statics.get(&gauge(fact)?.0)?.size - 1).to_string()),
        Fact::ExitCode => seen.exit_code.map(|code| code.to_string()),
        Fact::Stdout => is_finished.then(|| Value::Stdout(seen.stdout.clone()).to_string()),
        Fact::Undefined | Fact::UndefinedLine => match (seen.sanitized?, fact) {
            (Sanitized::Found(kind, _), Fact::Undefined) => Some(kind.to_string()),
            (Sanitized::Found(_, line), _) => Some(line?.to_string()),
            (Sanitized::Silent, _) => {
                Some(Value::of(fact, ours).ok()?.to_string()).filter(|it| it == "none")
            }
        },
        // gcc numbers the local statics of C, so one that is not found may yet be there.
        Fact::Static(name, aspect) => {
            Some(statics::value(name, *aspect, &seen.statics).ok()?.to_string())
        }
        Fact::Function(name, Metric::AutoInitBytes) => {
            Some(seen.auto_init_bytes.as_ref()?.get(name).copied().unwrap_or(Some(0))?.to_string())
        }
        Fact::Function(name, metric) if fact.depends_on_run() => {
            let deleted = Observed::default();
            let function =
                Some(seen.functions.get(name).unwrap_or(&deleted)).filter(|_| seen.is_counted)?;
            counted(metric, function, ours.measurement.functions.get(name), &ours.job)
        }
        Fact::Function(name, metric) => of_code(metric, seen.functions.get(name)?),
    }
}

/// The one count of asif's IR that gcc's has a twin for.
fn counts_phis(metric: &Metric) -> bool {
    matches!(metric, Metric::Ir { after: Some(pass), operation } if pass.parse() == Ok(PassId::Mem2Reg) && operation == "phi")
}

fn of_code(metric: &Metric, function: &Observed) -> Option<String> {
    let variables = || Some(function.variables.as_ref()?.iter());
    Some(match metric {
        Metric::Asm => listing(function),
        Metric::Slots => function.slots?.to_string(),
        Metric::SlotBytes => {
            // A slot that holds no variable has no size in the debug information.
            let sizes: Vec<u64> = variables()?.filter_map(|it| it.slot_bytes).collect();
            (function.slots? == sizes.len() as u64).then(|| sizes.iter().sum::<u64>())?.to_string()
        }
        _ if counts_phis(metric) => function.phis?.to_string(),
        Metric::Location(name) => {
            variables()?.find(|it| it.name == *name && !it.is_inlined)?.location?.to_string()
        }
        _ => return None,
    })
}

fn counted(
    metric: &Metric,
    function: &Observed,
    ours: Option<&FunctionFacts>,
    job: &Job,
) -> Option<String> {
    let count = match metric {
        Metric::Calls => function.calls,
        Metric::Executed => function.instructions_executed(),
        Metric::Callee(callee) => function.callees.get(callee).copied().unwrap_or(0),
        Metric::Traffic(Access::Loads, None) => function.loads,
        Metric::Traffic(Access::Stores, None) => function.stores,
        Metric::Traffic(access, Some(expression)) => {
            let direction =
                if *access == Access::Loads { Direction::Load } else { Direction::Store };
            function.of_expression(ours?, &job.sources, expression, direction)?
        }
        Metric::Loop(number, metric) => {
            return Some(
                Value::of_loop(&function.in_loop(ours?, number - 1)?, *metric)?.to_string(),
            );
        }
        _ => return None,
    };
    Some(count.to_string())
}

pub fn listing(function: &Observed) -> String {
    let lines = function.instructions.iter().map(|(label, text)| match label {
        Some(label) => format!("{label}:\n{text}"),
        None => text.clone(),
    });
    lines.collect::<Vec<_>>().join("\n")
}
