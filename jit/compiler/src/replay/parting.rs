//! The first point at which two builds of a program part.
//!
//! Their instructions differ from the start, so what is compared is what they leave behind: the output,
//! and the stores to objects that both keep in memory. Stores are matched byte by byte and in any order,
//! so merging and moving them is no difference. Pointers are left out, since the frames differ.

use super::{Home, ObjectId, Recording, Time, TouchKind};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Only so much of each object is compared.
const MOST_BYTES: u32 = 4096;
/// Where the emulator puts everything.
const ADDRESSES: Range<u64> = 0x5500_0000_0000..0x8000_0000_0000;

pub struct Parting {
    pub times: [Time; 2],
    pub cause: PartingCause,
}

pub enum PartingCause {
    /// One of the builds has just made a store that the other never does.
    Store {
        build: usize,
        object: ObjectId,
    },
    Output,
    Ending,
}

/// An object by its number in the first build, an offset in it, and a value.
type StoredByte = (ObjectId, u32, u8);

pub fn parting(builds: [&Recording; 2]) -> Option<Parting> {
    let [one, other] = builds;
    let by_store = by_store(builds);
    let by_output = by_output(builds);
    match (by_store, by_output) {
        (Some(store @ Parting { cause: PartingCause::Store { build, .. }, .. }), Some(output)) => {
            Some(if store.times[build] <= output.times[build] { store } else { output })
        }
        (store, output) => store.or(output).or_else(|| {
            let times = builds.map(Recording::last);
            (one.ending != other.ending).then_some(Parting { times, cause: PartingCause::Ending })
        }),
    }
}

fn by_output(builds: [&Recording; 2]) -> Option<Parting> {
    let [one, other] = builds.map(|it| &it.stdout);
    let shared = one.iter().zip(other).take_while(|(ours, theirs)| ours == theirs).count();
    let is_cut_there = |it: &&Recording| it.is_cut_short && it.stdout.len() == shared;
    if one == other || builds.iter().any(is_cut_there) {
        return None;
    }
    let past_it = |build: &Recording| {
        build.printed.iter().find(|it| it.1 as usize > shared).map_or(build.last(), |it| it.0)
    };
    Some(Parting { times: builds.map(past_it), cause: PartingCause::Output })
}

fn by_store(builds: [&Recording; 2]) -> Option<Parting> {
    let numbers = shared_objects(builds);
    let stores = [0, 1].map(|build| stored_bytes(builds[build], &numbers[build]));
    // What a build would have stored after it was cut short is not known.
    let judged = [0, 1].into_iter().filter(|&build| !builds[1 - build].is_cut_short);
    let unmatched =
        judged.filter_map(|it| Some((first_unmatched(&stores[it], &stores[1 - it])?, it)));
    let (index, build) = unmatched.min()?;
    let (time, (number, ..)) = stores[build][index];
    let mut times = [0; 2];
    times[build] = time;
    times[1 - build] = time_of_last_match(&stores[build][..index], &stores[1 - build]).unwrap_or(0);
    let object = numbers[build].iter().position(|&it| it == Some(number))? as ObjectId;
    Some(Parting { times, cause: PartingCause::Store { build, object } })
}

/// For each object of each build that both keep in memory, its number in the first.
fn shared_objects([one, other]: [&Recording; 2]) -> [Vec<Option<ObjectId>>; 2] {
    let mut numbers = [vec![None; one.objects.len()], vec![None; other.objects.len()]];
    let in_memory = |build: &Recording| -> FxHashMap<String, usize> {
        let objects = build.objects.iter().enumerate().filter(|it| it.1.home != Home::Registers);
        objects.map(|(id, object)| (object.key(), id)).collect()
    };
    let theirs = in_memory(other);
    for (key, ours) in in_memory(one) {
        if let Some(&theirs) = theirs.get(&key) {
            (numbers[0][ours], numbers[1][theirs]) = (Some(ours as u32), Some(ours as u32));
        }
    }
    numbers
}

/// Each with the moment just after its store.
fn stored_bytes(build: &Recording, numbers: &[Option<ObjectId>]) -> Vec<(Time, StoredByte)> {
    let mut stored = Vec::new();
    for touch in build.touches_in(0..build.last()).iter().filter(|it| it.kind != TouchKind::Load) {
        let Some(number) = touch.object.and_then(|it| numbers[it as usize]) else { continue };
        let time = touch.time + 1;
        for at in 0..touch.bytes.min(MOST_BYTES.saturating_sub(touch.offset)) {
            let address = touch.address + u64::from(at);
            if !ADDRESSES.contains(&build.word(address, time)) {
                stored.push((time, (number, touch.offset + at, build.byte(address, time))));
            }
        }
    }
    stored
}

fn first_unmatched(ours: &[(Time, StoredByte)], theirs: &[(Time, StoredByte)]) -> Option<usize> {
    let mut unused = FxHashMap::<StoredByte, u32>::default();
    for &(_, byte) in theirs {
        *unused.entry(byte).or_default() += 1;
    }
    for (index, (_, byte)) in ours.iter().enumerate() {
        match unused.get_mut(byte) {
            Some(count @ 1..) => *count -= 1,
            _ => return Some(index),
        }
    }
    None
}

/// When the other build stores the last of the `matched` bytes.
fn time_of_last_match(
    matched: &[(Time, StoredByte)],
    theirs: &[(Time, StoredByte)],
) -> Option<Time> {
    let (&(_, last), earlier) = matched.split_last()?;
    let repeats = earlier.iter().filter(|it| it.1 == last).count();
    theirs.iter().filter(|it| it.1 == last).nth(repeats).map(|it| it.0)
}
