//! What the abstract machine made of a program.
//!
//! These types are also the JSON of `asif check`, so a field is never renamed or removed.

use crate::diagnostic::Diagnostic;
use crate::measurement::Place;
use crate::source::SourceMap;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The outcome of a check. It displays as a verdict that is ready to print.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checked {
    pub status: Status,
    /// Present when the status is [`Status::Undefined`].
    pub undefined: Option<Undefined>,
    /// Present when the status is [`Status::Incomplete`].
    pub incomplete: Option<Incomplete>,
    /// Present when the status is [`Status::Clean`]. As a shell gives it, so 134 after `abort`.
    pub exit_code: Option<i32>,
    /// For a clean run, what the machine cannot see.
    #[serde(default)]
    pub not_looked_for: Vec<String>,
    /// What the program printed before it ended or was stopped.
    pub stdout: String,
    pub stderr: String,
    pub steps: u64,
    /// How many allocations were left that no static object leads to. That is not undefined.
    pub leaked: u64,
    /// The calls that the first unit made, if the run was [audited](crate::Limits::audit).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<Calls>,
}

/// All the calls of one function by another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Calls {
    pub caller: String,
    pub callee: String,
    pub owner: Owner,
    pub count: u64,
    /// What the library read and wrote of the program's memory in them: a string a byte at a time,
    /// and a block eight bytes at a time.
    pub loads: u64,
    pub stores: u64,
    /// All that the library did in them.
    pub steps: u64,
}

/// Who defines a function that is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Owner {
    SameUnit,
    OtherUnit,
    Library,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    /// The program ran to its end and did nothing undefined on the way.
    Clean,
    Undefined,
    /// The machine gave up. Nothing is known about the rest of the run.
    Incomplete,
}

/// The first thing that the program did for which C gives no meaning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Undefined {
    pub kind: Kind,
    /// Inside the C library, the place is that of the program's call.
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub function: String,
    /// One sentence, with the values involved.
    pub message: String,
    pub related: Option<Related>,
    /// The message with the source lines of both places.
    pub rendered: String,
}

/// The other place that matters: the declaration, the `free`, the conflicting access.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Related {
    pub place: Place,
    pub message: String,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    SignedOverflow,
    DivisionByZero,
    Shift,
    NullDereference,
    OutOfBounds,
    UseAfterFree,
    DanglingStack,
    InvalidFree,
    Uninitialized,
    StrictAliasing,
    Restrict,
    WriteToConst,
    DataRace,
    /// A floating-point value does not fit the integer type that it is converted to.
    FloatConversion,
    /// What is called is no function, or not one that takes these arguments.
    InvalidCall,
    /// `__builtin_unreachable()`, or the return from a function that promised not to.
    Unreachable,
    /// A function that is declared `const` or `pure` is not.
    FalseAttribute,
    Misaligned,
    /// A `bool` or a C++ enum holds bits that are no value of its type.
    InvalidValue,
    /// A function of the library, or a builtin, is used against its rules.
    InvalidArgument,
    /// A format, or `va_arg`, asks for something else than was passed.
    WrongFormat,
    MissingReturn,
    /// Pointers into different objects are subtracted or ordered.
    UnrelatedPointers,
    Unsequenced,
    UseAfterDestructor,
    InvalidIterator,
    /// A `volatile` object is accessed as if it were not.
    LostVolatile,
}

impl Kind {
    /// The rule that a program of this kind breaks, as a clause.
    pub fn rule(self) -> &'static str {
        match self {
            Kind::SignedOverflow => "signed arithmetic never overflows",
            Kind::DivisionByZero => "no integer is divided by zero",
            Kind::Shift => "a shift stays within its type",
            Kind::NullDereference => {
                "a null pointer is never dereferenced, or passed where none is allowed"
            }
            Kind::OutOfBounds => "a pointer stays within its array",
            Kind::UseAfterFree => "freed memory is never touched",
            Kind::DanglingStack => "a variable is never touched after its scope has ended",
            Kind::InvalidFree => "only a live allocation is freed",
            Kind::Uninitialized => "nothing is read before it is written",
            Kind::StrictAliasing => "an object is accessed only as its own type or as bytes",
            Kind::Restrict => {
                "what is changed and reached by a `restrict` pointer has no other name"
            }
            Kind::WriteToConst => "a constant object never changes",
            Kind::DataRace => "no other thread touches a plain object without synchronizing",
            Kind::FloatConversion => "a floating-point value fits the integer it is converted to",
            Kind::InvalidCall => "a function is called as it was defined",
            Kind::FalseAttribute => "what an attribute says of a function is true",
            Kind::Unreachable => "code marked unreachable never runs",
            Kind::Misaligned => "a pointer is aligned for its type",
            Kind::InvalidValue => "an object holds a value of its type",
            Kind::InvalidArgument => "the library is used by its rules",
            Kind::WrongFormat => "each argument has the type that it is taken for",
            Kind::MissingReturn => "a function with a result returns one",
            Kind::UnrelatedPointers => "pointers that are subtracted or ordered share an array",
            Kind::Unsequenced => "an expression does not change what another part of it uses",
            Kind::UseAfterDestructor => "an object is not used after its destructor",
            Kind::InvalidIterator => "an iterator is not used once its container has moved on",
            Kind::LostVolatile => "a `volatile` object is accessed only as `volatile`",
        }
    }
}

/// Why the machine gave up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Incomplete {
    pub obstacle: Obstacle,
    pub message: String,
    /// How far the program had got.
    pub place: Option<Place>,
    pub rendered: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Obstacle {
    /// The program uses something that neither it nor the machine's C library defines.
    UnknownFunction,
    Steps,
    Memory,
    Output,
    /// Every thread is waiting for another.
    Deadlock,
    /// In an audit, the program slept for longer than its time limit.
    Time,
    /// A unit is IR without the annotations that most checks need.
    Unannotated,
}

impl Incomplete {
    /// For an obstacle that has no place in the source.
    pub fn of_the_whole(obstacle: Obstacle, why: &str) -> Incomplete {
        let shown = Diagnostic::warning(None, format!("the check is incomplete: {why}"));
        let rendered = shown.render(&SourceMap::default()).rendered;
        Incomplete { obstacle, message: why.into(), place: None, rendered }
    }
}

impl Checked {
    /// For a program that the machine could not hold.
    pub fn too_large(why: &str) -> Checked {
        Checked {
            status: Status::Incomplete,
            undefined: None,
            incomplete: Some(Incomplete::of_the_whole(Obstacle::Memory, why)),
            exit_code: None,
            not_looked_for: Vec::new(),
            stdout: String::new(),
            stderr: String::new(),
            steps: 0,
            leaked: 0,
            calls: Vec::new(),
        }
    }
}

impl fmt::Display for Checked {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (&self.undefined, &self.incomplete) {
            (Some(undefined), _) => formatter.write_str(&undefined.rendered),
            (_, Some(incomplete)) => formatter.write_str(&incomplete.rendered),
            (None, None) => {
                let status = self.exit_code.unwrap_or_default();
                write!(
                    formatter,
                    "No undefined behaviour on this run. The program ended with status {status}."
                )?;
                formatter.write_str("\nNot looked for:")?;
                self.not_looked_for.iter().try_for_each(|it| write!(formatter, "\n  - {it}"))
            }
        }
    }
}
