//! Data races (C17 5.1.2.4), found with vector clocks.
//!
//! Each thread knows how far it has seen every other thread get. Releasing publishes that
//! knowledge at an address and acquiring takes it in. Two accesses to one byte race if one writes,
//! one is not atomic, and the later one's thread has not seen the earlier. So a race is found
//! whether or not the two accesses happened to run close together.

use super::access::{ReadOrWrite, Sharing};
use super::halt::{Halt, Outcome};
use super::machine::Machine;
use super::program::Site;
use base::checking::Kind;
use ir::Order;
use std::ops::Range;

/// For each thread, the latest of its moments that is known to have passed.
#[derive(Clone, Default)]
pub struct VectorClock(Vec<u32>);

impl VectorClock {
    pub fn tick(&mut self, thread: u16) {
        let thread = usize::from(thread);
        self.0.resize(self.0.len().max(thread + 1), 0);
        self.0[thread] += 1;
    }

    fn at(&self, thread: u16) -> u32 {
        self.0.get(usize::from(thread)).copied().unwrap_or(0)
    }

    fn join(&mut self, other: &VectorClock) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(mine, &theirs)| *mine = theirs.max(*mine));
    }
}

/// What one thread has seen.
#[derive(Default)]
pub struct ThreadView {
    pub clock: VectorClock,
    /// Its clock at its last release fence, which its relaxed stores publish.
    fenced: VectorClock,
    /// What its relaxed loads have found, which its next acquire fence takes in.
    awaiting_fence: VectorClock,
}

/// What has been released at one address.
#[derive(Default)]
pub struct Release {
    clock: VectorClock,
    /// The thread that last stored there.
    author: u16,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct RacingAccess {
    thread: u16,
    is_atomic: bool,
    moment: u32,
    site: Site,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct AccessHistory {
    write: RacingAccess,
    /// Reads since then, none of which had seen another. With more such readers than fit, the
    /// oldest is forgotten, which can hide a race but never invent one.
    reads: [RacingAccess; 3],
}

fn acquires(order: Order) -> bool {
    matches!(order, Order::Acquire | Order::AcqRel | Order::SeqCst)
}

fn releases(order: Order) -> bool {
    matches!(order, Order::Release | Order::AcqRel | Order::SeqCst)
}

fn thread_name(thread: u16) -> String {
    if thread == 0 { "the main thread".to_owned() } else { format!("thread {thread}") }
}

impl Machine<'_> {
    pub fn watch_for_race(
        &mut self,
        address: u64,
        range: Range<usize>,
        act: ReadOrWrite,
        sharing: Sharing,
    ) -> Outcome {
        if !self.threads.any_spawned() {
            return Ok(());
        }
        let (thread, clock) = (self.thread.id, &self.thread.knowledge.clock);
        let is_atomic = sharing == Sharing::Atomic;
        let now = RacingAccess { thread, is_atomic, moment: clock.at(thread), site: self.site };
        let is_seen = |event: &RacingAccess| event.moment <= clock.at(event.thread);
        let races = |event: &RacingAccess| !(is_seen(event) || is_atomic && event.is_atomic);
        let object = self.memory.object(address);
        let outcome = object.shadows().races.update(range, |mut history| {
            if races(&history.write) {
                return Err((history.write, "wrote"));
            }
            if act == ReadOrWrite::Read {
                let spare = history.reads.iter().position(is_seen);
                history.reads[..=spare.unwrap_or(2)].rotate_right(1);
                history.reads[0] = now;
            } else if let Some(&read) = history.reads.iter().find(|read| races(read)) {
                return Err((read, "read"));
            } else {
                history.write = now;
            }
            Ok(history)
        });
        outcome.map_err(|(earlier, did)| {
            let (name, me, other) =
                (object.name(), thread_name(thread), thread_name(earlier.thread));
            let action = format!(
                "{act} {name} in {me}, and nothing orders that with {other}, which {did} it"
            );
            Halt::undefined(Kind::DataRace, action)
                .note(earlier.site, format!("{other} {did} it here"))
        })
    }

    /// The reading half of an atomic operation.
    pub fn acquire(&mut self, address: u64, order: Order) {
        if let Some(published) = self.threads.publications.get(&address) {
            let ThreadView { clock, awaiting_fence, .. } = &mut self.thread.knowledge;
            if acquires(order) { clock } else { awaiting_fence }.join(&published.clock);
        }
    }

    /// The writing half of a read-modify-write, which continues any release sequence.
    pub fn release(&mut self, address: u64, order: Order) {
        if self.threads.any_spawned() {
            let ThreadView { clock, fenced, .. } = &mut self.thread.knowledge;
            let published = self.threads.publications.entry(address).or_default();
            published.clock.join(if releases(order) { clock } else { fenced });
            clock.tick(self.thread.id);
        }
    }

    /// An atomic store, which ends the release sequences of other threads.
    pub fn release_afresh(&mut self, address: u64, order: Order) {
        if self.threads.any_spawned() {
            let published = self.threads.publications.entry(address).or_default();
            if published.author != self.thread.id {
                *published = Release { clock: VectorClock::default(), author: self.thread.id };
            }
            self.release(address, order);
        }
    }

    pub fn fence(&mut self, order: Order) {
        let ThreadView { clock, fenced, awaiting_fence } = &mut self.thread.knowledge;
        if acquires(order) {
            clock.join(awaiting_fence);
        }
        if releases(order) {
            fenced.clone_from(clock);
            clock.tick(self.thread.id);
        }
    }
}
