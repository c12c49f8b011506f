//! A run that has been recorded, so that a stepper can go to any moment of it, in either direction.
//!
//! Moment *n* is the machine just before instruction *n* runs, counting from 0. Every change is kept
//! with the first moment at which it shows, in sorted lists, so the state at any moment is a few binary
//! searches away. `moves` finds the next moment of some kind, `scene` gathers all that there is to see
//! at one, `strip` sums up the accesses over time, and `parting` sets two runs against each other.

mod moves;
mod parting;
mod scene;
mod strip;

pub use moves::{Direction, Stride, step};
pub use parting::{Parting, PartingCause, parting};
pub use scene::{Byte, Contents, FrameScene, Mark, RegisterScene, Scene};
pub use strip::{COLUMNS, Lane, Traffic};

use base::measurement::Place;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The number of an instruction of the run, and of the moment before it.
pub type Time = u32;
/// A place in [`Recording::objects`].
pub type ObjectId = u32;
/// The general registers by their encodings, and then `%xmm0` and up.
pub const REGISTERS: usize = 32;
pub(crate) const WORD: u64 = 8;

#[derive(Default, Serialize, Deserialize)]
pub struct Recording {
    pub functions: Vec<RecordedFunction>,
    pub sites: Vec<RecordedSite>,
    pub objects: Vec<Object>,
    /// The site of each instruction that ran.
    pub steps: Vec<u32>,
    /// In the order of their times.
    pub touches: Vec<Touch>,
    /// How the run ended, or why it was followed no further, as a sentence.
    pub ending: String,
    pub is_cut_short: bool,
    pub stdout: Vec<u8>,

    /// The history of each register.
    pub(crate) registers: Vec<Vec<RegisterChange>>,
    /// By address, and then by time. A word that is not here is zero.
    pub(crate) words: Vec<WordChange>,
    /// Memory that went back to the system. It is zero if it ever returns.
    pub(crate) unmapped: Vec<(Time, Range<u64>)>,
    pub(crate) calls: Vec<RecordedCall>,
    /// When each call became the innermost one, on entry or on a return to it.
    pub(crate) turns: Vec<(Time, u32)>,
    /// When the output grew, and to what length.
    pub(crate) printed: Vec<(Time, u32)>,
}

#[derive(Serialize, Deserialize)]
pub struct RecordedFunction {
    pub key: String,
    pub sites: Range<u32>,
    /// A bit for each register that its instructions use.
    pub(crate) registers: u32,
    /// From the return address down.
    pub(crate) frame: Vec<FrameCell>,
    pub(crate) frame_bytes: u64,
}

/// One instruction of the program.
#[derive(Serialize, Deserialize)]
pub struct RecordedSite {
    pub function: u32,
    pub label: Option<String>,
    pub text: String,
    pub place: Place,
    /// The innermost loop around it, and those whose body it begins, by their numbers in its function.
    pub(crate) in_loop: Option<u32>,
    pub(crate) begins: Vec<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct FrameCell {
    pub holds: CellContent,
    /// Below the caller's `%rsp`.
    pub depth: u64,
    pub bytes: u64,
    pub align: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum CellContent {
    Object(ObjectId),
    /// The return address or a saved register, in words.
    Linkage(String),
}

impl FrameCell {
    /// In a frame that begins at `top`.
    pub fn address(&self, top: u64) -> u64 {
        (top - self.depth).next_multiple_of(self.align)
    }
}

/// A variable or a block of the heap. A local variable is one object, however many calls make it.
#[derive(Serialize, Deserialize)]
pub struct Object {
    pub name: String,
    /// What tells a local one from others of its name, in any build.
    pub declared: Option<String>,
    pub home: Home,
    /// How often it was loaded or stored.
    pub touches: u32,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Home {
    Static {
        address: u64,
        bytes: u64,
        is_constant: bool,
    },
    /// A freed block is `gone` once another has taken its place, or the system has taken it back.
    Heap {
        address: u64,
        bytes: u64,
        allocated: Time,
        freed: Time,
        gone: Time,
    },
    Frame,
    Registers,
}

impl Object {
    /// Its name in every build of the program.
    pub fn key(&self) -> String {
        self.declared.as_ref().map_or(self.name.clone(), |it| format!("{} ({it})", self.name))
    }
}

/// One load or store, without those of `push`, `pop`, `call` and `ret`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Touch {
    /// The instruction that made it, or that called the library.
    pub time: Time,
    pub kind: TouchKind,
    pub object: Option<ObjectId>,
    pub offset: u32,
    pub bytes: u32,
    pub address: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum TouchKind {
    Load,
    Store,
    LibraryStore,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct RegisterChange {
    pub time: Time,
    pub value: u64,
    pub variable: Option<ObjectId>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct WordChange {
    pub address: u64,
    pub time: Time,
    pub value: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct RecordedCall {
    pub function: u32,
    /// The caller's `%rsp`, just above the return address.
    pub top: u64,
    pub caller: Option<u32>,
}

impl Recording {
    /// For another process of the same asif. No byte is zero, since that ends a worker's reply.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_allocvec_cobs(self).expect("a recording is plain data");
        bytes.pop();
        bytes
    }

    pub fn from_bytes(bytes: &mut [u8]) -> Option<Recording> {
        postcard::from_bytes_cobs(bytes).ok()
    }

    pub fn last(&self) -> Time {
        self.steps.len() as Time - 1
    }

    /// The instruction that is about to run.
    pub fn site(&self, time: Time) -> &RecordedSite {
        &self.sites[self.steps[time as usize] as usize]
    }

    /// When a function is first entered.
    pub fn entry(&self, function: &str) -> Option<Time> {
        let first = self.functions.iter().find(|it| it.key == function)?.sites.start;
        self.steps.iter().position(|&site| site == first).map(|time| time as Time)
    }

    pub fn object(&self, key: &str) -> Option<ObjectId> {
        let is_it = |it: &Object| key.starts_with(&it.name) && it.key() == key;
        self.objects.iter().position(is_it).map(|id| id as ObjectId)
    }

    /// The objects that are loaded or stored most, the busiest first.
    pub fn busiest(&self, most: usize) -> Vec<ObjectId> {
        let touches = |&id: &ObjectId| self.objects[id as usize].touches;
        let mut ids: Vec<_> = (0..self.objects.len() as u32).filter(|it| touches(it) > 0).collect();
        ids.sort_by_key(|id| std::cmp::Reverse(touches(id)));
        ids.truncate(most);
        ids
    }

    /// Those of the instructions in `times`.
    pub fn touches_in(&self, times: Range<Time>) -> &[Touch] {
        let before = |time| self.touches.partition_point(|it| it.time < time);
        &self.touches[before(times.start)..before(times.end)]
    }

    pub(crate) fn register(&self, register: usize, time: Time) -> RegisterChange {
        let history = &self.registers[register];
        history[..history.partition_point(|it| it.time <= time)].last().copied().unwrap_or_default()
    }

    /// The aligned word that `address` is in.
    pub(crate) fn word(&self, address: u64, time: Time) -> u64 {
        let address = address - address % WORD;
        let after = self.words.partition_point(|it| (it.address, it.time) <= (address, time));
        let Some(change) = self.words[..after].last().filter(|it| it.address == address) else {
            return 0;
        };
        let since = self.unmapped.partition_point(|it| it.0 <= change.time);
        let mut unmapped = self.unmapped[since..].iter().take_while(|it| it.0 <= time);
        if unmapped.any(|it| it.1.contains(&address)) { 0 } else { change.value }
    }

    pub fn byte(&self, address: u64, time: Time) -> u8 {
        self.word(address, time).to_le_bytes()[(address % WORD) as usize]
    }

    /// What has been printed by then.
    pub fn output(&self, time: Time) -> &[u8] {
        let so_far = self.printed[..self.printed.partition_point(|it| it.0 <= time)].last();
        let length =
            if time == self.last() { usize::MAX } else { so_far.map_or(0, |it| it.1 as usize) };
        &self.stdout[..length.min(self.stdout.len())]
    }
}
