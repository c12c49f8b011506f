//! Changes to what the compiler may assume or do, which experiments make one at a time.
//!
//! `why` looks for those that hide a symptom, a diagnosis for one under which a wrong answer would be
//! right, and a witness's check for a fault behind the first.

use crate::checking::Kind;
use crate::flags::{AutoInit, Flags, Level};
use crate::measurement::AliasReason;
use crate::pass_id::PassId;

/// Each displays as the flags that make it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Assumption {
    #[strum(to_string = "-fwrapv")]
    SignedOverflowWraps,
    /// Pointers too.
    #[strum(to_string = "-fno-strict-overflow")]
    AllOverflowWraps,
    #[strum(to_string = "-fno-wrapv -fstrict-overflow")]
    OverflowIsUndefined,
    #[strum(to_string = "-fno-strict-aliasing")]
    AnyTypesAlias,
    #[strum(to_string = "-fstrict-aliasing")]
    StrictAliasing,
    #[strum(to_string = "-fno-delete-null-pointer-checks")]
    NullChecksStay,
    #[strum(to_string = "-fdelete-null-pointer-checks")]
    NullChecksMayGo,
    #[strum(to_string = "-fno-aggressive-loop-optimizations")]
    LoopsKeepTheirExits,
    #[strum(to_string = "-Drestrict= -D__restrict= -D__restrict__=")]
    NothingIsRestrict,
    #[strum(to_string = "--assume-restrict")]
    EverythingIsRestrict,
    #[strum(to_string = "-Dvolatile= -D__volatile__=")]
    NothingIsVolatile,
    #[strum(to_string = "-ftrivial-auto-var-init=zero")]
    LocalsAreZeroed,
    #[strum(to_string = "-ftrivial-auto-var-init=uninitialized")]
    LocalsAreUninitialized,
    #[strum(to_string = "-fno-builtin")]
    NoBuiltins,
    #[strum(to_string = "-fno-inline")]
    NoInlining,
    #[strum(to_string = "--disable-alias-rule {0}")]
    WithoutAliasRule(AliasReason),
    #[strum(to_string = "--disable-pass {0}")]
    WithoutPass(PassId),
    #[strum(to_string = "{0}")]
    AtLevel(Level),
}

impl Assumption {
    /// The spellings of the keyword that it takes out of the source, with the standard one first.
    pub fn erased_keyword(self) -> &'static [&'static str] {
        match self {
            Assumption::NothingIsRestrict => &["restrict", "__restrict", "__restrict__"],
            Assumption::NothingIsVolatile => &["volatile", "__volatile__"],
            _ => &[],
        }
    }

    /// The one under which the optimizer does not rely on the absence of this kind of fault.
    pub fn hiding(kind: Kind) -> Option<Assumption> {
        match kind {
            Kind::OutOfBounds => Some(Assumption::AllOverflowWraps),
            Kind::NullDereference => Some(Assumption::NullChecksStay),
            Kind::Uninitialized => Some(Assumption::LocalsAreZeroed),
            _ => Assumption::defining(kind),
        }
    }

    /// The one under which it is no fault at all, even on the abstract machine.
    pub fn defining(kind: Kind) -> Option<Assumption> {
        match kind {
            Kind::SignedOverflow => Some(Assumption::SignedOverflowWraps),
            Kind::StrictAliasing => Some(Assumption::AnyTypesAlias),
            Kind::Restrict => Some(Assumption::NothingIsRestrict),
            _ => None,
        }
    }
}

impl Flags {
    pub fn assuming(&self, assumption: Assumption) -> Flags {
        use Assumption::*;
        let mut flags = self.clone();
        match assumption {
            SignedOverflowWraps => flags.signed_overflow_wraps = true,
            AllOverflowWraps => flags.set_overflow_wraps(true),
            OverflowIsUndefined => flags.set_overflow_wraps(false),
            AnyTypesAlias => flags.strict_aliasing = false,
            StrictAliasing => flags.strict_aliasing = true,
            NullChecksStay => flags.delete_null_checks = false,
            NullChecksMayGo => flags.delete_null_checks = true,
            LoopsKeepTheirExits => flags.trust_loop_bounds = false,
            NothingIsRestrict | NothingIsVolatile => {
                for &spelling in assumption.erased_keyword() {
                    flags.macros.push((spelling.into(), Some(String::new())));
                }
            }
            EverythingIsRestrict => flags.assume_restrict = true,
            LocalsAreZeroed => flags.auto_init = AutoInit::Zero,
            LocalsAreUninitialized => flags.auto_init = AutoInit::Uninitialized,
            NoBuiltins => flags.builtins = false,
            NoInlining => flags.inline = false,
            WithoutAliasRule(rule) => flags.disabled_alias_rules.push(rule),
            WithoutPass(pass) => flags.disabled_passes.push(pass),
            AtLevel(level) => flags.level = level,
        }
        flags
    }
}

#[cfg(test)]
mod tests {
    use super::Assumption::*;
    use super::*;

    #[test]
    fn each_does_what_its_flags_do() {
        let all = [
            SignedOverflowWraps,
            AllOverflowWraps,
            OverflowIsUndefined,
            AnyTypesAlias,
            StrictAliasing,
            NullChecksStay,
            NullChecksMayGo,
            LoopsKeepTheirExits,
            NothingIsRestrict,
            EverythingIsRestrict,
            NothingIsVolatile,
            LocalsAreZeroed,
            LocalsAreUninitialized,
            NoBuiltins,
            NoInlining,
            WithoutAliasRule(AliasReason::NotEscaped),
            WithoutPass(PassId::Mem2Reg),
            AtLevel(Level::Og),
        ];
        let lenient = "-O2 -fno-strict-overflow -fno-strict-aliasing -fno-delete-null-pointer-checks \
                       -ftrivial-auto-var-init=pattern";
        for flags in [Flags::default(), lenient.parse().unwrap()] {
            for assumption in all {
                assert_eq!(Ok(flags.assuming(assumption)), flags.with(&assumption.to_string()));
            }
        }
    }
}
