//! A function together with all that works for it: its helpers, and the C library.

use super::trial::Version;
use base::measurement::{FunctionFacts, Measurement};
use std::collections::{BTreeMap, BTreeSet};

/// The library moves a block this many bytes at a time.
const WORD: u64 = 8;

pub struct CallTree<'v> {
    version: &'v Version<'v>,
    /// `None` if the optimizer deleted it.
    pub own: Option<&'v FunctionFacts>,
    pub helpers: BTreeMap<&'v str, &'v FunctionFacts>,
}

/// What the library did.
#[derive(Clone, Copy, Default)]
pub struct LibraryWork {
    pub calls: f64,
    pub loads: f64,
    pub stores: f64,
    pub steps: f64,
}

impl<'v> CallTree<'v> {
    /// With the functions that `name` called at any remove, and any new one that ran without being
    /// called by the program: a thread, a constructor, a callback.
    pub fn that_ran(version: &'v Version, name: &str, starter: &Measurement) -> CallTree<'v> {
        let functions = &version.run.measurement.functions;
        let called = |name: &str| functions.values().filter_map(|it| it.callees.get(name)).sum();
        let is_root = |(key, function): &(&String, &FunctionFacts)| {
            *key == name
                || (!starter.functions.contains_key(*key) && function.calls > called(bare(key)))
        };
        let roots = functions.iter().filter(is_root).map(|it| it.0.as_str());
        let members = reachable(roots, |key| {
            let caller = &functions[key];
            caller.callees.keys().filter_map(|callee| resolve(functions, caller, callee)).collect()
        });
        CallTree::of(version, name, members)
    }

    /// With the functions that its code can reach, whether or not they ran. Also gives every other
    /// name that they mention.
    pub fn in_the_code(version: &'v Version, name: &'v str) -> (CallTree<'v>, BTreeSet<&'v str>) {
        let (functions, outline) = (&version.run.measurement.functions, version.subject.outline());
        let (subject, driver) =
            (&version.run.job.sources[0].name, &version.run.job.sources[1].name);
        let names = reachable([name], |key| match functions.get(key) {
            Some(function) if function.file == *driver && function.file != *subject => Vec::new(),
            Some(function) => {
                let named = function.references.iter();
                named.map(|it| resolve(functions, function, it).unwrap_or(it)).collect()
            }
            None => outline.addresses.get(key).into_iter().flatten().map(String::as_str).collect(),
        });
        let (members, others) = names.into_iter().partition(|it| functions.contains_key(*it));
        (CallTree::of(version, name, members), others)
    }

    /// With every other function of the subject.
    pub fn whole_subject(version: &'v Version, name: &str) -> CallTree<'v> {
        let (functions, subject) = (&version.run.measurement.functions, version.subject.source());
        let members = functions.iter().filter(|it| it.1.file == subject.name);
        CallTree::of(version, name, members.map(|it| it.0.as_str()).collect())
    }

    fn of(version: &'v Version, name: &str, mut members: BTreeSet<&'v str>) -> CallTree<'v> {
        let functions = &version.run.measurement.functions;
        members.remove(name);
        let helpers = members.into_iter().map(|key| (key, &functions[key])).collect();
        CallTree { version, own: functions.get(name), helpers }
    }

    pub fn members(&self) -> impl Iterator<Item = &'v FunctionFacts> + use<'v, '_> {
        self.own.into_iter().chain(self.helpers.values().copied())
    }

    /// The work of the calls that the machine code made, to one library function or to any. A block
    /// function's is known from its lengths, and any other's from its mean on the abstract machine.
    pub fn library(&self, only: Option<&str>) -> LibraryWork {
        let (functions, mut work) =
            (&self.version.run.measurement.functions, LibraryWork::default());
        for caller in self.members() {
            for (callee, &calls) in &caller.callees {
                if resolve(functions, caller, callee).is_some()
                    || only.is_some_and(|it| it != callee)
                {
                    continue;
                }
                work.calls += calls as f64;
                work.steps += calls as f64;
                if let Some(bytes) = caller.block_bytes.get(callee) {
                    let words = bytes.div_ceil(WORD).max(calls.min(*bytes)) as f64;
                    work.loads += if callee == "memset" { 0.0 } else { words };
                    work.stores += words;
                    work.steps += words;
                    continue;
                }
                let audited = self.version.checked.iter().flat_map(|it| &it.calls);
                let audited: Vec<_> = audited.filter(|it| it.callee == *callee).collect();
                let share =
                    calls as f64 / audited.iter().map(|it| it.count).sum::<u64>().max(1) as f64;
                for it in audited {
                    work.loads += share * it.loads as f64;
                    work.stores += share * it.stores as f64;
                    work.steps += share * it.steps as f64;
                }
            }
        }
        work
    }

    /// All that it did: its instructions, and the library's steps.
    pub fn work(&self) -> f64 {
        let instructions = self.members().flat_map(|it| &it.listing).map(|it| it.executions);
        instructions.sum::<u64>() as f64 + self.library(None).steps
    }
}

/// The key of the function that `caller` means by `name`, unless that is the library's.
fn resolve<'v>(
    functions: &'v BTreeMap<String, FunctionFacts>,
    caller: &FunctionFacts,
    name: &str,
) -> Option<&'v str> {
    let own = functions.get_key_value(&format!("{name}@{}", caller.file));
    own.or_else(|| functions.get_key_value(name)).map(|it| it.0.as_str())
}

/// A function's name, without the file that tells it from a namesake.
fn bare(key: &str) -> &str {
    key.split('@').next().unwrap_or(key)
}

/// `roots`, and all that `next` leads to from them.
pub fn reachable<'v>(
    roots: impl IntoIterator<Item = &'v str>,
    next: impl Fn(&str) -> Vec<&'v str>,
) -> BTreeSet<&'v str> {
    let (mut pending, mut found): (Vec<_>, _) = (roots.into_iter().collect(), BTreeSet::new());
    while let Some(name) = pending.pop() {
        if found.insert(name) {
            pending.extend(next(name));
        }
    }
    found
}
