//! The counters against an independent count: the same program, without counters, single-stepped.
//!
//! `stepping/stepper.unit` sets the trap flag before `main` and notes where each trap lands. Every
//! counted fact is then worked out again from those steps and the text of the instructions.

mod generator;

use crate::support::{file_trials, job, measure_to_exit, source, trial};
use asif_jit::Source;
use asif_jit::measurement::{FunctionFacts, ListedInstruction};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

const ARGUMENT: &str = "--run-without-counters";
/// `ASIF_STEPPING_SEEDS` asks for another number.
const SEEDS: u64 = 24;
const LEVELS: [&str; 3] = ["-O0", "-O2", "-O1 -ftrivial-auto-var-init=pattern"];

pub fn trials() -> Vec<Trial> {
    let seeds = std::env::var("ASIF_STEPPING_SEEDS").map_or(SEEDS, |it| it.parse().unwrap());
    let generated = |seed| trial(format!("stepping/generated/{seed}"), move || generated(seed));
    let mut trials = file_trials("stepping", "c", chosen);
    trials.extend((0..seeds).map(generated));
    trials
}

/// `asif_jit::run` needs a process of its own, so the test program starts itself again.
pub fn serve_if_asked() {
    let arguments: Vec<String> = std::env::args().collect();
    if let [_, argument, flags, sources] = &arguments[..]
        && argument == ARGUMENT
    {
        let mut sources: Vec<Source> = serde_json::from_str(sources).unwrap();
        sources.push(source("tests/stepping/stepper.unit".as_ref()));
        let mut job = job(sources, flags);
        job.limits.time = None;
        let ending = asif_jit::run(&job, |_| {}).unwrap_or_else(|error| panic!("{error}"));
        std::process::exit(ending.exit_code);
    }
}

fn chosen(path: &Path) {
    for level in ["-O0", "-O2"] {
        counts_agree(&[source(path)], level);
    }
}

fn generated(seed: u64) {
    let generator::Program { files: [one, other], inlines } = generator::generate(seed);
    let sources = [Source::new("one.c", one), Source::new("other.c", other)];
    let ticks = measure_to_exit(&job(sources.to_vec(), "-DTICKS")).stdout;
    for level in LEVELS {
        let functions = counts_agree(&sources, level);
        for line in ticks.lines().filter(|_| !inlines || level == "-O0") {
            let [name, number, ticks] = line.split(' ').collect::<Vec<_>>()[..] else { panic!() };
            let facts = functions[name].loops.get(number.parse::<usize>().unwrap());
            let counted = facts.map_or(0, |it| it.iterations);
            let is_deleted =
                level != "-O0" && facts.is_some_and(|it| it.iterations + it.stores == 0);
            assert!(counted.to_string() == ticks || is_deleted, "{line} at {level}: {counted}");
        }
    }
}

fn counts_agree(sources: &[Source], level: &str) -> BTreeMap<String, FunctionFacts> {
    let functions = measure_to_exit(&job(sources.to_vec(), level)).functions;
    let trace = Trace::of(sources, level, &functions);
    assert_eq!(functions["main"].calls, 1);
    for (name, facts) in &functions {
        let source = sources.iter().find(|it| it.name == facts.file).unwrap();
        assert_eq!(
            trace.facts(name, &functions, source),
            Counted::from(facts),
            "{name} at {level}"
        );
    }
    functions
}

/// The facts of one function that depend on the run.
#[derive(Debug, Default, PartialEq)]
struct Counted {
    executions: Vec<(String, u64)>,
    calls: u64,
    callees: BTreeMap<String, u64>,
    /// Loads and stores: in all, in each loop, and for each expression.
    traffic: [u64; 2],
    loops: Vec<[u64; 2]>,
    expressions: BTreeMap<String, [u64; 2]>,
    block_bytes: BTreeMap<String, u64>,
    auto_init_bytes: u64,
}

impl From<&FunctionFacts> for Counted {
    fn from(facts: &FunctionFacts) -> Counted {
        let mut expressions = BTreeMap::new();
        for it in facts.expressions.iter().filter(|it| it.loads + it.stores > 0) {
            add(expressions.entry(it.expression.clone()).or_default(), [it.loads, it.stores]);
        }
        Counted {
            executions: facts.listing.iter().map(|it| (it.text.clone(), it.executions)).collect(),
            calls: facts.calls,
            callees: facts.callees.clone(),
            traffic: [facts.loads, facts.stores],
            loops: facts.loops.iter().map(|it| [it.loads, it.stores]).collect(),
            expressions,
            block_bytes: facts.block_bytes.clone(),
            auto_init_bytes: facts.auto_init_bytes.unwrap(),
        }
    }
}

fn add(sum: &mut [u64; 2], more: [u64; 2]) {
    *sum = [sum[0] + more[0], sum[1] + more[1]];
}

/// What the stepper saw.
#[derive(Default)]
struct Trace {
    /// By function and offset: how often it was reached, and the sum of `%rdx` there.
    steps: BTreeMap<(String, usize), (u64, u64)>,
    /// The function that was entered, the function and the offset before that, and how often.
    entries: Vec<(String, String, usize, u64)>,
}

impl Trace {
    fn of(sources: &[Source], level: &str, functions: &BTreeMap<String, FunctionFacts>) -> Trace {
        let size = |facts: &FunctionFacts| {
            facts.listing.iter().map(|it| it.bytes.len() / 2).sum::<usize>()
        };
        let mut list: String =
            functions.iter().map(|(name, facts)| format!("EACH({name},{})", size(facts))).collect();
        // A call through a pointer does not show which of the library's functions it reaches.
        for facts in functions.values() {
            let is_shown = |name: &String| facts.instructions.iter().any(|it| it.ends_with(name));
            let unshown =
                facts.callees.keys().filter(|it| !functions.contains_key(*it) && !is_shown(it));
            list.extend(unshown.map(|name| format!("EACH({name},1)")));
        }
        let (flags, sources) =
            (format!("{level} -DFUNCTIONS={list}"), serde_json::to_string(sources));
        let mut stepper = Command::new(std::env::current_exe().unwrap());
        let output = stepper.args([ARGUMENT, &flags, &sources.unwrap()]).output().unwrap();
        let (report, mut trace) = (String::from_utf8(output.stderr).unwrap(), Trace::default());
        assert!(output.status.success(), "{report}");
        for line in report.lines() {
            let number = |word: &str| word.parse::<u64>().unwrap();
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["step", name, at, times, rdx] => {
                    trace
                        .steps
                        .insert((name.into(), number(at) as usize), (number(times), number(rdx)));
                }
                ["entry", name, from, at, times] => {
                    trace.entries.push((
                        name.into(),
                        from.into(),
                        number(at) as usize,
                        number(times),
                    ));
                }
                _ => panic!("{line}"),
            }
        }
        trace
    }

    fn facts(&self, name: &str, all: &BTreeMap<String, FunctionFacts>, source: &Source) -> Counted {
        let facts = &all[name];
        let mut counted = Counted { loops: vec![[0; 2]; facts.loops.len()], ..Counted::default() };
        let is_jump_back = |at| {
            let text = &by_offset(facts).find(|it| it.0 == at).unwrap().1.text;
            !text.starts_with("call") && *text != format!("jmp {name}")
        };
        for (entered, from, at, times) in self.entries.iter().filter(|it| it.3 > 0) {
            if from == name && entered == name && is_jump_back(*at) {
                continue;
            }
            counted.calls += if entered == name { *times } else { 0 };
            if from == name {
                *counted.callees.entry(entered.clone()).or_default() += times;
            }
        }
        for (offset, listed) in by_offset(facts) {
            let (times, rdx) = self.steps.get(&(name.into(), offset)).copied().unwrap_or_default();
            let text = listed.text.as_str();
            counted.executions.push((text.into(), times));
            let traffic = [reads(text), writes(text)].map(|does| times * u64::from(does));
            add(&mut counted.traffic, traffic);
            for &it in &listed.loops {
                add(&mut counted.loops[it as usize - 1], traffic);
            }
            if let Some(expression) = listed.expression.as_ref().filter(|_| traffic != [0; 2]) {
                add(counted.expressions.entry(expression.clone()).or_default(), traffic);
            }
            let callee = text.strip_prefix("call ").or(text.strip_prefix("jmp "));
            let is_library = |it: &&str| !it.starts_with(['.', '*']) && !all.contains_key(*it);
            let mut written = if writes(text) { times * width(text) } else { 0 };
            if let Some(callee) = callee.filter(is_library).filter(|_| times > 0) {
                *counted.callees.entry(callee.into()).or_default() += times;
                if ["memset", "memcpy", "memmove"].contains(&callee) {
                    *counted.block_bytes.entry(callee.into()).or_default() += rdx;
                    written = rdx;
                }
            }
            let line =
                listed.place.as_ref().and_then(|it| source.text.lines().nth(it.line as usize - 1));
            if line.is_some_and(|line| line.starts_with("unsigned fresh")) {
                counted.auto_init_bytes += written;
            }
        }
        counted
    }
}

fn by_offset(facts: &FunctionFacts) -> impl Iterator<Item = (usize, &ListedInstruction)> {
    facts.listing.iter().scan(0, |end, listed| {
        *end += listed.bytes.len() / 2;
        Some((*end - listed.bytes.len() / 2, listed))
    })
}

/// Of a store that fills a variable.
fn width(text: &str) -> u64 {
    match text.split(' ').next().unwrap() {
        "movups" | "movaps" => 16,
        "movq" => 8,
        "movl" => 4,
        "movw" => 2,
        _ => 1,
    }
}

// What an instruction does to memory is judged here from its text, and in asif from its bytes.

fn starts_with_any(text: &str, mnemonics: &[&str]) -> bool {
    mnemonics.iter().any(|mnemonic| text.starts_with(mnemonic))
}

fn touches_memory(text: &str) -> bool {
    (text.contains('(') && !text.contains("%st") || text.contains("%gs:"))
        && !text.starts_with("lea")
}

fn writes(text: &str) -> bool {
    let is_destination =
        text.ends_with(')') || text.rsplit(' ').next().unwrap().starts_with("%gs:");
    let only_reads = starts_with_any(text, &["cmp", "test", "div", "idiv", "mul", "fld", "fild"]);
    touches_memory(text) && (is_destination && !only_reads || text.starts_with("xchg"))
}

fn reads(text: &str) -> bool {
    touches_memory(text) && !(writes(text) && starts_with_any(text, &["mov", "fst", "fist"]))
}
