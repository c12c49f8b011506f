//! The passes by name. Flags, remarks and the optimizer all speak of a pass by its [`PassId`].

use serde::{Deserialize, Serialize};
use strum::{Display, EnumMessage, EnumString, IntoStaticStr, VariantArray};

/// Each message completes "the pass that ...".
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumMessage,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum PassId {
    #[strum(message = "treats `memset`, `memcpy` and their kin as operations")]
    Builtins,
    #[strum(message = "removes needless branches")]
    SimplifyCfg,
    #[strum(message = "splits an aggregate into scalars")]
    Sroa,
    #[strum(serialize = "mem2reg", message = "moves variables from slots to registers")]
    Mem2Reg,
    #[strum(message = "keeps every variable findable")]
    KeepVariables,
    #[strum(message = "simplifies arithmetic")]
    Fold,
    #[strum(message = "assumes that nothing undefined happens")]
    UbFold,
    #[strum(message = "propagates constants")]
    Sccp,
    #[strum(message = "removes unused instructions")]
    Dce,
    #[strum(message = "sees every use of a `static` variable")]
    Globals,
    #[strum(message = "inlines what must be inlined")]
    AlwaysInline,
    #[strum(message = "replaces a call with the callee's body")]
    Inline,
    #[strum(message = "copies a recursive function into itself")]
    SelfInline,
    #[strum(message = "bypasses a branch whose outcome is known")]
    JumpThreading,
    #[strum(message = "uses what earlier branches have established")]
    Ranges,
    #[strum(message = "reuses a value that is already known")]
    Gvn,
    #[strum(message = "removes stores that nothing reads")]
    Dse,
    #[strum(message = "removes objects that nothing reads")]
    DeadObjects,
    #[strum(message = "builds a result in the caller's memory")]
    ReturnSlot,
    #[strum(message = "turns recursion into a loop")]
    TailRecursion,
    #[strum(message = "moves a loop's test to its end")]
    Rotate,
    #[strum(message = "moves unchanging work out of a loop")]
    Licm,
    #[strum(message = "keeps a location in a register during a loop")]
    Promote,
    #[strum(message = "skips a load on the paths that know its value")]
    Pre,
    #[strum(message = "turns a loop into a call or a formula")]
    LoopIdiom,
    #[strum(message = "removes an exit that only an undefined run could take")]
    LoopBounds,
    #[strum(message = "writes out a short loop")]
    Unroll,
    #[strum(message = "removes loops that do nothing")]
    DeadLoops,
    #[strum(message = "works out what a call may touch")]
    InferEffects,
    #[strum(message = "exchanges a library call for a cheaper one")]
    LibraryCalls,
    #[strum(message = "turns a `switch` into a table of values")]
    SwitchTable,
    #[strum(message = "drops what nothing can reach")]
    DeadSymbols,
    #[strum(message = "removes a variable that only decides its own stores")]
    DeadGuards,
    #[strum(message = "counts an `int` index in 64 bits")]
    Widen,
    #[strum(message = "advances an address that a loop would multiply out")]
    StrengthReduce,
    #[strum(message = "moves work to the branch that needs it")]
    Sink,
    #[strum(message = "joins loads")]
    MergeLoads,
    #[strum(message = "joins stores")]
    MergeStores,
    #[strum(message = "turns a branch into a conditional move")]
    IfConvert,
    #[strum(message = "turns a last call into a jump")]
    TailCall,
    #[strum(message = "lists the surviving initializations")]
    AnnotationRemarks,
    /// The flags say which.
    #[strum(message = "is written in C")]
    Plugin,
}

impl PassId {
    pub fn all() -> Vec<PassId> {
        PassId::VARIANTS.to_vec()
    }

    /// What it does, as a clause.
    pub fn job(self) -> &'static str {
        self.get_message().unwrap_or_default()
    }

    /// As flags and remarks spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What `--passes` and `--disable-pass` accept.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    PassId::VARIANTS.iter().filter(|&&pass| pass != PassId::Plugin).map(|pass| pass.name())
}

/// What the pass called `name` does, as a clause.
pub fn pass_job(name: &str) -> Option<&'static str> {
    name.parse().ok().map(PassId::job)
}
