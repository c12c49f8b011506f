//! What the optimizer says about its own work: remarks, and the answers to probes.

use super::Place;
use super::checking::Checked;
use crate::pass_id::PassId;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;

/// Something that a pass did, or wanted to do and could not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    pub pass: String,
    pub kind: RemarkKind,
    /// The function whose code it concerns, after inlining.
    pub function: String,
    pub place: Place,
    pub message: String,
    /// The undefined behaviour that the pass assumed away.
    pub licence: Option<Licence>,
    /// How often the code ran in the profile, when there is one.
    pub hotness: Option<u64>,
    /// The instruction that it is about, unless it is about a whole function or global.
    #[serde(default)]
    pub subject: Option<Cited>,
    /// What stood in the way of a pass that missed.
    #[serde(default)]
    pub blocker: Option<Cited>,
}

impl Remark {
    pub fn is_from(&self, pass: PassId) -> bool {
        self.pass == pass.name()
    }
}

/// An instruction that a remark speaks of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cited {
    pub kind: CitedKind,
    /// Its source, or its variable's name.
    pub text: String,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum CitedKind {
    Load,
    /// A fill or a copy too.
    Store,
    Slot,
    Call,
    Other,
}

impl fmt::Display for Remark {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Remark { pass, place: Place { file, line, column }, message, .. } = self;
        let flag = if self.kind == RemarkKind::Passed { "-Rpass" } else { "-Rpass-missed" };
        let hotness = self.hotness.map(|count| format!(" (hotness: {count})")).unwrap_or_default();
        write!(formatter, "{file}:{line}:{column}: remark: {message}{hotness} [{flag}={pass}]")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RemarkKind {
    Passed,
    Missed,
}

/// Something that a correct program never does, so that the optimizer need not preserve it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Licence {
    #[strum(to_string = "signed overflow is undefined")]
    SignedOverflow,
    #[strum(to_string = "a pointer may not wrap round")]
    PointerOverflow,
    #[strum(to_string = "dereferencing a null pointer is undefined")]
    NullDereference,
    #[strum(to_string = "an uninitialized value may be anything")]
    Uninitialized,
    #[strum(to_string = "reaching code marked unreachable is undefined")]
    Unreachable,
    #[strum(to_string = "an object may not be read after its lifetime")]
    EndedLifetime,
    #[strum(to_string = "a null pointer is undefined where `nonnull` or the library forbids one")]
    Nonnull,
    #[strum(to_string = "an access outside an array is undefined")]
    OutOfBounds,
}

/// A question that the machine code cannot answer.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Probe {
    /// How many instructions of each kind are there after the first run of `pass`? Without a pass,
    /// before any.
    Instructions { function: String, pass: Option<String> },
    /// Can two expressions that access memory, spelled as in the source, touch the same bytes?
    Alias { function: String, first: String, second: String },
    /// What does the abstract machine make of the program?
    Check,
    /// What does the first unit say and declare?
    Outline,
    /// As `Instructions`, for every function of the first unit.
    Census { pass: Option<String> },
    /// How is a type of the first unit laid out, and where is a member, such as `a.b[2]`?
    Layout { of: String, member: Option<String> },
    /// Is a pass that is written in C sound, and what does it save?
    Trial(Box<super::Trial>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TypeLayout {
    pub size: u64,
    pub align: u32,
    /// Those of a struct or a union, in order. The members of an anonymous one count as its own.
    pub members: Vec<MemberLayout>,
    /// Of the member that was asked about.
    pub offset: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemberLayout {
    pub name: String,
    /// Its type, with the width of a bit-field.
    pub spelling: String,
    /// Those that hold any part of it.
    pub bytes: Range<u64>,
}

impl TypeLayout {
    /// The stretches that belong to no member. Padding inside a member is that member's.
    pub fn holes(&self) -> Vec<Range<u64>> {
        let mut taken: Vec<_> = self.members.iter().map(|it| it.bytes.clone()).collect();
        taken.sort_by_key(|it| it.start);
        let (mut holes, mut reached) = (Vec::new(), 0);
        for bytes in taken.into_iter().chain(std::iter::once(self.size..self.size)) {
            holes.extend((reached < bytes.start).then_some(reached..bytes.start));
            reached = reached.max(bytes.end);
        }
        holes
    }

    pub fn padding(&self) -> u64 {
        self.holes().iter().map(|it| it.end - it.start).sum()
    }
}

/// What the first unit's text uses and declares.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    /// The names, keywords and operators of the file itself, with the macros that it uses and what
    /// they expand to. `__restrict` is also there as `restrict`, and `__builtin_abs` as `abs`.
    pub words: BTreeSet<String>,
    /// The attributes, however they are spelled. `#pragma pack` counts as `packed`.
    pub attributes: BTreeSet<String>,
    /// The type of each function and static object, and the members of each struct in the order of
    /// their names.
    pub types: BTreeMap<String, String>,
    /// For each static object, the functions and objects whose addresses it starts with.
    pub addresses: BTreeMap<String, BTreeSet<String>>,
}

/// One function's IR at some point.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Census {
    pub operations: BTreeMap<String, u64>,
    /// How often it names each function and static object.
    pub references: BTreeMap<String, u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finding {
    /// By the operation's name in the text form: `alloca`, `load`, `phi`. Absent means none.
    Instructions(BTreeMap<String, u64>),
    Alias {
        verdict: AliasVerdict,
        reason: AliasReason,
    },
    Checked(Box<Checked>),
    Outline(Outline),
    Layout(TypeLayout),
    Trial(super::TrialReport),
    Census(BTreeMap<String, Census>),
    /// Why the probe has no answer, as a sentence.
    Unanswered(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum AliasVerdict {
    No,
    May,
    /// They overlap, but are not the same bytes.
    Partial,
    Must,
}

/// Why two accesses can or cannot touch the same bytes.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum AliasReason {
    DifferentOffsets,
    DifferentObjects,
    NotEscaped,
    FreshAllocation,
    AddressNeverTaken,
    Restrict,
    DifferentTypes,
    DifferentMembers,
    SameAddress,
    Overlap,
    SameObject,
    Escaped,
    CharacterType,
    Call,
    Barrier,
    Unknown,
}

impl AliasReason {
    /// The reasons for a verdict of "no", each of which `--disable-alias-rule` can switch off.
    pub const RULES: [AliasReason; 8] = [
        AliasReason::DifferentOffsets,
        AliasReason::DifferentObjects,
        AliasReason::NotEscaped,
        AliasReason::FreshAllocation,
        AliasReason::AddressNeverTaken,
        AliasReason::Restrict,
        AliasReason::DifferentTypes,
        AliasReason::DifferentMembers,
    ];

    /// The reason as a clause about the two accesses.
    pub fn explanation(self) -> &'static str {
        match self {
            AliasReason::DifferentOffsets => "they are different parts of one object",
            AliasReason::DifferentObjects => "they are different variables",
            AliasReason::NotEscaped => "one is a local whose address has not escaped",
            AliasReason::FreshAllocation => "one is freshly allocated memory",
            AliasReason::AddressNeverTaken => "one is a static whose address is never taken",
            AliasReason::Restrict => "one is reached through a `restrict` pointer",
            AliasReason::DifferentTypes => "their types are incompatible",
            AliasReason::DifferentMembers => "they are different struct members",
            AliasReason::SameAddress => "they have the same address and size",
            AliasReason::Overlap => "their bytes overlap",
            AliasReason::SameObject => "they may be the same part of one object",
            AliasReason::Escaped => "the object's address has escaped",
            AliasReason::CharacterType => "a `char`, a union or a block copy can touch any type",
            AliasReason::Call => "the callee can reach the object",
            AliasReason::Barrier => "it orders all shared memory",
            AliasReason::Unknown => "nothing says that they are different objects",
        }
    }
}
