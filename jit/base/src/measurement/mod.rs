//! What became of a program: the facts that predictions are graded against, and their evidence.
//!
//! These types are also the JSON of `asif measure`, so a field is never renamed or removed.

pub mod checking;
mod interface;
mod optimizer;
mod trial;

pub use interface::*;
pub use optimizer::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
pub use trial::*;

/// The outcome of compiling and running one [`Job`](crate::Job).
///
/// Facts about the code are present however the run ended, and counts cover all that ran.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub status: Status,
    /// Present when the status is [`Status::Exited`].
    pub exit_code: Option<i32>,
    /// Present when the program ran and did not exit by itself.
    pub stop: Option<Stop>,
    pub stdout: String,
    pub stderr: String,
    pub diagnostics: Vec<Message>,
    /// By source name. When two units both define a name, the `static` one of the later unit is
    /// keyed `name@file`.
    pub functions: BTreeMap<String, FunctionFacts>,
    /// The named objects of static storage duration. A local one is `function.name`.
    #[serde(default)]
    pub statics: BTreeMap<String, StaticFacts>,
    /// Functions that the source defines and the optimizer deleted.
    pub removed_functions: Vec<String>,
    /// What the optimizer did and did not do, as far as `-Rpass` and its kin asked.
    pub remarks: Vec<Remark>,
    /// One for each of the job's probes, in order.
    pub findings: Vec<Finding>,
    /// The deepest that the program's own frames went. Like each function's `cache_misses`, it is
    /// there only with `--trace-facts`, and for a run of up to [`Measurement::MOST_TRACED`] instructions.
    #[serde(default)]
    pub stack_bytes: Option<u64>,
    /// The first place at which a function in assembly broke the calling convention. It is among the
    /// `diagnostics` too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breach: Option<Message>,
}

impl Measurement {
    pub const MOST_TRACED: u64 = 20_000_000;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    #[default]
    Exited,
    Signal,
    Timeout,
    Limit,
    CompileError,
    /// It was only to be compiled, so every count is zero.
    NotRun,
}

/// Why a run ended early.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stop {
    pub cause: StopCause,
    /// A sentence for the learner.
    pub message: String,
    /// The source of the instruction that was running, when it was the program's own.
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum StopCause {
    NullDereference,
    InvalidAccess,
    StackOverflow,
    Arithmetic,
    Trap,
    Abort,
    OtherSignal,
    Timeout,
    OutputLimit,
    ForbiddenSystemCall,
    CompilerLimit,
}

/// Some text in a source file. It stops short of `end`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent {
    pub start: Place,
    pub end: Place,
}

/// A position in a source file. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
}

/// An error or a warning from the compiler.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub severity: Severity,
    pub message: String,
    pub place: Option<Place>,
    /// The message with its source line and caret, ready to print.
    pub rendered: String,
}

/// One function's machine code and what it did. Inlined code belongs to the function that holds it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FunctionFacts {
    pub file: String,
    pub line: u32,
    /// Objects in the frame. Saved registers, the return address and padding are not slots.
    pub slots: u64,
    pub slot_bytes: u64,
    /// Decoded from the bytes, spelled as gcc spells them, without labels or padding.
    pub instructions: Vec<String>,
    /// Times the function was entered.
    pub calls: u64,
    /// Executed instructions that read memory. `push`, `pop`, `call`, `ret` and jumps do not count.
    pub loads: u64,
    /// Executed instructions that wrote memory, with the same exceptions.
    pub stores: u64,
    /// Its own instructions that ran, without its callees'.
    #[serde(default)]
    pub executed: u64,
    /// From the return address to the lowest byte of the frame, both included.
    #[serde(default)]
    pub frame_bytes: u64,
    #[serde(default)]
    pub cache_misses: Option<u64>,
    /// Times the function called or tail-called each other one, directly or through a pointer.
    pub callees: BTreeMap<String, u64>,
    /// The functions and the static objects that its code names, whether or not that code ran.
    #[serde(default)]
    pub references: BTreeSet<String>,
    /// The bytes that it had `memset`, `memcpy` and `memmove` write, for each that it called.
    #[serde(default)]
    pub block_bytes: BTreeMap<String, u64>,
    /// The bytes that its own stores wrote.
    #[serde(default)]
    pub stored_bytes: u64,
    /// The function's own loops in source order. `do ... while (0)` is not a loop.
    pub loops: Vec<LoopFacts>,
    /// Every expression that reads or writes memory before optimization, in source order, so one
    /// whose accesses all vanished is here with zeros.
    pub expressions: Vec<ExpressionFacts>,
    /// The slots, from the highest address down.
    pub frame: Vec<Slot>,
    /// Where each of the function's own variables went, in source order.
    pub variables: Vec<VariableFacts>,
    /// Bytes written by `-ftrivial-auto-var-init` over the whole run, by stores or through `memset`.
    /// `None` when that includes an object whose size is known only at run time.
    pub auto_init_bytes: Option<u64>,
    /// The instructions again, with their counts and sources.
    pub listing: Vec<ListedInstruction>,
    #[serde(default)]
    pub jump_tables: Vec<ListedTable>,
    #[serde(default)]
    pub arguments: Vec<Argument>,
    #[serde(default)]
    pub results: Vec<Carrier>,
    /// The read-only data that its code can reach, up to [`ListedConstant::MOST_BYTES`] each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constants: Vec<ListedConstant>,
}

impl FunctionFacts {
    /// The instructions, with each label on a line of its own.
    pub fn labelled_instructions(&self) -> String {
        let line = |listed: &ListedInstruction| match &listed.label {
            Some(label) => format!("{label}:\n{}", listed.text),
            None => listed.text.clone(),
        };
        self.listing.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    /// The loads and stores that came from `expression` wherever the function spells it, or `None`
    /// if it never does. Spacing and enclosing parentheses do not matter.
    pub fn traffic_of(&self, expression: &str) -> Option<(u64, u64)> {
        let wanted = spelling(expression);
        self.expressions
            .iter()
            .filter(|facts| spelling(&facts.expression) == wanted)
            .map(|facts| (facts.loads, facts.stores))
            .reduce(|sum, more| (sum.0 + more.0, sum.1 + more.1))
    }
}

/// `expression` without white space or the parentheses that enclose all of it.
pub fn spelling(expression: &str) -> String {
    let compact: String = expression.split_whitespace().collect();
    let mut text = compact.as_str();
    while let Some(inner) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        let depth = inner.chars().try_fold(0u32, |depth, character| match character {
            '(' => Some(depth + 1),
            ')' => depth.checked_sub(1),
            _ => Some(depth),
        });
        if depth.is_none() {
            break;
        }
        text = inner;
    }
    text.to_owned()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LoopFacts {
    pub line: u32,
    #[serde(default)]
    pub extent: Option<Extent>,
    /// Times the body began, over the whole run.
    pub iterations: u64,
    #[serde(default)]
    pub executed: u64,
    /// Loads by instructions still inside the loop, its test and any inner loops included.
    pub loads: u64,
    pub stores: u64,
    /// The mean over all iterations. The last, failing test belongs to no iteration.
    pub loads_per_iteration: f64,
    pub stores_per_iteration: f64,
}

/// One static object, as the program's image holds it before anything runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StaticFacts {
    /// `.data`, `.bss` or `.rodata`. `None` if the optimizer removed the object.
    pub section: Option<String>,
    pub size: u64,
    /// The first [`StaticFacts::BYTES_KEPT`] of them. An address is eight zeros.
    pub bytes: Vec<u8>,
    /// Whether the code still tests a guard to see if the object has been initialized.
    pub has_guard: bool,
}

impl StaticFacts {
    pub const BYTES_KEPT: usize = 64;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpressionFacts {
    pub expression: String,
    pub line: u32,
    #[serde(default)]
    pub extent: Option<Extent>,
    pub loads: u64,
    pub stores: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot {
    /// The variable's name. Temporaries and spills have none.
    pub name: Option<String>,
    pub kind: SlotKind,
    pub bytes: u64,
    /// As the instructions spell it, such as `-8(%rbp)`.
    pub address: String,
    pub line: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum SlotKind {
    Variable,
    Parameter,
    Temporary,
    Spill,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedInstruction {
    /// The label that jumps use to reach this instruction, such as `.L2`.
    pub label: Option<String>,
    pub text: String,
    /// The encoding, in hexadecimal.
    pub bytes: String,
    pub place: Option<Place>,
    pub executions: u64,
    /// Whether each execution counts as a load.
    pub reads: bool,
    /// Whether each execution counts as a store.
    pub writes: bool,
    /// The source expression that it reads or writes.
    pub expression: Option<String>,
    /// The loops that it lies in, numbered from 1 as in [`FunctionFacts::loops`].
    pub loops: Vec<u32>,
    /// For a call, tail call or return, the registers that carry arguments or results: `rdi`, `xmm0`.
    pub hands_over: Vec<String>,
    /// With `--trace-facts`, if it has touched memory.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cache: Option<CacheUse>,
    /// Those registers again, with their widths.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub carries: Vec<Carrier>,
    /// For a call, where its results arrive.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub receives: Vec<Argument>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub premises: Vec<Premise>,
}

/// How one instruction fared in the simulated cache.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CacheUse {
    pub misses: u64,
    /// For each of its first accesses, whether it missed.
    pub first: Vec<bool>,
}

impl CacheUse {
    const FIRST: usize = 48;

    pub fn add(&mut self, has_missed: bool) {
        self.misses += u64::from(has_missed);
        if self.first.len() < CacheUse::FIRST {
            self.first.push(has_missed);
        }
    }
}

impl ListedInstruction {
    /// Whether it reads or writes the source's `expression`.
    pub fn is_for(&self, expression: &str) -> bool {
        self.expression.as_ref().is_some_and(|it| spelling(it) == spelling(expression))
    }

    pub fn misses(&self) -> u64 {
        self.cache.as_ref().map_or(0, |it| it.misses)
    }
}

/// A table through which a `switch` jumps. Each entry is the distance from the table to a label.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedTable {
    pub name: String,
    pub targets: Vec<String>,
}

impl ListedTable {
    /// Its entries, as an assembler takes them.
    pub fn entries(&self) -> impl Iterator<Item = String> {
        self.targets.iter().map(|target| format!(".long {target}-{}", self.name))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VariableFacts {
    pub name: String,
    pub line: u32,
    pub location: Location,
}

/// Where a debugger would find a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Location {
    /// It, or a part of it, has a slot, or the caller passed it on the stack.
    Stack,
    /// It has no slot, and some value that it takes is computed into a register.
    Register,
    /// Every value that it takes is known when compiling.
    Constant,
    OptimizedOut,
}
