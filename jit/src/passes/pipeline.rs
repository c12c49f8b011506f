//! Every pass by name, and the order in which each optimization level runs them.

use super::*;
use crate::flags::Level;

pub struct Pass {
    pub name: &'static str,
    pub run: Run,
    /// Completes "the pass that ...".
    pub job: &'static str,
}

pub enum Run {
    /// Rewrites one function.
    Function(fn(&mut Function, &Context)),
    /// Works out what calls to one function may do.
    Summary(fn(&Function, &Context) -> Option<Summary>),
    /// Sees the whole unit. Every function has been through the passes before it.
    Program(fn(&mut Program, &Flags, &Remarks)),
}

const fn on_function(
    name: &'static str,
    run: fn(&mut Function, &Context),
    job: &'static str,
) -> Pass {
    Pass { name, run: Run::Function(run), job }
}

pub static PASSES: &[Pass] = &[
    on_function("builtins", builtins::run, "treats `memset`, `memcpy` and their kin as operations"),
    on_function("simplify-cfg", simplify_cfg::run, "removes needless branches"),
    on_function("sroa", sroa::run, "splits an aggregate into scalars"),
    on_function("mem2reg", mem2reg::run, "moves variables from slots to registers"),
    on_function("keep-variables", keep_variables::run, "keeps every variable findable"),
    on_function("fold", fold::run, "simplifies arithmetic"),
    on_function("ub-fold", ub_fold::run, "assumes that nothing undefined happens"),
    on_function("sccp", sccp::run, "propagates constants"),
    on_function("dce", dce::run, "removes unused instructions"),
    Pass {
        name: "globals",
        run: Run::Program(globals::run),
        job: "sees every use of a `static` variable",
    },
    on_function("always-inline", inline::run_always, "inlines what must be inlined"),
    on_function("inline", inline::run, "replaces a call with the callee's body"),
    on_function("self-inline", inline::run_on_recursion, "copies a recursive function into itself"),
    on_function("jump-threading", jump_threading::run, "bypasses a branch whose outcome is known"),
    on_function("ranges", ranges::run, "uses what earlier branches have established"),
    on_function("gvn", gvn::run, "reuses a value that is already known"),
    on_function("dse", dse::run, "removes stores that nothing reads"),
    on_function("dead-objects", dead_objects::run, "removes objects that nothing reads"),
    on_function("return-slot", return_slot::run, "builds a result in the caller's memory"),
    on_function("tail-recursion", tail_recursion::run, "turns recursion into a loop"),
    on_function("rotate", rotate::run, "moves a loop's test to its end"),
    on_function("licm", licm::run, "moves unchanging work out of a loop"),
    on_function("promote", promote::run, "keeps a location in a register during a loop"),
    on_function("pre", pre::run, "skips a load on the paths that know its value"),
    on_function("loop-idiom", loop_idiom::run, "turns a loop into a call or a formula"),
    on_function("dead-loops", dead_loops::run, "removes loops that do nothing"),
    Pass {
        name: "infer-effects",
        run: Run::Summary(infer_effects::run),
        job: "works out what a call may touch",
    },
    Pass {
        name: "dead-symbols",
        run: Run::Program(dead_symbols::run),
        job: "drops what nothing can reach",
    },
    Pass {
        name: "dead-guards",
        run: Run::Program(dead_guards::run),
        job: "removes a variable that only decides its own stores",
    },
    on_function("widen", widen::run, "counts an `int` index in 64 bits"),
    on_function("sink", sink::run, "moves work to the branch that needs it"),
    on_function("merge-stores", merge_stores::run, "joins stores"),
    on_function("if-convert", if_convert::run, "turns a branch into a conditional move"),
    on_function("tail-call", tail_call::run, "turns a last call into a jump"),
    on_function(
        "annotation-remarks",
        annotation_remarks::run,
        "lists the surviving initializations",
    ),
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
    &["return-slot", "infer-effects", "dead-symbols", "dead-guards", "globals"],
    &["self-inline", "simplify-cfg"],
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
const ONLY_AT_O2: &[&str] =
    &["tail-recursion", "self-inline", "pre", "loop-idiom", "merge-stores", "tail-call"];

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

/// What the pass called `name` does, as a clause.
pub fn job_of(name: &str) -> Option<&'static str> {
    PASSES.iter().find(|pass| pass.name == name).map(|pass| pass.job)
}

/// Whether even -O0 runs the pass.
pub fn is_required(name: &str) -> bool {
    LITERAL.iter().any(|stage| stage.contains(&name))
}

/// The passes that `flags` ask for, in order.
pub fn schedule(flags: &Flags) -> Vec<&'static Pass> {
    let stages = match flags.level {
        Level::O0 => LITERAL,
        Level::Og => DEBUGGABLE,
        Level::O1 | Level::O2 => FULL,
    };
    let is_asked_for = |name: &&str| match *name {
        "dead-guards" => flags.remove_dead_guards,
        _ => flags.level == Level::O2 || !ONLY_AT_O2.contains(name),
    };
    let chosen: Vec<&str> = match &flags.passes {
        Some(names) => names.iter().map(String::as_str).collect(),
        None => stages.concat().into_iter().filter(is_asked_for).collect(),
    };
    let reports = flags.missed_remarks.is_some().then_some("annotation-remarks");
    let is_enabled = |name: &&str| !flags.disabled_passes.iter().any(|disabled| disabled == name);
    let named = |name| PASSES.iter().find(|pass| pass.name == name).expect("names are validated");
    chosen.into_iter().chain(reports).filter(is_enabled).map(named).collect()
}
