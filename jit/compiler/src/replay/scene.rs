//! All that there is to see at one moment: the registers, the frames, the statics and the heap.
//!
//! A run may have more of each than anybody can read, so those that were touched last are chosen.

use super::{CellContent, FrameCell, Home, ObjectId, REGISTERS, RecordedCall, Recording, Time};
use super::{RegisterChange, Touch, TouchKind, WORD};

const MOST_LIVE_FRAMES: usize = 3;
const MOST_DEAD_FRAMES: usize = 2;
const MOST_STATICS: usize = 10;
const MOST_BLOCKS: usize = 8;
/// Of a larger object, the part around its latest access is shown.
const MOST_BYTES: u64 = 64;
const ROW_BYTES: u64 = 16;
/// How far back recent accesses and calls are looked for.
const RECENT: usize = 2000;
/// As gcc takes them, with the stack's two last.
const GENERAL_ORDER: [usize; 16] = [0, 3, 1, 2, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 5, 4];

pub struct Scene<'a> {
    /// Those that the function uses.
    pub registers: Vec<RegisterScene<'a>>,
    /// From high addresses to low: the calls in progress, and then what ended calls have left.
    pub frames: Vec<FrameScene<'a>>,
    pub statics: Vec<Contents<'a>>,
    pub blocks: Vec<Contents<'a>>,
    /// How many more of those three there are.
    pub outer_calls: usize,
    pub other_statics: usize,
    pub other_blocks: usize,
}

pub struct RegisterScene<'a> {
    pub name: String,
    /// Of a vector register, the low half.
    pub value: u64,
    pub has_changed: bool,
    pub variable: Option<&'a str>,
}

pub struct FrameScene<'a> {
    pub function: &'a str,
    pub has_returned: bool,
    pub cells: Vec<Contents<'a>>,
}

/// An object, or a cell of a frame.
pub struct Contents<'a> {
    pub name: &'a str,
    pub object: Option<ObjectId>,
    pub address: u64,
    pub size: u64,
    pub is_freed: bool,
    /// The offset of the first of `bytes`.
    pub start: u64,
    pub bytes: Vec<Byte>,
}

#[derive(Clone, Copy)]
pub struct Byte {
    pub value: u8,
    pub mark: Option<Mark>,
}

/// What the instruction before did to a byte.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Loaded,
    Stored,
}

struct Viewer<'a> {
    recording: &'a Recording,
    time: Time,
    /// The latest accesses, the last of them at the end.
    recent: &'a [Touch],
    followed: Option<ObjectId>,
}

impl Recording {
    /// The `followed` object is among those shown, if it exists at the time.
    pub fn scene(&self, time: Time, followed: Option<ObjectId>) -> Scene<'_> {
        let earlier = self.touches_in(0..time);
        let recent = &earlier[earlier.len().saturating_sub(RECENT)..];
        let viewer = Viewer { recording: self, time, recent, followed };
        let (frames, outer_calls) = viewer.frames();
        let (statics, other_statics) = viewer.choose(MOST_STATICS, |home, touches| match home {
            Home::Static { address, bytes, is_constant } if touches > 0 || !is_constant => {
                Some((address, bytes))
            }
            _ => None,
        });
        let (blocks, other_blocks) = viewer.choose(MOST_BLOCKS, |home, _| match home {
            Home::Heap { address, bytes, allocated, gone, .. }
                if (allocated..gone).contains(&time) =>
            {
                Some((address, bytes))
            }
            _ => None,
        });
        let mut scene = Scene {
            registers: Vec::new(),
            frames,
            statics,
            blocks,
            outer_calls,
            other_statics,
            other_blocks,
        };
        scene.registers = viewer.registers(&scene);
        scene
    }
}

impl<'a> Scene<'a> {
    /// What is in memory and alive, the innermost frame first, and then the rest.
    fn contents(&self) -> impl Iterator<Item = &Contents<'a>> {
        let frames = |has_returned| {
            self.frames
                .iter()
                .rev()
                .filter(move |it| it.has_returned == has_returned)
                .flat_map(|it| &it.cells)
        };
        frames(false).chain(&self.statics).chain(&self.blocks).chain(frames(true))
    }

    /// The object of the scene that `address` is in, and how far into it.
    pub fn pointee(&self, address: u64) -> Option<(&'a str, u64)> {
        let holds =
            |it: &&Contents| it.object.is_some() && address.wrapping_sub(it.address) < it.size;
        self.contents().find(holds).map(|it| (it.name, address - it.address))
    }
}

impl Contents<'_> {
    /// Its bytes as one number, if it has a number's size.
    pub fn value(&self) -> Option<u64> {
        let number = || self.bytes.iter().rev().fold(0, |sum, it| sum << 8 | u64::from(it.value));
        matches!(self.size, 1 | 2 | 4 | 8).then(number)
    }
}

impl<'a> Viewer<'a> {
    fn registers(&self, scene: &Scene) -> Vec<RegisterScene<'a>> {
        let Viewer { recording, time, .. } = *self;
        let used = recording.functions[recording.site(time).function as usize].registers;
        let shown = GENERAL_ORDER.into_iter().chain(16..REGISTERS).filter(|it| used >> it & 1 == 1);
        let now: Vec<_> = shown.map(|it| (it, recording.register(it, time))).collect();
        let describe = |&(register, change): &(usize, RegisterChange)| {
            let variable = change.variable.filter(|_| is_current(change, &now, scene));
            RegisterScene {
                name: register_name(register),
                value: change.value,
                has_changed: time > 0
                    && recording.register(register, time - 1).value != change.value,
                variable: variable.map(|it| recording.objects[it as usize].name.as_str()),
            }
        };
        now.iter().map(describe).collect()
    }

    fn frames(&self) -> (Vec<FrameScene<'a>>, usize) {
        let Recording { calls, turns, functions, .. } = self.recording;
        let turns = &turns[..turns.partition_point(|it| it.0 <= self.time)];
        let innermost = turns.last().map(|it| it.1);
        let live = std::iter::successors(innermost, |&it| calls[it as usize].caller);
        let shown: Vec<u32> = live.clone().take(MOST_LIVE_FRAMES).collect();
        let mut frames: Vec<_> =
            shown.iter().rev().map(|&it| self.frame(calls[it as usize], None)).collect();
        let bottom = |call: RecordedCall| call.top - functions[call.function as usize].frame_bytes;
        let Some(mut floor) = innermost.map(|it| bottom(calls[it as usize])) else {
            return (frames, 0);
        };
        let same_stack = floor >> 32;
        for &(_, call) in turns.iter().rev().take(RECENT) {
            let call = calls[call as usize];
            if call.top >> 32 == same_stack
                && bottom(call) < floor
                && frames.len() < shown.len() + MOST_DEAD_FRAMES
            {
                frames
                    .extend(Some(self.frame(call, Some(floor))).filter(|it| !it.cells.is_empty()));
                floor = bottom(call);
            }
        }
        (frames, live.count() - shown.len())
    }

    /// Of a call that has ended, the objects that reach below `floor` are left.
    fn frame(&self, call: RecordedCall, floor: Option<u64>) -> FrameScene<'a> {
        let function = &self.recording.functions[call.function as usize];
        let contents = |cell: &'a FrameCell| {
            let address = cell.address(call.top);
            match &cell.holds {
                CellContent::Object(id) if floor.is_none_or(|it| address < it) => {
                    Some(self.object(*id, address, cell.bytes))
                }
                CellContent::Linkage(name) if floor.is_none() => {
                    Some(self.contents(name, None, address, cell.bytes))
                }
                _ => None,
            }
        };
        let cells = function.frame.iter().filter_map(contents).collect();
        FrameScene { function: &function.key, has_returned: floor.is_some(), cells }
    }

    /// Some of the objects that `place` gives an address and a size for, and how many are left out.
    fn choose(
        &self,
        most: usize,
        place: impl Fn(Home, u32) -> Option<(u64, u64)>,
    ) -> (Vec<Contents<'a>>, usize) {
        let objects = &self.recording.objects;
        let place = |id: ObjectId| place(objects[id as usize].home, objects[id as usize].touches);
        let all = (0..objects.len() as ObjectId).rev().filter(|&it| place(it).is_some());
        let touched = self.recent.iter().rev().filter_map(|it| it.object);
        let mut chosen = Vec::new();
        for id in self.followed.into_iter().chain(touched).chain(all.clone()) {
            if chosen.len() == most {
                break;
            }
            if let Some(place) = place(id).filter(|&it| !chosen.contains(&(it, id))) {
                chosen.push((place, id));
            }
        }
        chosen.sort_unstable();
        let others = all.count() - chosen.len();
        (
            chosen
                .into_iter()
                .map(|((address, size), id)| self.object(id, address, size))
                .collect(),
            others,
        )
    }

    fn object(&self, id: ObjectId, address: u64, size: u64) -> Contents<'a> {
        let object = &self.recording.objects[id as usize];
        let is_freed = matches!(object.home, Home::Heap { freed, .. } if freed <= self.time);
        Contents { is_freed, ..self.contents(&object.name, Some(id), address, size) }
    }

    fn contents(
        &self,
        name: &'a str,
        object: Option<ObjectId>,
        address: u64,
        size: u64,
    ) -> Contents<'a> {
        let is_inside = |it: &&Touch| it.address.wrapping_sub(address) < size;
        let latest = self.recent.iter().rev().find(is_inside).map_or(0, |it| it.address - address);
        let last_start = size.saturating_sub(MOST_BYTES).next_multiple_of(ROW_BYTES);
        let start = (latest - latest % MOST_BYTES).min(last_start);
        let bytes =
            (start..size.min(start + MOST_BYTES)).map(|it| self.byte(address + it)).collect();
        Contents { name, object, address, size, is_freed: false, start, bytes }
    }

    fn byte(&self, address: u64) -> Byte {
        let Viewer { recording, time, .. } = *self;
        let value = recording.byte(address, time);
        let just_made = self.recent.iter().rev().take_while(|it| it.time + 1 == time);
        let touch =
            just_made.into_iter().find(|it| address.wrapping_sub(it.address) < it.bytes.into());
        let mark = match touch.map(|it| it.kind) {
            Some(TouchKind::Load) => Some(Mark::Loaded),
            Some(TouchKind::Store | TouchKind::LibraryStore) => Some(Mark::Stored),
            None => {
                (time > 0 && recording.byte(address, time - 1) != value).then_some(Mark::Stored)
            }
        };
        Byte { value, mark }
    }
}

/// A register that was given a variable holds it until the variable changes somewhere else.
fn is_current(
    change: RegisterChange,
    registers: &[(usize, RegisterChange)],
    scene: &Scene,
) -> bool {
    if let Some(in_memory) = scene.contents().find(|it| it.object == change.variable) {
        let unused_bits = 8 * WORD.saturating_sub(in_memory.size);
        return in_memory.value().is_some_and(|it| (it ^ change.value) << unused_bits == 0);
    }
    let is_newer = |other: &RegisterChange| {
        other.variable == change.variable && other.time > change.time && other.value != change.value
    };
    !registers.iter().any(|it| is_newer(&it.1))
}

fn register_name(register: usize) -> String {
    match ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"].get(register) {
        Some(name) => (*name).into(),
        None if register < 16 => format!("r{register}"),
        None => format!("xmm{}", register - 16),
    }
}
