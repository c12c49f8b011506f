//! Optimizes each unit once. Grading an answer builds it with two drivers, and the next answer has the same two.

use base::diagnostic::Result;
use base::source::SourceMap;
use base::{Flags, Includes, Job};
use ir::Module;
use std::cell::RefCell;
use uluru::LRUCache;

const MOST_KEPT: usize = 32;
const MOST_KEPT_VALUES: usize = 2000;

struct Optimization {
    flags: Flags,
    before: Module,
    after: Module,
}

thread_local! {
    static KEPT: RefCell<Box<LRUCache<Optimization, MOST_KEPT>>> = RefCell::default();
}

/// Whether the optimizer's result follows from a unit and the flags alone, and is likely to be wanted
/// again. A job that reads files is a command's only one.
pub fn is_worth_keeping(Job { flags, includes, .. }: &Job, module: &Module) -> bool {
    let values: usize = module.functions.iter().map(ir::Function::value_count).sum();
    matches!(includes, Includes::Only(_))
        && values <= MOST_KEPT_VALUES
        && flags.passed_remarks.is_empty()
        && flags.missed_remarks.is_empty()
        && flags.plugins.is_empty()
        && flags.step_limit.is_none()
}

pub fn optimize_once(module: &mut Module, flags: &Flags, sources: &SourceMap) -> Result<()> {
    let is_the_same = |it: &Optimization| it.flags == *flags && it.before == *module;
    if let Some(after) =
        KEPT.with_borrow_mut(|kept| kept.find(is_the_same).map(|it| it.after.clone()))
    {
        *module = after;
        return Ok(());
    }
    let before = module.clone();
    opt::passes::optimize(module, flags, &[], sources, &mut |_| {})?;
    let optimization = Optimization { flags: flags.clone(), before, after: module.clone() };
    KEPT.with_borrow_mut(|kept| kept.insert(optimization));
    Ok(())
}
