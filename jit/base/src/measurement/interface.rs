//! What other instructions must know of a function's to take their place: how values enter and
//! leave, what its constants hold, and what the source promises and demands.

use serde::{Deserialize, Serialize};

/// Where an argument or a result travels.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Carrier {
    /// Its full name, such as `rdi`. `None` for the stack, and for the x87's registers.
    pub register: Option<String>,
    /// Its place among the arguments on the stack.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<u64>,
    /// How many of its low bytes mean anything.
    pub bytes: u64,
    #[serde(default, skip_serializing_if = "Cargo::is_whole")]
    pub cargo: Cargo,
}

/// What the source's type says of the bits that a [`Carrier`] holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cargo {
    #[default]
    Whole,
    /// A `bool`, a `char` or a `short`, extended to fill the carrier.
    Narrow { bits: u32, is_signed: bool },
    /// Part of a record. For each byte, the bits that are not padding.
    Padded(Vec<u8>),
}

impl Cargo {
    pub fn is_whole(&self) -> bool {
        *self == Cargo::Whole
    }
}

/// A value that a function is given, by its caller or as the result of a call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Argument {
    pub name: Option<String>,
    pub kind: ArgumentKind,
    pub carrier: Carrier,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ArgumentKind {
    Integer,
    /// A `bool`, a `char` or a `short`, which travels as an `int`.
    NarrowInteger,
    Real,
    Pointer,
    /// No other argument reaches its object, as with `restrict`.
    SolePointer,
    /// A copy on the stack.
    Record,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedConstant {
    pub name: String,
    /// An address is eight zeros.
    pub bytes: Vec<u8>,
    /// Each with its place among the bytes, the name that it points to, and how far past that.
    pub addresses: Vec<(u64, String, i64)>,
}

impl ListedConstant {
    pub const MOST_BYTES: u64 = 4096;
}

/// Something that the source says of an instruction, which its bytes do not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Premise {
    /// Its signed arithmetic would be undefined if it did.
    NeverOverflows,
    /// The scalar type that it reads or writes, and then the members that lead there, innermost
    /// first. Two accesses whose lists differ at any place are to different objects.
    AccessesAs(Vec<String>),
    /// Its access is volatile or atomic, and so keeps its size and its place among others that are.
    Observable,
    /// No later access may come before it.
    Acquires,
    /// No earlier access may come after it.
    Releases,
    /// No access may cross the point just before it.
    FollowsBarrier,
    /// These two are of a callee.
    NeverReturns,
    WritesNothing,
}
