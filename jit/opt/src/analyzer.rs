//! `-fanalyzer`: warnings about code that the optimizer is entitled to delete.
//!
//! It optimizes a copy of the unit at -O2 and reads the remarks, so it says the same at every
//! level, and warns of exactly what -O2 would do.

use crate::analysis::Builtin;
use crate::passes::{self, RemarkRecord};
use base::PassId;
use base::diagnostic::{Diagnostic, Result};
use base::flags::{Flags, Level};
use base::measurement::Licence;
use base::source::{SourceMap, Span};
use ir::{Function, Module, Op, Value};
use rustc_hash::FxHashSet;

pub fn warnings(module: &Module, flags: &Flags, sources: &SourceMap) -> Result<Vec<Diagnostic>> {
    let flags = Flags {
        level: Level::O2,
        builtins: flags.builtins,
        passed_remarks: vec![PassId::UbFold, PassId::Dse, PassId::DeadObjects],
        ..Flags::default()
    };
    let fills: FxHashSet<Span> =
        module.functions.iter().flat_map(|it| fill_calls(module, it)).collect();
    let records = passes::optimize(&mut module.clone(), &flags, &[], sources, &mut |_| {})?;
    let mut warned = FxHashSet::default();
    let warning = |RemarkRecord { remark, origin, .. }: RemarkRecord| {
        let it = sources.quote(origin.span);
        // A callee may well check a pointer that one of its callers has already used.
        let (message, cure) = match remark.licence? {
            Licence::NullDereference if origin.inlined.is_none() => (
                format!("`{it}` checks for null after the pointer was dereferenced"),
                "check the pointer before its first use",
            ),
            Licence::EndedLifetime if fills.contains(&origin.span) => (
                format!("`{it}` scrubs memory that is never read again, so it may be deleted"),
                "use `explicit_bzero`",
            ),
            _ => return None,
        };
        let note = format!("at -O2, {}", remark.message);
        warned
            .insert(origin.span)
            .then(|| *Diagnostic::warning(origin.span, message).help(format!("{note}; {cure}")))
    };
    Ok(records.into_iter().filter_map(warning).collect())
}

/// Where `function` calls `memset` or `bzero`. An initializer that fills with zeros is no scrub.
fn fill_calls<'a>(module: &'a Module, function: &'a Function) -> impl Iterator<Item = Span> {
    let is_fill = |&instruction: &Value| {
        let Op::Call(call) = &function[instruction].op else { return false };
        let builtin =
            function.as_symbol(call.callee).and_then(|it| module.symbols[it].name.parse().ok());
        matches!(builtin, Some(Builtin::Memset | Builtin::Bzero))
    };
    function.all_instructions().filter(is_fill).map(|instruction| function[instruction].origin.span)
}
