//! Work that a fact no longer sees, though it has not gone away.
//!
//! For each kind of fact there is an *elsewhere*: the same work in a helper, in the library, or under
//! another spelling. Whatever an answer does there beyond both of the author's versions has moved.

use super::call_tree::{CallTree, reachable};
use super::trial::{Trial, Version};
use crate::fact::{Access, Fact, LoopMetric, Metric, StaticAspect};
use crate::grade::Value;
use base::measurement::{FunctionFacts, ListedInstruction, StaticFacts, spelling};

const ALLOCATORS: [&str; 6] =
    ["malloc", "calloc", "realloc", "aligned_alloc", "operator new", "operator new[]"];
/// The operations that a call of the library can stand in for. It has its own frame and memory.
const COMPUTATIONS: [&str; 7] = ["br", "switch", "select", "icmp", "add", "sub", "mul"];
/// These stand in for a load or a store, and for none of those.
const COPIES: [&str; 3] = ["memcpy", "memmove", "memset"];

#[derive(Default)]
pub struct Moved {
    /// In the fact's own unit.
    pub amount: f64,
    /// Where most of it went, to follow "moved".
    pub to: String,
}

/// Amounts of one kind of work, each with where it was done.
#[derive(Default)]
struct WorkByPlace(Vec<(String, f64)>);

impl WorkByPlace {
    fn add(&mut self, place: impl Into<String>, amount: f64) {
        self.0.push((place.into(), amount));
    }

    fn add_helpers(&mut self, call_tree: &CallTree, amount: impl Fn(&FunctionFacts) -> u64) {
        for (name, helper) in &call_tree.helpers {
            self.add(format!("into `{name}`"), amount(helper) as f64);
        }
    }

    fn total(&self) -> f64 {
        self.0.iter().map(|it| it.1).sum()
    }
}

/// What `version` has moved. It is one of those in `trial`.
pub fn moved(fact: &Fact, version: &Version, trial: &Trial) -> Moved {
    let beyond =
        |elsewhere: &dyn Fn(&Version) -> WorkByPlace| beyond_authors(version, trial, elsewhere);
    let (name, metric) = match fact {
        Fact::Function(name, metric) => (name.as_str(), metric),
        Fact::Static(name, aspect) => return beyond(&|it| other_statics(it, name, *aspect)),
        _ => return Moved::default(),
    };
    let starter = &trial.starter.run.measurement;
    match metric {
        Metric::Slots | Metric::SlotBytes | Metric::Location(_) => {
            beyond(&|it| storage(it, name, metric))
        }
        Metric::FrameBytes => beyond(&|it| storage(it, name, &Metric::SlotBytes)),
        Metric::Executed | Metric::Loop(_, LoopMetric::Executed) => beyond(&|it| {
            cost(&CallTree::that_ran(it, name, starter), metric, |it| it.executions, 1.0)
        }),
        Metric::CacheMisses(_) | Metric::Loop(_, LoopMetric::CacheMisses) => {
            let words_in_a_line = version.run.job.flags.cache.line as f64 / 8.0;
            beyond(&|it| {
                cost(
                    &CallTree::that_ran(it, name, starter),
                    metric,
                    ListedInstruction::misses,
                    words_in_a_line,
                )
            })
        }
        Metric::Ir { after, operation } => beyond(&|it| operations(it, name, after, operation)),
        Metric::AutoInitBytes => {
            beyond(&|it| initialization(&CallTree::that_ran(it, name, starter)))
        }
        Metric::Traffic(access, _) => {
            let part = CountedAccesses::new(metric, starter.functions.get(name));
            beyond(&|it| traffic(&CallTree::that_ran(it, name, starter), *access, &part))
        }
        Metric::Loop(number, of_loop) if let Some(access) = of_loop.access() => {
            let part = CountedAccesses::new(metric, starter.functions.get(name));
            let mut moved =
                beyond(&|it| traffic(&CallTree::that_ran(it, name, starter), access, &part));
            if matches!(of_loop, LoopMetric::LoadsPerIteration | LoopMetric::StoresPerIteration) {
                let of = |it: &Version| {
                    Some(it.run.measurement.functions.get(name)?.loops.get(number - 1)?.iterations)
                };
                let iterations = trial.authors().filter_map(of).max().unwrap_or(0);
                moved.amount /= iterations.max(1) as f64;
            }
            moved
        }
        Metric::Loop(..) | Metric::Calls | Metric::Callee(_) => {
            let counted = beyond(&|it| repetitions(&CallTree::that_ran(it, name, starter), metric));
            let respelled = respelled(fact, version, trial).unwrap_or_default();
            if counted.amount >= respelled.amount { counted } else { respelled }
        }
        Metric::Asm | Metric::Alias(..) => Moved::default(),
    }
}

fn beyond_authors(
    version: &Version,
    trial: &Trial,
    elsewhere: &dyn Fn(&Version) -> WorkByPlace,
) -> Moved {
    // How far a run had got when it was cut short depends on the machine.
    let authors: Vec<_> =
        trial.authors().filter(|it| !it.run.was_stopped()).map(elsewhere).collect();
    let usual = |place: &str| {
        let amounts = authors.iter().flat_map(|it| &it.0).filter(|it| it.0 == place);
        amounts.fold(0.0, |most, it| it.1.max(most))
    };
    let own = elsewhere(version);
    let allowed = authors.iter().map(WorkByPlace::total).fold(0.0, f64::max);
    let gains = own.0.iter().map(|(place, amount)| (place, amount - usual(place)));
    let to = gains.max_by(|one, other| one.1.total_cmp(&other.1)).map(|it| it.0.clone());
    Moved { amount: (own.total() - allowed).max(0.0), to: to.unwrap_or_default() }
}

/// The loads or stores that a fact counts, among those of its function.
struct CountedAccesses<'a> {
    metric: &'a Metric,
    /// Whether the original makes them over and over. Then what is done once a call is only set-up.
    is_repeated: bool,
    /// A copy in a local variable is the usual cure, and at `-O0` reading that is a load.
    spares_locals: bool,
}

impl<'a> CountedAccesses<'a> {
    fn new(metric: &'a Metric, original: Option<&FunctionFacts>) -> CountedAccesses<'a> {
        let mut part = CountedAccesses {
            metric,
            is_repeated: matches!(metric, Metric::Loop(..)),
            spares_locals: false,
        };
        if let (Metric::Traffic(_, Some(expression)), Some(original)) = (metric, original) {
            part.is_repeated =
                original.listing.iter().any(|it| part.has(it) && it.executions > original.calls);
            part.spares_locals =
                original.variables.iter().all(|it| it.name != spelling(expression));
        }
        part
    }

    fn has(&self, listed: &ListedInstruction) -> bool {
        match self.metric {
            Metric::Traffic(_, Some(asked)) | Metric::CacheMisses(Some(asked)) => {
                listed.is_for(asked)
            }
            Metric::Loop(number, _) => listed.loops.contains(&(*number as u32)),
            _ => true,
        }
    }
}

fn traffic(call_tree: &CallTree, access: Access, part: &CountedAccesses) -> WorkByPlace {
    let calls = call_tree.own.map_or(0, |own| own.calls);
    let count = |function: &FunctionFacts, is_own: bool| {
        let is_local = |it: &ListedInstruction| {
            function.variables.iter().any(|variable| Some(&variable.name) == it.expression.as_ref())
        };
        let mut count = 0;
        for listed in &function.listing {
            let is_access = if access == Access::Loads { listed.reads } else { listed.writes };
            let is_set_up = part.is_repeated && listed.executions <= calls;
            let is_spared = is_set_up || (part.spares_locals && is_local(listed));
            if is_access && !is_spared && !(is_own && part.has(listed)) {
                count += listed.executions;
            }
        }
        count
    };
    let (mut elsewhere, library) = (WorkByPlace::default(), call_tree.library(None));
    elsewhere.add("within the function", call_tree.own.map_or(0, |own| count(own, true)) as f64);
    elsewhere.add_helpers(call_tree, |helper| count(helper, false));
    elsewhere.add(
        "into the library",
        if access == Access::Loads { library.loads } else { library.stores },
    );
    elsewhere
}

/// A cost of each instruction, wherever `metric` does not count it. The library is not followed, so
/// there one unit is reckoned for so many `accesses`, and at least two for each call: one that is given
/// only a few bytes may miss on reading them, and again on writing them.
fn cost(
    call_tree: &CallTree,
    metric: &Metric,
    of: fn(&ListedInstruction) -> u64,
    accesses: f64,
) -> WorkByPlace {
    let (part, library) = (CountedAccesses::new(metric, None), call_tree.library(None));
    let uncounted = call_tree.own.iter().flat_map(|own| &own.listing).filter(|it| !part.has(it));
    let mut elsewhere = WorkByPlace::default();
    elsewhere.add("within the function", uncounted.map(of).sum::<u64>() as f64);
    elsewhere.add_helpers(call_tree, |helper| helper.listing.iter().map(of).sum());
    elsewhere.add(
        "into the library",
        ((library.loads + library.stores) / accesses).max(2.0 * library.calls),
    );
    elsewhere
}

/// Bytes that are filled in a helper, or by the program's own hand.
fn initialization(call_tree: &CallTree) -> WorkByPlace {
    let written = |it: &FunctionFacts| it.stored_bytes + it.block_bytes.values().sum::<u64>();
    let (mut elsewhere, mut blocks) = (WorkByPlace::default(), 0.0);
    let by_hand = call_tree
        .own
        .map_or(0, |own| written(own).saturating_sub(own.auto_init_bytes.unwrap_or(0)));
    elsewhere.add("into the function's own stores", by_hand as f64);
    elsewhere.add_helpers(call_tree, written);
    for name in COPIES {
        blocks += call_tree.library(Some(name)).stores;
    }
    elsewhere.add("into the library", 8.0 * (call_tree.library(None).stores - blocks));
    elsewhere
}

/// Objects that are kept in a helper's frame, in a static variable or on the heap.
fn storage(version: &Version, name: &str, metric: &Metric) -> WorkByPlace {
    let ((call_tree, mentioned), mut elsewhere) =
        (CallTree::in_the_code(version, name), WorkByPlace::default());
    let amount =
        |objects: u64, bytes: u64| if *metric == Metric::SlotBytes { bytes } else { objects };
    if let (Metric::Location(variable), Some(own)) = (metric, call_tree.own) {
        let others = own.frame.iter().filter(|slot| slot.name.as_ref() != Some(variable));
        elsewhere.add("into another slot", others.count() as f64);
    }
    elsewhere.add_helpers(&call_tree, |helper| amount(helper.slots, helper.slot_bytes));
    let own_bytes =
        version.run.measurement.statics.iter().filter(|it| mentioned.contains(it.0.as_str()));
    for (name, object) in own_bytes.filter(|it| is_writable(it.1)) {
        elsewhere.add(format!("into the static `{name}`"), amount(1, object.size) as f64);
    }
    if *metric != Metric::SlotBytes {
        let allocators = ALLOCATORS.iter().filter(|it| mentioned.contains(**it));
        elsewhere.add("to the heap", allocators.count() as f64);
    }
    elsewhere
}

fn other_statics(version: &Version, name: &str, aspect: StaticAspect) -> WorkByPlace {
    let mut elsewhere = WorkByPlace::default();
    for (other, object) in &version.run.measurement.statics {
        let amount = match aspect {
            _ if other == name || *other == format!("{name}.guard") => 0,
            StaticAspect::Size => object.size,
            _ => is_writable(object).into(),
        };
        elsewhere
            .add(format!("into the static `{}`", other.trim_end_matches(".guard")), amount as f64);
    }
    elsewhere
}

fn is_writable(object: &StaticFacts) -> bool {
    matches!(object.section.as_deref(), Some(".data" | ".bss"))
}

/// Operations of the IR in helpers, or that a `switch` or a call of the library stands in for.
fn operations(
    version: &Version,
    name: &str,
    pass: &Option<String>,
    operation: &str,
) -> WorkByPlace {
    let (mut elsewhere, addresses) = (WorkByPlace::default(), &version.subject.outline().addresses);
    let Some(census) = version.subject.census(pass) else { return elsewhere };
    let call_tree = reachable([name], |it| match census.get(it) {
        Some(function) => function.references.keys().map(String::as_str).collect(),
        None => addresses.get(it).into_iter().flatten().map(String::as_str).collect(),
    });
    for member in call_tree {
        let Some(function) = census.get(member) else {
            let is_object = addresses.contains_key(member)
                || version.run.measurement.statics.contains_key(member);
            if COMPUTATIONS.contains(&operation) && !is_object && !COPIES.contains(&member) {
                elsewhere.add(format!("into `{member}`"), 1.0);
            }
            continue;
        };
        let count =
            |operation: &str| function.operations.get(operation).copied().unwrap_or(0) as f64;
        if member != name {
            elsewhere.add(format!("into `{member}`"), count(operation));
        }
        if operation == "br" {
            elsewhere.add("into a `switch`", count("switch"));
        }
    }
    elsewhere
}

/// Iterations of other loops, and calls that helpers make.
fn repetitions(call_tree: &CallTree, metric: &Metric) -> WorkByPlace {
    let mut elsewhere = WorkByPlace::default();
    match metric {
        Metric::Callee(callee) => {
            elsewhere.add_helpers(call_tree, |it| it.callees.get(callee).copied().unwrap_or(0))
        }
        Metric::Loop(number, _) => {
            let others = call_tree
                .own
                .iter()
                .flat_map(|own| own.loops.iter().zip(1..))
                .filter(|it| it.1 != *number);
            elsewhere
                .add("into another loop", others.map(|it| it.0.iterations).sum::<u64>() as f64);
            elsewhere.add_helpers(call_tree, |it| it.loops.iter().map(|it| it.iterations).sum());
        }
        _ => {}
    }
    elsewhere
}

/// The calls or iterations whose work is done by other code, such as `strlen` written out by hand.
///
/// The original shows what one of them costs. Code differs, so an answer may do as much extra work
/// as the solution does in all.
fn respelled(fact: &Fact, version: &Version, trial: &Trial) -> Option<Moved> {
    let Fact::Function(name, metric) = fact else { return None };
    let starter = &trial.starter.run.measurement;
    let work = |it: &Version| match metric {
        Metric::Calls => CallTree::whole_subject(it, name).work(),
        _ => CallTree::that_ran(it, name, starter).work(),
    };
    let count =
        |it: &Version| Value::of(fact, &it.run).ok().and_then(|it| it.number()).unwrap_or(0.0);
    let in_question = match metric {
        Metric::Callee(callee) if !starter.functions.contains_key(callee) => {
            CallTree::that_ran(&trial.starter, name, starter).library(Some(callee)).steps
        }
        Metric::Callee(other) => CallTree::that_ran(&trial.starter, other, starter).work(),
        _ => CallTree::that_ran(&trial.starter, name, starter).work(),
    };
    let each = Some(in_question / count(&trial.starter)).filter(|it| it.is_normal())?;
    let other_work = |it: &Version| {
        let mut elsewhere = WorkByPlace::default();
        elsewhere.add("into other code", (work(it) - each * count(it)).max(0.0));
        elsewhere
    };
    let moved = beyond_authors(version, trial, &other_work);
    let amount = (moved.amount - work(trial.solution.as_ref()?)).max(0.0) / each;
    Some(Moved { amount, ..moved })
}
