//! The code of each pass, and the order in which each optimization level runs them.

use super::*;
use base::diagnostic::{Diagnostic, Result};
use base::flags::{Level, Placement};
use base::pass_id::PassId;
use base::pass_id::PassId::*;

pub enum PassBody {
    /// Rewrites one function.
    Function(fn(&mut Function, &Context)),
    /// Works out what calls to one function may do.
    Summary(fn(&Function, &Context) -> Option<Summary>),
    /// Only makes remarks about one function.
    Report(fn(&Function, &Context)),
    /// Sees the whole unit. Every function has been through the passes before it.
    Program(fn(&mut UnitInProgress, &Flags, &Remarks)),
    /// Rewrites one function, and is written in C.
    Plugin,
}

pub fn code_of(pass: PassId) -> PassBody {
    match pass {
        Builtins => PassBody::Function(builtins::run),
        SimplifyCfg => PassBody::Function(simplify_cfg::run),
        Sroa => PassBody::Function(sroa::run),
        Mem2Reg => PassBody::Function(mem2reg::run),
        KeepVariables => PassBody::Function(keep_variables::run),
        Fold => PassBody::Function(fold::run),
        UbFold => PassBody::Function(ub_fold::run),
        Sccp => PassBody::Function(sccp::run),
        Dce => PassBody::Function(dce::run),
        Globals => PassBody::Program(globals::run),
        AlwaysInline => PassBody::Function(inline::run_always),
        Inline => PassBody::Function(inline::run),
        SelfInline => PassBody::Function(inline::run_on_recursion),
        JumpThreading => PassBody::Function(jump_threading::run),
        Ranges => PassBody::Function(ranges::run),
        Gvn => PassBody::Function(gvn::run),
        Dse => PassBody::Function(dse::run),
        DeadObjects => PassBody::Function(dead_objects::run),
        ReturnSlot => PassBody::Function(return_slot::run),
        TailRecursion => PassBody::Function(tail_recursion::run),
        Rotate => PassBody::Function(rotate::run),
        Licm => PassBody::Function(licm::run),
        Promote => PassBody::Function(promote::run),
        Pre => PassBody::Function(pre::run),
        LoopIdiom => PassBody::Function(loop_idiom::run),
        LoopBounds => PassBody::Function(loop_bounds::run),
        Unroll => PassBody::Function(unroll::run),
        LibraryCalls => PassBody::Program(library_calls::run),
        SwitchTable => PassBody::Program(switch_table::run),
        MergeLoads => PassBody::Function(merge_loads::run),
        DeadLoops => PassBody::Function(dead_loops::run),
        InferEffects => PassBody::Summary(infer_effects::run),
        DeadSymbols => PassBody::Program(dead_symbols::run),
        DeadGuards => PassBody::Program(dead_guards::run),
        Widen => PassBody::Function(widen::run),
        StrengthReduce => PassBody::Function(strength_reduce::run),
        Sink => PassBody::Function(sink::run),
        MergeStores => PassBody::Function(merge_stores::run),
        IfConvert => PassBody::Function(if_convert::run),
        TailCall => PassBody::Function(tail_call::run),
        AnnotationRemarks => PassBody::Report(annotation_remarks::run),
        Plugin => PassBody::Plugin,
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
    &[UbFold, LoopBounds, JumpThreading, Ranges],
    TIDY,
    &[LoopIdiom, Fold, Dce, DeadLoops, SimplifyCfg],
    &[Unroll, SimplifyCfg, Fold, SimplifyCfg],
    &[Gvn, Dse, DeadObjects, Sroa, Mem2Reg, Fold, Dce, DeadLoops],
    TIDY,
    &[ReturnSlot, InferEffects, LibraryCalls, SwitchTable, DeadSymbols, DeadGuards, Globals],
    &[SelfInline, SimplifyCfg],
    // Nothing more is inlined, so the code can be shaped for the machine.
    &[Widen, Fold, Gvn, MergeLoads, Dce, Sink, SimplifyCfg, MergeStores, Fold, Dce, IfConvert],
    &[StrengthReduce],
    TIDY,
    &[TailCall, DeadSymbols],
];

const TIDY: &[PassId] = &[Fold, Dce, SimplifyCfg];

/// What -O1 leaves out, as gcc does.
const ONLY_AT_O2: &[PassId] =
    &[TailRecursion, SelfInline, Pre, LoopIdiom, SwitchTable, MergeLoads, MergeStores, TailCall];

/// -Og: no inlining, no loop passes, and no struct taken apart.
const DEBUGGABLE: &[&[PassId]] = &[
    &[AlwaysInline, Builtins, SimplifyCfg, Mem2Reg, KeepVariables],
    &[Fold, UbFold, Sccp, Gvn],
    TIDY,
    &[DeadSymbols],
];

/// What the source demands, and so all that -O0 does.
pub const REQUIRED: &[PassId] = &[AlwaysInline, DeadSymbols];

/// The passes that some flags ask for, in order.
#[derive(Default)]
pub struct Schedule {
    pub passes: Vec<PassId>,
    /// For each turn, which of the flags' plugins has it.
    pub plugins: Vec<Option<usize>>,
}

pub fn schedule(flags: &Flags) -> Result<Schedule> {
    let mut passes = flags.passes.clone().unwrap_or_else(|| usual_passes(flags));
    let placed = |wanted: Placement| {
        (0..flags.plugins.len()).filter(move |&it| flags.plugins[it].placement == wanted)
    };
    if flags.missed_remarks.contains(&AnnotationRemarks) {
        passes.push(AnnotationRemarks);
    }
    let (mut turns, mut listed) = (Vec::new(), placed(Placement::Listed));
    for pass in passes {
        if pass == Plugin {
            turns.extend(listed.next().map(|it| (Plugin, Some(it))));
        } else if placed(Placement::Instead(pass)).next().is_none()
            && !flags.disabled_passes.contains(&pass)
        {
            turns.push((pass, None));
        }
        turns.extend(
            placed(Placement::Instead(pass))
                .chain(placed(Placement::After(pass)))
                .map(|it| (Plugin, Some(it))),
        );
    }
    turns.extend(placed(Placement::Last).map(|it| (Plugin, Some(it))));
    for (index, plugin) in flags.plugins.iter().enumerate() {
        if let Placement::After(pass) | Placement::Instead(pass) = plugin.placement
            && !turns.contains(&(Plugin, Some(index)))
        {
            return Err(Diagnostic::error(
                None,
                format!("`{}` has no place, since these flags do not run `{pass}`", plugin.file),
            )
            .help("add `-O2` and any flag that turns it on, or name the passes with `--passes`"));
        }
    }
    turns.retain(|it| it.0 != Plugin || !flags.disabled_passes.contains(&Plugin));
    let (passes, plugins) = turns.into_iter().unzip();
    Ok(Schedule { passes, plugins })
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
    if !flags.trust_loop_bounds {
        passes.retain(|&pass| pass != LoopBounds);
    }
    if !flags.remove_dead_guards {
        passes.retain(|&pass| pass != DeadGuards);
    }
    passes
}
