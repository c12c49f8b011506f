//! The code of each pass, and the order in which each optimization level runs them.

use super::*;
use base::flags::Level;
use base::pass_id::PassId;
use base::pass_id::PassId::*;

pub enum Run {
    /// Rewrites one function.
    Function(fn(&mut Function, &Context)),
    /// Works out what calls to one function may do.
    Summary(fn(&Function, &Context) -> Option<Summary>),
    /// Only makes remarks about one function.
    Report(fn(&Function, &Context)),
    /// Sees the whole unit. Every function has been through the passes before it.
    Program(fn(&mut Program, &Flags, &Remarks)),
}

pub fn code_of(pass: PassId) -> Run {
    match pass {
        Builtins => Run::Function(builtins::run),
        SimplifyCfg => Run::Function(simplify_cfg::run),
        Sroa => Run::Function(sroa::run),
        Mem2Reg => Run::Function(mem2reg::run),
        KeepVariables => Run::Function(keep_variables::run),
        Fold => Run::Function(fold::run),
        UbFold => Run::Function(ub_fold::run),
        Sccp => Run::Function(sccp::run),
        Dce => Run::Function(dce::run),
        Globals => Run::Program(globals::run),
        AlwaysInline => Run::Function(inline::run_always),
        Inline => Run::Function(inline::run),
        SelfInline => Run::Function(inline::run_on_recursion),
        JumpThreading => Run::Function(jump_threading::run),
        Ranges => Run::Function(ranges::run),
        Gvn => Run::Function(gvn::run),
        Dse => Run::Function(dse::run),
        DeadObjects => Run::Function(dead_objects::run),
        ReturnSlot => Run::Function(return_slot::run),
        TailRecursion => Run::Function(tail_recursion::run),
        Rotate => Run::Function(rotate::run),
        Licm => Run::Function(licm::run),
        Promote => Run::Function(promote::run),
        Pre => Run::Function(pre::run),
        LoopIdiom => Run::Function(loop_idiom::run),
        DeadLoops => Run::Function(dead_loops::run),
        InferEffects => Run::Summary(infer_effects::run),
        DeadSymbols => Run::Program(dead_symbols::run),
        DeadGuards => Run::Program(dead_guards::run),
        Widen => Run::Function(widen::run),
        Sink => Run::Function(sink::run),
        MergeStores => Run::Function(merge_stores::run),
        IfConvert => Run::Function(if_convert::run),
        TailCall => Run::Function(tail_call::run),
        AnnotationRemarks => Run::Report(annotation_remarks::run),
    }
}

/// The stages of -O1 and -O2.
const FULL: &[&[PassId]] = &[
    // Out of memory and into SSA form. `ub-fold` sees unused loads before `dce` takes them.
    &[Builtins, SimplifyCfg, Sroa, Mem2Reg, Fold, UbFold, Sccp],
    TIDY,
    &[DeadSymbols, Globals],
    // From here each function is finished before its callers start, so they inline small, clean code.
    &[AlwaysInline, Inline, SimplifyCfg, Sroa, Mem2Reg, Fold, Gvn],
    // A function pointer that was an argument may now be a name.
    &[Inline, SimplifyCfg, Builtins, Sroa, Mem2Reg, Fold, UbFold, Sccp],
    TIDY,
    &[JumpThreading, Ranges],
    TIDY,
    &[Gvn, UbFold, DeadObjects, Sroa, Mem2Reg, TailRecursion],
    TIDY,
    &[Rotate, Fold, SimplifyCfg, Gvn, Licm, Gvn, Promote, Pre],
    TIDY,
    &[UbFold, JumpThreading, Ranges],
    TIDY,
    &[LoopIdiom, Fold, Dce, DeadLoops, SimplifyCfg],
    &[Gvn, Dse, DeadObjects, Sroa, Mem2Reg, Fold, Dce, DeadLoops],
    TIDY,
    &[ReturnSlot, InferEffects, DeadSymbols, DeadGuards, Globals],
    &[SelfInline, SimplifyCfg],
    // Nothing more is inlined, so the code can be shaped for the machine.
    &[Widen, Fold, Gvn, Dce, Sink, SimplifyCfg, MergeStores, Fold, Dce, IfConvert],
    TIDY,
    &[TailCall, DeadSymbols],
];

const TIDY: &[PassId] = &[Fold, Dce, SimplifyCfg];

/// What -O1 leaves out, as gcc does.
const ONLY_AT_O2: &[PassId] = &[TailRecursion, SelfInline, Pre, LoopIdiom, MergeStores, TailCall];

/// -Og: no inlining, no loop passes, and no struct taken apart.
const DEBUGGABLE: &[&[PassId]] = &[
    &[AlwaysInline, Builtins, SimplifyCfg, Mem2Reg, KeepVariables],
    &[Fold, UbFold, Sccp, Gvn],
    TIDY,
    &[DeadSymbols],
];

/// What the source demands, and so all that -O0 does.
pub const REQUIRED: &[PassId] = &[AlwaysInline, DeadSymbols];

/// The passes that `flags` ask for, in order.
pub fn schedule(flags: &Flags) -> Vec<PassId> {
    let mut passes = flags.passes.clone().unwrap_or_else(|| usual_passes(flags));
    if flags.missed_remarks.contains(&AnnotationRemarks) {
        passes.push(AnnotationRemarks);
    }
    passes.retain(|pass| !flags.disabled_passes.contains(pass));
    passes
}

fn usual_passes(flags: &Flags) -> Vec<PassId> {
    let mut passes = match flags.level {
        Level::O0 => REQUIRED.to_vec(),
        Level::Og => DEBUGGABLE.concat(),
        Level::O1 | Level::O2 => FULL.concat(),
    };
    if flags.level != Level::O2 {
        passes.retain(|pass| !ONLY_AT_O2.contains(pass));
    }
    if !flags.remove_dead_guards {
        passes.retain(|&pass| pass != DeadGuards);
    }
    passes
}
