//! `-fprofile-use`: how often the code at each place in the source ran.

use super::{FunctionProfile, Profile, RETRAIN};
use crate::passes::RemarkRecord;
use base::Host;
use base::diagnostic::{Diagnostic, Result};
use base::flags::Threshold;
use base::job::{Includes, Job};
use base::source::{SourceMap, Span};
use ir::{Function, Module, Origin};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::path::Path;

/// With an automatic threshold, hot code is the least that accounts for this much of the run.
const HOT_PERCENT: u128 = 99;

pub struct Hotness {
    /// How often the code at a span ran, and how often its function was entered.
    counts: FxHashMap<Span, (u64, u64)>,
    threshold: u64,
}

impl Hotness {
    /// Matches the job's profile, if it names one, to unoptimized `modules`.
    pub fn load(
        job: &Job,
        host: &dyn Host,
        modules: &[Module],
        sources: &SourceMap,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Hotness>> {
        let Some(path) = &job.flags.profile_use else {
            let message = "-fdiagnostics-hotness-threshold needs a profile, from -fprofile-use";
            return job
                .flags
                .hotness_threshold
                .map_or(Ok(None), |_| Err(Diagnostic::error(None, message)));
        };
        let profile = Profile::parse(path, &read(path, &job.includes, host)?)?;
        let threshold = match job.flags.hotness_threshold {
            None => 0,
            Some(Threshold::AtLeast(count)) => count,
            Some(Threshold::Auto) => least_hot_count(&profile),
        };
        let mut hotness = Hotness { counts: FxHashMap::default(), threshold };
        let trained: FxHashMap<_, _> =
            profile.functions.iter().map(|one| ((&one.file, &one.name), one)).collect();
        let mut edited = FxHashSet::default();
        for module in modules {
            for (function, now) in
                module.functions.iter().zip(FunctionProfile::blank(module, sources))
            {
                let stale =
                    |what: String| format!("the profile `{}` is stale: {what}", path.display());
                let Some(then) =
                    trained.get(&(&now.file, &now.name)).filter(|then| then.shape == now.shape)
                else {
                    let what = format!("`{}` is new, or its control flow has changed", now.name);
                    return Err(Diagnostic::error(function.span, stale(what)).help(RETRAIN));
                };
                if then.text != now.text && edited.insert(function.span.file) {
                    let what = format!(
                        "`{}` was edited after the training run, so counts may be off",
                        now.file
                    );
                    warnings.push(*Diagnostic::warning(None, stale(what)).help(RETRAIN));
                }
                hotness.add(function, &then.counts);
            }
        }
        Ok(Some(hotness))
    }

    /// Drops the remarks about cold code, and puts the hottest first.
    pub fn rank(&self, remarks: &mut Vec<RemarkRecord>) {
        for record in remarks.iter_mut() {
            record.remark.hotness = Some(self.of(&record.origin));
        }
        remarks.retain(|record| record.remark.hotness >= Some(self.threshold));
        remarks.sort_by_key(|record| Reverse(record.remark.hotness));
    }

    fn add(&mut self, function: &Function, counts: &[u64]) {
        for (block, &count) in function.blocks().zip(counts) {
            let spans =
                function.instructions(block).map(|instruction| function[instruction].origin.span);
            for span in spans.chain((block == function.entry()).then_some(function.span)) {
                let known = self.counts.entry(span).or_insert((0, counts[0]));
                known.0 = known.0.max(count);
            }
        }
    }

    /// An inlined copy gets the share of its function's runs that came from its call.
    fn of(&self, origin: &Origin) -> u64 {
        let (count, entries) = self.counts.get(&origin.span).copied().unwrap_or_default();
        let Some(site) = &origin.inlined else { return count };
        (u128::from(count) * u128::from(self.of(&site.call)) / u128::from(entries.max(1))) as u64
    }
}

fn read(path: &Path, includes: &Includes, host: &dyn Host) -> Result<String> {
    let text = match includes {
        Includes::FileSystem => host
            .read(path, u64::MAX)
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
            .map_err(|cause| cause.to_string()),
        Includes::Only(files) => {
            let given = files.iter().find(|file| Path::new(&file.name) == path);
            given
                .map(|file| file.text.clone())
                .ok_or("it is not among this program's files".to_owned())
        }
    };
    text.map_err(|cause| {
        Diagnostic::error(None, format!("cannot read the profile `{}`: {cause}", path.display()))
            .help("a run with -fprofile-generate writes one")
    })
}

fn least_hot_count(profile: &Profile) -> u64 {
    let mut counts: Vec<u64> =
        profile.functions.iter().flat_map(|function| &function.counts).copied().collect();
    counts.sort_unstable();
    let total: u128 = counts.iter().copied().map(u128::from).sum();
    let mut covered = 0;
    let completes = |&count: &u64| {
        covered += u128::from(count);
        covered * 100 >= total * HOT_PERCENT
    };
    counts.into_iter().rev().find(completes).unwrap_or(0)
}
