//! One function at every stage of its compilation, as data from which pictures can be drawn.

use base::measurement::{FunctionFacts, Message, Place, Remark, Slot};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Anatomy {
    /// Every function that the sources define, in the order of the units.
    pub functions: Vec<Entry>,
    /// `None` when the sources define no function.
    pub chosen: Option<Specimen>,
    pub statics: Vec<Static>,
    pub warnings: Vec<Message>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// Its key in a [`Measurement`](base::Measurement).
    pub key: String,
    pub place: Place,
    pub is_deleted: bool,
}

/// The function that was asked for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Specimen {
    pub entry: Entry,
    pub story: Story,
    /// `None` when the optimizer deleted the function.
    pub code: Option<Code>,
}

/// A function's way through the optimizer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Story {
    /// The IR at first, and then after each pass that changed it.
    pub steps: Vec<Step>,
    /// What the passes could not do, even in the end.
    pub missed: Vec<Remark>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    /// `None` before the first pass.
    pub pass: Option<String>,
    pub lines: Vec<Line>,
    pub remarks: Vec<Remark>,
}

/// A line of IR. Only an instruction has a place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Line {
    pub text: String,
    pub place: Option<Place>,
}

/// What is left of a function after the last pass.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Code {
    /// The entry comes first.
    pub blocks: Vec<Block>,
    /// Every count is zero, since nothing has run.
    pub facts: FunctionFacts,
    /// From the return address down.
    pub frame: Vec<Cell>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Block {
    pub name: String,
    pub lines: Vec<Line>,
    pub exits: Vec<Exit>,
    /// Where in the listing each copy of its machine code begins. A block may have left none.
    pub starts: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exit {
    /// An index among the blocks.
    pub to: usize,
    /// `true`, `false`, a case's value or `default`. Empty for a plain jump.
    pub when: String,
    pub closes_loop: bool,
}

/// A stretch of the frame.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cell {
    pub address: String,
    pub bytes: u64,
    pub holds: Holding,
    /// Whether it lies below `%rsp`.
    pub is_in_red_zone: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Holding {
    ReturnAddress,
    SavedRegister(String),
    Slot(Slot),
    Padding,
}

/// An object in the data segment.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Static {
    pub name: String,
    /// `.data`, `.bss` or `.rodata`.
    pub section: String,
    pub place: Place,
    pub size: u64,
    pub is_thread_local: bool,
    /// The first few of its bytes when the program starts, before any address is filled in.
    pub start: Vec<u8>,
    /// Those bytes as a string literal, if they read as one.
    pub text: Option<String>,
    /// The first few addresses that it holds, by offset, such as `&table+8`.
    pub addresses: Vec<(u64, String)>,
    pub is_zero: bool,
}
