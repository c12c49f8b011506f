//! The facts that need the address of every access.

use super::cache::Cache;
use super::follow;
use crate::compile::Compilation;
use crate::executable::Executable;
use crate::facts::keys;
use base::Error;
use base::measurement::{CacheUse, FunctionFacts, Measurement};
use std::ops::ControlFlow;

/// Adds them to `measurement`, unless the run is too long to follow.
pub fn add(
    compilation: &Compilation,
    executable: &Executable,
    measurement: &mut Measurement,
) -> Result<(), Error> {
    let functions = &executable.program.functions;
    let mut uses: Vec<Vec<CacheUse>> =
        functions.iter().map(|it| vec![CacheUse::default(); it.insts.len()]).collect();
    let (mut cache, mut steps, mut deepest) = (Cache::new(compilation.job.flags.cache), 0, 0);
    follow(compilation, executable, |site, moment, stacks| {
        for access in site.accesses(moment) {
            uses[site.function][site.line].add(cache.misses(access.address, access.bytes));
        }
        (steps, deepest) = (steps + 1, stacks.deepest);
        if steps > Measurement::MOST_TRACED {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    if steps > Measurement::MOST_TRACED {
        return Ok(());
    }
    measurement.stack_bytes = Some(deepest);
    for (key, uses) in keys(executable.program, &compilation.sources).into_iter().zip(uses) {
        if let Some(function) = measurement.functions.get_mut(&key) {
            add_misses(function, uses);
        }
    }
    Ok(())
}

fn add_misses(function: &mut FunctionFacts, uses: Vec<CacheUse>) {
    function.cache_misses = Some(uses.iter().map(|it| it.misses).sum());
    for (listed, used) in function.listing.iter_mut().zip(uses) {
        listed.cache = Some(used).filter(|it| !it.first.is_empty());
    }
}
