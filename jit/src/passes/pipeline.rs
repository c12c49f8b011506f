//! Every pass by name, and the order in which each optimization level runs them.

use super::*;
use crate::flags::Level;

pub struct Pass {
    pub name: &'static str,
    pub run: Run,
}

pub enum Run {
    /// Rewrites one function.
    Function(fn(&mut Function, &Context)),
    /// Works out what calls to one function may do.
    Summary(fn(&Function, &Context) -> Option<Summary>),
    /// Sees the whole unit. Every function has been through the passes before it.
    Program(fn(&mut Program, &Flags, &Remarks)),
}

const fn on_function(name: &'static str, run: fn(&mut Function, &Context)) -> Pass {
    Pass { name, run: Run::Function(run) }
}

pub static PASSES: &[Pass] = &[
    on_function("builtins", builtins::run),
    on_function("simplify-cfg", simplify_cfg::run),
    on_function("sroa", sroa::run),
    on_function("mem2reg", mem2reg::run),
    on_function("keep-variables", keep_variables::run),
    on_function("fold", fold::run),
    on_function("ub-fold", ub_fold::run),
    on_function("sccp", sccp::run),
    on_function("dce", dce::run),
    Pass { name: "globals", run: Run::Program(globals::run) },
    on_function("always-inline", inline::run_always),
    on_function("inline", inline::run),
    on_function("jump-threading", jump_threading::run),
    on_function("ranges", ranges::run),
    on_function("gvn", gvn::run),
    on_function("dse", dse::run),
    on_function("dead-objects", dead_objects::run),
    on_function("return-slot", return_slot::run),
    on_function("tail-recursion", tail_recursion::run),
    on_function("rotate", rotate::run),
    on_function("licm", licm::run),
    on_function("promote", promote::run),
    on_function("pre", pre::run),
    on_function("loop-idiom", loop_idiom::run),
    on_function("dead-loops", dead_loops::run),
    Pass { name: "infer-effects", run: Run::Summary(infer_effects::run) },
    Pass { name: "dead-symbols", run: Run::Program(dead_symbols::run) },
    on_function("widen", widen::run),
    on_function("sink", sink::run),
    on_function("merge-stores", merge_stores::run),
    on_function("if-convert", if_convert::run),
    on_function("tail-call", tail_call::run),
    on_function("annotation-remarks", annotation_remarks::run),
];

/// The stages of -O1 and -O2.
const FULL: &[&[&str]] = &[
    // Out of memory and into SSA form. `ub-fold` sees unused loads before `dce` takes them.
    &["builtins", "simplify-cfg", "sroa", "mem2reg", "fold", "ub-fold", "sccp"],
    TIDY,
    &["dead-symbols", "globals"],
    // From here each function is finished before its callers start, so they inline small, clean code.
    &["always-inline", "inline", "simplify-cfg", "sroa", "mem2reg", "fold", "gvn"],
    // A function pointer that was an argument may now be a name.
    &["inline", "simplify-cfg", "builtins", "sroa", "mem2reg", "fold", "ub-fold", "sccp"],
    TIDY,
    &["jump-threading", "ranges"],
    TIDY,
    &["gvn", "ub-fold", "dead-objects", "sroa", "mem2reg", "tail-recursion"],
    TIDY,
    &["rotate", "fold", "simplify-cfg", "gvn", "licm", "gvn", "promote", "pre"],
    TIDY,
    &["ub-fold", "jump-threading", "ranges"],
    TIDY,
    &["loop-idiom", "fold", "dce", "dead-loops", "simplify-cfg"],
    &["gvn", "dse", "dead-objects", "sroa", "mem2reg", "fold", "dce", "dead-loops"],
    TIDY,
    &["return-slot", "infer-effects", "dead-symbols", "globals"],
    // Nothing more is inlined, so the code can be shaped for the machine.
    &[
        "widen",
        "fold",
        "gvn",
        "dce",
        "sink",
        "simplify-cfg",
        "merge-stores",
        "fold",
        "dce",
        "if-convert",
    ],
    TIDY,
    &["tail-call", "dead-symbols"],
];

const TIDY: &[&str] = &["fold", "dce", "simplify-cfg"];

/// What -O1 leaves out, as gcc does.
const ONLY_AT_O2: &[&str] = &["tail-recursion", "pre", "loop-idiom", "merge-stores", "tail-call"];

/// -Og: no inlining, no loop passes, and no struct taken apart.
const DEBUGGABLE: &[&[&str]] = &[
    &["always-inline", "builtins", "simplify-cfg", "mem2reg", "keep-variables"],
    &["fold", "ub-fold", "sccp", "gvn"],
    TIDY,
    &["dead-symbols"],
];

/// -O0 does only what the source demands.
const LITERAL: &[&[&str]] = &[&["always-inline", "dead-symbols"]];

/// What `--passes` and `--disable-pass` accept.
pub fn names() -> impl Iterator<Item = &'static str> {
    PASSES.iter().map(|pass| pass.name)
}

/// The passes that `flags` ask for, in order.
pub fn schedule(flags: &Flags) -> Vec<&'static Pass> {
    let stages = match flags.level {
        Level::O0 => LITERAL,
        Level::Og => DEBUGGABLE,
        Level::O1 | Level::O2 => FULL,
    };
    let at_this_level = |name: &&str| flags.level == Level::O2 || !ONLY_AT_O2.contains(name);
    let chosen: Vec<&str> = match &flags.passes {
        Some(names) => names.iter().map(String::as_str).collect(),
        None => stages.concat().into_iter().filter(at_this_level).collect(),
    };
    let reports = flags.missed_remarks.is_some().then_some("annotation-remarks");
    let is_enabled = |name: &&str| !flags.disabled_passes.iter().any(|disabled| disabled == name);
    let named = |name| PASSES.iter().find(|pass| pass.name == name).expect("names are validated");
    chosen.into_iter().chain(reports).filter(is_enabled).map(named).collect()
}
